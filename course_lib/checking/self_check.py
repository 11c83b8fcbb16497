"""Checking answers against a student's key, and wording the result."""

import json
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from course_lib.answers.descriptions import build_form
from course_lib.checking.calls import call
from course_lib.checking.functions import judge_function
from course_lib.checking.sealing import unseal
from course_lib.checking.sheet import Key, Known, PartSheet, Sheet, given_from
from course_lib.checking.values import is_blank, judge_value
from course_lib.checking.verdict import HEADINGS, RIGHT, Outcome, Verdict
from course_lib.plain import decode, encode

KEYS = Path(__file__).parent.parent / "keys"


@cache
def released_key(assignment: str) -> Key | None:
    path = KEYS / f"{assignment}.json"
    return json.loads(path.read_bytes()) if path.exists() else None


def self_check(sheet: Sheet, variant: int, answers: Sequence[Any]) -> list[Verdict]:
    """A verdict for each part. A sheet with no answers in it (an exam's) passes whatever is readable."""
    if "function" in sheet:
        return [_check_function(sheet, answers[0])]
    given = given_from(sheet["variants"][variant]["given"])
    verdicts = []
    for part, answer in zip(sheet["parts"], answers, strict=True):
        part = part.copy()  # looking up fills in the messages that it unseals
        part["mistakes"] = dict(part["mistakes"])
        look_up = partial(_look_up, sheet, variant, part) if "sealed" in sheet else None
        verdicts.append(judge_value(part, decode(encode(answer)), given, look_up))
    return verdicts


def _look_up(sheet: Sheet, variant: int, part: PartSheet, reading: Any) -> Known:
    known = []
    for lock in build_form(part["form"]).locks_to_try(reading):
        for expected, mistake, message_lock in unseal(sheet["sealed"], [part["name"], variant, lock]):
            known.append((expected, mistake or None))
            if mistake:
                (part["mistakes"][mistake],) = unseal(sheet["sealed"], [message_lock])
    return known


def _check_function(sheet: Sheet, function: Any) -> Verdict:
    details = sheet["function"]
    if is_blank(function):
        return Verdict(Outcome.NOT_ATTEMPTED)
    if not callable(function):
        return Verdict(Outcome.UNREADABLE, "This name should be a function. Was it reused for something else?")
    trials = [(case, call(function, case["arguments"], details["tools"])) for case in details["examples"]]
    verdict = judge_function(sheet["parts"][0], trials, [])
    if "sealed" in sheet or verdict.outcome is Outcome.NOT_ATTEMPTED or "calls_scikit_learn" in verdict.mistakes:
        return verdict
    return RIGHT


def report(sheet: Sheet, verdicts: list[Verdict]) -> str:
    """The verdicts as Markdown, a line for each part."""
    if all(verdict.outcome is Outcome.NOT_ATTEMPTED for verdict in verdicts):
        return f"**{HEADINGS[Outcome.NOT_ATTEMPTED]}.** Put your answer in place of `...`, run its cell, then this one."
    lines = []
    for part, verdict in zip(sheet["parts"], verdicts, strict=True):
        heading, message = HEADINGS[verdict.outcome], verdict.message
        if verdict.outcome is Outcome.RIGHT and "sealed" not in sheet:
            heading, message = "• Readable", "This is an exam, so you are not told whether it is right."
        elif verdict.outcome is Outcome.RIGHT and "function" in sheet:
            message = "It passes the public examples. Grading also tries inputs that you have not seen."
        lines.append(f"**{heading}:** `{part['name']}`. {message}".strip())
    return "\n\n".join(lines)
