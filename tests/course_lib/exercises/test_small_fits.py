"""The exams' quick fits must be those of the reference."""

from random import Random

import pytest
from pytest import approx

from course_lib.exercises.recurring.small_fits import boosted_stumps, q_by_node, small_tree
from course_lib.reference.boosting import boost
from course_lib.reference.growing import grow, predict
from course_lib.reference.pruning import node_errors
from course_lib.tree import boxes


def tables():
    """Few different values, so that rows repeat and cuts tie."""
    random = Random(0)
    for _ in range(60):
        rows, features = random.randint(1, 12), random.randint(1, 3)
        yield [random.choices(range(4), k=features) for _ in range(rows)], random.choices(range(-2, 4), k=rows)


@pytest.mark.parametrize("max_depth", [1, 2, None])
def test_a_small_tree_is_the_reference_tree(max_depth):
    for X, y in tables():
        tree, reference = small_tree(X, y, max_depth), grow(X, y, max_depth=max_depth)
        assert tree == reference
        assert q_by_node(tree, X, y) == approx(node_errors(reference, X, y))


def test_boosted_stumps_are_those_of_the_reference():
    for X, y in tables():
        model = boost(X, y, rounds=3, rate=0.3)
        for stump, reference in zip(boosted_stumps(X, y, model.start, 0.3, rounds=3), model.trees, strict=True):
            assert [box for box, _ in boxes(stump)] == [box for box, _ in boxes(reference)]
            assert predict(stump, X) == approx(predict(reference, X))
