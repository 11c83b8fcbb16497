"""Your own numbers: the questions whose responses are classes."""

import math
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import BestSplit, Given
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.choosing_splits import class_labels as labels
from course_lib.exercises.choosing_splits import numeric_responses as numeric
from course_lib.reference.impurity import entropy, gini
from course_lib.reference.splits import Candidate, best_splits

Data = dict[str, Any]


def _draw_counts(random: Random) -> Data | None:
    size = random.choice([12, 15, 16, 20, 25])
    first, second = sorted(random.sample(range(1, size), 2))
    counts = [first, second - first, size - second]
    return {"classes": ["Bronze", "Gold", "Silver"], "counts": counts} if len(set(counts)) == 3 else None


own_node = Exercise(
    id="own_node",
    title="Your node's impurities",
    draw=_draw_counts,
    question=labels.impurity_question("own_node"),
    parts=labels.impurity_parts("own_node"),
    hints=labels.IMPURITY_HINTS,
    solution=labels.impurity_solution,
)


def _draw_children(random: Random) -> Data | None:
    sizes = random.sample([4, 5, 6, 8, 10, 12], 2)
    left, right = ([claims := random.randint(1, size - 1), size - claims] for size in sizes)
    return {"left": left, "right": right} if labels.gain(entropy, (left, right)) > 0.05 else None


def _gain_solution(given: Given) -> str:
    children = labels.both(given)
    nodes = {"The parent": labels.parent(children), "The True side": given.left, "The False side": given.right}
    lines = [f"- {name}: {labels.entropy_steps(counts)} = {num(entropy(counts))}." for name, counts in nodes.items()]
    return (
        "Find three entropies.\n\n" + "\n".join(lines) + "\n\nThe weighted entropy is "
        f"{labels.weighting_steps(entropy, children)} = {final(labels.weighted(entropy, children))}. Taking that from "
        f"the parent's entropy leaves a gain of {final(labels.gain(entropy, children))} bits."
    )


own_gain = Exercise(
    id="own_gain",
    title="Your information gain",
    draw=_draw_children,
    question=lambda g: (
        "A test splits some insurance policies like this."
        + labels.counts_table(["Claim", "No claim"], labels.both(g))
        + "Find the children's weighted entropy `own_gain_entropy` and the information gain `own_gain_bits`, both in "
        "bits. Round only at the end, and give three decimals."
    ),
    parts=[
        labels.weighted_part(
            "own_gain_entropy", entropy, labels.both, "the weighted entropy",
            Mistake("natural_log", "That is what the natural logarithm gives. Use base 2: `np.log2`.",
                    lambda g: labels.weighted(entropy, labels.both(g)) * math.log(2)),
        ),
        labels.gain_part(
            "own_gain_bits", entropy, "the information gain",
            Mistake("natural_log", "That is what the natural logarithm gives. Use base 2: `np.log2`.",
                    lambda g: labels.gain(entropy, labels.both(g)) * math.log(2)),
        ),
    ],
    hints=[
        "Information gain is the fall in entropy. You need three entropies: each child's and the parent's.",
        "The parent's counts are the column totals. Weight each child's entropy by its share of the rows.",
    ],
    solution=_gain_solution,
)  # fmt: skip

FEATURES = ["cars", "drivers"]


def _best_tests(given: Given) -> list[Candidate]:
    return best_splits(np.column_stack([given.X[name] for name in FEATURES]), given.claim, "gini")


def _winning_test(given: Given) -> str:
    best = _best_tests(given)[0]
    return f"{FEATURES[best.feature]} <= {best.threshold}"


def _every_test(given: Given) -> dict[str, labels.Children]:
    def counts(name: str, threshold: float) -> labels.Children:
        left, right = numeric.children_at(given.X[name], given.claim, threshold)
        return [left.count("Yes"), left.count("No")], [right.count("Yes"), right.count("No")]

    return {f"{name} <= {threshold}": counts(name, threshold) for name in FEATURES for threshold in (1.5, 2.5)}


def _ranked_tests(given: Given) -> list[str]:
    tests = _every_test(given)
    return sorted(tests, key=lambda test: labels.weighted(gini, tests[test]))


def _winning_children(given: Given) -> labels.Children:
    return _every_test(given)[_winning_test(given)]


def _draw_households(random: Random) -> Data | None:
    columns = {name: random.sample([1, 1, 2, 2, 3, 3, *random.sample([1, 2, 3], 2)], 8) for name in FEATURES}
    claims = random.randint(3, 5)
    data = {"X": columns, "claim": random.sample(["Yes"] * claims + ["No"] * (8 - claims), 8)}
    return data if len(_best_tests(Given(**data))) == 1 else None


def _features_solution(given: Given) -> str:
    tests = _every_test(given)
    columns: Data = {
        "Test": [f"`{test}`" for test in tests],
        "True side: Yes, No": [listed(left) for left, _ in tests.values()],
        "False side: Yes, No": [listed(right) for _, right in tests.values()],
        "Weighted Gini": numeric.decimals(labels.weighted(gini, children) for children in tests.values()),
    }
    return (
        f"Each feature has two gaps.{table(columns)}The lowest is {final(_winning_test(given))}. "
        + labels.weighted_gini_steps(_winning_children(given))
    )


own_features = Exercise(
    id="own_features",
    title="Your two features",
    draw=_draw_households,
    question=lambda g: (
        "Each column is a household: its numbers of cars and of drivers, and whether it made a claim."
        + table({"Household": range(1, 9), **g.X, "claim": g.claim}, sideways=True)
        + "Set `own_features_test` to the test on `cars` or `drivers` that leaves the lowest weighted Gini impurity "
        f'(write it like `"rooms <= 4.5"`), and `own_features_gini` to that weighted impurity. {labels.DIGITS}'
    ),
    parts=[
        Part("own_features_test", BestSplit(), _winning_test,
             "Score all four candidates by weighted Gini, and take the lowest.",
             [
                 Mistake("one_feature_only", "That is what searching only one of the features gives.",
                         lambda g: next(t for t in _ranked_tests(g) if t.split()[0] != _winning_test(g).split()[0])),
                 Mistake("highest_score", "That test leaves the most impurity. The best one leaves the least.",
                         lambda g: _ranked_tests(g)[-1]),
             ], "the best test, in quotes"),
        labels.weighted_part("own_features_gini", gini, _winning_children, "its weighted Gini impurity"),
    ],
    hints=[
        "Each feature takes three values, so there are four candidates in all.",
        "For each candidate, count Yes and No on each side. Weight each side's Gini by its share of the eight rows.",
    ],
    solution=_features_solution,
)  # fmt: skip
