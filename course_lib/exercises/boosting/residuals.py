"""Rounds by hand: find the residuals, fit a stump to them, and add a share of it."""

from collections.abc import Sequence
from random import Random
from statistics import median

import numpy as np

from course_lib.answers import ListOf, Number, Threshold
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.boosting.fitted_models import draw_rounds
from course_lib.exercises.boosting.notation import added, bracketed
from course_lib.reference.boosting import boost, stages
from course_lib.reference.impurity import mean
from course_lib.reference.splits import best_splits

SIX_ROWS = [1, 2, 3, 4, 5, 6]
TWO_SIDES = "a list of two numbers: [True side, False side]"
SIGN_REVERSED = "You took prediction minus response. Subtract the other way round."
TOTALS = "You added up the residuals in each leaf. Take their mean instead."


def _sides(x: Sequence[int], values: Sequence[float], threshold: float) -> tuple[list[float], list[float]]:
    rows = list(zip(x, values, strict=True))
    return [value for at, value in rows if at <= threshold], [value for at, value in rows if at > threshold]


def _leaves(x: Sequence[int], values: Sequence[float], threshold: float) -> np.ndarray:
    return np.array([mean(side) for side in _sides(x, values, threshold)])


def _gain(x: Sequence[int], residuals: Sequence[float], threshold: float) -> float:
    return sum(len(side) * mean(side) ** 2 for side in _sides(x, residuals, threshold))


def _best_cuts(x: Sequence[int], values: Sequence[float]) -> list[float]:
    return [split.threshold for split in best_splits(np.reshape(x, (-1, 1)), values)]


def _around(random: Random, centre: int, count: int, reach: int) -> list[int]:
    """Whole numbers near `centre`, whose mean is exactly `centre`."""
    while True:
        offsets = [random.randint(-reach, reach) for _ in range(count)]
        if sum(offsets) == 0:
            return [centre + offset for offset in offsets]


def cancelling_leaves(random: Random, size: int) -> tuple[int, int, int]:
    """How many of six rows go left, and two leaf values under which the residuals add to zero."""
    left_rows, left, right = random.choice([(2, -2, 1), (3, -1, 1), (4, -1, 2)])
    size *= random.choice([-1, 1])
    return left_rows, size * left, size * right


def _draw_round(random: Random) -> Data | None:
    start = random.randint(18, 35)
    left_rows, left, right = cancelling_leaves(random, random.choice([4, 5, 6, 8]))
    y = _around(random, start + left, left_rows, 3) + _around(random, start + right, 6 - left_rows, 3)
    if min(y) < 1 or _best_cuts(SIX_ROWS, y) != [left_rows + 0.5]:
        return None
    return {"x": SIX_ROWS, "y": y, "threshold": left_rows + 0.5, "rate": random.choice([0.1, 0.2, 0.5])}


