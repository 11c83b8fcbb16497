"""The pictures of 07-boosting. scikit-learn does the boosting."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn import config_context
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, figure, panels
from course_lib.figures.trees import plot_tree
from course_lib.toolkit import from_sklearn
from course_lib.tree import Split

Rows = tuple[np.ndarray, np.ndarray]
ACROSS = np.linspace(0, 10, 400)
WAVE_NOISE = 2.0


def true_wave(x: np.ndarray) -> np.ndarray:
    return 10 + 4 * np.sin(0.8 * x) + 0.5 * x


def wave() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Noisy points around a known curve: X and y for 60 training rows, then for 400 validation rows."""
    random = np.random.RandomState(3)  # its stream is the same in every version of NumPy

    def rows(count: int) -> Rows:
        x = random.uniform(0, 10, count)
        return x[:, None], true_wave(x) + random.normal(0, WAVE_NOISE, count)

    return *rows(60), *rows(400)


def _boosted(X: np.ndarray, y: np.ndarray, rounds: int, rate: float, depth: int) -> GradientBoostingRegressor:
    model = GradientBoostingRegressor(n_estimators=rounds, learning_rate=rate, max_depth=depth, random_state=0)
    with config_context(skip_parameter_validation=True):
        return model.fit(X, y)


def _stages(model: GradientBoostingRegressor, X: np.ndarray) -> np.ndarray:
    return np.array([model.init_.predict(X), *model.staged_predict(X)])


@dataclass(frozen=True)
class Run:
    """Boosting on the wave. Row m of each array is the state after m rounds."""

    curves: np.ndarray  # the predictions along ACROSS
    residuals: np.ndarray
    training_error: np.ndarray
    validation_error: np.ndarray


@cache
def wave_run(rounds: int, rate: float, depth: int) -> Run:
    X, y, X_valid, y_valid = wave()
    every_stage = _stages(_boosted(X, y, rounds, rate, depth), np.vstack([X, X_valid, ACROSS[:, None]]))
    fitted, held_out, curves = np.split(every_stage, [len(y), len(y) + len(y_valid)], axis=1)
    return Run(curves, y - fitted, np.mean((y - fitted) ** 2, axis=1), np.mean((y_valid - held_out) ** 2, axis=1))


def plot_wave(axes: Axes, curve: np.ndarray) -> None:
    X, y, _, _ = wave()
    axes.plot(X[:, 0], y, "o", color=GREY, markersize=3.5)
    axes.plot(ACROSS, true_wave(ACROSS), "--", color=INK, linewidth=1)
    axes.plot(ACROSS, curve, color=BLUE, linewidth=2)
    axes.set(xlabel="x", ylim=(2, 24), xticks=[0, 5, 10], yticks=[5, 10, 15, 20])


@figure
def three_rounds(age: np.ndarray, bill: np.ndarray, rate: float) -> Figure:
    """Three rounds of boosting on six machines. Above, each round's residuals and the stump fitted to them. Below,
    the predictions after adding that stump, a staircase that draws closer to the bills."""
    model = _boosted(age[:, None], bill, 3, rate, 1)
    across = np.linspace(0.5, 6.5, 601)
    fitted, curves = _stages(model, age[:, None]), _stages(model, across[:, None])
    picture = Figure(figsize=(9, 5.4), layout="constrained")
    above, below = picture.subplots(2, 3, sharex=True, sharey="row")
    for done, (top, bottom) in enumerate(zip(above, below, strict=True)):
        top.axhline(0, color=GREY, linewidth=0.6)
        top.vlines(age, 0, bill - fitted[done], color=RED, linewidth=1)
        top.plot(age, bill - fitted[done], "D", color=RED, markersize=5, label="residual")
        top.plot(across, model.estimators_[done, 0].predict(across[:, None]), color=GREEN, linewidth=2, label="stump")
        top.set_title(f"Round {done + 1}: fit the residuals")
        bottom.vlines(age, fitted[done + 1], bill, color=RED, linewidth=1)
        bottom.plot(age, bill, "o", color=INK, label="bill")
        bottom.plot(across, curves[done], ":", color=GREY, label="before")
        bottom.plot(across, curves[done + 1], color=BLUE, linewidth=2, label="after")
        error = np.sum((bill - fitted[done + 1]) ** 2)
        bottom.set(title=f"Add it: squared error {error:.4g}", xlabel="age (years)", xticks=age)
    above[0].set_ylabel("residual (hundreds of dollars)")
    below[0].set_ylabel("bill (hundreds of dollars)")
    above[0].legend(loc="upper left")
    below[0].legend(loc="upper left")
    return picture


