"""Growing and prediction, against brute force in exact fractions and against scikit-learn."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.reference.growing import count_leaves, depth, every_greedy_tree, grow, predict, predict_row
from course_lib.toolkit import from_sklearn
from course_lib.tree import Leaf, Split

quick = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def problems(draw, criteria):
    """Few distinct values, so that ties, repeated rows and pure nodes are common."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    X = rng.integers(0, 5, (draw(st.integers(1, 10)), draw(st.integers(1, 3))))
    criterion = draw(st.sampled_from(criteria))
    y = rng.integers(0, 9, len(X)) if criterion == "squared_error" else rng.choice(list("ABC"), len(X))
    return X, y, criterion, draw(st.sampled_from([None, 1, 2, 3])), draw(st.integers(1, 3))


def exact_impurity(y):
    values = y.tolist()
    if isinstance(values[0], str):
        return len(values) - Fraction(sum(count**2 for count in Counter(values).values()), len(values))
    return sum((value - Fraction(sum(values), len(values))) ** 2 for value in values)


def brute_force(X, y, max_depth, min_leaf):
    cuts = [
        (exact_impurity(y[left]) + exact_impurity(y[~left]), feature, (low + high) / 2)
        for feature, column in enumerate(X.T)
        for low, high in pairwise(sorted(set(column)))
        if min_leaf <= (left := column <= low).sum() <= len(y) - min_leaf
    ]
    if not cuts or max_depth == 0 or len(set(y)) == 1:
        return Leaf(max(sorted(y), key=list(y).count) if isinstance(y[0], str) else y.sum() / len(y))
    _, feature, threshold = min(cuts)
    left = X[:, feature] <= threshold
    sides = (brute_force(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split((feature, threshold), *sides)


@quick
@given(problems(["squared_error", "gini"]))
def test_grow_is_brute_force_with_the_tie_rule(problem):
    X, y, _, max_depth, min_leaf = problem
    assert grow(*problem) == brute_force(X, y, max_depth or len(y), min_leaf)
    assert grow(*problem) == every_greedy_tree(*problem)[0]


@quick
@given(problems(["squared_error", "gini", "entropy"]))
def test_scikit_learn_grows_one_of_the_greedy_trees(problem):
    X, y, criterion, max_depth, min_leaf = problem
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    model = kind(criterion=criterion, max_depth=max_depth, min_samples_leaf=min_leaf, random_state=0).fit(X, y)
    fitted = model.predict(X).tolist()
    assert any(predict(tree, X).tolist() == pytest.approx(fitted) for tree in every_greedy_tree(*problem))


@pytest.mark.parametrize("seed", range(5))
def test_without_ties_the_tree_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    X, fresh = rng.integers(0, 1000, (2, 150, 3))
    y = rng.normal(X[:, 0] / 300)
    tree = grow(X, y, max_depth=3, min_leaf=10)
    model = DecisionTreeRegressor(max_depth=3, min_samples_leaf=10).fit(X, y)
    assert predict(tree, fresh) == pytest.approx(model.predict(fresh))
    assert predict(from_sklearn(model), fresh) == pytest.approx(model.predict(fresh))
    assert (depth(tree), count_leaves(tree)) == (model.get_depth(), model.get_n_leaves())


def test_responses_near_a_billion_grow_the_same_tree():
    rng = np.random.default_rng(0)
    X, y = rng.random((40, 2)), rng.integers(0, 9, 40)
    shifted = predict(grow(X, y + 1e9, max_depth=3), X) - 1e9
    assert shifted == pytest.approx(predict(grow(X, y, max_depth=3), X), abs=1e-5)


def test_a_cut_that_gains_nothing_is_still_made():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], list("ABBA")
    assert predict(grow(X, y, "gini"), X).tolist() == y
    assert [tree.feature for tree in every_greedy_tree(X, y, "gini")] == [0, 1]


def test_depth_zero_is_a_lone_leaf_and_tied_classes_go_by_sorted_order():
    tree = grow([[1], [2]], ["B", "A"], "gini", max_depth=0)
    assert (tree, depth(tree), count_leaves(tree)) == (Leaf("A"), 0, 1)


def test_a_row_on_the_threshold_goes_to_the_true_side():
    assert predict_row(Split("Age <= 40", Leaf("Approve"), Leaf("Refer")), {"Age": 40}) == "Approve"
