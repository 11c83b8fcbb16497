"""Regression trees on a handful of rows, in plain Python.

An exam fits thousands of these in its search for fair options, and at this size NumPy is several times slower.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from course_lib.reference.growing import predict_row
from course_lib.reference.splits import TIE
from course_lib.tree import Leaf, Split, Tree

Rows = Sequence[Sequence[float]]


def q_of(y: Sequence[float]) -> float:
    centre = fmean(y)
    return sum([(each - centre) ** 2 for each in y])


def small_tree(X: Rows, y: Sequence[float], max_depth: int | None = None) -> Tree:
    """The tree that the reference's `grow` makes."""
    if max_depth == 0 or min(y) == max(y) or (test := _best_test(X, y)) is None:
        return Leaf(fmean(y))
    depth_left = None if max_depth is None else max_depth - 1
    true, false = (small_tree(rows, responses, depth_left) for rows, responses in _sides(X, y, *test))
    return Split(test, true, false)


def boosted_stumps(X: Rows, y: Sequence[float], start: float, rate: float, rounds: int) -> list[Tree]:
    residuals, stumps = [each - start for each in y], []
    for _ in range(rounds):
        stumps.append(stump := small_tree(X, residuals, max_depth=1))
        residuals = [each - rate * predict_row(stump, row) for each, row in zip(residuals, X, strict=True)]
    return stumps


def q_by_node(tree: Tree, X: Rows, y: Sequence[float], node: int = 1) -> dict[int, float]:
    """The root is node 1, and the children of node t are 2t and 2t + 1."""
    q = {node: q_of(y)}
    if isinstance(tree, Split):
        true, false = _sides(X, y, int(tree.feature), tree.threshold)
        q |= q_by_node(tree.true, *true, 2 * node) | q_by_node(tree.false, *false, 2 * node + 1)
    return q


def _best_test(X: Rows, y: Sequence[float]) -> tuple[int, float] | None:
    """A tie goes to the first feature, then to the lowest threshold."""
    n, centre = len(y), fmean(y)
    centred, falls = [each - centre for each in y], {}
    for feature, column in enumerate(zip(*X, strict=True)):
        left_sum = 0.0
        for size, ((low, value), (high, _)) in enumerate(pairwise(sorted(zip(column, centred, strict=True))), start=1):
            left_sum += value
            if low < high:
                falls[feature, (low + high) / 2] = left_sum**2 * n / (size * (n - size))
    good_enough = max(falls.values(), default=0) - TIE * q_of(y)
    return next((test for test, fall in falls.items() if fall >= good_enough), None)


def _sides(X: Rows, y: Sequence[float], feature: int, threshold: float) -> list[tuple[Rows, list[float]]]:
    sides: list[tuple[list[Sequence[float]], list[float]]] = [([], []), ([], [])]
    for row, response in zip(X, y, strict=True):
        rows, responses = sides[row[feature] > threshold]
        rows.append(row)
        responses.append(response)
    return list(sides)
