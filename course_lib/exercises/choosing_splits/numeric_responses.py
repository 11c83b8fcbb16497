"""What the questions on thresholds and on the fall in Q share: arithmetic, mistakes and worked steps."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from course_lib.answers import Given, ListOf, Threshold
from course_lib.exercises.authoring import Mistake, Part, final, listed, num
from course_lib.reference.impurity import mean, sum_of_squares
from course_lib.reference.splits import split_scores

Children = tuple[Sequence[float], Sequence[float]]
Summary = tuple[int, float, int, float]  # the left child's size and mean, then the right child's


def candidates(x: Sequence[float]) -> list[float]:
    return split_scores(x, np.zeros(len(x)))[0].tolist()


def children_at(x: Sequence[float], y: Sequence, threshold: float) -> tuple[list, list]:
    rows = list(zip(x, y, strict=True))
    return [b for a, b in rows if a <= threshold], [b for a, b in rows if a > threshold]


def score(children: Children) -> float:
    return sum(map(sum_of_squares, children))


def summarise(children: Children) -> Summary:
    left, right = children
    return len(left), sum(left) / len(left), len(right), sum(right) / len(right)


def fall(summary: Summary) -> float:
    """The Q of a parent in which every row stands at its child's mean, which is all that a split removes."""
    left_size, left_mean, right_size, right_mean = summary
    return sum_of_squares([left_mean] * left_size + [right_mean] * right_size)


def decimals(values: Iterable[float]) -> list[str]:
    """For a column whose best entry is wanted: fractions with different denominators are hard to compare."""
    return [num(round(float(value), 3)) for value in values]


def fall_steps(summary: Summary) -> str:
    left_size, left_mean, right_size, right_mean = summary
    weight = rf"\frac{{{left_size} \times {right_size}}}{{{left_size + right_size}}}"
    return rf"${weight} \times ({num(left_mean)} - {num(right_mean)})^2$"


def q_steps(y: Sequence[float]) -> str:
    squares = " + ".join(num((value - mean(y)) ** 2) for value in y)
    return f"{listed(y)}, with mean {num(mean(y))} and Q = {squares} = {num(sum_of_squares(y))}"


def fall_mistakes(summary: Callable[[Given], Summary]) -> list[Mistake]:
    def gap(given: Given) -> float:
        return abs(summary(given)[1] - summary(given)[3])

    def weight(given: Given) -> float:
        left_size, _, right_size, _ = summary(given)
        return left_size * right_size / (left_size + right_size)

    return [
        Mistake("sizes_ignored", "That is the squared difference in means alone. The children's sizes count too.",
                lambda g: gap(g) ** 2),
        Mistake("gap_unsquared", "That is what leaving the difference in means unsquared gives.",
                lambda g: weight(g) * gap(g)),
        Mistake("fall_per_row", "That is the fall per row. Q is a sum, and so is its fall.",
                lambda g: weight(g) * gap(g) ** 2 / (summary(g)[0] + summary(g)[2])),
        Mistake("sizes_not_divided", "That multiplies by both sizes, but does not divide by the parent's size.",
                lambda g: summary(g)[0] * summary(g)[2] * gap(g) ** 2),
    ]  # fmt: skip


def _midpoints(values: Sequence[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values)]


def thresholds_part(name: str) -> Part:
    return Part(
        name, ListOf(Threshold(), ordered=False), lambda g: candidates(g.x),
        "Sort the values, cross out the repeats, and take one threshold in each gap that is left.",
        [
            Mistake("repeats_kept", "That is what keeping the repeats gives. No cut fits between two equal values.",
                    lambda g: _midpoints(sorted(g.x))),
            Mistake("not_sorted", "Those are the midpoints of the rows in the order given. Sort them first.",
                    lambda g: _midpoints(g.x)),
            Mistake("largest_value_included", "One of those thresholds sends every row to the True side.",
                    lambda g: sorted(set(g.x))),
        ],
        note="a list of thresholds, such as [1.5, 4]",
    )  # fmt: skip


THRESHOLD_HINTS = [
    "Two thresholds are the same split if they send the same rows to the True side.",
    "Write the different values in increasing order. Each gap between neighbours gives one candidate.",
]


def thresholds_solution(given: Given) -> str:
    values = sorted(set(given.x))
    return (
        f"Sorted, and without repeats, the values are {listed(values)}. These {len(values)} values have "
        f"{len(values) - 1} gaps between them, with midpoints {final(candidates(given.x))}. Any other threshold from "
        "the lower value of a gap up to, but not including, its upper value makes the same split."
    )
