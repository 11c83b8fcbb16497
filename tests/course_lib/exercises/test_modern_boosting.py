"""Lesson 11: right functions pass however they are written, and answers and claims match values worked elsewhere."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss, roc_auc_score

from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.data import rand
from course_lib.exercises.authoring.variants import draw_variants
from course_lib.explorers import modern_boosting as explorers
from course_lib.figures import modern_boosting as figures
from course_lib.figures import modern_boosting_rand as rand_figures
from course_lib.figures.boosting import ACROSS, true_wave
from course_lib.reference import modern_boosting as reference
from course_lib.toolkit import find_split
from tests.lessons import check_part, declaration, grade_function

LESSON = "11-modern-boosting"
DRIVERS, CLAIMED = np.reshape([18, 22, 35, 45, 55, 75], (-1, 1)), np.array([1, 1, 0, 0, 0, 1])


def adaboost_from_the_scores(stumps, y, rounds):
    scores = np.zeros(len(y))
    for _ in range(rounds):
        agreement = stumps @ (y * np.exp(-y * scores / 2)) / np.exp(-y * scores / 2).sum()
        scores += 2 * np.arctanh(agreement.max()) * stumps[agreement.argmax()]
    return scores


def adaboost_by_sharing_halves(stumps, y, rounds):
    weights, scores = [1 / len(y)] * len(y), [0] * len(y)
    for _ in range(rounds):
        error, votes = min((sum(w for w, v, c in zip(weights, s, y, strict=True) if v != c), list(s)) for s in stumps)
        scores = [score + vote * math.log(1 / error - 1) for score, vote in zip(scores, votes, strict=True)]
        weights = [w / 2 / (error if v != c else 1 - error) for w, v, c in zip(weights, votes, y, strict=True)]
    return scores


def classifier_by_odds(X, y, rounds, rate):
    odds = np.full(len(y), y.sum() / (1 - y).sum())
    for _ in range(rounds):
        p = odds / (1 + odds)
        feature, threshold = find_split(X, p - y)
        leaf = (X[:, feature] > threshold).astype(int)
        odds *= np.exp(rate * np.bincount(leaf, y - p) / np.bincount(leaf, p - p**2))[leaf]
    return odds / (1 + odds)


def classifier_with_own_search(X, y, rounds, rate):
    p = np.full(len(y), y.mean())
    for _ in range(rounds):
        cuts = [column <= value for column in X.T for value in sorted(set(column))[:-1]]
        r = y - p
        cut = max(cuts, key=lambda cut: r[cut].sum() ** 2 / cut.sum() + r[~cut].sum() ** 2 / (~cut).sum())
        step = np.where(cut, *(r[side].sum() / (p * (1 - p))[side].sum() for side in (cut, ~cut)))
        p = (1 + np.tanh((np.log(p) - np.log1p(-p) + rate * step) / 2)) / 2
    return p.tolist()


def gain_from_the_objective(g, h, goes_true, lam, gamma):
    def objective(G, H):
        value = -G / (H + lam)
        return G * value + H * value**2 / 2 + lam * value**2 / 2 + gamma

    return objective(sum(g), sum(h)) - sum(objective(g @ side, h @ side) for side in (goes_true, ~goes_true))


def gain_by_subtraction(g, h, goes_true, lam, gamma):
    G, H, G_true, H_true = math.fsum(g), math.fsum(h), math.fsum(g[goes_true]), math.fsum(h[goes_true])
    return 0.5 * (G_true**2 / (H_true + lam) + (G - G_true) ** 2 / (H - H_true + lam) - G**2 / (H + lam)) - gamma


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn", "resit"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_adaboost", adaboost_from_the_scores),
        ("write_adaboost", adaboost_by_sharing_halves),
        ("write_classifier", classifier_by_odds),
        ("write_classifier", classifier_with_own_search),
        ("write_gain", gain_from_the_objective),
        ("write_gain", gain_by_subtraction),
    ],
)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


def test_scikit_learn_is_refused():
    def borrowed(X, y, rounds, rate):
        model = GradientBoostingClassifier(n_estimators=max(rounds, 1), learning_rate=rate, max_depth=1)
        return model.fit(X, y).predict_proba(X)[:, 1]

    assert grade_function(LESSON, "write_classifier", borrowed).mistakes == ("calls_scikit_learn",)


@pytest.mark.parametrize(
    ("exercise", "part", "answer"),
    [
        ("ada_round", "say", 1.099),
        ("ada_round", "weights", [0.2, 0.2, 0.3, "1/6", "2/15"]),
        ("ada_vote", "score", -0.7309),
        ("leaves_to_loss", "start", -1.735),
        ("leaves_to_loss", "p", 0.2820),
        ("leaves_to_loss", "loss", 0.3313),
        ("newton_leaf", "totals", [-0.8, 0.74]),
        ("newton_leaf", "p", 0.2569),
        ("penalised_split", "leaves", [-1, 0.6]),
        ("penalised_split", "net", 1.4),
        ("bins_save", "cuts", 137),
        ("when_to_flag", "cost", 133.4),
        ("actual_to_expected", "groups", [1.6, 1.05, 0.55]),
        ("choose_and_report", "loss", 0.338),
        ("bart_steps", "prediction", 25.6),
    ],
)
def test_hand_answers(exercise, part, answer):
    assert check_part(LESSON, exercise, f"{exercise}_{part}", answer).outcome is Outcome.RIGHT


def drawn(exercise_id, count=25):
    exercise = declaration(LESSON, exercise_id)
    for given in map(given_from, draw_variants(exercise, "tests", count)):
        yield given, [part.answer(given) for part in exercise.parts]


def test_own_gains_are_falls_in_the_objective():
    def lowest(G, H, given):
        return minimize_scalar(lambda v: G * v + (H + given.lam) * v**2 / 2 + given.gamma)

    for given, (leaves, net) in drawn("own_gain"):
        sides = [lowest(G, H, given) for G, H in zip(given.G, given.H, strict=True)]
        assert leaves == pytest.approx([side.x for side in sides], abs=1e-6)
        assert net == pytest.approx(lowest(sum(given.G), sum(given.H), given).fun - sum(side.fun for side in sides))


def test_own_constraints_bind_and_are_obeyed():
    for given, ((true, false), gain) in drawn("own_monotone"):
        assert given.direction * (false - true) > 0
        assert 0 < gain < reference.cut_gains(given.G, given.H, given.lam).max()


def test_own_cut_offs_take_the_cheaper_decision():
    for given, (_, cost) in drawn("own_cut_off"):
        assert cost == pytest.approx(sum(min(given.false_alarm * (1 - p), given.miss * p) for p in given.p))


def test_the_worked_rounds_on_six_drivers():
    y = 2 * CLAIMED - 1
    rounds = reference.adaboost(reference.least_gini(DRIVERS, y), y, 3)
    assert rounds[2].weights == pytest.approx([0.25, 0.25, 0.0625, 0.0625, 0.0625, 0.3125])
    assert AdaBoostClassifier(n_estimators=3).fit(DRIVERS, y).predict(DRIVERS).tolist() == y.tolist()
    stages = reference.boost_log_loss(DRIVERS, CLAIMED, 2, 0.5)
    assert stages[2].round(3).tolist() == [0.729, 0.729, -0.771, -0.771, -0.771, 0.824]
    assert reference.log_losses(CLAIMED, stages).sum(axis=1).round(3).tolist() == [4.159, 3.023, 2.292]


def test_the_worked_gains():
    assert round(reference.gain([-6, 2], [4, 6], lam=2, gamma=1), 3) == 1.583
    assert reference.cut_gains([-1, 0, 1, 0], [0.5] * 4, 1).round(3).tolist() == [0.533, 0.5, 0]
    unbinned = reference.cut_gains(*reference.derivatives([1, 1, 1, 0, 0, 0, 1, 0], [0.5] * 8), 1)
    assert (unbinned.argmax() + 1, unbinned.max().round(3)) == (3, 1.143)
    assert reference.cut_gains([-6, 8, -5], [3] * 3, 1).round(3).tolist() == [4.693, 2.961]
    assert reference.best_cut([-6, 8, -5], [3] * 3, 1, direction=1) == 2


@pytest.mark.parametrize("lam", explorers.penalties.sliders["lam"].values)
def test_the_penalty_moves_the_explorers_cut_from_two_drivers_to_eighteen(lam):
    g, h = reference.derivatives(explorers.CLAIMED, np.full(40, 0.2))
    cut = reference.best_cut(g, h, lam)
    assert cut == (18 if lam else 2)
    left, right = explorers.penalties.draw(lam, 0).axes
    assert left.lines[1].get_ydata() == pytest.approx(reference.cut_gains(g, h, lam))
    assert f"{reference.cut_leaves(g, h, lam)[cut - 1, 0]:.2f}" in right.get_title()
    assert explorers.penalties.draw(lam, 5).axes[1].get_title() == "No split"


def test_eight_bins_keep_most_of_the_best_gain():
    thresholds, gains = rand_figures.gains_by_age()
    assert gains[np.isin(thresholds, rand_figures.edges_of_age_bins(8))].max() > 0.9 * gains.max()


def test_a_class_weight_moves_the_cut_off_and_spoils_the_calibration():
    _, _, X, y = rand_figures.expensive_years()
    plain, weighted = (rand_figures.booster(weight).predict_proba(X)[:, 1] for weight in (1, 7))
    assert plain.max() < 0.5 and round(weighted.mean() / y.mean()) == 4
    assert roc_auc_score(y, weighted) == pytest.approx(roc_auc_score(y, plain), abs=0.01)
    assert np.abs(np.subtract(*rand_figures.fifths(plain, y))).max() < 0.04
    assert round(explorers.cost_for_each_row(y, plain >= 0.5)) == 52
    for p, best, least in [(plain, (0.1, 0.125), 45), (weighted, (0.4, 0.5), 46)]:
        cost, cut_off = min((explorers.cost_for_each_row(y, p >= each), each) for each in explorers.CUT_OFFS)
        assert cut_off in best and cost == pytest.approx(least, abs=0.6)


def test_folds_by_row_choose_a_depth_that_is_worse_on_new_people():
    X, y, X_test, y_test = rand_figures.expensive_years()
    people = rand.load()["person"]

    def loss(depth, out):
        model = HistGradientBoostingClassifier(max_iter=50, max_depth=depth, early_stopping=False).fit(X[~out], y[~out])
        return log_loss(y[out], model.predict_proba(X[out]))

    for fold, best in [(people[people % 4 != 0] % 3, 2), (np.arange(len(y)) % 3, 6)]:
        assert min((1, 2, 6), key=lambda depth: sum(loss(depth, fold == k) for k in range(3))) == best
    shallow, deep = (log_loss(y_test, rand_figures.booster(depth=depth).predict_proba(X_test)) for depth in (2, 6))
    assert shallow < deep - 0.003


def test_a_sensible_constraint_is_free_and_a_wrong_one_is_not():
    free, constrained = (np.diff(rand_figures.along_mental_health(each)[1]) for each in (False, True))
    assert np.sum(free > 0) >= 2 and np.all(constrained <= 0)
    _, _, X, y = rand_figures.expensive_years()
    none, health, age = (
        log_loss(y, rand_figures.booster(depth=4, falling=name).predict_proba(X))
        for name in ("", "mental_health", "age")
    )
    assert health == pytest.approx(none, abs=0.001) and age > none + 0.004


def test_barts_mean_beats_its_single_draws_and_its_band_holds_most_of_the_truth():
    kept, truth = figures.bart_draws()[figures.BURN_IN :], true_wave(ACROSS)
    assert np.mean((kept.mean(axis=0) - truth) ** 2) < 0.7 * np.mean((kept - truth) ** 2)
    low, high = np.percentile(kept, [5, 95], axis=0)
    assert np.mean((low <= truth) & (truth <= high)) > 0.8
