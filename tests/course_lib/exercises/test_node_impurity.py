"""Lesson 2 against the independent answer key, and its functions against different right solutions."""

import itertools
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from course_lib.answers import Given
from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring import Exercise, Mistake
from course_lib.exercises.authoring.keys import checked_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import mistaken_values
from course_lib.reference.impurity import sum_of_squares, sum_of_squares_from_totals
from tests.lessons import ANSWER_KEY, check_part, declaration, grade_function, key_number, key_sheet_of, sheet_of

LESSON = "02-node-impurity"
ITEMS = {name: item for name, item in ANSWER_KEY.items() if item["lesson"] == LESSON}

# The key's items that the lesson asks: the exercise, and the variable.
ASKED = {
    "check1.mean": ("check1", "check1_mean"),
    "check1.Q": ("check1", "check1_q"),
    "check2.A.Q": ("check2", "check2_q_a"),
    "check2.B.Q": ("check2", "check2_q_b"),
    "check2.total": ("check2", "check2_total"),
    "check3.mean": ("check3", "check3_mean"),
    "check3.Q": ("check3", "check3_q"),
    "check4.A.Q": ("check4", "check4_q_a"),
    "check4.B.Q": ("check4", "check4_q_b"),
    "check4.which": ("check4", "check4_varies_more"),
    "check5.A.Q": ("check5", "check5_q_a"),
    "check5.B.Q": ("check5", "check5_q_b"),
    "check5.total": ("check5", "check5_total"),
    "check5.average": ("check5", "check5_average"),
    "example2.dollars": ("in_dollars", "in_dollars_total"),
}

OUR_NAMES = {"A": "a", "B": "b", "Q": "q", "factor": "unit", "sum": "total", "sum_sq": "total_of_squares"}


def data_of(name):
    return {
        OUR_NAMES.get(key, key): list(map(int, value)) if isinstance(value, list) else int(value)
        for key, value in ITEMS[name]["inputs"].items()
    }


def summary_of(y):
    return {"n": len(y), "mean": float(np.mean(y)), "q": float(len(y) * np.var(y))}


SPLITS = {n: data_of(f"example{n}.total") for n in "12"}
RECORD = data_of("example3.matches")

# The items that the lesson works through in its text: an exercise that asks the same, and what the item's data lack.
WORKED = {
    "example1.parent.mean": ("check1", "check1_mean", {}),
    "example1.parent.Q": ("check1", "check1_q", {}),
    **{f"example{n}.{child}.mean": ("check1", "check1_mean", {}) for n in "12" for child in "AB"},
    **{f"example{n}.{child}.Q": ("check2", f"check2_q_{child.lower()}", SPLITS[n]) for n in "12" for child in "AB"},
    **{f"example{n}.total": ("check2", "check2_total", {}) for n in "12"},
    "example2.average": ("check5", "check5_average", {}),
    "example3.given.mean": ("check3", "check3_mean", {}),
    "example3.given.Q": ("audit", "audit_q", RECORD),
    "example3.listed.sum_sq": ("audit", "audit_squares", RECORD),
    "example3.listed.Q": ("own_audit", "own_audit_q", RECORD),
    "example3.corrected.Q": ("check3", "check3_q", {}),
    "example3.matches": ("own_audit", "own_audit_matches", {}),
    "example3.feasible": ("own_audit", "own_audit_possible", RECORD),
    "example1.dollars": ("in_dollars", "in_dollars_total", {}),
    "duplicate": ("own_units", "own_units_twice", summary_of(data_of("duplicate")["y"]) | {"unit": 10, "rise": 2}),
    "constant": ("other_constant", "other_constant_error", summary_of(data_of("constant")["y"])),
}


def part_of(exercise, variable):
    return next(part for part in declaration(LESSON, exercise).parts if part.name == variable)


def mistake_on(data, exercise, variable, name):
    mistake = next(each for each in part_of(exercise, variable).mistakes if each.name == name)
    return replace(mistake, gives=lambda given: mistake.gives(Given(**data)))


def further_mistakes(name):
    """Those that arise from the rest of the worked example, which the exercise does not show."""
    if name == "example1.parent.Q":
        a, b = (summary_of(y) for y in SPLITS["1"].values())
        children = {"sizes": [a["n"], b["n"]], "means": [a["mean"], b["mean"]], "qs": [a["q"], b["q"]]}
        return [mistake_on(children, "own_parent", "own_parent_q", "adds_child_impurities")]
    if name == "example3.corrected.Q":
        return [mistake_on(RECORD, "own_audit", "own_audit_q", "trusts_summary")]
    if name.endswith(("A.mean", "B.mean")):  # no exercise asks for a child's mean
        return [Mistake("parent_mean", "That is the parent's mean.", lambda given: np.mean(given.parent))]
    return []


def part_and_data(name):
    if name in ASKED:
        exercise, variable = ASKED[name]
        return part_of(exercise, variable), declaration(LESSON, exercise).data
    exercise, variable, lacking = WORKED[name]
    part = part_of(exercise, variable)
    data = declaration(LESSON, exercise).data | lacking | data_of(name)
    return replace(part, mistakes=[*further_mistakes(name), *part.mistakes]), data


def test_every_item_of_the_key_is_covered():
    assert ASKED.keys() | WORKED.keys() == ITEMS.keys()


