"""Growing a tree greedily: take the best cut, then do the same in each child."""

import math
from itertools import product
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import ListOf, Number, Threshold, TreeOn
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.growing_trees.cuts import best_cut, best_cuts, criterion_for, rows_sent_true, score_table
from course_lib.exercises.growing_trees.walking_a_tree import mirrored, random_rows
from course_lib.reference.growing import count_leaves, depth, every_greedy_tree, grow, leaf_for, predict
from course_lib.reference.impurity import mean
from course_lib.toolkit import find_split
from course_lib.tree import Leaf, Split, Tree

SIX_ROWS = {"X": {"x1": [0, 0, 0, 1, 1, 1], "x2": [1, 2, 3, 1, 2, 3]}, "y": [2, 4, 9, 12, 20, 22]}


def _with_names(tree: Tree, names: list[str]) -> Tree:
    if isinstance(tree, Leaf):
        return tree
    test = names[int(tree.feature)], tree.threshold
    return Split(test, _with_names(tree.true, names), _with_names(tree.false, names))


@exercise("Two levels, two features", minutes=10, data=SIX_ROWS)
def two_levels(ask: Ask, X: dict[str, list[int]], y: list[int]) -> None:
    def grown(max_depth: int) -> Tree:
        return _with_names(grow(np.c_[X["x1"], X["x2"]], y, max_depth=max_depth), list(X))

    def cut_alike_after(rows: int) -> Tree:
        sides = y[:3], y[3:]
        true, false = (Split(("x2", rows + 0.5), Leaf(mean(side[:rows])), Leaf(mean(side[rows:]))) for side in sides)
        return Split("x1 <= 0.5", true, false)

    ask.question(
        "Grow a regression tree greedily on these six rows, with `max_depth = 2` and `min_leaf = 1`."
        + table(X | {"y": y}, sideways=True)
        + "Write it as `two_levels_tree`, from `Split` and `Leaf`, with the feature names `x1` and `x2`."
    )
    step = "Score the root's three cuts. Then search again in each child, and give each leaf its mean."
    tree = ask.answer("two_levels_tree", TreeOn(), grown(2), step)
    same_cut = "That uses one cut in both children. Each child runs its own search, on its own rows."
    tree.mistake("copies_true_cut", cut_alike_after(2), same_cut)
    tree.mistake("copies_false_cut", cut_alike_after(1), same_cut)
    tree.mistake("one_level", grown(1), "That tree has depth 1. The root is at depth 0, so its children may be split.")
    tree.mistake("three_levels", grown(3), "That tree fits every row, which takes more levels than are allowed.")
    ask.hints(
        "The root has three candidates: one on `x1` and two on `x2`. A cut's score is the total Q of its two sides.",
        "Each child has three rows and so two candidates. The children need not choose the same one.",
    )
    ask.solution(
        "At the root, `x1 <= 0.5` scores 26 + 56 = 82, against 274.75 for `x2 <= 1.5` and 287.5 for `x2 <= 2.5`.",
        "The True child holds 2, 4, 9. Cutting `x2` at 1.5 scores 12.5 and at 2.5 scores 2, "
        "so its leaves predict 3 and 9.\n"
        "The False child holds 12, 20, 22. Cutting at 1.5 scores 2 and at 2.5 scores 32, "
        "so its leaves predict 12 and 21.",
        "```python\n"
        'Split("x1 <= 0.5",\n'
        '      true=Split("x2 <= 2.5", true=Leaf(3), false=Leaf(9)),\n'
        '      false=Split("x2 <= 1.5", true=Leaf(12), false=Leaf(21)))\n'
        "```",
    )


