"""Over the whole bank: nearer never scores less, one slip costs once, and invented numbers earn nothing."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.answers import Number, Threshold
from course_lib.checking.follow_through import work_out
from course_lib.checking.sheet import given_from
from course_lib.checking.values import judge_values
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring import Exercise
from course_lib.exercises.authoring.variants import all_right, collisions, mistaken_values
from tests.lessons import ASSIGNMENTS, check_part, declarations, sheet_of

LESSONS = [name for name in ASSIGNMENTS if "exam" not in name]
every_lesson = pytest.mark.parametrize("lesson", LESSONS)


def problems(lesson, step=25):
    for exercise in declarations(lesson):
        if isinstance(exercise, Exercise):
            sheet = sheet_of(lesson, exercise.id)
            for number in range(0, len(sheet["variants"]), step):
                yield exercise, sheet, number, given_from(sheet["variants"][number]["given"])


@cache
def numbers(lesson):
    """A way to mark each numeric part, with its right value and its mistaken ones."""
    return [
        (
            lambda answer, at=(lesson, exercise.id, part.name), n=number: check_part(*at, answer, n).credit,
            float(rights[0]),
            [float(value) for value in mistaken_values(part, data).values()],
        )
        for exercise, _, number, data in problems(lesson)
        for part in exercise.parts
        if part.form == Number() and len(rights := all_right(part.answer(data))) == 1
    ]


@every_lesson
@settings(max_examples=150)
@given(data=st.data())
def test_nearer_never_scores_less(lesson, data):
    credit, right, mistaken = data.draw(st.sampled_from(numbers(lesson)))
    near, far = sorted(10 ** data.draw(st.floats(-5, -0.5)) * (abs(right) or 1) for _ in range(2))
    side, other_side = data.draw(st.sampled_from([-1, 1])), data.draw(st.sampled_from([-1, 1]))
    assert credit(right + side * near) >= credit(right + side * far)
    if not any(1e-9 < abs(each - right) < 2 * far for each in mistaken):  # a close mistake narrows its own side most
        assert credit(right + other_side * near) >= credit(right + side * far)


@every_lesson
def test_four_significant_digits_and_every_rounding_that_no_mistake_shares_are_right(lesson):
    for credit, right, mistaken in numbers(lesson):
        exact = Decimal(f"{right:.12f}")
        assert credit(Context(4).plus(exact)) == 1
        if not any(1e-9 < abs(each - right) < 0.005 * abs(right) for each in mistaken):
            assert credit(Context(4, ROUND_DOWN).plus(exact)) == 1 or abs(right) < 1e-3
        for step in (Decimal("0.1"), Decimal("0.01"), Decimal("0.001")):
            for rounded in (exact.quantize(step, way) for way in (ROUND_HALF_UP, ROUND_HALF_DOWN)):
                is_shared = any(abs(each - float(rounded)) < step for each in mistaken if not math.isclose(each, right))
                assert credit(rounded) == 1 or is_shared or abs(rounded) < 10 * step, (right, rounded)


@every_lesson
def test_a_wrong_method_earns_nothing_on_drawn_numbers(lesson):
    for exercise, sheet, number, data in problems(lesson):
        rights = [all_right(part.answer(data))[0] for part in exercise.parts]
        for place, part in enumerate(exercise.parts if exercise.draw else []):
            for name, value in mistaken_values(part, data).items():
                verdicts = judge_values(sheet, number, [*rights[:place], value, *rights[place + 1 :]])
                assert verdicts[place].credit == 0, (exercise.id, part.name, name)


def carried_through(exercise, formulas, data, first_values):
    """The answers of someone who starts from these values, and makes no further slip."""
    answers, values = [], {}
    for part in exercise.parts:
        if part.name in first_values:
            answers.append(first_values[part.name])
        elif part.name in formulas:
            answers.append(work_out(formulas[part.name], values))
        else:
            answers.append(all_right(part.answer(data))[0])
        values[part.name] = part.form.value(answers[-1], data)
    return answers


@pytest.mark.parametrize("lesson", LESSONS[1:])
def test_one_slip_costs_once_and_invented_numbers_earn_nothing(lesson):
    slips = 0
    for exercise, sheet, number, data in problems(lesson):
        formulas = sheet["variants"][number].get("follows", {})
        used = {name for formula in formulas.values() for name in formula["parts"].values()} - formulas.keys()
        sources = {p.name: all_right(p.answer(data))[0] for p in exercise.parts if p.name in used}
        numeric = {p.name for p in exercise.parts if Number() in (p.form, getattr(p.form, "item", None))}
        wrong = {
            name: np.multiply(sources[name], 0.93).tolist()
            for name in sources.keys() & numeric
            if np.all(sources[name])
        }
        for part in [part for part in exercise.parts if part.name in sources and part.form == Threshold()]:
            wrong[part.name] = next(iter(mistaken_values(part, data).values()))
        for name, value in wrong.items():
            answers = carried_through(exercise, formulas, data, {name: value})
            verdicts = dict(zip((p.name for p in exercise.parts), judge_values(sheet, number, answers), strict=True))
            assert all(verdict.credit == 1 for part, verdict in verdicts.items() if part != name), (exercise.id, name)
            slips += any(verdict.outcome is Outcome.FOLLOWS for verdict in verdicts.values())
        if sources and sources.keys() <= numeric:
            invented = {name: (0.0371 * (np.array(value) + 1.23)).tolist() for name, value in sources.items()}
            zeros = [np.multiply(all_right(p.answer(data))[0], 0) if p.name in numeric else ... for p in exercise.parts]
            for answers in (carried_through(exercise, formulas, data, invented), zeros):
                assert Outcome.FOLLOWS not in {each.outcome for each in judge_values(sheet, number, answers)}, (
                    exercise.id
                )
    assert slips


@every_lesson
def test_a_mistake_that_fixed_numbers_forgive_is_pointed_out_and_is_caught_on_own_numbers(lesson):
    caught = {
        name
        for exercise, _, _, data in problems(lesson, step=1)
        for part in (exercise.parts if exercise.draw else [])
        for name in mistaken_values(part, data)
    }
    for exercise, sheet, number, data in problems(lesson):
        forgiven = [] if exercise.draw else collisions(exercise, data)
        assert {each.partition(": ")[2] for each in forgiven} <= caught, (exercise.id, forgiven)
        if "Right by coincidence?" in sheet["variants"][0]["solution"]:
            assert forgiven
        else:
            rights = [all_right(part.answer(data))[0] for part in exercise.parts]
            for place, part in enumerate(exercise.parts):
                for value in mistaken_values(part, data).values():
                    assert judge_values(sheet, number, [*rights[:place], value, *rights[place + 1 :]])[place].credit < 1
