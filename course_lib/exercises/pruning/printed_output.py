"""Reading a tree and a pruning table as R's rpart prints them."""

from course_lib.exercises.authoring import Ask, exercise, final, num
from course_lib.exercises.pruning.fitted_curves import draw_table
from course_lib.exercises.recurring.pruning import (
    pruning_table,
    strength_mistakes,
    table_choice_mistakes,
    table_reading_mistakes,
)
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.pruning import NodeErrors, branch_error, link_strengths

PRINTED_TREE = """```text
node), split, n, loss, yval, (yprob)
      * denotes terminal node

1) root 200 70 No (0.65 0.35)
  2) age>=30.5 120 24 No (0.80 0.20) *
  3) age< 30.5 80 34 Yes (0.425 0.575)
    6) power< 110 50 20 No (0.60 0.40)
      12) mileage< 15 32 8 No (0.75 0.25) *
      13) mileage>=15 18 6 Yes (0.333 0.667) *
    7) power>=110 30 4 Yes (0.133 0.867) *
```"""


@exercise(
    "Reading a printed tree", minutes=5, data={"loss": {1: 70, 2: 24, 3: 34, 6: 20, 7: 4, 12: 8, 13: 6}, "rows": 200}
)
def printed(ask: Ask, loss: NodeErrors, rows: int) -> None:
    wrong, on_every_line = branch_error(loss), sum(loss.values())
    ask.question(
        "This tree, printed by R's `rpart`, predicts whether a driver will claim. The classes are No and Yes, in that "
        "order.",
        PRINTED_TREE,
        "Set `printed_yes` to its estimate of the probability of Yes for a driver with `age` 24, `power` 90 and "
        "`mileage` 12. Set `printed_rate` to the share of all the training rows that the tree misclassifies, and "
        "`printed_g` to the strength $g(3)$ of node 3: the number of misclassified rows that its branch saves for each "
        "extra leaf.",
    )
    yes = ask.number("printed_yes", loss[12] / 32, "Follow the true conditions down to a star.")
    yes.mistake("other_class", 24 / 32, "You gave the share of No. Read the shares in the order of the classes.")
    yes.mistake("stops_early", 20 / 50, "You stopped at node 6, which has no star. Go on to a leaf.")
    yes.mistake("wrong_leaf", 12 / 18, "You reached the wrong leaf. Check each condition again.")

    rate = ask.number("printed_rate", wrong / rows, "Add `loss` over the starred lines.")
    rate.mistake("count", wrong, "You gave the number of wrong rows. Divide by all the training rows.")
    rate.mistake("percentage", 100 * rate.value, "You gave a percentage. Give the share as a number from 0 to 1.")
    rate.mistake("root_only", loss[1] / rows, "You used the root's loss. Add the losses of the leaves.")
    rate.mistake(
        "every_line",
        on_every_line / rows,
        "You added every line, so some rows count several times. Add only the starred lines.",
    )
    rate.mistake("accuracy", 1 - rate.value, "You gave the share that is right. Give the share that is wrong.")

    g = ask.number("printed_g", link_strengths(loss)[3], "Which starred lines lie under node 3?")
    g.mistakes(strength_mistakes(loss, 3), only=["own_split_only", "divides_by_leaves", "no_division"])
    ask.hints(
        "After its condition, each line gives the rows, the rows misclassified, the prediction and the class shares.",
        "Only starred lines are leaves. Their `loss` values add up to the training error of a tree, or of a branch.",
    )
    ask.solution(
        f"The driver goes through nodes 3 and 6 to leaf 12, whose second share is {final(yes.value)}.",
        f"The starred lines misclassify 24 + 8 + 6 + 4 = {wrong} of the {rows} rows, a share of {final(rate.value)}.",
        "Node 3 alone misclassifies 34 rows, and its leaves 12, 13 and 7 misclassify 8 + 6 + 4 = 18. "
        f"So g(3) = (34 − 18) / (3 − 1) = {final(g.value)}.",
    )


