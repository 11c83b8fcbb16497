"""What must hold of every exercise in every lesson."""

import contextlib
import re

import pytest

from course_lib import Leaf, Split
from course_lib.answers import Choice, Count, Label, ListOf, Number
from course_lib.answers.form import Match, Unreadable
from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.exercises.authoring import Exercise, FunctionExercise, final
from course_lib.exercises.authoring.variants import all_right, mistaken_values
from tests.lessons import ASSIGNMENTS, check_part, declarations, grade_function, key_sheet_of, sheet_of


def every(kind):
    cases = [
        pytest.param(name, exercise, id=f"{name}/{exercise.id}")
        for name in ASSIGNMENTS
        for exercise in declarations(name)
        if isinstance(exercise, kind)
    ]
    return pytest.mark.parametrize(("assignment", "exercise"), cases)


def states_a_right_answer(solution, form, rights, given):
    """For a threshold, rule or tree, something that the solution sets in bold or as code must be judged right."""
    for text in re.findall(r"(?s)(?<=\*\*)[^*]+(?=\*\*)|(?<=`)[^`]+(?=`)", solution):
        text = text.removeprefix("python").strip("`\n ")
        answer = eval(text, {"Split": Split, "Leaf": Leaf}) if text.startswith("Split(") else text
        with contextlib.suppress(Unreadable):
            if any(form.match(form.read(answer, given), form.expect(right, given)) is Match.SAME for right in rights):
                return True
    return False


@every(Exercise)
def test_a_hand_exercise_is_complete_and_judged_rightly(assignment, exercise):
    assert len(exercise.hints) >= 2 and exercise.topic and 1 <= exercise.minutes <= 60
    assert all(part.mistakes and part.step for part in exercise.parts)
    blank = self_check(key_sheet_of(assignment, exercise.id), 0, [...] * len(exercise.parts))
    assert {verdict.outcome for verdict in blank} == {Outcome.NOT_ATTEMPTED}

    for number, variant in enumerate(sheet_of(assignment, exercise.id)["variants"]):
        given = given_from(variant["given"])
        for part in exercise.parts:
            rights = all_right(part.answer(given))
            if isinstance(part.form, Number | Count | Label | ListOf | Choice):
                assert any(final(right).casefold() in variant["solution"].casefold() for right in rights), (
                    f"the worked solution never arrives at {final(rights[0])} for {part.name}"
                )
            elif exercise.draw:
                assert states_a_right_answer(variant["solution"], part.form, rights, given), (
                    part.name,
                    variant["solution"],
                )
            if number % 20:
                continue
            for right in rights:
                assert check_part(assignment, exercise.id, part.name, right, number).outcome is Outcome.RIGHT
            for name, value in mistaken_values(part, given).items():
                verdict = check_part(assignment, exercise.id, part.name, value, number)
                if exercise.draw or verdict.outcome is not Outcome.RIGHT:  # fixed numbers can hide a mistake
                    assert verdict.mistakes or verdict.outcome is Outcome.NEEDS_DIGITS, (part.name, name)


@every(FunctionExercise)
def test_typical_bugs_lose_marks_and_are_named(assignment, exercise):
    assert len(exercise.hints) >= 2 and exercise.topic and 1 <= exercise.minutes <= 60
    assert len(exercise.mistakes) >= 3
    for mistake in exercise.mistakes:
        verdict = grade_function(assignment, exercise.id, mistake.gives)
        assert verdict.credit < 1, mistake.name
        assert mistake.name in verdict.mistakes, (mistake.name, verdict.message)
    assert grade_function(assignment, exercise.id, lambda *arguments: ...).outcome is Outcome.NOT_ATTEMPTED
    assert grade_function(assignment, exercise.id, lambda *arguments: 0).credit == 0
