"""Growing a tree greedily: take the best cut, then do the same in each child."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import ListOf, Number, Threshold, TreeOn
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.growing_trees.cuts import best_cut, best_cuts, criterion_for, rows_sent_true, score_table
from course_lib.exercises.growing_trees.definitions import WHAT_GREEDY_IS, WHAT_THE_LIMITS_ARE
from course_lib.exercises.growing_trees.hidden_inputs import tables_to_grow, to_grow
from course_lib.exercises.growing_trees.walking_a_tree import mirrored
from course_lib.exercises.recurring.scoring_splits import WHAT_Q_IS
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
        + "Write it as `two_levels_tree`, with the feature names `x1` and `x2`. For example, a tree with one split is "
        'written `Split("x1 <= 7", true=Leaf(4), false=Leaf(6))`.',
        f"{WHAT_GREEDY_IS} {WHAT_Q_IS} {WHAT_THE_LIMITS_ARE}",
    )
    step = "Score the root's three cuts. Then search again in each child, and give each leaf its mean."
    tree = ask.answer("two_levels_tree", TreeOn(), grown(2), step)
    same_cut = "You used the same cut in both children. Search each child separately, on its own rows."
    tree.mistake("copies_true_cut", cut_alike_after(2), same_cut)
    tree.mistake("copies_false_cut", cut_alike_after(1), same_cut)
    tree.mistake("one_level", grown(1), "You stopped at depth 1. The root is at depth 0, so split its children too.")
    tree.mistake("three_levels", grown(3), "You fitted every row, which takes too many levels. Stop at depth 2.")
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
        "Five rows have one feature and a class."
        + table({"x": x, "class": y}, sideways=True)
        + "Grow a tree greedily until every leaf is pure. Each node takes the cut with the lowest score: size × Gini, "
        "added over the two sides. What is the tree's depth (`greedy_tree_depth`)? The root is at depth 0."
    )
    step = "Score all four cuts at the root, take the best, and repeat in any child that is not pure."
    edges = ask.count("greedy_tree_depth", longest, step)
    edges.mistake(
        "balanced_tree", balanced, "You found the depth of a balanced tree. Choose each cut by its score alone."
    )
    edges.mistake("subtree_only", longest - 1, "You counted from the root's child. Start counting at the root.")
    edges.mistake("counts_nodes", longest + 1, "You counted the nodes on the longest path. Count its edges.")
    edges.mistake("counts_leaves", leaves, "You counted the leaves. Count the edges on the longest path.")
    edges.mistake("shortest_path", shortest, "You measured the shortest path to a leaf. Measure the longest.")
    ask.hints(
        "A cut's score is size × Gini, added over its two sides. The root takes the lowest score.",
        "One child of the root is pure. Keep cutting the other, then count the edges on the longest path.",
    )
    ask.solution(
        f"The root's cuts score as follows.{score_table(x, y)}"
        "The lowest score is at 2.5. The False side, B, B, is pure. On the True side, A, B, A, the two cuts tie, "
        f"and either leaves an A with the B, so one more cut is needed. The longest path has "
        f"{final(longest)} edges.",
        "Starting at 1.75, despite its poor score, would have given a perfect tree of depth 2. "
        "A greedy tree is not always the shallowest.",
    )


def _draw_five_rows(random: Random) -> Data | None:
    x, y = sorted(random.sample(range(1, 13), 5)), random.sample(range(0, 21, 2), 5)
    size = rows_sent_true(x, best_cut(x, y))
    nodes = [(x, y), (x[:size], y[:size]), (x[size:], y[size:])]
    return {"x": x, "y": y} if size in (2, 3) and all(len(best_cuts(*node)) == 1 for node in nodes) else None


def _fitted(x: list[int], y: list[int], max_depth: int) -> list[float]:
    return predict(grow(np.c_[x], y, max_depth=max_depth), np.c_[x]).tolist() if x else []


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
        "table's order (`own_fitted`).",
        f"{WHAT_GREEDY_IS} {WHAT_Q_IS}",
    )
    step = "Score all four cuts by the total Q of the two sides, and take the lowest."
    root = ask.answer("own_root", Threshold(), cut.threshold, step)
    root.mistake(
        "biggest_jump",
        at_jump,
        "You cut at the biggest jump between neighbours. Score every cut by its total Q, and compare.",
    )
    root.mistake(
        "other_middle_cut",
        x[4 - size],
        "You chose a cut near the middle, but another leaves less Q. Score all four cuts.",
    )
    step = "Cut each child once more, using only its own rows. Each row gets the mean of its leaf."
    fit = ask.answer("own_fitted", ListOf(Number()), deep, step, note="a list of five numbers")
    by_size = [_fitted(x[:k], y[:k], 1) + _fitted(x[k:], y[k:], 1) for k in range(len(x) + 1)]
    fit.follows("by_size[np.sum(x <= root)]", root=root, x=x, by_size=by_size)
    fit.mistake("one_level", shallow, "You stopped at depth 1. The root is at depth 0, so split its children too.")
    fit.mistake(
        "fully_grown", y, "You listed the responses themselves. Stop at depth 2, and give each row its leaf's mean."
    )
    fit.mistake(
        "true_side_only", deep[:size] + shallow[size:], "You split only the True child. Split the False child too."
    )
    fit.mistake(
        "false_side_only", shallow[:size] + deep[size:], "You split only the False child. Split the True child too."
    )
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


def _leaf(y: np.ndarray) -> Leaf:
    return leaf_for(y, criterion_for(y))


def greedy_tree(
    X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int, leaf: Callable[[np.ndarray], Leaf] = _leaf
) -> Tree:
    """A right answer that uses only what students may call, for the bugs to build on."""
    if max_depth == 0 or np.all(y == y[0]) or (split := find_split(X, y, min_leaf)) is None:
        return leaf(y)
    left = X[:, split[0]] <= split[1]
    true, false = (greedy_tree(X[rows], y[rows], max_depth - 1, min_leaf, leaf) for rows in (left, ~left))
    return Split(split, true, false)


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
        "- Otherwise split at the best allowed cut, even if it gains nothing. Rows up to and including the threshold "
        "go to the True side.",
        "You may call the ready-made `find_split(X, y, min_leaf)`. It returns the best allowed cut as `(column number, "
        "threshold)`, or `None` if there is none. Or use your own search (RSS for numbers, size × Gini for labels), "
        "with any choice among tied cuts. Build the tree with `Leaf(prediction)` and "
        "`Split(cut, true=..., false=...)`.",
    )
    step = "Check the three reasons to stop, then that each child gets its own rows of both `X` and `y`."
    function = ask.function("grow", any_greedy_tree, step, TreeOn(), tools=["find_split"])
    function.example("numbers as responses", **to_grow([[1], [2], [3], [4]], [1, 3, 10, 14], 1))
    function.example("nodes that become pure early", **to_grow([[1, 9], [2, 4], [3, 8], [4, 3]], "BABA", 2))
    function.example("a min_leaf above 1", **to_grow([[1], [2], [3], [4], [5]], [30, 2, 4, 3, 5], 3, min_leaf=2))
    function.example("identical rows with different responses", **to_grow([[1], [1], [2]], "BAC", 2))
    function.example("a best cut that gains nothing", **to_grow([[0, 0], [0, 1], [1, 0], [1, 1]], "ABBA", 2))
    function.example("a leaf of several numbers", **to_grow([[1], [2], [3]], [1, 2, 9], 0))
    function.example("a leaf of several labels", **to_grow([[1], [2], [3], [4], [5], [6]], "ABBBCC", 0))
    for kind, arguments in tables_to_grow(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake("depth_not_counted", "You gave each child the same `max_depth`. Give it `max_depth - 1`.")
    def at_same_depth(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, len(y) if max_depth else 0, min_leaf)  # no tree is as deep as it has rows

    @function.mistake(
        "splits_pure_nodes",
        "You split pure nodes. `find_split` does not check for them, so make a leaf before you call it.",
    )
    def pure_nodes_too(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        if max_depth == 0 or (split := find_split(X, y, min_leaf)) is None:
            return _leaf(y)
        left = X[:, split[0]] <= split[1]
        true, false = (pure_nodes_too(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
        return Split(split, true, false)

    @function.mistake("min_leaf_not_passed", "You made some leaves too small. Pass `min_leaf` on to `find_split`.")
    def without_min_leaf(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, max_depth, 1)

    @function.mistake(
        "no_cut_not_handled", "You assumed that there is always a cut. When `find_split` returns `None`, make a leaf."
    )
    def expecting_a_cut(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        if max_depth == 0 or np.all(y == y[0]):
            return _leaf(y)
        split: Any = find_split(X, y, min_leaf)
        left = X[:, split[0]] <= split[1]
        true, false = (expecting_a_cut(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
        return Split(split, true, false)

    @function.mistake("one_level_too_many", "You grew one level too many. Make a leaf as soon as `max_depth` is 0.")
    def one_level_more(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, max_depth + 1, min_leaf)

    @function.mistake(
        "sides_swapped", "You swapped the children. Grow the `true` side from the rows that pass the test."
    )
    def with_sides_swapped(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return mirrored(greedy_tree(X, y, max_depth, min_leaf))

    @function.mistake("median_leaf", "You gave each leaf the median of its numbers. Use their mean.")
    def with_medians(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        return greedy_tree(X, y, max_depth, min_leaf, _leaf if isinstance(y[0], str) else lambda y: Leaf(np.median(y)))

    @function.mistake("rarest_class", "You gave each leaf its rarest label. Use its most frequent label.")
    def with_rarest_labels(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
        def rarest(y: np.ndarray) -> Leaf:
            return Leaf(min(sorted(y.tolist()), key=y.tolist().count))

        return greedy_tree(X, y, max_depth, min_leaf, rarest if isinstance(y[0], str) else _leaf)

    ask.hints(
        "Deal with the stopping rules first. `find_split` returns `None` when no cut is allowed.",
        "`np.unique(y, return_counts=True)` gives the sorted labels and their counts, and `argmax` finds the first "
        "of the largest counts.",
        "Make a mask from the cut. Each side of your `Split` is a call of `grow`, on that side's rows of `X` and `y`, "
        "with `max_depth - 1`.",
    )
    ask.solution(
        "The three stopping rules are the base case. Otherwise one mask divides both `X` and `y`, and each child "
        "is grown by the same function with `max_depth` lower by 1. Every call has fewer rows than its caller, so "
        "the recursion ends."
    )
