"""Giving marks on positive evidence, outside the student's process."""

from autograder.basics.errors import Unusable
from autograder.basics.files import digest
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.on_paper import can_be_typed
from autograder.rebuild.assembling import Rebuilt
from autograder.rebuild.names import names_in
from autograder.rebuild.unmerging import squeezed
from autograder.run.protocol import Reply
from autograder.score.answers import Answer
from autograder.score.reading import Reading
from autograder.score.results import CellResult, PartResult
from autograder.score.shown import compare_with_shown, name_behind
from course_lib.checking.functions import judge_function
from course_lib.checking.progress import points_for
from course_lib.checking.sheet import Sheet, is_paper, variant_number
from course_lib.checking.values import judge_values
from course_lib.checking.verdict import Outcome, Verdict, overall
from course_lib.plain import decode

MAX_KEPT_VALUE = 1000  # characters


class Judge:
    def __init__(self, blueprint: Blueprint, rebuilt: Rebuilt, reading: Reading) -> None:
        self.blueprint, self.rebuilt, self.reading = blueprint, rebuilt, reading
        self.names: set[str] = set()
        self.theirs = [each for each in rebuilt.cells if each.is_students and not each.blank]

    def results(self) -> dict[str, CellResult]:
        # Text of the student's own might be a written answer in the wrong place: a person should look.
        stray_text = any(cell.slot is None and cell.kind != "code" for cell in self.rebuilt.cells)
        results = {}
        for cell in self.rebuilt.cells:
            if (slot := cell.slot) is None or not slot.grade_id:
                continue
            result, reply = CellResult(), self.reading.cells.get(cell, {})
            if slot.role == "answer":
                result |= {"answer": cell.source, "blank": cell.blank}
            if slot.by_hand:
                result["score"] = 0.0 if cell.blank and not stray_text else None
            elif slot.role == "test" and slot.exercise:
                result |= self._declared(slot)
            elif slot.role == "test":
                result |= _plain_test(slot, reply)
            if "error" in reply:
                result["error"] = reply["error"]
            if result and (work := self._work_behind(slot, result)):
                result["work"] = digest({}, work)[:16]
            if result:
                results[slot.grade_id] = result
        return results

    def _declared(self, slot: Slot) -> CellResult:
        sheet, answer = self.blueprint.sheets[slot.exercise], self.reading.answers[slot.exercise]
        if "function" in sheet:
            variant, verdicts = 0, [judge_function(sheet["parts"][0], answer.public, answer.hidden)]
        else:
            variant, verdicts = self._values(sheet, answer)
        parts = [
            PartResult(name=name, outcome=verdict.outcome.value, message=verdict.message, mistakes=[*verdict.mistakes])
            for name, verdict in zip(slot.names, verdicts, strict=True)
        ]
        for part, value in zip(parts, answer.values, strict=False):
            if len(str(value)) <= MAX_KEPT_VALUE:
                part["value"] = value
        score = points_for(verdicts, slot.points or 0)
        result = CellResult(score=score, outcome=overall(verdicts).value, parts=parts, variant=variant)
        if is_paper(self.reading.name) and not can_be_typed(sheet):
            return result | {"score": None, "doubt": "its answer is on the paper"}
        if is_paper(self.reading.name) and any(verdict.outcome is Outcome.UNREADABLE for verdict in verdicts):
            return result | {"score": None, "doubt": "what was typed in from the paper cannot be read"}
        return result | compare_with_shown(self.blueprint, sheet, answer, verdicts, self.rebuilt.shown)

    def _values(self, sheet: Sheet, answer: Answer) -> tuple[int, list[Verdict]]:
        name = name_behind(answer, self.rebuilt.shown.checks.get(sheet["id"]))
        if sheet["drawn"] and (name or answer.parts_given()):
            self.names.add(name[:100])
        number = variant_number(sheet, self.blueprint.stamp, name)
        return number, judge_values(sheet, number, list(map(decode, answer.values)))

    def _work_behind(self, slot: Slot, result: CellResult) -> list[object]:
        """What a mark or a comment on this cell is about, besides the text of its answer cell."""
        if answer := self.reading.answers.get(slot.exercise):
            defining = (c for c in self.theirs if c.kind == "code" and slot.names[0] in c.source)
            return answer.values or [squeezed(c.source) for c in defining if slot.names[0] in names_in(c.source).binds]
        if slot.role == "answer":
            return []
        return [squeezed(each.source) for each in self.theirs] if slot.by_hand else [result.get("score")]


def _plain_test(slot: Slot, reply: Reply) -> CellResult:
    """nbgrader's rule: full marks for finishing with no complaint. A number at the cell's end is the mark instead."""
    points = slot.points or 0.0
    passed = reply.get("finished") is True and not reply.get("complained")
    value = reply.get("last_value", True) if passed else False
    if isinstance(value, bool):
        return CellResult(score=points * value, outcome=(Outcome.RIGHT if value else Outcome.WRONG).value)
    score = float(value) if isinstance(value, int | float) and 0 <= value < 1e300 else 0.0
    if score > points + 1e-9:
        raise Unusable(f"test cell {slot.grade_id} ended in {score:g}, which is more than its {points:g} points")
    return CellResult(score=min(score, points), outcome=(Outcome.RIGHT if score >= points else Outcome.WRONG).value)
