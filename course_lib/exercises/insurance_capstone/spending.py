"""What medical spending looks like: many zeros, and a few large bills."""

import statistics

import numpy as np

from course_lib.data import rand
from course_lib.exercises.authoring import Ask, Mistakes, exercise, final, listed, num
from course_lib.exercises.insurance_capstone.wording import DATA
from course_lib.reference.impurity import mean


@exercise("One large bill", minutes=4, data={"y": [0, 0, 10, 20, 30, 40, 140, 720]})
def skew(ask: Ask, y: list[int]) -> None:
    mean_bill, without_zeros = mean(y), mean([bill for bill in y if bill])
    squares = [(bill - mean_bill) ** 2 for bill in y]
    largest_share = (max(y) - mean_bill) ** 2 / sum(squares)
    of_spending, uncentred = max(y) / sum(y), max(y) ** 2 / sum(bill**2 for bill in y)
    ask.question(
        f"Eight years cost {listed(y)} dollars. Set `skew_premium` to the one price that, charged for each of the "
        "eight years, would exactly pay the bills. Their impurity $Q$ is the sum of their squared deviations from the "
        "mean. Set `skew_share` to the share of $Q$ that comes from the largest bill alone, between 0 and 1."
    )
    premium = ask.number("skew_premium", mean_bill, "Eight premiums must add up to the eight bills.")
    premium.mistake(
        "median",
        statistics.median(y),
        "You took the median. Find the price that, eight times over, equals the total of the bills.",
    )
    premium.mistake(
        "zeros_dropped",
        without_zeros,
        "You left out the years with no spending. Include them, since they pay a premium too.",
    )
    share = ask.number("skew_share", largest_share, "Square each bill's distance from the mean; Q is their sum.")
    share.follows("(np.max(y) - centre) ** 2 / np.sum((y - centre) ** 2)", centre=premium, y=y)
    share.mistake(
        "share_of_spending",
        of_spending,
        "You found its share of the spending. Find its share of the squared deviations.",
    )
    share.mistake("uncentred", uncentred, "You squared the bills themselves. Subtract the mean first.")
    share.mistake("percent", 100 * largest_share, "You gave a percentage. Give a share, from 0 to 1.")
    ask.hints(
        "Which average, times the number of rows, gives back the total?",
        "Q is the sum of the eight squared deviations from the mean. The largest bill supplies one of them.",
    )
    ask.solution(
        f"The bills total {sum(y)}, so the premium is their mean, {final(mean_bill)}. The squared deviations are "
        f"{listed(squares)}, which add to {num(sum(squares))}. The last is a share {final(largest_share)} of that, "
        "so a tree grown on these rows would try above all to separate that one row."
    )


def plan_mistakes(bills: np.ndarray) -> Mistakes:
    return [
        ("zeros_dropped", bills[bills > 0].mean(), "You averaged only the years with spending. Keep the zeros."),
        ("median", np.median(bills), "You took the median. Take the mean."),
    ]


@exercise("Does free care cost more?", minutes=4)
def plans(ask: Ask) -> None:
    data = rand.load()
    spending, coinsurance, no_deductible = data["spending"], data["coinsurance"], data["deductible"] == 0
    free_bills, bills_at_95 = spending[(coinsurance == 0) & no_deductible], spending[coinsurance == 95]
    with_deductible = spending[coinsurance == 0].mean()
    ask.question(
        f"{DATA} Care was free for the rows in which `coinsurance` and `deductible` are both 0. Set `plans_free` to "
        "their mean `spending`, and `plans_95` to the mean `spending` of the rows whose `coinsurance` is 95."
    )
    step = "Select the plan's rows, and average spending."
    free = ask.number("plans_free", free_bills.mean(), step)
    free.mistake(
        "deductible_included",
        with_deductible,
        "You included the deductible plan, on which care was not free. Leave out its rows.",
    )
    free.mistakes(plan_mistakes(free_bills))
    ask.number("plans_95", bills_at_95.mean(), step).mistakes(plan_mistakes(bills_at_95))
    ask.hints(
        '`data["spending"][condition]` keeps the rows where the condition is True.',
        "Join two conditions with `&`, each in its own brackets: `(a == 0) & (b == 0)`.",
    )
    ask.solution(
        f"The {len(free_bills):,} years of free care average {final(free_bills.mean())} dollars, and the "
        f"{len(bills_at_95):,} years at 95% average {final(bills_at_95.mean())}. Plans were assigned at random, so "
        "this is evidence that paying for care makes people use less of it."
    )
