"""Ways to get a subtree's cost, a link's strength or a row of a pruning table wrong."""

from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.pruning import NodeErrors, branch_error, cost_complexity, leaves_of


def cost_mistakes(error: float, leaves: int, alpha: float) -> Mistakes:
    for_splits = cost_complexity(error, leaves - 1, alpha)
    return [
        ("charges_splits", for_splits, "You charged alpha for each split. Charge it for each leaf."),
        ("error_only", error, "You gave only the training error. Add the price of the leaves."),
        ("charges_once", error + alpha, "You added alpha once. Add it once for every leaf."),
    ]


def own_saving(q: NodeErrors, node: int) -> float:
    """What the node's own split saves, ignoring the splits below it."""
    return q[node] - q[2 * node] - q[2 * node + 1]


def strength_mistakes(q: NodeErrors, node: int) -> Mistakes:
    saving, own, leaves = q[node] - branch_error(q, node), own_saving(q, node), len(leaves_of(q, node))
    per_leaf, strength = saving / leaves, saving / (leaves - 1)
    return [
        (
            "divides_by_leaves",
            per_leaf,
            "You divided by all the leaves of the branch. One leaf stays, so divide by one fewer.",
        ),
        ("own_split_only", own, "You compared a node with its two children. Compare it with the leaves of its branch."),
        ("no_division", saving, "You took a branch's whole saving. Divide it by the number of extra leaves."),
        ("reversed", -strength, "You subtracted in the wrong order. Start from the node's own error."),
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
        ("counts_splits", nsplit[row], "You gave the number of splits. Add one to get the number of leaves."),
        ("training_column", largest, "You chose by `rel error`, which is the training error. Use `xerror`."),
        ("row_number", row + 1, "You gave the row's number. Rows can skip sizes, so work from `nsplit`."),
    ]


def table_choice_mistakes(nsplit: Sequence[int], lowest: int, chosen: int) -> Mistakes:
    """For the leaves of the tree that the one-standard-error rule chooses. `lowest` and `chosen` are rows."""
    best, too_small = nsplit[lowest] + 1, nsplit[chosen - 1] + 1
    return [
        *table_reading_mistakes(nsplit, chosen),
        (
            "lowest_error",
            best,
            "You took the lowest `xerror`. Add its `xstd`, and look for a smaller tree within that.",
        ),
        (
            "over_the_bar",
            too_small,
            "You took a tree whose `xerror` is too high. Set the limit with the lowest row's `xstd`.",
        ),
    ]
