"""Working out a lesson's declared exercises on this course's numbers, and making the students' key."""

import contextlib
from collections.abc import Iterator
from typing import Any

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.numbers import Numbers, declared_for, graded_numbers, practice_numbers, rehearsal_numbers
from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises import PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, DeclarationError, is_drawn
from course_lib.exercises.authoring.keys import checked_sheet, exam_sheet, keyless_sheet, study_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import GRADED_VARIANTS, STUDY_VARIANTS


def lesson_sheets(course: Course, assignment: str, bank: Bank, for_class: bool) -> tuple[dict[str, Sheet], Numbers]:
    with _as_course_error():
        exercises = declared_for(course, bank, assignment)
        numbers = graded_numbers(course, assignment, exercises, GRADED_VARIANTS if for_class else STUDY_VARIANTS)
        return {each.id: _sheet(course, assignment, each, numbers.get(each.id)) for each in exercises}, numbers


def student_key(course: Course, blueprint: Blueprint, numbers: Numbers, for_class: bool) -> Key:
    marked = [slot for _, slot in blueprint.marked()]
    points = {slot.exercise: slot.points or 0 for slot in marked if slot.exercise}

    def for_students(sheet: Sheet) -> Sheet:
        if not for_class:
            return study_sheet(sheet)
        if blueprint.exam:
            return exam_sheet(sheet)
        counts = sheet["drawn"] and points.get(sheet["id"]) and not blueprint.check_until_right
        return keyless_sheet(sheet) if counts else checked_sheet(sheet)

    with _as_course_error():
        sheets = {name: for_students(sheet) for name, sheet in blueprint.sheets.items()}
        sheets = _practice_bank(course) if blueprint.assignment == PRACTICE else sheets
        rehearsals = rehearsals_of(course, blueprint, numbers) if for_class and not blueprint.exam else {}
    return Key(
        stamp=blueprint.stamp,
        exam=blueprint.exam,
        for_class=for_class,
        sheets=sheets,
        rehearsals=rehearsals,
        points=points,
        other_test_points=sum(slot.points or 0 for slot in marked if not slot.exercise and not slot.by_hand),
        written_points=sum(slot.points or 0 for slot in marked if slot.by_hand),
    )


def rehearsals_of(course: Course, blueprint: Blueprint, graded: Numbers) -> dict[str, Sheet]:
    declared = declared_for(course, Bank(course.root), blueprint.assignment) if blueprint.sheets else []
    exercises = [each for each in filter(is_drawn, declared) if each.id in blueprint.sheets]
    numbers = rehearsal_numbers(course, blueprint.assignment, exercises, graded)
    return {each.id: study_sheet(_sheet(course, PRACTICE, each, numbers[each.id])) for each in exercises}


def _practice_bank(course: Course) -> dict[str, Sheet]:
    settings, bank = course.settings, Bank(course.root)
    lessons = [name for name in course.assignments() if name in settings.practice and not course.is_exam(name)]
    numbers = practice_numbers(course, bank, lessons)
    return {
        kind: study_sheet(_sheet(course, PRACTICE, exercise, numbers[kind]))
        for name in lessons
        for exercise in declared_for(course, bank, name)
        if (kind := f"{name}/{exercise.id}") in numbers  # it is the lesson's own
    }


def _sheet(course: Course, assignment: str, exercise: Declaration, drawn: list[Any] | None) -> Sheet:
    seed = f"{course.store.seed()}/{assignment}"
    return build_sheet(exercise, seed, drawn if is_drawn(exercise) else None, course.settings.tolerance)


@contextlib.contextmanager
def _as_course_error() -> Iterator[None]:
    try:
        yield
    except DeclarationError as error:
        raise CourseError(str(error)) from error
