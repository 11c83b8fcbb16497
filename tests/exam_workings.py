"""What can be said of an exam question's answer at a glance, and a second way to work those with no notebook."""

import math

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


def matching_panel(given):
    """The one in which the centre of every box reaches the leaf that is written there."""

    def agrees(left, right, bottom, top, prediction):
        point = (left + right) / 2, (bottom + top) / 2
        side = int(point[given.root] > given.cut)
        return prediction == given.leaves[2 * side + (point[1 - given.root] > given.cuts[side])]

    (number,) = [n for n, boxes in enumerate(given.partitions, start=1) if all(agrees(*box) for box in boxes)]
    return number


def leaves_under_the_bar(given):
    bar = min(given.xerror) + given.xstd[np.argmin(given.xerror)]
    return given.nsplit[np.argmax(np.array(given.xerror) <= bar)] + 1


def precision(given):
    odds = given.true_rates[given.marked] / given.false_rates[given.marked] * given.frauds / given.honest
    return odds / (1 + odds)


def cross_entropy(given):
    """The mean over all the policies of -ln of the share of its own class in its region."""
    counts = np.array(given.regions)
    return np.average(-np.log(counts / counts.sum(axis=1, keepdims=True)), weights=counts)


def roots_on_strong_features(given):
    m = round(given.p**0.5 if given.for_classes else given.p / 3)
    return given.trees * (1 - math.comb(given.p - 2, m) / math.comb(given.p, m))


def boosted_from_zero(given):
    model = np.zeros(4)
    for left in (np.arange(1, 5) < cut for cut in given.cuts):
        residuals = given.y - model
        model += given.rate * np.where(left, residuals[left].mean(), residuals[~left].mean())
    return model[given.x - 1]


def curve_by_first_round(given):
    """One round at rate r removes the share r(2 - r) of the first tree's gain. The largest rate is 0.6."""
    falls = np.array([curve[0] - curve[1] for curve in given.curves])
    return int(np.argmin(abs(falls / falls.max() - given.rate * (2 - given.rate) / 0.84))) + 1


WORKED_ANOTHER_WAY = {
    "tree_to_boxes": matching_panel,
    "root_from_boxes": lambda given: f"x{given.root + 1} < {given.cut}",
    "pruning_plot": leaves_under_the_bar,
    "validation_curve": lambda given: np.subtract(given.validation, given.training)[np.argmin(given.validation)],
    "shrinkage_curves": curve_by_first_round,
    "importance_plot": lambda given: given.importances[given.asked] / sum(given.importances),
    "roc_plot": precision,
    "rss_of_leaves": lambda given: np.dot(given.sizes, given.errors),
    "entropy_in_natural_logs": cross_entropy,
    "features_offered": roots_on_strong_features,
    "boosting_from_zero": boosted_from_zero,
}
