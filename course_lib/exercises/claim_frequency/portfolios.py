"""Hidden inputs made of claims and exposures, each under the name of its kind."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring.inputs import HUGE, NEAR, TINY, rescaled, shuffled, uniform


def portfolios(random: Random) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The claims and the exposure of each row."""

    def rows(claims: list[int], scale: float = 1) -> tuple[np.ndarray, np.ndarray]:
        return shuffled(random, np.array(claims)), uniform(random, len(claims), 0.1, 1) * scale

    some = [1, 1, 2, random.randint(3, 9)]
    return {
        "claims in every row": rows(some),
        "rows with no claims": rows([0, 0, 0, *some]),
        "no claims at all": rows([0, 0, 0]),
        "one row": rows([random.randint(2, 9)]),
        "many rows": rows([0] * 50 + some * 3),
        "tiny exposures": rows([0, *some], TINY),
        "huge exposures and counts": rows([0, *(int(HUGE) * count for count in some)], HUGE),
    }


def node(columns: Sequence[Any], claims: Any, exposure: Any) -> Data:
    return {"X": np.column_stack(columns), "claims": np.array(claims), "exposure": np.array(exposure, dtype=float)}


def nodes(random: Random) -> dict[str, list[Data]]:
    """Arguments for the search for a split."""
    x, size, years = np.sort(uniform(random, 4)), random.randint(2, 6), random.randint(2, 9)

    def close_contest(columns: Sequence[Any], claims: int = size, exposure: float = years) -> Data:
        """In the order of `x`, the middle cut wins narrowly. Squared error prefers the first."""
        order = random.sample(range(4), 4)
        made = node(columns, claims * np.array([20, 15, 12, 3]), exposure * np.array([1, 2, 3, 4]))
        return {name: values[order] for name, values in made.items()}

    scaled, mixed = rescaled(x), x[[0, 2, 1, 3]]
    groups = shuffled(random, np.repeat(x, 6))
    counts = np.array([random.randint(1, 2) for _ in groups])
    by_exposure = uniform(random, 24, 0.5, 1) * np.where(groups > x[2], 1, 20)
    corners, steps = [x[[0, 0, 1, 1]], x[[2, 3, 2, 3]]], [size, 3 * size, 3 * size, 7 * size]
    return {
        "one feature": [close_contest([x]), close_contest([-x])],
        "several features": [close_contest([mixed, np.full(4, years), x, -mixed])],
        "negative values": [close_contest([scaled[kind]]) for kind in ("negative values", "values of both signs")],
        "tiny values": [close_contest([mixed * TINY, scaled["tiny values"]], exposure=TINY)],
        "huge values": [close_contest([mixed, scaled["huge values"]], int(HUGE) * size, HUGE)],
        "many rows with repeated values": [node([shuffled(random, groups) > x[1], groups], counts, by_exposure)],
        "a best cut decided by its low side": [node([x], size * np.array([20, 15, 14, 1]), [1, 2, 3, 4])],
        "a best side with just one claim": [node([at], [1, size, size, size], [9 * years, 1, 1, 1]) for at in (x, -x)],
        "a side with no claims": [node([at], [0, size, size, 3 * size], [9 * years, 1, 1, 1]) for at in (x, -x)],
        "two cuts that tie exactly": [node(corners, steps, [years] * 4)],
        "two cuts that nearly tie": [node(corners, steps, years * np.array([1, 1 - NEAR, 1, 1]))],
        "a cut that gains nothing": [node([x[:2]], [size, 2 * size], [years, 2 * years])],
        "no allowed cut": [
            node([x, mixed], [0, 0, size, 0], x),
            node([x], [0] * 4, x),
            node([[years] * 3], [1, size, 2], x[:3]),
        ],
    }
