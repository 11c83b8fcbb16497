"""Pairs of submissions that a person should look at side by side. Nothing here changes a mark."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations

from autograder.course.blueprint import Blueprint
from autograder.insight.likeness import alike_texts, phrases
from autograder.insight.others_numbers import OthersNumbers
from autograder.score.results import CellResult, Result
from course_lib.plain import as_code, decode

RARE = 3  # students, or one in a hundred
TELLING_DIGITS = 5
Pair = tuple[str, str]


@dataclass
class Sign:
    title: str
    what: str
    answers: dict[str, str]  # by student
    questions: dict[str, str] = field(default_factory=dict)


@dataclass
class Suspicion:
    pair: Pair
    signs: list[Sign] = field(default_factory=list)
    chance: str = ""


class CopyFinder:
    """Give it each student's result, and then ask for the pairs. Students meet only through what they share."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self.numbers = blueprint, OthersNumbers(blueprint)
        self.cells: dict[str, dict[str, CellResult]] = {}  # by student and label
        self.slots = {blueprint.label(notebook, slot): (notebook, slot) for notebook, slot in blueprint.marked()}
        self.odd_values: dict[tuple[str, str, str], list[str]] = defaultdict(list)  # by label, variable and value
        self.answer_cells = {(n, s.exercise): s for n, s in blueprint.slots() if s.role == "answer" and s.exercise}

    def add(self, student: str, result: Result) -> None:
        cells = self.cells[student] = {}
        for label, (notebook, slot) in self.slots.items():
            cell, written = (
                result["cells"][notebook][slot.grade_id],
                self.answer_cells.get((notebook, slot.exercise), slot),
            )
            text = result["cells"][notebook].get(written.grade_id, {}).get("answer", "")
            cells[label] = CellResult(answer=text, variant=cell.get("variant", 0))
            self.numbers.add(student, label, slot.exercise, cell)
            for part in cell.get("parts", []):
                if part["outcome"] == "wrong" and not part["mistakes"] and "value" in part:
                    self.odd_values[label, part["name"], as_code(decode(part["value"]), 100)].append(student)

    def suspicions(self) -> list[Suspicion]:
        found: dict[Pair, Suspicion] = {}

        def note(students: Iterable[str], label: str, what: str) -> Suspicion:
            first, second = sorted(students)
            suspicion = found.setdefault((first, second), Suspicion((first, second)))
            suspicion.signs.append(self._sign(suspicion.pair, label, what))
            return suspicion

        for student, source, labels, chance in self.numbers.matches():
            for label in labels:
                suspicion = note(
                    (student, source), label, f"{student}'s answer is wrong, but right on {source}'s numbers."
                )
            suspicion.chance = self._in_words(chance)
        for pair, shared in self._sharing_odd_values():
            for label, name, value in shared:
                note(pair, label, f"Both give {name} = {value}, which no known mistake explains, and few others give.")
        for label, pair, likeness in self._alike():
            note(
                pair, label, f"{likeness:.0%} of the wording is the same, in ways that the rest of the class's is not."
            )
        return sorted(found.values(), key=lambda each: (not each.chance, -len(each.signs), each.pair))

    def _sharing_odd_values(self) -> Iterator[tuple[Pair, list[tuple[str, str, str]]]]:
        """In at least two exercises, and with more digits between them than a class of this size shares by luck."""
        shared = defaultdict(list)
        for key, students in self.odd_values.items():
            for pair in combinations(students, 2) if len(students) <= max(RARE, len(self.cells) // 100) else []:
                shared[pair].append(key)
        for pair, keys in shared.items():
            exercises = Counter(label for label, _, _ in keys)
            digits = sum(_digits(value) for _, _, value in keys)
            if len(exercises) > 1 and digits >= TELLING_DIGITS + math.log10(len(self.cells)) * (len(exercises) < 3):
                yield pair, keys

    def _alike(self) -> Iterator[tuple[str, Pair, float]]:
        for label, (notebook, slot) in self.slots.items():
            if slot.by_hand or "function" in self.blueprint.sheets.get(slot.exercise, {}):
                cell = self.answer_cells.get((notebook, slot.exercise), slot)
                is_code, question = cell.kind == "code", self.blueprint.question_of(notebook, slot)
                variant = self.blueprint.sheets[slot.exercise]["variants"][0] if slot.exercise else None
                typical_bugs = variant["mistaken_code"][slot.names[0]].values() if variant else []
                usual = [cell.model, cell.released, question, *typical_bugs]
                expected = set().union(*(phrases(text, is_code) for text in usual))
                texts = {student: phrases(cells[label]["answer"], is_code) for student, cells in self.cells.items()}
                yield from ((label, pair, likeness) for pair, likeness in alike_texts(texts, expected, RARE))

    def _sign(self, pair: Pair, label: str, what: str) -> Sign:
        notebook, slot = self.slots[label]
        sign = Sign(self.blueprint.title(notebook, slot), what, {s: self.cells[s][label]["answer"] for s in pair})
        if (sheet := self.blueprint.sheets.get(slot.exercise)) and sheet["drawn"]:
            sign.questions = {s: sheet["variants"][self.cells[s][label]["variant"]]["question"] for s in pair}
        return sign

    def _in_words(self, chance: float) -> str:
        odds = f"{float(f'{1 / chance:.2g}'):,.0f}"
        return (
            f"By coincidence, numbers fit this well once in {odds} comparisons. {self.numbers.comparisons:,} were made."
        )


def _digits(value: str) -> int:
    return len("".join(filter(str.isdigit, value)).strip("0"))
