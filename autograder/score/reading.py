"""Running a notebook as its student would, and again with repairs only where that leaves something unanswered.

The choice between two runs never looks at which answer is right, so it gives nobody a second try.
"""

from dataclasses import dataclass, replace

from autograder.rebuild.assembling import Cell, Rebuilt
from autograder.rebuild.ordering import from_the_top, repaired_order, was_rearranged
from autograder.run.protocol import Reply
from autograder.score.answers import Answer, last_answers
from autograder.score.planning import Evidence, Runner
from course_lib.checking.functions import judge_function
from course_lib.checking.verdict import Outcome


@dataclass
class Reading:
    cells: dict[Cell, Reply]
    answers: dict[str, Answer]  # by exercise
    name: str  # as the notebook leaves it


def read_by_running(rebuilt: Rebuilt, runner: Runner) -> Reading:
    is_lesson = bool(runner.sheets)
    rearranged = is_lesson and was_rearranged(rebuilt)
    first = runner.gather_evidence(from_the_top(rebuilt.as_submitted if rearranged else rebuilt.cells))
    reading = Reading(first.by_cell(), _answers(first, runner, rebuilt), str(first.ending.get("name", "")))
    if not (rearranged or _left_a_gap(first, reading, runner)):
        return reading
    turns, repairs = repaired_order(rebuilt, is_lesson)
    if turns == first.turns:
        return reading

    second = runner.gather_evidence(turns)
    reading.name = reading.name or str(second.ending.get("name", ""))
    mended_cells = {
        cell: reply for cell, reply in second.by_cell().items() if _is_mended(reading.cells.get(cell), reply)
    }
    mended_answers = {
        exercise: answer
        for exercise, answer in _answers(second, runner, rebuilt).items()
        if _fullness(answer) > _fullness(reading.answers[exercise])
    }
    if mended_cells or mended_answers:
        rebuilt.repairs += repairs
    return Reading(reading.cells | mended_cells, reading.answers | mended_answers, reading.name)


def _left_a_gap(evidence: Evidence, reading: Reading, runner: Runner) -> bool:
    return any("error" in reply for reply in evidence.replies) or any(
        answer.parts_given() < len(runner.sheets[exercise]["parts"]) for exercise, answer in reading.answers.items()
    )


def _is_mended(before: Reply | None, after: Reply) -> bool:
    return before is None or ("error" in before and "error" not in after)


def _fullness(answer: Answer) -> tuple[int, bool, bool]:
    return answer.parts_given(), not answer.obstacle, bool(answer.name)


def _answers(evidence: Evidence, runner: Runner, rebuilt: Rebuilt) -> dict[str, Answer]:
    """A frozen function still shares files and modules with later cells. If it has stopped working, leave those out."""
    answers = last_answers(evidence, runner.sheets)
    for exercise, answer in answers.items():
        sheet, saved = runner.sheets[exercise], rebuilt.shown.checks.get(exercise)
        worked = answer.public and answer.turn is not None and saved and saved.stamp and all(saved.passed)
        if worked and judge_function(sheet["parts"][0], answer.public, []).outcome is Outcome.WRONG:
            alone = replace(runner, sheets={exercise: sheet})
            until_its_check = alone.gather_evidence(evidence.turns[: (answer.turn or 0) + 1])
            answers[exercise] = last_answers(until_its_check, alone.sheets)[exercise]
    return answers
