"""Check your understanding: the same numbers for everybody."""

import functools
import math
from statistics import median

import numpy as np

from course_lib.answers import Choice, Given, Label, ListOf, Number
from course_lib.data import rand
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.insurance_capstone.functions import auc_of
from course_lib.reference.impurity import mean, sum_of_squares


def _largest_share(g: Given) -> float:
    return (max(g.y) - mean(g.y)) ** 2 / sum_of_squares(g.y)


skew = Exercise(
    id="skew",
    title="One large bill",
    data={"y": [0, 0, 10, 20, 30, 40, 140, 720]},
    question=lambda g: f"Eight years cost {listed(g.y)} dollars. Set `skew_premium` to the one price that, charged for "
    "each of the eight years, would exactly pay the bills. Set `skew_share` to the share of their impurity $Q$ "
    "that comes from the largest bill alone (between 0 and 1, to three decimals).",
    parts=[
        Part("skew_premium", Number(), lambda g: mean(g.y), "Eight premiums must add up to the eight bills.", [
            Mistake("median", "That is the median. Eight of those would not pay the bills.", lambda g: median(g.y)),
            Mistake("zeros_dropped", "That leaves out the years with no spending. They pay a premium too.",
                    lambda g: mean([y for y in g.y if y])),
        ]),
        Part("skew_share", Number(), _largest_share, "Square each bill's distance from the mean; Q is their sum.", [
            Mistake("share_of_spending", "That is its share of the spending, not of the squared deviations.",
                    lambda g: max(g.y) / sum(g.y)),
            Mistake("uncentred", "That squares the bills themselves. Subtract the mean first.",
                    lambda g: max(g.y) ** 2 / sum(y**2 for y in g.y)),
            Mistake("percent", "That is a percentage. Give a share, from 0 to 1.", lambda g: 100 * _largest_share(g)),
        ]),
    ],
    hints=["Which average, times the number of rows, gives back the total?",
           "Q is the sum of the eight squared deviations from the mean. The largest bill supplies one of them."],
    solution=lambda g: f"The bills total {sum(g.y)}, so the premium is their mean, {final(mean(g.y))}. The squared "
    f"deviations are {listed((y - mean(g.y)) ** 2 for y in g.y)}, which add to {num(sum_of_squares(g.y))}. The last "
    f"is a share {final(_largest_share(g))} of that, so a tree grown on these rows would care about little else.",
)  # fmt: skip


@functools.cache
def _plan(coinsurance: int, with_deductible: bool = False) -> np.ndarray:
    data = rand.load()
    return data["spending"][(data["coinsurance"] == coinsurance) & (with_deductible | (data["deductible"] == 0))]


def _plan_part(name: str, coinsurance: int, *more: Mistake) -> Part:
    return Part(name, Number(), lambda g: _plan(coinsurance).mean(), "Select the plan's rows, and average spending.", [
        *more,
        Mistake("zeros_dropped", "That is the mean of the years with spending. Keep the zeros.",
                lambda g: _plan(coinsurance)[_plan(coinsurance) > 0].mean()),
        Mistake("median", "That is the median. The question asks for the mean.",
                lambda g: np.median(_plan(coinsurance))),
    ])  # fmt: skip


plans = Exercise(
    id="plans",
    title="Does free care cost more?",
    question="Use `data`. Care was free for the rows in which `coinsurance` and `deductible` are both 0. Set "
    "`plans_free` to their mean spending, and `plans_95` to the mean spending of the rows whose `coinsurance` is 95. "
    "Give at least one decimal.",
    parts=[
        _plan_part("plans_free", 0, Mistake(
            "deductible_included", "That includes the deductible plan, on which care was not free.",
            lambda g: _plan(0, with_deductible=True).mean())),
        _plan_part("plans_95", 95),
    ],
    hints=['`data["spending"][condition]` keeps the rows where the condition is True.',
           "Join two conditions with `&`, each in its own brackets: `(a == 0) & (b == 0)`."],
    solution=lambda g: f"The {len(_plan(0)):,} years of free care average {final(_plan(0).mean())} dollars, and the "
    f"{len(_plan(95)):,} years at 95% average {final(_plan(95).mean())}. Plans were assigned at random, so this is "
    "evidence that paying for care makes people use less of it.",
)  # fmt: skip


def _factor(g: Given) -> float:
    return mean(np.exp(g.residuals))


def _expected(g: Given) -> float:
    return g.chance * math.exp(g.log) * _factor(g)


