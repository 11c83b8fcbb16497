"""Trying new content on a course's own numbers, before an upgrade takes it."""

import math
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.student_copy import read_master
from course_lib.checking.sheet import Sheet
from course_lib.exercises.authoring.bank import USED, Bank
from course_lib.exercises.authoring.declaration import DeclarationError, is_drawn
from course_lib.exercises.authoring.sheets import build_sheet


def obstacle_to(course: Course, assignment: str, content: Path) -> str:
    """Why the assignment cannot go on with what is laid out in `content`. Empty if it can."""
    bank, paths = Bank(content), sorted((content / "source" / assignment).glob("[!.]*.ipynb"))
    text = "".join(path.read_text("utf-8-sig") for path in paths)
    try:
        declared = (
            {each.id: each for each in bank.for_master(assignment, text)} if bank.serves(assignment, text) else {}
        )
        if missing := set(USED.findall(text)) - declared.keys():
            return f"{assignment} would lose the exercise {min(missing)}"
        if not course.store.has("blueprints", assignment):
            return ""
        if _marked_cells(list(map(read_master, paths))) != _marked_cells(
            list(map(read_master, course.masters(assignment)))
        ):
            return f"{assignment} has been handed out, and its cells or points would change"
        numbers, seed = course.store.read("numbers", assignment, {}), f"{course.store.seed()}/{assignment}"
        for name, handed_out in Blueprint.load(course.store, assignment).sheets.items():
            if exercise := declared.get(name):
                sheet = build_sheet(exercise, seed, numbers.get(name) if is_drawn(exercise) else None)
                if not _alike(_what_marks_rest_on(sheet), _what_marks_rest_on(handed_out)):
                    return f"{assignment} has been handed out, and the marks for {name} could change"
    except (CourseError, DeclarationError) as error:
        return f"{assignment} would not load ({error})"
    return ""


def _marked_cells(masters: list[NotebookNode]) -> list[tuple[str, Any]]:
    marks = (cell.metadata.get("nbgrader", {}) for master in masters for cell in master.cells)
    return sorted((each["grade_id"], each.get("points")) for each in marks if each.get("grade") or each.get("solution"))


def _what_marks_rest_on(sheet: Sheet) -> list[Any]:
    """Not its wording, nor its mistakes' names."""
    function = sheet.get("function")
    cases = [*function["examples"], *function["hidden"]] if function else []
    knowns = [known for variant in sheet["variants"] for known in variant.get("known", {}).values()]
    return [
        [[part["name"], part["form"]] for part in sheet["parts"]],
        [variant["given"] for variant in sheet["variants"]],
        [[[reading, bool(mistake)] for reading, mistake in known] for known in knowns],
        [[case["kind"], case["arguments"], [r for r, mistake in case["known"] if not mistake]] for case in cases],
        function and function["tools"],
    ]


def _alike(new: Any, old: Any) -> bool:
    if isinstance(new, int | float) and isinstance(old, int | float):
        return math.isclose(new, old, rel_tol=1e-9, abs_tol=1e-12) or (math.isnan(new) and math.isnan(old))
    if isinstance(new, list | tuple) and isinstance(old, list | tuple):
        return len(new) == len(old) and all(map(_alike, new, old))
    if isinstance(new, dict) and isinstance(old, dict):
        return new.keys() == old.keys() and all(_alike(new[key], old[key]) for key in new)
    return bool(new == old)
