"""Pruning tables of real fits, as R's rpart works them out, and ways to get the one-standard-error rule wrong.

A table takes six trees, and few tables keep the mistakes apart. So those that do are stored, each with the number of
its simulated data set. `python -m course_lib.exercises.recurring.pruning_tables` makes the file again.
"""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random

import numpy as np

from course_lib.exercises.authoring import Data, Mistakes
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.growing import grow
from course_lib.reference.pruning import leaves_of, node_errors, pruning_path
from course_lib.tree import Split, Tree

STORED = Path(__file__).with_suffix(".jsonl")
TABLES, ROWS, FOLDS, MIN_LEAF, MOST_LINES = 300, 150, 5, 5, 10


def simulated(number: int) -> tuple[np.ndarray, np.ndarray]:
    """One feature, and a response that steps up and down along it. Row i is in fold i % FOLDS."""
    random = Random(number)
    steps = random.randint(6, 11)
    levels = [(-1) ** step * random.uniform(0.3, 1.6) for step in range(steps)]
    x = [random.random() for _ in range(ROWS)]
    return np.array(x)[:, None], np.array([levels[int(each * steps)] + random.gauss(0, 0.8) for each in x])


def fitted_table(number: int) -> Data:
    """Between two prices, each fold's tree is pruned at their geometric mean, scaled to the fold's rows."""
    X, y = simulated(number)
    q = node_errors(grow(X, y, min_leaf=MIN_LEAF), X, y)
    path = pruning_path(q)[::-1][:MOST_LINES]
    prices = np.array([step.alpha for step in path])
    between = [np.inf, *np.sqrt(prices[1:] * prices[:-1]) * (1 - 1 / FOLDS)]
    misses = np.zeros((len(path), ROWS))
    for fold in range(FOLDS):
        seen = np.arange(ROWS) % FOLDS != fold
        tree = grow(X[seen], y[seen], min_leaf=MIN_LEAF)
        steps = pruning_path(node_errors(tree, X[seen], y[seen]))
        by_node = _held_out_misses(tree, X[:, 0], y, seen, np.full(ROWS, True))
        for line, price in enumerate(between):
            subtree = [step.subtree for step in steps if step.alpha <= price][-1]
            misses[line] += sum(by_node[leaf] for leaf in leaves_of(subtree))
    errors = {
        "cp": prices,
        "rel_error": np.array([sum(q[leaf] for leaf in leaves_of(step.subtree)) for step in path]),
        "xerror": misses.sum(axis=1),
        "xstd": misses.std(axis=1) * ROWS**0.5,
    }
    nsplit = [len(leaves_of(step.subtree)) - 1 for step in path]
    return {"data_set": number, "nsplit": nsplit} | {name: (errors[name] / q[1]).round(3).tolist() for name in errors}


def _held_out_misses(
    tree: Tree, x: np.ndarray, y: np.ndarray, seen: np.ndarray, here: np.ndarray, node: int = 1
) -> dict[int, np.ndarray]:
    """For each node as a leaf, the squared miss of each held-out row that reaches it, and 0 for any other row."""
    misses = {node: (y - y[here & seen].mean()) ** 2 * (here & ~seen)}
    if isinstance(tree, Split):
        misses |= _held_out_misses(tree.true, x, y, seen, here & (x <= tree.threshold), 2 * node)
        misses |= _held_out_misses(tree.false, x, y, seen, here & (x > tree.threshold), 2 * node + 1)
    return misses


def one_standard_error_mistakes(
    nsplit: Sequence[int], rel_error: Sequence[float], xerror: Sequence[float], xstd: Sequence[float]
) -> Mistakes:
    """For the number of leaves of the tree that the rule chooses, from a table or from a plot of it."""
    lowest, chosen = lowest_error_choice(nsplit, xerror), one_standard_error_choice(nsplit, xerror, xstd)
    bar, splits, before = xerror[lowest] + xstd[lowest], nsplit[chosen], nsplit[chosen - 1]
    largest = max(n for n, error in zip(nsplit, xerror, strict=True) if error <= bar)
    by_training = min(n for n, error in zip(nsplit, rel_error, strict=True) if error <= bar)
    rule = "Take the smallest tree whose cross-validated error is within one standard error of the lowest."
    both = f"{rule} Then count its leaves."
    return [
        ("lowest_error", nsplit[lowest] + 1, f"You took the tree with the lowest cross-validated error. {rule}"),
        ("counts_splits", splits, "You counted the splits. Count the leaves."),
        ("training_column", nsplit[-1] + 1, f"You took the tree with the lowest training error. {rule}"),
        (
            "largest_under_bar",
            largest + 1 if largest not in (nsplit[lowest], nsplit[-1]) else None,
            f"You took the largest tree that is good enough. {rule}",
        ),
        ("all_nodes", 2 * splits + 1, "You counted all the nodes. Count only the leaves."),
        (
            "row_number",
            chosen + 1,
            "You gave the tree's place in the sequence. Sizes can be skipped, so use its splits.",
        ),
        ("over_the_bar", before + 1, f"You took a tree whose error is a little too high. {rule}"),
        ("splits_over_the_bar", before or None, f"You counted the splits of a tree whose error is too high. {both}"),
        ("splits_of_lowest", nsplit[lowest], f"You counted the splits of the tree with the lowest error. {both}"),
        ("splits_of_largest", nsplit[-1], f"You counted the splits of the largest tree. {both}"),
        (
            "bar_on_training_error",
            by_training + 1 if by_training != before else None,
            f"You compared the training errors with the limit. {rule}",
        ),
    ]


def _makes_a_question(table: Data) -> bool:
    nsplit, xerror, xstd = table["nsplit"], table["xerror"], table["xstd"]
    lowest, right = int(np.argmin(xerror)), nsplit[one_standard_error_choice(nsplit, xerror, xstd)] + 1
    wrong = Counter(value for _, value, _ in one_standard_error_mistakes(nsplit, table["rel_error"], xerror, xstd))
    is_clear = xerror.count(xerror[lowest]) == 1 and all(abs(e - xerror[lowest] - xstd[lowest]) > 0.002 for e in xerror)
    apart = [value for value, times in wrong.items() if value and times == 1 and value <= nsplit[-1] + 1]
    return is_clear and right not in wrong and len(apart) >= 5


@cache
def stored_tables() -> list[Data]:
    return list(map(json.loads, STORED.read_text(encoding="utf-8").splitlines()))


def draw_pruning_table(random: Random) -> Data:
    return dict(random.choice(stored_tables()))


if __name__ == "__main__":
    tables = islice(filter(_makes_a_question, map(fitted_table, count())), TABLES)
    STORED.write_text("".join(json.dumps(table, separators=(",", ":")) + "\n" for table in tables), encoding="utf-8")
