"""Leaf predictions and impurities, against brute force in exact arithmetic and against scikit-learn."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.reference.impurity import (
    class_counts,
    entropy,
    error_rate,
    errors,
    gini,
    majority,
    mean,
    squared_error,
    sum_of_squares,
    sum_of_squares_from_totals,
)

quick = settings(derandomize=True, deadline=None, max_examples=40)
responses = st.lists(st.integers(-50, 50), min_size=1, max_size=12)
labellings = st.lists(st.sampled_from("ABCD"), min_size=1, max_size=12)


def lone_leaf(model, y):
    """A constant feature allows no split."""
    return model.fit(np.zeros((len(y), 1)), y)


def counts_of(labels):
    return [labels.count(label) for label in "ABCD"]


@quick
@given(responses)
def test_q_is_the_sum_of_squared_gaps_between_pairs_over_n(y):
    exact = float(Fraction(sum((a - b) ** 2 for a, b in combinations(y, 2)), len(y)))
    assert sum_of_squares(y) == pytest.approx(exact)
    assert sum_of_squares_from_totals(len(y), sum(y), sum(v**2 for v in y)) == pytest.approx(exact, abs=1e-9)


@quick
@given(responses, st.integers(-60, 60))
def test_any_other_prediction_costs_n_times_its_squared_distance_from_the_mean(y, guess):
    assert squared_error(y, guess) == sum((value - guess) ** 2 for value in y)
    assert squared_error(y, guess) == pytest.approx(sum_of_squares(y) + len(y) * (mean(y) - guess) ** 2)


@quick
@given(responses)
def test_a_regression_leaf_agrees_with_scikit_learn(y):
    model = lone_leaf(DecisionTreeRegressor(), y)
    assert mean(y) == pytest.approx(model.predict([[0]])[0])
    assert sum_of_squares(y) == pytest.approx(len(y) * model.tree_.impurity[0], abs=1e-8)


def test_only_the_shortcut_fails_near_a_billion():
    y = [1e9 + 7, 1e9 + 8, 1e9 + 9]
    assert sum_of_squares(y) == 2
    assert abs(sum_of_squares_from_totals(3, sum(y), sum(value**2 for value in y)) - 2) >= 2


@quick
@given(labellings)
def test_the_vote_is_the_first_class_with_the_fewest_errors(labels):
    fewest, first = min((sum(label != guess for label in labels), guess) for guess in set(labels))
    counts = class_counts(labels)
    assert counts == {label: labels.count(label) for label in labels}
    assert (errors(counts), majority(counts)) == (fewest, first)
    assert majority(dict(reversed(counts.items()))) == first
    assert error_rate(counts_of(labels)) == pytest.approx(fewest / len(labels))


@quick
@given(labellings)
def test_gini_is_the_chance_that_two_draws_differ_and_entropy_is_the_mean_surprise(labels):
    n = len(labels)
    assert gini(counts_of(labels)) == pytest.approx(sum(a != b for a, b in product(labels, repeat=2)) / n**2)
    assert entropy(counts_of(labels)) == pytest.approx(sum(math.log2(n / labels.count(a)) for a in labels) / n)


@quick
@given(labellings)
def test_a_classification_leaf_agrees_with_scikit_learn(labels):
    for name, impurity in [("gini", gini), ("entropy", entropy)]:
        model = lone_leaf(DecisionTreeClassifier(criterion=name), labels)
        assert impurity(counts_of(labels)) == pytest.approx(model.tree_.impurity[0])
        assert majority(class_counts(labels)) == model.predict([[0]])[0]


@pytest.mark.parametrize("impurity", [gini, entropy, error_rate])
def test_many_nodes_can_be_scored_at_once(impurity):
    nodes = [[3, 2, 1], [0, 4, 0], [2, 0, 2]]
    assert impurity(nodes) == pytest.approx([impurity(node) for node in nodes])
