"""Write the function: the bootstrap, bagging, out-of-bag error and permutation importance."""

from collections.abc import Sequence
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.answers.bootstrap_samples import BootstrapSamples
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.exercises.forests import cases
from course_lib.exercises.forests.mistakes import OOB_ERROR_MISTAKES
from course_lib.reference import forests
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions
from course_lib.tree import Leaf, Split, Tree


def samples_without_replacement(n: int, n_trees: int, seed: int) -> list[np.ndarray]:
    rng = np.random.default_rng(seed)
    return [rng.permutation(n) for _ in range(n_trees)]


def samples_reseeded(n: int, n_trees: int, seed: int) -> list[np.ndarray]:
    return [np.random.default_rng(seed).integers(0, n, size=n) for _ in range(n_trees)]


def samples_without_last_row(n: int, n_trees: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, n - 1, size=(n_trees, n))


def samples_transposed(n: int, n_trees: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, n, size=(n, n_trees))


def _hidden_sizes(random: Random) -> list[Case]:
    sizes = {
        "a table with one row": lambda: (1, random.randint(2, 9)),
        "a single tree": lambda: (random.randint(150, 250), 1),
        "few rows and many trees": lambda: (random.randint(3, 5), random.randint(100, 150)),
        "many rows and few trees": lambda: (random.randint(100, 150), random.randint(3, 5)),
        "as many trees as rows": lambda: (random.randint(30, 35),) * 2,
    }
    return [
        Case(kind, **dict(zip(["n", "n_trees"], size(), strict=True)), seed=random.randrange(100, 10**6))
        for kind, size in sizes.items()
        for _ in range(2)
    ]


write_bootstrap = FunctionExercise(
    id="write_bootstrap",
    title="Draw the samples",
    name="bootstrap_samples",
    question="""
Write `bootstrap_samples(n, n_trees, seed)`. It returns `n_trees` bootstrap samples for a table of `n` rows, as a list
of lists or as an array of shape `(n_trees, n)`. Each sample holds `n` integers from 0 to `n - 1`, drawn independently
and with equal chances. Both `n` and `n_trees` are at least 1. Start your generator from the integer `seed`.

There is no one right output. Your samples are judged on their shape and on whether they behave like fair draws.
""",
    reference=lambda n, n_trees, seed: forests.bootstrap_samples(n, n_trees, np.random.default_rng(seed)),
    returns=BootstrapSamples(),
    show_expected=False,
    examples=[
        Case("three samples of five rows", n=5, n_trees=3, seed=1),
        Case("sixty samples of six rows", n=6, n_trees=60, seed=2),
        Case("four samples of fifty rows", n=50, n_trees=4, seed=3),
    ],
    hidden=_hidden_sizes,
    mistakes=[
        Mistake("without_replacement", "Rows hardly ever repeat, as when they are shuffled. Draw with replacement.",
                samples_without_replacement),
        Mistake("reseeded", "Every tree gets the same sample, as when the generator is made anew inside the loop.",
                samples_reseeded),
        Mistake("last_row_missing", "The last row is never drawn. `rng.integers` already stops short of its upper end.",
                samples_without_last_row),
        Mistake("transposed", "The shape is wrong: there should be `n_trees` samples, each of length `n`.",
                samples_transposed),
    ],
    step="Print `bootstrap_samples(5, 3, 0)`. You should see three different samples of five, most with repeats.",
    hints=["`np.random.default_rng(seed)` makes a generator. Make it once, before any loop.",
           "`rng.integers(low, high, size=...)` includes `low` and excludes `high`. The size can be a shape."],
    solution="Independent draws from 0 to `n - 1` are draws with replacement. One generator supplies all of them, "
    "so each tree gets a different sample.",
)  # fmt: skip

Array = np.ndarray


def bagged_without_repeats(X: Array, y: Array, samples: Array, X_new: Array, max_depth: int | None) -> Array:
    trees = [fit_tree(X[np.unique(rows)], y[np.unique(rows)], max_depth) for rows in samples]
    return np.mean([tree_predictions(tree, X_new) for tree in trees], axis=0)


def bagged_on_whole_table(X: Array, y: Array, samples: Array, X_new: Array, max_depth: int | None) -> Array:
    return tree_predictions(fit_tree(X, y, max_depth), X_new)


def bagged_last_tree_only(X: Array, y: Array, samples: Array, X_new: Array, max_depth: int | None) -> Array:
    return tree_predictions(fit_tree(X[samples[-1]], y[samples[-1]], max_depth), X_new)


