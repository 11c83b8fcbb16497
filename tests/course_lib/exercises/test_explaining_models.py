"""Lesson 12: right functions pass however they are written, and what the lesson says of its data is true."""

from itertools import combinations, permutations
from math import factorial

import numpy as np
import pytest
from sklearn.linear_model import PoissonRegressor
from sklearn.tree import DecisionTreeRegressor

from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.data import drivers, rand
from course_lib.explorers.explaining_models import booster_and_rows, order_and_level, three_prices
from course_lib.figures import explaining_models as figures
from course_lib.reference import explaining_models as reference
from course_lib.toolkit import fit_tree, tree_predictions
from course_lib.tree import Split
from tests.lessons import check_part, grade_function, sheet_of

LESSON = "12-explaining-models"


def walk(node, row):
    while isinstance(node, Split):
        node = node.true if row[node.feature] <= node.threshold else node.false
    return node.prediction


def dependence_row_by_row(tree, X, feature, grid):
    return [sum(walk(tree, [*row[:feature], value, *row[feature + 1 :]]) for row in X) / len(X) for value in grid]


def dependence_in_one_table(tree, X, feature, grid):
    stacked = np.tile(X, (len(grid), 1))
    stacked[:, feature] = np.repeat(grid, len(X))
    return tree_predictions(tree, stacked).reshape(len(grid), -1).mean(axis=1)


def shapley_by_weighted_sets(tree, background, row):
    p, values = len(row), np.zeros(len(row))
    for size in range(p + 1):
        for known in combinations(range(p), size):
            worth = tree_predictions(tree, np.where(np.isin(range(p), known), row, background)).mean()
            for j in range(p):
                before = size - (j in known)
                values[j] += (1 if j in known else -1) * worth * factorial(before) * factorial(p - before - 1)
    return values / factorial(p)


def shapley_one_background_row_at_a_time(tree, background, row):
    steps = [[] for _ in row]
    for other in background:
        for order in permutations(range(len(row))):
            mixed = list(other)
            for j in order:
                before, mixed[j] = walk(tree, mixed), row[j]
                steps[j].append(walk(tree, mixed) - before)
    return [sum(each) / len(each) for each in steps]


def lorenz_by_sorting(price, exposure, loss):
    order = np.argsort(price)
    ends = np.append(np.diff(price[order]) > 0, True)
    return np.array([np.append(0, np.cumsum(column[order])[ends] / column.sum()) for column in (exposure, loss)])


def lorenz_with_a_dictionary(price, exposure, loss):
    totals = {}
    for each, years, paid in zip(price, exposure, loss, strict=True):
        totals[each] = totals.get(each, 0) + np.array([years / sum(exposure), paid / sum(loss)])
    points = [np.zeros(2)]
    for each in sorted(totals):
        points.append(points[-1] + totals[each])
    return tuple(zip(*points, strict=True))


def gini_by_shoelace(across, up):
    return sum(across[k] * up[k + 1] - across[k + 1] * up[k] for k in range(len(up) - 1))


def gini_by_horizontal_strips(across, up):
    return np.diff(up) @ (across[1:] + across[:-1]) - 1


