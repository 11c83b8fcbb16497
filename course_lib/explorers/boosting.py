"""The explorers of 07-boosting."""

from matplotlib.figure import Figure

from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.boosting import ACROSS, plot_wave, wave, wave_run
from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, panels

STEPS = 30
ROUNDS = 100


@explorer(number=Slider("Round", range(1, STEPS + 1), 1), rate=Slider("Learning rate", [0.1, 0.3, 0.5, 1.0, 2.0], 0.5))
def step_through(number: int, rate: float) -> Figure:
    """One round of boosting. On the left, the residuals before it and the stump fitted to them. On the right, the
    model before and after the shrunken stump is added."""
    run = wave_run(STEPS, rate, 1)
    before, after = run.curves[number - 1], run.curves[number]
    picture, (left, right) = panels(2, width=9)
    left.axhline(0, color=GREY, linewidth=0.6)
    left.plot(wave()[0][:, 0], run.residuals[number - 1], "D", color=RED, markersize=3)
    left.plot(ACROSS, (after - before) / rate, color=GREEN, linewidth=2.5)
    left.set(title=f"Round {number}: a stump fitted to the residuals", xlabel="x", ylabel="residual")
    left.set(ylim=(-12, 12), xticks=[0, 5, 10], yticks=[-10, 0, 10])
    right.plot(ACROSS, before, ":", color=BLUE, linewidth=1.3)
    plot_wave(right, after)
    errors = run.training_error
    right.set(title=f"Training mean squared error: {errors[number - 1]:.2f} → {errors[number]:.2f}", ylabel="y")
    return picture


@explorer(
    rounds=Slider("Rounds", [0, 1, 2, 3, 4, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, ROUNDS], 10),
    rate=Slider("Learning rate", [0.05, 0.1, 0.2, 0.5, 1.0], 0.2),
    depth=Slider("Depth of each tree", [1, 2, 3, 4], 2),
)
def when_to_stop(rounds: int, rate: float, depth: int) -> Figure:
    """On the left, the boosted model after the chosen number of rounds. On the right, the training and validation
    errors at every round, with the chosen round and the best one marked."""
    run = wave_run(ROUNDS, rate, depth)
    errors, best = run.validation_error, run.validation_error.argmin()
    picture, (left, right) = panels(2, width=9)
    plot_wave(left, run.curves[rounds])
    left.set(title=f"Round {rounds}: validation error {errors[rounds]:.2f}", ylabel="y")
    right.plot(errors, color=ORANGE, linewidth=2, label="validation")
    right.plot(run.training_error, "--", color=BLUE, label="training")
    right.plot(best, errors[best], "o", color=INK)
    right.axvline(rounds, ymax=0.8, color=GREY, linewidth=1)
    right.set(title=f"Best: {errors[best]:.2f}, at round {best}", xlabel="rounds", ylabel="mean squared error")
    right.set(ylim=(0, 15), xticks=[0, 50, 100], yticks=[0, 5, 10, 15])
    right.legend(loc="upper right")
    return picture
