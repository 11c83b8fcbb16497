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
        readings = [self.item.read(item, given) for item in self._items(answer)]
        return readings if self.ordered else sorted(readings, key=_sort_key)

    def value(self, answer: Any, given: Given) -> Any:
        return [self.item.value(item, given) for item in self._items(answer)]

    def _items(self, answer: Any) -> Any:
        if isinstance(answer, str):
            answer = answer.strip("[]() ").split(";" if ";" in answer else ",")
        if isinstance(answer, np.ndarray):
            answer = answer.tolist()
        if not (isinstance(answer, list | tuple) or (isinstance(answer, set) and not self.ordered)):
            raise Unreadable
        return answer

    def credit(self, reading: Any, right: Any, mistaken: list[Any]) -> float:
        """Item by item. Each item too many cancels a right one, so listing everything does not pay."""
        if not right:
            return float(not reading)
        lookalikes = [each for each in mistaken if self.credit(each, right, []) == 1]
        unused, earned = list(range(len(reading))), 0.0
        for place, wanted in enumerate(right):
            rivals = [each[place] for each in lookalikes]
            for candidate in [each for each in unused if each == place or not self.ordered]:
                if share := self.item.credit(reading[candidate], wanted, rivals):
                    unused.remove(candidate)
                    earned += share
                    break
        return max(0, earned - max(0, len(reading) - len(right))) / len(right)

    def is_near(self, reading: Any, right: Any) -> bool:
        all_near = len(reading) == len(right) and all(map(self.item.is_near, reading, right))
        return all_near or self.credit(reading, right, []) >= 0.5

    def match(self, reading: Any, expected: Any) -> Match:
        if len(reading) != len(expected):
            return Match.DIFFERENT
        matches = map(self.item.match, reading, expected)
        return max(matches, key=lambda match: match.value, default=Match.SAME)

    def remark(self, reading: Any, expected: Any) -> str:
        if len(reading) != len(expected):
            return "The list does not have the right number of items."
        return ""


def _sort_key(reading: Any) -> Any:
    return reading[0] if isinstance(reading, list) else reading
