"""Lesson 5's explorer: raise alpha and see branches fall."""

from functools import cache

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREY, tint
from course_lib.figures.pruning import MONTHS, TRAINING_CARS, both_errors, fitted, plot_fit
from course_lib.toolkit import from_sklearn
from course_lib.tree import Leaf, Tree

Point = tuple[float, float]
ALPHAS = [0, 1, 2, 5, 10, 15, 20, 25, 30, 40, 60, 80, 160, 320, 640, 1280, 2560]


@cache
def _pruned(alpha: float) -> DecisionTreeRegressor:
    return fitted(ccp_alpha=alpha / TRAINING_CARS)


def _skeleton(tree: Tree) -> tuple[list[list[Point]], list[Point]]:
    """The edges and the leaves, with each node above the middle of the ages that it covers."""
    edges, leaves = [], []
    nodes = [(tree, 0.0, float(MONTHS), 0.0)]
    for node, low, high, height in nodes:
        here = ((low + high) / 2, height)
        if isinstance(node, Leaf):
            leaves.append(here)
            continue
        for child, start, end in ((node.true, low, node.threshold), (node.false, node.threshold, high)):
            edges.append([here, ((start + end) / 2, height - 1)])
            nodes.append((child, start, end, height - 1))
    return edges, leaves


@explorer(alpha=Slider("α, the price of a leaf", ALPHAS, start=10))
def falling_branches(alpha: float) -> Figure:
    """The tree pruned at this alpha, with its fallen branches in grey, above its predictions for the 60 cars."""
    model, full = _pruned(alpha), _pruned(0)
    edges, leaves = _skeleton(from_sklearn(model))
    picture = Figure(figsize=(8, 5))
    above, below = picture.add_axes((0.09, 0.53, 0.88, 0.39)), picture.add_axes((0.09, 0.1, 0.88, 0.42))
    above.add_collection(LineCollection(_skeleton(from_sklearn(full))[0], colors=[tint(GREY, 0.4)], linewidths=0.8))
    above.add_collection(LineCollection(edges, colors=BLUE, linewidths=2))
    above.plot(*np.transpose(leaves), "o", color=BLUE, markersize=5)
    above.set(xlim=(0, MONTHS), ylim=(-full.get_depth() - 0.4, 0.4))
    above.set_axis_off()
    training, test = both_errors(model)
    heading = f"α = {alpha:g}      leaves: {len(leaves)}      training MSE: {training:.1f}      test MSE: {test:.1f}"
    picture.text(0.53, 0.95, heading, ha="center", size=11)
    plot_fit(below, model)
    below.set_ylabel("Bill (hundreds of dollars)")
    below.legend(loc="lower right", ncols=3, fontsize=9)
    return picture
