"""Pictures for lesson 4, on growing trees."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from course_lib.figures.canvas import BLUE, COLOURS, GREY, INK, MARKERS, ORANGE, RED, figure, panels, tint
from course_lib.figures.trees import plot_boxes, plot_tree
from course_lib.toolkit import fit_tree, tree_predictions
from course_lib.tree import Leaf, Split, Tree, boxes


def plot_steps(axes: Axes, tree: Tree, limits: tuple[float, float]) -> None:
    """The predictions of a regression tree on column 0, as a staircase."""
    regions = list(boxes(tree))
    edges = [limits[0], *(box[0][1] for box, _ in regions[:-1]), limits[1]]
    axes.stairs([leaf.prediction for _, leaf in regions], edges, baseline=None, color=RED, lw=2, label="tree")
    axes.set_xlim(limits)


def plot_classes(axes: Axes, X: np.ndarray, labels: np.ndarray, size: float = 16) -> None:
    for label, colour, marker in zip(np.unique(labels), COLOURS, MARKERS, strict=False):
        across, up = X[labels == label].T
        axes.scatter(across, up, s=size, color=colour, marker=marker, lw=0, label=label)


def _fit_and_plot(axes: Axes, x: np.ndarray, y: np.ndarray, **settings: Any) -> float:
    """Draws the rows, the tree and its errors, and returns the total Q."""
    tree = fit_tree(np.c_[x], y, **settings)
    fitted = tree_predictions(tree, np.c_[x])
    axes.vlines(x, y, fitted, color=GREY, ls=":")
    axes.scatter(x, y, color=BLUE, zorder=3)
    plot_steps(axes, tree, (x.min() - 0.5, x.max() + 0.5))
    axes.set_xticks(x)
    return float(np.sum((y - fitted) ** 2))


@figure
def growth_stages(age: np.ndarray, cost: np.ndarray) -> Figure:
    """Six repair costs fitted by one level, then two, then four: each new cut divides one existing step."""
    picture, row = panels(3, width=9, height=3.1, sharey=True)
    for depth, axes in enumerate(row):
        q = _fit_and_plot(axes, age, cost, **({"max_depth": depth} if depth else {"min_samples_leaf": len(age)}))
        axes.set(title=f"Depth {depth}: total Q = {q:g}", xlabel="age (years)")
    row[0].set_ylabel("cost (hundreds of dollars)")
    return picture


@figure
def call_order() -> Figure:
    """The repair tree with its seven nodes numbered in calling order: the whole True side comes before the False."""
    young = Split("age <= 2.5", Leaf(2, "call 3"), Leaf(8, "call 4"), "call 2 returns 8")
    old = Split("age <= 5.5", Leaf(20, "call 6"), Leaf(26, "call 7"), "call 5 returns 26")
    picture, axes = panels(width=6.4, height=3.1)
    axes.set_position((0.02, 0.02, 0.96, 0.96))
    plot_tree(axes, Split("age <= 3.5", young, old, "call 1 returns 26"))
    return picture


@figure
def leaf_size_rule(x: np.ndarray, y: np.ndarray) -> Figure:
    """Two stumps on five rows. One gives an extreme row its own leaf; a minimum leaf size of 2 moves the cut."""
    picture, row = panels(2, height=3.0, sharey=True)
    for min_leaf, axes in enumerate(row, start=1):
        q = _fit_and_plot(axes, x, y, max_depth=1, min_samples_leaf=min_leaf)
        axes.set(title=f"One cut, min_leaf = {min_leaf}: total Q = {q:g}", xlabel="x")
    row[0].set_ylabel("y")
    return picture


@figure
def leaf_shares() -> Figure:
    """A tree for insurance claims with a route marked, beside bars of each leaf's share of drivers who claimed."""
    counts = {"young": (6, 4), "older,\nlow mileage": (2, 18), "older,\nhigh mileage": (3, 7)}
    leaves = [Leaf("Claim" if a > b else "No claim", f"({a} of {a + b}\nclaimed)") for a, b in counts.values()]
    picture, (left, right) = panels(2, width=8.6, height=3.5)
    left.set_position((0.01, 0.04, 0.52, 0.94))
    right.set_position((0.62, 0.2, 0.36, 0.72))
    plot_tree(left, Split("age <= 25", leaves[0], Split("mileage <= 12", leaves[1], leaves[2])), highlight="FF")
    bars = right.bar(list(counts), [a / (a + b) for a, b in counts.values()], color=tint(BLUE, 0.7), width=0.55)
    right.bar_label(bars, fmt="%.1f")
    for height, style, text in [(0.5, "-", "majority"), (0.2, "--", "a lower cut-off")]:
        right.axhline(height, color=INK, ls=style, lw=1)
        right.text(1, height + 0.01, text, ha="center", va="bottom", size=9)
    right.set(ylim=(0, 0.7), ylabel="probability of a claim", xlabel="leaf")
    return picture


