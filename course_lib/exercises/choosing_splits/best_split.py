"""Listing the candidate thresholds, and finding the one that lowers Q the most."""

from collections.abc import Iterable
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import BestSplit, ListOf, Threshold
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, listed, table
from course_lib.exercises.choosing_splits.working import fall_steps, q_steps, to_3_places
from course_lib.exercises.recurring import inputs
from course_lib.exercises.recurring.scoring_splits import (
    WHAT_IS_LEFT,
    WHAT_Q_IS,
    children_at,
    cut_between,
    fall_mistakes,
)
from course_lib.reference.impurity import sum_of_squares
from course_lib.reference.splits import best_splits, split_scores


def _midpoints(values: Iterable[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values)]


def _draw_values(random: Random) -> Data:
    values = random.sample(range(1, 30), random.randint(4, 6))
    values += random.sample(values, 2)
    random.shuffle(values)
    return {"x": values}


@exercise("Where can the cut go?", id="thresholds", minutes=2, data={"x": [7, 3, 12, 3, 8, 20, 8]})
@exercise("Your candidate thresholds", id="own_thresholds", minutes=2, draw=_draw_values)
def candidate_thresholds(ask: Ask, x: list[int]) -> None:
    values = sorted(set(x))
    candidates, with_repeats, unsorted = _midpoints(values), _midpoints(sorted(x)), _midpoints(x)
    feature = "In a node of seven rows, a feature" if ask.id == "thresholds" else "In one node, the feature `x`"
    ask.question(
        f"{feature} takes the values {listed(x)}. Set `{ask.id}_list` to the candidate thresholds for `x <= t`: one "
        "for each different way to split the rows."
    )
    step = "Sort the values, cross out the repeats, and take one threshold in each gap that is left."
    note = "a list of thresholds, such as [1.5, 4]"
    cuts = ask.answer(f"{ask.id}_list", ListOf(Threshold(), ordered=False), candidates, step, note)
    cuts.mistake(
        "repeats_kept",
        with_repeats,
        "You kept the repeated values. No cut fits between equal values, so remove the repeats first.",
    )
    cuts.mistake("not_sorted", unsorted, "You took midpoints in the order given. Sort the values first.")
    cuts.mistake(
        "largest_value_included",
        values,
        "You included a threshold that sends every row to the True side. Leave it out.",
    )
    ask.hints(
        "Two thresholds are the same split if they send the same rows to the True side.",
        "Write the different values in increasing order. Each gap between neighbours gives one candidate.",
    )
    ask.solution(
        f"Sorted, and without repeats, the values are {listed(values)}. These {len(values)} values have "
        f"{len(candidates)} gaps between them, with midpoints {final(candidates)}. Any other threshold from the lower "
        "value of a gap up to, but not including, its upper value makes the same split."
    )


def _widest_gap(y: list[int]) -> int:
    """The size of the left child whose mean is furthest from the right child's."""
    return max(range(1, len(y)), key=lambda size: cut_between(y[:size], y[size:]).gap)


def _draw_cut(random: Random) -> Data | None:
    y = random.choices(range(1, 16), k=4)
    y.append(random.choice(range(5 - sum(y) % 5, 16, 5)))  # a whole-number mean
    if _widest_gap(y) not in (1, 4):  # in the middle, the widest gap would always be the best cut too
        return None
    x = sorted(random.sample(range(1, 20), 5))
    return {"x": x, "y": y} if len(best_splits(np.transpose([x]), y)) == 1 else None


