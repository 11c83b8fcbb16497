"""The whole boosting loop, written from scratch and run by scikit-learn."""

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, exercise, final
from course_lib.exercises.boosting.training_sets import FOUR_ROWS, TWO_FEATURES, training_sets
from course_lib.reference.boosting import boost, stages
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions

TOOLS = (
    "A stump is a tree with one split. You may call two ready-made helpers: `fit_tree(X, values, max_depth=1)` returns "
    "the stump that fits `values` best, and `tree_predictions(tree, X)` returns an array with a tree's prediction for "
    "each row. You may write your own stump instead. Do not call scikit-learn."
)
TIES = "If two splits tie for best, either one leads to the same answer."


def boost_stumps(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
    return stages(boost(X, y, rounds, rate), X)[-1]


@exercise("Boost", minutes=12)
def write_boost(ask: Ask) -> None:
    ask.question(
        "Write `boost_stumps(X, y, rounds, rate)`. `X` is a 2-D array with a column for each feature, and `y` is an "
        "array of responses, which may be whole numbers. Start at the mean, and boost stumps for squared error for "
        "`rounds` rounds (perhaps 0) with learning rate `rate`. Return an array with the final prediction for each "
        "training row.",
        f"{TOOLS} Feature values may repeat. {TIES}",
    )
    step = "Each round: find the residuals, fit a stump to them, and add its shrunken predictions."
    returns = Value("an array with one prediction for each row")
    function = ask.function("boost_stumps", boost_stumps, step, returns, tools=ALL_TOOLS)
    function.example("no rounds", **FOUR_ROWS, rounds=0, rate=0.5)
    function.example("one round", **FOUR_ROWS, rounds=1, rate=0.5)
    function.example("two rounds", **FOUR_ROWS, rounds=2, rate=0.5)
    function.example("two features and whole-number responses", **TWO_FEATURES, rounds=3, rate=0.5)
    for kind, arguments in training_sets(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake(
        "stale_residuals", "You fitted every stump to the first residuals. Find the residuals again inside the loop."
    )
    def on_stale_residuals(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        return np.mean(y) + rounds * rate * tree_predictions(fit_tree(X, y - np.mean(y), max_depth=1), X)

    @function.mistake("fits_responses", "You fitted each stump to `y`. Fit it to the residuals.")
    def on_responses(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        return np.mean(y) + rounds * rate * tree_predictions(fit_tree(X, y, max_depth=1), X)

    @function.mistake("no_shrinkage", "You added each stump in full. Multiply its predictions by `rate`.")
    def unshrunk(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        predictions = np.full(len(y), np.mean(y))
        for _ in range(rounds):
            predictions += tree_predictions(fit_tree(X, y - predictions, max_depth=1), X)
        return predictions

    @function.mistake("starts_at_zero", "You started at zero, as some books do. Start at the mean of `y`.")
    def from_zero(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        predictions = np.zeros(len(y))
        for _ in range(rounds):
            predictions += rate * tree_predictions(fit_tree(X, y - predictions, max_depth=1), X)
        return predictions

    @function.mistake("sign_reversed", "You took prediction minus `y`. Subtract the other way round.")
    def backwards(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        predictions = np.full(len(y), np.mean(y))
        for _ in range(rounds):
            predictions += rate * tree_predictions(fit_tree(X, predictions - y, max_depth=1), X)
        return predictions

    @function.mistake("full_trees", "You grew each tree in full. Ask for a stump, with `max_depth=1`.")
    def full_trees(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        predictions = np.full(len(y), np.mean(y))
        for _ in range(rounds):
            predictions += rate * tree_predictions(fit_tree(X, y - predictions), X)
        return predictions

    ask.hints(
        "The one thing that passes from round to round is an array of current predictions, one for each row.",
        "Begin with `np.full(len(y), np.mean(y))`. Avoid `np.full_like`, which may cut the mean to a whole number.",
        "Inside the loop, give `fit_tree` the residuals in place of `y`, with `max_depth=1`. Then `tree_predictions` "
        "gives the correction to shrink and add.",
    )
    ask.solution(
        "The loop is the table that you kept by hand. The residuals are worked out inside it, so that each stump "
        "sees what all the earlier ones have left."
    )


@exercise(
    "Let scikit-learn do the rounds",
    minutes=5,
    data={"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [5, 11, 8, 23, 19, 42, 27, 36]},
)
def with_sklearn(ask: Ask, x: list[int], y: list[int]) -> None:
    def predicted(rounds: int = 20, rate: float = 0.3, depth: int = 1) -> float:
        return float(stages(boost(np.reshape(x, (-1, 1)), y, rounds, rate, depth), [[6.2]])[-1, 0])

    prediction = predicted()
    ask.question(
        f"With `x = {x}` and `y = {y}`, use scikit-learn's `GradientBoostingRegressor` to boost 20 stumps (trees "
        "with one split) at learning rate 0.3. What does the model predict at x = 6.2 (`with_sklearn`)?"
    )
    answer = ask.number("with_sklearn", prediction, "Set all three: rounds, learning rate and depth.")
    answer.mistake("default_depth", predicted(depth=3), "You kept the default depth of 3. Set `max_depth` for a stump.")
    answer.mistake(
        "default_rate", predicted(rate=0.1), "You kept the default learning rate of 0.1. Set `learning_rate`."
    )
    answer.mistake("default_rounds", predicted(rounds=100), "You kept the default of 100 rounds. Set `n_estimators`.")
    ask.hints(
        "`GradientBoostingRegressor` calls the three settings `n_estimators`, `learning_rate` and `max_depth`.",
        "`fit` and `predict` both want a table with a row for each case: `np.reshape(x, (-1, 1))` and `[[6.2]]`.",
    )
    ask.solution(
        "Fit `GradientBoostingRegressor(n_estimators=20, learning_rate=0.3, max_depth=1)` to `np.reshape(x, (-1, 1))` "
        f"and `y`. Then `predict([[6.2]])` gives {final(prediction)}. No threshold separates 6.2 from 6, "
        "so it shares that row's prediction, which twenty small steps have brought only part of the way to 42."
    )
