"""Mistakes that several of this lesson's exercises share. Each function takes a way to pick out its data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from course_lib.answers import Given
from course_lib.exercises.authoring import Mistake
from course_lib.exercises.common_mistakes import Counts, Values, sum_of_squares_mistakes
from course_lib.exercises.tree_structure.trees import Step, leaf_depths
from course_lib.reference.growing import count_leaves, depth
from course_lib.tree import Tree

PickTree = Callable[[Given], Tree]


def always(name: str, message: str, value: Any) -> Mistake:
    """A mistake whose value does not depend on the data, such as a wrong option."""
    return Mistake(name, message, lambda given: value)


def only(mistakes: Sequence[Mistake], *names: str) -> list[Mistake]:
    """The named mistakes, in the order named."""
    by_name = {mistake.name: mistake for mistake in mistakes}
    return [by_name[name] for name in names]


def vote_mistakes(counts: Counts) -> list[Mistake]:
    return [
        Mistake(
            "alphabetical_first",
            "That class comes first in the alphabet, but sorted order is only for settling a tie at the top.",
            lambda g: min(counts(g)),
        ),
        Mistake(
            "rarest_class",
            "That is the class with the fewest rows, so it would make the most errors.",
            lambda g: min(counts(g), key=counts(g).__getitem__),
        ),
        Mistake(
            "max_of_labels",
            "That is what `max` of the labels gives: the last in the alphabet. Compare the counts.",
            lambda g: max(counts(g)),
        ),
        Mistake(
            "count_not_label",
            "That is the largest count. The leaf predicts the class that has it.",
            lambda g: max(counts(g).values()),
        ),
        always("needs_over_half", "A leaf always predicts. The winner does not need more than half the rows.", "none"),
    ]


def squared_error_mistakes(values: Values) -> list[Mistake]:
    """The course's mistakes for Q, worded for a student who has yet to meet that name."""
    return [
        replace(mistake, message=mistake.message.replace("Q ", "The squared error "))
        for mistake in sum_of_squares_mistakes(values)
    ]


def depth_mistakes(tree: PickTree) -> list[Mistake]:
    return [
        Mistake(
            "counts_nodes", "That counts the nodes on the longest path. Count its edges.", lambda g: depth(tree(g)) + 1
        ),
        Mistake("shortest_path", "That is the length of the shortest path.", lambda g: min(leaf_depths(tree(g)))),
        Mistake("counts_leaves", "That is the number of leaves.", lambda g: count_leaves(tree(g))),
        Mistake(
            "counts_splits",
            "That counts every test in the tree. One row meets only the tests on its own path.",
            lambda g: count_leaves(tree(g)) - 1,
        ),
        Mistake(
            "subtracts_one",
            "That leaves out one edge. The edge from the root counts, and so does the edge into the leaf.",
            lambda g: depth(tree(g)) - 1,
        ),
        Mistake(
            "counts_edges",
            "That counts every edge in the tree. Depth looks along one path.",
            lambda g: 2 * count_leaves(tree(g)) - 2,
        ),
        Mistake("counts_all_nodes", "That counts every node in the tree.", lambda g: 2 * count_leaves(tree(g)) - 1),
    ]


def leaf_count_mistakes(tree: PickTree) -> list[Mistake]:
    return [
        Mistake(
            "counts_splits",
            "That counts the cuts. The question is about the pieces that they leave.",
            lambda g: count_leaves(tree(g)) - 1,
        ),
        Mistake(
            "two_to_the_depth",
            "That is 2 to the power of the depth, which is right only if every path is as long as the longest.",
            lambda g: 2 ** depth(tree(g)),
        ),
        Mistake(
            "counts_all_nodes",
            "That counts every node, including those that ask a question.",
            lambda g: 2 * count_leaves(tree(g)) - 1,
        ),
    ]


def size_mistakes(labels: Callable[[Given], Sequence[str]]) -> list[Mistake]:
    """Ways to misjudge how many leaves a perfect fit needs."""
    return [
        Mistake(
            "leaf_per_row",
            "That is a leaf for every row. Neighbours with the same label can share one.",
            lambda g: len(labels(g)),
        ),
        Mistake(
            "leaf_per_class",
            "That is a leaf for each class. A leaf is one unbroken box, so a class may need several.",
            lambda g: len(set(labels(g))),
        ),
    ]


def rule_text(steps: Sequence[Step], leaf: str, joint: str = "AND", if_true: str = "<=", if_false: str = ">") -> str:
    return f" {joint} ".join(step.condition(if_true, if_false) for step in steps) + f" -> {leaf}"


def rule_mistakes(path: Callable[[Given], Sequence[Step]]) -> list[Mistake]:
    """The data must name the prediction as `leaf`."""
    return [
        Mistake(
            "false_not_negated",
            "That copies every test as it is written. On a False branch the opposite of the test holds.",
            lambda g: rule_text(path(g), g.leaf, if_false="<="),
        ),
        Mistake(
            "boundary_kept",
            "That lets a row exactly on the threshold take the False branch. For that row the test is True.",
            lambda g: rule_text(path(g), g.leaf, if_false=">="),
        ),
        Mistake(
            "or_not_and",
            "With OR, one condition would be enough. A row has to take every branch on the path.",
            lambda g: rule_text(path(g), g.leaf, joint="OR"),
        ),
        Mistake(
            "strict_true",
            "That shuts out a row exactly on the threshold of a True branch. The test lets it through.",
            lambda g: rule_text(path(g), g.leaf, if_true="<"),
        ),
        Mistake(
            "both_negated",
            "That reverses every test. A True branch keeps its test as it is written.",
            lambda g: rule_text(path(g), g.leaf, if_true=">"),
        ),
        Mistake(
            "last_test_only",
            "That is the last branch alone. The earlier ones still decide who gets that far.",
            lambda g: rule_text(path(g)[-1:], g.leaf),
        ),
        Mistake(
            "last_test_missing",
            "That stops at the leaf's parent. The last branch needs a condition too.",
            lambda g: rule_text(path(g)[:-1], g.leaf),
        ),
    ]
