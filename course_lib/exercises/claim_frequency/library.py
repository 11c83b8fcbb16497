"""scikit-learn's Poisson tree on the motor portfolio and on the doctor visits."""

from functools import cache

import numpy as np

from course_lib.data import motor, rand
from course_lib.exercises.authoring import Ask, exercise, final
from course_lib.reference.claim_frequency import deviance, grow, rate
from course_lib.reference.growing import predict, predict_row

DRIVER = [20, 90, 1, 5]
DEPTH = 3


@cache
def _motor_values() -> dict[str, float]:
    """Several fits on 40,000 rows, so they are made once."""
    rows, _ = motor.training_and_test()
    X, claims, exposure = motor.matrix(rows, motor.FACTORS), rows["claims"], rows["exposure"]
    ones = np.ones(len(claims))
    setups = {
        "right": (claims, exposure),
        "counts": (claims, ones),
        "unweighted": (claims / exposure, ones),
        "weighted_counts": (claims * exposure, exposure),
    }
    return {name: predict_row(grow(X, *setup, DEPTH), DRIVER) for name, setup in setups.items()}


@exercise("A tree against the truth", minutes=5)
def motor_tree(ask: Ask) -> None:
    values, (age, power, city, car_age) = _motor_values(), DRIVER
    fitted, truth = values["right"], float(motor.true_rate(age, power, city))
    ask.question(
        "After `from course_lib.data import motor`, `motor.training_and_test()[0]` gives simulated training policies. "
        "They have the columns `claims` and `exposure`, and the features `age`, `power`, `city` and `car_age`. "
        f"Use scikit-learn to fit a Poisson tree of depth {DEPTH} for the yearly claim rate.",
        f"What rate does it predict for age {age}, power {power}, city {city} and car age {car_age} "
        "(`motor_tree_rate`)? `motor.true_rate(age, power, city)` gives the true rate. Divide the prediction by the "
        "true rate (`motor_tree_ratio`).",
    )

    first = ask.number("motor_tree_rate", fitted, "Check the criterion, the depth, the response and the weight.")
    first.mistake("counts", values["counts"], "You fitted the counts. Fit the yearly rates, and weight them.")
    first.mistake("unweighted", values["unweighted"], "You left out the weights. Give the exposure as `sample_weight`.")
    first.mistake(
        "weighted_counts", values["weighted_counts"], "You weighted the counts. Divide them by the exposure first."
    )

    second = ask.number("motor_tree_ratio", fitted / truth, "Use the true rate of this one driver.")
    second.follows("fitted / truth", fitted=first, truth=truth)
    second.mistake("upside_down", truth / fitted, "You divided the true rate by the prediction. Turn the ratio over.")

    ask.hints(
        'Use `DecisionTreeRegressor` with `criterion="poisson"`. The response is claims divided by exposure.',
        "`fit` takes the exposure as `sample_weight`. `predict` wants a table, so put the one row in two brackets.",
    )
    ask.solution(
        f'Fit `DecisionTreeRegressor(criterion="poisson", max_depth={DEPTH})` to claims / exposure, with the exposure '
        f"as `sample_weight`. Then `predict([{DRIVER}])` gives {final(fitted)}.",
        f"The true rate is {truth:.4f}, so the ratio is {final(fitted / truth)}. A leaf gives one rate to all its "
        "drivers, although their true rates differ.",
    )


@cache
def _visit_deviances() -> tuple[float, float, float, int]:
    """On the held-out rows: the constant's, the tree's, and that of the rows' own mean. Then the number of rows."""
    rows = rand.load()
    X, visits, held_out = rand.matrix(rows, rand.FACTORS), rows["visits"], rows["person"] % 5 == 3
    ones, actual = np.ones(np.sum(~held_out)), visits[held_out]
    tree = grow(X[~held_out], visits[~held_out], ones, max_depth=2)
    constant, fitted = rate(visits[~held_out], ones), predict(tree, X[held_out])
    return deviance(actual, constant), deviance(actual, fitted), deviance(actual, actual.mean()), len(actual)


@exercise("A tree for doctor visits", minutes=6)
def visits_tree(ask: Ask) -> None:
    constant, tree, own_mean, count = _visit_deviances()
    ask.question(
        "After `from course_lib.data import rand`, `rows = rand.load()` gives a row for each year of each person. "
        'The features are `rand.matrix(rows, rand.FACTORS)`, and the counts are `rows["visits"]`. Every exposure is 1. '
        'Hold out the rows where `rows["person"] % 5 == 3`. Fit a Poisson tree of depth 2 to the other rows.',
        "Find the tree's mean Poisson deviance on the held-out rows (`visits_tree_deviance`). Find the same for a "
        "model that always predicts the mean of the training rows (`visits_tree_constant`).",
    )
    total = "You gave the total deviance. Divide it by the number of held-out rows."

    first = ask.number("visits_tree_deviance", tree / count, "Fit on the training rows, and score the held-out rows.")
    first.mistake("total", tree, total)
    first.mistake("halved", tree / count / 2, "You left out the factor 2 of the deviance. Double the result.")

    second = ask.number("visits_tree_constant", constant / count, "Predict one number for every held-out row.")
    second.mistake("total", constant, total)
    second.mistake(
        "held_out_mean", own_mean / count, "You predicted the mean of the held-out rows. Use the training rows' mean."
    )

    ask.hints(
        'With `held_out = rows["person"] % 5 == 3`, the training rows are `X[~held_out]`. No weights are needed.',
        "`mean_poisson_deviance` takes the actual counts first. It wants an array of predictions, so use `np.full` "
        "for the constant.",
    )
    ask.solution(
        'Fit `DecisionTreeRegressor(criterion="poisson", max_depth=2)` to the training rows. On the held-out rows, '
        f"`mean_poisson_deviance` gives {final(tree / count)} for the tree, and {final(constant / count)} for the "
        f"training mean. So four leaves remove {1 - tree / constant:.1%} of the deviance."
    )
