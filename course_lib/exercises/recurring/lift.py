"""Ways to get the lift of the top rows wrong."""

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean

BOTTOM = "That takes the lowest predictions: `np.argsort` puts those first."
SORTED_BY_ACTUAL = "That picks the rows by what they really spent, which is hindsight. The model does the picking."
PREDICTED_MEANS = "That averages the predictions. They only choose the rows; actual spending is what is averaged."
SHARE = "That is the top rows' share of all spending. Lift compares means."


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
        ("against_the_rest", over_rest, "That compares the top rows with the other rows. Compare them with all rows."),
        ("bottom", mean(ranked[:m]) / mean(actual), BOTTOM),
    ]
