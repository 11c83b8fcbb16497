"""Shrinking a leaf's rate towards the portfolio's, and restoring the balance afterwards."""

from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.exercises.claim_frequency.portfolios import portfolios
from course_lib.reference.claim_frequency import rate, shrunken_rate


def _draw_leaf(random: Random) -> Data | None:
    claims, exposure = random.randint(2, 18), random.choice([20, 25, 40, 50, 60, 80, 100, 120])
    prior, k = random.randint(5, 15) / 100, random.choice([30, 50, 75, 100, 150, 200])
    is_telling = abs(claims / exposure - prior) > 0.03 and claims / exposure < 0.5
    return {"claims": claims, "exposure": exposure, "prior": prior, "k": k} if is_telling else None


@exercise("A leaf with no claims", minutes=4, data={"claims": 0, "exposure": 30, "prior": 0.12, "k": 90})
@exercise("Your leaf's credibility", id="own_credibility", minutes=4, draw=_draw_leaf)
def empty_leaf(ask: Ask, claims: int, exposure: int, prior: float, k: int) -> None:
    own, z = claims / exposure, exposure / (exposure + k)
    shrunk = float(shrunken_rate(claims, exposure, prior, k))
    ask.question(
        f"A leaf has {claims} claims in {exposure} years of exposure. The portfolio's rate is {prior} claims a year. "
        f"The credibility constant is k = {k} years.",
        f"Find the leaf's credibility Z (`{ask.id}_z`), and its rate after shrinking towards the portfolio's rate "
        f"(`{ask.id}_rate`). How many years of exposure would a leaf need to have Z = 0.8 (`{ask.id}_years`)?",
    )

    first = ask.number(f"{ask.id}_z", z, "Z is the share of the leaf's own exposure, after k years are added to it.")
    first.mistake("complement", 1 - z, "You found the weight of the portfolio. Z is the weight of the leaf.")
    first.mistake("over_k", exposure / k, "You divided by k alone. Divide by the exposure plus k.")
    first.mistake("from_claims", claims / (claims + k), "You used the claims. Since k is in years, use the exposure.")

    second = ask.number(f"{ask.id}_rate", shrunk, "Give weight Z to the leaf's own rate, and the rest to the other.")
    second.follows("z * own + (1 - z) * prior", z=first, own=own, prior=prior)
    second.mistake(
        "weights_swapped", (1 - z) * own + z * prior, "You gave weight Z to the portfolio. Give it to the leaf."
    )
    second.mistake("not_shrunk", own, "You gave the leaf's own rate. Mix it with the portfolio's rate.")
    second.mistake("towards_zero", z * own, "You added k years with no claims. Add their expected claims too.")
    second.mistake("halfway", (own + prior) / 2, "You gave the two rates equal weights. Use Z and 1 - Z.")

    third = ask.number(f"{ask.id}_years", 4 * k, "Solve E / (E + k) = 0.8 for the exposure E.")
    third.mistake("share_of_k", 0.8 * k, "You solved E / k = 0.8. The denominator is E + k.")
    third.mistake("complement", k / 4, "You gave the weight 0.8 to the portfolio. Give it to the leaf.")
    third.mistake("with_k", 5 * k, "You found E + k. Take away the k added years.")
    third.mistake("extra_years", 4 * k - exposure, "You gave the extra years that this leaf needs. Give the total.")

    ask.hints(
        "Imagine k more years of exposure in the leaf, with claims at exactly the portfolio's rate.",
        "Z = E / (E + k), for exposure E. The shrunken rate must lie between the leaf's rate and the portfolio's.",
    )
    ask.solution(
        f"Z = {exposure} / ({exposure} + {k}) = {final(z)}.",
        f"The leaf's own rate is {num(own)}. Weight it by Z, and weight {prior} by 1 - Z. The sum is {final(shrunk)}. "
        f"As a check, ({claims} + {k} × {prior}) / ({exposure} + {k}) gives the same rate.",
        f"Z = 0.8 means E = 0.8 (E + k). So 0.2 E = 0.8 k, and E = 4 k = {final(4 * k)} years.",
    )


def _draw_book(random: Random) -> Data | None:
    exposure = random.sample([100, 200, 300, 400, 500, 600], 3)
    rates = [each / 100 for each in sorted(random.sample(range(4, 26), 3))]
    expected = np.multiply(exposure, rates)
    claims = [round(each * random.uniform(0.7, 1.35)) for each in expected]
    is_unbalanced = 0.04 < abs(sum(claims) / expected.sum() - 1) < 0.2
    return {"exposure": exposure, "rates": rates, "claims": claims} if is_unbalanced else None


