"""Thresholds and splits, judged by which rows they send to the True side."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Unreadable
from course_lib.answers.spelling import SIGNS, read_number
from course_lib.answers.words import read_label
from course_lib.tree import Feature, read_test


def columns_of(table: Any) -> dict[Feature, np.ndarray]:
    """A table's columns: by name from a dict, by number from a 2-D array."""
    pairs = table.items() if isinstance(table, dict) else enumerate(np.asarray(table).T)
    return {name: np.asarray(column, dtype=float) for name, column in pairs}


def find_feature(name: Any, columns: dict[Feature, np.ndarray]) -> Feature:
    for feature in columns:
        if read_label(feature) == read_label(name):
            return feature
    raise Unreadable(f"The features here are {', '.join(map(str, columns))}.")


@dataclass(frozen=True)
class Threshold(Form):
    """A t for the test `x <= t`: every t in the same gap is the same answer. `on` names the x values."""

    on: str = "x"

    def how(self) -> str:
        return "a number"

    def read(self, answer: Any, given: Given) -> Any:
        if answer is None:  # a function's way to say that there is no split
            return None
        return int(np.sum(np.asarray(getattr(given, self.on)) <= read_number(answer)[0]))

    def value(self, answer: Any, given: Given) -> Any:
        return read_number(answer)[0]


@dataclass(frozen=True)
class BestSplit(Form):
    """A test on the table named `on`: "x1 <= 2.5" or (feature, threshold), or None for no split."""

    on: str = "X"

    def how(self) -> str:
        return 'a test such as "x <= 2.5", or a pair (feature, threshold)'

    def read(self, answer: Any, given: Given) -> Any:
        if answer is None:
            return None
        feature, threshold = self.value(answer, given)
        return [feature, int(np.sum(columns_of(getattr(given, self.on))[feature] <= threshold))]

    def value(self, answer: Any, given: Given) -> Any:
        try:
            name, threshold = read_test(answer.translate(SIGNS)) if isinstance(answer, str) else answer
        except (TypeError, ValueError):
            raise Unreadable from None
        return find_feature(name, columns_of(getattr(given, self.on))), read_number(threshold)[0]
