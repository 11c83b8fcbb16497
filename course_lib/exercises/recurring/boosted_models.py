"""Ways to get a boosted model's prediction, or its error after a round, wrong."""

from collections.abc import Sequence

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.impurity import mean

NO_SHRINKAGE = "You added the whole leaf values. Multiply each by the learning rate first."
STRICT_TEST = "You sent a value equal to the threshold to the False side. The test is `<=`, so send it to True."
FALL_NOT_REST = "You gave the fall in the error. Subtract it from the error before the round."


def prediction_mistakes(start: float, rate: float, leaves: Sequence[float], strict_leaves: Sequence[float]) -> Mistakes:
    """For a row that reaches `leaves`, and would reach `strict_leaves` if the tests were `<`."""
    total = sum(leaves)
    averaged, last_only = start + rate * mean(leaves), start + rate * leaves[-1]
    compounded = start + sum(rate**number * leaf for number, leaf in enumerate(leaves, 1))
    return [
        ("no_shrinkage", start + total, NO_SHRINKAGE),
        ("start_left_out", rate * total, "You gave only the total correction. Add it to the starting prediction."),
        ("averaged", averaged, "You averaged the trees, as a forest does. Add them instead."),
        ("strict_test", start + rate * sum(strict_leaves), STRICT_TEST),
        ("last_tree_only", last_only, "You used only the last tree. Add the corrections of all the trees."),
        ("start_shrunk", rate * (start + total), "You shrank the start as well as the trees. Shrink only the trees."),
        (
            "rate_compounded",
            compounded,
            "You shrank each tree more than the one before. Multiply every tree by the rate once.",
        ),
    ]


def error_after_round_mistakes(before: float, gain: float, rate: float) -> Mistakes:
    """For the sum of squared errors, which a stump added in full would lower from `before` by `gain`."""
    after, step_squared = before - rate * (2 - rate) * gain, before - rate**2 * gain
    return [
        (
            "in_proportion",
            before - rate * gain,
            "You multiplied the gain by the rate. Errors are squared, so use the square of the share of the step that "
            "is not taken.",
        ),
        (
            "rate_squared",
            step_squared,
            "You squared the share of the step that is taken. Square the share that is not taken: that much of the gain"
            " stays in the error.",
        ),
        ("fall_not_rest", before - after, FALL_NOT_REST),
        ("no_shrinkage", before - gain, "You added the stump in full. Take the learning rate into account."),
    ]


def group_prediction_mistakes(start: float, group_mean: float, rate: float, rounds: int) -> Mistakes:
    """For a group of rows to which every tree gives a leaf of its own."""
    gap = group_mean - start
    equal_steps, left_added = start + rounds * rate * gap, start + gap * (1 - rate) ** rounds
    round_earlier = group_mean - gap * (1 - rate) ** (rounds - 1)
    return [
        (
            "equal_steps",
            equal_steps,
            "You repeated the first step in every round. Find the new residual before each round.",
        ),
        ("one_round_short", round_earlier, "You stopped one round early. Do one more round."),
        (
            "no_shrinkage",
            group_mean,
            "You took full steps. In each round, add only the learning rate times the residual.",
        ),
        (
            "gap_left_added",
            left_added,
            "You added the gap that is still left to the start. Add the part that has been closed.",
        ),
    ]
