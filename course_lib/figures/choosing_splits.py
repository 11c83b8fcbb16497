"""Pictures for the lesson on choosing splits. scikit-learn scores the cuts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, figure, panels, tint

AGE, BILL, DISTANCE = "Age (years)", "Bill (hundreds of dollars)", "Distance (thousands of km)"


def stump_for(goes_left: np.ndarray, y: np.ndarray, labels: bool = False) -> Any:
    """A one-split tree that has no choice but to make this cut."""
    model = DecisionTreeClassifier if labels else DecisionTreeRegressor
    return model(max_depth=1).fit(~goes_left[:, None], y)


def node_totals(goes_left: np.ndarray, y: np.ndarray, labels: bool = False) -> np.ndarray:
    """Size times impurity for the parent, the True side and the False side."""
    tree = stump_for(goes_left, y, labels).tree_
    return tree.n_node_samples * tree.impurity


def score_steps(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the gaps in `x`, and the score in each gap."""
    edges = np.unique(x)
    return edges, np.array([node_totals(x <= edge, y)[1:].sum() for edge in edges[:-1]])


def plot_children(axes: Axes, x: np.ndarray, y: np.ndarray, threshold: float) -> None:
    """Each child's rows, joined to a line at the child's mean."""
    sides = [(x <= threshold, x.min() - 0.5, BLUE, "o"), (x > threshold, x.max() + 0.5, ORANGE, "s")]
    for side, end, colour, marker in sides:
        mean = y[side].mean()
        axes.vlines(x[side], mean, y[side], color=colour, linewidth=1)
        axes.plot([end, threshold], [mean, mean], color=colour, linewidth=2)
        axes.plot(x[side], y[side], marker, color=colour, markersize=5)
    axes.axvline(threshold, color=INK, linestyle="--", linewidth=1)


@figure
def gaps(age: np.ndarray) -> Figure:
    """The cars' ages on a number line. Each gap between different ages is shaded, with its midpoint marked."""
    picture, axes = panels(height=2.3)
    values, counts = np.unique(age, return_counts=True)
    for place, (low, high) in enumerate(zip(values, values[1:], strict=False)):
        axes.axvspan(low, high, color=tint([BLUE, ORANGE][place % 2]), linewidth=0)
        axes.vlines((low + high) / 2, 0, 2.6, color=INK, linestyle="--", linewidth=1)
        axes.text((low + high) / 2, 2.8, f"t = {(low + high) / 2:g}", ha="center")
    for value, count in zip(values, counts, strict=True):
        axes.plot([value] * count, 0.5 + 0.7 * np.arange(count), "o", color=INK, markersize=9)
    axes.set(xlabel=AGE, xticks=range(11), yticks=[], ylim=(0, 3.5), title="One dot for each car, one cut for each gap")
    axes.spines["left"].set_visible(False)
    return picture


@figure
def every_cut(age: np.ndarray, bill: np.ndarray, thresholds: Sequence[float]) -> Figure:
    """The cars under each candidate cut. Lines join each bill to its child's mean; the best cut has short lines."""
    picture, row = panels(len(thresholds), width=9.5, height=3.3, sharey=True)
    picture.subplots_adjust(wspace=0.12)
    for axes, threshold in zip(row, thresholds, strict=True):
        plot_children(axes, age, bill, threshold)
        score = node_totals(age <= threshold, bill)[1:].sum()
        axes.set(title=f"age ≤ {threshold:g}: score {score:.3g}", xlabel=AGE, xticks=range(0, 11, 2))
    row[0].set(ylabel=BILL, ylim=(0, 15))
    return picture


def _two_class_gini(p: Any) -> Any:
    return 2 * p * (1 - p)


def _two_class_error(p: Any) -> Any:
    return np.minimum(p, 1 - p)


