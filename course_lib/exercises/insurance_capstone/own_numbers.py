"""The same skills on numbers drawn for each student."""

from collections.abc import Callable
from random import Random
from statistics import geometric_mean
from typing import Any

from course_lib.answers import Count, Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.insurance_capstone.functions import auc_of, lift_of
from course_lib.reference.impurity import mean, sum_of_squares

Drawn = dict[str, Any] | None
DIGITS = "Give a fraction or four significant digits."


def _draw_smearing(random: Random) -> Drawn:
    # The logs of each set add to zero, as a fitted model's residuals do.
    ratios = random.choice([
        [0.25, 0.5, 1, 8], [0.5, 0.5, 1, 4], [0.1, 0.5, 4, 5],
        [0.25, 0.4, 2, 5], [0.4, 0.5, 1, 5], [0.1, 1, 2, 5], [0.2, 0.5, 1, 10], [0.25, 1, 2, 2],
    ])  # fmt: skip
    typical = random.sample(range(20, 201, 20), 4)
    bills = [round(t * ratio) for t, ratio in zip(typical, random.sample(ratios, 4), strict=True)]
    return {
        "typical": typical,
        "bills": bills,
        "new": random.randrange(50, 200, 20),
        "percent": random.choice([60, 75, 80, 90]),
    }


def _ratios(g: Given) -> list[float]:
    return [bill / typical for bill, typical in zip(g.bills, g.typical, strict=True)]


def _cost(g: Given) -> float:
    return g.percent / 100 * g.new * mean(_ratios(g))


own_smearing = Exercise(
    id="own_smearing",
    title="The way back to dollars",
    draw=_draw_smearing,
    question=lambda g: "A model predicts the log of spending in years with spending. Here are its four training rows, "
    "with each prediction already passed through exp."
    + table({"exp(prediction)": g.typical, "Actual bill": g.bills}, sideways=True)
    + f"For a new customer, exp(prediction) is {g.new} dollars and the chance of any spending is {g.percent}%. Set "
    f"`own_smearing_factor` to the smearing factor, and `own_smearing_cost` to his expected spending. {DIGITS}",
    parts=[
        Part("own_smearing_factor", Number(), lambda g: mean(_ratios(g)),
             "Form one ratio for each row, then average.", [
            Mistake("ratio_of_totals", "That is the ratio of the totals. Smearing averages the rows' own ratios.",
                    lambda g: sum(g.bills) / sum(g.typical)),
            Mistake("upside_down", "That divides each prediction by its bill. The bill goes on top.",
                    lambda g: mean([1 / ratio for ratio in _ratios(g)])),
            Mistake("exp_of_mean", "That averages on the log scale, where the residuals cancel.",
                    lambda g: geometric_mean(_ratios(g))),
            Mistake("sum", "That is the total of the ratios, not their mean.", lambda g: sum(_ratios(g))),
        ]),
        Part("own_smearing_cost", Number(), _cost, "Multiply the chance of a bill by the mean bill.", [
            Mistake("no_chance", "That is his mean bill if he has one. He may have none.",
                    lambda g: g.new * mean(_ratios(g))),
            Mistake("no_smearing", "That leaves out the smearing factor.", lambda g: g.percent / 100 * g.new),
            Mistake("chance_of_none", "That uses the chance of no spending.",
                    lambda g: _cost(g) * (100 - g.percent) / g.percent),
        ]),
    ],
    hints=["Exp of a residual is the actual bill divided by exp(prediction), so no logs are needed.",
           "Expected spending is the chance of any spending, times exp(prediction), times the smearing factor."],
    solution=lambda g: f"Bill over exp(prediction) gives {listed(_ratios(g))}, with mean {final(mean(_ratios(g)))}. "
    f"His expected spending is {g.percent / 100} × {g.new} × {num(mean(_ratios(g)))} = {final(_cost(g))} dollars.",
)  # fmt: skip


def _draw_r_squared(random: Random) -> Drawn:
    actual, predicted = random.sample(range(1, 9), 5), random.choices(range(2, 8), k=5)
    drawn = {"actual": actual, "predicted": predicted}
    return drawn if sum(actual) % 5 == 0 and 0 < _errors(Given(**drawn)) < 1.6 * sum_of_squares(actual) else None


