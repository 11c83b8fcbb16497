"""Your own numbers: the same skills, on data drawn for each student."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Given, ListOf, Number, Threshold
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.boosting.asked_twice import (
    TWO_SIDES,
    added,
    bracketed,
    model_text,
    one_round,
    one_row,
    sides,
    stopping,
)
from course_lib.reference.growing import predict_row
from course_lib.reference.impurity import mean
from course_lib.reference.splits import best_splits
from course_lib.tree import Leaf, Split

Data = dict[str, Any]
SIX_ROWS = [1, 2, 3, 4, 5, 6]


def _around(random: Random, centre: int, count: int, reach: int) -> list[int]:
    """Whole numbers near `centre`, whose mean is exactly `centre`."""
    while True:
        offsets = [random.randint(-reach, reach) for _ in range(count)]
        if sum(offsets) == 0:
            return [centre + offset for offset in offsets]


def _cancelling_leaves(random: Random, size: int) -> tuple[int, int, int]:
    """How many of six rows go left, and two leaf values under which the residuals add to zero."""
    left_rows, left, right = random.choice([(2, -2, 1), (3, -1, 1), (4, -1, 2)])
    size *= random.choice([-1, 1])
    return left_rows, size * left, size * right


def _is_only_best(x: Sequence[int], values: Sequence[float], threshold: float) -> bool:
    return [split.threshold for split in best_splits(np.reshape(x, (-1, 1)), values)] == [threshold]


def _draw_round(random: Random) -> Data | None:
    start = random.randint(18, 35)
    left_rows, left, right = _cancelling_leaves(random, random.choice([4, 5, 6, 8]))
    y = _around(random, start + left, left_rows, 3) + _around(random, start + right, 6 - left_rows, 3)
    if min(y) < 1 or not _is_only_best(SIX_ROWS, y, left_rows + 0.5):
        return None
    return {"x": SIX_ROWS, "y": y, "threshold": left_rows + 0.5, "rate": random.choice([0.1, 0.2, 0.5])}


def _draw_next_stump(random: Random) -> Data | None:
    left_rows, left, right = _cancelling_leaves(random, random.randint(2, 4))
    residuals = _around(random, left, left_rows, 2) + _around(random, right, 6 - left_rows, 2)
    low, first_jump = random.randint(10, 20), random.randint(1, 4)
    middle, second_jump = low + random.randint(4, 15), random.randint(first_jump + 1, 5)
    high = middle + random.randint(4, 15)
    current = [low] * first_jump + [middle] * (second_jump - first_jump) + [high] * (6 - second_jump)
    y = [prediction + residual for prediction, residual in zip(current, residuals, strict=True)]
    if min(y) < 1 or not _is_only_best(SIX_ROWS, residuals, left_rows + 0.5):
        return None
    return {"x": SIX_ROWS, "y": y, "current": current}


def _residuals(g: Given) -> list[float]:
    return [y - prediction for y, prediction in zip(g.y, g.current, strict=True)]


def _cut(g: Given, values: Sequence[float]) -> float:
    return best_splits(np.reshape(g.x, (-1, 1)), values)[0].threshold


def _side_means(g: Given, values: Sequence[float]) -> list[float]:
    return [mean(side) for side in sides(g.x, values, _cut(g, _residuals(g)))]


def _next_stump_solution(g: Given) -> str:
    residuals, cuts = _residuals(g), [x + 0.5 for x in g.x[:-1]]
    halves = [sides(g.x, residuals, cut) for cut in cuts]
    scores: Data = {
        "threshold": cuts,
        "mean residual, True side": [mean(left) for left, _ in halves],
        "mean residual, False side": [mean(right) for _, right in halves],
        "gain": [sum(len(side) * mean(side) ** 2 for side in pair) for pair in halves],
    }
    return (
        f"The residuals, y minus the current prediction, are {listed(residuals)}. A cut's gain adds, over its two "
        f"sides, the number of rows times the squared mean residual.{table(scores)}The largest gain is at "
        f"{final(_cut(g, residuals))}, where the leaves are {final(_side_means(g, residuals))}."
    )


NEXT_STUMP = Exercise(
    id="own_stump",
    title="Find the next stump",
    draw=_draw_next_stump,
    question=lambda g: (
        "After a few rounds of boosting for squared error, the training rows stand like this."
        + table({"x": g.x, "y": g.y, "current prediction": g.current}, sideways=True)
        + "Find the next stump: the t of its test `x <= t` (`own_stump_threshold`), and its two leaf values before "
        "shrinking, True side first (`own_stump_leaves`)."
    ),
    parts=[
        Part("own_stump_threshold", Threshold(), lambda g: _cut(g, _residuals(g)),
             "Score each cut on the residuals, y minus the current prediction.", [
            Mistake("fits_responses", "That is the best cut for y. The next stump is fitted to what is left of y.",
                    lambda g: _cut(g, g.y)),
        ]),
        Part("own_stump_leaves", ListOf(Number()), lambda g: _side_means(g, _residuals(g)),
             "Average y minus the current prediction, on each side of your cut.", [
            Mistake("sign_reversed", "That is what prediction minus response gives. Subtract the other way round.",
                    lambda g: [-leaf for leaf in _side_means(g, _residuals(g))]),
            Mistake("fits_responses", "Those are means of the responses. The leaves hold mean residuals.",
                    lambda g: _side_means(g, g.y)),
            Mistake("stale_residuals", "That measures residuals from the mean of y. Use the current predictions.",
                    lambda g: [leaf - mean(g.y) for leaf in _side_means(g, g.y)]),
            Mistake("totals", "Those are the totals of the residuals. A leaf holds their mean.",
                    lambda g: [sum(side) for side in sides(g.x, _residuals(g), _cut(g, _residuals(g)))]),
        ], note=TWO_SIDES),
    ],
    hints=[
        "Write a line of residuals under the table, and then forget y. They should add to zero.",
        "For each cut, take the mean residual on each side, square it and multiply by that side's number of rows. "
        "The best cut has the largest total.",
    ],
    solution=_next_stump_solution,
)  # fmt: skip


def _draw_fall(random: Random) -> Data:
    (left_rows, left, right), copies = _cancelling_leaves(random, random.randint(1, 5)), random.choice([5, 10])
    sizes = [copies * left_rows, copies * (6 - left_rows)]
    gain = sizes[0] * left**2 + sizes[1] * right**2
    before = 100 * (gain // 100 + random.randint(2, 6))
    return {"before": before, "sizes": sizes, "leaves": [left, right], "rate": random.choice([0.1, 0.2, 0.4, 0.5])}


def _gain(g: Given) -> float:
    return sum(size * leaf**2 for size, leaf in zip(g.sizes, g.leaves, strict=True))


def _error_after(g: Given) -> float:
    return g.before - g.rate * (2 - g.rate) * _gain(g)


ERROR_FALL = Exercise(
    id="own_fall",
    title="How far does the error fall?",
    draw=_draw_fall,
    question=lambda g: (
        f"A boosted model's sum of squared errors on its training rows is {g.before}. The next stump is fitted to the "
        "residuals."
        + table({"leaf": ["True", "False"], "rows": g.sizes, "mean residual": g.leaves})
        + "What would the sum of squared errors be if the stump were added in full (`own_fall_full`)? What is it when "
        f"the stump is added with learning rate {g.rate} (`own_fall_shrunk`)? Do not round."
    ),
    parts=[
        Part("own_fall_full", Number(), lambda g: g.before - _gain(g),
             "Each leaf removes its number of rows times its squared mean residual.", [
            Mistake("fall_not_rest", "That is how far the error falls. The question asks what is left.", _gain),
            Mistake("sizes_ignored", "That counts each leaf once. Every row in it gains.",
                    lambda g: g.before - sum(leaf**2 for leaf in g.leaves)),
            Mistake("one_leaf", "That counts only the leaf with the positive mean. The other one helps too.",
                    lambda g: g.before - g.sizes[g.leaves.index(max(g.leaves))] * max(g.leaves) ** 2),
        ]),
        Part("own_fall_shrunk", Number(), _error_after, "What share of the full gain does a shrunken step earn?", [
            Mistake("in_proportion", "That multiplies the gain by the rate. But a miss costs its square.",
                    lambda g: g.before - g.rate * _gain(g)),
            Mistake("rate_squared", "That squares the step taken. It is the step not taken that stays in the error.",
                    lambda g: g.before - g.rate**2 * _gain(g)),
            Mistake("fall_not_rest", "That is how far the error falls. The question asks what is left.",
                    lambda g: g.before - _error_after(g)),
            Mistake("no_shrinkage", "That is the error after a full step.", lambda g: g.before - _gain(g)),
        ]),
    ],
    hints=[
        "A full step removes the stump's gain, which is rows × (mean residual)², added over the two leaves.",
        "A shrunken step leaves 1 - rate of each mean residual, and so leaves (1 - rate)² of the gain unearned.",
    ],
    solution=lambda g: (
        f"The gain is {g.sizes[0]} × {bracketed(g.leaves[0])}² + {g.sizes[1]} × {bracketed(g.leaves[1])}² = "
        f"{_gain(g)}, so a full step leaves {g.before} - {_gain(g)} = {final(g.before - _gain(g))}. At rate {g.rate} "
        f"the round earns 1 - {num(1 - g.rate)}² = {num(g.rate * (2 - g.rate))} of the gain, which leaves "
        f"{g.before} - {num(g.before - _error_after(g))} = {final(_error_after(g))}."
    ),
)  # fmt: skip


def _draw_gap(random: Random) -> Data:
    rate, rounds = random.choice([(0.5, 3), (0.5, 4), (0.25, 2), (0.25, 3), (0.2, 2), (0.2, 3), (0.4, 2), (0.4, 3)])
    gap = random.choice([-1, 1]) * random.choice([16, 32, 48] if rate in (0.5, 0.25) else [25, 50])
    start = 10 * random.randint(6, 12)
    return {"start": start, "group_mean": start + gap, "rate": rate, "rounds": rounds}


def _gap_left(g: Given, rounds: int) -> float:
    return (g.group_mean - g.start) * (1 - g.rate) ** rounds


CLOSING_GAP = Exercise(
    id="own_gap",
    title="Closing the gap",
    draw=_draw_gap,
    question=lambda g: (
        f"An insurer boosts stumps for squared error with learning rate {g.rate}, starting at the mean claim, "
        f"{g.start}. There is only one feature, town or country, so every stump makes the same split. The mean claim "
        f"in town is {g.group_mean}. What does the town leaf of stump number {g.rounds} hold, before shrinking "
        f"(`own_gap_leaf`)? What does the model predict in town after round {g.rounds} (`own_gap_prediction`)? "
        "Do not round."
    ),
    parts=[
        Part("own_gap_leaf", Number(), lambda g: _gap_left(g, g.rounds - 1),
             "The leaf holds the town's mean residual as it stands when that round begins.", [
            Mistake("stale_residuals", "That is the first stump's leaf. The residuals have shrunk since.",
                    lambda g: _gap_left(g, 0)),
            Mistake("one_round_late", "That is the mean residual after that round, not before it.",
                    lambda g: _gap_left(g, g.rounds)),
            Mistake("already_shrunk", "That is already multiplied by the learning rate.",
                    lambda g: g.rate * _gap_left(g, g.rounds - 1)),
            Mistake("sign_reversed", "That is prediction minus response. Subtract the other way round.",
                    lambda g: -_gap_left(g, g.rounds - 1)),
        ]),
        Part("own_gap_prediction", Number(), lambda g: g.group_mean - _gap_left(g, g.rounds),
             "Each round closes the same share of the gap that is still left.", [
            Mistake("equal_steps", "That repeats the first step every round. Refresh the residual each time.",
                    lambda g: g.start + g.rounds * g.rate * _gap_left(g, 0)),
            Mistake("one_round_short", "That is the prediction one round earlier.",
                    lambda g: g.group_mean - _gap_left(g, g.rounds - 1)),
            Mistake("no_shrinkage", "That is where full steps would land. Shrunken ones only approach it.",
                    lambda g: g.group_mean),
            Mistake("gap_left_added", "That adds the gap that is left to the start. Add the part that was closed.",
                    lambda g: g.start + _gap_left(g, g.rounds)),
        ]),
    ],
    hints=[
        "All the town rows share one prediction, so their mean residual is their mean claim minus that prediction.",
        "Go a round at a time: find the gap, add rate × gap to the prediction, and find the new gap.",
    ],
    solution=lambda g: (
        f"Each stump's town leaf holds the gap between {g.group_mean} and the prediction so far, and the round adds "
        f"{g.rate} of it."
        + table({
            "round": (rounds := range(1, g.rounds + 1)),
            "leaf": [_gap_left(g, m - 1) for m in rounds],
            "added": [g.rate * _gap_left(g, m - 1) for m in rounds],
            "new prediction": [g.group_mean - _gap_left(g, m) for m in rounds],
        })
        + f"So the last leaf holds {final(_gap_left(g, g.rounds - 1))}, and the prediction is "
        f"{final(g.group_mean - _gap_left(g, g.rounds))}."
    ),
)  # fmt: skip


def _draw_row(random: Random) -> Data:
    def threshold(feature: str) -> int:
        return random.randint(2, 8) if feature == "age" else 10 * random.randint(2, 6)

    def tree(first: str, second: str) -> Split:
        low, middle, high = random.randint(-15, -7), random.choice([-5, -3, -2, 2, 4, 6]), random.randint(7, 18)
        if random.random() < 0.5:
            return Split(
                (first, threshold(first)), Leaf(low), Split((second, threshold(second)), Leaf(middle), Leaf(high))
            )
        return Split((first, threshold(first)), Split((second, threshold(second)), Leaf(low), Leaf(middle)), Leaf(high))

    return {
        "start": 5 * random.randint(4, 10),
        "rate": random.choice([0.1, 0.2, 0.5]),
        "trees": [tree("age", "hours"), tree("hours", "age"), tree("age", "hours")],
        "row": {"age": threshold("age"), "hours": threshold("hours")},
    }


def _draw_validation(random: Random) -> Data | None:
    first, second = random.sample([2.5, 4.5, 6.5], 2)
    trees = [
        Split(("x", first), Leaf(-2 * random.randint(3, 5)), Leaf(2 * random.randint(3, 5))),
        Split(("x", second), Leaf(-2 * random.randint(1, 3)), Leaf(2 * random.randint(1, 3))),
    ]
    model = Given(start=random.randint(15, 30), rate=0.5, trees=trees, x=[1, 3, 5, 7])
    y = [round(prediction) + random.randint(-4, 4) for prediction in _predictions(model, trees, model.rate)]
    return vars(model) | {"y": y}


def _predictions(g: Given, trees: Sequence[Split], rate: float) -> list[float]:
    return [g.start + rate * sum(predict_row(tree, {"x": x}) for tree in trees) for x in g.x]


def _squares(g: Given, trees: Sequence[Split], rate: float) -> list[float]:
    return [(y - prediction) ** 2 for y, prediction in zip(g.y, _predictions(g, trees, rate), strict=True)]


def _validation_part(rounds: int, *more_mistakes: Mistake) -> Part:
    def squares(g: Given) -> list[float]:
        return _squares(g, g.trees[:rounds], g.rate)

    return Part(f"own_validation_{rounds}", Number(), lambda g: mean(squares(g)),
                "Predict each row, square y minus the prediction, and average.", [
        Mistake("sum_not_mean", "That is the sum of the squared errors. Divide by the number of rows.",
                lambda g: sum(squares(g))),
        Mistake("no_shrinkage", "That is what adding the whole leaf values gives. Use the learning rate.",
                lambda g: mean(_squares(g, g.trees[:rounds], 1))),
        *more_mistakes,
        Mistake("not_squared", "That is the mean distance. Square each error first.",
                lambda g: mean(np.sqrt(squares(g)))),
    ])  # fmt: skip


VALIDATION = Exercise(
    id="own_validation",
    title="Two points of a validation curve",
    draw=_draw_validation,
    question=lambda g: (
        f"{model_text(g)}These four rows were held out from training."
        + table({"x": g.x, "y": g.y}, sideways=True)
        + "Give their mean squared error after round 1 (`own_validation_1`) and after round 2 (`own_validation_2`)."
    ),
    parts=[
        _validation_part(1),
        _validation_part(2, Mistake("last_tree_only", "That uses tree 2 alone. The first correction still stands.",
                                    lambda g: mean(_squares(g, g.trees[1:], g.rate)))),
    ],
    hints=[
        "Nothing is fitted to these rows. Only send them down the trees that you were given.",
        "After round 1 a prediction is start + rate × its leaf in tree 1. For round 2, add rate × its leaf in tree 2.",
    ],
    solution=lambda g: "\n\n".join(
        f"After round {rounds} the predictions are {listed(_predictions(g, g.trees[:rounds], g.rate))}. The mean "
        f"squared error is ({added(squares := _squares(g, g.trees[:rounds], g.rate))}) / 4 = {final(mean(squares))}."
        for rounds in (1, 2)
    ),
)  # fmt: skip


def _draw_stopping(random: Random) -> Data:
    """A curve with one early stumble, a stall as long as the patience, and a better round that comes too late."""
    patience, best = random.randint(2, 3), random.randint(4, 7)
    stumble, too_late = random.randint(2, best - 1), random.randint(best + patience + 1, 11)
    validation, training = [random.randint(85, 99)], [random.randint(75, 84)]
    for number in range(1, 13):
        if number == too_late:
            change = -1
        elif number == stumble or number > best:
            change = random.randint(1, 4)
        else:
            change = -random.randint(12 // number, 18 // number)
        validation.append(min(validation) + change)
        training.append(training[-1] - max(1, 18 // number))
    return {"training": training, "validation": validation, "patience": patience}


OWN_NUMBERS = [
    one_round("own_round", "Your first round", draw=_draw_round),
    NEXT_STUMP,
    ERROR_FALL,
    CLOSING_GAP,
    one_row("own_row", "Follow your row", draw=_draw_row),
    VALIDATION,
    stopping("own_stop", "Your stopping point", draw=_draw_stopping),
]
