"""A node's Gini impurity, entropy and error rate."""

import math
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.choosing_splits.working import entropy_steps, gini_steps
from course_lib.exercises.recurring import inputs
from course_lib.exercises.recurring.scoring_splits import logarithm_mistakes
from course_lib.reference.impurity import class_counts, entropy, error_rate, gini


def _draw_counts(random: Random) -> Data | None:
    size = random.choice([12, 15, 16, 18, 20, 24, 25, 30])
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
        + f"Find its Gini impurity (Gini index) `{ask.id}_gini`, its entropy in bits `{ask.id}_entropy` and its "
        f"classification error rate `{ask.id}_error`."
    )

    step = "Turn the counts into shares, square each, add, and take the total from 1."
    impurity = ask.number(f"{ask.id}_gini", gini(counts), step, "the Gini impurity")
    match, two_class = 1 - impurity.value, 2 * max(shares) * (1 - max(shares))
    from_counts = 1 - sum(count**2 for count in counts)
    impurity.mistake(
        "chance_of_a_match", match, "You added the squared shares and stopped. Subtract that total from 1."
    )
    impurity.mistake(
        "two_class_formula",
        two_class,
        "You used 2p(1 - p), which is only for two classes. Subtract all the squared shares from 1.",
    )
    impurity.mistake(
        "counts_not_shares", from_counts, "You squared the counts. Divide each count by the node's size, then square."
    )

    step = "For each class, multiply its share p by log2(1/p). Then add."
    bits = ask.number(f"{ask.id}_entropy", entropy(counts), step, "the entropy, in bits")
    logs_added = -sum(map(math.log2, shares))
    bits.mistakes(logarithm_mistakes(bits.value))
    bits.mistake(
        "sign_lost", -bits.value, "You added p log2(p), which is negative. Change the sign, or use p log2(1/p)."
    )
    bits.mistake(
        "logs_unweighted",
        logs_added,
        "You added the logarithms without weights. Multiply each by its class's share first.",
    )

    step = "The leaf predicts its most frequent class. What share of the rows belong to any other class?"
    error = ask.number(f"{ask.id}_error", error_rate(counts), step, "the error rate")
    error.mistake(
        "accuracy",
        max(shares),
        "You gave the share of rows that the leaf gets right. Give the share that it gets wrong.",
    )
    error.mistake("count_not_rate", n - largest, "You gave the number of errors. Divide it by the number of rows.")
    error.mistake(
        "rarest_only", min(shares), "You counted only the rarest class. Count every class except the largest."
    )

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
    for kind, labels in inputs.labels(random).items():
        function.hidden(kind, labels=labels)
    numbers = [-random.randint(1, 9), 0, random.randint(1, 9) * 10**6]
    function.hidden("labels that are numbers", labels=inputs.shuffled(random, np.repeat(numbers, [2, 5, 4])))
    function.hidden("a very rare class", labels=np.repeat(["Oak", "Ash"], [random.randint(120, 150), 1]))

    @function.mistake("natural_log", "You used the natural logarithm for the entropy. Use `np.log2`.")
    def natural_log(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 1 - np.sum(p**2), -np.sum(p * np.log(p)), 1 - p.max()

    @function.mistake(
        "entropy_sign_lost", "You added p log2(p), which is negative. Change the sign, or use p log2(1/p)."
    )
    def entropy_sign_lost(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 1 - np.sum(p**2), np.sum(p * np.log2(p)), 1 - p.max()

    @function.mistake(
        "two_classes_assumed",
        "You used 2p(1 - p), which is only for two classes. Subtract all the squared shares from 1.",
    )
    def two_classes_assumed(labels: np.ndarray) -> Any:
        p = class_shares(labels)
        return 2 * p.max() * (1 - p.max()), -np.sum(p * np.log2(p)), 1 - p.max()

    @function.mistake(
        "smallest_share_as_error",
        "You used the smallest share as the error rate. Subtract the largest share from 1.",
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
