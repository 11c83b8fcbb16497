"""The capstone's data, its small functions, and the thresholds that separate sound models from unsound ones."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn.base import clone
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from course_lib.answers.predictions import MEASURES
from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.data import rand
from course_lib.exercises.insurance_capstone.extract import HELD_OUT_FILE
from course_lib.exercises.insurance_capstone.lift import top_lift
from course_lib.exercises.insurance_capstone.scoring import STRANGER
from tests.lessons import check_part, grade_function, key_sheet_of, sheet_of

LESSON = "08-insurance-capstone"
TASKS = ["severity_model", "high_cost_model", "premium_model"]
SEEDS = [0, 1, 2]


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def estimator(task, kind, seed=0):
    tree, forest, boosting = DecisionTreeRegressor, RandomForestRegressor, HistGradientBoostingRegressor
    if task == "high_cost_model":
        tree, forest, boosting = DecisionTreeClassifier, RandomForestClassifier, HistGradientBoostingClassifier
    linear = {"severity_model": LinearRegression(), "high_cost_model": LogisticRegression()}
    return {
        "depth 4": tree(max_depth=4, random_state=seed),
        "linear": make_pipeline(StandardScaler(), linear.get(task, PoissonRegressor(alpha=0))),
        "forest": forest(20, min_samples_leaf=30, max_features=1 / 3, random_state=seed),
        "boosting": boosting(max_iter=50, max_depth=3, early_stopping=True, random_state=seed),
        "stump": tree(max_depth=1, random_state=seed),
        "leaves of 10": tree(min_samples_leaf=10, random_state=seed),
        "depth 12": tree(max_depth=12, random_state=seed),
        "leaves of 5": tree(min_samples_leaf=5, random_state=seed),
        "unpruned forest": forest(15, max_features=1 / 3, random_state=seed),
    }[kind]


def fitted(task, model, names=rand.FACTORS):
    data = rand.load()
    if task == "severity_model":
        data = rand.select(data, data["spending"] > 0)
    X, spending = rand.matrix(data, names), data["spending"]
    if task == "high_cost_model":
        model.fit(X, spending > rand.HIGH_COST)
        return lambda rows: model.predict_proba(rand.matrix(rows, names))[:, 1]
    model.fit(X, np.log(spending) if task == "severity_model" else spending)
    return lambda rows: model.predict(rand.matrix(rows, names))


def test_the_two_files_share_nobody_and_make_up_the_source():
    students, held_out = rand.load(), rand.load(HELD_OUT_FILE)
    assert not set(students["person"]) & set(held_out["person"])
    spending = np.concatenate([students["spending"], held_out["spending"]])
    assert (len(spending), np.sum(spending > 0)) == (20_190, 15_737)
    assert len({*students["person"], *held_out["person"]}) == 5_912


def test_changing_the_loaded_data_does_not_change_the_next_load():
    rand.load()["spending"][:] = 0
    assert rand.load()["spending"].any()


@pytest.mark.parametrize("task", TASKS)
def test_the_key_holds_only_the_students_rows_and_no_case_holds_the_response(task):
    public = key_sheet_of(LESSON, task)["function"]
    assert not public["hidden"]
    for case in public["examples"]:
        assert set(given_from(case["arguments"]).rows["person"] % STRANGER) <= set(rand.load()["person"])
    for case in public["examples"] + sheet_of(LESSON, task)["function"]["hidden"]:
        rows = given_from(case["arguments"]).rows
        assert "spending" not in rows
        assert sum(map(len, rows.values())) < 400_000


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("kind", "seed"), [("linear", 0), *((kind, seed) for kind in ("depth 4", "forest", "boosting") for seed in SEEDS)]
)
def test_a_sound_model_earns_full_credit(task, kind, seed):
    verdict = grade_function(LESSON, task, fitted(task, estimator(task, kind, seed)))
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize(
    "size", [*(DecisionTreeRegressor(max_depth=d, random_state=0) for d in (4, 6)), LinearRegression()]
)
def test_a_two_part_model_earns_full_credit(size):
    data = rand.load()
    X, spent = rand.matrix(data, rand.FACTORS), data["spending"] > 0
    logs = np.log(data["spending"][spent])
    size, chance = clone(size).fit(X[spent], logs), DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, spent)
    smearing = np.exp(logs - size.predict(X[spent])).mean()

    def price(rows):
        new = rand.matrix(rows, rand.FACTORS)
        return chance.predict_proba(new)[:, 1] * np.exp(size.predict(new)) * smearing

    assert grade_function(LESSON, "premium_model", price, seed="another course").credit == 1


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("kind", ["depth 12", "leaves of 5", "leaves of 10"])
def test_an_overfitted_model_earns_nothing(task, kind):
    assert grade_function(LESSON, task, fitted(task, estimator(task, kind))).credit == 0


@pytest.mark.parametrize("task", TASKS)
def test_the_workbenchs_stump_is_warned_of_and_loses_marks(task):
    predict = fitted(task, estimator(task, "stump"))
    assert "too simple" in self_check(key_sheet_of(LESSON, task), 0, [predict])[0].message
    assert grade_function(LESSON, task, predict).credit <= 0.5


@pytest.mark.parametrize("task", TASKS)
def test_an_unpruned_forest_is_warned_of_and_loses_marks(task):
    # Averaging can carry it over the held-out mark, which is worth half.
    predict = fitted(task, estimator(task, "unpruned forest"))
    assert "memorise" in self_check(key_sheet_of(LESSON, task), 0, [predict])[0].message
    assert grade_function(LESSON, task, predict).credit <= 0.5


@pytest.mark.parametrize("exercise", [*TASKS, "write_folds", "write_auc", "write_lift"])
def test_each_bug_is_still_itself_when_pasted_into_a_notebook(exercise):
    ((name, bugs),) = sheet_of(LESSON, exercise)["variants"][0]["mistaken_code"].items()
    for mistake, source in bugs.items():
        notebook = {}
        exec(source, notebook)
        assert mistake in grade_function(LESSON, exercise, notebook[name]).mistakes


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(("kind", "column"), list(zip(["depth 4", "linear", "boosting"], rand.YEAR_END, strict=True)))
def test_one_leaking_column_earns_nothing_and_self_check_says_why(task, kind, column):
    predict = fitted(task, estimator(task, kind), [*rand.FACTORS, column])
    assert grade_function(LESSON, task, predict).credit == 0
    assert "leakage" in self_check(key_sheet_of(LESSON, task), 0, [predict])[0].message


@pytest.mark.parametrize(
    "predict",
    [lambda rows: rows["age"][:-1], lambda rows: rows["age"] * np.nan, lambda rows: LinearRegression()],
    ids=["too few", "not numbers", "the model itself"],
)
def test_unusable_predictions_are_told_what_to_return(predict):
    assert "a finite number for each row" in grade_function(LESSON, "severity_model", predict).message


def test_the_graders_lift_is_the_lessons_and_treats_tied_rows_alike():
    rng = np.random.default_rng(0)
    predicted, actual = rng.random(50), rng.lognormal(size=50) * (rng.random(50) < 0.8)
    assert MEASURES["lift"](actual, predicted) == pytest.approx(top_lift(predicted, actual, 10))
    assert MEASURES["lift"](actual, np.ones(50)) == pytest.approx(1)


def folds_by_loop(person, k):
    people = sorted(set(person))
    return [people.index(each) % k for each in person]


def auc_by_ranks(actual, score):
    ranks = np.array([np.sum(score < each) + (np.sum(score == each) + 1) / 2 for each in score])
    positives = actual.sum()
    return (ranks[actual == 1].sum() - positives * (positives + 1) / 2) / (positives * (len(actual) - positives))


def auc_by_loop(actual, score):
    pairs = [(p, n) for p in score[actual == 1] for n in score[actual == 0]]
    return sum(1 if p > n else 0.5 if p == n else 0 for p, n in pairs) / len(pairs)


def lift_by_sorting_pairs(predicted, actual, m):
    top = sorted(zip(predicted, actual, strict=True), reverse=True)[:m]
    return sum(spent for _, spent in top) / m / (sum(actual) / len(actual))


@pytest.mark.parametrize("seed", ["tests", "second", "third"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_folds", folds_by_loop),
        ("write_folds", lambda person, k: np.searchsorted(np.unique(person), person) % k),
        ("write_auc", auc_by_ranks),
        ("write_auc", auc_by_loop),
        ("write_lift", lift_by_sorting_pairs),
        ("write_lift", lambda predicted, actual, m: actual[predicted >= np.sort(predicted)[-m]].mean() / actual.mean()),
    ],
)
def test_right_functions_earn_full_credit(exercise, function, seed):
    assert grade_function(LESSON, exercise, function, seed).credit == 1


def test_scikit_learn_does_not_pass_for_auc_from_scratch():
    assert grade_function(LESSON, "write_auc", roc_auc_score).mistakes == ("calls_scikit_learn",)


@pytest.mark.parametrize(
    ("exercise", "name", "answer"),
    [
        ("skew", "skew_premium", 120),
        ("skew", "skew_share", "360000/425800"),
        ("way_back", "way_back_factor", 1.640),
        ("way_back", "way_back_cost", 103.3),
        ("relativities", "glm_cost", 270.4),
        ("nurse", "nurse_fpr", 0.178),
        ("leaf_auc", "stump_auc", 0.725),
        ("paired_folds", "paired_boosting", [10, -4, 9, -3, 3]),
        ("paired_folds", "paired_clear", "the forest"),
        ("choose_model", "choose_best", "Model R"),
        ("doubled", "doubled_lift", "It is unchanged."),
        ("leaks", "leaks_columns", ["Renewal", "garage"]),
    ],
)
def test_hand_answers(exercise, name, answer):
    assert check_part(LESSON, exercise, name, answer).outcome is Outcome.RIGHT


def test_own_paired_agrees_with_a_paired_t_test_and_its_verdict_cannot_be_guessed():
    verdicts = Counter()
    for number, variant in enumerate(sheet_of(LESSON, "own_paired")["variants"]):
        given = given_from(variant["given"])
        t, gain = ttest_rel(given.second, given.first).statistic, np.mean(given.second) - np.mean(given.first)
        verdict = "forest" if t > 2 else "GLM" if t < -2 else "no clear difference"
        verdicts[verdict] += 1
        for part, answer in {"mean": gain, "error": gain / t, "verdict": verdict}.items():
            assert check_part(LESSON, "own_paired", f"own_paired_{part}", answer, number).outcome is Outcome.RIGHT
    assert max(verdicts.values()) < verdicts.total() / 2
