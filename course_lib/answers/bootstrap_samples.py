"""Random samples, judged on their properties, so that any generator and any way of calling it will do."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Unreadable

# Each test of chance refuses honest samples less than once in a billion tries.
SURPRISE = math.log(1e9)


@dataclass(frozen=True)
class BootstrapSamples(Form):
    """`given.n_trees` samples from `given.n` rows. The reading is their first fault, or "" if they have none."""

    def how(self) -> str:
        return "a list of lists, or a two-dimensional array, of row numbers"

    def read(self, answer: Any, given: Given) -> Any:
        samples = np.array(answer)
        if samples.ndim != 2 or samples.dtype.kind not in "iuf":
            raise Unreadable
        if samples.shape != (given.n_trees, given.n):
            return "There should be `n_trees` samples, with `n` row numbers in each."
        if samples.dtype.kind == "f":
            return "Row numbers should be integers: NumPy cannot pick rows with floats."
        if samples.min() < 0 or samples.max() >= given.n:
            return "Row numbers should run from 0 to `n - 1`."
        return _fault_of_chance(samples) if given.n > 1 else ""

    def remark(self, reading: Any, expected: Any) -> str:
        return reading


def _fault_of_chance(samples: np.ndarray) -> str:
    n_trees, n = samples.shape
    counts = np.array([np.bincount(rows, minlength=n) for rows in samples])

    # McDiarmid's inequality: one draw changes the number of missed rows by at most 1.
    extra_misses = np.sum(counts == 0) - samples.size * (1 - 1 / n) ** n
    if 2 * extra_misses**2 / samples.size > SURPRISE + math.log(2) and extra_misses < 0:
        return "The samples repeat rows too rarely for draws with replacement."

    # No set of counts is likelier than one of each row, whose chance is n! / n^n.
    if np.all(counts == counts[0]) and (n_trees - 1) * (n * math.log(n) - math.lgamma(n + 1)) > SURPRISE:
        return "Every tree has the same sample."

    # Chernoff's bound on each row's share of all the draws.
    shares = np.clip(counts.sum(axis=0) / samples.size, 1e-12, 1 - 1e-12)
    divergence = shares * np.log(shares * n) + (1 - shares) * np.log((1 - shares) / (1 - 1 / n))
    if samples.size * divergence.max() > SURPRISE + math.log(2 * n):
        return "Some rows are drawn far more often than others." if counts[:, -1].any() else "A row is never drawn."

    if 2 * extra_misses**2 / samples.size > SURPRISE + math.log(2):
        return "The samples repeat rows too often for independent draws."
    return ""
