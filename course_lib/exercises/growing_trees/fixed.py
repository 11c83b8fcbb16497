"""Check your understanding: the same numbers for everybody."""

from typing import Any

import numpy as np

from course_lib.answers import Choice, Count, Given, Number, Threshold, TreeOn
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, table
from course_lib.exercises.growing_trees.working import best_cut, score_table, tree_on
from course_lib.reference.growing import count_leaves, depth, grow
from course_lib.reference.impurity import mean, sum_of_squares
from course_lib.reference.splits import best_splits
from course_lib.tree import Leaf, Split, Tree


def slip(name: str, message: str, value: Any) -> Mistake:
    """The data are fixed here, so a mistake's value is too."""
    return Mistake(name, message, lambda given: value)


def blend(tree: Tree) -> float:
    return tree.prediction if isinstance(tree, Leaf) else (blend(tree.true) + blend(tree.false)) / 2


TRACE = Exercise(
    id="trace",
    title="Be the computer",
    data={"tree": Split("x <= 3", Split("x <= 1", Leaf(1), Leaf(7)),
                        Split("x <= 8", Split("x <= 5", Leaf(2), Leaf(10)), Leaf(20)))},
    question="""Work through this by hand, without running it.

```python
def blend(tree):
    if isinstance(tree, Leaf):
        return tree.prediction
    return (blend(tree.true) + blend(tree.false)) / 2

blend(Split("x <= 3",
            true=Split("x <= 1", true=Leaf(1), false=Leaf(7)),
            false=Split("x <= 8",
                        true=Split("x <= 5", true=Leaf(2), false=Leaf(10)),
                        false=Leaf(20))))
```

What number comes back (`trace_value`)? How many times is `blend` called, counting the first call (`trace_calls`)?""",
    parts=[
        Part("trace_value", Number(), lambda g: blend(g.tree), "Start at the deepest split and work upwards.", [
            slip("mean_of_leaves", "That is the plain mean of the leaves. Each call averages just two results.",
                 mean([1, 7, 2, 10, 20])),
            slip("inner_call", "That is what an inner call returns. The first call is still waiting for it.", 13),
            slip("deepest_call", "That is what the deepest split returns. Two calls are still waiting.", 6),
            slip("first_leaf", "That is the first leaf. Its `return` ends one call, not all of them.", 1),
        ]),
        Part("trace_calls", Count(), lambda g: 2 * count_leaves(g.tree) - 1, "Tick each node that is handed over.", [
            slip("leaves_only", "That counts the leaves. The function is called on splits too.", 5),
            slip("splits_only", "That counts the splits. A leaf gets its own call too.", 4),
            slip("forgets_root", "That counts the branches, and so leaves out the very first call.", 8),
        ]),
    ],
    hints=[
        "Draw the tree, and write beside each node what the call on that node returns.",
        "A call on a leaf answers at once. A call on a split waits for both children, then averages their answers.",
    ],
    solution="The split at 1 returns (1 + 7) / 2 = 4. The split at 5 returns (2 + 10) / 2 = 6, so the split at 8 "
    f"returns (6 + 20) / 2 = 13. The root returns (4 + 13) / 2 = {final(8.5)}. Every node is handed to `blend` once: "
    f"4 splits and 5 leaves make {final(9)} calls.",
)  # fmt: skip

TWO_FEATURES = {"x1": [0, 0, 0, 1, 1, 1], "x2": [1, 2, 3, 1, 2, 3]}
TWO_FEATURES_Y = [2, 4, 9, 12, 20, 22]


def _with_names(tree: Tree) -> Tree:
    if isinstance(tree, Leaf):
        return tree
    name = list(TWO_FEATURES)[int(tree.feature)]
    return Split((name, tree.threshold), _with_names(tree.true), _with_names(tree.false))


def _two_feature_tree(max_depth: int) -> Tree:
    return _with_names(grow(np.column_stack(list(TWO_FEATURES.values())), TWO_FEATURES_Y, max_depth=max_depth))


def _same_cut_twice(threshold: float) -> Tree:
    rows = int(threshold)
    halves = TWO_FEATURES_Y[:3], TWO_FEATURES_Y[3:]
    true, false = (Split(("x2", threshold), Leaf(mean(y[:rows])), Leaf(mean(y[rows:]))) for y in halves)
    return Split("x1 <= 0.5", true, false)


