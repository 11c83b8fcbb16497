"""What the questions on class impurity share: arithmetic, mistakes and worked steps."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from course_lib.answers import Given, Number
from course_lib.exercises.authoring import Mistake, Part, final, listed, num, table
from course_lib.reference.impurity import entropy, error_rate, gini

Counts = Sequence[int]
Children = tuple[Counts, Counts]
Impurity = Callable[[Counts], Any]
Pick = Callable[[Given], Children]

DIGITS = "Round only at the end, and give a fraction or three decimals."


def both(given: Given) -> Children:
    return given.left, given.right


def parent(children: Children) -> list[int]:
    return [left + right for left, right in zip(*children, strict=True)]


def weighted(impurity: Impurity, children: Children) -> float:
    return float(sum(sum(child) * impurity(child) for child in children) / sum(parent(children)))


def gain(impurity: Impurity, children: Children) -> float:
    return float(impurity(parent(children))) - weighted(impurity, children)


def counts_table(classes: Sequence[str], children: Children) -> str:
    columns = {name: [child[place] for child in children] for place, name in enumerate(classes)}
    return table({"Child": ["True side", "False side"], **columns})


def weighting_steps(impurity: Impurity, children: Children) -> str:
    n = sum(parent(children))
    return " + ".join(f"({sum(child)}/{n}) × {num(impurity(child))}" for child in children)


def gini_steps(counts: Counts) -> str:
    return "1 − " + " − ".join(f"({count}/{sum(counts)})²" for count in counts)


def entropy_steps(counts: Counts) -> str:
    return " + ".join(f"({count}/{sum(counts)}) log₂({sum(counts)}/{count})" for count in counts if count)


def weighted_gini_steps(children: Children) -> str:
    left, right = (f"{gini_steps(child)} = {num(gini(child))}" for child in children)
    return (
        f"The True side has Gini {left}, and the False side {right}. Weighted by their shares of the rows, "
        f"that is {weighting_steps(gini, children)} = {final(weighted(gini, children))}."
    )


def weighting_mistakes(impurity: Impurity, pick: Pick, finish: Callable[[Given, float], float]) -> list[Mistake]:
    """Wrong ways to combine two children. `finish` carries the wrong value through to the answer asked for."""

    def mistake(name: str, message: str, weights: Callable[[int, int], tuple[float, float]]) -> Mistake:
        def gives(given: Given) -> float:
            left, right = pick(given)
            left_weight, right_weight = weights(sum(left), sum(right))
            return finish(given, float(left_weight * impurity(left) + right_weight * impurity(right)))

        return Mistake(name, message, gives)

    return [
        mistake("plain_average", "That is what a plain average of the children gives. Weight each by its rows.",
                lambda a, b: (0.5, 0.5)),
        mistake("children_added", "That is what adding the two impurities gives. Unlike Q, they need weights.",
                lambda a, b: (1, 1)),
        mistake("weights_swapped", "That is what giving each child the other child's weight gives.",
                lambda a, b: (b / (a + b), a / (a + b))),
        mistake("sizes_as_weights", "That weights by numbers of rows. Use each child's share of the parent's rows.",
                lambda a, b: (a, b)),
    ]  # fmt: skip


def weighted_part(name: str, impurity: Impurity, pick: Pick, note: str, *more: Mistake) -> Part:
    parent_only = Mistake(
        "parent_impurity", "That is the parent's impurity, before the split.", lambda g: impurity(parent(pick(g)))
    )
    fall_instead = Mistake(
        "fall_instead", "That is how much the split removes. Give what it leaves.", lambda g: gain(impurity, pick(g))
    )
    return Part(
        name, Number(), lambda g: weighted(impurity, pick(g)),
        "Work out each child's impurity from its own rows, multiply by its share of all the rows, and add.",
        [*weighting_mistakes(impurity, pick, lambda g, value: value), *more, fall_instead, parent_only], note,
    )  # fmt: skip


def gain_part(name: str, impurity: Impurity, note: str, *more: Mistake) -> Part:
    def from_parent(given: Given, value: float) -> float:
        return float(impurity(parent(both(given)))) - value

    return Part(
        name, Number(), lambda g: gain(impurity, both(g)),
        "Add the children's counts to get the parent. Take the children's weighted impurity from the parent's. "
        "Rounding either one first can spoil the last digit.",
        [
            Mistake("what_is_left", "That is the impurity that the split leaves. How much did it remove?",
                    lambda g: weighted(impurity, both(g))),
            *more,
            *weighting_mistakes(impurity, both, from_parent),
            Mistake("subtracted_backwards", "That is children minus parent. A fall is never negative.",
                    lambda g: -gain(impurity, both(g))),
        ],
        note,
    )  # fmt: skip


def _shares(given: Given) -> list[float]:
    return [count / sum(given.counts) for count in given.counts]


def impurity_parts(prefix: str) -> list[Part]:
    """The three impurities of a node with three classes, whose counts are `given.counts`."""
    return [
        Part(f"{prefix}_gini", Number(), lambda g: gini(g.counts),
             "Turn the counts into shares, square each, add, and take the total from 1.",
             [
                 Mistake("chance_of_a_match", "That is the chance that two draws match. Gini is the chance that "
                         "they differ.", lambda g: 1 - gini(g.counts)),
                 Mistake("two_class_formula", "That is 2p(1 - p), which holds only for two classes.",
                         lambda g: 2 * max(_shares(g)) * error_rate(g.counts)),
                 Mistake("counts_not_shares", "That is what squaring the counts gives. Square the shares.",
                         lambda g: 1 - sum(count**2 for count in g.counts)),
             ], "the Gini impurity"),
        Part(f"{prefix}_entropy", Number(), lambda g: entropy(g.counts),
             "For each class, multiply its share p by log2(1/p). Then add.",
             [
                 Mistake("natural_log", "That is what the natural logarithm gives. Use base 2: `np.log2`.",
                         lambda g: entropy(g.counts) * math.log(2)),
                 Mistake("log_base_10", "That is what base 10 gives, a calculator's log key. Use base 2.",
                         lambda g: entropy(g.counts) * math.log10(2)),
                 Mistake("sign_lost", "That is what adding p log2(p) gives. Entropy is never negative.",
                         lambda g: -entropy(g.counts)),
                 Mistake("logs_unweighted", "That adds the logarithms without multiplying each by its share.",
                         lambda g: -sum(map(math.log2, _shares(g)))),
             ], "the entropy, in bits"),
        Part(f"{prefix}_error", Number(), lambda g: error_rate(g.counts),
             "The leaf predicts its most frequent class. What share of the rows belong to any other class?",
             [
                 Mistake("accuracy", "That is the share of rows that the leaf gets right.", lambda g: max(_shares(g))),
                 Mistake("count_not_rate", "That is the number of errors. A rate divides by the number of rows.",
                         lambda g: sum(g.counts) - max(g.counts)),
                 Mistake("rarest_only", "That counts only the rarest class. Every class but one is an error.",
                         lambda g: min(_shares(g))),
             ], "the error rate"),
    ]  # fmt: skip


def impurity_question(prefix: str) -> Callable[[Given], str]:
    return lambda given: (
        "A node holds these numbers of rows from three classes."
        + table({"Class": given.classes, "Rows": given.counts}, sideways=True)
        + f"Find its Gini impurity `{prefix}_gini`, its entropy in bits `{prefix}_entropy` and its error rate "
        f"`{prefix}_error`. {DIGITS}"
    )


IMPURITY_HINTS = [
    "All three start from the same numbers: each class's count divided by the node's size.",
    "Gini takes the squared shares from 1. The error rate takes only the largest share from 1.",
    "For entropy, each class adds `p * np.log2(1 / p)`. On a calculator, log₂(z) is ln(z) / ln(2).",
]


def impurity_solution(given: Given) -> str:
    counts = given.counts
    return (
        f"There are {sum(counts)} rows, so the shares are {listed(_shares(given))}.\n\n"
        f"- Gini is {gini_steps(counts)} = {final(gini(counts))}.\n"
        f"- Entropy is {entropy_steps(counts)} = {final(entropy(counts))} bits.\n"
        f"- The leaf gets its largest class right, so the error rate is 1 − {max(counts)}/{sum(counts)} = "
        f"{final(error_rate(counts))}."
    )
