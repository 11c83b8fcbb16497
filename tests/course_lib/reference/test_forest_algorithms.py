"""The reference forests, against brute force and scikit-learn."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.ensemble import BaggingClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeRegressor

from course_lib.reference import forests
from course_lib.reference.growing import depth, predict
from course_lib.reference.splits import best_split
from course_lib.toolkit import from_sklearn
from course_lib.tree import Leaf, boxes

quick = settings(derandomize=True, deadline=None, max_examples=12)
seeds = st.integers(0, 2**31)


def table(seed, rows=16, columns=3):
    """Whole-number features, which scikit-learn's 32-bit floats hold exactly."""
    rng = np.random.default_rng(seed)
    X = np.array([rng.permutation(2 * rows)[:rows] for _ in range(columns)], dtype=float).T
    return X, X[:, 0] / rows + rng.normal(size=rows), rng


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_the_chance_of_being_left_out_counts_every_possible_sample(n):
    every_sample = list(product(range(n), repeat=n))
    assert forests.out_of_bag(every_sample, n).mean(axis=0) == pytest.approx([forests.chance_left_out(n)] * n)


def test_bootstrap_samples_miss_each_row_as_often_as_they_should():
    samples = forests.bootstrap_samples(6, 4000, np.random.default_rng(0))
    assert samples.shape == (4000, 6)
    assert forests.out_of_bag(samples, 6).mean(axis=0) == pytest.approx([(5 / 6) ** 6] * 6, abs=0.03)


@quick
@given(seeds, st.sampled_from([1, 2, None]))
def test_bagging_matches_scikit_learn_on_its_samples(seed, max_depth):
    # One feature: in small nodes several features tie, and scikit-learn picks among them at random.
    X, y, _ = table(seed, columns=1)
    model = RandomForestRegressor(5, max_depth=max_depth, random_state=seed).fit(X, y)
    trees = forests.bag(X, y, model.estimators_samples_, max_depth=max_depth)
    grid = np.arange(-1, 33, 0.5)[:, None]
    assert forests.forest_predict(trees, grid) == pytest.approx(model.predict(grid))


@settings(quick, max_examples=5)
@given(seeds)
def test_oob_error_matches_scikit_learn(seed):
    X, y, _ = table(seed)
    model = RandomForestRegressor(35, max_features=2, oob_score=True, random_state=seed).fit(X, y)
    predictions = forests.predictions_by_tree([from_sklearn(tree) for tree in model], X)
    expected = np.mean((y - model.oob_prediction_) ** 2)
    assert forests.oob_error(y, model.estimators_samples_, predictions) == pytest.approx(expected)


@settings(quick, max_examples=3)
@given(seeds)
def test_oob_votes_match_scikit_learn(seed):
    # Pure leaves make its averaged shares a plain vote, and it too gives a tie to the first class.
    X, y, _ = table(seed)
    labels = np.array(list("ABC"))[np.argsort(y) % 3]
    model = BaggingClassifier(n_estimators=35, oob_score=True, random_state=seed).fit(X, labels)
    votes = [model.classes_[tree.predict(X)] for tree in model]
    assert forests.oob_error(labels, model.estimators_samples_, votes) == pytest.approx(1 - model.oob_score_)


@settings(quick, max_examples=40)
@given(seeds, st.integers(2, 6), st.integers(1, 4))
def test_oob_error_skips_rows_that_every_tree_saw(seed, n, n_trees):
    rng = np.random.default_rng(seed)
    y, samples = rng.normal(size=n), rng.integers(n, size=(n_trees, n))
    predictions = rng.normal(size=(n_trees, n))
    unseen = [[predictions[b, i] for b in range(n_trees) if i not in samples[b]] for i in range(n)]
    squares = [(y[i] - sum(answers) / len(answers)) ** 2 for i, answers in enumerate(unseen) if answers]
    assume(squares)
    assert forests.oob_error(y, samples, predictions) == pytest.approx(sum(squares) / len(squares))


