"""Ways to get the total impurity of several nodes wrong."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean, squared_error, sum_of_squares

PARENT_CENTRE = "That is what centring on the parent's mean gives. Each child is centred on its own mean."


@dataclass(frozen=True)
class Node:
    n: int
    mean: float
    q: float
    rows: Sequence[float] = ()  # empty when the question gives only the summary


def node_of(y: Sequence[float]) -> Node:
    return Node(len(y), mean(y), sum_of_squares(y), y)


def pooled_mean(nodes: Sequence[Node]) -> float:
    return sum(node.n * node.mean for node in nodes) / sum(node.n for node in nodes)


def between(nodes: Sequence[Node]) -> float:
    """The impurity that splitting into these nodes removes."""
    centre = pooled_mean(nodes)
    return sum(node.n * (node.mean - centre) ** 2 for node in nodes)


def wrong_q_mistakes(nodes: Sequence[Node]) -> Mistakes:
    """Every node's Q is found by one wrong method, and the results are added."""
    centre = pooled_mean(nodes)
    parent_q = sum(node.q + node.n * (node.mean - centre) ** 2 for node in nodes)
    errors, variances = sum(node.q / node.n for node in nodes), sum(node.q / (node.n - 1) for node in nodes)
    gaps = signed = on_medians = raw = ranges = None
    if all(node.rows for node in nodes):
        gaps, signed = sum(abs(value - node.mean) for node in nodes for value in node.rows), 0
        on_medians = sum(squared_error(node.rows, statistics.median(node.rows)) for node in nodes)
        raw = sum(value**2 for node in nodes for value in node.rows)
        ranges = sum(max(node.rows) - min(node.rows) for node in nodes)
    return [
        ("parent_mean_centre", parent_q, PARENT_CENTRE),
        ("divide_by_n", errors, "That is what dividing each node's Q by its size gives. Q is a sum."),
        ("divide_by_n_minus_1", variances, "That is what using each node's sample variance gives. Q is a sum."),
        ("absolute_deviations", gaps, "That is what adding distances from the means gives. Square each one first."),
        ("signed_deviations", signed, "Deviations from a mean always cancel. Square each one before you add."),
        ("median_centre", on_medians, "That is what centring each node on its median gives. Centre on the mean."),
        ("uncentred_squares", raw, "That comes from the raw squares. Q squares the deviations from the node's mean."),
        ("range_as_spread", ranges, "That comes from the nodes' ranges, largest minus smallest. Q uses every row."),
    ]


def total_mistakes(nodes: Sequence[Node]) -> Mistakes:
    """Those, and the ways to combine the right Qs wrongly."""
    rows, total = sum(node.n for node in nodes), sum(node.q for node in nodes)
    times_size = sum(node.n * node.q for node in nodes)
    weighted = "That is what weighting each Q by its node's size gives. Q has already counted every row."
    return [
        ("unweighted_average", total / len(nodes), "That is the plain average of the nodes' Qs."),
        *wrong_q_mistakes(nodes),
        ("size_weighted_average", times_size / rows, weighted),
        ("size_times_Q", times_size, "That multiplies each Q by its node's size. Q has already counted every row."),
        ("total_over_N", total / rows, "That is the total divided by the number of rows."),
        ("reduction_not_remainder", between(nodes), "That is the impurity that splitting removes, not what it leaves."),
        ("worst_node_only", max(node.q for node in nodes), "That is the largest Q alone. Every node counts."),
    ]