def _errors(g: Given, power: int = 2) -> float:
    return sum(abs(a - p) ** power for a, p in zip(g.actual, g.predicted, strict=True))


def _r_squared(g: Given) -> float:
    return 1 - _errors(g) / sum_of_squares(g.actual)


own_r_squared = Exercise(
    id="own_r_squared",
    title="Better than the mean?",
    draw=_draw_r_squared,
    question=lambda g: "A model predicts log spending for five test rows."
    + table({"Actual": g.actual, "Predicted": g.predicted}, sideways=True)
    + f"Set `own_r2` to its $R^2$ on these rows, measured against their own mean. {DIGITS}",
    parts=[
        Part("own_r2", Number(), _r_squared, "Compare the model's squared error with Q of the actual values.", [
            Mistake("share_left", "That is the share of Q that the model leaves, not the share that it removes.",
                    lambda g: 1 - _r_squared(g)),
            Mistake("sign_dropped", "That has lost its sign. On test rows, R² can be negative.",
                    lambda g: -_r_squared(g) if _r_squared(g) < 0 else None),
            Mistake("unsquared", "That adds the model's errors without squaring them.",
                    lambda g: 1 - _errors(g, 1) / sum_of_squares(g.actual)),
            Mistake("q_of_predictions", "That divides by the spread of the predictions. Use the actual values'.",
                    lambda g: 1 - _errors(g) / q if (q := sum_of_squares(g.predicted)) else None),
        ]),
    ],
    hints=["You need two sums of squares: actual minus predicted, and actual minus the mean of the actual values.",
           "$R^2$ is 1 minus the first sum over the second."],
    solution=lambda g: f"The errors are {listed(a - p for a, p in zip(g.actual, g.predicted, strict=True))}, and their "
    f"squares add to {num(_errors(g))}. The actual values have mean {num(mean(g.actual))} and $Q$ = "
    f"{num(sum_of_squares(g.actual))}. So $R^2$ = 1 - {num(_errors(g))}/{num(sum_of_squares(g.actual))} = "
    f"{final(_r_squared(g))}.",
)  # fmt: skip


def _draw_folds(random: Random) -> Drawn:
    years = random.choice([[1, 2, 2, 3, 4], [1, 1, 3, 3, 4], [1, 2, 3, 3, 3], [2, 2, 2, 3, 3]])
    person = [name for name, count in zip("ABCDE", random.sample(years, 5), strict=True) for _ in range(count)]
    return {"person": person, "fold": random.sample([1, 2] * 6, 12)}


def _fold(g: Given, number: int) -> list[str]:
    return [person for person, fold in zip(g.person, g.fold, strict=True) if fold == number]


def _known(g: Given) -> list[str]:
    return [person for person in _fold(g, 1) if person in _fold(g, 2)]


def _left_to_train(g: Given) -> list[str]:
    return [person for person in _fold(g, 2) if person not in _fold(g, 1)]


own_folds = Exercise(
    id="own_folds",
    title="Who is on both sides?",
    draw=_draw_folds,
    question=lambda g: "Twelve rows, from five people, were put into two folds by row. Fold 1 is the test set, and "
    "fold 2 is for training."
    + table({"Person": g.person, "Fold": g.fold}, sideways=True)
    + "Set `own_folds_known` to the number of test rows whose person also appears in training. Then repair the split "
    "by moving to the test set every row of anybody who has a row there. Set `own_folds_train` to the number of rows "
    "left for training.",
    parts=[
        Part("own_folds_known", Count(), lambda g: len(_known(g)),
             "For each row of fold 1, look for its person in fold 2.", [
            Mistake("people", "That counts people. Count their test rows.", lambda g: len(set(_known(g)))),
            Mistake("strangers", "That counts the test rows whose person is not in training.",
                    lambda g: len(_fold(g, 1)) - len(_known(g))),
            Mistake("both_folds", "That counts those people's training rows as well.",
                    lambda g: sum(person in _known(g) for person in g.person)),
        ]),
        Part("own_folds_train", Count(), lambda g: len(_left_to_train(g)), "Who has no row at all in fold 1?", [
            Mistake("unrepaired", "That is the size of fold 2 before the repair.", lambda g: len(_fold(g, 2))),
            Mistake("test_rows", "That is the size of the test set after the repair.",
                    lambda g: len(g.person) - len(_left_to_train(g))),
            Mistake("people", "That counts people. Count their rows.", lambda g: len(set(_left_to_train(g)))),
        ]),
    ],
    hints=["Go person by person, and note who has rows in both folds.",
           "After the repair, training holds only the people whose rows were all in fold 2."],
    solution=lambda g: f"The test rows belong to {listed(_fold(g, 1))}. Of these, {listed(_known(g))} have their "
    f"person in training too: {final(len(_known(g)))} rows. After the repair, training keeps only the people with no "
    f"test row, whose rows are {listed(_left_to_train(g))}: {final(len(_left_to_train(g)))} rows.",
)  # fmt: skip