@figure
def exclusive_or() -> Figure:
    """Classes A and B on opposite corners of a square. One cut leaves both halves mixed; two levels separate them."""
    corners, labels = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array(list("AABB"))
    picture, row = panels(3, width=9, height=3.1)
    cuts = [("Cut on x1: no gain", "v"), ("Cut on x2: no gain", "h"), ("Both: every box is pure", "vh")]
    for axes, (title, directions) in zip(row, cuts, strict=True):
        plot_classes(axes, corners, labels, size=420)
        for corner, label in zip(corners, labels, strict=True):
            axes.text(*corner, label, ha="center", va="center", color="white" if label == "A" else INK, weight="bold")
        for direction in directions:
            (axes.axvline if direction == "v" else axes.axhline)(0.5, color=RED, lw=2)
        limits = (-0.4, 1.4)
        axes.set(title=title, xlabel="x1", ylabel="x2", xlim=limits, ylim=limits, xticks=[0, 1], yticks=[0, 1])
    return picture


@figure
def flat_beyond(year: np.ndarray, price: np.ndarray) -> Figure:
    """Prices rise along a line for four years. The staircase matches them, then stays flat as the line climbs."""
    picture, axes = panels(width=6.6, height=3.2)
    span = np.array([0, 11])
    axes.axvspan(year.max(), span[1], color=tint(GREY, 0.15))
    axes.text((year.max() + span[1]) / 2, price.min() - 3, "no data", ha="center")
    axes.plot(span, np.polyval(np.polyfit(year, price, 1), span), color=GREY, ls="--", label="trend")
    plot_steps(axes, fit_tree(np.c_[year], price), (0, 11))
    axes.scatter(year, price, color=BLUE, zorder=3, label="training rows")
    axes.set(xlabel="year", ylabel="price (dollars)")
    axes.legend(loc="upper left")
    return picture


@figure
def same_order(income: np.ndarray, spending: np.ndarray) -> Figure:
    """Five rows plotted against income and against its logarithm. The spacing differs; the cut parts the same rows."""
    picture, row = panels(2, height=3.0, sharey=True)
    scales = {"income (thousands of dollars)": income, "logarithm of income, to base 2": np.log2(income)}
    for axes, (name, x) in zip(row, scales.items(), strict=True):
        stump, margin = fit_tree(np.c_[x], spending, 1), 0.06 * np.ptp(x)
        assert isinstance(stump, Split)
        plot_steps(axes, stump, (x.min() - margin, x.max() + margin))
        axes.scatter(x, spending, color=BLUE, zorder=3)
        axes.set(xlabel=name, title=f"Cut at {stump.threshold:g}")
    row[0].set_ylabel("spending (hundreds of dollars)")
    return picture


@figure
def missing_sides(x: np.ndarray, y: np.ndarray, threshold: float) -> Figure:
    """Two rows with no x are tried on each side of a cut. They lie near the True side's mean, far from the other."""
    missing = np.isnan(x)
    picture, row = panels(2, height=3.2, sharey=True)
    for axes, side, places in zip(row, ["True", "False"], [(-0.6, -0.2), (5.2, 5.6)], strict=True):
        across = x.copy()
        across[missing] = places
        for rows in (across <= threshold, across > threshold):
            axes.hlines(y[rows].mean(), across[rows].min() - 0.3, across[rows].max() + 0.3, color=RED, lw=2)
            axes.vlines(across[rows], y[rows], y[rows].mean(), color=GREY, ls=":")
        axes.axvline(threshold, color=INK, lw=1)
        axes.scatter(x, y, color=BLUE, zorder=3)
        axes.scatter(places, y[missing], color=ORANGE, marker="s", zorder=3)
        axes.set_xticks([*x[~missing], np.mean(places)], [*(f"{value:g}" for value in x[~missing]), "missing"])
        axes.set(title=f"Missing rows sent to {side}", xlabel="x", ylim=(0, 13))
    row[0].set_ylabel("y")
    return picture


