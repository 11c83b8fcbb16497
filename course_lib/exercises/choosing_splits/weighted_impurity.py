"""Scoring a split of classes: the children's weighted impurity, and the gain."""

from random import Random

import numpy as np

from course_lib.answers import BestSplit
from course_lib.exercises.authoring import Answer, Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.choosing_splits.impurities import class_shares
from course_lib.exercises.choosing_splits.working import entropy_steps, gini_steps, to_3_places
from course_lib.exercises.recurring import inputs
from course_lib.exercises.recurring.scoring_splits import (
    Counts,
    Impurity,
    children_at,
    gain_mistakes,
    parent_of,
    weighted,
    weighted_mistakes,
)
from course_lib.reference.impurity import entropy, error_rate, gini
from course_lib.reference.splits import best_splits

HOW_TO_WEIGHT = "A split's weighted impurity counts each child by its share of the rows."


def _gain(impurity: Impurity, left: Counts, right: Counts) -> float:
    return impurity(parent_of(left, right)) - weighted(impurity, left, right)


def ask_for_weighted(ask: Ask, name: str, impurity: Impurity, left: Counts, right: Counts, note: str) -> Answer:
    step = "Work out each child's impurity from its own rows, multiply by its share of all the rows, and add."
    score = ask.number(name, weighted(impurity, left, right), step, note)
    score.mistakes(weighted_mistakes(impurity, left, right))
    return score


def ask_for_gain(
    ask: Ask, name: str, impurity: Impurity, left: Counts, right: Counts, note: str, score: Answer
) -> None:
    step = (
        "Add the children's counts to get the parent. Take the children's weighted impurity from the parent's. "
        "Rounding either one first can spoil the last digit."
    )
    gain = ask.number(name, _gain(impurity, left, right), step, note)
    gain.follows("parent - score", parent=float(impurity(parent_of(left, right))), score=score)
    gain.mistakes(gain_mistakes(impurity, left, right))


def _counts_table(classes: list[str], left: Counts, right: Counts) -> str:
    columns = {name: [left[place], right[place]] for place, name in enumerate(classes)}
    return table({"Child": ["True side", "False side"], **columns})


def _weighting_steps(impurity: Impurity, left: Counts, right: Counts) -> str:
    terms = [f"({sum(child)}/{sum(left) + sum(right)}) × {num(impurity(child))}" for child in (left, right)]
    return f"{' + '.join(terms)} = {final(weighted(impurity, left, right))}"


def _weighted_gini_steps(left: Counts, right: Counts) -> str:
    return (
        f"The True side has Gini {gini_steps(left)} = {num(gini(left))}, "
        f"and the False side {gini_steps(right)} = {num(gini(right))}. "
        f"Weighted by their shares of the rows, that is {_weighting_steps(gini, left, right)}."
    )


@exercise("Children of different sizes", minutes=5, data={"left": [3, 2], "right": [1, 9]})
def weighting(ask: Ask, left: Counts, right: Counts) -> None:
    parent = parent_of(left, right)
    ask.question(
        "A test splits 15 card payments like this."
        + _counts_table(["Fraud", "Genuine"], left, right)
        + "Find the weighted Gini impurity `weighting_gini`, and the fall in Gini from the parent, `weighting_fall`.",
        HOW_TO_WEIGHT,
    )
    score = ask_for_weighted(ask, "weighting_gini", gini, left, right, "the weighted Gini impurity")
    ask_for_gain(ask, "weighting_fall", gini, left, right, "the parent's Gini minus the weighted Gini", score)
    ask.hints(
        "Each row of the table is a node. Find its Gini from its own total, not from 15.",
        "A child's weight is its share of the 15 payments. The parent's counts are the column totals.",
    )
    ask.solution(
        _weighted_gini_steps(left, right),
        f"The parent has Gini {gini_steps(parent)} = {num(gini(parent))}, "
        f"so the fall is {final(_gain(gini, left, right))}.",
    )


@exercise("What the error rate cannot see", minutes=6, data={"a": ([12, 3], [3, 7]), "b": ([15, 6], [0, 4])})
def tie_break(ask: Ask, a: tuple[Counts, Counts], b: tuple[Counts, Counts]) -> None:
    ask.question(
        "A node holds 15 customers who renewed and 10 who cancelled. Split A gives"
        + _counts_table(["Renewed", "Cancelled"], *a)
        + "and split B gives"
        + _counts_table(["Renewed", "Cancelled"], *b)
        + "Both have the same weighted classification error rate: set `tie_break_error` to it. Then find each split's "
        "weighted Gini index, `tie_break_a` and `tie_break_b`, and see which split Gini prefers.",
        HOW_TO_WEIGHT,
    )
    ask_for_weighted(ask, "tie_break_error", error_rate, *a, "the weighted error rate of either split")
    ask_for_weighted(ask, "tie_break_a", gini, *a, "the weighted Gini of split A")
    ask_for_weighted(ask, "tie_break_b", gini, *b, "the weighted Gini of split B")
    ask.hints(
        "The weighted error rate is the number of rows that the two leaves get wrong, as a share of all the rows.",
        "For Gini, find each child's impurity and weight it by the child's share of the 25 rows. A pure child adds 0.",
    )
    ask.solution(
        f"Split A gets {min(a[0])} + {min(a[1])} rows wrong and split B gets {min(b[0])} + {min(b[1])}, so both have "
        f"error rate {final(weighted(error_rate, *a))}.",
        f"Split A. {_weighted_gini_steps(*a)}",
        f"Split B. {_weighted_gini_steps(*b)}",
        "Gini prefers B, which makes one child pure.",
    )


