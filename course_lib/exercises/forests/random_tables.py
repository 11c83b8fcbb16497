"""Random features, responses and samples, from which the functions' hidden inputs are made."""

from random import Random

import numpy as np


def random_features(random: Random, rows: int, columns: int) -> np.ndarray:
    """Whole numbers, so that midpoints are exact in scikit-learn's 32-bit floats too."""
    return np.array([random.sample(range(40), rows) for _ in range(columns)], dtype=float).T


def random_responses(random: Random, rows: int) -> np.ndarray:
    return np.array(random.sample(range(-200, 600), rows)) / 10


def random_samples(random: Random, rows: int, n_trees: int) -> np.ndarray:
    return np.array([random.choices(range(rows), k=rows) for _ in range(n_trees)])
