"""Judging an exercise's values against the right answers and the named mistakes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from course_lib.answers.descriptions import build_form
from course_lib.answers.form import Form, Given, Match, Unreadable, quoted
from course_lib.answers.numbers import Number
from course_lib.checking.follow_through import Attempt, followed
from course_lib.checking.sheet import Known, PartSheet, Sheet, given_from
from course_lib.checking.verdict import MAX_DIAGNOSES, RIGHT, Outcome, Verdict, diagnosis


def is_blank(answer: Any) -> bool:
    return answer is ... or answer is None or (isinstance(answer, str) and answer.strip() in ("", "..."))


def read_answer(form: Form, answer: Any, given: Given) -> Any:
    try:
        return form.read(answer, given)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        raise Unreadable from None  # no form can foresee every shape of plain data


def judge_values(sheet: Sheet, variant_number: int, answers: Sequence[Any]) -> list[Verdict]:
    """A verdict for each part. Where the sheet has no answers, whatever is readable is only recorded."""
    variant = sheet["variants"][variant_number]
    given = given_from(variant["given"])
    verdicts, earlier = [], dict[str, Attempt]()
    for part, answer in zip(sheet["parts"], answers, strict=True):
        name, form = part["name"], build_form(part["form"])
        if is_blank(answer):
            verdicts.append(Verdict(Outcome.NOT_ATTEMPTED))
            continue
        try:
            reading = read_answer(form, answer, given)
        except Unreadable as problem:
            advice = f"You gave {quoted(answer)}. {problem} Write {form.how()}."
            verdicts.append(Verdict(Outcome.UNREADABLE, " ".join(advice.split())))
            continue
        if isinstance(form, Number) and isinstance(answer, tuple):
            answer = form.value(answer, given)  # so that 200,000 is not quoted back as (200, 0)
        if "known" not in variant:
            verdicts.append(Verdict(Outcome.RECORDED, f"You gave {quoted(answer)}."))
            continue
        known = variant["known"][name]
        verdict = _judge(part, form, answer, reading, known)
        if verdict.mistakes and sheet["drawn"]:
            verdict = replace(verdict, credit=0.0)  # a wrong method can get some of a list's items right
        elif 0 < verdict.credit < 1:
            verdict = replace(verdict, message=f"{verdict.message} Its right items earn {verdict.credit:.0%}.")
        attempt = earlier[name] = Attempt(form, answer, reading, known, verdict)
        if verdict.credit < 1 and (formula := variant.get("follows", {}).get(name)):
            attempt.verdict = followed(attempt, formula, earlier, given)
        verdicts.append(attempt.verdict)
    return verdicts


def _judge(part: PartSheet, form: Form, answer: Any, reading: Any, known: Known) -> Verdict:
    rights = [expected for expected, mistake in known if mistake is None]
    mistaken = {mistake: expected for expected, mistake in known if mistake}
    credit = max(form.credit(reading, right, list(mistaken.values())) for right in rights)
    if credit == 1:
        return RIGHT

    to_right = {form.match(reading, right) for right in rights}
    matches = {mistake: form.match(reading, expected) for mistake, expected in mistaken.items()}
    same = [mistake for mistake, match in matches.items() if match is Match.SAME]
    likely = same or [mistake for mistake, match in matches.items() if match is Match.ROUNDED]
    if (Match.ROUNDED in to_right and not same) or (Match.ROUGH in to_right and not likely):
        advice = "is too rough to tell. Give a fraction, or more digits."
        return Verdict(Outcome.NEEDS_DIGITS, f"{quoted(answer)} {advice}", credit=credit)

    likely = sorted(likely, key=list(part["mistakes"]).index)[:MAX_DIAGNOSES]
    messages = [part["mistakes"][mistake] for mistake in likely]
    remarks = [remark for right in rights if (remark := form.remark(reading, right))]
    message = f"You gave {quoted(answer)}. {diagnosis(messages or remarks[:1], part['step'])}"
    return Verdict(Outcome.WRONG, message, tuple(likely), credit)
