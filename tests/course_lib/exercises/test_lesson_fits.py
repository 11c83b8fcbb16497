"""What a lesson's drawn question shows of a fitted model is what scikit-learn fits to the hidden rows."""

import json
from itertools import count, islice
from random import Random

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.variants import draw_variants
from course_lib.exercises.boosting import fitted_models
from course_lib.exercises.forests.fitted_trees import fit_stumps, fit_three_splits
from course_lib.exercises.pruning import fitted_curves
from course_lib.exercises.pruning.fitted_trees import draw_subtrees, fit_five_leaves
from course_lib.exercises.recurring import pruning_tables
from course_lib.exercises.recurring.hidden_fits import Stored
from course_lib.tree import Leaf
from tests.lessons import declaration

ROUNDED, DRAWS = 0.501, 8


def fit(X, y, **settings):
    return DecisionTreeRegressor(random_state=0, **settings).fit(X, y)


def booster(X, y, rounds, rate, depth=1):
    return GradientBoostingRegressor(n_estimators=rounds, learning_rate=rate, max_depth=depth, random_state=0).fit(X, y)


def q_by_node(tree, place=0, node=1):
    q = {node: tree.impurity[place] * tree.n_node_samples[place]}
    if tree.children_left[place] >= 0:
        q |= q_by_node(tree, tree.children_left[place], 2 * node)
        q |= q_by_node(tree, tree.children_right[place], 2 * node + 1)
    return q


def subtrees(X, y, **settings):
    """From the root up: each subtree's least price, a price in the middle of its range, its leaves and its RSS."""
    path = DecisionTreeRegressor(**settings).cost_complexity_pruning_path(X, y)
    prices = path.ccp_alphas[::-1]
    between = [1e9, *np.sqrt(prices[1:] * prices[:-1])]
    leaves = [fit(X, y, ccp_alpha=price, **settings).get_n_leaves() for price in between]
    return prices, between, leaves, path.impurities[::-1] * len(y)


def held_out_misses(X, y, folds, **settings):
    misses = np.zeros(len(y))
    for held in (np.arange(len(y)) % folds == fold for fold in range(folds)):
        misses[held] = (y[held] - fit(X[~held], y[~held], **settings).predict(X[held])) ** 2
    return misses


def five_leaves(X, y, q):
    assert q_by_node(fit(X, y).tree_) == approx(q, abs=ROUNDED) and len(q) == 9


def priced_subtrees(X, y, leaves, errors, alpha):
    *_, sizes, rss = subtrees(X, y)
    assert sizes[:5] == leaves and rss[:5] == approx(errors, abs=ROUNDED)


def cv_curve(X, y, leaves, cv_errors, fold_errors):
    leaf = {"min_samples_leaf": fitted_curves.CURVE_MIN_LEAF}
    _, between, sizes, _ = subtrees(X, y, **leaf)
    misses = np.array([held_out_misses(X, y, 4, ccp_alpha=between[sizes.index(size)], **leaf) for size in leaves])
    assert misses.mean(axis=1) == approx(cv_errors, abs=ROUNDED)
    assert misses[np.argmin(cv_errors)].reshape(-1, 4).mean(axis=0) == approx(fold_errors, abs=ROUNDED)
    assert np.mean(fold_errors) == min(cv_errors)


def cp_table(X, y, root_q, cp, nsplit, rel_error, xerror, xstd):
    leaf, lines = {"min_samples_leaf": pruning_tables.MIN_LEAF}, len(cp)
    prices, between, sizes, rss = (np.array(column[:lines]) for column in subtrees(X, y, **leaf))
    misses = np.array([held_out_misses(X, y, pruning_tables.FOLDS, ccp_alpha=price, **leaf) for price in between])
    assert rss[0] == approx(root_q) and list(sizes - 1) == nsplit
    columns = np.array([prices * len(y), rss, misses.sum(axis=1), misses.std(axis=1) * len(y) ** 0.5])
    assert columns / root_q == approx(np.array([cp, rel_error, xerror, xstd]), abs=ROUNDED / 1000)


def bagged_stumps(X, y, samples, thresholds, true_leaves, false_leaves, new_x):
    for rows, *shown in zip(samples, thresholds, true_leaves, false_leaves, strict=True):
        tree = fit(X[rows], y[rows], max_depth=1).tree_
        assert [tree.threshold[0], *tree.value[1:].flat] == approx(shown, abs=ROUNDED)


