"""Everybody's marks over the term, and their totals."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path

from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.summary import Summary, progress
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import waiting_extensions
from autograder.gradebook.marks import Standing, Status, standings
from autograder.gradebook.structure import find_assignment
from autograder.gradebook.term import Student, everyone
from autograder.insight.lessons import taught_as
from autograder.lms.outputs import write_export
from autograder.lms.tables import new_table

MISSING, NOT_DUE = "missing", "not yet due"
UNDECIDED = (Status.NOT_YET_MARKED, Status.NOT_GRADED)
TOTAL = "total (%)"


@dataclass
class Outcome:
    """Of one student in one assignment."""

    word: str  # in the place of a mark; empty if there is one
    points: float = 0.0
    shares: dict[str, float] = field(default_factory=dict)  # of each declared exercise's points


@dataclass
class Column:
    name: str
    out_of: float
    weight: float
    is_exam: bool
    exercises: dict[str, tuple[str, float]]  # for each declared one: the lesson's exercise behind it, and its points
    outcomes: dict[Student, Outcome]


@dataclass
class Term:
    students: list[Student]
    columns: list[Column]  # by due date, and then by name
    drop_lowest: int
    notices: list[str]

    def total(self, student: Student) -> tuple[float | None, list[str]]:
        """As a percentage, with what was dropped. Missing work counts as nothing. Undecided work leaves no total."""
        counted = [c for c in self.columns if c.weight and c.outcomes[student].word not in (Status.EXCUSED, NOT_DUE)]
        if not counted or any(column.outcomes[student].word in UNDECIDED for column in counted):
            return None, []
        shares = {column.name: column.outcomes[student].points / column.out_of for column in counted}
        lowest = sorted((c for c in counted if not c.is_exam), key=lambda c: (shares[c.name], -c.weight))
        dropped = [column.name for column in lowest[: min(self.drop_lowest, len(lowest) - 1)]]
        kept = [column for column in counted if column.name not in dropped]
        return 100 * sum(c.weight * shares[c.name] for c in kept) / sum(c.weight for c in kept), dropped


def read_term(course: Course, db: Session) -> Term:
    """It has the assignments that carry points, and that somebody has handed in."""
    weights, (students, doubts) = course.settings.weights, everyone(course, db)
    if unknown := next((name for name in weights if name not in course.assignments()), None):
        guess = "".join(f" Is it {near}?" for near in get_close_matches(unknown, course.assignments(), 1, cutoff=0.4))
        raise CourseError(f"c.TreeCourse.weights names {unknown!r}, which is not an assignment.{guess}")
    begun = {name for student in students for name in student.folders if course.store.has("blueprints", name)}
    order = sorted(begun, key=lambda name: (find_assignment(db, name).duedate or datetime.max, name))
    columns = [each for name in progress(order, "Reading the term") if (each := _column(course, db, name, students))]
    if not columns:
        raise CourseError("Nothing that carries points has been handed in. See: treecourse collect --help")
    notices = [
        f"{doubt}, so they have a row each. Collect with a --roster that has e-mail addresses." for doubt in doubts
    ]
    notices += [f"{c.name} has no weight, so it does not count in the total." for c in columns if not c.weight]
    if to_come := [name for name, weight in weights.items() if weight and name not in [c.name for c in columns]]:
        notices.append(f"Nobody has handed in {', '.join(to_come)}, so the total is of the others, so far.")
    return Term(students, columns, course.settings.drop_lowest, notices)


def _column(course: Course, db: Session, name: str, students: list[Student]) -> Column | None:
    blueprint, due = Blueprint.load(course.store, name), find_assignment(db, name).duedate
    outcomes = {each.student: _outcome(blueprint, each) for each in standings(course, db, blueprint)}
    if not blueprint.max_score or all(each.word in (MISSING, Status.EXCUSED) for each in outcomes.values()):
        return None
    by_student = {s: outcomes.get(s.folders.get(name, ""), Outcome(MISSING)) for s in students}
    extra = defaultdict(timedelta, waiting_extensions(db, name, students))
    for student, outcome in by_student.items():
        if outcome.word == MISSING and due and datetime.now(UTC).replace(tzinfo=None) < due + extra[student.id]:
            by_student[student] = Outcome(NOT_DUE)
    taught = {
        s.exercise: (taught_as(blueprint, s.exercise), s.points or 0) for _, s in blueprint.marked() if s.exercise
    }
    weight = course.settings.weights.get(name, 0 if course.settings.weights else 1)
    return Column(name, blueprint.max_score, weight, blueprint.exam, taught, by_student)


def _outcome(blueprint: Blueprint, standing: Standing) -> Outcome:
    words = {Status.MARKED: "", Status.NOT_SUBMITTED: MISSING}
    outcome = Outcome(words.get(standing.status, standing.status), standing.total)
    for notebook, slot in blueprint.marked() if standing.has_total else []:
        mark = standing.marks[notebook, slot.grade_id]
        if slot.exercise and slot.points and mark.score is not None and not (mark.decision and mark.by_hand is None):
            outcome.shares[slot.exercise] = min(1, mark.score / slot.points)  # a waived one shows nothing of them
    return outcome


def export_term(course: Course, output: Path) -> Summary:
    with opened(course) as db:
        term = read_term(course, db)
        rows: list[list[str | float | None]] = [["student", "name", *(c.name for c in term.columns), TOTAL, "dropped"]]
        for student in term.students:
            total, dropped = term.total(student)
            marks = [(each := column.outcomes[student]).word or each.points for column in term.columns]
            rows.append([student.id, student.name, *marks, total, " ".join(dropped)])
        write_export(course, output, new_table(rows, output), lambda old: old.headings[-2:] == [TOTAL, "dropped"])
    summary = Summary([f"{len(term.students)} students are in {output}"], term.notices)
    summary.lines += [f"{c.name} is out of {c.out_of:g}, with weight {c.weight:g}." for c in term.columns]
    if waiting := sum(row[-2] is None for row in rows[1:]):
        summary.notices.append(f"{waiting} have no total, because something of theirs is not yet graded or marked.")
    return summary
