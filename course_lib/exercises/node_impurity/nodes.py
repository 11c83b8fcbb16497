"""Nodes as the questions give them: by their rows, or only by a summary."""

from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.answers import Given
from course_lib.reference.impurity import mean, sum_of_squares

Totals = tuple[int, float, float]  # n, the sum, the sum of raw squares


@dataclass(frozen=True)
class Node:
    n: int
    mean: float
    q: float
    rows: Sequence[float] = ()  # empty when the question gives only the summary


def node_of(y: Sequence[float]) -> Node:
    return Node(len(y), mean(y), sum_of_squares(y), y)


def totals_of(y: Sequence[float]) -> Totals:
    return len(y), sum(y), sum(value**2 for value in y)


def row_count(nodes: Sequence[Node]) -> int:
    return sum(node.n for node in nodes)


def pooled_mean(nodes: Sequence[Node]) -> float:
    return sum(node.n * node.mean for node in nodes) / row_count(nodes)


def within(nodes: Sequence[Node]) -> float:
    return sum(node.q for node in nodes)


def between(nodes: Sequence[Node]) -> float:
    centre = pooled_mean(nodes)
    return sum(node.n * (node.mean - centre) ** 2 for node in nodes)


# Ways to pick these out of a question's data.


def responses(given: Given) -> Sequence[float]:
    return given.y


def both_children(given: Given) -> list[Node]:
    return [node_of(given.a), node_of(given.b)]


def parent_rows(given: Given) -> list[float]:
    return [*given.a, *given.b]


def summarised_nodes(given: Given) -> list[Node]:
    return [Node(*summary) for summary in zip(given.sizes, given.means, given.qs, strict=True)]


def stated_totals(given: Given) -> Totals:
    return given.n, given.total, given.total_of_squares
