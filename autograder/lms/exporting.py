"""Marks out: into the LMS's own sheet, or as a plain table."""

import re
from collections.abc import Iterable
from pathlib import Path

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_file
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, Status, standings
from autograder.lms.grade_column import grade_column, maximum_of
from autograder.lms.record import Collected
from autograder.lms.roster import MOODLE, Roster, match_students
from autograder.lms.tables import mark_text, new_table
from autograder.outcome import Summary


def export_table(course: Course, assignment: str, output: Path) -> Summary:
    """A column for each exercise. A blank is never a zero, and the status says which kind of blank it is."""
    blueprint = Blueprint.load(course.store, assignment)
    marked = blueprint.marked()
    rows: list[Iterable[str | float | None]] = [
        ["student", "name", "status", "total", "out of", "late penalty", *(blueprint.label(*cell) for cell in marked)]
    ]
    with opened(course) as db:
        for each in standings(course, db, blueprint):
            totals = (
                [each.total, blueprint.max_score, each.penalty] if each.marks else [None, blueprint.max_score, None]
            )
            scores = [each.marks[n, slot.grade_id].score if each.marks else None for n, slot in marked]
            rows.append([each.student, each.name, each.status.value, *totals, *scores])
    write_file(output, new_table(rows))
    return Summary([f"{assignment}: {len(rows) - 1} students are in {output}"])


def fill_sheet(
    course: Course, assignment: str, sheet: Path, output: Path, column_name: str | None, unmarked_as_zero: bool
) -> Summary:
    if output.resolve() == sheet.resolve():
        raise CourseError("--output must not be the sheet itself, so that you keep what you downloaded.")
    blueprint, roster = Blueprint.load(course.store, assignment), Roster(sheet)
    column = grade_column(roster, assignment, column_name)
    maximum = maximum_of(roster, column)
    scale = maximum / blueprint.max_score if maximum and blueprint.max_score else 1.0
    with opened(course) as db:
        everyone = {
            each.student: (each.name, each.total, _held_back(each, unmarked_as_zero))
            for each in standings(course, db, blueprint)
            if each.status is not Status.NOT_SUBMITTED
        }
    names = {student: name for student, (name, _, _) in everyone.items()}
    rows, doubts = match_students(roster, names, Collected.load(course, assignment).system)

    summary, filled, comma = Summary(), 0, _uses_decimal_comma(roster)
    for student, enrolled in rows.items():
        name, total, held_back = everyone[student]
        if enrolled.row[column].upper() == "EX":
            held_back = "excused"
        if held_back:
            summary.notices.append(f"Left as it was: {student} {name} ({held_back})")
            continue
        mark = total * scale
        if maximum and mark > maximum and roster.system == MOODLE:
            summary.notices.append(f"{student} {name} is capped at {maximum:g}: Moodle would skip {mark:g}")
            mark = maximum
        roster.table.set(enrolled.row, column, mark_text(mark).replace(".", "," if comma else "."))
        filled += 1
    summary.problems += [f"{doubt}: enter {mark_text(everyone[s][1] * scale)} by hand" if not everyone[s][2] else doubt
                         for s, doubt in doubts.items()]  # fmt: skip
    write_file(output, roster.table.to_bytes())
    summary.lines.append(f"{assignment}: {filled} marks are in {output}, under {roster.table.header[column]!r}.")
    if scale != 1:
        summary.lines.append(f"They are scaled from {blueprint.max_score:g} points to the sheet's {maximum:g}.")
    if others := len(roster.students) - len(rows):
        summary.lines.append(
            f"{others} other students in the sheet are left as they were: not submitted, or unmatched."
        )
    return summary


def _held_back(standing: Standing, unmarked_as_zero: bool) -> str:
    if standing.status is Status.NOT_GRADED:
        return f"not graded: {standing.problem}"
    return standing.status.value if standing.status is Status.NOT_YET_MARKED and not unmarked_as_zero else ""


def _uses_decimal_comma(roster: Roster) -> bool:
    """As the sheet's own numbers do; if it has none, as its separator suggests."""
    marks = [
        m[1] for row in roster.table.rows for cell in row.cells if (m := re.fullmatch(r"\s*\d+([.,])\d{1,2}\s*", cell))
    ]
    return marks.count(",") > marks.count(".") if marks else roster.table.delimiter == ";"
