"""Lesson 4: the answer key, answers worked by hand, and right functions written in different ways."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.calls import call
from course_lib.checking.functions import failure_of
from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.data.penguins import load_penguins
from course_lib.explorers.growing_trees import _disc_fits, _wave_fits
from course_lib.reference import growing
from course_lib.reference.splits import best_splits
from course_lib.toolkit import find_split, from_sklearn
from course_lib.tree import Leaf, Split, boxes
from tests.lessons import ANSWER_KEY, check_part, declaration, grade_function, key_number, key_sheet_of, sheet_of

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
        ("split_or_stop", "fate_of_p", "Split"),
        ("split_or_stop", "fate_of_r", "no cut is allowed"),
        ("which_change", "noticed_change", "squaring"),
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


def commonest(y):
    return max(sorted(y), key=list(y).count)


def grower(search, label=commonest, number=lambda y: sum(y) / len(y)):
    def grow(X, y, max_depth, min_leaf):
        cut = search(X, y, min_leaf) if max_depth and len(set(y)) > 1 else None
        if cut is None:
            return Leaf(label(y) if isinstance(y[0], str) else number(y))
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


@pytest.mark.parametrize(
    "leaf",
    [
        pytest.param({"number": np.median}, id="median"),
        pytest.param({"label": lambda y: min(sorted(y), key=list(y).count)}, id="rarest class"),
        pytest.param({"label": min}, id="first class in sorted order"),
        pytest.param({"label": lambda y: max(y, key=list(y).count)}, id="tie to the first row"),
    ],
)
def test_a_wrong_leaf_fails_a_public_example_and_a_hidden_input(leaf):
    sheet, grow = sheet_of(LESSON, "write_grow"), grower(find_split, **leaf)
    for group in ("examples", "hidden"):
        cases = sheet["function"][group]
        assert any(failure_of(sheet["parts"][0], case, call(grow, case["arguments"])) for case in cases), group


def test_a_wrong_root_costs_once():
    given = given_from(sheet_of(LESSON, "own_grow")["variants"][0]["given"])
    X, y = np.c_[given.x], np.array(given.y)
    size = 5 - np.sum(find_split(X, y)[1] >= X)  # the other cut near the middle
    sides = [(X[:size], y[:size]), (X[size:], y[size:])]
    fitted = [value for X, y in sides for value in predict_by_recursion(grower(find_split)(X, y, 1, 1), X)]
    root, rest = self_check(key_sheet_of(LESSON, "own_grow"), 0, [given.x[size - 1], fitted])
    assert (root.outcome, rest.credit) == (Outcome.WRONG, 1)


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


def penguin_errors(model, third=0):
    """For each bird of that third, whether a model fitted to the other two thirds gets it wrong."""
    penguins = load_penguins()
    X, y, held_out = penguins.X[:, [0, 2]], penguins.species, np.arange(333) % 3 == third
    return model.fit(X[~held_out], y[~held_out]).predict(X[held_out]) != y[held_out]


def tree_of(depth):
    return DecisionTreeClassifier(max_depth=depth, random_state=0)


def test_no_depth_comes_near_the_linear_rule_on_the_test_penguins():
    by_depth = [penguin_errors(tree_of(depth)).sum() for depth in [*range(1, 12), None]]
    assert (by_depth[1], by_depth[2], by_depth[-1], min(by_depth)) == (11, 14, 10, 10)
    by_tree, by_line = penguin_errors(tree_of(2)), penguin_errors(LinearDiscriminantAnalysis())
    assert [np.sum(by_tree & ~by_line), np.sum(by_tree & by_line), np.sum(~by_tree & by_line)] == [8, 3, 2]


def test_the_linear_rules_lead_is_smaller_over_all_the_penguins():
    models = [tree_of(2), tree_of(None), LinearDiscriminantAnalysis()]
    errors = np.array([[penguin_errors(model, third).sum() for third in range(3)] for model in models])
    assert errors.sum(axis=1).tolist() == [24, 21, 15] and errors[1, 2] == errors[2, 2] - 1


def test_the_border_between_adelie_and_chinstrap_is_slanted():
    tree, line = tree_of(2), LinearDiscriminantAnalysis()
    penguin_errors(tree), penguin_errors(line)
    for flipper, bill in [(180, 42.8), (200, 45.3)]:
        assert line.predict([[bill - 0.05, flipper], [bill + 0.05, flipper]]).tolist() == ["Adelie", "Chinstrap"]
    assert tree.tree_.threshold[0] == pytest.approx(42.4)
    penguins = load_penguins()
    assert [42.9, 196] in penguins.X[::3][penguins.species[::3] == "Adelie"][:, [0, 2]].tolist()
    assert [model.predict([[42.9, 196]])[0] for model in (tree, line)] == ["Chinstrap", "Adelie"]
    for species in line.classes_:
        assert np.corrcoef(penguins.X[penguins.species == species][:, [0, 2]].T)[0, 1] > 0.3


def test_what_the_lesson_says_of_the_explorers():
    free, restrained, coarse = _disc_fits(1), _disc_fits(5), _disc_fits(20)
    assert (np.argmin(free.test) + 1, round(min(free.test)), round(free.test[-1]), free.training[-1]) == (6, 17, 20, 0)
    assert round(restrained.test[-1]) == 18 and min(coarse.training[-1], coarse.test[-1]) > 20
    wave = _wave_fits()
    assert np.argmin(wave.test) + 1 == 3 and all(10 < growing.predict_row(tree, [15]) < 12 for tree in wave.trees)


def test_every_greedy_tree_that_takes_the_decoy_is_too_large():
    X = np.c_[[0, 0, 1, 1, 0, 0, 1, 1], [0, 0, 1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1, 1, 0]]
    trees = growing.every_greedy_tree(X, list("AAAABBBB"), "gini")
    assert {(growing.depth(tree), growing.count_leaves(tree)) for tree in trees} == {(3, 6)}
