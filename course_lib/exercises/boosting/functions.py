"""Write the function: prediction, boosting itself, the validation curve and early stopping."""

from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.exercises.boosting import bugs
from course_lib.reference.boosting import Boosted, boost, early_stop, stage_errors, stages
from course_lib.reference.splits import split_scores
from course_lib.toolkit import ALL_TOOLS
from course_lib.tree import Leaf, Split, Tree

ONE_FOR_EACH_ROW = Value("an array with one prediction for each row")
TOOLS = "You may call `fit_tree` and `tree_predictions`, or write your own stump, but not scikit-learn itself."


def _random_tree(random: Random, features: int, depth: int) -> Tree:
    if depth == 0:
        return Leaf(random.randint(-40, 40) / 4)
    test = (random.randrange(features), random.randint(1, 8))
    return Split(test, _random_tree(random, features, depth - 1), _random_tree(random, features, depth - 1))


def _hidden_models(random: Random) -> list[Case]:
    def case(kind: str, trees: int, depth: int = 1, rows: int = 6, features: int = 2) -> Case:
        return Case(
            kind,
            start=random.randint(50, 200) + 0.5,
            trees=[_random_tree(random, features, depth) for _ in range(trees)],
            rate=random.choice([0.05, 0.2, 0.3, 0.75]),
            X=np.array([[float(random.randint(0, 9)) for _ in range(features)] for _ in range(rows)]),
        )

    return [
        each
        for _ in range(2)
        for each in (
            case("one tree", trees=1),
            case("several stumps", trees=5),
            case("deeper trees", trees=3, depth=2, features=3),
            case("a single row", trees=3, rows=1),
            case("no trees", trees=0),
        )
    ]


STUMPS = [Split((0, 2.5), Leaf(-4.0), Leaf(6.0)), Split((0, 1.5), Leaf(-2.0), Leaf(1.0))]

PREDICT = FunctionExercise(
    id="write_predict",
    title="Predict with a boosted model",
    name="boosted_predictions",
    tools=ALL_TOOLS,
    question=(
        "Write `boosted_predictions(start, trees, rate, X)`. `start` is the starting prediction, `trees` is a list of "
        "fitted trees whose leaves are not yet shrunk, `rate` is the learning rate, and `X` is a 2-D array with a row "
        "for each case. Return an array with the model's prediction for each row, even if the list of trees is empty. "
        "You may call `tree_predictions(tree, X)`."
    ),
    reference=lambda start, trees, rate, X: stages(Boosted(start, trees, rate), X)[-1],
    returns=ONE_FOR_EACH_ROW,
    examples=[
        Case("one tree", start=10.0, trees=STUMPS[:1], rate=0.5, X=np.array([[1.0], [3.0]])),
        Case("two stumps", start=10.0, trees=STUMPS, rate=0.25, X=np.array([[1.0], [2.0], [3.0]])),
        Case("no trees", start=7.5, trees=[], rate=0.5, X=np.array([[1.0, 4.0], [3.0, 2.0], [5.0, 0.0]])),
    ],
    hidden=_hidden_models,
    mistakes=[
        Mistake("no_shrinkage", "That is what adding each tree in full gives.", bugs.unshrunk_prediction),
        Mistake("averaged", "That averages the trees, as a forest would. Boosting adds.", bugs.averaged_prediction),
        Mistake("start_left_out", "That is the corrections without the start.", bugs.prediction_without_start),
        Mistake("last_tree_only", "Each tree replaces the earlier ones' work there.", bugs.prediction_from_last_tree),
    ],
    step="Begin with the start for every row, and add one shrunken tree at a time.",
    hints=[
        "`np.full(len(X), start)` is the model before any tree. It is also the answer when there are no trees.",
        "Loop over the trees. Each one adds `rate` times its own predictions to the running total.",
    ],
    solution="Keep a running prediction for each row. It begins at the start, and each tree adds its shrunken leaf.",
)


