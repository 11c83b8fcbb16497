"""Ways to get a mean wrong."""

import statistics
from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean


def mean_mistakes(y: Sequence[float]) -> Mistakes:
    n, total, repeats = len(y), sum(y), len(set(y)) < len(y)
    over_n_minus_1 = total / (n - 1) if n > 1 else None
    mode, of_distinct = (statistics.mode(y), mean(list(set(y)))) if repeats else (None, None)
    midrange = (min(y) + max(y)) / 2
    floored = None if float(mean(y)).is_integer() else total // n
    median = statistics.median(y)
    return [
        ("median", median, "That is the median, the middle value. Squared error asks for a different centre."),
        ("total_not_mean", total, "That is the total of the responses, not yet shared among the rows."),
        ("mean_over_n_minus_1", over_n_minus_1, "That is what dividing the total by n - 1 gives. A mean divides by n."),
        ("mode", mode, "That is the most frequent value, which is how a classification leaf chooses."),
        ("midrange", midrange, "That is halfway between the smallest and largest values. Every row should count."),
        ("duplicates_dropped", of_distinct, "That is what counting a repeated value only once gives. Each row counts."),
        ("floor_division", floored, "That is what `//` gives: it throws the remainder away. Use `/`."),
    ]
