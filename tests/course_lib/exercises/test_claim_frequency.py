"""Lesson 10: right functions pass however they are written, and the answers and the prose match other calculations."""

import math

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import mean_poisson_deviance, mean_tweedie_deviance
from sklearn.tree import DecisionTreeRegressor

from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.data import motor, rand
from course_lib.explorers import claim_frequency as explorers
from course_lib.figures import claim_frequency as figures
from course_lib.reference.claim_frequency import deviance, fit_glm, node_deviance, rate, row_deviances, split_gains
from tests.lessons import check_part, grade_function, key_sheet_of, sheet_of

LESSON = "10-claim-frequency"
TRAIN, TEST = motor.training_and_test()
X_TRAIN, X_TEST = (motor.matrix(rows, motor.FACTORS) for rows in (TRAIN, TEST))


def deviance_row_by_row(claims, exposure, rates):
    total = 0
    for y, mu in zip(claims, exposure * rates, strict=True):
        total += 2 * mu if y == 0 else 2 * (y * math.log(y) - y * math.log(mu) - y + mu)
    return total


def deviance_with_weights(claims, exposure, rates):
    own = claims / exposure
    return 2 * exposure @ (own * np.log(np.where(own > 0, own, 1) / rates) - own + rates)


def shrunk_by_z(in_leaf, claims, exposure, k):
    years = sum(exposure[in_leaf])
    z = years / (years + k)
    return z * sum(claims[in_leaf]) / years + (1 - z) * sum(claims) / sum(exposure)


def shrunk_by_averaging(in_leaf, claims, exposure, k):
    own = claims / exposure
    return np.average([*own[in_leaf], np.average(own, weights=exposure)], weights=[*exposure[in_leaf], k])


def split_by_children(X, claims, exposure):
    scores = {}
    for feature, x in enumerate(X.T):
        for threshold in set(x):
            sides = [(claims[rows], exposure[rows]) for rows in (x <= threshold, x > threshold)]
            if all(y.any() for y, _ in sides):
                scores[feature, threshold] = sum(deviance_row_by_row(y, e, y.sum() / e.sum()) for y, e in sides)
    return min(scores, key=scores.get, default=None)


def split_by_running_sums(X, claims, exposure):
    """It keeps the last of a tie."""
    cuts = []
    for feature, column in enumerate(X.T):
        order = np.argsort(column)
        x, c, e = column[order], np.cumsum(claims[order]), np.cumsum(exposure[order])
        for n in np.flatnonzero((x[:-1] < x[1:]) & (c[:-1] > 0) & (c[:-1] < c[-1])):
            score = c[n] * np.log(c[n] / e[n]) + (c[-1] - c[n]) * np.log((c[-1] - c[n]) / (e[-1] - e[n]))
            cuts.append((score, feature, (x[n] + x[n + 1]) / 2))
    return max(cuts)[1:] if cuts else None


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn", "resit"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_deviance", deviance_row_by_row),
        ("write_deviance", deviance_with_weights),
        ("write_shrunken", shrunk_by_z),
        ("write_shrunken", shrunk_by_averaging),
        ("write_split", split_by_children),
        ("write_split", split_by_running_sums),
    ],
)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


def is_right(exercise, part, answer, variant=0):
    return check_part(LESSON, exercise, f"{exercise}{part}", answer, variant).outcome is Outcome.RIGHT


def some_variants(exercise):
    return [(n, given_from(each["given"])) for n, each in enumerate(sheet_of(LESSON, exercise)["variants"][:10])]


def poisson_tree(X, claims, exposure, depth):
    tree = DecisionTreeRegressor(criterion="poisson", max_depth=depth, random_state=0)
    return tree.fit(X, np.divide(claims, exposure), sample_weight=exposure)


