"""Questions on lesson 6: bagging and random forests."""

from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import Drawn, Point, exam_question, slip, statements_question
from course_lib.reference.forests import oob_error, oob_predictions, variance_of_average
from course_lib.reference.impurity import mean


def _draw_variance(random: Random) -> Drawn:
    return {
        "variance": random.randrange(20, 100, 4),
        "rho": random.randrange(10, 75, 5) / 100,
        "trees": random.choice([3, 4, 5, 6, 8, 10]),
    }


def _variance(g: Given) -> float:
    return variance_of_average(g.variance, g.rho, g.trees)


VARIANCE = exam_question(
    6,
    lesson=6,
    draw=_draw_variance,
    decimals=1,
    question=lambda g: (
        f"A forest has {g.trees} trees. For a given policy, each tree's prediction has variance "
        f"{g.variance}, and any two trees' predictions have correlation {g.rho}.\n\n"
        "Calculate the variance of the forest's prediction."
    ),
    answer=_variance,
    mistakes=[
        slip("independent", "treating the trees as independent", lambda g: g.variance / g.trees),
        slip("floor_only", "giving the floor, which needs endlessly many trees", lambda g: g.rho * g.variance),
        slip("no_floor", "leaving out the part that the trees share", lambda g: (1 - g.rho) * g.variance / g.trees),
        slip(
            "parts_swapped", "swapping rho with 1 - rho", lambda g: variance_of_average(g.variance, 1 - g.rho, g.trees)
        ),
        slip(
            "whole_variance_divided",
            "adding the floor to the whole variance over B",
            lambda g: g.variance * (g.rho + 1 / g.trees),
        ),
        slip("rho_squared", "squaring the correlation", lambda g: variance_of_average(g.variance, g.rho**2, g.trees)),
        slip(
            "root_of_b",
            "dividing by the square root of B",
            lambda g: variance_of_average(g.variance, g.rho, g.trees**0.5),
        ),
        slip("one_tree", "supposing that averaging leaves the variance alone", lambda g: g.variance),
    ],
    hints=[
        "Part of each tree's variance is shared with the others.",
        "Only the part that is not shared is divided by the number of trees.",
    ],
    solution=lambda g: (
        f"The floor is $\\rho s^2 = {num(g.rho * g.variance)}$. The other {num((1 - g.rho) * g.variance)} "
        f"is divided among {g.trees} trees, so the variance is $\\rho s^2 + (1 - \\rho)s^2/B = {_variance(g):.2f}$."
    ),
)


def _draw_bags(random: Random) -> Drawn:
    y = random.sample(range(8, 21), 4)
    samples = [sorted(random.choices(range(4), k=4)) for _ in range(3)]
    if sorted(sum(row not in sample for sample in samples) for row in range(4)) != [0, 1, 1, 2]:
        return None
    predictions = [
        [value + (random.randint(-2, 2) if row in s else random.randint(-7, 7)) for row, value in enumerate(y)]
        for s in samples
    ]
    return {"y": y, "samples": samples, "predictions": predictions}


def _oob_misses(g: Given) -> list[float]:
    return [g.y[row] - value for row, value in oob_predictions(g.samples, g.predictions).items()]


def _misses_by_row(g: Given, in_bag: tuple[bool, ...]) -> list[list[int]]:
    """For each row that has any, its misses by the trees that saw it, by those that did not, or by both."""
    trees = list(zip(g.samples, g.predictions, strict=True))
    misses = [[y - said[row] for sample, said in trees if (row in sample) in in_bag] for row, y in enumerate(g.y)]
    return [each for each in misses if each]


def _oob(g: Given) -> float:
    return oob_error(g.y, g.samples, g.predictions)


OUT_OF_BAG = exam_question(
    14,
    lesson=6,
    draw=_draw_bags,
    decimals=1,
    question=lambda g: (
        f"Three trees are bagged on four rows, numbered 0 to 3, whose responses are {listed(g.y)}. The "
        "table gives each tree's bootstrap sample and its prediction for each row."
        + table(
            {"Tree": [1, 2, 3], "Rows drawn": map(listed, g.samples)}
            | {f"Row {row}": [said[row] for said in g.predictions] for row in range(4)}
        )
        + "Calculate the out-of-bag mean squared error, skipping any row that has no out-of-bag prediction."
    ),
    answer=_oob,
    mistakes=[
        slip(
            "all_trees",
            "letting every tree predict every row",
            lambda g: mean([mean(m) ** 2 for m in _misses_by_row(g, (True, False))]),
        ),
        slip(
            "in_bag",
            "using the trees that did see the row",
            lambda g: mean([mean(m) ** 2 for m in _misses_by_row(g, (True,))]),
        ),
        slip("all_rows", "dividing by all four rows", lambda g: _oob(g) * 3 / 4),
        slip("total", "adding the squared errors without dividing", lambda g: _oob(g) * 3),
        slip("n_minus_1", "dividing by one less than the rows scored", lambda g: _oob(g) * 3 / 2),
        slip(
            "squared_first",
            "squaring each tree's miss before averaging the trees",
            lambda g: mean([mean([miss**2 for miss in m]) for m in _misses_by_row(g, (False,))]),
        ),
        slip(
            "single_trees",
            "scoring the four out-of-bag predictions one by one",
            lambda g: mean([miss**2 for m in _misses_by_row(g, (False,)) for miss in m]),
        ),
        slip("absolute", "not squaring the misses", lambda g: mean([abs(miss) for miss in _oob_misses(g)])),
    ],
    hints=[
        "Strike out each prediction for a row that the tree drew.",
        "Average what is left for each row, and only then square its miss.",
    ],
    solution=lambda g: (
        f"Rows {listed(oob_predictions(g.samples, g.predictions))} are out of bag for some tree. Those "
        f"trees' mean predictions are {listed(oob_predictions(g.samples, g.predictions).values())}, which miss by "
        f"{listed(_oob_misses(g))}. The mean of the three squared misses is {_oob(g):.2f}."
    ),
)