SAME_CUT = "That uses one cut in both children. Each child runs its own search, on its own rows."

TWO_LEVELS = Exercise(
    id="two_levels",
    title="Two levels, two features",
    data={"X": TWO_FEATURES, "y": TWO_FEATURES_Y},
    question="Grow a regression tree greedily on these six rows, with `max_depth = 2` and `min_leaf = 1`."
    + table(TWO_FEATURES | {"y": TWO_FEATURES_Y}, sideways=True)
    + "Write it as `two_levels_tree`, from `Split` and `Leaf`, with the feature names `x1` and `x2`.",
    parts=[
        Part("two_levels_tree", TreeOn(), lambda g: _two_feature_tree(2),
             "Score the root's three cuts. Then search again in each child, and give each leaf its mean.", [
            slip("copies_true_cut", SAME_CUT, _same_cut_twice(2.5)),
            slip("copies_false_cut", SAME_CUT, _same_cut_twice(1.5)),
            Mistake("one_level", "That tree has depth 1. The root is at depth 0, so its children may be split.",
                    lambda g: _two_feature_tree(1)),
            Mistake("three_levels", "That tree fits every row, which takes more levels than are allowed.",
                    lambda g: _two_feature_tree(3)),
        ]),
    ],
    hints=[
        "The root has three candidates: one on `x1` and two on `x2`. A cut's score is the total Q of its two sides.",
        "Each child has three rows and so two candidates. The children need not choose the same one.",
    ],
    solution="""At the root, `x1 <= 0.5` scores 26 + 56 = 82, against 274.75 for `x2 <= 1.5` and 287.5 for `x2 <= 2.5`.

The True child holds 2, 4, 9. Cutting `x2` at 1.5 scores 12.5 and at 2.5 scores 2, so its leaves predict 3 and 9.
The False child holds 12, 20, 22. Cutting at 1.5 scores 2 and at 2.5 scores 32, so its leaves predict 12 and 21.

```python
Split("x1 <= 0.5",
      true=Split("x2 <= 2.5", true=Leaf(3), false=Leaf(9)),
      false=Split("x2 <= 1.5", true=Leaf(12), false=Leaf(21)))
```""",
)  # fmt: skip


def _leaf_depths(tree: Tree) -> list[int]:
    if isinstance(tree, Leaf):
        return [0]
    return [1 + below for below in _leaf_depths(tree.true) + _leaf_depths(tree.false)]


def _grown(given: Given) -> Tree:
    return tree_on(given.x, given.y)


GREEDY_DEPTH = Exercise(
    id="greedy_depth",
    title="How deep does greed go?",
    data={"x": [1, 1.5, 2, 3, 4], "y": ["A", "B", "A", "B", "B"]},
    question=lambda g: "You met these five points in lesson 1."
    + table({"x": g.x, "class": g.y}, sideways=True)
    + "Grow a tree greedily with Gini until every leaf is pure. What is its depth (`greedy_tree_depth`)?",
    parts=[
        Part("greedy_tree_depth", Count(), lambda g: depth(_grown(g)),
             "Score all four cuts at the root, take the best, and repeat in any child that is not pure.", [
            Mistake("balanced_tree", "A balanced tree has that depth, but greed picks its root by score alone.",
                    lambda g: int(np.ceil(np.log2(count_leaves(_grown(g)))))),
            Mistake("subtree_only", "That is the depth below the root's deeper child. Start from the root.",
                    lambda g: depth(_grown(g)) - 1),
            Mistake("counts_nodes", "That counts the nodes on the longest path. Depth counts its edges.",
                    lambda g: depth(_grown(g)) + 1),
            Mistake("counts_leaves", "That is the number of leaves.", lambda g: count_leaves(_grown(g))),
            Mistake("shortest_path", "That is the shortest path to a leaf. Depth is the longest.",
                    lambda g: min(_leaf_depths(_grown(g)))),
        ]),
    ],
    hints=[
        "A cut's score is size × Gini, added over its two sides. The root takes the lowest score.",
        "One child of the root is pure. Keep cutting the other, then count the edges on the longest path.",
    ],
    solution=lambda g: f"The root's cuts score as follows.{score_table(g.x, g.y)}"
    "Greed takes 2.5. The False side, B, B, is pure. On the True side, A, B, A, the two cuts tie, and either leaves "
    f"an A with the B, so one more cut is needed. The longest path has {final(depth(_grown(g)))} edges.\n\n"
    "Starting at 1.75, despite its poor score, would have given a perfect tree of depth 2. "
    "Greed does not promise the shallowest tree.",
)  # fmt: skip

