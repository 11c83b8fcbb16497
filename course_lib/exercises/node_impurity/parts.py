"""The quantities that this lesson asks for, each with the mistakes that students make in finding it."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

from course_lib.answers import Given, Number, YesNo
from course_lib.exercises.authoring import Mistake, Part
from course_lib.exercises.common_mistakes import (
    Totals,
    Values,
    mean_mistakes,
    mistakes_on,
    shortcut_mistakes,
    sum_of_squares_mistakes,
)
from course_lib.exercises.node_impurity.nodes import (
    Node,
    between,
    both_children,
    parent_rows,
    pooled_mean,
    row_count,
    totals_of,
    within,
)
from course_lib.reference.impurity import mean, squared_error, sum_of_squares, sum_of_squares_from_totals

Nodes = Callable[[Given], Sequence[Node]]
Amount = Callable[[Given], float]

PARENT_CENTRE = "That is what centring on the parent's mean gives. Each child is centred on its own mean."


def mean_part(name: str, values: Values, parent: Values | None = None) -> Part:
    mistakes = mean_mistakes(values)
    if parent:
        mistakes[:0] = mistakes_on(parent, [("parent_mean", "That is the parent's mean. Use this node's rows.", mean)])
    step = "Add the node's responses, and divide by how many there are."
    return Part(name, Number(), lambda given: mean(values(given)), step, mistakes, "the mean")


def q_part(
    name: str, values: Values, parent: Values | None = None, also: Sequence[Mistake] = (), note: str = "the impurity Q"
) -> Part:
    mistakes = [*also, *sum_of_squares_mistakes(values)]
    if parent:
        off_centre = Mistake("parent_mean_centre", PARENT_CENTRE, lambda g: squared_error(values(g), mean(parent(g))))
        mistakes.insert(0, off_centre)
    step = "The deviations from this node's mean should add to zero. Square each of them, add, and stop there."
    return Part(name, Number(), lambda given: sum_of_squares(values(given)), step, mistakes, note)


def split_parts(prefix: str) -> list[Part]:
    """Q of the children `a` and `b`, and their total."""
    return [
        q_part(f"{prefix}_q_a", lambda given: given.a, parent_rows, note="Q of node A"),
        q_part(f"{prefix}_q_b", lambda given: given.b, parent_rows, note="Q of node B"),
        total_part(f"{prefix}_total", both_children),
    ]


def _wrong_in_every_node(nodes: Nodes, combine: Callable[[list[float]], float]) -> list[Mistake]:
    """Each node's Q is found by one wrong method, and the results are then combined rightly."""

    def each(method: Callable[[Node], float], needs_rows: bool = False) -> Callable[[Sequence[Node]], float | None]:
        return lambda all_nodes: None if needs_rows and not all_nodes[0].rows else combine([*map(method, all_nodes)])

    return mistakes_on(nodes, [
        ("parent_mean_centre", PARENT_CENTRE,
         lambda ns: combine([t.q + t.n * (t.mean - pooled_mean(ns)) ** 2 for t in ns])),
        ("divide_by_n", "That is what dividing each node's Q by its size gives. Q is a sum.",
         each(lambda t: t.q / t.n)),
        ("divide_by_n_minus_1", "That is what using each node's sample variance gives. Q is a sum.",
         each(lambda t: t.q / (t.n - 1))),
        ("absolute_deviations", "That is what adding distances from the means gives. Square each one first.",
         each(lambda t: sum(abs(value - t.mean) for value in t.rows), needs_rows=True)),
        ("signed_deviations", "Deviations from a mean always cancel. Square each one before you add.",
         each(lambda t: 0, needs_rows=True)),
        ("median_centre", "That is what centring each node on its median gives. Centre on the mean.",
         each(lambda t: squared_error(t.rows, statistics.median(t.rows)), needs_rows=True)),
        ("uncentred_squares", "That comes from the raw squares. Q squares the deviations from the node's mean.",
         each(lambda t: totals_of(t.rows)[2], needs_rows=True)),
        ("range_as_spread", "That comes from the nodes' ranges, largest minus smallest. Q uses every row.",
         each(lambda t: max(t.rows) - min(t.rows), needs_rows=True)),
    ])  # fmt: skip


