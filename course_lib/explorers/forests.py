"""The explorer of 06-forests."""

import functools
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestRegressor

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREY, ORANGE, RED, panels
from course_lib.figures.forests import NOISE, bike_days, plot_truth, temperature_grid

SIZES = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200]
LEAF_SIZES = [1, 5, 20]
DAYS, SEED = 100, 0


@dataclass(frozen=True)
class Growth:
    """A forest as it grows: each tree's curve, and the errors after each tree is added."""

    curves: np.ndarray
    training_error: np.ndarray
    test_error: np.ndarray


@functools.cache
def _growths() -> dict[int, Growth]:
    """Fitted all at once, so that no later move of a slider waits for a fit."""
    training, test = bike_days(DAYS, SEED), bike_days(2000, seed=1000)

    def errors(forest: RandomForestRegressor, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        running_totals = np.cumsum([tree.predict(X) for tree in forest], axis=0)
        return np.mean((running_totals / np.arange(1, len(forest) + 1)[:, None] - y) ** 2, axis=1)

    growths = {}
    for leaf_size in LEAF_SIZES:
        forest = RandomForestRegressor(SIZES[-1], min_samples_leaf=leaf_size, random_state=0).fit(*training)
        curves = np.array([tree.predict(temperature_grid()) for tree in forest])
        growths[leaf_size] = Growth(curves, errors(forest, *training), errors(forest, *test))
    return growths


@explorer(trees=Slider("Number of trees", SIZES, 1), leaf_size=Slider("Fewest days in a leaf", LEAF_SIZES, 1))
def add_trees(trees: int, leaf_size: int) -> Figure:
    """The mean of a growing number of bagged trees over the bike data, beside its training and test error."""
    growth, grid = _growths()[leaf_size], temperature_grid()
    picture, (left, right) = panels(2, width=9)
    left.plot(*bike_days(DAYS, SEED), ".", color=GREY, markersize=4)
    left.plot(grid, growth.curves[trees - 1], color=ORANGE, linewidth=0.9, label="newest tree")
    left.plot(grid, growth.curves[:trees].mean(axis=0), color=BLUE, linewidth=2.2, label="mean of the trees")
    plot_truth(left, f"{trees} tree{'s' * (trees > 1)}")
    left.set(xticks=[0, 10, 20, 30], yticks=[0, 50, 100, 150])
    left.legend(loc="upper left")

    across = np.log10(np.arange(1, trees + 1))  # a logarithmic axis is slow to draw
    right.plot(across, growth.test_error[:trees], "s-", color=RED, markevery=[-1], label="test")
    right.plot(across, growth.training_error[:trees], "o--", color=BLUE, markevery=[-1], label="training")
    right.axhline(NOISE**2, color=GREY, linestyle=":", label="noise alone")
    right.set_xticks([0, 1, 2], ["1", "10", "100"])
    right.set(xlim=(-0.08, 2.4), ylim=(0, 480), yticks=[0, 100, 200, 300, 400])
    right.set(xlabel="number of trees", ylabel="mean squared error")
    right.set_title(f"Test error {growth.test_error[trees - 1]:.0f}")
    right.legend(loc="upper right", ncols=3, columnspacing=1)
    return picture
