"""Several answers of one form, in a list."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable


@dataclass(frozen=True)
class ListOf(Form):
    item: Form
    ordered: bool = True

    def how(self) -> str:
        return f"a list in square brackets; each item is {self.item.how()}"

    def read(self, answer: Any, given: Given) -> Any:
        if isinstance(answer, str):
            answer = answer.strip("[]() ").split(";" if ";" in answer else ",")
        if isinstance(answer, np.ndarray):
            answer = answer.tolist()
        if not (isinstance(answer, list | tuple) or (isinstance(answer, set) and not self.ordered)):
            raise Unreadable
        readings = [self.item.read(item, given) for item in answer]
        return readings if self.ordered else sorted(readings, key=_sort_key)

    def match(self, reading: Any, expected: Any) -> Match:
        if len(reading) != len(expected):
            return Match.DIFFERENT
        matches = map(self.item.match, reading, expected)
        return max(matches, key=lambda match: match.value, default=Match.SAME)

    def remark(self, reading: Any, expected: Any) -> str:
        if len(reading) != len(expected):
            return "The list does not have the right number of items."
        return ""

    # Sealed under the first item, since the locks of all the items would multiply.
    def lock(self, expected: Any) -> str:
        return self.item.lock(expected[0]) if expected else ""

    def locks_to_try(self, reading: Any) -> list[str]:
        return self.item.locks_to_try(reading[0]) if reading else [""]


def _sort_key(reading: Any) -> Any:
    return reading[0] if isinstance(reading, list) else reading
