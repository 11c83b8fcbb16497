"""Setting a due date and giving an extension. Penalties follow at once."""

from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import days_after, extend, local_text, read_moment
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.people import Known, called, nearest, people_of
from autograder.gradebook.structure import find_assignment
from autograder.lms.roster import MOODLE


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


def give_extension(
    course: Course, assignment: str, student: str, days: float | None, until: str | None, unlisted: bool
) -> Summary:
    with opened(course) as db:
        if (due := find_assignment(db, assignment).duedate) is None:
            raise CourseError(f"{assignment} has no due date to extend. Set one: treecourse due {assignment} WHEN")
        own_due = read_moment(course, until) if until else days_after(course, due, days or 0)
        if own_due < due:
            raise CourseError(f"That is before the due date, {local_text(course, due)}.")
        person, key = _who_is(course, db, assignment, student, unlisted or own_due == due)
        is_graded = extend(course, db, assignment, key, own_due - due)
        record_penalties(course, db, assignment)
    when = local_text(course, own_due)
    if person is None:
        return Summary(
            [f"Nobody is known as {student!r} yet. An extension until {when} waits for work under that name."]
        )
    return Summary([f"{person} has until {when}." + ("" if is_graded else " It applies once their work is graded.")])


def _who_is(course: Course, db: Session, assignment: str, text: str, may_wait: bool) -> tuple[Known | None, str]:
    """The student, and what to keep their extension under."""
    people = people_of(course, db, assignment)
    here = {*Collected.load(course, assignment).students, *course.students(assignment)}
    matches = called(text, (each for each in people.values() if each.id in here))
    if len(matches) == 1:
        return matches[0], matches[0].id
    # Moodle numbers people anew for each assignment, so from elsewhere only the name as typed can be relied on.
    matches = matches or _distinct(course, called(text, people.values()))
    if len(matches) > 1:
        raise CourseError(f"{text!r} could be {' or '.join(map(str, matches))}. Give the id. Nothing was changed.")
    if people and not matches and not may_wait:
        raise CourseError(
            f"Nobody is known as {text!r}. The nearest are: {'; '.join(map(str, nearest(text, people.values())))}. "
            "If they are on no roster yet, add --unlisted. Nothing was changed."
        )
    return (matches[0] if matches else None), text


def _distinct(course: Course, matches: list[Known]) -> list[Known]:
    """Several matches are several people only if one assignment knows more than one of them."""
    records = (Collected.load(course, name) for name in course.assignments())
    in_moodle = [[each for each in matches if each.id in r.students] for r in records if r.system == MOODLE]
    return max(in_moodle, key=len, default=[]) or matches
