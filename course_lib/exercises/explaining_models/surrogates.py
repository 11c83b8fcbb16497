"""A stump that imitates a model, and its fidelity."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.reference.explaining_models import fidelity
from course_lib.reference.impurity import sum_of_squares

AGES = [20, 30, 40, 50, 60]


def _draw_predictions(random: Random) -> Data | None:
    model = random.sample(range(11, 25), 2) + random.sample(range(4, 14), 3)
    if sum(model) % 5 or sum(model[2:]) % 3:
        return None
    errors = [sum_of_squares(model[:cut]) + sum_of_squares(model[cut:]) for cut in range(1, 5)]
    if np.argmin(errors) != 1:
        return None
    return {"model": model, "actual": [max(0, value + random.randint(-7, 7)) for value in model]}


@exercise("A surrogate stump", minutes=5, data={"model": [16, 12, 6, 7, 9], "actual": [21, 5, 9, 0, 15]})
@exercise("Your surrogate", id="own_surrogate", minutes=5, draw=_draw_predictions)
def stand_in(ask: Ask, model: list[int], actual: list[int]) -> None:
    leaves = [np.mean(model[:2]), np.mean(model[2:])]
    stump = np.repeat(leaves, [2, 3])
    score, total = fidelity(model, stump), sum_of_squares(model)
    missed = np.sum((model - stump) ** 2)
    ask.question(
        "A complicated model makes these predictions for five drivers."
        + table({"age": AGES, "model's prediction": model, "actual claims": actual}, sideways=True),
        "A surrogate stump for this model has the test `age <= 35`. List its True leaf and its False leaf "
        f"(`{ask.id}_leaves`). Then find its fidelity, as an $R^2$, on these five rows (`{ask.id}_fidelity`).",
    )

    step = "Decide first which row of the table a surrogate is fitted to."
    both = ask.answer(f"{ask.id}_leaves", ListOf(Number()), leaves, step, "a list of two numbers")
    on_claims = [np.mean(actual[:2]), np.mean(actual[2:])]
    both.mistake("fitted_to_claims", on_claims, "You averaged the actual claims. A surrogate imitates the model.")
    both.mistake("swapped", leaves[::-1], "You put the False leaf first. Put the True leaf first.")
    fit = ask.number(
        f"{ask.id}_fidelity", score, "Compare the stump's squared error with Q of the model's predictions."
    )
    accuracy = fidelity(actual, stump) if np.ptp(actual) else None
    fit.mistake("against_claims", accuracy, "You compared the stump with the actual claims. Compare it with the model.")
    fit.mistake("share_missed", 1 - score, "You found the share that the stump misses. Subtract it from 1.")
    fit.mistake("not_centred", 1 - missed / np.sum(np.square(model)), "You divided by the plain squares. Divide by Q.")
    formula = "1 - np.sum((model - np.repeat(leaves, [2, 3])) ** 2) / total"
    fit.follows(formula, leaves=both, model=model, total=total)

    ask.hints(
        "The model's predictions take the place of the responses. You do not need the actual claims.",
        "Fidelity is 1 − (the stump's squared error) / (Q of the model's predictions).",
    )
    ask.solution(
        f"Each leaf is the mean of the model's predictions on its side: {final(leaves)}. The stump's squared "
        f"differences from the model add to {num(missed)}.",
        f"The model's predictions have the mean {num(np.mean(model))}, and Q = {num(total)}. The fidelity is "
        f"1 − ({num(missed)}) / {num(total)} = {final(score)}.",
    )