@pytest.mark.parametrize("name", ITEMS)
def test_the_keys_answer_is_accepted_and_each_of_its_mistakes_is_refused_and_named(name):
    item, (part, data) = ITEMS[name], part_and_data(name)
    alone = replace(part, follows=None)
    exercise = Exercise(id="item", title="", question="", parts=[alone], hints=[], solution="", data=data)
    sheet = checked_sheet(build_sheet(exercise, "tests"))
    numeric = item["answer_type"] == "number"

    def value_of(text):
        return key_number(text) if numeric else text

    def agrees(ours, text):
        return ours == (pytest.approx(float(value_of(text))) if numeric else text)

    assert agrees(part.answer(Given(**data)), item["right"])
    assert self_check(sheet, 0, [value_of(item["right"])])[0].outcome is Outcome.RIGHT

    declared = mistaken_values(part, Given(**data))
    for mistake, text in item["mistakes"].items():
        assert agrees(declared[mistake], text), mistake
        (verdict,) = self_check(sheet, 0, [value_of(text)])
        assert (verdict.outcome, verdict.credit) == (Outcome.WRONG, 0), mistake
        # Several mistakes can give one value, and a student is told the likeliest two.
        explanations = [each for each in part.mistakes if agrees(declared.get(each.name), text)]
        assert all(each.message in verdict.message for each in explanations[:2]), mistake


@pytest.mark.parametrize(
    ("exercise", "variable", "answer"),
    [
        ("first_q", "first_deviations", [-5, 0, 1, 4]),
        ("first_q", "first_q", 42),
        ("other_constant", "other_constant_error", 102),
        ("shortcut", "shortcut_q", 41),
        ("other_split", "other_split_total", 22),
        ("other_split", "other_split_removed", 48),
        ("three_leaves", "three_leaves_per_row", 2.6),
        ("audit", "audit_q", 26),
        ("audit", "audit_second_possible", "no"),
        ("printed_tree", "printed_tree_total", 58),
        ("check1", "check1_q", 12.67),
    ],
)
def test_answers_worked_on_paper_are_right(exercise, variable, answer):
    assert check_part(LESSON, exercise, variable, answer).outcome is Outcome.RIGHT


def variants_of(exercise):
    return [given_from(variant["given"]) for variant in sheet_of(LESSON, exercise)["variants"]]


def test_every_drawn_split_exposes_centring_on_the_parents_mean():
    for number, given in list(enumerate(variants_of("own_split")))[::5]:
        off_centre = np.sum((np.array(given.a) - np.mean(given.a + given.b)) ** 2)
        assert "parent's mean" in check_part(LESSON, "own_split", "own_split_q_a", off_centre, number).message


def test_drawn_audits_end_in_all_three_ways():
    possible, matches, _ = declaration(LESSON, "own_audit").parts
    endings = {(possible.answer(given), matches.answer(given)) for given in variants_of("own_audit")}
    assert endings == {("yes", "yes"), ("yes", "no"), ("no", "no")}


def test_every_drawn_node_exposes_counting_a_repeated_response_once():
    assert all(len(set(given.y)) < len(given.y) for given in variants_of("own_node"))


@pytest.mark.parametrize(
    ("exercise", "answers", "credits"),
    [
        ("check1", [5, 13], [0, 1]),  # centred on the median
        ("check5", [9, 2, 11, 5.5], [0, 1, 1, 1]),
        ("check5", [3, 4, 7, 3.5], [0, 0, 0, 0]),  # invented
        ("other_split", [11, 59], [0, 1]),  # the average for the total
    ],
)
def test_one_slip_costs_once(exercise, answers, credits):
    assert [verdict.credit for verdict in self_check(key_sheet_of(LESSON, exercise), 0, answers)] == credits


def test_the_shortcut_fails_near_a_billion_as_the_lesson_says():
    y = [1e9 + 7, 1e9 + 8, 1e9 + 9]
    assert (sum_of_squares_from_totals(3, sum(y), y[0] ** 2 + y[1] ** 2 + y[2] ** 2), sum_of_squares(y)) == (-512, 2)


def q_by_variance(y):
    return len(y) * np.var(y)


def q_by_pairs(y):
    return sum((a - b) ** 2 for a, b in itertools.combinations(y, 2)) / len(y)


def q_in_one_pass(y):
    centre = q = 0.0
    for count, value in enumerate(y, start=1):
        gap = value - centre
        centre += gap / count
        q += gap * (value - centre)
    return q


def total_by_grouping(y, leaf):
    groups = defaultdict(list)
    for value, number in zip(y, leaf, strict=True):
        groups[number].append(value)
    return sum(map(q_by_pairs, groups.values()))


def total_by_predicting(y, leaf):
    means = np.bincount(leaf, y) / np.maximum(np.bincount(leaf), 1)
    return np.sum((y - means[leaf]) ** 2)


def totals_in_whole_numbers(n, total, total_of_squares):
    return None if n * total_of_squares < total**2 else (n * total_of_squares - total**2) / n


def totals_by_the_mean(n, total, total_of_squares):
    q = total_of_squares - n * (total / n) ** 2
    return None if q < 0 else q


@pytest.mark.parametrize("seed", ["a", "b", "c"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_node_impurity", q_by_variance),
        ("write_node_impurity", q_by_pairs),
        ("write_node_impurity", q_in_one_pass),
        ("write_total_impurity", total_by_grouping),
        ("write_total_impurity", total_by_predicting),
        ("write_q_from_totals", totals_in_whole_numbers),
        ("write_q_from_totals", totals_by_the_mean),
    ],
)
def test_any_right_function_earns_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize("exercise", ["write_node_impurity", "write_total_impurity", "write_q_from_totals"])
def test_scikit_learn_is_refused(exercise):
    def borrowed(first, *others):
        y = np.atleast_1d(first)
        return len(y) * mean_squared_error(y, np.full(len(y), np.mean(y)))

    verdict = grade_function(LESSON, exercise, borrowed)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))
