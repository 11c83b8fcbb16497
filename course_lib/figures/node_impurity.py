"""The pictures of lesson 2. They show the worked examples' numbers, never an exercise's."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from course_lib.figures.canvas import BLUE, COLOURS, GREEN, GREY, INK, MARKERS, ORANGE, RED, figure, panels, tint

REPAIRS = (2, 3, 4, 11)


def signed(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"


def plot_misses(axes: Axes, y: Sequence[float], prediction: float, first_row: int = 1, style: int = 0) -> None:
    """The rows side by side, each joined by a stick to the dashed line of the prediction."""
    rows = np.arange(first_row, first_row + len(y))
    axes.plot([rows[0] - 0.4, rows[-1] + 0.4], [prediction] * 2, "--", color=INK, lw=1.1)
    axes.vlines(rows, prediction, y, color=COLOURS[style], lw=2)
    axes.plot(rows, y, MARKERS[style], color=COLOURS[style], ms=7)
    for row, value in zip(rows, y, strict=True):
        above = value >= prediction
        axes.annotate(
            signed(value - prediction), (row, value), (0, 7 if above else -7),
            textcoords="offset points", ha="center", va="bottom" if above else "top",
        )  # fmt: skip


@figure
def two_leaves() -> Figure:
    """Two leaves that both predict 5 days. The repairs lie close to 5 in the first, and far from it in the second."""
    picture, both = panels(2, height=3.3)
    for style, (axes, y, name) in enumerate(zip(both, [(4, 5, 5, 6), REPAIRS], ["First", "Second"], strict=True)):
        plot_misses(axes, y, 5, style=style)
        axes.set(title=f"{name} leaf: predicts 5 (dashed)", xlabel="Row", ylabel="Repair time (days)")
        axes.set(xticks=range(1, 5), ylim=(0, 12.5))
    return picture


@figure
def deviations_as_squares() -> Figure:
    """Squares with sides 3, 2, 1 and 6, one for each deviation. Their areas, 9, 4, 1 and 36, add up to Q = 50."""
    picture, axes = panels(width=7, height=3.4)
    left, centres = 0.0, []
    for response in REPAIRS:
        side = abs(response - 5)
        axes.add_patch(Rectangle((left, 0), side, side, fc=tint(ORANGE, 0.35), ec=ORANGE, lw=1.5))
        axes.text(left + side / 2, side / 2, f"{side**2}", ha="center", va="center", size=12)
        centres.append(left + side / 2)
        left += side + 1
    axes.set_xticks(centres, [signed(response - 5) for response in REPAIRS])
    axes.set(xlim=(-0.5, left - 0.5), ylim=(0, 6.3), aspect="equal", xlabel="Deviation (days)", ylabel="Side (days)")
    axes.set_title("Q is the total area: 9 + 4 + 1 + 36 = 50 squared days")
    return picture


@figure
def error_parabola() -> Figure:
    """Squared error against the prediction c: a parabola whose lowest point is at the mean, 5, at the height Q = 50."""
    picture, axes = panels(width=7, height=3.8)
    c = np.linspace(0.5, 9.5, 91)
    error = 50 + 4 * (5 - c) ** 2
    axes.fill_between(c, 0, 50, color=tint(BLUE))
    axes.fill_between(c, 50, error, color=tint(ORANGE, 0.35))
    axes.plot(c, error, color=INK)
    axes.plot(5, 50, "o", color=BLUE, ms=8)
    axes.plot(3, 66, "s", color=RED, ms=7)
    arrow = {"arrowstyle": "-", "color": GREY}
    axes.annotate("the mean: error 50", (5, 50), (5.5, 84), ha="center", arrowprops=arrow)
    axes.annotate("c = 3: error 66", (3, 66), (3.4, 104), ha="center", arrowprops=arrow)
    axes.text(5, 23, "Q = 50: the spread that no constant can remove", ha="center")
    axes.text(8.75, 56, "the cost of\nmissing\nthe mean", ha="center", va="bottom")
    axes.set(xlim=(0.5, 9.5), ylim=(0, 135), xticks=range(1, 10), title="Repairs of 2, 3, 4 and 11 days")
    axes.set(xlabel="Prediction c (days)", ylabel="Squared error (squared days)")
    return picture


@figure
def before_and_after_the_split() -> Figure:
    """Six claims measured from their mean of 7, and then from their children's means of 4 and 10, which are closer."""
    picture, (before, after) = panels(2)
    plot_misses(before, range(2, 13, 2), 7, style=2)
    plot_misses(after, (2, 4, 6), 4)
    plot_misses(after, (8, 10, 12), 10, first_row=4, style=1)
    before.set_title("The parent, about its mean of 7")
    after.set_title("Each child, about its own mean")
    after.text(2, 8.3, "A: mean 4", ha="center")
    after.text(5, 5, "B: mean 10", ha="center")
    for axes in (before, after):
        axes.set(xlabel="Row", ylabel="Claim (thousands of dollars)", xticks=range(1, 7), ylim=(0, 14))
    return picture


