"""Looking for solutions and hidden tests that would reach students."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from nbformat import NotebookNode
from nbgrader import preprocessors, utils

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, decoded
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.lesson_layout import grade_id

Markers = dict[str, tuple[str, str]]  # the opening and closing words of each kind of region
Alarm = tuple[str, str]  # a name by which the instructor can call it false, and what was found
TELLING_LENGTH = 60  # a shorter solution, such as "return 0", may well stand elsewhere by chance
BELONGS_IN = {"solution": utils.is_solution, "hidden test": utils.is_grade, "mark scheme": utils.is_task}


def markers_of(course: Course) -> Markers:
    solutions = preprocessors.ClearSolutions(config=course.config)
    tests = preprocessors.ClearHiddenTests(config=course.config)
    schemes = preprocessors.ClearMarkScheme(config=course.config)
    return {
        "solution": (solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
        "hidden test": (tests.begin_test_delimeter, tests.end_test_delimeter),
        "mark scheme": (schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
    }


def refuse_leaks(course: Course, assignment: str, alarms: Iterator[Alarm]) -> None:
    for place, message in alarms:
        if (name := f"{assignment}: {place}") not in course.settings.false_alarms:
            raise CourseError(f"{message}. If students may see it, add {name!r} to c.TreeCourse.false_alarms")


def marker_alarms(notebook: NotebookNode, markers: Markers) -> Iterator[Alarm]:
    """nbgrader releases a region whose opening marker is misspelt. Markers that cannot work at all are an error."""
    exact = [marker for pair in markers.values() for marker in pair]
    for number, cell in enumerate(notebook.cells, start=1):
        name = f"cell {grade_id(cell) or number}"
        lines = cell.source.split("\n")
        for line in lines:
            if not any(marker in line for marker in exact) and (meant := _near_marker(line, exact)):
                yield line.strip(), f"{name} has {line.strip()!r}, which looks like a misspelt {meant}"
        for kind, pair in markers.items():
            found = [marker for line in lines for marker in pair if marker in line]
            if found != [*pair] * (len(found) // 2):
                raise CourseError(f"{name} has a {kind} whose {pair[0]} and {pair[1]} do not pair up")
            if found and not BELONGS_IN[kind](cell):
                raise CourseError(f"{name} has a {kind}, but is not the kind of nbgrader cell that may hold one")


def _near_marker(line: str, markers: list[str]) -> str:
    if not re.match(r"\s*[#=]", line) or len(line) > 60:
        return ""
    first, *rest = re.findall(r"[A-Z]+", line.upper()) or [""]
    for marker in markers:
        verb, _, noun = marker.upper().partition(" ")
        same_verb = _likeness(first, verb) > 0.7 or (first, verb) in (("START", "BEGIN"), ("STOP", "END"))
        if (same_verb and _likeness("".join(rest), noun.replace(" ", "")) > 0.75) or first == verb + noun.replace(
            " ", ""
        ):
            return marker
    return ""


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b).ratio()


def copy_alarms(blueprint: Blueprint, files: Files, markers: Markers) -> Iterator[Alarm]:
    """A solution can also leak through a forgotten copy of its cell, or a file beside the notebook."""
    handed_out = {f"file {name}": decoded(data)[0] for name, data in files.items()}
    for place, text in handed_out.items():
        if marker := next((marker for pair in markers.values() for marker in pair if marker in text), None):
            yield place, f"{place} holds {marker}, and would be handed out as it is"
    for notebook, slots in blueprint.notebooks.items():
        handed_out |= {f"cell {s.grade_id or n} of {notebook}": s.released for n, s in enumerate(slots, start=1)}
    handed_out = {place: "".join(text.split()) for place, text in handed_out.items()}

    for _, slot in blueprint.slots():
        public = {line.strip() for line in slot.released.split("\n")}
        lines = (line.strip() for line in slot.model.split("\n"))
        secret = "".join("".join(line.split()) for line in lines if line not in public and "HIDDEN TESTS" not in line)
        if len(secret) >= TELLING_LENGTH:
            for place, text in handed_out.items():
                if secret in text:
                    message = f"what cell {slot.grade_id} keeps from students also stands in {place}"
                    yield f"{slot.grade_id} in {place}", message
