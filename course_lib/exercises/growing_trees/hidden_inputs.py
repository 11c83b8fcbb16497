"""The trees and tables on which this lesson's functions are graded, each under the name of its kind."""

from collections.abc import Iterator
from itertools import count, product
from random import Random
from typing import Any

import numpy as np

from course_lib.exercises.authoring import Data
from course_lib.exercises.recurring import inputs
from course_lib.tree import Leaf, Split, Tree


def _tree_over(random: Random, X: np.ndarray, depth: int, across: float, predictions: Iterator[Any]) -> Tree:
    """Some rows reach every leaf. Each threshold is this far `across` a gap between two of them."""
    if depth == 0 or len(X) == 1:
        return Leaf(next(predictions))
    feature = -depth % X.shape[1]
    size = max(1, len(X) // 3)  # uneven, so that the two sides never have the same counts
    below, above = np.sort(X[:, feature])[random.choice([size, len(X) - size]) - 1 :][:2].tolist()
    threshold = below + across * (above - below)
    left = X[:, feature] <= threshold
    true, false = (_tree_over(random, X[rows], depth - 1, across, predictions) for rows in (left, ~left))
    return Split((feature, threshold), true, false)


def trees_with_rows(random: Random) -> dict[str, tuple[Tree, np.ndarray]]:
    """No two leaves predict the same, so a row in the wrong leaf always shows."""

    def rows(size: int, features: int) -> np.ndarray:
        return np.column_stack([inputs.uniform(random, size) for _ in range(features)])

    def over(X: np.ndarray, depth: int, across: float = 0.5, leaves: Any = None) -> tuple[Tree, np.ndarray]:
        return _tree_over(random, X, depth, across, iter(leaves or count(random.randint(-9, 9) + 1 / 7, 2))), X

    tree, X = over(rows(14, 3), 3)
    return {
        "a tree with one split": over(rows(7, 1), 1),
        "a deep tree on several features": over(rows(30, 5), 7),
        "a tree with class labels": over(rows(10, 2), 2, leaves=["Ash", "Birch", "Hawthorn", "Silver maple"]),
        "rows exactly on a threshold": over(rows(10, 2), 2, across=0),
        "rows just above a threshold": over(rows(10, 2), 2, across=1 - inputs.NEAR),
        "features that are whole numbers": over(np.reshape(random.sample(range(-30, 30), 20), (10, 2)), 2),
        "a lone leaf": over(rows(5, 2), 0),
        "a single row": (tree, X[:1]),
        "repeated rows": (tree, X[[3, 0, 3, 5, 3, 0]]),
        **{kind: over(scaled, 2) for kind, scaled in inputs.rescaled(rows(10, 2)).items()},
    }


def to_grow(X: Any, y: Any, max_depth: int, min_leaf: int = 1) -> Data:
    return {"X": np.array(X), "y": np.array(list(y)), "max_depth": max_depth, "min_leaf": min_leaf}


def tables_to_grow(random: Random) -> dict[str, Data]:
    tables, labels = inputs.tables(random), inputs.labels(random)
    a, b, c = random.sample(["Ash", "Birch", "Elm"], 3)
    low, step = random.randint(-9, 9), random.randint(2, 9)
    corners = list(product(random.sample(range(10, 30), 2), random.sample(range(10, 30), 2)))

    def in_order(y: Any, max_depth: int, min_leaf: int = 1) -> Data:
        """These responses along one feature, with the rows mixed up."""
        order = inputs.shuffled(random, np.arange(len(y)))
        return to_grow(np.c_[np.sort(inputs.uniform(random, len(y)))][order], np.array(y)[order], max_depth, min_leaf)

    def numbers(*pattern: int) -> np.ndarray:
        return low + step * np.array(pattern)

    two_levels = ["many features", "negative values", "tiny values", "huge values", "two rows"]
    one_level = ["two cuts that tie exactly", "two cuts that nearly tie", "responses that are all equal"]
    return {
        **{kind: to_grow(*tables[kind], 2) for kind in two_levels},
        **{kind: to_grow(*tables[kind], 1) for kind in one_level},
        "a leaf of several numbers": in_order(numbers(0, 1, 1, 3, 12), 0),
        "a leaf of several labels": in_order(labels["three classes"], 0),
        "a leaf whose labels tie": to_grow(np.c_[range(len(labels["an exact tie"]))], labels["an exact tie"], 0),
        "one row": in_order([a], 2),
        "class labels as responses": in_order([a, a, a, a, b, c, b, b, c, c, c], 2),
        "a depth limit on both sides": in_order(numbers(0, 1, 10, 12, 100, 103, 120, 124), 2),
        "nodes that become pure early": in_order([a] * 3 + [b] * 5, 3),
        "numbers that are nearly equal": in_order(numbers(0, 0, 1, 1, 1) * inputs.NEAR * inputs.TINY + 1, 2),
        "a min_leaf above 1": in_order(numbers(30, 2, 4, 3, 5, 101, 104, 102, 103, 130), 3, min_leaf=2),
        "sides of exactly min_leaf rows": in_order([a, b, b, c, c, a], 2, min_leaf=3),
        "identical rows with different responses": to_grow([corners[0]] * 2 + [corners[3]] * 2, numbers(0, 3, 4, 9), 3),
        "a best cut that gains nothing": to_grow(corners, [a, b, b, a], 2),
    }
