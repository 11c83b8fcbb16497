"""Judging prices: lift for their order, and balance for their size."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.insurance_capstone.wording import DIGITS, LIFT
from course_lib.exercises.recurring.inputs import NEAR, rescaled, shuffled, uniform
from course_lib.exercises.recurring.lift import (
    BOTTOM,
    PREDICTED_MEANS,
    SHARE,
    SORTED_BY_ACTUAL,
    lift_mistakes,
    ranked_spending,
)
from course_lib.reference.impurity import mean


def top_lift(predicted: ArrayLike, actual: ArrayLike, m: int) -> float:
    spending = np.asarray(actual)
    return float(spending[np.argsort(predicted)[-m:]].mean() / spending.mean())


@exercise("Double every price", minutes=2)
def doubled(ask: Ask) -> None:
    same = dict.fromkeys(["same", "unchanged", "no change", "does not change", "nothing"], "stays the same")
    changes = Choice(["halves", "stays the same", "doubles"], same | {"halved": "halves", "doubled": "doubles"})
    ask.question(
        "An error in a spreadsheet doubles every one of a model's predictions. Actual spending is unchanged. What "
        "happens to the lift of the top fifth (`doubled_lift`), and to the balance (`doubled_balance`)?",
        LIFT,
    )
    lift = ask.answer("doubled_lift", changes, "stays the same", "What are predictions used for in a lift?")
    lift.mistake(
        "averages_predictions",
        "doubles",
        "You made the lift grow with the predictions. Use them only to choose the rows.",
    )
    lift.mistake(
        "divides_by_predictions",
        "halves",
        "You divided by the predictions. Divide by the mean actual spending of all rows.",
    )
    balance = ask.answer("doubled_balance", changes, "doubles", "Write balance as a fraction.")
    balance.mistake(
        "ranking_only",
        "stays the same",
        "You treated balance as a measure of order. Write it as a fraction of two totals.",
    )
    balance.mistake(
        "upside_down", "halves", "You put the actual total on top of the fraction. Put the predicted total on top."
    )
    ask.hints("Does doubling change who is in the top fifth?", "Balance is the predicted total over the actual total.")
    ask.solution(
        f"The same people are in the top fifth, so lift {final(lift.value)}. The predicted total is twice what it "
        f"was, so balance {final(balance.value)}. Lift cannot show that every price is too high, so check both."
    )


def _draw_prices(random: Random) -> Data | None:
    predicted = random.sample(range(40, 260, 10), 10)
    actual = random.sample([0, 0, *random.choices(range(10, 130, 10), k=6), *random.sample(range(200, 510, 10), 2)], 10)
    plausible = sum(actual) % 100 == 0 and top_lift(predicted, actual, 2) > 1
    return {"predicted": predicted, "actual": actual} if plausible else None


@exercise("Lift and balance", minutes=4, draw=_draw_prices)
def own_lift(ask: Ask, predicted: list[int], actual: list[int]) -> None:
    highest, their_bills = sorted(predicted)[-2:], ranked_spending(predicted, actual)[-2:]
    top_mean, overall = mean(their_bills), mean(actual)
    charged, spent, of_top_only = sum(predicted), sum(actual), sum(highest) / sum(their_bills)
    ask.question(
        "Here are predicted and actual spending for ten test rows, in dollars."
        + table({"Predicted": predicted, "Actual": actual}, sideways=True)
        + "Set `own_lift_top` to the lift of the top fifth, and `own_lift_balance` to the balance.",
        f"{LIFT} {DIGITS}",
    )
    step = "Choose two rows by their predictions, then use only actual spending."
    lift = ask.number("own_lift_top", top_mean / overall, step)
    lift.mistakes(lift_mistakes(predicted, actual, len(highest)), without=["bottom"])
    balance = ask.number("own_lift_balance", charged / spent, "Add up each line of the table, over all ten rows.")
    balance.mistake("upside_down", 1 / balance.value, "You divided actual by predicted. Divide the other way round.")
    balance.mistake("top_only", of_top_only, "You used only the top fifth. Use every row for the balance.")
    ask.hints(
        "The top fifth of ten rows is the two with the highest predictions.",
        "Lift is their mean actual spending over the mean actual spending of all the rows.",
    )
    ask.solution(
        f"The two highest predictions are {listed(highest)}. Those rows spent {listed(their_bills)}, a mean of "
        f"{num(top_mean)}, against {num(overall)} for all ten: a lift of {final(lift.value)}. "
        f"The balance is {charged}/{spent} = {final(balance.value)}."
    )


def _priced_rows(random: Random, count: int, zeros: int = 0) -> Data:
    """The bills are skewed, and only the zeros repeat."""
    bills = np.concatenate([np.zeros(zeros), uniform(random, count - zeros) ** 2])
    return {"predicted": uniform(random, count, 20, 600), "actual": shuffled(random, bills)}


@exercise("The lift of the top rows", minutes=6)
def write_lift(ask: Ask) -> None:
    ask.question("""
