"""One round of boosting for counts."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table


def _draw_leaf(random: Random) -> Data | None:
    exposure = random.sample([50, 100, 150, 200, 300], 2)
    rates = [each / 100 for each in random.sample(range(6, 26, 2), 2)]
    expected = np.multiply(exposure, rates)
    claims = [round(each * random.uniform(0.3, 2.0)) for each in expected]
    if abs(sum(claims) / expected.sum() - 1) < 0.35:
        return None
    return {"exposure": exposure, "rates": rates, "claims": claims, "learning_rate": random.choice([0.3, 0.4, 0.5])}


@exercise(
    "One round for counts",
    minutes=5,
    data={"exposure": [100, 50], "rates": [0.08, 0.24], "claims": [15, 17], "learning_rate": 0.5},
)
@exercise("Your round for counts", id="own_round", minutes=5, draw=_draw_leaf)
def count_round(ask: Ask, exposure: list[int], rates: list[float], claims: list[int], learning_rate: float) -> None:
    old, each_expected = np.array(rates), np.multiply(exposure, rates)
    actual, expected = sum(claims), each_expected.sum()
    value = (actual - expected) / expected
    factor = np.exp(learning_rate * value)
    ask.question(
        f"A Poisson booster works on the logarithm of the rate, with learning rate {learning_rate}. "
        "One leaf of its next tree holds exactly these two rows."
        + table({"exposure (years)": exposure, "current rate": rates, "actual claims": claims})
        + f"Find the leaf's expected claims under the current model (`{ask.id}_expected`). Find its leaf value, "
        f"(actual - expected) / expected (`{ask.id}_value`). Give the two rows' rates after the round "
        f"(`{ask.id}_rates`)."
    )

    first = ask.number(f"{ask.id}_expected", expected, "Multiply each row's rate by its exposure, and add.")
    first.mistake("mean_rate", old.mean() * sum(exposure), "You averaged the rates. Give each its own exposure.")
    first.mistake("no_exposure", old.sum(), "You added the rates. Multiply each by its exposure first.")

    second = ask.number(f"{ask.id}_value", value, "Use the leaf's total actual claims and total expected claims.")
    second.follows("actual / expected - 1", expected=first, actual=actual)
    second.mistake("ratio", value + 1, "You divided actual by expected. Subtract the expected claims first.")
    second.mistake("sign_reversed", -value, "You subtracted actual from expected. Subtract the other way round.")
    second.mistake("over_actual", (actual - expected) / actual, "You divided by the actual claims. Use the expected.")
    second.mistake(
        "mean_of_rows", np.mean(claims / each_expected) - 1, "You averaged a value for each row. Use the leaf's totals."
    )

    step = "Shrink the leaf value, and add it to the logarithm of each rate."
    third = ask.answer(f"{ask.id}_rates", ListOf(Number()), old * factor, step, "a list of two numbers")
    third.follows("old * np.exp(nu * value)", value=second, old=rates, nu=learning_rate)
    third.mistake("added", old + learning_rate * value, "You added the step to the rates. Add it to their logarithms.")
    third.mistake("no_shrinkage", old * np.exp(value), "You used the whole leaf value. Apply the learning rate.")
    third.mistake(
        "no_exp", old * (1 + learning_rate * value), "You multiplied by 1 plus the step. Use exp of the step."
    )

    ask.hints(
        "Both rows share one leaf value. It comes from the totals of the leaf.",
        "Adding a step to ln(rate) multiplies the rate by exp(step). The step is the shrunken leaf value.",
    )
    ask.solution(
        f"The rows expect {num(each_expected[0])} and {num(each_expected[1])} claims, or {final(expected)} in all.",
        f"They had {actual} claims. The leaf value is ({actual} - {num(expected)}) / {num(expected)} = {final(value)}.",
        f"Multiply both rates by exp({learning_rate} × leaf value) = {num(factor)}. They become {final(old * factor)}.",
    )
