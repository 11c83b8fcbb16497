"""Lesson 7: right functions pass however they are written, and hand answers match values worked elsewhere."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.exercises.boosting.training_sets import HARMLESS_TIES, has_clear_splits
from course_lib.figures.boosting import wave, wave_run
from course_lib.toolkit import fit_tree, tree_predictions
from course_lib.tree import Split
from tests.lessons import check_part, declaration, grade_function, sheet_of

LESSON = "07-boosting"


def predict_with_toolkit(start, trees, rate, X):
    return start + rate * sum((tree_predictions(tree, X) for tree in trees), np.zeros(len(X)))


def predict_row_by_row(start, trees, rate, X):
    def leaf(node, row):
        while isinstance(node, Split):
            node = node.true if row[node.feature] <= node.threshold else node.false
        return node.prediction

    return [start + sum(rate * leaf(tree, row) for tree in trees) for row in X]


def toolkit_stump(X, residuals):
    stump = fit_tree(X, residuals, max_depth=1)
    return lambda rows: tree_predictions(stump, rows)


def own_stump(place_in_gap, choose):
    """A search by gain. `choose` is `min` or `max`, and picks among splits that are within rounding of the best."""

    def fit(X, residuals):
        cuts = []
        for feature, column in enumerate(X.T):
            values = sorted(set(column))
            for low, high in zip(values, values[1:], strict=False):
                left, right = residuals[column <= low], residuals[column > low]
                gain = len(left) * left.mean() ** 2 + len(right) * right.mean() ** 2
                cuts.append((gain, feature, low + place_in_gap * (high - low), left.mean(), right.mean()))
        best = max(cuts)[0]
        feature, threshold, true, false = choose(cut[1:] for cut in cuts if cut[0] >= best * (1 - 1e-9))
        return lambda rows: np.where(rows[:, feature] <= threshold, true, false)

    return fit


STUMPS = {"toolkit": toolkit_stump, "low in the gap": own_stump(0, min), "high in the gap": own_stump(0.99, max)}


def boosting_with(fit):
    def boost_stumps(X, y, rounds, rate):
        residuals = y - y.mean()
        for _ in range(rounds):
            residuals -= rate * fit(X, residuals)(X)
        return y - residuals

    return boost_stumps


def curve_with(fit):
    def validation_errors(X, y, X_valid, y_valid, rounds, rate):
        fitted, steps = np.full(len(y), y.mean()), [np.full(len(y_valid), y.mean())]
        for _ in range(rounds):
            stump = fit(X, y - fitted)
            fitted += rate * stump(X)
            steps.append(rate * stump(X_valid))
        return ((np.cumsum(steps, axis=0) - y_valid) ** 2).mean(axis=1)

    return validation_errors


def stop_by_counting(errors, patience):
    kept, lowest, misses = 0, float("inf"), 0
    for number, error in enumerate(errors):
        kept, lowest, misses = (number, error, 0) if error < lowest else (kept, lowest, misses + 1)
        if misses == patience:
            break
    return kept


def stop_by_looking_ahead(errors, patience):
    return next(m for m in range(len(errors)) if np.argmin(errors[: m + patience + 1]) == m)


RIGHT = [
    ("write_predict", predict_with_toolkit),
    ("write_predict", predict_row_by_row),
    *(pytest.param("write_boost", boosting_with(fit), id=f"boost, {name}") for name, fit in STUMPS.items()),
    *(pytest.param("write_curve", curve_with(fit), id=f"curve, {name}") for name, fit in STUMPS.items()),
    ("write_stop", stop_by_counting),
    ("write_stop", stop_by_looking_ahead),
]


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn", "resit"])
@pytest.mark.parametrize(("exercise", "function"), RIGHT)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize("exercise", ["write_boost", "write_curve"])
def test_no_input_has_tied_splits_by_accident(exercise):
    details = sheet_of(LESSON, exercise)["function"]
    for case in details["examples"] + details["hidden"]:
        given = given_from(case["arguments"])
        assert case["kind"] in HARMLESS_TIES or has_clear_splits(given.X, given.y, given.rounds, given.rate)


def test_ties_are_noticed():
    x = np.array([[1.0], [2.0], [3.0]])
    assert not has_clear_splits(x, np.array([0, 5, 0]), 1, 0.5)
    assert not has_clear_splits(np.hstack([x, x]), np.array([0, 1, 9]), 1, 0.5)
    assert not has_clear_splits(x, np.array([0, 2, 6]), 2, 0.4)  # clear in round 1, tied in round 2
    assert has_clear_splits(x, np.array([0, 2, 6]), 1, 0.4)


@pytest.mark.parametrize(("exercise", "built_on"), [("write_boost", boosting_with), ("write_curve", curve_with)])
def test_scikit_learn_is_refused(exercise, built_on):
    def library_stump(X, residuals):
        return GradientBoostingRegressor(n_estimators=1, learning_rate=1, max_depth=1).fit(X, residuals).predict

    verdict = grade_function(LESSON, exercise, built_on(library_stump))
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


@pytest.mark.parametrize(
    ("exercise", "part", "answer"),
    [
        ("first_round", "leaves", [-6, 9]),
        ("first_round", "after", [10.8, 13.8]),
        ("two_rounds", "threshold", 3),
        ("two_rounds", "after", [6.5, 6.5, 14.5, 20.5]),
        ("two_rounds", "error", 41),
        ("rounds_needed", "count", 11),
        ("follow_row", "prediction", 42.3),
        ("when_to_stop", "run", 8),
        ("when_to_stop", "kept", 5),
    ],
)
def test_hand_answers(exercise, part, answer):
    assert check_part(LESSON, exercise, f"{exercise}_{part}", answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"n_estimators": 20, "learning_rate": 0.3, "max_depth": 1}, None),
        ({"n_estimators": 20, "learning_rate": 0.3}, "default depth"),
        ({"n_estimators": 20, "max_depth": 1}, "default learning rate"),
        ({"learning_rate": 0.3, "max_depth": 1}, "default of 100 rounds"),
    ],
)
def test_the_library_question_knows_what_scikit_learn_gives(settings, said):
    given = given_from(sheet_of(LESSON, "with_sklearn")["variants"][0]["given"])
    model = GradientBoostingRegressor(**settings).fit(np.reshape(given.x, (-1, 1)), given.y)
    verdict = check_part(LESSON, "with_sklearn", "with_sklearn", model.predict([[6.2]])[0])
    assert said in verdict.message if said else verdict.outcome is Outcome.RIGHT


def from_zero(x, y, shrinkage, trees=2, splits=2, init="zero"):
    settings = {"n_estimators": trees, "learning_rate": shrinkage, "max_leaf_nodes": splits + 1, "max_depth": None}
    return GradientBoostingRegressor(init=init, **settings).fit(np.reshape(x, (-1, 1)), y)


def test_own_textbook_agrees_with_scikit_learn_from_either_start():
    x = np.arange(1, 7)
    for number, variant in enumerate(sheet_of(LESSON, "own_textbook")["variants"]):
        given = given_from(variant["given"])
        model, from_mean = (from_zero(x, given.y, given.shrinkage, init=init) for init in ("zero", None))
        leaves = list(dict.fromkeys(model.estimators_[0, 0].predict(x[:, None])))
        assert check_part(LESSON, "own_textbook", "own_textbook_leaves", leaves, number).outcome is Outcome.RIGHT
        right, wrong = (
            check_part(LESSON, "own_textbook", "own_textbook_prediction", each.predict([[given.at]])[0], number)
            for each in (model, from_mean)
        )
        assert right.outcome is Outcome.RIGHT and "starts_at_mean" in wrong.mistakes


def test_the_textbooks_start_lowers_every_prediction_by_the_share_of_the_mean_that_is_left():
    X, y, _, _ = wave()
    zero, mean = (from_zero(X, y, 0.02, trees=50, splits=4, init=init) for init in ("zero", None))
    assert mean.predict(X) - zero.predict(X) == pytest.approx(np.full(len(y), 0.98**50 * y.mean()))
    leaves, average = zero.estimators_[0, 0].get_n_leaves(), zero.predict(X).mean() * 200 / y.mean()
    assert check_part(LESSON, "textbook_letters", "textbook_leaves", leaves).outcome is Outcome.RIGHT
    assert check_part(LESSON, "textbook_letters", "textbook_mean", average).outcome is Outcome.RIGHT


def test_starting_at_zero_has_one_name():
    by_hand = check_part(LESSON, "first_round", "first_round_start", 0)
    in_code = {mistake.name for mistake in declaration(LESSON, "write_boost").mistakes}
    assert by_hand.mistakes == ("starts_at_zero",) and "starts_at_zero" in in_code


def test_the_rates_compare_on_the_wave_as_the_text_says():
    full, medium, small = (wave_run(300, rate, 1).validation_error for rate in (1.0, 0.3, 0.1))
    assert medium.min() <= small.min() < full.min()
    assert small.argmin() > 3 * medium.argmin()
    near_best = [np.sum(errors < 1.1 * errors.min()) for errors in (full, medium, small)]
    assert near_best[0] < 50 and min(near_best[1:]) > 150


def test_the_stopping_explorer_shows_what_the_text_says():
    curves = [wave_run(100, rate, 2).validation_error for rate in (0.2, 0.1, 0.05)]
    assert [errors.argmin() for errors in curves] == [14, 34, 66]
    assert [errors.min() for errors in curves] == pytest.approx([4.8] * 3, abs=0.05)
    deep = wave_run(100, 0.2, 4).validation_error
    assert deep.argmin() < 14 and deep.min() == pytest.approx(5.7, abs=0.05)
    assert np.ptp(wave_run(30, 2.0, 1).training_error) < 1e-9
