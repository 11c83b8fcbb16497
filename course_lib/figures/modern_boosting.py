"""The pictures of 11-modern-boosting that use small or simulated data."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from sklearn.ensemble import AdaBoostClassifier

from course_lib.figures.boosting import ACROSS, WAVE_NOISE, plot_wave, wave
from course_lib.figures.canvas import BLUE, COLOURS, GREY, INK, MARKERS, ORANGE, figure, panels, tint

BURN_IN = 100


@figure
def adaboost_rounds(age: np.ndarray, y: np.ndarray) -> Figure:
    """Each driver's weight at the start of three rounds of AdaBoost. The drivers whom a round's stump gets wrong
    have taller bars in the next round."""
    X = age.reshape(-1, 1)
    model = AdaBoostClassifier(n_estimators=3, random_state=0).fit(X, y)
    weights = np.full(len(y), 1 / len(y))
    picture, axes = panels(3, width=9.6, sharey=True)
    for number, (panel, stump, say) in enumerate(zip(axes, model.estimators_, model.estimator_weights_, strict=True)):
        wrong = stump.predict(X) != y
        bars = panel.bar(age.astype(str), weights, color=tint(BLUE, 0.4), edgecolor=INK)
        for row in np.flatnonzero(wrong):
            bars[row].set(facecolor=ORANGE, hatch="//")
        panel.bar_label(bars, [f"{weight:.2f}" for weight in weights], fontsize=9, padding=2)
        panel.set(title=f"Round {number + 1}: error {weights[wrong].sum():.4f}", xlabel="driver's age (years)")
        weights = weights * np.exp(say * wrong)
        weights /= weights.sum()
    axes[0].set(ylabel="weight", ylim=(0, 0.58))
    right = Patch(facecolor=tint(BLUE, 0.4), edgecolor=INK, label="this stump is right")
    axes[0].legend(handles=[right, Patch(facecolor=ORANGE, edgecolor=INK, hatch="//", label="this stump is wrong")])
    return picture


@figure
def score_and_loss() -> Figure:
    """On the left, an S-shaped curve turns any score into a probability. On the right, the log loss falls with the
    score for a row with y = 1, and rises with it for a row with y = 0."""
    score = np.linspace(-5, 5, 200)
    picture, (left, right) = panels(2, width=9)
    left.plot(score, 1 / (1 + np.exp(-score)), linewidth=2)
    left.plot([-5, 0, 0], [0.5, 0.5, 0], ":", color=GREY)
    left.set(title="From a score to a probability", xlabel="score F (log-odds)", ylabel="probability p")
    left.set(xlim=(-5, 5), ylim=(0, 1.02))
    right.plot(score, np.logaddexp(0, -score), linewidth=2, label="a row with y = 1")
    right.plot(score, np.logaddexp(0, score), "--", linewidth=2, label="a row with y = 0")
    right.set(title="What a score costs", xlabel="score F (log-odds)", ylabel="log loss", xlim=(-5, 5), ylim=(0, 5))
    right.legend(loc="upper center")
    return picture


@figure
def newton_step(y: Sequence[int], score: float) -> Figure:
    """The log loss of one leaf against the value added to its scores, and a parabola with the same slope and
    curvature at zero. The lowest points of the two curves are close together."""
    rows, ones, p = len(y), sum(y), 1 / (1 + np.exp(-score))
    G, H = rows * p - ones, rows * p * (1 - p)

    def loss(value: np.ndarray) -> np.ndarray:
        return rows * np.logaddexp(0, score + value) - ones * (score + value)

    def parabola(value: np.ndarray) -> np.ndarray:
        return loss(np.zeros(1)) + G * value + H * value**2 / 2

    values = np.linspace(-2.6, 0.6, 200)
    best, step = np.log([ones / (rows - ones)]) - score, np.array([-G / H])
    picture, axes = panels(width=7.5)
    axes.plot(values, loss(values), linewidth=2, label="the leaf's log loss")
    axes.plot(values, parabola(values), "--", linewidth=2, label="the parabola")
    axes.plot(0, loss(np.zeros(1)), "^", color=INK, label="where we are now: v = 0")
    axes.plot(best, loss(best), "o", color=BLUE, label=f"lowest log loss: v = {best[0]:.2f}")
    axes.plot(step, parabola(step), "s", color=ORANGE, label=f"Newton step: v = {step[0]:.2f}")
    axes.set(xlabel="value v added to the leaf's scores", ylabel="total log loss")
    axes.legend(loc="upper center")
    return picture


@figure
def penalised_leaves() -> Figure:
    """The value of a leaf against its number of rows, for three values of lambda. The penalty pulls small leaves
    far towards zero, and changes large leaves very little."""
    rows, p, share = np.geomspace(5, 5000, 60), 0.2, 0.4
    picture, axes = panels(width=7.5, height=3.3)
    for lam, line in [(0, "-"), (1, "--"), (10, ":")]:
        axes.plot(rows, rows * (share - p) / (rows * p * (1 - p) + lam), line, linewidth=2, label=f"λ = {lam}")
    axes.set(title=f"Every row has p = {p}, and {share:.0%} of the rows have y = 1", xscale="log", ylim=(0, 1.35))
    axes.set(xlabel="rows in the leaf (log scale)", ylabel="leaf value")
    axes.set_xticks([5, 50, 500, 5000], ["5", "50", "500", "5,000"])
    axes.legend(loc="lower right")
    return picture


def plot_calibration(axes: Axes, curves: dict[str, tuple[Sequence[float], Sequence[float]]], top: float) -> None:
    """Each curve is the mean predictions of some groups, and the shares of ones in them."""
    axes.plot([0, top], [0, top], "--", color=GREY, label="predicted = observed")
    for (name, curve), colour, marker in zip(curves.items(), COLOURS, MARKERS, strict=False):
        axes.plot(*curve, color=colour, marker=marker, label=name)
    axes.set(xlabel="mean predicted probability", ylabel="observed share of ones", xlim=(0, top), ylim=(0, top))
    axes.legend(loc="upper left")


@figure
def calibration_plot(predicted: Sequence[float], observed: Sequence[float]) -> Figure:
    """The observed share of ones against the mean predicted probability for several groups, beside the diagonal."""
    picture, axes = panels(width=5, height=4.4)
    plot_calibration(axes, {"the model": (predicted, observed)}, top=1)
    return picture


def bart_draws(trees: int = 20, iterations: int = 400) -> np.ndarray:
    """BART on the wave, simplified to stumps and a known noise: the curve along ACROSS after each iteration."""
    X, y, _, _ = wave()
    x, random = X[:, 0], np.random.RandomState(0)
    cuts = np.linspace(x.min(), x.max(), 52)[1:-1]
    sides = np.array([x <= cuts[:, None], x > cuts[:, None]])
    # The prior keeps each leaf small, so that only the sum of the stumps can span the responses.
    precision = sides.sum(axis=2) / WAVE_NOISE**2 + trees / (np.ptp(y) / 4) ** 2
    fitted, curves, draws = np.zeros((trees, len(x))), np.zeros((trees, len(ACROSS))), []
    for _ in range(iterations):
        for tree in range(trees):
            partial_residuals = y - y.mean() - fitted.sum(axis=0) + fitted[tree]
            centres = sides @ partial_residuals / WAVE_NOISE**2 / precision
            evidence = np.sum(centres**2 * precision - np.log(precision), axis=0) / 2
            cut = np.argmax(evidence + random.gumbel(size=len(cuts)))  # a draw in proportion to exp(evidence)
            leaves = random.normal(centres[:, cut], precision[:, cut] ** -0.5)
            fitted[tree], curves[tree] = (np.where(at <= cuts[cut], *leaves) for at in (x, ACROSS))
        draws.append(y.mean() + curves.sum(axis=0))
    return np.array(draws)


@figure
def bart() -> Figure:
    """On the left, the model after three different iterations of BART: three rough staircases through the same
    points. On the right, the mean of all the kept iterations, inside a band that holds 90% of them."""
    kept = bart_draws()[BURN_IN:]
    picture, (left, right) = panels(2, width=9)
    X, y, _, _ = wave()
    left.plot(X[:, 0], y, "o", color=GREY, markersize=3.5)
    for curve, line in zip(kept[50::100], ["-", "--", ":"], strict=True):
        left.plot(ACROSS, curve, line, linewidth=1.5)
    right.fill_between(ACROSS, *np.percentile(kept, [5, 95], axis=0), color=tint(BLUE))
    plot_wave(right, kept.mean(axis=0))
    right.set(title=f"The mean of {len(kept)} iterations, and a 90% band", ylabel="y")
    left.set(title="Three of the iterations", xlabel="x", ylabel="y", ylim=right.get_ylim())
    left.set(xticks=right.get_xticks(), yticks=right.get_yticks())
    return picture
