"""Boosting for squared error: start at the mean, then add shrunken trees fitted to the residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.growing import grow, predict
from course_lib.reference.impurity import mean
from course_lib.tree import Tree


@dataclass(frozen=True)
class Boosted:
    """Predicts `start + rate x (the sum of the trees)`. The leaves hold mean residuals, not yet shrunk."""

    start: float
    trees: Sequence[Tree]
    rate: float


def boost(X: ArrayLike, y: ArrayLike, rounds: int, rate: float, max_depth: int = 1) -> Boosted:
    y = np.asarray(y, dtype=float)
    start = mean(y)
    residuals = y - start
    trees = []
    for _ in range(rounds):
        trees.append(grow(X, residuals, max_depth=max_depth))
        residuals = residuals - rate * predict(trees[-1], X)
    return Boosted(start, trees, rate)


def stages(model: Boosted, X: ArrayLike) -> np.ndarray:
    """Row m holds the predictions after m rounds, so row 0 is the start and the last row is the whole model."""
    nothing_yet = np.zeros(len(np.asarray(X)))
    corrections = [nothing_yet, *(predict(tree, X) for tree in model.trees)]
    return model.start + model.rate * np.cumsum(corrections, axis=0)


def stage_errors(model: Boosted, X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The mean squared error after 0, 1, 2, ... rounds."""
    return np.mean((np.asarray(y, dtype=float) - stages(model, X)) ** 2, axis=1)


def early_stop(errors: Sequence[float], patience: int) -> tuple[int, int]:
    """The number of rounds to keep and the number run, where `errors[m]` is the validation error after m rounds.

    Boosting stops once `patience` rounds in a row have failed to beat the best error. A tie does not beat it.
    """
    best = 0
    for now in range(1, len(errors)):
        if errors[now] < errors[best]:
            best = now
        elif now - best >= patience:
            return best, now
    return best, len(errors) - 1
