"""The lines of arithmetic in this lesson's worked solutions."""

from collections.abc import Iterable, Sequence

from course_lib.exercises.authoring import listed, num
from course_lib.exercises.recurring.scoring_splits import Counts, Cut
from course_lib.reference.impurity import mean, sum_of_squares


def q_steps(y: Sequence[float]) -> str:
    centre = mean(y)
    squares = " + ".join(num((value - centre) ** 2) for value in y)
    return f"{listed(y)}, with mean {num(centre)} and Q = {squares} = {num(sum_of_squares(y))}"


def fall_steps(cut: Cut) -> str:
    weight = rf"\frac{{{cut.left_size} \times {cut.right_size}}}{{{cut.size}}}"
    return rf"${weight} \times ({num(cut.left_mean)} - {num(cut.right_mean)})^2$"


def gini_steps(counts: Counts) -> str:
    return "1 − " + " − ".join(f"({count}/{sum(counts)})²" for count in counts)


def entropy_steps(counts: Counts, logarithm: str = "log₂") -> str:
    return " + ".join(f"({count}/{sum(counts)}) {logarithm}({sum(counts)}/{count})" for count in counts if count)


def to_3_places(values: Iterable[float]) -> list[str]:
    """For a column whose best entry is wanted: fractions with different denominators are hard to compare."""
    return [num(round(float(value), 3)) for value in values]
