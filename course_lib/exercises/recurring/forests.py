"""Ways to get a forest's variance, its out-of-bag error or a feature's importance wrong."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from course_lib.exercises.authoring import Mistakes
from course_lib.reference.forests import oob_error, oob_predictions, out_of_bag, variance_of_average


def variance_mistakes(variance: float, rho: float, n_trees: int) -> Mistakes:
    independent, floor, shrinking = variance / n_trees, rho * variance, (1 - rho) * variance / n_trees
    swapped = variance_of_average(variance, 1 - rho, n_trees)
    squared = None if variance == 1 else variance_of_average(variance**2, rho, n_trees)
    all_divided = "You divided the whole variance by B, and added the floor. Divide only the unshared part."
    return [
        ("assumes_independence", independent, "You treated the trees as independent. Use their correlation."),
        ("floor_only", floor, "You gave only the shared part. Add the part that is divided by B."),
        ("drops_floor", shrinking, "You gave only the part that is divided by B. Add the shared part."),
        ("no_gain", variance, "You gave one tree's variance. Divide its unshared part by B."),
        ("cancels_fully", 0, "You let the errors cancel completely. Work out the shared part and the unshared part."),
        ("whole_variance_shrinks", floor + independent, all_divided),
        ("shares_swapped", swapped, "You exchanged rho and 1 - rho. Use rho for the part that is not divided by B."),
        ("variance_squared", squared, "You squared the variance. It is already s squared, so use it as it is."),
    ]


def error_of_all_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean((y - predictions.mean(axis=0)) ** 2))


def error_over_every_row(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return sum((y[row] - guess) ** 2 for row, guess in oob_predictions(samples, predictions).items()) / len(y)


def error_of_single_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean(((y - predictions) ** 2)[out_of_bag(samples, len(y))]))


def error_squared_first(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    unseen = out_of_bag(samples, len(y))
    rows = np.flatnonzero(unseen.any(axis=0))
    return float(np.mean([np.mean((y[row] - predictions[unseen[:, row], row]) ** 2) for row in rows]))


def error_of_in_bag_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    seen = ~out_of_bag(samples, len(y))
    rows = np.flatnonzero(seen.any(axis=0))
    return float(np.mean([(y[row] - predictions[seen[:, row], row].mean()) ** 2 for row in rows]))


def error_with_zeros(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    by_row = oob_predictions(samples, predictions)
    return float(np.mean([(y[row] - by_row.get(row, 0)) ** 2 for row in range(len(y))]))


def error_as_a_total(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return oob_error(y, samples, predictions) * len(oob_predictions(samples, predictions))


# These are functions because students make the same mistakes in code as by hand.
OOB_ERROR_BUGS = [
    ("all_trees", error_of_all_trees, "You let every tree predict every row. Use only the trees that missed the row."),
    ("divides_by_n", error_over_every_row, "You divided by all the rows. Count only rows that some tree missed."),
    (
        "single_trees",
        error_of_single_trees,
        "You scored the trees one at a time. Average a row's predictions first, then square.",
    ),
    (
        "squares_first",
        error_squared_first,
        "You averaged each row's squared errors. Average its predictions first, then square.",
    ),
    ("in_bag_trees", error_of_in_bag_trees, "You used the trees whose samples hold the row. Use the other trees."),
    ("zero_for_missing", error_with_zeros, "You predicted 0 for a row that is in every sample. Skip such a row."),
    ("total", error_as_a_total, "You added the squared errors. Now divide by the number of rows that you scored."),
]


def oob_error_mistakes(y: ArrayLike, samples: ArrayLike, predictions: ArrayLike) -> Mistakes:
    arrays = np.array(y), np.array(samples), np.array(predictions)
    return [(name, bug(*arrays), message) for name, bug, message in OOB_ERROR_BUGS]


def credit_for(feature: str, features: Sequence[str], amounts: Sequence[int]) -> int:
    """The total of `amounts` over the splits on `feature`. Both lists have an item for each split."""
    return sum(amount for used, amount in zip(features, amounts, strict=True) if used == feature)


def importance_mistakes(feature: str, features: Sequence[str], node_q: Sequence[int], falls: Sequence[int]) -> Mistakes:
    """Each list has an item for each split of one tree, the root's first."""
    over_root_q = credit_for(feature, features, falls) / node_q[0]
    share_of_splits = features.count(feature) / len(features)
    share_of_q = credit_for(feature, features, node_q) / sum(node_q)
    return [
        ("over_root_q", over_root_q, "You divided by the root's Q. Divide by the total of all the falls in Q."),
        ("counts_splits", share_of_splits, "You counted the splits. Add up how much each split lowers Q."),
        ("node_q", share_of_q, "You gave each split its node's whole Q. Subtract the Q of both children."),
    ]