def bagged_along_wrong_axis(X: Array, y: Array, samples: Array, X_new: Array, max_depth: int | None) -> Array:
    return np.mean([tree_predictions(fit_tree(X[rows], y[rows], max_depth), X_new) for rows in samples], axis=1)


def bagged_at_full_depth(X: Array, y: Array, samples: Array, X_new: Array, max_depth: int | None) -> Array:
    return np.mean([tree_predictions(fit_tree(X[rows], y[rows]), X_new) for rows in samples], axis=0)


def _bagging_example(kind: str, samples: list[list[int]], new_x: list[int], max_depth: int | None) -> Case:
    X, y = np.array([[1.0], [3.0], [5.0], [7.0]]), np.array([2.0, 5.0, 14.0, 20.0])
    X_new = np.array(new_x, dtype=float)[:, None]
    return Case(kind, X=X, y=y, samples=np.array(samples), X_new=X_new, max_depth=max_depth)


write_bagging = FunctionExercise(
    id="write_bagging",
    title="Bagging",
    name="bagged_predictions",
    tools=ALL_TOOLS,
    question="""
Write `bagged_predictions(X, y, samples, X_new, max_depth)`. Grow one regression tree on each sample, and return the
trees' mean prediction for each row of `X_new`, as a list or a one-dimensional array.

`X` and `X_new` are two-dimensional arrays with a column for each feature, and `y` is an array of numbers. `samples`
is an array with one line of row numbers for each tree; a row counts as often as it appears. `max_depth` limits every
tree, and `None` means no limit. Use `fit_tree(X, y, max_depth)` and `tree_predictions(tree, X)` for the single trees,
but call nothing from scikit-learn yourself.
""",
    reference=lambda X, y, samples, X_new, max_depth: forests.forest_predict(
        forests.bag(X, y, samples, max_depth=max_depth), X_new
    ),
    returns=Value("a list or array with one number for each row of `X_new`"),
    examples=[
        _bagging_example("one stump", [[0, 0, 1, 3]], [1, 7], 1),
        _bagging_example("two stumps", [[0, 1, 1, 2], [0, 2, 3, 3]], [1, 4, 7], 1),
        _bagging_example("three full trees", [[0, 1, 1, 2], [3, 0, 2, 3], [1, 3, 1, 3]], [1, 5], None),
    ],
    hidden=cases.bagging_cases,
    mistakes=[
        Mistake("whole_table", "That is one tree on the whole table. Give each tree its sample's rows.",
                bagged_on_whole_table),
        Mistake("wrong_axis", "That averages over the rows. Average over the trees.", bagged_along_wrong_axis),
        Mistake("last_tree_only", "That is the last tree's prediction alone. Keep every tree's.",
                bagged_last_tree_only),
        Mistake("repeats_dropped", "That counts a repeated row only once.", bagged_without_repeats),
        Mistake("depth_ignored", "Those trees are fully grown. Pass `max_depth` on.", bagged_at_full_depth),
    ],
    step="Print each tree's predictions for `X_new`, and average one column of them by hand.",
    hints=["`for rows in samples:` gives one sample at a time. Pick the same rows from `X` and from `y`.",
           "Collect each tree's predictions in a list, which makes a table with a line for each tree.",
           "`np.mean(table, axis=0)` averages down each column."],
    solution="Indexing with a sample copies a row as often as it was drawn. The trees' predictions form a table with "
    "a line for each tree, and the mean of each column is that row's bagged prediction.",
)  # fmt: skip


def _oob_example(kind: str, y: list[int], samples: list[list[int]], predictions: list[list[int]]) -> Case:
    return Case(kind, y=np.array(y, float), samples=np.array(samples), predictions=np.array(predictions, float))


write_oob = FunctionExercise(
    id="write_oob",
    title="Out-of-bag error",
    name="oob_error",
    tools=ALL_TOOLS,
    question="""
Write `oob_error(y, samples, predictions)`, which returns a regression forest's out-of-bag mean squared error.

All three are arrays. `y` holds the `n` training responses. `samples[b]` holds the row numbers on which tree `b` was
grown, in any order, and `predictions[b, i]` is what tree `b` predicts for training row `i`. Skip any row that is in
every sample. At least one row is out of bag for some tree. A prediction may be any number, including 0.
""",
    reference=forests.oob_error,
    examples=[
        _oob_example("two trees that each miss a row", [4, 9], [[0, 0], [1, 1]], [[4, 6], [8, 9]]),
        _oob_example("a row that two trees miss", [2, 6, 9], [[0, 0, 0], [1, 1, 1]], [[2, 3, 4], [5, 6, 8]]),
        _oob_example("a row that is in both samples", [3, 5, 10], [[0, 1, 1], [2, 0, 2]], [[3, 5, 6], [4, 7, 10]]),
    ],
    hidden=cases.oob_cases,
    mistakes=OOB_ERROR_MISTAKES,
    step="For one row, print the trees that you use. None of their samples should hold that row.",
    hints=["Work one row at a time. `i not in samples[b]` says whether tree `b` may judge row `i`.",
           "If a row has any such trees, average their predictions first, and then square the error.",
           "Keep the squared errors in a list, so that its mean divides by the rows that were scored."],
    solution="Each row is predicted by the mean of the trees that never saw it. A row with no such tree adds nothing "
    "to the total of squared errors, and nothing to the count.",
)  # fmt: skip


