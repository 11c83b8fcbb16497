"""A lesson's questions, checks, hints and worked solutions, as its notebook calls for them."""

import importlib.util
import json
import os
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from course_lib.answers.form import Given
from course_lib.checking.last_checks import LastChecks
from course_lib.checking.progress import progress_report
from course_lib.checking.self_check import released_key, report, self_check
from course_lib.checking.sheet import Key, Sheet, given_from, has_answers, tidy_name, variant_number
from course_lib.checking.verdict import PASSING, Outcome, Verdict, overall
from course_lib.display import code_span, notebook_variables, show
from course_lib.plain import decode, encode
from course_lib.problems import Problems, next_hint, show_figures

# Under nbgrader's Validate, and for masters in CI, a check that does not pass must fail its cell.
STRICT_VARIABLES = ("NBGRADER_VALIDATING", "NBGRADER_EXECUTION", "TREE_COURSE_STRICT")
VALIDATE_WIDTH = 80  # Validate cuts off longer lines
MAX_SAVED_CHARACTERS = 100_000
NAME_WANTED = (
    "**⚠ Your name is missing.** This question is on your own numbers. Type your login into the `student_id` cell "
    "at the top and run it. Then run the cell that shows this question."
)
REHEARSAL = 'To try the same question on other numbers, with a full diagnosis, run `given = lesson.rehearse("{}")`.'
REHEARSAL_HEADING = (
    "**Rehearsal.** These are not your numbers, and earn no marks. "
    "Do not put these answers into the exercise's own variables."
)

# By assignment, so that running the set-up cell again forgets no check.
_last_checks: defaultdict[str, LastChecks] = defaultdict(LastChecks)


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        lines = str(self).replace("**", "").splitlines()
        return [piece for line in lines for piece in textwrap.wrap(line, VALIDATE_WIDTH) or [""]]


def load_key(assignment: str) -> Key:
    """The key that came with this notebook. A master has none, so it asks the instructors' half for one."""
    key = released_key(assignment)
    if key is None and importlib.util.find_spec("course_lib.exercises"):
        key = importlib.import_module("course_lib.exercises.authoring.preview").preview_key(assignment)
    if key is None:
        raise FileNotFoundError(
            f"The course_lib folder here is not the one for {assignment}. "
            "Unpack the handout again, and keep the notebook beside its own course_lib."
        )
    return key


