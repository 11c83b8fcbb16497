"""Sharing answers out among named markers, and how each is getting on."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from nbgrader import api
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.spelling import id_key
from autograder.gradebook.tables import GRADES, MARKERS


class Allotter:
    """A marker is given as "NAME", to share evenly, or as "NAME=SECTION" for each section of theirs."""

    def __init__(self, db: Session, assignment: str, markers: Sequence[str]) -> None:
        self.db, self.assignment = db, assignment
        self.by_section: dict[str | None, list[str]] = defaultdict(list)
        for marker in dict.fromkeys(markers):
            name, has_section, section = marker.partition("=")
            if not name.strip():
                raise CourseError(f"{marker!r} does not name a marker.")
            self.by_section[id_key(section) if has_section else None].append(name.strip())
        self.earlier = {row.grade: row.marker for row in db.execute(select(MARKERS).filter_by(assignment=assignment))}
        self.load: Counter[str] = Counter()

    def check_sections(self, sections: set[str]) -> None:
        named = (
            ", ".join(sorted(map(repr, sections - {""}))) or "none: collect with a --roster that has a Section column"
        )
        if sections and (unknown := self.by_section.keys() - {None, *map(id_key, sections)}):
            raise CourseError(f"Nothing waits in the section {min(map(str, unknown))!r}. The sections are {named}.")
        if left_out := sorted(section for section in sections if not self.choices(section)):
            raise CourseError(
                f"Nobody marks the section {left_out[0]!r}. Give it a marker, or add one without a section."
            )

    def choices(self, section: str) -> tuple[str, ...]:
        return tuple(self.by_section.get(id_key(section)) or self.by_section.get(None, []))

    def allot(self, grades: list[str], choices: tuple[str, ...]) -> str:
        """To whoever has it already, or else has the least."""
        holders = (self.earlier[grade] for grade in grades if self.earlier.get(grade) in choices)
        marker = next(holders, min(choices, key=self.load.__getitem__))
        self.load[marker] += 1
        self.db.execute(delete(MARKERS).where(MARKERS.c.grade.in_(grades)))
        self.db.execute(
            insert(MARKERS), [{"grade": g, "assignment": self.assignment, "marker": marker} for g in grades]
        )
        return marker


def progress_of_markers(db: Session, assignment: str) -> list[str]:
    """Means are by question, since only those can be compared."""
    cells = api.BaseCell.__table__
    joined = MARKERS.join(GRADES, GRADES.c.id == MARKERS.c.grade).join(cells, cells.c.id == GRADES.c.cell_id)
    rows = select(MARKERS.c.marker, cells.c.name, GRADES.c.manual_score, GRADES.c.needs_manual_grade).select_from(
        joined
    )
    left, marks = Counter[str](), defaultdict[str, dict[str, list[float]]](lambda: defaultdict(list))
    for marker, question, mark, waits in db.execute(
        rows.where(MARKERS.c.assignment == assignment).order_by(cells.c.name)
    ):
        left[marker] += bool(waits)
        if mark is not None and not waits:
            marks[marker][question].append(mark)
    return [
        f"{marker}: {sum(map(len, marks[marker].values()))} marked, {left[marker]} left."
        + "".join(f" Mean on {name}: {statistics.fmean(given):.2f}." for name, given in marks[marker].items())
        for marker in sorted(left)
    ]
