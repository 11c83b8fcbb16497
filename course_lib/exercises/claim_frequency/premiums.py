"""From claim counts to money: severity, pure premium and the Tweedie deviance."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.reference.claim_frequency import rate, row_deviances, tweedie_deviances


def _draw_groups(random: Random) -> Data:
    claims = [0, *random.sample(range(2, 10), 2)]
    random.shuffle(claims)
    return {
        "exposure": random.sample([10, 20, 30, 40, 50, 60], 3),
        "claims": claims,
        "amounts": [count * 100 * random.randint(8, 45) for count in claims],
    }


@exercise("Your pure premium", minutes=4, draw=_draw_groups)
def own_premium(ask: Ask, exposure: list[int], claims: list[int], amounts: list[int]) -> None:
    frequency, severity, premium = rate(claims, exposure), rate(amounts, claims), rate(amounts, exposure)
    own_severities = [amount / count for amount, count in zip(amounts, claims, strict=True) if count]
    ask.question(
        "A leaf holds three groups of policies."
        + table({"exposure (years)": exposure, "claims": claims, "total amount (dollars)": amounts})
        + "Find the leaf's yearly claim frequency (`own_premium_frequency`), its severity in dollars "
        "(`own_premium_severity`), and its pure premium in dollars a year (`own_premium_pure`)."
    )
    with_claims = np.sum(exposure, where=np.array(claims) > 0)
    dropped = "You left out the group with no claims. Its exposure counts too."

    first = ask.number("own_premium_frequency", frequency, "Divide the total claims by the total exposure.")
    first.mistake("zeros_dropped", sum(claims) / with_claims, dropped)
    first.mistake(
        "mean_of_rates", np.divide(claims, exposure).mean(), "You averaged the groups' rates. Use the totals."
    )

    second = ask.number("own_premium_severity", severity, "Severity is the mean amount of one claim.")
    second.mistake("unweighted", np.mean(own_severities), "You averaged the groups' severities. Use the totals.")
    second.mistake("per_group", np.mean(amounts), "You divided by the number of groups. Divide by the claims.")
    second.mistake("per_year", premium, "You divided by the exposure. Divide by the claims.")

    third = ask.number("own_premium_pure", premium, "Combine the claims in a year with the amount of a claim.")
    third.follows("frequency * severity", frequency=first, severity=second)
    third.mistake("zeros_dropped", sum(amounts) / with_claims, dropped)
    third.mistake(
        "mean_of_premiums",
        np.divide(amounts, exposure).mean(),
        "You averaged the groups' yearly costs. Use the totals.",
    )

    ask.hints(
        "Add up each of the three columns. Every answer is one total divided by another.",
        "The units tell you which totals to use: claims a year, dollars a claim, and dollars a year.",
    )
    ask.solution(
        f"The frequency is {sum(claims)} / {sum(exposure)} = {final(frequency)} claims a year.",
        f"The severity is {sum(amounts)} / {sum(claims)} = {final(severity)} dollars a claim.",
        f"Their product is the pure premium, {final(premium)} dollars a year. As a check, {sum(amounts)} / "
        f"{sum(exposure)} gives the same.",
    )


@exercise("Tweedie deviance", minutes=4, data={"amounts": [0, 800], "exposure": [0.75, 0.5], "premiums": [144, 400]})
def tweedie_rows(ask: Ask, amounts: list[int], exposure: list[float], premiums: list[int]) -> None:
    yearly = np.divide(amounts, exposure)
    unweighted = tweedie_deviances(yearly, premiums, 1.5)
    costs = unweighted * exposure
    ask.question(
        "A Tweedie model of the pure premium has power 1.5. For a response $y$ and a prediction $\\mu$, the deviance "
        "before weighting is $4 (\\sqrt y - \\sqrt \\mu)^2 / \\sqrt \\mu$."
        + table({"exposure (years)": exposure, "amount (dollars)": amounts, "prediction (dollars a year)": premiums})
        + "Find the response of each of these two policies (`tweedie_rows_responses`), and the deviance of each "
        "after weighting (`tweedie_rows_deviances`)."
    )

    step, note = "The response must have the same units as the prediction.", "a list of two numbers"
    first = ask.answer("tweedie_rows_responses", ListOf(Number()), yearly, step, note)
    first.mistake("amounts", amounts, "You gave the amounts. Change them to dollars a year.")
    first.mistake("multiplied", np.multiply(amounts, exposure), "You multiplied by the exposure. Divide by it.")

    step = "Put each response and its prediction into the formula. Then multiply by the weight."
    second = ask.answer("tweedie_rows_deviances", ListOf(Number()), costs, step, note)
    second.follows("4 * e * (np.sqrt(y) - np.sqrt(mu)) ** 2 / np.sqrt(mu)", y=first, e=exposure, mu=premiums)
    second.mistake("unweighted", unweighted, "You left out the weights. Multiply each deviance by its exposure.")
    second.mistake("zeros_skipped", costs * (yearly > 0), "You gave no cost to the policy without claims. Use y = 0.")
    second.mistake(
        "poisson", row_deviances(yearly, premiums) * exposure, "You used the Poisson deviance. Use the given formula."
    )

    ask.hints(
        "The pure premium is a yearly figure, like a claim rate. Exposure enters in the same two places.",
        "Divide each amount by its exposure to get the response. The weight is the exposure.",
    )
    ask.solution(
        f"Divide each amount by its exposure. The responses are {final(yearly)} dollars a year.",
        f"The formula gives {' and '.join(map(num, unweighted))}. Multiply by the exposures to get {final(costs)}.",
    )
