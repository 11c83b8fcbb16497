"""Numbers: how they may be written, and when a rounding is good enough."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable

DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
FLOAT_NOISE = 1e-9
NEAR_MISS = 0.01


def read_number(answer: Any) -> tuple[float, int | None]:
    """The number, and how many decimals it was written with (None for a fraction, which is exact)."""
    if isinstance(answer, np.ndarray | list) and np.size(np.array(answer, dtype=object)) == 1:
        answer = np.array(answer, dtype=object).item()
    if isinstance(answer, bool):
        raise Unreadable("`True` and `False` are not numbers.")
    if isinstance(answer, tuple):
        raise Unreadable("In code, a comma makes a tuple: `12,67` is two numbers. Write `12.67`, with a point.")
    if isinstance(answer, str):
        answer = _from_text(answer)
    if isinstance(answer, float):
        answer = Decimal(repr(float(answer)))
    if not isinstance(answer, int | Fraction | Decimal):
        raise Unreadable
    if (isinstance(answer, Decimal) and not answer.is_finite()) or not -(10**300) < answer < 10**300:
        raise Unreadable("That is not a finite number. Was something divided by zero?")
    if isinstance(answer, Fraction):
        return float(answer), None
    return float(answer), min(300, max(0, -int(Decimal(answer).as_tuple().exponent)))


def _from_text(text: str) -> Decimal | Fraction:
    text = text.strip().replace("−", "-")
    if len(text) > 100:
        raise Unreadable
    if ratio := re.fullmatch(rf"({DECIMAL})\s*/\s*({DECIMAL})", text):
        top, bottom = (Fraction(Decimal(part)) for part in ratio.groups())
        if bottom == 0:
            raise Unreadable("That fraction divides by zero.")
        return top / bottom
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise Unreadable("That comma could mark thousands or decimals. Leave it out, or use a point.")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}([, _]\d{3})+(\.\d+)?", text):
        text = re.sub("[, _]", "", text)
    if number := re.fullmatch(rf"({DECIMAL})\s*(%?)", text.replace(",", ".")):
        return Decimal(number[1]).scaleb(-2 if number[2] else 0)
    raise Unreadable


def same_number(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=FLOAT_NOISE, abs_tol=1e-12)


@dataclass(frozen=True)
class Number(Form):
    """Exact, or correctly rounded with at least one decimal and two significant digits."""

    def how(self) -> str:
        return "a number, such as 2.75 or 11/4"

    def read(self, answer: Any, given: Given) -> Any:
        return list(read_number(answer))

    def match(self, reading: Any, expected: Any) -> Match:
        (value, decimals), target = reading, expected[0]
        if same_number(value, target):
            return Match.SAME
        if decimals is None or value == 0:
            return Match.DIFFERENT
        step = 10.0**-decimals
        gap = abs(value - target) / step
        if gap <= 0.5 + 1e-6:
            enough_digits = decimals >= 1 and abs(value) / step > 9.5
            return Match.ROUNDED if enough_digits else Match.ROUGH
        cut_short = decimals >= 1 and gap < 1 - 1e-6 and abs(value) < abs(target)
        return Match.ROUGH if cut_short else Match.DIFFERENT

    def remark(self, reading: Any, expected: Any) -> str:
        close = abs(reading[0] - expected[0]) < NEAR_MISS * abs(expected[0]) and not reading[0].is_integer()
        return "That is close. Did you round along the way? Keep every digit until the end." if close else ""

    def lock(self, expected: Any) -> str:
        return f"{round(expected[0], 11) + 0.0:.1e}"  # two significant digits

    def locks_to_try(self, reading: Any) -> list[str]:
        value, decimals = reading
        reach = max(10.0**-decimals if decimals is not None and value else 0, abs(value) * 2 * NEAR_MISS)
        return sorted({self.lock([value + reach * k / 200]) for k in range(-200, 201)})


@dataclass(frozen=True)
class Count(Number):
    """A whole number, exactly."""

    def how(self) -> str:
        return "a whole number"

    def match(self, reading: Any, expected: Any) -> Match:
        match = super().match(reading, expected)
        # A rate given in place of a count is still worth recognising when it was rounded.
        is_rate = not float(expected[0]).is_integer()
        return match if match is Match.SAME or (is_rate and match is Match.ROUNDED) else Match.DIFFERENT
