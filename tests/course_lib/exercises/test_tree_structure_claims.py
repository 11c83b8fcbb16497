"""What lesson 1 says about its pictures and examples, worked out again from their data."""

from itertools import pairwise, product

import numpy as np
import pytest

from course_lib.explorers.tree_structure import ACROSS, _fit_diagonal
from course_lib.figures import tree_structure as figures
from course_lib.reference.growing import count_leaves, predict_row
from course_lib.reference.impurity import gini, sum_of_squares


def drawn_by(figure):
    return figure.__wrapped__().axes


def test_each_level_on_the_diagonal_removes_a_third_to_a_half_of_the_error_with_about_twice_the_leaves():
    trees, heights = zip(*map(_fit_diagonal, range(1, 8)), strict=True)
    wrong, leaves = [np.mean(np.abs(each - ACROSS)) for each in heights], list(map(count_leaves, trees))
    assert all(1 / 3 < 1 - after / before < 1 / 2 for before, after in pairwise(wrong))
    assert all(1.7 <= after / before <= 2 for before, after in pairwise(leaves))
    assert 90 <= leaves[-1] <= 115


def test_the_ringed_errors_are_those_in_the_table():
    (axes,) = drawn_by(figures.overfitting)
    rings = np.concatenate([marks.get_offsets() for marks in axes.collections if not len(marks.get_facecolor())])
    assert [np.sum(rings[:, 1] == -strip) for strip in range(4)] == [0, 2, 8, 4]


def test_the_forest_and_the_boosted_stumps_are_nearer_the_truth_than_their_single_trees():
    curves = [[line.get_ydata().ravel() for line in axes.lines] for axes in drawn_by(figures.many_trees)]
    deep, forest, stump, boosted = (np.mean((fitted - truth) ** 2) for truth, fitted in curves)
    assert forest < deep and boosted < stump / 3
    deep_jump, forest_jump = (np.abs(np.diff(fitted)).max() for _, fitted in curves[:2])
    assert forest_jump < deep_jump


def test_the_drivers_prediction_changes_where_the_explorers_notes_say():
    def predicted(age, miles):
        return predict_row(figures.driver_tree(), {"Age": age, "Miles": miles})

    assert {predicted(age, miles) for age, miles in product(range(26, 71), range(1, 19))} == {"Safe"}
    assert {predicted(*row) for row in [(25, 12), (71, 12), (40, 19), (25, 22), (26, 22)]} == {"Claim"}


@pytest.mark.parametrize(("yes", "no"), [(2, 4), (1, 3), (4, 4), (2, 0)])
def test_the_impurity_of_two_classes_is_a_squared_error_and_half_the_size_times_gini(yes, no):
    impurity = yes * no / (yes + no)
    assert sum_of_squares([1] * yes + [0] * no) == pytest.approx(impurity)
    assert (yes + no) * gini([yes, no]) / 2 == pytest.approx(impurity)