SPLIT = "it is split"
PURE = "it is a leaf, because it is pure"
TOO_DEEP = "it is a leaf, because it is at the greatest depth allowed"
NO_CUT = "it is a leaf, because no cut is allowed"
NO_GAIN = "it is a leaf, because its best cut gains nothing"
FATES = Choice([SPLIT, PURE, TOO_DEEP, NO_CUT, NO_GAIN])
NOT_PURE = slip("calls_it_pure", "A pure node holds a single class.", PURE)
NOT_TOO_DEEP = slip("depth_off_by_one", "Compare the node's depth with `max_depth`. The root is at 0.", TOO_DEEP)


def _fate(x: list[int], y: str) -> str:
    return SPLIT if best_splits(np.c_[x], list(y), "gini", min_leaf=2) else NO_CUT


SPLIT_OR_STOP = Exercise(
    id="split_or_stop",
    title="Split or stop?",
    question="""A tree with one feature is being grown by this lesson's rules, with `max_depth = 3` and `min_leaf = 2`.
What happens to each of these nodes (`fate_of_p`, `fate_of_r`)?

| Node | Depth | x | Classes, in the same order |
|:-:|:-:|:-:|:-:|
| P | 2 | 1, 2, 3, 4 | A, B, B, A |
| R | 1 | 5, 7, 7, 7, 9 | A, A, B, B, B |""",
    parts=[
        Part("fate_of_p", FATES, lambda g: _fate([1, 2, 3, 4], "ABBA"), "Go through the three stopping rules.", [
            slip("stops_without_gain", "The cut does gain nothing. Is that one of our stopping rules?", NO_GAIN),
            slip("needs_more_than_min_leaf", "A side with exactly `min_leaf` rows is allowed.", NO_CUT),
            NOT_TOO_DEEP, NOT_PURE,
        ]),
        Part("fate_of_r", FATES, lambda g: _fate([5, 7, 7, 7, 9], "AABBB"), "List the cuts and their sides' sizes.", [
            slip("cuts_between_equal_values", "Which threshold would you use? Equal values go the same way.", SPLIT),
            slip("blames_gain", "Before you score a cut, count the rows on each side of it.", NO_GAIN),
            NOT_TOO_DEEP, NOT_PURE,
        ]),
    ],
    hints=[
        "For each node ask: is it pure, is it at `max_depth`, and is there any allowed cut?",
        "A cut falls between two different values of x, and must leave at least two rows on each side.",
    ],
    solution="Neither node is pure, and neither is at depth 3. In P the cut at 2.5 leaves two rows on each side. "
    f"It gains nothing, but that is not a stopping rule, so {final(SPLIT)}. In R the only cuts are at 6 and at 8, "
    f"and each leaves one row alone, so {final(NO_CUT)}.",
)  # fmt: skip

