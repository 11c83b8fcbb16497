"""The pictures of 12-explaining-models."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.metrics import auc, roc_curve
from sklearn.tree import DecisionTreeRegressor

from course_lib.data import drivers, rand
from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, figure, panels, tint
from course_lib.figures.trees import plot_tree
from course_lib.toolkit import from_sklearn
from course_lib.tree import Tree

FEATURES = ["age", "female", "coinsurance", "diseases"]
LABELS = {"age": "age (years)", "coinsurance": "coinsurance (% of each bill)", "diseases": "index of chronic diseases"}
GRIDS = {"age": np.arange(0, 63), "coinsurance": np.array([0, 25, 50, 95, 100]), "diseases": np.arange(0, 41)}
VISITS = "predicted visits a year"
PENS: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-", "marker": "o"},
    {"color": ORANGE, "linestyle": "--", "marker": "s"},
]


def what_if(model: Any, X: np.ndarray, column: int, grid: np.ndarray) -> np.ndarray:
    """A row of predictions for each row of X, as one column runs through the grid."""
    copies = np.repeat(X, len(grid), axis=0)
    copies[:, column] = np.tile(grid, len(X))
    return model.predict(copies).reshape(len(X), len(grid))


@figure
def moved_rows(tree: Tree, rows: np.ndarray) -> Figure:
    """On the left, a tree on age and miles. On the right, five drivers in its four boxes. An arrow moves each driver
    to age 22, and leaves the miles as they are."""
    picture, (left, right) = panels(2, width=9)
    plot_tree(left, tree, ["age", "miles"])
    right.axvline(25, color=GREY, linewidth=1)
    right.axhline(10, color=GREY, linewidth=1)
    for x, y, leaf in [(14, 1.5, 6), (14, 24, 12), (64, 1.5, 3), (64, 24, 5)]:
        right.text(x, y, str(leaf), ha="center", va="center", bbox={"boxstyle": "round", "fc": tint(SKY), "ec": GREY})
    for name, (age, miles) in zip("ABCDE", rows, strict=True):
        right.annotate("", (22, miles), (age, miles), arrowprops={"arrowstyle": "->", "color": GREY, "shrinkB": 4})
        right.text(age + (1.5 if age > 22 else -3), miles, name, va="center")
    right.plot(*rows.T, "o", color=BLUE, label="real row")
    right.plot(np.full(len(rows), 22), rows[:, 1], "x", color=RED, label="moved to age 22")
    right.set(xlabel="age (years)", ylabel="miles a year (thousands)", xlim=(10, 68), ylim=(0, 26))
    right.legend(loc="center right", bbox_to_anchor=(1, 0.55))
    return picture


@figure
def dependence_curves(model: Any, X: np.ndarray) -> Figure:
    """The partial dependence of predicted visits on three features. It is U-shaped in age, falls with coinsurance,
    and rises with chronic diseases."""
    picture, all_axes = panels(3, width=10, height=3.3, sharey=True)
    for axes, (name, grid) in zip(all_axes, GRIDS.items(), strict=True):
        column = FEATURES.index(name)
        curve = what_if(model, X, column, grid).mean(axis=0)
        axes.plot(grid, curve, "o-" if name == "coinsurance" else "-", color=BLUE, linewidth=2)
        marks = np.quantile(X[:, column], np.linspace(0.05, 0.95, 19), method="nearest")
        axes.plot(marks, np.full(len(marks), 0.2), "|", color=INK)
        axes.set(xlabel=LABELS[name], ylim=(0, 6.5))
    all_axes[0].set(ylabel=VISITS)
    return picture


def lorenz_points(price: np.ndarray, loss: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For rows of one year each. It is an ROC curve, if every row counts once for its year and once for its loss."""
    ones = np.ones(len(price))
    across, up, _ = roc_curve(np.append(0 * ones, ones), -np.tile(price, 2), sample_weight=np.append(ones, loss))
    return across, up


def gini_of(price: np.ndarray, loss: np.ndarray) -> float:
    return float(1 - 2 * auc(*lorenz_points(price, loss)))


