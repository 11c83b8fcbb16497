"""Hidden inputs for functions, each under the name of its kind. The awkward ones are awkward under every seed."""

from random import Random

import numpy as np

TINY, HUGE = 2.0**-13, 2.0**20  # powers of two, so that scaling rounds nothing, and a tie stays a tie
NEAR = 2.0**-16  # far above rounding error, and below a careless tolerance such as 0.001
Table = tuple[np.ndarray, np.ndarray]  # X, with a column for each feature, and y


def uniform(random: Random, size: int, low: float = 1, high: float = 40) -> np.ndarray:
    """All different, and with fractions that a float holds exactly."""
    return low + np.array(random.sample(range(1, 4096), size)) * (high - low) / 4096


def rescaled(values: np.ndarray) -> dict[str, np.ndarray]:
    """From positive values, in the same order of size."""
    return {
        "negative values": values - 2 * np.ceil(values.max()),
        "values of both signs": values - (values.min() + values.max()) / 2,
        "tiny values": values * TINY,
        "huge values": values * HUGE,
    }


def responses(random: Random) -> dict[str, np.ndarray]:
    """Columns of numbers."""
    ordinary = uniform(random, random.randint(6, 11))
    return {
        "ordinary values": ordinary,
        **rescaled(uniform(random, random.randint(4, 9))),
        "one value": uniform(random, 1),
        "many values": uniform(random, 60),
        "repeated values": shuffled(random, np.repeat(uniform(random, 3), [1, 2, 4])),
        "values that are all equal": np.repeat(uniform(random, 1), 4),
        "values that are nearly equal": ordinary[0] + uniform(random, 5) * 2.0**-8,
    }


def labels(random: Random) -> dict[str, np.ndarray]:
    """Columns of classes. The winner is not always first, whether in the column or in the alphabet."""
    first, middle, last, *others = [*sorted(random.sample(["Ash", "Elm", "Fir", "Oak", "Yew"], 3)), "Bay", "Lime"]
    size = random.randint(2, 4)

    def column(counts: dict[str, int]) -> np.ndarray:
        return np.repeat(list(counts), list(counts.values()))

    return {
        "two classes": column({first: size, last: size + 3}),
        "three classes": column({last: size, middle: size + 2, first: 1}),
        "many classes, mixed up": shuffled(random, column({first: 9, middle: 2, last: 5} | dict.fromkeys(others, 3))),
        "an exact tie": column({last: size, first: 1, middle: size}),
        "a near tie": shuffled(random, column({first: 20 + size, last: 21 + size})),
        "one class": column({middle: size}),
        "one row": column({last: 1}),
    }


def tables(random: Random) -> dict[str, Table]:
    """Features with a numeric response. Unless its kind says otherwise, the best cut is on the last feature."""

    def table(rows: int, features: int, noise: float = 4) -> Table:
        X = np.column_stack([uniform(random, rows) for _ in range(features)])
        is_high = X[:, -1] > np.sort(X[:, -1])[rows // 3]
        for column in X.T[:-1]:
            column[[np.argmax(is_high), np.argmin(is_high)]] = 0.5  # so that no other feature makes the same cut
        return X, uniform(random, 1, 1, 5) + 40 * is_high + noise * uniform(random, rows, 0, 1)

    X, y = table(9, 2)
    low, high = np.sort(uniform(random, 2)) + [0, 1]
    corners = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]) * random.randint(2, 9)
    return {
        "one feature": table(10, 1),
        "many features": table(10, 5),
        "many rows": table(30, 2),
        "two rows": (np.array([[high], [low]]), np.array([low, high])),
        **{kind: (scaled, rescaled(y)[kind]) for kind, scaled in rescaled(X).items()},
        "two cuts that tie exactly": (corners, np.array([low, high, high, 2 * high - low])),
        "two cuts that nearly tie": (corners, np.array([low, high + NEAR * (high - low), high, 2 * high - low])),
        "a cut that fits perfectly": table(8, 2, noise=0),
        "responses that are all equal": (X[:5], np.full(5, low)),
    }


def shuffled(random: Random, values: np.ndarray) -> np.ndarray:
    return values[random.sample(range(len(values)), len(values))]
