"""The explorers of 10-claim-frequency."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from course_lib.data import motor
from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREY, INK, ORANGE, panels
from course_lib.figures.claim_frequency import plot_against_truth

CONSTANTS = [0, 1, 3, 10, 30, 100, 300, 1000, 3000]
ROUNDS = [1, 3, 10, 20, 40, 60]


@dataclass(frozen=True)
class Leaves:
    """A tree on the motor portfolio. Each array has an item for each leaf, except `test_deviances`."""

    claims: np.ndarray
    exposure: np.ndarray
    true_rates: np.ndarray
    test_deviances: np.ndarray  # for each of CONSTANTS


def _shrunk(claims: np.ndarray, exposure: np.ndarray, k: float) -> np.ndarray:
    return (claims + k * claims.sum() / exposure.sum()) / (exposure + k)


def _deviance(claims: np.ndarray, expected: np.ndarray) -> float:
    some = claims > 0
    with np.errstate(divide="ignore"):
        return float(2 * (claims[some] @ np.log(claims[some] / expected[some]) - claims.sum() + expected.sum()))


@cache
def _portfolio() -> tuple[motor.Rows, np.ndarray, motor.Rows, np.ndarray]:
    train, test = motor.training_and_test()
    return train, motor.matrix(train, motor.FACTORS), test, motor.matrix(test, motor.FACTORS)


@cache
def leaves(depth: int) -> Leaves:
    train, X, test, X_test = _portfolio()
    years = train["exposure"]
    tree = DecisionTreeRegressor(criterion="poisson", max_depth=depth, random_state=0)
    tree.fit(X, train["claims"] / years, sample_weight=years)
    nodes, leaf = np.unique(tree.apply(X), return_inverse=True)
    claims, exposure, truth = (np.bincount(leaf, each) for each in (train["claims"], years, years * train["true_rate"]))
    test_leaf = np.searchsorted(nodes, tree.apply(X_test))
    scores = [_deviance(test["claims"], test["exposure"] * _shrunk(claims, exposure, k)[test_leaf]) for k in CONSTANTS]
    return Leaves(claims, exposure, truth / exposure, np.array(scores))


@explorer(depth=Slider("Depth of the tree", [2, 4, 6, 8], 8), k=Slider("Credibility constant k (years)", CONSTANTS, 0))
def trust_the_leaves(depth: int, k: int) -> Figure:
    """On the left, each leaf's shrunken rate against its true rate. On the right, the test deviance at each k."""
    tree, place = leaves(depth), CONSTANTS.index(k)
    picture, (left, right) = panels(2, width=9.5)
    limits, ticks = (0.01, 6), [0.01, 0.03, 0.1, 0.3, 1, 3]
    rates = np.clip(_shrunk(tree.claims, tree.exposure, k), *limits)
    left.plot(limits, limits, "--", color=INK, linewidth=1)
    left.scatter(tree.true_rates, rates, 4 + 2 * np.sqrt(tree.exposure), color=BLUE, alpha=0.5, linewidths=0)
    left.set(xscale="log", yscale="log", xlim=(0.04, 1.2), ylim=limits)
    left.set_xticks([0.05, 0.1, 0.2, 0.5, 1], ["0.05", "0.1", "0.2", "0.5", "1"])
    left.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    left.minorticks_off()
    left.set(xlabel="true rate (claims a year)", ylabel="predicted rate (claims a year)")
    left.set(title=f"{len(rates)} leaves; a larger dot has more exposure")
    right.plot(tree.test_deviances, ".-", color=ORANGE)
    right.plot(place, tree.test_deviances[place], "o", color=INK)
    right.set_xticks(range(len(CONSTANTS)), CONSTANTS)
    right.set(xlabel="k (years)", ylabel="test deviance", ylim=(16_750, 17_650), yticks=range(16_800, 17_700, 200))
    right.set(title=f"Test deviance: {tree.test_deviances[place]:,.0f}")
    return picture


@cache
def booster(rounds: int, depth: int) -> HistGradientBoostingRegressor:
    train, X, _, _ = _portfolio()
    model = HistGradientBoostingRegressor(loss="poisson", max_iter=rounds, max_depth=depth, early_stopping=False)
    return model.fit(X, train["claims"] / train["exposure"], sample_weight=train["exposure"])


@explorer(rounds=Slider("Rounds", ROUNDS, 10), depth=Slider("Depth of each tree", [1, 2], 1))
def boost_the_rates(rounds: int, depth: int) -> Figure:
    """A Poisson booster's rates by age for two engine powers, beside the true rates and the starting rate."""
    train = _portfolio()[0]
    picture, axes = panels(width=7)
    axes.axhline(train["claims"].sum() / train["exposure"].sum(), color=GREY, linestyle=":", label="start")
    plot_against_truth(axes, booster(rounds, depth).predict)
    axes.set(title=f"After round {rounds}, at learning rate 0.1", ylabel="claims a year (log scale)")
    axes.legend(loc="upper right", ncols=2)
    return picture
