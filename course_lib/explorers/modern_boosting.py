"""The explorers of 11-modern-boosting."""

import numpy as np
from matplotlib.figure import Figure

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, panels
from course_lib.figures.modern_boosting import plot_calibration
from course_lib.figures.modern_boosting_rand import booster, expensive_years, fifths

AGES = np.arange(21, 61)
CLAIMED = np.isin(AGES, [21, 22, 29, 32, 34, 37, 38, 53]).astype(int)
FALSE_ALARM, MISS = 100, 700  # dollars
CUT_OFFS = [0.025, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]


@explorer(lam=Slider("λ (lambda)", [0, 0.1, 0.5, 1, 2, 5, 10, 20], 0), gamma=Slider("γ (gamma)", [0, 1, 2, 3, 4, 5], 0))
def penalties(lam: float, gamma: float) -> Figure:
    """On the left, the gain of every cut among forty drivers. On the right, the drivers, and the probabilities
    that the best stump gives them. There is no stump if no gain is positive."""
    p, thresholds = CLAIMED.mean(), AGES[:-1] + 0.5
    G, H = np.cumsum(p - CLAIMED), np.cumsum(np.full(len(AGES), p * (1 - p)))
    G_sides, H_sides = np.array([G[:-1], G[-1] - G[:-1]]), np.array([H[:-1], H[-1] - H[:-1]])
    gains = (np.sum(G_sides**2 / (H_sides + lam), axis=0) - G[-1] ** 2 / (H[-1] + lam)) / 2 - gamma
    best = gains.argmax()
    leaves = -G_sides[:, best] / (H_sides[:, best] + lam) if gains[best] > 0 else np.zeros(2)
    after = 1 / (1 + (1 - p) / p * np.exp(-leaves))

    picture, (left, right) = panels(2, width=9)
    left.axhline(0, color=GREY, linewidth=0.8)
    left.plot(thresholds, gains, ".-", color=BLUE)
    left.plot(thresholds[best], gains[best], "s", color=ORANGE, markeredgecolor=INK)
    left.set(title=f"Best gain: {gains[best]:.2f}, at age <= {thresholds[best]}", ylim=(-5.3, 5))
    left.set(xlabel="threshold on age (years)", ylabel="gain", xticks=[20, 40, 60], yticks=[-4, 0, 4])
    right.plot(AGES, CLAIMED, "o", color=GREY, markersize=3.5)
    right.plot([AGES[0], thresholds[best], thresholds[best], AGES[-1]], after.repeat(2), color=GREEN, linewidth=2.5)
    right.set(title=f"Leaf values: {leaves[0]:.2f} and {leaves[1]:.2f}" if gains[best] > 0 else "No split")
    right.set(xlabel="age (years)", ylabel="y, and probability at rate 1", xticks=[20, 40, 60], yticks=[0, 0.5, 1])
    return picture


def cost_for_each_row(y: np.ndarray, flagged: np.ndarray) -> float:
    return float(np.mean(np.where(flagged, FALSE_ALARM * (1 - y), MISS * y)))


@explorer(weight=Slider("Weight on expensive years", [1, 3, 7, 15], 1), cut_off=Slider("Cut-off", CUT_OFFS, 0.5))
def weights_and_cut_offs(weight: int, cut_off: float) -> Figure:
    """On the left, the cost of the wrong decisions on the test rows at every cut-off, with the chosen one marked.
    On the right, the calibration plot of the same model."""
    _, _, X, y = expensive_years()
    p = booster(weight).predict_proba(X)[:, 1]
    cost = cost_for_each_row(y, p >= cut_off)
    picture, (left, right) = panels(2, width=9)
    left.plot(CUT_OFFS, [cost_for_each_row(y, p >= each) for each in CUT_OFFS], ".-", color=BLUE)
    left.plot(cut_off, cost, "s", color=ORANGE, markeredgecolor=INK)
    left.set(title=f"{np.sum(p >= cut_off):,} rows flagged: cost {cost:.1f}", ylim=(35, 97), yticks=[40, 60, 80])
    left.set(xlabel="cut-off", ylabel="cost for each row (dollars)", xticks=[0, 0.25, 0.5, 0.75])
    plot_calibration(right, {f"weight {weight}": fifths(p, y)}, top=0.75)
    right.set(title=f"Mean prediction {p.mean():.3f}, observed {y.mean():.3f}")
    right.set(xticks=[0, 0.25, 0.5, 0.75], yticks=[0, 0.25, 0.5, 0.75])
    return picture
