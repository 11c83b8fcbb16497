"""Drawing each exercise's numbers once, so that nothing that shows an answer holds numbers that are graded."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from autograder.course.folder import Course
from course_lib.exercises import PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, Exercise, is_drawn
from course_lib.exercises.authoring.variants import (
    PRACTICE_VARIANTS,
    REHEARSAL_VARIANTS,
    draw_variants,
    numbers_in,
)

Numbers = dict[str, list[Any]]  # each variant's data, by exercise


def declared_for(course: Course, bank: Bank, assignment: str) -> list[Declaration]:
    """None for an ordinary nbgrader assignment."""
    text = "".join(path.read_text("utf-8-sig") for path in course.masters(assignment))
    return bank.for_master(assignment, text) if bank.serves(assignment, text) else []


def graded_numbers(course: Course, assignment: str, exercises: list[Declaration], count: int) -> Numbers:
    """Numbers that were once released are never drawn again.

    New ones are apart from every other assignment's, whose key or feedback would show the answers.
    """
    numbers = course.store.read("numbers", assignment, {})
    if new := [exercise for exercise in filter(is_drawn, exercises) if exercise.id not in numbers]:
        practised = _texts(_practised(course).values())
        others = [course.store.read("numbers", name) for name in course.store.names("numbers")]
        for exercise in new:
            name = exercise.id.rpartition("/")[2]
            avoid = practised | _texts(o[key] for o in others for key in o if key.rpartition("/")[2] == name)
            numbers[exercise.id] = draw_variants(exercise, f"{course.store.seed()}/{assignment}", count, avoid)
    return numbers


def rehearsal_numbers(course: Course, assignment: str, exercises: list[Exercise], graded: Numbers) -> Numbers:
    """By exercise. `graded` holds the assignment's own, which may not be stored yet."""
    kinds = {each.id if "/" in each.id else f"{assignment}/{each.id}": each for each in exercises}
    numbers = _ungraded(course, kinds, REHEARSAL_VARIANTS, _texts(graded.values())) if kinds else {}
    return {exercise.id: numbers[kind] for kind, exercise in kinds.items()}


def practice_numbers(course: Course, bank: Bank, lessons: list[str]) -> Numbers:
    """By "<lesson>/<exercise>"."""
    kinds = {f"{name}/{each.id}": each for name in lessons for each in filter(is_drawn, bank.of(name))}
    return _ungraded(course, kinds, PRACTICE_VARIANTS, set())


def example_numbers(course: Course, kind: str, exercise: Exercise) -> list[Any]:
    """One set to work through in class."""
    return _ungraded(course, {kind: exercise}, 1, set(), "example")[kind]


def _ungraded(
    course: Course, kinds: dict[str, Exercise], count: int, also_graded: set[str], use: str = PRACTICE
) -> Numbers:
    """They are recorded, for assignments that are released later to avoid."""
    stored = (course.store.read("numbers", name) for name in course.store.names("numbers"))
    graded = also_graded | _texts(variants for numbers in stored for variants in numbers.values())
    record, numbers = _practised(course), {}
    for kind, exercise in kinds.items():
        own = replace(exercise, id=kind.rpartition("/")[2])  # borrowed or not, it uses up the same sets
        numbers[kind] = draw_variants(own, f"{course.store.seed()}/{use}", count, graded)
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
