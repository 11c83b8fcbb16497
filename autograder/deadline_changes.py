"""Setting a due date and giving an extension. Penalties follow at once."""

from datetime import timedelta

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import extend, local_text, read_moment
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.structure import find_assignment
from autograder.outcome import Summary


def set_due_date(course: Course, assignment: str, when: str | None) -> Summary:
    with opened(course) as db:
        row = find_assignment(db, assignment)
        if when and when.casefold() == "none":
            row.duedate = None
            for submission in row.submissions:  # nbgrader fails on an extension without a due date
                submission.extension = None
        elif when:
            row.duedate = read_moment(course, when)
        db.flush()
        record_penalties(course, db, assignment)
        return Summary([f"{assignment} is due {local_text(course, row.duedate)}." if row.duedate else "No due date."])


def give_extension(course: Course, assignment: str, student: str, days: float | None, until: str | None) -> Summary:
    with opened(course) as db:
        if (due := find_assignment(db, assignment).duedate) is None:
            raise CourseError(f"{assignment} has no due date to extend. Set one: treecourse due {assignment} WHEN")
        extra = read_moment(course, until) - due if until else timedelta(days=days or 0)
        if extra < timedelta():
            raise CourseError(f"That is before the due date, {local_text(course, due)}.")
        summary = Summary([f"{student} has until {local_text(course, due + extra)}."])
        if not extend(course, db, assignment, student, extra):
            summary.notices.append(f"No one graded submission matches {student!r} yet. The extension waits for it.")
        record_penalties(course, db, assignment)
    return summary
