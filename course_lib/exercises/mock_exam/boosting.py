"""Questions on lesson 7: boosting."""

from random import Random
from statistics import fmean

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.boosted_models import (
    error_after_round_mistakes,
    group_prediction_mistakes,
    prediction_mistakes,
)
from course_lib.exercises.recurring.small_fits import boosted_stumps, q_of
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.growing import predict_row
from course_lib.tree import Split

LESSON = "07-boosting"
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
    Point(
        "d_splits",
        "the number d of splits",
        true="A boosted tree with $d = 2$ splits always has three leaves.",
        false="A boosted tree with $d = 2$ splits can have four leaves.",
        why="Each split adds one leaf, so $d$ splits make $d + 1$ leaves. It is a depth of 2 that allows four.",
    ),
]


@exercise("Question 7", id="e07", minutes=2, draw=three_of(POINTS), options=True)
def boosting_statements(ask: Ask, statements: list[str]) -> None:
    about = "boosting for squared error, with a learning rate between 0 and 1"
    hint = "Write out one round: what the tree is fitted to, and what is then added to the model."
    ask.revise("How boosting works", lesson=LESSON, section=1, practice="own_round")
    which_statements(ask, statements, POINTS, about, STEP, hint)


def _draw_boosted(random: Random) -> Data | None:
    X, y = [[age] for age in range(20, 80, 10)], random.sample(range(30, 110), 6)
    y[0] -= sum(y) % 6  # so that the start is a whole number
    start, rate = sum(y) // 6, random.choice([0.2, 0.3, 0.4, 0.6])
    trees = boosted_stumps(X, y, start, rate, rounds=3)
    thresholds = [round(tree.threshold) for tree in trees if isinstance(tree, Split)]
    true, false = ([round(predict_row(tree, row)) for tree in trees] for row in (X[0], X[-1]))
    if len(set(thresholds)) < 2:
        return None
    stumps = {"thresholds": thresholds, "true": true, "false": false}
    return {
        "start": start,
        "rate": rate,
        **stumps,
        "age": random.choice(thresholds),
        "training": [X, y],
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
        "their leaf values before shrinking, to the nearest whole number."
        + table({"Round": [1, 2, 3], "Test": tests, "True leaf": true, "False leaf": false})
        + f"Calculate the model's prediction for a policyholder aged {age}."
    )

    answer = ask.number(ask.id, prediction, STEP)
    recurring = prediction_mistakes(start, rate, leaves, strict_leaves)
    averaged, first_in_full = start + fmean(leaves), prediction + (1 - rate) * leaves[0]
    answer.mistakes(recurring, only=["no_shrinkage", "averaged"])
    answer.mistake(
        "averaged_unshrunk", averaged, "You averaged the leaves. Add them, and multiply the total by the rate."
    )
    answer.mistake("subtracted", start - rate * total, "You subtracted the corrections. Add them to the start.")
    answer.mistakes(recurring, only=["strict_test", "last_tree_only"])
    answer.mistake(
        "first_unshrunk", first_in_full, "You added the first tree in full. Shrink every tree, the first one too."
    )
    answer.mistakes(recurring, only=["start_shrunk", "rate_compounded"])

    answer.mistake(
        "other_leaves",
        start + rate * (sum(true + false) - total),
        "You read the other leaf of every stump. Take the True leaf when the test holds.",
    )
    offer_between(answer, start + sum(map(min, true, false)), start + sum(map(max, true, false)))
    ask.revise("A boosted model's prediction", lesson=LESSON, section=3, practice="own_row")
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
    first, middle, last = (q_of(y[:cut]) + q_of(y[cut:]) for cut in (1, 2, 3))
    return {"y": y, "rate": random.choice([0.2, 0.3, 0.4, 0.6])} if middle < min(first, last) else None


