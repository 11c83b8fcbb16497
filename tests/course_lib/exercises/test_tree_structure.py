"""Lesson 1 against the independent answer key, and its functions against differently written solutions."""

import json
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from course_lib import Leaf, Split
from course_lib.answers import Given
from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.exercises.tree_structure import overfitting
from course_lib.figures import tree_structure as figures
from course_lib.tree import boxes
from tests.lessons import (
    ANSWER_KEY,
    ROOT,
    check_part,
    declaration,
    declarations,
    grade_function,
    key_number,
    key_sheet_of,
    sheet_of,
)

LESSON = "01-tree-structure"
TAUGHT_LATER = {"q12.depth", "q16.variance"}
CARDS = [f"card{number}" for number in range(1, 8)]


def stump(threshold=2.5, true="A", false="B"):
    return Split(("x", float(threshold)), true=Leaf(true), false=Leaf(false))


def tree_predicting(text):
    """The smallest tree, with x1 at its root, that gives these predictions for the rows 00, 01, 10 and 11."""

    def side(low, high):
        return Leaf(low) if low == high else Split("x2 <= 0.5", Leaf(low), Leaf(high))

    labels = text.split(",")
    return Split("x1 <= 0.5", side(*labels[:2]), side(*labels[2:]))


def other(label):
    return "B" if label == "A" else "A"


# The variable that answers each of the key's items.
PARTS = {
    "q01": "q01_part", "q02.branch": "q02_branch", "q02.leaf": "q02_leaf", "q03": "q03_email",
    "q04.label": "q04_label", "q04.errors": "q04_errors", "q05": "q05_prediction", "q06": "q06_rule",
    "q07.label": "q07_label", "q07.errors": "q07_errors", "q08": "q08_depth", "q09": "q09_boxes", "q10": "q10_shape",
    "q11.threshold": "q11_tree", "q11.true_leaf": "q11_tree", "q11.false_leaf": "q11_tree",
    "q11.errors": "q11_errors", "q11.depth": "q11_depth",
    "q12.leaves": "q12_leaves", "q12.errors": "q12_errors", "q12.risk": "q12_risk",
    "q13.label": "q13_label", "q13.errors": "q13_errors",
    "q14a.label": "q14_label", "q14a.errors": "q14_errors",
    "q14b.mean": "q14_prediction", "q14b.Q": "q14_squared_error",
    "q15.first": "q15_first", "q15.predictions": "q15_tree", "q15.depth": "q15_depth", "q15.leaves": "q15_leaves",
    "q16.forest": "q16_forest", "q16.boosting": "q16_boosting", "q16.target": "q16_target",
}  # fmt: skip

# Students give these items by building a tree.
AS_TREE = {
    "q11.threshold": lambda text: stump(key_number(text)),
    "q11.true_leaf": lambda label: stump(true=label, false=other(label)),
    "q11.false_leaf": lambda label: stump(true=other(label), false=label),
    "q15.predictions": tree_predicting,
}


def check(name, answer):
    return check_part(LESSON, name[:3], name, answer)


def check_item(item, text):
    if item in AS_TREE:
        return check(PARTS[item], AS_TREE[item](text))
    return check(PARTS[item], key_number(text) if ANSWER_KEY[item]["answer_type"] in ("count", "number") else text)


def test_every_item_of_the_key_has_a_place():
    items = {name for name, item in ANSWER_KEY.items() if item["lesson"] == LESSON}
    assert items == {*PARTS, *CARDS, *TAUGHT_LATER}
    numbered = sorted(exercise.id for exercise in declarations(LESSON) if exercise.id.startswith("q"))
    assert numbered == [f"q{number:02}" for number in range(1, 17)]


@pytest.mark.parametrize("item", PARTS)
def test_the_keys_right_answers_pass_and_its_mistakes_are_diagnosed(item):
    entry = ANSWER_KEY[item]
    for text in [entry["right"], *entry.get("also_accept", [])]:
        assert check_item(item, text).outcome is Outcome.RIGHT, text
    for mistake, text in entry["mistakes"].items():
        verdict = check_item(item, text)
        assert verdict.outcome is Outcome.WRONG, mistake
        assert verdict.mistakes, mistake


