"""Questions on lesson 6: bagging and random forests."""

from functools import cache
from itertools import combinations, combinations_with_replacement
from random import Random
from statistics import fmean

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.forests import (
    credit_for,
    importance_mistakes,
    oob_error_mistakes,
    variance_mistakes,
)
from course_lib.exercises.recurring.small_fits import q_by_node, small_tree
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.forests import oob_predictions, variance_of_average
from course_lib.reference.growing import predict_row
from course_lib.tree import Split

LESSON = "06-forests"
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
        f"A forest has $B = {trees}$ trees. For a given policy, each tree's prediction has variance "
        f"{variance}, and any two trees' predictions have correlation {rho}.",
        "Calculate the variance of the forest's prediction.",
    )
    answer = ask.number(ask.id, variance_of_average(variance, rho, trees), STEP)
    recurring = variance_mistakes(variance, rho, trees)
    answer.mistakes(
        recurring,
        only=["assumes_independence", "floor_only", "drops_floor", "shares_swapped", "whole_variance_shrinks"],
    )
    answer.mistake("rho_squared", rho_squared, "You squared the correlation. Use it as it is given.")
    answer.mistake(
        "root_of_b", root_of_b, "You divided by the square root of B, as for a standard deviation. Divide by B."
    )
    answer.mistakes(recurring, only=["no_gain"])
    answer.mistake("b_minus_1", variance_of_average(variance, rho, trees - 1), "You divided by B - 1. Divide by B.")
    answer.mistake(
        "root_of_rho",
        variance_of_average(variance, rho**0.5, trees),
        "You took the square root of the correlation. Use it as it is given.",
    )
    offer_between(answer, 0, variance)
    ask.revise("The variance of an average of trees", lesson=LESSON, section=4, practice="own_variance")
    ask.hints(
        "Part of each tree's variance is shared with the others.",
        "Only the part that is not shared is divided by the number of trees.",
    )
    ask.solution(
        f"The floor is $\\rho s^2 = {num(rho * variance)}$. The other {num((1 - rho) * variance)} "
        f"is divided among {trees} trees, so the variance is $\\rho s^2 + (1 - \\rho)s^2/B = {answer.value:.2f}$."
    )


@cache
def _useful_samples() -> list[tuple[tuple[int, ...], ...]]:
    """Sets of three bootstrap samples in which one row is in every sample, and one is missed by two."""
    samples = [rows for rows in combinations_with_replacement(range(4), 4) if len(set(rows)) > 1]
    return [
        three
        for three in combinations(samples, 3)
        if sorted(sum(row not in rows for rows in three) for row in range(4)) == [0, 1, 1, 2]
    ]


def _draw_bags(random: Random) -> Data | None:
    """Each tree is a stump. Responses that differ by multiples of 6 give whole means."""
    samples = random.sample(list(map(list, random.choice(_useful_samples()))), 3)
    lowest = random.randint(5, 20)
    X, y = [[row] for row in range(4)], random.sample(range(lowest, lowest + 42, 6), 4)
    stumps = [small_tree([X[row] for row in rows], [y[row] for row in rows], max_depth=1) for rows in samples]
    predictions = [[round(predict_row(stump, row)) for row in X] for stump in stumps]
    said = [{line[row] for line, rows in zip(predictions, samples, strict=True) if row not in rows} for row in range(4)]
    if max(map(len, said)) < 2:  # two trees must disagree, or squaring before averaging would give the right answer
        return None
    return {"y": y, "samples": samples, "predictions": predictions, "training": [X, y]}


@exercise("Question 14", id="e14", minutes=6, draw=_draw_bags, options=True, decimals=1)
def out_of_bag_error(ask: Ask, y: list[int], samples: list[list[int]], predictions: list[list[int]]) -> None:
    by_row = oob_predictions(samples, predictions)
    misses = [y[row] - guess for row, guess in by_row.items()]
    total, scored = sum(miss**2 for miss in misses), len(misses)
    columns = {f"Row {row}": [line[row] for line in predictions] for row in range(4)}
    ask.question(
        f"Three small trees are bagged on four rows, numbered 0 to 3, whose responses are {listed(y)}. The "
        "table gives each tree's bootstrap sample and its prediction for each row."
        + table({"Tree": [1, 2, 3], "Rows drawn": map(listed, samples), **columns})
        + "Calculate the out-of-bag mean squared error, skipping any row that has no out-of-bag prediction."
    )
    error = ask.number(ask.id, total / scored, STEP)
    recurring = oob_error_mistakes(y, samples, predictions)
    error.mistakes(recurring, only=["all_trees", "in_bag_trees", "divides_by_n", "total"])
    error.mistake(
        "n_minus_1",
        total / (scored - 1),
        "You divided by one less than the number of rows scored. Divide by that number itself.",
    )
    error.mistakes(recurring, only=["squares_first", "single_trees", "zero_for_missing"])
    error.mistake(
        "absolute",
        fmean([abs(miss) for miss in misses]),
        "You averaged the sizes of the misses. Square each one first.",
    )
    error.mistake(
        "square_root", error.value**0.5, "You took a square root at the end. Leave the mean squared error as it is."
    )
    offer_between(error, 0.05, (max(y) - min(y)) ** 2)
    ask.revise("Out-of-bag error", lesson=LESSON, section=3, practice="own_oob")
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
    Point(
        "all_features",
        "the number m of features tried",
        true="A random forest that tries $m = p$ of its $p$ features at each split is the same as bagging.",
        false="A random forest that tries $m = 1$ of its $p$ features at each split is the same as bagging.",
        why="Bagging offers every feature at every split, so it is the forest with $m = p$.",
    ),
]