@figure
def impurity_curves() -> Figure:
    """Three impurities against the share of one of two classes. Entropy and Gini are arches; error rate is a tent."""
    picture, axes = panels(width=7)
    p = np.linspace(1e-6, 1 - 1e-6, 401)
    axes.plot(p, -p * np.log2(p) - (1 - p) * np.log2(1 - p), color=GREEN, linestyle="-.", label="Entropy (bits)")
    axes.plot(p, _two_class_gini(p), color=BLUE, label="Gini")
    axes.plot(p, _two_class_error(p), color=RED, linestyle="--", label="Error rate")
    axes.set(xlabel="Share p of the first class", ylabel="Impurity", xlim=(0, 1), ylim=(0, 1.05))
    axes.set_title("A node with two classes")
    axes.legend(loc="upper right", bbox_to_anchor=(1.03, 1.05))
    return picture


@figure
def weighting(**splits: tuple[tuple[int, int], tuple[int, int]]) -> Figure:
    """Each child is a bar as wide as its rows and as tall as its Gini. The better split leaves less area."""
    picture, row = panels(len(splits), sharey=True)
    picture.subplots_adjust(wspace=0.12)
    for axes, (name, children) in zip(row, splits.items(), strict=True):
        start, area = 0, 0.0
        for (claims, others), colour in zip(children, [BLUE, ORANGE], strict=True):
            size = claims + others
            height = _two_class_gini(claims / size)
            axes.bar(start, height, size, align="edge", color=tint(colour, 0.4), edgecolor=colour, linewidth=2)
            if height:
                axes.text(start + size / 2, height / 2, f"{size} rows\nGini {height:.3f}", ha="center", va="center")
            else:
                label = f"{size} row, Gini 0"
                axes.annotate(label, (start + size / 2, 0), (start + 2.5, 0.07), arrowprops={"arrowstyle": "->"})
            start, area = start + size, area + size * height
        axes.axhline(area / start, color=INK, linestyle="--", linewidth=1)
        axes.set(title=f"Split {name}: weighted Gini {area / start:.3f} (dashed)", xlabel="Rows")
        axes.set(xlim=(0, start), ylim=(0, 0.55), xticks=range(0, start + 1, 4))
    row[0].set_ylabel("Gini impurity")
    return picture


@figure
def chords(left_share: float, right_share: float) -> Figure:
    """A straight line joins two children of equal size. It lies on the error-rate tent, but below the Gini arch."""
    picture, row = panels(2, sharey=True)
    picture.subplots_adjust(wspace=0.12)
    p, ends = np.linspace(0, 1, 201), np.array([left_share, right_share])
    curves = {"Error rate: no fall": _two_class_error, "Gini: the parent is above the line": _two_class_gini}
    for axes, (title, curve) in zip(row, curves.items(), strict=True):
        axes.plot(p, curve(p), color=GREY, linewidth=1.2)
        axes.plot(ends, curve(ends), "s-", color=BLUE, label="Children", clip_on=False)
        axes.plot(ends.mean(), curve(ends.mean()), "o", color=RED, fillstyle="none", ms=13, mew=2, label="Parent")
        axes.plot(ends.mean(), curve(ends).mean(), "D", color=INK, label="Weighted impurity")
        axes.set(title=title, xlabel="Share of rows with a claim", xlim=(0, 1), ylim=(0, 0.55))
    row[0].set_ylabel("Impurity")
    row[1].legend(loc="lower center", bbox_to_anchor=(0.56, 0))
    return picture


@figure
def rare_claims() -> Figure:
    """Claims are commoner below age 26, but never a majority. Gini's fall peaks there; error rate's is always 0."""
    ages = np.arange(18, 66)
    age = np.repeat(ages, 50)
    claim = np.random.default_rng(3).random(len(age)) < np.where(age <= 25, 0.3, 0.07)
    gini_falls, error_falls = [], []
    for threshold in ages[:-1]:
        goes_left = age <= threshold
        parent, left, right = node_totals(goes_left, claim, labels=True)
        gini_falls.append((parent - left - right) / len(age))
        wrong = stump_for(goes_left, claim, labels=True).predict(~goes_left[:, None]) != claim
        error_falls.append(claim.mean() - wrong.mean())
    picture, (data, falls) = panels(2, width=9)
    data.bar(ages, claim.reshape(len(ages), -1).mean(axis=1), color=tint(PURPLE, 0.8))
    data.axhline(0.5, color=GREY, linestyle=":")
    data.text(65, 0.51, "a majority", ha="right", color=GREY)
    data.set(xlabel="Driver's age (years)", ylabel="Share with a claim", ylim=(0, 0.6), title="2,400 simulated drivers")
    falls.plot(ages[:-1] + 0.5, gini_falls, color=BLUE, label="Gini")
    falls.plot(ages[:-1] + 0.5, error_falls, color=RED, linestyle="--", label="Error rate")
    falls.set(xlabel="Threshold on age (years)", ylabel="Fall in impurity", title="What each measure sees")
    falls.locator_params(axis="y", nbins=5)
    falls.legend()
    return picture


