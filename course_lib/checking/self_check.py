"""Checking answers against a student's key, and wording the result."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from course_lib.checking.calls import MAX_PRINTED, Printed, TookTooLong, call, stopped_after
from course_lib.checking.functions import OUT_OF_TIME, Trial, failure_of, judge_function, raised, smallest
from course_lib.checking.sheet import Key, Sheet, has_answers
from course_lib.checking.values import is_blank, judge_values
from course_lib.checking.verdict import HEADINGS, Outcome, Verdict
from course_lib.plain import decode, encode

KEYS = Path(__file__).parent.parent / "keys"
SLOW_MACHINE = 2  # times as long as the grader allows


@cache
def released_key(assignment: str) -> Key | None:
    path = KEYS / f"{assignment}.json"
    return json.loads(path.read_bytes()) if path.exists() else None


def self_check(sheet: Sheet, variant: int, answers: Sequence[Any]) -> list[Verdict]:
    """A verdict for each part."""
    if "function" in sheet:
        return [_check_function(sheet, answers[0])]
    return judge_values(sheet, variant, [decode(encode(answer)) for answer in answers])


def _check_function(sheet: Sheet, function: Any) -> Verdict:
    if is_blank(function):
        return Verdict(Outcome.NOT_ATTEMPTED)
    if not callable(function):
        return Verdict(Outcome.UNREADABLE, "This name should be a function. Was it reused for something else?")
    (part,), count = sheet["parts"], len(sheet["function"]["examples"])
    trials, printed = _try_out(sheet, function)
    verdict = judge_function(part, trials[:count], trials[count:])
    if verdict.outcome is Outcome.NOT_ATTEMPTED:
        return verdict
    if not (has_answers(sheet) or verdict.mistakes or trials[-1][1] == raised(OUT_OF_TIME)):
        verdict = Verdict(Outcome.RECORDED)
    elif verdict.outcome is Outcome.RIGHT and sheet["function"]["hidden"]:
        verdict = replace(verdict, message=f"It passes the examples and the hidden inputs. {verdict.message}".strip())
    elif verdict.outcome is Outcome.RIGHT:
        message = "It passes the public examples. Grading also tries inputs that you have not seen."
        verdict = replace(verdict, message=message)

    failures = [failure for trial in trials[:count] if (failure := failure_of(part, *trial))]
    case = smallest(failures).case if failures else trials[0][0]
    text = next(text for (each, _), text in zip(trials, printed, strict=True) if each is case)
    if not text.strip():
        return verdict
    shown = textwrap.indent(text[:MAX_PRINTED].rstrip() + "\n..." * (len(text) > MAX_PRINTED), "    ")
    return replace(verdict, message=f"{verdict.message}\n\nFor {case['kind']}, your function printed:\n\n{shown}")


def _try_out(sheet: Sheet, function: Any) -> tuple[list[Trial], list[str]]:
    """Each call, and what it printed. After one that has to be stopped, no more are made."""
    details, trials, printed = sheet["function"], list[Trial](), list[Printed]()
    for case in details["examples"] + details["hidden"]:
        printed.append(Printed())
        try:
            with stopped_after(details["seconds"] * SLOW_MACHINE):
                trials.append((case, call(function, case["arguments"], details["tools"], printed[-1])))
        except TookTooLong:
            trials[len(printed) - 1 :] = [(case, raised(OUT_OF_TIME))]
            break
    return trials, [each.text for each in printed]


def report(sheet: Sheet, verdicts: list[Verdict]) -> str:
    """The verdicts as Markdown, a line for each part."""
    if all(verdict.outcome is Outcome.NOT_ATTEMPTED for verdict in verdicts):
        return f"**{HEADINGS[Outcome.NOT_ATTEMPTED]}.** Put your answer in place of `...`, run its cell, then this one."
    return "\n\n".join(
        f"**{HEADINGS[verdict.outcome]}:** `{part['name']}`. {verdict.message}".strip()
        for part, verdict in zip(sheet["parts"], verdicts, strict=True)
    )
