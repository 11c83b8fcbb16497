"""Using probabilities of a rare class: cut-offs, calibration and class weights."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.modern_boosting.notation import added
from course_lib.reference.modern_boosting import cheapest_cut_off, unweighted


def _draw_costs(random: Random) -> Data | None:
    false_alarm, miss = random.randrange(20, 110, 10), random.randrange(200, 950, 50)
    p = [each / 100 for each in sorted(random.sample(range(2, 46), 3)) + [random.randint(52, 70)]]
    cut_off = cheapest_cut_off(false_alarm, miss)
    if not p[0] < cut_off < p[2] or min(abs(each - cut_off) for each in p) < 0.005:
        return None
    return {"false_alarm": false_alarm, "miss": miss, "p": p}


@exercise("Which claims to check", minutes=4, data={"false_alarm": 60, "miss": 340, "p": [0.05, 0.16, 0.3, 0.6]})
@exercise("Your cut-off", id="own_cut_off", minutes=4, draw=_draw_costs)
def when_to_flag(ask: Ask, false_alarm: int, miss: int, p: list[float]) -> None:
    cut_off, chances = cheapest_cut_off(false_alarm, miss), np.array(p)
    if_flagged, if_left = false_alarm * (1 - chances), miss * chances

    def costs(at: float) -> np.ndarray:
        return np.where(chances >= at, if_flagged, if_left)

    ask.question(
        "A well-calibrated model gives the probability that a claim is fraudulent. Flagging an honest claim costs "
        f"{false_alarm} dollars. Not flagging a fraudulent claim costs {miss} dollars. A right decision costs nothing.",
        f"Claims are flagged when their probability is at least a cut-off. Give the cut-off with the least expected "
        f"cost (`{ask.id}_at`). Four claims have the probabilities {listed(p)}. Give their total expected cost with "
        f"that cut-off, in dollars (`{ask.id}_cost`).",
    )
    at = ask.number(f"{ask.id}_at", cut_off, "Find the p at which flagging and not flagging cost the same on average.")
    at.mistake("one_half", 0.5, "You used 0.5, which suits equal costs. Use the two costs.")
    at.mistake("odds", false_alarm / miss, "You divided one cost by the other, which gives odds. Give a probability.")
    at.mistake("costs_swapped", 1 - cut_off, "You swapped the two costs. An expensive miss needs a low cut-off.")

    step = "Decide each claim. Multiply the cost of being wrong by the probability of being wrong, and add."
    total = ask.number(f"{ask.id}_cost", costs(cut_off).sum(), step)
    total.follows("np.sum(np.where(p >= at, flagged, left))", at=at, p=p, flagged=if_flagged, left=if_left)
    total.mistake("one_half", costs(0.5).sum(), "You flagged only above 0.5. Use the cut-off from the costs.")
    message = "You charged every flagged claim in full. It costs something only if it is honest, so multiply by 1 - p."
    total.mistake("always_pays", np.where(chances >= cut_off, false_alarm, if_left).sum(), message)
    message = "You counted the flagged claims only. Add the expected cost of the claims that are not flagged."
    total.mistake("flagged_only", if_flagged[chances >= cut_off].sum(), message)
    ask.hints(
        "Flagging a claim is wrong with probability 1 - p. Not flagging it is wrong with probability p.",
        "Set (1 - p) × (cost of a false alarm) equal to p × (cost of a miss), and solve for p.",
    )
    decisions = ["flag" if each >= cut_off else "do not flag" for each in p]
    ask.solution(
        f"Flagging costs {false_alarm}(1 - p) on average, and not flagging costs {miss}p. They are equal at "
        f"p = {false_alarm} / {false_alarm + miss} = {final(cut_off)}."
        + table({"p": p, "cost if flagged": if_flagged, "cost if not": if_left, "decision": decisions})
        + f"The total is {added(costs(cut_off))} = {final(costs(cut_off).sum())}. As a check, each decision has the "
        "smaller cost of its line."
    )


@exercise(
    "Actual against expected",
    minutes=3,
    data={"rows": [1000, 400, 100], "predicted": [0.02, 0.1, 0.4], "ones": [32, 42, 22]},
)
def actual_to_expected(ask: Ask, rows: list[int], predicted: list[float], ones: list[int]) -> None:
    expected = np.multiply(rows, predicted)
    ratios, overall = ones / expected, sum(ones) / expected.sum()
    columns: Data = {"group": ["low", "middle", "high"], "policies": rows, "mean predicted probability": predicted}
    ask.question(
        "A model predicts whether a policy will have a claim. Its test policies are in three groups."
        + table(columns | {"policies with a claim": ones})
        + "Divide the actual number of policies with a claim by the number that the model expects. Give this ratio for "
        "each group (`actual_to_expected_groups`), and for all the policies together (`actual_to_expected_all`)."
    )
    upside_down = "You divided expected by actual. Divide actual by expected."
    step = "A group's expected number is its size times its mean predicted probability."
    groups = ask.answer("actual_to_expected_groups", ListOf(Number()), ratios, step, "a list: [low, middle, high]")
    groups.mistake("upside_down", 1 / ratios, upside_down)
    groups.mistake("shares", np.divide(ones, rows), "You gave the observed shares. Divide each by its prediction.")
    total = ask.number("actual_to_expected_all", overall, "Add the actual numbers, add the expected ones, and divide.")
    total.mistake("mean_of_ratios", ratios.mean(), "You averaged the three ratios. Divide one total by the other.")
    total.mistake("upside_down", 1 / overall, upside_down)
    ask.hints("If 50 policies each have probability 0.1, the model expects 5.", "For the whole, use the two totals.")
    ask.solution(
        f"The expected numbers are {listed(expected)}. Dividing the actual numbers by them gives {final(ratios)}.",
        f"For all the policies, {sum(ones)} / {num(expected.sum())} = {final(overall)}. The total is nearly right, but "
        "the model is not calibrated. Its low predictions are too low, and its high predictions are too high.",
    )


def _draw_weight(random: Random) -> Data:
    return {"weight": random.randint(3, 12), "shown": random.randint(30, 85) / 100, "real": random.randint(4, 25) / 100}


@exercise("Your class weight", minutes=4, draw=_draw_weight)
def own_weight(ask: Ask, weight: int, shown: float, real: float) -> None:
    p, raised = float(unweighted(shown, weight)), float(unweighted(real, 1 / weight))
    odds, real_odds = shown / (1 - shown), real / (1 - real)
    ask.question(
        f"A classifier was fitted with weight {weight} on each row with y = 1, and weight 1 on each row with y = 0. "
        "Assume that it fits the weighted data well.",
        f"It predicts {shown} for one person. Estimate that person's real probability of y = 1 (`own_weight_real`). "
        f"Another person's real probability is {real}. What will the model predict for them (`own_weight_shown`)?",
    )
    stops = "You stopped at the odds. Turn them into a probability."
    first = ask.number("own_weight_real", p, "Turn the prediction into odds, undo the weight, and convert back.")
    first.mistake("scales_probability", shown / weight, "You divided the probability by the weight. Divide the odds.")
    first.mistake("odds", odds / weight, stops)
    message = "You multiplied the odds by the weight. The model has already done that, so divide."
    first.mistake("wrong_way", float(unweighted(shown, 1 / weight)), message)
    second = ask.number("own_weight_shown", raised, "Turn the probability into odds, apply the weight, convert back.")
    message = "You multiplied the probability by the weight. Multiply the odds."
    second.mistake("scales_probability", real * weight, message)
    second.mistake("odds", real_odds * weight, stops)
    message = "You divided the odds by the weight. The weight makes the ones seem more common, so multiply."
    second.mistake("wrong_way", float(unweighted(real, weight)), message)
    ask.hints(
        "The weight multiplies the ones and leaves the zeros as they are. So it multiplies the odds.",
        "odds = p / (1 - p), and p = odds / (1 + odds).",
    )
    ask.solution(
        f"The predicted odds are {shown} / {num(1 - shown)}. Divide them by {weight} to get the real odds, "
        f"{num(odds / weight)}. The probability is odds / (1 + odds) = {final(p)}.",
        f"The other person's real odds are {real} / {num(1 - real)}. Multiply them by {weight} to get "
        f"{num(real_odds * weight)}. The model will predict odds / (1 + odds) = {final(raised)}.",
    )