@cache
def driver_models() -> dict[str, Any]:
    """Two models of the simulated drivers' costs, on age and years of licence."""
    table = drivers.simulate()
    X = rand.matrix(table, ["age", "licence"])
    models = {
        "boosting": GradientBoostingRegressor(n_estimators=50, max_depth=2, min_samples_leaf=20, random_state=0),
        "forest": RandomForestRegressor(n_estimators=50, max_features=1, min_samples_leaf=40, random_state=0),
    }
    return {name: model.fit(X, table["cost"]) for name, model in models.items()}


@figure
def correlated_features() -> Figure:
    """On the left, simulated drivers lie in a narrow band of age and years of licence, and the rows moved to age 20
    lie far outside it. On the right, two models have different partial dependence on age, and the truth is flat."""
    table, ages = drivers.simulate(), np.arange(18, 66)
    X = rand.matrix(table, ["age", "licence"])
    picture, (left, right) = panels(2, width=9.5)
    left.plot(*X[:400].T, "o", color=BLUE, markersize=2.5, label="rows in the data")
    left.plot(np.full(45, 20), np.arange(45), "x", color=RED, markersize=4, label="moved to age 20")
    left.set(title="Simulated drivers", xlabel=LABELS["age"], ylabel="years of licence")
    left.legend(loc="lower right")
    for (name, model), pen in zip(driver_models().items(), PENS, strict=True):
        right.plot(ages, what_if(model, X, 0, ages).mean(axis=0), label=name, markevery=6, **pen)
    right.axhline(table["true_cost"].mean(), color=INK, linestyle=":", label="the truth")
    right.set(title="Partial dependence on age", xlabel=LABELS["age"], ylabel="dollars a year", ylim=(400, 800))
    right.legend()
    return picture


def credits_over_orders(model: Any, background: np.ndarray, row: np.ndarray) -> np.ndarray:
    @cache
    def worth(known: frozenset[int]) -> float:
        return model.predict(np.where([j in known for j in range(len(row))], row, background)).mean()

    places = (np.argsort(order) for order in permutations(range(len(row))))
    steps = [
        [worth(frozenset(np.flatnonzero(place <= k))) - worth(frozenset(np.flatnonzero(place < k))) for k in place]
        for place in places
    ]
    return np.mean(steps, axis=0)


@figure
def waterfall(model: Any, background: np.ndarray, row: np.ndarray) -> Figure:
    """Four bars lead from the mean prediction to one person's prediction. Each is the Shapley value of a feature."""
    values, baseline = credits_over_orders(model, background, row), model.predict(background).mean()
    order = np.argsort(-np.abs(values))
    ends = baseline + np.cumsum(values[order])
    picture, axes = panels(width=8, height=3.2)
    picture.subplots_adjust(left=0.2)
    for place, (value, end) in enumerate(zip(values[order], ends, strict=True)):
        colour, hatch = (BLUE, "") if value > 0 else (ORANGE, "//")
        axes.barh(place, value, 0.6, end - value, color=tint(colour, 0.5), edgecolor=colour, hatch=hatch)
        paper = {"facecolor": tint(colour, 0.5), "edgecolor": "none", "pad": 1}
        axes.text(end - value / 2, place, f"{value:+.2f}", ha="center", va="center", bbox=paper)
    for x, y, name in [(baseline, -0.75, "baseline"), (ends[-1], len(row) - 0.2, "prediction")]:
        axes.axvline(x, color=GREY, linestyle=":", zorder=0)
        axes.text(x + 0.02, y, f"{name} {x:.2f}", va="center")
    axes.set_yticks(range(len(row)), [f"{FEATURES[j]} = {row[j]:g}" for j in order])
    limits = min(baseline, *ends) - 0.2, max(baseline, *ends) + 0.5
    axes.set(xlabel=VISITS, xlim=limits, ylim=(len(row) + 0.2, -1.2))
    return picture


