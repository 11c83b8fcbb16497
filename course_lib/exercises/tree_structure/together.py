"""Questions 14 to 16: putting it together."""

from course_lib.answers import Choice, Count, Given, Label, Number, TreeOn
from course_lib.exercises.authoring import AnyOf, Exercise, Part
from course_lib.exercises.common_mistakes import mean_mistakes, without
from course_lib.exercises.tree_structure.building import TREE_NOTE, TREE_STEP
from course_lib.exercises.tree_structure.mistakes import (
    always,
    depth_mistakes,
    leaf_count_mistakes,
    only,
    size_mistakes,
    squared_error_mistakes,
)
from course_lib.exercises.tree_structure.reading import ERROR_STEP, MEAN_STEP, MISCOUNTS, VOTE_STEP, VOTES
from course_lib.exercises.tree_structure.trees import written_out
from course_lib.reference.growing import count_leaves, depth
from course_lib.reference.impurity import errors, majority, mean, sum_of_squares
from course_lib.reference.splits import split_scores
from course_lib.tree import Leaf, Split

SQUARED_ERROR_STEP = "Subtract the prediction from each response, square each result, then add."

q14 = Exercise(
    id="q14",
    title="Question 14: two leaves",
    data={"counts": {"A": 3, "B": 2, "C": 1}, "y": [2, 2, 5, 6, 9, 12]},
    question="""
**(a)** A classification leaf holds 3 rows of class A, 2 of B and 1 of C. Give its prediction (`q14_label`) and the
number of its rows that it gets wrong (`q14_errors`).

**(b)** A regression leaf holds the responses 2, 2, 5, 6, 9 and 12. Give its prediction (`q14_prediction`) and its
squared error (`q14_squared_error`).
""",
    parts=[
        Part("q14_label", Label(), lambda g: majority(g.counts), VOTE_STEP, without(VOTES, "alphabetical_first")),
        Part(
            "q14_errors",
            Count(),
            lambda g: errors(g.counts),
            ERROR_STEP,
            without(MISCOUNTS, "counts_correct", "number_of_classes"),
        ),
        Part("q14_prediction", Number(), lambda g: mean(g.y), MEAN_STEP, mean_mistakes(lambda g: g.y)),
        Part(
            "q14_squared_error",
            Number(),
            lambda g: sum_of_squares(g.y),
            SQUARED_ERROR_STEP,
            squared_error_mistakes(lambda g: g.y),
        ),
    ],
    hints=[
        "Each leaf picks the one prediction that costs it least: in errors for (a), in squared error for (b).",
        "For (b), list the six deviations from your prediction. They should add to zero before you square them.",
    ],
    solution="""
**(a)** The largest count belongs to **A**. The other $2 + 1 =$ **3** rows are wrong.

**(b)** The mean is $36/6 =$ **6**. The deviations are $-4, -4, -1, 0, 3, 6$, which add to zero as they should. Their
squares add to $16 + 16 + 1 + 0 + 9 + 36 =$ **78**.

Both leaves did the same thing: they chose the single prediction that makes their own kind of error smallest.
""",
)

NO, YES = Leaf("No"), Leaf("Yes")
BOTH_ONES = Split("x1 <= 0.5", true=NO, false=Split("x2 <= 0.5", true=NO, false=YES))


def impurity_left(given: Given) -> float:
    _, scores = split_scores(given.X["x1"], [float(label == "Yes") for label in given.y])
    return float(scores[0])


