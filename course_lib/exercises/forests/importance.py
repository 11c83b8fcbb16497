"""How much a feature matters: by the Q that its splits remove, and by the cost of shuffling it."""

from random import Random

import numpy as np
from numpy import ndarray

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.forests.fitted_trees import fit_three_splits
from course_lib.exercises.forests.random_tables import random_features, random_responses, random_samples
from course_lib.exercises.recurring.forests import credit_for, importance_mistakes
from course_lib.exercises.recurring.hidden_fits import shown
from course_lib.exercises.recurring.inputs import rescaled
from course_lib.reference import forests
from course_lib.toolkit import ALL_TOOLS, tree_predictions
from course_lib.tree import Leaf, Split, Tree


@exercise("Read an importance table", minutes=3)
def read_importance(ask: Ask) -> None:
    scores: Data = {
        "feature": ["advert number", "distance to the centre", "floor area", "carpet area", "has a lift"],
        "impurity importance": [0.21, 0.35, 0.2, 0.19, 0.05],
        "permutation importance": [0, 41, 12, 11, 9],
    }
    ask.question(
        "A forest of fully grown trees predicts the price of flats. Permutation importance is measured on "
        f"held-out rows.{table(scores)}"
        "Why does the advert number have so much impurity importance (`advert_reason`)? Floor area and carpet area "
        "are almost the same number for every flat: what follows about their scores (`area_reason`)?"
    )
    predicts = "It helps to predict the price of new flats"
    fits_noise = "Its many thresholds let the trees fit noise in the training rows"
    larger = "Its values are larger than those of the other features"
    step = "Ask which rows each kind of importance is measured on."
    advert = ask.answer("advert_reason", Choice([predicts, fits_noise, larger]), fits_noise, step)
    advert.mistake(
        "predicts",
        predicts,
        "You said that it helps on new flats. Look at what shuffling it does to the held-out error.",
    )
    advert.mistake(
        "scale", larger, "You chose the size of its values, but a tree uses only their order. Think about its cuts."
    )

    stand_in = "Each can stand in for the other, so together they may matter much more"
    matters_less = "The size of a flat matters far less than its distance to the centre"
    drop_both = "Both can be dropped at little cost"
    step = "Ask what the forest still knows when just one of the two is shuffled."
    area = ask.answer("area_reason", Choice([stand_in, matters_less, drop_both]), stand_in, step)
    area.mistake(
        "unimportant",
        matters_less,
        "You judged size by shuffling one area at a time. Ask what the other area still tells.",
    )
    area.mistake(
        "drop_both",
        drop_both,
        "You dropped both areas, but each was scored with the other in place. Think of them together.",
    )
    ask.hints(
        "Impurity importance is earned on the training rows. Can a meaningless feature lower Q there?",
        "Shuffle floor area alone. Has the forest lost all knowledge of the flat's size?",
    )
    ask.solution(
        f"Shuffling the advert number costs nothing, so it says nothing about new flats. {final(fits_noise)}.",
        f"The two areas share the splits, and shuffling one leaves the other. {final(stand_in)}. To find out, "
        "shuffle both at once.",
    )


@exercise("Share out the credit", minutes=4, draw=shown(fit_three_splits))
def own_importance(ask: Ask, features: list[str], node_q: list[int], true_q: list[int], false_q: list[int]) -> None:
    falls = [q - true - false for q, true, false in zip(node_q, true_q, false_q, strict=True)]
    for_age, total = credit_for("age", features, falls), sum(falls)
    nodes = ["root", "root's True child", "root's False child"]
    children = {"Q of its True child": true_q, "Q of its False child": false_q}
    ask.question(
        "A regression tree has three splits. A node's $Q$ is the sum of squared errors that it would make as a leaf."
        + table({"node": nodes, "splits on": features, "its Q": node_q, **children})
        + "What is the impurity importance of age, scaled so that the two features' importances add to 1 "
        "(`own_age_importance`)?"
    )
    step = "Find each split's fall in Q. The three should add to the root's Q minus that of the four leaves."
    share = ask.number("own_age_importance", for_age / total, step)
    share.mistakes(importance_mistakes("age", features, node_q, falls))
    share.mistake("unscaled", for_age, "You gave the total fall for age. Divide it by the total of all the falls.")
    share.mistake("other_feature", 1 - share.value, "You gave the share of income. Use the splits on age.")
    ask.hints(
        "A split's fall is its node's Q minus the Q of both children.",
        "Add the falls of the splits on age, and divide by the falls of all three splits.",
    )
    ask.solution(
        f"Each node's Q minus its children's gives falls of {listed(falls)}, which add to {total}. "
        f"Age earns {for_age} of that, so its importance is {for_age} / {total} = {final(share.value)}."
    )


