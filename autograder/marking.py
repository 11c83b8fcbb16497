"""Written answers go out to markers as a sheet for each question, and come back with marks and comments."""

from pathlib import Path
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from autograder.blueprint import Blueprint, Slot
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import digest, write_file
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, refresh_penalties, standings
from autograder.gradebook.recording import COMMENTS, GRADES
from autograder.lms.tables import FORMULA_STARTS, Table, new_table, read_mark, read_table
from autograder.outcome import Summary

HEADINGS = ["student", "answer", "mark", "out of", "comment", "marking scheme", "reference"]
MAX_CELL = 32_000  # what a spreadsheet's cell can hold


def send_out(course: Course, assignment: str) -> Summary:
    blueprint = Blueprint.load(course.store, assignment)
    questions = [(notebook, slot) for notebook, slot in blueprint.marked() if slot.by_hand]
    if not questions:
        raise CourseError(f"{assignment} has nothing to mark by hand.")
    sheets: list[list[list[Any]]] = [[] for _ in questions]
    with opened(course) as db:
        for standing in standings(course, db, blueprint):
            for (notebook, slot), rows in zip(questions, sheets, strict=True):
                if standing.marks and standing.marks[notebook, slot.grade_id].score is None:
                    scheme = "" if rows else f"{blueprint.question_of(notebook, slot)}\n\n{slot.model}"
                    answer, reference = _answer(standing, notebook, slot), _reference(standing, notebook, slot)
                    rows.append([standing.student, answer[:MAX_CELL], None, slot.points, None, scheme, reference])

    summary = Summary()
    for question, rows in zip(questions, sheets, strict=True):
        data, label = new_table([HEADINGS, *rows]), blueprint.label(*question)
        path, copy = course.root / "marking" / assignment / f"{label}.csv", 1
        while path.exists() and path.read_bytes() != data:  # it may hold a marker's work
            path, copy = path.with_name(f"{label}-{copy + 1}.csv"), copy + 1
        if rows:
            write_file(path, data)
        summary.lines.append(f"{len(rows)} answers to mark: {path}" if rows else f"{label} has nothing left to mark.")
    return summary


def take_back(course: Course, assignment: str, paths: list[Path], overwrite: bool) -> Summary:
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    questions = [(notebook, slot) for notebook, slot in blueprint.marked() if slot.by_hand]
    with opened(course) as db:
        answers = {
            _reference(standing, notebook, slot): _Answer(standing, notebook, slot)
            for standing in standings(course, db, blueprint)
            for notebook, slot in (questions if standing.marks else [])
        }
        for path in paths:
            try:
                table = read_table(
                    path, lambda row: {"mark", "reference"} <= set(row), "the columns mark and reference"
                )
            except CourseError as error:
                summary.problems.append(str(error))
                continue
            taken = _take_sheet(db, table, answers, overwrite, summary.problems)
            summary.lines.append(f"{path.name}: {taken} answers marked.")
        refresh_penalties(course, db, blueprint)
    return summary


class _Answer:
    def __init__(self, standing: Standing, notebook: str, slot: Slot) -> None:
        mark, comment = standing.marks[notebook, slot.grade_id], standing.comments.get((notebook, slot.grade_id))
        self.student, self.points, self.grade_row = standing.student, slot.points or 0, mark.row
        self.mark = None if mark.score is None else mark.by_hand  # a mark that is queried is no clash
        self.comment_row = comment.id if comment else None
        self.comment: str = (comment.manual_comment or "") if comment else ""


def _take_sheet(db: Session, table: Table, answers: dict[str, _Answer], overwrite: bool, problems: list[str]) -> int:
    taken = 0
    for row in table.rows:
        text, comment = row[table.column("mark")], row[table.column("comment")]
        comment = comment[1:] if comment.startswith("'") and comment[1:].startswith(FORMULA_STARTS) else comment
        answer, mark = answers.get(row[table.column("reference")].lower()), read_mark(text)
        where = f"{table.name}, line {row.line}"
        if not (text or comment):
            continue
        if answer is None:
            problems.append(
                f"{where}: no graded answer has this reference. It has changed, or is another assignment's."
            )
        elif text and (mark is None or mark > answer.points):
            problems.append(f"{where}: {text!r} is not a mark from 0 to {answer.points:g}.")
        elif not overwrite and text and answer.mark not in (None, mark):
            problems.append(
                f"{where}: {answer.student} already has {answer.mark:g}, not {text}. To replace: --overwrite"
            )
        elif not overwrite and comment and answer.mark is not None and answer.comment not in ("", comment):
            problems.append(
                f"{where}: {answer.student} already has the comment {answer.comment!r}. To replace: --overwrite"
            )
        else:
            if text:
                answer.mark, taken = mark, taken + 1
                db.execute(
                    update(GRADES).filter_by(id=answer.grade_row).values(manual_score=mark, needs_manual_grade=False)
                )
            if comment:
                answer.comment = comment
                db.execute(update(COMMENTS).filter_by(id=answer.comment_row).values(manual_comment=comment))
    return taken


def _answer(standing: Standing, notebook: str, slot: Slot) -> str:
    cell = standing.result["cells"][notebook][slot.grade_id] if standing.result else {}
    return (
        cell.get("answer", "") if cell.get("answer") and not cell.get("blank") else "(See the notebook in Formgrader.)"
    )


def _reference(standing: Standing, notebook: str, slot: Slot) -> str:
    """Ties a row to one student's very words, whatever a spreadsheet does to the other columns."""
    row = standing.marks[notebook, slot.grade_id].row
    return "ref-" + digest({}, row, _answer(standing, notebook, slot))[:12]
