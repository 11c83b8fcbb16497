"""Setting a mark beside what the student was shown. A saved verdict earns nothing, but it can call for a person."""

from autograder.basics.errors import Unusable
from autograder.course.blueprint import Blueprint
from autograder.rebuild.outputs import SavedCheck, Shown
from autograder.score.answers import Answer
from autograder.score.results import CellResult
from course_lib.checking.functions import judge_function
from course_lib.checking.sheet import Sheet, variant_number
from course_lib.checking.values import judge_values
from course_lib.checking.verdict import Outcome, Verdict
from course_lib.plain import as_code, decode

# What a function raises when it leans on a library or a file that only its author has.
NOT_HERE = ("NameError", "ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError", "OSError")


def name_behind(answer: Answer, saved: SavedCheck | None) -> str:
    """An answer that is unchanged since its check is on that check's numbers, even if the question was run again."""
    return saved.name if saved and saved.name is not None and saved.values == answer.values else answer.name


def compare_with_shown(
    blueprint: Blueprint, sheet: Sheet, answer: Answer, verdicts: list[Verdict], shown: Shown
) -> CellResult:
    saved = shown.checks.get(sheet["id"])
    stamp = saved.stamp if saved and saved.stamp else shown.stamp
    if sheet["drawn"] and answer.parts_given() and not blueprint.stamp.startswith(stamp):
        raise Unusable(
            f"it was worked on another course's numbers (stamp {stamp}, where this course's is {blueprint.stamp[:8]}). "
            "Grade it in the course that it came from, or ask for it again on this course's handout"
        )

    said_right = saved.passed if saved and len(saved.passed) == len(verdicts) else [False] * len(verdicts)
    if saved and "function" not in sheet and (blueprint.exam or not saved.had_key):
        said_right = _recorded_right(blueprint, sheet, saved, answer)
    in_table = sheet["id"] in shown.right_in_table
    lower = [n for n, verdict in enumerate(verdicts) if (in_table or said_right[n]) and verdict.credit < 1]
    if not lower:
        return {}
    if "function" in sheet:
        return _function(sheet, answer, blueprint.exam)
    name, value = sheet["parts"][lower[0]]["name"], answer.values[lower[0]]
    now = "is not set" if verdicts[lower[0]].outcome is Outcome.NOT_ATTEMPTED else f"is {_text(value)}"
    if answer.obstacle and not answer.is_saved:
        return {"lower": f"its code stops here with {answer.obstacle}, and no value was saved with its check"}
    if not (saved and saved.values and len(saved.values) == len(verdicts) and said_right[lower[0]]):
        return {"lower": f"when the notebook is run from the top, {name} {now} at its last check"}
    if saved.values[lower[0]] == value:
        return {"lower": f"{name} {now}, as it was at its check, but the current key does not accept that"}
    return {"lower": f"{name} was {_text(saved.values[lower[0]])} at its saved check, but run from the top it {now}"}


def _recorded_right(blueprint: Blueprint, sheet: Sheet, saved: SavedCheck, answer: Answer) -> list[bool]:
    """A check without a key promised only that its values were the ones that count."""
    if not saved.values or len(saved.values) != len(answer.values) or saved.values == answer.values:
        return [False] * len(answer.values)
    number = variant_number(sheet, blueprint.stamp, answer.name if saved.name is None else saved.name)
    return [verdict.credit == 1 for verdict in judge_values(sheet, number, list(map(decode, saved.values)))]


def _function(sheet: Sheet, answer: Answer, exam: bool) -> CellResult:
    """A function is marked on hidden inputs, which no saved value can stand in for."""
    errors = [f"{call['raised']}: {call.get('message')}" for _, call in answer.public if call.get("raised") in NOT_HERE]
    errors += ["ModuleNotFoundError" for _, call in answer.hidden if call.get("raised") == "ModuleNotFoundError"]
    fails_examples = judge_function(sheet["parts"][0], answer.public, []).outcome is not Outcome.RIGHT
    if cause := next(iter(errors), answer.obstacle if fails_examples else ""):
        return {"score": None, "doubt": f"it cannot be run here ({cause[:300]}), though its check passed"}
    if exam:
        return {}
    if fails_examples:
        return {"lower": "when the notebook is run from the top, it does not pass the public examples"}
    return {"fails_hidden": True}


def _text(value: object) -> str:
    return as_code(decode(value), limit=60)
