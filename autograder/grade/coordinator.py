"""Grading what is new or changed. Workers only compute; this one thread writes the gradebook."""

import fnmatch
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from datetime import datetime

from nbgrader.utils import parse_utc
from sqlalchemy.orm import Session

from autograder.basics.errors import Unusable
from autograder.basics.files import Files, decoded, digest, is_out_of_space, replace_folder, write_file
from autograder.basics.summary import Summary, grouped, progress
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.grade.changes import describe_change
from autograder.grade.whose import names_to_look_at
from autograder.grade.workers import Workers, cluster_workers, local_workers
from autograder.gradebook.backups import back_up_today
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import apply_extensions
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.recording import Recorder
from autograder.gradebook.simulated import simulated_students
from autograder.score.job import grader_digest, job_for, rules_digest
from autograder.score.results import remarks_on_marks
from autograder.score.submission import Graded, Job

# Formgrader serves these files to the instructor's browser, so a student's pages and scripts are left out.
PICTURES = (".png", ".jpg", ".jpeg", ".gif")
COPIED = (".txt", ".csv", ".py", ".pdf", *PICTURES)
MAX_CHANGES_SHOWN = 20


@dataclass
class _Submission:
    student: str
    files: Files
    digest: str
    timestamp: datetime | None


def grade(
    course: Course, assignment: str, jobs: int = 1, scheduler: str | None = None, force: bool = False, only: str = "*"
) -> Summary:
    excluded = course.directory.student_id_exclude.split(",")
    with opened(course) as db:
        students = [
            s for s in course.students(assignment) if s not in excluded and (s == only or fnmatch.fnmatch(s, only))
        ]
        simulated = simulated_students(course, assignment)
        job = job_for(course, Blueprint.load(course.store, assignment), ours=simulated >= set(students))
        run = _Run(course, db, job)
        with cluster_workers(job, scheduler) if scheduler else local_workers(job, jobs) as workers:
            run.grade(workers, run.in_need(students, force))
        waiting = apply_extensions(course, db, assignment)
        record_penalties(course, db, assignment)
        summary = run.finish(len(students))
        db.commit()
        if run.graded:
            back_up_today(course)
    for name, matches in waiting.items():
        if len(matches) > 1:
            summary.problems.append(
                f"The extension for {name!r} is not given: it could be for {' or '.join(map(str, matches))}"
            )
        elif not matches:
            summary.notices.append(f"The extension for {name!r} matches nobody yet.")
    if simulated and set(students) - simulated:
        summary.notices.append("Simulated students are left out of feedback, reports and exports, as real ones exist.")
    return summary


