"""Drawing each exercise's numbers once, so that nothing that shows an answer holds numbers that are graded."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

from autograder.course.folder import Course
from course_lib.exercises import PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, is_drawn
from course_lib.exercises.authoring.variants import GRADED_VARIANTS, PRACTICE_VARIANTS, draw_variants, numbers_in

Numbers = dict[str, list[Any]]  # each variant's data, by exercise


def declared_for(course: Course, bank: Bank, assignment: str) -> list[Declaration]:
    """None for an ordinary nbgrader assignment."""
    text = "".join(path.read_text("utf-8-sig") for path in course.masters(assignment))
    return bank.for_master(assignment, text) if bank.serves(assignment, text) else []


def graded_numbers(course: Course, assignment: str, exercises: list[Declaration]) -> Numbers:
    """Numbers that were once released are never drawn again. A lesson's key must not hold an exam's either."""
    numbers, exams = course.store.read("numbers", assignment, {}), course.settings.exams
    if new := [exercise for exercise in filter(is_drawn, exercises) if exercise.id not in numbers]:
        practised = _texts(_practised(course).values())
        names = [name for name in course.store.names("numbers") if assignment in exams or name in exams]
        others = [course.store.read("numbers", name) for name in names]
        for exercise in new:
            name = exercise.id.rpartition("/")[2]
            avoid = practised | _texts(o[key] for o in others for key in o if key.rpartition("/")[2] == name)
            numbers[exercise.id] = draw_variants(
                exercise, f"{course.store.seed()}/{assignment}", GRADED_VARIANTS, avoid
            )
    return numbers


def practice_numbers(course: Course, bank: Bank, lessons: list[str]) -> Numbers:
    """By "<lesson>/<exercise>". They are recorded, for assignments that are written later to avoid."""
    graded = _texts(v for name in course.store.names("numbers") for v in course.store.read("numbers", name).values())
    for name in course.assignments():
        with contextlib.suppress(*([] if name in lessons else [Exception])):  # a broken draft draws its own later
            graded |= _texts(graded_numbers(course, name, declared_for(course, bank, name)).values())

    record, numbers = _practised(course), {}
    for name in lessons:
        for exercise in filter(is_drawn, bank.of(name)):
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