@figure
def two_features(distance: np.ndarray, age: np.ndarray, bill: np.ndarray) -> Figure:
    """The score curves of distance and of age on one scale. The lowest step of all belongs to age."""
    picture, row = panels(2, sharey=True)
    picture.subplots_adjust(wspace=0.12)
    for axes, x, name in zip(row, [distance, age], [DISTANCE, AGE], strict=True):
        edges, scores = score_steps(x, bill)
        best = scores.argmin()
        middle = edges[best : best + 2].mean()
        axes.stairs(scores, edges, baseline=None, color=BLUE, linewidth=2)
        axes.plot(middle, scores[best], "D", color=RED)
        axes.text(middle, scores[best] - 11, f"{scores[best]:.3g} at t = {middle:g}", ha="center")
        axes.axhline(node_totals(x <= middle, bill)[0], color=GREY, linestyle=":")
        axes.set(xlabel=f"Threshold on {name[0].lower()}{name[1:]}", title=f"Cuts on {name.split()[0].lower()}")
    row[0].set(ylabel="Score (total Q of the children)", ylim=(0, 138))
    row[1].text(9, 127, "the parent's Q", ha="right", color=GREY)
    return picture


@figure
def categories(region: np.ndarray, cost: np.ndarray) -> Figure:
    """Costs by region. In alphabetical order low and high regions alternate; sorted by mean, one cut parts them."""
    picture, row = panels(2, sharey=True)
    picture.subplots_adjust(wspace=0.12)
    means = {name: cost[region == name].mean() for name in np.unique(region)}
    orders = {"In alphabetical order": list(means), "Sorted by mean": sorted(means, key=lambda name: means[name])}
    for axes, (title, names) in zip(row, orders.items(), strict=True):
        axes.hlines([means[name] for name in names], np.arange(4) - 0.3, np.arange(4) + 0.3, RED, label="Mean")
        axes.plot([names.index(name) for name in region], cost, "o", color=BLUE, label="One claim")
        axes.set(title=title, xticks=range(4), xticklabels=names, xlabel="Region")
    row[0].set(ylabel="Cost (thousands of dollars)", ylim=(0, 15))
    row[1].axvline(1.5, color=INK, linestyle="--", linewidth=1)
    row[1].legend(loc="upper left")
    return picture


@figure
def lost_digits() -> Figure:
    """With responses near a billion, raw squares give a jagged, useless score curve. Centred, it has a clear dip."""
    x = np.arange(1, 41)
    y = 1e9 + 6 * (x > 25) + np.random.default_rng(1).normal(size=len(x))
    picture, (raw, centred) = panels(2, width=9)
    picture.subplots_adjust(left=0.1)
    shortcut = [sum(np.sum(c**2) - c.sum() ** 2 / len(c) for c in np.split(y, [k])) for k in x[:-1]]
    raw.stairs(shortcut, x, baseline=None, color=RED, linewidth=2)
    raw.set(title="The shortcut on the raw responses", xlabel="Threshold", ylabel="Score")
    edges, scores = score_steps(x, y - y.mean())
    centred.stairs(scores, edges, baseline=None, color=BLUE, linewidth=2)
    centred.set(title="After subtracting the mean", xlabel="Threshold", ylabel="Score", ylim=(0, None))
    return picture
