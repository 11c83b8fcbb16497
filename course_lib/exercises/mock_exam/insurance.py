"""Questions on lesson 8: modelling medical spending."""

import math
from random import Random
from statistics import fmean

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.auc import auc_mistakes
from course_lib.exercises.recurring.lift import lift_mistakes, ranked_spending
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.exercises.recurring.two_part_models import expected_spending_mistakes

LESSON = "08-insurance-capstone"
STEP = "Lesson 8 teaches this."


def _draw_two_part(random: Random) -> Data | None:
    residuals = [random.randint(-16, 16) for _ in range(3)]
    residuals.append(-sum(residuals))
    if not 10 <= max(map(abs, residuals)) <= 18:
        return None
    return {
        "chance": random.randrange(55, 95, 5) / 100,
        "log_bill": random.randint(45, 65) / 10,
        "residuals": [r / 10 for r in sorted(residuals)],
    }


@exercise("Question 8", id="e08", minutes=4, draw=_draw_two_part, options=True, decimals=0)
def two_part_premium(ask: Ask, chance: float, log_bill: float, residuals: list[float]) -> None:
    ratios = [math.exp(r) for r in residuals]
    typical, factor = math.exp(log_bill), fmean(ratios)
    unsmeared = chance * typical
    premium = unsmeared * factor
    over_n_minus_1 = unsmeared * sum(ratios) / (len(ratios) - 1)
    unsigned = unsmeared * fmean([math.exp(abs(r)) for r in residuals])
    ask.question(
        f"In a two-part model, a customer's chance of any spending is {chance}. A tree fitted to the natural logarithm "
        f"of positive spending predicts {log_bill} for her. The smearing factor is to be estimated from four "
        f"residuals on that scale: {listed(residuals)}.",
        "Calculate her expected spending.",
    )
    answer = ask.number(ask.id, premium, STEP)
    recurring = expected_spending_mistakes(chance, typical, factor)
    answer.mistakes(recurring, only=["no_smearing", "no_chance", "exp_alone"])
    answer.mistake("divided_by_factor", unsmeared / factor, "You divided by the smearing factor. Multiply by it.")
    answer.mistakes(recurring, only=["chance_of_none"])
    answer.mistake(
        "ratios_added",
        premium * len(ratios),
        "You added the ratios. The smearing factor is their mean, so divide by their number.",
    )
    answer.mistake("n_minus_1", over_n_minus_1, "You divided the ratios' total by n - 1. Divide by n.")
    answer.mistake("signs_dropped", unsigned, "You dropped the residuals' signs. Keep them when you take exp.")
    offer_between(answer, 0.5)
    ask.revise("The way back from logarithms", lesson=LESSON, section=2, practice="own_smearing")
    ask.hints(
        "The smearing factor is the mean of $e^r$.",
        "Multiply the chance, exp of the prediction, and the smearing factor.",
    )
    ask.solution(
        f"The ratios $e^r$ are {listed(round(ratio, 3) for ratio in ratios)}, with mean {factor:.4f}. "
        f"Expected spending is ${chance} \\times e^{{{log_bill}}} \\times {factor:.4f} \\approx {premium:.1f}$."
    )


POINTS = [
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
        why="Folds by row let a model recognise a tested person from their other years. Folds by person prevent that.",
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
    Point(
        "cut_off",
        "raising the cut-off",
        true="Raising the cut-off for flagging a high-cost year never raises the true positive rate.",
        false="Raising the cut-off for flagging a high-cost year can raise the true positive rate.",
        why="A higher cut-off flags some of the same rows and no new ones, so it cannot find more high-cost years.",
    ),
]


@exercise("Question 16", id="e16", minutes=2, draw=three_of(POINTS), options=True)
def insurance_statements(ask: Ask, statements: list[str]) -> None:
    hint = "Ask what the insurer knows on the day that it sets a price, and which average the price must cover."
    ask.revise("Judging a model of spending", lesson=LESSON, section=4, practice="own_folds")
    which_statements(ask, statements, POINTS, "modelling next year's medical spending", STEP, hint)


def _draw_scored_leaves(random: Random) -> Data | None:
    """The test rows in a leaf are high-cost with the chance that its score gives."""
    scores = [random.randrange(low, low + 20, 5) for low in (55, 30, 10)]
    sizes = random.choices(range(6, 19), k=3)
    high = [sum(random.random() < score / 100 for _ in range(size)) for score, size in zip(scores, sizes, strict=True)]
    ordinary = [size - count for size, count in zip(sizes, high, strict=True)]
    if not all(high + ordinary) or not high[0] / ordinary[0] > high[1] / ordinary[1] > high[2] / ordinary[2]:
        return None
    return {"scores": [score / 100 for score in scores], "high": high, "ordinary": ordinary}


