"""Pictures for lesson 5, and the simulated repair bills that they share."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.tree import DecisionTreeRegressor

from course_lib.figures.canvas import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, RED, SKY, figure, panels, tint

MONTHS = 144
TRAINING_CARS = 60
NOISE = 3


def true_mean(months: np.ndarray) -> np.ndarray:
    return 10 + 16 / (1 + np.exp(-(months - 70) / 18))


@cache
def repair_bills() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Ages in months and bills in hundreds of dollars: X and y for 60 training cars, then for 2,000 test cars."""
    random = np.random.RandomState(44)  # this generator's stream is the same in every version of NumPy
    ages = random.permutation(MONTHS)[:TRAINING_CARS] + 1
    bills = np.round(true_mean(ages) + random.normal(0, NOISE, len(ages)), 1)
    test_ages = random.randint(1, MONTHS + 1, 2000)
    test_bills = true_mean(test_ages) + random.normal(0, NOISE, len(test_ages))
    return ages[:, None], bills, test_ages[:, None], test_bills


def fitted(**settings: float) -> DecisionTreeRegressor:
    X, y, _, _ = repair_bills()
    return DecisionTreeRegressor(random_state=0, **settings).fit(X, y)


def both_errors(model: DecisionTreeRegressor) -> tuple[float, float]:
    """The training and the test mean squared error."""
    X, y, X_test, y_test = repair_bills()
    return float(np.mean((y - model.predict(X)) ** 2)), float(np.mean((y_test - model.predict(X_test)) ** 2))


def plot_fit(axes: Axes, model: DecisionTreeRegressor) -> None:
    X, y, _, _ = repair_bills()
    months = np.arange(0, MONTHS + 0.25, 0.25)
    axes.plot(X[:, 0], y, "o", color=GREY, markersize=3, label="training car")
    axes.plot(months, true_mean(months), "--", color=ORANGE, label="true mean")
    axes.plot(months, model.predict(months[:, None]), color=BLUE, label="tree")
    axes.set(xlim=(0, MONTHS), ylim=(0, 36), xlabel="Age (months)", xticks=[0, 48, 96, 144], yticks=[0, 10, 20, 30])


def _leaves_across(axes: Axes) -> None:
    ticks = [1, 2, 3, 4, 5, 10, 20, 60]
    axes.set(xscale="log", xlabel="Leaves (log scale)")
    axes.set_xticks(ticks, labels=map(str, ticks))
    axes.minorticks_off()


@figure
def three_fits() -> Figure:
    """Trees with 2, 4 and 60 leaves on the same cars: too coarse, close to the true curve, and chasing every point."""
    picture, row = panels(3, width=9.6, height=3.3)
    for axes, leaves in zip(row, (2, 4, TRAINING_CARS), strict=True):
        plot_fit(axes, fitted(max_leaf_nodes=leaves))
        axes.set_title(f"{leaves} leaves")
    row[0].set_ylabel("Bill (hundreds of dollars)")
    row[0].legend(loc="upper left", fontsize=9, borderpad=0, labelspacing=0.2)
    return picture


@figure
def error_curves() -> Figure:
    """As leaves are added, training error falls to zero, while test error falls until about four and then climbs."""
    _, y, _, y_test = repair_bills()
    sizes = [*range(2, 11), 12, 15, 20, 25, 30, 40, 60]
    root = (np.var(y), np.mean((y_test - y.mean()) ** 2))
    training, test = zip(root, *(both_errors(fitted(max_leaf_nodes=leaves)) for leaves in sizes), strict=True)
    picture, axes = panels(width=7.5)
    axes.plot([1, *sizes], test, "s-", color=RED, markersize=4, label="test error (2,000 new cars)")
    axes.plot([1, *sizes], training, "o-", color=BLUE, markersize=4, label="training error (the 60 cars)")
    axes.axhline(NOISE**2, color=GREY, linestyle=":", label="noise: what the true curve would score")
    _leaves_across(axes)
    axes.set(ylabel="Mean squared error", ylim=(-1, 52))
    axes.legend()
    return picture


@figure
def cost_lines(subtrees: Sequence[tuple[int, float]]) -> Figure:
    """Each subtree's cost is a straight line in alpha. The lowest line has 5 leaves, then 4, then 2, but never 3."""
    alphas = np.linspace(0, 55, 111)
    picture, axes = panels(width=7.5, height=4)
    lines = np.array([error + alphas * leaves for leaves, error in subtrees])
    axes.plot(alphas, lines.min(axis=0), color=tint(GREY, 0.35), linewidth=9, label="the least cost")
    for (leaves, error), line, colour, style in zip(subtrees, lines, COLOURS, ["-", "--", ":", "-."], strict=False):
        axes.plot(alphas, line, style, color=colour, linewidth=1.8, label=f"{leaves} leaves: {error} + {leaves}α")
    for change in np.flatnonzero(np.diff(lines.argmin(axis=0))):
        axes.vlines(alphas[change], 0, lines[:, change].min(), color=GREY, linewidth=0.8)
    for place in (16, 54, 94):
        axes.text(alphas[place], 8, f"{subtrees[int(lines[:, place].argmin())][0]} leaves win", ha="center")
    axes.set(xlim=(0, 55), ylim=(0, 290), xlabel="α, the price of a leaf", ylabel="Cost-complexity")
    axes.legend(loc="upper left")
    return picture


