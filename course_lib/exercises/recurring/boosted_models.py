"""Ways to get a boosted model's prediction, or its error after a round, wrong."""

from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean

NO_SHRINKAGE = "That is what adding the whole leaf values gives. Use the learning rate."
STRICT_TEST = "That is what sending a value equal to the threshold to the False side gives. The test is `<=`."
FALL_NOT_REST = "That is how far the error falls. The question asks what is left."


def prediction_mistakes(start: float, rate: float, leaves: Sequence[float], strict_leaves: Sequence[float]) -> Mistakes:
    """For a row that reaches `leaves`, and would reach `strict_leaves` if the tests were `<`."""
    total = sum(leaves)
    averaged, last_only = start + rate * mean(leaves), start + rate * leaves[-1]
    compounded = start + sum(rate**number * leaf for number, leaf in enumerate(leaves, 1))
    return [
        ("no_shrinkage", start + total, NO_SHRINKAGE),
        ("start_left_out", rate * total, "That is the total correction. It corrects the starting prediction."),
        ("averaged", averaged, "That is what averaging the trees gives, as a forest would. Boosting adds them."),
        ("strict_test", start + rate * sum(strict_leaves), STRICT_TEST),
        ("last_tree_only", last_only, "That uses only the last tree. Every earlier correction still stands."),
        ("start_shrunk", rate * (start + total), "That is what shrinking the start as well as the trees gives."),
        ("rate_compounded", compounded, "That shrinks each tree more than the one before. All get the same rate."),
    ]


def error_after_round_mistakes(before: float, gain: float, rate: float) -> Mistakes:
    """For the sum of squared errors, which a stump added in full would lower from `before` by `gain`."""
    after, step_squared = before - rate * (2 - rate) * gain, before - rate**2 * gain
    return [
        ("in_proportion", before - rate * gain, "That multiplies the gain by the rate. But a miss costs its square."),
        (
            "rate_squared",
            step_squared,
            "That squares the step taken. It is the step not taken that stays in the error.",
        ),
        ("fall_not_rest", before - after, FALL_NOT_REST),
        ("no_shrinkage", before - gain, "That is the error after a full step."),
    ]


def group_prediction_mistakes(start: float, group_mean: float, rate: float, rounds: int) -> Mistakes:
    """For a group of rows to which every tree gives a leaf of its own."""
    gap = group_mean - start
    equal_steps, left_added = start + rounds * rate * gap, start + gap * (1 - rate) ** rounds
    round_earlier = group_mean - gap * (1 - rate) ** (rounds - 1)
    return [
        ("equal_steps", equal_steps, "That repeats the first step every round. Refresh the residual each time."),
        ("one_round_short", round_earlier, "That is the prediction one round earlier."),
        ("no_shrinkage", group_mean, "That is where full steps would land. Shrunken ones only approach it."),
        ("gap_left_added", left_added, "That adds the gap that is left to the start. Add the part that was closed."),
    ]
