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
    all_divided = "That divides the whole variance by B. Only the unshared part is divided."
    return [
        ("assumes_independence", independent, "That is what independent trees would give. These are correlated."),
        ("floor_only", floor, "That is the floor alone, which only an endless forest reaches."),
        ("drops_floor", shrinking, "That is only the part that shrinks. The part that the trees share stays."),
        ("no_gain", variance, "That is one tree's variance. Averaging helps unless the correlation is 1."),
        ("cancels_fully", 0, "Errors only partly cancel: the average still varies."),
        ("whole_variance_shrinks", floor + independent, all_divided),
        ("shares_swapped", swapped, "That is the formula with rho and 1 - rho changed over."),
        ("variance_squared", squared, "That squares the variance. The number given is already s squared."),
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
    ("all_trees", error_of_all_trees, "That is the training error: it lets every tree predict every row."),
    ("divides_by_n", error_over_every_row, "That divides by all the rows, even those with no out-of-bag tree."),
    (
        "single_trees",
        error_of_single_trees,
        "That scores the trees one at a time. Average a row's predictions first, then square.",
    ),
    (
        "squares_first",
        error_squared_first,
        "That averages each row's squared errors. Average its predictions first, then square.",
    ),
    ("in_bag_trees", error_of_in_bag_trees, "That uses the trees whose samples hold the row. Use the others."),
    ("zero_for_missing", error_with_zeros, "That predicts 0 for a row that is in every sample. Skip such a row."),
    ("total", error_as_a_total, "That is the total of the squared errors, not their mean."),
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
        ("over_root_q", over_root_q, "That divides by the root's Q, some of which no split removed."),
        ("counts_splits", share_of_splits, "That counts splits. A split earns as much as it lowers Q."),
        ("node_q", share_of_q, "That credits a split with its node's whole Q, not with the fall."),
    ]
