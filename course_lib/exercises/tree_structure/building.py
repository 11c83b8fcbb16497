"""Questions 11 to 13: building, overfitting and pruning."""

from course_lib.answers import Choice, Count, Given, Label, TreeOn, YesNo
from course_lib.exercises.authoring import Exercise, Mistake, Part, table
from course_lib.exercises.tree_structure.mistakes import (
    always,
    depth_mistakes,
    leaf_count_mistakes,
    only,
    size_mistakes,
)
from course_lib.exercises.tree_structure.reading import ERROR_STEP, MISCOUNTS, VOTE_STEP, VOTES
from course_lib.exercises.tree_structure.trees import mirrored, smallest_perfect_tree, tree_cutting_at, written_out
from course_lib.reference.growing import count_leaves, depth, predict_row
from course_lib.reference.impurity import class_counts, errors, majority
from course_lib.tree import Leaf, Split, Tree

FOUR_ROWS = {"X": {"x": [1, 2, 3, 4]}, "y": list("AABB")}
FIVE_ROWS = {"X": {"x": [1, 1.5, 2, 3, 4]}, "y": list("ABABB")}
FRESH_X = [0.6, 1.1, 1.25, 1.4, 1.7, 1.9, 2.4, 2.8, 3.3, 3.8]
FRESH_Y = list("AAAAAABBAB")

TREE_STEP = "Send each row down your tree, and compare the leaf with its label."
TREE_NOTE = "a tree made of Split and Leaf"


def perfect_tree(given: Given) -> Tree:
    return smallest_perfect_tree(given.X["x"], given.y)


def wrong_rows(tree: Tree, x: list[float], y: list[str]) -> int:
    return sum(predict_row(tree, {"x": value}) != label for value, label in zip(x, y, strict=True))


def training_errors(name: str, *likely: Mistake) -> Part:
    return Part(
        name,
        Count(),
        lambda g: wrong_rows(perfect_tree(g), g.X["x"], g.y),
        TREE_STEP,
        [
            *likely,
            Mistake("counts_correct", "That counts the rows that the tree gets right.", lambda g: len(g.y)),
            Mistake("root_error", "That is what a single leaf would get wrong.", lambda g: errors(class_counts(g.y))),
            always("accuracy", "That is the share of rows that are right. The question asks how many are wrong.", 1),
        ],
    )


q11 = Exercise(
    id="q11",
    title="Question 11: your first tree",
    data=FOUR_ROWS,
    question="""
Four rows have one feature, `x`.

| x | 1 | 2 | 3 | 4 |
|:-:|:-:|:-:|:-:|:-:|
| label | A | A | B | B |

With `Split` and `Leaf`, build the tree that makes the fewest training errors with the fewest leaves (`q11_tree`).
How many of the rows does it get wrong (`q11_errors`), and what is its depth (`q11_depth`)?
""",
    parts=[
        Part(
            "q11_tree",
            TreeOn(),
            perfect_tree,
            TREE_STEP,
            [
                Mistake(
                    "first_B_value",
                    "Your test sends the first B along with the As. A row exactly on the threshold goes True.",
                    lambda g: tree_cutting_at([3], g.X["x"], g.y),
                ),
                Mistake(
                    "branches_swapped",
                    "The cut is well placed, but the leaves are the wrong way round. Small values go True.",
                    lambda g: mirrored(perfect_tree(g)),
                ),
                Mistake(
                    "first_A_value",
                    "Your cut falls between the two As, so one of them lands among the Bs.",
                    lambda g: tree_cutting_at([1], g.X["x"], g.y),
                ),
            ],
            note=TREE_NOTE,
        ),
        training_errors(
            "q11_errors", always("boundary_goes_right", "That is what sending a row on the threshold False gives.", 1)
        ),
        Part(
            "q11_depth",
            Count(),
            lambda g: depth(perfect_tree(g)),
            "Count the questions that a row is asked.",
            only(depth_mistakes(perfect_tree), "counts_nodes", "counts_leaves", "subtracts_one", "counts_all_nodes"),
        ),
    ],
    hints=[
        "Read along the labels. Where do they change?",
        'A tree with one test is written `Split("x <= ...", true=Leaf("..."), false=Leaf("..."))`.',
    ],
    solution=f"""
The label changes once, between 2 and 3, so one cut is enough:{written_out(perfect_tree(Given(**FOUR_ROWS)))}
Any threshold with $2 \\le t < 3$ is as good. At $t = 2$ the second A still goes True; at $t = 3$ the first B would
join it. Both leaves are pure, so there are **0** errors. Each path has one edge, so the depth is **1**. The only
smaller tree is a lone leaf, which gets two rows wrong.
""",
)