def _size_times_q(nodes: Sequence[Node]) -> float:
    return sum(node.n * node.q for node in nodes)


def _plain_average(nodes: Sequence[Node]) -> float:
    return within(nodes) / len(nodes)


def _per_row(nodes: Sequence[Node]) -> float:
    return within(nodes) / row_count(nodes)


Method = tuple[str, str, Callable[..., Any]]
AVERAGED: Method = ("unweighted_average", "That is the plain average of the nodes' Qs.", _plain_average)
PER_ROW: Method = ("total_over_N", "That is the total divided by the number of rows.", _per_row)
WEIGHTED: Method = (
    "size_weighted_average",
    "That is what weighting each Q by its node's size gives. Q has already counted every row.",
    lambda nodes: _size_times_q(nodes) / row_count(nodes),
)


def total_part(name: str, nodes: Nodes) -> Part:
    mistakes = mistakes_on(nodes, [AVERAGED]) + _wrong_in_every_node(nodes, sum) + mistakes_on(nodes, [
        WEIGHTED,
        ("size_times_Q", "That multiplies each Q by its node's size. Q has already counted every row.", _size_times_q),
        PER_ROW,
        ("reduction_not_remainder", "That is the impurity that splitting removes, not what it leaves.", between),
        ("worst_node_only", "That is the largest Q alone. Every node counts.", lambda ns: max(t.q for t in ns)),
    ])  # fmt: skip
    step = "Each row should put exactly one squared deviation, from its own node's mean, into the total."
    return Part(name, Number(), lambda given: within(nodes(given)), step, mistakes, "the total impurity")


def average_part(name: str, nodes: Nodes) -> Part:
    mistakes = mistakes_on(nodes, [
        ("total_not_average", "That is the total of the Qs, not yet shared among the nodes.", within),
        WEIGHTED,
        PER_ROW,
        ("averages_the_means", "That averages the nodes' means. The question is about their Qs.",
         lambda ns: mean([t.mean for t in ns])),
    ]) + _wrong_in_every_node(nodes, mean)  # fmt: skip
    step = "An unweighted average counts each node once, whatever its size."
    note = "the unweighted average of the nodes' Qs"
    return Part(name, Number(), lambda given: _plain_average(nodes(given)), step, mistakes, note)


def per_row_part(name: str, nodes: Nodes) -> Part:
    mistakes = mistakes_on(nodes, [
        AVERAGED,
        ("averages_node_errors", "That averages the nodes' own errors per row, as if the nodes were of one size.",
         lambda ns: mean([t.q / t.n for t in ns])),
        WEIGHTED,
        ("total_not_per_row", "That is the total, not yet shared among the rows.", within),
        ("divide_by_n_minus_1", "That divides by one less than the number of rows.",
         lambda ns: within(ns) / (row_count(ns) - 1)),
    ])  # fmt: skip
    step = "Share the total among all the rows of all the nodes."
    return Part(name, Number(), lambda given: _per_row(nodes(given)), step, mistakes, "the squared error per row")


def removed_part(name: str, nodes: Nodes) -> Part:
    mistakes = mistakes_on(nodes, [
        ("remainder_not_reduction", "That is the impurity that the split leaves, not what it removes.", within),
        ("between_without_sizes", "That counts each child's squared gap once. It is owed once for every row.",
         lambda ns: squared_error([t.mean for t in ns], pooled_mean(ns))),
        ("between_unsquared", "That is what leaving the gaps between the means unsquared gives.",
         lambda ns: sum(t.n * abs(t.mean - pooled_mean(ns)) for t in ns)),
        ("mean_of_child_means", "That takes the parent's mean as halfway between the children's. Their sizes differ.",
         lambda ns: sum(t.n * (t.mean - mean([s.mean for s in ns])) ** 2 for t in ns)),
        ("parent_not_reduction", "That is the whole of the parent's Q. Some of it stays inside the children.",
         lambda ns: within(ns) + between(ns)),
        ("subtracts_average", "That takes the children's average Q from the parent's. Take their total.",
         lambda ns: within(ns) + between(ns) - _plain_average(ns)),
    ])  # fmt: skip
    step = "For each child, square the gap between its mean and the parent's, and multiply by its number of rows."
    return Part(name, Number(), lambda given: between(nodes(given)), step, mistakes, "the impurity removed")


