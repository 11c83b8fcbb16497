"""Write the function: growing a whole tree."""

from itertools import product
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import TreeOn
from course_lib.exercises.authoring import AnyOf, Case, FunctionExercise, Mistake
from course_lib.exercises.growing_trees.functions import random_rows
from course_lib.exercises.growing_trees.working import criterion_for
from course_lib.reference.growing import every_greedy_tree, leaf_for
from course_lib.toolkit import find_split
from course_lib.tree import Leaf, Split, Tree


def any_greedy_tree(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> AnyOf:
    return AnyOf(*every_greedy_tree(X, y, criterion_for(y), max_depth, min_leaf))


def leaf_of(y: np.ndarray) -> Leaf:
    return leaf_for(y, criterion_for(y))


def grow_at_same_depth(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth == 0 or np.all(y == y[0]) or (split := find_split(X, y, min_leaf)) is None:
        return leaf_of(y)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_at_same_depth(X[rows], y[rows], max_depth, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def grow_pure_nodes_too(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth == 0 or (split := find_split(X, y, min_leaf)) is None:
        return leaf_of(y)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_pure_nodes_too(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def grow_without_min_leaf(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth == 0 or np.all(y == y[0]) or (split := find_split(X, y)) is None:
        return leaf_of(y)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_without_min_leaf(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def grow_expecting_a_cut(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth == 0 or np.all(y == y[0]):
        return leaf_of(y)
    split: Any = find_split(X, y, min_leaf)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_expecting_a_cut(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def grow_one_level_more(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth < 0 or np.all(y == y[0]) or (split := find_split(X, y, min_leaf)) is None:
        return leaf_of(y)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_one_level_more(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (left, ~left))
    return Split(split, true, false)


def grow_sides_swapped(X: np.ndarray, y: np.ndarray, max_depth: int, min_leaf: int) -> Tree:
    if max_depth == 0 or np.all(y == y[0]) or (split := find_split(X, y, min_leaf)) is None:
        return leaf_of(y)
    left = X[:, split[0]] <= split[1]
    true, false = (grow_sides_swapped(X[rows], y[rows], max_depth - 1, min_leaf) for rows in (~left, left))
    return Split(split, true, false)


def _case(kind: str, X: Any, y: Any, max_depth: int, min_leaf: int = 1) -> Case:
    return Case(kind, X=np.array(X), y=np.array(list(y)), max_depth=max_depth, min_leaf=min_leaf)


def _hidden(random: Random) -> list[Case]:
    def numbers(count: int) -> list[int]:
        return random.sample(range(100), count)

    def labels(count: int) -> list[str]:
        return random.choices(["Ash", "Birch", "Elm"], k=count)

    cases = []
    for as_labels, responses in enumerate([numbers, labels]):
        steps = np.c_[sorted(random.sample(range(10, 40), 8))]
        low, high = random.sample(["Ash", "Birch", "Elm"] if as_labels else numbers(2), 2)
        corners = list(product(random.sample(range(10, 30), 2), random.sample(range(10, 30), 2)))
        cases += [
            _case("numbers as responses", random_rows(random, 14, 3), numbers(14), 2 + as_labels),
            _case("class labels as responses", random_rows(random, 14, 2), labels(14), 1 + as_labels),
            _case("a max_depth of 0", random_rows(random, 6, 2), responses(6), 0),
            _case("nodes that become pure early", steps, [low] * 3 + [high] * 5, 3),
            _case("a min_leaf above 1", random_rows(random, 13, 2), responses(13), 4, 2 + as_labels),
            _case("identical rows with different responses", steps[[0, 0, 5, 5]], [low, high, high, low], 3),
            _case("a best cut that gains nothing", corners, [low, high, high, low], 2),
        ]
    return cases


GROW = FunctionExercise(
    id="write_grow",
    title="Grow a tree",
    name="grow",
    tools=["find_split"],
    question="""Write `grow(X, y, max_depth, min_leaf)`, which returns the greedy tree, made of `Split` and `Leaf` with
column numbers as features. `X` is a two-dimensional NumPy array with at least one row and nothing missing. `y` is an
array of numbers or of text labels, one for each row. `max_depth` is a whole number, 0 or more, and `min_leaf` is 1 or
more.

- Return a `Leaf` if all of `y` is the same, if `max_depth` is 0, or if no cut leaves `min_leaf` rows on each side.
- A leaf predicts the mean of numbers, or the most frequent label. Tied labels go to the first in sorted order.
  `isinstance(y[0], str)` is True for labels and False for numbers.
- Otherwise split at the best allowed cut, even if it gains nothing. Call `find_split(X, y, min_leaf)` to get it.

You may use your own split search instead (Q for numbers, Gini for labels), with any choice among tied cuts.""",
    reference=any_greedy_tree,
    returns=TreeOn(),
    examples=[
        _case("numbers as responses", [[1], [2], [3], [4]], [1, 3, 10, 14], 1),
        _case("nodes that become pure early", [[1, 9], [2, 4], [3, 8], [4, 3]], "BABA", 2),
        _case("a min_leaf above 1", [[1], [2], [3], [4], [5]], [30, 2, 4, 3, 5], 3, 2),
        _case("identical rows with different responses", [[1], [1], [2]], "BAC", 2),
        _case("a best cut that gains nothing", [[0, 0], [0, 1], [1, 0], [1, 1]], "ABBA", 2),
    ],
    hidden=_hidden,
    mistakes=[
        Mistake("depth_not_counted", "The depth never runs out. Give each child one level less.", grow_at_same_depth),
        Mistake("splits_pure_nodes", "Pure nodes are being split. `find_split` does not check for that: you must.",
                grow_pure_nodes_too),
        Mistake("min_leaf_not_passed", "Some leaves are too small. Pass `min_leaf` on to `find_split`.",
                grow_without_min_leaf),
        Mistake("no_cut_not_handled", "`find_split` returns `None` when no cut is allowed. Make a leaf then.",
                grow_expecting_a_cut),
        Mistake("one_level_too_many", "The tree is a level too deep. With `max_depth` at 0, make a leaf.",
                grow_one_level_more),
        Mistake("sides_swapped", "The children are swapped. Rows that pass the test grow the `true` side.",
                grow_sides_swapped),
    ],
    step="Check the three reasons to stop, then that each child gets its own rows of both `X` and `y`.",
    hints=[
        "Deal with the stopping rules first. `find_split` returns `None` when no cut is allowed.",
        "`np.unique(y, return_counts=True)` gives the sorted labels and their counts, and `argmax` finds the first "
        "of the largest counts.",
        "Make a mask from the cut. Each side of your `Split` is a call of `grow`, on that side's rows of `X` and `y`, "
        "with `max_depth - 1`.",
    ],
    solution="The three stopping rules are the base case. Otherwise one mask divides both `X` and `y`, and each child "
    "is grown by the same function with one level less to spend. Every call has fewer rows than its caller, so the "
    "recursion ends.",
)  # fmt: skip
