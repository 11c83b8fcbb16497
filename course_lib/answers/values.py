"""What functions return: numbers, labels and nestings of them, equal up to floating-point error."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable
from course_lib.tree import Leaf, Split


@dataclass(frozen=True)
class Value(Form):
    """Lists, tuples and arrays are alike. `shape` says in words what the function should return."""

    shape: str = "a number"
    tolerance: float = 1e-6

    def how(self) -> str:
        return self.shape

    def read(self, answer: Any, given: Given) -> Any:
        if answer is None or isinstance(answer, str):
            return answer
        if isinstance(answer, np.ndarray | np.generic):
            return self.read(answer.tolist(), given)
        if isinstance(answer, int | float | Fraction | Decimal):
            return float(answer)
        if isinstance(answer, list | tuple):
            return [self.read(item, given) for item in answer]
        if isinstance(answer, dict):
            return {str(key): self.read(item, given) for key, item in answer.items()}
        if isinstance(answer, Leaf):
            return {"leaf": self.read(answer.prediction, given)}
        if isinstance(answer, Split):
            return {"split": self.read([answer.feature, answer.threshold, answer.true, answer.false], given)}
        raise Unreadable

    def match(self, reading: Any, expected: Any) -> Match:
        noise = self.tolerance / 1000 * max(1.0, _largest(expected))  # what rounding may leave where 0 is right
        return Match.SAME if self._close(reading, expected, noise) else Match.DIFFERENT

    def _close(self, a: Any, b: Any, noise: float) -> bool:
        if isinstance(a, float) and isinstance(b, float):
            return math.isclose(a, b, rel_tol=self.tolerance, abs_tol=noise) or (math.isnan(a) and math.isnan(b))
        if isinstance(a, list) and isinstance(b, list):
            return len(a) == len(b) and all(self._close(x, y, noise) for x, y in zip(a, b, strict=True))
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and all(self._close(a[key], b[key], noise) for key in a)
        return a == b


def _largest(reading: Any) -> float:
    """In a list of numbers. It is scaled down, so that only huge ones widen what passes for zero."""
    numbers = [each for each in reading if isinstance(each, float)] if isinstance(reading, list) else []
    return max((abs(each) / 1e4 for each in numbers if math.isfinite(each)), default=0.0)
