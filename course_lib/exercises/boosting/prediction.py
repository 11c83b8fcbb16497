"""Predicting with a boosted model: the start, plus the rate times a leaf from each tree."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, num
from course_lib.exercises.boosting.fitted_models import fit_three_trees
from course_lib.exercises.boosting.notation import added, model_text
from course_lib.exercises.recurring.boosted_models import STRICT_TEST, prediction_mistakes
from course_lib.exercises.recurring.hidden_fits import shown
from course_lib.exercises.recurring.inputs import NEAR, rescaled, uniform
from course_lib.reference.boosting import Boosted, stages
from course_lib.reference.growing import predict_row
from course_lib.toolkit import ALL_TOOLS, tree_predictions
from course_lib.tree import Feature, Leaf, Split, Tree

THREE_TREES = [
    Split("age <= 5", Leaf(-12), Split("hours <= 30", Leaf(6), Leaf(20))),
    Split("hours <= 40", Split("age <= 2", Leaf(-15), Leaf(-4)), Leaf(13)),
    Split("age <= 8", Split("hours <= 20", Leaf(-9), Leaf(7)), Leaf(16)),
]


def _route(tree: Tree, row: dict[Feature, float]) -> str:
    if isinstance(tree, Leaf):
        return f"so the leaf is {num(tree.prediction)}"
    passes = row[tree.feature] <= tree.threshold
    return f"`{tree.feature} <= {num(tree.threshold)}` is {passes}, {_route(tree.true if passes else tree.false, row)}"


@exercise(
    "One row through three trees",
    minutes=3,
    data={"start": 40, "rate": 0.1, "trees": THREE_TREES, "row": {"age": 7, "hours": 40}},
)
@exercise("Follow your row", id="own_row", minutes=3, draw=shown(fit_three_trees))
def follow_row(ask: Ask, start: int, rate: float, trees: list[Tree], row: dict[Feature, float]) -> None:
    leaves = [predict_row(tree, row) for tree in trees]
    prediction = start + rate * sum(leaves)
    nudged = {feature: value + 0.01 for feature, value in row.items()}  # goes where `<` would send the row
    strict_leaves, shrunk = [predict_row(tree, nudged) for tree in trees], [rate * leaf for leaf in leaves]
    features = " and ".join(f"{feature} = {value}" for feature, value in row.items())
    ask.question(
        model_text(start, rate, trees),
        f"A new row has {features}. List the leaf value that it reaches in each tree, in order (`{ask.id}_leaves`), "
        f"and give the model's prediction (`{ask.id}_prediction`).",
    )

    step, note = "Send the same row down each tree from its root.", "a list of three numbers, one for each tree"
    reached = ask.answer(f"{ask.id}_leaves", ListOf(Number()), leaves, step, note)
    reached.mistake("strict_test", strict_leaves, STRICT_TEST)
    reached.mistake(
        "already_shrunk", shrunk, "You multiplied by the learning rate. Give the leaf values before shrinking."
    )

    predicted = ask.number(f"{ask.id}_prediction", prediction, "Add the leaves, shrink the total, add the start.")
    predicted.follows("start + rate * np.sum(leaves)", leaves=reached, start=start, rate=rate)
    predicted.mistakes(prediction_mistakes(start, rate, leaves, strict_leaves))

    ask.hints(
        "Every tree sees the same row, unchanged, and gives it one leaf value. Take care where a value equals "
        "a threshold.",
        "The prediction is start + rate × (the sum of the leaf values).",
    )
    ask.solution(
        "\n".join(f"- Tree {number}: {_route(tree, row)}." for number, tree in enumerate(trees, 1)),
        f"The leaves are {final(leaves)}, and the prediction is "
        f"{start} + {rate} × ({added(leaves)}) = {final(prediction)}.",
    )


def _random_tree(random: Random, values: np.ndarray, features: int, depth: int) -> Tree:
    """Its thresholds and leaves are among `values`."""
    if depth == 0:
        return Leaf(random.choice(values.tolist()))
    test = (random.randrange(features), random.choice(values.tolist()))
    true, false = (_random_tree(random, values, features, depth - 1) for _ in range(2))
    return Split(test, true, false)


def _model_and_rows(
    random: Random, values: np.ndarray, trees: int = 3, depth: int = 1, rows: int = 6, features: int = 2
) -> Data:
    return {
        "start": random.choice(values.tolist()),
        "trees": [_random_tree(random, values, features, depth) for _ in range(trees)],
        "rate": random.choice([0.05, 0.2, 0.3, 0.75]),
        "X": np.array([random.choices(values.tolist(), k=features) for _ in range(rows)]),
    }


def _around_a_threshold(random: Random) -> Data:
    start, threshold, true, false = uniform(random, 4).tolist()
    X = threshold + np.array([[-NEAR], [0], [NEAR]])
    return {"start": start, "trees": [Split((0, threshold), Leaf(true), Leaf(false))], "rate": 1.0, "X": X}


def boosted_predictions(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
    return stages(Boosted(start, trees, rate), X)[-1]


@exercise("Predict with a boosted model", minutes=6)
def write_predict(ask: Ask) -> None:
    ask.question(
        "Write `boosted_predictions(start, trees, rate, X)`. `start` is the starting prediction, `trees` is a list of "
        "fitted trees whose leaves are not yet shrunk, `rate` is the learning rate, and `X` is a 2-D array with a row "
        "for each case. Return an array with the model's prediction for each row, even if the list of trees is empty. "
        "You may call the ready-made `tree_predictions(tree, X)`, which returns an array with one tree's leaf value "
        "for each row."
    )
    step = "Begin with the start for every row, and add one shrunken tree at a time."
    returns = Value("an array with one prediction for each row")
    function = ask.function("boosted_predictions", boosted_predictions, step, returns, tools=ALL_TOOLS)
    stumps = [Split((0, 2.5), Leaf(-4.0), Leaf(6.0)), Split((0, 1.5), Leaf(-2.0), Leaf(1.0))]
    function.example("one tree", start=10.0, trees=stumps[:1], rate=0.5, X=np.array([[1.0], [3.0]]))
    function.example("two stumps", start=10.0, trees=stumps, rate=0.25, X=np.array([[1.0], [2.0], [3.0]]))
    function.example("no trees", start=7.5, trees=[], rate=0.5, X=np.array([[1.0, 4.0], [3.0, 2.0], [5.0, 0.0]]))
    random, values = ask.random, uniform(ask.random, 12)
    function.hidden("one tree and one feature", **_model_and_rows(random, values, trees=1, features=1))
    function.hidden("many stumps", **_model_and_rows(random, values, trees=12))
    function.hidden("deeper trees", **_model_and_rows(random, values, depth=3, rows=20, features=5))
    function.hidden("trees that are a single leaf", **_model_and_rows(random, values, depth=0))
    function.hidden("a single row", **_model_and_rows(random, values, rows=1))
    function.hidden("no trees", **_model_and_rows(random, values, trees=0))
    function.hidden("values at and near a threshold", **_around_a_threshold(random))
    for kind, scaled in rescaled(values).items():
        function.hidden(kind, **_model_and_rows(random, scaled))

    @function.mistake("no_shrinkage", "You added each tree in full. Multiply its predictions by `rate`.")
    def unshrunk(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), start) + sum(tree_predictions(tree, X) for tree in trees)

    @function.mistake("averaged", "You averaged the trees, as a forest does. Add them instead.")
    def averaged(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), start) + rate * sum(tree_predictions(tree, X) for tree in trees) / max(len(trees), 1)

    @function.mistake("start_left_out", "You returned only the corrections. Add them to `start`.")
    def without_start(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
        return np.zeros(len(X)) + rate * sum(tree_predictions(tree, X) for tree in trees)

    @function.mistake(
        "last_tree_only", "You kept only the last tree's correction. Add each correction to a running total."
    )
    def from_last_tree(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
        predictions = np.full(len(X), start)
        for tree in trees:
            predictions = start + rate * tree_predictions(tree, X)
        return predictions

    ask.hints(
        "`np.full(len(X), start)` is the model before any tree. It is also the answer when there are no trees.",
        "Loop over the trees. Each one adds `rate` times its own predictions to the running total.",
    )
    ask.solution(
        "Keep a running prediction for each row. It begins at the start, and each tree adds its shrunken leaf."
    )
