"""Finding a value among the options of a multiple-choice question."""

from typing import Any

from course_lib.answers.form import Given, Match, Unreadable
from course_lib.answers.numbers import Number
from course_lib.answers.words import read_label


def option_for(options: dict[str, str], value: Any) -> str | None:
    """The letter of the option that shows `value`, perhaps rounded. None if no option does."""
    number = Number()
    for letter, text in options.items():
        try:
            match = number.match(number.read(text, Given()), number.read(value, Given()))
        except Unreadable:
            match = Match.SAME if read_label(text) == read_label(value) else Match.DIFFERENT
        if match in (Match.SAME, Match.ROUNDED):
            return letter
    return None
