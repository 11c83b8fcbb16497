"""Shapley values by hand: on a small tree, from a table of worths, and for a sum of trees."""

from itertools import combinations
from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.recurring.explanations import (
    cost_tree,
    draw_tree_and_drivers,
    predictor,
    shapley_mistakes,
    tree_and_drivers_text,
)
from course_lib.reference.explaining_models import ice_curves, shapley_from_worths, shapley_values
from course_lib.tree import Split

TWO_NUMBERS = "a list of two numbers: age, then miles"
THREE = ("age", "miles", "city")
SETS = [known for size in range(4) for known in combinations(range(3), size)]


@exercise(
    "Shapley values on a small tree",
    minutes=7,
    data={
        "tree": cost_tree(30, [12, 12], [8, 20, 4, 6]),
        "age": [19, 26, 41, 52, 66],
        "miles": [7, 18, 15, 5, 14],
        "chosen": 0,
    },
)
@exercise(
    "Your Shapley values",
    id="own_shapley",
    minutes=7,
    draw=lambda random: draw_tree_and_drivers(random) | {"chosen": random.randrange(5)},
)
def shapley(ask: Ask, tree: Split, age: list[int], miles: list[int], chosen: int) -> None:
    X, predict = np.column_stack([age, miles]), predictor(tree)
    real, row = predict(X), X[chosen]
    moved = np.array([ice_curves(predict, X, j, [row[j]])[:, 0] for j in range(2)])
    baseline, alone, prediction, values = real.mean(), moved.mean(axis=1), real[chosen], shapley_values(predict, X, row)
    ask.question(
        tree_and_drivers_text(tree, age, miles),
        f"Explain the prediction for driver {'ABCDE'[chosen]}, with all five rows as the background. The worth of a "
        "set of features is the mean prediction when every background row takes this driver's values for them.",
        f"Find the baseline, which is the worth of no features (`{ask.id}_baseline`). List the worth of age alone and "
        f"of miles alone (`{ask.id}_worths`). Then list the Shapley values of age and of miles (`{ask.id}_shares`). "
        "Answer in hundreds of dollars, as the tree does.",
    )

    start = ask.number(f"{ask.id}_baseline", baseline, "Predict for the five rows as they are, and take the mean.")
    start.mistake("leaves_equally", np.unique(real).mean(), "You counted each leaf once. Count each row once.")
    average_row = predict(X.mean(axis=0, keepdims=True))[0]
    start.mistake("average_row", average_row, "You predicted for an average driver. Average the five predictions.")
    step = "Put the driver's value into one column of all five rows. Leave the other column as it is."
    singles = ask.answer(f"{ask.id}_worths", ListOf(Number()), alone, step, TWO_NUMBERS)
    singles.mistake("step", alone - baseline, "You subtracted the baseline. A worth is the mean prediction itself.")
    singles.mistake("swapped", alone[::-1], "You exchanged the features. For age alone, replace the ages.")
    step = "Find each feature's step when it is revealed first, and when it is revealed second."
    both = ask.answer(f"{ask.id}_shares", ListOf(Number()), values, step, TWO_NUMBERS)
    both.mistakes(shapley_mistakes(baseline, alone, prediction))
    both.follows("(alone - start + end - alone[::-1]) / 2", alone=singles, start=start, end=prediction)

    ask.hints(
        "You need four worths. The worth of both features is the driver's own prediction.",
        "Go from the baseline to the prediction twice: once with age first, and once with miles first. Each feature "
        "gets the mean of its two steps.",
    )
    first, last = alone - baseline, prediction - alone[::-1]
    ask.solution(
        f"The five predictions are {listed(real)}, so the baseline is {final(baseline)}. With every age set to "
        f"{row[0]}, they are {listed(moved[0])}. With all miles set to {row[1]}, they are {listed(moved[1])}. The two "
        f"means are {final(alone)}. The driver's own prediction is {num(prediction)}."
        + table({"feature": THREE[:2], "step when first": first, "step when second": last, "mean": values}),
        f"The Shapley values are {final(values)}. Check: they add to {num(values.sum())}, which is "
        f"{num(prediction)} − {num(baseline)}.",
    )


