"""What can be said of an exam question's answer at a glance."""

import numpy as np


def share(given):
    return 0, 1


def spread(values, rows):
    """No sum of squares of so many rows in this range is larger."""
    return 0, rows * np.ptp(values) ** 2 / 4 + 0.5


def within(values):
    return min(values), max(values)


# The least and the most that an option may be. In any other question, it may be negative only if the answer can be.
POSSIBLE = {
    "e01": lambda given: (3 * min(given.leaves), 3 * max(given.leaves)),
    "e02": lambda given: spread(given.left + given.right, 7),
    "e04": lambda given: within(given.costs),
    "e05": lambda given: (0, max(given.q)),
    "e06": lambda given: (0, given.variance - 0.1),
    "e10": lambda given: (0, 0.5),
    "e11": lambda given: given.start + np.sort([given.true, given.false], axis=0).sum(axis=1),
    "e13": share,
    "e14": lambda given: (0, np.ptp(given.y) ** 2),
    "e15": lambda given: (0, given.squares + given.late**2 - 0.1),
    "e18": lambda given: spread(given.means, sum(given.sizes)),
    "e20": lambda given: spread(given.y, 4),
    "e21": lambda given: (0, np.sum(given.counts) - 1),
    "e22": lambda given: (0.5, 1),
    "e24": lambda given: within([given.start, given.target]),
    "e25": share,
    "e27": lambda given: (1, given.nsplit[-1] + 1),
    "e28": lambda given: within(given.true + given.false + given.missing),
    "e29": share,
    "e30": lambda given: (0, 4),
    "pruning_plot": lambda given: (1, given.nsplit[-1] + 1),
    "validation_curve": lambda given: (0, max(given.validation)),
    "importance_plot": lambda given: (0, 0.5),
    "roc_plot": share,
    "entropy_in_natural_logs": lambda given: (0, 0.693),
    "features_offered": lambda given: (0, given.trees),
    "boosting_from_zero": lambda given: (0, max(given.y)),
}
