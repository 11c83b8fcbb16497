"""From the leaves of a boosted classifier to a score, a probability and a log loss."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num
from course_lib.exercises.modern_boosting.notation import BASE_TEN, added
from course_lib.reference.modern_boosting import log_losses, log_odds, probability


def _draw_row(random: Random) -> Data:
    rows = random.choice([200, 400, 500])
    return {
        "rows": rows,
        "ones": random.randrange(rows // 10, 2 * rows // 5, 5),
        "rate": random.choice([0.2, 0.3, 0.4, 0.5]),
        "leaves": [tenths / 10 for tenths in random.sample([*range(-12, 0), *range(1, 22)], 3)],
        "y": random.randint(0, 1),
    }


@exercise(
    "From leaves to a probability",
    minutes=4,
    data={"rows": 200, "ones": 30, "rate": 0.5, "leaves": [1.2, -0.4, 0.8], "y": 0},
)
@exercise("Your row's probability", id="own_probability", minutes=4, draw=_draw_row)
def leaves_to_loss(ask: Ask, rows: int, ones: int, rate: float, leaves: list[float], y: int) -> None:
    share = ones / rows
    start = float(log_odds(share))
    score = start + rate * sum(leaves)
    p, loss = float(probability(score)), float(log_losses(y, score))
    ask.question(
        f"A classifier is boosted for log loss, with learning rate {rate}. Of its {rows} training rows, {ones} have "
        f"y = 1. A new row reaches three leaves. Their values, before shrinking, are {listed(leaves)}.",
        f"Give the model's starting score, which is the best constant log-odds (`{ask.id}_start`). Give the new row's "
        f"probability of y = 1 (`{ask.id}_p`). The row turns out to have y = {y}. Give its log loss, in natural "
        f"logarithms (`{ask.id}_loss`).",
    )
    first = ask.number(f"{ask.id}_start", start, "Divide the number of ones by the number of zeros, then take ln.")
    first.mistake("share", share, "You gave the share of ones, which is a probability. Turn it into log-odds.")
    first.mistake("log_of_share", np.log(share), "You took the logarithm of the share. Take that of the odds.")
    first.mistake("odds", np.exp(start), "You gave the odds. Take their natural logarithm.")
    first.mistake("upside_down", -start, "You divided the zeros by the ones. Divide the ones by the zeros.")
    first.mistake("base_ten", start / np.log(10), BASE_TEN)

    chance = ask.number(f"{ask.id}_p", p, "Add the shrunken leaves to the start. Turn that score into a probability.")
    chance.follows("1 / (1 + np.exp(-start - rate * np.sum(leaves)))", start=first, rate=rate, leaves=leaves)
    chance.mistake("score", score, "You stopped at the score. Turn it into a probability.")
    message = "You added the leaves to a probability. Add them to the score, and convert at the end."
    chance.mistake("adds_to_probability", share + rate * sum(leaves), message)
    message = "You added the leaves in full. Multiply them by the learning rate."
    chance.mistake("no_shrinkage", float(probability(start + sum(leaves))), message)
    message = "You left out the starting score. Add the shrunken leaves to it."
    chance.mistake("start_left_out", float(probability(score - start)), message)
    chance.mistake("other_class", 1 - p, "You found the probability of y = 0. Check the minus sign in the exponent.")

    cost = ask.number(f"{ask.id}_loss", loss, "Take minus the logarithm of the probability of what happened.")
    cost.follows("-np.log(y * p + (1 - y) * (1 - p))", p=chance, y=y)
    message = "You used the probability of the class that did not happen. Use that of the row's own class."
    cost.mistake("other_class", float(log_losses(1 - y, score)), message)
    cost.mistake("no_minus", -loss, "You left out the minus sign. A log loss is never negative.")
    cost.mistake("base_ten", loss / np.log(10), BASE_TEN)
    cost.mistake("squared_error", (y - p) ** 2, "You squared y - p. The log loss uses a logarithm.")

    ask.hints(
        "The odds are the number of ones divided by the number of zeros. A score is the logarithm of odds.",
        "The score is start + rate × (sum of the leaves). Then p = 1 / (1 + exp(-score)).",
        "The loss is -ln(p) if y = 1, and -ln(1 - p) if y = 0.",
    )
    ask.solution(
        f"There are {ones} ones and {rows - ones} zeros. The start is ln({ones} / {rows - ones}) = {final(start)}.",
        f"The row's score is {num(start)} + {rate} × ({added(leaves)}) = {num(score)}. Its probability is "
        f"1 / (1 + exp({num(-score)})) = {final(p)}.",
        f"The model gave y = {y} the probability {num(np.exp(-loss))}. The loss is minus its logarithm, {final(loss)}.",
    )
