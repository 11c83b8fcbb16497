"""A leaf's rate is its claims over its exposure."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.reference.claim_frequency import rate


def _draw_policies(random: Random) -> Data | None:
    months = [12, *random.choices([3, 6, 9, 12], k=5)]
    claims = random.choice([[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 2]])
    random.shuffle(months)
    random.shuffle(claims)
    if sum(months) == 12 * sum(claims):
        return None
    return {"months": months, "claims": claims, "new_months": random.choice([3, 4, 6, 8, 9])}


@exercise(
    "The rate of a leaf",
    minutes=4,
    data={"months": [12, 12, 6, 12, 3, 9, 6], "claims": [0, 1, 1, 0, 0, 0, 0], "new_months": 9},
)
@exercise("Your leaf's rate", id="own_rate", minutes=4, draw=_draw_policies)
def leaf_rate(ask: Ask, months: list[int], claims: list[int], new_months: int) -> None:
    exposure, new_exposure = np.array(months) / 12, new_months / 12
    yearly = rate(claims, exposure)
    expected = yearly * new_exposure
    ask.question(
        "A leaf of a claim-frequency tree holds these policies."
        + table({"months in force": months, "claims": claims}, sideways=True)
        + f"Find the leaf's rate, in claims a year (`{ask.id}_yearly`). A new policy in this leaf will be in force "
        f"for {new_months} months. Find its expected number of claims (`{ask.id}_expected`), and the Poisson "
        f"probability that it has no claim (`{ask.id}_no_claim`)."
    )

    first = ask.number(f"{ask.id}_yearly", yearly, "Divide the total claims by the total exposure in years.")
    first.mistake("per_policy", np.mean(claims), "You divided by the number of policies. Divide by the exposure.")
    first.mistake(
        "mean_of_rates",
        np.mean(claims / exposure),
        "You averaged the policies' own rates. Add the claims, add the exposures, and divide once.",
    )
    first.mistake("per_month", yearly / 12, "You found the claims a month. Change the months to years first.")
    first.mistake("upside_down", 1 / yearly, "You divided the exposure by the claims. Divide the other way round.")

    second = ask.number(f"{ask.id}_expected", expected, "Multiply the rate by the new policy's exposure in years.")
    second.follows("r * e", r=first, e=new_exposure)
    second.mistake("whole_year", yearly, "You gave the claims of a whole year. Multiply by this policy's exposure.")
    second.mistake("months", yearly * new_months, "You multiplied by months. Change the months to years first.")
    second.mistake("divided", yearly / new_exposure, "You divided the rate by the exposure. Multiply them.")

    third = ask.number(f"{ask.id}_no_claim", np.exp(-expected), "Put y = 0 into the Poisson formula.")
    third.follows("np.exp(-mu)", mu=second)
    third.mistake(
        "one_minus_mean", 1 - expected, "You took the expected claims from 1. Use the Poisson formula with y = 0."
    )
    third.mistake("whole_year", np.exp(-yearly), "You used the yearly rate as the mean. Use the expected claims.")
    third.mistake("some_claim", 1 - np.exp(-expected), "You found the chance of at least one claim. Take it from 1.")

    ask.hints(
        "Write each policy's exposure in years under the table. Three months are 0.25 years.",
        "The rate is total claims over total exposure. Expected claims are exposure times rate.",
        "With y = 0, both $\\mu^y$ and $y!$ are 1. See what remains of $e^{-\\mu} \\mu^y / y!$.",
    )
    ask.solution(
        f"The exposure is {sum(months)} months, which is {num(exposure.sum())} years. There are {sum(claims)} claims, "
        f"so the rate is {sum(claims)} / {num(exposure.sum())} = {final(yearly)}.",
        f"The new policy expects the rate times {new_months}/12 years, which is $\\mu$ = {final(expected)} claims.",
        f"The probability of no claim is $e^{{-\\mu}}$ = {final(np.exp(-expected))}.",
    )
