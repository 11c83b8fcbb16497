"""Problems that carry no marks, worked one at a time: what practice and rehearsal share."""

import importlib
import uuid
from typing import Any

from course_lib.answers.form import Given
from course_lib.checking.self_check import report, self_check
from course_lib.checking.sheet import Sheet, VariantSheet, given_from
from course_lib.checking.verdict import Outcome, overall
from course_lib.display import being_graded, show
from course_lib.plain import decode

Problem = tuple[str, int]  # its kind, and which of that kind's variants
REPLACED = "*This problem has made way for a newer one, in the cell that you ran last.*"


def next_hint(sheet: Sheet, already_given: int) -> str:
    hints = sheet["hints"]
    if not hints:
        return "There are no hints for this question."
    number = already_given % len(hints)
    more = " Ask again for the next one." if number + 1 < len(hints) else ""
    return f"**Hint {number + 1} of {len(hints)}.** {hints[number]}{more}"


def show_figures(variant: VariantSheet) -> None:
    for figure in [] if being_graded() else variant.get("figures", []):
        module = importlib.import_module(f"course_lib.figures.{figure['module']}")
        getattr(module, figure["name"])(**decode(figure["arguments"]))


class Problems:
    """`called` is what a notebook calls this object, and `opener` the code that shows a problem."""

    def __init__(self, sheets: dict[str, Sheet], called: str, opener: str) -> None:
        self._sheets, self._called, self._opener = sheets, called, opener
        self._current: Problem | None = None
        self._previous: Problem | None = None
        self._hints_given = 0
        self._display = ""

    def pose(self, kind: str, number: int, heading: str = "") -> Given:
        self._previous, self._current, self._hints_given = self._current, (kind, number), 0
        self._show_open(heading)
        return given_from(self._sheets[kind]["variants"][number]["given"])

    def _show_open(self, heading: str) -> None:
        """Only one problem is on the screen, so that nobody answers another."""
        assert self._current
        if self._display:
            show(REPLACED, self._display, update=True)
        self._display, sheet = uuid.uuid4().hex, self._sheets[self._current[0]]
        show(f"{heading}\n\n{self._wording(self._current)}\n\n{self._how_to_answer(sheet)}".strip(), self._display)
        show_figures(sheet["variants"][self._current[1]])

    def answer(self, *answers: Any) -> None:
        """Check your answers to the problem on show, in the order in which it asks for them."""
        if not (problem := self._open()):
            return
        if self._previous and self._solves(self._previous, answers) and not self._solves(problem, answers):
            show(
                f"That is right for the problem before, {self._label(self._previous)}. Nothing is marked, because "
                f"a newer problem is open:\n\n{self._wording(problem)}"
            )
            return
        sheet = self._sheets[problem[0]]
        if all(answer is ... for answer in answers) or len(answers) != len(sheet["parts"]):
            show(f"{self._wording(problem)}\n\n{self._how_to_answer(sheet)}")
            return
        verdicts = self_check(sheet, problem[1], answers)
        if overall(verdicts) in (Outcome.RIGHT, Outcome.WRONG):
            self._record(overall(verdicts) is Outcome.RIGHT)
        question = sheet["variants"][problem[1]]["question"]
        folded = f"<details><summary>The problem that was marked</summary>\n\n{question}\n\n</details>"
        show(f"{self._label(problem)}\n\n{report(sheet, verdicts)}\n\n{folded}")

    def hint(self) -> None:
        if problem := self._open():
            show(next_hint(self._sheets[problem[0]], self._hints_given))
            self._hints_given += 1

    def solution(self) -> None:
        """Show the problem worked step by step, in its own numbers."""
        if problem := self._open():
            self._record(False)
            show(f"**Worked solution**\n\n{self._sheets[problem[0]]['variants'][problem[1]]['solution']}")

    def _record(self, right: bool) -> None:
        """A rehearsal keeps no record."""

    def _open(self) -> Problem | None:
        if self._current is None:
            show(f"There is no problem on show. Run `{self._opener}` first.")
        return self._current

    def _solves(self, problem: Problem, answers: tuple[Any, ...]) -> bool:
        sheet = self._sheets[problem[0]]
        return len(answers) == len(sheet["parts"]) and overall(self_check(sheet, problem[1], answers)) is Outcome.RIGHT

    def _label(self, problem: Problem) -> str:
        return f"**{self._sheets[problem[0]]['title']}** (`{problem[0]}`, problem {problem[1] + 1})"

    def _wording(self, problem: Problem) -> str:
        return f"{self._label(problem)}\n\n{self._sheets[problem[0]]['variants'][problem[1]]['question']}"

    def _how_to_answer(self, sheet: Sheet) -> str:
        names = ", ".join(part["name"] for part in sheet["parts"])
        notes = "\n".join(f"- `{part['name']}`: {part['note']}" for part in sheet["parts"])
        return (
            f"Answer with `{self._called}.answer({names})`, putting your values in place of the names:\n\n{notes}"
            f"\n\nIf you are stuck, there are `{self._called}.hint()` and `{self._called}.solution()`."
        )
