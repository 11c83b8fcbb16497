"""An excusal that was given before the assignment's download said what it calls the student."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from autograder.course.collected import Collected
from autograder.gradebook.decisions import Decisions, Kind
from autograder.gradebook.people import Known, called
from autograder.gradebook.tables import DECISIONS


def follow_excusals(db: Session, assignment: str, record: Collected) -> None:
    here = [Known(student, p["name"], p["logins"]) for student, p in record.students.items() if "members" not in p]
    for student in Decisions(db, assignment).students(Kind.EXCUSAL) - record.students.keys():
        if len(matches := called(student, here)) == 1:
            db.execute(
                update(DECISIONS).filter_by(assignment=assignment, student=student).values(student=matches[0].id)
            )