def adds_child_impurities(children: Nodes) -> Mistake:
    message = "That is the children's total. The parent also holds the spread between their means."
    return Mistake("adds_child_impurities", message, lambda given: within(children(given)))


def constant_part(name: str, node: Callable[[Given], Node]) -> Part:
    """The squared error when the node predicts the constant `c`."""

    def cost(method: Callable[[Node, float], float]) -> Amount:
        return lambda given: method(node(given), abs(node(given).mean - given.c))

    methods: list[tuple[str, str, Callable[[Node, float], float]]] = [
        ("penalty_without_n", "That adds the squared gap once. Every row pays it.", lambda t, gap: t.q + gap**2),
        ("penalty_only", "That is only the extra cost of missing the mean. The spread around the mean is still there.",
         lambda t, gap: t.n * gap**2),
        ("penalty_unsquared", "That is what leaving the gap from the mean unsquared gives.",
         lambda t, gap: t.q + t.n * gap),
        ("ignores_constant", "That is the error of predicting the mean. This prediction is not the mean.",
         lambda t, gap: t.q),
        ("penalty_subtracted", "That subtracts the cost of missing the mean. No constant does better than the mean.",
         lambda t, gap: t.q - t.n * gap**2),
    ]  # fmt: skip
    mistakes = [Mistake(label, message, cost(method)) for label, message, method in methods]
    step = "The error has two pieces: the node's own Q, and a cost, for every row, of missing the mean."
    return Part(name, Number(), cost(lambda t, gap: t.q + t.n * gap**2), step, mistakes, "the total squared error")


def mean_from_totals_part(name: str, totals: Totals) -> Part:
    mistakes = mistakes_on(totals, [
        ("total_not_mean", "That is the total of the responses, not yet shared among the rows.", lambda t: t[1]),
        ("mean_over_n_minus_1", "That is what dividing the total by n - 1 gives. A mean divides by n.",
         lambda t: t[1] / (t[0] - 1)),
        ("mean_of_squares", "That is the mean of the squares, not of the responses.", lambda t: t[2] / t[0]),
        ("squares_over_total", "That divides one sum by the other. A mean divides by the count.",
         lambda t: t[2] / t[1]),
    ])  # fmt: skip
    step = "The mean needs only two of the three summaries."
    return Part(name, Number(), lambda given: totals(given)[1] / totals(given)[0], step, mistakes, "the mean")


def q_from_totals_part(name: str, totals: Totals, also: Sequence[Mistake] = (), note: str = "the impurity Q") -> Part:
    step = "Square the sum, divide that by n, and take the result from the sum of the raw squares."
    mistakes = [*also, *shortcut_mistakes(totals)]
    return Part(name, Number(), lambda given: sum_of_squares_from_totals(*totals(given)), step, mistakes, note)


def trusts_summary(totals: Totals, values: Values) -> Mistake:
    def gives(given: Given) -> float | None:
        return None if totals(given) == totals_of(values(given)) else sum_of_squares_from_totals(*totals(given))

    return Mistake("trusts_summary", "That comes from the recorded summaries. Work from the list itself.", gives)


def uses_listed_data(values: Values) -> Mistake:
    message = "That is the Q of the list. This part asks what the recorded summaries give."
    return Mistake("uses_listed_data", message, lambda given: sum_of_squares(values(given)))


def raw_squares_part(name: str, values: Values, recorded: Totals | None = None) -> Part:
    mistakes = mistakes_on(values, [
        ("square_of_total", "That adds first and then squares. Square each response, then add.", lambda y: sum(y) ** 2),
        ("centred_instead", "That squares the deviations. Here the responses themselves are squared.", sum_of_squares),
        ("correction_term", "That is the squared total over n, the shortcut's other term.",
         lambda y: sum(y) ** 2 / len(y)),
        ("doubles_not_squares", "That doubles each response. In Python a square is `y**2`.", lambda y: 2 * sum(y)),
    ])  # fmt: skip
    if recorded:
        message = "That is the recorded figure. Work it out from the list itself."
        mistakes.insert(
            0,
            Mistake(
                "trusts_summary", message, lambda g: None if recorded(g) == totals_of(values(g)) else recorded(g)[2]
            ),
        )
    step = "Square each listed response as it stands, with no centring, and add."
    note = "the sum of the list's raw squares"
    return Part(name, Number(), lambda given: totals_of(values(given))[2], step, mistakes, note)


