"""Ways for tests to judge an answer to a lesson's exercise, as grading would."""

import json
import math
from fractions import Fraction
from functools import cache
from pathlib import Path

from course_lib.checking.calls import call
from course_lib.checking.functions import judge_function
from course_lib.checking.self_check import self_check
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.keys import checked_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import GRADED_VARIANTS, PRACTICE_VARIANTS, draw_variants

ROOT = Path(__file__).parent.parent
ASSIGNMENTS = sorted(folder.name for folder in (ROOT / "source").glob("[0-9]*"))
ANSWER_KEY = {item["id"]: item for item in json.loads((ROOT / "tests/data/answer-key.json").read_bytes())}
declarations = Bank(ROOT).of


def declaration(assignment, exercise_id):
    return next(exercise for exercise in declarations(assignment) if exercise.id == exercise_id)


@cache
def sheet_of(assignment, exercise_id, seed="tests"):
    exercise = declaration(assignment, exercise_id)
    count = GRADED_VARIANTS + (0 if "exam" in assignment else PRACTICE_VARIANTS)
    drawn = draw_variants(exercise, seed, count) if getattr(exercise, "draw", None) else None
    return json.loads(json.dumps(build_sheet(exercise, seed, drawn)))


@cache
def key_sheet_of(assignment, exercise_id):
    return checked_sheet(sheet_of(assignment, exercise_id))


def check_part(assignment, exercise_id, name, answer, variant=0):
    """Self-check's verdict on one variable of an exercise."""
    sheet = key_sheet_of(assignment, exercise_id)
    names = [part["name"] for part in sheet["parts"]]
    return self_check(sheet, variant, [answer if each == name else ... for each in names])[names.index(name)]


def grade_function(assignment, exercise_id, function, seed="tests"):
    """The grader's verdict on a function: public examples and hidden inputs."""
    sheet = sheet_of(assignment, exercise_id, seed)
    details = sheet["function"]
    public, hidden = (
        [(case, call(function, case["arguments"], details["tools"])) for case in details[group]]
        for group in ("examples", "hidden")
    )
    return judge_function(sheet["parts"][0], public, hidden)


def key_number(text):
    """A number of the answer key, such as "38/3" or "sqrt(70)"."""
    return math.sqrt(Fraction(text[5:-1])) if text.startswith("sqrt(") else Fraction(text)
