"""Questions on tables of subtrees, asked both on fixed and on drawn numbers. Rows go from small trees to large."""

from typing import Any

import numpy as np

from course_lib.answers import Count, Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.pruning import cost_complexity


def costs(given: Given) -> list[float]:
    return [cost_complexity(*row, given.alpha) for row in zip(given.errors, given.leaves, strict=True)]


def cheapest(given: Given) -> int:
    return int(np.argmin(costs(given)))


def _rise_and_loss(given: Given, row: int) -> tuple[float, int]:
    """The error gained and the leaves lost in going from this row to the next smaller tree."""
    return given.errors[row - 1] - given.errors[row], given.leaves[row] - given.leaves[row - 1]


def _handover(given: Given, row: int) -> float:
    rise, loss = _rise_and_loss(given, row)
    return rise / loss


def price_exercise(id: str, title: str, **source: Any) -> Exercise:
    """The data is `leaves`, `errors` and an `alpha` at which neither the first row nor the last is cheapest."""

    def question(given: Given) -> str:
        return (
            "Pruning a regression tree gave these subtrees."
            + table({"Leaves": given.leaves, "Training error $R$": given.errors}, sideways=True)
            + f"At $\\alpha = {given.alpha}$, set `{id}_leaves` to the number of leaves of the subtree with the least "
            f"cost-complexity, and `{id}_cost` to that cost. Then let $\\alpha$ rise: set `{id}_handover` to the "
            "value at which the next smaller subtree costs the same as that one."
        )

    def solution(given: Given) -> str:
        row = cheapest(given)
        rise, loss = _rise_and_loss(given, row)
        return (
            f"Add {given.alpha} for each leaf to each training error. The costs are {listed(costs(given))}. The least "
            f"is {given.errors[row]} + {given.alpha} × {given.leaves[row]} = {final(costs(given)[row])}, with "
            f"{final(given.leaves[row])} leaves.\n\nIn the next smaller subtree the error is {num(rise)} higher "
            f"and the number of leaves is {loss} lower, so the two cost the same when "
            f"α = {num(rise)} / {loss} = {final(rise / loss)}."
        )

    leaves_mistakes = [
        Mistake("no_penalty", "That tree has the least training error. Add the price of its leaves before comparing.",
                lambda g: g.leaves[-1]),
        Mistake("penalty_only", "That tree has the cheapest leaves, but its training error counts too.",
                lambda g: g.leaves[0]),
    ]  # fmt: skip
    cost_mistakes = [
        Mistake("charges_splits", "That charges alpha for each split. The price is for each leaf.",
                lambda g: min(costs(g)) - g.alpha),
        Mistake("error_only", "That is the subtree's training error, before its leaves are paid for.",
                lambda g: g.errors[cheapest(g)]),
        Mistake("charges_once", "That adds alpha once. It is owed once for every leaf.",
                lambda g: g.errors[cheapest(g)] + g.alpha),
    ]  # fmt: skip
    handover_mistakes = [
        Mistake("no_division", "That is the whole rise in error. Share it among the leaves that are lost.",
                lambda g: _rise_and_loss(g, cheapest(g))[0]),
        Mistake("larger_neighbour", "That is where it ties with the next larger tree, as alpha falls.",
                lambda g: _handover(g, cheapest(g) + 1)),
        Mistake("divides_by_size", "That divides by the tree's size. Divide by the difference in sizes.",
                lambda g: _rise_and_loss(g, cheapest(g))[0] / g.leaves[cheapest(g)]),
    ]  # fmt: skip
    return Exercise(
        id=id,
        title=title,
        question=question,
        parts=[
            Part(f"{id}_leaves", Count(), lambda g: g.leaves[cheapest(g)],
                 "Work out R + alpha x leaves for every subtree.", leaves_mistakes),
            Part(f"{id}_cost", Number(), lambda g: min(costs(g)),
                 "The cost is the training error plus alpha for each leaf.", cost_mistakes),
            Part(f"{id}_handover", Number(), lambda g: _handover(g, cheapest(g)),
                 "Write both costs with alpha unknown, and set them equal.", handover_mistakes),
        ],
        hints=[
            "Add a row to the table: each subtree's training error plus the price of its leaves.",
            "For the handover, solve R + α × leaves = R' + α × leaves', for the winner and its smaller neighbour.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip


def _lowest(given: Given) -> int:
    return lowest_error_choice(given.nsplit, given.xerror)


def _chosen(given: Given) -> int:
    return one_standard_error_choice(given.nsplit, given.xerror, given.xstd)


def _printout(given: Given) -> str:
    rows = zip(given.cp, given.nsplit, given.rel_error, given.xerror, given.xstd, strict=True)
    lines = [
        f"{number} {cp:6.3f} {splits:6} {relative:9.3f} {cv:7.3f} {spread:6.3f}"
        for number, (cp, splits, relative, cv, spread) in enumerate(rows, start=1)
    ]
    return "\n\n```text\n      CP nsplit rel error  xerror   xstd\n" + "\n".join(lines) + "\n```\n\n"


def pruning_table_exercise(id: str, title: str, **source: Any) -> Exercise:
    """The data is `root_q` and the table's columns: `cp`, `nsplit`, `rel_error`, `xerror` and `xstd`."""

    def question(given: Given) -> str:
        return (
            f"This is the pruning table of a regression tree whose root has $Q = {given.root_q}$.{_printout(given)}"
            f"Set `{id}_lowest` to the number of **leaves** of the tree with the lowest cross-validation error, and "
            f"`{id}_chosen` to the number of leaves of the tree that the one-standard-error rule chooses. For that "
            f"second tree, set `{id}_r` to its training error $R$, as a sum of squares."
        )

    def training_error(given: Given) -> float:
        return round(given.rel_error[_chosen(given)] * given.root_q, 6)

    def solution(given: Given) -> str:
        low, row = _lowest(given), _chosen(given)
        error, spread = given.xerror[low], given.xstd[low]
        return (
            f"The lowest `xerror` is {num(error)}, in row {low + 1}. That tree has {given.nsplit[low]} splits, and so "
            f"{final(given.nsplit[low] + 1)} leaves.\n\nThe bar is {num(error)} + {num(spread)} = "
            f"{num(error + spread)}. From the top, the first `xerror` at or under it is in row {row + 1}: "
            f"`nsplit` is {given.nsplit[row]}, so there are {final(given.nsplit[row] + 1)} leaves.\n\nIts `rel error` "
            f"is a share of the root's Q, so R = {num(given.rel_error[row])} × {given.root_q} = "
            f"{final(training_error(given))}."
        )

    splits_message = "That is the number of splits. A tree has one more leaf than it has splits."
    row_message = "That is the row's number. Rows can skip sizes, so read `nsplit`."
    lowest_mistakes = [
        Mistake("counts_splits", splits_message, lambda g: g.nsplit[_lowest(g)]),
        Mistake("training_column", "That tree has the lowest `rel error`, which is measured on the training rows.",
                lambda g: g.nsplit[-1] + 1),
        Mistake("row_number", row_message, lambda g: _lowest(g) + 1),
    ]  # fmt: skip
    chosen_mistakes = [
        Mistake("counts_splits", splits_message, lambda g: g.nsplit[_chosen(g)]),
        Mistake("lowest_error", "That tree has the lowest `xerror`. The rule accepts a little more for a smaller tree.",
                lambda g: g.nsplit[_lowest(g)] + 1),
        Mistake("over_the_bar", "That tree's `xerror` is over the bar. Use only the lowest row's `xstd`, once.",
                lambda g: g.nsplit[_chosen(g) - 1] + 1),
    ]  # fmt: skip
    error_mistakes = [
        Mistake("left_relative", "That is a share of the root's Q. Turn it back into a sum of squares.",
                lambda g: g.rel_error[_chosen(g)]),
        Mistake("uses_xerror", "That comes from `xerror`, which is measured on held-out rows.",
                lambda g: round(g.xerror[_chosen(g)] * g.root_q, 6)),
        Mistake("lowest_row", "That is the training error of the tree with the lowest `xerror`, not the rule's choice.",
                lambda g: round(g.rel_error[_lowest(g)] * g.root_q, 6)),
    ]  # fmt: skip
    return Exercise(
        id=id,
        title=title,
        question=question,
        parts=[
            Part(f"{id}_lowest", Count(), lambda g: g.nsplit[_lowest(g)] + 1,
                 "Which column is measured on held-out rows, and how many leaves do k splits make?", lowest_mistakes),
            Part(f"{id}_chosen", Count(), lambda g: g.nsplit[_chosen(g)] + 1,
                 "Add the lowest `xerror` to the `xstd` beside it, then read down from the top.", chosen_mistakes),
            Part(f"{id}_r", Number(), training_error,
                 "Every error in the table has been divided by the root's error.", error_mistakes),
        ],
        hints=[
            "`rel error` is training error and `xerror` is cross-validation error, both as shares of the root's.",
            "The bar is the lowest `xerror` plus its own `xstd`. Take the first row from the top that is not over it.",
            "Leaves = `nsplit` + 1. To undo a share, multiply by the root's Q.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip
