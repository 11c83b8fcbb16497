"""The rules for numbers, labels, rules and trees, through self-check and through the grader's own judging."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import Leaf, Split
from course_lib.answers import BestSplit, Choice, Count, Label, ListOf, Number, Rule, Threshold, TreeOn, YesNo
from course_lib.checking.self_check import self_check
from course_lib.checking.values import judge_values
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring import Exercise, Mistake, Part
from course_lib.exercises.authoring.keys import checked_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.plain import decode, encode

RIGHT, WRONG, DIGITS = Outcome.RIGHT, Outcome.WRONG, Outcome.NEEDS_DIGITS
UNREADABLE, BLANK = Outcome.UNREADABLE, Outcome.NOT_ATTEMPTED
STUMP = Split("x <= 2", Leaf("A"), Leaf("B"))
RULE = "Age <= 40 AND Income > 30000 -> Approve"


def judge(form, right, answer, *mistaken):
    mistakes = [Mistake(f"m{n}", f"Mistake {n}.", lambda given, value=value: value) for n, value in enumerate(mistaken)]
    part = Part("a", form, lambda given: right, "Look again.", mistakes)
    data = {"x": [1, 2, 3, 4], "X": {"x": [1, 2, 3, 4]}}
    sheet = build_sheet(Exercise(id="e", title="", question="", parts=[part], hints=[], solution="", data=data), "s")
    sheet = json.loads(json.dumps(sheet))
    (checked,) = self_check(checked_sheet(sheet), 0, [answer])
    (graded,) = judge_values(sheet, 0, [decode(json.loads(json.dumps(encode(answer))))])
    assert checked.outcome is graded.outcome, "self-check and grading disagree"
    return checked


@pytest.mark.parametrize(
    ("outcome", "answers"),
    [
        (
            RIGHT,
            [38 / 3, Fraction(38, 3), "38/3", " 38 / 3 ", "12,67", 12.67, 12.7, Decimal("12.667"), np.float32(12.67)],
        ),
        (RIGHT, [np.array([12.67]), np.array(38 / 3), np.float32(38 / 3), 12.666666666666668]),
        (RIGHT, [12.66, 12.68, 12.64, "１２．６７", "12.666 7"]),
        (WRONG, [12.7733, 12.8, 12.71, 12.62, 12, 0, -38 / 3]),
        (DIGITS, [13, 12.6]),
        (UNREADABLE, [True, (12, 67), "__import__('os')", "12,667", float("nan"), "1/0", [1, 2], object(), 10**400]),
        (BLANK, [..., None, ""]),
    ],
)
def test_numbers(outcome, answers):
    assert [judge(Number(), 38 / 3, answer).outcome for answer in answers] == [outcome] * len(answers)


def test_a_rounding_that_a_mistake_shares_needs_more_digits():
    outcomes = [judge(Number(), 38 / 3, answer, 12.7733).outcome for answer in (12.7, 12.67, 12.77)]
    assert outcomes == [DIGITS, RIGHT, WRONG]
    assert judge(Number(), 4 / 9, 0.4).outcome is DIGITS


def test_at_most_two_mistakes_are_named_and_the_answer_is_not():
    message = judge(Number(), 38 / 3, 4.22, 38 / 9, 38 / 9, 38 / 9).message
    assert "Mistake 0" in message and "Mistake 1" in message and "Mistake 2" not in message
    assert "Look again" in message and "12.6" not in message


@given(st.fractions(-100, 100, max_denominator=999).filter(lambda value: abs(value) >= 1), st.integers(1, 9))
def test_any_correct_rounding_is_right_and_a_tenth_beyond_it_is_not(value, decimals):
    rounded = round(Decimal(value.numerator) / value.denominator, decimals)
    assert judge(Number(), float(value), str(rounded)).outcome is RIGHT
    assert judge(Number(), float(value), float(value) + 0.11).outcome is WRONG


@pytest.mark.parametrize(
    ("form", "right", "good", "bad"),
    [
        (Number(), 1.29546, [1.3, 1.296, 1.295, 1.291], [1.301, 1.29]),
        (Number(), 97330.749, [97331, 97330, "97 331", "97\u2009330.7", "97'330.749", "97,330.75"], [97300, 97341]),
        (Number(), 1205, [1205.4], [1206, 1204]),
        (Number(), -2.5, ["–2.5", "－2.5", "− 2,5", "—5/2"], [2.5]),
        (Number(), 200_000, [(200, 0), "200,000", "200\u202f000", "200\xa0000"], [200, (20, 0), (2, 0, 0)]),
        (Number(tolerance=0.05), 10, [9.5, 10.5], [9.49, 10.51]),
        (Number(tolerance=0), 1 / 3, [1 / 3, "1/3"], [0.33333]),
    ],
)
def test_one_interval_is_accepted_however_the_number_is_typed(form, right, good, bad):
    assert [judge(form, right, answer).credit for answer in good] == [1] * len(good)
    assert [judge(form, right, answer).credit for answer in bad] == [0] * len(bad)


def test_the_interval_stops_half_way_to_a_mistake():
    assert [judge(Number(tolerance=0.1), 10, answer, 10.4).credit for answer in (10.2, 10.3, 9.8, 9.7)] == [1, 0, 1, 0]


@pytest.mark.parametrize("answer", [(12, 667), "12,667", (12, 67), "1,500"])
def test_a_comma_in_doubt_is_asked_about(answer):
    verdict = judge(Number(), 12.667, answer)
    assert verdict.outcome is UNREADABLE and "`12500` with no comma, or `12.5` with a point" in verdict.message


@pytest.mark.parametrize(
    ("ordered", "answer", "credit"),
    [
        (True, [1, 2, 3, 9], 0.75),
        (True, [1, 2], 0.5),
        (True, [4, 3, 2, 1], 0),
        (False, [4, 3, 9, 1], 0.75),
        (False, [1, 1, 1, 1], 0.25),
        (False, list(range(8)), 0),
    ],
)
def test_a_list_earns_credit_item_by_item(ordered, answer, credit):
    assert judge(ListOf(Count(), ordered), [1, 2, 3, 4], answer).credit == credit


@pytest.mark.parametrize(
    ("form", "right", "good", "bad"),
    [
        (Count(), 3, [3.0, "3", np.int64(3)], [2.96, 3.04, 4]),
        (Label(), "Dog", [" dog ", np.str_("DOG")], ["Cat", 3]),
        (Choice(["root", "leaf"]), "root", ["a", "(a)", "The root."], ["b", "leaf"]),
        (Choice(["It never falls", "It falls"]), "It never falls", ["never falls", "Option A", "a)"], ["falls"]),
        (Label({"first": "x1"}), "x1", ["the first", "X1.", "'x1'"], ["second"]),
        (
            Rule(["cars"], whole=["cars"]),
            "cars <= 1",
            ["cars < 2", "cars <= 1.5", "not cars >= 2"],
            ["cars < 1", "cars <= 2"],
        ),
        (Rule(["cars"]), "cars <= -1", ["cars ≤ –1"], ["cars < 0"]),
        (YesNo(), "no", [False, "No"], [True]),
        (ListOf(Number()), [1 / 3, 2], [(0.33, 2), np.array([1 / 3, 2])], [[2, 1 / 3], [1 / 3]]),
        (Threshold(), 2.5, [2, 2.999], [3, 1.999]),
        (BestSplit(), "x <= 2.5", [("X", 2), "x ≤ 2.9"], ["x <= 3"]),
        (TreeOn(), STUMP, [Split("X <= 2.9", Leaf("a"), Leaf("b"))], [Leaf("A"), Split("x <= 1", Leaf("A"), STUMP)]),
        (
            Rule(["Age", "Income"]),
            RULE,
            ["income > 30k & 40 >= age", "IF not (Age > 40 or Income <= 30,000) THEN approve", "Age<50 and " + RULE],
            [RULE.replace(*swap) for swap in (("AND", "OR"), ("> 3", ">= 3"), ("<=", "<"), ("Approve", "Refer"))],
        ),
    ],
)
def test_every_right_form_passes_and_no_other(form, right, good, bad):
    assert [judge(form, right, answer).outcome for answer in good] == [RIGHT] * len(good)
    assert [judge(form, right, answer).outcome for answer in bad] == [WRONG] * len(bad)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.decimals() | st.fractions() | st.binary(max_size=3)
    | st.text("0123456789,./-e%<=>()xAge&| ", max_size=12) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.builds(Leaf, inner),
    max_leaves=5,
)  # fmt: skip
FORMS = [
    (Number(), 1.5), (Count(), 2), (Label(), "a"), (Choice(["up", "down"]), "up"), (YesNo(), True), (Threshold(), 2),
    (ListOf(Number(), ordered=False), [1]), (BestSplit(), "x <= 2"), (TreeOn(), STUMP), (Rule(["Age"]), "Age < 1"),
]  # fmt: skip


@given(ANYTHING)
def test_whatever_is_typed_ends_in_a_short_message(answer):
    for form, right in FORMS:
        assert len(judge(form, right, answer).message) < 400


def test_only_plain_data_is_judged():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    endless = []
    endless.append(endless)
    assert [judge(Count(), 0, answer).outcome for answer in (Agreeable(), endless, range(10**12))] == [UNREADABLE] * 3
