"""Pictures for lesson 1. scikit-learn is imported only inside those that fit a tree, to keep the lesson light."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from course_lib.figures.canvas import BLUE, COLOURS, GREEN, GREY, INK, MARKERS, ORANGE, RED, figure, panels, tint
from course_lib.figures.trees import layout, plot_boxes, plot_tree
from course_lib.tree import Feature, Leaf, Split, Tree, boxes

Ranges = dict[Feature, tuple[float, float]]

# Invented drivers: age, thousands of miles a year, and how the year went.
DRIVERS = [
    (19, 4, "Safe"), (23, 2, "Safe"), (22, 5, "Safe"), (18, 11, "Claim"), (21, 14, "Claim"), (24, 9, "Claim"),
    (20, 25, "Claim"), (23, 21, "Safe"), (31, 8, "Safe"), (36, 15, "Safe"), (43, 4, "Safe"), (41, 11, "Claim"),
    (52, 16, "Safe"), (58, 7, "Safe"), (65, 12, "Safe"), (74, 5, "Claim"), (77, 13, "Claim"), (33, 23, "Claim"),
    (45, 26, "Claim"), (64, 21, "Claim"),
]  # fmt: skip
DRIVER_RANGES: Ranges = {"Age": (16, 82), "Miles": (0, 28)}
SQUARE: Ranges = {"x1": (0, 10), "x2": (0, 10)}

STUDY_HOURS = list(range(1, 13))
STUDY_RESULTS = ["Pass" if hours in (3, 7, 8, 9, 11, 12) else "Fail" for hours in STUDY_HOURS]
FRESH_X = [0.6, 1.1, 1.25, 1.4, 1.7, 1.9, 2.4, 2.8, 3.3, 3.8]
FRESH_Y = list("AAAAAABBAB")


def driver_tree(counted: bool = False) -> Tree:
    def rows(count: int) -> str:
        return f"{count} rows" if counted else ""

    young = Split("Miles <= 6", Leaf("Safe", rows(3)), Leaf("Claim", rows(5)), rows(8))
    moderate = Split("Age <= 70", Leaf("Safe", rows(7)), Leaf("Claim", rows(2)), rows(9))
    return Split("Age <= 25", young, Split("Miles <= 18", moderate, Leaf("Claim", rows(3)), rows(12)), rows(20))


def plot_classes(axes: Axes, x: Any, y: Any, labels: Any, classes: Sequence[str], size: float = 36) -> None:
    for label, colour, marker in zip(classes, COLOURS, MARKERS, strict=False):
        chosen = np.asarray(labels) == label
        axes.scatter(np.asarray(x)[chosen], np.asarray(y)[chosen], size, colour, marker=marker, label=label, zorder=3)


def plot_drivers(axes: Axes) -> None:
    ages, miles, outcomes = zip(*DRIVERS, strict=True)
    plot_classes(axes, ages, miles, outcomes, ["Claim", "Safe"])
    axes.set(xlim=DRIVER_RANGES["Age"], ylim=DRIVER_RANGES["Miles"])
    axes.set(xlabel="Age (years)", ylabel="Miles (thousands a year)")


def legend_above(axes: Axes) -> None:
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=3, borderaxespad=0)


def soften_cuts(axes: Axes) -> None:
    """Fade the sides of the boxes, so that the border between the colours stands out."""
    for patch in axes.patches:
        patch.set(edgecolor=tint(GREY, 0.6), linewidth=0.5)


def is_inside(box: Ranges, row: dict[Feature, float]) -> bool:
    return all(low < row[name] <= high for name, (low, high) in box.items())


@figure
def drivers() -> Figure:
    """Twenty drivers by age and mileage. Claims gather among the young, the old and those who drive a lot."""
    picture, axes = panels(width=6.2, height=3.6)
    plot_drivers(axes)
    legend_above(axes)
    return picture


@figure
def anatomy() -> Figure:
    """The drivers' tree with its root, an internal node, a branch and a leaf named, and the rows in each node."""
    picture, axes = panels(width=8.4, height=4.4)
    axes.set_position((0.02, 0.02, 0.96, 0.96))
    tree = driver_tree(counted=True)
    plot_tree(axes, tree)
    across = {route: x for route, (_, x) in layout(tree).items()}
    names = [
        ("root", (across[""] + 0.36, 0), (across[""] + 1.0, 0.1)),
        ("internal node", (across["F"] + 0.4, -1), (across["F"] + 1.05, -0.6)),
        ("branch", (0.7 * across[""] + 0.3 * across["T"], -0.29), (0.6, 0.05)),
        ("leaf", (across["TT"], -2.27), (across["TT"], -2.85)),
    ]
    for name, target, place in names:
        arrow = {"arrowstyle": "->", "color": RED, "linewidth": 1.4}
        axes.annotate(name, target, place, color=RED, size=12, weight="bold", ha="center", arrowprops=arrow)
    axes.set_xlim(-0.6, 5.0)
    return picture


