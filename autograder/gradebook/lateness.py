"""Late penalties, worked out afresh from the final marks and the current deadlines."""

import math
from dataclasses import dataclass, field
from datetime import timedelta

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import case, func, select, update
from sqlalchemy.orm import Session

from autograder.course.folder import Course
from autograder.gradebook.decisions import Decisions, Kind
from autograder.gradebook.tables import GRADES, NOTEBOOKS, SUBMISSIONS

DAY = 24 * 60 * 60


@dataclass
class Late:
    seconds: float = 0.0
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook
    rows: dict[str, str] = field(default_factory=dict)  # the gradebook's id for each submitted notebook


def late_work(course: Course, db: Session, assignment: str | None = None) -> dict[tuple[str, str], Late]:
    """By assignment and student."""
    assignments = select(api.Assignment).where(api.Assignment.duedate.is_not(None))
    late: dict[tuple[str, str], Late] = {}
    for row in db.scalars(assignments.filter_by(name=assignment) if assignment else assignments):
        names, policy = {notebook.id: notebook.name for notebook in row.notebooks}, _Policy(course)
        forgiven = Decisions(db, row.name).students(Kind.ON_TIME)
        mark = func.coalesce(GRADES.c.manual_score, GRADES.c.auto_score, 0) + func.coalesce(GRADES.c.extra_credit, 0)
        score = func.sum(case((GRADES.c.needs_manual_grade, 0), else_=mark))
        scores = (
            select(SUBMISSIONS, NOTEBOOKS.c.id.label("row"), NOTEBOOKS.c.notebook_id, score.label("score"))
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES, GRADES.c.notebook_id == NOTEBOOKS.c.id))
            .where(SUBMISSIONS.c.assignment_id == row.id, SUBMISSIONS.c.timestamp > row.duedate)
            .group_by(SUBMISSIONS.c.id, NOTEBOOKS.c.id)
        )
        for each in db.execute(scores):
            if (seconds := (each.timestamp - row.duedate - (each.extension or timedelta())).total_seconds()) > 0:
                work = late.setdefault((row.name, each.student_id), Late(seconds))
                penalty = 0 if each.student_id in forgiven else policy.penalty(each.student_id, each.score, seconds)
                work.penalties[names[each.notebook_id]] = penalty
                work.rows[names[each.notebook_id]] = each.row
    return late


def record_penalties(course: Course, db: Session, assignment: str) -> None:
    """For whatever reads the gradebook directly."""
    notebooks = select(api.Notebook.id).join(api.Assignment).where(api.Assignment.name == assignment)
    penalised = NOTEBOOKS.c.notebook_id.in_(notebooks), NOTEBOOKS.c.late_submission_penalty != 0
    db.execute(update(NOTEBOOKS).where(*penalised).values(late_submission_penalty=0))
    for work in late_work(course, db, assignment).values():
        for notebook, penalty in work.penalties.items():
            db.execute(update(NOTEBOOKS).filter_by(id=work.rows[notebook]).values(late_submission_penalty=penalty))


class _Policy:
    """`late_percent_per_day` if it is set, and otherwise nbgrader's own late plugin, which by default does nothing."""

    def __init__(self, course: Course) -> None:
        self.percent = course.settings.late_percent_per_day
        self.plugin = AssignLatePenalties(config=course.config).plugin_class(config=course.config)

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        if self.percent:
            penalty = score * self.percent / 100 * math.ceil(seconds_late / DAY)
        else:
            penalty = self.plugin.late_submission_penalty(student, score, seconds_late) or 0.0
        return round(min(max(penalty, 0.0), score), 4)
