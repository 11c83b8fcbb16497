"""Grading what is new or changed. Workers only compute; this one thread writes the gradebook."""

import fnmatch
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from datetime import datetime

from nbgrader.utils import parse_utc
from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import Unusable
from autograder.files import Files, digest, replace_folder, write_file
from autograder.grade.changes import describe_change
from autograder.grade.job import job_for, rules_digest
from autograder.grade.workers import Workers, cluster_workers, local_workers
from autograder.gradebook.connection import RESULTS, opened
from autograder.gradebook.marks import refresh_penalties
from autograder.gradebook.recording import Recorder
from autograder.outcome import Summary, progress
from autograder.score.submission import Graded
from autograder.simulate import simulated_students

# Formgrader serves these files to the instructor's browser, so a student's pages and scripts are left out.
COPIED = (".txt", ".csv", ".py", ".png", ".jpg", ".jpeg", ".gif", ".pdf")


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
        run = _Run(course, db, assignment, rules_digest(job))
        with cluster_workers(job, scheduler) if scheduler else local_workers(job, jobs) as workers:
            run.grade(workers, run.in_need(students, force))
        refresh_penalties(course, db, job.blueprint)
        summary = run.finish(len(students))
    if simulated and set(students) - simulated:
        summary.notices.append("Simulated students are left out of feedback, reports and exports, as real ones exist.")
    return summary


def shared_names(names_by_student: dict[str, list[str]]) -> list[str]:
    users = defaultdict(list)
    for student, names in names_by_student.items():
        for name in names:
            users[name].append(student)
    return [
        f"{', '.join(students)} share the numbers of " + (repr(name) if name else "a blank student_id")
        for name, students in users.items()
        if len(students) > 1
    ]


class _Run:
    def __init__(self, course: Course, db: Session, assignment: str, rules: str) -> None:
        self.course, self.db, self.assignment, self.rules = course, db, assignment, rules
        self.recorder = Recorder(db, assignment)
        self.summary = Summary()
        self.graded = 0
        self.changes: list[str] = []

    def in_need(self, students: list[str], force: bool) -> Iterator[_Submission]:
        for student in progress(students, f"Grading {self.assignment}"):
            try:
                files = self.course.submitted_files(self.assignment, student)
                submission = _Submission(student, files, digest(files), _timestamp(files))
            except Unusable as problem:
                self._refuse(student, problem)
                continue
            shown = self.course.folder("autograded", self.assignment, student).exists()
            if force or not (shown and self.recorder.is_current(student, submission.digest, self.rules)):
                yield submission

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
            else:
                self._record(submission, graded)

    def _refuse(self, student: str, problem: Unusable) -> None:
        self.recorder.save_problem(student, str(problem))
        self.db.commit()
        self.summary.problems.append(f"{student} has no mark: {problem}")

    def _record(self, submission: _Submission, graded: Graded) -> None:
        student, result = submission.student, graded.result
        others = {name: data for name, data in submission.files.items() if name.lower().endswith(COPIED)}
        old = self.recorder.save(student, result, submission.digest, self.rules, submission.timestamp)
        replace_folder(self.course.folder("autograded", self.assignment, student), others | graded.notebooks)
        self.db.commit()  # last: if we are killed before this, the next run grades the student again
        self.graded += 1
        if remarks := [*result["notices"], *result["repairs"]]:
            more = f" (and {len(remarks) - 2} more; see the report)" if len(remarks) > 2 else ""
            self.summary.notices.append(f"{student}: {'; '.join(remarks[:2])}{more}")
        if (
            old
            and old.result
            and (change := describe_change(student, old.result, result, old.files != submission.digest))
        ):
            self.changes.append(change)

    def finish(self, class_size: int) -> Summary:
        summary = self.summary
        summary.notices.sort()
        summary.problems.sort()
        names = select(RESULTS.c.student, RESULTS.c.result["names"]).filter_by(assignment=self.assignment)
        summary.notices[:0] = shared_names({student: used or [] for student, used in self.db.execute(names)})
        unchanged = class_size - self.graded - len(summary.problems)
        summary.lines.append(
            f"{self.assignment}: {self.graded} graded, {unchanged} unchanged, {len(summary.problems)} unusable."
        )
        if self.changes:
            path = self.course.root / "reports" / f"{self.assignment}-changes.txt"
            write_file(path, "\n".join([*sorted(self.changes), ""]).encode(errors="replace"))
            summary.lines += [
                f"Automatic marks changed for {len(self.changes)} (kept in {path}):",
                *sorted(self.changes),
            ]
        return summary


def _timestamp(files: Files) -> datetime | None:
    text = files.get("timestamp.txt", b"").decode(errors="replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise Unusable(f"timestamp.txt holds {text[:40]!r}, which is not a time") from None
