"""Lesson 5: differently written right solutions earn full marks, and hand answers match values worked on paper."""

import statistics
from fractions import Fraction

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeRegressor

from course_lib.checking.self_check import self_check
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring.declaration import FunctionExercise
from course_lib.explorers.pruning import ALPHAS
from course_lib.figures.pruning import NOISE, both_errors, fitted, repair_bills
from course_lib.reference.cross_validation import pruned_fold_errors, standard_error
from course_lib.reference.growing import grow
from course_lib.reference.pruning import best_subtree, branch_error, leaves_of, node_errors, pruning_path
from course_lib.toolkit import fit_tree, tree_predictions
from tests.lessons import check_part, declarations, grade_function, key_sheet_of

LESSON = "05-pruning"
FUNCTIONS = [exercise for exercise in declarations(LESSON) if isinstance(exercise, FunctionExercise)]


def link_by_recursion(q):
    def branch(t):
        return np.array([q[t], 1]) if 2 * t not in q else branch(2 * t) + branch(2 * t + 1)

    g, node = min(((q[t] - branch(t)[0]) / (branch(t)[1] - 1), t) for t in q if 2 * t in q)
    return node, g


def link_from_the_bottom_taking_the_last_tie(q):
    error, size, best = dict(q), dict.fromkeys(q, 1), [None, float("inf")]
    for t in sorted(q, reverse=True):
        if 2 * t in q:
            error[t], size[t] = error[2 * t] + error[2 * t + 1], size[2 * t] + size[2 * t + 1]
            if (g := (q[t] - error[t]) / (size[t] - 1)) < best[1]:
                best = [t, g]
    return best


def cut_by_binary_prefix(q, node):
    return {t: q[t] for t in reversed(q) if t == node or not bin(t).startswith(bin(node))}


def cut_downwards(q, node):
    kept, waiting = dict(q), [2 * node, 2 * node + 1]
    for t in waiting:
        if kept.pop(t, None) is not None:
            waiting += [2 * t, 2 * t + 1]
    return kept


def folds_by_masks(X, y, folds, alpha):
    errors = []
    for k in np.unique(folds):
        tree = fit_tree(X[folds != k], y[folds != k], ccp_alpha=alpha / np.sum(folds != k))
        errors.append(np.mean((y[folds == k] - tree_predictions(tree, X[folds == k])) ** 2))
    return np.array(errors)


def folds_by_lists_in_another_order(X, y, folds, alpha):
    for k in range(max(folds) + 1):
        train = [i for i in reversed(range(len(y))) if folds[i] != k]
        tree = fit_tree([X[i] for i in train], [y[i] for i in train], ccp_alpha=alpha / len(train))
        yield statistics.mean((y[i] - tree_predictions(tree, [X[i]])[0]) ** 2 for i in range(len(y)) if i not in train)


def rule_by_vectors(leaves, errors):
    means = errors.mean(axis=1)
    bar = means.min() + errors[means.argmin()].std(ddof=1) / np.sqrt(errors.shape[1])
    return leaves[means <= bar].min()


def rule_by_loop(leaves, errors):
    best = min(errors.tolist(), key=sum)
    for size, row in sorted(zip(leaves.tolist(), errors.tolist(), strict=True)):
        if statistics.mean(row) <= statistics.mean(best) + statistics.stdev(best) / len(best) ** 0.5:
            return size
    return None


