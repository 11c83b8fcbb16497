"""Cross-validated errors of real fits. `python -m course_lib.exercises.pruning.fitted_curves` stores them again."""

from pathlib import Path
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring.hidden_fits import Stored
from course_lib.exercises.recurring.pruning import table_choice_mistakes, table_reading_mistakes
from course_lib.exercises.recurring.pruning_tables import fitted_table, simulated
from course_lib.reference.cross_validation import one_standard_error_choice, standard_error
from course_lib.reference.growing import grow
from course_lib.reference.impurity import squared_error
from course_lib.reference.pruning import NodeErrors, leaves_of, node_errors, pruning_path
from course_lib.tree import Split, Tree

DATA_SETS = range(10**6, 10**9)  # none of the exams' tables, which practice would otherwise give away
TABLE_LINES, CURVE_ROWS, CURVE_FOLDS, CURVE_MIN_LEAF = 8, 60, 4, 4


def fit_table(random: Random) -> Data | None:
    """Every column is a share of the root's Q, so the response can be in the units that make that Q round."""
    number, root_q = random.choice(DATA_SETS), random.randrange(2000, 10000, 1000)
    table = {name: column[:TABLE_LINES] for name, column in fitted_table(number).items() if name != "data_set"}
    nsplit, xerror, xstd = table["nsplit"], table["xerror"], table["xstd"]
    lowest, chosen = int(np.argmin(xerror)), one_standard_error_choice(nsplit, xerror, xstd)
    is_clear = xerror.count(xerror[lowest]) == 1 and all(abs(e - xerror[lowest] - xstd[lowest]) > 0.002 for e in xerror)
    mistakes = {lowest: table_reading_mistakes(nsplit, lowest), chosen: table_choice_mistakes(nsplit, lowest, chosen)}
    if (
        chosen == 0
        or not is_clear
        or any(value == nsplit[row] + 1 for row in mistakes for _, value, _ in mistakes[row])
    ):
        return None
    X, y = simulated(number)
    return {"root_q": root_q, **table, "hidden": (X, y * np.sqrt(root_q / (len(y) * y.var())))}


def _held_out_errors(tree: Tree, x: np.ndarray, y: np.ndarray, seen: np.ndarray, node: int = 1) -> NodeErrors:
    """For each node as a leaf, its squared error on the rows that the tree has not seen."""
    errors = {node: squared_error(y[~seen], y[seen].mean())}
    if isinstance(tree, Split):
        left = x <= tree.threshold
        errors |= _held_out_errors(tree.true, x[left], y[left], seen[left], 2 * node)
        errors |= _held_out_errors(tree.false, x[~left], y[~left], seen[~left], 2 * node + 1)
    return errors


def _fold_errors(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each subtree's leaves and its row of errors, the root first. The folds are pruned as in `fitted_table`."""
    path = pruning_path(node_errors(grow(X, y, min_leaf=CURVE_MIN_LEAF), X, y))[::-1]
    prices = np.array([step.alpha for step in path])
    between = [np.inf, *np.sqrt(prices[1:] * prices[:-1]) * (1 - 1 / CURVE_FOLDS)]
    errors = np.zeros((len(path), CURVE_FOLDS))
    for fold in range(CURVE_FOLDS):
        seen = np.arange(len(y)) % CURVE_FOLDS != fold
        tree = grow(X[seen], y[seen], min_leaf=CURVE_MIN_LEAF)
        steps, by_node = pruning_path(node_errors(tree, X[seen], y[seen])), _held_out_errors(tree, X[:, 0], y, seen)
        for line, price in enumerate(between):
            subtree = [step.subtree for step in steps if step.alpha <= price][-1]
            errors[line, fold] = sum(by_node[leaf] for leaf in leaves_of(subtree)) / np.sum(~seen)
    return np.array([len(leaves_of(step.subtree)) for step in path]), errors


def _needs_the_rule(cv_errors: np.ndarray, se: float) -> bool:
    """The lowest error, a bar at s and the right bar choose three different trees, and no tree is on the bar."""
    gaps = cv_errors - cv_errors.min()
    choices = {int(np.argmax(gaps <= margin)) for margin in (0, se, 2 * se)}
    return len(choices) == 3 and np.sum(gaps == 0) == 1 and se not in gaps


def fit_curve(random: Random) -> Data | None:
    """Six subtrees, in units in which the best one's rounded errors have a whole mean and a whole standard error."""
    x, turns, noise = (
        np.array([random.random() for _ in range(CURVE_ROWS)]),
        random.uniform(4, 9),
        random.uniform(0.25, 0.5),
    )
    X, y = np.c_[x], np.sin(turns * x) + [random.gauss(0, noise) for _ in x]
    leaves, errors = _fold_errors(X, y)
    means = errors.mean(axis=1)
    best = int(means.argmin())
    others = [line for line in range(1, len(leaves)) if line != best]
    if len(others) < 4 or best == 0:
        return None
    units = np.array(random.sample(range(200, 1000), 800)) / 10 / means[best]
    folds = np.rint(np.outer(units, errors[best]))
    spreads = standard_error(folds)
    is_tidy = (folds.mean(axis=1) == np.rint(units * means[best])) & (spreads % 1 == 0) & (spreads >= 2)
    for place in np.repeat(np.flatnonzero(is_tidy & (spreads <= 12)), 5):  # five tries at choosing the subtrees
        lines = sorted([0, best, *random.sample(others, 4)])
        cv_errors = np.rint(units[place] * means[lines]).astype(int)
        if _needs_the_rule(cv_errors, spreads[place]):
            return {
                "leaves": leaves[lines].tolist(),
                "cv_errors": cv_errors.tolist(),
                "fold_errors": folds[place].astype(int).tolist(),
                "hidden": (X, y * np.sqrt(units[place])),
            }
    return None


draw_table = Stored(fit_table, Path(__file__).with_name("fitted_tables.jsonl"))
draw_curve = Stored(fit_curve, Path(__file__).with_name("fitted_curves.jsonl"))

if __name__ == "__main__":
    draw_table.write()
    draw_curve.write()
