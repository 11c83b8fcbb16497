"""Finding a value among the options of a multiple-choice question."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from course_lib.answers.form import Unreadable
from course_lib.answers.spelling import read_number
from course_lib.answers.words import read_label

NUMERALS = ("I", "II", "III")


def which_are_true(truths: Sequence[bool]) -> str:
    """The wording of an option: [True, False, True] is "I and III only"."""
    chosen = [numeral for numeral, is_true in zip(NUMERALS, truths, strict=True) if is_true]
    if not chosen:
        return "None of the three"
    return "I, II and III" if len(chosen) == len(NUMERALS) else " and ".join(chosen) + " only"


def option_for(options: Mapping[str, str], value: Any) -> str | None:
    """The letter of the option that shows `value`, or None if no option does.

    The value is a number, which the option may round; or text; or a list that says which of I, II and III are true.
    """
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        value = which_are_true(value)
    return next((letter for letter, text in options.items() if _shows(text, value)), None)


def _shows(text: str, value: Any) -> bool:
    try:
        (shown, decimals), (number, _) = read_number(text), read_number(value)
    except Unreadable:
        return isinstance(value, str) and read_label(text) == read_label(value)
    half_a_digit = 0 if decimals is None else 0.5 * 10.0**-decimals
    return abs(shown - number) <= half_a_digit + 1e-9
