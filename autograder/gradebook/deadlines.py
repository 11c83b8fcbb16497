"""Due dates and extensions. Times in the gradebook are UTC, as nbgrader has them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from dateutil import parser
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.people import Known, called, people_of
from autograder.gradebook.structure import find_assignment
from autograder.gradebook.tables import SUBMISSIONS, WAITING_EXTENSIONS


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


def days_after(course: Course, moment: datetime, days: float) -> datetime:
    """On the course's clock, so that a change to summer time keeps the hour."""
    local = moment.replace(tzinfo=UTC).astimezone(course.timezone)
    return to_utc(course, local + timedelta(days=days)) if days else moment


def extend(course: Course, db: Session, assignment: str, student: str, extra: timedelta) -> bool:
    """Returns whether the student has been graded yet. If not, the extension waits for their submission."""
    key = {"assignment": assignment, "student": student}
    db.execute(delete(WAITING_EXTENSIONS).filter_by(**key))
    db.execute(insert(WAITING_EXTENSIONS).values(**key, extension=extra))
    return student not in apply_extensions(course, db, assignment)


def apply_extensions(course: Course, db: Session, assignment: str) -> dict[str, list[Known]]:
    """Hands each waiting extension to its submission. Returns the names that still wait, with whom they could mean."""
    waiting = db.execute(select(WAITING_EXTENSIONS).filter_by(assignment=assignment)).all()
    if not waiting:
        return {}
    ours = {"assignment_id": find_assignment(db, assignment).id}
    graded = set(db.scalars(select(SUBMISSIONS.c.student_id).filter_by(**ours)))
    people = people_of(course, db, assignment)
    here = [people.get(s) or Known(s) for s in sorted({*graded, *Collected.load(course, assignment).students})]
    unclaimed = {}
    for row in waiting:
        matches = called(row.student, here)
        if len(matches) == 1 and matches[0].id in graded:
            db.execute(update(SUBMISSIONS).filter_by(**ours, student_id=matches[0].id).values(extension=row.extension))
            db.execute(delete(WAITING_EXTENSIONS).filter_by(assignment=assignment, student=row.student))
        else:
            unclaimed[row.student] = matches
    return unclaimed


def waiting_extensions(db: Session, assignment: str, people: Sequence[Known]) -> dict[str, timedelta]:
    """By the id of each person who has one, and has not yet been graded."""
    waiting = db.execute(select(WAITING_EXTENSIONS).filter_by(assignment=assignment))
    return {person.id: row.extension for row in waiting for person in called(row.student, people)}
