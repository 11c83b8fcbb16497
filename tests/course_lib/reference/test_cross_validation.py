"""Cross-validation, against closed forms, plain loops and scikit-learn."""

import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit
from sklearn.tree import DecisionTreeRegressor

from course_lib.reference.cross_validation import (
    fold_errors,
    one_standard_error_choice,
    pruned_fold_errors,
    standard_error,
)
from course_lib.reference.growing import leaf_for

quick = settings(derandomize=True, deadline=None, max_examples=30)


@quick
@given(st.integers(0, 10**6), st.integers(6, 20), st.integers(2, 4), st.sampled_from([0, 0.5, 3, 1000]))
def test_fold_errors_agree_with_scikit_learn(seed, rows, fold_count, alpha):
    # One feature and continuous responses: no two splits tie, so both grow the same trees.
    random = np.random.default_rng(seed)
    X = random.integers(0, 30, (rows, 1))
    y = X[:, 0] / 5 + random.normal(size=rows)
    folds = random.permutation(rows) % fold_count
    expected = []
    for train, test in PredefinedSplit(folds).split():
        model = DecisionTreeRegressor(ccp_alpha=alpha / len(train)).fit(X[train], y[train])
        expected.append(np.mean((y[test] - model.predict(X[test])) ** 2))
    assert pruned_fold_errors(X, y, folds, alpha) == pytest.approx(expected)


@quick
@given(st.lists(st.integers(-50, 50), min_size=2, max_size=12))
def test_leaving_one_row_out_of_a_lone_leaf_stretches_its_deviation(y):
    n = len(y)
    errors = fold_errors(lambda X, y: leaf_for(y), np.zeros((n, 1)), y, np.arange(n))
    assert errors == pytest.approx([((value - statistics.mean(y)) * n / (n - 1)) ** 2 for value in y])


@quick
@given(st.lists(st.integers(0, 50), min_size=2, max_size=10))
def test_standard_error_is_the_sample_deviation_over_root_k(errors):
    assert standard_error(errors) == pytest.approx(statistics.stdev(errors) / len(errors) ** 0.5)


@settings(quick, max_examples=100)
@given(
    st.lists(
        st.tuples(st.integers(1, 20), st.integers(1, 9), st.integers(0, 3)), min_size=1, unique_by=lambda row: row[0]
    )
)
def test_the_rule_in_tenths_matches_exact_arithmetic_with_ties(candidates):
    _, lowest, its_standard_error = min(sorted(candidates), key=lambda row: row[1])
    expected = min(size for size, error, _ in candidates if error <= lowest + its_standard_error)
    leaves, errors, standard_errors = np.array(candidates).T
    assert leaves[one_standard_error_choice(leaves, errors / 10, standard_errors / 10)] == expected
