"""Building the smallest tree that gets every training row right."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from random import Random

from course_lib.answers import Choice, TreeOn, YesNo
from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, table
from course_lib.exercises.tree_structure.depth_and_size import depth_mistakes, leaf_count_mistakes
from course_lib.exercises.tree_structure.trees import NOTATION, mirrored, written_out, wrong_rows
from course_lib.reference.growing import count_leaves, depth
from course_lib.reference.impurity import class_counts, errors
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


def leaves_needed_mistakes(y: list[str]) -> Mistakes:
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
    ask.question(NOTATION)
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
        "Put the threshold between the last A and the first B. The rows with small values of `x` go True.",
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
The true rule for some data is A when `x <= 2`, and B otherwise, but a label is sometimes recorded wrongly. The tree
with the one test `x <= 2.5` fitted four rows perfectly. Now a fifth row joins them: `x = 1.5`, labelled B.

| x | 1 | 1.5 | 2 | 3 | 4 |
|:-:|:-:|:-:|:-:|:-:|:-:|
| label | A | B | A | B | B |

- Send all five rows down that tree. Is its True leaf pure (`q12_still_pure`)?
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
    leaves.mistakes(leaves_needed_mistakes(y))
    leaves.mistakes(leaf_count_mistakes(tree))

    wrong = ask.count("q12_errors", wrong_rows(tree, X["x"], y), TREE_STEP)
    wrong.mistake(
        "noise_always_wrong",
        1,
        "You counted the new row as an error. Judge training errors by the recorded labels, even a faulty one.",
    )
    wrong.mistakes(_training_error_mistakes(y))

    wordings = ["overfit", "overfits", "overfitted", "over-fitting", "high variance", "low bias, high variance"]
    also = dict.fromkeys(wordings, "overfitting") | {"underfit": "underfitting", "none": "there is none"}
    dangers = Choice(["underfitting", "overfitting", "there is none"], also)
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


def _draw_runs(random: Random) -> Data:
    x = sorted(random.sample(range(1, 21), 8))
    starts = random.sample(range(1, len(x)), random.choice([2, 2, 3, 3, 4, 4, 4, 5]))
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
        "Build such a tree with `Split` and `Leaf` (`own_build_tree`).",
        NOTATION,
    )
    leaves = ask.count("own_build_leaves", runs, "Sort the rows by `x`, then count the runs of equal labels.")
    leaves.mistake("unsorted_runs", len(list(groupby(y))), "You counted runs in the unsorted table. Sort by `x` first.")
    leaves.mistakes(leaf_count_mistakes(tree), only=["counts_splits", "counts_all_nodes"])
    leaves.mistakes(leaves_needed_mistakes(y))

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
