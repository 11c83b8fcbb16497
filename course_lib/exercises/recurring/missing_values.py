"""Ways to get wrong the prediction of a stump that learns a direction for missing values."""

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean, sum_of_squares


def direction_scores(true: list[int], false: list[int], missing: list[int]) -> tuple[float, float]:
    """The total Q with the missing rows sent to True, and with them sent to False."""
    to_true = sum_of_squares(true + missing) + sum_of_squares(false)
    to_false = sum_of_squares(true) + sum_of_squares(false + missing)
    return to_true, to_false


def missing_prediction_mistakes(joined: list[int], other: list[int], missing: list[int]) -> Mistakes:
    """`joined` holds the known rows' responses on the side that takes the missing rows."""
    return [
        (
            "known_rows_only",
            mean(joined),
            "You left the missing rows out of the leaf's mean. Average every row in the leaf.",
        ),
        (
            "missing_rows_only",
            mean(missing),
            "You averaged only the missing rows. Include the other rows in their leaf.",
        ),
        (
            "worse_side",
            mean(other + missing),
            "You sent the missing rows to the side with the higher score. Choose the lower score.",
        ),
    ]
