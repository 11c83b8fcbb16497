"""Growing a tree greedily, and reading one."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.impurity import class_counts, majority, mean
from course_lib.reference.splits import best_split, best_splits
from course_lib.tree import Leaf, Split, Tree


def leaf_for(y: ArrayLike, criterion: str = "squared_error") -> Leaf:
    return Leaf(mean(y) if criterion == "squared_error" else majority(class_counts(y)))


def grow(
    X: ArrayLike,
    y: ArrayLike,
    criterion: str = "squared_error",
    max_depth: int | None = None,
    min_leaf: int = 1,
) -> Tree:
    """Split until a node is pure, is at `max_depth`, or has no cut that leaves `min_leaf` rows each side."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if max_depth == 0 or np.all(y == y[0]) or (split := best_split(X, y, criterion, min_leaf)) is None:
        return leaf_for(y, criterion)
    goes_left = X[:, split.feature] <= split.threshold
    depth_left = None if max_depth is None else max_depth - 1
    return Split(
        (split.feature, split.threshold),
        true=grow(X[goes_left], y[goes_left], criterion, depth_left, min_leaf),
        false=grow(X[~goes_left], y[~goes_left], criterion, depth_left, min_leaf),
    )


def every_greedy_tree(
    X: ArrayLike,
    y: ArrayLike,
    criterion: str = "squared_error",
    max_depth: int | None = None,
    min_leaf: int = 1,
) -> list[Tree]:
    """The trees that `grow` could make under any tie rule, its own first. They multiply, so keep the data small."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if max_depth == 0 or np.all(y == y[0]) or not (splits := best_splits(X, y, criterion, min_leaf)):
        return [leaf_for(y, criterion)]
    depth_left = None if max_depth is None else max_depth - 1
    trees: list[Tree] = []
    divisions = set()
    for split in splits:
        left = X[:, split.feature] <= split.threshold
        if (division := tuple(left == left[0])) not in divisions:  # cuts that part the rows alike count once
            divisions.add(division)
            sides = (every_greedy_tree(X[rows], y[rows], criterion, depth_left, min_leaf) for rows in (left, ~left))
            trees += [Split((split.feature, split.threshold), true, false) for true, false in product(*sides)]
    return trees


def predict_row(tree: Tree, row: Any) -> Any:
    """`row` is a dict for named features, or a sequence for numbered ones."""
    while isinstance(tree, Split):
        tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
    return tree.prediction


def predict(tree: Tree, X: ArrayLike) -> np.ndarray:
    return np.array([predict_row(tree, row) for row in np.asarray(X)])


def depth(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + max(depth(tree.true), depth(tree.false))


def count_leaves(tree: Tree) -> int:
    return 1 if isinstance(tree, Leaf) else count_leaves(tree.true) + count_leaves(tree.false)
