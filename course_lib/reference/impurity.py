"""What a leaf predicts, and how badly that one prediction fits its rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def mean(y: ArrayLike) -> float:
    return float(np.mean(np.asarray(y, dtype=float)))


def squared_error(y: ArrayLike, prediction: float) -> float:
    return float(np.sum((np.asarray(y, dtype=float) - prediction) ** 2))


def sum_of_squares(y: ArrayLike) -> float:
    """Q: the squared error about the node's own mean."""
    return squared_error(y, mean(y))


def sum_of_squares_from_totals(n: int, total: float, total_of_squares: float) -> float:
    """The shortcut for Q. In floating point it fails when the mean is large beside the spread."""
    return total_of_squares - total**2 / n


def class_counts(labels: ArrayLike) -> dict[Any, int]:
    classes, counts = np.unique(np.asarray(labels), return_counts=True)
    return dict(zip(classes.tolist(), counts.tolist(), strict=True))


def majority(counts: dict[Any, int]) -> Any:
    """The most frequent class. A tie goes to the first in sorted order."""
    return max(sorted(counts), key=lambda label: counts[label])


def errors(counts: dict[Any, int]) -> int:
    return sum(counts.values()) - max(counts.values())


# These three take class counts along the last axis, so they can score many nodes at once.


def _shares(counts: ArrayLike) -> np.ndarray:
    counts = np.asarray(counts, dtype=float)
    return counts / counts.sum(axis=-1, keepdims=True)


def gini(counts: ArrayLike) -> Any:
    return 1 - np.sum(_shares(counts) ** 2, axis=-1)


def entropy(counts: ArrayLike) -> Any:
    """In bits. An absent class adds nothing."""
    shares = _shares(counts)
    return np.sum(shares * np.log2(1 / np.where(shares > 0, shares, 1)), axis=-1)


def error_rate(counts: ArrayLike) -> Any:
    return 1 - np.max(_shares(counts), axis=-1)
