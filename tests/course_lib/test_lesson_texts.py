"""What the lessons say of themselves, and how they word a diagnosis."""

import re

import pytest

from course_lib.exercises.authoring import Exercise
from tests import pacing
from tests.courses import read_cells
from tests.lessons import ASSIGNMENTS, ROOT, declarations

LESSONS = [name for name in ASSIGNMENTS[1:] if "exam" not in name]


def text_of(lesson):
    return "\n\n".join(cell["source"] for cell in read_cells(ROOT / "source" / lesson / f"{lesson}.ipynb")["cells"])


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_states_its_time_and_marks_its_sittings_and_core_path(lesson):
    text, sittings, core = text_of(lesson), pacing.sittings(lesson), pacing.hours(lesson, core_only=True)
    count = len(sittings)
    assert (
        f"About {pacing.hours(lesson):g} hours, in {count} sittings. The core path takes about {core:g} hours" in text
    )
    assert pacing.END_OF_SITTING.findall(text) == [(str(number), str(count)) for number in range(1, count)]
    assert all(35 <= minutes <= 85 for minutes in sittings) and core <= 3.5


@pytest.mark.parametrize("bank", ASSIGNMENTS)
def test_a_diagnosis_says_what_the_student_did(bank):
    for exercise in declarations(bank):
        owners = exercise.parts if isinstance(exercise, Exercise) else [exercise]
        assert not [
            m.message for each in owners for m in each.mistakes if re.search("(is|are) what .* gives?\\b", m.message)
        ]


@pytest.mark.parametrize("bank", [name for name in ASSIGNMENTS if "exam" in name])
def test_every_exam_question_names_a_section_and_a_practice_topic_that_exist(bank):
    for exercise in declarations(bank):
        lesson = exercise.revise["lesson"]
        assert f"## {exercise.revise['section']}. " in text_of(lesson), exercise.id
        assert exercise.revise["practice"] in [each.id for each in declarations(lesson) if getattr(each, "draw", None)]