def forest_error(trees: Sequence[Tree], X: Array, y: Array) -> float:
    return float(np.mean((y - np.mean([tree_predictions(tree, X) for tree in trees], axis=0)) ** 2))


def with_column_shuffled(X: Array, feature: int, order: Array) -> Array:
    shuffled = X.copy()
    shuffled[:, feature] = X[order, feature]
    return shuffled


def rise_without_baseline(trees: Sequence[Tree], X: Array, y: Array, feature: int, order: Array) -> float:
    return forest_error(trees, with_column_shuffled(X, feature, order), y)


def rise_without_copying(trees: Sequence[Tree], X: Array, y: Array, feature: int, order: Array) -> float:
    shuffled = X
    shuffled[:, feature] = X[order, feature]
    return forest_error(trees, shuffled, y) - forest_error(trees, X, y)


def rise_with_every_column_moved(trees: Sequence[Tree], X: Array, y: Array, feature: int, order: Array) -> float:
    return forest_error(trees, X[order], y) - forest_error(trees, X, y)


def rise_tree_by_tree(trees: Sequence[Tree], X: Array, y: Array, feature: int, order: Array) -> float:
    shuffled = with_column_shuffled(X, feature, order)
    return float(np.mean([forest_error([tree], shuffled, y) - forest_error([tree], X, y) for tree in trees]))


def _shuffle_example(kind: str, n_trees: int, feature: int) -> Case:
    trees = [Split((0, 2.5), Leaf(3.0), Leaf(9.0)), Split((1, 0.5), Leaf(1.0), Leaf(7.0))]
    X, y = np.array([[1.0, 0.0], [2.0, 1.0], [4.0, 1.0]]), np.array([2.0, 4.0, 10.0])
    return Case(kind, trees=trees[:n_trees], X=X, y=y, feature=feature, order=np.array([2, 0, 1]))


write_importance = FunctionExercise(
    id="write_importance",
    title="Permutation importance",
    name="permutation_rise",
    tools=ALL_TOOLS,
    question="""
Write `permutation_rise(trees, X, y, feature, order)`. The forest predicts the mean of the list `trees`. Return its
mean squared error on the arrays `X` and `y` after one column is shuffled, minus its mean squared error before. The
result may be zero or negative.

`feature` is the number of that column. The shuffle is given to you: row `i` takes its value of the feature from row
`order[i]`. The other columns and `y` stay as they are. Use `tree_predictions(tree, X)` for the single trees.
""",
    reference=forests.permutation_rise,
    examples=[
        _shuffle_example("one stump, shuffling its feature", 1, 0),
        _shuffle_example("one stump, shuffling the other feature", 1, 1),
        _shuffle_example("two stumps", 2, 0),
    ],
    hidden=cases.shuffle_cases,
    mistakes=[
        Mistake("no_copy", "Both errors are the same, as when `X` itself is changed. Shuffle `X.copy()`.",
                rise_without_copying),
        Mistake("no_baseline", "That is the error after the shuffle. Subtract the error before it.",
                rise_without_baseline),
        Mistake("every_column", "That moves whole rows of `X`. Move one column only.", rise_with_every_column_moved),
        Mistake("tree_by_tree", "That scores the trees one at a time. Average their predictions first.",
                rise_tree_by_tree),
    ],
    step="Print `X` and your shuffled table side by side. They should differ in one column only.",
    hints=["You need the forest's mean squared error twice, so a small inner function will help.",
           "`shuffled = X` makes no copy, but `X.copy()` does. `X[order, feature]` is the column in its new order."],
    solution="Copy `X`, overwrite one column with its own values in the given order, and score the same forest on "
    "both tables against the same `y`. Nothing is refitted.",
)  # fmt: skip

EXERCISES = [write_bootstrap, write_bagging, write_oob, write_importance]