@figure
def learning_rates() -> Figure:
    """Error against rounds for three learning rates. Training error falls fastest at rate 1. On validation rows the
    smaller rates take longer to reach their lowest error, but it is lower, and they stay near it for longer."""
    picture, (left, right) = panels(2, width=9, sharey=True)
    rounds = np.arange(1, 301)
    for rate, colour, line in [(1.0, RED, ":"), (0.3, GREEN, "--"), (0.1, BLUE, "-")]:
        run = wave_run(300, rate, 1)
        best = run.validation_error.argmin()
        label = f"rate {rate:g}: best {run.validation_error[best]:.1f}, at round {best}"
        left.semilogx(rounds, run.training_error[1:], line, color=colour, label=f"rate {rate:g}")
        right.semilogx(rounds, run.validation_error[1:], line, color=colour, label=label)
        right.plot(best, run.validation_error[best], "o", color=colour)
    for axes, title in [(left, "On the training rows"), (right, "On validation rows")]:
        axes.set(title=title, xlabel="rounds (log scale)", ylim=(0, 13))
        axes.set_xticks([1, 3, 10, 30, 100, 300], ["1", "3", "10", "30", "100", "300"])
        axes.legend(loc="lower left")
    left.set_ylabel("mean squared error")
    return picture


@figure
def follow_one_row(age: np.ndarray, bill: np.ndarray, rate: float, new_age: float) -> Figure:
    """Above, three stumps with one machine's route marked in each. Below, its prediction begins at the mean and
    moves up or down by the shrunken value of each leaf that it reaches."""
    model = _boosted(age[:, None], bill, 3, rate, 1)
    path = _stages(model, np.array([[new_age]]))[:, 0]
    picture = Figure(figsize=(8.5, 4.8), layout="constrained")
    places = picture.subplot_mosaic("123;ppp", height_ratios=[1, 1.5])
    steps = places["p"]
    for number, (fitted,) in enumerate(model.estimators_, 1):
        stump = from_sklearn(fitted, ["age"])
        assert isinstance(stump, Split)
        plot_tree(places[str(number)], stump, highlight="T" if new_age <= stump.threshold else "F")
        places[str(number)].set_title(f"Tree {number}")
        before, after = path[number - 1], path[number]
        arrow = {"arrowstyle": "-|>", "color": RED, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        steps.annotate("", (number - 0.5, after), (number - 0.5, before), arrowprops=arrow)
        steps.text(
            number - 0.46, (before + after) / 2, f"{rate:g} × ({(after - before) / rate:+g})", va="center", color=RED
        )
    edges = np.array([0, 0.5, 1.5, 2.5, 3])
    steps.hlines(path, edges[:-1], edges[1:], color=BLUE, linewidth=2)
    for level, middle in zip(path, (edges[:-1] + edges[1:]) / 2, strict=True):
        steps.text(middle, level + 0.15, f"{level:g}", ha="center", color=BLUE, weight="bold")
    steps.set(xlim=(0, 3), ylim=(path.min() - 0.7, path.max() + 1), ylabel="prediction\n(hundreds of dollars)")
    steps.set_xticks([0.25, 1, 2, 2.75], ["start", "after round 1", "after round 2", "after round 3"])
    return picture


@figure
def depth_and_interaction() -> Figure:
    """An extra cost of 10 that arises only where a machine is both old and heavily used. Boosted stumps miss all four
    kinds of machine by 2.5. Boosted trees of depth 2 get all four right."""
    X, y = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]), np.array([0.0, 0.0, 0.0, 10.0])
    surfaces = {
        "The true extra cost": y,
        "100 trees of depth 1": _boosted(X, y, 100, 0.5, 1).predict(X),
        "100 trees of depth 2": _boosted(X, y, 100, 0.5, 2).predict(X),
    }
    picture, all_axes = panels(3, width=8.5, height=3)
    for axes, (title, values) in zip(all_axes, surfaces.items(), strict=True):
        axes.imshow(values.reshape(2, 2), origin="lower", cmap="Blues", vmin=-4, vmax=20, aspect="auto")
        for (old, heavy), value in zip(X, values, strict=True):
            axes.text(old, heavy, f"{round(value, 2) + 0:g}", ha="center", va="center", size=13)
        axes.set(title=title, xlabel="age")
        axes.set_xticks([0, 1], ["new", "old"])
        axes.set_yticks([0, 1], ["light", "heavy"])
    all_axes[0].set_ylabel("use", labelpad=0)
    return picture


