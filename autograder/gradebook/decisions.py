"""An instructor's decisions on one assignment, as they stand now."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from sqlalchemy import inspect, select
from sqlalchemy.orm import Session

from autograder.gradebook.tables import DECISIONS


class Kind(StrEnum):
    MARK = "mark"
    WAIVER = "waiver"  # everybody gets the exercise's points
    EXCUSAL = "excusal"
    ON_TIME = "no late penalty"


class Decisions:
    def __init__(self, db: Session, assignment: str) -> None:
        log = select(DECISIONS).filter_by(assignment=assignment).order_by(DECISIONS.c.id)
        has_table = inspect(db.connection()).has_table(DECISIONS.name)  # Formgrader may look before we have made it
        self.log = db.execute(log).all() if has_table else []
        self._in_force = {(row.kind, row.student, row.notebook, row.cell): row for row in self.log if not row.undone_at}

    def find(self, kind: Kind, student: str = "", notebook: str = "", cell: str = "") -> Any:
        return self._in_force.get((kind, student, notebook, cell))

    def students(self, kind: Kind) -> set[str]:
        return {row.student for row in self._in_force.values() if row.kind == kind}

    def on_mark(self, student: str, notebook: str, cell: str, by_hand: float | None) -> Any:
        """The one that accounts for this mark, if any does. A marker may have given another since."""
        if by_hand is None:
            return self.find(Kind.WAIVER, "", notebook, cell)
        decision = self.find(Kind.MARK, student, notebook, cell)
        return decision if decision and decision.points == by_hand else None

    def on_whole(self, student: str) -> Iterator[Any]:
        return filter(None, (self.find(kind, student) for kind in (Kind.EXCUSAL, Kind.ON_TIME)))


def in_words(decision: Any) -> str:
    """Without saying for whom."""
    what = {
        Kind.MARK: f"{decision.cell} is set to {decision.points or 0:g}",
        Kind.WAIVER: f"{decision.cell} is waived, so everybody gets its points",
        Kind.EXCUSAL: "Excused from this assignment",
        Kind.ON_TIME: "No late penalty applies",
    }
    return f"{what[decision.kind]}: {decision.reason}"
