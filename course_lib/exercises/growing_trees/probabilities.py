"""Reading a leaf's counts as probabilities, and moving the cut-off."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.reference.growing import predict_row
from course_lib.tree import Leaf, Split

PLANS = ["Basic", "Plus", "Top"]


def _draw_customer(random: Random) -> Data:
    age, young, old = random.randrange(30, 60, 5), *random.sample(range(2, 9), 2)
    row = random.choice([[age, random.randint(1, 9)], [age - 4, young], [age + 7, old]])  # always on a threshold
    counts = [random.sample(range(1, 13), 3) for _ in range(4)]
    return {"age": age, "years": [young, old], "row": row, "counts": counts, "plan": random.choice(PLANS)}


@exercise("From a leaf to a probability", minutes=3, draw=_draw_customer)
def own_probability(ask: Ask, age: int, years: list[int], row: list[int], counts: list[list[int]], plan: str) -> None:
    young, old = (Split((1, years[side]), Leaf(counts[2 * side]), Leaf(counts[2 * side + 1])) for side in (0, 1))
    tree = Split((0, age), young, old)
    leaf = predict_row(tree, row)
    strict_leaf = predict_row(tree, np.add(row, 0.5))  # the nudge has the effect of reading <= as <
    place, root = PLANS.index(plan), np.sum(counts, axis=0)
    bought, size, all_rows = leaf[place], sum(leaf), sum(root)
    share, odds, of_all = bought / size, bought / (size - bought), bought / all_rows
    strict, certain = strict_leaf[place] / sum(strict_leaf), int(bought == max(leaf))
    shown = [", ".join(f"{n} {name}" for n, name in zip(each, PLANS, strict=True)) for each in counts]
    ask.question(
        "A tree predicts which plan a customer buys. Each leaf shows the training rows that reached it.",
        "```text\n"
        f"Age <= {age}\n"
        f"├─ True:  Years <= {years[0]}\n"
        f"│         ├─ True:  {shown[0]}\n"
        f"│         └─ False: {shown[1]}\n"
        f"└─ False: Years <= {years[1]}\n"
        f"          ├─ True:  {shown[2]}\n"
        f"          └─ False: {shown[3]}\n"
        "```",
        f"A new customer has Age = {row[0]} and Years = {row[1]}. What probability does the tree give to the plan\n"
        f"{plan} (`own_chance`)?",
    )
    chance = ask.number("own_chance", share, "Find the customer's leaf, then that plan's share of the rows in it.")
    chance.mistake(
        "strict_test", strict, "You went to another leaf. Send a value that equals the threshold to the True side."
    )
    chance.mistake("odds", odds, "You divided by the other plans' rows. Divide by all the rows in the leaf.")
    chance.mistake(
        "over_all_rows", of_all, "You divided by the rows of the whole tree. Divide by the rows in the customer's leaf."
    )
    chance.mistake(
        "root_share",
        root[place] / all_rows,
        "You used the plan's share of all the rows. Use its share in the customer's leaf.",
    )
    chance.mistake(
        "all_or_nothing", certain, "You treated the leaf's label as certain. Use the leaf's counts to find a share."
    )
    ask.hints("Answer the two tests, remembering that <= includes equality.", "Use only the three counts in that leaf.")
    is_young = row[0] <= age
    limit = years[0] if is_young else years[1]
    ask.solution(
        f"Age <= {age} is {is_young}, and then Years <= {limit} is {row[1] <= limit}. That leaf holds {size} rows, "
        f"and {bought} of them bought {plan}, so the probability is {final(share)}."
    )


def _draw_five_leaves(random: Random) -> Data | None:
    sizes = random.choices([10, 20, 25, 40, 50], k=5)
    fraud = [random.randint(1, size * 7 // 10) for size in sizes]
    honest = [size - count for size, count in zip(sizes, fraud, strict=True)]
    cut_off, shares = random.choice([0.2, 0.25, 0.3]), np.divide(fraud, sizes)
    clear = all(abs(shares - cut_off) > 0.01) and 2 <= sum(shares > cut_off) <= 3
    return {"fraud": fraud, "honest": honest, "cut_off": cut_off} if clear else None


@exercise("Moving the cut-off", minutes=4, draw=_draw_five_leaves)
def own_cut_off(ask: Ask, fraud: list[int], honest: list[int], cut_off: float) -> None:
    shares = np.divide(fraud, np.add(fraud, honest))
    flagged, mostly_fraud = shares > cut_off, shares > 0.5
    caught, accused = np.dot(fraud, flagged), np.dot(honest, flagged)
    missed, cleared = sum(fraud) - caught, sum(honest) - accused
    majority_rule = "You flagged only the leaves where fraud is the majority. Use the cut-off in the question."
    ask.question(
        "These are the training claims in the five leaves of a tree."
        + table({"Leaf": range(1, 6), "Fraud": fraud, "Honest": honest}, sideways=True)
        + f"A claim is flagged if the tree's probability of fraud is above {cut_off}. How many of these fraudulent "
        "claims are flagged (`own_caught`), and how many honest ones (`own_false_alarms`)?"
    )
    step = "Find each leaf's share of fraud, and add the frauds in the leaves above the cut-off."
    frauds = ask.count("own_caught", caught, step)
    frauds.mistake("majority_rule", np.dot(fraud, mostly_fraud), majority_rule)
    frauds.mistake("all_flagged", caught + accused, "You counted every flagged claim. Count only the fraudulent ones.")
    frauds.mistake(
        "missed", missed, "You counted the frauds that are not flagged. Count those in the leaves above the cut-off."
    )
    step = "Find the leaves above the cut-off, and add all the honest claims in them."
    alarms = ask.count("own_false_alarms", accused, step)
    alarms.mistake("majority_rule", np.dot(honest, mostly_fraud), majority_rule)
    alarms.mistake(
        "all_errors",
        accused + missed,
        "You added the missed frauds too. Count only the honest claims that are flagged.",
    )
    alarms.mistake(
        "cleared",
        cleared,
        "You counted the honest claims that are not flagged. Count those in the leaves above the cut-off.",
    )
    ask.hints(
        "A leaf's probability of fraud is its frauds divided by all of its claims.",
        "Claims in one leaf share one probability, so either all of them are flagged or none is.",
    )
    ask.solution(
        f"The leaves' shares of fraud are {listed(shares)}. Leaves {listed(np.flatnonzero(flagged) + 1)} are above "
        f"{cut_off}. Between them they hold {final(caught)} frauds and {final(accused)} honest claims."
    )
