"""Choosing among the cuts of several features, one cut at a time."""

from course_lib.answers import Label, TreeOn
from course_lib.exercises.authoring import AnyOf, Ask, exercise
from course_lib.exercises.tree_structure.depth_and_size import depth_mistakes, leaf_count_mistakes
from course_lib.exercises.tree_structure.perfect_trees import TREE_NOTE, TREE_STEP, Columns, leaves_needed_mistakes
from course_lib.exercises.tree_structure.trees import NOTATION, mirrored, written_out
from course_lib.reference.growing import count_leaves, depth
from course_lib.reference.splits import split_scores
from course_lib.tree import Leaf, Split


@exercise(
    "Question 15: two features",
    minutes=8,
    data={"X": {"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1]}, "y": ["No", "No", "No", "Yes"]},
)
def q15(ask: Ask, X: Columns, y: list[str]) -> None:
    no, yes = Leaf("No"), Leaf("Yes")
    copies_x1, copies_x2 = Split("x1 <= 0.5", true=no, false=yes), Split("x2 <= 0.5", true=no, false=yes)
    tree = Split("x1 <= 0.5", true=no, false=copies_x2)
    _, scores = split_scores(X["x1"], [float(label == "Yes") for label in y])  # on 0s and 1s, Q is ab/(a+b)
    ask.question("""
Grow a tree greedily for these four rows, until every leaf is pure.

| x1 | x2 | label |
|:-:|:-:|:-:|
| 0 | 0 | No |
| 0 | 1 | No |
| 1 | 0 | No |
| 1 | 1 | Yes |

- Score each possible first cut, taking $ab/(a+b)$ as the impurity of a node with $a$ Yes and $b$ No. Name a feature
  that gives a best cut (`q15_first`), and give the total impurity that this cut leaves (`q15_impurity`).
- Finish the tree, with no more leaves than it needs (`q15_tree`).
- Give its depth (`q15_depth`) and its number of leaves (`q15_leaves`).
""")
    ask.question(NOTATION)
    step = "Work out the impurity left by a cut on each feature, and name one feature."
    also = dict.fromkeys(["x1 or x2", "x2 or x1", "either one", "either feature", "tie"], "either")
    also |= {wording: name for name in X for wording in (f"{name} <= 0.5", f"{name}<=0.5", f"feature {name}")}
    first = ask.answer("q15_first", Label(also), AnyOf("x1", "x2", "either"), step)
    still_helps = "You found no useful cut, as no cut lowers the number of errors. Compare impurities instead."
    first.mistake("no_error_drop_no_split", "none", still_helps)
    first.mistake(
        "tests_both_at_once",
        "x1 AND x2",
        "You named both features in one test. A test looks at one feature, so name just one.",
    )

    step = "Count the Yes and No rows in each child, score each child, and add."
    impurity = ask.number("q15_impurity", float(scores[0]), step)
    impurity.mistake(
        "root_impurity", 3 / 4, "You gave the impurity of the root, before any cut. Score its two children."
    )
    impurity.mistake("counts_errors", 1, "You counted the errors after the cut. Use the formula for impurity.")
    impurity.mistake("averages_children", 1 / 4, "You averaged the two children. Add them.")
    impurity.mistake("fall_in_impurity", 1 / 4, "You gave the impurity that the cut removes. Give what it leaves.")
    impurity.mistake("pure_child_only", 0, "You scored only the pure child. Add the other child too.")

    always_no = Split("x1 <= 0.5", true=no, false=Split("x2 <= 1", true=no, false=yes))
    either = Split("x1 <= 0.5", true=copies_x2, false=yes)
    x2_swapped = Split("x1 <= 0.5", true=no, false=mirrored(copies_x2))
    x1_swapped = Split("x2 <= 0.5", true=no, false=mirrored(copies_x1))
    stopped_early = (
        "Your tree says No to every row. Split until each leaf is pure, and avoid `<= 1`, which all rows pass."
    )
    wrong_way_round = "The leaves under your second test are the wrong way round. Put the 0s on the True side."
    built = ask.answer("q15_tree", TreeOn(), tree, TREE_STEP, TREE_NOTE)
    built.mistake(
        "copies_x1", copies_x1, "Your tree says Yes whenever `x1` is 1. One of those rows is a No, so split again."
    )
    built.mistake(
        "copies_x2", copies_x2, "Your tree says Yes whenever `x2` is 1. One of those rows is a No, so split again."
    )
    built.mistake("stops_after_one_split", always_no, stopped_early)
    built.mistake(
        "builds_or", either, "Your tree says Yes when either feature is 1. Look again at the middle two rows."
    )
    built.mistake("second_branches_swapped", x2_swapped, wrong_way_round)
    built.mistake("second_branches_swapped_x2_first", x1_swapped, wrong_way_round)

    edges = ask.count("q15_depth", depth(tree), "Count the questions that the Yes row is asked.")
    edges.mistakes(depth_mistakes(tree))
    leaves = ask.count("q15_leaves", count_leaves(tree), "A node that is already pure needs no further test.")
    leaves.mistakes(leaves_needed_mistakes(y))
    leaves.mistakes(leaf_count_mistakes(tree), only=["two_to_the_depth", "counts_splits", "counts_all_nodes"])
    ask.hints(
        "A feature that is 0 or 1 allows just one cut, at 0.5. So there are two cuts to score.",
        "After the first cut, one child is pure. Split only the other.",
        "To ask a second question, put another `Split(...)` where a `Leaf(...)` would go.",
    )
    ask.solution(f"""
The root has 3 No and 1 Yes, so its impurity is $3/4$. The cut `x1 <= 0.5` gives one child with 2 No, impurity 0, and
one with 1 No and 1 Yes, impurity $1/2$. It leaves **0.5** in all. The cut on `x2` gives the same counts, so the two
tie: **x1** and **x2** are both right.

The pure child becomes a leaf, and the other is split on the remaining feature:{written_out(tree)}
This tree has depth **2** and **3** leaves. One test could not have done it, because either feature alone leaves the
Yes beside a No. Notice that the first cut did not lower the number of errors. It lowered the impurity, and so
prepared the way for the second.
""")