@exercise("One round", minutes=4, data={"x": [1, 2, 3, 4, 5], "y": [3, 7, 8, 19, 23], "threshold": 3.5, "rate": 0.2})
@exercise("Your first round", id="own_round", minutes=4, draw=_draw_round)
def first_round(ask: Ask, x: list[int], y: list[int], threshold: float, rate: float) -> None:
    start = mean(y)
    residuals = [value - start for value in y]
    left, right = _sides(x, residuals, threshold)
    leaves = np.array([mean(left), mean(right)])
    means, shrunk = start + leaves, rate * leaves
    after = start + shrunk
    ask.question(
        f"Boost for squared error on these rows, starting from the best constant, with learning rate {rate}."
        + table({"x": x, "y": y}, sideways=True)
        + f"The first tree has one test, `x <= {threshold}`. Give the starting prediction (`{ask.id}_start`), the "
        f"tree's two leaf values before shrinking (`{ask.id}_leaves`), and the prediction on each side after this "
        f"round (`{ask.id}_after`). In each list the True side comes first."
    )

    first = ask.number(f"{ask.id}_start", start, "Which constant has the least squared error?")
    first.mistake("starts_at_zero", 0, "You started at zero, as some books do. Start at the best constant.")
    first.mistake("median", median(y), "You took the median. Use the constant with the least squared error.")
    first.mistake("start_shrunk", rate * start, "You shrank the start. Shrink only the trees.")

    step = "Average y minus the start, on each side of the test."
    stump = ask.answer(f"{ask.id}_leaves", ListOf(Number()), leaves, step, TWO_SIDES)
    stump.follows("means - start", start=first, means=list(means))
    stump.mistake("fits_responses", means, "You averaged the responses. Average the residuals instead.")
    stump.mistake("sign_reversed", -leaves, SIGN_REVERSED)
    stump.mistake(
        "already_shrunk", shrunk, "You multiplied by the learning rate. Give the leaf values before shrinking."
    )
    stump.mistake("totals", [sum(left), sum(right)], TOTALS)

    step = "Shrink the leaf value, then add it to the start."
    moved = ask.answer(f"{ask.id}_after", ListOf(Number()), after, step, TWO_SIDES)
    moved.follows("start + rate * leaves", start=first, leaves=stump, rate=rate)
    from_y = start + rate * means
    moved.mistake("no_shrinkage", means, "You added the whole leaf value. Multiply it by the learning rate first.")
    moved.mistake("start_left_out", shrunk, "You gave only the corrections. Add them to the old prediction.")
    moved.mistake("start_shrunk", rate * means, "You shrank the start as well as the tree. Shrink only the tree.")
    moved.mistake(
        "subtracted",
        start - shrunk,
        "You moved each prediction away from its rows. Add the shrunken leaf, with its own sign.",
    )
    moved.mistake("adds_responses", from_y, "You added a stump that was fitted to y. Fit it to the residuals.")

    ask.hints(
        "Before there is any tree, the model is a single leaf that holds every row. What does that leaf predict?",
        "Write a row of residuals, y minus the start, under the table. The stump sees only x and that row.",
        "A leaf value is the mean residual on its side. The new prediction is start + rate × leaf value.",
    )
    sums = " and ".join(f"{num(start)} + {rate} × {bracketed(leaf)}" for leaf in leaves)
    ask.solution(
        f"Start at the mean: {sum(y)} / {len(y)} = {final(start)}. Subtract it from each response to get the "
        f"residuals: {listed(residuals)}.",
        f"Each leaf holds its mean residual: ({added(left)}) / {len(left)} on the True side and "
        f"({added(right)}) / {len(right)} on the False side, which is {final(list(leaves))}.",
        f"Shrink each and add it to the start: {sums} give {final(list(after))}.",
    )


@exercise("Find the next stump", minutes=7, draw=draw_rounds)
def own_stump(ask: Ask, x: list[int], y: list[int], current: list[int]) -> None:
    residuals = [value - prediction for value, prediction in zip(y, current, strict=True)]
    threshold, best_for_y = _best_cuts(x, residuals)[0], _best_cuts(x, y)[0]
    leaves, means = _leaves(x, residuals, threshold), _leaves(x, y, threshold)
    ask.question(
        "A model has been boosted for squared error for a few rounds. These are its training rows."
        + table({"x": x, "y": y, "current prediction": current}, sideways=True)
        + "The next tree is a stump, with one test `x <= t`. Find t (`own_stump_threshold`) and the two leaf values "
        "before shrinking, True side first (`own_stump_leaves`)."
    )

    step = "Score each cut on the residuals, y minus the current prediction."
    cut = ask.answer("own_stump_threshold", Threshold(), threshold, step)
    cut.mistake("fits_responses", best_for_y, "You found the best cut for y. Find the best cut for the residuals.")

    step = "Average y minus the current prediction, on each side of your cut."
    answer = ask.answer("own_stump_leaves", ListOf(Number()), leaves, step, TWO_SIDES)
    answer.follows("[np.mean(r[x <= t]), np.mean(r[x > t])]", t=cut, x=x, r=residuals)
    stale = means - mean(y)
    answer.mistake("sign_reversed", -leaves, SIGN_REVERSED)
    answer.mistake("fits_responses", means, "You averaged the responses. Average the residuals instead.")
    answer.mistake("stale_residuals", stale, "You subtracted the mean of y. Subtract the current predictions instead.")
    answer.mistake("totals", [sum(side) for side in _sides(x, residuals, threshold)], TOTALS)

    ask.hints(
        "Write a line of residuals under the table. They should add to zero. After that you do not need y.",
        "For each cut, take the mean residual on each side, square it and multiply by that side's number of rows. "
        "The best cut has the largest total.",
    )
    cuts = [value + 0.5 for value in x[:-1]]
    true, false = np.transpose([_leaves(x, residuals, each) for each in cuts])
    gains = [_gain(x, residuals, each) for each in cuts]
    ask.solution(
        f"The residuals, y minus the current prediction, are {listed(residuals)}. A cut's gain adds, over its two "
        "sides, the number of rows times the squared mean residual."
        + table(
            {"threshold": cuts, "mean residual, True side": true, "mean residual, False side": false, "gain": gains}
        )
        + f"The largest gain is at {final(threshold)}, where the leaves are {final(list(leaves))}."
    )


