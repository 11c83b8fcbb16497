"""Yearly medical spending in the RAND Health Insurance Experiment. rand.md gives the credit and the columns."""

import functools
import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np

Rows = dict[str, np.ndarray]  # a column for each name

FILE = Path(__file__).with_name("rand.csv.gz")
FACTORS = [
    "age", "female", "family_size", "income", "education", "coinsurance", "deductible", "ill_health", "diseases",
    "limitation", "mental_health",
]  # fmt: skip
YEAR_END = ["visits", "admissions", "drug_spending"]  # known only when the year is over
HIGH_COST = 500  # a high-cost year is one with spending above this many dollars


@functools.cache
def _parsed(path: Path) -> tuple[list[str], np.ndarray]:
    heading, *lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    return heading.split(","), np.loadtxt(lines, delimiter=",").T


def load(path: Path = FILE) -> Rows:
    """A fresh copy of the data, with a row for each year of each person."""
    names, columns = _parsed(path)
    return {
        name: column.astype(int if np.all(column == column.round()) else float)
        for name, column in zip(names, columns, strict=True)
    }


def select(rows: Rows, which: np.ndarray) -> Rows:
    """Some of the rows, by a True or False for each, or by their positions."""
    return {name: column[which] for name, column in rows.items()}


def matrix(rows: Rows, names: Sequence[str]) -> np.ndarray:
    """The named columns side by side, as scikit-learn wants its `X`."""
    return np.column_stack([rows[name] for name in names]).astype(float)
