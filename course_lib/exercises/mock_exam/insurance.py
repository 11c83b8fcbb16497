"""Questions on lesson 8: modelling medical spending."""

import math
from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import Drawn, Point, exam_question, slip, statements_question
from course_lib.reference.impurity import mean


def _draw_two_part(random: Random) -> Drawn:
    residuals = [random.randint(-16, 16) for _ in range(3)]
    residuals.append(-sum(residuals))
    if not 10 <= max(map(abs, residuals)) <= 18:
        return None
    return {
        "chance": random.randrange(55, 95, 5) / 100,
        "log_bill": random.randint(45, 65) / 10,
        "residuals": [r / 10 for r in sorted(residuals)],
    }


def _ratios(g: Given) -> list[float]:
    return [math.exp(residual) for residual in g.residuals]


def _typical(g: Given) -> float:
    return g.chance * math.exp(g.log_bill)


def _premium(g: Given) -> float:
    return _typical(g) * mean(_ratios(g))


TWO_PART = exam_question(
    8,
    lesson=8,
    draw=_draw_two_part,
    decimals=0,
    question=lambda g: (
        f"In a two-part model, a customer's chance of any spending is {g.chance}. A tree fitted to the "
        f"natural logarithm of positive spending predicts {g.log_bill} for her. The smearing factor is "
        "to be estimated from "
        f"four residuals on that scale: {listed(g.residuals)}.\n\nCalculate her expected spending."
    ),
    answer=_premium,
    mistakes=[
        slip("no_smearing", "leaving out the smearing factor", _typical),
        slip("severity_only", "leaving out the chance of any spending", lambda g: _premium(g) / g.chance),
        slip("exp_only", "taking exp of the prediction and stopping there", lambda g: math.exp(g.log_bill)),
        slip("divided_by_factor", "dividing by the smearing factor", lambda g: _typical(g) / mean(_ratios(g))),
        slip("chance_of_none", "using the chance of no spending", lambda g: _premium(g) * (1 - g.chance) / g.chance),
        slip("ratios_added", "adding the ratios without averaging", lambda g: _premium(g) * 4),
        slip("n_minus_1", "dividing the ratios' total by n - 1", lambda g: _premium(g) * 4 / 3),
        slip(
            "signs_dropped",
            "dropping the residuals' signs",
            lambda g: _typical(g) * mean([math.exp(abs(r)) for r in g.residuals]),
        ),
    ],
    hints=[
        "The smearing factor is the mean of $e^r$.",
        "Multiply the chance, exp of the prediction, and the smearing factor.",
    ],
    solution=lambda g: (
        f"The ratios $e^r$ are {listed(round(r, 3) for r in _ratios(g))}, with mean {mean(_ratios(g)):.4f}. "
        f"Expected spending is ${g.chance} \\times e^{{{g.log_bill}}} \\times {mean(_ratios(g)):.4f} "
        f"\\approx {_premium(g):.1f}$."
    ),
)


def _draw_scored_leaves(random: Random) -> Drawn:
    scores = sorted(random.sample(range(5, 70, 5), 3), reverse=True)
    high, ordinary = random.choices(range(1, 8), k=3), sorted(random.sample(range(2, 16), 3))
    if not high[0] / ordinary[0] > high[1] / ordinary[1] > high[2] / ordinary[2]:
        return None
    return {"scores": [score / 100 for score in scores], "high": high, "ordinary": ordinary}


def _wins(g: Given) -> int:
    return sum(count * sum(g.ordinary[k + 1 :]) for k, count in enumerate(g.high))


def _ties(g: Given) -> int:
    return sum(a * b for a, b in zip(g.high, g.ordinary, strict=True))


def _pairs(g: Given) -> int:
    return sum(g.high) * sum(g.ordinary)


def _auc(g: Given) -> float:
    return (_wins(g) + _ties(g) / 2) / _pairs(g)


AUC = exam_question(
    22,
    lesson=8,
    draw=_draw_scored_leaves,
    decimals=3,
    question=lambda g: (
        "A tree with three leaves scores each year for its chance of being high-cost. Test rows reach "
        "the leaves as follows."
        + table({"Leaf's score": g.scores, "High-cost rows": g.high, "Ordinary rows": g.ordinary})
        + "Calculate the area under the ROC curve on the test rows."
    ),
    answer=_auc,
    mistakes=[
        slip("ties_lose", "counting a tie as a loss", lambda g: _wins(g) / _pairs(g)),
        slip("ties_win", "counting a tie as a win", lambda g: (_wins(g) + _ties(g)) / _pairs(g)),
        slip("ties_dropped", "leaving tied pairs out altogether", lambda g: _wins(g) / (_pairs(g) - _ties(g))),
        slip(
            "losses", "counting the pairs that the ordinary row wins", lambda g: 1 - (_wins(g) + _ties(g)) / _pairs(g)
        ),
        slip("tpr_top_leaf", "finding the true positive rate of the top leaf", lambda g: g.high[0] / sum(g.high)),
        slip(
            "tpr_two_leaves",
            "finding the true positive rate of the top two leaves",
            lambda g: sum(g.high[:2]) / sum(g.high),
        ),
        slip(
            "one_minus_fpr",
            "finding the share of ordinary rows outside the top leaf",
            lambda g: 1 - g.ordinary[0] / sum(g.ordinary),
        ),
        slip(
            "all_pairs",
            "dividing by all pairs of rows, of whatever kind",
            lambda g: _auc(g) * _pairs(g) / math.comb(sum(g.high) + sum(g.ordinary), 2),
        ),
    ],
    hints=[
        "Count pairs of one high-cost row and one ordinary row.",
        "A pair counts 1 if the high-cost row scores higher, and a half if they share a leaf.",
    ],
    solution=lambda g: (
        f"There are ${sum(g.high)} \\times {sum(g.ordinary)} = {_pairs(g)}$ pairs of a high-cost and an "
        f"ordinary row. The high-cost row scores higher in {_wins(g)}, and {_ties(g)} are tied within a "
        "leaf. So the AUC is "
        f"$({_wins(g)} + {_ties(g)}/2)/{_pairs(g)} = {_auc(g):.4f}$."
    ),
)


