"""Working out a lesson's declared exercises on this course's numbers, and making the students' key."""

import traceback

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import CourseError
from autograder.release.numbers import PRACTICE, Numbers, drawn_exercises, graded_numbers, practice_numbers
from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises.authoring.catalogue import declarations
from course_lib.exercises.authoring.declaration import DeclarationError, is_drawn
from course_lib.exercises.authoring.keys import exam_sheet, student_sheet
from course_lib.exercises.authoring.sheets import build_sheet


def lesson_sheets(course: Course, assignment: str) -> tuple[dict[str, Sheet], Numbers]:
    seed = f"{course.store.seed()}/{assignment}"
    where = "its declarations"
    try:
        numbers, sheets = graded_numbers(course, assignment), {}
        for exercise in declarations(assignment):
            where = f"exercise {exercise.id}"
            sheets[exercise.id] = build_sheet(exercise, seed, numbers[exercise.id] if is_drawn(exercise) else None)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{where}: {_explained(error)}") from error
    return sheets, numbers


def student_key(course: Course, blueprint: Blueprint, with_solutions: bool) -> Key:
    seed = course.store.seed()
    if blueprint.assignment == PRACTICE:
        sheets = _practice_bank(course)
    else:
        sheets = {
            name: exam_sheet(sheet) if blueprint.exam else student_sheet(sheet, seed, with_solutions)
            for name, sheet in blueprint.sheets.items()
        }
    marked = [slot for _, slot in blueprint.marked()]
    return Key(
        stamp=blueprint.stamp,
        exam=blueprint.exam,
        for_class=not with_solutions,
        sheets=sheets,
        points={slot.exercise: slot.points or 0 for slot in marked if slot.exercise},
        other_test_points=sum(slot.points or 0 for slot in marked if not slot.exercise and not slot.by_hand),
        written_points=sum(slot.points or 0 for slot in marked if slot.by_hand),
    )


def _practice_bank(course: Course) -> dict[str, Sheet]:
    seed = f"{course.store.seed()}/{PRACTICE}"
    settings, bank = course.settings, {}
    lessons = [name for name in course.assignments() if name in settings.practice and name not in settings.exams]
    try:
        numbers = practice_numbers(course, lessons)
        for name in lessons:
            for exercise in drawn_exercises(name):
                kind = f"{name}/{exercise.id}"
                sheet = build_sheet(exercise, seed, numbers[kind])
                bank[kind] = student_sheet(sheet, f"{seed}/{name}", with_solutions=True)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(_explained(error)) from error
    return bank


def _explained(error: Exception) -> str:
    if isinstance(error, DeclarationError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if "exercises" in frame.filename and "authoring" not in frame.filename]
    where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{where}"
