"""Boosting for two classes: AdaBoost, Newton steps on the log loss, and XGBoost's penalised gain."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.splits import best_split

Chooser = Callable[[np.ndarray], np.ndarray]  # from the rows' weights to a stump's vote, -1 or +1, for each row


@dataclass(frozen=True)
class Round:
    """One round of AdaBoost, with the weights that it started from."""

    weights: np.ndarray
    votes: np.ndarray
    error: float
    say: float


def say(error: float) -> float:
    """As in AdaBoost.M1 and scikit-learn. Some books halve it."""
    return float(np.log((1 - error) / error))


def reweighted(weights: ArrayLike, wrong: ArrayLike) -> np.ndarray:
    """The next round's weights, from weights that add to 1 and a True for each misclassified row."""
    weights, wrong = np.asarray(weights, dtype=float), np.asarray(wrong, dtype=bool)
    raised = weights * np.exp(say(weights[wrong].sum()) * wrong)
    return raised / raised.sum()


def least_error(stumps: np.ndarray, y: np.ndarray) -> Chooser:
    """Chooses among stumps that are given by their votes, a row for each."""
    return lambda weights: stumps[np.argmin((stumps != y) @ weights)]


def least_gini(X: np.ndarray, y: np.ndarray) -> Chooser:
    """Grows a stump as scikit-learn does: the cut with the least weighted Gini impurity, then a weighted vote."""
    cuts = np.array([column <= value for column in X.T for value in np.unique(column)[:-1]])

    def choose(weights: np.ndarray) -> np.ndarray:
        sizes = np.array([cuts @ weights, ~cuts @ weights])
        leads = np.array([cuts @ (weights * y), ~cuts @ (weights * y)])
        best = np.argmin(np.sum(sizes - leads**2 / sizes, axis=0))
        return np.where(np.where(cuts[best], *leads[:, best]) > 0, 1, -1)

    return choose


def adaboost(choose: Chooser, y: np.ndarray, rounds: int) -> list[Round]:
    """It ends early at a stump that is perfect, or no better than a coin, and leaves that stump out."""
    weights, done = np.full(len(y), 1 / len(y)), []
    for _ in range(rounds):
        votes = choose(weights)
        error = float(weights[votes != y].sum())
        if not 0 < error < 0.5:
            break
        done.append(Round(weights, votes, error, say(error)))
        weights = reweighted(weights, votes != y)
    return done


def probability(score: ArrayLike) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(score, dtype=float)))  # 1 / (1 + e^-score), without overflow


def log_odds(p: ArrayLike) -> np.ndarray:
    p = np.asarray(p, dtype=float)
    return np.log(p / (1 - p))


def log_losses(y: ArrayLike, score: ArrayLike) -> np.ndarray:
    """One for each row. `y` holds 0 or 1."""
    return np.logaddexp(0, (1 - 2 * np.asarray(y)) * np.asarray(score, dtype=float))


def derivatives(y: ArrayLike, p: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Each row's gradient and curvature: the first two derivatives of its log loss with respect to its score."""
    p = np.asarray(p, dtype=float)
    return p - np.asarray(y), p * (1 - p)


def leaf_value(G: float, H: float, lam: float = 0) -> float:
    """The Newton step of a leaf whose gradients add to G and whose curvatures add to H."""
    return float(-G / (H + lam))


def boost_log_loss(X: ArrayLike, y: ArrayLike, rounds: int, rate: float) -> np.ndarray:
    """Row m holds the training rows' scores after m stumps. Squared error cuts, and Newton steps fill the leaves."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    stages = [np.full(len(y), log_odds(y.mean()))]
    for _ in range(rounds):
        g, h = derivatives(y, probability(stages[-1]))
        cut = best_split(X, -g)
        goes_true = X[:, cut.feature] <= cut.threshold if cut else np.full(len(y), True)
        step = np.zeros(len(y))
        for side in filter(np.any, (goes_true, ~goes_true)):
            step[side] = leaf_value(g[side].sum(), h[side].sum())
        stages.append(stages[-1] + rate * step)
    return np.array(stages)


def gain(G: ArrayLike, H: ArrayLike, lam: float = 0, gamma: float = 0) -> float:
    """The gain of a split, from its two leaves' totals, as in the XGBoost paper. The library leaves out the half."""
    G, H = np.asarray(G, dtype=float), np.asarray(H, dtype=float)
    return float((np.sum(G**2 / (H + lam)) - G.sum() ** 2 / (H.sum() + lam)) / 2 - gamma)


def sides(totals: ArrayLike) -> np.ndarray:
    """For each cut between neighbouring bins, the total on its True side and on its False side."""
    running = np.cumsum(totals)
    return np.column_stack([running[:-1], running[-1] - running[:-1]])


def cut_gains(G: ArrayLike, H: ArrayLike, lam: float) -> np.ndarray:
    """The gain of each cut in a histogram, which has a G and an H for each bin."""
    return np.array([gain(*totals, lam) for totals in zip(sides(G), sides(H), strict=True)])


def cut_leaves(G: ArrayLike, H: ArrayLike, lam: float) -> np.ndarray:
    """The two leaf values of each cut in a histogram."""
    return -sides(G) / (sides(H) + lam)


def best_cut(G: ArrayLike, H: ArrayLike, lam: float, direction: int = 0) -> int | None:
    """How many bins go to the True side, or None if no cut gains. `direction` +1 forbids a fall, and -1 a rise."""
    true, false = cut_leaves(G, H, lam).T
    gains = np.where(direction * (false - true) >= 0, cut_gains(G, H, lam), 0)
    return int(gains.argmax()) + 1 if np.any(gains > 0) else None


def cheapest_cut_off(false_alarm: float, miss: float) -> float:
    """The probability at which flagging a row and leaving it have the same expected cost."""
    return false_alarm / (false_alarm + miss)


def unweighted(p: ArrayLike, weight: float) -> np.ndarray:
    """The real probability, where a model that counted each positive row `weight` times predicts `p`."""
    return probability(log_odds(p) - np.log(weight))
