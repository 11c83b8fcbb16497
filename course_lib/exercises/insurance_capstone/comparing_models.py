"""Comparing two models that were scored on the same folds: by their differences, fold by fold."""

import math
from random import Random

import numpy as np

from course_lib.answers import Choice, ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table

FOLDS = 5
CLEAR = 2  # standard errors
RULE = f"Call a gain clear if its mean is more than {CLEAR} standard errors above zero."
STANDARD_ERROR = (
    f"The standard error of a mean of {FOLDS} numbers is their sample standard deviation (with {FOLDS - 1} in the "
    f"divisor), divided by √{FOLDS}."
)


def standard_error(values: np.ndarray) -> float:
    return float(np.std(values, ddof=1) / math.sqrt(len(values)))


def _is_clear(gains: np.ndarray) -> bool:
    return bool(gains.mean() > CLEAR * standard_error(gains))


def _score_table(scores: dict[str, list[int]]) -> str:
    return table({"Fold": range(1, FOLDS + 1), **scores}, sideways=True)


@exercise(
    "Which gain is real?",
    minutes=6,
    data={"glm": [12, 19, 9, 16, 14], "forest": [14, 20, 11, 19, 16], "boosting": [22, 15, 18, 13, 17]},
)
def paired_folds(ask: Ask, glm: list[int], forest: list[int], boosting: list[int]) -> None:
    gains = {"forest": np.subtract(forest, glm), "boosting": np.subtract(boosting, glm)}
    ask.question(
        "Three models were scored on the same five folds. The table gives $R^2$ in per cent, so higher is better."
        + _score_table({"GLM": glm, "Forest": forest, "Boosting": boosting})
        + "List the forest's gain over the GLM in each fold (`paired_forest`), and then boosting's gain over the GLM "
        "(`paired_boosting`). Which of the two has a clear gain over the GLM (`paired_clear`)?",
        f"{RULE} {STANDARD_ERROR}",
    )
    for name, scores in [("forest", forest), ("boosting", boosting)]:
        step, note = "Subtract within each column of the table.", "a list of five numbers, in the order of the folds"
        listing = ask.answer(f"paired_{name}", ListOf(Number()), gains[name], step, note)
        from_mean = np.subtract(scores, np.mean(glm))
        listing.mistake("sign_reversed", -gains[name], "You subtracted from the GLM's score. Subtract the GLM's score.")
        listing.mistake("unpaired", from_mean, "You subtracted the GLM's mean. Subtract its score in the same fold.")

    options = ["neither", "only the forest", "only boosting", "both"]
    synonyms = {"none": options[0], "forest": options[1], "forest only": options[1]}
    synonyms |= {"boosting": options[2], "boosting only": options[2]}
    right = options[_is_clear(gains["forest"]) + 2 * _is_clear(gains["boosting"])]
    step = "Find the mean and the standard error of each list of gains."
    clear = ask.answer("paired_clear", Choice(options, synonyms), right, step)
    clear.mistake(
        "unpaired",
        "neither",
        "You found no clear gain, as happens when the spread of the scores is used. Use the spread of the gains.",
    )
    clear.mistake(
        "larger_mean", "only boosting", "You chose the larger mean gain. Compare each with its standard error."
    )
    clear.mistake("any_gain", "both", "You accepted every positive mean gain. Compare each with its standard error.")

    ask.hints(
        "A fold that is hard for one model is hard for the others. Subtracting within the fold removes that.",
        "One list of gains is steady, and the other changes sign. Find the standard error of each.",
    )
    for name, each in gains.items():
        ask.solution(
            f"The gains of {name.replace('forest', 'the forest')} are {final(list(each))}. Their mean is "
            f"{num(each.mean())}, with standard error {standard_error(each):.2f}."
        )
    ask.solution(
        f"So the gain is clear for {final(right)}. The GLM's own score runs from {min(glm)} to {max(glm)}, but that "
        "spread does not matter, because the forest's score rises and falls with it."
    )


