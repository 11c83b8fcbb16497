"""Hidden inputs for the functions that take data."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Case
from course_lib.reference import forests
from course_lib.reference.splits import best_splits


def _table(random: Random, rows: int, columns: int) -> np.ndarray:
    """Whole numbers, so that midpoints are exact in scikit-learn's 32-bit floats too."""
    return np.array([random.sample(range(40), rows) for _ in range(columns)], dtype=float).T


def _responses(random: Random, rows: int) -> np.ndarray:
    return np.array(random.sample(range(-200, 600), rows)) / 10


def _samples(random: Random, rows: int, n_trees: int) -> np.ndarray:
    return np.array([random.choices(range(rows), k=rows) for _ in range(n_trees)])


def _has_ties(X: np.ndarray, y: np.ndarray, depth: int) -> bool:
    if depth == 0 or np.all(y == y[0]):
        return False
    best, *others = best_splits(X, y)
    left = X[:, best.feature] <= best.threshold
    return bool(others) or _has_ties(X[left], y[left], depth - 1) or _has_ties(X[~left], y[~left], depth - 1)


def bagging_cases(random: Random) -> list[Case]:
    def case(kind: str, n_trees: int, depth: int | None, columns: int = 1, new_rows: int = 5) -> Case:
        X, y = _table(random, 14, columns), _responses(random, 14)
        if kind == "whole-number responses":
            y = np.rint(y * 10).astype(int)
        samples: list[np.ndarray] = []
        while len(samples) < n_trees:
            (rows,) = _samples(random, len(y), 1)
            # Full trees get one feature, where the order of tied cuts cannot change a prediction.
            if depth is None or not _has_ties(X[rows], y[rows], depth):
                samples.append(rows)
        X_new = _table(random, new_rows, columns)
        return Case(kind, X=X, y=y, samples=np.array(samples), X_new=X_new, max_depth=depth)

    return [
        each
        for _ in range(2)
        for each in [
            case("a single tree", 1, 2),
            case("fully grown trees", 3, None),
            case("several features", 3, 2, columns=3),
            case("one new row", 3, 1, new_rows=1),
            case("as many trees as new rows", 4, 1, new_rows=4),
            case("whole-number responses", 3, 1),
        ]
    ]


def oob_cases(random: Random) -> list[Case]:
    def case(kind: str, rows: int, n_trees: int, always_in: bool, zeros: bool = False) -> Case:
        while True:
            samples = _samples(random, rows, n_trees)
            if always_in:
                samples[:, random.randrange(rows)] = random.randrange(rows)
            scored = forests.out_of_bag(samples, rows).any(axis=0)
            if scored.sum() >= 2 and scored.all() != always_in:
                break
        predictions = np.array([_responses(random, rows) for _ in range(n_trees)])
        if zeros:
            predictions[::2] = 0
            predictions[:, 0] = 0
        return Case(kind, y=_responses(random, rows), samples=samples, predictions=predictions)

    return [
        each
        for _ in range(3)
        for each in [
            case("every row out of bag for some tree", 7, 12, always_in=False),
            case("a row that is in every sample", 9, 4, always_in=True),
            case("a single tree", 8, 1, always_in=True),
            case("as many trees as rows", 6, 6, always_in=False),
            case("predictions of exactly 0", 6, 8, always_in=False, zeros=True),
        ]
    ]


def shuffle_cases(random: Random) -> list[Case]:
    def case(kind: str, n_trees: int, sign: int, columns: int = 2) -> Case:
        """`sign` is that of the rise. For 0, the shuffled column is one that the trees were not grown on."""
        while True:
            X, y = _table(random, 8, columns), _responses(random, 8)
            trees = forests.bag(X[:, :-1] if sign == 0 else X, y, _samples(random, 8, n_trees), max_depth=2)
            feature = columns - 1 if sign == 0 else random.randrange(columns)
            order = np.array(random.sample(range(8), 8))
            if sign < 0:
                y = _responses(random, 8)
            if np.sign(round(forests.permutation_rise(trees, X, y, feature, order), 3)) == sign:
                return Case(kind, trees=trees, X=X, y=y, feature=feature, order=order)

    return [
        each
        for _ in range(2)
        for each in [
            case("a single tree", 1, 1),
            case("several trees", 4, 1),
            case("many features", 3, 1, columns=4),
            case("a feature that no tree uses", 2, 0),
            case("a shuffle that lowers the error", 2, -1),
        ]
    ]
