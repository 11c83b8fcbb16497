"""Taking back the marks and comments that markers have put into their sheets."""

from pathlib import Path

from sqlalchemy import update
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.gradebook.backups import back_up_today
from autograder.gradebook.connection import opened
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.marks import Standing, standings
from autograder.gradebook.tables import COMMENTS, GRADES
from autograder.lms.tables import FORMULA_STARTS, Table, read_mark, read_table
from autograder.pages.markers import progress_of_markers
from autograder.pages.marking import reference_of


def take_back(course: Course, assignment: str, paths: list[Path], overwrite: bool) -> Summary:
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    questions = blueprint.marked()
    with opened(course) as db:
        answers = {
            reference_of(standing, notebook, slot): _Answer(blueprint, standing, notebook, slot)
            for standing in standings(course, db, blueprint)
            for notebook, slot in (questions if standing.marks else [])
            if slot.by_hand or _is_or_was_for_a_person(standing, notebook, slot)
        }
        for path in paths:
            try:
                table = read_table(
                    path, lambda row: {"mark", "reference"} <= set(row), "the columns mark and reference"
                )
            except CourseError as error:
                summary.problems.append(str(error))
                continue
            taken = _take_table(db, table, answers, overwrite, summary.problems)
            summary.lines.append(f"{path.name}: {taken} answers marked.")
        record_penalties(course, db, assignment)
        db.commit()
        back_up_today(course)
        summary.lines += progress_of_markers(db, assignment)
    summary.problems = list(dict.fromkeys(summary.problems))
    return summary


def _is_or_was_for_a_person(standing: Standing, notebook: str, slot: Slot) -> bool:
    mark = standing.marks[notebook, slot.grade_id]
    return mark.score is None or mark.by_hand is not None


class _Answer:
    def __init__(self, blueprint: Blueprint, standing: Standing, notebook: str, slot: Slot) -> None:
        slots = blueprint.notebooks[notebook]
        upwards = (standing.comments.get((notebook, above.grade_id)) for above in slots[slots.index(slot) :: -1])
        mark, comment = standing.marks[notebook, slot.grade_id], next(filter(None, upwards), None)  # a test has none
        self.student, self.points, self.grade_row = standing.student, slot.points or 0, mark.row
        self.mark = None if mark.score is None else mark.by_hand  # a mark that is queried is no clash
        self.comment_row = comment.id if comment else None
        self.comment: str = (comment.manual_comment or "") if comment else ""


def _take_table(db: Session, table: Table, answers: dict[str, _Answer], overwrite: bool, problems: list[str]) -> int:
    taken = 0
    references = [(row, each) for row in table.rows for each in row[table.column("reference")].lower().split() or [""]]
    for row, reference in references:  # identical answers may share a row
        text, comment = row[table.column("mark")], row[table.column("comment")]
        comment = comment[1:] if comment.startswith("'") and comment[1:].startswith(FORMULA_STARTS) else comment
        answer, mark = answers.get(reference), read_mark(text)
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