def three_splits(X, y, features, node_q, true_q, false_q):
    tree = fit(X, y, max_depth=2).tree_
    q = q_by_node(tree)
    assert [q[node] for node in (1, 2, 3, 2, 4, 6, 3, 5, 7)] == approx(node_q + true_q + false_q, abs=ROUNDED)
    assert [["age", "income"][feature] for feature in tree.feature if feature >= 0] == features


def is_printout(shown, tree, names, place=0):
    if isinstance(shown, Leaf):
        return tree.children_left[place] < 0 and abs(tree.value.flat[place] - shown.prediction) < ROUNDED
    return (
        (names.index(shown.feature), shown.threshold) == (tree.feature[place], tree.threshold[place])
        and is_printout(shown.true, tree, names, tree.children_left[place])
        and is_printout(shown.false, tree, names, tree.children_right[place])
    )


def boosted_trees(X, targets, start, rate, trees, row=None, **held_out):
    names, depth = (list(row), 2) if row else (["x"], 1)
    model = booster(X, targets, len(trees), rate, depth)
    assert targets.mean() == approx(start)
    assert all(is_printout(shown, each.tree_, names) for shown, (each,) in zip(trees, model.estimators_, strict=True))


def a_few_rounds(X, targets, rounds, x, y, current):
    model = booster(X, y, rounds + 1, fitted_models.HALF_STEPS)
    assert list(model.staged_predict(X))[-2] == approx(current, abs=ROUNDED)
    next_cut = fit(np.c_[x], np.subtract(y, current), max_depth=1).tree_.threshold[0]
    assert model.estimators_[-1, 0].tree_.threshold[0] == next_cut


def stopping_curves(X, y, rate, training, validation, patience):
    seen = np.arange(len(y)) < fitted_models.STOPPING_ROWS
    model = booster(X[seen], y[seen], len(training) - 1, rate)
    misses = (y - np.array([np.full(len(y), y[seen].mean()), *model.staged_predict(X)])) ** 2
    assert misses[:, seen].mean(axis=1) == approx(training, abs=ROUNDED)
    assert misses[:, ~seen].mean(axis=1) == approx(validation, abs=ROUNDED)


REAL_FITS = {
    "05-pruning/own_link": (fit_five_leaves, five_leaves),
    "05-pruning/own_sequence": (fit_five_leaves, five_leaves),
    "05-pruning/own_price": (draw_subtrees, priced_subtrees),
    "05-pruning/own_one_se": (fitted_curves.draw_curve, cv_curve),
    "05-pruning/own_table": (fitted_curves.draw_table, cp_table),
    "06-forests/own_bag": (fit_stumps, bagged_stumps),
    "06-forests/own_importance": (fit_three_splits, three_splits),
    "07-boosting/own_row": (fitted_models.fit_three_trees, boosted_trees),
    "07-boosting/own_validation": (fitted_models.fit_two_stumps, boosted_trees),
    "07-boosting/own_stump": (fitted_models.draw_rounds, a_few_rounds),
    "07-boosting/own_stop": (fitted_models.draw_curves, stopping_curves),
}


def fit_behind(data, source, seed):
    """The fit, with its hidden rows, that the draw with this seed took its data from."""
    if isinstance(source, Stored):
        return source.fit(Random(next(seed for seed, each in map(json.loads, source.lines) if each == data)))
    return source(Random(seed))


@pytest.mark.parametrize("name", REAL_FITS)
def test_a_drawn_table_is_what_scikit_learn_fits(name):
    (source, check), draw = REAL_FITS[name], declaration(*name.split("/")).draw
    for seed, data in islice(((seed, data) for seed in count() if (data := draw(Random(seed)))), DRAWS):
        fitted = fit_behind(data, source, seed)
        assert "hidden" not in data
        check(*fitted.pop("hidden"), **{key: data[key] for key in fitted})


def test_the_cut_shown_with_missing_rows_is_the_best_with_them_and_without():
    for given in map(given_from, draw_variants(declaration("04-growing-trees", "own_missing"), "fits", 60)):
        known = fit(np.c_[given.x], given.y, max_depth=1)
        whole = fit(np.c_[[*given.x, np.nan, np.nan]], given.y + given.y_missing, max_depth=1)
        assert known.tree_.threshold[0] == whole.tree_.threshold[0] == np.mean(given.x[1:3])
