"""Ways to get a subtree's cost, a link's strength or a row of a pruning table wrong."""

from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.pruning import NodeErrors, branch_error, cost_complexity, leaves_of


def cost_mistakes(error: float, leaves: int, alpha: float) -> Mistakes:
    for_splits = cost_complexity(error, leaves - 1, alpha)
    return [
        ("charges_splits", for_splits, "That charges alpha for each split. The price is for each leaf."),
        ("error_only", error, "That is the subtree's training error, before its leaves are paid for."),
        ("charges_once", error + alpha, "That adds alpha once. It is owed once for every leaf."),
    ]


def own_saving(q: NodeErrors, node: int) -> float:
    """What the node's own split saves, ignoring the splits below it."""
    return q[node] - q[2 * node] - q[2 * node + 1]


def strength_mistakes(q: NodeErrors, node: int) -> Mistakes:
    saving, own, leaves = q[node] - branch_error(q, node), own_saving(q, node), len(leaves_of(q, node))
    per_leaf, strength = saving / leaves, saving / (leaves - 1)
    return [
        ("divides_by_leaves", per_leaf, "That divides by all the leaves of the branch. Pruning keeps one of them."),
        ("own_split_only", own, "That compares a node with its two children. Go down to its branch's leaves."),
        ("no_division", saving, "That takes a branch's whole saving. A strength is a saving for each extra leaf."),
        ("reversed", -strength, "That subtracts the wrong way round. A node alone has more error than its branch."),
    ]


def pruning_table(*columns: Sequence[float]) -> str:
    """As R's rpart prints it. The columns are CP, nsplit, rel error, xerror and xstd."""
    lines = [
        f"{number} {cp:6.3f} {nsplit:6} {rel_error:9.3f} {xerror:7.3f} {xstd:6.3f}"
        for number, (cp, nsplit, rel_error, xerror, xstd) in enumerate(zip(*columns, strict=True), start=1)
    ]
    return "\n".join(["```text", "      CP nsplit rel error  xerror   xstd", *lines, "```"])


def table_reading_mistakes(nsplit: Sequence[int], row: int) -> Mistakes:
    """For the number of leaves of the tree in `row`, counted from 0."""
    largest = nsplit[-1] + 1
    return [
        ("counts_splits", nsplit[row], "That is the number of splits. A tree has one more leaf than it has splits."),
        ("training_column", largest, "That tree has the lowest `rel error`, which is measured on the training rows."),
        ("row_number", row + 1, "That is the row's number. Rows can skip sizes, so read `nsplit`."),
    ]


def table_choice_mistakes(nsplit: Sequence[int], lowest: int, chosen: int) -> Mistakes:
    """For the leaves of the tree that the one-standard-error rule chooses. `lowest` and `chosen` are rows."""
    best, too_small = nsplit[lowest] + 1, nsplit[chosen - 1] + 1
    return [
        *table_reading_mistakes(nsplit, chosen),
        ("lowest_error", best, "That tree has the lowest `xerror`. The rule accepts a little more for a smaller tree."),
        ("over_the_bar", too_small, "That tree's `xerror` is over the bar. Use only the lowest row's `xstd`, once."),
    ]