@figure
def vote() -> Figure:
    """Eleven rows, 2 Fire, 4 Theft and 5 Water, under each possible prediction. Water crosses out the fewest."""
    classes, labels = ["Fire", "Theft", "Water"], np.repeat(["Fire", "Theft", "Water"], [2, 4, 5])
    picture, axes = panels(width=7, height=2.4)
    picture.subplots_adjust(left=0.18, bottom=0.05)
    places = np.arange(len(labels))
    for level, guess in enumerate(classes):
        plot_classes(axes, places, np.full(len(labels), -level), labels, classes, size=170)
        if level == 0:
            axes.legend(loc="lower center", bbox_to_anchor=(0.42, 0.99), ncols=3, markerscale=0.6, borderaxespad=0)
        wrong = places[labels != guess]
        axes.scatter(wrong, np.full(len(wrong), -level), 230, INK, marker="x", linewidths=1.2, zorder=4)
        axes.text(-0.8, -level, f"Predict {guess}", ha="right", va="center")
        axes.text(11, -level, f"{len(wrong)} wrong", va="center", weight="bold" if guess == "Water" else "normal")
    axes.set(xlim=(-0.6, 12.6), ylim=(-2.5, 0.5))
    axes.set_axis_off()
    return picture


@figure
def squared_error_valley() -> Figure:
    """The squared error of the responses 1, 3 and 11 against the prediction: a valley that is level at the mean."""
    responses = np.array([1, 3, 11])
    picture, axes = panels(width=6.4, height=3.4)
    guesses = np.linspace(0, 10, 101)
    axes.plot(guesses, ((responses[:, None] - guesses) ** 2).sum(axis=0))
    for guess, height, slope, words in [(2, 83, -18, "falling"), (5, 56, 0, "level"), (8, 83, 18, "rising")]:
        axes.plot([guess - 1, guess + 1], [height - slope, height + slope], color=RED, linewidth=2)
        axes.plot(guess, height, "o", color=RED)
        axes.text(guess + 0.6 * np.sign(slope), height - 25, f"{words}:\nslope {slope}".replace("-", "−"), ha="center")
    axes.set(xlabel="Prediction c (hundreds of dollars)", ylabel="Squared error S(c)", xticks=range(11), ylim=(20, 135))
    return picture


@figure
def six_leaves() -> Figure:
    """A tree of six leaves, named P to U."""
    lower = Split("x1 <= 8", Leaf("R"), Split("x2 <= 9", Leaf("Q"), Leaf("U")))
    tree = Split("x1 <= 4", Split("x2 <= 2", Leaf("P"), Leaf("S")), Split("x2 <= 6", Leaf("T"), lower))
    picture, axes = panels(width=6.4, height=3.6)
    axes.set_position((0.02, 0.02, 0.96, 0.96))
    plot_tree(axes, tree)
    return picture


@figure
def cut_by_cut() -> Figure:
    """The drivers' plane after one, two and three levels of the tree. Each cut stays inside the box that it splits."""
    unsplit = Leaf(0)
    halves = [Split(test, unsplit, unsplit) for test in ("Miles <= 6", "Miles <= 18")]
    stages = [Split("Age <= 25", unsplit, unsplit), Split("Age <= 25", halves[0], halves[1]), driver_tree()]
    titles = ["The root cuts Age at 25", "Each side cuts Miles its own way", "One box is cut again, at Age 70"]
    picture, row = panels(3, width=10, height=3.3)
    for axes, tree, title in zip(row, stages, titles, strict=True):
        plot_boxes(axes, tree, DRIVER_RANGES, labelled=False)
        if tree is not stages[-1]:
            for patch in axes.patches:
                patch.set_facecolor("white")
        plot_drivers(axes)
        axes.set_title(title)
    return picture


@figure
def tree_and_boxes(tree: Tree) -> Figure:
    """A tree on x1 and x2, beside the boxes into which it cuts the square from 0 to 10."""
    picture, (left, right) = panels(2, width=8.4, height=3.8)
    plot_tree(left, tree)
    plot_boxes(right, tree, SQUARE)
    return picture