@pytest.mark.parametrize("card", CARDS)
def test_a_flash_card_turns_over_to_the_keys_answer(card):
    notebook = json.loads((ROOT / "source" / LESSON / f"{LESSON}.ipynb").read_bytes())
    text = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
    (back,) = re.findall(rf"<summary>Card {card[-1]}\..*?</summary>(.*?)</details>", text, flags=re.S)
    (answer,) = [words.casefold().rstrip(".") for words in re.findall(r"\*\*(.*?)\*\*", back)]
    assert answer == ANSWER_KEY[card]["right"]
    assert answer not in ANSWER_KEY[card]["mistakes"].values()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("q06_rule", "if income > 30,000 and age ≤ 40 then approve"),
        ("q06_rule", "Age <= 40 AND NOT Income <= 30k"),
        ("q04_label", "dogs"),
        ("q06_rule", "Age < 41 and Income > 30000"),
        ("q07_label", "class A"),
        ("q12_risk", "It overfits"),
        ("q15_first", "x2 <= 0.5"),
        ("q15_first", "x1 or x2"),
        ("q16_target", "the residuals so far"),
        ("q11_tree", stump(2)),
        ("q11_tree", stump(2.999)),
        ("q13_fresh_before", 4),
        ("q13_fresh_after", 1),
        ("q15_impurity", "1/2"),
        ("q15_tree", Split("x2 <= 0", Leaf("no"), Split("x1 <= 0", Leaf("no"), Leaf("yes")))),
    ],
)
def test_other_right_answers_pass(name, answer):
    assert check(name, answer).outcome is Outcome.RIGHT


def test_a_perfect_tree_with_a_needless_leaf_is_told_so():
    verdict = check("q11_tree", Split("x <= 1", Leaf("A"), stump()))
    assert verdict.outcome is Outcome.WRONG
    assert "fewer leaves" in verdict.message


def test_question_13_lists_the_fresh_rows_that_are_drawn():
    assert (overfitting.FRESH_X, overfitting.FRESH_Y) == (figures.FRESH_X, figures.FRESH_Y)


def test_the_counts_in_the_drivers_tree_are_those_of_the_drivers():
    for box, leaf in boxes(figures.driver_tree(counted=True)):
        inside = [
            label for age, miles, label in figures.DRIVERS if figures.is_inside(box, {"Age": age, "Miles": miles})
        ]
        assert (leaf.note, leaf.prediction) == (f"{len(inside)} rows", Counter(inside).most_common(1)[0][0])


@pytest.mark.parametrize(
    ("exercise", "data", "answers"),
    [
        ("own_tie", {"labels": ["York", "Hull", "Bath", "York", "Hull"]}, ["Hull", 3]),
        ("own_mean", {"y": [1, 3, 11]}, [5, 56]),
        ("own_prune", {"lapse": [3, 2, 0], "renew": [1, 1, 9]}, [2, "Renew", 5]),
        ("own_prune", {"cancel": [5, 6, 0], "lapse": [4, 4, 5], "renew": [0, 1, 7]}, [14, "Lapse", 19]),
        ("review_words", {"x": [1, 2, 3, 4, 5], "y": list("AABAB"), "s": 3}, [2, 0.2]),
        ("own_shape", {"tree": figures.driver_tree()}, [3, 5]),
        ("own_follow", {"tree": figures.driver_tree(), "rows": [{"Age": 70, "Miles": 18}]}, [["Safe"]]),
    ],
)
def test_own_numbers_on_data_worked_by_hand(exercise, data, answers):
    assert [part.answer(Given(**data)) for part in declaration(LESSON, exercise).parts] == answers


def drawn(exercise, count=15):
    return [given_from(variant["given"]) for variant in sheet_of(LESSON, exercise)["variants"][:count]]


def test_the_box_asked_for_is_the_leafs_own():
    for number, given in enumerate(drawn("own_box")):
        box = next(box for box, leaf in boxes(given.tree) if leaf.prediction == given.leaf)
        sides = np.clip([*box["x1"], *box["x2"]], 0, 10)
        assert check_part(LESSON, "own_box", "own_box_sides", sides, number).outcome is Outcome.RIGHT


def test_the_perfect_tree_has_as_many_leaves_as_scikit_learns():
    for number, given in enumerate(drawn("own_build")):
        leaves = DecisionTreeClassifier().fit(np.c_[given.X["x"]], given.y).get_n_leaves()
        assert check_part(LESSON, "own_build", "own_build_leaves", leaves, number).outcome is Outcome.RIGHT


