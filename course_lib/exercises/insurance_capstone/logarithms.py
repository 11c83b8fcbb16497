"""From a model on the log scale back to dollars: smearing, and a GLM with a log link."""

import math
import statistics
from random import Random

from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num, table
from course_lib.exercises.insurance_capstone.wording import DIGITS, SMEARING
from course_lib.exercises.recurring.two_part_models import expected_spending_mistakes
from course_lib.reference.impurity import mean


def smearing_mistakes(ratios: list[float]) -> Mistakes:
    """Each ratio is exp of a residual: a bill over exp of its prediction."""
    inverted, geometric = mean([1 / ratio for ratio in ratios]), statistics.geometric_mean(ratios)
    return [
        ("upside_down", inverted, "You divided each prediction by its bill. Divide the other way round."),
        (
            "exp_of_mean",
            geometric,
            "You averaged on the log scale, where the residuals cancel. Average the ratios themselves.",
        ),
        ("sum", sum(ratios), "You added up the ratios. Take their mean."),
    ]


@exercise(
    "From a logarithm to a premium", minutes=4, data={"log": 4.5, "residuals": [-1.2, -0.4, 0.1, 1.5], "chance": 0.7}
)
def way_back(ask: Ask, log: float, residuals: list[float], chance: float) -> None:
    ratios = [math.exp(residual) for residual in residuals]
    typical, smearing = math.exp(log), mean(ratios)
    expected = chance * typical * smearing
    ask.question(
        "A model of the natural log of spending was fitted to years with spending. Its residuals (actual minus "
        f"predicted) are {listed(residuals)}. For a new customer it predicts {log}, and her chance of spending "
        f"anything is {chance}. Set `way_back_factor` to the smearing factor, and `way_back_cost` to her expected "
        f"spending in dollars. {SMEARING} Round only at the end, to four significant digits."
    )
    factor = ask.number("way_back_factor", smearing, "Take exp of each residual first, and average afterwards.")
    factor.mistakes(smearing_mistakes(ratios), only=["exp_of_mean", "sum", "upside_down"])
    cost = ask.number("way_back_cost", expected, "Three things are multiplied. Keep their digits to the end.")
    cost.follows("chance * typical * factor", factor=factor, chance=chance, typical=typical)
    cost.mistakes(expected_spending_mistakes(chance, typical, smearing), without=["chance_of_none"])
    ask.hints(
        "Exp of a residual is the ratio of the actual bill to the one that the model suggests.",
        "Expected spending is the chance of any spending times the mean bill when there is one.",
    )
    ask.solution(
        f"Exp of the residuals gives {listed(ratios)}, whose mean is {final(smearing)}. "
        f"Exp of {log} is {num(typical)}. Multiply that by the factor and by {chance}: {final(expected)}."
    )


# The logs of each set add to zero, as a fitted model's residuals do.
RATIO_SETS: list[list[float]] = [
    [0.25, 0.5, 1, 8],
    [0.5, 0.5, 1, 4],
    [0.1, 0.5, 4, 5],
    [0.25, 0.4, 2, 5],
    [0.4, 0.5, 1, 5],
    [0.1, 1, 2, 5],
    [0.2, 0.5, 1, 10],
    [0.25, 1, 2, 2],
]


def _draw_bills(random: Random) -> Data:
    ratios, typical = random.choice(RATIO_SETS), random.sample(range(20, 201, 20), 4)
    bills = [round(each * ratio) for each, ratio in zip(typical, random.sample(ratios, 4), strict=True)]
    new, percent = random.randrange(50, 200, 20), random.choice([60, 75, 80, 90])
    return {"typical": typical, "bills": bills, "new": new, "percent": percent}