@figure
def terraces() -> Figure:
    """A regression tree beside its prediction surface: a flat terrace over each box, with steps between them."""
    tree = Split("Age <= 25", Split("Miles <= 6", Leaf(600), Leaf(900)), Split("Miles <= 18", Leaf(300), Leaf(500)))
    picture = Figure(figsize=(9, 3.8))
    plot_tree(picture.add_axes((0.01, 0.12, 0.45, 0.76)), tree)
    axes: Any = picture.add_axes((0.46, 0.06, 0.48, 0.98), projection="3d", computed_zorder=False)
    for box, leaf in sorted(boxes(tree), key=lambda pair: (pair[0]["Age"], -pair[0]["Miles"][0])):
        (left, right), (front, back) = (np.clip(box[name], *limits) for name, limits in DRIVER_RANGES.items())
        paint = {"color": tint(BLUE, leaf.prediction / 1500), "edgecolor": INK, "linewidth": 0.6, "shade": False}
        axes.bar3d(left, front, 0, right - left, back - front, leaf.prediction, **paint)
    axes.set(xlabel="Age (years)", ylabel="Miles (thousands)", zlabel="Predicted cost (dollars)")
    axes.view_init(elev=24, azim=-52)
    return picture


@figure
def round_border() -> Figure:
    """Trees of depth 2, 4 and 8 try to draw a circle. More depth gives smaller corners, but always corners."""
    from course_lib.toolkit import fit_tree

    X = np.random.default_rng(0).uniform(0, 10, (6000, 2))
    labels = np.where(np.hypot(*(X - 5).T) < 3.6, "A", "B")
    picture, row = panels(3, width=9.6, height=3.4)
    for axes, levels in zip(row, (2, 4, 8), strict=True):
        plot_boxes(axes, fit_tree(X, labels, levels), {0: (0, 10), 1: (0, 10)}, ["A", "B"], labelled=False)
        soften_cuts(axes)
        axes.add_artist(Circle((5, 5), 3.6, fill=False, color=RED, linestyle="--", linewidth=2))
        axes.set(title=f"Depth {levels}", xlabel="x1", ylabel="x2", aspect="equal")
    return picture


def plot_strip(axes: Axes, level: float, tree: Tree, x: Sequence[float], labels: Sequence[str], ring: bool) -> None:
    """Rows on a line, over bands that show a one-feature tree's predictions. `ring` marks the rows that differ."""
    classes = sorted(set(labels))
    start, end = axes.get_xlim()
    for box, leaf in boxes(tree):
        low, high = next(iter(box.values()), (-math.inf, math.inf))
        fill = tint(COLOURS[classes.index(leaf.prediction)])
        axes.fill_between([max(low, start), min(high, end)], level - 0.3, level + 0.3, fc=fill, ec=GREY, lw=0.8)
        missed = [at for at, label in zip(x, labels, strict=True) if low < at <= high and label != leaf.prediction]
        if ring:
            axes.scatter(missed, [level] * len(missed), 210, facecolors="none", edgecolors=INK, linewidths=1.3)
    plot_classes(axes, x, [level] * len(x), labels, classes, size=48)


def strips(names: Sequence[str], limits: tuple[float, float], feature: str) -> tuple[Figure, Axes]:
    picture, axes = panels(width=8.6, height=1.1 + 0.7 * len(names))
    picture.subplots_adjust(left=0.2)
    axes.set(xlim=limits, ylim=(0.5 - len(names), 0.5), xlabel=feature)
    axes.set_yticks(-np.arange(len(names)), names)
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    return picture, axes