def test_a_rule_on_whole_numbers_may_use_strict_signs():
    (part,) = declaration(LESSON, "own_rule").parts
    for number, given in enumerate(drawn("own_rule")):
        rule = re.sub(r"<= (\d+)", lambda found: f"< {int(found[1]) + 1}", part.answer(given))
        rule = re.sub(r" > (\d+)", lambda found: f" >= {int(found[1]) + 1}", rule)
        assert check_part(LESSON, "own_rule", part.name, rule, number).outcome is Outcome.RIGHT


@pytest.mark.parametrize("exercise", ["own_vote", "own_tie", "own_prune", "own_shape", "own_build"])
def test_no_one_answer_is_usually_right(exercise):
    for part in declaration(LESSON, exercise).parts:
        assert max(Counter(str(part.answer(given)) for given in drawn(exercise, 100)).values()) <= 40, part.name


def test_the_pruned_leafs_class_is_often_one_that_no_old_leaf_predicted():
    unseen = 0
    for given in drawn("own_prune", 100):
        counts = np.array(list(vars(given).values()))
        unseen += counts.sum(axis=1).argmax() not in counts.argmax(axis=0)
    assert 50 <= unseen <= 80


def test_a_wrong_prediction_costs_once():
    verdicts = self_check(key_sheet_of(LESSON, "q14"), 0, ["C", 5, 5.5, 79.5])  # the rarest class, and the median
    assert [verdict.credit for verdict in verdicts] == [0, 1, 0, 1]


def vote_by_loop(labels):
    winner = None
    for label in sorted(labels):
        if winner is None or labels.count(label) > labels.count(winner):
            winner = label
    return [winner, sum(label != winner for label in labels)]


def vote_by_numpy(labels):
    classes, counts = np.unique(labels, return_counts=True)
    return classes[counts.argmax()], counts.sum() - counts.max()


def follow_by_recursion(tree, row):
    if isinstance(tree, Leaf):
        return tree.prediction
    return follow_by_recursion(tree.false if row[tree.feature] > tree.threshold else tree.true, row)


def follow_by_boxes(tree, row):
    return next(leaf.prediction for box, leaf in boxes(tree) if figures.is_inside(box, row))


def depth_by_recursion(tree):
    return max(map(depth_by_recursion, (tree.true, tree.false))) + 1 if isinstance(tree, Split) else 0


def depth_by_levels(tree):
    level, edges = [tree], 0
    while level := [child for node in level if isinstance(node, Split) for child in (node.true, node.false)]:
        edges += 1
    return edges


SOLUTIONS = {
    "write_vote": [vote_by_loop, vote_by_numpy],
    "write_follow": [follow_by_recursion, follow_by_boxes],
    "write_depth": [depth_by_recursion, depth_by_levels],
}


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_differently_written_solutions_earn_full_credit(exercise):
    for solution, seed in product(SOLUTIONS[exercise], ["tests", "spring", "autumn"]):
        assert grade_function(LESSON, exercise, solution, seed).credit == 1


@pytest.mark.parametrize("holds", [lambda x, t: abs(x) <= abs(t), lambda x, t: int(x) <= t, lambda x, t: x <= t + 1e-4])
def test_a_careless_comparison_loses_marks(holds):
    def follow(tree, row):
        while isinstance(tree, Split):
            tree = tree.true if holds(row[tree.feature], tree.threshold) else tree.false
        return tree.prediction

    assert all(
        grade_function(LESSON, "write_follow", follow, seed).credit < 1 for seed in ["tests", "spring", "autumn"]
    )


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_a_call_into_scikit_learn_is_refused(exercise):
    def borrowing(*arguments):
        DecisionTreeClassifier()
        return SOLUTIONS[exercise][0](*arguments)

    verdict = grade_function(LESSON, exercise, borrowing)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


@pytest.mark.parametrize(
    ("rule", "words"),
    [("Age <= 40 AND Income > 30 -> Approve", "30 thousand"), ("Age <= 40 -> Approve", "last branch needs")],
)
def test_an_incomplete_rule_is_diagnosed(rule, words):
    assert words in check_part(LESSON, "q06", "q06_rule", rule).message
