"""Walking down a finished tree, with a loop and by recursion."""

from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, exercise, final
from course_lib.exercises.growing_trees.definitions import WHAT_A_TREE_IS
from course_lib.exercises.growing_trees.hidden_inputs import trees_with_rows
from course_lib.reference.growing import count_leaves, predict, predict_row
from course_lib.reference.impurity import mean
from course_lib.tree import Leaf, Split, Tree

TO_BLEND = Split(
    "x <= 3", Split("x <= 1", Leaf(1), Leaf(7)), Split("x <= 8", Split("x <= 5", Leaf(2), Leaf(10)), Leaf(20))
)
BLEND_CODE = """```python
def blend(tree):
    if isinstance(tree, Leaf):
        return tree.prediction
    return (blend(tree.true) + blend(tree.false)) / 2

blend(Split("x <= 3",
            true=Split("x <= 1", true=Leaf(1), false=Leaf(7)),
            false=Split("x <= 8",
                        true=Split("x <= 5", true=Leaf(2), false=Leaf(10)),
                        false=Leaf(20))))
```"""


def blend(tree: Tree) -> float:
    return tree.prediction if isinstance(tree, Leaf) else (blend(tree.true) + blend(tree.false)) / 2


@exercise("Be the computer", minutes=4, data={"tree": TO_BLEND})
def trace(ask: Ask, tree: Tree) -> None:
    blended, leaves, mean_of_leaves = blend(tree), count_leaves(tree), mean([1, 7, 2, 10, 20])
    splits = leaves - 1
    nodes = splits + leaves
    ask.question(
        f"Work through this by hand, without running it. {WHAT_A_TREE_IS}",
        BLEND_CODE,
        "What number comes back (`trace_value`)? How many times is `blend` called, counting the first call "
        "(`trace_calls`)?",
    )
    value = ask.number("trace_value", blended, "Start at the deepest split and work upwards.")
    value.mistake(
        "mean_of_leaves",
        mean_of_leaves,
        "You took the plain mean of all the leaves. Average just two results at each split.",
    )
    value.mistake("inner_call", 13, "You stopped at an inner call. Carry its result up to the first call.")
    value.mistake(
        "deepest_call",
        6,
        "You stopped at the deepest split. Carry its result up through the two calls that are waiting.",
    )
    value.mistake(
        "first_leaf", 1, "You stopped at the first leaf. Its `return` ends only one call, so continue with the others."
    )
    calls = ask.count("trace_calls", nodes, "Mark each node on which `blend` is called.")
    calls.mistake("leaves_only", leaves, "You counted only the leaves. Count the calls on splits too.")
    calls.mistake("splits_only", splits, "You counted only the splits. Count the calls on leaves too.")
    calls.mistake("forgets_root", nodes - 1, "You counted one call for each branch. Add the first call, on the root.")
    ask.hints(
        "Draw the tree, and write beside each node what the call on that node returns.",
        "A call on a leaf answers at once. A call on a split waits for both children, then averages their answers.",
    )
    ask.solution(
        "The split at 1 returns (1 + 7) / 2 = 4. The split at 5 returns (2 + 10) / 2 = 6, so the split at 8 "
        f"returns (6 + 20) / 2 = 13. The root returns (4 + 13) / 2 = {final(blended)}. Every node is handed to "
        f"`blend` once: {splits} splits and {leaves} leaves make {final(nodes)} calls."
    )


STUMP = Split((0, 2.5), Leaf(10), Leaf(20))
TWO_TESTS = Split((1, 5), Leaf("A"), Split((0, 3), Leaf("B"), Leaf("C")))
STRICT_TEST = "You tested with `<`. Use `<=`, so that a value equal to the threshold goes to the True side."


