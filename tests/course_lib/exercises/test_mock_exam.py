"""The exams' options must be findable by working, and by nothing else, and their tables must be those of real fits.

The two exams share this file, so that each question's papers are drawn once.
"""

import re
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

from course_lib.answers import Given
from course_lib.answers.options import option_for
from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.keys import exam_sheet
from course_lib.exercises.authoring.variants import mistaken_values
from course_lib.exercises.recurring.pruning_tables import TABLES, fitted_table, stored_tables
from tests.courses import read_cells
from tests.exam_fits import REAL_FITS
from tests.exam_workings import POSSIBLE
from tests.guessing import CHANCE, PAPERS, noise, numbers_of, papers, success_rates
from tests.lessons import ROOT, declaration, declarations, sheet_of

EXAM, BANK = "09-mock-exam", "13-exam-questions"
IDS = [f"e{number:02}" for number in range(1, 31)]
EVERY_QUESTION = [(bank, exercise.id) for bank in (EXAM, BANK) for exercise in declarations(bank)]
ANSWER_CELL = re.compile(r'(\w+) = lesson.ask\("(\w+)"\)\n### BEGIN SOLUTION\n(.*)### END SOLUTION', re.DOTALL)


@cache
def cells_of(bank):
    return [cell["source"] for cell in read_cells(ROOT / "source" / bank / f"{bank}.ipynb")["cells"]]


@cache
def model_answers(bank):
    """For each question, in the master's order: the name of its data, and its code."""
    found = filter(None, map(ANSWER_CELL.fullmatch, cells_of(bank)))
    return {cell[2]: (cell[1], compile(cell[3], bank, "exec")) for cell in found}


def test_thirty_questions_cover_the_lessons_evenly():
    assert sorted(exercise.id for exercise in declarations(EXAM)) == IDS
    by_lesson = Counter(exercise.topic for exercise in declarations(EXAM))
    assert len(by_lesson) == 8 and set(by_lesson.values()) == {3, 4}


def test_the_further_questions_are_in_lesson_order_and_state_their_time():
    exercises = [declaration(BANK, question) for question in model_answers(BANK)]
    lessons = [exercise.revise["lesson"] for exercise in exercises]
    total = sum(exercise.minutes for exercise in exercises)
    early = sum(exercise.minutes for exercise in exercises if exercise.revise["lesson"] < EXAM)
    assert lessons == sorted(lessons)
    assert f"{total} minutes: {early} for lessons 1 to 8, and {total - early} for lessons 10 to 12" in cells_of(BANK)[0]


@pytest.mark.parametrize(("bank", "question"), EVERY_QUESTION)
def test_the_model_answer_finds_the_right_option_in_every_set(bank, question):
    data_name, code = model_answers(bank)[question]
    for given, right in papers(bank, question):
        names = {"np": np, "option_for": option_for, data_name: given}
        exec(code, names)
        assert names[question] == right, given


@pytest.mark.parametrize(("bank", "question"), EVERY_QUESTION)
def test_every_wrong_option_comes_from_a_named_mistake(bank, question):
    part = declaration(bank, question).parts[0]
    for given, right in papers(bank, question):
        letters = list(mistaken_values(part, given).values())
        assert len(set(given.options.values())) == 5
        assert set(letters) == set("ABCDE") - {right}
        assert len(letters) == 4 or question not in IDS, "two mistakes give one option"
        assert not any(mistake.message.startswith("That") for mistake in part.mistakes)


@pytest.mark.parametrize(("bank", "question"), EVERY_QUESTION)
def test_no_rule_of_guessing_does_much_better_than_chance_on_a_question(bank, question):
    rule, rate = max(success_rates(papers(bank, question)).items(), key=lambda pair: pair[1])
    assert rate < CHANCE + 4.5 * noise(PAPERS), rule


@pytest.mark.parametrize("bank", [EXAM, BANK])
def test_no_rule_of_guessing_beats_chance_over_a_whole_exam(bank):
    by_rule = defaultdict(list)
    for exercise in declarations(bank):
        for rule, rate in success_rates(papers(bank, exercise.id)).items():
            by_rule[rule].append(rate)
    for rule, rates in by_rule.items():
        limit = CHANCE + 3.5 * noise(PAPERS * len(rates))
        assert np.mean(rates) < limit, rule
        assert (1 - np.mean(rates)) / 4 < limit, f"any option but the {rule}"


def test_the_guesser_finds_an_answer_that_stands_out():
    options = dict(zip("ABCDE", ["1.3", "2.9", "3.4", "4.1", "20.0"], strict=True))
    rates = success_rates([(Given(options=options), "E")])
    assert {rule for rule, rate in rates.items() if rate == 1} == {
        "letter E", "longest", "odd one out", "furthest from the mean", "whole number", "roundest"
    }  # fmt: skip


@pytest.mark.parametrize(("bank", "question"), EVERY_QUESTION)
def test_numbers_are_sorted_and_none_is_plainly_impossible(bank, question):
    has_a_sign = any(given.options[right].startswith("-") for given, right in papers(bank, question))
    for given, _ in papers(bank, question):
        if values := numbers_of(given.options):
            low, high = POSSIBLE.get(question, lambda given: (-np.inf if has_a_sign else 0, np.inf))(given)
            assert values == sorted(values)
            assert low <= values[0] and values[-1] <= high, given


@pytest.mark.parametrize(("bank", "question"), EVERY_QUESTION)
def test_a_wrong_answer_sends_the_student_to_a_real_section_and_exercise(bank, question):
    revise = declaration(bank, question).revise
    master = (ROOT / "source" / revise["lesson"] / f"{revise['lesson']}.ipynb").read_text(encoding="utf-8")
    assert f'"## {revise["section"]}. ' in master
    assert declaration(revise["lesson"], revise["practice"]).draw


def test_options_that_are_already_stored_keep_their_letters():
    options = dict(zip("ABCDE", ["8.0", "2.0", "3.5", "6.5", "1.5"], strict=True))
    given, part = Given(variance=8, rho=0.25, trees=4, options=options), declaration(EXAM, "e06").parts[0]
    assert part.answer(given) == "C"
    assert mistaken_values(part, given)["no_gain"] == "A"  # which is not offered in a new draw


@pytest.mark.parametrize("question", REAL_FITS)
def test_scikit_learn_fits_what_the_question_shows(question):
    for given, _ in papers(EXAM if question in IDS else BANK, question)[:5]:
        REAL_FITS[question](given)


def test_the_stored_pruning_tables_are_what_the_reference_fits():
    tables = stored_tables()
    assert len({table["data_set"] for table in tables}) == TABLES
    for table in tables[::50]:
        assert fitted_table(table["data_set"]) == table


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