@figure
def six_squares_one_total() -> Figure:
    """Node A's two squared deviations stack up to 2, node B's four to 18, and all six to 20. The average Q is 10."""
    picture, axes = panels(width=7.5, height=3.1)
    a, b = [(1, BLUE), (1, BLUE)], [(4, ORANGE), (4, ORANGE), (1, ORANGE), (9, ORANGE)]
    for height, blocks in enumerate([a + b, b, a]):
        left = 0
        for square, colour in blocks:
            axes.barh(height, square, 0.6, left, color=tint(colour, 0.35), edgecolor=colour)
            axes.text(left + square / 2, height, str(square), ha="center", va="center")
            left += square
        axes.text(left + 0.3, height, f"{'Q' if height else 'total'} = {left}", va="center")
    axes.plot([10, 10], [1.4, 2.4], "--", color=INK, lw=1.1)
    axes.text(10.3, 2, "unweighted average = 10,\nhalfway between the two Qs", va="center")
    axes.set_yticks(range(3), ["Both", "B", "A"])
    axes.set(xlim=(0, 23.5), xticks=range(0, 21, 2), title="One block for each row")
    axes.set_xlabel("Squared deviations, with severities in hundreds of dollars")
    return picture


@figure
def possible_summaries() -> Figure:
    """For five responses that add to 35, Q rises in step with the sum of raw squares, and is negative below 245."""
    picture, axes = panels(width=7.5)
    axes.axvspan(225, 245, color=tint(RED, 0.15))
    axes.axhline(0, color=GREY, lw=0.8)
    axes.plot([225, 245], [-20, 0], ":", color=RED)
    axes.plot([245, 300], [0, 55], color=INK)
    axes.text(235, 45, "Impossible:\nQ would be\nnegative", ha="center", va="center")
    for squares, label, marker, colour, shift in [
        (240, "240", "X", RED, (-6, -17)),
        (245, "245: 7, 7, 7, 7, 7", "D", GREEN, (6, -15)),
        (265, "265: the record", "o", BLUE, (8, -12)),
        (285, "285: the list", "s", ORANGE, (8, -12)),
    ]:
        axes.plot(squares, squares - 245, marker, color=colour, ms=8)
        axes.annotate(label, (squares, squares - 245), shift, textcoords="offset points")
    axes.set(xlim=(225, 300), ylim=(-22, 58), title="Five responses that add to 35")
    axes.set(xlabel="Sum of the raw squares", ylabel="Q, by the shortcut")
    return picture


@figure
def what_moves_q() -> Figure:
    """The node 2, 4, 6 has Q = 8. Adding 5 keeps that, entering each row twice gives 16, and doubling each gives 32."""
    picture, row = panels(4, width=9, height=3.3, sharey=True)
    picture.subplots_adjust(wspace=0.15, top=0.82)
    changes = [
        ("The node\nQ = 8", (2, 4, 6)),
        ("Add 5 to each\nQ = 8", (7, 9, 11)),
        ("Enter each row twice\nQ = 16", (2, 2, 4, 4, 6, 6)),
        ("Multiply each by 2\nQ = 32", (4, 8, 12)),
    ]
    for style, (axes, (title, y)) in enumerate(zip(row, changes, strict=True)):
        plot_misses(axes, y, sum(y) / len(y), style=style)
        axes.set(title=title, xlabel="Row", xticks=range(1, len(y) + 1), yticks=range(0, 15, 2), ylim=(-0.5, 14.5))
    row[0].set_ylabel("Claim (thousands of dollars)")
    return picture
