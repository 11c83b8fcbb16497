"""Telling simulated students from real ones, and removing them."""

import shutil

from sqlalchemy.orm import Session

from autograder.course.folder import Course
from autograder.gradebook.recording import Recorder

SIMULATED = "simulated-"


def simulated_students(course: Course, assignment: str) -> set[str]:
    return set(course.store.read("simulated", assignment, []))


def real_or_simulated(course: Course, assignment: str, students: list[str]) -> list[str]:
    """The real students, if there are any."""
    simulated = simulated_students(course, assignment)
    return [student for student in students if student not in simulated] or students


def remove_simulated(course: Course, db: Session, assignment: str) -> int:
    students = simulated_students(course, assignment)
    recorder = Recorder(db, assignment)
    for student in students:
        recorder.remove(student)
        for stage in ("submitted", "autograded", "feedback"):
            folder = course.folder(stage, assignment, student)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.exists() and not any(folder.parent.iterdir()):
                folder.parent.rmdir()
    db.commit()
    course.store.write("simulated", assignment, [])
    return len(students)
