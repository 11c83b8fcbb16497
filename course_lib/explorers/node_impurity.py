"""Lesson 2's explorer: move a constant and watch the squared error."""

import numpy as np
from matplotlib.figure import Figure

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import GREY, INK, RED, panels
from course_lib.figures.node_impurity import REPAIRS, plot_misses

CONSTANTS = [half / 2 for half in range(21)]


@explorer(
    c=Slider("Prediction c (days)", CONSTANTS, 8.0),
    last=Slider("The fourth repair (days)", [3, 7, 11, 15, 19], REPAIRS[-1]),
)
def move_the_constant(c: float, last: int) -> Figure:
    """Four repair times with their misses from the prediction c, beside the curve of squared error against c."""
    y = [*REPAIRS[:-1], last]
    picture, (rows, curve) = panels(2)
    plot_misses(rows, y, c, style=1)
    rows.set(title=f"Misses from c = {c:g} (dashed)", xlabel="Row", ylabel="Repair time (days)")
    rows.set(xticks=range(1, 5), yticks=range(0, 21, 5), ylim=(-1, 22))

    constants = np.linspace(0, 10, 41)
    errors = np.square(np.subtract.outer(constants, y)).sum(axis=1)
    error = float(np.interp(c, constants, errors))
    curve.plot(constants, errors, color=INK)
    curve.plot([c, c], [0, error], ":", color=GREY)
    curve.plot(c, error, "o", color=RED, ms=8)
    curve.set(title=f"Squared error = {error:g}", xlabel="Prediction c (days)", ylabel="Squared error (squared days)")
    curve.set(xlim=(-0.4, 10.4), ylim=(0, 410), xticks=range(0, 11, 2), yticks=range(0, 401, 100))
    return picture