MOST_LEAVES = Exercise(
    id="most_leaves",
    title="Which limit bites?",
    data={"rows": 100, "max_depth": 4},
    question="A tree is grown on 100 rows with `max_depth = 4`. What is the greatest number of leaves that it can "
    "have with `min_leaf = 3` (`most_leaves_3`), and with `min_leaf = 8` (`most_leaves_8`)?",
    parts=[
        Part("most_leaves_3", Count(), lambda g: min(2**g.max_depth, g.rows // 3), "Work out both limits.", [
            slip("ignores_depth", "That is what the rows allow. The depth sets a limit too.", 100 // 3),
            slip("level_short", "That is one level short, or twice the depth. Each level doubles the count.", 2**3),
            slip("all_nodes", "That counts every node of a full tree, splits included.", 2**5 - 1),
        ]),
        Part("most_leaves_8", Count(), lambda g: min(2**g.max_depth, g.rows // 8), "Work out both limits.", [
            slip("ignores_rows", "Are there enough rows to give that many leaves 8 each?", 2**4),
            slip("rounds_up", "That rounds up, which leaves one leaf short of rows.", 100 // 8 + 1),
            slip("not_rounded", "There is no such thing as part of a leaf. How many can be filled?", 100 / 8),
            slip("power_of_two", "The count need not be a power of two: some paths can stop early.", 2**3),
        ]),
    ],
    hints=[
        "Each setting puts its own ceiling on the number of leaves, and the tree must stay under both.",
        "Each level can at most double the leaves. And no row is in two leaves.",
    ],
    solution="Four doublings allow 16 leaves. With 3 rows each, 100 rows could fill 33, so depth is the limit: "
    f"{final(16)}. With 8 rows each they fill 12 and a half, and half a leaf is not allowed: {final(12)}.",
)  # fmt: skip

NEARLY_XOR = {"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1], "y": [9, 1, 3, 11]}


def _lowest_score(given: Given) -> float:
    return best_splits(np.c_[given.x1, given.x2], given.y)[0].score


IMPATIENT = Exercise(
    id="impatient",
    title="An impatient rule",
    data=NEARLY_XOR,
    question="A regression tree is grown on these four rows, with no limit on depth or leaf size."
    + table(NEARLY_XOR, sideways=True)
    + "By how much does the root's best cut lower Q (`impatient_gain`)? Now add a stopping rule: *split a node only "
    "if its best cut lowers Q by at least 5*. What is the total Q of the finished tree's leaves (`impatient_q`)?",
    parts=[
        Part("impatient_gain", Number(), lambda g: sum_of_squares(g.y) - _lowest_score(g),
             "Subtract the better cut's score from the root's Q.", [
            Mistake("score_not_gain", "That is the Q left after the cut. How far did it fall?", _lowest_score),
            slip("worse_feature", "That is the gain of one of the two cuts. Try the other feature.", 0),
            slip("per_row", "That is the fall in the mean squared error. Q is a sum.", 1),
        ]),
        Part("impatient_q", Number(), lambda g: sum_of_squares(g.y), "Apply the rule at the root first.", [
            slip("looks_ahead", "Two levels would reach that. But the rule judges each cut as it comes.", 0),
            Mistake("makes_first_cut", "That is Q after one cut. Does that cut pass the rule?", _lowest_score),
            slip("per_row", "That is a mean squared error. Q is a sum.", 17),
        ]),
    ],
    hints=[
        "Find the root's Q, then the total Q of the two sides for a cut on each feature.",
        "If the root is not split, its children never come into being, however good their cuts would have been.",
    ],
    solution="The mean is 6, so the root has Q = 9 + 25 + 9 + 25 = 68. Cutting on x1 leaves {9, 1} and {3, 11}: "
    f"32 + 32 = 64. Cutting on x2 leaves {{9, 3}} and {{1, 11}}: 18 + 50 = 68. The best gain is {final(4)}. That is "
    f"below 5, so the root stays a leaf and Q stays at {final(68)}. Without the rule, each child would have gained 32 "
    "and the fit would have been perfect.",
)  # fmt: skip

FAHRENHEIT = "convert it to degrees Fahrenheit"
SHIFTED_LOG = "add 20 and take the logarithm"
SQUARED = "square it"
CUBED = "cube it"
NEGATED = "change its sign"

WHICH_CHANGE = Exercise(
    id="which_change",
    title="Which change would a tree notice?",
    question="A feature is the temperature in degrees Celsius, and takes every whole value from −10 to 30. One of "
    "these changes to it alters the ways in which a single cut can divide the rows. Which (`noticed_change`)?",
    parts=[
        Part("noticed_change", Choice([FAHRENHEIT, SHIFTED_LOG, SQUARED, CUBED, NEGATED]), lambda g: SQUARED,
             "Try each change on -10, 0 and 5, and see what happens to their order.", [
            slip("reversal", "That reverses the order. True and False swap, but the groups are the same.", NEGATED),
            slip("bends", "That changes the gaps between the values. Does it change their order?", SHIFTED_LOG),
            slip("stretches", "That stretches the gaps a great deal. Does it change the order?", CUBED),
            slip("units", "New units move the thresholds, and the same rows fall on each side.", FAHRENHEIT),
        ]),
    ],
    hints=[
        "A cut sees only the order of the values. Reading that order backwards offers the same cuts.",
        "Look for a change that moves a value from the middle of the order to one end.",
    ],
    solution="Three of the changes keep the order, and changing the sign reverses it, which offers the same groups. "
    f"But {final(SQUARED)} and −10, 0, 5 become 100, 0, 25: the coldest days now lie among the mild ones, and no "
    "single cut can separate frost from thaw.",
)  # fmt: skip

LOG_RESPONSE = Exercise(
    id="log_response",
    title="Taking logs of the response",
    data={"x": [1, 2, 3, 4], "y": [1, 10, 100, 1000]},
    question=lambda g: "A stump (a tree with one split) is fitted to these claims."
    + table({"x": g.x, "y": g.y}, sideways=True)
    + r"Give the threshold on x that it chooses for the response $y$ (`raw_threshold`), and the one that it chooses "
    r"for the response $\log_{10} y$ (`logged_threshold`).",
    parts=[
        Part("raw_threshold", Threshold(), lambda g: best_cut(g.x, g.y).threshold,
             "Which row would add most to Q if it had to share a leaf?", [
            slip("middle_cut", "That gives equal sizes. The tree wants the lowest total Q.", 2.5),
            slip("highest_score", "That cut leaves the most Q. The tree wants the least.", 1.5),
        ]),
        Part("logged_threshold", Threshold(), lambda g: best_cut(g.x, np.log10(g.y).tolist()).threshold,
             "Write out the four logarithms and score the three cuts afresh.", [
            slip("response_is_invariant", "Only features may be stretched freely. Q depends on the gaps in y.", 3.5),
            slip("first_cut", "That cut leaves three different responses together. Score the other two.", 1.5),
        ]),
    ],
    hints=["The logarithm to base 10 of 1000 is 3.", "Score the cuts at 1.5, 2.5 and 3.5 once for each response."],
    solution=lambda g: f"For y itself:{score_table(g.x, g.y)}The cut at {final(3.5)} wins by setting the huge claim "
    f"apart. The logarithms are 0, 1, 2, 3:{score_table(g.x, np.log10(g.y).tolist())}Now {final(2.5)} wins.",
)  # fmt: skip

AS_A_SHARE = "That is a percentage. Give a share between 0 and 1."

RARE_CLASS = Exercise(
    id="rare_class",
    title="Is that accuracy any good?",
    data={"caught": 12, "missed": 28, "accused": 18, "cleared": 442},
    question="""A tree screens 500 test claims for fraud. In training, as here, most claims were honest.

| | Predicted Fraud | Predicted Honest |
|:--|:-:|:-:|
| **Actually Fraud** | 12 | 28 |
| **Actually Honest** | 18 | 442 |

Find the tree's accuracy (`screen_accuracy`), and the accuracy on the same claims of a tree that is a lone leaf
(`lone_leaf_accuracy`). Give each as a share between 0 and 1, to three decimals.""",
    parts=[
        Part("screen_accuracy", Number(), lambda g: (g.caught + g.cleared) / 500,
             "Add up the diagonal, and divide by the number of claims.", [
            slip("error_rate", "That is the share that the tree gets wrong.", 46 / 500),
            slip("recall", "That is the recall for Fraud. Accuracy covers both classes.", 12 / 40),
            slip("one_cell", "That counts only the honest claims that it gets right.", 442 / 500),
            slip("percentage", AS_A_SHARE, 454 / 5),
        ]),
        Part("lone_leaf_accuracy", Number(), lambda g: (g.accused + g.cleared) / 500,
             "Decide what a lone leaf predicts, then count the claims that really are of that class.", [
            slip("column_total", "That is the share predicted Honest. Actual classes are in the rows.", 470 / 500),
            slip("coin_toss", "A lone leaf does not guess: it always predicts the majority class.", 0.5),
            slip("one_cell", "A lone leaf is right about every honest claim, even those the tree accused.", 442 / 500),
            slip("percentage", AS_A_SHARE, 460 / 5),
        ]),
    ],
    hints=[
        "The right predictions are on the diagonal.",
        "A lone leaf gives every claim the same label, so it is right about one whole row of the table.",
    ],
    solution=f"The tree is right on 12 + 442 = 454 of 500, or {final(454 / 500)}. A lone leaf always says Honest, "
    f"and is right on 18 + 442 = 460, or {final(460 / 500)}. It is the more accurate, and catches no fraud at all. "
    "The tree catches 12 of the 40, which accuracy does not show.",
)  # fmt: skip
