"""Exposure as a weight or as an offset, and the Poisson GLM."""

from random import Random

import numpy as np

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table

SETUPS = [
    "response claims, no weight, no offset",
    "response claims, weight exposure",
    "response claims, offset exposure",
    "response claims, offset ln(exposure)",
    "response claims / exposure, no weight, no offset",
    "response claims / exposure, weight exposure",
]
PLAIN, WEIGHTED_COUNT, RAW_OFFSET, OFFSET, PLAIN_RATE, WEIGHTED_RATE = SETUPS


@exercise("Give the exposure to the software", minutes=3)
def which_setup(ask: Ask) -> None:
    ask.question(
        "Policies have different exposures. You want a Poisson model of the yearly claim rate.",
        "Program 1 accepts weights, but no offset. Program 2 accepts an offset, which it adds to the logarithm of its "
        "prediction, but no weights. Choose the right set-up for program 1 (`which_setup_1`) and for program 2 "
        "(`which_setup_2`).",
    )
    ignored = "You left out the exposure. Choose a set-up that tells a short policy from a long one."
    unweighted = "You gave a short policy's rate as much influence as a long one's. Choose a set-up that does not."

    first = ask.answer("which_setup_1", Choice(SETUPS), WEIGHTED_RATE, "Which weighted mean is claims over exposure?")
    first.mistake("weighted_count", WEIGHTED_COUNT, "You weighted the counts. Change the response to a yearly figure.")
    first.mistake("unweighted_rate", PLAIN_RATE, unweighted)
    first.mistake("ignored", PLAIN, ignored)
    first.mistake("other_program", OFFSET, "You chose an offset. Program 1 has none, so use a weight.")

    second = ask.answer("which_setup_2", Choice(SETUPS), OFFSET, "Take the logarithm of exposure × rate.")
    second.mistake(
        "no_logarithm", RAW_OFFSET, "You added the exposure itself to a logarithm. Put it on the same scale."
    )
    second.mistake("unweighted_rate", PLAIN_RATE, unweighted)
    second.mistake("ignored", PLAIN, ignored)
    second.mistake("other_program", WEIGHTED_RATE, "You chose a weight. Program 2 has none, so use an offset.")

    ask.hints(
        "Try each set-up on one leaf. A right one must give total claims over total exposure.",
        "Doubling the exposure must double the expected claims. What does doubling add to a logarithm?",
    )
    ask.solution(
        f"Program 1 needs {final(WEIGHTED_RATE)}. The weighted mean of the rates is total claims over total exposure.",
        f"Program 2 needs {final(OFFSET)}, because ln(exposure × rate) = ln(exposure) + ln(rate).",
    )


def _draw_glm(random: Random) -> Data:
    return {
        "intercept": -random.randint(20, 32) / 10,
        "city": random.randint(2, 6) / 10,
        "per_point": random.choice([0.05, 0.08, 0.12, 0.15]),
        "points": random.randint(2, 6),
        "months": random.choice([3, 4, 6, 8, 9]),
    }


@exercise(
    "Read a Poisson GLM", minutes=4, data={"intercept": -2.6, "city": 0.5, "per_point": 0.1, "points": 4, "months": 3}
)
@exercise("Your Poisson GLM", id="own_glm", minutes=4, draw=_draw_glm)
def read_glm(ask: Ask, intercept: float, city: float, per_point: float, points: int, months: int) -> None:
    score, exposure = intercept + city + per_point * points, months / 12
    yearly = np.exp(score)
    expected = exposure * yearly
    ask.question(
        "A Poisson GLM for claim counts has a log link, and the offset ln(exposure in years). Its coefficients are:"
        + table(
            {
                "term": ["intercept", "city (1 in a city, 0 elsewhere)", "penalty points (for each point)"],
                "coefficient": [intercept, city, per_point],
            }
        )
        + f"Find the relativity of a city, which is the factor by which it multiplies the rate (`{ask.id}_city`). "
        f"A driver lives in a city and has {points} penalty points. Find this driver's yearly rate (`{ask.id}_rate`), "
        f"and the expected claims in {months} months (`{ask.id}_expected`)."
    )

    first = ask.number(f"{ask.id}_city", np.exp(city), "Adding to the logarithm of the rate multiplies the rate.")
    first.mistake("coefficient", city, "You gave the coefficient. It is on the log scale, so undo the logarithm.")
    first.mistake("one_plus", 1 + city, "You added 1 to the coefficient, which is only an approximation. Use exp.")
    first.mistake("with_intercept", np.exp(intercept + city), "You included the intercept. Use the one coefficient.")

    second = ask.number(f"{ask.id}_rate", yearly, "Add all the terms on the log scale, and then take exp.")
    second.follows("city * np.exp(rest)", city=first, rest=score - city)
    second.mistake("log_scale", score, "You stopped at the logarithm of the rate. Take exp of it.")
    second.mistake(
        "one_point", np.exp(intercept + city + per_point), "You counted one point. Multiply by the number of points."
    )
    second.mistake(
        "factors_added",
        np.exp([intercept, city, per_point * points]).sum(),
        "You took exp of each term and added the results. Multiply them.",
    )

    third = ask.number(f"{ask.id}_expected", expected, "The offset multiplies the rate by the exposure in years.")
    third.follows("r * e", r=second, e=exposure)
    third.mistake("no_offset", yearly, "You gave the claims of a whole year. Allow for the exposure.")
    third.mistake("no_logarithm", np.exp(score + exposure), "You added the exposure itself. Add its logarithm.")
    third.mistake("months", yearly * months, "You multiplied by months. Change the months to years first.")

    ask.hints(
        "The intercept and the other terms add up to the logarithm of the yearly rate.",
        "exp(a + b) = exp(a) × exp(b), and exp(ln(exposure)) is the exposure.",
    )
    ask.solution(
        f"A city adds {city} to the logarithm, so it multiplies the rate by exp({city}) = {final(np.exp(city))}.",
        f"The logarithm of the driver's rate is {intercept} + {city} + {points} × {per_point} = {num(score)}. "
        f"So the rate is exp({num(score)}) = {final(yearly)}.",
        f"Multiply the rate by {months}/12 years to get {final(expected)} expected claims.",
    )