@exercise("Your best cut", minutes=8, draw=_draw_cut)
def own_cut(ask: Ask, x: list[int], y: list[int]) -> None:
    thresholds, scores = split_scores(x, y)
    falls = sum_of_squares(y) - scores
    cuts = [cut_between(*children_at(x, y, t)) for t in thresholds]
    best, widest, worst = scores.argmin(), x[_widest_gap(y) - 1], x[scores.argmax()]
    ask.question(
        "A node has a feature `x` and a numeric response `y`."
        + table({"x": x, "y": y}, sideways=True)
        + "Find a threshold `own_cut_t` for which `x <= t` lowers Q the most, and that fall in Q, `own_cut_fall`.",
        WHAT_Q_IS,
    )

    step = "Find the fall for each of the four gaps. The threshold is a value of x, in the winning gap."
    t = ask.answer("own_cut_t", Threshold(), thresholds[best], step, "the best threshold")
    t.mistake(
        "widest_gap", widest, "You chose the cut whose means are furthest apart. Sizes count too, so compare the falls."
    )
    t.mistake("highest_score", worst, "You chose the cut that leaves the most Q. Choose the one that leaves the least.")

    step = "At your best cut, take the children's total Q from the parent's."
    fall = ask.number("own_cut_fall", falls[best], step, "the fall in Q at that threshold")
    fall.follows("falls[np.sum(x <= t)]", t=t, x=x, falls=[0, *falls.tolist(), 0])
    fall.mistake("what_is_left", scores[best], WHAT_IS_LEFT)
    fall.mistakes(fall_mistakes(cuts[best]))

    ask.hints(
        "There are four gaps. Make a table with a line for each.",
        "Find both children's sizes and means. The fall is n_L × n_R / n times the squared difference in means.",
    )
    working: Data = {"t": thresholds, "From sizes and means": map(fall_steps, cuts)}
    ask.solution(
        f"The parent holds {q_steps(y)}. Try each gap."
        + table(working | {"Fall": to_3_places(falls), "Score": to_3_places(scores)})
        + f"The largest fall is {final(fall.value)}, at t = {final(t.value)}."
    )


def _any_best_split(X: np.ndarray, y: np.ndarray) -> AnyOf | None:
    winners = [(each.feature, each.threshold) for each in best_splits(X, y)]
    return AnyOf(*winners) if winners else None


def _every_cut(X: np.ndarray, y: np.ndarray) -> dict[tuple[int, float], tuple[np.ndarray, np.ndarray]]:
    return {(j, t): (y[x <= t], y[x > t]) for j, x in enumerate(X.T) for t in _midpoints(np.unique(x))}


def _every_score(X: np.ndarray, y: np.ndarray) -> dict[tuple[int, float], float]:
    return {cut: sum(map(sum_of_squares, children)) for cut, children in _every_cut(X, y).items()}


def _hidden_tables(random: Random) -> dict[str, inputs.Table]:
    def along(ranks: Iterable[int], pattern: list[int]) -> inputs.Table:
        """A constant feature, then one with these ranks. Stretching and shifting the responses moves no cut."""
        x = np.sort(inputs.uniform(random, len(pattern)))[list(ranks)]
        y = np.array(pattern, dtype=float) * random.randint(2, 9) + random.randint(-20, 20)
        order = inputs.shuffled(random, np.arange(len(y)))
        return np.c_[np.full(len(y), 7), x][order], y[order]

    tables = inputs.tables(random)
    X, y = tables["huge values"]
    return tables | {
        "huge values": (X, y * inputs.HUGE**2),  # beyond any large number that stands in for infinity
        "a best cut that is not obvious": along(range(7), [6, 7, 5, 10, 15, 0, 10]),  # other measures of spread miss it
        "repeated values": along([0, 0, 1, 1, 1, 2, 2], [0, 1, 2, 9, 8, 9, 11]),
        "a best cut in the first gap": along(range(6), [40, 1, 4, 2, 5, 3]),
        "a best cut in the last gap": along(range(6), [1, 4, 2, 5, 3, 40]),
        "cuts that lower Q by nothing": along([0, 0, 1, 1], [0, 4, 4, 0]),
        "no possible cut": along([0, 0, 0], [1, 5, 2]),
        "one row": along([0], [3]),
    }


