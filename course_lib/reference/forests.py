"""Bagging, random forests, out-of-bag error and importance.

A table of predictions has a line for each tree and a column for each row of data.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.growing import grow, leaf_for, predict
from course_lib.reference.impurity import class_counts, majority, mean, sum_of_squares
from course_lib.reference.splits import best_split
from course_lib.tree import Leaf, Split, Tree


def bootstrap_samples(n: int, n_trees: int, rng: np.random.Generator) -> np.ndarray:
    """For each tree, `n` row numbers drawn with replacement."""
    return rng.integers(n, size=(n_trees, n))


def chance_left_out(n: int) -> float:
    """The chance that one bootstrap sample misses a given row."""
    return (1 - 1 / n) ** n


def bag(
    X: ArrayLike, y: ArrayLike, samples: ArrayLike, criterion: str = "squared_error", max_depth: int | None = None
) -> list[Tree]:
    """An ordinary tree for each sample of row numbers."""
    X, y = np.asarray(X), np.asarray(y)
    return [grow(X[rows], y[rows], criterion, max_depth) for rows in np.asarray(samples)]


def grow_forest(
    X: ArrayLike,
    y: ArrayLike,
    samples: ArrayLike,
    max_features: int,
    rng: np.random.Generator,
    criterion: str = "squared_error",
    max_depth: int | None = None,
) -> list[Tree]:
    """Bagging in which each split chooses among a fresh draw of `max_features` features."""

    def grow_node(X: np.ndarray, y: np.ndarray, depth_left: int | None) -> Tree:
        if depth_left == 0 or np.all(y == y[0]):
            return leaf_for(y, criterion)
        offered = _offered_features(X, max_features, rng)
        if (split := best_split(X[:, offered], y, criterion)) is None:
            return leaf_for(y, criterion)
        feature = int(offered[split.feature])
        goes_left = X[:, feature] <= split.threshold
        depth_left = None if depth_left is None else depth_left - 1
        return Split(
            (feature, split.threshold),
            true=grow_node(X[goes_left], y[goes_left], depth_left),
            false=grow_node(X[~goes_left], y[~goes_left], depth_left),
        )

    X, y = np.asarray(X, dtype=float), np.asarray(y)
    return [grow_node(X[rows], y[rows], max_depth) for rows in np.asarray(samples)]


def _offered_features(X: np.ndarray, max_features: int, rng: np.random.Generator) -> np.ndarray:
    """Like scikit-learn, draws on past `max_features` until it has one that varies in this node."""
    shuffled = rng.permutation(X.shape[1])
    first_that_varies = int(np.argmax(np.ptp(X, axis=0)[shuffled] > 0))
    return np.sort(shuffled[: max(max_features, first_that_varies + 1)])


def predictions_by_tree(trees: Sequence[Tree], X: ArrayLike) -> np.ndarray:
    return np.array([predict(tree, X) for tree in trees])


def _are_labels(values: ArrayLike) -> bool:
    return np.asarray(values).dtype.kind in "USO"


def combine(answers: ArrayLike) -> Any:
    """Several trees' answers for one row: the mean of numbers, or a vote among text labels."""
    return majority(class_counts(answers)) if _are_labels(answers) else mean(answers)


def forest_predict(trees: Sequence[Tree], X: ArrayLike) -> np.ndarray:
    return np.array([combine(answers) for answers in predictions_by_tree(trees, X).T])


def prediction_error(y: ArrayLike, predictions: ArrayLike) -> float:
    """The mean squared error of numbers, or the error rate of text labels."""
    y, predictions = np.asarray(y), np.asarray(predictions)
    return mean(y != predictions if _are_labels(y) else (y - predictions) ** 2)


def out_of_bag(samples: ArrayLike, n: int) -> np.ndarray:
    """True where a tree's sample misses a row."""
    return np.array([np.bincount(rows, minlength=n) == 0 for rows in np.asarray(samples)])


def oob_predictions(samples: ArrayLike, predictions: ArrayLike) -> dict[int, Any]:
    """By row number, what the trees that never saw the row predict. A row that is in every sample has no entry."""
    predictions = np.asarray(predictions)
    unseen = out_of_bag(samples, predictions.shape[1])
    return {int(row): combine(predictions[unseen[:, row], row]) for row in np.flatnonzero(unseen.any(axis=0))}


def oob_error(y: ArrayLike, samples: ArrayLike, predictions: ArrayLike) -> float:
    by_row = oob_predictions(samples, predictions)
    if not by_row:
        raise ValueError("Every row is in every sample, so there is no out-of-bag error.")
    return prediction_error(np.asarray(y)[list(by_row)], list(by_row.values()))


def variance_of_average(variance: float, correlation: float, n_trees: float) -> float:
    """For trees that each have this variance, and this correlation between any two."""
    return correlation * variance + (1 - correlation) * variance / n_trees


def impurity_falls(tree: Tree, X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """For each feature, the total fall in Q over a regression tree's splits on it. `X` and `y` grew the tree."""
    X, y = np.asarray(X), np.asarray(y)
    if isinstance(tree, Leaf):
        return np.zeros(X.shape[1])
    feature = int(tree.feature)
    left = X[:, feature] <= tree.threshold
    falls = impurity_falls(tree.true, X[left], y[left]) + impurity_falls(tree.false, X[~left], y[~left])
    falls[feature] += sum_of_squares(y) - sum_of_squares(y[left]) - sum_of_squares(y[~left])
    return falls


def permutation_rise(trees: Sequence[Tree], X: ArrayLike, y: ArrayLike, feature: int, order: ArrayLike) -> float:
    """How much the forest's error rises when each row i takes its value of `feature` from row `order[i]`."""
    shuffled = np.array(X)
    shuffled[:, feature] = shuffled[np.asarray(order), feature]
    return prediction_error(y, forest_predict(trees, shuffled)) - prediction_error(y, forest_predict(trees, X))