@figure
def surrogate(tree: DecisionTreeRegressor, model: Any, X: np.ndarray) -> Figure:
    """On the left, a surrogate tree with four leaves. On the right, the model's predictions against the surrogate's.
    Within each leaf, the model's predictions still vary widely."""
    picture, (left, right) = panels(2, width=9.5)
    plot_tree(left, from_sklearn(tree, FEATURES))
    right.plot([1, 8], [1, 8], ":", color=INK, label="perfect agreement")
    right.plot(tree.predict(X), model.predict(X), "_", color=BLUE, alpha=0.3, markersize=9)
    right.set(xlabel="surrogate (visits a year)", ylabel="booster (visits a year)")
    right.legend(loc="lower right")
    return picture


def lorenz_axes(axes: Axes, losses: str = "losses") -> None:
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.set(xlabel="share of exposure, cheapest first", ylabel=f"share of {losses}", xlim=(0, 1.02), ylim=(0, 1.02))


@figure
def lorenz_by_hand(across: Sequence[float], up: Sequence[float]) -> Figure:
    """A Lorenz curve below the diagonal. The area under it is cut into trapezoids, and the gap between the curve and
    the diagonal is hatched."""
    picture, axes = panels(width=5, height=4.4)
    lorenz_axes(axes)
    axes.fill_between(across, up, color=tint(BLUE), label="area under the curve")
    axes.fill_between(across, up, across, facecolor="none", edgecolor=ORANGE, hatch="|||", lw=0, label="Gini / 2")
    axes.vlines(across, 0, up, color=BLUE, linewidth=0.8)
    axes.plot(across, up, "o-", color=BLUE, clip_on=False)
    axes.legend(loc="upper left")
    return picture


@figure
def lorenz_to_read(across: Sequence[float], up: Sequence[float]) -> Figure:
    """A Lorenz curve on a grid, with a line at every 0.05. Its marked points lie where the lines cross."""
    picture, axes = panels(width=5.4, height=5.2)
    lorenz_axes(axes)
    axes.plot(across, up, "o-", color=BLUE, clip_on=False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(np.linspace(0, 1, 11))
        axis.set_ticks(np.linspace(0, 1, 21), minor=True)
    axes.grid(which="major", color=tint(GREY, 0.6))
    axes.grid(which="minor", color=tint(GREY, 0.25))
    return picture


@figure
def lorenz_curves(booster: np.ndarray, glm: np.ndarray, visits: np.ndarray) -> Figure:
    """Lorenz curves on held-out rows. The booster's is a little further from the diagonal than the GLM's. Sorting by
    the actual visits gives a curve that is much further away."""
    picture, axes = panels(width=5.6, height=4.6)
    lorenz_axes(axes, "visits")
    for name, price, colour, line in [
        ("GLM", glm, ORANGE, "--"),
        ("booster", booster, BLUE, "-"),
        ("sorted by actual visits", visits, GREEN, "-."),
    ]:
        label = f"{name}: Gini {gini_of(price, visits):.2f}"
        axes.plot(*lorenz_points(price, visits), line, color=colour, label=label)
    axes.legend(loc="upper left")
    return picture


@figure
def double_lift(booster: np.ndarray, glm: np.ndarray, visits: np.ndarray) -> Figure:
    """Five groups, sorted by the ratio of the booster's prediction to the GLM's. Bars show mean actual visits. They
    rise from left to right, as the booster's line does. The GLM's line is nearly flat."""
    groups = np.array_split(np.argsort(booster / glm, kind="stable"), 5)
    picture, axes = panels(width=7.5, height=3.8)
    axes.bar(range(1, 6), [visits[rows].mean() for rows in groups], 0.6, color=tint(GREY, 0.4), label="actual")
    for name, price, pen in zip(["booster", "GLM"], [booster, glm], PENS, strict=True):
        axes.plot(range(1, 6), [price[rows].mean() for rows in groups], label=name, **pen)
    axes.set(xlabel="fifth of the held-out rows, from the lowest booster / GLM to the highest", ylim=(0, 4.6))
    axes.set(ylabel="mean visits a year")
    axes.legend(loc="upper left", ncols=3)
    return picture