@exercise("Question 23", id="e23", minutes=2, draw=three_of(POINTS), options=True)
def forest_statements(ask: Ask, statements: list[str]) -> None:
    hint = "Recall the two parts of the variance of a mean of trees, and which setting acts on each."
    ask.revise("Bagging and random forests", lesson=LESSON, section=5, practice="own_offer")
    which_statements(ask, statements, POINTS, "bagging and random forests", STEP, hint)


def _draw_splits(random: Random) -> Data | None:
    """A tree of depth 2, grown on a grid of four ages and two mileages, with two rows in each cell."""
    X = [[age, mileage] for age in range(4) for mileage in range(2) for _ in range(2)]
    by_age, by_mileage = [random.uniform(0, 9) for _ in range(4)], random.uniform(2, 7)
    y = [round(10 + by_age[age] + by_mileage * mileage + random.gauss(0, 2), 1) for age, mileage in X]
    tree = small_tree(X, y, max_depth=2)
    splits = (
        [node for node in (tree, tree.true, tree.false) if isinstance(node, Split)] if isinstance(tree, Split) else []
    )
    features = [["age", "mileage"][int(node.feature)] for node in splits]
    if sorted(features) != ["age", "age", "mileage"]:
        return None
    q = {node: round(error) for node, error in q_by_node(tree, X, y).items()}
    nodes = {"q": [1, 2, 3], "q_true": [2, 4, 6], "q_false": [3, 5, 7]}
    return {"features": features, **{name: [q[node] for node in nodes[name]] for name in nodes}, "training": [X, y]}


@exercise("Question 29", id="e29", minutes=4, draw=_draw_splits, options=True, decimals=3)
def impurity_importance(ask: Ask, features: list[str], q: list[int], q_true: list[int], q_false: list[int]) -> None:
    scores = [true + false for true, false in zip(q_true, q_false, strict=True)]
    falls = [node - score for node, score in zip(q, scores, strict=True)]
    on_age, total = [fall for fall, feature in zip(falls, features, strict=True) if feature == "age"], sum(falls)
    less_true = [node - true for node, true in zip(q, q_true, strict=True)]
    by_scores, one_child = (credit_for("age", features, amounts) / sum(amounts) for amounts in (scores, less_true))
    children = {"$Q$ of its True child": q_true, "$Q$ of its False child": q_false}
    ask.question(
        "A regression tree has three splits. $Q$ is a node's residual sum of squares, to the nearest whole number."
        + table({"Node": [1, 2, 3], "Feature": features, "$Q$ of the node": q, **children})
        + "Calculate the impurity importance of age, scaled so that the two features' importances add to 1."
    )
    share = ask.number(ask.id, sum(on_age) / total, STEP)
    share.mistakes(importance_mistakes("age", features, q, falls))
    share.mistake(
        "scores", by_scores, "You credited each split with the Q that it leaves. Credit it with the fall in Q."
    )
    share.mistake(
        "best_split_only", max(on_age) / total, "You counted only the better split on age. Add the falls of both."
    )
    share.mistake(
        "mean_fall",
        fmean(on_age) / total,
        "You averaged the two falls on age. Add them.",
    )
    share.mistake("one_child", one_child, "You subtracted only the True child's Q. Subtract both children's.")
    share.mistake(
        "all_splits",
        total / q[0],
        "You found the share of the root's Q that the tree removes. Find age's share of the falls.",
    )
    share.mistake(
        "other_feature", 1 - share.value, "You found the importance of mileage. Add the falls of the splits on age."
    )
    share.mistake(
        "own_nodes",
        sum(on_age) / credit_for("age", features, q),
        "You divided by the Q of the nodes that split on age. Divide by the total of all the falls.",
    )
    share.mistake(
        "mileage_over_root",
        1 - (total - sum(on_age)) / q[0],
        "You gave age all of the root's Q that mileage does not remove. Credit it only with its own falls.",
    )
    offer_between(share, 0.0005, 0.9995)
    ask.revise("Impurity importance", lesson=LESSON, section=6, practice="own_importance")
    ask.hints("Find the fall in $Q$ at each split.", "Divide the falls that age earned by all the falls.")
    ask.solution(
        f"Subtracting both children from each node gives falls of {listed(falls)}. Age earns "
        f"{sum(on_age)} of the {total}, a share of {share.value:.4f}."
    )