def test_there_is_no_oob_error_if_no_row_is_left_out():
    with pytest.raises(ValueError, match="no out-of-bag error"):
        forests.oob_error([1, 2], [[1, 0]], [[1, 2]])


@quick
@given(seeds, st.sampled_from(["squared_error", "gini"]), st.sampled_from([0, 2, None]))
def test_offering_every_feature_is_bagging(seed, criterion, max_depth):
    X, y, rng = table(seed)
    y = y if criterion == "squared_error" else np.where(y > 1, "A", "B")
    samples = forests.bootstrap_samples(len(y), 2, rng)
    forest = forests.grow_forest(X, y, samples, 3, rng, criterion, max_depth)
    assert forest == forests.bag(X, y, samples, criterion, max_depth)


def test_roots_follow_the_best_split_of_every_subset_as_in_scikit_learn():
    X, y, rng = table(0, rows=30, columns=4)
    chances = {}
    for offer in combinations(range(4), 2):
        split = best_split(X[:, offer], y)
        root = offer[split.feature], split.threshold
        chances[root] = chances.get(root, 0) + 1 / 6
    ours = forests.grow_forest(X, y, [range(30)] * 300, 2, rng, max_depth=1)
    model = RandomForestRegressor(300, max_features=2, max_depth=1, bootstrap=False, random_state=0).fit(X, y)
    for stumps in ours, map(from_sklearn, model):
        roots = [(stump.feature, stump.threshold) for stump in stumps]
        assert {root: roots.count(root) / 300 for root in set(roots)} == pytest.approx(chances, abs=0.08)


def test_features_are_drawn_afresh_at_each_split():
    X, y, rng = table(0, rows=40)
    (tree,) = forests.grow_forest(X, y, [range(40)], 1, rng)
    assert {feature for box, _ in boxes(tree) for feature in box} == {0, 1, 2}


@quick
@given(seeds)
def test_constant_features_do_not_stop_a_tree(seed):
    X, y, rng = table(seed)
    X[:, :2] = 0
    (tree,) = forests.grow_forest(X, y, [range(len(y))], 1, rng)
    assert predict(tree, X) == pytest.approx(y)
    assert depth(forests.grow_forest(X[:, :2], y, [range(len(y))], 1, rng)[0]) == 0


def test_a_tied_vote_goes_to_the_first_class():
    assert forests.forest_predict([Leaf("B"), Leaf("A")], [[0]]).tolist() == ["A"]


@settings(quick, max_examples=40)
@given(st.floats(0, 100), st.floats(0, 1), st.integers(1, 30))
def test_the_variance_formula_is_the_mean_of_the_covariance_table(variance, correlation, n_trees):
    covariances = np.where(np.eye(n_trees), variance, correlation * variance)
    assert forests.variance_of_average(variance, correlation, n_trees) == pytest.approx(covariances.mean())


@quick
@given(seeds)
def test_impurity_importance_matches_scikit_learn(seed):
    X, y, _ = table(seed)
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, y)
    falls = forests.impurity_falls(from_sklearn(model), X, y)
    assert falls / falls.sum() == pytest.approx(model.feature_importances_)


def test_each_of_scikit_learns_shuffles_gives_one_of_our_rises():
    X, y, _ = table(0, rows=4, columns=2)
    model = RandomForestRegressor(3, random_state=0).fit(X, y)
    trees = [from_sklearn(tree) for tree in model]
    theirs = permutation_importance(model, X, y, scoring="neg_mean_squared_error", random_state=0).importances
    assert theirs.any()
    orders = [order for order in product(range(4), repeat=4) if len(set(order)) == 4]
    for feature, rises in enumerate(theirs):
        ours = [forests.permutation_rise(trees, X, y, feature, order) for order in orders]
        assert all(np.isclose(ours, rise).any() for rise in rises)
