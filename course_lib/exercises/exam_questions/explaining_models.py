"""Questions on lesson 12: explaining models."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, table
from course_lib.exercises.recurring.explanations import (
    dependence_mistakes,
    draw_tree_and_drivers,
    gini_mistakes,
    predictor,
    shapley_mistakes,
    tree_and_drivers_text,
)
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.figures import explaining_models as figures
from course_lib.reference.explaining_models import gini_coefficient
from course_lib.tree import Split

LESSON = "12-explaining-models"
POINTS = [
    Point(
        "flat",
        "a flat partial dependence curve",
        true="A feature can change many predictions although its partial dependence curve is flat.",
        false="If a feature's partial dependence curve is flat, the feature changes no prediction.",
        why="The curve is a mean. Rises for some rows can cancel falls for others.",
    ),
    Point(
        "correlation",
        "correlated features",
        true="Two models that agree on every row of the data can have different partial dependence curves.",
        false="Two models that agree on every row of the data must have the same partial dependence curves.",
        why="Partial dependence also uses new combinations of features, and the models can disagree on those.",
    ),
    Point(
        "total",
        "what Shapley values add to",
        true="A row's Shapley values add to its prediction minus the mean prediction of the background rows.",
        false="A row's Shapley values add to its actual response minus its prediction.",
        why="In every order, the steps lead from the mean prediction to the row's prediction. No response is used.",
    ),
    Point(
        "level",
        "what the Gini coefficient measures",
        true="With policies sorted by price, doubling every price leaves the Gini coefficient unchanged.",
        false="With policies sorted by price, a high Gini coefficient shows that the premiums cover the losses.",
        why="The Lorenz curve uses only the order of the prices. It says nothing about their level.",
    ),
    Point(
        "proxy",
        "proxies",
        true="A model that never sees a protected feature can still charge one protected group more on average.",
        false="A model that never sees a protected feature charges all protected groups the same on average.",
        why="Other features can be correlated with the protected one, and act as proxies for it.",
    ),
]


@exercise("Statements about explaining a model", minutes=2, draw=three_of(POINTS), options=True)
def exam_explanation_statements(ask: Ask, statements: list[str]) -> None:
    step = "For each tool, recall what goes into the calculation."
    hint = "Ask which rows the tool uses, and whether it uses the actual responses."
    which_statements(ask, statements, POINTS, "explaining and judging a pricing model", step, hint)
    ask.revise("What each tool shows, and what it hides", lesson=LESSON, section=2, practice="own_ice")


@exercise(
    "Partial dependence of a small tree",
    minutes=3,
    draw=lambda random: draw_tree_and_drivers(random) | {"at": random.choice([20, 22, 24, 40, 50, 60])},
    options=True,
    decimals=1,
)
def exam_partial_dependence(ask: Ask, tree: Split, age: list[int], miles: list[int], at: int) -> None:
    X = np.column_stack([age, miles])
    moved = predictor(tree)(np.array([[at, each] for each in miles]))
    ask.question(tree_and_drivers_text(tree, age, miles), f"Calculate the partial dependence on age at age {at}.")
    answer = ask.number(ask.id, moved.mean(), "Give every row that age, predict for each, and take the mean.")
    answer.mistakes(dependence_mistakes(tree, X, at), without=["total"])
    ask.hints("Replace the age in all five rows, and keep the miles.", "Each row counts once in the mean.")
    ask.solution(f"With every age set to {at}, the predictions are {listed(moved)}. Their mean is {num(moved.mean())}.")
    ask.revise("Partial dependence", lesson=LESSON, section=1, practice="own_dependence")


def _draw_worths(random: Random) -> Data:
    baseline = random.randint(40, 80)
    age, miles, together = (random.choice([-1, 1]) * random.randint(2, most) for most in (14, 14, 10))
    return {"worth": [baseline, baseline + age, baseline + miles, baseline + age + miles + together]}


@exercise("A Shapley value with two features", minutes=3, draw=_draw_worths, options=True, decimals=1)
def exam_shapley_value(ask: Ask, worth: list[int]) -> None:
    baseline, age, miles, prediction = worth
    first, last = age - baseline, prediction - miles
    ask.question(
        "A model uses two features, age and miles. To explain its prediction for one driver, some features of every "
        "background row are replaced by that driver's values."
        + table({"features replaced": ["none", "age only", "miles only", "both"], "mean prediction": worth}),
        "Calculate the Shapley value of age for this driver.",
    )
    answer = ask.number(ask.id, (first + last) / 2, "Find the step that age makes in each of the two orders.")
    pairs = shapley_mistakes(baseline, np.array([age, miles]), prediction)
    for_age = [(name, values[0], message) for name, values, message in pairs]
    answer.mistakes(for_age, without=["one_order", "other_order", "worth"])
    answer.mistake("whole_gap", prediction - baseline, "You gave the gap that both features share. Find age's part.")
    answer.mistake("miles_last", prediction - age, "You found a step of miles. Use the steps in which age is revealed.")
    answer.mistake("age_against_miles", age - miles, "You compared age alone with miles alone. Add age to a set.")
    ask.hints("Age can be revealed first or second.", "Take the mean of the two steps.")
    ask.solution(
        f"Revealed first, age makes the step {age} − {baseline} = {first}. Revealed second, it makes the step "
        f"{prediction} − {miles} = {last}. The mean of the two is {num((first + last) / 2)}."
    )
    ask.revise("Shapley values", lesson=LESSON, section=4, practice="own_shapley")


def _draw_curve(random: Random) -> Data | None:
    across = [0, *(tenths / 10 for tenths in sorted(random.sample(range(2, 10), 2))), 1]
    up = [0, *(twentieths / 20 for twentieths in sorted(random.sample(range(1, 17), 2))), 1]
    gets_steeper = np.all(np.diff(np.diff(up) / np.diff(across)) > 0.1)
    return {"across": across, "up": up} if gets_steeper else None


@exercise("The Gini coefficient from a Lorenz curve", minutes=4, draw=_draw_curve, options=True, decimals=3)
def exam_read_lorenz(ask: Ask, across: list[float], up: list[float]) -> None:
    x, y = np.array(across), np.array(up)
    gini = gini_coefficient(x, y)
    ask.question(
        "The figure shows the Lorenz curve of a model with three price classes. Every marked point lies where two grid "
        "lines cross. Calculate the Gini coefficient."
    )
    ask.figure(figures.lorenz_to_read, across=across, up=up)
    answer = ask.number(ask.id, gini, "Read the two inner points, and add the areas of three trapezoids.")
    # A curve below the diagonal has a positive coefficient, so a negative option could be ruled out by eye.
    answer.mistakes([(name, value if value > 0 else None, message) for name, value, message in gini_mistakes(x, y)])
    answer.mistake("widest_gap", np.max(x - y), "You measured the widest gap from the diagonal. Use the area.")
    ask.hints(
        "A strip's area is its width times the mean of its two heights.", "Gini is 1 − 2 × the area under the curve."
    )
    ask.solution(
        f"The inner points are ({listed([x[1], y[1]])}) and ({listed([x[2], y[2]])}). The three strips under the curve "
        f"have the areas {listed(np.diff(x) * (y[:-1] + y[1:]) / 2)}. The Gini coefficient is "
        f"1 − 2 × {num((1 - gini) / 2)} = {num(gini)}."
    )
    ask.revise("The Lorenz curve and the Gini coefficient", lesson=LESSON, section=6, practice="own_lorenz")
