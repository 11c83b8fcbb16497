"""The ready-made pieces agree with the reference code, and may be used in from-scratch answers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.calls import call
from course_lib.data.penguins import load_penguins
from course_lib.figures.canvas import panels
from course_lib.figures.trees import plot_boxes
from course_lib.plain import decode, encode
from course_lib.reference.growing import depth, predict
from course_lib.reference.splits import best_split
from course_lib.toolkit import find_split, fit_tree, from_sklearn, tree_predictions
from course_lib.tree import Leaf, Split


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(1, 14),
    features=st.integers(1, 3),
    levels=st.integers(1, 4),
    min_leaf=st.integers(1, 3),
    criterion=st.sampled_from(["gini", "squared_error"]),
)
def test_find_split_follows_the_tie_rule_on_data_full_of_ties(seed, rows, features, levels, min_leaf, criterion):
    rng = np.random.default_rng(seed)
    X, codes = rng.integers(0, 6, (rows, features)), rng.integers(0, levels, rows)
    y = np.array(list("ABCD"))[codes] if criterion == "gini" else codes * 0.1
    expected = best_split(X, y, criterion, min_leaf)
    assert find_split(X, y, min_leaf) == (expected and (expected.feature, expected.threshold))


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [
        pytest.param([[0, 0], [0, 1], [1, 0], [1, 1]], list("ABBA"), (0, 0.5), id="no gain"),
        pytest.param([[7, 1], [7, 2], [7, 3]], list("AAA"), (1, 1.5), id="pure"),
        pytest.param([[1], [1]], list("AB"), None, id="identical rows"),
        pytest.param(np.empty((0, 2)), [], None, id="no rows"),
        pytest.param([[1e9], [1e9 + 1], [1e9 + 2]], [0, 0, 5], (0, 1e9 + 1.5), id="huge features"),
        pytest.param([[1], [2], [3]], [1e9, 1e9, 1e9 + 1], (0, 2.5), id="huge responses"),
        pytest.param([[1], [2], [3]], [0, 0, 1e-12], (0, 2.5), id="tiny responses"),
        pytest.param([[np.nextafter(1, 0)], [1]], [0, 1], (0, np.nextafter(1, 0)), id="adjacent floats"),
    ],
)
def test_find_split_at_the_edges(X, y, expected):
    assert find_split(X, y) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1, 2]), "one row for each"),
        (([[1], [2]], [1, 2, 3]), "one row for each"),
        (([[1], [np.nan]], [1, 2]), "missing"),
        (([[1], [2]], [1, np.nan]), "missing"),
        (([[1], [2]], [1, 2], 0), "at least 1"),
    ],
)
def test_find_split_explains_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        find_split(*arguments)


def test_provided_tools_do_not_count_as_calling_scikit_learn():
    arguments = encode({"X": [[1], [2]], "y": ["A", "B"]})
    assert decode(call(find_split, arguments, tools=["find_split"])["returned"]) == (0, 1.5)
    assert "returned" in call(fit_tree, arguments, tools=["fit_tree"])
    assert call(fit_tree, arguments, tools=["find_split"]) == {"borrowed": True}


def test_fit_tree_takes_its_criterion_from_the_responses():
    X = [[1], [2], [3], [4]]
    assert fit_tree(X, list("AABB")) == Split((0, 2.5), Leaf("A"), Leaf("B"))
    assert fit_tree(X, [1, 2, 8, 9], max_depth=1) == Split((0, 2.5), Leaf(1.5), Leaf(8.5))
    assert depth(fit_tree(X, [1, 2, 8, 9], min_samples_leaf=2)) == 1


def test_a_converted_tree_predicts_as_scikit_learn_does():
    penguins = load_penguins()
    model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(penguins.X, penguins.species)
    tree = from_sklearn(model)
    assert tree_predictions(tree, penguins.X).tolist() == model.predict(penguins.X).tolist()
    assert predict(tree, penguins.X).tolist() == model.predict(penguins.X).tolist()
    assert from_sklearn(model, penguins.names).feature == "flipper length (mm)"


def test_tree_predictions_sends_a_row_on_the_threshold_to_the_true_side():
    assert tree_predictions(Split((0, 2), Leaf(1), Leaf(9)), [[2], [2.1]]).tolist() == [1, 9]


@pytest.mark.parametrize("gaps_in_training", [False, True])
def test_a_missing_value_goes_where_the_fitted_tree_sends_it(gaps_in_training):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(200, 3)), random.normal(size=200)
    gappy = np.where(random.random(X.shape) < 0.3, np.nan, X)
    training = gappy if gaps_in_training else X
    model = DecisionTreeRegressor(max_depth=5, random_state=0).fit(training, y)
    assert np.array_equal(tree_predictions(fit_tree(training, y, 5), gappy), model.predict(gappy))
    assert tree_predictions(Split((0, 1), Leaf("left"), Leaf("right")), [[np.nan]]) == ["right"]


def test_boxes_are_drawn_alike_whatever_the_case_of_a_name():
    def drawn(tree):
        _, axes = panels()
        plot_boxes(axes, tree, {"x1": (0, 9), "x2": (0, 9)})
        return [patch.get_bbox().bounds for patch in axes.patches]

    tree = Split("X2 <= 3", Leaf("A"), Split("x2 <= 5", Leaf("B"), Leaf("A")))
    assert drawn(tree) == [(0, 0, 9, 3), (0, 3, 9, 2), (0, 5, 9, 4)]