def _draw_splits(random: Random) -> Drawn:
    leaves = random.choices(range(5, 45), k=4)
    left, right = sum(leaves[:2]) + random.randint(10, 90), sum(leaves[2:]) + random.randint(10, 90)
    features = random.choice([["age", "age", "mileage"], ["age", "mileage", "age"], ["mileage", "age", "age"]])
    return {
        "features": features,
        "q": [left + right + random.randint(40, 160), left, right],
        "q_true": [left, leaves[0], leaves[2]],
        "q_false": [right, leaves[1], leaves[3]],
    }


def _falls(g: Given) -> list[int]:
    return [q - true - false for q, true, false in zip(g.q, g.q_true, g.q_false, strict=True)]


def _on_age(g: Given, values: list[int]) -> list[int]:
    return [value for value, feature in zip(values, g.features, strict=True) if feature == "age"]


def _age_share(g: Given, values: list[int]) -> float:
    return sum(_on_age(g, values)) / sum(values)


IMPORTANCE = exam_question(
    29,
    lesson=6,
    draw=_draw_splits,
    decimals=3,
    question=lambda g: (
        "A regression tree has three splits."
        + table(
            {
                "Node": [1, 2, 3],
                "Feature": g.features,
                "$Q$ of the node": g.q,
                "$Q$ of its True child": g.q_true,
                "$Q$ of its False child": g.q_false,
            }
        )
        + "Calculate the impurity importance of age, scaled so that the two features' importances add to 1."
    ),
    answer=lambda g: _age_share(g, _falls(g)),
    mistakes=[
        slip(
            "root_q", "dividing by the root's Q, not by the total fall", lambda g: sum(_on_age(g, _falls(g))) / g.q[0]
        ),
        slip("counts_splits", "counting the splits on each feature", lambda g: _age_share(g, [1, 1, 1])),
        slip("node_q", "crediting each node's Q, not its fall", lambda g: _age_share(g, g.q)),
        slip(
            "scores",
            "crediting what each split leaves",
            lambda g: _age_share(g, [a + b for a, b in zip(g.q_true, g.q_false, strict=True)]),
        ),
        slip(
            "best_split_only",
            "crediting only the better split on age",
            lambda g: max(_on_age(g, _falls(g))) / sum(_falls(g)),
        ),
        slip(
            "mean_fall",
            "averaging the two falls on age, which should be added",
            lambda g: mean(_on_age(g, _falls(g))) / sum(_falls(g)),
        ),
        slip(
            "one_child",
            "subtracting only the True child's Q",
            lambda g: _age_share(g, [a - b for a, b in zip(g.q, g.q_true, strict=True)]),
        ),
        slip(
            "all_splits",
            "finding the share of the root's Q that the whole tree removes",
            lambda g: sum(_falls(g)) / g.q[0],
        ),
    ],
    hints=["Find the fall in $Q$ at each split.", "Divide the falls that age earned by all the falls."],
    solution=lambda g: (
        f"Subtracting both children from each node gives falls of {listed(_falls(g))}. Age earns "
        f"{sum(_on_age(g, _falls(g)))} of the {sum(_falls(g))}, a share of {_age_share(g, _falls(g)):.4f}."
    ),
)


STATEMENTS = statements_question(
    23,
    lesson=6,
    about="bagging and random forests",
    hint="Recall the two parts of the variance of a mean of trees, and which setting acts on each.",
    points=[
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
            why="Single trees usually get worse. The gain is that they are less alike, which lowers the floor "
            "$\\rho s^2$.",
        ),
        Point(
            "importance",
            "measures of importance",
            true="Impurity importance tends to flatter a useless feature that has many different values.",
            false="Held-out permutation importance tends to flatter a useless feature that has many different values.",
            why="Many values offer many cuts, and one will lower $Q$ by luck. That luck does not carry over to "
            "held-out rows.",
        ),
    ],
)

QUESTIONS = [VARIANCE, OUT_OF_BAG, IMPORTANCE, STATEMENTS]