@pytest.mark.parametrize(
    ("exercise", "answers"),
    [
        ("leaf_rate", {"_yearly": 0.4, "_expected": 0.3, "_no_claim": 0.7408}),
        ("three_misses", {"": [3, 2.592, 0.1936]}),
        ("best_cut", {"_threshold": 2, "_rates": [0.06, 0.3], "_gain": 30.02}),
        ("empty_leaf", {"_z": 0.25, "_rate": 0.09, "_years": 360}),
        ("which_setup", {"_1": "f", "_2": "d"}),
        ("read_glm", {"_city": 1.649, "_rate": 0.1827, "_expected": 0.04567}),
        ("count_round", {"_expected": 20, "_value": 0.6, "_rates": [0.108, 0.324]}),
        ("tweedie_rows", {"_responses": [0, 1600], "_deviances": [36, 40]}),
    ],
)
def test_hand_answers(exercise, answers):
    assert [part for part, answer in answers.items() if not is_right(exercise, part, answer)] == []


def test_own_cuts_are_scikit_learns():
    for n, given in some_variants("own_cut"):
        stump = poisson_tree(np.reshape(given.x, (-1, 1)), given.claims, given.exposure, 1).tree_
        parent, *children = 2 * stump.impurity * stump.weighted_n_node_samples  # it keeps half the mean deviance
        assert is_right("own_cut", "_threshold", stump.threshold[0], n)
        assert is_right("own_cut", "_rates", stump.value[1:].ravel().tolist(), n)
        assert is_right("own_cut", "_gain", parent - sum(children), n)


def test_own_cuts_forgive_rounded_ratios_and_favour_no_gap():
    gaps = []
    for n, variant in enumerate(sheet_of(LESSON, "own_cut")["variants"]):
        given = given_from(variant["given"])
        gaps.append(split_gains(given.x, given.claims, given.exposure)[1].argmax())
        claims, years = (np.add.reduceat(each, [0, gaps[-1] + 1]) for each in (given.claims, given.exposure))
        ratios = [float(f"{ratio:.4g}") for ratio in claims / years / rate(claims, years)]
        assert is_right("own_cut", "_gain", round(2 * claims @ np.log(ratios), 2), n)
    assert np.bincount(gaps).max() < len(gaps) / 2


def test_the_second_best_cut_costs_only_the_threshold():
    verdicts = self_check(key_sheet_of(LESSON, "best_cut"), 0, [1.5, [0.04, 0.2], 23.29])
    assert [verdict.outcome for verdict in verdicts] == [Outcome.WRONG, Outcome.FOLLOWS, Outcome.FOLLOWS]


@pytest.mark.parametrize(
    ("on_rates", "weighted", "mistake"),
    [(True, True, None), (False, False, "counts"), (True, False, "unweighted"), (False, True, "weighted_counts")],
)
def test_the_motor_question_knows_what_scikit_learn_gives(on_rates, weighted, mistake):
    y = TRAIN["claims"] / (TRAIN["exposure"] if on_rates else 1)
    tree = DecisionTreeRegressor(criterion="poisson", max_depth=3)
    tree.fit(X_TRAIN, y, sample_weight=TRAIN["exposure"] if weighted else None)
    verdict = check_part(LESSON, "motor_tree", "motor_tree_rate", tree.predict([[20, 90, 1, 5]])[0])
    assert verdict.mistakes == (mistake,) if mistake else verdict.outcome is Outcome.RIGHT


def test_the_worked_examples():
    claims, exposure = np.array([20, 15, 12, 3]), np.array([50, 100, 150, 200])
    assert split_gains([20, 30, 45, 60], claims, exposure)[1].round(2).tolist() == [31.12, 33.89, 30.82]
    assert row_deviances(claims, 0.1 * exposure).round(3).tolist() == [25.452, 2.164, 0.645, 22.617]
    assert [round(node_deviance(claims[side], exposure[side]), 3) for side in ([0, 1], [2, 3])] == [8.305, 8.681]
    squared = DecisionTreeRegressor(max_depth=1).fit([[20], [30], [45], [60]], claims / exposure, exposure)
    assert squared.tree_.threshold[0] == 25
    assert row_deviances([1, 1], [0.1, 0.01]).round(3).tolist() == [2.805, 7.23]
    assert mean_tweedie_deviance([900], [100], power=1.5) == pytest.approx(160)


