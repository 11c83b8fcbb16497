"""Building the smallest tree that gets every training row right."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from random import Random

from course_lib.answers import Choice, Label, TreeOn, YesNo
from course_lib.exercises.authoring import AnyOf, Ask, Data, Mistakes, exercise, final, table
from course_lib.exercises.tree_structure.depth_and_size import depth_mistakes, leaf_count_mistakes
from course_lib.exercises.tree_structure.trees import mirrored, written_out, wrong_rows
from course_lib.reference.growing import count_leaves, depth
from course_lib.reference.impurity import class_counts, errors
from course_lib.reference.splits import split_scores
from course_lib.tree import Leaf, Split, Tree

Columns = dict[str, list[float]]
TREE_STEP = "Send each row down your tree, and compare the leaf with its label."
TREE_NOTE = "a tree made of Split and Leaf"


def label_changes(x: Sequence[float], y: Sequence[str]) -> list[tuple[float, float]]:
    """The neighbouring values of x between which the label changes."""
    rows = sorted(zip(x, y, strict=True))
    return [(low, high) for (low, before), (high, after) in pairwise(rows) if before != after]


def tree_cutting_at(thresholds: Sequence[float], x: Sequence[float], y: Sequence[str]) -> Tree:
    """A chain of tests on x, whose leaves take the labels of the runs from left to right."""
    label_of = dict(zip(x, y, strict=True))
    tree: Tree = Leaf(label_of[max(x)])
    for threshold, (low, _) in reversed(list(zip(thresholds, label_changes(x, y), strict=True))):
        tree = Split(("x", threshold), true=Leaf(label_of[low]), false=tree)
    return tree


def smallest_perfect_tree(x: Sequence[float], y: Sequence[str]) -> Tree:
    return tree_cutting_at([(low + high) / 2 for low, high in label_changes(x, y)], x, y)


def _training_error_mistakes(y: list[str]) -> Mistakes:
    """For a tree that gets every row right."""
    return [
        ("counts_correct", len(y), "You counted the rows that the tree gets right. Count those that it gets wrong."),
        (
            "root_error",
            errors(class_counts(y)),
            "You counted the errors of a single leaf. Count those of the whole tree.",
        ),
        ("accuracy", 1, "You gave the share of rows that are right. Give the number that are wrong."),
    ]


def _leaves_needed_mistakes(y: list[str]) -> Mistakes:
    rows, classes = len(y), len(set(y))
    may_need_several = (
        "You gave each class one leaf. A leaf is one unbroken box, so check whether a class needs several."
    )
    return [
        ("leaf_per_row", rows, "You gave every row its own leaf. Let neighbours with the same label share one."),
        ("leaf_per_class", classes, may_need_several),
    ]


@exercise("Question 11: your first tree", minutes=4, data={"X": {"x": [1, 2, 3, 4]}, "y": list("AABB")})
def q11(ask: Ask, X: Columns, y: list[str]) -> None:
    x = X["x"]
    tree = smallest_perfect_tree(x, y)
    ask.question("""
Four rows have one feature, `x`.

| x | 1 | 2 | 3 | 4 |
|:-:|:-:|:-:|:-:|:-:|
| label | A | A | B | B |

