"""Ways to get the score of a split wrong: its fall in Q, its weighted impurity and its gain."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any, NamedTuple

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import entropy

Counts = Sequence[int]  # a node's rows of each class
Impurity = Callable[[Counts], Any]

# For questions that are read away from their lesson.
WHAT_Q_IS = (
    "A node's Q is the sum of the squared deviations of its responses from their mean. "
    "Added over the leaves, it is the RSS."
)

# The messages of mistakes whose values each exercise works out in its own way.
FALL_PER_ROW = "You found the fall per row. Q is a sum, so find the fall for all the rows together."
MEANS_OF_MEANS = "You took a plain average of the categories' means. Weight each mean by its number of rows."
PLAIN_AVERAGE = "You took a plain average of the two children. Weight each child by its share of the rows."
TABLE_ORDER = "You cut the categories in the table's order. Sort them by mean response first."
WHAT_IS_LEFT = "You gave the impurity that is left after the split. Subtract it from the parent's impurity."


class Cut(NamedTuple):
    """The children's sizes and means, which are all that the fall in Q depends on."""

    left_size: int
    left_mean: float
    right_size: int
    right_mean: float

    @property
    def size(self) -> int:
        return self.left_size + self.right_size

    @property
    def gap(self) -> float:
        return abs(self.left_mean - self.right_mean)

    @property
    def weight(self) -> float:
        return self.left_size * self.right_size / self.size

    @property
    def fall(self) -> float:
        return self.weight * self.gap**2


def children_at(x: Sequence[float], y: Sequence[Any], threshold: float) -> tuple[list[Any], list[Any]]:
    rows = list(zip(x, y, strict=True))
    return [b for a, b in rows if a <= threshold], [b for a, b in rows if a > threshold]


def cut_between(left: Sequence[float], right: Sequence[float]) -> Cut:
    return Cut(len(left), sum(left) / len(left), len(right), sum(right) / len(right))


def cuts_along(sizes: Sequence[int], means: Sequence[float], by_mean: bool = True) -> list[Cut]:
    """The cut in each gap between categories, sorted by mean or else left as they are listed."""
    order = sorted(range(len(means)), key=means.__getitem__) if by_mean else range(len(means))
    rows = [means[place] for place in order for _ in range(sizes[place])]
    return [cut_between(rows[:size], rows[size:]) for size in accumulate(sizes[place] for place in order[:-1])]


def cuts_with_means_of_means(sizes: Sequence[int], means: Sequence[float]) -> list[Cut]:
    """The cuts by mean, as they look if a side's mean counts each category once, whatever its size."""
    ranked = sorted(means)
    return [
        Cut(cut.left_size, fmean(ranked[:count]), cut.right_size, fmean(ranked[count:]))
        for count, cut in enumerate(cuts_along(sizes, means), start=1)
    ]


def fall_mistakes(cut: Cut) -> Mistakes:
    gap_alone, undivided = cut.gap**2, cut.left_size * cut.right_size * cut.gap**2
    return [
        ("sizes_ignored", gap_alone, "You used only the squared difference in means. Multiply it by n_L × n_R / n."),
        (
            "gap_unsquared",
            cut.weight * cut.gap,
            "You did not square the difference in means. Square it, then multiply by n_L × n_R / n.",
        ),
        ("fall_per_row", cut.fall / cut.size, FALL_PER_ROW),
        ("sizes_not_divided", undivided, "You multiplied by both children's sizes. Now divide by the parent's size."),
    ]


def parent_of(left: Counts, right: Counts) -> list[int]:
    return [a + b for a, b in zip(left, right, strict=True)]


def weighted(impurity: Impurity, left: Counts, right: Counts) -> float:
    return float((sum(left) * impurity(left) + sum(right) * impurity(right)) / (sum(left) + sum(right)))


def logarithm_mistakes(bits: float) -> Mistakes:
    return [
        (
            "natural_log",
            bits * math.log(2),
            "You used the natural logarithm. For bits, use base 2: `np.log2`, or ln(z) / ln(2).",
        ),
        (
            "log_base_10",
            bits * math.log10(2),
            "You used base 10, which is a calculator's log key. For bits, use base 2: ln(z) / ln(2).",
        ),
    ]


def weighted_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    """Those in the children's weighted impurity."""
    before, after = impurity(parent_of(left, right)), weighted(impurity, left, right)
    return [
        *_weight_mistakes(impurity, left, right),
        *_natural_log(impurity, after),
        (
            "fall_instead",
            before - after,
            "You gave the impurity that the split removes. Give the impurity that is left in the children.",
        ),
        (
            "parent_impurity",
            before,
            "You gave the parent's impurity. Find each child's impurity, then weight and add them.",
        ),
    ]


def gain_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    """Those in the parent's impurity minus the children's weighted impurity."""
    before, after = impurity(parent_of(left, right)), weighted(impurity, left, right)
    return [
        ("what_is_left", after, WHAT_IS_LEFT),
        *_natural_log(impurity, before - after),
        *((name, before - wrong, message) for name, wrong, message in _weight_mistakes(impurity, left, right)),
        (
            "subtracted_backwards",
            after - before,
            "You subtracted the parent's impurity from the children's. Subtract the other way round.",
        ),
    ]


def _weight_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    on_left, on_right = impurity(left), impurity(right)
    added, by_rows = on_left + on_right, sum(left) * on_left + sum(right) * on_right
    n = sum(left) + sum(right)
    swapped = sum(right) / n * on_left + sum(left) / n * on_right
    return [
        ("plain_average", added / 2, PLAIN_AVERAGE),
        (
            "children_added",
            added,
            "You added the two children's impurities. First multiply each by its share of the rows.",
        ),
        (
            "weights_swapped",
            swapped,
            "You gave each child the other child's weight. Weight each child by its own share of the rows.",
        ),
        (
            "sizes_as_weights",
            by_rows,
            "You weighted each child by its number of rows. Use its share of the parent's rows.",
        ),
    ]


def _natural_log(impurity: Impurity, value: float) -> Mistakes:
    return logarithm_mistakes(value)[:1] if impurity is entropy else []
