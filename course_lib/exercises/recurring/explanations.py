"""A small tree on age and miles, and ways to get partial dependence, Shapley values or a Gini coefficient wrong."""

from collections.abc import Sequence
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data, Mistakes, num, table
from course_lib.reference.explaining_models import Predict, gini_coefficient, ice_curves
from course_lib.reference.growing import predict_row
from course_lib.tree import Leaf, Split, Tree, boxes

NAMES = ("age", "miles")


def cost_tree(age: float, miles: Sequence[float], leaves: Sequence[float]) -> Split:
    """It tests age first. Each side then tests miles, with a threshold of its own."""
    young = Split(("miles", miles[0]), Leaf(leaves[0]), Leaf(leaves[1]))
    return Split(("age", age), young, Split(("miles", miles[1]), Leaf(leaves[2]), Leaf(leaves[3])))


def draw_tree_and_drivers(random: Random) -> Data:
    """Five drivers, with two or three on each side of the root."""
    cut, young = random.choice([25, 30, 35]), random.choice([2, 3])
    ages = random.sample(range(18, cut), young) + random.sample(range(cut + 1, 70), 5 - young)
    leaves = random.sample(range(6, 31), 2) + random.sample(range(2, 21), 2)
    tree = cost_tree(cut, random.sample([8, 10, 12, 14], 2), leaves)
    return {"tree": tree, "age": sorted(ages), "miles": random.sample(range(3, 22), 5)}


def predictor(tree: Tree) -> Predict:
    return lambda X: np.array([predict_row(tree, dict(zip(NAMES, row, strict=True))) for row in X])


def tree_and_drivers_text(tree: Split, age: Sequence[int], miles: Sequence[int]) -> str:
    written = f"Split('age <= {num(tree.threshold)}',\n      true={tree.true!r},\n      false={tree.false!r})"
    return (
        "This tree predicts a driver's yearly claims, in hundreds of dollars, from age and from miles driven, in "
        f"thousands. The table holds all the rows of the data.\n\n```text\n{written}\n```"
        + table({"driver": "ABCDEFGH"[: len(age)], "age": age, "miles": miles}, sideways=True)
    )


def dependence_mistakes(tree: Split, X: np.ndarray, at: float) -> Mistakes:
    """For the partial dependence on age, at the age `at`."""
    predict, passes = predictor(tree), at <= tree.threshold
    moved, real = ice_curves(predict, X, 0, [at])[:, 0], predict(X)
    same_side = (X[:, 0] <= tree.threshold) == passes
    leaves = [leaf.prediction for _, leaf in boxes(tree.true if passes else tree.false)]
    other_side = ice_curves(predict, X, 0, [tree.threshold + passes]).mean()
    return [
        (
            "similar_rows_only",
            real[same_side].mean(),
            "You averaged only the drivers whose real age is on that side of the threshold. Give the age to all rows.",
        ),
        (
            "average_row",
            predict(np.array([[at, X[:, 1].mean()]]))[0],
            "You predicted once, at the mean miles. Predict for each row first, and then take the mean.",
        ),
        (
            "leaves_equally",
            np.mean(leaves),
            "You gave the two leaves equal weight. Count each leaf once for every row that reaches it.",
        ),
        ("ages_unchanged", real.mean(), "You kept the drivers' real ages. Replace every age before you predict."),
        ("wrong_branch", other_side, "You took the wrong branch at the root. An age that passes `<=` goes to `true`."),
        (
            "weights_swapped",
            sum(leaves) - moved.mean(),
            "You gave each leaf the other leaf's rows. A row that passes the test on miles goes to `true`.",
        ),
        ("total", moved.sum(), "You added the predictions. Now divide by the number of rows."),
    ]


def shapley_mistakes(baseline: float, alone: np.ndarray, prediction: float) -> Mistakes:
    """For both values of a model with two features. `alone` holds the worth of each feature by itself."""
    first, last, gap = alone - baseline, prediction - alone[::-1], prediction - baseline
    values = (first + last) / 2
    one_order = "You used only one order. Find each feature's step in both orders, and take the mean of the two."
    return [
        ("one_order", np.array([first[0], last[1]]), one_order),
        ("other_order", np.array([last[0], first[1]]), one_order),
        ("always_first", first, "You used only the step when a feature comes first. Use its step as second too."),
        ("always_last", last, "You used only the step when a feature comes second. Use its step as first too."),
        ("steps_added", first + last, "You added a feature's two steps. Take their mean."),
        ("equal_shares", np.full(2, gap / 2), "You shared the gap equally. Find each feature's own steps."),
        ("features_swapped", values[::-1], "You exchanged the features. A step belongs to the feature just revealed."),
        ("sign_reversed", -values, "You subtracted the wrong way round. A step is the worth after minus before."),
        ("worth", alone, "You gave the worth of a feature alone. Use the changes in worth, in both orders."),
    ]


def gini_mistakes(across: np.ndarray, up: np.ndarray) -> Mistakes:
    gini, widths = gini_coefficient(across, up), np.diff(across)
    area = (1 - gini) / 2
    rectangles = "You used rectangles. Each strip is a trapezoid, so use the mean of its two heights."
    return [
        ("not_doubled", gini / 2, "You found the area between the diagonal and the curve. Now double it."),
        ("area_under", area, "You found the area under the curve. Go on to 1 − 2 × area."),
        ("area_over", 1 - area, "You took the area under the curve from 1. Double the area before you subtract."),
        ("twice_area", 2 * area, "You doubled the area under the curve. Now subtract that from 1."),
        (
            "equal_widths",
            gini_coefficient(np.linspace(0, 1, len(up)), up),
            "You gave the strips equal widths. A strip's width is its share of the exposure.",
        ),
        ("left_heights", 1 - 2 * widths @ up[:-1], rectangles),
        ("right_heights", 1 - 2 * widths @ up[1:], rectangles),
        ("first_strip_left_out", gini + widths[0] * up[1], "You left out the first strip. Start the curve at (0, 0)."),
    ]
