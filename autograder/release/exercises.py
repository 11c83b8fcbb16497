"""Working out a lesson's declared exercises on this course's numbers, and making the students' key."""

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.numbers import Numbers, declared_for, graded_numbers, practice_numbers
from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises import PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import DeclarationError, is_drawn
from course_lib.exercises.authoring.keys import exam_sheet, student_sheet
from course_lib.exercises.authoring.sheets import build_sheet


def lesson_sheets(course: Course, assignment: str, bank: Bank) -> tuple[dict[str, Sheet], Numbers]:
    seed = f"{course.store.seed()}/{assignment}"
    try:
        exercises = declared_for(course, bank, assignment)
        numbers = graded_numbers(course, assignment, exercises)
        return {e.id: build_sheet(e, seed, numbers[e.id] if is_drawn(e) else None) for e in exercises}, numbers
    except DeclarationError as error:
        raise CourseError(str(error)) from error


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
    settings, bank, sheets = course.settings, Bank(course.root), {}
    lessons = [name for name in course.assignments() if name in settings.practice and name not in settings.exams]
    try:
        numbers = practice_numbers(course, bank, lessons)
        for name in lessons:
            for exercise in filter(is_drawn, declared_for(course, bank, name)):
                if (kind := f"{name}/{exercise.id}") in numbers:  # it is the lesson's own
                    sheet = build_sheet(exercise, seed, numbers[kind])
                    sheets[kind] = student_sheet(sheet, f"{seed}/{name}", with_solutions=True)
    except DeclarationError as error:
        raise CourseError(str(error)) from error
    return sheets
