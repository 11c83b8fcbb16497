"""For each exam question that shows part of a fitted model, a check that scikit-learn fits the same."""

import numpy as np
from pytest import approx
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import roc_curve
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.exercises.exam_questions import reading_plots
from course_lib.exercises.recurring import pruning_tables


def fit(X, y, **settings):
    return DecisionTreeRegressor(random_state=0, **settings).fit(X, y)


def q_by_node(model, place=0, node=1):
    tree = model.tree_
    q = {node: tree.impurity[place] * tree.n_node_samples[place]}
    if tree.children_left[place] >= 0:
        q |= q_by_node(model, tree.children_left[place], 2 * node)
        q |= q_by_node(model, tree.children_right[place], 2 * node + 1)
    return q


def two_level_tree(training, root, cut, cuts, leaves):
    """Another cut may part the four rows alike, so the root is held to its score."""
    X, y = np.array(training[0]), np.array(training[1])
    left = X[:, root] <= cut
    q = q_by_node(fit(X, y, max_depth=1))
    assert 2 * (y[left].var() + y[~left].var()) == approx(q[2] + q[3])
    for rows, threshold, pair in zip((left, ~left), cuts, (leaves[:2], leaves[2:]), strict=True):
        tree = fit(X[rows], y[rows]).tree_
        assert (tree.feature[0], tree.threshold[0], list(tree.value[1:].flat)) == (1 - root, threshold, pair)


def node_table(given):
    assert q_by_node(fit(*given.training)) == approx(dict(zip(given.nodes, given.q, strict=True)), abs=0.501)
    assert len(given.training[1]) == getattr(given, "rows", 20)


def three_splits(given):
    model = fit(*given.training, max_depth=2)
    shown = dict(zip([1, 2, 3, 2, 4, 6, 3, 5, 7], given.q + given.q_true + given.q_false, strict=True))
    assert q_by_node(model) == approx(shown, abs=0.501)
    assert [["age", "mileage"][feature] for feature in model.tree_.feature if feature >= 0] == given.features


def bagged_stumps(given):
    """Where two cuts tie, the libraries may differ, so the error on the sample is compared."""
    X, y = map(np.array, given.training)
    for rows, shown in zip(given.samples, np.array(given.predictions), strict=True):
        assert np.sum((y - shown)[rows] ** 2) == approx(
            np.sum((y - fit(X[rows], y[rows], max_depth=1).predict(X))[rows] ** 2)
        )
        assert np.count_nonzero(np.diff(shown)) == 1
        assert all(value == approx(y[rows][shown[rows] == value].mean()) for value in shown)


def booster(X, y, rounds, rate, **settings):
    return GradientBoostingRegressor(n_estimators=rounds, learning_rate=rate, max_depth=1, **settings).fit(X, y)


def boosted_stumps(given):
    trees = [each.tree_ for (each,) in booster(*given.training, 3, given.rate).estimators_]
    assert given.start == approx(np.mean(given.training[1]))
    assert [tree.threshold[0] for tree in trees] == given.thresholds
    assert [tree.value.flat[side] for side in (1, 2) for tree in trees] == approx(given.true + given.false, abs=0.501)


def boosted_cuts(y, rate, cuts, **settings):
    model = booster([[1], [2], [3], [4]], y, len(cuts), rate, **settings)
    assert [each.tree_.threshold[0] for (each,) in model.estimators_] == cuts


def class_leaves(counts):
    """A tree on one feature with a value for each leaf has just those leaves."""
    rows = [([leaf], label) for leaf, each in enumerate(counts) for label, n in enumerate(each) for _ in range(n)]
    X, y = zip(*rows, strict=True)
    model = DecisionTreeClassifier().fit(X, y)
    assert model.get_n_leaves() == len(counts)
    return model.predict_proba(X)[:, 1], y


def roc(given):
    counts = np.diff([given.false_rates, given.true_rates]).T * [given.honest, given.frauds]
    scores, y = class_leaves(counts.round().astype(int))
    assert np.array(roc_curve(y, scores, drop_intermediate=False)[:2]) == approx(
        np.array([given.false_rates, given.true_rates])
    )


def pruning_table(given):
    X, y = pruning_tables.simulated(given.data_set)
    leaf, folds = {"min_samples_leaf": pruning_tables.MIN_LEAF}, np.arange(len(y)) % pruning_tables.FOLDS
    path = DecisionTreeRegressor(**leaf).cost_complexity_pruning_path(X, y)
    prices, lines = path.ccp_alphas[::-1], len(given.cp)
    assert prices[:lines] / y.var() == approx(given.cp, abs=0.00051)
    assert path.impurities[::-1][:lines] / y.var() == approx(given.rel_error, abs=0.00051)
    line = int(np.argmin(given.xerror))
    price, misses = np.sqrt(prices[line] * prices[line - 1]), np.zeros(len(y))
    assert fit(X, y, ccp_alpha=price, **leaf).get_n_leaves() == given.nsplit[line] + 1
    for held in (folds == fold for fold in set(folds)):
        misses[held] = (y[held] - fit(X[~held], y[~held], ccp_alpha=price, **leaf).predict(X[held])) ** 2
    shown = [given.xerror[line], given.xstd[line]]
    assert np.array([misses.mean(), misses.std() / len(y) ** 0.5]) / y.var() == approx(shown, abs=0.00051)


def errors_by_depth(given):
    X, y = reading_plots.simulated(given.data_set, 120)
    for depth, *shown in zip(range(1, 7), given.training, given.validation, strict=True):
        misses = (given.unit * (y - fit(X[:40], y[:40], max_depth=depth).predict(X))) ** 2
        assert [misses[:40].mean(), misses[40:].mean()] == approx(shown, abs=0.501)


def curve_of_rate(given):
    X, y = reading_plots.simulated(given.data_set, 30)
    errors = booster(X, y * given.unit, reading_plots.ROUNDS, given.rate).train_score_
    return [list(errors) == approx(curve[1:], abs=0.051) for curve in given.curves].index(True) + 1


def importances(given):
    """Two features can part a small node alike, and then either may earn its fall."""
    shares = fit(*reading_plots.simulated(given.data_set, 80, 5), min_samples_leaf=4).feature_importances_
    assert sorted(100 * shares / shares.max(), reverse=True) == approx(given.importances, abs=4)


REAL_FITS = {
    "e01": lambda given: two_level_tree(given.training, 0, given.age_cut, given.value_cuts, given.leaves),
    "e05": node_table,
    "e10": lambda given: class_leaves(given.children),
    "e11": boosted_stumps,
    "e14": bagged_stumps,
    "e17": node_table,
    "e20": lambda given: boosted_cuts(given.y, given.rate, [2.5]),
    "e21": lambda given: class_leaves(given.counts),
    "e22": lambda given: class_leaves(list(zip(given.ordinary, given.high, strict=True))),
    "e25": lambda given: class_leaves(given.children),
    "e27": pruning_table,
    "e29": three_splits,
    "tree_to_boxes": lambda given: two_level_tree(given.training, given.root, given.cut, given.cuts, given.leaves),
    "pruning_plot": pruning_table,
    "validation_curve": errors_by_depth,
    "shrinkage_curves": curve_of_rate,
    "importance_plot": importances,
    "roc_plot": roc,
    "boosting_from_zero": lambda given: boosted_cuts(given.y, given.rate, given.cuts, init="zero"),
}
