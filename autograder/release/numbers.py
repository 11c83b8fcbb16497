"""Drawing each exercise's numbers once, so that nothing that shows an answer holds numbers that are graded."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

from autograder.course import Course
from course_lib.exercises.authoring import Exercise
from course_lib.exercises.authoring.catalogue import declarations, is_declared
from course_lib.exercises.authoring.declaration import is_drawn
from course_lib.exercises.authoring.variants import GRADED_VARIANTS, PRACTICE_VARIANTS, draw_variants, numbers_in

PRACTICE = "practice"
Numbers = dict[str, list[Any]]  # each variant's data, by exercise


def drawn_exercises(assignment: str) -> list[Exercise]:
    return list(filter(is_drawn, declarations(assignment)))


def graded_numbers(course: Course, assignment: str) -> Numbers:
    """Numbers that were once released are never drawn again. A lesson's key must not hold an exam's either."""
    numbers, exams = course.store.read("numbers", assignment, {}), course.settings.exams
    if new := [exercise for exercise in drawn_exercises(assignment) if exercise.id not in numbers]:
        practised = _texts(_practised(course).values())
        names = [name for name in course.store.names("numbers") if assignment in exams or name in exams]
        others = [course.store.read("numbers", name) for name in names]
        for exercise in new:
            avoid = practised | _texts(other.get(exercise.id, []) for other in others)
            numbers[exercise.id] = draw_variants(
                exercise, f"{course.store.seed()}/{assignment}", GRADED_VARIANTS, avoid
            )
    return numbers


def practice_numbers(course: Course, lessons: list[str]) -> Numbers:
    """By "<lesson>/<exercise>". They are recorded, for assignments that are written later to avoid."""
    graded = _texts(v for name in course.store.names("numbers") for v in course.store.read("numbers", name).values())
    for name in filter(is_declared, course.assignments()):
        with contextlib.suppress(*([] if name in lessons else [Exception])):  # a broken draft draws its own later
            graded |= _texts(graded_numbers(course, name).values())

    record, numbers = _practised(course), {}
    for name in lessons:
        for exercise in drawn_exercises(name):
            kind = f"{name}/{exercise.id}"
            numbers[kind] = draw_variants(exercise, f"{course.store.seed()}/{PRACTICE}", PRACTICE_VARIANTS, graded)
            before = _texts([record.setdefault(kind, [])])
            record[kind] += [data for data in numbers[kind] if numbers_in(data) not in before]
    course.store.write("practised", PRACTICE, record)
    return numbers


def _practised(course: Course) -> Numbers:
    """Every set of numbers that a practice bank has held. Before there was a record, the bank itself is one."""
    bank = course.folder("release", PRACTICE) / "course_lib" / "keys" / f"{PRACTICE}.json"
    if not course.store.has("practised", PRACTICE) and bank.exists():
        sheets = json.loads(bank.read_bytes())["sheets"]
        return {kind: [variant["given"] for variant in sheet["variants"]] for kind, sheet in sheets.items()}
    return course.store.read("practised", PRACTICE, {})


def _texts(lists: Iterable[list[Any]]) -> set[str]:
    return {numbers_in(data) for variants in lists for data in variants}
