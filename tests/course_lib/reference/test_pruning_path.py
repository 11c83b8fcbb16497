"""Weakest-link pruning, against a search of every subtree and against scikit-learn."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.reference.growing import count_leaves, grow, predict
from course_lib.reference.pruning import (
    best_subtree,
    branch_error,
    leaves_of,
    node_errors,
    prune,
    pruning_path,
    weakest_links,
)
from course_lib.toolkit import from_sklearn

quick = settings(derandomize=True, deadline=None, max_examples=40)


@st.composite
def whole_number_trees(draw):
    """Savings are small and may be zero, so ties are common."""
    nodes = [1]
    for _ in range(draw(st.integers(0, 9))):
        leaf = draw(st.sampled_from([node for node in nodes if 2 * node not in nodes]))
        nodes += [2 * leaf, 2 * leaf + 1]
    errors = {}
    for node in sorted(nodes, reverse=True):
        errors[node] = draw(st.integers(0, 6)) + errors.get(2 * node, 0) + errors.get(2 * node + 1, 0)
    return errors


def every_subtree(errors, node=1):
    """Each as its list of leaves."""
    if 2 * node not in errors:
        return [[node]]
    lefts, rights = every_subtree(errors, 2 * node), every_subtree(errors, 2 * node + 1)
    return [[node], *(left + right for left in lefts for right in rights)]


def cheapest(errors, alpha):
    def cost_then_size(leaves):
        return sum(errors[leaf] for leaf in leaves) + alpha * len(leaves), len(leaves)

    return min(every_subtree(errors), key=cost_then_size)


@settings(quick, max_examples=100)
@given(whole_number_trees())
def test_each_step_is_the_smallest_cheapest_subtree_from_its_alpha_to_the_next(errors):
    path = pruning_path(errors)
    alphas = [Fraction(step.alpha).limit_denominator(10) for step in path]
    assert alphas[0] == 0
    assert list(path[-1].subtree) == [1]
    for step, (start, end) in zip(path, pairwise([*alphas, alphas[-1] + 100]), strict=True):
        assert start < end
        for alpha in (start, end - Fraction(1, 1000)):
            assert leaves_of(step.subtree) == cheapest(errors, alpha)
            assert best_subtree(errors, float(alpha)) == step.subtree


@quick
@given(st.integers(0, 10**6), st.integers(2, 30), st.sampled_from(["squared_error", "gini", "entropy"]))
def test_path_and_pruned_trees_agree_with_scikit_learn(seed, rows, criterion):
    random = np.random.default_rng(seed)
    X = random.integers(0, 12, (rows, 2))
    regression = criterion == "squared_error"
    y = random.integers(0, 20, rows) if regression else random.choice(list("ABC"), rows)
    model = (DecisionTreeRegressor if regression else DecisionTreeClassifier)(criterion=criterion, random_state=0)
    tree = from_sklearn(model.fit(X, y))  # both prune the same tree, whatever ties arose in growing it
    path = pruning_path(node_errors(tree, X, y, criterion))

    # scikit-learn lists tied links one at a time: keep the last entry at each alpha.
    theirs = model.cost_complexity_pruning_path(X, y)
    last_of_tie = np.diff(theirs.ccp_alphas, append=np.inf) > 1e-9
    assert [step.alpha / rows for step in path] == pytest.approx(theirs.ccp_alphas[last_of_tie], abs=1e-9)
    assert [branch_error(step.subtree) / rows for step in path] == pytest.approx(
        theirs.impurities[last_of_tie], abs=1e-9
    )

    for step in path[::2]:
        alpha = step.alpha + 1e-6
        pruned = prune(tree, X, y, alpha, criterion)
        model.set_params(ccp_alpha=alpha / rows).fit(X, y)
        assert count_leaves(pruned) == model.get_n_leaves()
        assert predict(pruned, X).tolist() == pytest.approx(model.predict(X).tolist())


def test_tied_links_are_all_reported():
    assert weakest_links({1: 30, 2: 6, 3: 7, 4: 1, 5: 1, 6: 1, 7: 2}) == {2: 4, 3: 4}
    assert weakest_links({1: 30}) == {}


def test_a_split_that_corrects_no_row_falls_at_zero():
    X, y = [[1], [2], [3], [4], [5]], list("AABAA")
    tree = grow(X, y, "gini", max_depth=1)
    assert count_leaves(prune(tree, X, y, 0, "error_rate")) == 1
    assert count_leaves(prune(tree, X, y, 0, "gini")) == 2


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1000, 0), (1, 1e9)])
def test_alphas_scale_with_the_square_of_the_response_and_ignore_a_shift(scale, shift):
    X, y = np.arange(10)[:, None], np.array([2, 4, 10, 12, 3, 5, 13, 15, 17, 19]) * scale + shift
    path = pruning_path(node_errors(grow(X, y, min_leaf=2), X, y))
    assert [step.alpha / scale**2 for step in path] == pytest.approx([0, 16, 38, 240])
