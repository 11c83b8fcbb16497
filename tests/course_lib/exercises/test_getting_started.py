"""The tour must behave as its text says that it will."""

import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler

from course_lib.checking.verdict import Outcome
from tests.lessons import check_part, grade_function

LESSON = "00-getting-started"


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (..., Outcome.NOT_ATTEMPTED),
        (20, Outcome.WRONG),
        ((6, 67), Outcome.UNREADABLE),
        (6.6, Outcome.NEEDS_DIGITS),
        (20 / 3, Outcome.RIGHT),
        ("20/3", Outcome.RIGHT),
        (6.67, Outcome.RIGHT),
    ],
)
def test_the_suggested_answers_end_as_promised(answer, outcome):
    assert check_part(LESSON, "warm_up", "warm_up_mean", answer).outcome is outcome


def test_the_suggested_wrong_answer_is_diagnosed():
    assert "total" in check_part(LESSON, "warm_up", "warm_up_mean", 20).message


@pytest.mark.parametrize(("answer", "words"), [(7, "middle weight"), (3 + 7 + 10 / 3, "brackets")])
def test_slips_are_explained_in_the_tours_own_terms(answer, words):
    assert words in check_part(LESSON, "warm_up", "warm_up_mean", answer).message


def range_by_sorting(values):
    ordered = sorted(values)
    return ordered[-1] - ordered[0]


@pytest.mark.parametrize("seed", ["a", "b", "c"])
@pytest.mark.parametrize("function", [np.ptp, range_by_sorting])
def test_any_right_range_passes(function, seed):
    assert grade_function(LESSON, "write_value_range", function, seed).credit == 1


def test_scikit_learn_is_refused():
    def borrowed(values):
        return MinMaxScaler().fit(values[:, None]).data_range_[0]

    assert grade_function(LESSON, "write_value_range", borrowed).mistakes == ("calls_scikit_learn",)