def _draw_children(random: Random) -> Data | None:
    sizes = random.sample([4, 5, 6, 8, 9, 10, 12, 15], 2)
    left, right = ([claims := random.randint(1, size - 1), size - claims] for size in sizes)
    return {"left": left, "right": right} if _gain(entropy, left, right) > 0.05 else None


@exercise("Your information gain", minutes=6, draw=_draw_children)
def own_gain(ask: Ask, left: Counts, right: Counts) -> None:
    nodes = {"The parent": parent_of(left, right), "The True side": left, "The False side": right}
    ask.question(
        "A test splits some insurance policies like this."
        + _counts_table(["Claim", "No claim"], left, right)
        + "Find the children's weighted entropy `own_gain_entropy` and the information gain `own_gain_bits`, both in "
        "bits. The information gain is the fall in entropy from the parent to its children.",
        HOW_TO_WEIGHT,
    )
    score = ask_for_weighted(ask, "own_gain_entropy", entropy, left, right, "the weighted entropy")
    ask_for_gain(ask, "own_gain_bits", entropy, left, right, "the information gain", score)
    ask.hints(
        "Information gain is the fall in entropy. You need three entropies: each child's and the parent's.",
        "The parent's counts are the column totals. Weight each child's entropy by its share of the rows.",
    )
    ask.solution(
        "Find three entropies.",
        "\n".join(f"- {name}: {entropy_steps(counts)} = {num(entropy(counts))}." for name, counts in nodes.items()),
        f"The weighted entropy is {_weighting_steps(entropy, left, right)}. Taking that from the parent's entropy "
        f"leaves a gain of {final(_gain(entropy, left, right))} bits.",
    )


def _draw_households(random: Random) -> Data | None:
    X = {name: random.sample([1, 1, 2, 2, 3, 3, *random.sample([1, 2, 3], 2)], 8) for name in ("cars", "drivers")}
    claims = random.randint(3, 5)
    claim = random.sample(["Yes"] * claims + ["No"] * (8 - claims), 8)
    winners = best_splits(np.column_stack(list(X.values())), claim, "gini")
    return {"X": X, "claim": claim} if len(winners) == 1 else None


@exercise("Your two features", minutes=10, draw=_draw_households)
def own_features(ask: Ask, X: dict[str, list[int]], claim: list[str]) -> None:
    children = {
        f"{name} <= {t}": [[side.count("Yes"), side.count("No")] for side in children_at(x, claim, t)]
        for name, x in X.items()
        for t in (1.5, 2.5)
    }
    scores = {test: weighted(gini, left, right) for test, (left, right) in children.items()}
    best, *others = sorted(scores, key=scores.__getitem__)
    on_other_feature = next(test for test in others if test.split()[0] != best.split()[0])
    best_left, best_right = children[best]
    ask.question(
        "Each column is a household: its numbers of cars and of drivers, and whether it made a claim."
        + table({"Household": range(1, 9), **X, "claim": claim}, sideways=True)
        + "Set `own_features_test` to the test on `cars` or `drivers` that leaves the lowest weighted Gini impurity "
        '(write it like `"rooms <= 4.5"`), and `own_features_gini` to that weighted impurity.',
        HOW_TO_WEIGHT,
    )

    step = "Score all four candidates by weighted Gini, and take the lowest."
    split = ask.answer("own_features_test", BestSplit(), best, step, "the best test, in quotes")
    split.mistake(
        "one_feature_only",
        on_other_feature,
        "You chose the best cut of the weaker feature. Score the cuts of both features, and compare.",
    )
    split.mistake(
        "highest_score",
        others[-1],
        "You chose the test that leaves the most impurity. Choose the one that leaves the least.",
    )
    score = ask_for_weighted(ask, "own_features_gini", gini, best_left, best_right, "its weighted Gini impurity")
    unsplit = float(gini(parent_of(best_left, best_right)))
    by_gap = {name: [unsplit, scores[f"{name} <= 1.5"], scores[f"{name} <= 2.5"], unsplit] for name in X}
    score.follows("by_gap[test[0]][np.searchsorted([1, 2, 3], test[1], side='right')]", test=split, by_gap=by_gap)

    ask.hints(
        "Each feature takes three values, so there are four candidates in all.",
        "For each candidate, count Yes and No on each side. Weight each side's Gini by its share of the eight rows.",
    )
    working = {
        "Test": [f"`{test}`" for test in children],
        "True side: Yes, No": [listed(left) for left, _ in children.values()],
        "False side: Yes, No": [listed(right) for _, right in children.values()],
        "Weighted Gini": to_3_places(scores.values()),
    }
    ask.solution(
        f"Each feature has two gaps.{table(working)}The lowest is {final(best)}. "
        + _weighted_gini_steps(best_left, best_right)
    )


