"""Partial dependence and exact Shapley values, as functions of a tree."""

from collections.abc import Sequence
from functools import partial
from math import factorial
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, exercise
from course_lib.exercises.recurring.inputs import rescaled, uniform
from course_lib.reference import explaining_models as reference
from course_lib.reference.growing import predict
from course_lib.tree import Leaf, Split, Tree

TOOLS = ("tree_predictions",)
MAY_CALL = "You may call `tree_predictions(tree, X)`, which returns the tree's prediction for each row of `X`."
COSTS = Split((0, 25), Split((1, 10), Leaf(6.0), Leaf(12.0)), Split((1, 10), Leaf(3.0), Leaf(5.0)))
DRIVERS = np.array([[20.0, 5], [24, 15], [35, 8], [50, 6], [60, 20]])


def _full_tree(X: np.ndarray, features: Sequence[int], leaves: np.ndarray) -> Tree:
    """Every route tests all these features, so they all interact. Each threshold is a value that some row has."""
    if not features:
        return Leaf(float(leaves[0]))
    threshold = np.sort(X[:, features[0]])[(len(X) - 1) // 2]
    true, false = (_full_tree(X, features[1:], half) for half in np.split(leaves, 2))
    return Split((features[0], threshold), true, false)


def _trees_and_rows(random: Random) -> dict[str, tuple[Tree, np.ndarray]]:
    def draw(rows: int, columns: int, tested: Sequence[int]) -> tuple[Tree, np.ndarray]:
        X = np.column_stack([uniform(random, rows) for _ in range(columns)])
        return _full_tree(X, tested, uniform(random, 2 ** len(tested))), X

    tree, X = draw(7, 3, [2, 0, 1])
    leaves = rescaled(uniform(random, 8))
    return {
        "one feature": draw(5, 1, [0]),
        "two features": draw(7, 2, [1, 0]),
        "four features and many rows": draw(31, 4, random.sample(range(4), 4)),
        "a feature that the tree never tests": draw(7, 3, [1, 0]),
        "a tree that is one leaf": draw(4, 2, []),
        "one row": draw(1, 3, [0, 1, 2]),
        "repeated rows": (tree, np.repeat(X[np.argsort(X[:, 0])], [5, 1, 1, 1, 1, 1, 2], axis=0)),
        **{kind: (_full_tree(scaled, [0, 2, 1], leaves[kind]), scaled) for kind, scaled in rescaled(X).items()},
    }


def dependence_curve(tree: Tree, X: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
    return reference.partial_dependence(partial(predict, tree), X, feature, grid)


@exercise("Partial dependence", minutes=8)
def write_dependence(ask: Ask) -> None:
    ask.question(
        "Write `dependence_curve(tree, X, feature, grid)`. `tree` is a regression tree with numbered features, `X` is "
        "a 2-D array of floats with at least one row, `feature` is a column number, and `grid` is an array of values "
        "for that feature, in any order. For each value in `grid`, find the tree's mean prediction when every row of "
        f"`X` takes that value in that column. Return those means, in the order of `grid`. {MAY_CALL}"
    )
    step = "For each value, overwrite one column of a copy of X, predict, and take the mean."
    returns = Value("a list with one number for each value in the grid")
    function = ask.function("dependence_curve", dependence_curve, step, returns, tools=TOOLS)
    function.example("age, for five drivers", tree=COSTS, X=DRIVERS, feature=0, grid=np.array([22.0, 40]))
    function.example("miles, in any order", tree=COSTS, X=DRIVERS, feature=1, grid=np.array([15.0, 4, 10]))
    for kind, (tree, X) in _trees_and_rows(ask.random).items():
        feature = 0 if kind == "two features" else X.shape[1] - 1
        column = np.sort(X[:, feature])
        middle, size = column[(len(X) - 1) // 2], np.abs(column).max()
        grid = np.array([column[-1] + size, middle, middle + size * 2.0**-16, column[0] - size, middle])
        function.hidden(kind, tree=tree, X=X, feature=feature, grid=grid)
    function.hidden("a grid with one value", tree=tree, X=X, feature=1, grid=X[:1, 1])

    @function.mistake("average_row", "You predicted for one average row. Predict for every row, and then average.")
    def average_row(tree: Tree, X: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
        return dependence_curve(tree, X.mean(axis=0, keepdims=True), feature, grid)

    @function.mistake("first_column", "You always changed column 0. Change the column that `feature` names.")
    def first_column(tree: Tree, X: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
        return dependence_curve(tree, X, 0, grid)

    @function.mistake("total", "You added the predictions. Take their mean.")
    def total(tree: Tree, X: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
        return len(X) * dependence_curve(tree, X, feature, grid)

    @function.mistake("rows_unchanged", "You predicted for the rows as they were. Predict for the changed copy.")
    def unchanged(tree: Tree, X: np.ndarray, feature: int, grid: np.ndarray) -> np.ndarray:
        return np.full(len(grid), predict(tree, X).mean())

    ask.hints(
        "Loop over the values in `grid`, and add one number to a list each time.",
        "`changed = X.copy()` makes a copy, and `changed[:, feature] = value` fills one of its columns.",
    )
    ask.solution("Each point of the curve needs one changed copy of the table, its predictions, and their mean.")


def shapley_values(tree: Tree, background: np.ndarray, row: np.ndarray) -> np.ndarray:
    return reference.shapley_values(partial(predict, tree), background, row)


@exercise("Exact Shapley values", minutes=18)
def write_shapley(ask: Ask) -> None:
    ask.question(
        "Write `shapley_values(tree, background, row)`. `tree` is a regression tree with numbered features, "
        "`background` is a 2-D array of floats with at least one row and from one to four columns, and `row` is a 1-D "
        "array with a value for each column. Return the Shapley value of each feature for `row`, in column order.",
        "The worth of a set of features is the tree's mean prediction when every background row takes `row`'s values "
        "for those features. A feature's Shapley value is the change in worth when it joins the set, averaged over "
        f"all orders of the features. `itertools.permutations(range(p))` gives all orders of `p` features. {MAY_CALL}",
    )
    step = "For each order, start from a fresh copy of the background, and reveal one feature at a time."
    returns = Value("a list with one number for each feature")
    function = ask.function("shapley_values", shapley_values, step, returns, tools=TOOLS)
    function.example("driver B", tree=COSTS, background=DRIVERS, row=DRIVERS[1])
    function.example("driver C", tree=COSTS, background=DRIVERS, row=DRIVERS[2])
    corners = np.array([[0.0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]])
    three = _full_tree(corners, [0, 1, 2], np.array([4.0, 4, 4, 4, 10, 10, 16, 64]))
    function.example("three features", tree=three, background=corners[:3], row=corners[3])
    for kind, (tree, X) in _trees_and_rows(ask.random).items():
        beyond = X.max(axis=0) + np.abs(X).max()  # past every threshold, so that each tested feature matters
        function.hidden(kind, tree=tree, background=X, row=beyond)
    function.hidden("a row on the thresholds", tree=tree, background=X, row=np.median(X, axis=0))
    function.hidden("a background that is the row itself", tree=tree, background=X[:1], row=X[0])

    def worths(tree: Tree, background: np.ndarray, row: np.ndarray) -> dict[reference.Known, float]:
        return reference.worths(partial(predict, tree), background, row)

    @function.mistake("one_order", "You revealed the features in only one order. Average over all the orders.")
    def one_order(tree: Tree, background: np.ndarray, row: np.ndarray) -> np.ndarray:
        worth = worths(tree, background, row)
        return np.diff([worth[frozenset(range(size))] for size in range(len(row) + 1)])

    @function.mistake("each_alone", "You revealed each feature alone. Keep the earlier features revealed too.")
    def each_alone(tree: Tree, background: np.ndarray, row: np.ndarray) -> list[float]:
        worth = worths(tree, background, row)
        return [worth[frozenset({j})] - worth[frozenset()] for j in range(len(row))]

    @function.mistake("sets_equally", "You gave every set of features equal weight. Give every order equal weight.")
    def sets_equally(tree: Tree, background: np.ndarray, row: np.ndarray) -> np.ndarray:
        worth = worths(tree, background, row)
        steps = [[worth[known | {j}] - worth[known] for known in worth if j not in known] for j in range(len(row))]
        return np.mean(steps, axis=1)

    @function.mistake("steps_added", "You added the steps of all the orders. Divide by the number of orders.")
    def steps_added(tree: Tree, background: np.ndarray, row: np.ndarray) -> np.ndarray:
        return factorial(len(row)) * shapley_values(tree, background, row)

    @function.mistake("average_row", "You used one average background row. Predict for every row, and then average.")
    def average_row(tree: Tree, background: np.ndarray, row: np.ndarray) -> np.ndarray:
        return shapley_values(tree, background.mean(axis=0, keepdims=True), row)

    ask.hints(
        "Keep a running total for each feature. Use an outer loop over the orders, and an inner loop over the features "
        "in one order.",
        "To reveal a feature, set its column in your copy to `row[feature]`. Its step is the new mean prediction minus "
        "the previous one.",
        "At the end, divide the totals by the number of orders. Your values must add to the row's prediction minus the "
        "baseline.",
    )
    ask.solution(
        "Each order leads from the baseline to the row's prediction. Add each step to the total of the feature that "
        "made it, and divide the totals by the number of orders."
    )