@exercise("Restore the balance", minutes=4, draw=_draw_book)
def own_balance(ask: Ask, exposure: list[int], rates: list[float], claims: list[int]) -> None:
    each_expected = np.multiply(exposure, rates)
    expected, actual = each_expected.sum(), sum(claims)
    factor = actual / expected
    ask.question(
        "An insurer gives these yearly claim rates to the three classes of a portfolio."
        + table({"class": "ABC", "exposure (years)": exposure, "rate": rates, "actual claims": claims})
        + "Find the total expected claims (`own_balance_expected`). Every rate is now multiplied by one factor, so "
        "that the total expected claims equal the total actual claims. Find that factor (`own_balance_factor`), and "
        "the new rate of class C (`own_balance_rate`)."
    )

    first = ask.number("own_balance_expected", expected, "Multiply each rate by its exposure, and add.")
    first.mistake("mean_rate", np.mean(rates) * sum(exposure), "You averaged the rates. Give each its own exposure.")
    first.mistake("no_exposure", sum(rates), "You added the rates. Multiply each by its exposure first.")

    second = ask.number("own_balance_factor", factor, "Compare the total actual claims with the total expected.")
    second.follows("actual / expected", expected=first, actual=actual)
    second.mistake("upside_down", 1 / factor, "You divided expected by actual. Divide actual by expected.")
    second.mistake(
        "mean_of_ratios", np.mean(claims / each_expected), "You averaged the classes' ratios. Divide the two totals."
    )

    third = ask.number("own_balance_rate", factor * rates[2], "Multiply the old rate by the factor.")
    third.follows("factor * old", factor=second, old=rates[2])
    third.mistake("divided", rates[2] / factor, "You divided the rate by actual over expected. Multiply it.")
    third.mistake("own_rate", claims[2] / exposure[2], "You used only class C's claims. Use the common factor.")

    ask.hints(
        "A class expects its exposure times its rate.",
        "If there were more claims than expected, the rates must rise. The factor is then above 1.",
    )
    ask.solution(
        f"The expected claims are {' + '.join(map(num, each_expected))} = {final(expected)}.",
        f"There were {actual} claims, so the factor is {actual} / {num(expected)} = {final(factor)}.",
        f"The new rate of class C is {rates[2]} times the factor, which is {final(factor * rates[2])}.",
    )


def _leaf_rate(in_leaf: np.ndarray, claims: np.ndarray, exposure: np.ndarray, k: float) -> float:
    return float(shrunken_rate(claims[in_leaf].sum(), exposure[in_leaf].sum(), rate(claims, exposure), k))


def _portfolio(in_leaf: list[bool], claims: list[int], exposure: list[float], k: float) -> Data:
    return {"in_leaf": np.array(in_leaf), "claims": np.array(claims), "exposure": np.array(exposure), "k": k}


@exercise("Write a leaf's shrunken rate", minutes=5)
def write_shrunken(ask: Ask) -> None:
    ask.question(
        "Write `shrunken_rate(in_leaf, claims, exposure, k)`. The arrays `claims` and `exposure` describe every policy "
        "of a portfolio. Every exposure is positive. The array `in_leaf` is True for the policies in one leaf, and "
        "False for the others. The leaf has at least one policy, and may have all of them.",
        "Return the leaf's rate, shrunk towards the rate of the whole portfolio with the credibility constant `k`. "
        "A leaf with exposure E has credibility E / (E + k). `k` is in years, and may be 0.",
    )
    step = "Print the portfolio's rate, the leaf's claims and the leaf's exposure. Then work the result out by hand."
    function = ask.function("shrunken_rate", _leaf_rate, step, Value("a number"))
    claims, exposure = [0, 2, 0, 1, 0], [1, 0.5, 0.25, 1, 0.75]
    function.example("a leaf with claims", **_portfolio([True, True, False, False, False], claims, exposure, 4))
    function.example("a leaf with no claims", **_portfolio([True, False, True, False, False], claims, exposure, 2))
    function.example("k = 0", **_portfolio([False, False, False, True, True], claims, exposure, 0))
    for kind, (counts, years) in portfolios(ask.random).items():
        in_leaf = np.arange(len(counts)) % 2 == 0
        function.hidden(kind, in_leaf=in_leaf, claims=counts, exposure=years, k=ask.random.randint(2, 9) * years[0])
    counts, years = portfolios(ask.random)["rows with no claims"]
    function.hidden("a leaf with no claims", in_leaf=counts == 0, claims=counts, exposure=years, k=2.5)
    function.hidden("a leaf with every claim", in_leaf=counts > 0, claims=counts, exposure=years, k=300)
    function.hidden("k = 0", in_leaf=counts < 2, claims=counts, exposure=years, k=0)

    @function.mistake("counts_policies", "You worked out Z from the number of policies. Use the leaf's exposure.")
    def counts_policies(in_leaf: np.ndarray, claims: np.ndarray, exposure: np.ndarray, k: float) -> float:
        z = in_leaf.sum() / (in_leaf.sum() + k)
        return z * rate(claims[in_leaf], exposure[in_leaf]) + (1 - z) * rate(claims, exposure)

    @function.mistake("weights_swapped", "You gave weight Z to the portfolio. Give it to the leaf.")
    def weights_swapped(in_leaf: np.ndarray, claims: np.ndarray, exposure: np.ndarray, k: float) -> float:
        both = rate(claims[in_leaf], exposure[in_leaf]) + rate(claims, exposure)
        return both - _leaf_rate(in_leaf, claims, exposure, k)

    @function.mistake("towards_zero", "You added k years with no claims. Add their expected claims too.")
    def towards_zero(in_leaf: np.ndarray, claims: np.ndarray, exposure: np.ndarray, k: float) -> float:
        return claims[in_leaf].sum() / (exposure[in_leaf].sum() + k)

    @function.mistake("prior_per_policy", "You shrank towards the claims per policy. Use claims over exposure.")
    def prior_per_policy(in_leaf: np.ndarray, claims: np.ndarray, exposure: np.ndarray, k: float) -> float:
        return float(shrunken_rate(claims[in_leaf].sum(), exposure[in_leaf].sum(), claims.mean(), k))

    ask.hints(
        "`claims[in_leaf].sum()` is the number of claims in the leaf. The portfolio's rate uses all the policies.",
        "Add `k` years to the leaf's exposure. Add the claims that those years expect to the leaf's claims.",
    )
    ask.solution(
        "The function adds k years at the portfolio's rate to the leaf, and divides claims by exposure. "
        "Neither a leaf with no claims nor k = 0 needs special care, because the denominator is always positive."
    )
