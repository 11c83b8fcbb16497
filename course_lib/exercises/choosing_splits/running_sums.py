"""Scoring every cut of a feature in one pass."""

from itertools import accumulate
from random import Random

import numpy as np

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num
from course_lib.exercises.choosing_splits._shared import CASES_OF_EACH_KIND, DIGITS, mixture, uniform
from course_lib.exercises.choosing_splits.fall_in_q import WHAT_IS_LEFT
from course_lib.reference.impurity import mean, sum_of_squares
from course_lib.reference.splits import split_scores


def _draw_running(random: Random) -> Data | None:
    deviations = [random.randint(-6, 6) for _ in range(5)]
    if abs(sum(deviations)) > 8 or 0 in accumulate(deviations):
        return None
    centre = random.randint(11, 99) * 10
    return {"y": [centre + each for each in [*deviations, -sum(deviations)]], "size": random.choice([2, 4])}


@exercise("Your running sums", minutes=4, draw=_draw_running)
def own_running(ask: Ask, y: list[int], size: int) -> None:
    n, centre = len(y), mean(y)
    centred = [value - centre for value in y]
    running, raw = list(accumulate(centred[:-1])), list(accumulate(y[:-1]))
    negated = [-total for total in running]
    at_cut = running[size - 1]
    square = at_cut**2
    ask.question(
        f"Six rows are sorted by a feature with no repeated values. In that order their responses are {listed(y)}, "
        f"with mean {num(centre)}. Set `own_running_sums` to the running sums of the centred responses after 1, 2, "
        f"3, 4 and 5 rows. Use one of them to find `own_running_fall`, the fall in Q for the cut after {size} rows. "
        + DIGITS
    )

    step = "Subtract the mean from each response, then keep a running total. Stop after five rows."
    sums = ask.answer("own_running_sums", ListOf(Number()), running, step, "a list of five numbers")
    sums.mistake("not_centred", raw, "Those are running sums of the raw responses. Subtract the mean first.")
    sums.mistake("not_accumulated", centred[:-1], "Those are the centred responses. Now keep a running total of them.")
    sums.mistake("signs_reversed", negated, "That is mean minus response. Centre with response minus mean.")
    sums.mistake("sixth_included", [*running, 0], "The sum after all six rows is a good check, but it is not a cut.")

    step = "Square the running sum at the cut. Divide it by each child's size in turn, and add the two."
    fall = ask.number("own_running_fall", square / size + square / (n - size), step, "the fall in Q")
    fall.mistake("left_only", square / size, "That is the left child's part of the fall. The right child has one too.")
    fall.mistake("divided_by_n", square / n, "That divides by the parent's size. Each child divides by its own.")
    fall.mistake("what_is_left", sum_of_squares(y) - fall.value, WHAT_IS_LEFT)

    ask.hints(
        "Centre first, and the numbers become small. If you carried on to the sixth row, the sum would be 0.",
        "With k rows on the left and a running sum L, the fall is L²/k + L²/(n − k).",
    )
    ask.solution(
        f"The centred responses are {listed(centred)}, and their running sums are {final(running)}. After {size} rows "
        f"the sum is {num(at_cut)}, so the fall is {num(square)}/{size} + {num(square)}/{n - size} = "
        f"{final(fall.value)}."
    )


