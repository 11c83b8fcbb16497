"""The functions as students often first write them. Each has one bug."""

from typing import Any

import numpy as np


def _shares(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _gini(labels: np.ndarray) -> float:
    return 1 - np.sum(_shares(labels) ** 2)


def _q(y: np.ndarray) -> float:
    return np.sum((y - y.mean()) ** 2)


def _midpoints(x: np.ndarray) -> np.ndarray:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def natural_log(labels: np.ndarray) -> Any:
    p = _shares(labels)
    return _gini(labels), -np.sum(p * np.log(p)), 1 - p.max()


def entropy_sign_lost(labels: np.ndarray) -> Any:
    p = _shares(labels)
    return _gini(labels), np.sum(p * np.log2(p)), 1 - p.max()


def two_classes_assumed(labels: np.ndarray) -> Any:
    p = _shares(labels)
    return 2 * p.max() * (1 - p.max()), -np.sum(p * np.log2(p)), 1 - p.max()


def smallest_share_as_error(labels: np.ndarray) -> Any:
    p = _shares(labels)
    return _gini(labels), -np.sum(p * np.log2(p)), p.min()


def plain_average(x: np.ndarray, labels: np.ndarray, t: float) -> Any:
    return np.mean([_gini(labels[side]) for side in (x <= t, x > t) if side.any()])


def strict_test(x: np.ndarray, labels: np.ndarray, t: float) -> Any:
    return sum(side.mean() * _gini(labels[side]) for side in (x < t, x >= t) if side.any())


def sizes_as_weights(x: np.ndarray, labels: np.ndarray, t: float) -> Any:
    return sum(side.sum() * _gini(labels[side]) for side in (x <= t, x > t) if side.any())


def _cuts(X: np.ndarray, y: np.ndarray) -> dict[tuple[int, float], tuple[np.ndarray, np.ndarray]]:
    return {(j, t): (y[x <= t], y[x > t]) for j, x in enumerate(X.T) for t in _midpoints(x)}


def first_feature_only(X: np.ndarray, y: np.ndarray) -> Any:
    cuts = _cuts(X[:, :1], y)
    return min(cuts, key=lambda cut: sum(map(_q, cuts[cut])), default=None)


def variances_added(X: np.ndarray, y: np.ndarray) -> Any:
    cuts = _cuts(X, y)
    return min(cuts, key=lambda cut: sum(child.var() for child in cuts[cut]), default=None)


def highest_score(X: np.ndarray, y: np.ndarray) -> Any:
    cuts = _cuts(X, y)
    return max(cuts, key=lambda cut: sum(map(_q, cuts[cut])), default=None)


def empty_child_allowed(X: np.ndarray, y: np.ndarray) -> Any:
    cuts = {(j, t): (y[x <= t], y[x > t]) for j, x in enumerate(X.T) for t in np.unique(x)}
    return min(cuts, key=lambda cut: sum(_q(child) for child in cuts[cut] if len(child)))


def must_improve(X: np.ndarray, y: np.ndarray) -> Any:
    scores = {cut: sum(map(_q, children)) for cut, children in _cuts(X, y).items()}
    return min((cut for cut in scores if scores[cut] < _q(y)), key=lambda cut: scores[cut], default=None)


def _falls_in_order(y: np.ndarray) -> np.ndarray:
    running, k = np.cumsum(y - y.mean())[:-1], np.arange(1, len(y))
    return running**2 / k + running**2 / (len(y) - k)


def not_centred(x: np.ndarray, y: np.ndarray) -> Any:
    y = y[np.argsort(x)]
    running, k = np.cumsum(y)[:-1], np.arange(1, len(y))
    scores = np.sum(y**2) - running**2 / k - (y.sum() - running) ** 2 / (len(y) - k)
    return scores[np.diff(np.sort(x)) > 0]


def cuts_between_equal_values(x: np.ndarray, y: np.ndarray) -> Any:
    return _q(y) - _falls_in_order(y[np.argsort(x, kind="stable")])


def responses_not_sorted(x: np.ndarray, y: np.ndarray) -> Any:
    return (_q(y) - _falls_in_order(y))[np.diff(np.sort(x)) > 0]


def falls_not_scores(x: np.ndarray, y: np.ndarray) -> Any:
    return _falls_in_order(y[np.argsort(x)])[np.diff(np.sort(x)) > 0]
