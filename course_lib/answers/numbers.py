"""Numbers, and how close to the right one is close enough."""

import math
from dataclasses import dataclass
from typing import Any

from course_lib.answers.form import Form, Given, Match
from course_lib.answers.spelling import read_number

FLOAT_NOISE = 1e-9
NEAR_MISS = 0.01
SLIP = 0.25  # a wrong value that is further out than this share, and has no name, may be invented


def same_number(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=FLOAT_NOISE, abs_tol=1e-12)


@dataclass(frozen=True)
class Number(Form):
    """Right to four significant digits, or as close as a fair rounding. A `tolerance` of 0.01 means within 1%."""

    tolerance: float | None = None

    def __post_init__(self) -> None:
        if self.tolerance is not None and not 0 <= self.tolerance < 1:
            raise ValueError("a tolerance is a share of the right value: 0.01 for 1%")

    def how(self) -> str:
        return "a number, such as 2.75 or 11/4"

    def read(self, answer: Any, given: Given) -> Any:
        return list(read_number(answer))

    def value(self, answer: Any, given: Given) -> Any:
        return read_number(answer)[0]

    def credit(self, reading: Any, right: Any, mistaken: list[Any]) -> float:
        if same_number(reading[0], right[0]):
            return 1.0
        low, high = self.interval(right[0], [each[0] for each in mistaken])
        return float(low <= reading[0] <= high or any(same_number(reading[0], end) for end in (low, high)))

    def interval(self, right: float, mistaken: list[float]) -> tuple[float, float]:
        """All that is accepted. It reaches at most half way to a mistake, but keeps every fair rounding."""
        if same_number(right, 0):
            return -FLOAT_NOISE, FLOAT_NOISE
        mistaken = [each for each in mistaken if not same_number(each, right)]
        half_way = min((abs(each - right) / 2 for each in mistaken), default=math.inf)
        if self.tolerance is not None:
            reach = min(self.tolerance * abs(right), half_way)
            return right - reach, right + reach
        fourth_digit = 10.0 ** (math.floor(math.log10(abs(right)) + FLOAT_NOISE) - 3)
        roundings = _fair_roundings(right, mistaken)
        reach = max([0.999 * fourth_digit, *(abs(each - right) for each in roundings)])  # cut short there, or rounded
        reach = max(min(reach, half_way), fourth_digit / 2)
        return min([right - reach, *roundings]), max([right + reach, *roundings])

    def match(self, reading: Any, expected: Any) -> Match:
        (value, decimals), target = reading, expected[0]
        if same_number(value, target):
            return Match.SAME
        return Match.DIFFERENT if decimals is None else _as_rounding(value, decimals, target)

    def is_near(self, reading: Any, right: Any) -> bool:
        return abs(reading[0] - right[0]) <= SLIP * abs(right[0])

    def remark(self, reading: Any, expected: Any) -> str:
        close = abs(reading[0] - expected[0]) < NEAR_MISS * abs(expected[0]) and not reading[0].is_integer()
        return "That is close. Did you round along the way? Keep every digit until the end." if close else ""


def _as_rounding(value: float, decimals: int, target: float) -> Match:
    step = 10.0**-decimals
    gap, digits = abs(value - target) / step, abs(value) / step
    if value != 0 and gap <= 0.5 + 1e-6:
        return Match.ROUNDED if digits > (9.5 if decimals else 999.5) else Match.ROUGH
    cut_short = value != 0 and decimals >= 1 and gap < 1 - 1e-6 and abs(value) < abs(target)
    return Match.ROUGH if cut_short else Match.DIFFERENT


def _fair_roundings(right: float, mistaken: list[float]) -> list[float]:
    """With at least one decimal and two significant digits, and not also a rounding of some mistake."""
    first = max(1, -math.floor(math.log10(abs(right))))
    return [
        value
        for decimals in range(first, first + 4)
        for value in (whole(right * 10**decimals) / 10**decimals for whole in (math.floor, math.ceil))
        if _as_rounding(value, decimals, right) is Match.ROUNDED
        and all(_as_rounding(value, decimals, each) is Match.DIFFERENT for each in mistaken)
    ]


@dataclass(frozen=True)
class Count(Number):
    """A whole number, exactly."""

    def how(self) -> str:
        return "a whole number"

    def interval(self, right: float, mistaken: list[float]) -> tuple[float, float]:
        return right, right

    def match(self, reading: Any, expected: Any) -> Match:
        match = super().match(reading, expected)
        # A rate given in place of a count is still worth recognising when it was rounded.
        is_rate = not float(expected[0]).is_integer()
        return match if match is Match.SAME or (is_rate and match is Match.ROUNDED) else Match.DIFFERENT
