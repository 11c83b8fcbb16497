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
from course_lib.checking.sheet import given_from
from course_lib.checking.values import judge_value
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring import Exercise, Mistake, Part
from course_lib.exercises.authoring.keys import student_sheet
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
    (checked,) = self_check(student_sheet(sheet, "s"), 0, [answer])
    (variant,) = sheet["variants"]
    plain = decode(json.loads(json.dumps(encode(answer))))
    graded = judge_value(sheet["parts"][0], plain, given_from(variant["given"]), lambda _: variant["known"]["a"])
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
        (WRONG, [12.7733, 12.8, 12.68, 12, 0, -38 / 3]),
        (DIGITS, [13, 12.66]),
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


@given(st.fractions(-1000, 1000, max_denominator=999).filter(lambda value: abs(value) >= 1), st.integers(2, 9))
def test_any_correct_rounding_is_right_and_its_neighbours_are_not(value, decimals):
    rounded = round(Decimal(value.numerator) / value.denominator, decimals)
    assert judge(Number(), float(value), str(rounded)).outcome is RIGHT
    assert judge(Number(), float(value), str(rounded + Decimal("0.02"))).outcome is WRONG


@pytest.mark.parametrize(
    ("form", "right", "good", "bad"),
    [
        (Count(), 3, [3.0, "3", np.int64(3)], [2.96, 3.04, 4]),
        (Label(), "Dog", [" dog ", np.str_("DOG")], ["Cat", 3]),
        (Choice(["root", "leaf"]), "root", ["a", "(a)", "The root."], ["b", "leaf"]),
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
