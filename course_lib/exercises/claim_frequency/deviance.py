"""Poisson deviance: of a row, of a node, and as a function."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.claim_frequency.portfolios import portfolios
from course_lib.exercises.recurring.inputs import uniform
from course_lib.reference.claim_frequency import deviance, node_deviance, rate, row_deviances

FORMULA = (
    "For $y$ actual and $\\mu$ expected claims, the Poisson deviance is $2\\,[\\,y \\ln(y/\\mu) - (y - \\mu)\\,]$."
)
HALVED = "You left out the factor 2. Multiply the whole bracket by 2."
BASE_10 = "You used logarithms to base 10. Use the natural logarithm, ln."
SQUARED = "You found the squared error. Use the formula for the Poisson deviance."
ZEROS_SKIPPED = "You gave no cost to a row without claims. Only its logarithm term is 0, so keep the other term."
LOG_TERM_ONLY = "You left out the term y - μ. Subtract it inside the bracket."


def _log_terms(y: np.ndarray, mu: np.ndarray) -> np.ndarray:
    """y ln(y / mu) for each row."""
    return row_deviances(y, mu) / 2 + (y - mu)


@exercise("Three misses", minutes=5, data={"claims": [0, 3, 22], "expected": [1.5, 1, 20]})
def three_misses(ask: Ask, claims: list[int], expected: list[float]) -> None:
    y, mu = np.array(claims), np.array(expected)
    costs, logs = row_deviances(y, mu), _log_terms(y, mu)
    ask.question(
        "A model predicted the number of claims in three groups of policies."
        + table({"actual claims": claims, "expected claims": expected}, sideways=True)
        + "Find the Poisson deviance of each group, in the order of the table (`three_misses`).",
        FORMULA,
    )
    step = "For each group, work out 2 [y ln(y / μ) - (y - μ)]."
    answer = ask.answer("three_misses", ListOf(Number()), costs, step, "a list of three numbers")
    answer.mistake("zeros_skipped", np.where(y > 0, costs, 0), ZEROS_SKIPPED)
    answer.mistake("halved", costs / 2, HALVED)
    answer.mistake("log_term_only", 2 * logs, LOG_TERM_ONLY)
    answer.mistake("base_10", 2 * (logs / np.log(10) - (y - mu)), BASE_10)
    answer.mistake("squared_error", (y - mu) ** 2, SQUARED)
    answer.mistake(
        "approximation", (y - mu) ** 2 / mu, "You used the approximation (y - μ)² / μ. Use the formula with ln."
    )
    ask.hints(
        "The actual claims are y, and the expected claims are μ. No deviance can be negative.",
        "Where y is 0, count y ln(y / μ) as 0. The term y - μ is still there.",
    )
    ask.solution(
        "Work out the two terms for each group. Subtract the second from the first, and double the result."
        + table({"y": y, "μ": mu, "y ln(y / μ)": logs, "y - μ": y - mu})
        + f"The deviances are {final(costs)}. The last two groups are both missed by 2 claims. That miss costs "
        "much more where few claims were expected."
    )


def _draw_node(random: Random) -> Data:
    claims = [0, random.randint(1, 4), random.randint(3, 9)]
    random.shuffle(claims)
    return {"exposure": random.sample([5, 10, 15, 20, 25, 30, 40], 3), "claims": claims}


@exercise("The impurity of your node", minutes=6, draw=_draw_node)
def own_deviance(ask: Ask, exposure: list[int], claims: list[int]) -> None:
    y, yearly = np.array(claims), rate(claims, exposure)
    mu, total = yearly * np.array(exposure), node_deviance(claims, exposure)
    costs = row_deviances(y, mu)
    ask.question(
        "A node of a Poisson tree holds three rows. It predicts one rate, which is fitted to these rows."
        + table({"exposure (years)": exposure, "claims": claims}, sideways=True)
        + "Find the expected claims of each row (`own_deviance_expected`), and the node's total Poisson deviance "
        "(`own_deviance_total`).",
        FORMULA,
    )

    step = "Find the node's rate, and multiply it by each exposure."
    first = ask.answer("own_deviance_expected", ListOf(Number()), mu, step, "a list of three numbers")
    first.mistake("shared_equally", [y.mean()] * 3, "You shared the claims equally. Share them by exposure.")
    first.mistake("rates", [yearly] * 3, "You gave the rate. Multiply it by each row's exposure.")
    first.mistake(
        "mean_of_rates",
        np.mean(y / exposure) * np.array(exposure),
        "You averaged the rows' own rates. The node's rate is total claims over total exposure.",
    )

    second = ask.number("own_deviance_total", total, "Add 2 [y ln(y / μ) - (y - μ)] over all three rows.")
    second.follows("2 * np.sum(y * np.log(np.maximum(y, 1) / mu) - (y - mu))", mu=first, y=claims)
    second.mistake("zeros_skipped", costs[y > 0].sum(), ZEROS_SKIPPED)
    second.mistake("halved", total / 2, HALVED)
    second.mistake("base_10", total / np.log(10), BASE_10)
    second.mistake("mean_not_sum", total / 3, "You divided by the number of rows. Give the sum.")
    second.mistake("squared_error", np.sum((y - mu) ** 2), SQUARED)

    ask.hints(
        "The three expected counts must add up to the actual number of claims.",
        "A row with no claims has deviance 2μ. Keep at least five digits of each logarithm.",
    )
    ask.solution(
        f"The rate is {y.sum()} / {sum(exposure)} = {num(yearly)}. Multiply it by each exposure to get {final(mu)}.",
        f"The rows' deviances, 2 [y ln(y / μ) - (y - μ)], are {listed(costs)}. They add up to {final(total)}.",
    )


@exercise("Write the Poisson deviance", minutes=6)
def write_deviance(ask: Ask) -> None:
    ask.question(
        "Write `poisson_deviance(claims, exposure, rates)`. The three arrays have one item for each row, and there is "
        "at least one row. `claims` holds whole numbers, which may be 0. `exposure` holds positive numbers of years. "
        "`rates` holds the model's positive rates, in claims a year.",
        "Return the Poisson deviance of the claim counts, added over all the rows.",
        FORMULA + " Count $0 \\ln 0$ as 0.",
    )
    step = "Find each row's expected claims. Then print each row's deviance, and compare it with one worked by hand."
    function = ask.function("poisson_deviance", _deviance_of_rates, step)

    def arrays(claims: list[int], exposure: list[float], rates: list[float]) -> Data:
        return {"claims": np.array(claims), "exposure": np.array(exposure), "rates": np.array(rates)}

    function.example("one row", **arrays([8], [1.0], [2.0]))
    function.example("several exposures", **arrays([1, 4, 2], [0.5, 10, 4], [0.4, 0.3, 0.25]))
    function.example("rows with no claims", **arrays([0, 2, 0], [1, 0.5, 0.25], [0.2, 0.8, 0.4]))
    for kind, (claims, exposure) in portfolios(ask.random).items():
        function.hidden(kind, claims=claims, exposure=exposure, rates=uniform(ask.random, len(claims), 0.02, 0.9))
    claims, exposure = np.array(ask.random.sample(range(1, 20), 3)), np.array([0.25, 1, 4])
    function.hidden("a perfect fit", claims=claims, exposure=exposure, rates=claims / exposure)
    function.hidden("a nearly perfect fit", claims=claims, exposure=exposure, rates=1.02 * claims / exposure)

    @function.mistake("zeros_skipped", ZEROS_SKIPPED)
    def zeros_skipped(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return deviance(claims[claims > 0], (exposure * rates)[claims > 0])

    @function.mistake("no_exposure", "You compared the claims with the rates. Multiply each rate by its exposure.")
    def no_exposure(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return deviance(claims, rates)

    @function.mistake("log_of_zero", "You took the logarithm of 0. Use the logarithm only in rows that have claims.")
    def log_of_zero(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return _deviance_of_rates(claims, exposure, rates) if claims.all() else np.nan

    @function.mistake("log_term_only", LOG_TERM_ONLY)
    def log_term_only(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return 2 * _log_terms(claims, exposure * rates).sum()

    @function.mistake("halved", HALVED)
    def halved(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return _deviance_of_rates(claims, exposure, rates) / 2

    @function.mistake("mean_not_sum", "You averaged the rows' deviances. Add them.")
    def mean_not_sum(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
        return _deviance_of_rates(claims, exposure, rates) / len(claims)

    ask.hints(
        "Begin with `expected = exposure * rates`. Then treat the two terms of the formula separately.",
        "`some = claims > 0` marks the rows that have claims, and `claims[some]` selects them. Add the logarithm "
        "term over those rows only. Add the other term over all the rows.",
    )
    ask.solution(
        "Exposure turns each rate into expected claims. The logarithm term is 0 in a row with no claims, so we leave "
        "those rows out of that sum. They stay in the sum of actual minus expected claims."
    )


def _deviance_of_rates(claims: np.ndarray, exposure: np.ndarray, rates: np.ndarray) -> float:
    return deviance(claims, exposure * rates)