def two_class_legend(axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    axes.legend(handles[:2], labels[:2], loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2, borderaxespad=0)


def study_trees() -> tuple[Tree, Tree]:
    """The tree that fits all twelve students, and the same tree pruned to its first test."""
    lucky = Split("Hours <= 3.5", Leaf("Pass", "1 row"), Leaf("Fail", "3 rows"))
    unlucky = Split("Hours <= 10.5", Leaf("Fail", "1 row"), Leaf("Pass", "2 rows"))
    few = Split("Hours <= 2.5", Leaf("Fail", "2 rows"), lucky)
    many = Split("Hours <= 9.5", Leaf("Pass", "3 rows"), unlucky)
    pruned = Split("Hours <= 6.5", Leaf("Fail", "5 Fail, 1 Pass"), Leaf("Pass", "1 Fail, 5 Pass"))
    return Split("Hours <= 6.5", few, many), pruned


@figure
def overfitting() -> Figure:
    """A six-leaf tree gets 0 of 12 training rows wrong but 8 of 24 fresh ones. A two-leaf tree gets 2 and 4 wrong."""
    fresh = [0.75 + place / 2 for place in range(24)]
    by_luck = {1.75, 5.25, 8.25, 11.75}
    results = ["Pass" if (hours > 6.5) != (hours in by_luck) else "Fail" for hours in fresh]
    names = [f"{leaves} leaves,\n{rows} rows" for rows in ("training", "fresh") for leaves in (6, 2)]
    picture, axes = strips(names, (0.4, 12.6), "Hours of study")
    for place, tree in enumerate(study_trees()):
        plot_strip(axes, -place, tree, STUDY_HOURS, STUDY_RESULTS, ring=True)
        plot_strip(axes, -2 - place, tree, fresh, results, ring=True)
    axes.set_xticks(STUDY_HOURS)
    two_class_legend(axes)
    return picture


@figure
def pruning() -> Figure:
    """The six-leaf tree, and the two-leaf tree that is left when both of the root's children are pruned to leaves."""
    picture, row = panels(2, width=10, height=3.6, width_ratios=[2.1, 1])
    picture.subplots_adjust(left=0.01, bottom=0.02, wspace=0.05)
    for axes, tree, title in zip(row, study_trees(), ["Before pruning", "After"], strict=True):
        plot_tree(axes, tree)
        axes.set(title=title, ylim=(-3.4, 0.4))
    return picture


@figure
def five_rows_and_fresh() -> Figure:
    """Five training rows and ten fresh rows over the true rule: A up to x = 2, and B beyond."""
    true_rule = Split("x <= 2", Leaf("A"), Leaf("B"))
    picture, axes = strips(["Training rows", "Fresh rows"], (0.3, 4.3), "x (the shading is the true rule)")
    plot_strip(axes, 0, true_rule, [1, 1.5, 2, 3, 4], list("ABABB"), ring=False)
    plot_strip(axes, -1, true_rule, FRESH_X, FRESH_Y, ring=False)
    two_class_legend(axes)
    return picture


@figure
def two_first_cuts() -> Figure:
    """Two possible first cuts of eight policies. The cut on Claimed makes one child pure; the cut on City does not."""
    city = Split("City <= 0.5", Leaf("No", "3 No, 1 Yes"), Leaf("Yes", "1 No, 3 Yes"), "4 No, 4 Yes")
    claimed = Split("Claimed <= 0.5", Leaf("No", "4 No, 2 Yes"), Leaf("Yes", "0 No, 2 Yes"), "4 No, 4 Yes")
    picture, row = panels(2, width=7.6, height=2.1)
    picture.subplots_adjust(left=0.02, bottom=0.02, top=0.98)
    for axes, tree in zip(row, (city, claimed), strict=True):
        plot_tree(axes, tree)
    return picture


@figure
def instability() -> Figure:
    """Two trees of depth 3, grown on forty rows and on the same rows less three, have quite different boxes."""
    from course_lib.toolkit import fit_tree

    generator = np.random.default_rng(124)  # a striking case, as the lesson says
    X = generator.uniform(0.3, 9.7, (40, 2))
    labels = np.where(X.sum(axis=1) + generator.normal(0, 2, 40) > 10, "B", "A")
    picture, row = panels(2, width=8, height=3.9)
    for axes, first, title in zip(row, (0, 3), ["All 40 rows", "Without the 3 ringed rows"], strict=True):
        plot_boxes(axes, fit_tree(X[first:], labels[first:], 3), {0: (0, 10), 1: (0, 10)}, ["A", "B"], labelled=False)
        plot_classes(axes, X[first:, 0], X[first:, 1], labels[first:], ["A", "B"], size=24)
        axes.set(title=title, xlabel="x1", ylabel="x2")
    row[0].scatter(X[:3, 0], X[:3, 1], 110, facecolors="none", edgecolors=INK)
    return picture


@figure
def many_trees() -> Figure:
    """A wave with noise. A forest calms the jumps of one deep tree; boosting fills in what one stump misses."""
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
    from sklearn.tree import DecisionTreeRegressor

    generator = np.random.default_rng(4)
    X, grid = generator.uniform(0, 10, (80, 1)), np.linspace(0, 10, 800)[:, None]
    y = np.sin(0.8 * X[:, 0]) + generator.normal(0, 0.35, 80)
    models = {
        "One deep tree": (DecisionTreeRegressor(min_samples_leaf=2), ORANGE),
        "A forest of 100 trees": (RandomForestRegressor(100, min_samples_leaf=2, random_state=0), BLUE),
        "One stump": (DecisionTreeRegressor(max_depth=1), ORANGE),
        "100 boosted stumps": (GradientBoostingRegressor(max_depth=1, learning_rate=0.2, random_state=0), GREEN),
    }
    picture = Figure(figsize=(9, 5.2))
    picture.subplots_adjust(left=0.08, right=0.98, bottom=0.1, top=0.94, wspace=0.08, hspace=0.25)
    grid_of_axes: Any = picture.subplots(2, 2, sharex=True, sharey=True)
    for axes, (title, (model, colour)) in zip(grid_of_axes.flat, models.items(), strict=True):
        axes.scatter(X, y, 9, GREY, alpha=0.6)
        axes.plot(grid, np.sin(0.8 * grid), "--", color=INK, linewidth=1)
        axes.plot(grid, model.fit(X, y).predict(grid), color=colour, linewidth=1.8)
        axes.set(title=title, xlabel="Feature x", ylabel="Response y")
        axes.label_outer()
    return picture