def _with_counts(tree: Tree, X: np.ndarray, labels: np.ndarray) -> Tree:
    """The same tree, with each leaf's class counts as its note."""
    for box, leaf in boxes(tree):
        inside = np.all([(low < X[:, int(f)]) & (X[:, int(f)] <= high) for f, (low, high) in box.items()], axis=0)
        leaf.note = " / ".join(str(np.sum(labels[inside] == label)) for label in np.unique(labels))
    return tree


@figure
def penguin_tree(X: np.ndarray, species: np.ndarray) -> Figure:
    """A tree of depth 2 for penguin species, beside its four boxes over bill length and flipper length."""
    tree, classes = _with_counts(fit_tree(X, species, 2), X, species), np.unique(species).tolist()
    picture, (left, right) = panels(2, width=9.6, height=4.0)
    left.set_position((0.0, 0.08, 0.5, 0.84))
    plot_tree(left, tree, ["bill", "flipper"], classes)
    left.set_title(f"Counts are {' / '.join(classes)}", size=10)
    plot_boxes(right, tree, {0: (31, 61), 1: (168, 235)}, classes, labelled=False)
    plot_classes(right, X, species)
    right.set(xlabel="bill length (mm)", ylabel="flipper length (mm)")
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=3, markerscale=1.5, handletextpad=0.1)
    return picture


@figure
def confusion_grid(matrix: ArrayLike, classes: Sequence[str]) -> Figure:
    """A confusion matrix, with actual classes in rows and predictions in columns. Its diagonal is outlined."""
    counts = np.asarray(matrix)
    picture, axes = panels(width=5.2, height=3.4)
    axes.set_position((0.24, 0.17, 0.72, 0.78))
    for (row, column), count in np.ndenumerate(counts):
        fill = tint(BLUE, 0.3) if row == column else tint(ORANGE, 0.35 if count else 0)
        edge = {"ec": INK, "lw": 2, "zorder": 2} if row == column else {"ec": GREY, "lw": 0.5}
        axes.bar(column, 1, width=1, bottom=row - 0.5, color=fill, clip_on=False, **edge)
        axes.text(column, row, str(count), ha="center", va="center", size=13)
    places, limits = range(len(classes)), (-0.5, len(classes) - 0.5)
    axes.set(xticks=places, xticklabels=classes, yticks=places, yticklabels=classes, xlim=limits, ylim=limits[::-1])
    axes.set(xlabel="predicted", ylabel="actual")
    return picture


@figure
def slanted_borders(models: Mapping[str, Any], X: np.ndarray, species: np.ndarray) -> Figure:
    """Test penguins over each model's regions, with errors ringed. Only the linear rule has slanted borders."""
    picture, row = panels(len(models), width=10.2, height=4.2, sharey=True)
    picture.subplots_adjust(top=0.83, wspace=0.08)
    bill, flipper = np.meshgrid(np.linspace(31, 61, 400), np.linspace(168, 235, 400))
    for axes, (name, model) in zip(row, models.items(), strict=True):
        regions = model.predict(np.c_[bill.ravel(), flipper.ravel()]).reshape(bill.shape)
        for label, colour in zip(model.classes_, COLOURS, strict=False):
            axes.contourf(bill, flipper, regions == label, [0.5, 1.5], colors=[tint(colour)])
            axes.contour(bill, flipper, regions == label, [0.5], colors=GREY, linewidths=0.8)
        plot_classes(axes, X, species)
        wrong = model.predict(X) != species
        axes.scatter(*X[wrong].T, s=90, facecolor="none", edgecolor=INK, lw=1.1, zorder=3, label="error")
        axes.set(title=f"{name}: {wrong.sum()} errors", xlabel="bill length (mm)")
    row[0].set_ylabel("flipper length (mm)")
    picture.legend(*row[0].get_legend_handles_labels(), loc="upper center", ncols=4, markerscale=1.3, handletextpad=0.1)
    return picture
