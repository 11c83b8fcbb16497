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
    wrong_count = "You divided the squared total by n - 1. Divide it by n."
    return [
        ("divide_by_n", q / n, "You ended by dividing by n. Q is a sum, so leave out the division."),
        (
            "divide_by_n_minus_1",
            variance,
            "You ended by dividing by n - 1, as for a sample variance. Q is a sum, so leave out the division.",
        ),
        (
            "uncentred_squares",
            squares,
            "You squared the responses as they stand. Q needs the squares of their deviations from the mean.",
        ),
        ("reports_mean", centre, "You gave the node's mean. Go on to measure the spread around it."),
        ("square_root", math.sqrt(q), "You took a square root at the end. Q has squared units, so leave out the root."),
        ("sample_sd", sd, "You gave the standard deviation. Leave out both the division and the square root."),
        (
            "shortcut_no_division",
            squares - total**2,
            "You subtracted the whole of the squared total. Divide it by n first.",
        ),
        ("shortcut_mean_squared_once", once, "You subtracted the squared mean once. Subtract it once for every row."),
        (
            "shortcut_total_unsquared",
            unsquared,
            "You divided the total by n without squaring it. Square the total first.",
        ),
        ("shortcut_n_minus_1", over_n_minus_1, wrong_count),
        ("shortcut_reversed", -q, "You subtracted the wrong way round. Start from the sum of the squared responses."),
        ("shortcut_mean_1dp", to_1dp, "You rounded the mean to one decimal. Keep it exact, and round only at the end."),
        (
            "shortcut_mean_2dp",
            to_2dp,
            "You rounded the mean to two decimals. Keep it exact, and round only at the end.",
        ),
        (
            "shortcut_floor_division",
            floored,
            "You dropped the remainder of the division by n, as `//` does. Divide with `/`.",
        ),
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
        ("absolute_deviations", gaps, "You added the distances from the mean. Square each one before you add."),
        (
            "signed_deviations",
            0,
            "You added the deviations with their signs, so they cancelled. Square each one first.",
        ),
        ("median_centre", on_median, "You centred on the median. Centre on the mean."),
        ("floored_mean_centre", on_floor, "You cut the mean down to a whole number. Keep it exact."),
        (
            "range_as_spread",
            max(y) - min(y),
            "You gave the range, largest minus smallest. Use the deviation of every row.",
        ),
        ("one_side_only", above, "You used only the rows above the mean. Include the rows below it too."),
        (
            "duplicates_dropped",
            of_distinct,
            "You counted a repeated value only once. Count it once for each row that has it.",
        ),
    ]
    return sorted(mistakes, key=lambda mistake: mistake[0] not in LIKELIEST)
