"""Due dates and extensions. Times in the gradebook are UTC, as nbgrader has them."""

import re
from datetime import UTC, datetime, timedelta

from dateutil import parser
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.structure import find_assignment
from autograder.gradebook.tables import SUBMISSIONS, WAITING_EXTENSIONS
from autograder.lms.record import Collected
from autograder.lms.roster import plain_name


def to_utc(course: Course, moment: datetime) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or course.timezone).astimezone(UTC).replace(tzinfo=None)


def local_text(course: Course, moment: datetime) -> str:
    return f"{moment.replace(tzinfo=UTC).astimezone(course.timezone):%a %d %b %Y, %H:%M} {course.settings.timezone}"


def read_moment(course: Course, text: str) -> datetime:
    """A date without a time means the end of that day, and a time without seconds the end of that minute."""
    try:
        readings = {
            parser.parse(text, dayfirst=day_first, default=default).date()
            for day_first in ([False] if re.match(r"\s*\d{4}", text) else [False, True])
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        }
        moment = parser.parse(text, default=datetime(2000, 1, 1, 0, 0, 59))
        has_time = moment == parser.parse(text, default=datetime(2000, 1, 1, 1, 0, 59))
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        raise CourseError(f'{text!r} is not one definite date. Write it like "2027-03-04 17:00".')
    return to_utc(course, moment if has_time else moment.replace(hour=23, minute=59))


def extend(course: Course, db: Session, assignment: str, student: str, extra: timedelta) -> bool:
    """Returns whether the student is known yet. If not, the extension waits for their submission."""
    key = {"assignment": assignment, "student": student}
    db.execute(delete(WAITING_EXTENSIONS).filter_by(**key))
    db.execute(insert(WAITING_EXTENSIONS).values(**key, extension=extra))
    return student not in apply_extensions(course, db, assignment)


def apply_extensions(course: Course, db: Session, assignment: str) -> list[str]:
    """Hands each waiting extension to its submission, and returns the names that still wait."""
    waiting = db.execute(select(WAITING_EXTENSIONS).filter_by(assignment=assignment)).all()
    if not waiting:
        return []
    ours = {"assignment_id": find_assignment(db, assignment).id}
    students = list(db.scalars(select(SUBMISSIONS.c.student_id).filter_by(**ours)))
    people = Collected.load(course, assignment).students
    unclaimed = []
    for row in waiting:
        wanted = plain_name(row.student)
        matches = [s for s in students if wanted == plain_name(s)] or [
            s for s in students if s in people and wanted in map(plain_name, [people[s]["name"], *people[s]["logins"]])
        ]
        if len(matches) == 1:
            db.execute(update(SUBMISSIONS).filter_by(**ours, student_id=matches[0]).values(extension=row.extension))
            db.execute(delete(WAITING_EXTENSIONS).filter_by(assignment=assignment, student=row.student))
        else:
            unclaimed.append(row.student)
    return unclaimed