way_back = Exercise(
    id="way_back",
    title="From a logarithm to a premium",
    data={"log": 4.5, "residuals": [-1.2, -0.4, 0.1, 1.5], "chance": 0.7},
    question=lambda g: "A model of the natural log of spending was fitted to years with spending. Its residuals "
    f"(actual minus predicted) are {listed(g.residuals)}. For a new customer it predicts {g.log}, and her chance of "
    f"spending anything is {g.chance}. Set `way_back_factor` to the smearing factor, and `way_back_cost` to her "
    "expected spending in dollars. Round only at the end, to four significant digits.",
    parts=[
        Part("way_back_factor", Number(), _factor, "Take exp of each residual first, and average afterwards.", [
            Mistake("exp_of_mean", "That is exp of the mean residual. The order matters.",
                    lambda g: math.exp(mean(g.residuals))),
            Mistake("sum", "That is a total. The factor is a mean.", lambda g: _factor(g) * len(g.residuals)),
            Mistake("signs_flipped", "That uses predicted minus actual.",
                    lambda g: mean(np.exp(-np.array(g.residuals)))),
        ]),
        Part("way_back_cost", Number(), _expected, "Three things are multiplied. Keep their digits to the end.", [
            Mistake("no_chance", "That is her mean bill if she has one. She may have none.",
                    lambda g: _expected(g) / g.chance),
            Mistake("no_smearing", "That leaves out the smearing factor.", lambda g: _expected(g) / _factor(g)),
            Mistake("exp_alone", "That is exp of the prediction: a typical bill, not expected spending.",
                    lambda g: math.exp(g.log)),
        ]),
    ],
    hints=["Exp of a residual is the ratio of the actual bill to the one that the model suggests.",
           "Expected spending is the chance of any spending times the mean bill when there is one."],
    solution=lambda g: f"Exp of the residuals gives {listed(np.exp(g.residuals))}, whose mean is {final(_factor(g))}. "
    f"Exp of {g.log} is {num(math.exp(g.log))}. Multiply that by the factor and by {g.chance}: {final(_expected(g))}.",
)  # fmt: skip

MOTOR_COLUMNS = {
    "age": "The driver's age when the policy starts",
    "garage": "Whether the insurer's repair garage saw the car during the policy year",
    "claims": "The number of claims in the year before the policy starts",
    "engine": "The size of the car's engine",
    "renewal": "The price that the driver was offered for the following year",
}
LEAKING = ["garage", "renewal"]

leaks = Exercise(
    id="leaks",
    title="Find the leaks",
    question="A motor insurer wants to predict a policy's claim cost on the day that the policy starts. Its table of "
    "past policies has these columns."
    + table({"Column": MOTOR_COLUMNS, "Meaning": MOTOR_COLUMNS.values()})
    + "Set `leaks_columns` to a list of the names of all those that would leak.",
    parts=[
        Part("leaks_columns", ListOf(Label(), ordered=False), lambda g: LEAKING,
             "Ask of each column: on what date is its value first known?", [
            Mistake("only_the_obvious", "That one leaks. Is each of the others really known on the first day?",
                    lambda g: ["garage"]),
            Mistake("only_the_price", "That one leaks. Could anything in the policy year change one of the others?",
                    lambda g: ["renewal"]),
            Mistake("history_too", "A column does not leak merely by being about claims. What matters is its date.",
                    lambda g: [*LEAKING, "claims"]),
            Mistake("by_topic", "That picks the columns that sound like claims. Go by when each is known.",
                    lambda g: ["claims", "garage"]),
            Mistake("the_safe_ones", "Those are the safe columns.", lambda g: ["age", "claims", "engine"]),
        ], note="a list of names in quotes"),
    ],
    hints=["Imagine filling in the table for a customer who is standing at the counter.",
           "A column leaks if anything that happens during the policy year can change it."],
    solution=f"The leaks are {final(LEAKING)}. A visit to the garage is a result of a claim, and next year's price is "
    "set with this year's claims in view. Last year's claims are known on the first day, so they are fair to use.",
)  # fmt: skip

choose_model = Exercise(
    id="choose_model",
    title="Which score counts?",
    question="Four models were fitted to data with several years for each person. These are their values of $R^2$."
    + table({
        "Model": "PQRS",
        "Training rows": ["0.12", "0.98", "0.24", "0.71"],
        "Folds by row": ["0.11", "-0.20", "0.18", "0.26"],
        "Folds by person": ["0.11", "-0.65", "0.16", "0.09"],
    })
    + "Set `choose_best` to the model to use for new customers. Set `choose_flat` to the model that would serve them "
    "worse than predicting the overall mean for everybody.",
    parts=[
        Part("choose_best", Choice(list("PQRS")), lambda g: "R",
             "Which column scores people whom the model never met?", [
            Mistake("by_row", "That one wins with folds by row, which reward recognising a person.", lambda g: "S"),
            Mistake("by_training", "That one wins on its training rows, which rewards memory.", lambda g: "Q"),
            Mistake("smallest_gap", "That one has the steadiest scores, but the aim is to predict well.",
                    lambda g: "P"),
        ]),
        Part("choose_flat", Choice(list("PQRS")), lambda g: "Q", "What R² does predicting the mean earn?", [
            Mistake("lowest_training", "That one is lowest on training rows, but it does beat the mean.",
                    lambda g: "P"),
            Mistake("small_positive", "That one is overfitted, but still a little better than the mean.",
                    lambda g: "S"),
        ]),
    ],
    hints=["A new customer has no rows in the training data.", "Predicting the mean for everybody gives $R^2 = 0$."],
    solution=f"Only folds by person imitate a new customer, and there {final('R')} is highest. Predicting the mean "
    f"scores 0, and {final('Q')} is below that. S wins by row only because it recognises people.",
)  # fmt: skip


