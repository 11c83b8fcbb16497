"""What a class's marks add up to: misconceptions, how each exercise did its job, and who is struggling."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.course.blueprint import Blueprint, Slot
from autograder.gradebook.marks import Standing
from autograder.insight.lessons import taught_as
from autograder.score.results import CellResult, PartResult
from course_lib.answers.form import Unreadable
from course_lib.answers.spelling import read_number
from course_lib.checking.functions import BORROWED
from course_lib.checking.sheet import Sheet
from course_lib.plain import as_code, decode

BANDS = 10
STRUGGLING = 0.5  # of the points that are marked
ENOUGH_TO_CORRELATE = 5  # students


@dataclass
class Misconception:
    name: str
    students: set[str] = field(default_factory=set)
    exercises: Counter[str] = field(default_factory=Counter)
    messages: Counter[str] = field(default_factory=Counter)


@dataclass
class Progress:
    who: str
    share: float  # of the points that are marked
    blanks: int
    mistakes: Counter[str]


@dataclass
class Tally:
    blueprint: Blueprint
    totals: list[float] = field(default_factory=list)
    students: list[Progress] = field(default_factory=list)
    outcomes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by label
    scores: dict[str, list[tuple[float, float]]] = field(default_factory=lambda: defaultdict(list))  # and the rest
    misconceptions: dict[tuple[str, str], Misconception] = field(default_factory=dict)  # by lesson and name
    unexplained: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by exercise, variable and value

    def add(self, standing: Standing, who: str) -> None:
        assert standing.result
        cells = {(notebook, slot.grade_id): slot for notebook, slot in self.blueprint.marked()}
        results = {key: standing.result["cells"][key[0]][key[1]] for key in cells}
        automatic = sum(cell.get("score") or 0 for cell in results.values())
        marked = sum(slot.points or 0 for key, slot in cells.items() if standing.marks[key].score is not None)
        progress = Progress(who, standing.score() / marked if marked else 1, 0, Counter())
        for key, slot in cells.items():
            cell, label = results[key], self.blueprint.label(key[0], slot)
            if "outcome" in cell and (score := cell["score"]) is not None:
                self.outcomes[label][cell["outcome"]] += 1
                self.scores[label].append((score / (slot.points or 1), automatic - score))
                progress.blanks += cell["outcome"] == "not attempted"
                progress.mistakes.update(self._count_mistakes(standing.student, slot, cell))
        self.totals.append(standing.total)
        self.students.append(progress)

    def _count_mistakes(self, student: str, slot: Slot, cell: CellResult) -> set[str]:
        """Only the likeliest diagnosis counts."""
        made = set()
        for place, part in enumerate(cell.get("parts", [])):
            sheet = self.blueprint.sheets[slot.exercise]
            for name in part["mistakes"][:1]:
                lesson = taught_as(self.blueprint, slot.exercise).rpartition("/")[0]
                misconception = self.misconceptions.setdefault((lesson, name), Misconception(name))
                misconception.students.add(student)
                misconception.exercises[slot.exercise] += name not in made
                misconception.messages[(BORROWED | sheet["parts"][place]["mistakes"])[name]] += 1
                made.add(name)
            if part["outcome"] == "wrong" and not part["mistakes"] and "value" in part:
                self.unexplained[slot.exercise, part["name"], _wrong_value(sheet, cell["variant"], part)] += 1
        return made

    def commonest(self) -> list[Misconception]:
        return sorted(self.misconceptions.values(), key=lambda each: (-len(each.students), each.name))

    def struggling(self) -> list[Progress]:
        return sorted((each for each in self.students if each.share < STRUGGLING), key=lambda each: each.share)

    def candidates(self) -> list[tuple[tuple[str, str, str], int]]:
        return [(key, count) for key, count in self.unexplained.most_common(15) if count > 1]

    def mean(self, label: str) -> float:
        return statistics.fmean([score for score, _ in self.scores[label]] or [0])

    def discrimination(self, label: str) -> float | None:
        """The correlation of its marks with those on all the other exercises."""
        own, rest = zip(*self.scores[label], strict=True) if self.scores[label] else ((), ())
        can_tell = len(own) >= ENOUGH_TO_CORRELATE and len(set(own)) > 1 and len({round(each, 6) for each in rest}) > 1
        return statistics.correlation(own, rest) if can_tell else None

    def bands(self) -> list[int]:
        out_of = self.blueprint.max_score or 1
        counts = Counter(min(BANDS - 1, int(BANDS * total / out_of + 1e-9)) for total in self.totals)
        return [counts[band] for band in range(BANDS)]


def _wrong_value(sheet: Sheet, variant: int, part: PartResult) -> str:
    """On own numbers, what students can have in common is how far out they are."""
    value = decode(part["value"])
    try:
        number = read_number(value)[0]
    except Unreadable:
        return as_code(value, 60)
    right = sheet["variants"][variant]["known"][part["name"]][0][0]
    if not (sheet["drawn"] and number and isinstance(right, list) and isinstance(right[0], float) and right[0]):
        return f"{number:.4g}"
    is_one_out = abs(abs(number - right[0]) - 1) < 1e-9
    return f"the right value {number - right[0]:+.0f}" if is_one_out else f"{number / right[0]:.3g} × the right value"
