"""Hints and steps of working that several of this lesson's exercises share."""

from collections.abc import Iterable, Sequence

from course_lib.answers import Given
from course_lib.exercises.authoring import final, listed, num, table
from course_lib.exercises.node_impurity.nodes import (
    Node,
    Totals,
    both_children,
    pooled_mean,
    row_count,
    summarised_nodes,
    totals_of,
    within,
)
from course_lib.reference.impurity import mean, sum_of_squares, sum_of_squares_from_totals

NODE_HINTS = [
    "Find the mean first, and keep it exact. Everything else is measured from it.",
    "Subtract the mean from each response. If these deviations do not add to zero, look at the mean again.",
    "Square each deviation and add the squares. There is no division at the end.",
]
SPLIT_HINTS = [
    "Treat each node as a small data set of its own, as though the other were not there.",
    "In each node, find that node's mean, and add the squared deviations from it.",
    "The total is the plain sum of the two Qs, with no weights and no division.",
]
TOTALS_HINTS = [
    "You cannot find the deviations without the rows, so use the shortcut.",
    r"The mean is $\sum y / n$, and $Q = \sum y^2 - (\sum y)^2 / n$. Only the second term is divided by $n$.",
]
CONSTANT_HINTS = [
    "You do not need the rows. The error of any constant is the error of the mean, plus something for missing it.",
    r"Use $\sum (y_i - c)^2 = Q + n(\bar y - c)^2$.",
]
LEAVES_HINTS = [
    "Each Q is already a sum over its leaf's rows, so none of the answers needs weights.",
    "Add the Qs once. The other two answers share that total out: one among the leaves, the other among the rows.",
]
AUDIT_HINTS = [
    "Keep the record and the list apart. Work out what each says by itself, and only then compare them.",
    r"The summaries belong to the list only if $n$, $\sum y$ and $\sum y^2$ all agree with it.",
    r"Summaries are possible when $\sum y^2 - (\sum y)^2 / n$ is not negative, whichever list they came from.",
]


def added(values: Iterable[float]) -> str:
    return " + ".join(map(num, values))


def described(totals: Totals) -> str:
    n, total, squares = totals
    return rf"$n = {n}$, $\sum y = {num(total)}$ and $\sum y^2 = {num(squares)}$"


def direct_method(y: Sequence[float], label: str = "The mean") -> str:
    centre = mean(y)
    deviations = [value - centre for value in y]
    squares = [deviation**2 for deviation in deviations]
    return (
        f"{label} is ({added(y)}) / {len(y)} = {final(centre)}."
        + table({"Response": y, "Deviation": deviations, "Square": squares}, sideways=True)
        + f"The deviations add to zero, as they must. Q = {added(squares)} = {final(sum_of_squares(y))}."
    )


def shortcut(totals: Totals) -> str:
    n, total, squares = totals
    q = sum_of_squares_from_totals(*totals)
    return f"{num(squares)} − {num(total)}² / {n} = {num(squares)} − {num(total**2 / n)} = {final(q)}"


def raw_squares(y: Sequence[float]) -> str:
    return f"{added(value**2 for value in y)} = {final(totals_of(y)[2])}"


def one_node(given: Given) -> str:
    check = shortcut(totals_of(given.y))
    return f"{direct_method(given.y)}\n\nThe shortcut agrees: {check}."


def each_child(given: Given) -> str:
    return "\n\n".join(direct_method(y, f"The mean of {name}") for name, y in (("A", given.a), ("B", given.b)))


def two_children(given: Given) -> str:
    nodes = both_children(given)
    return (
        f"{each_child(given)}\n\nThe total is {added(node.q for node in nodes)} = {final(within(nodes))}: "
        f"one squared deviation for each of the {row_count(nodes)} rows."
    )


def from_totals(given: Given) -> str:
    return (
        f"The mean is {given.total} / {given.n} = {final(given.total / given.n)}.\n\n"
        f"By the shortcut, Q = {shortcut((given.n, given.total, given.total_of_squares))}. "
        "It is not negative, so the summaries are possible. It is already a sum, so nothing more is divided."
    )


def constant_question(given: Given) -> str:
    return (
        f"A leaf holds {given.n} rows. Their mean is {given.mean} and their impurity is $Q = {given.q}$. "
        f"Someone sets the leaf to predict {given.c} for every row."
    )


def constant_cost(given: Given) -> str:
    gap = abs(given.mean - given.c)
    extra = given.n * gap**2
    return (
        rf"For any constant $c$, the squared error is $Q + n(\bar y - c)^2$. The prediction misses the mean by {gap}, "
        f"and each of the {given.n} rows pays the square of that: {given.n} × {gap}² = {extra}.\n\n"
        f"The squared error is {given.q} + {extra} = {final(given.q + extra)}."
    )


def summary_table(given: Given, heading: str) -> str:
    return table({heading: "ABC"[: len(given.sizes)], "Rows": given.sizes, "Mean": given.means, "Q": given.qs})


def leaves_question(prefix: str, given: Given) -> str:
    return (
        f"A regression tree has three leaves, and each predicts its own mean.{summary_table(given, 'Leaf')}"
        f"Find the total impurity (`{prefix}_total`), the unweighted average of the three Qs (`{prefix}_average`), "
        f"and the tree's squared error per row (`{prefix}_per_row`)."
    )


def three_aggregates(given: Given) -> str:
    nodes = summarised_nodes(given)
    total, rows = within(nodes), row_count(nodes)
    return (
        f"Each Q already counts every row of its leaf, so the total is {added(given.qs)} = {final(total)}.\n\n"
        f"The unweighted average shares it among the leaves: {num(total)} / 3 = {final(total / 3)}.\n\n"
        f"The error per row shares it among the {added(given.sizes)} = {rows} rows: "
        f"{num(total)} / {rows} = {final(total / rows)}. The means are not needed."
    )


def between_terms(nodes: Sequence[Node]) -> str:
    return " + ".join(f"{node.n} × ({num(node.mean)} − {num(pooled_mean(nodes))})²" for node in nodes)


def audit_question(given: Given) -> str:
    return (
        f"A record says that a node has {described((given.n, given.total, given.total_of_squares))}. "
        f"The list filed with it reads {listed(given.y)}."
    )


def in_dollars(given: Given) -> str:
    return (
        f"In dollars every deviation is {given.unit} times as large, so every square is {given.unit}² = "
        f"{given.unit**2} times as large: {given.q} × {given.unit**2} = {final(given.q * given.unit**2)} "
        "squared dollars."
    )