@exercise("Predict for a whole table", minutes=10)
def write_predict(ask: Ask) -> None:
    ask.question(
        "Write `predict(tree, X)`. `tree` is a `Leaf` or a `Split` whose features are column numbers, and `X` is\n"
        "a two-dimensional NumPy array with at least one row and nothing missing. Return a list or an array with one\n"
        "prediction for each row, in the rows' order.",
        WHAT_A_TREE_IS,
        "The leaves may hold numbers or text labels, and the tree may be a lone leaf. A value equal to the threshold "
        "goes to\nthe True side. For example, `predict(Split((0, 2.5), Leaf(10), Leaf(20)), np.array([[4], [1]]))` "
        "gives `[20, 10]`.",
    )
    step = "Follow one row of the example by hand, and compare each step with your code."
    function = ask.function("predict", predict, step, Value("a list or an array with one prediction for each row"))
    function.example("a tree with one split", tree=STUMP, X=np.array([[4], [1]]))
    function.example("a tree with class labels", tree=TWO_TESTS, X=np.array([[9, 1], [1, 8], [7, 6]]))
    function.example("rows exactly on a threshold", tree=TWO_TESTS, X=np.array([[3, 6], [4, 5]]))
    function.example("a lone leaf", tree=Leaf(7), X=np.array([[1], [2]]))
    for kind, (tree, X) in trees_with_rows(ask.random).items():
        function.hidden(kind, tree=tree, X=X)

    @function.mistake("no_restart", "You gave every row the first row's leaf. Start each row again at the root.")
    def without_restarting(tree: Tree, X: np.ndarray) -> list[Any]:
        return [predict_row(tree, X[0])] * len(X)

    @function.mistake("strict_test", STRICT_TEST)
    def with_strict_test(tree: Any, X: np.ndarray) -> list[Any]:
        predictions = []
        for row in X:
            node = tree
            while isinstance(node, Split):
                node = node.true if row[node.feature] < node.threshold else node.false
            predictions.append(node.prediction)
        return predictions

    @function.mistake("one_test_only", "You assumed exactly one test. Continue for as long as the node is a `Split`.")
    def after_one_test(tree: Any, X: np.ndarray) -> list[Any]:
        return [(tree.true if row[tree.feature] <= tree.threshold else tree.false).prediction for row in X]

    @function.mistake("sides_swapped", "You swapped the sides. Send a row that passes the test to `.true`.")
    def with_sides_swapped(tree: Tree, X: np.ndarray) -> list[Any]:
        return [predict_row(mirrored(tree), row) for row in X]

    ask.hints(
        "Solve it for one row first. Its value for a node's feature is `row[node.feature]`.",
        "For each row, set `node = tree`. While `node` is a `Split`, replace it with the child that the test picks.",
    )
    ask.solution(
        "Each row starts at the root and steps down until it stands on a leaf. The walking is done by a separate "
        "variable, so that `tree` still names the root when the next row begins."
    )


def mirrored(tree: Tree) -> Tree:
    if isinstance(tree, Leaf):
        return tree
    return Split((tree.feature, tree.threshold), mirrored(tree.false), mirrored(tree.true))


def count_leaf_rows(tree: Any, X: np.ndarray) -> list[int]:
    if isinstance(tree, Leaf):
        return [len(X)]
    left = X[:, tree.feature] <= tree.threshold
    return count_leaf_rows(tree.true, X[left]) + count_leaf_rows(tree.false, X[~left])


@exercise("How many rows reach each leaf?", minutes=10)
def write_leaf_sizes(ask: Ask) -> None:
    ask.question(
        "Write `leaf_sizes(tree, X)`. `tree` is a `Leaf` or a `Split` whose features are column numbers, and `X` is a "
        "two-dimensional NumPy array with at least one row and nothing missing. Return a list of how many rows of `X` "
        "reach each leaf, from left to right. Every leaf on a True side comes before every leaf on its False side.",
        WHAT_A_TREE_IS,
        "A leaf that no row reaches counts 0, and a lone leaf gives a list of one number. For example, "
        "`leaf_sizes(Split((0, 2.5), Leaf(10), Leaf(20)), np.array([[4], [1], [3]]))` gives `[1, 2]`.",
    )
    step = "Get the lone leaf right first, then a tree with one split. Deeper trees then need nothing new."
    function = ask.function("leaf_sizes", count_leaf_rows, step, Value("a list with one count for each leaf"))
    function.example("a tree with one split", tree=STUMP, X=np.array([[4], [1], [3]]))
    function.example("rows exactly on a threshold", tree=TWO_TESTS, X=np.array([[3, 6], [4, 5], [0, 0], [8, 8]]))
    function.example("a single row", tree=TWO_TESTS, X=np.array([[1, 9]]))
    function.example("a lone leaf", tree=Leaf(7), X=np.array([[1], [2]]))
    for kind, (tree, X) in trees_with_rows(ask.random).items():
        function.hidden(kind, tree=tree, X=X)

    @function.mistake("rows_not_divided", "You gave every leaf all of the rows. Give each child only its own rows.")
    def without_dividing_rows(tree: Tree, X: np.ndarray) -> list[int]:
        return [len(X)] * count_leaves(tree)

    @function.mistake(
        "numbers_added",
        "You added the counts into one number. Return a list from each leaf, so that `+` joins the lists.",
    )
    def added_up(tree: Tree, X: np.ndarray) -> int:
        return sum(count_leaf_rows(tree, X))

    @function.mistake("strict_test", STRICT_TEST)
    def with_strict_test(tree: Any, X: np.ndarray) -> list[int]:
        if isinstance(tree, Leaf):
            return [len(X)]
        left = X[:, tree.feature] < tree.threshold
        return with_strict_test(tree.true, X[left]) + with_strict_test(tree.false, X[~left])

    @function.mistake(
        "empty_leaves_dropped", "You left out the leaves that no row reaches. Keep each of them in the list, as 0."
    )
    def without_empty_leaves(tree: Tree, X: np.ndarray) -> list[int]:
        return [size for size in count_leaf_rows(tree, X) if size]

    ask.hints(
        "The base case is a leaf. Every row that has come this far is in it.",
        "At a split, make a mask from the test. Call `leaf_sizes` on each child with that child's rows.",
        "Each call gives back a list, and `+` joins two lists.",
    )
    ask.solution(
        "A leaf holds every row that it is handed. A split divides its rows with a mask, asks each child for its "
        "list, and joins the two with the True side first. An empty table needs no special care: its length is 0."
    )