def _predictor(g: Given) -> float:
    return g.intercept + g.per_decade * g.age / 10 + g.limitation


relativities = Exercise(
    id="relativities",
    title="Read a GLM",
    data={"intercept": 4.2, "per_decade": 0.2, "limitation": 0.5, "age": 45},
    question=lambda g: f"A GLM with a log link says that the log of mean spending is ${g.intercept} + {g.per_decade} "
    f"\\times \\text{{decades of age}} + {g.limitation} \\times \\text{{limitation}}$. Set `glm_relativity` to the "
    "number by which a limitation multiplies mean spending. Set `glm_cost` to the mean spending, in dollars, of a "
    f"person aged {g.age} who has a limitation. Round only at the end, to four significant digits.",
    parts=[
        Part("glm_relativity", Number(), lambda g: math.exp(g.limitation), "Adding to a log multiplies by what?", [
            Mistake("one_plus", "That is 1 plus the coefficient, which is close only for small coefficients.",
                    lambda g: 1 + g.limitation),
            Mistake("coefficient", "That is the coefficient, still on the log scale.", lambda g: g.limitation),
            Mistake("base_ten", "That uses base 10. These are natural logs.", lambda g: 10**g.limitation),
        ]),
        Part("glm_cost", Number(), lambda g: math.exp(_predictor(g)), "Add the three terms, then undo the log once.", [
            Mistake("still_a_log", "That is the log of the mean, not yet dollars.", _predictor),
            Mistake("added", "That adds the relativities to the base. They multiply it.",
                    lambda g: math.exp(g.intercept) + math.exp(g.per_decade * g.age / 10) + math.exp(g.limitation)),
            Mistake("whole_decades", "That drops the half decade. Age in decades need not be whole.",
                    lambda g: math.exp(g.intercept + g.per_decade * (g.age // 10) + g.limitation)),
        ]),
    ],
    hints=["$e^{a + b} = e^a \\times e^b$.", "Divide the age by 10. A GLM models the mean, so it needs no smearing."],
    solution=lambda g: f"A limitation multiplies the mean by $e^{{{g.limitation}}}$ = {final(math.exp(g.limitation))}. "
    f"For this person the terms add to {g.intercept} + {g.per_decade} × {g.age / 10} + {g.limitation} = "
    f"{num(_predictor(g))}, and exp of that is {final(math.exp(_predictor(g)))} dollars.",
)  # fmt: skip

nurse = Exercise(
    id="nurse",
    title="A cut-off in numbers",
    data={"people": 2000, "costly": 160, "flagged": 400, "caught": 72},
    question=lambda g: f"Of {g.people} people, {g.costly} go on to have a high-cost year. A model flags {g.flagged} "
    f"people, and {g.caught} of them are among the {g.costly}. Set `nurse_tpr` and `nurse_fpr` to the true and false "
    "positive rates. Set `nurse_lazy` to the accuracy of a rule that flags nobody. Give each as a number between 0 "
    "and 1, to three decimals.",
    parts=[
        Part("nurse_tpr", Number(), lambda g: g.caught / g.costly, "Divide by the number who really are high-cost.", [
            Mistake("precision", "That is the share of the flagged who are high-cost.", lambda g: g.caught / g.flagged),
            Mistake("over_everybody", "That divides by everybody.", lambda g: g.caught / g.people),
        ]),
        Part("nurse_fpr", Number(), lambda g: (g.flagged - g.caught) / (g.people - g.costly),
             "Among the people with ordinary years, how many were flagged?", [
            Mistake("over_flagged", "That is the share of flags that are false alarms.",
                    lambda g: 1 - g.caught / g.flagged),
            Mistake("over_everybody", "That divides by everybody.", lambda g: (g.flagged - g.caught) / g.people),
            Mistake("missed", "That is the share of high-cost years that are missed.",
                    lambda g: 1 - g.caught / g.costly),
        ]),
        Part("nurse_lazy", Number(), lambda g: 1 - g.costly / g.people, "For whom is not flagging the right call?", [
            Mistake("error_rate", "That is how often the rule is wrong.", lambda g: g.costly / g.people),
            Mistake("of_the_model", "That is the model's accuracy, not that of flagging nobody.",
                    lambda g: (g.people - g.costly - g.flagged + 2 * g.caught) / g.people),
            Mistake("percent", "That is a percentage. Give a share, from 0 to 1.",
                    lambda g: 100 * (1 - g.costly / g.people)),
        ]),
    ],
    hints=["Draw up the two-by-two table: high-cost or ordinary, against flagged or not.",
           "Each rate is the share flagged within one true class."],
    solution=lambda g: f"TPR = {g.caught}/{g.costly} = {final(g.caught / g.costly)}. Of the {g.people - g.costly} "
    f"ordinary years, {g.flagged - g.caught} are flagged, so FPR = "
    f"{final((g.flagged - g.caught) / (g.people - g.costly))}. Flagging nobody is right for every ordinary year, an "
    f"accuracy of {final(1 - g.costly / g.people)}. That beats the model's accuracy, and helps no one.",
)  # fmt: skip


def _leaf_auc(g: Given, tie: float = 0.5) -> float:
    chances = [costly / (costly + ordinary) for costly, ordinary in zip(g.costly, g.ordinary, strict=True)]
    actual = [1] * sum(g.costly) + [0] * sum(g.ordinary)
    return auc_of(actual, np.repeat(chances * 2, g.costly + g.ordinary), tie)


def _leaf_auc_solution(g: Given) -> str:
    (low, high), (low_others, high_others) = g.costly, g.ordinary
    pairs, wins, ties = sum(g.costly) * sum(g.ordinary), high * low_others, low * low_others + high * high_others
    return (
        f"There are {sum(g.costly)} × {sum(g.ordinary)} = {pairs} pairs. The right leaf scores higher, so its "
        f"high-cost rows beat the left leaf's ordinary rows: {high} × {low_others} = {wins} wins. "
        f"Pairs within a leaf tie: {low} × {low_others} + {high} × {high_others} = {ties}. "
        f"AUC = ({wins} + {ties}/2)/{pairs} = {final(_leaf_auc(g))}."
    )


leaf_auc = Exercise(
    id="leaf_auc",
    title="The AUC of a stump",
    data={"costly": [4, 6], "ordinary": [34, 6]},
    question=lambda g: "A stump gives each row its leaf's share of high-cost years as a score."
    + table({"Leaf": ["Left", "Right"], "High-cost years": g.costly, "Ordinary years": g.ordinary})
    + "Set `stump_auc` to its AUC on these rows, to three decimals.",
    parts=[
        Part("stump_auc", Number(), _leaf_auc, "Sort the pairs into won, tied (same leaf) and lost.", [
            Mistake("ties_lose", "That gives nothing for a pair in the same leaf.", lambda g: _leaf_auc(g, tie=0)),
            Mistake("ties_win", "That counts a pair in the same leaf as won.", lambda g: _leaf_auc(g, tie=1)),
            Mistake("reversed", "That takes the wrong leaf as the higher one.", lambda g: 1 - _leaf_auc(g)),
            Mistake("accuracy", "That is the stump's accuracy. AUC counts pairs.",
                    lambda g: sum(map(max, g.costly, g.ordinary)) / sum(g.costly + g.ordinary)),
        ]),
    ],
    hints=["Two rows in one leaf have the same score.",
           "Count pairs by multiplying: the high-cost rows of one leaf times the ordinary rows of one leaf."],
    solution=_leaf_auc_solution,
)  # fmt: skip

CHANGES = ["halves", "stays the same", "doubles"]

doubled = Exercise(
    id="doubled",
    title="Double every price",
    question="A slip in a spreadsheet doubles every one of a model's predictions. Actual spending is unchanged. What "
    "happens to the lift of the top fifth (`doubled_lift`), and to the balance (`doubled_balance`)?",
    parts=[
        Part("doubled_lift", Choice(CHANGES), lambda g: "stays the same", "What are predictions used for in a lift?", [
            Mistake("averages_predictions", "Lift averages actual spending, not predictions.", lambda g: "doubles"),
            Mistake("divides_by_predictions", "Lift does not divide by the predictions.", lambda g: "halves"),
        ]),
        Part("doubled_balance", Choice(CHANGES), lambda g: "doubles", "Write balance as a fraction.", [
            Mistake("ranking_only", "Balance depends on the size of predictions, not on their order.",
                    lambda g: "stays the same"),
            Mistake("upside_down", "That has the actual total on top of the fraction.", lambda g: "halves"),
        ]),
    ],
    hints=["Does doubling change who is in the top fifth?", "Balance is the predicted total over the actual total."],
    solution=f"The same people are in the top fifth, so lift {final('stays the same')}. The predicted total is twice "
    f"what it was, so balance {final('doubles')}. Lift, like AUC, cannot see that every price is wrong: check both.",
)  # fmt: skip
