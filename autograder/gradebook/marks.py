"""The class's marks as they stand now. Feedback, the report and every export read them from here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import Unusable
from autograder.files import digest
from autograder.grade.job import job_for, rules_digest
from autograder.gradebook.deadlines import LatePolicy, apply_extensions
from autograder.gradebook.recording import COMMENTS, GRADES, NOTEBOOKS, STUDENTS, SUBMISSIONS, Recorder
from autograder.gradebook.structure import find_assignment
from autograder.lms.record import Collected
from autograder.score.results import Result
from autograder.simulate import SIMULATED, real_or_simulated


class Status(StrEnum):
    MARKED = "marked"
    NOT_YET_MARKED = "not yet marked"  # some answer waits for a person
    NOT_GRADED = "not graded"  # handed in, but unusable, or changed since it was graded
    NOT_SUBMITTED = "not submitted"


@dataclass
class Mark:
    row: str  # its id in the gradebook
    score: float | None  # None while it waits for a person
    by_hand: float | None


@dataclass
class Standing:
    student: str
    name: str
    status: Status
    problem: str = ""
    result: Result | None = None
    marks: dict[tuple[str, str], Mark] = field(default_factory=dict)  # by notebook and grade id
    comments: dict[tuple[str, str], Any] = field(default_factory=dict)
    timestamp: datetime | None = None
    seconds_late: float = 0.0
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook

    def score(self, notebook: str | None = None) -> float:
        """Before any late penalty, and counting nothing for what is not yet marked."""
        return round(sum(mark.score or 0 for key, mark in self.marks.items() if notebook in (None, key[0])), 6)

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def total(self) -> float:
        return round(self.score() - self.penalty, 6)


def standings(course: Course, db: Session, blueprint: Blueprint) -> Iterator[Standing]:
    """One student at a time. Late penalties are worked out afresh, and written back for nbgrader to see."""
    assignment = blueprint.assignment
    apply_extensions(course, db, assignment)
    reader = _Reader(course, db, blueprint)
    collected = Collected.load(course, assignment)
    graded = db.scalars(select(SUBMISSIONS.c.student_id).filter_by(assignment_id=reader.recorder.assignment_id))
    handed_in = {*course.students(assignment), *graded}
    enrolled = collected.students or db.scalars(select(STUDENTS.c.id).where(~STUDENTS.c.id.startswith(SIMULATED)))
    for student in real_or_simulated(course, assignment, sorted({*handed_in, *enrolled})):
        person = collected.students.get(student)
        name = person["name"] if person else reader.name_of(student)
        if student in handed_in:
            yield reader.standing(student, name)
        elif person and person["problem"]:
            yield Standing(student, name, Status.NOT_GRADED, person["problem"])
        else:
            yield Standing(student, name, Status.NOT_SUBMITTED)


class _Reader:
    def __init__(self, course: Course, db: Session, blueprint: Blueprint) -> None:
        self.course, self.db, self.assignment = course, db, blueprint.assignment
        self.recorder = Recorder(db, self.assignment)
        self.rules = rules_digest(job_for(course, blueprint))
        self.policy = LatePolicy(course, find_assignment(db, self.assignment).duedate)
        self.points = {(notebook, slot.grade_id): slot.points or 0 for notebook, slot in blueprint.marked()}

    def name_of(self, student: str) -> str:
        row = self.db.execute(select(STUDENTS.c.first_name, STUDENTS.c.last_name).filter_by(id=student)).first()
        return " ".join(filter(None, row or []))

    def standing(self, student: str, name: str) -> Standing:
        record = self.recorder.previous(student)
        mine = {"assignment_id": self.recorder.assignment_id, "student_id": student}
        submission = self.db.execute(select(SUBMISSIONS).filter_by(**mine)).first()
        if record is not None and record.problem:
            return Standing(student, name, Status.NOT_GRADED, record.problem)
        if record is None or submission is None or record.rules != self.rules or self._has_changed(student, record):
            return Standing(student, name, Status.NOT_GRADED, "it is new or has changed: run treecourse grade")

        standing = Standing(student, name, Status.MARKED, result=record.result, timestamp=submission.timestamp)
        standing.seconds_late = self.policy.seconds_late(submission)
        for notebook, notebook_id in self.recorder.notebook_ids.items():
            ours = select(NOTEBOOKS).filter_by(notebook_id=notebook_id, assignment_id=submission.id)
            row = self.db.execute(ours).one()
            for grade_id, grade in self.recorder.rows(GRADES, row.id, self.recorder.graded[notebook]).items():
                standing.marks[notebook, grade_id] = _mark(grade, self.points[notebook, grade_id])
            for grade_id, comment in self.recorder.rows(COMMENTS, row.id, self.recorder.commented[notebook]).items():
                standing.comments[notebook, grade_id] = comment
            penalty = self.policy.penalty(student, standing.score(notebook), standing.seconds_late)
            standing.penalties[notebook] = penalty
            if penalty != (row.late_submission_penalty or 0):
                self.db.execute(update(NOTEBOOKS).filter_by(id=row.id).values(late_submission_penalty=penalty))
        if any(mark.score is None for mark in standing.marks.values()):
            standing.status = Status.NOT_YET_MARKED
        return standing

    def _has_changed(self, student: str, record: Any) -> bool:
        """A folder that was cleared away after grading leaves its marks standing."""
        try:
            files = self.course.submitted_files(self.assignment, student)
        except Unusable:
            return True
        return bool(files) and digest(files) != record.files


def _mark(grade: Any, points: float) -> Mark:
    """A mark by hand waits again if its answer is new, or if the cell's points were lowered beneath it."""
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    if grade.needs_manual_grade or (score or 0) > points + 1e-9:
        return Mark(grade.id, None, grade.manual_score)
    return Mark(grade.id, (score or 0) + (grade.extra_credit or 0), grade.manual_score)


def refresh_penalties(course: Course, db: Session, blueprint: Blueprint) -> None:
    """For whatever reads the gradebook directly."""
    if find_assignment(db, blueprint.assignment).duedate:
        for _ in standings(course, db, blueprint):
            pass
