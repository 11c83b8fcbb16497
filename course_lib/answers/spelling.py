"""Numbers as people type and paste them."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from course_lib.answers.form import Unreadable

DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
SIGNS = str.maketrans("−–—‐‑﹣－＋．，／⁄％", "-------+.,//%", "\u200b\ufeff")
COMMA = "A comma could mark thousands or decimals. Write `12500` with no comma, or `12.5` with a point."


def read_number(answer: Any) -> tuple[float, int | None]:
    """The number, and how many decimals it was written with (None for a fraction, which is exact)."""
    if isinstance(answer, np.ndarray | list) and np.size(np.array(answer, dtype=object)) == 1:
        answer = np.array(answer, dtype=object).item()
    if isinstance(answer, bool):
        raise Unreadable("`True` and `False` are not numbers.")
    if isinstance(answer, tuple):
        answer = _with_commas(answer)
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


def _with_commas(groups: tuple[Any, ...]) -> str:
    """Python reads `200,000` as the pair (200, 0)."""
    are_whole = len(groups) > 1 and all(type(group) is int for group in groups)
    if not (are_whole and 0 < abs(groups[0]) < 1000 and all(g == 0 or 100 <= g < 1000 for g in groups[1:])):
        raise Unreadable(f"Python reads a comma as the gap between two values. {COMMA}")
    return ",".join([str(groups[0]), *(f"{group:03}" for group in groups[1:])])


def _from_text(text: str) -> Decimal | Fraction:
    text = re.sub(r"^([-+]) ", r"\1", " ".join(text.translate(SIGNS).split()))
    if len(text) > 100:
        raise Unreadable
    if ratio := re.fullmatch(rf"({DECIMAL}) ?/ ?({DECIMAL})", text):
        top, bottom = (Fraction(Decimal(part)) for part in ratio.groups())
        if bottom == 0:
            raise Unreadable("That fraction divides by zero.")
        return top / bottom
    has_idle_zeros = re.fullmatch(r"[-+]?\d{2,3},\d00", text)  # as decimals, nobody would write them
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text) and not has_idle_zeros:
        raise Unreadable(COMMA)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    if re.fullmatch(r"[-+]?\d{1,3}([ _'’]\d{3})*([.,](\d{3} )*\d+)?", text):
        text = re.sub("[ _'’]", "", text)
    if number := re.fullmatch(rf"({DECIMAL}) ?(%?)", text.replace(",", ".")):
        return Decimal(number[1]).scaleb(-2 if number[2] else 0)
    raise Unreadable
