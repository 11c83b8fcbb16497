"""The error on held-out rows, round by round: working it out, and reading it."""

from random import Random

import numpy as np
from numpy import ndarray

from course_lib.answers import Choice, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.boosting.fitted_models import fit_two_stumps
from course_lib.exercises.boosting.fitting import TIES, TOOLS
from course_lib.exercises.boosting.notation import added, model_text
from course_lib.exercises.boosting.training_sets import FOUR_ROWS, TWO_FEATURES, training_sets
from course_lib.exercises.recurring.boosted_models import NO_SHRINKAGE
from course_lib.exercises.recurring.hidden_fits import shown
from course_lib.exercises.recurring.inputs import uniform
from course_lib.reference.boosting import boost, stage_errors
from course_lib.reference.growing import predict_row
from course_lib.reference.impurity import mean
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions
from course_lib.tree import Split


def _leaf_totals(trees: list[Split], x: list[int]) -> ndarray:
    return np.array([sum(predict_row(tree, {"x": value}) for tree in trees) for value in x])


@exercise("Two points of a validation curve", minutes=6, draw=shown(fit_two_stumps))
def own_validation(ask: Ask, start: int, rate: float, trees: list[Split], x: list[int], y: list[int]) -> None:
    ask.question(
        model_text(start, rate, trees),
        "These four rows were held out from training."
        + table({"x": x, "y": y}, sideways=True)
        + "Give their mean squared error after round 1 (`own_validation_1`) and after round 2 (`own_validation_2`).",
    )
    for rounds in (1, 2):
        totals = _leaf_totals(trees[:rounds], x)
        predictions = start + rate * totals
        squares = (y - predictions) ** 2
        step = "Predict each row, square y minus the prediction, and average."
        error = ask.number(f"own_validation_{rounds}", mean(squares), step)
        error.mistake(
            "sum_not_mean", sum(squares), "You gave the sum of the squared errors. Divide it by the number of rows."
        )
        error.mistake("no_shrinkage", mean((y - (start + totals)) ** 2), NO_SHRINKAGE)
        if rounds == 2:
            last_only = mean((y - (start + rate * _leaf_totals(trees[1:], x))) ** 2)
            error.mistake("last_tree_only", last_only, "You used only tree 2. Add the corrections of both trees.")
        error.mistake(
            "not_squared", mean(abs(y - predictions)), "You averaged the sizes of the errors. Square each error first."
        )
        ask.solution(
            f"After round {rounds} the predictions are {listed(predictions)}. The mean squared error is "
            f"({added(squares)}) / 4 = {final(mean(squares))}."
        )
    ask.hints(
        "Nothing is fitted to these rows. Only send them down the trees that you were given.",
        "After round 1 a prediction is start + rate × its leaf in tree 1. For round 2, add rate × its leaf in tree 2.",
    )


@exercise("Read the curves", minutes=3)
def read_the_curves(ask: Ask) -> None:
    fewer, neither, more = "keep fewer rounds", "leave the rounds as they are", "run more rounds"
    synonyms = {"fewer": fewer, "fewer rounds": fewer, "stop earlier": fewer, "more": more, "more rounds": more}
    remedy = Choice([fewer, neither, more], synonyms | {"leave": neither, "no change": neither})
    ask.question(
        "Three models were each boosted for 200 rounds. What should be done with each?",
        "- `read_the_curves_1`: the training error is nearly zero. The validation error was 31 at round 40 and is 44 "
        "now.\n"
        "- `read_the_curves_2`: the training error is 22 and the validation error is 35. Both are falling steadily.\n"
        "- `read_the_curves_3`: 200 rounds was the best number at learning rate 0.1, but you have now changed the "
        "rate to 0.02.",
    )

    first = ask.answer("read_the_curves_1", remedy, fewer, "Where was the validation error lowest?")
    first.mistake(
        "trusts_training", neither, "You were satisfied with a tiny training error. Decide by the validation error."
    )
    first.mistake(
        "more_is_safe", more, "You added rounds while the validation error is rising. Find where it was lowest."
    )

    second = ask.answer("read_the_curves_2", remedy, more, "Which way is the validation error heading?")
    second.mistake(
        "fears_the_gap",
        fewer,
        "You went back, although the validation error is still falling. Decide by that error alone.",
    )
    second.mistake(
        "stops_too_soon",
        neither,
        "You stopped where the run happened to end. Check whether the validation error has reached its lowest point.",
    )

    third = ask.answer("read_the_curves_3", remedy, more, "How far does each round now move the predictions?")
    third.mistake(
        "settings_apart", neither, "You kept the rounds when the rate changed. Work out how far 200 smaller steps go."
    )
    third.mistake(
        "wrong_way", fewer, "You chose fewer rounds, which suits a larger rate. Work out how far 200 smaller steps go."
    )

    ask.hints(
        "Sketch the validation curve, and mark where round 200 lies: before its lowest point, or after it?",
        "How far boosting gets depends roughly on the rate times the number of rounds.",
    )
    ask.solution(
        f"Model 1 is past the bottom of its validation curve and is fitting noise: {final(fewer)}, about 40. Model 2 "
        f"has not reached the bottom, whatever the gap between its curves: {final(more)}. Model 3 takes steps a "
        f"fifth as long, so it needs about five times as many: {final(more)}, about 1,000."
    )