@figure
def splits_and_depth(age: np.ndarray, bill: np.ndarray) -> Figure:
    """Three trees fitted to the six bills. One split makes two leaves. Two splits make three leaves. A depth of 2
    allows three splits, which make four leaves."""
    sizes = {"d = 1 split": {"max_leaf_nodes": 2}, "d = 2 splits": {"max_leaf_nodes": 3}, "Depth 2": {"max_depth": 2}}
    picture = Figure(figsize=(9, 2.7), layout="constrained")
    for axes, (title, size) in zip(picture.subplots(1, 3, width_ratios=[2, 3, 4]), sizes.items(), strict=True):
        tree = DecisionTreeRegressor(random_state=0, **size).fit(age[:, None], bill)
        plot_tree(axes, from_sklearn(tree, ["age"]))
        axes.set_title(f"{title}: {tree.get_n_leaves()} leaves")
    return picture


@figure
def too_few_and_too_many() -> Figure:
    """The boosted fit to the wave at three stages. After 5 rounds it is too flat, at the round with the least
    validation error it follows the true curve, and after 300 rounds it jumps to meet single points."""
    run = wave_run(300, 0.1, 2)
    picture, all_axes = panels(3, width=9.5, height=3.5, sharey=True)
    picture.subplots_adjust(wspace=0.08, top=0.84)
    for axes, rounds in zip(all_axes, [5, int(run.validation_error.argmin()), 300], strict=True):
        plot_wave(axes, run.curves[rounds])
        errors = f"training {run.training_error[rounds]:.1f}, validation {run.validation_error[rounds]:.1f}"
        axes.set_title(f"{rounds} rounds\n{errors}")
    all_axes[0].set_ylabel("y")
    all_axes[0].legend(
        ["training row", "true curve", "model"], loc="upper left", fontsize=9, labelspacing=0.15, borderaxespad=0
    )
    return picture


def _friedman(random: np.random.RandomState, count: int, noise: float) -> Rows:
    """Friedman's test problem: five features that matter, two of them jointly, and one that does not."""
    X = random.uniform(size=(count, 6))
    signal = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3] + 5 * X[:, 4]
    return X, signal + random.normal(0, noise, count)


@figure
def forest_against_boosting() -> Figure:
    """Validation error against the number of trees. The forest's falls and levels off. With little noise, boosting
    starts slowly and ends well below the forest. With much noise it comes level with the forest, then climbs."""
    picture, all_axes = panels(2, width=9)
    trees = np.arange(1, 401)
    for axes, noise, title in zip(all_axes, [1, 6], ["Little noise", "Much noise"], strict=True):
        random = np.random.RandomState(0)
        (X, y), (X_valid, y_valid) = _friedman(random, 300, noise), _friedman(random, 1000, noise)
        forest = RandomForestRegressor(len(trees), max_features=2, random_state=0).fit(X, y)
        averages = np.cumsum([tree.predict(X_valid) for tree in forest.estimators_], axis=0) / trees[:, None]
        boosted = _stages(_boosted(X, y, len(trees), 0.1, 3), X_valid)[1:]
        axes.semilogx(trees, np.mean((y_valid - averages) ** 2, axis=1), "--", color=ORANGE, label="forest")
        axes.semilogx(trees, np.mean((y_valid - boosted) ** 2, axis=1), color=BLUE, label="boosting")
        axes.set(title=title, xlabel="trees (log scale)", ylabel="validation mean squared error")
        axes.set_xticks([1, 3, 10, 30, 100, 400], ["1", "3", "10", "30", "100", "400"])
        axes.legend()
    return picture
