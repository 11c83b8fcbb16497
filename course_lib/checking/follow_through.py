"""One slip costs once: a later part earns its credit if it is right for the student's own earlier values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Unreadable, quoted
from course_lib.checking.sheet import FormulaSheet, Known
from course_lib.checking.verdict import RIGHT, Outcome, Verdict
from course_lib.plain import decode, encode


@dataclass
class Attempt:
    """A readable answer to one part."""

    form: Form
    answer: Any
    reading: Any
    known: Known
    verdict: Verdict
    rests_on_invention: bool = False

    def is_near(self) -> bool:
        return any(self.form.is_near(self.reading, expected) for expected, mistake in self.known if mistake is None)


def work_out(formula: FormulaSheet, values: dict[str, Any]) -> Any:
    """`values` are by part. The formula is the exercise's author's, and only plain data goes into it."""
    names = decode(formula["data"]) | {name: values[part] for name, part in formula["parts"].items()}
    arrays = {name: np.array(value) if isinstance(value, list) else value for name, value in names.items()}
    with np.errstate(all="raise", under="ignore"):
        return decode(encode(eval(formula["formula"], {"np": np, **arrays})))


def followed(attempt: Attempt, formula: FormulaSheet, earlier: dict[str, Attempt], given: Given) -> Verdict:
    """The better of the attempt's own verdict, and the one that it gets from the parts on which it rests."""
    names = list(dict.fromkeys(formula["parts"].values()))
    if not all(name in earlier for name in names):
        return attempt.verdict
    try:
        values = {name: earlier[name].form.value(earlier[name].answer, given) for name in names}
        off = [name for name in names if earlier[name].verdict.outcome is not Outcome.RIGHT]
        wrong = [name for name in off if earlier[name].verdict.credit < 1]
        if not _is_one_slip([earlier[name] for name in wrong], len(names)):
            attempt.rests_on_invention = True
            return attempt.verdict
        result = work_out(formula, values)
        zeros = [earlier[name] for name in wrong if not np.count_nonzero(values[name])]
        if zeros and not (np.count_nonzero(result) and all(each.verdict.mistakes for each in zeros)):
            return attempt.verdict  # zeros agree with each other for nothing
        expected = attempt.form.expect(result, given)
    except (Unreadable, ArithmeticError, LookupError, TypeError, ValueError):
        return attempt.verdict  # nothing follows from such values
    credit = attempt.form.credit(attempt.reading, expected, [each for each, _ in attempt.known])
    if credit <= attempt.verdict.credit or (credit < 1 and (attempt.verdict.mistakes or not off)):
        return attempt.verdict
    if not off:
        return RIGHT  # it was worked from a fair rounding
    yours, said = " and ".join(f"`{name}`" for name in off), f"You gave {quoted(attempt.answer)}."
    if credit < 1:
        message = f"{said} Some of its items are right for your own {yours}, and earn {credit:.0%}."
        return Verdict(Outcome.WRONG, message, credit=credit)
    message = f"{said} That is not the true value, but it is right for your own {yours}, so it earns its credit."
    return Verdict(Outcome.FOLLOWS, message, credit=1.0)


def _is_one_slip(wrong: list[Attempt], part_count: int) -> bool:
    """Invented numbers must earn nothing, so the wrong values have to show that they were worked out."""
    if any(attempt.rests_on_invention for attempt in wrong):
        return False
    is_alone_among_right_ones = len(wrong) == 1 < part_count
    if is_alone_among_right_ones or all(attempt.is_near() for attempt in wrong):
        return True
    return bool(set.intersection(*(set(attempt.verdict.mistakes) for attempt in wrong)))
