"""Boosting's stages, against exact brute force and against scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import GradientBoostingRegressor

from course_lib.reference.boosting import boost, early_stop, stage_errors, stages
from course_lib.reference.growing import predict
from course_lib.tree import Leaf

quick = settings(derandomize=True, deadline=None, max_examples=60)
rates = st.sampled_from([0.125, 0.25, 0.5, 1.0])
# A full step leaves each leaf's residuals adding to exactly zero, which makes ties that libraries break differently.
rates_below_one = st.sampled_from([0.1, 0.3, 0.7])


@st.composite
def tables(draw):
    """Small whole numbers, so that repeated values and tied splits are common."""
    rows, features = draw(st.integers(1, 8)), draw(st.integers(1, 3))
    row = st.lists(st.integers(0, 4), min_size=features, max_size=features)
    X = draw(st.lists(row, min_size=rows, max_size=rows))
    return np.array(X), draw(st.lists(st.integers(-9, 9), min_size=rows, max_size=rows))


def corrections_of_best_stumps(X, residuals):
    """What each of the stumps that tie for best would add to every row, in exact arithmetic."""

    def side_means(goes_left):
        return np.array([residuals[goes_left == side].mean() for side in goes_left])

    cuts = [column <= value for column in X.T for value in set(column) - {column.max()}]
    corrections = [side_means(cut) for cut in cuts or [np.ones(len(X), dtype=bool)]]
    errors = [sum((residuals - correction) ** 2) for correction in corrections]
    return [correction for correction, error in zip(corrections, errors, strict=True) if error == min(errors)]


@quick
@given(tables(), rates)
def test_every_stage_adds_one_of_the_best_stumps(table, rate):
    X, y = table
    found = stages(boost(X, y, 4, rate), X)
    exact = np.array([Fraction(sum(y), len(y))] * len(y))
    assert found[0] == pytest.approx(exact.astype(float))
    for stage in found[1:]:
        allowed = [exact + Fraction(rate) * best for best in corrections_of_best_stumps(X, y - exact)]
        matching = [each for each in allowed if np.allclose(each.astype(float), stage, rtol=0, atol=1e-9)]
        assert matching
        exact = matching[0]


@quick
@given(st.integers(0, 10**6), rates_below_one, st.integers(1, 3))
def test_stages_agree_with_scikit_learn(seed, rate, depth):
    """Continuous responses tie only where two features cut the rows alike, which new rows alone could notice."""
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 12, size=(25, 3)), random.normal(size=25)
    library = GradientBoostingRegressor(n_estimators=5, learning_rate=rate, max_depth=depth, random_state=0).fit(X, y)
    model = boost(X, y, 5, rate, depth)
    assert stages(model, X)[1:] == pytest.approx(np.array(list(library.staged_predict(X))))
    assert stage_errors(model, X, y)[1:] == pytest.approx(library.train_score_)


@quick
@given(st.integers(0, 10**6), rates_below_one, st.integers(1, 3))
def test_new_rows_agree_with_scikit_learn_on_one_feature(seed, rate, depth):
    random = np.random.default_rng(seed)
    X, y, new = random.integers(0, 20, size=(15, 1)), random.normal(size=15), np.arange(-2, 22, 0.25)[:, None]
    library = GradientBoostingRegressor(n_estimators=4, learning_rate=rate, max_depth=depth).fit(X, y)
    assert stages(boost(X, y, 4, rate, depth), new)[-1] == pytest.approx(library.predict(new))


@quick
@given(tables(), rates, st.integers(1, 3))
def test_each_round_earns_its_share_of_the_gain(table, rate, depth):
    X, y = table
    model = boost(X, y, 4, rate, depth)
    gains = np.array([np.mean(predict(tree, X) ** 2) for tree in model.trees])
    assert -np.diff(stage_errors(model, X, y)) == pytest.approx((1 - (1 - rate) ** 2) * gains, abs=1e-9)


def test_responses_near_a_billion_give_the_same_corrections():
    X, y = np.arange(6)[:, None], np.array([1, 2, 9, 18, 25, 29])
    assert stages(boost(X, y + 1e9, 3, 0.5), X)[-1] - 1e9 == pytest.approx([4.25, 4.25, 8.375, 18.375, 24.375, 24.375])


def test_with_nothing_to_learn_the_model_is_the_mean():
    assert stages(boost([[1], [2]], [3, 6], 0, 0.5), [[0], [9], [4]]).tolist() == [[4.5] * 3]
    assert boost([[1], [2]], [3, 3], 2, 0.5).trees == [Leaf(0), Leaf(0)]


@quick
@given(st.lists(st.integers(0, 6), min_size=1, max_size=12), st.integers(1, 4))
def test_early_stopping_ends_at_the_first_stall(errors, patience):
    stalls = [m for m in range(patience, len(errors)) if min(errors[: m + 1]) == min(errors[: m + 1 - patience])]
    run = min(stalls, default=len(errors) - 1)
    assert early_stop(errors, patience) == (np.argmin(errors[: run + 1]), run)