@exercise("Write the search for the best split", minutes=15)
def write_best_split(ask: Ask) -> None:
    ask.question(
        "Write `best_split(X, y)`. `X` is a two-dimensional NumPy array with a column for each feature, and the array "
        "`y` holds each row's numeric response. Return the pair `(feature, threshold)` whose children have the "
        "lowest total Q, where `feature` is a column number counted from 0.",
        "Any threshold in the right gap is accepted, and so is any split that ties for best. Return a best split "
        "even if it lowers Q by nothing. Return `None` only if no column has two different values. Plain loops "
        "are fine here. The numbers may be of any sign and any size.",
        WHAT_Q_IS,
    )
    step = (
        "Print every (feature, threshold, score) that your loops try, and compare with a table made by hand. "
        "No threshold should leave a side empty."
    )
    function = ask.function("best_split", _any_best_split, step, BestSplit())
    function.example("one feature", X=np.array([[4], [1], [3], [2], [5], [6]]), y=np.array([6.0, 0, 6, 3, 4, 9]))
    function.example("two features", X=np.array([[1, 30], [2, 10], [3, 40], [4, 10]]), y=np.array([9.0, 1, 8, 2]))
    function.example("large responses", X=np.array([[1], [2], [3]]), y=np.array([150_000.0, 190_000, 640_000]))
    function.example("a cut that lowers Q by nothing", X=np.array([[1], [1], [2], [2]]), y=np.array([0.0, 4, 4, 0]))
    function.example("no possible cut", X=np.array([[3, 5], [3, 5]]), y=np.array([1.0, 2]))
    for kind, (X, y) in _hidden_tables(ask.random).items():
        function.hidden(kind, X=X, y=y)

    @function.mistake("variances_added", "You added the children's variances, which ignores their sizes. Add their Qs.")
    def variances_added(X: np.ndarray, y: np.ndarray) -> Any:
        scores = {cut: left.var() + right.var() for cut, (left, right) in _every_cut(X, y).items()}
        return min(scores, key=scores.__getitem__, default=None)

    @function.mistake(
        "first_feature_only",
        "You searched only the first column. Loop over every column, and `return` after the loops.",
    )
    def first_feature_only(X: np.ndarray, y: np.ndarray) -> Any:
        scores = _every_score(X[:, :1], y)
        return min(scores, key=scores.__getitem__, default=None)

    @function.mistake("highest_score", "You kept the highest score. Keep the lowest.")
    def highest_score(X: np.ndarray, y: np.ndarray) -> Any:
        scores = _every_score(X, y)
        return max(scores, key=scores.__getitem__, default=None)

    @function.mistake("must_improve", "You returned `None` when no cut lowers Q. Start the best score at `np.inf`.")
    def must_improve(X: np.ndarray, y: np.ndarray) -> Any:
        scores = {cut: score for cut, score in _every_score(X, y).items() if score < sum_of_squares(y)}
        return min(scores, key=scores.__getitem__, default=None)

    @function.mistake(
        "finite_start", "You started the best score at a number that real scores can exceed. Start it at `np.inf`."
    )
    def finite_start(X: np.ndarray, y: np.ndarray) -> Any:
        scores = {cut: score for cut, score in _every_score(X, y).items() if score < 999_999}
        return min(scores, key=scores.__getitem__, default=None)

    @function.mistake(
        "empty_child_allowed",
        "You tried a column's largest value, which leaves the False side empty. Cut only in the gaps.",
    )
    def empty_child_allowed(X: np.ndarray, y: np.ndarray) -> Any:
        cuts = {(j, t): (y[x <= t], y[x > t]) for j, x in enumerate(X.T) for t in np.unique(x)}
        return min(cuts, key=lambda cut: sum(sum_of_squares(child) for child in cuts[cut] if len(child)))

    ask.hints(
        "Use two loops, over columns and over that column's candidates, and remember the lowest score so far.",
        "`X[:, j]` is column j, and there are `X.shape[1]` columns. `np.unique` gives a column's sorted values.",
        "Begin with `best = None` and a best score of `np.inf`. If the loops find no candidate, `None` is left.",
    )
    ask.solution(
        "For each column, take the midpoints of its distinct values. Score each with the total Q of the two children, "
        "and keep it if it is strictly lower than the best so far, so that the first of a tie stays. A constant "
        "column has no midpoints, so it needs no special care."
    )
