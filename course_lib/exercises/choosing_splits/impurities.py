"""A node's Gini impurity, entropy and error rate."""

import math
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.choosing_splits._shared import CASES_OF_EACH_KIND, DIGITS, mixture
from course_lib.exercises.recurring.scoring_splits import Counts, logarithm_mistakes
from course_lib.reference.impurity import class_counts, entropy, error_rate, gini

PETS = ["cat", "dog", "fish", "hen", "rat"]


def gini_steps(counts: Counts) -> str:
    return "1 − " + " − ".join(f"({count}/{sum(counts)})²" for count in counts)


def entropy_steps(counts: Counts) -> str:
    return " + ".join(f"({count}/{sum(counts)}) log₂({sum(counts)}/{count})" for count in counts if count)


def _draw_counts(random: Random) -> Data | None:
    size = random.choice([12, 15, 16, 20, 25])
    first, second = sorted(random.sample(range(1, size), 2))
    counts = [first, second - first, size - second]
    return {"classes": ["Bronze", "Gold", "Silver"], "counts": counts} if len(set(counts)) == 3 else None


JOURNEYS = {"classes": ["Bus", "Car", "Walk"], "counts": [3, 6, 1]}


@exercise("One node, three impurities", id="three_ways", minutes=4, data=JOURNEYS)
@exercise("Your node's impurities", id="own_node", minutes=4, draw=_draw_counts)
def three_impurities(ask: Ask, classes: list[str], counts: list[int]) -> None:
    n, largest = sum(counts), max(counts)
    shares = [count / n for count in counts]
    ask.question(
        "A node holds these numbers of rows from three classes."
        + table({"Class": classes, "Rows": counts}, sideways=True)
        + f"Find its Gini impurity `{ask.id}_gini`, its entropy in bits `{ask.id}_entropy` and its error rate "
        f"`{ask.id}_error`. {DIGITS}"
    )

    step = "Turn the counts into shares, square each, add, and take the total from 1."
    impurity = ask.number(f"{ask.id}_gini", gini(counts), step, "the Gini impurity")
    match, two_class = 1 - impurity.value, 2 * max(shares) * (1 - max(shares))
    from_counts = 1 - sum(count**2 for count in counts)
    impurity.mistake(
        "chance_of_a_match", match, "That is the chance that two draws match. Gini is the chance that they differ."
    )
    impurity.mistake("two_class_formula", two_class, "That is 2p(1 - p), which holds only for two classes.")
    impurity.mistake("counts_not_shares", from_counts, "That is what squaring the counts gives. Square the shares.")

    step = "For each class, multiply its share p by log2(1/p). Then add."
    bits = ask.number(f"{ask.id}_entropy", entropy(counts), step, "the entropy, in bits")
    logs_added = -sum(map(math.log2, shares))
    bits.mistakes(logarithm_mistakes(bits.value))
    bits.mistake("sign_lost", -bits.value, "That is what adding p log2(p) gives. Entropy is never negative.")
    bits.mistake("logs_unweighted", logs_added, "That adds the logarithms without multiplying each by its share.")

    step = "The leaf predicts its most frequent class. What share of the rows belong to any other class?"
    error = ask.number(f"{ask.id}_error", error_rate(counts), step, "the error rate")
    error.mistake("accuracy", max(shares), "That is the share of rows that the leaf gets right.")
    error.mistake("count_not_rate", n - largest, "That is the number of errors. A rate divides by the number of rows.")
    error.mistake("rarest_only", min(shares), "That counts only the rarest class. Every class but one is an error.")

    ask.hints(
        "All three start from the same numbers: each class's count divided by the node's size.",
        "Gini takes the squared shares from 1. The error rate takes only the largest share from 1.",
        "For entropy, each class adds `p * np.log2(1 / p)`. On a calculator, log₂(z) is ln(z) / ln(2).",
    )
    ask.solution(
        f"There are {n} rows, so the shares are {listed(shares)}.",
        f"- Gini is {gini_steps(counts)} = {final(impurity.value)}.\n"
        f"- Entropy is {entropy_steps(counts)} = {final(bits.value)} bits.\n"
        f"- The leaf gets its largest class right, so the error rate is 1 − {largest}/{n} = {final(error.value)}.",
    )


def class_shares(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _impurities(labels: np.ndarray) -> tuple[float, ...]:
    counts = list(class_counts(labels).values())
    return tuple(float(measure(counts)) for measure in (gini, entropy, error_rate))


@exercise("Write the three impurities", minutes=8)
def write_impurities(ask: Ask) -> None:
    ask.question(
        "Write `impurities(labels)`. `labels` is a NumPy array with the class of each row in a node: at least one "
        "row, any number of classes, as text or as whole numbers. Return three numbers in this order: the Gini "
        "impurity, the entropy in bits and the error rate. Do not round them."
    )
    step = "Print the shares. They should add to 1, and all three measures come from them."
    function = ask.function("impurities", _impurities, step, Value("three numbers: (Gini, entropy, error rate)"))
    function.example("an even mix", labels=np.array(["A", "B", "B", "A"]))
    function.example("a pure node", labels=np.array(["A", "A", "A", "A", "A"]))
    function.example("three classes", labels=np.array(["C", "A", "B", "A"]))
    function.example("labels that are numbers", labels=np.array([0, 7, 7, 7, 7]))
    random = ask.random
    for _ in range(CASES_OF_EACH_KIND):
        function.hidden("two classes", labels=mixture(random, random.sample(PETS, 2), random.randint(7, 15)))
        function.hidden("three or more classes", labels=mixture(random, PETS[: random.randint(3, 5)], 17))
        tied = random.sample(PETS, random.randint(2, 4)) * random.randint(1, 3)
        function.hidden("classes that tie", labels=np.array(tied))
        function.hidden("a pure node", labels=np.array([random.choice(PETS)] * random.randint(1, 6)))
        function.hidden("labels that are numbers", labels=mixture(random, random.sample(range(-1, 9), 3), 11))

    @function.mistake("natural_log", "The entropy uses the natural logarithm. Use `np.log2`.")
    def natural_log(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 1 - np.sum(p**2), -np.sum(p * np.log(p)), 1 - p.max()

    @function.mistake("entropy_sign_lost", "The entropy has lost its sign: log2(1/p) is -log2(p).")
    def entropy_sign_lost(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 1 - np.sum(p**2), np.sum(p * np.log2(p)), 1 - p.max()

    @function.mistake("two_classes_assumed", "2p(1 - p) is the Gini of two classes only.")
    def two_classes_assumed(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 2 * p.max() * (1 - p.max()), -np.sum(p * np.log2(p)), 1 - p.max()

    @function.mistake(
        "smallest_share_as_error",
        "The error rate is the share of all the classes but the largest, not the share of the smallest.",
    )
    def smallest_share_as_error(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 1 - np.sum(p**2), -np.sum(p * np.log2(p)), p.min()

    ask.hints(
        "Get the class shares into one array first. Each measure is then one line.",
        "`classes, counts = np.unique(labels, return_counts=True)` counts only the classes that are present, so no "
        "share is 0 and the logarithm is safe.",
    )
    ask.solution(
        "Count each class and divide by the number of rows. The three formulas then apply to the whole array of "
        "shares at once. An absent class never appears in the counts, so there is no logarithm of zero."
    )