class _Run:
    def __init__(self, course: Course, db: Session, job: Job) -> None:
        self.course, self.db, self.assignment, self.rules = course, db, job.blueprint.assignment, rules_digest(job)
        self.recorder = Recorder(db, self.assignment)
        # Every student has the assignment's own files. Formgrader needs only the pictures that its text shows.
        texts = [slot.released for _, slot in job.blueprint.slots() if slot.kind == "markdown"]
        shown = {name for name in job.given_files if name.lower().endswith(PICTURES) and name in "".join(texts)}
        self.not_copied = job.given_files.keys() - shown
        self.upgraded = self.not_ours = 0
        self.summary = Summary()
        self.graded = 0
        self.changes: list[str] = []
        self.remarks: list[tuple[str, str]] = []

    def in_need(self, students: list[str], force: bool) -> Iterator[_Submission]:
        for student in progress(students, f"Grading {self.assignment}"):
            try:
                files = self.course.submitted_files(self.assignment, student)
                submission = _Submission(student, files, digest(files), _timestamp(files))
            except Unusable as problem:
                self._refuse(student, problem)
                continue
            if not self._is_current(submission) or force:
                yield submission

    def _is_current(self, submission: _Submission) -> bool:
        record, row = self.recorder.previous(submission.student), self.recorder.submission(submission.student)
        if row is None or (record and (record.problem or record.rules != self.rules)):
            return False
        if not self.recorder.are_ours(self.recorder.grades(row), record and record.result):
            self.not_ours += 1
            return False
        if record.files == submission.digest and record.result.get("grader") != grader_digest():
            self.upgraded += 1
            return False
        shown = self.course.folder("autograded", self.assignment, submission.student).exists()
        return shown and record.files == submission.digest

    def grade(self, workers: Workers, submissions: Iterator[_Submission]) -> None:
        """Only a few submissions are in hand at a time, so memory does not grow with the class."""
        in_hand: dict[Future[Graded | Unusable], _Submission] = {}
        for submission in submissions:
            in_hand[workers.submit(submission.student, submission.files)] = submission
            if len(in_hand) > 2 * workers.count:
                self._record_finished(in_hand)
        while in_hand:
            self._record_finished(in_hand)

    def _record_finished(self, in_hand: dict["Future[Graded | Unusable]", _Submission]) -> None:
        for future in wait(in_hand, return_when=FIRST_COMPLETED).done:
            submission, graded = in_hand.pop(future), future.result()
            if isinstance(graded, Unusable):
                self._refuse(submission.student, graded)
                continue
            try:
                self._record(submission, graded)
            except (OSError, ValueError) as error:  # such as a file with a name that this disk does not take
                if is_out_of_space(error):
                    raise
                self.db.rollback()
                self._refuse(submission.student, Unusable(f"its results could not be saved ({error})"))

    def _refuse(self, student: str, problem: Unusable) -> None:
        self.recorder.save_problem(student, str(problem))
        self.db.commit()
        self.summary.problems.append(f"{student} has no mark: {problem}")

    def _record(self, submission: _Submission, graded: Graded) -> None:
        student, result = submission.student, graded.result
        result["grader"] = grader_digest()
        others = {
            name: data
            for name, data in submission.files.items()
            if name.lower().endswith(COPIED) and name not in self.not_copied
        }
        old = self.recorder.previous(student)
        by_hand = self.recorder.save(student, result, submission.digest, self.rules, submission.timestamp)
        replace_folder(self.course.folder("autograded", self.assignment, student), others | graded.notebooks)
        self.db.commit()  # last: if we are killed before this, the next run grades the student again
        self.graded += 1
        self.summary.notices += [f"{student}: {remark}" for remark in by_hand]
        self.remarks += [
            (student, each) for each in [*remarks_on_marks(result), *result["notices"], *result["repairs"]]
        ]
        if (
            old
            and old.result
            and (change := describe_change(student, old.result, result, old.files != submission.digest))
        ):
            self.changes.append(change)

    def finish(self, class_size: int) -> Summary:
        summary = self.summary
        summary.notices = [*sorted(summary.notices), *grouped(self.remarks)]
        summary.problems.sort()
        summary.notices[:0] = names_to_look_at(self.course, self.db, self.assignment)
        if self.not_ours:
            summary.notices.insert(
                0, f"The automatic marks of {self.not_ours} were not this grader's, and are replaced."
            )
        unchanged = class_size - self.graded - len(summary.problems)
        summary.lines.append(
            f"{self.assignment}: {self.graded} graded, {unchanged} unchanged, {len(summary.problems)} unusable."
        )
        if self.upgraded:
            summary.lines.append(f"The grader has been upgraded, so {self.upgraded} were graded again.")
        if self.changes:
            path = self.course.root / "reports" / f"{self.assignment}-changes.txt"
            write_file(path, "\n".join([*sorted(self.changes), ""]).encode())
            summary.lines += [
                f"Automatic marks changed for {len(self.changes)} (kept in {path}):",
                *sorted(self.changes)[:MAX_CHANGES_SHOWN],
                *["and more"] * (len(self.changes) > MAX_CHANGES_SHOWN),
            ]
        return summary


def _timestamp(files: Files) -> datetime | None:
    text = decoded(files.get("timestamp.txt", b""))[0].strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise Unusable(f"timestamp.txt holds {text[:40]!r}, which is not a time") from None
