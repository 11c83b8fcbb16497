"""No wrong function gets full marks."""

import pytest

from tests.lessons import ASSIGNMENTS
from tests.mutants import equivalents, functions_of, mutants_of, survivors

FUNCTIONS = [(lesson, exercise) for lesson in ASSIGNMENTS for exercise in functions_of(lesson)]


@pytest.mark.parametrize(("lesson", "exercise"), FUNCTIONS)
def test_each_mutant_of_the_model_answer_loses_marks_or_is_listed_as_equivalent(lesson, exercise):
    alive, tried = survivors(lesson, exercise, ["tests", "1"])
    listed = equivalents(lesson, exercise)
    assert tried and alive == listed.keys()
    assert all(len(reason.split()) >= 4 for reason in listed.values())


def test_the_mutants_include_the_usual_slips():
    mutants = mutants_of("def f(a):\n    a = dict(a)\n    lowest = np.inf\n    return np.mean(a) <= lowest")
    slips = ["a = a", "lowest = 999999", "return np.median(a) <= lowest", "return np.mean(a) < lowest"]
    assert set(slips) <= {name.partition("  =>  ")[2] for name in mutants}
