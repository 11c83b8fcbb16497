"""What several of this lesson's topics use."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import numpy as np

from course_lib.exercises.authoring import num

DIGITS = "Round only at the end, and give a fraction or three decimals."
CASES_OF_EACH_KIND = 3


def children_at(x: Sequence[float], y: Sequence[Any], threshold: float) -> tuple[list[Any], list[Any]]:
    rows = list(zip(x, y, strict=True))
    return [b for a, b in rows if a <= threshold], [b for a, b in rows if a > threshold]


def to_3_places(values: Iterable[float]) -> list[str]:
    """For a column whose best entry is wanted: fractions with different denominators are hard to compare."""
    return [num(round(float(value), 3)) for value in values]


def mixture(random: Random, classes: Sequence[Any], size: int) -> np.ndarray:
    """`size` values in random order, with every one of `classes` among them."""
    return np.array(random.sample([*classes, *random.choices(classes, k=size - len(classes))], size))


def uniform(random: Random, size: int, low: float = 0, high: float = 20) -> np.ndarray:
    return np.array([round(random.uniform(low, high), 2) for _ in range(size)])