def _shortest_path(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + min(_shortest_path(tree.true), _shortest_path(tree.false))


@exercise("How deep does greed go?", minutes=6, data={"x": [1, 1.5, 2, 3, 4], "y": ["A", "B", "A", "B", "B"]})
def greedy_depth(ask: Ask, x: list[float], y: list[str]) -> None:
    tree = grow(np.c_[x], y, "gini")
    longest, shortest, leaves = depth(tree), _shortest_path(tree), count_leaves(tree)
    balanced = math.ceil(math.log2(leaves))
    ask.question(
        "You met these five points in lesson 1."
        + table({"x": x, "class": y}, sideways=True)
        + "Grow a tree greedily with Gini until every leaf is pure. What is its depth (`greedy_tree_depth`)?"
    )
    step = "Score all four cuts at the root, take the best, and repeat in any child that is not pure."
    edges = ask.count("greedy_tree_depth", longest, step)
    edges.mistake("balanced_tree", balanced, "A balanced tree has that depth, but greed picks its root by score alone.")
    edges.mistake("subtree_only", longest - 1, "That is the depth below the root's deeper child. Start from the root.")
    edges.mistake("counts_nodes", longest + 1, "That counts the nodes on the longest path. Depth counts its edges.")
    edges.mistake("counts_leaves", leaves, "That is the number of leaves.")
    edges.mistake("shortest_path", shortest, "That is the shortest path to a leaf. Depth is the longest.")
    ask.hints(
        "A cut's score is size × Gini, added over its two sides. The root takes the lowest score.",
        "One child of the root is pure. Keep cutting the other, then count the edges on the longest path.",
    )
    ask.solution(
        f"The root's cuts score as follows.{score_table(x, y)}"
        "Greed takes 2.5. The False side, B, B, is pure. On the True side, A, B, A, the two cuts tie, and either "
        f"leaves an A with the B, so one more cut is needed. The longest path has {final(longest)} edges.",
        "Starting at 1.75, despite its poor score, would have given a perfect tree of depth 2. "
        "Greed does not promise the shallowest tree.",
    )


def _draw_five_rows(random: Random) -> Data | None:
    x, y = sorted(random.sample(range(1, 13), 5)), random.sample(range(0, 21, 2), 5)
    size = rows_sent_true(x, best_cut(x, y))
    nodes = [(x, y), (x[:size], y[:size]), (x[size:], y[size:])]
    return {"x": x, "y": y} if size in (2, 3) and all(len(best_cuts(*node)) == 1 for node in nodes) else None


def _fitted(x: list[int], y: list[int], max_depth: int) -> list[float]:
    return predict(grow(np.c_[x], y, max_depth=max_depth), np.c_[x]).tolist()


@exercise("Grow your own tree", minutes=10, draw=_draw_five_rows)
def own_grow(ask: Ask, x: list[int], y: list[int]) -> None:
    cut = best_cut(x, y)
    size = rows_sent_true(x, cut)
    children = {"True": (x[:size], y[:size]), "False": (x[size:], y[size:])}
    shallow, deep = _fitted(x, y, max_depth=1), _fitted(x, y, max_depth=2)
    before_jump = int(np.argmax(np.abs(np.diff(y))))
    at_jump = None if before_jump + 1 == size else x[before_jump]
    ask.question(
        "Grow a regression tree greedily, to a depth of 2. The root is at depth 0."
        + table({"x": x, "y": y}, sideways=True)
        + "Give the root's threshold (`own_root`), and list the finished tree's predictions for the five rows, in the "
        "table's order (`own_fitted`)."
    )
    step = "Score all four cuts by the total Q of the two sides, and take the lowest."
    root = ask.answer("own_root", Threshold(), cut.threshold, step)
    root.mistake("biggest_jump", at_jump, "That is the biggest jump between neighbours. A score counts every row.")
    root.mistake("other_middle_cut", x[4 - size], "That cut gives sides of similar size, but another leaves less Q.")
    step = "Cut each child once more, using only its own rows. Each row gets the mean of its leaf."
    fit = ask.answer("own_fitted", ListOf(Number()), deep, step, note="a list of five numbers")
    fit.mistake("one_level", shallow, "Those come from depth 1. The root is at depth 0, so its children are split too.")
    fit.mistake("fully_grown", y, "Those are the responses themselves. Depth 2 allows at most four leaves.")
    fit.mistake("true_side_only", deep[:size] + shallow[size:], "That splits only the True child.")
    fit.mistake("false_side_only", shallow[:size] + deep[size:], "That splits only the False child.")
    ask.hints(
        "Q is the sum of squared deviations from a side's own mean. For two rows it is half the squared gap.",
        "Once the root is chosen, cover up one side and treat the other as a new problem. Then swap.",
    )
    working = f"Score each cut at the root by the total Q of its two sides.{score_table(x, y)}"
    working += f"The lowest is at {final(cut.threshold)}. "
    for side, (its_x, its_y) in children.items():
        search = f"{score_table(its_x, its_y)}It cuts" if len(its_y) > 2 else " Its only cut is"
        working += f"The {side} child holds {listed(its_y)}.{search} at {num(best_cut(its_x, its_y).threshold)}. "
    ask.solution(f"{working}That is depth 2, so each leaf now predicts its mean: {final(deep)}.")


def any_greedy_tree(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> AnyOf:
    return AnyOf(*every_greedy_tree(X, y, criterion_for(y), max_depth, min_leaf))


def greedy_tree(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    """A right answer that uses only what students may call, for the bugs to build on."""
    if max_depth == 0 or np.all(y == y[0]) or (split := find_split(X, y, min_leaf)) is None:
        return leaf_for(y, criterion_for(y))
    left = X[:, split[0]] <= split[1]
    true, false = (greedy_tree(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def _inputs(X: Any, y: Any, max_depth: int, min_leaf: int = 1) -> Data:
    return {"X": np.array(X), "y": np.array(list(y)), "max_depth": max_depth, "min_leaf": min_leaf}


@exercise("Grow a tree", minutes=20)
def write_grow(ask: Ask) -> None:
    ask.question(
        "Write `grow(X, y, max_depth, min_leaf)`, which returns the greedy tree, made of `Split` and `Leaf` with\n"
        "column numbers as features. `X` is a two-dimensional NumPy array with at least one row and nothing missing. "
        "`y` is an\narray of numbers or of text labels, one for each row. `max_depth` is a whole number, 0 or more, "
        "and `min_leaf` is 1 or\nmore.",
        "- Return a `Leaf` if all of `y` is the same, if `max_depth` is 0, or if no cut leaves `min_leaf` rows on "
        "each side.\n"
        "- A leaf predicts the mean of numbers, or the most frequent label. Tied labels go to the first in sorted "
        "order.\n  `isinstance(y[0], str)` is True for labels and False for numbers.\n"
        "- Otherwise split at the best allowed cut, even if it gains nothing. Call `find_split(X, y, min_leaf)` to "
        "get it.",
        "You may use your own split search instead (Q for numbers, Gini for labels), with any choice among tied cuts.",
    )
    step = "Check the three reasons to stop, then that each child gets its own rows of both `X` and `y`."
    function = ask.function("grow", any_greedy_tree, step, TreeOn(), tools=["find_split"])
    function.example("numbers as responses", **_inputs([[1], [2], [3], [4]], [1, 3, 10, 14], 1))
    function.example("nodes that become pure early", **_inputs([[1, 9], [2, 4], [3, 8], [4, 3]], "BABA", 2))
    function.example("a min_leaf above 1", **_inputs([[1], [2], [3], [4], [5]], [30, 2, 4, 3, 5], 3, min_leaf=2))
    function.example("identical rows with different responses", **_inputs([[1], [1], [2]], "BAC", 2))
    function.example("a best cut that gains nothing", **_inputs([[0, 0], [0, 1], [1, 0], [1, 1]], "ABBA", 2))
    random, names = ask.random, ["Ash", "Birch", "Elm"]

    def numbers(count: int) -> list[Any]:
        return random.sample(range(100), count)

    def labels(count: int) -> list[Any]:
        return random.choices(names, k=count)

    for responses, limit in [(numbers, 2), (labels, 3)]:
        steps = np.c_[sorted(random.sample(range(10, 40), 8))]
        low, high = random.sample(names if responses is labels else numbers(2), 2)
        corners = list(product(random.sample(range(10, 30), 2), random.sample(range(10, 30), 2)))
        crossed = [low, high, high, low]
        function.hidden("numbers as responses", **_inputs(random_rows(random, 14, 3), numbers(14), limit))
        function.hidden("class labels as responses", **_inputs(random_rows(random, 14, 2), labels(14), limit - 1))
        function.hidden("a max_depth of 0", **_inputs(random_rows(random, 6, 2), responses(6), 0))
        function.hidden("nodes that become pure early", **_inputs(steps, [low] * 3 + [high] * 5, 3))
        function.hidden("a min_leaf above 1", **_inputs(random_rows(random, 13, 2), responses(13), 4, min_leaf=limit))
        function.hidden("identical rows with different responses", **_inputs(steps[[0, 0, 5, 5]], crossed, 3))
        function.hidden("a best cut that gains nothing", **_inputs(corners, crossed, 2))

    @function.mistake("depth_not_counted", "The depth never runs out. Give each child one level less.")
    def at_same_depth(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, len(y) if max_depth else 0, min_leaf)  # no tree is as deep as it has rows

    @function.mistake(
        "splits_pure_nodes", "Pure nodes are being split. `find_split` does not check for that: you must."
    )
    def pure_nodes_too(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        if max_depth == 0 or (split := find_split(X, y, min_leaf)) is None:
            return leaf_for(y, criterion_for(y))
        left = X[:, split[0]] <= split[1]
        true, false = (pure_nodes_too(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
        return Split(split, true, false)

    @function.mistake("min_leaf_not_passed", "Some leaves are too small. Pass `min_leaf` on to `find_split`.")
    def without_min_leaf(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, max_depth, 1)

    @function.mistake("no_cut_not_handled", "`find_split` returns `None` when no cut is allowed. Make a leaf then.")
    def expecting_a_cut(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        if max_depth == 0 or np.all(y == y[0]):
            return leaf_for(y, criterion_for(y))
        split: Any = find_split(X, y, min_leaf)
        left = X[:, split[0]] <= split[1]
        true, false = (expecting_a_cut(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
        return Split(split, true, false)

    @function.mistake("one_level_too_many", "The tree is a level too deep. With `max_depth` at 0, make a leaf.")
    def one_level_more(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, max_depth + 1, min_leaf)

    @function.mistake("sides_swapped", "The children are swapped. Rows that pass the test grow the `true` side.")
    def with_sides_swapped(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return mirrored(greedy_tree(X, y, max_depth, min_leaf))

    ask.hints(
        "Deal with the stopping rules first. `find_split` returns `None` when no cut is allowed.",
        "`np.unique(y, return_counts=True)` gives the sorted labels and their counts, and `argmax` finds the first "
        "of the largest counts.",
        "Make a mask from the cut. Each side of your `Split` is a call of `grow`, on that side's rows of `X` and `y`, "
        "with `max_depth - 1`.",
    )
    ask.solution(
        "The three stopping rules are the base case. Otherwise one mask divides both `X` and `y`, and each child "
        "is grown by the same function with one level less to spend. Every call has fewer rows than its caller, so "
        "the recursion ends."
    )
