"""Steps that several hand exercises share, on a single feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.exercises.authoring import num, table
from course_lib.reference.growing import grow, predict
from course_lib.reference.splits import Candidate, best_splits, split_scores
from course_lib.tree import Tree


def criterion_for(y: Any) -> str:
    return "gini" if isinstance(y[0], str) else "squared_error"


def best_cuts(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> list[Candidate]:
    return best_splits(np.c_[x], y, criterion_for(y), min_leaf)


def best_cut(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> Candidate:
    return best_cuts(x, y, min_leaf)[0]


def tree_on(x: Sequence[float], y: Sequence[Any], max_depth: int | None = None) -> Tree:
    return grow(np.c_[x], y, criterion_for(y), max_depth)


def fitted(x: Sequence[float], y: Sequence[Any], max_depth: int) -> list[Any]:
    return predict(tree_on(x, y, max_depth), np.c_[x]).tolist()


def score_table(x: Sequence[float], y: Sequence[Any], min_leaf: int = 1) -> str:
    thresholds, scores = split_scores(x, y, criterion_for(y), min_leaf)
    # Decimals, because fractions with different denominators are hard to compare.
    return table({"Threshold": thresholds, "Score": [num(round(float(score), 3)) for score in scores]}, sideways=True)
