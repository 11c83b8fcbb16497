"""Figures that exam questions ask about. They are drawn in black and grey, since exams are printed."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.figures.canvas import GREY, INK, MARKERS, figure, panels

Box = Sequence[float]  # left, right, bottom, top, and the prediction
PALE = "#DDDDDD"
LINES = ["-", "--", "-.", ":", (0, (6, 2, 1, 2, 1, 2))]


def _plot_boxes(axes: Axes, boxes: Sequence[Box], ticks: Sequence[int]) -> None:
    for left, right, bottom, top, prediction in boxes:
        axes.add_artist(Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=INK, clip_on=False))
        axes.text((left + right) / 2, (bottom + top) / 2, f"{prediction:g}", ha="center", va="center")
    axes.set(xlim=(0, 10), ylim=(0, 10), xticks=ticks, yticks=ticks, xlabel="x1", ylabel="x2", aspect="equal")


@figure
def one_partition(boxes: Sequence[Box]) -> Figure:
    """The plane of x1 and x2, cut into boxes, with a prediction in each."""
    picture, axes = panels(width=4, height=3.8)
    _plot_boxes(axes, boxes, range(11))
    return picture


@figure
def five_partitions(partitions: Sequence[Sequence[Box]]) -> Figure:
    """Five numbered panels. Each cuts the plane of x1 and x2 into four boxes, with a prediction in each."""
    picture = Figure(figsize=(8, 5.6))
    picture.subplots_adjust(left=0.07, right=0.98, bottom=0.09, top=0.94, wspace=0.3, hspace=0.45)
    for number, boxes in enumerate(partitions, start=1):
        axes = picture.add_subplot(2, 3, number, title=f"Panel {number}")
        _plot_boxes(axes, boxes, range(0, 11, 2))
    return picture


@figure
def pruning_plot(
    nsplit: Sequence[int], rel_error: Sequence[float], xerror: Sequence[float], xstd: Sequence[float]
) -> Figure:
    """Training error and cross-validated error, with its standard error, for each tree of a pruning sequence."""
    picture, axes = panels(height=4.4)
    places = range(len(nsplit))
    axes.errorbar(places, xerror, xstd, color=INK, marker="o", capsize=4, label="Cross-validated, ± 1 standard error")
    axes.plot(places, rel_error, "s--", color=GREY, mfc="white", label="Training")
    lowest = min(places, key=xerror.__getitem__)
    axes.plot(lowest, xerror[lowest], "o", ms=13, mfc="none", color=INK, label="Lowest cross-validated error")
    axes.set_xticks(places, [str(splits) for splits in nsplit])
    axes.set(xlabel="Number of splits", ylabel="Error, as a share of the root's training error")
    axes.minorticks_on()
    axes.tick_params(axis="x", which="minor", bottom=False)
    axes.grid(axis="y", which="both", color=PALE, lw=0.6)
    axes.set_ylim(top=max(xerror) + max(xstd) + 0.2)
    axes.legend(loc="upper right", frameon=True, framealpha=1)
    return picture


@figure
def validation_curve(training: Sequence[int], validation: Sequence[int]) -> Figure:
    """Training error and validation error against the depth of a tree, with the value written at each point."""
    picture, axes = panels(width=7, height=4)
    depths = range(1, len(training) + 1)
    axes.plot(depths, validation, "o-", color=INK, label="Validation rows")
    axes.plot(depths, training, "s--", color=GREY, mfc="white", label="Training rows")
    for errors, rise in ((validation, 9), (training, -17)):
        for depth, error in zip(depths, errors, strict=True):
            axes.annotate(str(error), (depth, error), (0, rise), textcoords="offset points", ha="center")
    top = max(validation)
    axes.set(xlabel="Greatest depth allowed", ylabel="Mean squared error", xticks=depths, ylim=(-0.1 * top, 1.3 * top))
    axes.legend(loc="upper center", ncols=2)
    return picture


@figure
def numbered_curves(curves: Sequence[Sequence[float]]) -> Figure:
    """Five numbered curves of training error against the number of boosted trees."""
    picture, axes = panels(width=7.5, height=4)
    for number, errors in enumerate(curves):
        axes.plot(errors, color=INK, lw=1.1, ls=LINES[number], marker=MARKERS[number], mfc="white", label=number + 1)
    trees = len(curves[0])
    axes.set(xlabel="Number of trees, B", ylabel="Training mean squared error", xticks=range(trees), ylim=(0, None))
    axes.set_xlim(-0.3, trees + 1)
    axes.legend(title="Curve", loc="center right", handlelength=3.5)
    return picture


@figure
def importance_bars(features: Sequence[str], importances: Sequence[int]) -> Figure:
    """A bar for the importance of each feature, the largest first, with its value written at its end."""
    picture, axes = panels(width=6.5, height=3)
    picture.subplots_adjust(left=0.2)
    axes.bar_label(axes.barh(features, importances, color=PALE, ec=INK), padding=3)
    axes.invert_yaxis()
    axes.set(xlabel="Importance, with the largest set to 100", xlim=(0, 108))
    return picture


@figure
def roc_points(false_rates: Sequence[float], true_rates: Sequence[float], marked: int) -> Figure:
    """A ROC curve on a grid, with one of its points marked P."""
    picture, axes = panels(width=4.8, height=4.6)
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.plot(false_rates, true_rates, "o-", color=INK, mfc="white", clip_on=False, zorder=3)
    point = false_rates[marked], true_rates[marked]
    axes.plot(*point, "o", color=INK, ms=9, zorder=4)
    axes.annotate("P", point, (-14, 6), textcoords="offset points", weight="bold", size=12)
    ticks = [tenths / 10 for tenths in range(11)]
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=ticks, yticks=ticks, aspect="equal")
    axes.set(xlabel="False positive rate", ylabel="True positive rate")
    axes.grid(color=PALE)
    return picture
