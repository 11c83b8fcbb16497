"""Move a threshold, and see both children and the score curve."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import GREY, INK, RED, panels
from course_lib.figures.choosing_splits import node_totals, plot_children, score_steps

ROOF_AGES = (1, 2, 3, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 20, 21, 22, 24, 25, 26, 27, 29)
COSTS = (3, 2, 4, 2, 3, 2, 11, 10, 9, 7, 6, 5, 6, 5, 13, 12, 14, 11, 13, 12, 11, 19)


@cache
def _curve() -> tuple[np.ndarray, np.ndarray]:
    return score_steps(np.array(ROOF_AGES), np.array(COSTS))


@explorer(t=Slider("Threshold t (years)", [age + 0.5 for age in range(1, 29)], start=3.5))
def move_the_threshold(t: float) -> Figure:
    """Roof repairs cut into two children at a threshold, beside the score of every threshold with this one marked."""
    age, cost = np.array(ROOF_AGES), np.array(COSTS)
    goes_left = age <= t
    parent, left, right = node_totals(goes_left, cost)
    picture, (rows, curve) = panels(2, width=9, height=3.9)
    picture.subplots_adjust(top=0.85)

    plot_children(rows, age, cost, t)
    sides = [("● True", goes_left, left), ("■ False", ~goes_left, right)]
    title = "\n".join(f"{name}: n = {side.sum()}, mean {cost[side].mean():.1f}, Q = {q:.1f}" for name, side, q in sides)
    rows.set(xlabel="Age of roof (years)", ylabel="Cost (thousands of dollars)")
    rows.set(xlim=(0, 30), ylim=(0, 20), xticks=[0, 10, 20, 30], yticks=[0, 10, 20])
    rows.set_title(title, y=1)

    edges, scores = _curve()
    curve.stairs(scores, edges, baseline=None, color=INK)
    curve.axhline(parent, color=GREY, linestyle=":")
    curve.text(15, parent + 10, f"the parent's Q: {parent:.1f}", ha="center", color=GREY)
    curve.plot([t, t], [parent, left + right], color=RED, marker="D", markevery=[1])
    curve.set(xlabel="Threshold t (years)", ylabel="Score (total Q of the children)")
    curve.set(xlim=(0, 30), ylim=(0, 550), xticks=[0, 10, 20, 30], yticks=[0, 250, 500])
    curve.set_title(f"t = {t:g}\nscore {left + right:.1f}, fall {parent - left - right:.1f}", y=1)
    return picture
