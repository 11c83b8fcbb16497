"""Cross-validation on given folds, and the one-standard-error rule."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.growing import grow, predict
from course_lib.reference.pruning import prune
from course_lib.tree import Tree

Fit = Callable[[np.ndarray, np.ndarray], Tree]


def mean_squared_error(y: ArrayLike, predictions: ArrayLike) -> float:
    return float(np.mean((np.asarray(y, dtype=float) - np.asarray(predictions, dtype=float)) ** 2))


def fold_errors(fit: Fit, X: ArrayLike, y: ArrayLike, folds: ArrayLike) -> np.ndarray:
    """For each fold in sorted order, the mean squared error on its rows of a tree fitted to all the other rows."""
    X, y, folds = np.asarray(X, dtype=float), np.asarray(y), np.asarray(folds)
    errors = []
    for fold in np.unique(folds):
        held_out = folds == fold
        tree = fit(X[~held_out], y[~held_out])
        errors.append(mean_squared_error(y[held_out], predict(tree, X[held_out])))
    return np.array(errors)


def pruned_fold_errors(X: ArrayLike, y: ArrayLike, folds: ArrayLike, alpha: float) -> np.ndarray:
    """Each fold grows its own full tree and prunes it at `alpha`, so no held-out row helps to choose a split."""
    return fold_errors(lambda rows, responses: prune(grow(rows, responses), rows, responses, alpha), X, y, folds)


def standard_error(errors: ArrayLike) -> np.ndarray:
    """Of the mean of the folds' errors, which lie along the last axis."""
    errors = np.asarray(errors, dtype=float)
    return errors.std(axis=-1, ddof=1) / np.sqrt(errors.shape[-1])


def lowest_error_choice(leaves: ArrayLike, cv_errors: ArrayLike) -> int:
    """The position of the candidate with the lowest error. A tie goes to the one with fewer leaves."""
    return int(np.lexsort((np.asarray(leaves), np.asarray(cv_errors)))[0])


def one_standard_error_choice(leaves: ArrayLike, cv_errors: ArrayLike, standard_errors: ArrayLike) -> int:
    """The position of the smallest candidate whose error is at most the lowest error plus that one's standard error."""
    cv_errors = np.asarray(cv_errors, dtype=float)
    best = lowest_error_choice(leaves, cv_errors)
    bar = cv_errors[best] + np.asarray(standard_errors)[best]
    good_enough = np.flatnonzero(cv_errors <= bar * (1 + 1e-12))  # 0.7 + 0.1 falls just short of 0.8
    return int(good_enough[np.argmin(np.asarray(leaves)[good_enough])])
