"""The lesson's functions, as students with typical bugs would write them."""

import numpy as np

from course_lib.toolkit import fit_tree, tree_predictions
from course_lib.tree import Tree

Array = np.ndarray


def unshrunk_prediction(start: float, trees: list[Tree], rate: float, X: Array) -> Array:
    return np.full(len(X), start) + sum(tree_predictions(tree, X) for tree in trees)


def averaged_prediction(start: float, trees: list[Tree], rate: float, X: Array) -> Array:
    return np.full(len(X), start) + rate * sum(tree_predictions(tree, X) for tree in trees) / max(len(trees), 1)


def prediction_without_start(start: float, trees: list[Tree], rate: float, X: Array) -> Array:
    return np.zeros(len(X)) + rate * sum(tree_predictions(tree, X) for tree in trees)


def prediction_from_last_tree(start: float, trees: list[Tree], rate: float, X: Array) -> Array:
    predictions = np.full(len(X), start)
    for tree in trees:
        predictions = start + rate * tree_predictions(tree, X)
    return predictions


def boost_on_stale_residuals(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.full(len(y), np.mean(y))
    residuals = y - predictions
    for _ in range(rounds):
        predictions = predictions + rate * tree_predictions(fit_tree(X, residuals, max_depth=1), X)
    return predictions


def boost_on_responses(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.full(len(y), np.mean(y))
    for _ in range(rounds):
        predictions = predictions + rate * tree_predictions(fit_tree(X, y, max_depth=1), X)
    return predictions


def boost_without_shrinkage(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.full(len(y), np.mean(y))
    for _ in range(rounds):
        predictions = predictions + tree_predictions(fit_tree(X, y - predictions, max_depth=1), X)
    return predictions


def boost_from_zero(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.zeros(len(y))
    for _ in range(rounds):
        predictions = predictions + rate * tree_predictions(fit_tree(X, y - predictions, max_depth=1), X)
    return predictions


def boost_backwards(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.full(len(y), np.mean(y))
    for _ in range(rounds):
        predictions = predictions + rate * tree_predictions(fit_tree(X, predictions - y, max_depth=1), X)
    return predictions


def boost_full_trees(X: Array, y: Array, rounds: int, rate: float) -> Array:
    predictions = np.full(len(y), np.mean(y))
    for _ in range(rounds):
        predictions = predictions + rate * tree_predictions(fit_tree(X, y - predictions), X)
    return predictions


def curve_from(start: float, X: Array, y: Array, X_valid: Array, y_valid: Array, rounds: int, rate: float) -> Array:
    """The right curve, if the held-out rows' predictions begin at the right `start`."""
    fitted, held_out = np.full(len(y), np.mean(y)), np.full(len(y_valid), start)
    errors = [np.mean((y_valid - held_out) ** 2)]
    for _ in range(rounds):
        stump = fit_tree(X, y - fitted, max_depth=1)
        fitted, held_out = (
            fitted + rate * tree_predictions(stump, X),
            held_out + rate * tree_predictions(stump, X_valid),
        )
        errors.append(np.mean((y_valid - held_out) ** 2))
    return np.array(errors)


def curve_without_round_zero(X: Array, y: Array, X_valid: Array, y_valid: Array, rounds: int, rate: float) -> Array:
    return curve_from(np.mean(y), X, y, X_valid, y_valid, rounds, rate)[1:]


def curve_from_validation_mean(X: Array, y: Array, X_valid: Array, y_valid: Array, rounds: int, rate: float) -> Array:
    return curve_from(np.mean(y_valid), X, y, X_valid, y_valid, rounds, rate)


def curve_of_training_error(X: Array, y: Array, X_valid: Array, y_valid: Array, rounds: int, rate: float) -> Array:
    return curve_from(np.mean(y), X, y, X, y, rounds, rate)


def curve_of_sums(X: Array, y: Array, X_valid: Array, y_valid: Array, rounds: int, rate: float) -> Array:
    return len(y_valid) * curve_from(np.mean(y), X, y, X_valid, y_valid, rounds, rate)


def keep_lowest_of_all(errors: list[float], patience: int) -> int:
    return int(np.argmin(errors))


def keep_last_round_run(errors: list[float], patience: int) -> int:
    best = 0
    for now in range(1, len(errors)):
        if errors[now] < errors[best]:
            best = now
        elif now - best >= patience:
            return now
    return best


def keep_latest_tie(errors: list[float], patience: int) -> int:
    best = 0
    for now in range(1, len(errors)):
        if errors[now] <= errors[best]:
            best = now
        elif now - best >= patience:
            break
    return best


def keep_without_resetting(errors: list[float], patience: int) -> int:
    best = misses = 0
    for now in range(1, len(errors)):
        if errors[now] < errors[best]:
            best = now
        elif (misses := misses + 1) >= patience:
            break
    return best


def keep_after_extra_round(errors: list[float], patience: int) -> int:
    best = 0
    for now in range(1, len(errors)):
        if errors[now] < errors[best]:
            best = now
        elif now - best > patience:
            break
    return best
