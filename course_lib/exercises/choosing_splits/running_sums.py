"""Scoring every cut of a feature in one pass."""

from itertools import accumulate
from random import Random

import numpy as np

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num
from course_lib.exercises.recurring import inputs
from course_lib.exercises.recurring.scoring_splits import WHAT_IS_LEFT, WHAT_Q_IS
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
        f"with mean {num(centre)}. A centred response is the response minus that mean. Set `own_running_sums` to the "
        "running sums of the centred responses after 1, 2, 3, 4 and 5 rows. Use one of them to find "
        f"`own_running_fall`, the fall in Q for the cut after {size} rows.",
        WHAT_Q_IS,
    )

    step = "Subtract the mean from each response, then keep a running total. Stop after five rows."
    sums = ask.answer("own_running_sums", ListOf(Number()), running, step, "a list of five numbers")
    sums.mistake("not_centred", raw, "You added up the raw responses. Subtract the mean from each one first.")
    sums.mistake("not_accumulated", centred[:-1], "You listed the centred responses. Now keep a running total of them.")
    sums.mistake(
        "signs_reversed", negated, "You subtracted each response from the mean. Subtract the mean from each response."
    )
    sums.mistake(
        "sixth_included",
        [*running, 0],
        "You included the sum after all six rows. There is no cut there, so stop after five.",
    )

    step = "Square the running sum at the cut. Divide it by each child's size in turn, and add the two."
    fall = ask.number("own_running_fall", square / size + square / (n - size), step, "the fall in Q")
    fall.follows("sums[place] ** 2 * weight", sums=sums, place=size - 1, weight=1 / size + 1 / (n - size))
    fall.mistake(
        "left_only", square / size, "You found only the left child's part of the fall. Add the right child's part."
    )
    fall.mistake(
        "divided_by_n",
        square / n,
        "You divided by the parent's size. Divide by each child's size in turn, and add the results.",
    )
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


def _hidden_columns(random: Random) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    def feature(size: int) -> np.ndarray:
        return inputs.uniform(random, size, -20, 20)

    def repeated() -> np.ndarray:
        return inputs.shuffled(random, np.repeat(np.sort(feature(5)), [2, 1, 4, 1, 3]))

    def near_1e9() -> np.ndarray:
        return 1e9 + np.array(random.sample(range(40), 11))

    x, y = feature(8), inputs.uniform(random, 8)
    return {
        **{f"responses: {kind}": (feature(len(y)), y) for kind, y in inputs.responses(random).items()},
        "rows in reverse order": (np.sort(x)[::-1], y),
        "repeated values of x": (repeated(), inputs.uniform(random, 11)),
        "values of x that are nearly equal": (1 + x * inputs.NEAR * inputs.TINY, y),
        "a cut that fits perfectly": (x, np.where(x > np.sort(x)[2], y[0], y[1])),
        "no possible cut": (np.full(8, x[0]), y),
        "responses near 1e9": (feature(11), near_1e9()),
        "responses near 1e9, with repeated values": (repeated(), near_1e9()),
    }


@exercise("Write the running-sum search", minutes=15)
def write_running(ask: Ask) -> None:
    ask.question(
        "Write `running_scores(x, y)`. The NumPy arrays `x` and `y` hold one feature and the numeric response, for "
        "one row or more, in no special order. Return a list or array with the score (the children's total Q) of "
        "every candidate threshold, from the lowest threshold to the highest. Equal values of `x` have no candidate "
        "between them, so the result is empty if all are equal.",
        "Sort once and use running sums. Do not round. Each score must be right to 1 part in 100,000, which is about "
        "five significant digits, even when the responses are near 1e9.",
        WHAT_Q_IS,
    )
    step = "Print the sorted x, the centred y and the running sums. Is anything squared before it is centred?"
    returns = Value("a list or array of scores, one for each candidate threshold", tolerance=1e-5)
    function = ask.function("running_scores", _running_scores, step, returns)
    function.example("sorted rows", x=np.array([1, 2, 3]), y=np.array([1.0, 3, 11]))
    function.example("unsorted rows", x=np.array([30, 10, 40, 20]), y=np.array([8.0, 0, 13, 3]))
    function.example("repeated values", x=np.array([1, 2, 2, 5]), y=np.array([2.0, 8, 5, 17]))
    function.example("no possible cut", x=np.array([4, 4, 4, 4, 4]), y=np.array([1.0, 2, 3, 4, 5]))
    function.example("responses near 1e9", x=np.array([1, 2, 3]), y=1e9 + np.array([1, 3, 11]))
    for kind, (x, y) in _hidden_columns(ask.random).items():
        function.hidden(kind, x=x, y=y)

    @function.mistake(
        "not_centred", "You squared huge numbers, which loses the digits that matter. Subtract the mean first."
    )
    def not_centred(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        y = y[np.argsort(x)]
        running, k = np.cumsum(y)[:-1], np.arange(1, len(y))
        scores = np.sum(y**2) - running**2 / k - (y.sum() - running) ** 2 / (len(y) - k)
        return scores[np.diff(np.sort(x)) > 0]

    @function.mistake(
        "cuts_between_equal_values",
        "You scored cuts between equal values of x. Keep a cut only if the next sorted value is larger.",
    )
    def cuts_between_equal_values(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return sum_of_squares(y) - _falls_in_order(y[np.argsort(x, kind="stable")])

    @function.mistake(
        "responses_not_sorted", "You left the responses in their old order. Reorder them with `np.argsort(x)`."
    )
    def responses_not_sorted(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (sum_of_squares(y) - _falls_in_order(y))[np.diff(np.sort(x)) > 0]

    @function.mistake("falls_not_scores", "You returned the falls. Subtract each one from the parent's Q.")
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
