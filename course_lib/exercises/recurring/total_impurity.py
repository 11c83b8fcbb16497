"""Ways to get the total impurity of several nodes wrong."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean, squared_error, sum_of_squares

PARENT_CENTRE = "You centred on the parent's mean. Centre each child on its own mean."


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
        ("divide_by_n", errors, "You ended each node's sum by dividing by n. Q is a sum, so leave out the division."),
        (
            "divide_by_n_minus_1",
            variances,
            "You used each node's sample variance, dividing by n - 1. Q is a sum, so leave out the division.",
        ),
        ("absolute_deviations", gaps, "You added the distances from the means. Square each one before you add."),
        (
            "signed_deviations",
            signed,
            "You added the deviations with their signs, so they cancelled. Square each one first.",
        ),
        ("median_centre", on_medians, "You centred each node on its median. Centre it on its mean."),
        (
            "uncentred_squares",
            raw,
            "You squared the responses as they stand. Subtract the node's mean from each one first.",
        ),
        (
            "range_as_spread",
            ranges,
            "You used each node's range, largest minus smallest. Use the deviation of every row.",
        ),
    ]


def total_mistakes(nodes: Sequence[Node]) -> Mistakes:
    """Those, and the ways to combine the right Qs wrongly."""
    rows, total = sum(node.n for node in nodes), sum(node.q for node in nodes)
    times_size = sum(node.n * node.q for node in nodes)
    weighted = "You weighted each Q by its node's size. Q has already counted every row, so use no weights."
    return [
        (
            "unweighted_average",
            total / len(nodes),
            "You divided the sum of the Qs by the number of nodes. Count each row once, not each node.",
        ),
        *wrong_q_mistakes(nodes),
        ("size_weighted_average", times_size / rows, weighted),
        (
            "size_times_Q",
            times_size,
            "You multiplied each Q by its node's size. Each Q already counts every row, so just add them.",
        ),
        (
            "total_over_N",
            total / rows,
            "You divided the sum of the Qs by the number of rows. Do not divide by that here.",
        ),
        (
            "reduction_not_remainder",
            between(nodes),
            "You gave the impurity that splitting removes. Give the impurity that is left.",
        ),
        ("worst_node_only", max(node.q for node in nodes), "You gave only the largest Q. Include every node."),
    ]
