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

# The messages of mistakes whose values each exercise works out in its own way.
FALL_PER_ROW = "That is the fall per row. Q is a sum, and so is its fall."
MEANS_OF_MEANS = "That averages the categories' means as equals. Weight each by its rows."
PLAIN_AVERAGE = "That is what a plain average of the children gives. Weight each by its rows."
TABLE_ORDER = "That comes from the best cut in the table's order, which is only alphabetical."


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
        ("sizes_ignored", gap_alone, "That is the squared difference in means alone. The children's sizes count too."),
        ("gap_unsquared", cut.weight * cut.gap, "That is what leaving the difference in means unsquared gives."),
        ("fall_per_row", cut.fall / cut.size, FALL_PER_ROW),
        ("sizes_not_divided", undivided, "That multiplies by both sizes, but does not divide by the parent's size."),
    ]


def parent_of(left: Counts, right: Counts) -> list[int]:
    return [a + b for a, b in zip(left, right, strict=True)]


def weighted(impurity: Impurity, left: Counts, right: Counts) -> float:
    return float((sum(left) * impurity(left) + sum(right) * impurity(right)) / (sum(left) + sum(right)))


def logarithm_mistakes(bits: float) -> Mistakes:
    return [
        ("natural_log", bits * math.log(2), "That is what the natural logarithm gives. Use base 2: `np.log2`."),
        ("log_base_10", bits * math.log10(2), "That is what base 10 gives, a calculator's log key. Use base 2."),
    ]


def weighted_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    """Those in the children's weighted impurity."""
    before, after = impurity(parent_of(left, right)), weighted(impurity, left, right)
    return [
        *_weight_mistakes(impurity, left, right),
        *_natural_log(impurity, after),
        ("fall_instead", before - after, "That is how much the split removes. Give what it leaves."),
        ("parent_impurity", before, "That is the parent's impurity, before the split."),
    ]


def gain_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    """Those in the parent's impurity minus the children's weighted impurity."""
    before, after = impurity(parent_of(left, right)), weighted(impurity, left, right)
    return [
        ("what_is_left", after, "That is the impurity that the split leaves. How much did it remove?"),
        *_natural_log(impurity, before - after),
        *((name, before - wrong, message) for name, wrong, message in _weight_mistakes(impurity, left, right)),
        ("subtracted_backwards", after - before, "That is children minus parent. A fall is never negative."),
    ]


def _weight_mistakes(impurity: Impurity, left: Counts, right: Counts) -> Mistakes:
    on_left, on_right = impurity(left), impurity(right)
    added, by_rows = on_left + on_right, sum(left) * on_left + sum(right) * on_right
    n = sum(left) + sum(right)
    swapped = sum(right) / n * on_left + sum(left) / n * on_right
    return [
        ("plain_average", added / 2, PLAIN_AVERAGE),
        ("children_added", added, "That is what adding the two impurities gives. Unlike Q, they need weights."),
        ("weights_swapped", swapped, "That is what giving each child the other child's weight gives."),
        ("sizes_as_weights", by_rows, "That weights by numbers of rows. Use each child's share of the parent's rows."),
    ]


def _natural_log(impurity: Impurity, value: float) -> Mistakes:
    return logarithm_mistakes(value)[:1] if impurity is entropy else []
