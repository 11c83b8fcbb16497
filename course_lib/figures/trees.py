"""Drawing a tree, and the boxes into which it cuts the plane."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.figures.canvas import COLOURS, GREY, INK, RED, SKY, figure, panels, tint
from course_lib.tree import Feature, Leaf, Split, Tree, boxes

Route = str  # the way from the root to a node: "" is the root, "TF" is True and then False


def layout(tree: Tree) -> dict[Route, tuple[Tree, float]]:
    """Each node with its place across the page: leaves evenly spaced, a split midway between its children."""
    nodes: dict[Route, Tree] = {"": tree}
    routes = [""]
    for route in routes:
        if isinstance(node := nodes[route], Split):
            nodes |= {route + "T": node.true, route + "F": node.false}
            routes += [route + "T", route + "F"]
    ends = sorted((route for route in routes if isinstance(nodes[route], Leaf)), reverse=True)
    across = {route: float(place) for place, route in enumerate(ends)}
    for route in reversed(routes):
        if route not in across:
            across[route] = (across[route + "T"] + across[route + "F"]) / 2
    return {route: (nodes[route], across[route]) for route in routes}


def class_colours(tree: Tree, classes: Sequence[Any] | None = None) -> dict[Any, str]:
    """A colour for each class, in sorted order unless `classes` gives one."""
    classes = classes or sorted({leaf.prediction for _, leaf in boxes(tree) if isinstance(leaf.prediction, str)})
    return {label: COLOURS[place % len(COLOURS)] for place, label in enumerate(classes)}


def prediction_text(leaf: Leaf) -> str:
    return f"{float(leaf.prediction):.4g}" if isinstance(leaf.prediction, Real) else str(leaf.prediction)


def plot_tree(
    axes: Axes,
    tree: Tree,
    names: Sequence[str] = (),
    classes: Sequence[Any] | None = None,
    highlight: Route | None = None,
    font_size: float = 10,
) -> None:
    """Draw on `axes`, True to the left. `names` are for numbered features; `highlight` marks one route."""
    placed, colours = layout(tree), class_colours(tree, classes)
    for route, (node, x) in placed.items():
        y = -len(route)
        lit = highlight is not None and highlight.startswith(route)
        pen: dict[str, Any] = {"color": RED if lit else GREY, "linewidth": 2.6 if lit else 1.1}
        if route:
            parent_x = placed[route[:-1]][1]
            axes.plot([parent_x, x], [y + 1, y], zorder=1, **pen)
            word = "True" if route[-1] == "T" else "False"
            paper = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}
            axes.text((parent_x + x) / 2, y + 0.5, word, size=font_size - 2, ha="center", va="center", bbox=paper)
        if isinstance(node, Leaf):
            text, shape = prediction_text(node), "round,pad=0.4"
            fill = tint(colours.get(node.prediction, SKY), 0.35)
        else:
            text, shape = f"{_name(node.feature, names)} ≤ {node.threshold:.6g}", "square,pad=0.35"
            fill = tint(GREY, 0.08)
        frame = {
            "boxstyle": shape,
            "facecolor": fill,
            "edgecolor": pen["color"],
            "linewidth": pen["linewidth"],
        }
        text = f"{text}\n{node.note}".strip()
        axes.text(x, y, text, size=font_size, color=INK, ha="center", va="center", bbox=frame, parse_math=False)
    width = max(x for _, x in placed.values())
    axes.set(xlim=(-0.6, width + 0.6), ylim=(-max(map(len, placed)) - 0.4, 0.4))
    axes.set_axis_off()


def plot_boxes(
    axes: Axes,
    tree: Tree,
    ranges: dict[Feature, tuple[float, float]],
    classes: Sequence[Any] | None = None,
    labelled: bool = True,
) -> None:
    """Draw each leaf's box. `ranges` gives the feature across and the feature up, each with its limits."""
    colours = class_colours(tree, classes)
    for box, leaf in boxes(tree, list(ranges)):
        (left, right), (bottom, top) = (
            (max(low, box.get(name, (low, high))[0]), min(high, box.get(name, (low, high))[1]))
            for name, (low, high) in ranges.items()
        )
        if left < right and bottom < top:
            fill = tint(colours.get(leaf.prediction, SKY))
            axes.add_artist(Rectangle((left, bottom), right - left, top - bottom, fc=fill, ec=INK, lw=0.9, zorder=0))
            if labelled:
                axes.text((left + right) / 2, (bottom + top) / 2, prediction_text(leaf), ha="center", va="center")
    (across, x_limits), (up, y_limits) = ranges.items()
    axes.set(xlim=x_limits, ylim=y_limits, xlabel=_name(across, ()), ylabel=_name(up, ()))


def _name(feature: Feature, names: Sequence[str]) -> str:
    if isinstance(feature, str):
        return feature
    return names[feature] if names else f"X[{feature}]"


@figure
def draw_tree(tree: Tree, names: Sequence[str] = (), highlight: Route | None = None) -> Figure:
    """A decision tree, with the root at the top and each True branch going left."""
    if not isinstance(tree, Leaf | Split):
        picture, axes = panels(width=4, height=1.2)
        axes.text(0.5, 0.5, "No tree to draw yet.", ha="center")
        axes.set_axis_off()
        return picture
    placed = layout(tree)
    width = min(14.0, max(4.0, 1.25 * (len(placed) + 1) / 2 + 0.6))
    picture, axes = panels(width=width, height=min(12.0, 0.95 * max(map(len, placed)) + 1.2))
    axes.set_position((0.02, 0.02, 0.96, 0.96))
    plot_tree(axes, tree, names, highlight=highlight)
    return picture
