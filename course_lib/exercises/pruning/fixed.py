"""Check your understanding: the same numbers for everybody."""

import numpy as np

from course_lib.answers import Choice, Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.pruning.links import alpha_sequence_exercise, weakest_link_exercise
from course_lib.exercises.pruning.tables import price_exercise, pruning_table_exercise
from course_lib.reference.cross_validation import mean_squared_error
from course_lib.reference.growing import grow, predict
from course_lib.reference.pruning import branch_error, link_strengths


def _test_predictions(given: Given, depth: int | None, refitted: bool = False) -> np.ndarray:
    x, y = (given.test_x, given.test_y) if refitted else (given.x, given.y)
    return predict(grow(np.c_[x], y, max_depth=depth), np.c_[given.test_x])


def _test_error(given: Given, depth: int | None) -> float:
    return mean_squared_error(given.test_y, _test_predictions(given, depth))


def _test_error_part(name: str, depth: int | None) -> Part:
    def on_training_rows(given: Given) -> float:
        return mean_squared_error(given.y, predict(grow(np.c_[given.x], given.y, max_depth=depth), np.c_[given.x]))

    mistakes = [
        Mistake("training_error", "That is the error on the training rows. Score the test rows.", on_training_rows),
        Mistake("total", "That is the total squared error. Divide by the number of test rows.",
                lambda g: _test_error(g, depth) * len(g.test_y)),
        Mistake("refitted", "That takes the leaves' means from the test rows. The training rows fix the predictions.",
                lambda g: mean_squared_error(g.test_y, _test_predictions(g, depth, refitted=True))),
        Mistake("not_squared", "That averages the sizes of the misses. Square each one first.",
                lambda g: np.mean(np.abs(g.test_y - _test_predictions(g, depth)))),
    ]  # fmt: skip
    step = "Write down the prediction for each test row, then its miss, then the square."
    return Part(name, Number(), lambda given: _test_error(given, depth), step, mistakes)


def _test_error_steps(given: Given, depth: int | None) -> str:
    predictions = _test_predictions(given, depth)
    squares = (given.test_y - predictions) ** 2
    return (
        f"predicts {listed(predictions)}. Its squared misses are {listed(squares)}, and their mean is "
        f"{num(squares.sum())} / {len(squares)} = {final(_test_error(given, depth))}."
    )


new_rows = Exercise(
    id="new_rows",
    title="Two trees meet new rows",
    data={"x": [1, 2, 3, 4], "y": [3, 7, 16, 12], "test_x": [1, 2, 3, 4], "test_y": [6, 6, 12, 15]},
    question=lambda g: (
        "At each of four values of $x$ we have one training row and one test row."
        + table({"$x$": g.x, "Training $y$": g.y, "Test $y$": g.test_y}, sideways=True)
        + "Two trees are fitted to the training rows. The full tree has a leaf for each row. The pruned tree has only "
        "the split $x \\le 2.5$. Set `new_rows_full` and `new_rows_pruned` to their **test** mean squared errors."
    ),
    parts=[_test_error_part("new_rows_full", None), _test_error_part("new_rows_pruned", 1)],
    hints=[
        "A leaf predicts the mean of its training rows. The test rows have no say in it.",
        "For each tree: subtract the prediction from each test y, square, and average the four squares.",
    ],
    solution=lambda g: (
        f"The full tree repeats the training responses, so it {_test_error_steps(g, None)}\n\n"
        f"The pruned tree averages them in pairs, so it {_test_error_steps(g, 1)}\n\n"
        "The tree with no training error is the worse one on new rows."
    ),
)

NEVER_FALLS, NEVER_RISES, EITHER = "It never falls", "It never rises", "It can fall or rise"
DIRECTION = Choice([NEVER_RISES, NEVER_FALLS, EITHER])

raise_alpha = Exercise(
    id="raise_alpha",
    title="What raising alpha does",
    question=(
        "You grow one regression tree, then raise $\\alpha$ steadily from 0, always keeping the best subtree. What can "
        "be said for certain of its training error (`raise_alpha_training`), and of its test error "
        "(`raise_alpha_test`)?"
    ),
    parts=[
        Part("raise_alpha_training", DIRECTION, lambda g: NEVER_FALLS, "What does one cut do to the leaves' total Q?", [
            Mistake("direction_reversed", "That is what adding leaves does. A higher price buys fewer of them.",
                    lambda g: NEVER_RISES),
            Mistake("confused_with_test", "Can one mean fit a node's training rows better than its children's two?",
                    lambda g: EITHER),
        ]),
        Part("raise_alpha_test", DIRECTION, lambda g: EITHER, "Think of the first cuts, and then of the last.", [
            Mistake("pruning_always_helps", "Then the root alone would always be the best tree.",
                    lambda g: NEVER_RISES),
            Mistake("confused_with_training", "Then the full tree would always be best, and nobody would prune.",
                    lambda g: NEVER_FALLS),
        ]),
    ],
    hints=[
        "As alpha rises, does the tree gain leaves or lose them?",
        "Read the picture of error against leaves in section 1 from right to left.",
    ],
    solution=(
        "A higher price only ever removes splits, and merging leaves cannot lower their total Q. Training error: "
        f"{final(NEVER_FALLS)}. On new rows, removing a split that fitted noise helps, and removing one that found a "
        f"real pattern hurts. Test error: {final(EITHER)}."
    ),
)  # fmt: skip