class Lesson:
    """`whose` gives the student's name when asked, so that a changed name takes effect at the next question."""

    def __init__(self, assignment: str, whose: Callable[[], object] = lambda: "") -> None:
        self._key = load_key(assignment)
        self._whose = whose
        self._hints_given: Counter[str] = Counter()
        self._last = _last_checks[assignment]
        self._table_is_shown = False
        self._rehearsed: Counter[str] = Counter()
        self.rehearsal = Problems(self._rehearsals(), "lesson.rehearsal", 'lesson.rehearse("...")')
        for sheet in self._key["sheets"].values():
            for part in sheet["parts"]:  # so that a check which is run before its answer cell finds a blank
                notebook_variables().setdefault(part["name"], ...)
        show(f"Ready. Course stamp: `{self._key['stamp'][:8]}`")

    def ask(self, exercise: str) -> Given | None:
        """Show a question. If it is on your own numbers, return them."""
        sheet = self._sheet(exercise)
        self._last.names[sheet["id"]] = name = self._name()
        variant = sheet["variants"][self._variant(sheet)]
        if self._lacks_name(sheet):
            show(NAME_WANTED)
            return given_from(variant["given"])  # so that Run All reaches the end
        if not sheet["drawn"]:
            heading = f"**{sheet['title']}**"
        elif name:
            heading = f"**Your question** (numbers for {code_span(name)}){self._login_warning()}"
        else:
            warning = "⚠ `student_id` is blank: fill it in and run its cell first, because these numbers will change"
            heading = f"**Your question** ({warning})"
        help_at_hand = f"\n\n*{REHEARSAL.format(sheet['id'])}*" if self._is_for_later(sheet) else ""
        show(f"{heading}\n\n{variant['question']}{help_at_hand}")
        show_figures(variant)
        return given_from(variant["given"]) if sheet["drawn"] else None

    def check(self, exercise: str, *answers: Any) -> None:
        """Say whether the answers are right and, if not, which mistake is likely. The last check counts."""
        sheet = self._sheet_for(exercise, answers)
        verdicts = self._last.checked[sheet["id"]] = self._judge(sheet, answers)
        outcome, message = overall(verdicts), NAME_WANTED if self._lacks_name(sheet) else report(sheet, verdicts)
        if outcome not in PASSING and any(os.environ.get(name) for name in STRICT_VARIABLES):
            raise CheckFailed(f"{message}\n\nIf you check this exercise again further down, that check counts.")
        if outcome is Outcome.WRONG and sheet["hints"]:
            message += f'\n\nFor a hint, run `lesson.hint("{exercise}")` in a new cell.'
        if outcome is Outcome.RECORDED and self._is_for_later(sheet):
            message += "\n\nThis one counts, so your feedback will say whether it is right. "
            message += REHEARSAL.format(sheet["id"])
        elif outcome is Outcome.RECORDED:
            message += "\n\nThis is an exam, so you are not told whether it is right."
        outcomes = {sheet["id"]: [verdict.outcome.value for verdict in verdicts]}
        show(message, outcomes=outcomes, **self._record(sheet, answers))
        if self._table_is_shown:
            self._show_table(update=True)

    def rehearse(self, exercise: str) -> Given | None:
        """Show a question on numbers that carry no marks, and return them. Each call gives new ones."""
        sheet = self._sheet(exercise)
        if (rehearsal := self._rehearsals().get(sheet["id"])) is None:
            show("An exam has no rehearsal." if self._key["exam"] else "Only a question on your own numbers has one.")
            return None
        self._rehearsed[sheet["id"]] += 1
        number = (self._variant(sheet) + self._rehearsed[sheet["id"]]) % len(rehearsal["variants"])
        return self.rehearsal.pose(sheet["id"], number, REHEARSAL_HEADING)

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

    def model(self, exercise: str) -> Any:
        """For a master's model answer, where no code has been written for it. A class's copy has no such key."""
        sheet = self._sheet(exercise)
        if (rights := sheet["variants"][self._variant(sheet)].get("rights")) is None:
            raise CheckFailed("This copy is for a graded class, so it holds no model answers.")
        values = decode(rights)
        return values if len(values) > 1 else values[0]

    def progress(self, answers: Mapping[str, Any]) -> None:
        """Where am I? Call it as `lesson.progress(globals())`. It checks whatever you have not checked."""
        for exercise, sheet in self._key["sheets"].items():
            self._last.at_closing.pop(exercise, None)
            if not self._last.is_settled(exercise):
                values = [answers.get(part["name"]) for part in sheet["parts"]]
                self._last.at_closing[exercise] = self._judge(sheet, values)
        self._show_table(update=False)
        self._table_is_shown = True

    def _show_table(self, update: bool) -> None:
        """Later checks update it, so it never shows a verdict that no longer counts."""
        sheets = self._key["sheets"]
        verdicts = {exercise: self._last.counting(exercise) for exercise in sheets}
        nameless = [exercise for exercise, sheet in sheets.items() if self._lacks_name(sheet)]
        show(progress_report(self._key, verdicts, nameless) + self._login_warning(), f"table-{id(self)}", update)

    def _rehearsals(self) -> dict[str, Sheet]:
        """Someone on their own can rehearse on other people's numbers."""
        if self._key["for_class"]:
            return self._key["rehearsals"]
        return {name: sheet for name, sheet in self._key["sheets"].items() if sheet["drawn"]}

    def _is_for_later(self, sheet: Sheet) -> bool:
        return not (has_answers(sheet) or self._key["exam"])

    def _judge(self, sheet: Sheet, answers: Sequence[Any]) -> list[Verdict]:
        return self_check(sheet, self._variant(sheet), [...] * len(answers) if self._lacks_name(sheet) else answers)

    def _record(self, sheet: Sheet, answers: Sequence[Any]) -> dict[str, Any]:
        """What is saved with a check. Grading uses it if the code behind an answer runs only on your machine."""
        if not self._key["for_class"] or self._lacks_name(sheet):
            return {}
        values = json.dumps(None if "function" in sheet else list(map(encode, answers)))
        record = {
            "values": values if len(values) <= MAX_SAVED_CHARACTERS else "null",
            "name": self._last.names.get(sheet["id"]),
            "stamp": self._key["stamp"][:8],
            "login": _hub_login(),
        }
        return {"checked": record}

    def _sheet_for(self, exercise: str, answers: Sequence[Any]) -> Sheet:
        sheet = self._sheet(exercise)
        names = [part["name"] for part in sheet["parts"]]
        if len(answers) != len(names):
            raise CheckFailed(f'Write lesson.check("{exercise}", {", ".join(names)}).')
        return sheet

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

    def _name_for(self, sheet: Sheet) -> str:
        return self._last.names.get(sheet["id"], self._name())

    def _lacks_name(self, sheet: Sheet) -> bool:
        return self._key["for_class"] and sheet["drawn"] and not self._name_for(sheet)

    def _variant(self, sheet: Sheet) -> int:
        return variant_number(sheet, self._key["stamp"], self._name_for(sheet))

    def _login_warning(self) -> str:
        if not self._key["for_class"] or _hub_login() in ("", self._name()):
            return ""
        return f"\n\n⚠ `student_id` is not your login on this hub, which is {code_span(_hub_login())}."


def _hub_login() -> str:
    return tidy_name(os.environ.get("JUPYTERHUB_USER", ""))
