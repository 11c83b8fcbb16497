"""Write the function: sending rows down a tree, and counting what comes out."""

from collections import Counter
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.reference.growing import predict
from course_lib.tree import Leaf, Split, Tree

STUMP = Split((0, 2.5), Leaf(10), Leaf(20))
TWO_TESTS = Split((1, 5), Leaf("A"), Split((0, 3), Leaf("B"), Leaf("C")))


def random_rows(random: Random, count: int, columns: int) -> np.ndarray:
    return np.array([[random.randint(10, 29) for _ in range(columns)] for _ in range(count)], dtype=float)


def _random_tree(random: Random, X: np.ndarray, depth: int, labels: bool = False, offset: float = 0.5) -> Tree:
    """Some of the rows reach every leaf. With no `offset`, a row sits exactly on each threshold."""
    varied = [feature for feature, column in enumerate(X.T) if len(set(column)) > 1]
    if depth == 0 or not varied:
        return Leaf(random.choice(["Ash", "Birch", "Elm", "Hawthorn"]) if labels else random.randint(0, 399) / 4)
    feature = random.choice(varied)
    threshold = random.choice(sorted(set(X[:, feature]))[:-1]) + offset
    left = X[:, feature] <= threshold
    true, false = (_random_tree(random, X[rows], depth - 1, labels, offset) for rows in (left, ~left))
    return Split((feature, threshold), true, false)


def _tree_case(kind: str, random: Random, columns: int, depth: int, keep: int = 14, **options: Any) -> Case:
    X = random_rows(random, 14, columns)
    return Case(kind, tree=_random_tree(random, X, depth, **options), X=X[:keep])


def _tree_cases(random: Random) -> list[Case]:
    return [
        case
        for _ in range(3)
        for case in [
            _tree_case("a tree with one split", random, 1, 1),
            _tree_case("a deep tree on several features", random, 4, 5),
            _tree_case("a tree with class labels", random, 2, 3, labels=True),
            _tree_case("rows exactly on a threshold", random, 2, 2, offset=0),
            _tree_case("a lone leaf", random, 2, 0),
            _tree_case("a single row", random, 3, 3, keep=1),
        ]
    ]


def predict_with_strict_test(tree: Any, X: np.ndarray) -> list[Any]:
    predictions = []
    for row in X:
        node = tree
        while isinstance(node, Split):
            node = node.true if row[node.feature] < node.threshold else node.false
        predictions.append(node.prediction)
    return predictions


def predict_without_restarting(tree: Any, X: np.ndarray) -> list[Any]:
    predictions = []
    for row in X:
        while isinstance(tree, Split):
            tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
        predictions.append(tree.prediction)
    return predictions


def predict_after_one_test(tree: Any, X: np.ndarray) -> list[Any]:
    return [(tree.true if row[tree.feature] <= tree.threshold else tree.false).prediction for row in X]


def predict_with_sides_swapped(tree: Any, X: np.ndarray) -> list[Any]:
    predictions = []
    for row in X:
        node = tree
        while isinstance(node, Split):
            node = node.false if row[node.feature] <= node.threshold else node.true
        predictions.append(node.prediction)
    return predictions


STRICT_TEST = "That is what testing with `<` gives. A value equal to the threshold goes to the True side."

PREDICT = FunctionExercise(
    id="write_predict",
    title="Predict for a whole table",
    name="predict",
    question="""Write `predict(tree, X)`. `tree` is a `Leaf` or a `Split` whose features are column numbers, and `X` is
a two-dimensional NumPy array with at least one row and nothing missing. Return a list or an array with one
prediction for each row, in the rows' order.

The leaves may hold numbers or text labels, and the tree may be a lone leaf. A value equal to the threshold goes to
the True side. For example, `predict(Split((0, 2.5), Leaf(10), Leaf(20)), np.array([[4], [1]]))` gives `[20, 10]`.""",
    reference=predict,
    returns=Value("a list or an array with one prediction for each row"),
    examples=[
        Case("a tree with one split", tree=STUMP, X=np.array([[4], [1]])),
        Case("a tree with class labels", tree=TWO_TESTS, X=np.array([[9, 1], [1, 8], [7, 6]])),
        Case("rows exactly on a threshold", tree=TWO_TESTS, X=np.array([[3, 6], [4, 5]])),
        Case("a lone leaf", tree=Leaf(7), X=np.array([[1], [2]])),
    ],
    hidden=_tree_cases,
    mistakes=[
        Mistake("no_restart", "Every row gets the first row's leaf. Start each row again at the root.",
                predict_without_restarting),
        Mistake("strict_test", STRICT_TEST, predict_with_strict_test),
        Mistake("one_test_only", "That assumes exactly one test. Go on for as long as the node is a `Split`.",
                predict_after_one_test),
        Mistake("sides_swapped", "The sides are swapped: a row that passes the test goes to `.true`.",
                predict_with_sides_swapped),
    ],
    step="Follow one row of the example by hand, and compare each step with your code.",
    hints=[
        "Solve it for one row first. Its value for a node's feature is `row[node.feature]`.",
        "For each row, set `node = tree`. While `node` is a `Split`, replace it with the child that the test picks.",
    ],
    solution="Each row starts at the root and steps down until it stands on a leaf. The walking is done by a separate "
    "variable, so that `tree` still names the root when the next row begins.",
)  # fmt: skip


