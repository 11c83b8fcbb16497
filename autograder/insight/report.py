"""One page for the instructor: how the class did, what to teach again, and what needs a person."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.files import name_on_disk, write_file
from autograder.basics.summary import Summary, by_kind
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.grade.adjusting import logged
from autograder.grade.whose import names_to_look_at
from autograder.gradebook.by_hand import describe
from autograder.gradebook.connection import opened
from autograder.gradebook.decisions import Decisions
from autograder.gradebook.marks import Standing, Status, standings
from autograder.gradebook.tables import SET_ASIDE, WAITING_EXTENSIONS
from autograder.insight.copying import CopyFinder
from autograder.insight.lessons import Lessons, taught_as
from autograder.insight.tally import Tally
from autograder.pages.figures import figure_addresses
from autograder.pages.rendering import page
from autograder.score.results import remarks_on_marks

TO_TEACH_AGAIN = 5


@dataclass
class Attention:
    """What needs a person."""

    statuses: Counter[Status] = field(default_factory=Counter)
    to_mark: Counter[str] = field(default_factory=Counter)
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by heading
    remarks: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))  # to group by kind

    def add(self, standing: Standing, who: str) -> None:
        self.statuses[standing.status] += 1
        if standing.status is Status.NOT_GRADED:
            self.lists["Handed in, but with no mark"].append(f"{who}: {standing.problem}")
        if standing.status is Status.NOT_SUBMITTED:
            self.lists["Not submitted"].append(who)
        if (result := standing.result) is None or not standing.has_total:
            return
        self.to_mark.update(grade_id for (_, grade_id), mark in standing.marks.items() if mark.score is None)
        if failing := [name for cells in result["cells"].values() for name in cells if "fails_hidden" in cells[name]]:
            self.lists["Passed the public examples, but not every hidden input"].append(f"{who}: {'; '.join(failing)}")
        if late := standing.late.seconds:
            self.lists["Late"].append(f"{who}: {late / 3600:.1f} hours, penalty {standing.penalty:g}")
        self.remarks["Not marked as the student was shown"] += [(who, each) for each in remarks_on_marks(result)]
        self.remarks["Worth a look"] += [(who, each) for each in result["notices"]]
        self.remarks["Repaired, and graded in full"] += [(who, each) for each in result["repairs"]]

    def add_records(self, course: Course, db: Session, assignment: str) -> None:
        waiting = select(WAITING_EXTENSIONS.c.student).filter_by(assignment=assignment)
        set_aside = db.execute(select(SET_ASIDE).filter_by(assignment=assignment))
        self.lists |= {
            "Extensions that match no submission yet": list(db.scalars(waiting)),
            "Names that are shared, or are not the student's own": names_to_look_at(course, db, assignment),
            "Late, by Canvas's clock": Collected.load(course, assignment).called_late(),
            "Set aside, because the answer was replaced": [
                f"{row.student}, {row.cell}: {describe(row._asdict())}" for row in set_aside
            ],
            "Decisions": [logged(course, row) for row in Decisions(db, assignment).log],
        }


def write_report(course: Course, assignment: str) -> Summary:
    blueprint = Blueprint.load(course.store, assignment)
    tally, attention, finder, who = Tally(blueprint), Attention(), CopyFinder(blueprint), {}
    with opened(course) as db:
        for standing in standings(course, db, blueprint):
            student = standing.student
            who[student] = f"{standing.name} ({student})" if standing.name else student
            attention.add(standing, who[student])
            if standing.result and standing.has_total:
                tally.add(standing, who[student])
                finder.add(student, standing.result)
        attention.add_records(course, db, assignment)
        lessons = Lessons(course)
        reteaching = [
            lessons.reteaching(
                taught_as(blueprint, each.exercises.most_common(1)[0][0]), each.name, place < TO_TEACH_AGAIN
            )
            for place, each in enumerate(tally.commonest())
        ]
    path, suspicions = course.root / "reports" / name_on_disk(f"{assignment}.html"), finder.suspicions()
    pairs = path.with_stem(f"{path.stem}-copying")
    write_file(pairs, page("copying.html", assignment=assignment, suspicions=suspicions, who=who))
    values = {
        "misconceptions": list(zip(tally.commonest(), reteaching, strict=True)),
        "figures": lambda variant: figure_addresses(course.root, variant),
        "median": statistics.median(tally.totals or [0]),
        "by_kind": {heading: by_kind(remarks) for heading, remarks in attention.remarks.items() if remarks},
        "pair_count": len(suspicions),
        "shown": TO_TEACH_AGAIN,
    }
    write_file(path, page("report.html", tally=tally, attention=attention, blueprint=blueprint, **values))
    copying = [f"Pairs with signs of copying, for you to judge: {len(suspicions)}, in {pairs}"] if suspicions else []
    return Summary([*copying, f"{assignment}: the report is {path}"])