With `Split` and `Leaf`, build the tree that makes the fewest training errors with the fewest leaves (`q11_tree`).
How many of the rows does it get wrong (`q11_errors`), and what is its depth (`q11_depth`)?
""")
    too_high = "Your test sends the first B with the As, since a row on the threshold goes True. Lower the threshold."
    swapped = "Your cut is well placed, but the leaves are the wrong way round. Put the small values on the True side."
    too_low = "Your cut falls between the two As, so one of them lands among the Bs. Cut where the label changes."
    built = ask.answer("q11_tree", TreeOn(), tree, TREE_STEP, TREE_NOTE)
    built.mistake("first_B_value", tree_cutting_at([3], x, y), too_high)
    built.mistake("branches_swapped", mirrored(tree), swapped)
    built.mistake("first_A_value", tree_cutting_at([1], x, y), too_low)

    wrong = ask.count("q11_errors", wrong_rows(tree, x, y), TREE_STEP)
    wrong.mistake(
        "boundary_goes_right", 1, "You sent a row on the threshold down the False branch. With `<=`, send it down True."
    )
    wrong.mistakes(_training_error_mistakes(y))

    edges = ask.count("q11_depth", depth(tree), "Count the questions that a row is asked.")
    edges.mistakes(depth_mistakes(tree), only=["counts_nodes", "counts_leaves", "subtracts_one", "counts_all_nodes"])
    ask.hints(
        "Read along the labels. Where do they change?",
        'A tree with one test is written `Split("x <= ...", true=Leaf("..."), false=Leaf("..."))`.',
    )
    ask.solution(f"""
The label changes once, between 2 and 3, so one cut is enough:{written_out(tree)}
Any threshold with $2 \\le t < 3$ is as good. At $t = 2$ the second A still goes True; at $t = 3$ the first B would
join it. Both leaves are pure, so there are **0** errors. Each path has one edge, so the depth is **1**. The only
smaller tree is a lone leaf, which gets two rows wrong.
""")


@exercise("Question 12: one more row", minutes=5, data={"X": {"x": [1, 1.5, 2, 3, 4]}, "y": list("ABABB")})
def q12(ask: Ask, X: Columns, y: list[str]) -> None:
    tree = smallest_perfect_tree(X["x"], y)
    ask.question("""
A fifth row joins those of question 11: `x = 1.5`, labelled B.

| x | 1 | 1.5 | 2 | 3 | 4 |
|:-:|:-:|:-:|:-:|:-:|:-:|
| label | A | B | A | B | B |

- Send all five rows down your tree from question 11. Is its True leaf pure (`q12_still_pure`)?
- Now keep splitting until every leaf is pure. What is the fewest leaves that will do (`q12_leaves`), and how many
  training errors does that tree make (`q12_errors`)?
- Given the true rule, what is the danger in using the larger tree (`q12_risk`)?
""")
    pure = ask.answer("q12_still_pure", YesNo(), "no", "List the labels of the rows that go True.")
    pure.mistake(
        "majority_is_pure", "yes", "You took a majority to be pure. Check whether every label in the leaf is the same."
    )

    leaves = ask.count("q12_leaves", count_leaves(tree), "Count the runs of equal labels along the line.")
    leaves.mistake("one_extra_cut", 3, "You made only one extra cut. Look at the labels on both sides of the new row.")
    leaves.mistakes(_leaves_needed_mistakes(y))
    leaves.mistakes(leaf_count_mistakes(tree))

    wrong = ask.count("q12_errors", wrong_rows(tree, X["x"], y), TREE_STEP)
    wrong.mistake(
        "noise_always_wrong",
        1,
        "You counted the new row as an error. Judge training errors by the recorded labels, even a faulty one.",
    )
    wrong.mistakes(_training_error_mistakes(y))

    dangers = Choice(
        ["underfitting", "overfitting", "there is none"],
        {"high variance": "overfitting", "low bias, high variance": "overfitting", "none": "there is none"},
    )
    step = "What would the larger tree tell a new row at 1.4, and what does the true rule say?"
    risk = ask.answer("q12_risk", dangers, "overfitting", step)
    risk.mistake(
        "reversed_terms",
        "underfitting",
        "You named the fault of a tree that is too simple. Ask what this tree's extra leaves have learnt.",
    )
    risk.mistake(
        "training_equals_test",
        "there is none",
        "You judged the tree on its own training rows. Ask how it will do on new rows.",
    )
    ask.hints(
        "A leaf is one unbroken stretch of the line, so it cannot skip over a row.",
        "A cut is needed wherever two neighbours have different labels.",
    )
    ask.solution("""
