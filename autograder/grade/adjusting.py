"""Making and undoing an instructor's decisions. They are kept apart from the marks, and so outlive regrading."""

import difflib
import getpass
import os
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.backups import back_up_today
from autograder.gradebook.by_hand import answer_behind, is_same
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import local_text
from autograder.gradebook.decisions import Decisions, Kind, in_words
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.recording import Recorder
from autograder.gradebook.tables import DECISIONS, GRADES, RESULTS
from autograder.gradebook.term import everyone, find_student


def adjust(
    course: Course, assignment: str, kind: Kind, exercise: str, student: str, points: float | None, reason: str | None
) -> Summary:
    """Without a `reason`, it undoes that decision."""
    blueprint = Blueprint.load(course.store, assignment)
    notebook, slot = _marked_cell(blueprint, exercise) if exercise else ("", None)
    if slot and points is not None and not 0 <= points <= (slot.points or 0):
        raise CourseError(f"{slot.grade_id} is out of {slot.points:g}, so {points:g} is not a mark for it.")
    with opened(course) as db:
        person = find_student(student, everyone(course, db)[0], assignment) if student else None
        folder = person.folders.get(assignment, person.id) if person else ""
        if kind is Kind.EXCUSAL and "members" in Collected.load(course, assignment).students.get(folder, {}):
            raise CourseError(f"{person} is in a group, and one member cannot be excused alone. Do that in the LMS.")
        if kind is Kind.ON_TIME and person and assignment not in person.folders:
            raise CourseError(f"{person} has no work in {assignment} yet. To give more time: treecourse extend")
        case = _Case(db, assignment, kind, folder, notebook, slot.grade_id if slot else "")
        earlier = Decisions(db, assignment).find(kind, folder, notebook, case.cell)
        if reason is None and earlier is None:
            raise CourseError(f"There is no such decision to undo. To list them: treecourse adjust {assignment}")
        if earlier:
            case.undo(earlier)
        if reason is not None:
            case.decide(points, " ".join(reason.split()))
        recorder = Recorder(db, assignment)
        for each in case.graded():
            recorder.refresh(each)
        record_penalties(course, db, assignment)
        db.commit()
        back_up_today(course)
    words = f"{'Undone: ' * (reason is None)}{f'{person}: ' if person else ''}"
    words += in_words(recorder.decisions.log[-1] if reason is not None else earlier)
    return Summary([words, "Run feedback and export again, to pass it on."])


def list_decisions(course: Course, assignment: str) -> Summary:
    with opened(course) as db:
        return Summary([logged(course, row) for row in Decisions(db, assignment).log] or ["No decisions were made."])


def logged(course: Course, row: Any) -> str:
    undone = f" Undone by {row.undone_by}, {local_text(course, row.undone_at)}." if row.undone_at else ""
    return (
        f"{row.student or 'Everybody'}: {in_words(row)} (by {row.made_by}, {local_text(course, row.made_at)}).{undone}"
    )


def _marked_cell(blueprint: Blueprint, exercise: str) -> tuple[str, Slot]:
    cells = blueprint.marked()
    found = [(n, slot) for n, slot in cells if exercise in (slot.grade_id, slot.exercise, blueprint.label(n, slot))]
    if len(found) == 1:
        return found[0]
    labels = [blueprint.label(*cell) for cell in found or cells]
    guess = " or ".join(labels if found else difflib.get_close_matches(exercise, labels, 2, cutoff=0.4))
    raise CourseError(f"{exercise!r} is not one exercise of {blueprint.assignment}." + f" Is it {guess}?" * bool(guess))


class _Case:
    """What one decision is about."""

    def __init__(self, db: Session, assignment: str, kind: Kind, student: str, notebook: str, cell: str) -> None:
        self.db, self.kind, self.student, self.notebook, self.cell = db, kind, student, notebook, cell
        self.recorder = Recorder(db, assignment)
        if kind is Kind.MARK and self.recorder.decisions.find(Kind.WAIVER, "", notebook, cell):
            raise CourseError(f"{cell} is waived for everybody. Undo that first.")

    def graded(self) -> list[str]:
        """Those whom it touches, and who have marks."""
        theirs = select(RESULTS.c.student).filter_by(assignment=self.recorder.assignment)
        students = self.db.scalars(theirs.filter_by(student=self.student) if self.student else theirs).all()
        return [each for each in students if self.recorder.submission(each) and self.recorder.previous(each).result]

    def decide(self, points: float | None, reason: str) -> None:
        if self.kind is Kind.MARK and not self.graded():
            raise CourseError(f"{self.student} has no graded work to adjust. Collect it, and run: treecourse grade")
        before = {}
        for student in self.graded() if self.cell else []:
            grade, answer = self._mark_of(student)
            if self.kind is Kind.MARK or grade.manual_score is not None:
                before[student] = {"answer": answer, "mark": grade.manual_score, "waits": grade.needs_manual_grade}
                self._set(grade, points, waits=False)
        about = {"kind": self.kind, "student": self.student, "notebook": self.notebook, "cell": self.cell}
        what = {"points": points, "reason": reason, "before": before, "made_by": _user(), "made_at": _now()}
        self.db.execute(insert(DECISIONS).values(assignment=self.recorder.assignment, **about, **what))

    def undo(self, decision: Any) -> None:
        """The marks by hand that it replaced come back, for answers that are still the same."""
        for student in set(decision.before).intersection(self.graded()):
            (grade, answer), before = self._mark_of(student), decision.before[student]
            if grade.manual_score == decision.points:
                self._set(grade, before["mark"] if is_same(before["answer"], answer) else None, before["waits"])
        self.db.execute(update(DECISIONS).filter_by(id=decision.id).values(undone_by=_user(), undone_at=_now()))

    def _mark_of(self, student: str) -> tuple[Any, dict[str, Any]]:
        notebook = self.recorder.notebooks(self.recorder.submission(student))[self.notebook]
        grades = self.recorder.rows(GRADES, notebook, {self.cell: self.recorder.graded[self.notebook][self.cell]})
        return grades[self.cell], answer_behind(
            self.recorder.previous(student).result["cells"][self.notebook], self.cell
        )

    def _set(self, grade: Any, mark: float | None, waits: bool) -> None:
        self.db.execute(update(GRADES).filter_by(id=grade.id).values(manual_score=mark, needs_manual_grade=waits))


def _user() -> str:
    return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