def _gini_of(labels: np.ndarray) -> float:
    return 1 - np.sum(class_shares(labels) ** 2)


def _weighted_gini(x: np.ndarray, labels: np.ndarray, t: float) -> float:
    return float(sum(side.mean() * _gini_of(labels[side]) for side in (x <= t, x > t) if side.any()))


def _hidden_cuts(random: Random) -> dict[str, Data]:
    names = dict(zip("ABCD", random.sample(["cat", "dog", "fish", "hen", "rat"], 4), strict=True))
    values = np.sort(inputs.uniform(random, 60))

    def cut(true: str, false: str, x: np.ndarray = values, across: float = 0.5) -> Data:
        """The children's classes are spelt out. The threshold is this far `across` the gap between the children."""
        size, order = len(true), inputs.shuffled(random, np.arange(len(true + false)))
        labels = np.array([names[letter] for letter in true + false])
        return {"x": x[1:][order], "labels": labels[order], "t": float(x[size] + across * (x[size + 1] - x[size]))}

    scales = inputs.rescaled(values[:13])
    return {
        "children of different sizes": cut("AABA", "BBABBAB"),
        "three or more classes": cut("ABCAA", "DBDCCDAD"),
        "rows equal to the threshold": cut("ABAAA", "BBCB", np.repeat(values, 3), across=0),
        "a row just above the threshold": cut("ABA", "BBBAB", across=1 - inputs.NEAR),
        "a child with one row": cut("B", "AABAACA"),
        "an empty True side": cut("", "ABBAB"),
        "an empty False side": cut("ABCABAA", ""),
        "a perfect cut": cut("AAA", "BBBBB"),
        "one row": cut("A", ""),
        "many rows": cut("AAB" * 6, "BCBBA" * 7),
        **{kind: cut("AABAC", "BBABBCB", x) for kind, x in scales.items()},
    }


@exercise("Write the score of a classification cut", minutes=8)
def write_weighted(ask: Ask) -> None:
    ask.question(
        "Write `weighted_gini(x, labels, t)`. The NumPy arrays `x` and `labels` hold each row's feature value and "
        "class (as text), for one row or more, in no special order. Return the weighted Gini impurity of the two "
        "children of `x <= t`. Each child's weight is its share of the rows. If the test leaves a child empty, that "
        "child has weight 0 and adds nothing."
    )
    step = "Print each child's labels, its Gini and its weight. The two weights should add to 1."
    function = ask.function("weighted_gini", _weighted_gini, step)
    function.example("a perfect cut", x=np.arange(1, 5), labels=np.array([*"AABB"]), t=2.5)
    function.example("children of different sizes", x=np.array([5, 1, 4, 2, 3]), labels=np.array([*"BABBA"]), t=1.5)
    function.example("a row equal to the threshold", x=np.arange(1, 7), labels=np.array([*"AABCBB"]), t=2)
    function.example("an empty child", x=np.arange(1, 6), labels=np.array([*"ABBBB"]), t=9)
    for kind, arguments in _hidden_cuts(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake(
        "plain_average", "You took a plain average of the children. Weight each child by its share of the rows."
    )
    def plain_average(x: np.ndarray, labels: np.ndarray, t: float) -> float:
        return float(np.mean([_gini_of(labels[side]) for side in (x <= t, x > t) if side.any()]))

    @function.mistake("strict_test", "You used `x < t`. Send a row that equals the threshold to the True side.")
    def strict_test(x: np.ndarray, labels: np.ndarray, t: float) -> float:
        return sum(side.mean() * _gini_of(labels[side]) for side in (x < t, x >= t) if side.any())

    @function.mistake(
        "sizes_as_weights", "You weighted each child by its number of rows. Divide by the parent's size too."
    )
    def sizes_as_weights(x: np.ndarray, labels: np.ndarray, t: float) -> float:
        return sum(side.sum() * _gini_of(labels[side]) for side in (x <= t, x > t) if side.any())

    ask.hints(
        "`labels[x <= t]` is one child and `labels[x > t]` is the other.",
        "Loop over the two children, skip an empty one, and add its share of the rows times its Gini.",
    )
    ask.solution(
        "A mask picks out each child's labels. Each child that has rows adds its Gini impurity times its share of "
        "the parent's rows."
    )
