"""Questions on lesson 10: claim frequency."""

from random import Random

import numpy as np

from course_lib.answers import Label
from course_lib.exercises.authoring import Ask, Data, exercise, offer_between, table
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.figures.claim_frequency import actual_and_expected
from course_lib.reference.claim_frequency import deviance, rate, row_deviances, shrunken_rate

LESSON = "10-claim-frequency"
REGIONS = ["North", "South", "East", "West", "Centre"]
POINTS = [
    Point(
        "leaf_rate",
        "a leaf's rate",
        true="A leaf's rate is the mean of its policies' own rates, weighted by their exposures.",
        false="A leaf's rate is the mean of its policies' own rates, weighted by their claim counts.",
        why="Weighting each policy's claims / exposure by its exposure gives total claims over total exposure. "
        "That rate has the lowest deviance.",
    ),
    Point(
        "misses",
        "what a miss costs",
        true="Five more claims than expected cost more deviance where 2 were expected than where 50 were.",
        false="Five more claims than expected cost more deviance where 50 were expected than where 2 were.",
        why="The variance of a Poisson count is its mean. So the same miss is more surprising where the mean is small.",
    ),
    Point(
        "no_claims",
        "rows without claims",
        true="A policy with no claims adds twice its expected claims to the deviance.",
        false="A policy with no claims adds nothing to the deviance, whatever its expected claims.",
        why="With y = 0 the logarithm term is 0, but the other term remains. The deviance is 2μ.",
    ),
    Point(
        "balance",
        "balance",
        true="Before any shrinking, the tree's expected claims add up to the actual claims on the training data.",
        false="After shrinking by credibility, the tree's expected claims must add up to the actual training claims.",
        why="A leaf's own rate times its exposure is its number of claims. Shrinking moves the leaves by different "
        "shares, so it can change the total.",
    ),
    Point(
        "credibility",
        "credibility",
        true="Credibility gives more weight to the overall rate when a leaf's exposure is smaller.",
        false="Credibility gives more weight to the overall rate when a leaf's exposure is larger.",
        why="The overall rate has the weight k / (E + k), which falls as the exposure E grows.",
    ),
]


@exercise("Statements about Poisson trees", minutes=3, draw=three_of(POINTS), options=True)
def exam_poisson_statements(ask: Ask, statements: list[str]) -> None:
    about = "a tree for claim frequency, which is grown by Poisson deviance on policies with different exposures"
    hint = "A row's deviance is 2 [y ln(y / μ) - (y - μ)], where μ is its exposure times its leaf's rate."
    which_statements(ask, statements, POINTS, about, "Try each statement on a leaf with two policies.", hint)
    ask.revise("Poisson trees", lesson=LESSON, section=3, practice="own_deviance")


def _draw_leaf(random: Random) -> Data | None:
    policies = random.randrange(60, 400, 20)
    exposure, prior = policies * random.choice([50, 60, 75, 80]) // 100, random.randint(8, 24) / 100
    claims = round(exposure * prior * random.choice([0.3, 0.4, 0.5, 1.6, 2, 2.5]))
    k = random.choice([50, 80, 100, 150, 200, 300])
    return {"policies": policies, "exposure": exposure, "claims": claims, "prior": prior, "k": k} if claims else None


