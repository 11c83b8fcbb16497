"""Questions on lesson 7: boosting."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, table
from course_lib.exercises.recurring.boosted_models import (
    error_after_round_mistakes,
    group_prediction_mistakes,
    prediction_mistakes,
)
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.impurity import mean, sum_of_squares

STEP = "Lesson 7 teaches this."
POINTS = [
    Point(
        "target",
        "what each tree is fitted to",
        true="Each tree is fitted to the residuals of the whole model so far.",
        false="Each tree is fitted to the responses of a new bootstrap sample.",
        why="A boosted tree corrects what the model still gets wrong. Bootstrap samples of the responses "
        "belong to bagging.",
    ),
    Point(
        "rounds",
        "too many rounds",
        true="An extra round can raise the error on the validation rows.",
        false="An extra round can raise the error on the training rows.",
        why="A round lowers the training error by a share of its gain, which is never negative. But it may "
        "be fitting noise, which harms new rows.",
    ),
    Point(
        "rate",
        "the learning rate",
        true="Halving a small learning rate calls for about twice as many rounds.",
        false="Halving a small learning rate calls for about half as many rounds.",
        why="Each round then takes a step half as long, so about twice as many are needed.",
    ),
    Point(
        "interactions",
        "what stumps can express",
        true="Boosted trees need a depth of at least 2 to express an interaction between two features.",
        false="Boosted stumps, given enough rounds, can express an interaction between two features.",
        why="Each stump tests one feature, so a sum of stumps is additive. An interaction needs two tests on"
        " one route.",
    ),
    Point(
        "bias",
        "what boosting lowers",
        true="Boosting improves on one shallow tree mainly by lowering its bias.",
        false="Boosting improves on one shallow tree mainly by lowering its variance.",
        why="A shallow tree is steady but too stiff. Adding such trees lowers the bias, and takes on some variance.",
    ),
]


@exercise("Question 7", id="e07", minutes=2, draw=three_of(POINTS), options=True)
def boosting_statements(ask: Ask, statements: list[str]) -> None:
    about = "boosting for squared error, with a learning rate between 0 and 1"
    hint = "Write out one round: what the tree is fitted to, and what is then added to the model."
    which_statements(ask, statements, POINTS, about, STEP, hint)


def _draw_boosted(random: Random) -> Data:
    thresholds = random.sample(range(25, 65, 5), 3)
    signs = random.choices([-1, 1], k=3)
    return {
        "start": random.randint(40, 90),
        "rate": random.choice([0.1, 0.2, 0.3, 0.4]),
        "thresholds": thresholds,
        "true": [sign * random.randint(3, 24) for sign in signs],
        "false": [-sign * random.randint(3, 24) for sign in signs],
        "age": random.choice(thresholds),
    }


@exercise("Question 11", id="e11", minutes=3, draw=_draw_boosted, options=True, decimals=1)
def boosted_row(
    ask: Ask, start: int, rate: float, thresholds: list[int], true: list[int], false: list[int], age: int
) -> None:
    stumps = list(zip(thresholds, true, false, strict=True))
    leaves = [if_true if age <= threshold else if_false for threshold, if_true, if_false in stumps]
    strict_leaves = [if_true if age < threshold else if_false for threshold, if_true, if_false in stumps]
    total = sum(leaves)
    prediction = start + rate * total
    tests = [f"`age <= {threshold}`" for threshold in thresholds]
    ask.question(
        f"A boosted model starts at {start} and has a learning rate of {rate}. These are its three stumps, with "
        "their leaf values before shrinking."
        + table({"Round": [1, 2, 3], "Test": tests, "True leaf": true, "False leaf": false})
        + f"Calculate the model's prediction for a policyholder aged {age}."
    )

    answer = ask.number(ask.id, prediction, STEP)
    recurring = prediction_mistakes(start, rate, leaves, strict_leaves)
    averaged, first_in_full = start + mean(leaves), prediction + (1 - rate) * leaves[0]
    answer.mistakes(recurring, only=["no_shrinkage", "averaged"])
    answer.mistake(
        "averaged_unshrunk", averaged, "That option comes from averaging the trees in place of shrinking them."
    )
    answer.mistake("subtracted", start - rate * total, "That option comes from subtracting the corrections.")
    answer.mistakes(recurring, only=["strict_test", "last_tree_only"])
    answer.mistake("first_unshrunk", first_in_full, "That option comes from adding the first tree in full.")
    answer.mistakes(recurring, only=["start_shrunk"])

    ask.hints(
        "Send the policyholder down all three stumps.", "Add the leaves, shrink the total once, and add the start."
    )
    ask.solution(
        f"The leaves reached are {listed(leaves)}. The prediction is "
        f"${start} + {rate} \\times ({total}) = {num(prediction)}$."
    )


def _draw_round(random: Random) -> Data | None:
    y = random.sample(range(1, 13), 2) + random.sample(range(9, 27), 2)
    if sum(y) % 4:
        return None
    first, middle, last = (sum_of_squares(y[:cut]) + sum_of_squares(y[cut:]) for cut in (1, 2, 3))
    return {"y": y, "rate": random.choice([0.2, 0.3, 0.4, 0.6])} if middle < min(first, last) else None


@exercise("Question 20", id="e20", minutes=4, draw=_draw_round, options=True, decimals=1)
def error_after_one_round(ask: Ask, y: list[int], rate: float) -> None:
    start = mean(y)
    residuals = np.array(y) - start
    leaves = [mean(residuals[:2]), mean(residuals[2:])]
    stump = np.repeat(leaves, 2)
    left = residuals - rate * stump
    before, gain, after = sum(residuals**2), sum(stump**2), sum(left**2)
    ask.question(
        f"Boosting starts at the mean of these responses, with a learning rate of {rate}."
        + table({"$x$": range(1, 5), "$y$": y}, sideways=True)
        + "The first stump tests `x <= 2.5`. Calculate the sum of the squared residuals after the first round."
    )

    answer = ask.number(ask.id, after, STEP)
    recurring = error_after_round_mistakes(before, gain, rate)
    subtracted, shrunk_twice = sum((residuals + rate * stump) ** 2), sum((residuals - rate**2 * stump) ** 2)
    all_shrunk = (1 - rate) ** 2 * before
    answer.mistakes(recurring, only=["no_shrinkage"])
    answer.mistake("before_the_round", before, "That option comes from stopping at the start's residuals.")
    answer.mistakes(recurring, only=["in_proportion"])
    answer.mistake("subtracted", subtracted, "That option comes from subtracting the stump.")
    answer.mistake("shrunk_twice", shrunk_twice, "That option comes from shrinking the stump twice.")
    answer.mistake("mean_error", after / len(y), "That option comes from dividing by the number of rows.")
    answer.mistakes(recurring, only=["fall_not_rest"])
    answer.mistake("all_residuals_shrunk", all_shrunk, "That option comes from shrinking every residual by 1 - rate.")
    answer.mistake("absolute", sum(abs(left)), "That option comes from not squaring the residuals.")

    ask.hints(
        "Each leaf holds the mean of its two residuals.",
        "Take the rate times its leaf from each residual, then square and add.",
    )
    ask.solution(
        f"The start is {num(start)}, which leaves residuals of {listed(residuals)}. The leaves hold {listed(leaves)}. "
        f"Adding {rate} of the stump leaves {listed(left)}, whose squares add to {num(after)}."
    )


def _draw_group(random: Random) -> Data | None:
    start, target = random.sample(range(200, 620, 20), 2)
    rate, rounds = random.choice([0.1, 0.15, 0.2, 0.25, 0.3]), random.randint(3, 6)
    return {"start": start, "target": target, "rate": rate, "rounds": rounds} if abs(start - target) >= 100 else None


@exercise("Question 24", id="e24", minutes=3, draw=_draw_group, options=True, decimals=0)
def group_after_many_rounds(ask: Ask, start: int, target: int, rate: float, rounds: int) -> None:
    gap, kept = target - start, 1 - rate
    prediction = target - gap * kept**rounds
    residual = target - prediction
    ask.question(
        f"A boosted model starts at {start} and has a learning rate of {rate}. One group of training rows has a mean "
        f"response of {target}, and every tree gives that group a leaf to itself.",
        f"Calculate the model's prediction for the group after {rounds} rounds.",
    )

    answer = ask.number(ask.id, prediction, STEP)
    recurring = group_prediction_mistakes(start, target, rate, rounds)
    on_responses = start + rate * rounds * target
    answer.mistakes(recurring, only=["equal_steps", "no_shrinkage", "one_round_short"])
    answer.mistake("round_over", target - kept * residual, "That option comes from running one round too many.")
    answer.mistake("one_step", start + rate * gap, "That option comes from shrinking and adding just one tree.")
    answer.mistakes(recurring, only=["gap_left_added"])
    answer.mistake("starts_at_zero", target * (1 - kept**rounds), "That option comes from starting at 0.")
    answer.mistake("fits_responses", on_responses, "That option comes from fitting every tree to the responses.")

    ask.hints("Follow the group's mean residual from round to round.", "Each round multiplies it by $1 - \\nu$.")
    ask.solution(
        f"The mean residual starts at {gap}, and each round leaves {num(kept)} of it. That makes "
        f"${gap} \\times {num(kept)}^{rounds} = {residual:.2f}$. "
        f"The prediction is the mean response minus this residual, {prediction:.2f}."
    )
