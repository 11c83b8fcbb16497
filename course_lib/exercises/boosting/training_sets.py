"""Inputs for the functions that boost stumps. On each, every right function returns the same."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring.inputs import shuffled, tables
from course_lib.reference.boosting import boost, stages
from course_lib.reference.splits import split_scores

FOUR_ROWS = {"X": np.array([[1.0], [2.0], [3.0], [4.0]]), "y": np.array([1.0, 7.0, 14.0, 18.0])}
TWO_FEATURES = {
    "X": np.array([[1.0, 5.0], [2.0, 1.0], [2.0, 6.0], [3.0, 2.0], [4.0, 5.0]]),
    "y": np.array([9, 2, 14, 8, 19]),
}
# Rounds and rate for the tables that have no clear best split, chosen so that the way a tie is broken cannot matter.
HARMLESS_TIES = {
    "two rows": (2, 0.25),
    "two cuts that tie exactly": (2, 0.5),  # round 2 takes the cut that round 1 did not
    "two cuts that nearly tie": (1, 0.5),
    "a cut that fits perfectly": (2, 1.0),  # round 2 has only zeros to fit
    "responses that are all equal": (1, 0.5),
}


def has_clear_splits(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> bool:
    """Whether every round has one best split, by a margin that no rounding error could overturn."""
    for predictions in stages(boost(X, y, rounds, rate), X)[:-1]:
        scores = np.sort(np.concatenate([split_scores(column, y - predictions)[1] for column in X.T]))
        if len(scores) < 2 or scores[1] - scores[0] <= 1e-4 * scores[-1]:
            return False
    return True


def _of_kind(random: Random, kind: str, rounds: int) -> Data:
    while True:
        (X, y), rate = tables(random)[kind], random.choice([0.3, 0.6, 0.9])
        if has_clear_splits(X, y, rounds, rate):
            return {"X": X, "y": y, "rounds": rounds, "rate": rate}


def _in_whole_numbers(random: Random, rounds: int) -> Data:
    """Feature values repeat, the responses follow no pattern, and their mean is not whole."""
    while True:
        X = np.column_stack([shuffled(random, np.arange(9.0) % 4) for _ in range(2)])
        y, rate = np.array(random.sample(range(1, 61), 9)), random.choice([0.1, 0.3, 0.6])
        if y.sum() % len(y) and has_clear_splits(X, y, rounds, rate):
            return {"X": X, "y": y, "rounds": rounds, "rate": rate}


def training_sets(random: Random) -> dict[str, Data]:
    """By kind, the arguments `X`, `y`, `rounds` and `rate`."""
    sets = {}
    for kind, (X, y) in tables(random).items():
        if kind in HARMLESS_TIES:
            rounds, rate = HARMLESS_TIES[kind]
            sets[kind] = {"X": X, "y": y, "rounds": rounds, "rate": rate}
        else:
            sets[kind] = _of_kind(random, kind, rounds=2)
    return sets | {
        "whole-number responses and repeated feature values": _in_whole_numbers(random, rounds=3),
        "many rounds": _of_kind(random, "one feature", rounds=7),
        "no rounds": _in_whole_numbers(random, rounds=0),
    }