FIXED_TABLE = {
    "root_q": 5000,
    "cp": [0.3, 0.08, 0.04, 0.02, 0.012, 0.01],
    "nsplit": [0, 1, 3, 5, 8, 10],
    "rel_error": [1.0, 0.7, 0.54, 0.46, 0.4, 0.376],
    "xerror": [1.01, 0.76, 0.68, 0.645, 0.61, 0.635],
    "xstd": [0.09, 0.07, 0.06, 0.055, 0.05, 0.055],
}


@exercise("Reading a pruning table", minutes=4, data=FIXED_TABLE)
@exercise("Choose from a pruning table", id="own_table", minutes=4, draw=draw_table)
def cp_table(
    ask: Ask,
    root_q: int,
    cp: list[float],
    nsplit: list[int],
    rel_error: list[float],
    xerror: list[float],
    xstd: list[float],
) -> None:
    lowest, chosen = lowest_error_choice(nsplit, xerror), one_standard_error_choice(nsplit, xerror, xstd)
    bar, share = xerror[lowest] + xstd[lowest], rel_error[chosen]
    from_xerror, of_lowest = round(xerror[chosen] * root_q, 6), round(rel_error[lowest] * root_q, 6)
    ask.question(
        f"R's `rpart` printed this pruning table for a regression tree. The root alone has a residual sum of squares "
        f"(RSS) of $Q = {root_q}$.",
        pruning_table(cp, nsplit, rel_error, xerror, xstd),
        f"Set `{ask.id}_lowest` to the number of **leaves** of the tree with the lowest cross-validation error, and "
        f"`{ask.id}_chosen` to the number of leaves of the tree that the one-standard-error rule chooses. For that "
        f"second tree, set `{ask.id}_r` to its training error $R$, as an RSS.",
    )
    step = "Which column is measured on held-out rows, and how many leaves do k splits make?"
    lowest_leaves = ask.count(f"{ask.id}_lowest", nsplit[lowest] + 1, step)
    lowest_leaves.mistakes(table_reading_mistakes(nsplit, lowest))

    step = "Add the lowest `xerror` to the `xstd` beside it, then read down from the top."
    chosen_leaves = ask.count(f"{ask.id}_chosen", nsplit[chosen] + 1, step)
    chosen_leaves.mistakes(table_choice_mistakes(nsplit, lowest, chosen), without=["training_column", "row_number"])

    step = "Every error in the table has been divided by the root's error."
    r = ask.number(f"{ask.id}_r", round(share * root_q, 6), step)
    r.follows(
        "shares[nsplit + 1 == size][0] * root_q", size=chosen_leaves, nsplit=nsplit, shares=rel_error, root_q=root_q
    )
    r.mistake("left_relative", share, "You gave `rel error`, which is a share. Multiply it by the root's error.")
    r.mistake("uses_xerror", from_xerror, "You used `xerror`, which comes from held-out rows. Use `rel error`.")
    r.mistake(
        "lowest_row",
        of_lowest,
        "You used the row with the lowest `xerror`. Use the row that the rule chooses.",
    )
    ask.hints(
        "`rel error` is training error and `xerror` is cross-validation error, both as shares of the root's.",
        "The bar is the lowest `xerror` plus its own `xstd`. Take the first row from the top that is not over it.",
        "Leaves = `nsplit` + 1. To undo a share, multiply by the root's Q.",
    )
    ask.solution(
        f"The lowest `xerror` is {num(xerror[lowest])}, in row {lowest + 1}. That tree has {nsplit[lowest]} splits, "
        f"and so {final(lowest_leaves.value)} leaves.",
        f"The bar is {num(xerror[lowest])} + {num(xstd[lowest])} = {num(bar)}. From the top, the first `xerror` at or "
        f"under it is in row {chosen + 1}: `nsplit` is {nsplit[chosen]}, "
        f"so there are {final(chosen_leaves.value)} leaves.",
        f"Its `rel error` is a share of the root's Q, so R = {num(share)} × {root_q} = {final(r.value)}.",
    )
