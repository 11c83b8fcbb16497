"""Practice problems, with progress and the open problem kept in a file beside the notebook."""

import json
import random
from itertools import groupby
from pathlib import Path
from typing import Any

from course_lib.answers.form import Given
from course_lib.display import code_span, show
from course_lib.lesson import load_key
from course_lib.problems import Problem, Problems

PROGRESS_FILE = "practice-progress.json"
OPEN = "open"  # in the progress file, beside the kinds


class Practice(Problems):
    """A problem counts as right only if its first answer is right, before its solution is shown."""

    def __init__(self, progress_file: str = PROGRESS_FILE) -> None:
        super().__init__(load_key("practice")["sheets"], "practice", "practice.new()")  # by "<lesson>/<exercise>"
        self._file = Path(progress_file).resolve()
        left = self._history().get(OPEN, {})
        self._current, self._previous = (self._still_in_bank(left.get(name)) for name in ("current", "previous"))
        self._recorded = left.get("recorded", False)
        count = sum(len(sheet["variants"]) for sheet in self._sheets.values())
        show(f"Ready: {count:,} problems of {len(self._sheets)} kinds.")
        if self._current and not self._recorded:
            self._show_open("You left this problem open.")

    def topics(self) -> None:
        """List the kinds of problem by lesson, and how you have done at each."""
        history, lines = self._history(), []
        for lesson, group in groupby(self._sheets, key=lambda kind: kind.partition("/")[0]):
            results = {kind: list(history.get(kind, {}).values()) for kind in group}
            secure = sum(each[-2:] == [True, True] for each in results.values())
            lines += [f"\n**{lesson}**: {secure} of {len(results)} topics secure\n"]
            lines += ["| Topic | Ask for it with | Right first time | |", "|:--|:--|--:|:--|"]
            for kind, each in results.items():
                record = f"{sum(each)} of {len(each)}" if each else ""
                state = "✓ secure" if each[-2:] == [True, True] else "" if all(each[-2:]) else "✗ go back over it"
                lines.append(f'| {self._sheets[kind]["title"]} | `"{kind}"` | {record} | {state} |')
        show("\n".join(["A topic is secure when your last two problems of it were right first time.", *lines]))

    def new(self, topic: str | int = "") -> Given | None:
        """Show a problem. `topic` is a lesson's number, or a word from the list of topics; blank means any."""
        wanted = f"{int(topic):02}-" if str(topic).isdecimal() else str(topic).strip().casefold()
        kinds = [kind for kind in self._sheets if wanted == kind] or [
            kind for kind, sheet in self._sheets.items() if wanted in f"{kind} {sheet['title']}".casefold()
        ]
        if not kinds:
            show(f"No topic matches {code_span(str(topic))}. `practice.topics()` lists them.")
            return None
        return self._pose_unseen(random.choice(kinds))

    def weak_spot(self) -> Given | None:
        """Show a new problem of a kind that you got wrong, until you have two of that kind right in a row."""
        history = self._history()
        kinds = [kind for kind in self._sheets if not all(list(history.get(kind, {}).values())[-2:])]
        if not kinds:
            show("Nothing to go back over. `practice.new()` gives a problem of any kind.")
            return None
        return self._pose_unseen(random.choice(kinds))

    def _pose_unseen(self, kind: str) -> Given:
        history, numbers = self._history(), range(len(self._sheets[kind]["variants"]))
        unseen = [n for n in numbers if str(n) not in history.get(kind, {}) and (kind, n) != self._current]
        given, self._recorded = self.pose(kind, random.choice(unseen or numbers)), False
        self._save(history)
        return given

    def _still_in_bank(self, problem: list[Any] | None) -> Problem | None:
        is_there = problem and problem[0] in self._sheets and problem[1] < len(self._sheets[problem[0]]["variants"])
        return (problem[0], problem[1]) if problem and is_there else None

    def _history(self) -> dict[str, dict[str, Any]]:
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
        self._save(history)

    def _save(self, history: dict[str, dict[str, Any]]) -> None:
        history[OPEN] = {"current": self._current, "previous": self._previous, "recorded": self._recorded}
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps(history, indent=1), encoding="utf-8")
        draft.replace(self._file)