@exercise("A leaf's rate after credibility", minutes=3, draw=_draw_leaf, options=True, decimals=3)
def exam_shrunken_rate(ask: Ask, policies: int, exposure: int, claims: int, prior: float, k: int) -> None:
    own, z = claims / exposure, exposure / (exposure + k)
    shrunk = float(shrunken_rate(claims, exposure, prior, k))

    def mixed(weight: float, leaf: float = own) -> float:
        return weight * leaf + (1 - weight) * prior

    ask.question(
        f"A terminal node of a claim-frequency tree holds {policies} policies, with {exposure} years of exposure and "
        f"{claims} claims. The portfolio's rate is {prior} claims a year. The node's rate is shrunk towards the "
        f"portfolio's rate, with the credibility constant k = {k} years.",
        "Calculate the node's shrunken yearly rate.",
    )
    answer = ask.number(ask.id, shrunk, "Find the node's own rate and its credibility. Then mix the two rates.")
    answer.mistake("weights_swapped", mixed(1 - z), "You gave weight Z to the portfolio. Give it to the node.")
    answer.mistake("not_shrunk", own, "You gave the node's own rate. Mix it with the portfolio's rate.")
    answer.mistake(
        "z_from_policies", mixed(policies / (policies + k)), "You found Z from the policies. Use the exposure."
    )
    answer.mistake("z_from_claims", mixed(claims / (claims + k)), "You found Z from the claims. Use the exposure.")
    answer.mistake("z_over_k", mixed(exposure / k), "You took Z as the exposure over k. Divide by the exposure plus k.")
    answer.mistake("per_policy", mixed(z, claims / policies), "You used claims per policy. Divide by the exposure.")
    answer.mistake("towards_zero", z * own, "You left out the portfolio's rate. Add it, with weight 1 - Z.")
    answer.mistake("halfway", mixed(0.5), "You gave the two rates equal weights. Use Z and 1 - Z.")
    answer.mistake("prior_in_full", z * own + prior, "You added the whole portfolio's rate. Weight it by 1 - Z.")
    answer.mistake(
        "years_not_added", own + k * prior / exposure, "You added the claims of k more years. Add their exposure too."
    )
    offer_between(answer, 0)
    ask.hints(
        "Credibility is Z = E / (E + k), where E is the node's exposure.",
        "The node's own rate has weight Z, and the portfolio's rate has weight 1 - Z.",
    )
    ask.solution(
        f"The node's own rate is {claims} / {exposure} = {own:.4f}. Its credibility is {exposure} / ({exposure} + {k}) "
        f"= {z:.4f}. The shrunken rate is {z:.4f} × {own:.4f} + {1 - z:.4f} × {prior} = {shrunk:.4f}."
    )
    ask.revise("Credibility of a leaf", lesson=LESSON, section=4, practice="own_credibility")