def _scored_rows(g: Given) -> str:
    return table({"Score": g.score, "High-cost?": ["yes" if each else "no" for each in g.actual]}, sideways=True)


def _draw_roc(random: Random) -> Drawn:
    score = sorted((value / 100 for value in random.sample(range(5, 80, 5), 10)), reverse=True)
    actual = random.sample([1] * 4 + [0] * 6, 10)
    drawn = {"score": score, "actual": actual, "cut_off": random.choice(score[2:7])}
    return drawn if auc_of(actual, score) > 0.5 else None


def _flagged(g: Given, actual: int) -> int:
    return sum(score >= g.cut_off and each == actual for score, each in zip(g.score, g.actual, strict=True))


def _rate(actual: int) -> Callable[[Given], float]:
    return lambda g: _flagged(g, actual) / g.actual.count(actual)


def _rate_part(name: str, actual: int, kind: str) -> Part:
    return Part(name, Number(), _rate(actual), f"Among the {kind} rows alone, what share is flagged?", [
        Mistake("over_flagged", "That divides by the number of flagged rows.",
                lambda g: _flagged(g, actual) / (_flagged(g, 0) + _flagged(g, 1))),
        Mistake("over_everybody", "That divides by all the rows.", lambda g: _flagged(g, actual) / len(g.actual)),
        Mistake("strictly_above", "That leaves out the row whose score equals the cut-off.",
                lambda g: (_flagged(g, actual) - 1) / g.actual.count(actual)
                if g.actual[g.score.index(g.cut_off)] == actual else None),
        Mistake("other_rate", "That is the other one of the two rates.", _rate(1 - actual)),
    ])  # fmt: skip


own_roc = Exercise(
    id="own_roc",
    title="A point on the ROC curve",
    draw=_draw_roc,
    question=lambda g: f"A model scores ten rows. A row is flagged if its score is at least {num(g.cut_off)}."
    + _scored_rows(g)
    + f"High-cost is the positive class. Set `own_tpr` and `own_fpr` to the true and false positive rates. {DIGITS}",
    parts=[_rate_part("own_tpr", 1, "high-cost"), _rate_part("own_fpr", 0, "ordinary")],
    hints=["Draw a line after the last flagged row, and count yes and no on each side of it.",
           "The true positive rate is out of all the yes rows, and the false positive rate out of all the no rows."],
    solution=lambda g: f"The cut-off flags {_flagged(g, 1)} of the {g.actual.count(1)} high-cost rows, so TPR = "
    f"{final(_rate(1)(g))}. It flags {_flagged(g, 0)} of the {g.actual.count(0)} ordinary rows, so FPR = "
    f"{final(_rate(0)(g))}.",
)  # fmt: skip


def _draw_auc(random: Random) -> Drawn:
    score = sorted((value / 10 for value in random.choices(range(1, 10), k=8)), reverse=True)
    actual = random.sample([1] * 3 + [0] * 5, 8)
    return {"score": score, "actual": actual} if auc_of(actual, score) > 0.5 else None


def _auc(g: Given) -> float:
    return auc_of(g.actual, g.score)


def _auc_solution(g: Given) -> str:
    high, ordinary = ([s for s, each in zip(g.score, g.actual, strict=True) if each == kind] for kind in (1, 0))
    wins, ties = [sum(s > other for other in ordinary) for s in high], [ordinary.count(s) for s in high]
    pairs = len(high) * len(ordinary)
    return (
        f"Compare each high-cost row with the ordinary rows' scores, {listed(ordinary)}."
        + table({"Its score": high, "Wins": wins, "Ties": ties})
        + f"There are {pairs} pairs, so AUC = ({sum(wins)} + {sum(ties)}/2)/{pairs} = {final(_auc(g))}."
    )


