"""Asking a fitted model what it does, and judging the order in which it puts risks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import ArrayLike

Predict = Callable[[np.ndarray], np.ndarray]
Known = frozenset[int]  # the columns that have been revealed


def _predictions_with(predict: Predict, X: ArrayLike, values: Mapping[int, float]) -> np.ndarray:
    changed = np.array(X, dtype=float)
    for feature, value in values.items():
        changed[:, feature] = value
    return np.asarray(predict(changed), dtype=float)


def ice_curves(predict: Predict, X: ArrayLike, feature: int, grid: Iterable[float]) -> np.ndarray:
    """A row for each row of X, and a column for each value of the grid."""
    return np.column_stack([_predictions_with(predict, X, {feature: value}) for value in grid])


def partial_dependence(predict: Predict, X: ArrayLike, feature: int, grid: Iterable[float]) -> np.ndarray:
    return ice_curves(predict, X, feature, grid).mean(axis=0)


def worths(predict: Predict, background: ArrayLike, row: ArrayLike) -> dict[Known, float]:
    """For each set of features, the mean prediction when every background row takes those features from `row`."""
    values = np.asarray(row, dtype=float)
    sets = (known for size in range(len(values) + 1) for known in combinations(range(len(values)), size))
    return {
        frozenset(known): float(_predictions_with(predict, background, {j: values[j] for j in known}).mean())
        for known in sets
    }


def shapley_from_worths(worth: Mapping[Known, float]) -> np.ndarray:
    """Of all orders of p features, the share 1 / (p C(p - 1, k)) put a given k others, and no more, before one."""
    p = max(map(len, worth))
    values = np.zeros(p)
    for known, before in worth.items():
        for feature in set(range(p)) - known:
            values[feature] += (worth[known | {feature}] - before) / (p * comb(p - 1, len(known)))
    return values


def shapley_values(predict: Predict, background: ArrayLike, row: ArrayLike) -> np.ndarray:
    """Exact and interventional: the features not yet revealed keep the values that the background rows give them."""
    return shapley_from_worths(worths(predict, background, row))


def fidelity(model: ArrayLike, surrogate: ArrayLike) -> float:
    """R squared, with the model's predictions in place of the responses."""
    target = np.asarray(model, dtype=float)
    return float(1 - np.sum((target - np.asarray(surrogate)) ** 2) / np.sum((target - target.mean()) ** 2))


def lorenz_curve(price: ArrayLike, exposure: ArrayLike, loss: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Running shares of exposure and of loss, from 0, cheapest first. Rows with one price make one step."""
    _, step = np.unique(np.asarray(price), return_inverse=True)
    across, up = (np.append(0, np.cumsum(np.bincount(step, np.asarray(each)))) for each in (exposure, loss))
    return across / across[-1], up / up[-1]


def gini_coefficient(across: ArrayLike, up: ArrayLike) -> float:
    """One minus twice the area under the straight lines through these points."""
    heights = np.asarray(up, dtype=float)
    return float(1 - np.sum(np.diff(across) * (heights[:-1] + heights[1:])))


def double_lift_groups(old: ArrayLike, new: ArrayLike, groups: int) -> Sequence[np.ndarray]:
    """The positions of each group's rows, from the lowest ratio of new price to old to the highest."""
    return np.array_split(np.argsort(np.asarray(new) / np.asarray(old), kind="stable"), groups)
