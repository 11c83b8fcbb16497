"""The Poisson tree, GLM and booster agree with scikit-learn and with XGBoost."""

import numpy as np
import pytest
import xgboost
from scipy.stats import poisson
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance, mean_tweedie_deviance
from sklearn.tree import DecisionTreeRegressor

from course_lib.reference.claim_frequency import (
    best_splits,
    boosted_rates,
    deviance,
    fit_glm,
    grow,
    node_deviance,
    rate,
    row_deviances,
    shrunken_rate,
    split_gains,
    tweedie_deviances,
)
from course_lib.reference.growing import predict
from course_lib.tree import Leaf

seeds = pytest.mark.parametrize("seed", range(8))


def portfolio(seed, rows=200):
    """Exposures are powers of two, so that scikit-learn's rate x weight is exactly the count."""
    random = np.random.RandomState(seed)
    X = random.randint(0, 12, (rows, 3)).astype(float)
    exposure = 2.0 ** random.randint(-3, 2, rows)
    return X, random.poisson(exposure * np.exp(-1 + X @ random.uniform(-0.15, 0.2, 3))), exposure


@seeds
def test_deviance_is_scikit_learns_and_twice_the_lost_log_likelihood(seed):
    _, claims, exposure = portfolio(seed)
    rates = np.random.RandomState(seed).uniform(0.05, 2, len(claims))
    mine = deviance(claims, exposure * rates)
    weighted = mean_poisson_deviance(claims / exposure, rates, sample_weight=exposure) * exposure.sum()
    assert mine == pytest.approx(len(claims) * mean_poisson_deviance(claims, exposure * rates))
    assert mine == pytest.approx(weighted)
    assert mine == pytest.approx(2 * np.sum(poisson.logpmf(claims, claims) - poisson.logpmf(claims, exposure * rates)))


def test_a_prediction_of_zero_is_free_only_without_claims():
    assert row_deviances([0, 1, 0], [0, 0, 1.5]).tolist() == [0, np.inf, 3]


@pytest.mark.parametrize("power", [1.1, 1.5, 1.9])
def test_tweedie_deviance(power):
    y, mu = np.array([0, 0, 40, 900, 5000]), np.array([10, 300, 200, 100, 250])
    assert tweedie_deviances(y, mu, power).mean() == pytest.approx(mean_tweedie_deviance(y, mu, power=power))


@seeds
def test_a_gain_is_the_fall_in_deviance(seed):
    X, claims, exposure = portfolio(seed, rows=15)
    thresholds, gains = split_gains(X[:, 0], claims, exposure)
    assert len(thresholds) == len(set(X[:, 0])) - 1
    for threshold, gain in zip(thresholds, gains, strict=True):
        left = X[:, 0] <= threshold
        children = sum(node_deviance(claims[rows], exposure[rows]) for rows in (left, ~left))
        assert gain == pytest.approx(node_deviance(claims, exposure) - children, abs=1e-9)


@seeds
@pytest.mark.parametrize("depth", [1, 3])
def test_the_tree_is_scikit_learns_and_is_balanced(seed, depth):
    X, claims, exposure = portfolio(seed)
    theirs = DecisionTreeRegressor(criterion="poisson", max_depth=depth, random_state=0)
    mine = predict(grow(X, claims, exposure, depth), X)
    assert mine == pytest.approx(theirs.fit(X, claims / exposure, sample_weight=exposure).predict(X))
    assert mine @ exposure == pytest.approx(claims.sum())


def test_a_side_without_claims_is_refused_as_in_scikit_learn():
    X, claims, exposure = [[1], [2], [3]], np.array([0, 2, 3]), np.array([32, 1, 1])
    theirs = DecisionTreeRegressor(criterion="poisson", max_depth=1).fit(X, claims / exposure, sample_weight=exposure)
    assert grow(X, claims, exposure, 1).threshold == theirs.tree_.threshold[0] == 2.5
    assert grow(X, claims, exposure, 1, min_claims=0).true == Leaf(0)
    assert grow(X, [0, 0, 0], exposure, 1) == Leaf(0)


def test_every_tied_split_is_listed():
    splits = best_splits([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 3, 3, 7], [0.1] * 4)
    assert [split.feature for split in splits] == [0, 1]


def test_the_shrunken_rate_is_the_posterior_mean_under_a_gamma_prior():
    claims, exposure, prior, k = 3, 12.5, 0.1, 40
    rates = np.linspace(1e-6, 2, 20_001)
    density = rates ** (k * prior - 1) * np.exp(-k * rates) * poisson.pmf(claims, exposure * rates)
    assert shrunken_rate(claims, exposure, prior, k) == pytest.approx(np.average(rates, weights=density))


@seeds
def test_the_glm_with_an_offset_is_scikit_learns_with_weights(seed):
    X, claims, exposure = portfolio(seed)
    theirs = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-10)
    theirs.fit(X, claims / exposure, sample_weight=exposure)
    assert fit_glm(X, claims, exposure) == pytest.approx([theirs.intercept_, *theirs.coef_], abs=1e-7)


def test_a_glm_with_no_finite_answer_says_so():
    with pytest.raises(ValueError, match="no claims"):
        fit_glm([[0], [1]], [3, 0], [10, 10])


@seeds
@pytest.mark.parametrize("depth", [1, 2])
def test_the_booster_is_scikit_learns(seed, depth):
    X, claims, exposure = portfolio(seed)
    theirs = HistGradientBoostingRegressor(
        loss="poisson", max_iter=6, learning_rate=0.3, max_depth=depth, min_samples_leaf=1
    )
    theirs.fit(X, claims / exposure, sample_weight=exposure)
    mine = boosted_rates(X, claims, exposure, 6, 0.3, depth)
    assert mine[1:] == pytest.approx(np.array(list(theirs.staged_predict(X))), rel=1e-5)


@seeds
@pytest.mark.parametrize("depth", [1, 2])
def test_the_booster_is_xgboosts_with_the_offset_as_base_margin(seed, depth):
    X, claims, exposure = portfolio(seed)
    data = xgboost.DMatrix(X, claims, base_margin=np.log(exposure * rate(claims, exposure)))
    settings = {"objective": "count:poisson", "tree_method": "exact", "eta": 0.3, "max_depth": depth, "nthread": 1}
    no_guards = {"lambda": 0, "min_child_weight": 0, "max_delta_step": 0}  # by default each shortens the step
    expected = xgboost.train(settings | no_guards, data, 6).predict(data)
    assert exposure * boosted_rates(X, claims, exposure, 6, 0.3, depth)[-1] == pytest.approx(expected, rel=1e-4)