price = price_exercise(
    "price", "Paying for leaves", data={"leaves": [1, 2, 4, 5, 8], "errors": [200, 120, 64, 52, 40], "alpha": 15}
)

link = weakest_link_exercise(
    "link",
    "The weakest link of a classification tree",
    "This tree predicts whether a policy will lapse. Each node shows how many training rows it would misclassify as "
    "a leaf. Use that count as the error.",
    "errors",
    data={"q": {1: 40, 2: 12, 3: 14, 4: 3, 5: 4, 6: 3, 7: 10, 14: 2, 15: 2}},
)

sequence = alpha_sequence_exercise(
    "sequence",
    "A whole alpha sequence",
    data={"q": {1: 150, 2: 30, 3: 60, 4: 8, 5: 12, 6: 44, 7: 6, 12: 5, 13: 7}, "alpha": 18},
)

units = Exercise(
    id="units",
    title="Alpha in other units",
    data={"rows": 400, "alpha": 60, "leaves": 8, "scale": 10},
    question=lambda g: (
        f"A regression tree is grown on {g.rows} claims, recorded in thousands of dollars. Pruning at the textbook "
        f"$\\alpha = {g.alpha}$ leaves it with {g.leaves} leaves. Set `units_ccp` to the `ccp_alpha` that gives the "
        "same tree in scikit-learn.\n\nA colleague records the same claims in hundreds of dollars, so every response "
        f"is {g.scale} times as large. Set `units_alpha` to the **textbook** $\\alpha$ that matches yours."
    ),
    parts=[
        Part("units_ccp", Number(), lambda g: g.alpha / g.rows, "scikit-learn's error is a mean over all the rows.", [
            Mistake("not_converted", "That is the textbook alpha, a price set against a sum.", lambda g: g.alpha),
            Mistake("multiplied", "That multiplies by N, which converts the other way.", lambda g: g.alpha * g.rows),
            Mistake("divides_by_leaves", "That divides by the leaves. Alpha is already a price for one leaf.",
                    lambda g: g.alpha / g.leaves),
        ]),
        Part("units_alpha", Number(), lambda g: g.alpha * g.scale**2, "Alpha has the same units as Q.", [
            Mistake("not_squared", "That scales alpha as the responses scale. Errors are squared.",
                    lambda g: g.alpha * g.scale),
            Mistake("unchanged", "Every saving has grown, so the old price would prune less.", lambda g: g.alpha),
            Mistake("still_ccp", "That is the colleague's `ccp_alpha`. The question asks for the textbook alpha.",
                    lambda g: g.alpha * g.scale**2 / g.rows),
        ]),
    ],
    hints=[
        "To keep the same winner, whatever is done to the error must also be done to the price.",
        "scikit-learn divides the error by N. Multiplying every response by k multiplies every Q by k squared.",
    ],
    solution=lambda g: (
        f"scikit-learn divides the whole cost by N, so `ccp_alpha` = {g.alpha} / {g.rows} = {final(g.alpha / g.rows)}."
        f"\n\nResponses {g.scale} times as large make every Q, and so every link's strength, {g.scale**2} times as "
        f"large. The price must keep up: {g.alpha} × {g.scale**2} = {final(g.alpha * g.scale**2)}."
    ),
)  # fmt: skip

SHARED_TREE = "Grow one tree on all 500 rows, and score each of its subtrees on each fold in turn"
TEST_CHOOSES = "Score each subtree on the 200 test rows, keep the best, and report its score"
LEAST_COST = "Keep the alpha whose best subtree has the lowest cost-complexity on the 500 rows"
REGROW = "For each fold, grow and prune a new tree on the other folds, and score it on that fold"

fair_choice = Exercise(
    id="fair_choice",
    title="A fair way to choose alpha",
    question=(
        "You have 500 training rows in five folds, and 200 test rows. You want to choose $\\alpha$, and then to report "
        "an honest test error for the final tree. Set `fair_choice_plan` to the sound way to choose."
    ),
    parts=[
        Part("fair_choice_plan", Choice([SHARED_TREE, TEST_CHOOSES, REGROW, LEAST_COST]), lambda g: REGROW,
             "In each plan, has a row that gives a score already helped to make a choice?", [
            Mistake("tree_saw_the_fold", "That tree has already seen every fold, so these are training errors.",
                    lambda g: SHARED_TREE),
            Mistake("test_rows_choose", "The winner was picked for suiting those rows, so its score flatters it.",
                    lambda g: TEST_CHOOSES),
            Mistake("cost_across_alphas", "Cost compares trees at one price. Across prices, alpha = 0 always wins.",
                    lambda g: LEAST_COST),
        ]),
    ],
    hints=[
        "A score is honest only on rows that took no part in making the thing scored.",
        "Choosing splits, setting leaf means and picking a winner all count as taking part.",
    ],
    solution=(
        f"{final(REGROW)}. Only then is each row scored by a tree that never saw it, with the test rows kept for the "
        "end. One tree grown on all the rows has seen every fold. Test rows that pick the winner can no longer judge "
        "it. And cost-complexity is always lowest at α = 0, where leaves are free."
    ),
)  # fmt: skip

