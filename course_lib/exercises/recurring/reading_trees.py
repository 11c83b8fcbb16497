"""Ways to misread a whole tree: where it sends rows, and how many of them it gets wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import errors


def routing_mistakes(if_strict: Any, if_swapped: Any) -> Mistakes:
    """Takes the answer with every `<=` read as `<`, and the answer with every True and False exchanged."""
    on_threshold = "You sent a row that is exactly on a threshold down the False branch. With `<=`, send it down True."
    return [
        ("boundary_goes_false", if_strict, on_threshold),
        ("branches_swapped", if_swapped, "You exchanged the branches. Take the True branch when the test holds."),
    ]


def tree_error_mistakes(leaves: Sequence[Mapping[str, int]]) -> Mistakes:
    """Takes each leaf's count of every class."""
    pooled = {label: sum(leaf[label] for leaf in leaves) for label in leaves[0]}
    right = sum(max(leaf.values()) for leaf in leaves)
    return [
        ("pooled_too_soon", errors(pooled), "You put all the rows into one vote. Let each leaf vote on its own rows."),
        ("counts_correct", right, "You counted the rows that the leaves get right. Count those that they get wrong."),
    ]