def _draw_shuffle(random: Random) -> Data | None:
    low = random.randint(4, 9)
    high = low + random.randint(3, 7)
    x = random.sample(range(1, 10), 4)
    shuffled = random.sample(x, 4)
    if all((before <= 5) == (after <= 5) for before, after in zip(x, shuffled, strict=True)):
        return None
    y = [(low if value <= 5 else high) + random.randint(-2, 2) for value in x]
    return {"x": x, "shuffled_x": shuffled, "y": y, "true_leaf": low, "false_leaf": high}


@exercise("Shuffle a column", minutes=4, draw=_draw_shuffle)
def own_shuffle(ask: Ask, x: list[int], shuffled_x: list[int], y: list[int], true_leaf: int, false_leaf: int) -> None:
    before = [true_leaf if value <= 5 else false_leaf for value in x]
    after = [true_leaf if value <= 5 else false_leaf for value in shuffled_x]
    error_before, error_after = forests.prediction_error(y, before), forests.prediction_error(y, after)
    gap = forests.prediction_error(before, after)
    ask.question(
        f"A tree predicts {true_leaf} if $x \\le 5$, and {false_leaf} otherwise. Here are four held-out rows, "
        "with one shuffle of their $x$ column."
        + table({"y": y, "x": x, "x after the shuffle": shuffled_x})
        + "What is the permutation importance of $x$ on this shuffle, as a rise in mean squared error (`own_rise`)?"
    )
    rise = ask.number("own_rise", error_after - error_before, "Find the mean squared error twice, against the same y.")
    rise.mistake("no_baseline", error_after, "You gave the error after the shuffle. Subtract the error before it.")
    rise.mistake(
        "total", len(y) * rise.value, "You gave the rise in the total squared error. Divide by the number of rows."
    )
    rise.mistake("reversed", -rise.value, "You subtracted in the wrong order. Start from the error after the shuffle.")
    rise.mistake("against_predictions", gap, "You compared the new predictions with the old ones. Compare each with y.")
    rise.mistake("y_shuffled_too", 0, "You found no rise, as if y had moved with x. Keep y in its place.")
    ask.hints(
        "Predict the four rows from the true x, and again from the shuffled x.",
        "Score both sets of predictions against y, and subtract the error before from the error after.",
    )
    ask.solution(
        f"The responses are {listed(y)}. Before the shuffle the tree predicts {listed(before)}, with mean "
        f"squared error {num(error_before)}. After it the stump predicts {listed(after)}, with "
        f"{num(error_after)}. The rise is {final(rise.value)}."
    )


def forest_error(trees: list[Tree], X: ndarray, y: ndarray) -> float:
    return float(np.mean((y - np.mean([tree_predictions(tree, X) for tree in trees], axis=0)) ** 2))


def with_column_shuffled(X: ndarray, feature: int, order: ndarray) -> ndarray:
    shuffled = X.copy()
    shuffled[:, feature] = X[order, feature]
    return shuffled


def _hidden(random: Random, n_trees: int, sign: int, columns: int = 2) -> Data:
    """`sign` is that of the rise. For 0, the shuffled column is one that the trees were not grown on."""
    while True:
        X, y = random_features(random, 8, columns), random_responses(random, 8)
        trees = forests.bag(X[:, :-1] if sign == 0 else X, y, random_samples(random, 8, n_trees), max_depth=2)
        feature = columns - 1 if sign == 0 else random.randrange(columns)
        order = np.array(random.sample(range(8), 8))
        if sign < 0:
            y = random_responses(random, 8)
        if np.sign(round(forests.permutation_rise(trees, X, y, feature, order), 3)) == sign:
            return {"trees": trees, "X": X, "y": y, "feature": feature, "order": order}