RIGHT = [
    ("write_dependence", dependence_row_by_row),
    ("write_dependence", dependence_in_one_table),
    ("write_shapley", shapley_by_weighted_sets),
    ("write_shapley", shapley_one_background_row_at_a_time),
    ("write_lorenz", lorenz_by_sorting),
    ("write_lorenz", lorenz_with_a_dictionary),
    ("write_gini", gini_by_shoelace),
    ("write_gini", gini_by_horizontal_strips),
]


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn", "resit"])
@pytest.mark.parametrize(("exercise", "function"), RIGHT)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize(
    ("exercise", "part", "answer"),
    [
        ("dependence", "young", 15),
        ("dependence", "old", 6),
        ("impossible", "gap", 150),
        ("ice", "mean", [15, 9, 12]),
        ("ice", "centred", [-11, -7]),
        ("shapley", "shares", [4.4, -5.2]),
        ("three", "age", "49/3"),
        ("shapley_boosted", "prediction", 54.6),
        ("stand_in", "fidelity", "80/99"),
        ("lorenz", "across", [0.4, 0.9]),
        ("lorenz", "up", [0.15, 0.75]),
        ("lorenz", "gini", 0.315),
        ("proxy", "part", 90),
        ("double_lift", "old", [0.7846, 1.4]),
    ],
)
def test_hand_answers(exercise, part, answer):
    assert check_part(LESSON, exercise, f"{exercise}_{part}", answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("exercise", "part", "answer"),
    [("ice", "centred", [0, 99, 99]), ("lorenz", "across", [0.01, 0.02, 1]), ("lorenz", "up", [0.01, 0.02, 1])],
)
def test_the_fixed_end_of_a_curve_earns_nothing(exercise, part, answer):
    assert check_part(LESSON, exercise, f"{exercise}_{part}", answer).credit == 0


@pytest.mark.parametrize("exercise", ["stand_in", "own_surrogate"])
def test_each_surrogate_is_the_stump_that_a_real_fit_gives(exercise):
    for variant in sheet_of(LESSON, exercise)["variants"]:
        assert fit_tree([[20], [30], [40], [50], [60]], given_from(variant["given"]).model, 1).threshold == 35


@pytest.mark.parametrize("exercise", ["double_lift", "own_double_lift"])
def test_both_models_charge_the_same_total_and_no_ratios_tie(exercise):
    for variant in sheet_of(LESSON, exercise)["variants"]:
        given = given_from(variant["given"])
        assert sum(given.old) == sum(given.new) and len(set(np.divide(given.new, given.old).round(6))) == 6


@pytest.fixture(scope="module")
def held_out():
    """The held-out rows and their visits, with the booster's and the GLM's predictions."""
    (booster, X), data = booster_and_rows(), rand.load()
    is_test = data["person"] % 3 == 0
    rows = rand.matrix(data, figures.FEATURES)[is_test]
    glm = PoissonRegressor(alpha=0, solver="newton-cholesky").fit(X, data["visits"][~is_test])
    return rows, data["visits"][is_test], booster.predict(rows), glm.predict(rows)


def test_what_is_said_of_the_boosters_curves():
    booster, X = booster_and_rows()
    age = reference.partial_dependence(booster.predict, X, 0, range(63))
    assert age.argmax() == 0 and 10 <= age.argmin() <= 12 and age[55] > age.min() + 1
    plans = reference.partial_dependence(booster.predict, X, 2, [0, 25, 50, 95])
    assert np.all(np.diff(plans) < 0) and plans[[0, 2]].round(1).tolist() == [3.1, 2.4]
    before, dip, after = reference.partial_dependence(booster.predict, X, 3, [10, 11, 12])
    assert dip < min(before, after) - 0.5
    assert round(np.mean(X[:, 3] > 25), 2) == 0.04 and round(np.corrcoef(X[:, 0], X[:, 3])[0, 1], 2) == 0.21


def test_what_is_said_of_the_ice_curves():
    booster, X = booster_and_rows()
    female, by_age = X[:, 1] == 1, figures.what_if(booster, X, 0, np.array([0, 20, 40]))
    assert by_age == pytest.approx(reference.ice_curves(booster.predict, X, 0, [0, 20, 40]))
    gain, centred = by_age[:, 2] - by_age[:, 1], by_age[:, 2] - by_age[:, 0]
    assert [gain[female].mean(), gain[~female].mean()] == pytest.approx([0.7, 0.35], abs=0.03)
    assert not female[centred < np.quantile(centred, 0.1)].any()
    fall = np.diff(reference.ice_curves(booster.predict, X, 2, [0, 100]))
    assert np.median(np.abs(fall - fall.mean())) < 0.3 and 0.01 < np.mean(fall < 2 * fall.mean()) < 0.15