def is_possible(totals: tuple[int, float, float]) -> bool:
    return sum_of_squares_from_totals(*totals) >= 0


def matches_part(name: str, totals: Totals, values: Values) -> Part:
    def matches(given: Given) -> bool:
        return totals(given) == totals_of(values(given))

    mistakes = [
        Mistake("checks_only_count_and_total", "That is what comparing only the count and the sum suggests.",
                lambda given: None if matches(given) else "yes"),
        Mistake("checks_only_Q_nonnegative", "A Q that is not negative shows that some data fit, not that these do.",
                lambda given: "yes" if is_possible(totals(given)) and not matches(given) else None),
        Mistake("compares_Q_with_squares", "Comparing the list's Q with the recorded raw squares would suggest that.",
                lambda given: "no" if matches(given) else None),
    ]  # fmt: skip
    step = "Work out all three summaries from the list, and compare each with the record."
    note = 'do the summaries belong to the list? "yes" or "no"'
    return Part(name, YesNo(), lambda given: "yes" if matches(given) else "no", step, mistakes, note)


def possible_part(name: str, totals: Totals, values: Values) -> Part:
    def possible(given: Given) -> bool:
        return is_possible(totals(given))

    mistakes = [
        Mistake("mismatch_means_impossible", "Summaries that do not fit one list may still fit another.",
                lambda given: "no" if possible(given) and totals(given) != totals_of(values(given)) else None),
        Mistake("compares_with_total_squared", "That is what the shortcut suggests if the division by n is left out.",
                lambda given: "no" if possible(given) and totals(given)[2] < totals(given)[1] ** 2 else None),
        Mistake("positive_totals_suffice", "Three positive totals can still contradict one another.",
                lambda given: None if possible(given) else "yes"),
    ]  # fmt: skip
    step = "Put the three summaries into the shortcut. Is the result a value that Q can take?"
    note = 'could any data have these summaries? "yes" or "no"'
    return Part(name, YesNo(), lambda given: "yes" if possible(given) else "no", step, mistakes, note)


def dollars_part(name: str) -> Part:
    """`q`, measured in units of `unit` dollars, in squared dollars."""
    mistakes = [
        Mistake("linear_scaling", "That applies the factor once, as for a mean. Q has squared units.",
                lambda given: given.q * given.unit),
        Mistake("unit_free", "That is Q unchanged. Q has units, so it changes when they do.", lambda given: given.q),
        Mistake("inverse_square", "That converts the wrong way. A smaller unit makes the numbers larger.",
                lambda given: given.q / given.unit**2),
        Mistake("inverse_linear", "That converts the wrong way, and applies the factor only once.",
                lambda given: given.q / given.unit),
        Mistake("doubles_factor", "That doubles the factor. Squaring multiplies it by itself.",
                lambda given: given.q * given.unit * 2),
    ]  # fmt: skip
    step = "What happens to one deviation when you write it in dollars? What then happens to its square?"
    return Part(name, Number(), lambda g: g.q * g.unit**2, step, mistakes, "squared dollars, with no commas")


def entered_twice_part(name: str, q: Amount) -> Part:
    mistakes = mistakes_on(q, [
        ("unchanged", "The mean stays the same, but Q is a sum over rows, and there are now more.", lambda q: q),
        ("doubles_values", "That is what doubling each response gives. Here the rows are repeated.", lambda q: 4 * q),
        ("halved", "That shares the old Q among more rows. Q is a sum, and no row's square shrinks.", lambda q: q / 2),
    ])  # fmt: skip
    step = "Does the mean move? How many times does each squared deviation now appear?"
    return Part(name, Number(), lambda given: 2 * q(given), step, mistakes, "Q with every row entered twice")