q15 = Exercise(
    id="q15",
    title="Question 15: two features",
    data={"X": {"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1]}, "y": ["No", "No", "No", "Yes"]},
    question="""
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
""",
    parts=[
        Part(
            "q15_first",
            Label(),
            lambda g: AnyOf("x1", "x2", "either"),
            "Work out the impurity left by a cut on each feature, and name one feature.",
            [
                always(
                    "no_error_drop_no_split",
                    "No first cut lowers the number of errors, but a cut can still lower the impurity.",
                    "none",
                ),
                always("tests_both_at_once", "A test looks at one feature. Name just one.", "x1 AND x2"),
            ],
        ),
        Part(
            "q15_impurity",
            Number(),
            impurity_left,
            "Count the Yes and No rows in each child, score each child, and add.",
            [
                always("root_impurity", "That is the impurity of the root, before any cut.", 3 / 4),
                always("counts_errors", "That counts the errors after the cut. Use the impurity formula.", 1),
                always("averages_children", "That is the average of the two children. Add them.", 1 / 4),
                always("fall_in_impurity", "That is the impurity that the cut removes, not what it leaves.", 1 / 4),
                always("pure_child_only", "That is the pure child alone. The other child counts too.", 0),
            ],
        ),
        Part(
            "q15_tree",
            TreeOn(),
            lambda g: BOTH_ONES,
            TREE_STEP,
            [
                always(
                    "copies_x1",
                    "Your tree says Yes whenever `x1` is 1. One of those rows is a No.",
                    Split("x1 <= 0.5", true=NO, false=YES),
                ),
                always(
                    "copies_x2",
                    "Your tree says Yes whenever `x2` is 1. One of those rows is a No.",
                    Split("x2 <= 0.5", true=NO, false=YES),
                ),
                always(
                    "stops_after_one_split",
                    "Your tree says No to every row. Did it stop early, or use `<= 1`, which every row passes?",
                    Split("x1 <= 0.5", true=NO, false=Split("x2 <= 1", true=NO, false=YES)),
                ),
                always(
                    "builds_or",
                    "Your tree says Yes when either feature is 1. Look again at the middle two rows.",
                    Split("x1 <= 0.5", true=Split("x2 <= 0.5", true=NO, false=YES), false=YES),
                ),
                always(
                    "second_branches_swapped",
                    "The leaves under your second test are the wrong way round. A 0 goes True.",
                    Split("x1 <= 0.5", true=NO, false=Split("x2 <= 0.5", true=YES, false=NO)),
                ),
                always(
                    "second_branches_swapped_x2_first",
                    "The leaves under your second test are the wrong way round. A 0 goes True.",
                    Split("x2 <= 0.5", true=NO, false=Split("x1 <= 0.5", true=YES, false=NO)),
                ),
            ],
            note=TREE_NOTE,
        ),
        Part(
            "q15_depth",
            Count(),
            lambda g: depth(BOTH_ONES),
            "Count the questions that the Yes row is asked.",
            without(depth_mistakes(lambda g: BOTH_ONES), "counts_splits"),
        ),
        Part(
            "q15_leaves",
            Count(),
            lambda g: count_leaves(BOTH_ONES),
            "A node that is already pure needs no further test.",
            [
                *size_mistakes(lambda g: g.y),
                *only(
                    leaf_count_mistakes(lambda g: BOTH_ONES), "two_to_the_depth", "counts_splits", "counts_all_nodes"
                ),
            ],
        ),
    ],
    hints=[
        "A feature that is 0 or 1 allows just one cut, at 0.5. So there are two cuts to score.",
        "After the first cut, one child is pure. Split only the other.",
        "To ask a second question, put another `Split(...)` where a `Leaf(...)` would go.",
    ],
    solution=f"""
The root has 3 No and 1 Yes, so its impurity is $3/4$. The cut `x1 <= 0.5` gives one child with 2 No, impurity 0, and
one with 1 No and 1 Yes, impurity $1/2$. It leaves **0.5** in all. The cut on `x2` gives the same counts, so the two
tie: **x1** and **x2** are both right.

The pure child becomes a leaf, and the other is split on the remaining feature:{written_out(BOTH_ONES)}
This tree has depth **2** and **3** leaves. One test could not have done it, because either feature alone leaves the
Yes beside a No. Notice that the first cut did not lower the number of errors. It lowered the impurity, and so
prepared the way for the second.
""",
)

SOURCES = Choice(["bias", "variance", "irreducible noise"], {"noise": "irreducible noise"})
REMOVES_NOISE = always("removes_noise", "No model can predict the chance part of a new row.", "irreducible noise")

q16 = Exercise(
    id="q16",
    title="Question 16: many trees",
    question="""
An analyst grows a deep tree, drops three training rows, grows it again, and gets quite different boxes. She tries a
very shallow tree instead. It hardly changes, but it misses much of the pattern.

- Which source of error would she mainly lower by averaging many deep trees in a forest (`q16_forest`)?
- Which would she mainly lower by boosting her shallow trees (`q16_boosting`)?
- When boosting for squared error, what is each new tree fitted to (`q16_target`)?
- What do the predictions of either method look like, drawn against a feature (`q16_surface`)?
""",
    parts=[
        Part(
            "q16_forest",
            SOURCES,
            lambda g: "variance",
            "Which errors cancel in an average: those that the trees share, or those that differ?",
            [always("swapped", "An error that all the trees share survives averaging.", "bias"), REMOVES_NOISE],
        ),
        Part(
            "q16_boosting",
            SOURCES,
            lambda g: "bias",
            "What is wrong with one very shallow tree?",
            [always("swapped", "A shallow tree is already steady from sample to sample.", "variance"), REMOVES_NOISE],
        ),
        Part(
            "q16_target",
            Choice(
                ["original responses", "bootstrap sample of the responses", "residuals"],
                {
                    "negative gradient": "residuals",
                    "original y": "original responses",
                    "bootstrap sample of y": "bootstrap sample of the responses",
                },
            ),
            lambda g: "residuals",
            "What does the next tree need to know about the trees before it?",
            [
                always("bagging_confusion", "That is what a forest's trees get.", "bootstrap sample of the responses"),
                always("ignores_ensemble", "Then every round would grow the same tree again.", "original responses"),
            ],
        ),
        Part(
            "q16_surface",
            Choice(["a perfectly smooth curve", "many small flat steps", "a straight line"]),
            lambda g: "many small flat steps",
            "Between two neighbouring thresholds, does any of the trees change its prediction?",
            [
                always(
                    "truly_smooth",
                    "It can look so from a distance, but it is still a sum of trees.",
                    "a perfectly smooth curve",
                ),
                always("linear_model", "That is what a linear model draws.", "a straight line"),
            ],
        ),
    ],
    hints=[
        "One of her trees is too changeable and the other too rigid. Put a name to each fault.",
        "A forest's trees are grown separately. A boosted tree is grown to repair those before it.",
    ],
    solution="""
The deep tree is unstable: a small change in the data rearranges its boxes. A forest grows many such trees on
bootstrap samples, keeps them unlike one another, and averages them. Their accidents partly cancel, which lowers
**variance** at little cost in bias. It falls only to a floor, set by what the trees have in common.

The shallow tree is too rigid. Boosting adds shallow trees one after another, each fitted to the **residuals** so far,
so that what was missed is gradually filled in. That lowers **bias**.

Both methods add up trees, and each tree is flat on each of its boxes. So both keep the boxes, and predict in
**many small flat steps**.
""",
)

EXERCISES = [q14, q15, q16]