The True leaf now holds A, B and A, so **no**: it is impure. The labels fall into the runs A | B | A | B B, and each
run needs a leaf of its own, which makes **4**:

| Leaf | x ≤ 1 | 1 < x ≤ 1.5 | 1.5 < x ≤ 2 | x > 2 |
|:-:|:-:|:-:|:-:|:-:|
| Predicts | A | B | A | B |

Every leaf is pure, so there are **0** training errors. But the second leaf exists only to repeat a mislabelled row,
and it will answer B to new rows that are really A. That is **overfitting**. A tree that may grow like this has low
bias, since it can follow any pattern, and high variance, since one row was enough to change it.

The five rows alone could not have told us that the B is noise. It took the true rule, or fresh data.
""")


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
    step = "Work out the impurity left by a cut on each feature, and name one feature."
    first = ask.answer("q15_first", Label(), AnyOf("x1", "x2", "either"), step)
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
    edges.mistakes(depth_mistakes(tree), without=["counts_splits"])
    leaves = ask.count("q15_leaves", count_leaves(tree), "A node that is already pure needs no further test.")
    leaves.mistakes(_leaves_needed_mistakes(y))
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


def _draw_runs(random: Random) -> Data:
    x = sorted(random.sample(range(1, 21), 8))
    starts = random.sample(range(1, len(x)), random.randint(2, 3))
    classes = random.sample("AB", 2)
    y = [classes[sum(start <= place for start in starts) % 2] for place in range(len(x))]
    order = random.sample(range(len(x)), len(x))
    return {"X": {"x": [x[place] for place in order]}, "y": [y[place] for place in order]}


@exercise("Building a perfect tree", minutes=6, draw=_draw_runs)
def own_build(ask: Ask, X: Columns, y: list[str]) -> None:
    x = X["x"]
    changes, tree = label_changes(x, y), smallest_perfect_tree(x, y)
    runs = count_leaves(tree)
    ask.question(
        f"Eight rows have one feature, `x`.{table({'x': x, 'label': y}, sideways=True)}"
        "What is the fewest leaves with which a tree can get them all right (`own_build_leaves`)? "
        "Build such a tree with `Split` and `Leaf` (`own_build_tree`)."
    )
    leaves = ask.count("own_build_leaves", runs, "Sort the rows by `x`, then count the runs of equal labels.")
    leaves.mistake("unsorted_runs", len(list(groupby(y))), "You counted runs in the unsorted table. Sort by `x` first.")
    leaves.mistakes(leaf_count_mistakes(tree), only=["counts_splits", "counts_all_nodes"])
    leaves.mistakes(_leaves_needed_mistakes(y))

    too_high = "You cut at the first value of each next run, so that row goes True. Lower each threshold into the gap."
    swapped = "You exchanged `true` and `false`. Put the small values on the True side."
    built = ask.answer("own_build_tree", TreeOn(), tree, TREE_STEP, TREE_NOTE)
    built.mistake("cuts_at_next_value", tree_cutting_at([high for _, high in changes], x, y), too_high)
    built.mistake("branches_swapped", mirrored(tree), swapped)
    ask.hints(
        "Sort the rows by `x`, and mark each place where the label changes.",
        "Cut off the first run with a `Split`, and put the tree for the remaining rows on its `false` side.",
    )
    sorted_x, sorted_y = zip(*sorted(zip(x, y, strict=True)), strict=True)
    gaps = ", then ".join(f"between {low} and {high}" for low, high in changes)
    ask.solution(
        f"Sort the rows.{table({'x': sorted_x, 'label': sorted_y}, sideways=True)}The label changes {gaps}. "
        f"Each change needs a cut, which makes {final(runs)} leaves. Here is one such tree.{written_out(tree)}"
        "The cuts may come in another order, or lie elsewhere in their gaps."
    )
