"""Ways to get the lift of the top rows wrong."""

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean

BOTTOM = "You took the rows with the lowest predictions. Take those with the highest."
SORTED_BY_ACTUAL = "You chose the rows by what they really spent. Choose them by their predictions."
PREDICTED_MEANS = "You averaged the predictions. Use them only to choose the rows, and average actual spending."
SHARE = "You found the top rows' share of all spending. Divide their mean by the mean of all rows instead."


def ranked_spending(predicted: list[int], actual: list[int]) -> list[int]:
    """Actual spending, from the lowest prediction to the highest."""
    return [spent for _, spent in sorted(zip(predicted, actual, strict=True))]


def lift_mistakes(predicted: list[int], actual: list[int], m: int) -> Mistakes:
    """For the `m` rows with the highest predictions."""
    ranked = ranked_spending(predicted, actual)
    top, rest = ranked[-m:], ranked[:-m]
    lift, groups = mean(top) / mean(actual), len(actual) / m
    over_rest = mean(top) / mean(rest) if any(rest) else None
    return [
        ("sorted_by_actual", mean(sorted(actual)[-m:]) / mean(actual), SORTED_BY_ACTUAL),
        ("predicted_means", mean(sorted(predicted)[-m:]) / mean(predicted), PREDICTED_MEANS),
        ("share", lift / groups, SHARE),
        ("against_the_rest", over_rest, "You compared the top rows with the other rows. Compare them with all rows."),
        ("bottom", mean(ranked[:m]) / mean(actual), BOTTOM),
    ]
