"""A lesson's questions, checks, hints and worked solutions, as its notebook calls for them."""

import importlib
import os
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from course_lib.answers.form import Given
from course_lib.checking.progress import progress_report
from course_lib.checking.self_check import released_key, report, self_check
from course_lib.checking.sheet import Key, Sheet, given_from, tidy_name, variant_number
from course_lib.checking.verdict import Outcome, overall
from course_lib.display import being_graded, code_span, show

# Under nbgrader's Validate, and for masters in CI, a check that does not pass must fail its cell.
STRICT_VARIABLES = ("NBGRADER_VALIDATING", "NBGRADER_EXECUTION", "TREE_COURSE_STRICT")


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return str(self).replace("**", "").splitlines()


def load_key(assignment: str) -> Key:
    """The key that came with this notebook. A master has none, so it asks the instructors' half for one."""
    if key := released_key(assignment):
        return key
    try:
        preview = importlib.import_module("course_lib.exercises.authoring.preview")
    except ModuleNotFoundError:
        raise FileNotFoundError(
            f"The course_lib folder here is not the one for {assignment}. "
            "Unpack the handout again, and keep the notebook beside its own course_lib."
        ) from None
    return preview.preview_key(assignment)


def next_hint(sheet: Sheet, already_given: int) -> str:
    hints = sheet["hints"]
    if not hints:
        return "There are no hints for this question."
    number = already_given % len(hints)
    more = " Ask again for the next one." if number + 1 < len(hints) else ""
    return f"**Hint {number + 1} of {len(hints)}.** {hints[number]}{more}"


class Lesson:
    """`whose` gives the student's name when asked, so that a changed name takes effect at once."""

    def __init__(self, assignment: str, whose: Callable[[], object] = lambda: "") -> None:
        self._key = load_key(assignment)
        self._whose = whose
        self._hints_given: Counter[str] = Counter()
        show(f"Ready. Course stamp: `{self._key['stamp'][:8]}`")

    def ask(self, exercise: str) -> Given | None:
        """Show a question. If it is on your own numbers, return them."""
        sheet = self._sheet(exercise)
        variant = sheet["variants"][self._variant(sheet)]
        if not sheet["drawn"]:
            show(f"**{sheet['title']}**\n\n{variant['question']}")
            return None
        whose = f"numbers for {code_span(self._name())}"
        if not self._name():
            whose = "⚠ `student_id` is blank: fill it in and run its cell first, because these numbers will change"
        show(f"**Your question** ({whose})\n\n{variant['question']}")
        return given_from(variant["given"])

    def check(self, exercise: str, *answers: Any) -> None:
        """Say whether the answers are right and, if not, which mistake is likely."""
        if being_graded():
            return
        sheet = self._sheet(exercise)
        names = [part["name"] for part in sheet["parts"]]
        if len(answers) != len(names):
            raise CheckFailed(f'Write lesson.check("{exercise}", {", ".join(names)}).')
        verdicts = self_check(sheet, self._variant(sheet), answers)
        outcome, message = overall(verdicts), report(sheet, verdicts)
        if outcome is not Outcome.RIGHT and any(os.environ.get(name) for name in STRICT_VARIABLES):
            raise CheckFailed(message)
        if outcome is Outcome.WRONG and sheet["hints"]:
            message += f'\n\nFor a hint, run `lesson.hint("{exercise}")` in a new cell.'
        show(message, outcomes={exercise: [verdict.outcome.value for verdict in verdicts]})

    def hint(self, exercise: str) -> None:
        """Show the next hint."""
        sheet = self._sheet(exercise)
        show(next_hint(sheet, self._hints_given[sheet["id"]]))
        self._hints_given[sheet["id"]] += 1

    def solution(self, exercise: str) -> None:
        """Show the worked solution, if you are studying on your own."""
        sheet = self._sheet(exercise)
        solution = sheet["variants"][self._variant(sheet)].get("solution")
        if solution is None:
            show("This copy is for a graded class, so it holds no worked solutions.")
        else:
            show(f"**Worked solution: {sheet['title']}**\n\n{solution}")

    def progress(self, answers: Mapping[str, Any]) -> None:
        """Where am I? Checks every answer as it is now: call it as `lesson.progress(globals())`."""
        if being_graded():
            return
        verdicts = {
            exercise: self_check(sheet, self._variant(sheet), [answers.get(p["name"]) for p in sheet["parts"]])
            for exercise, sheet in self._key["sheets"].items()
        }
        show(progress_report(self._key, verdicts))

    def _sheet(self, exercise: str) -> Sheet:
        """By its id, or by the name of one of its answers."""
        sheets = self._key["sheets"]
        by_answer = {part["name"]: sheet for sheet in sheets.values() for part in sheet["parts"]}
        if (sheet := sheets.get(exercise) or by_answer.get(exercise)) is None:
            raise CheckFailed(f"There is no exercise {exercise!r}. Choose from: {', '.join(sheets)}.")
        return sheet

    def _name(self) -> str:
        try:
            return tidy_name(self._whose())
        except NameError:
            return ""

    def _variant(self, sheet: Sheet) -> int:
        return variant_number(sheet, self._key["stamp"], self._name())
