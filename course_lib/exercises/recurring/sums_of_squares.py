"""Ways to get a node's sum of squares, Q, wrong."""

import math
import statistics
from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean, squared_error, sum_of_squares, sum_of_squares_from_totals

# On small nodes several mistakes give one value, and a student is told only the first two.
LIKELIEST = ("divide_by_n", "divide_by_n_minus_1", "absolute_deviations", "signed_deviations", "median_centre")


def shortcut_mistakes(n: int, total: float, squares: float) -> Mistakes:
    """Those that need only the three totals."""
    q, centre = max(0, sum_of_squares_from_totals(n, total, squares)), total / n
    variance, sd = (q / (n - 1), math.sqrt(q / (n - 1))) if n > 1 else (None, None)
    once, unsquared = squares - centre**2, squares - centre
    over_n_minus_1 = squares - total**2 / (n - 1) if n > 1 else None
    rounded = [round(centre, decimals) for decimals in (1, 2)]
    to_1dp, to_2dp = (None if math.isclose(each, centre) else squares - n * each**2 for each in rounded)
    floored = None if float(total**2 / n).is_integer() else squares - total**2 // n
    wrong_count = "That is the shortcut with n - 1 under the squared total, where n belongs."
    return [
        ("divide_by_n", q / n, "That is what dividing by n gives: a mean squared error. Q is a sum."),
        ("divide_by_n_minus_1", variance, "That is what dividing by n - 1 gives: a sample variance. Q is a sum."),
        ("uncentred_squares", squares, "That is the sum of the raw squares. Q squares the deviations from the mean."),
        ("reports_mean", centre, "That is the node's mean. Q measures the spread around it."),
        ("square_root", math.sqrt(q), "That is what taking a square root at the end gives. Q stays in squared units."),
        ("sample_sd", sd, "That is the standard deviation. Q has no division and no square root."),
        ("shortcut_no_division", squares - total**2, "That is the shortcut without dividing the squared total by n."),
        ("shortcut_mean_squared_once", once, "That subtracts the squared mean once. It is owed once for every row."),
        ("shortcut_total_unsquared", unsquared, "That is the shortcut without squaring the total."),
        ("shortcut_n_minus_1", over_n_minus_1, wrong_count),
        ("shortcut_reversed", -q, "That is the shortcut subtracted the wrong way round. Q is never negative."),
        ("shortcut_mean_1dp", to_1dp, "That is what rounding the mean to one decimal gives. Round only at the end."),
        ("shortcut_mean_2dp", to_2dp, "That is what rounding the mean to two decimals gives. Round only at the end."),
        ("shortcut_floor_division", floored, "That is what `//` in the shortcut gives: it drops the remainder."),
    ]


def sum_of_squares_mistakes(y: Sequence[float]) -> Mistakes:
    """Those from a list of responses."""
    centre = mean(y)
    gaps, on_median = sum(abs(value - centre) for value in y), squared_error(y, statistics.median(y))
    on_floor = None if float(centre).is_integer() else squared_error(y, math.floor(centre))
    above = squared_error([value for value in y if value > centre], centre)
    of_distinct = sum_of_squares(list(set(y))) if len(set(y)) < len(y) else None
    mistakes: Mistakes = [
        *shortcut_mistakes(len(y), sum(y), sum(value**2 for value in y)),
        ("absolute_deviations", gaps, "That is what adding the distances from the mean gives. Square each one first."),
        ("signed_deviations", 0, "Deviations from the mean always cancel. Square each one before you add."),
        ("median_centre", on_median, "That is what centring on the median gives. Centre on the mean."),
        ("floored_mean_centre", on_floor, "That is what cutting the mean to a whole number gives. Keep it exact."),
        ("range_as_spread", max(y) - min(y), "That is the range, largest minus smallest. Q uses every row."),
        ("one_side_only", above, "That counts only the rows above the mean. Those below it count too."),
        ("duplicates_dropped", of_distinct, "That is what counting a repeated value only once gives. Each row counts."),
    ]
    return sorted(mistakes, key=lambda mistake: mistake[0] not in LIKELIEST)
