"""Models of claim counts: Poisson deviance, and the tree, the GLM and the booster that lower it."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.growing import predict
from course_lib.reference.splits import TIE, Candidate
from course_lib.tree import Leaf, Split, Tree

NEWTON_STEPS = 100


def rate(claims: ArrayLike, exposure: ArrayLike) -> float:
    return float(np.sum(claims) / np.sum(exposure))


def row_deviances(claims: ArrayLike, expected: ArrayLike) -> np.ndarray:
    """0 ln 0 counts as 0. A claim where none was expected costs infinity."""
    y, mu = np.asarray(claims, dtype=float), np.asarray(expected, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        return 2 * (np.where(y > 0, y * np.log(y / mu), 0) - (y - mu))


def deviance(claims: ArrayLike, expected: ArrayLike) -> float:
    return float(row_deviances(claims, expected).sum())


def node_deviance(claims: ArrayLike, exposure: ArrayLike) -> float:
    """The impurity of a node: its deviance when it predicts its own rate."""
    return deviance(claims, rate(claims, exposure) * np.asarray(exposure))


def tweedie_deviances(y: ArrayLike, mu: ArrayLike, power: float) -> np.ndarray:
    """For a power strictly between 1 and 2."""
    y, mu, a, b = np.asarray(y, dtype=float), np.asarray(mu, dtype=float), 1 - power, 2 - power
    return 2 * (y**b / (a * b) - y * mu**a / a + mu**b / b)


def shrunken_rate(claims: ArrayLike, exposure: ArrayLike, prior: float, k: float) -> np.ndarray:
    """For each leaf's totals: its rate after adding k years of exposure at the prior rate."""
    return (np.asarray(claims) + k * prior) / (np.asarray(exposure) + k)


def _cuts(x: ArrayLike, claims: ArrayLike, exposure: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The thresholds, then the total claims and the total exposure, with a row for each side of the cuts."""
    values, group = np.unique(np.asarray(x, dtype=float), return_inverse=True)

    def sides(column: ArrayLike) -> np.ndarray:
        totals = np.bincount(group, np.asarray(column, dtype=float))
        return np.array([np.cumsum(totals)[:-1], np.cumsum(totals[::-1])[::-1][1:]])

    midpoints = values[:-1] / 2 + values[1:] / 2
    return np.where(midpoints < values[1:], midpoints, values[:-1]), sides(claims), sides(exposure)


def split_gains(
    x: ArrayLike, claims: ArrayLike, exposure: ArrayLike, min_claims: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds that leave `min_claims` on each side, and the fall in deviance at each."""
    thresholds, side_claims, side_exposure = _cuts(x, claims, exposure)
    gains = row_deviances(side_claims, rate(claims, exposure) * side_exposure).sum(axis=0)
    allowed = side_claims.min(axis=0) >= min_claims
    return thresholds[allowed], gains[allowed]


def best_splits(X: ArrayLike, claims: ArrayLike, exposure: ArrayLike, min_claims: int = 0) -> list[Candidate]:
    """All that tie for best, by feature and then by threshold. The score is the children's total deviance."""
    parent = node_deviance(claims, exposure)
    candidates = [
        Candidate(feature, float(threshold), parent - float(gain))
        for feature, column in enumerate(np.asarray(X).T)
        for threshold, gain in zip(*split_gains(column, claims, exposure, min_claims), strict=True)
    ]
    good_enough = min((each.score for each in candidates), default=0) + TIE * float(np.sum(claims))
    return [each for each in candidates if each.score <= good_enough]


def grow(X: ArrayLike, claims: ArrayLike, exposure: ArrayLike, max_depth: int, min_claims: int = 1) -> Tree:
    """A Poisson tree, whose leaves hold rates. Like scikit-learn's, by default it makes no leaf without a claim."""
    X, claims, exposure = np.asarray(X, dtype=float), np.asarray(claims), np.asarray(exposure)
    is_pure = np.ptp(claims / exposure) == 0
    if max_depth == 0 or is_pure or not (splits := best_splits(X, claims, exposure, min_claims)):
        return Leaf(rate(claims, exposure))
    left = X[:, splits[0].feature] <= splits[0].threshold
    true, false = (grow(X[rows], claims[rows], exposure[rows], max_depth - 1, min_claims) for rows in (left, ~left))
    return Split((splits[0].feature, splits[0].threshold), true, false)


def fit_glm(X: ArrayLike, claims: ArrayLike, exposure: ArrayLike) -> np.ndarray:
    """The intercept and then the coefficients of a Poisson GLM with offset ln(exposure), by Newton's method."""
    y, offset = np.asarray(claims, dtype=float), np.log(exposure)
    design = np.column_stack([np.ones(len(y)), np.asarray(X)])
    coefficients = np.zeros(design.shape[1])
    coefficients[0] = np.log(rate(claims, exposure))
    for _ in range(NEWTON_STEPS):
        mu = np.exp(offset + design @ coefficients)
        step = np.linalg.solve((design.T * mu) @ design, design.T @ (y - mu))
        change = np.abs(design @ step).max()
        if change < 1e-10:
            return coefficients
        coefficients += step / max(change, 1)  # a long step on the log scale can overshoot
    raise ValueError("The GLM did not converge. Does some group have no claims?")


def boosting_tree(X: np.ndarray, claims: np.ndarray, expected: np.ndarray, max_depth: int) -> Tree:
    """Leaves hold (actual - expected) / expected. A cut scores (actual - expected)^2 / expected over its sides."""
    cuts = []
    for feature, column in enumerate(X.T if max_depth else []):
        thresholds, actual, fitted = _cuts(column, claims, expected)
        scores = np.sum((actual - fitted) ** 2 / fitted, axis=0)
        cuts += [(score, feature, threshold) for score, threshold in zip(scores, thresholds, strict=True)]
    if not cuts:
        return Leaf(rate(claims, expected) - 1)
    _, feature, threshold = max(cuts, key=lambda cut: cut[0])
    left = X[:, feature] <= threshold
    true, false = (boosting_tree(X[rows], claims[rows], expected[rows], max_depth - 1) for rows in (left, ~left))
    return Split((feature, threshold), true, false)


def boosted_rates(
    X: ArrayLike, claims: ArrayLike, exposure: ArrayLike, rounds: int, learning_rate: float, max_depth: int = 1
) -> np.ndarray:
    """Row m holds the training rows' rates after m rounds, so row 0 is the overall rate."""
    X, claims, exposure = np.asarray(X, dtype=float), np.asarray(claims), np.asarray(exposure)
    stages = [np.full(len(X), rate(claims, exposure))]
    for _ in range(rounds):
        tree = boosting_tree(X, claims, exposure * stages[-1], max_depth)
        stages.append(stages[-1] * np.exp(learning_rate * predict(tree, X)))
    return np.array(stages)
