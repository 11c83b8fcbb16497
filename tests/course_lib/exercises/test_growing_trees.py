"""Lesson 4: the answer key, answers worked by hand, and right functions written in different ways."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.verdict import Outcome
from course_lib.data.penguins import load_penguins
from course_lib.reference import growing
from course_lib.reference.splits import best_splits
from course_lib.toolkit import find_split, from_sklearn
from course_lib.tree import Leaf, Split, boxes
from tests.lessons import ANSWER_KEY, check_part, declaration, grade_function, key_number

LESSON = "04-growing-trees"


def test_the_answer_keys_greedy_depth():
    item, data = ANSWER_KEY["q12.depth"], declaration(LESSON, "greedy_depth").data
    assert data == {"x": [key_number(x) for x in item["inputs"]["x"]], "y": item["inputs"]["y"]}
    assert check_part(LESSON, "greedy_depth", "greedy_tree_depth", item["right"]).outcome is Outcome.RIGHT
    for name, value in item["mistakes"].items():
        verdict = check_part(LESSON, "greedy_depth", "greedy_tree_depth", key_number(value))
        assert verdict.outcome is Outcome.WRONG and verdict.mistakes, name
    trees = growing.every_greedy_tree(np.c_[data["x"]], data["y"], "gini")
    assert {growing.depth(tree) for tree in trees} == {int(item["right"])}


@pytest.mark.parametrize(
    ("exercise", "name", "answer"),
    [
        ("trace", "trace_value", "17/2"),
        ("trace", "trace_calls", 9),
        (
            "two_levels",
            "two_levels_tree",
            Split("x1 <= 0", Split("x2 <= 2", Leaf(3), Leaf(9)), Split("x2 <= 1", Leaf(12), Leaf(21))),
        ),
        ("split_or_stop", "fate_of_p", "a"),
        ("split_or_stop", "fate_of_r", "d"),
        ("most_leaves", "most_leaves_3", 16),
        ("most_leaves", "most_leaves_8", 12),
        ("impatient", "impatient_gain", 4),
        ("impatient", "impatient_q", 68),
        ("log_response", "raw_threshold", 3),
        ("log_response", "logged_threshold", 2.9),
        ("rare_class", "screen_accuracy", 0.908),
        ("rare_class", "lone_leaf_accuracy", "92%"),
    ],
)
def test_answers_worked_by_hand(exercise, name, answer):
    assert check_part(LESSON, exercise, name, answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("exercise", "name", "answer"),
    [
        ("most_leaves", "most_leaves_8", 12.5),
        ("rare_class", "screen_accuracy", 90.8),
        ("rare_class", "lone_leaf_accuracy", 92),
    ],
)
def test_right_arithmetic_in_the_wrong_form_is_diagnosed(exercise, name, answer):
    verdict = check_part(LESSON, exercise, name, answer)
    assert verdict.outcome is Outcome.WRONG and verdict.mistakes


def predict_by_recursion(tree, X):
    def follow(node, row):
        if isinstance(node, Leaf):
            return node.prediction
        return follow(node.false if row[node.feature] > node.threshold else node.true, row)

    return [follow(tree, row) for row in X]


def predict_by_masks(tree, X):
    if isinstance(tree, Leaf):
        return np.full(len(X), tree.prediction)
    left = X[:, tree.feature] <= tree.threshold
    return np.where(left, predict_by_masks(tree.true, X), predict_by_masks(tree.false, X))


def sizes_by_boxes(tree, X):
    return [sum(all(low < row[f] <= high for f, (low, high) in box.items()) for row in X) for box, _ in boxes(tree)]


def sizes_by_a_stack(tree, X):
    sizes, waiting = [], [(tree, X)]
    while waiting:
        node, rows = waiting.pop()
        if isinstance(node, Leaf):
            sizes.append(len(rows))
        else:
            left = rows[:, node.feature] <= node.threshold
            waiting += [(node.false, rows[~left]), (node.true, rows[left])]
    return np.array(sizes)


def grower(search):
    def grow(X, y, max_depth, min_leaf):
        cut = search(X, y, min_leaf) if max_depth and len(set(y)) > 1 else None
        if cut is None:
            return Leaf(max(sorted(y), key=list(y).count) if isinstance(y[0], str) else sum(y) / len(y))
        left = X[:, cut[0]] <= cut[1]
        return Split(cut, *(grow(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left)))

    return grow


def last_tied_cut_at_its_lower_value(X, y, min_leaf):
    for cut in reversed(best_splits(X, y, "gini" if isinstance(y[0], str) else "squared_error", min_leaf)):
        return cut.feature, max(value for value in X[:, cut.feature] if value <= cut.threshold)
    return None


def confusion_by_masks(actual, predicted, classes):
    return [[np.sum((actual == truth) & (predicted == guess)) for guess in classes] for truth in classes]


def confusion_by_a_product(actual, predicted, classes):
    return (actual[:, None] == classes).T @ (predicted[:, None] == classes).astype(float)


@pytest.mark.parametrize("seed", ["tests", "second", "third"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_predict", predict_by_recursion),
        ("write_predict", predict_by_masks),
        ("write_leaf_sizes", sizes_by_boxes),
        ("write_leaf_sizes", sizes_by_a_stack),
        ("write_grow", grower(find_split)),
        ("write_grow", grower(last_tied_cut_at_its_lower_value)),
        ("write_confusion", confusion_by_masks),
        ("write_confusion", confusion_by_a_product),
    ],
)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert (verdict.outcome, verdict.credit) == (Outcome.RIGHT, 1), verdict.message


def grow_by_scikit_learn(X, y, max_depth, min_leaf):
    kind = DecisionTreeClassifier if isinstance(y[0], str) else DecisionTreeRegressor
    return from_sklearn(kind(max_depth=max_depth, min_samples_leaf=min_leaf).fit(X, y))


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_grow", grow_by_scikit_learn),
        ("write_confusion", lambda actual, predicted, classes: confusion_matrix(actual, predicted, labels=classes)),
    ],
)
def test_calling_scikit_learn_is_refused(exercise, function):
    verdict = grade_function(LESSON, exercise, function)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


def test_the_penguins_are_all_there():
    everyone, complete = load_penguins(complete=False), load_penguins()
    assert np.unique(everyone.species, return_counts=True)[1].tolist() == [152, 68, 124]
    assert (np.isnan(everyone.X).any(axis=1).sum(), np.sum(everyone.sex == "")) == (2, 11)
    assert complete.X.shape == (333, len(complete.names)) and not np.isnan(complete.X).any()
