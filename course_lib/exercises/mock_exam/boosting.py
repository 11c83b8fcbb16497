"""Questions on lesson 7: boosting."""

from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import Drawn, Point, exam_question, slip, statements_question
from course_lib.reference.impurity import mean, sum_of_squares


def _draw_boosted(random: Random) -> Drawn:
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


def _reached(g: Given, age: float | None = None) -> list[int]:
    age = g.age if age is None else age
    return [true if age <= t else false for t, true, false in zip(g.thresholds, g.true, g.false, strict=True)]


def _boosted(g: Given) -> float:
    return g.start + g.rate * sum(_reached(g))


BOOSTED_ROW = exam_question(
    11,
    lesson=7,
    draw=_draw_boosted,
    decimals=1,
    question=lambda g: (
        f"A boosted model starts at {g.start} and has a learning rate of {g.rate}. These are its three "
        "stumps, with their leaf values before shrinking."
        + table(
            {
                "Round": [1, 2, 3],
                "Test": [f"`age <= {t}`" for t in g.thresholds],
                "True leaf": g.true,
                "False leaf": g.false,
            }
        )
        + f"Calculate the model's prediction for a policyholder aged {g.age}."
    ),
    answer=_boosted,
    mistakes=[
        slip("unshrunk", "not shrinking the trees", lambda g: g.start + sum(_reached(g))),
        slip("averaged", "averaging the trees, as a forest does", lambda g: g.start + g.rate * mean(_reached(g))),
        slip(
            "averaged_unshrunk", "averaging the trees in place of shrinking them", lambda g: g.start + mean(_reached(g))
        ),
        slip("subtracted", "subtracting the corrections", lambda g: g.start - g.rate * sum(_reached(g))),
        slip(
            "strict_test",
            "sending an age equal to the threshold to False",
            lambda g: g.start + g.rate * sum(_reached(g, g.age + 1)),
        ),
        slip("last_tree", "using only the last tree", lambda g: g.start + g.rate * _reached(g)[-1]),
        slip("first_unshrunk", "adding the first tree in full", lambda g: _boosted(g) + (1 - g.rate) * _reached(g)[0]),
        slip("start_shrunk", "shrinking the start too", lambda g: g.rate * (g.start + sum(_reached(g)))),
    ],
    hints=["Send the policyholder down all three stumps.", "Add the leaves, shrink the total once, and add the start."],
    solution=lambda g: (
        f"The leaves reached are {listed(_reached(g))}. The prediction is "
        f"${g.start} + {g.rate} \\times ({sum(_reached(g))}) = {num(_boosted(g))}$."
    ),
)


def _draw_round(random: Random) -> Drawn:
    y = random.sample(range(1, 13), 2) + random.sample(range(9, 27), 2)
    best_in_middle = min((1, 3, 2), key=lambda k: sum_of_squares(y[:k]) + sum_of_squares(y[k:])) == 2
    return {"y": y, "rate": random.choice([0.2, 0.3, 0.4, 0.6])} if best_in_middle and sum(y) % 4 == 0 else None


def _stump(g: Given) -> list[float]:
    return [mean(side) - mean(g.y) for side in (g.y[:2], g.y[2:]) for _ in side]


def _residuals(g: Given, rate: float) -> list[float]:
    return [y - mean(g.y) - rate * leaf for y, leaf in zip(g.y, _stump(g), strict=True)]


def _error_after(g: Given, rate: float) -> float:
    return sum(residual**2 for residual in _residuals(g, rate))


def _gain(g: Given) -> float:
    return _error_after(g, 0) - _error_after(g, 1)