@exercise("Question 22", id="e22", minutes=5, draw=_draw_scored_leaves, options=True, decimals=3)
def auc_of_three_leaves(ask: Ask, scores: list[float], high: list[int], ordinary: list[int]) -> None:
    positives, negatives = sum(high), sum(ordinary)
    pairs = positives * negatives
    wins = sum(count * sum(ordinary[leaf + 1 :]) for leaf, count in enumerate(high))  # the top score comes first
    ties = sum(a * b for a, b in zip(high, ordinary, strict=True))
    auc, lost = (wins + ties / 2) / pairs, 1 - (wins + ties) / pairs
    top_tpr, two_tpr, top_fpr = high[0] / positives, sum(high[:2]) / positives, ordinary[0] / negatives
    ask.question(
        "A tree with three leaves scores each year for its chance of being high-cost. Test rows reach "
        "the leaves as follows."
        + table({"Leaf's score": scores, "High-cost rows": high, "Ordinary rows": ordinary})
        + "Calculate the area under the ROC curve on the test rows."
    )
    answer = ask.number(ask.id, auc, STEP)
    recurring = auc_mistakes(wins, ties, positives, negatives)
    answer.mistakes(recurring, only=["ties_lose", "ties_win"])
    answer.mistake(
        "ties_dropped", wins / (pairs - ties), "You left the tied pairs out. Keep them, and count each as a half."
    )
    answer.mistake(
        "losses", lost, "You counted the pairs that the ordinary row wins. Count those that the high-cost row wins."
    )
    answer.mistake(
        "tpr_top_leaf",
        top_tpr,
        "You found the true positive rate of the top leaf. Find the area under the whole curve.",
    )
    answer.mistake(
        "tpr_two_leaves",
        two_tpr,
        "You found the true positive rate of the top two leaves. Find the area under the whole curve.",
    )
    answer.mistake(
        "one_minus_fpr",
        1 - top_fpr,
        "You found the share of ordinary rows outside the top leaf. Find the area under the whole curve.",
    )
    answer.mistakes(recurring, only=["all_pairs"])
    one_point = "You joined only one cut-off's point to the corners. Use the points of both cut-offs."
    answer.mistake("top_point_only", (1 + top_tpr - top_fpr) / 2, one_point)
    answer.mistake("second_point_only", (two_tpr + ordinary[2] / negatives) / 2, one_point)
    answer.mistake(
        "lowest_leaf",
        ordinary[2] / (ordinary[2] + high[2]),
        "You found the share of the lowest leaf's rows that are ordinary. Find the area under the whole curve.",
    )
    offer_between(answer, 0.5, 1)  # the table shows at once that the scores are better than chance
    ask.revise("The area under the ROC curve", lesson=LESSON, section=6, practice="own_auc")
    ask.hints(
        "Count pairs of one high-cost row and one ordinary row.",
        "A pair counts 1 if the high-cost row scores higher, and a half if they share a leaf.",
    )
    ask.solution(
        f"There are ${positives} \\times {negatives} = {pairs}$ pairs of a high-cost and an ordinary row. "
        f"The high-cost row scores higher in {wins}, and {ties} are tied within a leaf. "
        f"So the AUC is $({wins} + {ties}/2)/{pairs} = {auc:.4f}$."
    )


def _draw_lift(random: Random) -> Data | None:
    predicted = random.sample(range(40, 320, 10), 8)
    actual = [10 * random.randint(0, value // 5) for value in predicted]
    return {"predicted": predicted, "actual": actual} if any(actual) else None


@exercise("Question 30", id="e30", minutes=3, draw=_draw_lift, options=True)
def lift_of_the_top_group(ask: Ask, predicted: list[int], actual: list[int]) -> None:
    ranked, overall = ranked_spending(predicted, actual), fmean(actual)
    bottom, top = ranked[:2], ranked[-2:]
    lift, of_top_four = fmean(top) / overall, fmean(ranked[-4:]) / overall
    over_bottom = fmean(top) / fmean(bottom) if any(bottom) else None
    ask.question(
        "A model predicts the spending of eight customers whom it has not seen."
        + table({"Customer": range(1, 9), "Predicted": predicted, "Actual": actual}, sideways=True)
        + "A lift chart is drawn with four equal groups. Calculate the lift of the top group."
    )
    answer = ask.number(ask.id, lift, STEP)
    recurring = lift_mistakes(predicted, actual, len(top))
    answer.mistakes(recurring, only=["sorted_by_actual", "predicted_means", "bottom", "against_the_rest"])
    answer.mistake(
        "against_the_bottom",
        over_bottom,
        "You compared the top group with the bottom one. Compare it with all the customers.",
    )
    answer.mistakes(recurring, only=["share"])
    answer.mistake(
        "balance",
        fmean(predicted) / overall,
        "You divided all predicted spending by all actual spending. Use the top group's actual spending.",
    )
    answer.mistake(
        "groups_of_four", of_top_four, "You took four customers as the top group. Divide the eight into four groups."
    )
    answer.mistake(
        "total_over_mean",
        sum(top) / overall,
        "You divided the group's total by the overall mean. Use the group's mean.",
    )
    offer_between(answer, 0.005, 4)  # a quarter of the customers cannot hold more than all the spending
    ask.revise("The lift chart", lesson=LESSON, section=7, practice="own_lift")
    ask.hints(
        "The predictions do the sorting, and nothing else.",
        "Divide the top two rows' mean actual spending by that of all eight.",
    )
    ask.solution(
        f"The two customers with the highest predictions spent {listed(top)}, a mean of {num(fmean(top))}. "
        f"All eight average {num(overall)}, so the lift is {lift:.3f}."
    )