def _hidden_inputs(random: Random) -> dict[str, Data]:
    plain = _hidden(random, n_trees=3, sign=1)
    inputs = {
        "a single tree": _hidden(random, n_trees=1, sign=1),
        "one feature": _hidden(random, n_trees=4, sign=1, columns=1),
        "many features": _hidden(random, n_trees=3, sign=1, columns=4),
        "a feature that no tree uses": _hidden(random, n_trees=2, sign=0),
        "a shuffle that lowers the error": _hidden(random, n_trees=2, sign=-1),
        "an order that moves nothing": plain | {"order": np.arange(8)},
        "a forest with no error before the shuffle": plain | {"y": forests.forest_predict(plain["trees"], plain["X"])},
    }
    line = random_features(random, 8, 1)
    order = np.roll(np.argsort(line[:, 0]), 3)[np.argsort(np.argsort(line[:, 0]))]  # moves each value by three ranks
    samples = np.vstack([np.arange(8), np.arange(8), random_samples(random, 8, 1)])
    for kind, X in rescaled(line).items():
        y = rescaled(line[:, 0] + 1)[kind]
        inputs[kind] = {"trees": forests.bag(X, y, samples, max_depth=2), "X": X, "y": y, "feature": 0, "order": order}
    return inputs


@exercise("Permutation importance", minutes=10)
def write_importance(ask: Ask) -> None:
    ask.question("""
Write `permutation_rise(trees, X, y, feature, order)`. `trees` is a list of regression trees, and the forest predicts
the mean of their predictions. Return its mean squared error on the arrays `X` and `y` after one column of `X` is
shuffled, minus its mean squared error before. The result may be zero or negative.

`feature` is the number of that column. The shuffle is given to you: row `i` takes its value of the feature from row
`order[i]`. The other columns and `y` are not shuffled. Use the ready-made `tree_predictions(tree, X)`, which gives an
array with one tree's prediction for each row of `X`.
""")
    step = "Print `X` and your shuffled table side by side. They should differ in one column only."
    function = ask.function("permutation_rise", forests.permutation_rise, step, tools=ALL_TOOLS)
    stumps = [Split((0, 2.5), Leaf(3.0), Leaf(9.0)), Split((1, 0.5), Leaf(1.0), Leaf(7.0))]
    X, y, order = np.array([[1.0, 0.0], [2.0, 1.0], [4.0, 1.0]]), np.array([2.0, 4.0, 10.0]), np.array([2, 0, 1])
    function.example("one stump, shuffling its feature", trees=stumps[:1], X=X, y=y, feature=0, order=order)
    function.example("one stump, shuffling the other feature", trees=stumps[:1], X=X, y=y, feature=1, order=order)
    function.example("two stumps", trees=stumps, X=X, y=y, feature=0, order=order)
    for kind, arguments in _hidden_inputs(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake("no_baseline", "You returned the error after the shuffle. Subtract the error before it.")
    def no_baseline(trees: list[Tree], X: ndarray, y: ndarray, feature: int, order: ndarray) -> float:
        return forest_error(trees, with_column_shuffled(X, feature, order), y)

    @function.mistake("every_column", "You moved whole rows of `X`. Move one column only.")
    def every_column(trees: list[Tree], X: ndarray, y: ndarray, feature: int, order: ndarray) -> float:
        return forest_error(trees, X[order], y) - forest_error(trees, X, y)

    @function.mistake("tree_by_tree", "You scored the trees one at a time. Average their predictions first.")
    def tree_by_tree(trees: list[Tree], X: ndarray, y: ndarray, feature: int, order: ndarray) -> float:
        shuffled = with_column_shuffled(X, feature, order)
        return float(np.mean([forest_error([tree], shuffled, y) - forest_error([tree], X, y) for tree in trees]))

    ask.hints(
        "You need the forest's mean squared error twice, so a small inner function will help.",
        "`shuffled = X` makes no copy, but `X.copy()` does. `X[order, feature]` is the column in its new order.",
    )
    ask.solution(
        "Copy `X`, overwrite one column with its own values in the given order, and score the same forest on "
        "both tables against the same `y`. Nothing is refitted."
    )
