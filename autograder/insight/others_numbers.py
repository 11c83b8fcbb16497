"""Answers that are wrong on a student's own numbers, and right on a classmate's."""

import functools
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from autograder.course.blueprint import Blueprint
from autograder.score.results import CellResult
from course_lib.answers.descriptions import build_form
from course_lib.answers.form import Match, Unreadable
from course_lib.checking.sheet import given_from
from course_lib.checking.values import read_answer
from course_lib.plain import decode

FALSE_PAIRS = 0.2  # that an honest class may expect, whatever its size
TELLING = 0.15  # an answer that is right on more of the variants than this says little
COMPARABLE = ("number", "count", "label", "choice", "yes or no", "rule")  # their readings do not depend on the data


class OthersNumbers:
    """A classmate's variant is drawn at random, so the chance that it fits a given answer is known exactly."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.sheets = blueprint.sheets
        self.students: set[str] = set()
        self.holders: dict[tuple[str, int], set[str]] = defaultdict(set)  # by label and variant
        self.fits: dict[str, dict[str, tuple[list[int], float]]] = defaultdict(dict)  # by student and label
        self._variants_fitting = functools.cache(self._variants_fitting_values)

    def add(self, student: str, label: str, exercise: str, cell: CellResult) -> None:
        self.students.add(student)
        if not (exercise and self.sheets[exercise]["drawn"] and "variant" in cell):
            return
        self.holders[label, cell["variant"]].add(student)
        if cell["outcome"] == "wrong":
            values = {part["name"]: part["value"] for part in cell["parts"] if "value" in part}
            variants = [n for n in self._variants_fitting(exercise, json.dumps(values)) if n != cell["variant"]]
            if 0 < (chance := len(variants) / len(self.sheets[exercise]["variants"])) <= TELLING:
                self.fits[student][label] = variants, chance

    @property
    def comparisons(self) -> int:
        """Of each student who has such an answer, with each classmate."""
        return len(self.fits) * (len(self.students) - 1)

    def matches(self) -> Iterator[tuple[str, str, list[str], float]]:
        """A student, the classmate whose numbers fit, the exercises, and the chance of so good a fit."""
        highest = FALSE_PAIRS / max(1, self.comparisons)
        for student, fits in self.fits.items():
            holders = {label: set().union(*(self.holders[label, n] for n in fit[0])) for label, fit in fits.items()}
            candidates = [each for label, each in holders.items() if fits[label][1] <= highest]
            candidates += [first & second for first, second in combinations(holders.values(), 2)]
            for source in sorted(set().union(*candidates)):
                labels = [label for label in fits if source in holders[label]]
                chance = _chance_of_as_good([fit[1] for fit in fits.values()], [fits[each][1] for each in labels])
                if chance <= highest:
                    yield student, source, labels, chance

    def _variants_fitting_values(self, exercise: str, values: str) -> list[int]:
        """Those on which every part that can be compared is right."""
        sheet, given = self.sheets[exercise], json.loads(values)
        fitting, data = None, given_from(sheet["variants"][0]["given"])
        for part in sheet["parts"]:
            form = build_form(part["form"])
            if part["form"].get("item", part["form"])["form"] not in COMPARABLE or part["name"] not in given:
                continue
            try:
                reading = read_answer(form, decode(given[part["name"]]), data)
            except Unreadable:
                continue
            fitting = [
                number
                for number in (range(len(sheet["variants"])) if fitting is None else fitting)
                for expected, mistake in sheet["variants"][number]["known"][part["name"]]
                if mistake is None and form.match(reading, expected) in (Match.SAME, Match.ROUNDED)
            ]
        return sorted(set(fitting or []))


def _chance_of_as_good(chances: list[float], matched: list[float]) -> float:
    """That independent events with these chances turn out at least as surprising as those that `matched`."""
    wanted, outcomes = sum(map(_surprise, matched)), {0: 1.0}
    for chance in chances:
        after: dict[int, float] = defaultdict(float)
        for so_far, probability in outcomes.items():
            after[min(wanted, so_far + _surprise(chance))] += probability * chance
            after[so_far] += probability * (1 - chance)
        outcomes = after
    return outcomes[wanted]


def _surprise(chance: float) -> int:
    return round(-10 * math.log(chance))
