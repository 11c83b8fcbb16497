"""One page for the instructor: how the class did, what to teach again, and what needs a person."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select

from autograder.basics.files import write_file
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.grade.whose import names_to_look_at
from autograder.gradebook.by_hand import describe
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, Status, standings
from autograder.gradebook.tables import SET_ASIDE, WAITING_EXTENSIONS
from autograder.pages.rendering import page
from autograder.score.results import remarks_on_marks
from course_lib.checking.functions import BORROWED

BANDS = 10


@dataclass
class Tally:
    blueprint: Blueprint
    totals: list[float] = field(default_factory=list)
    statuses: Counter[Status] = field(default_factory=Counter)
    outcomes: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by exercise, name and message
    to_mark: Counter[str] = field(default_factory=Counter)
    attention: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by heading

    def add(self, standing: Standing) -> None:
        who = f"{standing.name} ({standing.student})" if standing.name else standing.student
        self.statuses[standing.status] += 1
        if standing.status is Status.NOT_GRADED:
            self.attention["Handed in, but with no mark"].append(f"{who}: {standing.problem}")
        if standing.status is Status.NOT_SUBMITTED:
            self.attention["Not submitted"].append(who)
        if (result := standing.result) is None:
            return
        self.totals.append(standing.total)
        failing_hidden = [name for cells in result["cells"].values() for name in cells if "fails_hidden" in cells[name]]
        for heading, remarks in (
            ("Not marked as the student was shown", remarks_on_marks(result)),
            ("Passed the public examples, but not every hidden input", failing_hidden),
            ("Worth a look", result["notices"]),
            ("Repaired, and graded in full", result["repairs"]),
        ):
            if remarks:
                self.attention[heading].append(f"{who}: {'; '.join(remarks)}")
        if standing.late.seconds:
            self.attention["Late"].append(
                f"{who}: {standing.late.seconds / 3600:.1f} hours, penalty {standing.penalty:g}"
            )
        for (notebook, grade_id), mark in standing.marks.items():
            cell = result["cells"][notebook][grade_id]
            self.to_mark[grade_id] += mark.score is None
            if "outcome" in cell:
                self.outcomes[notebook, grade_id][cell["outcome"]] += 1
        self._count_mistakes(standing)

    def _count_mistakes(self, standing: Standing) -> None:
        """Each student counts once for a mistake in an exercise, and only the likeliest diagnosis counts."""
        assert standing.result
        made = set()
        for notebook, slot in self.blueprint.marked():
            parts = standing.result["cells"][notebook][slot.grade_id].get("parts", [])
            for part, declared in zip(
                parts, self.blueprint.sheets[slot.exercise]["parts"] if parts else [], strict=True
            ):
                made |= {
                    (slot.exercise, name, (BORROWED | declared["mistakes"])[name]) for name in part["mistakes"][:1]
                }
        self.mistakes.update(sorted(made))

    def bands(self) -> list[int]:
        out_of = self.blueprint.max_score or 1
        counts = Counter(min(BANDS - 1, int(BANDS * total / out_of + 1e-9)) for total in self.totals)
        return [counts[band] for band in range(BANDS)]


def write_report(course: Course, assignment: str) -> Summary:
    tally = Tally(Blueprint.load(course.store, assignment))
    with opened(course) as db:
        for standing in standings(course, db, tally.blueprint):
            tally.add(standing)
        waiting = select(WAITING_EXTENSIONS.c.student).filter_by(assignment=assignment)
        tally.attention["Extensions that match no submission yet"] = list(db.scalars(waiting))
        tally.attention["Names that are shared, or are not the student's own"] = names_to_look_at(
            course, db, assignment
        )
        tally.attention["Late, by Canvas's clock"] = Collected.load(course, assignment).called_late()
        tally.attention["Set aside, because the answer was replaced"] = [
            f"{row.student}, {row.cell}: {describe(row._asdict())}"
            for row in db.execute(select(SET_ASIDE).filter_by(assignment=assignment))
        ]
    median = statistics.median(tally.totals) if tally.totals else 0
    path = course.root / "reports" / f"{assignment}.html"
    write_file(path, page("report.html", tally=tally, blueprint=tally.blueprint, median=median))
    return Summary([f"{assignment}: the report is {path}"])
