"""The errors of small trees that were really grown, rounded, in units that keep the divisions easy.

`python -m course_lib.exercises.pruning.fitted_trees` makes the stored ones again.
"""

from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring.hidden_fits import Stored
from course_lib.reference.growing import grow
from course_lib.reference.pruning import NodeErrors, branch_error, leaves_of, link_strengths, node_errors, pruning_path


def _groups(random: Random, levels: list[float], spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Two rows about each level, at one value of the feature. So the full tree has a leaf for each level."""
    gaps = [spread * random.uniform(0.5, 1.5) for _ in levels]
    y = [level + side * gap for level, gap in zip(levels, gaps, strict=True) for side in (-1, 1)]
    return np.c_[np.arange(len(y)) // 2], np.array(y)


def fit_five_leaves(random: Random) -> Data | None:
    """Two groups on one side of a large step, and three that zigzag on the other. Every g is a whole number."""
    zigzag = [random.gauss(0, 0.5), random.choice([-1, 1]) * random.uniform(1.5, 4), random.gauss(0, 0.5)]
    step, gap = random.uniform(5, 8), random.choice([-1, 1]) * random.uniform(0.8, 2.2)
    levels = [*zigzag, step - gap, step + gap]
    X, y = _groups(random, levels[:: random.choice([-1, 1])], spread=1.3)
    exact = node_errors(grow(X, y), X, y)
    for root_q in random.sample(range(100, 260), 40):
        unit = root_q / exact[1]
        q: NodeErrors = {node: round(unit * exact[node]) for node in sorted(exact)}
        if min(q.values()) > 0 and all(g >= 2 and g.is_integer() for g in link_strengths(q).values()):
            return {"q": q, "hidden": (X, y * unit**0.5)}
    return None


def fit_subtrees(random: Random) -> Data | None:
    """The five smallest subtrees, and a price at which the cheapest is two or more leaves above its neighbour."""
    levels = [random.gauss(0, 2) for _ in range(12)]
    X, y = _groups(random, levels, spread=0.6)
    path = [step.subtree for step in pruning_path(node_errors(grow(X, y), X, y))[::-1][:5]]
    leaves, exact = [len(leaves_of(subtree)) for subtree in path], [branch_error(subtree) for subtree in path]
    winner = random.randint(1, 3)
    if len(path) < 5 or leaves[winner] - leaves[winner - 1] == 1:
        return None
    for root_q in random.sample(range(200, 600, 10), 20):
        unit = root_q / exact[0]
        errors = [round(unit * error) for error in exact]
        prices = (-np.diff(errors) / np.diff(leaves)).tolist()
        alphas = range(int(prices[winner]) + 1, int(prices[winner - 1]))
        if alphas and prices[winner - 1].is_integer() and all(high > low for high, low in pairwise([*prices, 0])):
            return {"leaves": leaves, "errors": errors, "alpha": random.choice(alphas), "hidden": (X, y * unit**0.5)}
    return None


draw_subtrees = Stored(fit_subtrees, Path(__file__).with_name("fitted_subtrees.jsonl"))

if __name__ == "__main__":
    draw_subtrees.write()
