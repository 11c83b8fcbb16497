"""Routing nbgrader's converters, and so Formgrader's buttons, through the same code as `treecourse`.

A converter builds its exporter just before it starts work. Ours takes that moment to replace the work,
because nbgrader would otherwise delete the last release, or record a zero, before reading any notebook.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary
from autograder.course.config_files import own_config

if TYPE_CHECKING:  # the rest is imported late, so that a course which leaves Tree Course out needs none of it
    from autograder.course.folder import Course


class Takeover(NotebookExporter):
    def __new__(cls, parent: Any, **options: Any) -> Any:
        if _is_meant_to_be_stock(parent):
            return parent.trait_defaults("exporter_class")(parent=parent, **options)
        return super().__new__(cls, parent=parent, **options)

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        parent.convert_notebooks = lambda: _convert(parent)


def _is_meant_to_be_stock(converter: Any) -> bool:
    """True if the course's settings load well, and leave Tree Course out. Settings that fail to load are refused."""
    if converter.config.TreeCourse.get("is_configured"):
        return False
    try:
        if own_config(Path(converter.coursedir.root)).TreeCourse.get("is_configured"):
            raise CourseError("nbgrader did not load this course's nbgrader_config.py.")
    except CourseError as error:
        converter.log.error("%s Nothing was done.", error)
        raise NbGraderException(str(error)) from error
    return True


def _convert(converter: Any) -> None:
    from autograder.course.folder import Course
    from autograder.course.privacy import open_installation

    problems = []
    try:
        course = Course(converter.coursedir, converter.config)
        for assignment in course.assignments(converter.coursedir.assignment_id):
            summary = _action_for(converter, course)(assignment)
            for log, lines in ((converter.log.info, summary.lines), (converter.log.warning, summary.notices)):
                for line in lines:
                    log("%s", line)
            problems += summary.problems
        for notice in open_installation() if isinstance(converter, GenerateAssignment) else []:
            converter.log.warning("%s", notice)
    except CourseError as error:
        problems.append(str(error))
    for problem in problems:
        converter.log.error("%s", problem)
    if problems:
        raise NbGraderException("\n".join(problems))


def _action_for(converter: Any, course: "Course") -> Callable[[str], Summary]:
    from autograder.grade.coordinator import grade
    from autograder.pages.feedback import write_feedback
    from autograder.release.releasing import release

    students = converter.coursedir.student_id or "*"
    if isinstance(converter, Autograde):
        return lambda assignment: grade(course, assignment, force=converter.force, only=students)
    if isinstance(converter, GenerateAssignment):
        return lambda assignment: release(course, assignment, verb="generated", force=converter.force)
    return lambda assignment: write_feedback(course, assignment, only=students)
