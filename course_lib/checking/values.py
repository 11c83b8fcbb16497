"""Judging one value against the right answers and the named mistakes."""

from collections.abc import Callable
from typing import Any

from course_lib.answers.descriptions import build_form
from course_lib.answers.form import Form, Given, Match, Unreadable, quoted
from course_lib.checking.sheet import Known, PartSheet
from course_lib.checking.verdict import MAX_DIAGNOSES, RIGHT, Outcome, Verdict, diagnosis


def is_blank(answer: Any) -> bool:
    return answer is ... or answer is None or (isinstance(answer, str) and answer.strip() in ("", "..."))


def read_answer(form: Form, answer: Any, given: Given) -> Any:
    try:
        return form.read(answer, given)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        raise Unreadable from None  # no form can foresee every shape of plain data


def judge_value(part: PartSheet, answer: Any, given: Given, look_up: Callable[[Any], Known] | None) -> Verdict:
    """`look_up` gives the known values that a reading might match. Without it, any readable answer passes."""
    form = build_form(part["form"])
    if is_blank(answer):
        return Verdict(Outcome.NOT_ATTEMPTED)
    try:
        reading = read_answer(form, answer, given)
    except Unreadable as problem:
        advice = f"You gave {quoted(answer)}. {problem} Write {form.how()}."
        return Verdict(Outcome.UNREADABLE, " ".join(advice.split()))
    if look_up is None:
        return RIGHT

    known = look_up(reading)
    rights = [expected for expected, mistake in known if mistake is None]
    to_right = {form.match(reading, expected) for expected in rights}
    to_mistakes = {mistake: form.match(reading, expected) for expected, mistake in known if mistake}
    near = [mistake for mistake, match in to_mistakes.items() if match is not Match.DIFFERENT]
    if Match.SAME in to_right or (Match.ROUNDED in to_right and not near):
        return RIGHT

    likely = [m for m in near if to_mistakes[m] is Match.SAME] or [m for m in near if to_mistakes[m] is Match.ROUNDED]
    if Match.ROUNDED in to_right or (Match.ROUGH in to_right and not likely):
        advice = "is too rough to tell. Give a fraction, or round to four significant digits."
        return Verdict(Outcome.NEEDS_DIGITS, f"{quoted(answer)} {advice}")

    likely = sorted(likely, key=list(part["mistakes"]).index)[:MAX_DIAGNOSES]
    messages = [part["mistakes"][mistake] for mistake in likely]
    remarks = [remark for expected in rights if (remark := form.remark(reading, expected))]
    message = f"You gave {quoted(answer)}. {diagnosis(messages or remarks[:1], part['step'])}"
    return Verdict(Outcome.WRONG, message, tuple(likely))
