"""Mistakes that recur across lessons. Each function takes a way to pick its numbers out of the data."""

import math
import statistics
from collections.abc import Callable, Sequence
from typing import Any

from course_lib.answers import Given
from course_lib.exercises.authoring import Mistake
from course_lib.reference.impurity import errors, mean, squared_error, sum_of_squares_from_totals

Values = Callable[[Given], Sequence[float]]
Totals = Callable[[Given], tuple[int, float, float]]  # n, the sum, the sum of raw squares
Counts = Callable[[Given], dict[str, int]]


def mistakes_on(pick: Callable[[Given], Any], rows: list[tuple[str, str, Callable[..., Any]]]) -> list[Mistake]:
    """A mistake for each (name, message, method), where the method takes what `pick` returns."""

    def on_picked(method: Callable[..., Any]) -> Callable[[Given], Any]:
        return lambda given: method(pick(given))

    return [Mistake(name, message, on_picked(method)) for name, message, method in rows]


def without(mistakes: Sequence[Mistake], *names: str) -> list[Mistake]:
    """For data on which some mistakes cannot differ from the right answer, such as a node of two rows."""
    return [mistake for mistake in mistakes if mistake.name not in names]


def _repeats(y: Sequence[float]) -> bool:
    return len(set(y)) < len(y)


def _whole(value: float) -> bool:
    return float(value).is_integer()