def _draw_split(random: Random) -> Data | None:
    exposure, claims = random.sample(range(100, 700, 50), 2), random.sample(range(8, 60), 2)
    policies = [years * random.choice([11, 12, 14, 16, 20]) // 10 for years in exposure]
    gain = deviance(claims, rate(claims, exposure) * np.array(exposure))
    return {"policies": policies, "exposure": exposure, "claims": claims} if 4 < gain < 40 else None


@exercise("The fall in Poisson deviance", minutes=4, draw=_draw_split, options=True, decimals=1)
def exam_poisson_gain(ask: Ask, policies: list[int], exposure: list[int], claims: list[int]) -> None:
    y, years, parent = np.array(claims), np.array(exposure), rate(claims, exposure)
    logs = np.log(y / years / parent)
    terms, gain = y * logs, deviance(y, parent * years)
    ask.question(
        "A tree for claim frequency splits a node into two children. Each node predicts its own yearly rate."
        + table({"Child": ["Left", "Right"], "Policies": policies, "Exposure (years)": exposure, "Claims": claims})
        + "Calculate the reduction in the total Poisson deviance from this split."
    )
    answer = ask.number(ask.id, gain, "For each child, take its claims times ln(its rate / the parent's rate).")
    answer.mistake("halved", gain / 2, "You left out the factor 2. Double the sum.")
    answer.mistake(
        "per_policy",
        deviance(y, rate(claims, policies) * np.array(policies)),
        "You found the rates from the numbers of policies. Use the exposure.",
    )
    answer.mistake("base_10", gain / np.log(10), "You used logarithms to base 10. Use natural logarithms.")
    answer.mistake("base_2", gain / np.log(2), "You used logarithms to base 2. Use natural logarithms.")
    answer.mistake("no_exposure", deviance(y, y.mean()), "You treated the children as equally large. Use the exposure.")
    answer.mistake("signs_dropped", 2 * np.abs(terms).sum(), "You made both terms positive. Keep their signs.")
    answer.mistake("positive_term", 2 * terms.max(), "You left out the negative term. Add the terms of both children.")
    answer.mistake(
        "one_child",
        row_deviances(y, parent * years)[0],
        "You found the fall in deviance in the left child only. Add the right child's.",
    )
    answer.mistake(
        "mean_of_rates",
        2 * y @ np.log(y / years / np.mean(y / years)),
        "You took the parent's rate as the mean of the children's. Divide its total claims by its total exposure.",
    )
    answer.mistake(
        "exposure_as_weight",
        abs(2 * years @ logs),
        "You multiplied each logarithm by the exposure, and dropped the sign. Multiply it by the claims.",
    )
    offer_between(answer, 0.5, 150)
    ask.hints(
        "Find three rates: one for each child, and one for the parent.",
        "The reduction is twice the sum, over the children, of claims × ln(child's rate / parent's rate).",
    )
    ask.solution(
        f"The parent's rate is {y.sum()} / {years.sum()} = {parent:.5f}. "
        f"The children's rates are {y[0] / years[0]:.5f} and {y[1] / years[1]:.5f}. "
        f"The terms claims × ln(child's rate / parent's rate) are {terms[0]:.3f} and {terms[1]:.3f}. "
        f"Twice their sum is {gain:.2f}."
    )
    ask.revise("The gain of a Poisson split", lesson=LESSON, section=3, practice="own_cut")


def _draw_regions(random: Random) -> Data | None:
    """A tariff with one rate, fitted to these claims, so that the expected claims add up to the actual."""
    expected = np.array(random.sample(range(40, 420, 10), len(REGIONS)))
    ratios = np.array([random.uniform(0.6, 1.5) for _ in REGIONS])
    actual = np.round(expected * ratios * expected.sum() / (expected @ ratios)).astype(int)
    actual[expected.argmax()] += expected.sum() - actual.sum()
    second, first = np.sort(actual / expected)[-2:]
    is_telling = np.argmax(actual / expected) != np.argmax(actual - expected) and first - second > 0.05
    return {"actual": actual.tolist(), "expected": expected.tolist()} if is_telling else None


@exercise("Actual against expected claims", minutes=3, draw=_draw_regions, options=True)
def exam_actual_over_expected(ask: Ask, actual: list[int], expected: list[int]) -> None:
    ratios, gaps = np.divide(actual, expected), np.subtract(actual, expected)
    right, widest = ratios.argmax(), gaps.argmax()
    ask.question(
        "A Poisson tree with a single leaf was fitted to a portfolio. The figure shows its expected claims and the "
        "actual claims in five regions. The rate of each region will now be changed so that its expected claims equal "
        "its actual claims.",
        "Determine the region whose rate rises by the largest percentage.",
    )
    ask.figure(actual_and_expected, regions=REGIONS, actual=actual, expected=expected)
    answer = ask.answer(ask.id, Label(), REGIONS[right], "Divide actual by expected claims in each region.")
    answer.mistake(
        "largest_gap",
        REGIONS[widest],
        "You chose the largest difference in claims. A percentage change depends on the ratio, so compare the ratios.",
    )
    others = [place for place in np.argsort(ratios) if place not in (right, widest)]
    answer.mistake(
        "upside_down", REGIONS[others[0]], "You chose a low ratio of actual to expected. Look for a high one."
    )
    for name, place in zip(("low_ratio", "high_ratio"), others[1:], strict=True):
        answer.mistake(name, REGIONS[place], "You missed a region with a higher ratio. Work out all five ratios.")
    ask.hints(
        "Multiplying a region's rate by some factor multiplies its expected claims by the same factor.",
        "Only a region with more actual than expected claims needs a rise.",
    )
    ask.solution(
        "Each rate must be multiplied by actual over expected."
        + table({"Region": REGIONS, "Actual / expected": [f"{ratio:.2f}" for ratio in ratios]}, sideways=True)
        + f"The largest factor is in the {REGIONS[right]}."
    )
    ask.revise("Balance: actual over expected claims", lesson=LESSON, section=4, practice="own_balance")
