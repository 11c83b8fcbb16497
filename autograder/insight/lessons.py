"""Where the lessons teach an exercise or a mistake, and a fresh example with which to teach it again."""

import contextlib
import functools
import os
import re
from dataclasses import dataclass
from urllib.parse import quote

from autograder.basics.errors import CourseError
from autograder.compose.catalogue import OWN_NUMBERS, Entry, entries_of
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.numbers import example_numbers
from course_lib.checking.sheet import VariantSheet
from course_lib.exercises import SECTIONS_OF_EXERCISES
from course_lib.exercises.authoring.declaration import DeclarationError, Exercise
from course_lib.exercises.authoring.sheets import build_sheet


@dataclass
class Reteaching:
    section: str
    link: str  # from reports/
    example: VariantSheet | None


def taught_as(blueprint: Blueprint, exercise: str) -> str:
    """Its full id. For an exam question, that of the lesson's exercise to which it sends students back."""
    if revise := blueprint.sheets[exercise].get("revise"):
        return f"{revise['lesson']}/{revise['practice']}"
    return exercise if "/" in exercise else f"{blueprint.assignment}/{exercise}"


class Lessons:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.entries = functools.cache(self._entries)

    def topic(self, full_id: str) -> tuple[str, str]:
        """The lesson, and the topic within it."""
        lesson = full_id.rpartition("/")[0]
        return lesson, next((entry.topic for entry in self.entries(lesson) if entry.id == full_id), "")

    def reteaching(self, full_id: str, mistake: str, with_example: bool) -> Reteaching | None:
        lesson, topic = self.topic(full_id)
        with_mistake = [entry for entry in self.entries(lesson) if mistake in _mistakes(entry)]
        on_topic = [entry for entry in self.entries(lesson) if entry.topic == topic]
        related = [*(entry for entry in with_mistake if entry in on_topic), *with_mistake, *on_topic]
        headings = list(filter(None, map(_section, related)))
        if not headings:
            return None
        section = next((each for each in headings if not re.search(SECTIONS_OF_EXERCISES, each)), headings[0])
        link = quote(os.path.relpath(self.course.masters(lesson)[0], self.course.root / "reports"))
        drawn = next((entry for entry in related if entry.kind == OWN_NUMBERS), None)
        example = self._example(drawn) if drawn and with_example else None
        return Reteaching(f"{lesson}, {section.rstrip(' ◇')}", f"{link}#{quote(section.replace(' ', '-'))}", example)

    def _entries(self, lesson: str) -> list[Entry]:
        with contextlib.suppress(CourseError):  # a report must not depend on a master that is being edited
            return entries_of(self.course, lesson)
        return []

    def _example(self, entry: Entry) -> VariantSheet | None:
        assert isinstance(entry.exercise, Exercise)
        with contextlib.suppress(DeclarationError):
            return build_sheet(entry.exercise, "", example_numbers(self.course, entry.id, entry.exercise))["variants"][
                0
            ]
        return None


def _mistakes(entry: Entry) -> set[str]:
    owners = entry.exercise.parts if isinstance(entry.exercise, Exercise) else [entry.exercise]
    return {mistake.name for owner in owners for mistake in owner.mistakes}


def _section(entry: Entry) -> str:
    text = "\n".join(cell.source for cell in entry.cells_above if cell.cell_type == "markdown")
    return ["", *re.findall(r"(?m)^## (.+)", text)][-1]
