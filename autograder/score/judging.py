"""Giving marks on positive evidence, outside the student's process."""

import builtins
from typing import Any

from autograder.blueprint import Blueprint, Slot
from autograder.errors import Unusable
from autograder.rebuild.assembling import Cell, Rebuilt
from autograder.run.steps import Reply
from autograder.score.planning import Evidence
from autograder.score.results import CellResult, PartResult
from course_lib.checking.functions import judge_function
from course_lib.checking.progress import points_for
from course_lib.checking.sheet import Sheet, given_from, tidy_name, variant_number
from course_lib.checking.values import judge_value
from course_lib.checking.verdict import Outcome, Verdict, overall
from course_lib.plain import decode


class Judge:
    def __init__(self, blueprint: Blueprint, rebuilt: Rebuilt, evidence: Evidence) -> None:
        self.blueprint, self.rebuilt, self.evidence = blueprint, rebuilt, evidence
        self.names: set[str] = set()

    def results(self) -> dict[str, CellResult]:
        # Text of the student's own might be a written answer in the wrong place: a person should look.
        stray_text = any(cell.slot is None and cell.kind != "code" for cell in self.rebuilt.cells)
        results = {}
        for cell in self.rebuilt.cells:
            if (slot := cell.slot) is None or not slot.grade_id:
                continue
            result, reply = CellResult(), self.evidence.cells.get(cell, {})
            if slot.role == "answer":
                result |= {"answer": cell.source, "blank": cell.blank}
            if slot.by_hand:
                result["score"] = 0.0 if cell.blank and not stray_text else None
            elif slot.role == "test" and slot.exercise:
                result |= self._declared(slot, reply)
            elif slot.role == "test":
                result |= _plain_test(slot, reply)
            if "raised" in reply:
                result["error"] = self._error(cell, reply)
            if result:
                results[slot.grade_id] = result
        return results

    def _declared(self, slot: Slot, reply: Reply) -> CellResult:
        sheet = self.blueprint.sheets[slot.exercise]
        if "function" in sheet:
            trials = self.evidence.public[sheet["id"]], self.evidence.hidden[sheet["id"]]
            variant, verdicts = 0, [judge_function(sheet["parts"][0], *trials)]
        else:
            variant, verdicts = self._values(sheet, reply.get("values"))
        parts = [
            PartResult(name=name, outcome=verdict.outcome.value, message=verdict.message, mistakes=[*verdict.mistakes])
            for name, verdict in zip(slot.names, verdicts, strict=True)
        ]
        score = points_for(verdicts, slot.points or 0)
        return CellResult(score=score, outcome=overall(verdicts).value, parts=parts, variant=variant)

    def _values(self, sheet: Sheet, values: Any) -> tuple[int, list[Verdict]]:
        if not isinstance(values, list) or len(values) != len(sheet["parts"]) + 1:
            return 0, [Verdict(Outcome.UNREADABLE, "Your answer could not be read.")] * len(sheet["parts"])
        login, *answers = map(decode, values)
        name = "" if login is ... else tidy_name(login)
        if sheet["drawn"]:
            self.names.add(name[:100])
        number = variant_number(sheet, self.blueprint.stamp, name)
        variant = sheet["variants"][number]
        given = given_from(variant["given"])

        def judge(part: Any, answer: Any) -> Verdict:
            return judge_value(part, answer, given, lambda reading: variant["known"][part["name"]])

        return number, list(map(judge, sheet["parts"], answers))

    def _error(self, cell: Cell, reply: Reply) -> str:
        name = str(reply["raised"])[:80]
        if cell in self.evidence.after_secrets:
            return name if hasattr(builtins, name) or name in ("Stopped", "TookTooLong") else "an error"
        return f"{name}: {str(reply.get('message', ''))[:500]}".rstrip(": ")


def _plain_test(slot: Slot, reply: Reply) -> CellResult:
    """nbgrader's rule: full marks for finishing, unless the cell ends in a number, which is then the mark."""
    points = slot.points or 0.0
    value = reply.get("last_value", True) if reply.get("finished") is True else False
    if isinstance(value, bool):
        return CellResult(score=points * value, outcome=(Outcome.RIGHT if value else Outcome.WRONG).value)
    score = float(value) if isinstance(value, int | float) and 0 <= value < 1e300 else 0.0
    if score > points + 1e-9:
        raise Unusable(f"test cell {slot.grade_id} ended in {score:g}, which is more than its {points:g} points")
    return CellResult(score=min(score, points), outcome=(Outcome.RIGHT if score >= points else Outcome.WRONG).value)