def _with_held_out(random: Random, fit: Data, count: int) -> Data:
    X, y = fit["X"], fit["y"]
    # Only values seen in training, so that every threshold in a gap sends these rows the same way.
    X_valid = np.column_stack([random.choices(column.tolist(), k=count) for column in X.T])
    if count > 1:
        X_valid[:2] = X.min(axis=0), X.max(axis=0)  # on opposite sides of every split
    y_valid = np.array(random.choices(y.tolist(), k=count)) * uniform(random, count, 0.5, 1.5)
    return {"X": X, "y": y, "X_valid": X_valid, "y_valid": y_valid, "rounds": fit["rounds"], "rate": fit["rate"]}


def validation_errors(X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float) -> list:
    return stage_errors(boost(X, y, rounds, rate), X_valid, y_valid).tolist()


def _curve(
    start: float, X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float
) -> ndarray:
    """The curve as a student would write it, with the held-out rows' predictions beginning at `start`."""
    fitted, held_out = np.full(len(y), np.mean(y)), np.full(len(y_valid), start)
    errors = [np.mean((y_valid - held_out) ** 2)]
    for _ in range(rounds):
        stump = fit_tree(X, y - fitted, max_depth=1)
        fitted += rate * tree_predictions(stump, X)
        held_out += rate * tree_predictions(stump, X_valid)
        errors.append(np.mean((y_valid - held_out) ** 2))
    return np.array(errors)


@exercise("The validation curve", minutes=12)
def write_curve(ask: Ask) -> None:
    ask.question(
        "Write `validation_errors(X, y, X_valid, y_valid, rounds, rate)`. `X` is a 2-D array with a column for each "
        "feature, and `y` is an array of responses. Start at the mean of `y`, and boost stumps for squared error for "
        "`rounds` rounds (perhaps 0) with learning rate `rate`. Return a list of `rounds + 1` numbers: the mean "
        "squared error on the held-out arrays `X_valid` and `y_valid` after 0, 1, 2, ... rounds. The held-out rows "
        "must play no part in the fitting.",
        f"{TOOLS} {TIES}",
    )
    step = "Fit each stump to the training residuals, and use it to update both sets of predictions."
    returns = Value("a list of mean squared errors, one for the start and one for each round")
    function = ask.function("validation_errors", validation_errors, step, returns, tools=ALL_TOOLS)
    held_out = {"X_valid": np.array([[1.0], [3.0]]), "y_valid": np.array([6.0, 11.0])}
    function.example("no rounds", **FOUR_ROWS, **held_out, rounds=0, rate=0.5)
    function.example("two rounds", **FOUR_ROWS, **held_out, rounds=2, rate=0.5)
    held_out = {"X_valid": np.array([[4.0, 1.0], [1.0, 6.0]]), "y_valid": np.array([7.0, 12.0])}
    function.example("two features", **TWO_FEATURES, **held_out, rounds=3, rate=0.5)
    fits = training_sets(ask.random)
    for kind, fit in fits.items():
        # The two tied cuts treat the lowest and the highest row alike, but no others.
        count = 2 if kind == "two cuts that tie exactly" else ask.random.choice([3, 5, 12])
        function.hidden(kind, **_with_held_out(ask.random, fit, count))
    function.hidden("one validation row", **_with_held_out(ask.random, fits["one feature"], count=1))

    @function.mistake("no_round_zero", "You left out the first entry. Record the error of the start before the loop.")
    def from_round_1(X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float) -> ndarray:
        return _curve(np.mean(y), X, y, X_valid, y_valid, rounds, rate)[1:]

    @function.mistake(
        "validation_mean",
        "You started the held-out rows at their own mean. Start them at the mean of the training responses.",
    )
    def from_own_mean(X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float) -> ndarray:
        return _curve(np.mean(y_valid), X, y, X_valid, y_valid, rounds, rate)

    @function.mistake(
        "training_error", "You measured the errors on the training rows. Measure them on the held-out rows."
    )
    def on_training(X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float) -> ndarray:
        return _curve(np.mean(y), X, y, X, y, rounds, rate)

    @function.mistake("sum_not_mean", "You returned sums of squared errors. Return their means.")
    def sums(X: ndarray, y: ndarray, X_valid: ndarray, y_valid: ndarray, rounds: int, rate: float) -> ndarray:
        return len(y_valid) * _curve(np.mean(y), X, y, X_valid, y_valid, rounds, rate)

    ask.hints(
        "Keep two arrays of predictions, one for each set of rows. Both begin at the mean of the training responses.",
        "Record the error once before the loop. Each round, fit one stump, add it to both arrays, and record again.",
    )
    ask.solution(
        "Each stump is fitted to the training residuals alone. It is then added to both sets "
        "of predictions. One run gives the whole curve, since the model after m rounds is the first m trees."
    )