@exercise(
    "Shapley values of a boosted model",
    minutes=3,
    data={"baseline": 50, "rate": 0.2, "age": [30, 10, -5], "miles": [-20, 0, 8]},
)
def shapley_boosted(ask: Ask, baseline: int, rate: float, age: list[int], miles: list[int]) -> None:
    totals = np.array([sum(age), sum(miles)])
    values = rate * totals
    ask.question(
        f"A boosted model has three trees, two features, and the learning rate {rate}. Its mean prediction on the "
        f"background rows is {baseline}. The table gives one driver's Shapley values in each tree, before shrinking."
        + table({"tree": [1, 2, 3], "age": age, "miles": miles}, sideways=True),
        "List the driver's Shapley values for age and for miles in the whole model (`shapley_boosted_values`). Then "
        "find the model's prediction for this driver (`shapley_boosted_prediction`).",
    )

    step = "Combine the trees' Shapley values in the same way as the model combines the trees."
    both = ask.answer("shapley_boosted_values", ListOf(Number()), values, step, TWO_NUMBERS)
    both.mistake("no_shrinkage", totals, "You added the trees in full. Multiply by the learning rate.")
    both.mistake("averaged", totals / 3, "You averaged the trees, as a forest does. Add them, and then shrink.")
    end = ask.number("shapley_boosted_prediction", baseline + values.sum(), "Start from the mean prediction.")
    end.mistake("no_baseline", values.sum(), "You added only the Shapley values. Add the baseline too.")
    end.mistake("sizes", baseline + np.abs(values).sum(), "You dropped a minus sign. Add the values with their signs.")
    end.mistake("shrunk_twice", baseline + rate * values.sum(), "You used the learning rate twice. Use it once.")
    end.follows("baseline + np.sum(values)", values=both, baseline=baseline)

    ask.hints(
        "A boosted model is a constant, plus the rate times the sum of its trees. A constant has no Shapley values.",
        "The baseline plus all the Shapley values is the prediction.",
    )
    ask.solution(
        f"Over the three trees, age and miles add to {listed(totals)}. Multiply by {rate} to get {final(values)}. "
        f"Together they add {num(values.sum())} to the baseline, so the prediction is {final(baseline + values.sum())}."
    )


def _draw_worths(random: Random) -> Data:
    effects = {known: random.randint(-6, 12) for known in SETS} | {(): random.randint(40, 70)}
    return {"worth": [sum(size for part, size in effects.items() if set(part) <= set(known)) for known in SETS]}


@exercise("Three features", minutes=5, data={"worth": [20, 32, 23, 18, 38, 27, 22, 47]})
@exercise("Your three features", id="own_three", minutes=5, draw=_draw_worths)
def three(ask: Ask, worth: list[int]) -> None:
    of = {frozenset(known): value for known, value in zip(SETS, worth, strict=True)}
    steps = np.array([of[frozenset({0, *before})] - of[frozenset(before)] for before in [(), (1,), (2,), (1, 2)]])
    value, gap = shapley_from_worths(of)[0], worth[-1] - worth[0]
    names = [", ".join(THREE[j] for j in known) or "none" for known in SETS]
    ask.question(
        "A model uses age, miles and city. The table gives the worth of each set of features for one driver: the mean "
        "prediction when the background rows take the driver's values for those features."
        + table({"features revealed": names, "worth": worth}),
        f"Find the Shapley value of age (`{ask.id}_age`). Then find the sum of the Shapley values of miles and city "
        f"(`{ask.id}_others`).",
    )

    age = ask.number(f"{ask.id}_age", value, "Find the step that age makes in each of the six orders.")
    age.mistake("sets_equally", steps.mean(), "You gave four steps equal weight. Count the orders that give each step.")
    age.mistake("always_first", steps[0], "You used only the step when age comes first. Use all six orders.")
    age.mistake("always_last", steps[3], "You used only the step when age comes last. Use all six orders.")
    age.mistake("two_orders", steps[[0, 3]].mean(), "You left out the orders with age in the middle. Use all six.")
    age.mistake("steps_added", 6 * value, "You added the six steps. Take their mean.")
    others = ask.number(f"{ask.id}_others", gap - value, "What must all three Shapley values add to?")
    others.mistake(
        "no_baseline", worth[-1] - value, "You shared out the whole prediction. Subtract the baseline first."
    )
    others.mistake(
        "pair_alone", worth[6] - worth[0], "You used the worth of miles and city. Use the total of all three."
    )
    others.follows("gap - age", age=age, gap=gap)

    ask.hints(
        "Age can come after nothing, after miles only, after city only, or after both. Find those four steps.",
        "Age is first in two of the six orders, and last in two.",
    )
    ask.solution(
        table({"revealed before age": ["none", "miles", "city", "both"], "step": steps, "orders": [2, 1, 1, 2]}),
        f"The six steps add to {num(6 * value)}, so their mean is {final(value)}. All three values add to "
        f"{worth[-1]} − {worth[0]} = {gap}. So miles and city together have {final(gap - value)}.",
    )
