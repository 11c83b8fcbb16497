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
        ("median", median, "You took the median, the middle value. Add the responses and divide by their number."),
        ("total_not_mean", total, "You gave the total of the responses. Divide it by the number of rows."),
        ("mean_over_n_minus_1", over_n_minus_1, "You divided the total by n - 1. For a mean, divide by n."),
        ("mode", mode, "You took the most frequent value. That suits classes. For numbers, take the mean."),
        ("midrange", midrange, "You went halfway between the smallest and largest values. Use every row."),
        (
            "duplicates_dropped",
            of_distinct,
            "You counted a repeated value only once. Count it once for each row that has it.",
        ),
        ("floor_division", floored, "You dropped the remainder, as `//` does. Divide with `/`."),
    ]