q12 = Exercise(
    id="q12",
    title="Question 12: one more row",
    data=FIVE_ROWS,
    question="""
A fifth row joins those of question 11: `x = 1.5`, labelled B.

| x | 1 | 1.5 | 2 | 3 | 4 |
|:-:|:-:|:-:|:-:|:-:|:-:|
| label | A | B | A | B | B |

- Send all five rows down your tree from question 11. Is its True leaf pure (`q12_still_pure`)?
- Now keep splitting until every leaf is pure. What is the fewest leaves that will do (`q12_leaves`), and how many
  training errors does that tree make (`q12_errors`)?
- Given the true rule, what is the danger in using the larger tree (`q12_risk`)?
""",
    parts=[
        Part(
            "q12_still_pure",
            YesNo(),
            lambda g: "no",
            "List the labels of the rows that go True.",
            [always("majority_is_pure", "Pure asks for more than a majority: every label must agree.", "yes")],
        ),
        Part(
            "q12_leaves",
            Count(),
            lambda g: count_leaves(perfect_tree(g)),
            "Count the runs of equal labels along the line.",
            [
                always("one_extra_cut", "That allows one extra cut, but the new row has an A on each side.", 3),
                *size_mistakes(lambda g: g.y),
                *leaf_count_mistakes(perfect_tree),
            ],
        ),
        training_errors(
            "q12_errors",
            always("noise_always_wrong", "Training errors are judged by the recorded labels, even a faulty one.", 1),
        ),
        Part(
            "q12_risk",
            Choice(
                ["underfitting", "overfitting", "there is none"],
                {"high variance": "overfitting", "low bias, high variance": "overfitting", "none": "there is none"},
            ),
            lambda g: "overfitting",
            "What would the larger tree tell a new row at 1.4, and what does the true rule say?",
            [
                always("reversed_terms", "That is the fault of a tree too simple for the pattern.", "underfitting"),
                always("training_equals_test", "A tree is used on new rows, not on its own.", "there is none"),
            ],
        ),
    ],
    hints=[
        "A leaf is one unbroken stretch of the line, so it cannot skip over a row.",
        "A cut is needed wherever two neighbours have different labels.",
    ],
    solution="""
The True leaf now holds A, B and A, so **no**: it is impure. The labels fall into the runs A | B | A | B B, and each
run needs a leaf of its own, which makes **4**:

| Leaf | x ≤ 1 | 1 < x ≤ 1.5 | 1.5 < x ≤ 2 | x > 2 |
|:-:|:-:|:-:|:-:|:-:|
| Predicts | A | B | A | B |

Every leaf is pure, so there are **0** training errors. But the second leaf exists only to repeat a mislabelled row,
and it will answer B to new rows that are really A. That is **overfitting**. A tree that may grow like this has low
bias, since it can follow any pattern, and high variance, since one row was enough to change it.

The five rows alone could not have told us that the B is noise. It took the true rule, or fresh data.
""",
)

FOUR_LEAVES = Split(
    "x <= 2",
    true=Split("x <= 1", true=Leaf("A"), false=Split("x <= 1.5", true=Leaf("B"), false=Leaf("A"))),
    false=Leaf("B"),
)
PRUNED = Split("x <= 2", true=Leaf("A"), false=Leaf("B"))


def fresh_errors(name: str, tree: Tree, *likely: Mistake) -> Part:
    wrong = wrong_rows(tree, FRESH_X, FRESH_Y)
    return Part(
        name,
        Count(),
        lambda g: wrong,
        "Write the tree's prediction under each fresh row, and count the disagreements.",
        [
            *likely,
            always(
                "skips_noisy_row", "That is what excusing a mislabelled fresh row gives. Every row counts.", wrong - 1
            ),
            always("counts_correct", "That counts the rows that the tree gets right.", len(FRESH_Y) - wrong),
        ],
    )


q13 = Exercise(
    id="q13",
    title="Question 13: pruning",
    data={"counts": {"A": 2, "B": 1}},
    question=f"""
This tree fits the five training rows (1, A), (1.5, B), (2, A), (3, B) and (4, B).{written_out(FOUR_LEAVES)}
Prune the root's True side to a single leaf. What does the new leaf predict (`q13_label`), and how many training rows
does the pruned tree get wrong (`q13_errors`)?

Was it worth it? Here are the ten fresh rows.{table({"x": FRESH_X, "label": FRESH_Y}, sideways=True)}
How many of them does the tree get wrong before pruning (`q13_fresh_before`), and after (`q13_fresh_after`)?
""",
    parts=[
        Part(
            "q13_label",
            Label(),
            lambda g: majority(g.counts),
            VOTE_STEP,
            [
                always("keeps_noisy_label", "That class wins among all five rows. Only those that go True vote.", "B"),
                *only(VOTES, "count_not_label"),
            ],
        ),
        Part(
            "q13_errors",
            Count(),
            lambda g: errors(g.counts),
            ERROR_STEP,
            [
                always("pruning_is_free", "That was so before pruning. The merged leaf is not pure.", 0),
                *only(MISCOUNTS, "counts_correct", "leaf_size", "error_rate", "accuracy"),
                always("whole_tree_rate", "That is the share of all rows that are wrong. Give a count.", 1 / 5),
            ],
        ),
        fresh_errors("q13_fresh_before", FOUR_LEAVES, always("training_equals_test", "That is its training error.", 0)),
        fresh_errors("q13_fresh_after", PRUNED),
    ],
    hints=[
        "Pool the training rows that have `x <= 2`, and let them vote.",
        "The two trees disagree on just one stretch of the line. Which fresh rows lie in it?",
    ],
    solution="""
The rows with `x <= 2` are 2 A and 1 B, so the new leaf predicts **A**. It gets the B wrong and the False leaf is
still pure, so there is **1** training error where there was none.

On the fresh rows, the larger tree answers B at 1.1, 1.25 and 1.4, which are all A, and it misses the A at 3.3:
**4** errors. The pruned tree misses only the row at 3.3: **1** error. We gave up a training row whose label was wrong
anyway, and got a tree with half the leaves that does better on the rows that matter, the new ones.
""",
)

EXERCISES = [q11, q12, q13]
