"""Marks out: into the LMS's own sheet, or as a plain table."""

from dataclasses import dataclass
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected, new_person
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, Status, standings
from autograder.lms.grade_column import grade_column, maximum_of
from autograder.lms.matching import match_students
from autograder.lms.outputs import write_export
from autograder.lms.roster import BLACKBOARD, CANVAS, MOODLE, Enrolled, Roster
from autograder.lms.tables import Table, mark_text, new_table, read_mark

HEADINGS = ["student", "name", "status", "total", "out of", "late penalty"]
MOODLE_WARNING = (
    "Moodle silently skips a row that was graded there after this worksheet was downloaded. Fill in a fresh "
    'worksheet, or on uploading tick "Allow updating records that have been modified more recently in Moodle".'
)


def export_table(course: Course, assignment: str, output: Path) -> Summary:
    """A column for each exercise. A blank is never a zero, and the status says which kind of blank it is."""
    blueprint = Blueprint.load(course.store, assignment)
    marked = blueprint.marked()
    rows: list[list[str | float | None]] = [[*HEADINGS, *(blueprint.label(*cell) for cell in marked), "decisions"]]
    with opened(course) as db:
        people = Collected.load(course, assignment).students
        for each in standings(course, db, blueprint):
            total, penalty = (each.total, each.penalty) if each.has_total else (None, None)
            scores = [each.marks[n, slot.grade_id].score if each.has_total else None for n, slot in marked]
            cells = [each.status.value, total, blueprint.max_score, penalty, *scores, "; ".join(each.all_decisions())]
            members = people.get(each.student, new_person()).get("members") or {each.student: each.name}
            rows += [[student, name, *cells] for student, name in members.items()]
        rows = rows if any(row[-1] for row in rows[1:]) else [row[:-1] for row in rows]
        write_export(course, output, new_table(rows, output), lambda old: old.headings[: len(HEADINGS)] == HEADINGS)
    return Summary([f"{assignment}: {len(rows) - 1} students are in {output}"])


@dataclass
class _Total:
    name: str
    mark: float
    held_back: str  # why it is not to be written


def fill_table(
    course: Course, assignment: str, downloaded: Path, output: Path, column_name: str | None, unmarked_as_zero: bool
) -> Summary:
    if output.exists() and output.samefile(downloaded):
        raise CourseError("--output must not be the sheet itself, so that you keep what you downloaded.")
    blueprint, roster = Blueprint.load(course.store, assignment), Roster(downloaded)
    collected, table = Collected.load(course, assignment), roster.table
    column = grade_column(roster, assignment, column_name, _titles_in_download(collected))
    maximum = maximum_of(roster, column)
    scale = maximum / blueprint.max_score if maximum and blueprint.max_score else 1.0
    summary = Summary()
    with opened(course) as db:
        totals = {
            each.student: _Total(each.name, each.total * scale, _held_back(each, unmarked_as_zero))
            for each in standings(course, db, blueprint)
            if each.status is not Status.NOT_SUBMITTED
        }
        people = {student: collected.students.get(student) or new_person(totals[student].name) for student in totals}
        matches = match_students(roster, people, collected.system)
        rows = [(enrolled, totals[student]) for student, found in matches.rows.items() for enrolled in found]
        filled = sum(_fill_row(roster, enrolled, column, total, maximum, summary) for enrolled, total in rows)
        write_export(
            course, output, table.saved_as(output), lambda old: _rest_of(old, column) == _rest_of(table, column)
        )

    for student, doubt in matches.doubts.items():
        total = totals[student]
        summary.problems.append(doubt if total.held_back else f"{doubt}: enter {mark_text(total.mark)} by hand")
    summary.lines.append(f"{assignment}: {filled} marks are in {output}, under {table.header[column]!r}.")
    if not maximum:
        summary.lines.append(f"The sheet gives no maximum, so they are out of {blueprint.max_score:g}, unscaled.")
    elif scale != 1:
        summary.lines.append(f"They are scaled from {blueprint.max_score:g} points to the sheet's {maximum:g}.")
    if others := len(roster.students) - len(rows):
        summary.lines.append(
            f"{others} other students in the sheet are left as they were: not submitted, or unmatched."
        )
    if roster.system == MOODLE:
        summary.notices.append(MOODLE_WARNING)
    return summary


def _fill_row(
    roster: Roster, enrolled: Enrolled, column: int, total: _Total, maximum: float | None, summary: Summary
) -> bool:
    who, before, mark = f"{enrolled.id} {enrolled.name}".strip(), enrolled.row[column], total.mark
    if total.held_back == Status.EXCUSED and roster.system == CANVAS:
        roster.table.set_cell(enrolled.row, column, "EX")
        summary.notices.append(f"Excused: {who}" + (f", who had {before} in the sheet" if before else ""))
        return False
    if held_back := "excused" if before.upper() == "EX" else total.held_back:
        summary.notices.append(f"Left as it was: {who} ({held_back})")
        return False
    if maximum and mark > maximum and roster.system == MOODLE:
        summary.notices.append(f"{who} is capped at {maximum:g}: Moodle would skip {mark:g}")
        mark = maximum
    if before.strip("-") and read_mark(before) != float(mark_text(mark)):
        summary.notices.append(f"Replaced: {who} had {before} in the sheet, and now has {mark_text(mark)}")
    roster.table.set_mark(enrolled.row, column, mark)
    return True


def _held_back(standing: Standing, unmarked_as_zero: bool) -> str:
    if standing.status is Status.EXCUSED:
        return standing.status.value
    if standing.status is Status.NOT_GRADED:
        return f"not graded: {standing.problem}"
    if standing.status is not Status.NOT_YET_MARKED:
        return ""
    cells = standing.result["cells"] if standing.result else {}
    waiting = [(mark, cells[key[0]][key[1]]) for key, mark in standing.marks.items() if mark.score is None]
    if any("doubt" in cell or mark.by_hand is not None for mark, cell in waiting):
        return "a mark is in doubt: see treecourse marking"
    return "" if unmarked_as_zero else standing.status.value


def _titles_in_download(collected: Collected) -> set[str]:
    """Blackboard starts each file's name with the assignment's title."""
    people = collected.students.items() if collected.system == BLACKBOARD else []
    return {person["prefix"].partition(f"_{student}_attempt_")[0] for student, person in people if person["prefix"]}


def _rest_of(table: Table, column: int) -> list[list[str]]:
    return [
        [row[place] for place in range(len(table.headings)) if place != column] for row in [table.header, *table.rows]
    ]