def test_two_equally_good_models_disagree_about_age():
    table, fresh = drivers.simulate(), drivers.simulate(seed=1)
    X, X_fresh = (rand.matrix(each, ["age", "licence"]) for each in (table, fresh))
    falls = {}
    for name, model in figures.driver_models().items():
        assert round(model.score(X_fresh, fresh["cost"]), 2) == 0.38
        falls[name] = -np.diff(reference.partial_dependence(model.predict, X, 0, [20, 60]))[0]
    assert falls["forest"] > max(200, 3 * falls["boosting"])
    assert round(np.mean(table["licence"] > 20 - drivers.FIRST_LICENCE), 2) == 0.94


def test_the_waterfall_shows_the_shapley_values():
    (booster, X), person = booster_and_rows(), np.array([52, 1, 95, 20])
    values = figures.credits_over_orders(booster, X, person)
    assert values == pytest.approx(reference.shapley_values(booster.predict, X, person))
    assert np.sign(values).tolist() == [1, 1, -1, 1]


def test_what_is_said_of_the_surrogates(held_out):
    (booster, X), (rows, _, prices, _) = booster_and_rows(), held_out
    small, five, six = (
        DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, booster.predict(X)) for depth in (2, 5, 6)
    )
    assert np.flatnonzero(small.feature_importances_).tolist() == [0, 3]
    assert five.score(rows, prices) < 0.87 < six.score(rows, prices) and 55 < six.get_n_leaves() < 65


def test_what_is_said_of_the_lorenz_curves_and_the_double_lift(held_out):
    _, visits, booster, glm = held_out
    for price, said in [(booster, 0.24), (glm, 0.19), (visits, 0.64)]:
        gini = reference.gini_coefficient(*reference.lorenz_curve(price, np.ones(len(price)), visits))
        assert round(gini, 2) == said and figures.gini_of(price, visits) == pytest.approx(gini)
        assert round(price.sum() / visits.sum(), 2) == 1
    groups = reference.double_lift_groups(glm, booster, 5)
    actual, new, old = (np.array([column[rows].mean() for rows in groups]) for column in (visits, booster, glm))
    assert np.all(np.diff(actual) > 0) and np.ptp(old) < 0.3
    assert [*new[[0, -1]].round(1), *actual[[0, -1]].round(1)] == [2.1, 4.1, 2.4, 3.5]
    assert new[0] < actual[0] < old[0] and old[-1] < actual[-1] < new[-1]


def test_bands_of_age_improve_the_glm(held_out):
    (_, X), (rows, visits, _, plain), data = booster_and_rows(), held_out, rand.load()

    def banded(table):
        return np.column_stack([table[:, 1:], table[:, :1] > [0, 5, 20, 40]])

    glm = PoissonRegressor(alpha=0, solver="newton-cholesky").fit(banded(X), data["visits"][data["person"] % 3 != 0])
    assert figures.gini_of(glm.predict(banded(rows)), visits) > figures.gini_of(plain, visits) + 0.02


def test_noise_lowers_the_gini_coefficient_and_the_level_does_not():
    def gini(noise, factor):
        return float(order_and_level.draw(noise, factor).axes[0].get_title().split()[-1])

    assert gini(0, 1) == gini(0, 0.5) == pytest.approx(0.2, abs=0.005)
    assert abs(gini(3, 1)) < 0.02


@pytest.mark.parametrize(("link", "gaps"), [(0.5, [200, 0, 0]), (0.95, [290, 250, 100])])
def test_what_is_said_of_the_proxy(link, gaps):
    in_b = drivers.simulate(link)["group_b"] == 1
    found = [price[in_b].mean() - price[~in_b].mean() for price in three_prices(link).values()]
    assert found == pytest.approx(gaps, abs=8)
