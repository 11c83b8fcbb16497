"""Routing nbgrader's own commands and Formgrader's buttons through the same steps as `treecourse`.

A converter builds its exporter just before it starts work. Ours takes that moment to replace the work,
because nbgrader would otherwise delete the last release, or record a zero, before reading any notebook.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_file
from autograder.outcome import Summary


def configure(c: Config, root: Path) -> None:
    """For nbgrader_config.py to call first. Anything that it sets afterwards wins."""
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "tree-course"
    c.Exchange.root = str(root / "exchange")
    (root / "exchange").mkdir(exist_ok=True)
    for converter in ("GenerateAssignment", "Autograde", "GenerateFeedback"):
        c[converter].exporter_class = "autograder.hooks.Takeover"
    c.ExportApp.plugin_class = "autograder.hooks.CsvExport"


class Takeover(NotebookExporter):
    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        parent.convert_notebooks = lambda: _convert(parent)


def _convert(converter: Any) -> None:
    course = Course(converter.coursedir, converter.config)
    problems = []
    try:
        for assignment in course.assignments(converter.coursedir.assignment_id):
            summary = _step_for(converter, course)(assignment)
            for log, lines in ((converter.log.info, summary.lines), (converter.log.warning, summary.notices)):
                for line in lines:
                    log("%s", line)
            problems += summary.problems
    except CourseError as error:
        problems.append(str(error))
    for problem in problems:
        converter.log.error("%s", problem)
    if problems:
        raise NbGraderException("\n".join(problems))


def _step_for(converter: Any, course: Course) -> Callable[[str], Summary]:
    # Imported here, because every nbgrader command and JupyterLab itself load this module.
    from autograder.grade.coordinator import grade
    from autograder.pages.feedback import write_feedback
    from autograder.release.releasing import release

    students = converter.coursedir.student_id or "*"
    if isinstance(converter, Autograde):
        return lambda assignment: grade(course, assignment, force=converter.force, only=students)
    if isinstance(converter, GenerateAssignment):
        return lambda assignment: release(course, assignment)
    return lambda assignment: write_feedback(course, assignment, only=students)


class CsvExport(ExportPlugin):
    """nbgrader's columns, but quoted, with current late penalties, and with a status in place of a false zero."""

    def export(self, gradebook: Any) -> None:
        from autograder.gradebook.connection import opened
        from autograder.gradebook.marks import standings
        from autograder.lms.tables import new_table

        course = Course(self.parent.coursedir, self.config)
        people = {each.id: [each.last_name, each.first_name, each.email] for each in gradebook.students}
        due_dates = {each.name: each.duedate for each in gradebook.assignments}
        gradebook.db.rollback()  # or this connection's read would block our own
        rows: list[list[Any]] = [
            ["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email", "raw_score",
             "late_submission_penalty", "score", "max_score", "status"]
        ]  # fmt: skip
        with opened(course) as db:
            for assignment, due in due_dates.items():
                if not (_chosen(assignment, self.assignment) and course.store.has("blueprints", assignment)):
                    continue
                blueprint = Blueprint.load(course.store, assignment)
                for each in standings(course, db, blueprint):
                    if _chosen(each.student, self.student):
                        scores = [each.score(), each.penalty, each.total] if each.marks else [None] * 3
                        times = [str(time or "") for time in (due, each.timestamp)]
                        person = people.get(each.student, [None] * 3)
                        rows.append(
                            [assignment, *times, each.student, *person, *scores, blueprint.max_score, each.status]
                        )
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        write_file(Path(self.to or "grades.csv"), new_table(rows, encoding="utf-8"))


def _chosen(name: str, wanted: list[Any]) -> bool:
    return not wanted or name in map(str, wanted)
