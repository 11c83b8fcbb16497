"""Turning a rebuilt notebook into steps for the student's process, and sorting out the replies."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from autograder.blueprint import NAME_VARIABLE, Blueprint
from autograder.rebuild.assembling import Cell
from autograder.rebuild.ordering import Turn
from autograder.run.steps import Reply, Step
from course_lib.checking.functions import Trial
from course_lib.checking.sheet import CaseSheet

Run = Callable[[list[Step]], list[Reply]]


@dataclass
class Evidence:
    cells: dict[Cell, Reply] = field(default_factory=dict)
    after_secrets: set[Cell] = field(default_factory=set)  # their words might repeat a hidden test
    public: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))
    hidden: dict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))


def gather_evidence(turns: list[Turn], blueprint: Blueprint, seconds: float, run: Run) -> Evidence:
    """Hidden inputs go last, so nothing that a student is later shown can carry one."""
    evidence = Evidence()
    steps: list[Step] = []
    functions = []
    secrets_out = False
    for turn in turns:
        slot = turn.cell.slot
        if slot and slot.role == "test" and slot.exercise:
            if "function" in blueprint.sheets[slot.exercise]:
                functions.append(blueprint.sheets[slot.exercise])
                steps.append(Step(do="keep", names=slot.names, seconds=seconds))
            else:
                steps.append(Step(do="read", names=[NAME_VARIABLE, *slot.names], seconds=seconds))
        else:
            secret = slot is not None and slot.role == "test" and slot.graded != slot.released
            secrets_out |= secret
            lenient = bool(blueprint.sheets) and turn.cell.is_students
            steps.append(Step(do="run", source=turn.source, seconds=seconds, secret=secret, lenient=lenient))
        if secrets_out:
            evidence.after_secrets.add(turn.cell)

    trials: list[tuple[list[Trial], CaseSheet]] = []
    for is_hidden, record in ((False, evidence.public), (True, evidence.hidden)):
        for sheet in functions:
            details, name = sheet["function"], sheet["parts"][0]["name"]
            for case in details["hidden"] if is_hidden else details["examples"]:
                trials.append((record[sheet["id"]], case))
                steps.append(
                    Step(
                        do="call", names=[name], arguments=case["arguments"], tools=details["tools"],
                        seconds=details["seconds"], secret=is_hidden,
                    )
                )  # fmt: skip

    replies = run(steps)
    evidence.cells = {turn.cell: reply for turn, reply in zip(turns, replies, strict=False)}
    for (record_of_sheet, case), reply in zip(trials, replies[len(turns) :], strict=True):
        record_of_sheet.append((case, reply))
    return evidence
