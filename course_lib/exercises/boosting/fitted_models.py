"""Models that were really boosted on small simulated tables, with their numbers rounded.

`python -m course_lib.exercises.boosting.fitted_models` makes the stored ones again.
"""

from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring.hidden_fits import Stored
from course_lib.reference.boosting import boost, early_stop, stage_errors, stages
from course_lib.reference.splits import best_splits
from course_lib.tree import Leaf, Split, Tree, boxes

HALF_STEPS, STOPPING_ROUNDS, STOPPING_ROWS = 0.5, 12, 24
VALUES = {"age": [1, 3, 5, 7, 9], "hours": [15, 25, 35, 45, 55]}


def _printed(tree: Tree, names: list[str], unit: float = 1) -> Tree:
    if isinstance(tree, Leaf):
        return Leaf(round(unit * tree.prediction))
    test = (names[int(tree.feature)], tree.threshold)
    return Split(test, _printed(tree.true, names, unit), _printed(tree.false, names, unit))


def fit_three_trees(random: Random) -> Data:
    """The new row is on the threshold of one tree's root."""
    steps = np.array(list(product(range(5), repeat=2)))
    y = steps @ [random.uniform(3.5, 6) for _ in VALUES] + [random.gauss(0, 3) for _ in steps]
    start, rate = 5 * random.randint(7, 12), random.choice([0.1, 0.2, 0.5])
    X, y = np.array(list(product(*VALUES.values()))), y - y.mean() + start
    trees = [_printed(tree, list(VALUES)) for tree in boost(X, y, 3, rate, max_depth=2).trees]
    root = random.choice([tree for tree in trees if isinstance(tree, Split)])
    row = {"age": random.randint(2, 8), "hours": 10 * random.randint(2, 5), str(root.feature): round(root.threshold)}
    return {"start": start, "rate": rate, "trees": trees, "row": row, "hidden": (X, y)}


def fit_two_stumps(random: Random) -> Data | None:
    """In units that make the rounded leaves even, so that half steps give whole predictions."""
    x = np.arange(1, 9)
    first, second = random.sample([2.5, 4.5, 6.5], 2)
    truth = random.uniform(8, 12) * (x > first) + random.uniform(6, 9) * (x > second)
    y = truth + [random.gauss(0, 1) for _ in x]
    stumps = boost(np.c_[x], y, 2, HALF_STEPS).trees
    if {stump.threshold for stump in stumps if isinstance(stump, Split)} != {first, second}:
        return None
    leaves = [leaf.prediction for stump in stumps for _, leaf in boxes(stump)]
    units = np.linspace(0.6, 1.3, 50)
    rounded = np.rint(np.outer(units, leaves))
    if not (tidy := units[np.all((rounded % 2 == 0) & (rounded != 0), axis=1)].tolist()):
        return None
    unit, start = random.choice(tidy), random.randint(20, 35)
    held_out = [round(start + unit * (level - y.mean() + random.gauss(0, 1.5))) for level in truth[::2]]
    return {
        "start": start,
        "rate": HALF_STEPS,
        "trees": [_printed(stump, ["x"], unit) for stump in stumps],
        "x": x[::2].tolist(),
        "y": held_out,
        "hidden": (np.c_[x], start + unit * (y - y.mean())),
    }


def fit_a_few_rounds(random: Random) -> Data | None:
    """Rounding leaves the next cut as it was, the residuals' total at 0, and the next leaves whole."""
    x, rounds, cut = np.arange(1, 7), random.randint(2, 3), random.randint(1, 5)
    X, y = np.c_[x], random.randint(8, 20) + np.cumsum([random.randint(-8, 14) for _ in x])
    exact = stages(boost(X, y, rounds, HALF_STEPS), X)[-1]
    current = np.rint(exact.round(6)).astype(int)
    residuals = y - current
    sides = np.array([residuals[:cut].mean(), residuals[cut:].mean()])
    if min(y) < 1 or residuals.sum() or any(sides % 1) or max(abs(residuals)) > 9:
        return None
    for_y, *for_residuals = ([split.threshold for split in best_splits(X, each)] for each in (y, y - exact, residuals))
    if for_residuals != [[cut + 0.5]] * 2 or len(for_y) > 1 or for_y == [cut + 0.5]:
        return None
    return {"x": x.tolist(), "y": y.tolist(), "current": current.tolist(), "hidden": (X, y, rounds)}


def fit_curves(random: Random) -> Data | None:
    """A curve with an early stumble, a stall as long as the patience, and a better round that comes too late."""
    x = np.array([random.random() for _ in range(STOPPING_ROWS + 12)])
    X, y = np.c_[x], np.sin(10 * x) + 2 * x + [random.gauss(0, 0.4) for _ in x]
    seen, rate = np.arange(len(y)) < STOPPING_ROWS, random.choice([0.5, 0.8, 1.0])
    y *= np.sqrt(random.uniform(75, 95) / y[seen].var())
    model = boost(X[seen], y[seen], STOPPING_ROUNDS, rate)
    training, validation = (
        np.rint(stage_errors(model, X[rows], y[rows])).astype(int).tolist() for rows in (seen, ~seen)
    )
    gaps = np.array(validation[1:]) - np.minimum.accumulate(validation)[:-1]
    misses = np.flatnonzero(gaps > 0) + 1
    if 0 in gaps or not misses.size or misses[0] == 1 or misses[0] + 1 in misses:
        return None
    if any(held_out < fitted for held_out, fitted in zip(validation, training, strict=True)) or validation[0] > 150:
        return None
    for patience in (3, 2):
        best, _ = early_stop(validation, patience)
        if misses[0] < best and min(validation) < validation[best]:
            curves = {"training": training, "validation": validation}
            return {**curves, "patience": patience, "hidden": (X, y, rate)}
    return None


draw_rounds = Stored(fit_a_few_rounds, Path(__file__).with_name("fitted_rounds.jsonl"))
draw_curves = Stored(fit_curves, Path(__file__).with_name("fitted_curves.jsonl"))

if __name__ == "__main__":
    draw_rounds.write()
    draw_curves.write()
