"""The algorithms of lesson 11, held against scikit-learn and XGBoost."""

import json

import numpy as np
import pytest
import xgboost
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from course_lib.reference import modern_boosting as reference

seeded = pytest.mark.parametrize("seed", range(8))


def sample(seed, rows=150, features=3, values=None):
    random = np.random.default_rng(seed)
    X = random.integers(0, values, (rows, features)) if values else random.normal(size=(rows, features))
    score = np.sin(2 * X[:, 0]) + X[:, -1] / (values or 1) - 0.8
    return X.astype(np.float32).astype(float), (random.random(rows) < 1 / (1 + np.exp(-score))).astype(int)


def xgboost_stump(x, y, scores, **settings):
    """The root of one tree, grown from the given scores."""
    settings = {
        "objective": "binary:logistic",
        "max_depth": 1,
        "eta": 1,
        "min_child_weight": 0,
        "nthread": 1,
    } | settings
    model = xgboost.train(settings, xgboost.DMatrix(x, y, base_margin=scores, nthread=1), 1)
    return json.loads(model.get_dump(with_stats=True, dump_format="json")[0])


def binned(seed):
    x, y = sample(seed, features=1, values=7)
    scores = np.random.default_rng(seed).normal(size=len(y))
    G, H = (np.bincount(x[:, 0].astype(int), each) for each in reference.derivatives(y, reference.probability(scores)))
    return x, y, scores, G, H


@seeded
def test_adaboost_is_scikit_learns(seed):
    X, y = sample(seed)
    y = 2 * y - 1
    rounds = reference.adaboost(reference.least_gini(X, y), y, 12)
    library = AdaBoostClassifier(n_estimators=12, random_state=0).fit(X, y)
    assert [each.error for each in rounds] == pytest.approx(library.estimator_errors_)
    assert [each.say for each in rounds] == pytest.approx(library.estimator_weights_)
    assert np.array_equal(np.sign(sum(each.say * each.votes for each in rounds)), library.predict(X))


@seeded
def test_adaboost_is_the_same_in_the_halved_form_of_other_books(seed):
    random = np.random.default_rng(seed)
    y, stumps = random.choice([-1, 1], 40), random.choice([-1, 1], (30, 40))
    rounds, score = reference.adaboost(reference.least_error(stumps, y), y, 6), np.zeros(40)
    assert len(rounds) == 6
    for each in rounds:
        assert each.weights == pytest.approx(np.exp(-y * score) / np.exp(-y * score).sum())
        assert each.error == pytest.approx(min(each.weights[votes != y].sum() for votes in stumps))
        assert reference.reweighted(each.weights, each.votes != y)[each.votes != y].sum() == pytest.approx(0.5)
        score += each.say / 2 * each.votes


@pytest.mark.parametrize("votes", [[1, 1, -1, -1], [1, -1, 1, -1]])
def test_adaboost_ends_at_a_perfect_or_a_useless_stump(votes):
    assert reference.adaboost(lambda weights: np.array(votes), np.array([1, 1, -1, -1]), 3) == []


@seeded
def test_boosting_for_log_loss_is_scikit_learns(seed):
    X, y = sample(seed)
    rate = [0.1, 0.5, 1][seed % 3]
    stages = reference.boost_log_loss(X, y, 10, rate)
    library = GradientBoostingClassifier(n_estimators=10, learning_rate=rate, max_depth=1, random_state=0).fit(X, y)
    assert stages[1:] == pytest.approx(np.array(list(library.staged_decision_function(X)))[:, :, 0])
    assert reference.probability(stages[-1]) == pytest.approx(library.predict_proba(X)[:, 1])
    assert reference.log_losses(y, stages[-1]).mean() == pytest.approx(log_loss(y, library.predict_proba(X)))


def test_with_nothing_to_cut_the_start_stays():
    assert reference.boost_log_loss(np.ones((4, 1)), [0, 0, 0, 1], 2, 1) == pytest.approx(np.full((3, 4), -np.log(3)))


@pytest.mark.parametrize("y", [0, 1])
def test_the_derivatives_are_those_of_the_loss(y):
    scores, nudge = np.linspace(-5, 5, 21), 1e-4
    below, at, above = (reference.log_losses(y, scores + step) for step in (-nudge, 0, nudge))
    g, h = reference.derivatives(y, reference.probability(scores))
    assert g == pytest.approx((above - below) / (2 * nudge), abs=1e-6)
    assert h == pytest.approx((above - 2 * at + below) / nudge**2, abs=1e-5)


@seeded
@pytest.mark.parametrize("direction", [0, 1, -1])
@pytest.mark.parametrize("lam", [0, 3])
def test_the_cut_its_gain_and_its_leaves_are_xgboosts(seed, lam, direction):
    x, y, scores, G, H = binned(seed)
    root = xgboost_stump(x, y, scores, reg_lambda=lam, monotone_constraints=f"({direction})")
    cut = reference.best_cut(G, H, lam, direction)
    if cut is None:
        assert root["leaf"] == pytest.approx(reference.leaf_value(G.sum(), H.sum(), lam), abs=1e-5)
        return
    assert np.ceil(root["split_condition"]) == cut
    assert root["gain"] == pytest.approx(2 * reference.cut_gains(G, H, lam)[cut - 1], abs=1e-4)
    assert [child["leaf"] for child in root["children"]] == pytest.approx(
        reference.cut_leaves(G, H, lam)[cut - 1], abs=1e-5
    )


@seeded
def test_xgboosts_gamma_is_twice_the_papers(seed):
    x, y, scores, G, H = binned(seed)
    gains = reference.cut_gains(G, H, 1)
    totals = reference.sides(G)[gains.argmax()], reference.sides(H)[gains.argmax()]
    for gamma in (0.99 * gains.max(), 1.01 * gains.max()):
        root = xgboost_stump(x, y, scores, reg_lambda=1, gamma=2 * gamma)
        assert ("children" in root) == (reference.gain(*totals, 1, gamma) > 0)


@seeded
def test_scikit_learns_histogram_booster_takes_the_same_penalised_steps(seed):
    x, y = sample(seed, features=1, values=7)
    bins, scores = x[:, 0].astype(int), np.full(len(y), reference.log_odds(y.mean()))
    for _ in range(4):
        G, H = (np.bincount(bins, each) for each in reference.derivatives(y, reference.probability(scores)))
        cut = reference.best_cut(G, H, 2)
        scores = scores + 0.5 * np.where(bins < cut, *reference.cut_leaves(G, H, 2)[cut - 1])
    library = HistGradientBoostingClassifier(
        max_iter=4, learning_rate=0.5, max_depth=1, min_samples_leaf=1, l2_regularization=2
    )
    assert scores == pytest.approx(library.fit(x, y).decision_function(x), abs=1e-5)


@seeded
def test_undoing_a_class_weight_gives_back_each_leafs_share(seed):
    x, y = sample(seed, features=1, values=3)
    plain, weighted = (
        DecisionTreeClassifier(class_weight={0: 1, 1: weight}).fit(x, y).predict_proba(x)[:, 1]
        for weight in (1, seed + 2)
    )
    assert reference.unweighted(weighted, seed + 2) == pytest.approx(plain)


def test_no_cut_off_is_cheaper():
    p = np.linspace(0.0005, 0.9995, 1000)
    costs = [np.where(p >= cut_off, 30 * (1 - p), 170 * p).sum() for cut_off in p]
    assert p[np.argmin(costs)] == pytest.approx(reference.cheapest_cut_off(30, 170), abs=0.001)
