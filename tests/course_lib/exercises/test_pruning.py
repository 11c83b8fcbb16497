"""Lesson 5: differently written right solutions earn full marks, and hand answers match values worked on paper."""

import statistics
from fractions import Fraction

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeRegressor

from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring.declaration import FunctionExercise
from course_lib.toolkit import fit_tree, tree_predictions
from tests.lessons import check_part, declarations, grade_function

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


@pytest.mark.parametrize("seed", ["tests", "second", "third"])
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
