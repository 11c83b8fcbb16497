"""The running-sum search, held to brute force in exact fractions and to scikit-learn."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.reference.splits import Candidate, best_split, best_splits, split_scores

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
CRITERIA = ["squared_error", "gini", "entropy", "error_rate"]


@st.composite
def tables(draw):
    """Few distinct values, so that repeats and ties are common. The responses also serve as classes."""
    row = st.tuples(*[st.integers(0, 4)] * 3, st.integers(0, 3))
    rows = np.array(draw(st.lists(row, min_size=1, max_size=12)))
    return rows[:, :-1], rows[:, -1]


def exact_impurity(y, criterion):
    """Size x impurity. For entropy it is 2 to that power, which is a fraction."""
    n, counts = len(y), Counter(y).values()
    if criterion == "squared_error":
        mean = sum(map(Fraction, y)) / n
        return sum((Fraction(value) - mean) ** 2 for value in y)
    if criterion == "gini":
        return n - Fraction(sum(count**2 for count in counts), n)
    if criterion == "entropy":
        return math.prod(Fraction(n, count) ** count for count in counts)
    return n - max(counts)


def brute_force(X, y, criterion, min_leaf=1):
    scores = {}
    for feature, column in enumerate(X.T):
        for low, high in pairwise(sorted(set(column))):
            threshold = (low + high) / 2
            sides = y[column <= threshold].tolist(), y[column > threshold].tolist()
            if min(map(len, sides)) >= min_leaf:
                left, right = (exact_impurity(side, criterion) for side in sides)
                scores[feature, threshold] = left * right if criterion == "entropy" else left + right
    return scores


def assert_matches_brute_force(X, y, criterion, min_leaf=1):
    exact = brute_force(X, y, criterion, min_leaf)
    found = {
        (feature, threshold): score
        for feature, column in enumerate(X.T)
        for threshold, score in zip(*split_scores(column, y, criterion, min_leaf), strict=True)
    }
    as_float = math.log2 if criterion == "entropy" else float
    assert found == pytest.approx({cut: as_float(score) for cut, score in exact.items()}, rel=1e-9, abs=1e-11)
    winners = [cut for cut, score in exact.items() if score == min(exact.values())]
    assert [(each.feature, each.threshold) for each in best_splits(X, y, criterion, min_leaf)] == winners


@pytest.mark.parametrize("criterion", CRITERIA)
@quick
@given(tables(), st.integers(1, 3))
def test_every_score_and_every_tie_matches_brute_force(criterion, table, min_leaf):
    assert_matches_brute_force(*table, criterion, min_leaf)


@quick
@given(tables(), st.sampled_from([1e9, -1e9, 1e9 + 0.1]))
def test_responses_near_a_billion_lose_nothing(table, offset):
    X, y = table
    assert_matches_brute_force(X, offset + y / 4, "squared_error")


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@quick
@given(tables(), st.integers(1, 3))
def test_scikit_learn_takes_one_of_the_best_splits(criterion, table, min_leaf):
    X, y = table
    model = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    tree = model(criterion=criterion, max_depth=1, min_samples_leaf=min_leaf, random_state=0).fit(X, y).tree_
    ours = {(each.feature, each.threshold): each.score for each in best_splits(X, y, criterion, min_leaf)}
    if tree.node_count == 1:
        assert not ours or len(set(y)) == 1
    else:
        theirs = tree.n_node_samples[1:] @ tree.impurity[1:]
        assert ours[tree.feature[0], tree.threshold[0]] == pytest.approx(theirs, abs=1e-9)


def test_a_tie_goes_to_the_first_feature_and_then_the_lowest_threshold():
    X, y = [[4, 1], [3, 2], [2, 3], [1, 4]], [0, 5, 5, 0]
    assert len(best_splits(X, y)) == 4
    assert best_split(X, y) == Candidate(0, 1.5, pytest.approx(50 / 3))


def test_perfect_splits_tie_although_their_scores_are_only_rounding_error():
    random = np.random.default_rng(0)
    for _ in range(100):
        group = np.repeat([0, 1], random.integers(1, 6, size=2))
        assert len(best_splits(np.column_stack([group, -group]), random.random(2)[group])) == 2


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_near_tie_is_not_a_tie_in_any_units(scale):
    y = scale * np.array([0, 5, 5, -1e-6])
    assert [each.threshold for each in best_splits([[1], [2], [3], [4]], y)] == [3.5]


@pytest.mark.parametrize(("X", "min_leaf"), [([[1, 2]], 1), ([[1, 2], [1, 2]], 1), ([[1], [2], [3]], 2)])
def test_there_may_be_no_cut(X, min_leaf):
    assert best_split(X, np.arange(len(X)), min_leaf=min_leaf) is None


@pytest.mark.parametrize("x", [[1 + 2**-52, 1 + 2**-51], [1e308, 1.7e308]])
def test_a_threshold_separates_its_neighbours_at_the_limits_of_floating_point(x):
    (threshold,), _ = split_scores(x, [0, 1])
    assert x[0] <= threshold < x[1]


def test_text_labels_and_single_precision_responses():
    assert best_split([[1], [2], [3]], ["b", "a", "a"], "gini") == Candidate(0, 1.5, 0)
    y = np.array([0.1, 0.7, 1000.3, 1000.4], dtype=np.float32)
    assert split_scores([1, 2, 3, 4], y)[1] == pytest.approx(split_scores([1, 2, 3, 4], y.tolist())[1])


def test_a_long_column_is_searched_accurately():
    x = np.random.default_rng(0).permutation(200_000)
    y = 1e9 + (x >= 70_000) + x % 2 / 4
    assert best_split(x[:, None], y) == Candidate(0, 69_999.5, pytest.approx(200_000 / 64))