def count_leaf_rows(tree: Any, X: np.ndarray) -> list[int]:
    if isinstance(tree, Leaf):
        return [len(X)]
    left = X[:, tree.feature] <= tree.threshold
    return count_leaf_rows(tree.true, X[left]) + count_leaf_rows(tree.false, X[~left])


def sizes_without_dividing_rows(tree: Any, X: np.ndarray) -> list[int]:
    if isinstance(tree, Leaf):
        return [len(X)]
    return sizes_without_dividing_rows(tree.true, X) + sizes_without_dividing_rows(tree.false, X)


def sizes_added_up(tree: Any, X: np.ndarray) -> int:
    if isinstance(tree, Leaf):
        return len(X)
    left = X[:, tree.feature] <= tree.threshold
    return sizes_added_up(tree.true, X[left]) + sizes_added_up(tree.false, X[~left])


def sizes_with_strict_test(tree: Any, X: np.ndarray) -> list[int]:
    if isinstance(tree, Leaf):
        return [len(X)]
    left = X[:, tree.feature] < tree.threshold
    return sizes_with_strict_test(tree.true, X[left]) + sizes_with_strict_test(tree.false, X[~left])


def sizes_without_empty_leaves(tree: Any, X: np.ndarray) -> list[int]:
    return [size for size in count_leaf_rows(tree, X) if size]


LEAF_SIZES = FunctionExercise(
    id="write_leaf_sizes",
    title="How many rows reach each leaf?",
    name="leaf_sizes",
    question="""This one rehearses the move at the heart of growing: divide the rows, and hand each part to a child.

Write `leaf_sizes(tree, X)`, with `tree` and `X` as for `predict`. Return a list of how many rows of `X` reach each
leaf, from left to right (everything on a True side comes before everything on its False side). A leaf that no row
reaches counts 0, and a lone leaf gives a list of one number.
For example, `leaf_sizes(Split((0, 2.5), Leaf(10), Leaf(20)), np.array([[4], [1], [3]]))` gives `[1, 2]`.""",
    reference=count_leaf_rows,
    returns=Value("a list with one count for each leaf"),
    examples=[
        Case("a tree with one split", tree=STUMP, X=np.array([[4], [1], [3]])),
        Case("rows exactly on a threshold", tree=TWO_TESTS, X=np.array([[3, 6], [4, 5], [0, 0], [8, 8]])),
        Case("a single row", tree=TWO_TESTS, X=np.array([[1, 9]])),
        Case("a lone leaf", tree=Leaf(7), X=np.array([[1], [2]])),
    ],
    hidden=_tree_cases,
    mistakes=[
        Mistake("rows_not_divided", "Every leaf gets all of the rows. Hand each child only its own.",
                sizes_without_dividing_rows),
        Mistake("numbers_added", "The counts were added into one number. Make a leaf return a list, so `+` joins.",
                sizes_added_up),
        Mistake("strict_test", STRICT_TEST, sizes_with_strict_test),
        Mistake("empty_leaves_dropped", "A leaf that no row reaches still belongs in the list, as 0.",
                sizes_without_empty_leaves),
    ],
    step="Get the lone leaf right first, then a tree with one split. Deeper trees then need nothing new.",
    hints=[
        "The base case is a leaf. Every row that has come this far is in it.",
        "At a split, make a mask from the test. Call `leaf_sizes` on each child with that child's rows.",
        "Each call gives back a list, and `+` joins two lists.",
    ],
    solution="A leaf holds every row that it is handed. A split divides its rows with a mask, asks each child for its "
    "list, and joins the two with the True side first. An empty table needs no special care: its length is 0.",
)  # fmt: skip


