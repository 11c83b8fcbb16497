"""Lesson 6: right answers in many forms earn full marks, and hand answers match values worked out separately."""

import random

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_squared_error
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import resample

from course_lib.answers import Given
from course_lib.answers.bootstrap_samples import BootstrapSamples
from course_lib.checking.verdict import Outcome
from course_lib.explorers.forests import _growths
from course_lib.figures import forests as figures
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
    masked = predictions.astype(float)
    np.put_along_axis(masked, samples, np.nan, axis=1)
    return np.nanmean((y - np.nanmean(masked, axis=0)) ** 2)


def rise_on_a_copy(trees, X, y, feature, order):
    before = np.mean((y - sum(tree_predictions(tree, X) for tree in trees) / len(trees)) ** 2)
    X = np.column_stack([column[order] if j == feature else column for j, column in enumerate(X.T)])
    return np.mean((y - sum(tree_predictions(tree, X) for tree in trees) / len(trees)) ** 2) - before


def rise_row_by_row(trees, X, y, feature, order):
    total = 0
    for i, row in enumerate(X):
        changed = [X[order[i], j] if j == feature else value for j, value in enumerate(row)]
        for sign, each in (1, changed), (-1, row):
            total += sign * (y[i] - sum(predict_row(tree, each) for tree in trees) / len(trees)) ** 2
    return total / len(y)


@pytest.mark.parametrize("seed", ["tests", "spring", "summer", "autumn", "winter"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_bootstrap", samples_at_once),
        ("write_bootstrap", samples_sorted_from_the_standard_library),
        ("write_bagging", bagging_with_a_running_total),
        ("write_bagging", bagging_with_other_tie_choices),
        ("write_oob", oob_in_loops),
        ("write_oob", oob_with_a_mask),
        ("write_importance", rise_on_a_copy),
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


@pytest.mark.parametrize("measures_first", [True, False])
def test_a_shuffle_that_changes_the_given_table_is_told_to_copy_it(measures_first):
    def rise_in_place(trees, X, y, feature, order):
        rise = rise_on_a_copy(trees, X, y, feature, order)
        X[:, feature] = X[order, feature]
        return rise if measures_first else 0.0  # the changed table is scored twice

    verdict = grade_function(LESSON, "write_importance", rise_in_place)
    assert verdict.credit < 0.5
    assert "changes its argument `X`" in verdict.message


def test_only_lowering_the_middle_vans_bill_moves_the_cut():
    ages, bills = np.c_[1:6], np.array([1, 3, 8, 12, 13])
    changes = [(row, by) for row in range(5) for by in (-1, 1)]
    cuts = {(row, by): fit_tree(ages, bills + by * np.eye(5)[row], max_depth=1).threshold for row, by in changes}
    assert [change for change, cut in cuts.items() if cut != 2.5] == [(2, -1)]


def test_the_explorer_shows_what_the_lesson_says_it_will():
    deep, medium, shallow = _growths().values()
    one, ten, most = deep.test_error[[0, 9, -1]]
    assert one - ten > 0.75 * (one - most)
    assert np.ptp(deep.test_error[49:]) < 0.05 * most
    assert deep.training_error[-1] < figures.NOISE**2 < medium.test_error[-1] < most < shallow.test_error[-1]
    assert shallow.curves.max() < figures.true_hires(figures.temperature_grid()).max()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("leaf_size", [1, 5])
def test_out_of_bag_error_is_nearer_to_test_error_than_training_error_is(leaf_size, seed):
    (X, y), (X_test, y_test) = figures.bike_days(100, seed=0), figures.bike_days(1000, seed=1)
    forest = RandomForestRegressor(40, min_samples_leaf=leaf_size, oob_score=True, random_state=seed).fit(X, y)
    training, oob = (mean_squared_error(y, each) for each in (forest.predict(X), forest.oob_prediction_))
    test = mean_squared_error(y_test, forest.predict(X_test))
    assert abs(test - oob) < (test - training) / 2


def test_fewer_features_give_worse_trees_and_for_a_while_a_better_forest():
    left, middle, right = figures.feature_subsets.__wrapped__().axes
    assert [bars[0].get_height() for bars in left.containers] == pytest.approx([2 / 3, 1 / 5], abs=0.05)
    assert np.all(np.diff(middle.lines[0].get_ydata()) < 0)
    error = dict(right.lines[0].get_xydata())
    assert error[3] < error[5] < error[8] < error[1] and error[3] < error[2]


def test_the_importance_traps_are_as_the_lesson_describes():
    impurity, permutation, with_mileage = (
        [bar.get_width() for bar in axes.containers[0]] for axes in figures.importance_traps.__wrapped__().axes
    )
    _, city, serial_number, paint = impurity
    assert serial_number > 1.5 * city > 5 * paint
    assert permutation[2:] == pytest.approx([0, 0], abs=0.2)
    assert (permutation[0], with_mileage[0]) == pytest.approx((13, 3), abs=0.7)
    assert with_mileage[-1] > 0.5