def mean_mistakes(values: Values) -> list[Mistake]:
    return mistakes_on(values, [
        ("median", "That is the median, the middle value. Squared error asks for a different centre.",
         statistics.median),
        ("total_not_mean", "That is the total of the responses, not yet shared among the rows.", sum),
        ("mean_over_n_minus_1", "That is what dividing the total by n - 1 gives. A mean divides by n.",
         lambda y: sum(y) / (len(y) - 1) if len(y) > 1 else None),
        ("mode", "That is the most frequent value, which is how a classification leaf chooses.",
         lambda y: statistics.mode(y) if _repeats(y) else None),
        ("midrange", "That is halfway between the smallest and largest values. Every row should count.",
         lambda y: (min(y) + max(y)) / 2),
        ("duplicates_dropped", "That is what counting a repeated value only once gives. Each row counts.",
         lambda y: mean(list(set(y))) if _repeats(y) else None),
        ("floor_division", "That is what `//` gives: it throws the remainder away. Use `/`.",
         lambda y: None if _whole(mean(y)) else sum(y) // len(y)),
    ])  # fmt: skip


def shortcut_mistakes(totals: Totals) -> list[Mistake]:
    """Ways to get Q wrong that need only the three totals."""

    def q(t: tuple[int, float, float]) -> float:
        return max(0, sum_of_squares_from_totals(*t))

    return mistakes_on(totals, [
        ("divide_by_n", "That is what dividing by n gives: a mean squared error. Q is a sum.",
         lambda t: q(t) / t[0]),
        ("divide_by_n_minus_1", "That is what dividing by n - 1 gives: a sample variance. Q is a sum.",
         lambda t: q(t) / (t[0] - 1) if t[0] > 1 else None),
        ("uncentred_squares", "That is the sum of the raw squares. Q squares the deviations from the mean.",
         lambda t: t[2]),
        ("reports_mean", "That is the node's mean. Q measures the spread around it.", lambda t: t[1] / t[0]),
        ("square_root", "That is what taking a square root at the end gives. Q stays in squared units.",
         lambda t: math.sqrt(q(t))),
        ("sample_sd", "That is the standard deviation. Q has no division and no square root.",
         lambda t: math.sqrt(q(t) / (t[0] - 1)) if t[0] > 1 else None),
        ("shortcut_no_division", "That is the shortcut without dividing the squared total by n.",
         lambda t: t[2] - t[1] ** 2),
        ("shortcut_mean_squared_once", "That subtracts the squared mean once. It is owed once for every row.",
         lambda t: t[2] - (t[1] / t[0]) ** 2),
        ("shortcut_total_unsquared", "That is the shortcut without squaring the total.",
         lambda t: t[2] - t[1] / t[0]),
        ("shortcut_n_minus_1", "That is the shortcut with n - 1 under the squared total, where n belongs.",
         lambda t: t[2] - t[1] ** 2 / (t[0] - 1) if t[0] > 1 else None),
        ("shortcut_reversed", "That is the shortcut subtracted the wrong way round. Q is never negative.",
         lambda t: -q(t)),
        ("shortcut_mean_1dp", "That is what rounding the mean to one decimal gives. Round only at the end.",
         lambda t: _with_rounded_mean(t, 1)),
        ("shortcut_mean_2dp", "That is what rounding the mean to two decimals gives. Round only at the end.",
         lambda t: _with_rounded_mean(t, 2)),
        ("shortcut_floor_division", "That is what `//` in the shortcut gives: it drops the remainder.",
         lambda t: None if _whole(t[1] ** 2 / t[0]) else t[2] - t[1] ** 2 // t[0]),
    ])  # fmt: skip


def _with_rounded_mean(totals: tuple[int, float, float], decimals: int) -> float | None:
    n, total, squares = totals
    rounded = round(total / n, decimals)
    return None if math.isclose(rounded, total / n) else squares - n * rounded**2


def sum_of_squares_mistakes(values: Values) -> list[Mistake]:
    """Ways to get Q wrong from a list of responses."""

    def totals(given: Given) -> tuple[int, float, float]:
        y = values(given)
        return len(y), sum(y), sum(value**2 for value in y)

    mistakes = shortcut_mistakes(totals) + mistakes_on(values, [
        ("absolute_deviations", "That is what adding the distances from the mean gives. Square each one first.",
         lambda y: sum(abs(value - mean(y)) for value in y)),
        ("signed_deviations", "Deviations from the mean always cancel. Square each one before you add.",
         lambda y: 0),
        ("median_centre", "That is what centring on the median gives. Centre on the mean.",
         lambda y: squared_error(y, statistics.median(y))),
        ("floored_mean_centre", "That is what cutting the mean to a whole number gives. Keep it exact.",
         lambda y: None if _whole(mean(y)) else squared_error(y, math.floor(mean(y)))),
        ("range_as_spread", "That is the range, largest minus smallest. Q uses every row.",
         lambda y: max(y) - min(y)),
        ("one_side_only", "That counts only the rows above the mean. Those below it count too.",
         lambda y: squared_error([value for value in y if value > mean(y)], mean(y))),
        ("duplicates_dropped", "That is what counting a repeated value only once gives. Each row counts.",
         lambda y: squared_error(list(set(y)), mean(list(set(y)))) if _repeats(y) else None),
    ])  # fmt: skip
    # On small nodes several mistakes give one value, and a student is told only the first two.
    likeliest = ("divide_by_n", "divide_by_n_minus_1", "absolute_deviations", "signed_deviations", "median_centre")
    return sorted(mistakes, key=lambda mistake: mistake.name not in likeliest)


def error_count_mistakes(counts: Counts) -> list[Mistake]:
    """Ways to miscount the rows that a classification leaf gets wrong."""
    return mistakes_on(counts, [
        ("counts_correct", "That counts the rows that the leaf gets right.", lambda c: max(c.values())),
        ("leaf_size", "That is every row in the leaf. Those of the predicted class are not errors.",
         lambda c: sum(c.values())),
        ("runner_up_only", "That counts only the runner-up class. Every other class is wrong too.",
         lambda c: sorted(c.values())[-2] if len(c) > 2 else None),
        ("rarest_only", "That counts only the rarest class. Every class but the predicted one is wrong.",
         lambda c: min(c.values()) if len(c) > 2 else None),
        ("error_rate", "That is the share of rows that are wrong. The question asks how many.",
         lambda c: errors(c) / sum(c.values())),
        ("accuracy", "That is the share of rows that are right. The question asks how many are wrong.",
         lambda c: max(c.values()) / sum(c.values())),
        ("classes_minus_1", "That counts the losing classes. Count their rows.", lambda c: len(c) - 1),
        ("number_of_classes", "That counts the classes. Count rows.", len),
    ])  # fmt: skip