own_auc = Exercise(
    id="own_auc",
    title="AUC by counting pairs",
    draw=_draw_auc,
    question=lambda g: "A model scores eight rows. High-cost is the positive class."
    + _scored_rows(g)
    + f"Set `own_auc_value` to the AUC, counting a tied pair as a half. {DIGITS}",
    parts=[
        Part("own_auc_value", Number(), _auc, "Pair each yes row with each no row, and compare their scores.", [
            Mistake("ties_lose", "That gives nothing for a tied pair.", lambda g: auc_of(g.actual, g.score, tie=0)),
            Mistake("ties_win", "That counts a tied pair as won.", lambda g: auc_of(g.actual, g.score, tie=1)),
            Mistake("reversed", "That counts the pairs in which the ordinary row scores higher.",
                    lambda g: 1 - _auc(g)),
            Mistake("all_pairs", "That divides by all pairs of rows. Only pairs with one of each class count.",
                    lambda g: _auc(g) * 15 / 28),
        ]),
    ],
    hints=["For each yes row, count the no rows with a lower score, and those with the same score.",
           "Divide by the number of yes rows times the number of no rows."],
    solution=_auc_solution,
)  # fmt: skip


def _draw_lift(random: Random) -> Drawn:
    predicted = random.sample(range(40, 260, 10), 10)
    actual = random.sample([0, 0, *random.choices(range(10, 130, 10), k=6), *random.sample(range(200, 510, 10), 2)], 10)
    plausible = sum(actual) % 100 == 0 and lift_of(predicted, actual, 2) > 1
    return {"predicted": predicted, "actual": actual} if plausible else None


def _lift(g: Given) -> float:
    return lift_of(g.predicted, g.actual, 2)


def _balance(g: Given) -> float:
    return sum(g.predicted) / sum(g.actual)


def _top_two(g: Given) -> list[int]:
    return [actual for _, actual in sorted(zip(g.predicted, g.actual, strict=True))[-2:]]


own_lift = Exercise(
    id="own_lift",
    title="Lift and balance",
    draw=_draw_lift,
    question=lambda g: "Here are predicted and actual spending for ten test rows, in dollars."
    + table({"Predicted": g.predicted, "Actual": g.actual}, sideways=True)
    + "Set `own_lift_top` to the lift of the top fifth, measured against all ten rows. Set `own_lift_balance` to the "
    f"balance: predicted total over actual total. {DIGITS}",
    parts=[
        Part("own_lift_top", Number(), _lift, "Choose two rows by their predictions, then use only actual spending.", [
            Mistake("sorted_by_actual", "That picks the two largest bills, which is hindsight. The model picks.",
                    lambda g: lift_of(g.actual, g.actual, 2)),
            Mistake("predicted_means", "That averages the predictions. They only choose the rows.",
                    lambda g: lift_of(g.predicted, g.predicted, 2)),
            Mistake("share", "That is the top fifth's share of all spending. Lift compares means.",
                    lambda g: _lift(g) / 5),
            Mistake("against_the_rest", "That compares with the other eight rows. Compare with all ten.",
                    lambda g: mean(_top_two(g)) * 8 / (sum(g.actual) - sum(_top_two(g)))),
        ]),
        Part("own_lift_balance", Number(), _balance, "Add up each line of the table, over all ten rows.", [
            Mistake("upside_down", "That is actual over predicted.", lambda g: 1 / _balance(g)),
            Mistake("top_only", "That uses only the top fifth. Balance takes every row.",
                    lambda g: sum(sorted(g.predicted)[-2:]) / sum(_top_two(g))),
        ]),
    ],
    hints=["The top fifth of ten rows is the two with the highest predictions.",
           "Lift is their mean actual spending over the mean actual spending of all the rows."],
    solution=lambda g: f"The two highest predictions are {listed(sorted(g.predicted)[-2:])}. Those rows spent "
    f"{listed(_top_two(g))}, a mean of {num(mean(_top_two(g)))}, against {num(mean(g.actual))} for all ten: a lift of "
    f"{final(_lift(g))}. The balance is {sum(g.predicted)}/{sum(g.actual)} = {final(_balance(g))}.",
)  # fmt: skip
