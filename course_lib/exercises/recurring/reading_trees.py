"""Ways to misread a whole tree: where it sends rows, and how many of them it gets wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import errors


def routing_mistakes(if_strict: Any, if_swapped: Any) -> Mistakes:
    """Takes the answer with every `<=` read as `<`, and the answer with every True and False exchanged."""
    on_threshold = "That is what sending a row exactly on a threshold down the False branch gives."
    return [
        ("boundary_goes_false", if_strict, on_threshold),
        ("branches_swapped", if_swapped, "That is what taking the False branch whenever a test holds gives."),
    ]


def tree_error_mistakes(leaves: Sequence[Mapping[str, int]]) -> Mistakes:
    """Takes each leaf's count of every class."""
    pooled = {label: sum(leaf[label] for leaf in leaves) for label in leaves[0]}
    right = sum(max(leaf.values()) for leaf in leaves)
    return [
        ("pooled_too_soon", errors(pooled), "That pools the rows. Each leaf still votes alone."),
        ("counts_correct", right, "That counts the rows that the leaves get right."),
    ]
