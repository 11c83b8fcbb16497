"""Lesson 6: right answers in many forms earn full marks, and hand answers match values worked out separately."""

import random

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import resample

from course_lib.answers import Given
from course_lib.answers.bootstrap_samples import BootstrapSamples
from course_lib.checking.verdict import Outcome
from course_lib.reference.growing import grow, predict_row
from course_lib.toolkit import fit_tree, tree_predictions
from tests.lessons import ANSWER_KEY, check_part, declaration, grade_function, key_number

LESSON = "06-forests"


def samples_at_once(n, n_trees, seed):
    return np.random.default_rng(seed).choice(n, (n, n_trees)).T


def samples_sorted_from_the_standard_library(n, n_trees, seed):
    generator = random.Random(seed)
    return [sorted(generator.randrange(n) for _ in range(n)) for _ in range(n_trees)]


def bagging_with_a_running_total(X, y, samples, X_new, max_depth):
    total = np.zeros(len(X_new))
    for rows in np.sort(samples):
        total += tree_predictions(fit_tree(X[rows], y[rows], max_depth), X_new)
    return total / len(samples)


def bagging_with_other_tie_choices(X, y, samples, X_new, max_depth):
    trees = [grow(X[rows, ::-1], y[rows], max_depth=max_depth) for rows in samples]
    return [sum(predict_row(tree, row[::-1]) for tree in trees) / len(trees) for row in X_new]


def oob_in_loops(y, samples, predictions):
    squares = []
    for i, response in enumerate(y):
        if answers := [line[i] for rows, line in zip(samples, predictions, strict=True) if i not in rows]:
            squares.append((response - sum(answers) / len(answers)) ** 2)
    return sum(squares) / len(squares)


def oob_with_a_mask(y, samples, predictions):
    masked = predictions.copy()
    np.put_along_axis(masked, samples, np.nan, axis=1)
    return np.nanmean((y - np.nanmean(masked, axis=0)) ** 2)


def rise_in_place(trees, X, y, feature, order):
    before = np.mean((y - sum(tree_predictions(tree, X) for tree in trees) / len(trees)) ** 2)
    X[:, feature] = X[:, feature][order]
    return np.mean((y - sum(tree_predictions(tree, X) for tree in trees) / len(trees)) ** 2) - before


def rise_row_by_row(trees, X, y, feature, order):
    total = 0
    for i, row in enumerate(X):
        changed = [X[order[i], j] if j == feature else value for j, value in enumerate(row)]
        for sign, each in (1, changed), (-1, row):
            total += sign * (y[i] - sum(predict_row(tree, each) for tree in trees) / len(trees)) ** 2
    return total / len(y)


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_bootstrap", samples_at_once),
        ("write_bootstrap", samples_sorted_from_the_standard_library),
        ("write_bagging", bagging_with_a_running_total),
        ("write_bagging", bagging_with_other_tie_choices),
        ("write_oob", oob_in_loops),
        ("write_oob", oob_with_a_mask),
        ("write_importance", rise_in_place),
        ("write_importance", rise_row_by_row),
    ],
)
def test_any_right_function_earns_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_bootstrap", lambda n, n_trees, seed: [resample(np.arange(n)) for _ in range(n_trees)]),
        ("write_bagging", lambda X, y, samples, X_new, depth: DecisionTreeRegressor().fit(X, y).predict(X_new)),
        ("write_oob", lambda y, samples, predictions: mean_squared_error(y, predictions[0])),
        ("write_importance", lambda trees, X, y, *_: mean_squared_error(y, tree_predictions(trees[0], X))),
    ],
)
def test_scikit_learn_is_refused(exercise, function):
    verdict = grade_function(LESSON, exercise, function)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


@pytest.mark.parametrize(("n", "n_trees"), [(1, 3), (2, 2), (3, 150), (5, 3), (30, 30), (200, 1)])
def test_fair_samples_are_not_refused_by_bad_luck(n, n_trees):
    form, sizes = BootstrapSamples(), Given(n=n, n_trees=n_trees)
    assert {form.read(samples_at_once(n, n_trees, seed), sizes) for seed in range(150)} == {""}


@pytest.mark.parametrize(
    ("draw", "advice"),
    [
        (lambda rng, n, shape: rng.integers(1, n + 1, shape), "from 0 to"),
        (lambda rng, n, shape: np.floor(rng.uniform(0, n, shape)), "integers"),
        (lambda rng, n, shape: rng.binomial(n - 1, 0.5, shape), "more often"),
        (lambda rng, n, shape: np.repeat(rng.integers(n, size=(shape[0], 1)), n, axis=1), "too often"),
        (lambda rng, n, shape: [list(set(rows)) for rows in rng.integers(n, size=shape)], "should return"),
    ],
)
def test_unfair_samples_are_told_what_is_amiss(draw, advice):
    verdict = grade_function(
        LESSON, "write_bootstrap", lambda n, n_trees, seed: draw(np.random.default_rng(seed), n, (n_trees, n))
    )
    assert verdict.credit < 0.5
    assert advice in verdict.message


def test_the_answer_keys_variance_is_accepted_and_its_mistakes_are_named():
    item = ANSWER_KEY["q16.variance"]
    messages = {mistake.name: mistake.message for mistake in declaration(LESSON, "ten_trees").parts[0].mistakes}
    for written in key_number(item["right"]), float(key_number(item["right"])), item["right"]:
        assert check_part(LESSON, "ten_trees", "ten_trees_variance", written).outcome is Outcome.RIGHT
    for name, value in item["mistakes"].items():
        for written in key_number(value), float(key_number(value)):
            verdict = check_part(LESSON, "ten_trees", "ten_trees_variance", written)
            assert verdict.outcome is Outcome.WRONG
            assert messages[name] in verdict.message


@pytest.mark.parametrize(
    ("exercise", "name", "answer"),
    [
        ("two_votes", "vote_probability", 0.44),
        ("left_out", "missed_chance", "81/256"),
        ("left_out", "missed_chance", 0.316),
        ("left_out", "different_rows", "175/64"),
        ("left_out", "different_rows", 2.734),
        ("left_out", "different_rows", 4 * (1 - 0.316)),
        ("bag_by_hand", "stump_answers", [4, 18, 19]),
        ("bag_by_hand", "bagged_answer", "41/3"),
        ("oob_votes", "rows_scored", 5),
        ("oob_votes", "oob_rate", "40%"),
    ],
)
def test_hand_answers(exercise, name, answer):
    assert check_part(LESSON, exercise, name, answer).outcome is Outcome.RIGHT