def _draw_scores(random: Random) -> Data | None:
    """The three verdicts are equally likely, and no set is near the border between two of them."""
    wanted = random.choice([-1, 0, 1])
    while True:
        gains = np.array(random.choices(range(-7, 8), k=FOLDS))
        if gains.sum() % FOLDS or gains.sum() == 0 or np.ptp(gains) == 0:
            continue
        ratio = gains.mean() / standard_error(gains)
        if wanted * ratio > CLEAR + 1 if wanted else abs(ratio) < CLEAR - 0.5:
            first = random.sample(range(10, 29), FOLDS)
            return {"first": first, "second": (first + gains).tolist()}


@exercise("Compare fold by fold", minutes=6, draw=_draw_scores)
def own_paired(ask: Ask, first: list[int], second: list[int]) -> None:
    gains = np.subtract(second, first)
    gain, error = float(gains.mean()), standard_error(gains)
    squares = float(np.sum((gains - gain) ** 2))
    ask.question(
        "Two models were scored on the same five folds. The table gives $R^2$ in per cent, so higher is better."
        + _score_table({"GLM": first, "Forest": second})
        + "In each fold, subtract the GLM's score from the forest's. Give the mean of these differences "
        "(`own_paired_mean`) and its standard error (`own_paired_error`). What do they show (`own_paired_verdict`)?",
        f"Call a model clearly better if the mean difference is more than {CLEAR} standard errors from zero, in its "
        f"favour. {STANDARD_ERROR}",
    )

    average = ask.number("own_paired_mean", gain, "Subtract within each fold, keep the signs, and average.")
    unsigned = np.abs(gains).mean() if gains.min() < 0 else None
    average.mistake("sign_reversed", -gain, "You subtracted the forest's score from the GLM's. Subtract the other way.")
    average.mistake("signs_dropped", unsigned, "You dropped the minus signs. Keep the sign of each difference.")
    average.mistake("total", gains.sum(), "You added up the differences. Take their mean.")

    spread = ask.number("own_paired_error", error, "Use the five differences, and not the scores themselves.")
    spread.follows("np.sqrt(np.sum((d - centre) ** 2) / (d.size - 1) / d.size)", centre=average, d=gains.tolist())
    unpaired = math.hypot(standard_error(np.array(first)), standard_error(np.array(second)))
    of_scores = "You used the spread of one model's scores. Use the spread of the differences."
    spread.mistake("unpaired", unpaired, "You combined the two models' own spreads. Use the spread of the differences.")
    spread.mistake("spread_of_first", standard_error(np.array(first)), of_scores)
    spread.mistake("spread_of_second", standard_error(np.array(second)), of_scores)
    spread.mistake("not_divided", np.std(gains, ddof=1), "You gave the standard deviation. Divide it by √5.")
    spread.mistake("divides_by_n", math.sqrt(squares) / FOLDS, "You divided the sum of squares by 5. Divide it by 4.")

    options = glm, forest, unclear = [
        "the GLM is clearly better",
        "the forest is clearly better",
        "no clear difference",
    ]
    ahead, behind = (forest, glm) if gain > 0 else (glm, forest)
    is_clear = abs(gain) > CLEAR * error
    form = Choice(options, {"GLM": glm, "forest": forest, "neither": unclear, "unclear": unclear})
    step = "Compare the size of the mean difference with twice its standard error."
    verdict = ask.answer("own_paired_verdict", form, ahead if is_clear else unclear, step)
    verdict.mistake(
        "any_gain",
        None if is_clear else ahead,
        "You chose the model with the higher mean. Compare the mean difference with its standard error first.",
    )
    verdict.mistake(
        "unpaired",
        unclear if is_clear else None,
        "You found no clear difference. Judge the mean by the standard error of the differences, not of the scores.",
    )
    verdict.mistake("sign_reversed", behind, "You chose the model with the lower mean. Check which score is higher.")

    ask.hints(
        "Write a line of five differences under the table. After that you do not need the scores.",
        "Square each difference's distance from their mean, add, and divide by 4. Take the root, and divide by √5.",
    )
    ask.solution(
        f"The differences are {listed(gains)}, with mean {final(gain)}. Their squared deviations add to "
        f"{num(squares)}, so the standard error is √({num(squares)} / {FOLDS - 1}) / √{FOLDS} = {final(error)}.",
        f"The mean is {abs(gain) / error:.1f} standard errors from zero. The conclusion: {final(verdict.value)}.",
    )