def count_confusions(actual: Any, predicted: Any, classes: list[str]) -> list[list[int]]:
    pairs = Counter(zip(actual, predicted, strict=True))
    return [[pairs[truth, guess] for guess in classes] for truth in classes]


def confusion_transposed(actual: Any, predicted: Any, classes: list[str]) -> list[list[int]]:
    return count_confusions(predicted, actual, classes)


def confusion_in_sorted_order(actual: Any, predicted: Any, classes: list[str]) -> list[list[int]]:
    return count_confusions(actual, predicted, sorted(classes))


def confusion_with_shared_rows(actual: Any, predicted: Any, classes: list[str]) -> list[list[int]]:
    matrix = [[0] * len(classes)] * len(classes)
    for truth, guess in zip(actual, predicted, strict=True):
        matrix[classes.index(truth)][classes.index(guess)] += 1
    return matrix


def confusion_without_counting(actual: Any, predicted: Any, classes: list[str]) -> np.ndarray:
    matrix = np.zeros((len(classes), len(classes)), dtype=int)
    matrix[[classes.index(label) for label in actual], [classes.index(label) for label in predicted]] += 1
    return matrix


def _labels_case(kind: str, actual: Any, predicted: Any, classes: Any) -> Case:
    return Case(kind, actual=np.array(list(actual)), predicted=np.array(list(predicted)), classes=list(classes))


def _confusion_cases(random: Random) -> list[Case]:
    def some(classes: list[str]) -> list[str]:
        return random.choices(classes, k=15)

    cases = []
    for _ in range(3):
        names = sorted(random.sample(["Ash", "Birch", "Elm", "Hawthorn", "Oak", "Yew"], 4))
        perfect = some(names)
        cases += [
            _labels_case("two classes", some(names[:2]), some(names[:2]), names[:2]),
            _labels_case("four classes", some(names), some(names), names),
            _labels_case("classes not in sorted order", some(names), some(names), names[1:] + names[:1]),
            _labels_case("a class that never occurs", some(names[1:]), some(names[1:]), names),
            _labels_case("perfect predictions", perfect, perfect, names),
        ]
    return cases


CONFUSION = FunctionExercise(
    id="write_confusion",
    title="Count the confusions",
    name="confusion",
    question="""Write `confusion(actual, predicted, classes)`. `actual` and `predicted` are NumPy arrays of text labels,
of the same length, and `classes` is a list of all the possible labels. Return a square table of counts, as an array or
a list of lists. Row `i`, column `j` counts the cases that are actually `classes[i]` and were predicted `classes[j]`.

Keep the order of `classes`, which need not be sorted. A class that never occurs still gets its row and column.""",
    reference=count_confusions,
    returns=Value("a square table of counts, as an array or a list of lists"),
    examples=[
        _labels_case("two classes", "AAAB", "ABBB", "AB"),
        _labels_case("classes not in sorted order", "AABBB", "ABBBB", "BA"),
        _labels_case("a class that never occurs", "AACC", "AAAC", "ABC"),
    ],
    hidden=_confusion_cases,
    mistakes=[
        Mistake("transposed", "The table is flipped: actual classes belong in the rows.", confusion_transposed),
        Mistake("sorted_classes", "That sorts the classes. Keep the order given.", confusion_in_sorted_order),
        Mistake("shared_rows", "All rows are alike: `[[0] * k] * k` repeats one list. Start from `np.zeros`.",
                confusion_with_shared_rows),
        Mistake("counts_once", "No cell gets past 1. Add to a cell once for each case, one case at a time.",
                confusion_without_counting),
    ],
    step="The cells should add up to the number of cases, and each row to the size of its actual class.",
    hints=[
        "`np.zeros((k, k), dtype=int)` makes an empty table, and `classes.index(label)` gives a label's place.",
        "Go through `zip(actual, predicted)`, adding 1 to one cell for each pair.",
    ],
    solution="Start from a table of zeros. Each case adds 1 to a single cell: its actual class picks the row and its "
    "prediction picks the column.",
)  # fmt: skip
