"""Explorers for lesson 4: what more depth does to a tree, on the rows it has seen and on fresh ones."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, PURPLE, panels, tint
from course_lib.figures.growing_trees import plot_classes, plot_steps
from course_lib.figures.trees import plot_boxes
from course_lib.toolkit import from_sklearn
from course_lib.tree import Tree, boxes

DEPTHS = range(1, 13)
FRESH_ROWS = 2000
FLIPPED = 0.1
CENTRE, RADIUS = 5, 3.7

Rows = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Fits:
    """A tree for each depth, with its errors."""

    trees: list[Tree]
    training: list[float]
    test: list[float]


def _disc(count: int, seed: int) -> Rows:
    """Class A inside a circle and B outside it, with some labels flipped at random."""
    random = np.random.RandomState(seed)  # its stream never changes, and the lesson quotes the results
    X = random.uniform(0, 10, (count, 2))
    inside = np.hypot(*(X - CENTRE).T) < RADIUS
    return X, np.where(inside ^ (random.uniform(size=count) < FLIPPED), "A", "B")


def _trend(x: np.ndarray) -> np.ndarray:
    return 2 + x + 1.5 * np.sin(x)


def _wave(count: int, seed: int) -> Rows:
    random = np.random.RandomState(seed)
    x = random.uniform(0, 10, count)
    return np.c_[x], _trend(x) + random.normal(0, 1, count)


@cache
def _disc_fits(min_leaf: int) -> Fits:
    rows = _disc(200, 1), _disc(FRESH_ROWS, 0)
    models = [DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf, random_state=0) for depth in DEPTHS]
    trees = [from_sklearn(model.fit(*rows[0])) for model in models]
    training, test = ([100 * float(np.mean(model.predict(X) != y)) for model in models] for X, y in rows)
    return Fits(trees, training, test)


@cache
def _wave_fits() -> Fits:
    rows = _wave(60, 1), _wave(FRESH_ROWS, 0)
    models = [DecisionTreeRegressor(max_depth=depth, random_state=0) for depth in DEPTHS]
    trees = [from_sklearn(model.fit(*rows[0])) for model in models]
    training, test = ([float(np.mean((model.predict(X) - y) ** 2)) for model in models] for X, y in rows)
    return Fits(trees, training, test)


def _plot_errors(axes: Axes, fits: Fits, depth: int, digits: str) -> None:
    axes.axvline(depth, color=GREY, lw=1)
    axes.plot(DEPTHS, fits.training, "o--", color=GREEN, ms=4, label=f"training: {fits.training[depth - 1]:{digits}}")
    axes.plot(DEPTHS, fits.test, "s-", color=PURPLE, ms=4, label=f"test: {fits.test[depth - 1]:{digits}}")
    axes.set(xlabel="max_depth", xticks=DEPTHS[1::2])
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2)


def _size(tree: Tree) -> str:
    return f"{len(list(boxes(tree)))} leaves"


@explorer(depth=Slider("max_depth", DEPTHS, 2), min_leaf=Slider("min_leaf", [1, 2, 5, 10, 20, 40], 1))
def deeper_boxes(depth: int, min_leaf: int) -> Figure:
    """A tree's boxes over a round patch of class A, beside its training and test error at each depth."""
    fits = _disc_fits(min_leaf)
    picture, (left, right) = panels(2, width=8.4, height=4.0)
    plot_boxes(left, fits.trees[depth - 1], {0: (0, 10), 1: (0, 10)}, ["A", "B"], labelled=False)
    plot_classes(left, *_disc(200, 1))
    left.add_artist(Circle((CENTRE, CENTRE), RADIUS, fill=False, ec=GREY, ls="--", lw=1.4))
    left.set(xlabel="x1", ylabel="x2", title=f"{_size(fits.trees[depth - 1])} (dots are A, squares are B)")
    _plot_errors(right, fits, depth, ".1f")
    right.set(ylabel="rows classified wrongly (%)", ylim=(-1, 50))
    return picture


@explorer(depth=Slider("max_depth", DEPTHS, 1))
def deeper_staircase(depth: int) -> Figure:
    """A tree's staircase over a rising wave and on past the data, beside its training and test error at each depth."""
    fits, x = _wave_fits(), np.linspace(0, 15, 80)
    picture, (left, right) = panels(2, width=8.4, height=3.6)
    left.axvspan(10, 15, color=tint(GREY, 0.15))
    left.text(12.5, 1, "no data", ha="center")
    left.plot(x, _trend(x), color=INK, ls="--", lw=1, label="truth")
    left.scatter(*_wave(60, 1), s=12, color=BLUE, lw=0)
    plot_steps(left, fits.trees[depth - 1], (0, 15))
    left.set(xlabel="x", ylabel="y", ylim=(0, 19), xticks=range(0, 16, 5), yticks=range(0, 16, 5))
    left.set(title=_size(fits.trees[depth - 1]))
    left.legend(loc="upper left")
    _plot_errors(right, fits, depth, ".2f")
    right.set(ylabel="mean squared error, x from 0 to 10")
    return picture
