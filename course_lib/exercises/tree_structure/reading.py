"""Questions 4 to 7: reading a tree."""

from course_lib.answers import Count, Label, Number, Rule
from course_lib.exercises.authoring import Exercise, Part
from course_lib.exercises.common_mistakes import error_count_mistakes, mean_mistakes, without
from course_lib.exercises.tree_structure.mistakes import always, only, rule_mistakes, rule_text, vote_mistakes
from course_lib.exercises.tree_structure.trees import Step
from course_lib.reference.impurity import errors, majority, mean

VOTES = vote_mistakes(lambda g: g.counts)
MISCOUNTS = error_count_mistakes(lambda g: g.counts)
VOTE_STEP = "For each class, count the errors that predicting it would make."
ERROR_STEP = "Count the rows whose label is not the leaf's prediction."
MEAN_STEP = "The deviations from your prediction should add to zero."

q04 = Exercise(
    id="q04",
    title="Question 4: a vote",
    data={"counts": {"Dog": 3, "Cat": 2, "Bird": 1}},
    question="""
Six training rows reach a leaf: 3 Dog, 2 Cat and 1 Bird. Which class does the leaf predict (`q04_label`), and how
many of the six rows does it get wrong (`q04_errors`)?
""",
    parts=[
        Part("q04_label", Label(), lambda g: majority(g.counts), VOTE_STEP, without(VOTES, "max_of_labels")),
        Part(
            "q04_errors",
            Count(),
            lambda g: errors(g.counts),
            ERROR_STEP,
            without(MISCOUNTS, "counts_correct", "number_of_classes"),
        ),
    ],
    hints=["The leaf must give all six rows the same answer.", "Try each class in turn, and count who is let down."],
    solution=r"""
The rule is $\hat{y} = \arg\max_k n_k$: predict the class with the largest count. That is **Dog**, with 3. The two
cats and the bird are then wrong, which makes $6 - 3 =$ **3** errors.

Predicting class $k$ gets $n - n_k$ rows wrong, so the largest count leaves the fewest errors: Cat would make 4 and
Bird 5. Dog wins without having more than half of the rows.
""",
)

q05 = Exercise(
    id="q05",
    title="Question 5: a leaf of numbers",
    data={"y": [4, 8, 8, 20]},
    question="""
A leaf of a regression tree holds the responses 4, 8, 8 and 20. Which prediction makes its squared error smallest
(`q05_prediction`)?
""",
    parts=[
        Part(
            "q05_prediction",
            Number(),
            lambda g: mean(g.y),
            MEAN_STEP,
            without(mean_mistakes(lambda g: g.y), "floor_division"),
        )
    ],
    hints=[
        "Write the squared error of a prediction c as a sum of four terms. The two 8s each have their own.",
        "Set the slope to zero: the four deviations from c must add to nothing.",
    ],
    solution=r"""
Predicting $c$ costs $S(c) = (4-c)^2 + (8-c)^2 + (8-c)^2 + (20-c)^2$. Its derivative is

$$S'(c) = -2\,[(4-c) + (8-c) + (8-c) + (20-c)] = -2\,(40 - 4c).$$

That is zero at $c = 40/4 =$ **10**, the mean. The slope is negative below 10 and positive above it, so this is the
minimum. As a check, $S(10) = 36 + 4 + 4 + 100 = 144$, while the median gives $S(8) = 160$.
""",
)

LOAN_PATH = [Step("Age", 40, True), Step("Income", 30_000, False)]

q06 = Exercise(
    id="q06",
    title="Question 6: from a path to a rule",
    data={"leaf": "Approve"},
    question="""
In a lender's tree, one path takes the True branch at `Age <= 40`, then the False branch at `Income <= 30k`, and ends
in a leaf that says Approve. Write the path as a rule (`q06_rule`). You may write `30k` or `30000`.
""",
    parts=[
        Part(
            "q06_rule",
            Rule(["Age", "Income"]),
            lambda g: rule_text(LOAN_PATH, g.leaf),
            "Try people on the thresholds. Your rule should cover them only if they would take this path.",
            [
                *rule_mistakes(lambda g: LOAN_PATH),
                always(
                    "thousands_dropped",
                    "That has an income of 30, not 30 thousand. Write `30k` or `30000`.",
                    rule_text([LOAN_PATH[0], Step("Income", 30, False)], "Approve"),
                ),
            ],
        )
    ],
    hints=[
        "Write one condition for each branch on the path.",
        "If it is false that a number is at most 30k, what do you know about it? Could it be exactly 30k?",
        "Must a row meet one of your conditions to reach the leaf, or all of them?",
    ],
    solution="""
The True branch keeps its test: `Age <= 40`. The False branch says that the income is not at most 30k, so
`Income > 30k`. The sign is strict, because an income of exactly 30k passes the test and goes the other way.

A row reaches the leaf only by taking both branches, so the conditions are joined by AND:
**`Age <= 40 AND Income > 30k -> Approve`**.
""",
)

q07 = Exercise(
    id="q07",
    title="Question 7: a tie",
    data={"counts": {"A": 2, "B": 2}},
    question="""
A leaf holds 2 rows of class A and 2 of class B. By this course's rule, what does it predict (`q07_label`), and how
many of its rows does it get wrong (`q07_errors`)?
""",
    parts=[
        Part(
            "q07_label",
            Label(),
            lambda g: majority(g.counts),
            "Recall how this course settles a tie.",
            [
                always("max_of_labels", "That is as accurate, but it is the last of the tied classes.", "B"),
                *only(VOTES, "count_not_label"),
                always("tie_has_no_prediction", "A leaf has to predict something, even in a tie.", "none"),
                always("tie_predicts_both", "A leaf predicts a single class, even in a tie.", "A and B"),
            ],
        ),
        Part(
            "q07_errors",
            Count(),
            lambda g: errors(g.counts),
            ERROR_STEP,
            [
                always("tie_costs_nothing", "Settling the tie does not change any row's real label.", 0),
                *only(MISCOUNTS, "leaf_size", "error_rate", "classes_minus_1"),
            ],
        ),
    ],
    hints=["The counts cannot decide, so a fixed order does.", "Once the leaf has chosen, count errors as usual."],
    solution="""
The counts are level, so the leaf takes the first class in sorted order, **A**. Both B rows are then wrong: **2**
errors. Choosing B would have got both A rows wrong instead. The tie rule buys repeatability, since the same data
always gives the same tree. It buys no accuracy.
""",
)

EXERCISES = [q04, q05, q06, q07]