EXAMPLE_PLACES = {1: 2.3, 2: 0.9, 3: 3.7, 4: 0.2, 5: 1.6, 6: 3.1, 7: 4.3, 10: 1.0, 11: 2.2}


@figure
def falling_links(rounds: Sequence[Mapping[int, float]]) -> Figure:
    """The ten-car tree in three rounds, with each link's strength. Node 3 is cut, then node 2, then the root."""
    picture, row = panels(len(rounds), width=9.6, height=3.1)
    picture.subplots_adjust(left=0.01, right=0.99, bottom=0.02, wspace=0.08)
    for number, (axes, strengths) in enumerate(zip(row, rounds, strict=True), start=1):
        weakest = min(strengths, key=strengths.__getitem__)
        for node, x in EXAMPLE_PLACES.items():
            y, present = -node.bit_length(), node == 1 or node // 2 in strengths
            if node > 1:
                pen = {"color": INK} if present else {"color": tint(GREY, 0.5), "linestyle": ":"}
                axes.plot([EXAMPLE_PLACES[node // 2], x], [y + 1, y], linewidth=1.1, **pen)
            if node in strengths:
                fill, width = (tint(RED, 0.3), 2.4) if node == weakest else ("white", 1)
                frame = {"boxstyle": "square", "facecolor": fill, "linewidth": width}
                axes.text(x, y, f"node {node}\ng = {strengths[node]:.4g}", ha="center", va="center", bbox=frame)
            elif present:
                frame = {"boxstyle": "round,pad=0.4", "facecolor": tint(SKY, 0.35), "edgecolor": GREY}
                axes.text(x, y, str(node), ha="center", va="center", bbox=frame)
        axes.set(xlim=(-0.2, 4.7), ylim=(-4.3, -0.55))
        axes.set_title(f"Round {number}: cut node {weakest} at α = {strengths[weakest]:g}")
        axes.set_axis_off()
    return picture


@figure
def five_folds() -> Figure:
    """Five rounds of cross-validation. In each, a different fold is held out and the other four fit the tree."""
    picture, axes = panels(width=7.5, height=2.7)
    axes.set_position((0.01, 0.02, 0.98, 0.96))
    for turn in range(5):
        axes.text(-0.1, -turn, f"Round {turn + 1}", ha="right", va="center")
        axes.text(turn + 0.5, 0.7, f"Fold {turn + 1}", ha="center", va="center")
        axes.text(5.1, -turn, f"→ error $e_{turn + 1}$", va="center")
        for fold in range(5):
            fill, word = (tint(ORANGE, 0.7), "held out") if fold == turn else (tint(BLUE, 0.15), "fit")
            axes.add_artist(Rectangle((fold + 0.03, -turn - 0.4), 0.94, 0.8, facecolor=fill))
            axes.text(fold + 0.5, -turn, word, ha="center", va="center")
    axes.set(xlim=(-0.9, 6), ylim=(-4.6, 1.1))
    axes.set_axis_off()
    return picture


@figure
def validation_curve(
    leaves: Sequence[int], cv_errors: Sequence[float], standard_errors: Sequence[float], lowest: int, chosen: int
) -> Figure:
    """CV error against leaves. A bar one standard error above the lowest point also clears the next smaller tree."""
    best, pick = leaves.index(lowest), leaves.index(chosen)
    picture, axes = panels(width=7.5, height=3.8)
    axes.errorbar(leaves, cv_errors, standard_errors, fmt="o-", capsize=3, label="CV error ± one standard error")
    axes.axhline(cv_errors[best] + standard_errors[best], color=GREEN, linestyle="--", label="the bar")
    for text, place, across in (("lowest error", best, 45), ("the rule's choice", pick, -60)):
        point, arrow = (leaves[place], cv_errors[place]), {"arrowstyle": "->", "shrinkB": 5}
        axes.annotate(text, point, (across, -35), textcoords="offset points", ha="center", arrowprops=arrow)
    _leaves_across(axes)
    axes.set(xlim=(1.7, 70), ylim=(6, 26), ylabel="Mean squared error", yticks=[10, 15, 20, 25])
    axes.legend(loc="upper left")
    return picture