def _running_scores(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return split_scores(x, y)[1]


def _falls_in_order(y: np.ndarray) -> np.ndarray:
    running, k = np.cumsum(y - y.mean())[:-1], np.arange(1, len(y))
    return running**2 / k + running**2 / (len(y) - k)


@exercise("Write the running-sum search", minutes=15)
def write_running(ask: Ask) -> None:
    ask.question(
        "Write `running_scores(x, y)`. The NumPy arrays `x` and `y` hold one feature and the numeric response, for "
        "one row or more, in no special order. Return a list or array with the score (the children's total Q) of "
        "every candidate threshold, from the lowest threshold to the highest. Equal values of `x` have no candidate "
        "between them, so the result is empty if all are equal.",
        "Sort once and use running sums. The scores must be right to five significant digits even when the responses "
        "are near 1e9.",
    )
    step = "Print the sorted x, the centred y and the running sums. Is anything squared before it is centred?"
    returns = Value("a list or array of scores, one for each candidate threshold", tolerance=1e-4)
    function = ask.function("running_scores", _running_scores, step, returns)
    function.example("sorted rows", x=np.array([1, 2, 3]), y=np.array([1.0, 3, 11]))
    function.example("unsorted rows", x=np.array([30, 10, 40, 20]), y=np.array([8.0, 0, 13, 3]))
    function.example("repeated values", x=np.array([1, 2, 2, 5]), y=np.array([2.0, 8, 5, 17]))
    function.example("no possible cut", x=np.array([4, 4, 4, 4, 4]), y=np.array([1.0, 2, 3, 4, 5]))
    function.example("responses near 1e9", x=np.array([1, 2, 3]), y=1e9 + np.array([1, 3, 11]))
    random = ask.random

    def near_1e9(size: int) -> np.ndarray:
        return 1e9 + np.array(random.sample(range(40), size))

    for _ in range(CASES_OF_EACH_KIND):
        rows = random.randint(1, 4)
        function.hidden("sorted rows", x=np.sort(random.sample(range(50), 9)), y=uniform(random, 9))
        function.hidden("unsorted rows", x=np.array(random.sample(range(-50, 50), 40)), y=uniform(random, 40, -20))
        function.hidden("repeated values", x=mixture(random, range(5), 14), y=uniform(random, 14))
        function.hidden("no possible cut", x=np.full(rows, random.randint(10, 99)), y=uniform(random, rows))
        function.hidden("responses near 1e9", x=np.array(random.sample(range(50), 11)), y=near_1e9(11))
        function.hidden("responses near 1e9, with repeated values", x=mixture(random, range(6), 15), y=near_1e9(15))

    @function.mistake(
        "not_centred", "It squares huge numbers and loses the digits that matter. Subtract the mean first."
    )
    def not_centred(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        y = y[np.argsort(x)]
        running, k = np.cumsum(y)[:-1], np.arange(1, len(y))
        scores = np.sum(y**2) - running**2 / k - (y.sum() - running) ** 2 / (len(y) - k)
        return scores[np.diff(np.sort(x)) > 0]

    @function.mistake(
        "cuts_between_equal_values",
        "It scores a cut between equal values of x. Keep a cut only where the next sorted value is larger.",
    )
    def cuts_between_equal_values(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return sum_of_squares(y) - _falls_in_order(y[np.argsort(x, kind="stable")])

    @function.mistake(
        "responses_not_sorted", "The responses stay in their old order. Reorder them with `np.argsort(x)`."
    )
    def responses_not_sorted(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (sum_of_squares(y) - _falls_in_order(y))[np.diff(np.sort(x)) > 0]

    @function.mistake("falls_not_scores", "Those are the falls. Take each from the parent's Q.")
    def falls_not_scores(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return _falls_in_order(y[np.argsort(x)])[np.diff(np.sort(x)) > 0]

    ask.hints(
        "Follow the table in section 8: sort, centre, running sums, falls, scores.",
        "`order = np.argsort(x)` sorts both arrays. Drop the last running sum, and pair the rest with "
        "`k = np.arange(1, len(x))`.",
        "With `x` sorted, `x[:-1] < x[1:]` is True exactly where a cut is possible. Use it as a mask at the very end.",
    )
    ask.solution(
        "Sort both arrays by the feature and centre the responses. The running sum L after k rows gives the fall "
        "L²/k + L²/(n − k), and the parent's Q minus that is the score. Every row must enter the running sums, so the "
        "places between equal values are dropped only at the end."
    )