@exercise("Two rounds, finding the splits", minutes=10, data={"x": [1, 2, 3, 4], "y": [2, 6, 15, 25], "rate": 0.5})
def two_rounds(ask: Ask, x: list[int], y: list[int], rate: float) -> None:
    X = np.reshape(x, (-1, 1))
    start, after_1, after_2 = stages(boost(X, y, 2, rate), X)
    first_cut, second_cut = _best_cuts(x, y - start)[0], _best_cuts(x, y - after_1)[0]
    repeated, unshrunk = start + 2 * (after_1 - start), stages(boost(X, y, 2, rate=1), X)[-1]
    error = sum((y - after_2) ** 2)
    ask.question(
        f"Boost stumps (trees with one split) for squared error on these rows. Do two rounds, starting at the mean, "
        f"with learning rate {rate}."
        + table({"x": x, "y": y}, sideways=True)
        + "Give the threshold of the **second** stump (`two_rounds_threshold`), the four predictions after round 2 "
        "(`two_rounds_after`), and their residual sum of squares, or RSS (`two_rounds_error`)."
    )

    step = "Work out the residuals after round 1, and score all three cuts on them."
    cut = ask.answer("two_rounds_threshold", Threshold(), second_cut, step)
    cut.mistake(
        "fits_responses", first_cut, "You found the best cut for y. Find it for the residuals that round 1 leaves."
    )

    step = "Each prediction is the mean plus half of a leaf from each stump."
    note = "a list of four numbers, in the order of the rows"
    after = ask.answer("two_rounds_after", ListOf(Number()), after_2, step, note)
    formula = "before + rate * np.where(x <= t, np.mean(r[x <= t]), np.mean(r[x > t]))"
    after.follows(formula, t=cut, x=x, before=list(after_1), r=list(y - after_1), rate=rate)
    after.mistake("stale_residuals", repeated, "You added the first stump twice. Fit the second to the new residuals.")
    after.mistake("no_shrinkage", unshrunk, "You added each stump in full. Multiply it by the learning rate first.")
    after.mistake("one_round", after_1, "You stopped after round 1. Do the second round too.")

    total = ask.number("two_rounds_error", error, "Square each y minus its prediction after round 2, and add.")
    total.follows("np.sum((y - after) ** 2)", after=after, y=y)
    total.mistake("mean_not_sum", error / len(y), "You divided by the number of rows. Give the sum, with no division.")
    total.mistake(
        "one_round", sum((y - after_1) ** 2), "You used the predictions after round 1. Use those after round 2."
    )
    total.mistake(
        "no_shrinkage",
        sum((y - unshrunk) ** 2),
        "You added each stump in full. Multiply it by the learning rate first.",
    )
    total.mistake(
        "stale_residuals",
        sum((y - repeated) ** 2),
        "You added the first stump twice. Fit the second to the new residuals.",
    )

    ask.hints(
        "Make a table with a line for the predictions and a line for the residuals, and add two lines each round.",
        "Score a cut by its gain: on each side, the number of rows times the squared mean residual. Take the largest.",
        "After round 1, add half of each leaf to the mean, and subtract those predictions from y. Then search again.",
    )
    ask.solution(f"The start is the mean, {num(start[0])}.")
    rounds = [(y - start, first_cut, after_1), (y - after_1, second_cut, after_2)]
    for number, (residuals, threshold, predictions) in enumerate(rounds, 1):
        gains = [_gain(x, residuals, each) for each in (1.5, 2.5, 3.5)]
        true, false = _leaves(x, residuals, threshold)
        ask.solution(
            f"Round {number}. The residuals are {listed(residuals)}. The cuts at 1.5, 2.5 and 3.5 have gains "
            f"{listed(gains)}, so the threshold is {final(threshold)}, with leaves {num(true)} and {num(false)}. "
            f"Adding half of each gives {final(list(predictions))}."
        )
    ask.solution(f"That leaves the residuals {listed(y - after_2)}, whose squares add to {final(error)}.")
