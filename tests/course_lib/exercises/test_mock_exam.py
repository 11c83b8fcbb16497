"""The exam's options must be findable by working, and by nothing else."""

import json
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from course_lib.answers import Given
from course_lib.answers.options import option_for
from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.keys import exam_sheet
from course_lib.exercises.authoring.variants import GRADED_VARIANTS, draw_variants, mistaken_values
from tests.lessons import ROOT, declaration, declarations, sheet_of

EXAM = "09-mock-exam"
IDS = [f"e{number:02}" for number in range(1, 31)]
every_question = pytest.mark.parametrize("question", IDS)


@cache
def papers(question):
    """Each set of data under three seeds, with its right letter."""
    exercise = declaration(EXAM, question)
    drawn = [given_from(data) for seed in "abc" for data in draw_variants(exercise, seed, GRADED_VARIANTS)]
    return [(given, exercise.parts[0].answer(given)) for given in drawn]


@cache
def model_answers():
    cells = json.loads((ROOT / "source" / EXAM / f"{EXAM}.ipynb").read_bytes())["cells"]
    regions = [re.search(r"BEGIN SOLUTION\n(.*)### END", "".join(cell["source"]), re.DOTALL) for cell in cells]
    return dict(zip(IDS, [compile(region[1], EXAM, "exec") for region in regions if region], strict=True))


def test_thirty_questions_cover_the_lessons_evenly():
    assert sorted(exercise.id for exercise in declarations(EXAM)) == IDS
    by_lesson = Counter(exercise.topic for exercise in declarations(EXAM))
    assert len(by_lesson) == 8 and set(by_lesson.values()) == {3, 4}


@every_question
def test_the_model_answer_finds_the_right_option_in_every_set(question):
    for given, right in papers(question):
        names = {"np": np, "option_for": option_for, f"question_{int(question[1:])}": given}
        exec(model_answers()[question], names)
        assert names[question] == right, given


@every_question
def test_every_wrong_option_comes_from_a_named_mistake(question):
    part = declaration(EXAM, question).parts[0]
    for given, right in papers(question)[:GRADED_VARIANTS]:
        assert len(set(given.options.values())) == 5
        assert set(mistaken_values(part, given).values()) == set("ABCDE") - {right}


@every_question
def test_position_size_and_length_do_not_give_the_answer_away(question):
    wins = Counter()
    for given, right in papers(question):
        options = given.options
        wins["letter", right] += 1
        for pick in (min, max):
            tied = [letter for letter, text in options.items() if len(text) == pick(map(len, options.values()))]
            wins["length", pick] += (right in tied) / len(tied)
        if hasattr(given, "statements"):
            wins["verdict", options[right]] += 1
        else:
            wins["rank", sorted(map(float, options.values())).index(float(options[right]))] += 1
    assert max(wins.values()) / len(papers(question)) < 1 / 3, wins.most_common(1)


@pytest.mark.parametrize("question", ["e03", "e07", "e09", "e12", "e16", "e19", "e23", "e26"])
def test_students_get_statements_with_no_sign_of_their_truth(question):
    for variant in exam_sheet(sheet_of(EXAM, question))["variants"]:
        assert set(variant) == {"given", "question"}
        assert set(vars(given_from(variant["given"]))) == {"statements", "options"}


@pytest.mark.parametrize(
    ("question", "data", "by_hand"),
    [
        ("e02", {"left": [2, 6, 10], "right": [4, 4, 7, 9]}, "50"),
        ("e06", {"variance": 8, "rho": 0.25, "trees": 4}, "3.5"),
        ("e10", {"children": [[6, 2], [4, 8]]}, "0.417"),
        ("e18", {"sizes": [4, 2, 1, 3], "means": [11, 2, 13, 3]}, "193.6"),
        ("e22", {"high": [1, 1, 0], "ordinary": [0, 1, 2], "scores": [0.6, 0.4, 0.2]}, "0.917"),
    ],
)
def test_the_lessons_worked_examples_come_out(question, data, by_hand):
    given = Given(**data, options={"A": "-1", "B": by_hand})
    assert declaration(EXAM, question).parts[0].answer(given) == "B"


@pytest.mark.parametrize(
    ("value", "letter"),
    [
        (12.6, "A"),
        (np.int64(13), "A"),
        (0.0404, "B"),
        (0.125, "C"),
        ([True, False, True], "D"),
        ("none of the three", "E"),
        (13.6, None),
        (0.042, None),
        ([True, True, True], None),
        (..., None),
    ],
)
def test_an_option_is_found_by_its_value(value, letter):
    options = {"A": "13", "B": "0.040", "C": "0.13", "D": "I and III only", "E": "None of the three"}
    assert option_for(options, value) == letter
