"""Partial dependence and ICE curves by hand, and the impossible rows that they can rest on."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.recurring.explanations import (
    cost_tree,
    dependence_mistakes,
    draw_tree_and_drivers,
    predictor,
    tree_and_drivers_text,
)
from course_lib.reference.explaining_models import ice_curves
from course_lib.tree import Split

FIVE_DRIVERS = {
    "tree": cost_tree(30, [8, 14], [7, 17, 4, 9]),
    "age": [21, 28, 37, 45, 63],
    "miles": [6, 16, 11, 9, 19],
}


@exercise("Partial dependence by hand", minutes=5, data=FIVE_DRIVERS)
@exercise("Your partial dependence", id="own_dependence", minutes=5, draw=draw_tree_and_drivers)
def dependence(ask: Ask, tree: Split, age: list[int], miles: list[int]) -> None:
    X, young, old = np.column_stack([age, miles]), 20, 50
    at_young, at_old = ice_curves(predictor(tree), X, 0, [young, old]).T
    ask.question(
        tree_and_drivers_text(tree, age, miles),
        f"Give every driver the age {young}, and list the five predictions in the table's order (`{ask.id}_rows`). "
        f"Then find the partial dependence on age at {young} (`{ask.id}_young`) and at {old} (`{ask.id}_old`). "
        "Answer in hundreds of dollars, as the tree does.",
    )

    step = "Change only the age. Each driver keeps their own miles."
    rows = ask.answer(f"{ask.id}_rows", ListOf(Number()), at_young, step, "a list of five numbers")
    rows.mistake("ages_unchanged", predictor(tree)(X), "You kept the drivers' real ages. Replace every age first.")
    rows.mistake("wrong_branch", at_old, "You went to `false` at the root. An age that passes `<=` goes to `true`.")
    step = "Give all five drivers that age, predict for each, and take the mean."
    first = ask.number(f"{ask.id}_young", at_young.mean(), step)
    first.mistakes(dependence_mistakes(tree, X, young))
    first.follows("np.mean(rows)", rows=rows)
    ask.number(f"{ask.id}_old", at_old.mean(), step).mistakes(dependence_mistakes(tree, X, old))

    ask.hints(
        "When all five drivers have the same age, they all take the same branch at the root.",
        "The two branches have different thresholds for miles. Send all five drivers down again for the second age.",
    )
    ask.solution(
        f"At age {young}, every driver goes to the `true` side, and the miles choose the leaf. The predictions are "
        f"{final(at_young)}. Their mean is {num(at_young.sum())} / 5 = {final(at_young.mean())}.",
        f"At age {old}, every driver goes to the `false` side. The predictions are {listed(at_old)}. Their mean is "
        f"{num(at_old.sum())} / 5 = {final(at_old.mean())}.",
    )


def _draw_curves(random: Random) -> Data:
    starts = random.sample(range(10, 40), 4)
    curves = [[start, start - random.randint(1, 8), start + random.randint(-7, 9)] for start in starts]
    return {"curves": curves, "chosen": random.randrange(4)}


@exercise(
    "From ICE curves to partial dependence",
    minutes=3,
    data={"curves": [[14, 8, 9], [20, 9, 13], [9, 7, 7], [17, 12, 19]], "chosen": 1},
)
@exercise("Your ICE curves", id="own_ice", minutes=3, draw=_draw_curves)
def ice(ask: Ask, curves: list[list[int]], chosen: int) -> None:
    values, name = np.array(curves), "ABCD"[chosen]
    means, curve = values.mean(axis=0), values[chosen]
    later, changes = curve[1:], curve[1:] - curve[0]
    ask.question(
        "The data has four drivers. The table shows what a model predicts for each driver at three ages, when the "
        "driver's other features stay as they are. So each row of the table is an ICE curve."
        + table({"driver": "ABCD", "age 20": values[:, 0], "age 40": values[:, 1], "age 60": values[:, 2]}),
        f"List the partial dependence at ages 20, 40 and 60 (`{ask.id}_mean`). Then centre the ICE curve of "
        f"driver {name} at age 20. List its values at ages 40 and 60 only (`{ask.id}_centred`).",
    )

    note = "a list of three numbers"
    mean = ask.answer(f"{ask.id}_mean", ListOf(Number()), means, "At each age, average the four drivers.", note)
    mean.mistake("along_rows", values.mean(axis=1), "You averaged each driver over the ages. Average each column.")
    mean.mistake("total", values.sum(axis=0), "You added the predictions. Now divide by the number of drivers.")
    step = "Subtract the driver's own prediction at age 20 from the driver's predictions at ages 40 and 60."
    centred = ask.answer(
        f"{ask.id}_centred", ListOf(Number()), changes, step, "a list of two numbers: age 40, then age 60"
    )
    centred.mistake(
        "from_mean_curve", later - means[1:], "You subtracted the mean curve. Subtract the curve's own start."
    )
    centred.mistake("from_own_mean", later - curve.mean(), "You subtracted the curve's mean. Subtract its first value.")
    centred.mistake("sign_reversed", -changes, "You subtracted the wrong way round. A fall must be negative.")
    neighbours = np.diff(curve)
    centred.mistake("from_previous", neighbours, "You subtracted the previous value. Always subtract the first value.")
    centred.mistake("with_zero", [0, *changes], "You included the 0 at age 20. Leave it out of this list.")

    ask.hints("Partial dependence is the mean of the ICE curves.", "A centred curve always starts at 0.")
    ask.solution(
        f"The columns add to {listed(values.sum(axis=0))}. Divide each by 4 to get {final(means)}.",
        f"Driver {name} has the curve {listed(curve)}. Subtract {curve[0]} from each value. That leaves 0 at age 20, "
        f"and {final(changes)} at ages 40 and 60.",
    )


def _draw_licences(random: Random) -> Data:
    at, possible = random.randint(23, 32), random.choice([2, 3, 5, 6])
    years = [at - 18, *random.sample(range(at - 18), possible - 1), *random.sample(range(at - 17, 45), 8 - possible)]
    return {"licence": random.sample(years, 8), "at": at, "extra": 40 * random.randint(2, 15)}


@exercise("Rows that cannot exist", minutes=3, data={"licence": [1, 12, 6, 30, 3, 22, 41, 9], "at": 24, "extra": 240})
@exercise("Your impossible rows", id="own_impossible", minutes=3, draw=_draw_licences)
def impossible(ask: Ask, licence: list[int], at: int, extra: int) -> None:
    years, n, most = np.array(licence), len(licence), at - 18
    count = int(np.sum(years > most))
    ask.question(
        f"A data set has {n} drivers, who have held a licence for {listed(licence)} years. A driver can get a licence "
        f"at age 18, and not before. To find the partial dependence on age at {at}, you give every driver that age. "
        f"How many of the {n} new rows are impossible (`{ask.id}_count`)?",
        "Two models give the same prediction for every possible row. For every impossible row, the second model "
        f"predicts {extra} dollars more than the first. By how many dollars do their partial dependences at age {at} "
        f"differ (`{ask.id}_gap`)?",
    )

    rows = ask.count(f"{ask.id}_count", count, "Find the most years of licence that a driver of this age can have.")
    rows.mistake(
        "limit_counted", np.sum(years >= most), "You counted a driver licensed at exactly 18. That is allowed."
    )
    rows.mistake("counts_possible", n - count, "You counted the possible rows. Count the others.")
    rows.mistake("against_age", np.sum(years > at), "You compared the years with the age. Take 18 from the age first.")
    gap = ask.number(f"{ask.id}_gap", extra * count / n, "Partial dependence is a mean over all the new rows.")
    gap.mistake("no_gap", 0, "You left the impossible rows out. Partial dependence averages them with the others.")
    gap.mistake("whole_gap", extra, "You gave the gap for one impossible row. Average the gaps of all the rows.")
    gap.mistake("total", extra * count, "You added the gaps. Now divide by the number of rows.")
    gap.follows("extra * count / n", count=rows, extra=extra, n=n)

    ask.hints(
        "A driver aged 20 can have held a licence for at most 2 years. What is the limit here?",
        "On each possible row the models differ by 0. Take the mean of the differences over all the rows.",
    )
    ask.solution(
        f"At age {at}, a driver has held a licence for at most {at} − 18 = {most} years. The rows with "
        f"{listed(years[years > most])} years are impossible, so the count is {final(count)}.",
        f"The models differ by {extra} on those rows and by 0 on the others. The mean difference is "
        f"{extra} × {count} / {n} = {final(extra * count / n)}. No real row can tell us which model is better.",
    )
