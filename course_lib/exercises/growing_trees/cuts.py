"""Cutting rows that have a single feature, by Gini for labels and by Q for numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.exercises.authoring import table
from course_lib.reference.splits import Candidate, best_splits, split_scores


def criterion_for(y: Any) -> str:
    return "gini" if isinstance(y[0], str) else "squared_error"


def best_cuts(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> list[Candidate]:
    return best_splits(np.c_[x], y, criterion_for(y), min_leaf)


def best_cut(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> Candidate:
    return best_cuts(x, y, min_leaf)[0]


def rows_sent_true(x: Sequence[float], cut: Candidate) -> int:
    return sum(value <= cut.threshold for value in x)


def score_table(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> str:
    thresholds, scores = split_scores(x, y, criterion_for(y), min_leaf)
    # Decimals, because fractions with different denominators are hard to compare.
    return table({"Threshold": thresholds, "Score": [round(float(score), 3) for score in scores]}, sideways=True)
