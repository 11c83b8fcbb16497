"""Writing numbers and tables into questions and worked solutions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from course_lib.answers.numbers import same_number


def num(value: Any) -> str:
    """A number as one would write it by hand: 12, 0.375, 38/3, or 0.9183 if it has no short form."""
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    if same_number(number, round(number, 4)):
        return f"{round(number, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
    fraction = Fraction(number).limit_denominator(100)
    if same_number(number, float(fraction)):
        return str(fraction)
    return f"{number:.4f}" if abs(number) >= 0.1 else f"{number:.4g}"


def listed(values: Iterable[Any]) -> str:
    return ", ".join(map(num, values))


def final(value: Any) -> str:
    """The value at which a worked solution arrives, in bold, with its decimal if it is a fraction."""
    text = listed(value) if isinstance(value, list | tuple | np.ndarray) else num(value)
    return f"**{text}**" + (f" (about {float(value):.5g})" if isinstance(value, Real) and "/" in text else "")


def table(columns: Mapping[str, Iterable[Any]], sideways: bool = False) -> str:
    """A Markdown table. Sideways, each column becomes a row, which suits a few short columns."""
    cells = [[heading, *map(num, values)] for heading, values in columns.items()]
    rows = cells if sideways else [list(row) for row in zip(*cells, strict=True)]
    lines = [rows[0], [":-:"] * len(rows[0]), *rows[1:]]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"