@exercise("Question 20", id="e20", minutes=4, draw=_draw_round, options=True, decimals=1)
def error_after_one_round(ask: Ask, y: list[int], rate: float) -> None:
    start = fmean(y)
    residuals = np.array(y) - start
    leaves = [fmean(residuals[:2]), fmean(residuals[2:])]
    stump = np.repeat(leaves, 2)
    left = residuals - rate * stump
    before, gain, after = sum(residuals**2), sum(stump**2), sum(left**2)
    ask.question(
        f"Boosting starts at the mean of these responses, with a learning rate, or shrinkage, of $\\lambda = {rate}$."
        + table({"$x$": range(1, 5), "$y$": y}, sideways=True)
        + "The first stump tests `x <= 2.5`. Calculate the residual sum of squares (RSS) after the first round."
    )

    answer = ask.number(ask.id, after, STEP)
    recurring = error_after_round_mistakes(before, gain, rate)
    subtracted, shrunk_twice = sum((residuals + rate * stump) ** 2), sum((residuals - rate**2 * stump) ** 2)
    all_shrunk = (1 - rate) ** 2 * before
    answer.mistakes(recurring, only=["no_shrinkage"])
    answer.mistake(
        "before_the_round",
        before,
        "You used the residuals from before the round. Take the shrunken stump from them first.",
    )
    answer.mistakes(recurring, only=["in_proportion", "rate_squared"])
    answer.mistake("subtracted", subtracted, "You subtracted the stump from the predictions. Add it to them.")
    answer.mistake("shrunk_twice", shrunk_twice, "You shrank the stump twice. Multiply it by the rate once.")
    answer.mistake(
        "mean_error", after / len(y), "You divided by the number of rows. The RSS is a sum, so leave out the division."
    )
    answer.mistakes(recurring, only=["fall_not_rest"])
    answer.mistake(
        "all_residuals_shrunk",
        all_shrunk,
        "You multiplied every residual by 1 - rate. Subtract the rate times its leaf's value instead.",
    )
    answer.mistake("absolute", sum(abs(left)), "You added the sizes of the residuals. Square each one first.")

    offer_between(answer, 0, len(y) * (max(y) - min(y)) ** 2 / 4)
    ask.revise("The error after one round", lesson=LESSON, section=2, practice="own_fall")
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
        f"A boosted model starts at {start} and has shrinkage $\\lambda = {rate}$. One group of training rows has a "
        f"mean response of {target}, and every tree gives that group a leaf to itself.",
        f"Calculate the model's prediction for the group after $B = {rounds}$ trees.",
    )

    answer = ask.number(ask.id, prediction, STEP)
    recurring = group_prediction_mistakes(start, target, rate, rounds)
    on_responses = start + rate * rounds * target
    answer.mistakes(recurring, only=["equal_steps", "no_shrinkage", "one_round_short"])
    answer.mistake("round_over", target - kept * residual, "You ran one round too many. Count one round for each tree.")
    answer.mistake("one_step", start + rate * gap, "You added only one tree. Repeat the step for every tree.")
    answer.mistakes(recurring, only=["gap_left_added"])
    answer.mistake(
        "starts_at_zero", target * (1 - kept**rounds), "You started at 0. Use the start that the question gives."
    )
    answer.mistake(
        "fits_responses", on_responses, "You fitted every tree to the responses. Fit each one to the residuals so far."
    )

    answer.mistake(
        "shares_swapped",
        target - gap * rate**rounds,
        "You multiplied the residual by the rate in each round. Multiply it by 1 - rate.",
    )
    answer.mistake(
        "last_step_only",
        start + rate * gap * kept ** (rounds - 1),
        "You added only the last tree to the start. Add the steps of all the trees.",
    )
    offer_between(answer, min(start, target) + 0.5, max(start, target) - 0.5)
    ask.revise("The learning rate", lesson=LESSON, section=2, practice="own_gap")
    ask.hints("Follow the group's mean residual from round to round.", "Each round multiplies it by $1 - \\lambda$.")
    ask.solution(
        f"The mean residual starts at {gap}, and each round leaves {num(kept)} of it. That makes "
        f"${gap} \\times {num(kept)}^{rounds} = {residual:.2f}$. "
        f"The prediction is the mean response minus this residual, {prediction:.2f}."
    )