@exercise("The way back to dollars", minutes=4, draw=_draw_bills)
def own_smearing(ask: Ask, typical: list[int], bills: list[int], new: int, percent: int) -> None:
    ratios = [bill / each for bill, each in zip(bills, typical, strict=True)]
    chance, smearing, of_totals = percent / 100, mean(ratios), sum(bills) / sum(typical)
    expected = chance * new * smearing
    ask.question(
        "A model predicts the log of spending in years with spending. Here are its four training rows, "
        "with each prediction already passed through exp."
        + table({"exp(prediction)": typical, "Actual bill": bills}, sideways=True)
        + f"For a new customer, exp(prediction) is {new} dollars and the chance of any spending is {percent}%. Set "
        f"`own_smearing_factor` to the smearing factor, and `own_smearing_cost` to his expected spending.",
        f"{SMEARING} {DIGITS}",
    )
    factor = ask.number("own_smearing_factor", smearing, "Form one ratio for each row, then average.")
    factor.mistake(
        "ratio_of_totals",
        of_totals,
        "You divided one total by the other. Find each row's own ratio, and average those.",
    )
    factor.mistakes(smearing_mistakes(ratios))
    cost = ask.number("own_smearing_cost", expected, "Multiply the chance of a bill by the mean bill.")
    cost.follows("chance * typical * factor", factor=factor, chance=chance, typical=new)
    cost.mistakes(expected_spending_mistakes(chance, new, smearing), without=["exp_alone"])
    ask.hints(
        "Exp of a residual is the actual bill divided by exp(prediction), so no logs are needed.",
        "Expected spending is the chance of any spending, times exp(prediction), times the smearing factor.",
    )
    ask.solution(
        f"Bill over exp(prediction) gives {listed(ratios)}, with mean {final(smearing)}. "
        f"His expected spending is {chance} × {new} × {num(smearing)} = {final(expected)} dollars."
    )


@exercise("Read a GLM", minutes=3, data={"intercept": 4.2, "per_decade": 0.2, "limitation": 0.5, "age": 45})
def relativities(ask: Ask, intercept: float, per_decade: float, limitation: float, age: int) -> None:
    decades = age / 10
    terms = [intercept, per_decade * decades, limitation]
    multiplier, dollars = math.exp(limitation), math.exp(sum(terms))
    in_whole_decades = math.exp(intercept + per_decade * (age // 10) + limitation)
    ask.question(
        f"A GLM with a log link says that the log of mean spending is ${intercept} + {per_decade} \\times "
        f"\\text{{decades of age}} + {limitation} \\times \\text{{limitation}}$. Logs are natural. Limitation is 1 "
        "for a person with a physical limitation, and 0 otherwise. Set `glm_relativity` to the number by "
        "which a limitation multiplies mean spending. Set `glm_cost` to the mean spending, in dollars, of a person "
        f"aged {age} who has a limitation. Round only at the end, to four significant digits."
    )
    relativity = ask.number("glm_relativity", multiplier, "Adding to a log multiplies by what?")
    relativity.mistake(
        "one_plus",
        1 + limitation,
        "You added 1 to the coefficient, which is close only when it is small. Take exp of it.",
    )
    relativity.mistake("coefficient", limitation, "You gave the coefficient, which is on the log scale. Undo the log.")
    relativity.mistake("base_ten", 10**limitation, "You used base 10. These are natural logs, so use exp.")
    cost = ask.number("glm_cost", dollars, "Add the three terms, then undo the log once.")
    cost.follows("np.exp(other_terms) * relativity", relativity=relativity, other_terms=sum(terms[:2]))
    cost.mistake("still_a_log", sum(terms), "You gave the log of the mean. Undo the log to get dollars.")
    cost.mistake(
        "added", sum(map(math.exp, terms)), "You added the relativities to the base rate. Multiply by them instead."
    )
    cost.mistake(
        "whole_decades", in_whole_decades, "You dropped the half decade. Divide the age by 10, and do not round."
    )
    ask.hints("$e^{a + b} = e^a \\times e^b$.", "Divide the age by 10. A GLM models the mean, so it needs no smearing.")
    ask.solution(
        f"A limitation multiplies the mean by $e^{{{limitation}}}$ = {final(multiplier)}. For this person the terms "
        f"add to {intercept} + {per_decade} × {decades} + {limitation} = {num(sum(terms))}, and exp of that is "
        f"{final(dollars)} dollars."
    )
