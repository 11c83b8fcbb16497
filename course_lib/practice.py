"""Practice problems, one at a time, with progress kept in a file beside the notebook."""

import json
import random
from pathlib import Path
from typing import Any

from course_lib.answers.form import Given
from course_lib.checking.self_check import report, self_check
from course_lib.checking.sheet import Sheet, given_from
from course_lib.checking.verdict import Outcome, overall
from course_lib.display import code_span, show
from course_lib.lesson import load_key, next_hint


class Practice:
    """A problem counts as right only if its first answer is right, before its solution is shown."""

    def __init__(self, progress_file: str = "practice-progress.json") -> None:
        self._sheets = load_key("practice")["sheets"]  # by kind: "<lesson>/<exercise>"
        self._file = Path(progress_file).resolve()
        self._current: tuple[str, int] | None = None
        self._hints_given = 0
        self._recorded = False
        count = sum(len(sheet["variants"]) for sheet in self._sheets.values())
        show(f"Ready: {count:,} problems of {len(self._sheets)} kinds.")

    def topics(self) -> None:
        """List the kinds of problem, and how you have done at each."""
        history = self._history()
        lines = ["| Topic | About | Right first time |", "|:--|:--|--:|"]
        for kind, sheet in self._sheets.items():
            results = list(history.get(kind, {}).values())
            record = f"{sum(results)} of {len(results)}" if results else ""
            lines.append(f"| `{kind}` | {sheet['title']} | {record} |")
        show("\n".join(lines))

    def new(self, topic: str | int = "") -> Given | None:
        """Show a problem. `topic` is a lesson's number, or a word from the list of topics; blank means any."""
        wanted = f"{int(topic):02}-" if str(topic).isdecimal() else str(topic).strip().casefold()
        kinds = [kind for kind, sheet in self._sheets.items() if wanted == kind]
        kinds = kinds or [
            kind for kind, sheet in self._sheets.items() if wanted in f"{kind} {sheet['title']}".casefold()
        ]
        if not kinds:
            show(f"No topic matches {code_span(str(topic))}. `practice.topics()` lists them.")
            return None
        return self._pose(random.choice(kinds))

    def weak_spot(self) -> Given | None:
        """Show a new problem of a kind that you got wrong, until you have two of that kind right in a row."""
        history = self._history()
        kinds = [kind for kind in self._sheets if not all(list(history.get(kind, {}).values())[-2:])]
        if not kinds:
            show("Nothing to go back over. `practice.new()` gives a problem of any kind.")
            return None
        return self._pose(random.choice(kinds))

    def answer(self, *answers: Any) -> None:
        """Check your answers to the problem on show, in the order in which it asks for them."""
        if not (problem := self._problem()):
            return
        sheet, number = problem
        if all(answer is ... for answer in answers) or len(answers) != len(sheet["parts"]):
            show(_how_to_answer(sheet))
            return
        verdicts = self_check(sheet, number, answers)
        if overall(verdicts) in (Outcome.RIGHT, Outcome.WRONG):
            self._record(overall(verdicts) is Outcome.RIGHT)
        show(report(sheet, verdicts))

    def hint(self) -> None:
        if problem := self._problem():
            show(next_hint(problem[0], self._hints_given))
            self._hints_given += 1

    def solution(self) -> None:
        """Show the problem worked step by step, in its own numbers."""
        if problem := self._problem():
            sheet, number = problem
            self._record(False)
            show(f"**Worked solution**\n\n{sheet['variants'][number]['solution']}")

    def _pose(self, kind: str) -> Given:
        sheet = self._sheets[kind]
        numbers = range(len(sheet["variants"]))
        seen = self._history().get(kind, {})
        number = random.choice([n for n in numbers if str(n) not in seen] or numbers)
        self._current, self._hints_given, self._recorded = (kind, number), 0, False
        variant = sheet["variants"][number]
        show(
            f"**{sheet['title']}** (`{kind}`, problem {number + 1})\n\n{variant['question']}\n\n{_how_to_answer(sheet)}"
        )
        return given_from(variant["given"])

    def _problem(self) -> tuple[Sheet, int] | None:
        if self._current is None:
            show("There is no problem on show. Run `practice.new()` first.")
            return None
        return self._sheets[self._current[0]], self._current[1]

    def _history(self) -> dict[str, dict[str, bool]]:
        """For each kind, the problems tried, oldest first, and whether each was right."""
        try:
            return json.loads(self._file.read_bytes()) if self._file.exists() else {}
        except ValueError:
            kept = self._file.replace(self._file.with_suffix(".damaged"))
            show(f"Your progress file could not be read. It is kept as {code_span(kept.name)}, and a new one starts.")
            return {}

    def _record(self, right: bool) -> None:
        if self._current is None or self._recorded:
            return
        (kind, number), self._recorded = self._current, True
        history = self._history()
        tried = history.setdefault(kind, {})
        tried.pop(str(number), None)
        tried[str(number)] = right
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps(history, indent=1), encoding="utf-8")
        draft.replace(self._file)


def _how_to_answer(sheet: Sheet) -> str:
    names = ", ".join(part["name"] for part in sheet["parts"])
    notes = "\n".join(f"- `{part['name']}`: {part['note']}" for part in sheet["parts"])
    return f"Answer with `practice.answer({names})`, putting your values in place of the names:\n\n{notes}"
