"""Turning one order of a notebook's cells into requests for the student's process, and sorting out the replies."""

import builtins
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from autograder.rebuild.assembling import Cell
from autograder.rebuild.ordering import Turn
from autograder.run.protocol import Reply, Request
from autograder.score.examples import idle_examples
from course_lib.checking.functions import OUT_OF_TIME, Trial
from course_lib.checking.sheet import Sheet

Run = Callable[[list[Request]], list[Reply]]


@dataclass
class Evidence:
    """What one run of a notebook reported."""

    turns: list[Turn]
    replies: list[Reply]  # one for each turn
    ending: Reply
    public: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    hidden: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))

    def by_cell(self) -> dict[Cell, Reply]:
        return {turn.cell: reply for turn, reply in zip(self.turns, self.replies, strict=True)}


@dataclass
class Runner:
    sheets: dict[str, Sheet]  # the notebook's declared exercises
    names_shown: dict[str, str]
    seconds: float
    run: Run
    runs_examples: bool

    def gather_evidence(self, turns: list[Turn]) -> Evidence:
        """Hidden inputs go last, so nothing that a student is later shown can carry one."""
        begin = Request(do="begin", names=self.names_shown, seconds=self.seconds)
        idle = idle_examples(turns) if self.sheets and not self.runs_examples else set()
        cells = [Request(do="skip", seconds=self.seconds) if t.cell in idle else self._request_for(t) for t in turns]
        cases = [
            (sheet, case, is_hidden)
            for is_hidden in (False, True)
            for sheet in self.sheets.values()
            if "function" in sheet
            for case in sheet["function"]["hidden" if is_hidden else "examples"]
        ]
        calls = [
            Request(
                do="call", exercise=s["id"], arguments=case["arguments"], seconds=s["function"]["seconds"], secret=hide
            )
            for s, case, hide in cases
        ]
        _, *replies = self.run([begin, *cells, Request(do="end", seconds=self.seconds), *calls])

        evidence = Evidence(turns, replies[: len(turns)], replies[len(turns)])
        secrets_out = False
        for request, reply in zip(cells, evidence.replies, strict=True):
            secrets_out |= request.get("secret", False)
            if "raised" in reply:
                reply["error"] = _error_text(reply, secrets_out)
            else:
                reply.pop("error", None)
        for (sheet, case, is_hidden), reply in zip(cases, replies[len(turns) + 1 :], strict=True):
            (evidence.hidden if is_hidden else evidence.public)[sheet["id"]].append((case, reply))
        return evidence

    def _request_for(self, turn: Turn) -> Request:
        cell, slot = turn.cell, turn.cell.slot
        if slot and slot.role == "test" and slot.exercise:
            return Request(do="check", exercise=slot.exercise, seconds=self.seconds)
        lenient = bool(self.sheets) and cell.is_students
        return Request(
            do="run",
            source=turn.source,
            seconds=self.seconds,
            secret=slot is not None and slot.role == "test" and slot.graded != slot.released,
            students=cell.is_students,
            lenient=lenient,
            carry_on=lenient and cell.shown.ran_through,  # then what fails is something that only they have
        )


def _error_text(reply: Reply, after_secrets: bool) -> str:
    """Once a hidden test has run, an error's words might repeat it."""
    name = str(reply["raised"])[:80]
    if after_secrets:
        return name if hasattr(builtins, name) or name in ("Stopped", OUT_OF_TIME) else "an error"
    return f"{name}: {str(reply.get('message', ''))[:500]}".rstrip(": ")
