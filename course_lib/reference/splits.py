"""Searching for the best split, with running sums: one sort and one pass for each feature."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.impurity import entropy, error_rate, gini, sum_of_squares

CLASS_CRITERIA = {"gini": gini, "entropy": entropy, "error_rate": error_rate}
TIE = 1e-10  # scores this close, relative to the size of the sums behind them, differ only by rounding


@dataclass(frozen=True)
class Candidate:
    feature: int
    threshold: float
    score: float  # the impurity left in both children: total Q, or the sum of size x class impurity


def split_scores(
    x: ArrayLike, y: ArrayLike, criterion: str = "squared_error", min_leaf: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Each midpoint between neighbouring values of `x`, and the impurity that a cut there leaves."""
    order = np.argsort(x, kind="stable")
    x, y = np.asarray(x, dtype=float)[order], np.asarray(y)[order]
    left_size = np.arange(1, len(x))
    right_size = len(x) - left_size

    if criterion == "squared_error":
        y = y.astype(float)
        centred = y - y.mean()  # keeps the sums small, so responses near 1e9 lose no digits
        left_sum = np.cumsum(centred)[:-1]
        right_sum = centred.sum() - left_sum
        scores = np.maximum(np.sum(centred**2) - left_sum**2 / left_size - right_sum**2 / right_size, 0)
    else:
        impurity = CLASS_CRITERIA[criterion]
        running_counts = np.cumsum(y[:, None] == np.unique(y), axis=0)
        left_counts = running_counts[:-1]
        scores = left_size * impurity(left_counts) + right_size * impurity(running_counts[-1] - left_counts)

    midpoints = x[:-1] / 2 + x[1:] / 2
    midpoints = np.where(midpoints < x[1:], midpoints, x[:-1])  # adjacent floats have nothing between them
    allowed = (x[:-1] < x[1:]) & (left_size >= min_leaf) & (right_size >= min_leaf)
    return midpoints[allowed], scores[allowed]


def best_splits(X: ArrayLike, y: ArrayLike, criterion: str = "squared_error", min_leaf: int = 1) -> list[Candidate]:
    """All the splits that tie for best, by feature and then by threshold. Empty if no cut is possible."""
    searches = [split_scores(column, y, criterion, min_leaf) for column in np.asarray(X).T]
    every_score = np.concatenate([scores for _, scores in searches])
    if every_score.size == 0:
        return []
    # Not relative to the scores: when every cut is perfect, they are nothing but rounding error.
    scale = sum_of_squares(y) if criterion == "squared_error" else np.size(y)
    good_enough = every_score.min() + TIE * scale
    return [
        Candidate(feature, float(thresholds[place]), float(scores[place]))
        for feature, (thresholds, scores) in enumerate(searches)
        for place in np.flatnonzero(scores <= good_enough)
    ]


def best_split(X: ArrayLike, y: ArrayLike, criterion: str = "squared_error", min_leaf: int = 1) -> Candidate | None:
    """The best split. A tie goes to the first feature, then to the lowest threshold."""
    return next(iter(best_splits(X, y, criterion, min_leaf)), None)
