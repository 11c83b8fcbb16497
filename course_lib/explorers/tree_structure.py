"""Explorers for lesson 1: a row's way down a tree, and a tree's attempt at a diagonal."""

import functools

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import INK, RED, panels
from course_lib.figures.tree_structure import DRIVER_RANGES, driver_tree, is_inside, soften_cuts
from course_lib.figures.trees import layout, plot_boxes, plot_tree
from course_lib.tree import Leaf, Tree, boxes

ACROSS = np.linspace(0.001, 9.999, 2000)


@explorer(age=Slider("Age", range(18, 81), 40), miles=Slider("Miles (thousands)", range(1, 28), 12))
def follow_a_row(age: int, miles: int) -> Figure:
    """One driver's path down the tree, beside the same driver as a star in the box of the leaf that is reached."""
    tree = driver_tree()
    left_to_right = sorted((x, route) for route, (node, x) in layout(tree).items() if isinstance(node, Leaf))
    route, box, leaf = next(
        (route, box, leaf)
        for (_, route), (box, leaf) in zip(left_to_right, boxes(tree), strict=True)
        if is_inside(box, {"Age": age, "Miles": miles})
    )
    picture, (left, right) = panels(2, width=9.4, height=3.8)
    picture.subplots_adjust(left=0.01)
    plot_tree(left, tree, highlight=route)
    left.set_title(f"Age {age}, Miles {miles}: {leaf.prediction}, after {len(route)} questions")
    plot_boxes(right, tree, DRIVER_RANGES)
    (west, east), (south, north) = (np.clip(box[name], *limits) for name, limits in DRIVER_RANGES.items())
    right.add_artist(Rectangle((west, south), east - west, north - south, fill=False, ec=RED, lw=2.6, clip_on=False))
    right.plot(age, miles, "*", color=RED, markeredgecolor=INK, markersize=16)
    right.set(xlabel="Age (years)", ylabel="Miles (thousands a year)", xticks=[25, 40, 55, 70], yticks=[0, 6, 18, 28])
    return picture


@functools.cache
def _fit_diagonal(depth: int) -> tuple[Tree, np.ndarray]:
    """A tree for the border x2 = x1, and the height of the tree's own border at each value of ACROSS."""
    from course_lib.toolkit import fit_tree

    ticks = np.arange(100) / 10
    X = np.stack(np.meshgrid(ticks + 0.025, ticks + 0.075), axis=-1).reshape(-1, 2)  # no row lies on the border
    tree = fit_tree(X, np.where(X[:, 1] > X[:, 0], "A", "B"), depth)
    heights = np.zeros_like(ACROSS)
    for box, leaf in boxes(tree):
        (west, east), (south, north) = (np.clip(box.get(axis, (0, 10)), 0, 10) for axis in (0, 1))
        if leaf.prediction == "B":
            heights[(west < ACROSS) & (east >= ACROSS)] += north - south
    return tree, heights


@explorer(depth=Slider("Depth", range(1, 8), 4))
def diagonal(depth: int) -> Figure:
    """A tree's boxes over a dashed diagonal border, with a close-up. The steps shrink with depth but stay steps."""
    tree, heights = _fit_diagonal(depth)
    share_wrong = np.mean(np.abs(heights - ACROSS)) / 10
    picture, (whole, close) = panels(2, width=7.8, height=3.9)
    titles = [f"{len(list(boxes(tree)))} leaves: {share_wrong:.1%} of the square is wrong", "The middle, close up"]
    for axes, limits, title in zip((whole, close), [(0, 10), (3.5, 6.5)], titles, strict=True):
        plot_boxes(axes, tree, {0: limits, 1: limits}, ["A", "B"], labelled=False)
        soften_cuts(axes)
        axes.step(ACROSS, heights, color=INK, linewidth=2)
        axes.plot(limits, limits, "--", color=RED, linewidth=2)
        ticks = np.linspace(*limits, 3)
        axes.set(title=title, xlabel="x1", ylabel="x2", xticks=ticks, yticks=ticks)
    whole.text(0.4, 9.2, "A", size=13)
    whole.text(9.2, 0.4, "B", size=13)
    return picture
