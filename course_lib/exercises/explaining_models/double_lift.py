"""Comparing two sets of prices where they disagree."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.reference.explaining_models import double_lift_groups

NAMES = np.array(list("ABCDEF"))


def _draw_policies(random: Random) -> Data | None:
    old = random.sample(range(100, 900, 100), 6)
    new = [price * tenths // 10 for price, tenths in zip(old, random.sample(range(6, 16), 6), strict=True)]
    if sum(new) != sum(old):
        return None
    return {"old": old, "new": new, "actual": [10 * round(price * random.uniform(0.03, 0.17)) for price in new]}


@exercise(
    "A double lift table",
    minutes=5,
    data={
        "old": [200, 500, 100, 400, 300, 500],
        "new": [280, 400, 150, 480, 210, 480],
        "actual": [400, 300, 0, 580, 250, 470],
    },
)
@exercise("Your double lift table", id="own_double_lift", minutes=5, draw=_draw_policies)
def double_lift(ask: Ask, old: list[int], new: list[int], actual: list[int]) -> None:
    losses, groups = np.array(actual), double_lift_groups(old, new, 2)
    ask.question(
        "Two models price the same six policies, and charge the same total."
        + table({"policy": NAMES, "old price": old, "new price": new, "actual loss": actual}, sideways=True),
        "Sort the policies by new price / old price, and cut them into two groups of three. For each group, divide its "
        "total actual loss by its total price. List the two results, with the group of low ratios first, for the old "
        f"prices (`{ask.id}_old`) and for the new prices (`{ask.id}_new`).",
    )

    def compare(name: str, price: np.ndarray) -> None:
        def sorted_by(key: ArrayLike) -> np.ndarray:
            return np.array([losses[rows].sum() / price[rows].sum() for rows in double_lift_groups(np.ones(6), key, 2)])

        ratios = sorted_by(np.divide(new, old))
        step = "Find the six ratios of the prices first. Then add up the losses and the prices within each group."
        part = ask.answer(f"{ask.id}_{name}", ListOf(Number()), ratios, step, "a list of two numbers")
        part.mistake("sorted_by_new", sorted_by(new), "You sorted by the new price. Sort by the ratio of the prices.")
        part.mistake("sorted_by_old", sorted_by(old), "You sorted by the old price. Sort by the ratio of the prices.")
        part.mistake("high_first", ratios[::-1], "You put the group of high ratios first. Put it second.")
        part.mistake(
            "upside_down", 1 / ratios, "You divided the prices by the losses. Divide the losses by the prices."
        )
        each = [np.mean(losses[rows] / price[rows]) for rows in groups]
        part.mistake("mean_of_ratios", each, "You divided policy by policy. Add up each group first, and divide once.")
        totals = " and ".join(f"{losses[rows].sum()} / {price[rows].sum()}" for rows in groups)
        ask.solution(f"For the {name} prices, {totals} give {final(ratios)}.")

    ask.hints(
        "Work out new price / old price for each policy. The three lowest make the first group.",
        "Both models use the same two groups and the same losses. Only the prices differ.",
    )
    ask.solution(
        f"The ratios are {listed(np.divide(new, old))}. The low group is {listed(NAMES[groups[0]])}, and the high "
        f"group is {listed(NAMES[groups[1]])}."
    )
    compare("old", np.array(old))
    compare("new", np.array(new))
    ask.solution("The model whose results are nearer to 1 does better on these policies.")
