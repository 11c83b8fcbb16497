"""Lesson 8's explorer: a cut-off moving along the ROC curve."""

import functools

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score, roc_curve

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREY, ORANGE, RED, panels, tint
from course_lib.figures.insurance_capstone import high_cost_chances

CUT_OFFS = [hundredths / 100 for hundredths in [*range(21), 25, 30, 40, 50]]


@functools.cache
def _curve() -> tuple[np.ndarray, np.ndarray, float]:
    across, up, _ = roc_curve(*high_cost_chances())
    return across, up, roc_auc_score(*high_cost_chances())


@explorer(cut_off=Slider("Flag if the chance is at least", CUT_OFFS, 0.2))
def moving_cut_off(cut_off: float) -> Figure:
    """The ROC curve for high-cost years with the chosen cut-off marked, beside bars that show how many high-cost and
    ordinary years are flagged."""
    costly, chances = high_cost_chances()
    flagged = chances >= cut_off
    caught, false_alarms = np.sum(flagged & costly), np.sum(flagged & ~costly)
    true_rate, false_rate = caught / costly.sum(), false_alarms / (~costly).sum()
    across, up, area = _curve()

    picture, (curve, counts) = panels(2, width=8.4, height=3.7)
    curve.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    curve.plot(across, up, color=BLUE)
    curve.plot(false_rate, true_rate, "o", color=RED, markersize=10, clip_on=False)
    curve.text(0.97, 0.05, f"TPR {true_rate:.2f}\nFPR {false_rate:.2f}\nAUC {area:.2f}", ha="right")
    curve.set(title=f"Cut-off {cut_off:g}", xlabel="False positive rate", ylabel="True positive rate")
    curve.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])

    kinds = [("High-cost", caught, costly.sum(), ORANGE), ("Ordinary", false_alarms, (~costly).sum(), BLUE)]
    for place, (name, count, total, colour) in zip([1, 0], kinds, strict=True):
        counts.barh([place, place], [total, count], 0.45, color=[tint(colour), colour])
        counts.text(150, place + 0.3, f"{name}: {count:,} of {total:,} flagged")
    counts.set(title=f"Accuracy {np.mean(flagged == costly):.1%}", xlabel="Years", ylim=(-0.4, 1.6), yticks=[])
    counts.set(xticks=[0, 5000, 10000])
    return picture
