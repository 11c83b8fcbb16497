"""The class's marks as they stand now. Feedback, the report and every export read them from here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.errors import Unusable
from autograder.basics.files import digest
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.decisions import Kind, in_words
from autograder.gradebook.lateness import Late, late_work
from autograder.gradebook.recording import Recorder
from autograder.gradebook.simulated import SIMULATED, real_or_simulated
from autograder.gradebook.tables import COMMENTS, STUDENTS, SUBMISSIONS
from autograder.score.job import job_for, rules_digest
from autograder.score.results import Result

NOT_OURS = "its marks in the gradebook were not given by Tree Course's grader: run treecourse grade"


class Status(StrEnum):
    MARKED = "marked"
    NOT_YET_MARKED = "not yet marked"  # some answer waits for a person
    NOT_GRADED = "not graded"  # handed in, but unusable, or changed since it was graded
    NOT_SUBMITTED = "not submitted"
    EXCUSED = "excused"


@dataclass
class Mark:
    row: str  # its id in the gradebook
    score: float | None  # None while it waits for a person
    by_hand: float | None
    extra_credit: float
    decision: str = ""  # the instructor's, which accounts for it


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
    late: Late = field(default_factory=Late)
    decisions: list[str] = field(default_factory=list)  # on the whole assignment

    @property
    def has_total(self) -> bool:
        return bool(self.marks) and self.status is not Status.EXCUSED

    def all_decisions(self) -> list[str]:
        return [*self.decisions, *(mark.decision for mark in self.marks.values() if mark.decision)]

    def score(self, notebook: str | None = None) -> float:
        """Before any late penalty, and counting nothing for what is not yet marked."""
        return round(sum(mark.score or 0 for key, mark in self.marks.items() if notebook in (None, key[0])), 6)

    @property
    def penalty(self) -> float:
        return sum(self.late.penalties.values())

    @property
    def total(self) -> float:
        return round(self.score() - self.penalty, 6)


def standings(course: Course, db: Session, blueprint: Blueprint, only: str = "") -> Iterator[Standing]:
    """One student at a time. It changes nothing."""
    assignment = blueprint.assignment
    reader = _Reader(course, db, blueprint)
    collected = Collected.load(course, assignment)
    graded = db.scalars(select(SUBMISSIONS.c.student_id).filter_by(assignment_id=reader.recorder.assignment_id))
    handed_in = {*course.students(assignment), *graded}
    enrolled = collected.students or db.scalars(select(STUDENTS.c.id).where(~STUDENTS.c.id.startswith(SIMULATED)))
    decisions = reader.recorder.decisions
    everyone = sorted({*handed_in, *enrolled, *decisions.students(Kind.EXCUSAL)})
    for student in [only] if only else real_or_simulated(course, assignment, everyone):
        person = collected.students.get(student)
        name = person["name"] if person else reader.name_of(student)
        if student in handed_in:
            standing = reader.standing(student, name)
        elif person and person["problem"]:
            standing = Standing(student, name, Status.NOT_GRADED, person["problem"])
        else:
            standing = Standing(student, name, Status.NOT_SUBMITTED)
        standing.decisions = list(map(in_words, decisions.on_whole(student)))
        standing.status = Status.EXCUSED if decisions.find(Kind.EXCUSAL, student) else standing.status
        yield standing


class _Reader:
    def __init__(self, course: Course, db: Session, blueprint: Blueprint) -> None:
        self.course, self.db, self.assignment = course, db, blueprint.assignment
        self.recorder = Recorder(db, self.assignment)
        self.rules = rules_digest(job_for(course, blueprint))
        self.late = late_work(course, db, self.assignment)
        self.points = {(notebook, slot.grade_id): slot.points or 0 for notebook, slot in blueprint.marked()}

    def name_of(self, student: str) -> str:
        row = self.db.execute(select(STUDENTS.c.first_name, STUDENTS.c.last_name).filter_by(id=student)).first()
        return " ".join(filter(None, row or []))

    def standing(self, student: str, name: str) -> Standing:
        record, submission = self.recorder.previous(student), self.recorder.submission(student)
        if record is not None and record.problem:
            return Standing(student, name, Status.NOT_GRADED, record.problem)
        if submission is None or (record and (record.rules != self.rules or self._has_changed(student, record))):
            return Standing(student, name, Status.NOT_GRADED, "it is new or has changed: run treecourse grade")
        grades = self.recorder.grades(submission)
        if not self.recorder.are_ours(grades, record and record.result):
            return Standing(student, name, Status.NOT_GRADED, NOT_OURS)

        standing = Standing(student, name, Status.MARKED, result=record.result, timestamp=submission.timestamp)
        standing.late = self.late.get((self.assignment, student), Late())
        standing.marks = {key: _mark(grade, self.points[key]) for key, grade in grades.items()}
        for key, mark in standing.marks.items():
            if mark.score is not None and (decision := self.recorder.decisions.on_mark(student, *key, mark.by_hand)):
                mark.decision = in_words(decision)
        for notebook, row in self.recorder.notebooks(submission).items():
            for grade_id, comment in self.recorder.rows(COMMENTS, row, self.recorder.commented[notebook]).items():
                standing.comments[notebook, grade_id] = comment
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
    """A mark by hand waits again if the cell's points have changed since, or are beneath it."""
    score, extra = grade.auto_score if grade.manual_score is None else grade.manual_score, grade.extra_credit or 0
    waits = grade.needs_manual_grade or (score or 0) > points + 1e-9
    return Mark(grade.id, None if waits else (score or 0) + extra, grade.manual_score, extra)
