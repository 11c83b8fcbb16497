"""Partial dependence, Shapley values and the Lorenz curve, held against scikit-learn and shap."""

from functools import partial

import numpy as np
import pytest
import shap
from sklearn import inspection
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.tree import DecisionTreeRegressor

from course_lib.reference.explaining_models import (
    double_lift_groups,
    fidelity,
    gini_coefficient,
    ice_curves,
    lorenz_curve,
    partial_dependence,
    shapley_values,
)
from course_lib.reference.growing import predict
from course_lib.toolkit import from_sklearn

MODELS = {
    "tree": partial(DecisionTreeRegressor, max_depth=5),
    "forest": partial(RandomForestRegressor, n_estimators=5, max_depth=4),
    "boosting": partial(GradientBoostingRegressor, n_estimators=8, learning_rate=0.3),
}
seeds = pytest.mark.parametrize("seed", range(4))


def fitted(kind, seed):
    """The features are correlated, and they interact."""
    random = np.random.RandomState(seed)
    X = (random.randint(0, 9, (60, 2 + seed)) + random.randint(-4, 5, (60, 1))).astype(float)
    y = X[:, 0] * X[:, 1] - 3 * X[:, -1] + random.normal(size=60)
    return MODELS[kind](random_state=seed).fit(X, y), X


@seeds
@pytest.mark.parametrize("kind", MODELS)
def test_curves_are_scikit_learns(kind, seed):
    model, X = fitted(kind, seed)
    for feature in range(X.shape[1]):
        theirs = inspection.partial_dependence(model, X, [feature], method="brute", kind="both")
        grid = theirs["grid_values"][0]
        assert ice_curves(model.predict, X, feature, grid) == pytest.approx(theirs["individual"][0])
        assert partial_dependence(model.predict, X, feature, grid) == pytest.approx(theirs["average"][0])


def test_a_table_of_whole_numbers_takes_a_fractional_value_and_is_left_alone():
    X = np.array([[1, 10], [2, 20]])
    assert partial_dependence(lambda rows: rows.sum(axis=1), X, 0, [0.5]) == [15.5]
    assert X.tolist() == [[1, 10], [2, 20]]


@seeds
@pytest.mark.parametrize("kind", MODELS)
def test_shapley_values_are_shaps(kind, seed):
    model, X = fitted(kind, seed)
    background, rows = X[:40], X[38:42]
    theirs = shap.TreeExplainer(model, background, feature_perturbation="interventional").shap_values(rows)
    ours = np.array([shapley_values(model.predict, background, row) for row in rows])
    assert ours == pytest.approx(theirs, abs=1e-4)  # shap keeps leaves in 32 bits
    assert ours.sum(axis=1) == pytest.approx(model.predict(rows) - model.predict(background).mean())


@seeds
def test_a_boosters_shapley_values_are_the_shrunken_sum_of_its_trees(seed):
    model, X = fitted("boosting", seed)
    each = [shapley_values(partial(predict, from_sklearn(tree)), X, X[0] + 0.25) for tree in model.estimators_[:, 0]]
    assert shapley_values(model.predict, X, X[0] + 0.25) == pytest.approx(0.3 * np.sum(each, axis=0))


@seeds
def test_fidelity_is_r_squared(seed):
    model, surrogate = np.random.RandomState(seed).normal(5, 2, (2, 20))
    assert fidelity(model, surrogate) == pytest.approx(r2_score(model, surrogate))


@pytest.mark.parametrize("seed", range(20))
def test_the_gini_coefficient_is_a_weighted_auc(seed):
    """The AUC is the chance that a random dollar of loss has a higher price than a random year of exposure."""
    random = np.random.RandomState(seed)
    price, exposure, loss = random.randint(1, 2 + seed, 30), random.uniform(0.1, 2, 30), random.poisson(1, 30)
    area = roc_auc_score(np.repeat([0, 1], 30), np.tile(price, 2), sample_weight=np.append(exposure, loss))
    across, up = lorenz_curve(price, exposure, loss)
    assert len(across) == len(up) == len(set(price)) + 1
    assert gini_coefficient(across, up) == pytest.approx(2 * area - 1)


def test_double_lift_sorts_by_the_ratio_and_not_by_the_difference():
    groups = double_lift_groups(old=[10, 1000, 1000, 10], new=[20, 1100, 900, 5], groups=4)
    assert np.concatenate(groups).tolist() == [3, 2, 1, 0]