Write `top_lift(predicted, actual, m)`. The two arrays hold each row's predicted and actual spending. Return the lift
of the `m` rows with the highest predictions: their mean actual spending, over the mean actual spending of all rows.
Predictions can be negative, but no two are equal. Spending is never negative, and some row has spending. `m` is
between 1 and the number of rows.
""")
    function = ask.function("top_lift", top_lift, "Choose the rows by `predicted`, then use only `actual`.")
    function.example("the top row", predicted=np.array([50, 200, 90]), actual=np.array([0, 60, 120]), m=1)
    function.example("the top half", predicted=np.array([80, 20, 60, 40]), actual=np.array([100, 0, 50, 90]), m=2)
    function.example("all the rows", predicted=np.array([30, 10]), actual=np.array([5, 45]), m=2)
    random = ask.random
    function.hidden("the top fifth", **_priced_rows(random, 60), m=12)
    function.hidden("many years with no spending", **_priced_rows(random, 30, zeros=16), m=20)
    function.hidden("a top group of one row", **_priced_rows(random, 12), m=1)
    function.hidden("a top group of all rows but one", **_priced_rows(random, 9), m=8)
    function.hidden("one row", **_priced_rows(random, 1), m=1)
    predicted, actual = _priced_rows(random, 10).values()
    function.hidden("whole numbers", predicted=np.argsort(predicted), actual=np.ceil(actual).astype(int), m=3)
    function.hidden("predictions that nearly tie", predicted=100 + NEAR**2 * predicted, actual=actual, m=4)
    function.hidden("perfect predictions", predicted=actual, actual=actual, m=3)
    for kind, scaled in rescaled(predicted).items():
        bills = rescaled(actual)[kind] if scaled.min() > 0 else actual  # a bill is never negative
        function.hidden(kind, predicted=scaled, actual=bills, m=3)

    @function.mistake("bottom", BOTTOM)
    def of_the_bottom(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
        return top_lift(-predicted, actual, m)

    @function.mistake("sorted_by_actual", SORTED_BY_ACTUAL)
    def sorted_by_actual(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
        return top_lift(actual, actual, m)

    @function.mistake("predicted_means", PREDICTED_MEANS)
    def of_the_predictions(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
        return top_lift(predicted, predicted, m)

    @function.mistake("share", SHARE)
    def share_of_spending(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
        return top_lift(predicted, actual, m) * m / len(actual)

    ask.hints(
        "`np.argsort(predicted)` gives the rows' positions, from the lowest prediction to the highest.",
        "Take the last `m` of those positions, and use them to index `actual`.",
    )
    ask.solution(
        "The predictions put the rows in order and do nothing else. Take the last `m` positions in that order, "
        "average the actual spending there, and divide by the overall mean."
    )
