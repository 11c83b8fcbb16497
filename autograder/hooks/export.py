"""`nbgrader export`: its own columns, quoted, with current late penalties and a status in place of a false zero."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.plugins import ExportPlugin
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import NOT_OURS, Status, standings
from autograder.lms.outputs import write_export
from autograder.lms.tables import new_table

HEADINGS = [
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email", "raw_score",
    "late_submission_penalty", "score", "max_score", "status",
]  # fmt: skip
BY_STOCK = "graded by stock nbgrader"
NO_SCORES = [None] * 3
Row = tuple[str, Any, list[Any], str]  # the student, when they handed in, the three scores, and the status


class CsvExport(ExportPlugin):
    def export(self, gradebook: Any) -> None:
        path = Path(self.to or "grades.csv")
        rows: list[list[Any]] = [HEADINGS]
        try:
            course = Course(self.parent.coursedir, self.config)
            with opened(course) as db:
                people = {each.id: [each.last_name, each.first_name, each.email] for each in db.query(api.Student)}
                for assignment in db.query(api.Assignment).order_by(api.Assignment.duedate, api.Assignment.name):
                    if _chosen(assignment.name, self.assignment):
                        for student, time, scores, status in _marks(course, db, assignment, list(people)):
                            if _chosen(student, self.student):
                                times = [str(each or "") for each in (assignment.duedate, time)]
                                person = [student, *people.get(student, [None] * 3)]
                                rows.append([assignment.name, *times, *person, *scores, assignment.max_score, status])
                self.log.info("Exporting grades to %s", path)
                write_export(
                    course, path, new_table(rows, path, "utf-8"), lambda old: old.header.cells[:4] == HEADINGS[:4]
                )
        except CourseError as error:
            self.parent.fail("%s", error)


def _marks(course: Course, db: Session, assignment: Any, students: list[str]) -> Iterator[Row]:
    """Stock nbgrader's marks are kept, and named as its own. On a lesson they mean nothing: it cannot judge a check."""
    submissions = {submission.student_id: submission for submission in assignment.submissions}
    if not course.store.has("blueprints", assignment.name):
        for student in students:
            yield (
                _by_stock(submissions[student])
                if student in submissions
                else (student, None, NO_SCORES, Status.NOT_SUBMITTED)
            )
        return
    blueprint = Blueprint.load(course.store, assignment.name)
    for each in standings(course, db, blueprint):
        if each.problem == NOT_OURS and not blueprint.sheets:
            yield _by_stock(submissions[each.student])
        else:
            yield (
                each.student,
                each.timestamp,
                [each.score(), each.penalty, each.total] if each.has_total else NO_SCORES,
                each.status,
            )


def _by_stock(submission: Any) -> Row:
    score, penalty = submission.score, submission.late_submission_penalty
    return submission.student_id, submission.timestamp, [score, penalty, max(0.0, score - penalty)], BY_STOCK


def _chosen(name: str, wanted: list[Any]) -> bool:
    return not wanted or name in map(str, wanted)
