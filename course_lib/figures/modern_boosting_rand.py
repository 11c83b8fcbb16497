"""The pictures of 11-modern-boosting that ask who has an expensive year in the RAND data."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import HistGradientBoostingClassifier

from course_lib.data import rand
from course_lib.figures.canvas import BLUE, GREY, INK, ORANGE, figure, panels
from course_lib.figures.modern_boosting import plot_calibration


@cache
def expensive_years() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """X and y for the training people, then for the test people."""
    data = rand.load()
    X, y = rand.matrix(data, rand.FACTORS), (data["spending"] > rand.HIGH_COST).astype(int)
    is_test = data["person"] % 4 == 0
    return X[~is_test], y[~is_test], X[is_test], y[is_test]


@cache
def booster(weight: int = 1, depth: int = 2, falling: str = "") -> HistGradientBoostingClassifier:
    """The lesson's model, perhaps with a weight on expensive years, or a factor with which it may only fall."""
    X, y, _, _ = expensive_years()
    directions = [-1 if name == falling else 0 for name in rand.FACTORS]
    model = HistGradientBoostingClassifier(max_iter=50, max_depth=depth, early_stopping=False, monotonic_cst=directions)
    return model.fit(X, y, sample_weight=None if weight == 1 else np.where(y == 1, weight, 1))


def fifths(p: np.ndarray, y: np.ndarray) -> tuple[list[float], list[float]]:
    """The mean prediction and the share of ones, in each fifth of the rows from the lowest predictions up."""
    groups = np.array_split(np.argsort(p, kind="stable"), 5)
    return [p[rows].mean() for rows in groups], [y[rows].mean() for rows in groups]


def gains_by_age() -> tuple[np.ndarray, np.ndarray]:
    """Every threshold on age in the first round, and its gain with no penalties."""
    X, y, _, _ = expensive_years()
    ages, place = np.unique(X[:, rand.FACTORS.index("age")], return_inverse=True)
    p = y.mean()
    G, H = np.cumsum(np.bincount(place, p - y)), np.cumsum(np.bincount(place) * p * (1 - p))
    return (ages[:-1] + ages[1:]) / 2, G[:-1] ** 2 * (1 / H[:-1] + 1 / (H[-1] - H[:-1])) / 2


def edges_of_age_bins(bins: int) -> np.ndarray:
    ages = expensive_years()[0][:, rand.FACTORS.index("age")]
    return np.floor(np.quantile(ages, np.arange(1, bins) / bins)) + 0.5


@figure
def binned_gains(bins: int) -> Figure:
    """The gain of every cut on age, as a curve that is highest near age 20. The few cuts between bins are marked on it,
    and the best of them is near the top."""
    thresholds, gains = gains_by_age()
    kept = np.isin(thresholds, edges_of_age_bins(bins))
    picture, axes = panels(width=7.5, height=3.4)
    axes.plot(thresholds, gains, ".-", linewidth=1, label=f"all {len(gains)} cuts: best {gains.max():.1f}")
    axes.vlines(thresholds[kept], 0, gains[kept], color=GREY, linestyles=":")
    label = f"{kept.sum()} cuts between bins: best {gains[kept].max():.1f}"
    axes.plot(thresholds[kept], gains[kept], "s", color=ORANGE, markeredgecolor=INK, markersize=8, label=label)
    axes.set(xlabel="threshold on age (years)", ylabel="gain", ylim=(0, 1.3 * gains.max()))
    axes.legend(loc="upper right")
    return picture


@figure
def calibration(y: np.ndarray, predictions: Mapping[str, np.ndarray]) -> Figure:
    """A calibration plot. The model without weights lies along the diagonal. The model with class weights lies far
    below it, because its predictions are much too high."""
    picture, axes = panels(width=5.6, height=4.4)
    plot_calibration(axes, {name: fifths(p, y) for name, p in predictions.items()}, top=0.6)
    return picture


@figure
def tuning(depths: Sequence[int], by_person: Sequence[float], by_row: Sequence[float]) -> Figure:
    """Cross-validated log loss against depth. With folds by person it is lowest for shallow trees. With folds by
    row it goes on falling as the trees get deeper."""
    picture, axes = panels(width=7, height=3.4)
    picture.subplots_adjust(left=0.13)
    axes.plot(depths, by_person, "o-", label="folds by person")
    axes.plot(depths, by_row, "s--", label="folds by row, which leak")
    axes.set(xlabel="depth of each tree", ylabel="cross-validated mean log loss", xticks=depths)
    axes.legend(loc="lower left")
    return picture


def along_mental_health(constrained: bool) -> tuple[np.ndarray, np.ndarray]:
    """The predictions for a person who has the median of every other factor, as the mental health index changes."""
    X, column = expensive_years()[0], rand.FACTORS.index("mental_health")
    rows = np.tile(np.median(X, axis=0), (400, 1))
    rows[:, column] = np.linspace(X[:, column].min(), X[:, column].max(), len(rows))
    return rows[:, column], booster(depth=4, falling="mental_health" if constrained else "").predict_proba(rows)[:, 1]


@figure
def monotone() -> Figure:
    """The chance of an expensive year against the mental health index, for one person. The free model goes up and
    down several times. The constrained model never goes up."""
    picture, axes = panels(width=7.5, height=3.4)
    axes.plot(*along_mental_health(constrained=False), color=BLUE, linewidth=2, label="free")
    axes.plot(
        *along_mental_health(constrained=True), "--", color=ORANGE, linewidth=2, label="constrained never to rise"
    )
    axes.set(xlabel="mental health index (higher is healthier)", ylabel="probability of an expensive year")
    axes.set(ylim=(0, None))
    axes.legend(loc="upper right")
    return picture