PRINTED_TREE = """
```text
node), split, n, loss, yval, (yprob)
      * denotes terminal node

1) root 200 70 No (0.65 0.35)
  2) age>=30.5 120 24 No (0.80 0.20) *
  3) age< 30.5 80 34 Yes (0.425 0.575)
    6) power< 110 50 20 No (0.60 0.40)
      12) mileage< 15 32 8 No (0.75 0.25) *
      13) mileage>=15 18 6 Yes (0.333 0.667) *
    7) power>=110 30 4 Yes (0.133 0.867) *
```
"""

printed = Exercise(
    id="printed",
    title="Reading a printed tree",
    data={"loss": {1: 70, 2: 24, 3: 34, 6: 20, 7: 4, 12: 8, 13: 6}, "rows": 200},
    question=(
        f"This tree predicts whether a driver will claim. The classes are No and Yes, in that order.\n{PRINTED_TREE}\n"
        "Set `printed_yes` to its estimate of the probability of Yes for a driver with `age` 24, `power` 90 and "
        "`mileage` 12. Set `printed_rate` to the share of all the training rows that the tree misclassifies, and "
        "`printed_g` to the strength $g(3)$ of node 3, with the number of misclassified rows as the error."
    ),
    parts=[
        Part("printed_yes", Number(), lambda g: g.loss[12] / 32, "Follow the true conditions down to a star.", [
            Mistake("other_class", "That is the share of No. The shares follow the order of the classes.",
                    lambda g: 24 / 32),
            Mistake("stops_early", "That is node 6, which has no star. Go on to a leaf.", lambda g: 20 / 50),
            Mistake("wrong_leaf", "That is another driver's leaf. Check each condition again.", lambda g: 12 / 18),
        ]),
        Part("printed_rate", Number(), lambda g: branch_error(g.loss) / g.rows, "Add `loss` over the starred lines.", [
            Mistake("count", "That is how many rows are wrong. The question asks for their share.",
                    lambda g: branch_error(g.loss)),
            Mistake("percentage", "That is a percentage. Give the share as a number from 0 to 1.",
                    lambda g: 100 * branch_error(g.loss) / g.rows),
            Mistake("root_only", "That is the error rate of the root alone.", lambda g: g.loss[1] / g.rows),
            Mistake("every_line", "That adds every line, counting rows several times. Only leaves predict.",
                    lambda g: sum(g.loss.values()) / g.rows),
            Mistake("accuracy", "That is the share that it gets right.", lambda g: 1 - branch_error(g.loss) / g.rows),
        ]),
        Part("printed_g", Number(), lambda g: link_strengths(g.loss)[3], "Which starred lines lie under node 3?", [
            Mistake("own_split_only", "That compares node 3 with its children. One of them is not a leaf.",
                    lambda g: g.loss[3] - g.loss[6] - g.loss[7]),
            Mistake("divides_by_leaves", "That divides by all the leaves of the branch. Pruning keeps one of them.",
                    lambda g: (g.loss[3] - branch_error(g.loss, 3)) / 3),
            Mistake("no_division", "That is the branch's whole saving. A strength is a saving for each extra leaf.",
                    lambda g: g.loss[3] - branch_error(g.loss, 3)),
        ]),
    ],
    hints=[
        "After its condition, each line gives the rows, the rows misclassified, the prediction and the class shares.",
        "Only starred lines are leaves. Their `loss` values add up to the training error of a tree, or of a branch.",
    ],
    solution=lambda g: (
        f"The driver goes through nodes 3 and 6 to leaf 12, whose second share is {final(g.loss[12] / 32)}.\n\n"
        f"The starred lines misclassify 24 + 8 + 6 + 4 = {branch_error(g.loss)} of the {g.rows} rows, a share of "
        f"{final(branch_error(g.loss) / g.rows)}.\n\nNode 3 alone misclassifies 34 rows, and its leaves 12, 13 and 7 "
        f"misclassify 8 + 6 + 4 = 18. So g(3) = (34 − 18) / (3 − 1) = {final(link_strengths(g.loss)[3])}."
    ),
)  # fmt: skip

cp_table = pruning_table_exercise(
    "cp_table",
    "Reading a pruning table",
    data={
        "root_q": 5000,
        "cp": [0.3, 0.08, 0.04, 0.02, 0.012, 0.01],
        "nsplit": [0, 1, 3, 5, 8, 10],
        "rel_error": [1.0, 0.7, 0.54, 0.46, 0.4, 0.376],
        "xerror": [1.01, 0.76, 0.68, 0.645, 0.61, 0.635],
        "xstd": [0.09, 0.07, 0.06, 0.055, 0.05, 0.055],
    },
)

EXERCISES = [new_rows, raise_alpha, price, link, sequence, units, fair_choice, printed, cp_table]
