"""The whole boosting loop, written from scratch and run by scikit-learn."""

from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final
from course_lib.reference.boosting import boost, stages
from course_lib.reference.splits import split_scores
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions

TOOLS = "You may call `fit_tree` and `tree_predictions`, or write your own stump, but not scikit-learn itself."
FOUR_ROWS = {"X": np.array([[1.0], [2.0], [3.0], [4.0]]), "y": np.array([1.0, 7.0, 14.0, 18.0])}
TWO_FEATURES = {
    "X": np.array([[1.0, 5.0], [2.0, 1.0], [2.0, 6.0], [3.0, 2.0], [4.0, 5.0]]),
    "y": np.array([9, 2, 14, 8, 19]),
}


def has_clear_splits(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> bool:
    """Whether every round has one best split, by a margin that no rounding error could overturn."""
    for predictions in stages(boost(X, y, rounds, rate), X)[:-1]:
        scores = np.sort(np.concatenate([split_scores(column, y - predictions)[1] for column in X.T]))
        if len(scores) < 2 or scores[1] - scores[0] <= 1e-4 * scores[-1] + 1e-6:
            return False
    return True


def random_fit(random: Random, rounds: int, features: int = 1, repeats: bool = False, whole: bool = False) -> Data:
    """Arguments for `boost_stumps` on which no two splits tie."""
    rows, rate = 9, random.choice([0.1, 0.3, 0.6])
    while True:
        columns = [
            random.choices(range(4), k=rows) if repeats else random.sample(range(-10, 30), rows)
            for _ in range(features)
        ]
        X = np.array(columns, dtype=float).T
        y = np.array([random.randint(1, 60) if whole else random.randint(-200, 600) / 10 for _ in range(rows)])
        if has_clear_splits(X, y, rounds, rate):
            return {"X": X, "y": y, "rounds": rounds, "rate": rate}


def boost_stumps(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
    return stages(boost(X, y, rounds, rate), X)[-1]


@exercise("Boost", minutes=12)
def write_boost(ask: Ask) -> None:
    ask.question(
        "Write `boost_stumps(X, y, rounds, rate)`. `X` is a 2-D array with a column for each feature, and `y` is an "
        "array of responses, which may be whole numbers. Start at the mean, and boost stumps for squared error for "
        "`rounds` rounds (perhaps 0) with learning rate `rate`. Return an array with the final prediction for each "
        "training row.",
        f"{TOOLS} Feature values may repeat, but no two splits will tie for best.",
    )
    step = "Each round: find the residuals, fit a stump to them, and add its shrunken predictions."
    returns = Value("an array with one prediction for each row")
    function = ask.function("boost_stumps", boost_stumps, step, returns, tools=ALL_TOOLS)
    function.example("no rounds", **FOUR_ROWS, rounds=0, rate=0.5)
    function.example("one round", **FOUR_ROWS, rounds=1, rate=0.5)
    function.example("two rounds", **FOUR_ROWS, rounds=2, rate=0.5)
    function.example("two features and whole-number responses", **TWO_FEATURES, rounds=3, rate=0.5)
    for _ in range(2):
        function.hidden("one round", **random_fit(ask.random, rounds=1))
    for rounds in (3, 7):
        function.hidden("several rounds", **random_fit(ask.random, rounds))
    for _ in range(2):
        function.hidden("several features", **random_fit(ask.random, rounds=4, features=3))
    for _ in range(2):
        function.hidden("repeated feature values", **random_fit(ask.random, rounds=3, features=2, repeats=True))
    for _ in range(2):
        function.hidden("whole-number responses", **random_fit(ask.random, rounds=2, whole=True))
    function.hidden("no rounds", **random_fit(ask.random, rounds=0))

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
        f"With `x = {x}` and `y = {y}`, use scikit-learn to boost 20 stumps for squared error at learning rate "
        "0.3. What does the model predict at x = 6.2 (`with_sklearn`)? Give at least two decimals."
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
