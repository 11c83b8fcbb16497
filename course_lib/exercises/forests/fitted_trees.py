"""Trees that were really grown on small simulated tables, with their numbers rounded."""

from itertools import product
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.forests.random_tables import random_samples
from course_lib.reference.forests import bag
from course_lib.reference.growing import grow, predict_row
from course_lib.reference.pruning import node_errors
from course_lib.tree import Split


def fit_stumps(random: Random) -> Data | None:
    """The values of x are odd, so every midpoint is whole. The new x is on a threshold."""
    x, base, slope = np.arange(1, 16, 2), random.uniform(2, 8), random.uniform(0.9, 1.6)
    y = np.array([base + slope * value + random.uniform(-2, 2) for value in x])
    samples = random_samples(random, len(x), 4)
    stumps = [tree for tree in bag(np.c_[x], y, samples, max_depth=1) if isinstance(tree, Split)]
    thresholds = [round(stump.threshold) for stump in stumps]
    if len(stumps) < 4 or len(set(thresholds)) < 3:
        return None
    return {
        "thresholds": thresholds,
        "true_leaves": [round(predict_row(stump, [x[0]])) for stump in stumps],
        "false_leaves": [round(predict_row(stump, [x[-1]])) for stump in stumps],
        "new_x": random.choice(sorted(set(thresholds))[1:]),
        "hidden": (np.c_[x], y, samples),
    }


def fit_three_splits(random: Random) -> Data | None:
    """A tree of depth 2 that uses both features, in units that make the total fall in Q a round number."""
    X = np.array(list(product(range(4), repeat=2)))
    y = X @ [random.uniform(0.5, 1.5) for _ in range(2)] + [random.gauss(0, 0.7) for _ in X]
    root = grow(X, y, max_depth=2)
    assert isinstance(root, Split)
    features = [
        ["age", "income"][int(node.feature)] for node in (root, root.true, root.false) if isinstance(node, Split)
    ]
    if len(features) < 3 or len(set(features)) < 2:
        return None
    exact, total = node_errors(root, X, y), random.choice([100, 200, 250, 400, 500])
    unit = total / (exact[1] - sum(exact[leaf] for leaf in range(4, 8)))
    q = {node: round(unit * error) for node, error in exact.items()}
    if q[1] - sum(q[leaf] for leaf in range(4, 8)) != total:
        return None
    return {
        "features": features,
        "node_q": [q[1], q[2], q[3]],
        "true_q": [q[2], q[4], q[6]],
        "false_q": [q[3], q[5], q[7]],
        "hidden": (X, y * unit**0.5),
    }
