"""Wrong methods that several of this lesson's exercises share."""

from collections.abc import Callable

import numpy as np

from course_lib.answers import Given
from course_lib.exercises.authoring import Mistake
from course_lib.reference.forests import oob_error, oob_predictions, out_of_bag, variance_of_average


def error_of_all_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean((y - predictions.mean(axis=0)) ** 2))


def error_of_in_bag_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    seen = ~out_of_bag(samples, len(y))
    rows = np.flatnonzero(seen.any(axis=0))
    return float(np.mean([(y[row] - predictions[seen[:, row], row].mean()) ** 2 for row in rows]))


def error_of_single_trees(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean(((y - predictions) ** 2)[out_of_bag(samples, len(y))]))


def error_squared_before_averaging(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    unseen = out_of_bag(samples, len(y))
    rows = np.flatnonzero(unseen.any(axis=0))
    return float(np.mean([np.mean((y[row] - predictions[unseen[:, row], row]) ** 2) for row in rows]))


def error_over_every_row(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return sum((y[row] - guess) ** 2 for row, guess in oob_predictions(samples, predictions).items()) / len(y)


def error_with_zero_for_missing(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    by_row = oob_predictions(samples, predictions)
    return float(np.mean([(y[row] - by_row.get(row, 0)) ** 2 for row in range(len(y))]))


def error_as_a_total(y: np.ndarray, samples: np.ndarray, predictions: np.ndarray) -> float:
    return oob_error(y, samples, predictions) * len(oob_predictions(samples, predictions))


OOB_ERROR_MISTAKES = [
    Mistake("all_trees", "That is the training error: it lets every tree predict every row.", error_of_all_trees),
    Mistake("divides_by_n", "That divides by all the rows, even those with no out-of-bag tree.", error_over_every_row),
    Mistake("single_trees", "That scores the trees one at a time. Average a row's predictions first, then square.",
            error_of_single_trees),
    Mistake("squares_first", "That averages each row's squared errors. Average its predictions first, then square.",
            error_squared_before_averaging),
    Mistake("in_bag_trees", "That uses the trees whose samples hold the row. Use the others.", error_of_in_bag_trees),
    Mistake("zero_for_missing", "That predicts 0 for a row that is in every sample. Skip such a row.",
            error_with_zero_for_missing),
    Mistake("total", "That is the total of the squared errors, not their mean.", error_as_a_total),
]  # fmt: skip


def variance_mistakes(trees: Callable[[Given], int]) -> list[Mistake]:
    """For data with a `variance` and a correlation `rho`."""
    return [
        Mistake("assumes_independence", "That is what independent trees would give. These are correlated.",
                lambda g: g.variance / trees(g)),
        Mistake("floor_only", "That is the floor alone, which only an endless forest reaches.",
                lambda g: g.rho * g.variance),
        Mistake("drops_floor", "That is only the part that shrinks. The part that the trees share stays.",
                lambda g: (1 - g.rho) * g.variance / trees(g)),
        Mistake("no_gain", "That is one tree's variance. Averaging helps unless the correlation is 1.",
                lambda g: g.variance),
        Mistake("cancels_fully", "Errors only partly cancel: the average still varies.", lambda g: 0),
        Mistake("whole_variance_shrinks", "That divides the whole variance by B. Only the unshared part is divided.",
                lambda g: g.rho * g.variance + g.variance / trees(g)),
        Mistake("shares_swapped", "That is the formula with rho and 1 - rho changed over.",
                lambda g: variance_of_average(g.variance, 1 - g.rho, trees(g))),
        Mistake("variance_squared", "That squares the variance. The number given is already s squared.",
                lambda g: None if g.variance == 1 else variance_of_average(g.variance**2, g.rho, trees(g))),
    ]  # fmt: skip