def has_clear_splits(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> bool:
    """Whether every round has one best split, by a margin that no rounding error could overturn."""
    for predictions in stages(boost(X, y, rounds, rate), X)[:-1]:
        scores = np.sort(np.concatenate([split_scores(column, y - predictions)[1] for column in X.T]))
        if len(scores) < 2 or scores[1] - scores[0] <= 1e-4 * scores[-1] + 1e-6:
            return False
    return True


def _training_rows(
    random: Random, rounds: int, rate: float, features: int = 1, repeats: bool = False, whole: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    rows = 9
    while True:
        columns = [
            random.choices(range(4), k=rows) if repeats else random.sample(range(-10, 30), rows)
            for _ in range(features)
        ]
        X = np.array(columns, dtype=float).T
        y = np.array([random.randint(1, 60) if whole else random.randint(-200, 600) / 10 for _ in range(rows)])
        if has_clear_splits(X, y, rounds, rate):
            return X, y


def _hidden_fits(random: Random) -> list[Case]:
    def case(kind: str, rounds: int, features: int = 1, repeats: bool = False, whole: bool = False) -> Case:
        rate = random.choice([0.1, 0.3, 0.6])
        X, y = _training_rows(random, rounds, rate, features, repeats, whole)
        return Case(kind, X=X, y=y, rounds=rounds, rate=rate)

    return [
        *(case("one round", 1) for _ in range(2)),
        *(case("several rounds", rounds) for rounds in (3, 7)),
        *(case("several features", 4, features=3) for _ in range(2)),
        *(case("repeated feature values", 3, features=2, repeats=True) for _ in range(2)),
        *(case("whole-number responses", 2, whole=True) for _ in range(2)),
        case("no rounds", 0),
    ]


FOUR_ROWS = np.array([[1.0], [2.0], [3.0], [4.0]])
FOUR_RESPONSES = np.array([1.0, 7.0, 14.0, 18.0])
TWO_FEATURES = np.array([[1.0, 5.0], [2.0, 1.0], [2.0, 6.0], [3.0, 2.0], [4.0, 5.0]])
FIVE_RESPONSES = np.array([9, 2, 14, 8, 19])

BOOST = FunctionExercise(
    id="write_boost",
    title="Boost",
    name="boost_stumps",
    tools=ALL_TOOLS,
    question=(
        "Write `boost_stumps(X, y, rounds, rate)`. `X` is a 2-D array with a column for each feature, and `y` is an "
        "array of responses, which may be whole numbers. Start at the mean, and boost stumps for squared error for "
        "`rounds` rounds (perhaps 0) with learning rate `rate`. Return an array with the final prediction for each "
        f"training row.\n\n{TOOLS} Feature values may repeat, but no two splits will tie for best."
    ),
    reference=lambda X, y, rounds, rate: stages(boost(X, y, rounds, rate), X)[-1],
    returns=ONE_FOR_EACH_ROW,
    examples=[
        Case("no rounds", X=FOUR_ROWS, y=FOUR_RESPONSES, rounds=0, rate=0.5),
        Case("one round", X=FOUR_ROWS, y=FOUR_RESPONSES, rounds=1, rate=0.5),
        Case("two rounds", X=FOUR_ROWS, y=FOUR_RESPONSES, rounds=2, rate=0.5),
        Case("two features and whole-number responses", X=TWO_FEATURES, y=FIVE_RESPONSES, rounds=3, rate=0.5),
    ],
    hidden=_hidden_fits,
    mistakes=[
        Mistake("stale_residuals", "Every stump there is fitted to the first residuals. Refresh them inside the loop.",
                bugs.boost_on_stale_residuals),
        Mistake("fits_responses", "That is what fitting each stump to `y` gives. Fit it to the residuals.",
                bugs.boost_on_responses),
        Mistake("no_shrinkage", "That is what adding each stump in full gives.", bugs.boost_without_shrinkage),
        Mistake("starts_at_zero", "That is what starting at zero gives. Start at the mean.", bugs.boost_from_zero),
        Mistake("sign_reversed", "That is what residuals of prediction minus `y` give.", bugs.boost_backwards),
        Mistake("full_trees", "That is what fully grown trees give. A stump has `max_depth=1`.", bugs.boost_full_trees),
    ],
    step="Each round: find the residuals, fit a stump to them, and add its shrunken predictions.",
    hints=[
        "The one thing that passes from round to round is an array of current predictions, one for each row.",
        "Begin with `np.full(len(y), np.mean(y))`. Avoid `np.full_like`, which may cut the mean to a whole number.",
        "Inside the loop, give `fit_tree` the residuals in place of `y`, with `max_depth=1`. Then `tree_predictions` "
        "gives the correction to shrink and add.",
    ],
    solution=(
        "The loop is the table that you kept by hand. The residuals are worked out inside it, so that each stump "
        "sees what all the earlier ones have left."
    ),
)  # fmt: skip


def _curve(X: np.ndarray, y: np.ndarray, X_valid: np.ndarray, y_valid: np.ndarray, rounds: int, rate: float) -> list:
    return stage_errors(boost(X, y, rounds, rate), X_valid, y_valid).tolist()


def _hidden_curves(random: Random) -> list[Case]:
    def case(kind: str, rounds: int, features: int = 1, held_out: int = 5) -> Case:
        rate = random.choice([0.1, 0.3, 0.6])
        X, y = _training_rows(random, rounds, rate, features)
        # Only values seen in training, so that every threshold in a gap sends these rows the same way.
        X_valid = np.array([random.choices(column.tolist(), k=held_out) for column in X.T]).T
        y_valid = np.array([random.randint(-200, 600) / 10 for _ in range(held_out)])
        return Case(kind, X=X, y=y, X_valid=X_valid, y_valid=y_valid, rounds=rounds, rate=rate)

    return [
        *(case("one round", 1) for _ in range(2)),
        *(case("several rounds", rounds, held_out=12) for rounds in (3, 6)),
        *(case("several features", 3, features=3) for _ in range(2)),
        case("one validation row", 2, held_out=1),
        case("no rounds", 0),
    ]


HELD_OUT = {"X_valid": np.array([[1.0], [3.0]]), "y_valid": np.array([6.0, 11.0])}

CURVE = FunctionExercise(
    id="write_curve",
    title="The validation curve",
    name="validation_errors",
    tools=ALL_TOOLS,
    question=(
        "Write `validation_errors(X, y, X_valid, y_valid, rounds, rate)`. Boost stumps on the training arrays `X` and "
        "`y`, starting at the mean, for `rounds` rounds (perhaps 0) with learning rate `rate`. Return a list of "
        "`rounds + 1` numbers: the mean squared error on the held-out arrays `X_valid` and `y_valid` after 0, 1, 2, "
        f"... rounds. The held-out rows must play no part in the fitting.\n\n{TOOLS} No two splits will tie for best."
    ),
    reference=_curve,
    returns=Value("a list of mean squared errors, one for the start and one for each round"),
    examples=[
        Case("no rounds", X=FOUR_ROWS, y=FOUR_RESPONSES, **HELD_OUT, rounds=0, rate=0.5),
        Case("two rounds", X=FOUR_ROWS, y=FOUR_RESPONSES, **HELD_OUT, rounds=2, rate=0.5),
        Case("two features", X=TWO_FEATURES, y=FIVE_RESPONSES, X_valid=np.array([[4.0, 1.0], [1.0, 6.0]]),
             y_valid=np.array([7.0, 12.0]), rounds=3, rate=0.5),
    ],
    hidden=_hidden_curves,
    mistakes=[
        Mistake("no_round_zero", "The first entry is missing: the error of the start alone.",
                bugs.curve_without_round_zero),
        Mistake("validation_mean", "That starts the held-out rows at their own mean, which the model cannot know.",
                bugs.curve_from_validation_mean),
        Mistake("training_error", "Those are the errors on the training rows.", bugs.curve_of_training_error),
        Mistake("sum_not_mean", "Those are sums of squared errors. Return their means.", bugs.curve_of_sums),
    ],
    step="Fit each stump to the training residuals, and use it to update both sets of predictions.",
    hints=[
        "Keep two arrays of predictions, one for each set of rows. Both begin at the mean of the training responses.",
        "Record the error once before the loop. Each round, fit one stump, add it to both arrays, and record again.",
    ],
    solution=(
        "The held-out rows ride along: each stump is fitted to the training residuals alone, and then moves both sets "
        "of predictions. One run gives the whole curve, since the model after m rounds is the first m trees."
    ),
)  # fmt: skip


def _hidden_stops(random: Random) -> list[Case]:
    def case(kind: str, patience: int, pattern: str) -> Case:
        """After round 0, each letter is a round: b sets a new best, m misses it, t ties with it."""
        errors = [float(random.randint(150, 200))]
        for letter in pattern:
            errors.append(min(errors) + {"b": -1, "m": 1, "t": 0}[letter] * random.randint(1, 30) / 4)
        return Case(kind, errors=errors, patience=patience)

    cases = []
    for patience in (1, 2, 3, 4):
        descent, stumble = "b" * random.randint(1, 4), "m" * (patience - 1)
        cases += [
            case("errors that fall and then rise", patience, descent + "m" * (patience + 2)),
            case("stumbles shorter than the patience", patience, descent + (stumble + "b") * 3 + "m" * patience),
            case("a better round that comes too late", patience, descent + "m" * patience + "bb"),
            case("a tie with the best error", patience, descent + stumble + "tbm"),
            case("a list that ends before the patience does", patience, descent + stumble),
            case("no round that helps", patience, "m" * (2 * patience - 2)),
        ]
    return cases


STOP = FunctionExercise(
    id="write_stop",
    title="Early stopping",
    name="rounds_to_keep",
    question=(
        "Write `rounds_to_keep(errors, patience)`. `errors` is a list of one or more numbers, where `errors[m]` is the "
        "validation error after m rounds, and `patience` is 1 or more. Read the list in order, and stop once "
        "`patience` rounds in a row have failed to beat the best error so far, or when the list ends. A tie does not "
        "beat it. Return the round with the best error that you saw, which may be 0."
    ),
    reference=lambda errors, patience: early_stop(errors, patience)[0],
    returns=Value("a whole number of rounds"),
    examples=[
        Case("errors that fall and then rise", errors=[9, 6, 4, 5, 7], patience=2),
        Case("two short stumbles", errors=[9, 6, 7, 5, 6, 4, 8], patience=2),
        Case("a better round that comes too late", errors=[9, 6, 8, 7, 3], patience=2),
        Case("a tie with the best error", errors=[9, 6, 6, 7], patience=3),
        Case("no round that helps", errors=[5, 6], patience=1),
    ],
    hidden=_hidden_stops,
    mistakes=[
        Mistake("looks_ahead", "That is the best round in the whole list, even one that comes after stopping.",
                bugs.keep_lowest_of_all),
        Mistake("keeps_all_run", "That is the round at which boosting stops. Go back to the best one.",
                bugs.keep_last_round_run),
        Mistake("tie_counts", "That treats a tie as an improvement.", bugs.keep_latest_tie),
        Mistake("count_not_reset", "That counts all the misses. A new best sets the count back to zero.",
                bugs.keep_without_resetting),
        Mistake("one_too_many", "That waits one round more than the patience allows.", bugs.keep_after_extra_round),
    ],
    step="Compare each error with the best so far, not with the one before it.",
    hints=[
        "Remember one thing as you go: the number of the best round so far. It begins at 0.",
        "The current round minus the best round is the number of misses in a row. Leave the loop when it reaches "
        "the patience.",
    ],
    solution=(
        "Remember the best round so far. The distance from it to the current round counts the misses in a row, and "
        "falls back to zero by itself when a round is strictly better."
    ),
)  # fmt: skip

FUNCTIONS = [PREDICT, BOOST, CURVE, STOP]
