"""Trying new content on a course's own numbers, before an upgrade takes it."""

import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.student_copy import read_master
from course_lib.answers.descriptions import build_form, describe_form
from course_lib.answers.form import Form, Match
from course_lib.checking.sheet import CaseSheet, Known, Sheet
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
                sheet = build_sheet(
                    exercise, seed, numbers.get(name) if is_drawn(exercise) else None, course.settings.tolerance
                )
                if not _marks_alike(sheet, handed_out):
                    return f"{assignment} has been handed out, and the marks for {name} could change"
    except (CourseError, DeclarationError) as error:
        return f"{assignment} would not load ({error})"
    return ""


def _marked_cells(masters: list[NotebookNode]) -> list[tuple[str, Any]]:
    marks = (cell.metadata.get("nbgrader", {}) for master in masters for cell in master.cells)
    return sorted((each["grade_id"], each.get("points")) for each in marks if each.get("grade") or each.get("solution"))


def _marks_alike(new: Sheet, old: Sheet) -> bool:
    """Its wording and its mistakes' names may differ."""
    if json.dumps(_what_is_asked(new)) != json.dumps(_what_is_asked(old)):
        return False
    for part in old["parts"]:
        form = build_form(part["form"])
        for ours, theirs in zip(_known(new, part["name"]), _known(old, part["name"]), strict=True):
            if [bool(mistake) for _, mistake in ours] != [bool(mistake) for _, mistake in theirs]:
                return False
            for (value, _), (before, _) in zip(json.loads(json.dumps(ours)), theirs, strict=True):
                if value != before and not _is_same(form, value, before):
                    return False
    return True


def _is_same(form: Form, value: Any, before: Any) -> bool:
    """Up to the last digits, which another order of arithmetic can change."""
    try:
        return form.match(value, before) is Match.SAME
    except (LookupError, TypeError, ValueError):  # this form keeps more than a reading of a value
        return False


def _cases(sheet: Sheet) -> list[CaseSheet]:
    return [*sheet["function"]["examples"], *sheet["function"]["hidden"]] if "function" in sheet else []


def _what_is_asked(sheet: Sheet) -> list[Any]:
    return [
        [[part["name"], describe_form(build_form(part["form"]))] for part in sheet["parts"]],
        [[variant["given"], variant.get("follows")] for variant in sheet["variants"]],
        [[case["kind"], case["arguments"]] for case in _cases(sheet)],
        sheet["function"]["tools"] if "function" in sheet else None,
    ]


def _known(sheet: Sheet, part: str) -> list[Known]:
    """A value's mistakes bear on which roundings are accepted. A function's bear only on its diagnosis."""
    rights: list[Known] = [
        [(value, mistake) for value, mistake in case["known"] if not mistake] for case in _cases(sheet)
    ]
    return rights or [variant["known"][part] for variant in sheet["variants"]]