@pytest.mark.parametrize("seed", ["tests", "second", "third", "fourth", "fifth"])
@pytest.mark.parametrize(
    ("exercise", "solution"),
    [
        ("write_weakest_link", link_by_recursion),
        ("write_weakest_link", link_from_the_bottom_taking_the_last_tie),
        ("write_cut", cut_by_binary_prefix),
        ("write_cut", cut_downwards),
        ("write_fold_errors", folds_by_masks),
        ("write_fold_errors", lambda *arguments: list(folds_by_lists_in_another_order(*arguments))),
        ("write_one_se", rule_by_vectors),
        ("write_one_se", rule_by_loop),
    ],
)
def test_right_solutions_earn_full_credit(exercise, solution, seed):
    verdict = grade_function(LESSON, exercise, solution, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize("exercise", FUNCTIONS, ids=lambda exercise: exercise.id)
def test_self_check_catches_every_bug_before_it_costs_marks(exercise):
    for mistake in exercise.mistakes:
        assert check_part(LESSON, exercise.id, exercise.name, mistake.gives).outcome is Outcome.WRONG, mistake.name


def test_a_cut_that_changes_the_given_dictionary_loses_marks():
    def cut_in_place(q, node):
        for t in set(q) - set(cut_downwards(q, node)):
            del q[t]
        return q

    verdict = grade_function(LESSON, "write_cut", cut_in_place)
    assert verdict.credit < 1
    assert "changes its argument `q`" in verdict.message


@pytest.mark.parametrize("seed", ["tests", "second", "third"])
def test_a_rule_that_refuses_a_tree_on_the_bar_loses_marks(seed):
    def strictly_under(leaves, errors):
        means = errors.mean(axis=1)
        bar = means.min() + errors[means.argmin()].std(ddof=1) / np.sqrt(errors.shape[1])
        return leaves[means < bar].min()

    verdict = grade_function(LESSON, "write_one_se", strictly_under, seed)
    assert verdict.credit < 1
    assert "it fails on: a tree exactly on the bar" in verdict.message
    assert verdict.mistakes == ("strictly_under",)


@pytest.mark.parametrize(
    ("wording", "outcome"),
    [("never falls", Outcome.RIGHT), ("It never decreases.", Outcome.RIGHT), ("never rises", Outcome.WRONG)],
)
def test_an_option_is_read_in_other_words(wording, outcome):
    assert check_part(LESSON, "raise_alpha", "raise_alpha_training", wording).outcome is outcome


def test_cross_validating_with_scikit_learn_is_refused():
    def borrowed(X, y, folds, alpha):
        model = DecisionTreeRegressor(ccp_alpha=alpha / len(y))
        return -cross_val_score(model, X, y, cv=PredefinedSplit(folds), scoring="neg_mean_squared_error")

    verdict = grade_function(LESSON, "write_fold_errors", borrowed)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


@pytest.mark.parametrize(
    ("exercise", "part", "answer"),
    [
        ("new_rows", "full", Fraction(35, 4)),
        ("new_rows", "pruned", Fraction(7, 4)),
        ("price", "leaves", 4),
        ("price", "cost", 124),
        ("price", "handover", 28),
        ("link", "g", [6.5, 5, 3.5, 6]),
        ("link", "node", 3),
        ("link", "leaves", 3),
        ("sequence", "alphas", [10, 21, 60]),
        ("sequence", "alphas", [0, 10, 21, 60]),
        ("sequence", "leaves", 4),
        ("units", "ccp", 0.15),
        ("units", "alpha", 6000),
        ("printed", "yes", 0.25),
        ("printed", "rate", "21%"),
        ("printed", "g", 8),
        ("cp_table", "lowest", 9),
        ("cp_table", "chosen", 6),
        ("cp_table", "r", 2300),
    ],
)
def test_answers_worked_on_paper_are_right(exercise, part, answer):
    assert check_part(LESSON, exercise, f"{exercise}_{part}", answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("exercise", "answers", "credits"),
    [
        ("price", [8, 40 + 15 * 8, (52 - 40) / 3], [0, 1, 1]),
        ("link", [[14, 5, 1, 6], 3, 3], [0.5, 1, 1]),
        ("link", [[6.5, 5, 3.5, 6], 1, 1], [1, 0, 1]),
        ("cp_table", [9, 9, 0.4 * 5000], [1, 0, 1]),
    ],
)
def test_one_slip_costs_once(exercise, answers, credits):
    assert [verdict.credit for verdict in self_check(key_sheet_of(LESSON, exercise), 0, answers)] == credits


def test_the_ten_cars_give_the_pruning_table_that_the_lesson_prints():
    ages, bills = np.c_[1:11], [2, 4, 10, 12, 3, 5, 13, 15, 17, 19]
    q = node_errors(grow(ages, bills, min_leaf=2), ages, bills)
    assert q == pytest.approx({1: 342, 2: 82, 3: 20, 4: 2, 5: 53, 6: 2, 7: 2, 10: 2, 11: 2})
    path = pruning_path(q)[::-1]
    assert [round(step.alpha / q[1], 3) for step in path] == [0.702, 0.111, 0.047, 0]
    assert [len(leaves_of(step.subtree)) - 1 for step in path] == [0, 1, 3, 4]
    assert [round(branch_error(step.subtree) / q[1], 3) for step in path] == [1, 0.298, 0.076, 0.029]
    assert leaves_of(best_subtree(q, 0.2 * q[1])) == [2, 3]


def test_the_explorer_shows_what_the_lesson_says_it_will():
    trees = {alpha: fitted(ccp_alpha=alpha / 60) for alpha in ALPHAS}
    test_error = {alpha: both_errors(tree)[1] for alpha, tree in trees.items()}
    assert trees[0].get_n_leaves() == 60 and trees[10].get_n_leaves() < 30 and test_error[10] < test_error[0]
    assert [alpha for alpha in ALPHAS if test_error[alpha] == min(test_error.values())] == [60, 80]
    assert (trees[60].get_n_leaves(), f"{test_error[60]:.1f}") == (4, "10.4")
    assert both_errors(trees[10])[0] < NOISE**2 < test_error[60]


def test_cross_validation_on_the_sixty_cars_keeps_four_leaves():
    X, y, _, _ = repair_bills()
    alphas = {fitted(ccp_alpha=alpha / 60).get_n_leaves(): alpha for alpha in (20, 40, 80, 160, 320)}
    errors = {leaves: pruned_fold_errors(X, y, np.arange(60) % 5, alpha) for leaves, alpha in alphas.items()}
    assert min(errors, key=lambda leaves: errors[leaves].mean()) == 5
    assert np.round([errors[5].mean(), standard_error(errors[5]), errors[4].mean()], 1).tolist() == [11, 0.8, 11.4]
    assert rule_by_vectors(np.array(list(errors)), np.array(list(errors.values()))) == 4