def _draw_lift(random: Random) -> Drawn:
    predicted = random.sample(range(40, 320, 10), 8)
    return {"predicted": predicted, "actual": [10 * random.randint(0, value // 5) for value in predicted]}


def _ranked(g: Given) -> list[int]:
    """Actual spending, from the lowest prediction to the highest."""
    return [actual for _, actual in sorted(zip(g.predicted, g.actual, strict=True))]


def _ratio(top: list[int], base: list[int]) -> float | None:
    return mean(top) / mean(base) if sum(base) else None


LIFT = exam_question(
    30,
    lesson=8,
    draw=_draw_lift,
    decimals=2,
    question=lambda g: (
        "A model predicts the spending of eight customers whom it has not seen."
        + table({"Customer": range(1, 9), "Predicted": g.predicted, "Actual": g.actual}, True)
        + "A lift chart is drawn with four equal groups. Calculate the lift of the top group."
    ),
    answer=lambda g: _ratio(_ranked(g)[-2:], g.actual),
    mistakes=[
        slip("sorted_by_actual", "sorting by actual spending", lambda g: _ratio(sorted(g.actual)[-2:], g.actual)),
        slip(
            "predictions_only",
            "averaging predictions, not actual spending",
            lambda g: _ratio(sorted(g.predicted)[-2:], g.predicted),
        ),
        slip("bottom_group", "taking the lowest predictions", lambda g: _ratio(_ranked(g)[:2], g.actual)),
        slip(
            "against_the_rest",
            "comparing the top group with the other rows alone",
            lambda g: _ratio(_ranked(g)[-2:], _ranked(g)[:-2]),
        ),
        slip(
            "against_the_bottom",
            "comparing the top group with the bottom one",
            lambda g: _ratio(_ranked(g)[-2:], _ranked(g)[:2]),
        ),
        slip(
            "share_of_total",
            "finding the group's share of all spending",
            lambda g: sum(_ranked(g)[-2:]) / sum(g.actual),
        ),
        slip("balance", "finding the balance", lambda g: _ratio(g.predicted, g.actual)),
        slip("groups_of_four", "taking four rows as the top group", lambda g: _ratio(_ranked(g)[-4:], g.actual)),
        slip(
            "total_over_mean",
            "dividing the group's total by the overall mean",
            lambda g: sum(_ranked(g)[-2:]) / mean(g.actual),
        ),
    ],
    hints=[
        "The predictions do the sorting, and nothing else.",
        "Divide the top two rows' mean actual spending by that of all eight.",
    ],
    solution=lambda g: (
        f"The two customers with the highest predictions spent {listed(_ranked(g)[-2:])}, a mean of "
        f"{num(mean(_ranked(g)[-2:]))}. All eight average {num(mean(g.actual))}, so the lift is "
        f"{_ratio(_ranked(g)[-2:], g.actual):.3f}."
    ),
)


STATEMENTS = statements_question(
    16,
    lesson=8,
    about="modelling next year's medical spending",
    hint="Ask what the insurer knows on the day that it sets a price, and which average the price must cover.",
    points=[
        Point(
            "back_from_logs",
            "the way back from logarithms",
            true="For unequal positive bills, exp of the mean log bill is below the mean bill.",
            false="For unequal positive bills, exp of the mean log bill is equal to the mean bill.",
            why="It is the geometric mean, which is lower. The smearing factor makes up the difference.",
        ),
        Point(
            "leakage",
            "leakage",
            true="A feature that is known only at the end of the year can pass cross-validation unnoticed.",
            false="A feature that is known only at the end of the year is exposed by a poor cross-validation score.",
            why="The held-out rows carry the same leak, so the score looks excellent.",
        ),
        Point(
            "folds",
            "folds when people repeat",
            true="When people have several rows each, folds by row tend to flatter a flexible model.",
            false="When people have several rows each, folds by person tend to flatter a flexible model.",
            why="Folds by row let a model recognise a tested person from their other years. Folds by person "
            "prevent that.",
        ),
        Point(
            "auc",
            "what AUC measures",
            true="Halving every predicted chance of a high-cost year leaves the AUC as it was.",
            false="Halving every predicted chance of a high-cost year moves the AUC towards 0.5.",
            why="AUC depends only on the order of the scores, and halving keeps the order.",
        ),
        Point(
            "r_squared",
            "the range of R squared",
            true="On held-out rows, a badly overfitted tree can have an $R^2$ below 0.",
            false="On held-out rows, even a badly overfitted tree has an $R^2$ of at least 0.",
            why="$R^2$ is negative whenever a model's squared error exceeds that of predicting the mean.",
        ),
    ],
)

QUESTIONS = [TWO_PART, AUC, LIFT, STATEMENTS]