def test_shrinking_helps_a_deep_tree_but_less_than_a_smaller_depth():
    deep, middle, shallow = (explorers.leaves(depth).test_deviances for depth in (8, 4, 2))
    assert explorers.CONSTANTS[deep.argmin()] == 30
    assert middle[0] < deep.min() < deep[0] - 200
    assert shallow[0] - shallow.min() < 2


def test_only_deeper_boosted_trees_find_the_interaction():
    def ratios(depth):
        model = explorers.booster(60, depth)
        return model.predict(figures.drivers(130)) / model.predict(figures.drivers(80))

    stumps, deeper = ratios(1), ratios(2)
    assert np.ptp(stumps) < 1e-9
    assert deeper[figures.AGES < 30].min() > 1.5 * deeper[figures.AGES >= 30].max()


def glm_rates(columns):
    coefficients = fit_glm(columns(X_TRAIN), TRAIN["claims"], TRAIN["exposure"])
    return np.exp(coefficients[0] + columns(X_TEST) @ coefficients[1:])


def test_the_comparison_of_models():
    def score(rates):
        return round(deviance(TEST["claims"], TEST["exposure"] * rates))

    def with_interaction(X):
        bands = [X[:, 0] <= age for age in (21, 25, 29, 39, 69)]
        return np.column_stack([X[:, 1:], *bands, (X[:, 0] <= 29) & (X[:, 1] > 110)])

    booster = HistGradientBoostingRegressor(loss="poisson", max_depth=2, max_iter=60, early_stopping=False)
    booster.fit(X_TRAIN, TRAIN["claims"] / TRAIN["exposure"], sample_weight=TRAIN["exposure"])
    one_rate = rate(TRAIN["claims"], TRAIN["exposure"])
    models = [one_rate, booster.predict(X_TEST), TEST["true_rate"], glm_rates(with_interaction)]
    assert list(map(score, models)) == [17718, 16790, 16770, 16795]
    expected = one_rate * TEST["exposure"].sum()
    assert round(expected, -2) == 3700 and abs(TEST["claims"].sum() / expected - 1) < 2 / np.sqrt(expected)


def test_the_straight_line_is_unbalanced_by_age():
    actual = figures.by_age_band(TEST, TEST["claims"])
    expected = figures.by_age_band(TEST, TEST["exposure"] * glm_rates(lambda X: X))
    beyond_chance = np.sign(actual - expected) * (abs(actual - expected) > 2 * np.sqrt(expected))
    assert beyond_chance.tolist() == [1, 1, 0, -1, -1, 0, 1]


def test_the_claims_about_doctor_visits():
    scores, rows = figures.visit_scores(), rand.load()
    assert round(rows["visits"].var() / rows["visits"].mean()) == 7
    assert np.all(scores["booster"] > np.maximum(scores["GLM"], scores["tree"]))
    assert np.sum(scores["GLM"] > scores["tree"]) == 4

    X, visits, out = rand.matrix(rows, rand.FACTORS), rows["visits"], rows["person"] % 5 == 3
    tree = poisson_tree(X[~out], visits[~out], np.ones(np.sum(~out)), 2)
    assert is_right("visits_tree", "_deviance", mean_poisson_deviance(visits[out], tree.predict(X[out])))


def test_cities_have_more_claims_but_smaller_ones():
    claims, amount, years = (np.bincount(TRAIN["city"], TRAIN[name]) for name in ("claims", "amount", "exposure"))
    (country, city), (country_size, city_size) = claims / years, amount / claims
    assert [city / country, city_size / country_size] == pytest.approx([1.5, 0.8], rel=0.05)
