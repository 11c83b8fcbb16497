"""The pictures of 06-forests, and the made-up data behind them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeRegressor

from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, figure, panels, tint

NOISE = 12  # the standard deviation of a day's hires about the true curve


def true_hires(temperature: np.ndarray) -> np.ndarray:
    return 35 + 70 * np.exp(-(((temperature - 22) / 9) ** 2))


def bike_days(days: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Made-up days at a bike stand: a one-column table of temperatures, and the number of bikes hired."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 35, size=(days, 1))
    return X, true_hires(X[:, 0]) + rng.normal(0, NOISE, days)


def temperature_grid() -> np.ndarray:
    return np.linspace(0, 35, 351)[:, None]


def plot_truth(axes: Axes, title: str) -> None:
    grid = temperature_grid()
    axes.plot(grid, true_hires(grid), color=INK, linestyle="--", linewidth=1.3, label="true curve")
    axes.set(title=title, xlabel="temperature (°C)", ylabel="bikes hired", xlim=(0, 35), ylim=(0, 160))


@figure
def many_worlds() -> Figure:
    """Three full trees, each grown on its own 60 days, jump about the true curve. The mean of 200 follows it."""
    picture, (left, right) = panels(2, width=9)
    grid = temperature_grid()
    curves = [DecisionTreeRegressor().fit(*bike_days(60, seed)).predict(grid) for seed in range(200)]
    for number, curve in enumerate(curves[:3], start=1):
        left.plot(grid, curve, linewidth=1, label=f"tree {number}")
    right.plot(grid, np.mean(curves, axis=0), color=BLUE, linewidth=2.5, label="mean of the trees")
    plot_truth(left, "Three sets of 60 days, three trees")
    plot_truth(right, "200 sets of 60 days, averaged")
    left.legend(loc="upper left")
    right.legend(loc="upper left")
    return picture


def _label_cells(axes: Axes, cells: Any) -> None:
    for line, texts in enumerate(cells):
        for column, text in enumerate(texts):
            axes.text(column + 0.5, line + 0.5, text, ha="center", va="center", color=INK)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


@figure
def sample_counts() -> Figure:
    """How often each of 12 rows was drawn in each of 6 bootstrap samples. About a third of the cells say "out"."""
    counts = np.random.default_rng(3).multinomial(12, [1 / 12] * 12, size=6)
    picture, axes = panels(width=8, height=3.2)
    picture.subplots_adjust(left=0.11)
    shades = ListedColormap([tint(ORANGE, 0.45), tint(BLUE, 0.12), tint(BLUE, 0.3), tint(BLUE, 0.5)])
    axes.pcolormesh(counts, cmap=shades, vmin=-0.5, vmax=3.5, edgecolors="white", linewidth=2)
    _label_cells(axes, [[str(count or "out") for count in line] for line in counts])
    axes.set_xticks(np.arange(12) + 0.5, map(str, range(12)))
    axes.set_yticks(np.arange(6) + 0.5, [f"sample {number}" for number in range(1, 7)])
    axes.set(xlabel="row of the table", title="How many times each row was drawn")
    return picture


@figure
def bagged_stumps(X: np.ndarray, y: np.ndarray, samples: np.ndarray) -> Figure:
    """Three stumps, each with one step fitted to its own sample of five vans, and their mean, with three steps."""
    picture, all_axes = panels(4, width=10, height=3.1, sharey=True)
    picture.subplots_adjust(wspace=0.12)
    grid = np.linspace(0.5, 5.5, 501)[:, None]
    curves = [DecisionTreeRegressor(max_depth=1).fit(X[rows], y[rows]).predict(grid) for rows in samples]
    for number, (axes, rows, curve) in enumerate(zip(all_axes, samples, curves, strict=False), start=1):
        axes.plot(grid, curve, color=BLUE)
        axes.set_title(f"Stump {number}")
        for row, point in enumerate(zip(X[:, 0], y, strict=True)):
            count = list(rows).count(row)
            axes.plot(*point, "o", color=INK, markerfacecolor=INK if count else "white")
            words = f"×{count}" if count else "out"
            is_below_line = point[1] < np.interp(point[0] + 0.1, grid[:, 0], curve)
            axes.annotate(words, point, (3, -12) if is_below_line else (-10, 6), textcoords="offset points", size=9)
    all_axes[-1].plot(grid, np.mean(curves, axis=0), color=GREEN, linewidth=2.5)
    all_axes[-1].plot(X, y, "o", color=INK)
    all_axes[-1].set_title("Their mean")
    for axes in all_axes:
        axes.set(xlabel="age (years)", xticks=X[:, 0], ylim=(-0.8, 15), yticks=[0, 5, 10, 15])
    all_axes[0].set_ylabel("bill (hundreds of dollars)")
    return picture


@figure
def oob_table(samples: np.ndarray, predictions: Any) -> Figure:
    """Each stump's prediction for each van. Only the cells of vans outside a stump's sample are kept."""
    picture, axes = panels(width=7, height=2.6)
    picture.subplots_adjust(left=0.12)
    kept = np.array([[row not in rows for row in range(len(rows))] for rows in samples])
    shades = ListedColormap([tint(GREY, 0.1), tint(ORANGE, 0.45)])
    axes.pcolormesh(kept, cmap=shades, edgecolors="white", linewidth=2)
    _label_cells(axes, np.where(kept, np.char.mod("%g", predictions), "(in the bag)"))
    axes.set_xticks(np.arange(kept.shape[1]) + 0.5, map(str, range(kept.shape[1])))
    axes.set_yticks(np.arange(len(kept)) + 0.5, [f"stump {number + 1}" for number in range(len(kept))])
    axes.set(xlabel="row of the table", title="What each stump predicts for the vans that it never saw")
    return picture


@figure
def variance_floor() -> Figure:
    """The 4 by 4 table of covariances of four trees, and the variance of a mean falling to a floor as trees are added.

    The higher the correlation, the higher the floor.
    """
    picture, (left, right) = panels(2, width=9, width_ratios=[1, 1.6])
    shades = ListedColormap([tint(ORANGE, 0.35), tint(BLUE, 0.4)])
    left.pcolormesh(np.eye(4), cmap=shades, edgecolors="white", linewidth=2)
    _label_cells(left, np.where(np.eye(4), "$s^2$", r"$\rho s^2$"))
    left.set_xticks(np.arange(4) + 0.5, "1234")
    left.set_yticks(np.arange(4) + 0.5, "1234")
    left.set(xlabel="tree", ylabel="tree", title="Every pair of four trees")
    trees = np.arange(1, 31)
    for rho, colour, marker in [(0.6, ORANGE, "s"), (0.25, BLUE, "o"), (0, GREEN, "^")]:
        right.plot(trees, 8 * rho + 8 * (1 - rho) / trees, color=colour, marker=marker, markersize=3.5)
        right.axhline(8 * rho, color=colour, linestyle=":")
        right.text(30, 8 * rho + 0.5, rf"$\rho$ = {rho}", ha="right")
    right.set(xlabel="number of trees, B", ylabel="variance of the mean", title="Each tree has variance 8")
    return picture


def _related_features(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Eight features that overlap in what they say. All matter, and the first matters most."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 1)) + rng.normal(size=(rows, 8))
    return X, X @ [2.5, 1, 1, 1, 1, 1, 1, 1] + rng.normal(0, 2, rows)


@figure
def feature_subsets() -> Figure:
    """Bagged trees mostly split first on feature A, and a forest's trees spread over all eight.

    Offering fewer features makes single trees worse, while the forest is best at a small number.
    """
    picture, (left, middle, right) = panels(3, width=10.5)
    sizes, repeats = [1, 2, 3, 5, 8], 4
    X_test, y_test = _related_features(1500, seed=99)
    roots, single, together = np.zeros((len(sizes), 8)), np.zeros(len(sizes)), np.zeros(len(sizes))
    for seed in range(repeats):
        X, y = _related_features(200, seed)
        for place, size in enumerate(sizes):
            forest = RandomForestRegressor(60, max_features=size, random_state=seed).fit(X, y)
            roots[place] += np.bincount([tree.tree_.feature[0] for tree in forest], minlength=8) / len(forest)
            single[place] += np.mean([(tree.predict(X_test) - y_test) ** 2 for tree in forest])
            together[place] += np.mean((forest.predict(X_test) - y_test) ** 2)
    across = np.arange(8)
    left.bar(across - 0.2, roots[-1] / repeats, 0.4, color=ORANGE, hatch="//", label="m = 8 (bagging)")
    left.bar(across + 0.2, roots[1] / repeats, 0.4, color=BLUE, label="m = 2")
    left.set_xticks(across, "ABCDEFGH")
    left.set(xlabel="feature", ylabel="share of the trees", title="The feature at the root")
    left.legend()
    middle.plot(sizes, single / repeats, "s--", color=GREY)
    middle.set_title("One of the trees")
    right.plot(sizes, together / repeats, "o-", color=GREEN)
    right.set_title("The mean of 60 trees")
    for axes in (middle, right):
        axes.set(xlabel="features offered at each split, m", ylabel="test mean squared error", xticks=sizes)
    return picture


def _fleet_importances(names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Both kinds of importance, on made-up vans whose bills depend only on age and city use."""
    rng, rows = np.random.default_rng(1), 1600
    age, city = rng.uniform(1, 10, rows), rng.integers(2, size=rows)
    columns = {
        "age": age,
        "city use": city,
        "serial number": rng.permutation(rows),
        "painted white": rng.integers(2, size=rows),
        "mileage": age + rng.normal(0, 0.1, rows),
    }
    X, y = np.column_stack([columns[name] for name in names]), age + 3 * city + rng.normal(0, 3, rows)
    forest = RandomForestRegressor(60, max_features=2, random_state=0).fit(X[:600], y[:600])
    shuffles = permutation_importance(forest, X[600:], y[600:], scoring="neg_mean_squared_error", random_state=0)
    return forest.feature_importances_, shuffles.importances_mean


@figure
def importance_traps() -> Figure:
    """Impurity importance ranks a meaningless serial number above city use; permutation importance does not.

    Adding mileage, a near copy of age, takes away most of age's permutation importance.
    """
    names = ["age", "city use", "serial number", "painted white", "mileage"]
    impurity, permutation = _fleet_importances(names[:4])
    _, with_twin = _fleet_importances(names)
    picture, (left, middle, right) = panels(3, width=10, height=3.2, sharey=True)
    picture.subplots_adjust(left=0.12, wspace=0.12)
    left.barh(names[:4], impurity, color=ORANGE)
    left.set(title="Impurity, on training rows", xlabel="share of the fall in Q")
    middle.barh(names[:4], permutation, color=BLUE)
    middle.set_title("Permutation, on held-out rows")
    right.barh(names, with_twin, color=BLUE)
    right.set_title("Permutation, with mileage added")
    for axes in (middle, right):
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(xlabel="rise in mean squared error", xlim=(-0.8, 1.08 * permutation.max()))
    for axes in (left, middle):
        axes.text(0.08, 4, "(not in this forest)", color=GREY, va="center", transform=axes.get_yaxis_transform())
    left.invert_yaxis()
    return picture