ONE_ROUND = exam_question(
    20,
    lesson=7,
    draw=_draw_round,
    decimals=1,
    question=lambda g: (
        f"Boosting starts at the mean of these responses, with a learning rate of {g.rate}."
        + table({"$x$": range(1, 5), "$y$": g.y}, True)
        + "The first stump tests `x <= 2.5`. Calculate the sum of the squared residuals after the first round."
    ),
    answer=lambda g: _error_after(g, g.rate),
    mistakes=[
        slip("unshrunk", "adding the stump in full", lambda g: _error_after(g, 1)),
        slip("before_the_round", "stopping at the start's residuals", lambda g: _error_after(g, 0)),
        slip(
            "share_of_gain",
            "supposing that the error falls by the rate times the gain",
            lambda g: _error_after(g, 0) - g.rate * _gain(g),
        ),
        slip("subtracted", "subtracting the stump", lambda g: _error_after(g, -g.rate)),
        slip("shrunk_twice", "shrinking the stump twice", lambda g: _error_after(g, g.rate**2)),
        slip("mean_error", "dividing by the number of rows", lambda g: _error_after(g, g.rate) / 4),
        slip("fall", "finding the fall, not what is left", lambda g: _error_after(g, 0) - _error_after(g, g.rate)),
        slip(
            "all_residuals_shrunk",
            "shrinking every residual by 1 - rate",
            lambda g: (1 - g.rate) ** 2 * _error_after(g, 0),
        ),
        slip("absolute", "not squaring the residuals", lambda g: sum(map(abs, _residuals(g, g.rate)))),
    ],
    hints=[
        "Each leaf holds the mean of its two residuals.",
        "Take the rate times its leaf from each residual, then square and add.",
    ],
    solution=lambda g: (
        f"The start is {num(mean(g.y))}, which leaves residuals of {listed(_residuals(g, 0))}. The leaves "
        f"hold {listed(_stump(g)[1:3])}. Adding {g.rate} of the stump leaves {listed(_residuals(g, g.rate))}, whose "
        f"squares add to {num(_error_after(g, g.rate))}."
    ),
)


def _draw_group(random: Random) -> Drawn:
    start, target = random.sample(range(200, 620, 20), 2)
    data = {
        "start": start,
        "target": target,
        "rate": random.choice([0.1, 0.15, 0.2, 0.25, 0.3]),
        "rounds": random.randint(3, 6),
    }
    return data if abs(start - target) >= 100 else None


def _with_gap_left(g: Given, share: float) -> float:
    return g.target - (g.target - g.start) * share


def _after(g: Given, rounds: int) -> float:
    return _with_gap_left(g, (1 - g.rate) ** rounds)


MANY_ROUNDS = exam_question(
    24,
    lesson=7,
    draw=_draw_group,
    decimals=0,
    question=lambda g: (
        f"A boosted model starts at {g.start} and has a learning rate of {g.rate}. One group of training "
        f"rows has a mean response of {g.target}, and every tree gives that group a leaf to itself.\n\n"
        f"Calculate the model's prediction for the group after {g.rounds} rounds."
    ),
    answer=lambda g: _after(g, g.rounds),
    mistakes=[
        slip(
            "old_residuals",
            "fitting every tree to the first residuals",
            lambda g: _with_gap_left(g, 1 - g.rate * g.rounds),
        ),
        slip("unshrunk", "not shrinking the trees", lambda g: g.target),
        slip("round_short", "counting the start as a round", lambda g: _after(g, g.rounds - 1)),
        slip("round_over", "running one round too many", lambda g: _after(g, g.rounds + 1)),
        slip("one_step", "shrinking and adding just one tree", lambda g: _after(g, 1)),
        slip(
            "left_for_gained",
            "adding the residual that is left, not the part removed",
            lambda g: _with_gap_left(g, 1 - (1 - g.rate) ** g.rounds),
        ),
        slip("starts_at_zero", "starting at 0", lambda g: g.target * (1 - (1 - g.rate) ** g.rounds)),
        slip("fits_responses", "fitting every tree to the responses", lambda g: g.start + g.rate * g.rounds * g.target),
    ],
    hints=["Follow the group's mean residual from round to round.", "Each round multiplies it by $1 - \\nu$."],
    solution=lambda g: (
        f"The mean residual starts at {g.target - g.start}, and each round leaves {num(1 - g.rate)} of it. "
        f"That makes ${g.target - g.start} \\times {num(1 - g.rate)}^{g.rounds} = "
        f"{g.target - _after(g, g.rounds):.2f}$. "
        f"The prediction is the mean response minus this residual, {_after(g, g.rounds):.2f}."
    ),
)


STATEMENTS = statements_question(
    7,
    lesson=7,
    about="boosting for squared error, with a learning rate between 0 and 1",
    hint="Write out one round: what the tree is fitted to, and what is then added to the model.",
    points=[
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
            why="A shallow tree is steady but too stiff. Adding such trees lowers the bias, and takes on some "
            "variance.",
        ),
    ],
)

QUESTIONS = [BOOSTED_ROW, ONE_ROUND, MANY_ROUNDS, STATEMENTS]
