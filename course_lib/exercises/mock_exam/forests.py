"""Questions on lesson 6: bagging and random forests."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, table
from course_lib.exercises.recurring.forests import (
    credit_for,
    importance_mistakes,
    oob_error_mistakes,
    variance_mistakes,
)
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.forests import oob_predictions, variance_of_average
from course_lib.reference.impurity import mean

STEP = "Lesson 6 teaches this."


def _draw_variance(random: Random) -> Data:
    return {
        "variance": random.randrange(20, 100, 4),
        "rho": random.randrange(10, 75, 5) / 100,
        "trees": random.choice([3, 4, 5, 6, 8, 10]),
    }


@exercise("Question 6", id="e06", minutes=3, draw=_draw_variance, options=True, decimals=1)
def forest_variance(ask: Ask, variance: int, rho: float, trees: int) -> None:
    rho_squared = variance_of_average(variance, rho**2, trees)
    root_of_b = variance_of_average(variance, rho, trees**0.5)
    ask.question(
        f"A forest has {trees} trees. For a given policy, each tree's prediction has variance "
        f"{variance}, and any two trees' predictions have correlation {rho}.",
        "Calculate the variance of the forest's prediction.",
    )
    answer = ask.number(ask.id, variance_of_average(variance, rho, trees), STEP)
    recurring = variance_mistakes(variance, rho, trees)
    answer.mistakes(
        recurring,
        only=["assumes_independence", "floor_only", "drops_floor", "shares_swapped", "whole_variance_shrinks"],
    )
    answer.mistake("rho_squared", rho_squared, "That option comes from squaring the correlation.")
    answer.mistake("root_of_b", root_of_b, "That option comes from dividing by the square root of B.")
    answer.mistakes(recurring, only=["no_gain"])
    ask.hints(
        "Part of each tree's variance is shared with the others.",
        "Only the part that is not shared is divided by the number of trees.",
    )
    ask.solution(
        f"The floor is $\\rho s^2 = {num(rho * variance)}$. The other {num((1 - rho) * variance)} "
        f"is divided among {trees} trees, so the variance is $\\rho s^2 + (1 - \\rho)s^2/B = {answer.value:.2f}$."
    )


def _draw_bags(random: Random) -> Data | None:
    y = random.sample(range(8, 21), 4)
    samples = [sorted(random.choices(range(4), k=4)) for _ in range(3)]
    if sorted(sum(row not in sample for sample in samples) for row in range(4)) != [0, 1, 1, 2]:
        return None
    predictions = [
        [value + (random.randint(-2, 2) if row in rows else random.randint(-7, 7)) for row, value in enumerate(y)]
        for rows in samples
    ]
    return {"y": y, "samples": samples, "predictions": predictions}


@exercise("Question 14", id="e14", minutes=6, draw=_draw_bags, options=True, decimals=1)
def out_of_bag_error(ask: Ask, y: list[int], samples: list[list[int]], predictions: list[list[int]]) -> None:
    by_row = oob_predictions(samples, predictions)
    misses = [y[row] - guess for row, guess in by_row.items()]
    total, scored = sum(miss**2 for miss in misses), len(misses)
    columns = {f"Row {row}": [line[row] for line in predictions] for row in range(4)}
    ask.question(
        f"Three trees are bagged on four rows, numbered 0 to 3, whose responses are {listed(y)}. The "
        "table gives each tree's bootstrap sample and its prediction for each row."
        + table({"Tree": [1, 2, 3], "Rows drawn": map(listed, samples), **columns})
        + "Calculate the out-of-bag mean squared error, skipping any row that has no out-of-bag prediction."
    )
    error = ask.number(ask.id, total / scored, STEP)
    recurring = oob_error_mistakes(y, samples, predictions)
    error.mistakes(recurring, only=["all_trees", "in_bag_trees", "divides_by_n", "total"])
    error.mistake(
        "n_minus_1", total / (scored - 1), "That option comes from dividing by one less than the rows scored."
    )
    error.mistakes(recurring, only=["squares_first", "single_trees"])
    error.mistake("absolute", mean([abs(miss) for miss in misses]), "That option comes from not squaring the misses.")
    ask.hints(
        "Strike out each prediction for a row that the tree drew.",
        "Average what is left for each row, and only then square its miss.",
    )
    ask.solution(
        f"Rows {listed(by_row)} are out of bag for some tree. Those trees' mean predictions are "
        f"{listed(by_row.values())}, which miss by {listed(misses)}. "
        f"The mean of the three squared misses is {error.value:.2f}."
    )


POINTS = [
    Point(
        "feature_draws",
        "when features are drawn",
        true="A random forest draws a fresh subset of the features for each split.",
        false="A random forest draws one subset of the features for each whole tree.",
        why="Every node gets its own draw, so a feature hidden at the root can be used lower down.",
    ),
    Point(
        "more_trees",
        "the number of trees",
        true="As trees are added to a forest, its test error tends to level off.",
        false="As trees are added to a forest, its test error tends to fall and then climb.",
        why="More trees only settle the average, whose variance falls towards the floor $\\rho s^2$.",
    ),
    Point(
        "out_of_bag",
        "how many rows a sample misses",
        true="A bootstrap sample of a large table misses about 37% of the rows.",
        false="A bootstrap sample of a large table misses about 63% of the rows.",
        why="A row is missed with chance $(1 - 1/n)^n$, which is close to $1/e = 0.368$.",
    ),
    Point(
        "decorrelation",
        "why features are hidden",
        true="Offering fewer features at each split is meant to lower the correlation between the trees.",
        false="Offering fewer features at each split is meant to lower the bias of the individual trees.",
        why="Single trees usually get worse. The gain is that they are less alike, which lowers the floor $\\rho s^2$.",
    ),
    Point(
        "importance",
        "measures of importance",
        true="Impurity importance tends to flatter a useless feature that has many different values.",
        false="Held-out permutation importance tends to flatter a useless feature that has many different values.",
        why="Many values offer many cuts, and one will lower $Q$ by luck. That luck does not carry over to "
        "held-out rows.",
    ),
]


@exercise("Question 23", id="e23", minutes=2, draw=three_of(POINTS), options=True)
def forest_statements(ask: Ask, statements: list[str]) -> None:
    hint = "Recall the two parts of the variance of a mean of trees, and which setting acts on each."
    which_statements(ask, statements, POINTS, "bagging and random forests", STEP, hint)


def _draw_splits(random: Random) -> Data:
    leaves = random.choices(range(5, 45), k=4)
    left, right = sum(leaves[:2]) + random.randint(10, 90), sum(leaves[2:]) + random.randint(10, 90)
    features = random.choice([["age", "age", "mileage"], ["age", "mileage", "age"], ["mileage", "age", "age"]])
    return {
        "features": features,
        "q": [left + right + random.randint(40, 160), left, right],
        "q_true": [left, leaves[0], leaves[2]],
        "q_false": [right, leaves[1], leaves[3]],
    }


@exercise("Question 29", id="e29", minutes=4, draw=_draw_splits, options=True, decimals=3)
def impurity_importance(ask: Ask, features: list[str], q: list[int], q_true: list[int], q_false: list[int]) -> None:
    scores = [true + false for true, false in zip(q_true, q_false, strict=True)]
    falls = [node - score for node, score in zip(q, scores, strict=True)]
    on_age, total = [fall for fall, feature in zip(falls, features, strict=True) if feature == "age"], sum(falls)
    less_true = [node - true for node, true in zip(q, q_true, strict=True)]
    by_scores, one_child = (credit_for("age", features, amounts) / sum(amounts) for amounts in (scores, less_true))
    children = {"$Q$ of its True child": q_true, "$Q$ of its False child": q_false}
    ask.question(
        "A regression tree has three splits."
        + table({"Node": [1, 2, 3], "Feature": features, "$Q$ of the node": q, **children})
        + "Calculate the impurity importance of age, scaled so that the two features' importances add to 1."
    )
    share = ask.number(ask.id, sum(on_age) / total, STEP)
    share.mistakes(importance_mistakes("age", features, q, falls))
    share.mistake("scores", by_scores, "That option comes from crediting what each split leaves.")
    share.mistake(
        "best_split_only", max(on_age) / total, "That option comes from crediting only the better split on age."
    )
    share.mistake(
        "mean_fall",
        mean(on_age) / total,
        "That option comes from averaging the two falls on age, which should be added.",
    )
    share.mistake("one_child", one_child, "That option comes from subtracting only the True child's Q.")
    share.mistake(
        "all_splits",
        total / q[0],
        "That option comes from finding the share of the root's Q that the whole tree removes.",
    )
    ask.hints("Find the fall in $Q$ at each split.", "Divide the falls that age earned by all the falls.")
    ask.solution(
        f"Subtracting both children from each node gives falls of {listed(falls)}. Age earns "
        f"{sum(on_age)} of the {total}, a share of {share.value:.4f}."
    )
