"""The key on which a master runs, made on the spot from the declarations and a public seed."""

import os
from pathlib import Path

from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises.authoring.catalogue import declarations, prefer_course
from course_lib.exercises.authoring.declaration import Declaration, is_drawn
from course_lib.exercises.authoring.keys import student_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import draw_variants

SEED = "preview"
VARIANTS = 5
PRACTICE_LESSON = "02-node-impurity"


def preview_key(assignment: str) -> Key | None:
    """Only inside a course folder. Anywhere else the notebook is a handout, which must not reach the answers."""
    folders = [Path.cwd(), *Path.cwd().parents]
    marks_of_a_course = ("nbgrader_config.py", "course_lib/exercises")
    root = next((folder for folder in folders if all((folder / name).exists() for name in marks_of_a_course)), None)
    if root is None:
        return None
    prefer_course(root)
    if assignment == "practice":  # the whole bank is made at release; one lesson shows how it works
        drawn = filter(is_drawn, declarations(PRACTICE_LESSON))
        sheets = {f"{PRACTICE_LESSON}/{exercise.id}": _sheet(exercise) for exercise in drawn}
    else:
        sheets = {exercise.id: _sheet(exercise) for exercise in declarations(assignment)}
    return Key(stamp=SEED, exam=False, for_class=False, sheets=sheets, points={}, other_test_points=0, written_points=0)


def _sheet(exercise: Declaration) -> Sheet:
    drawn = draw_variants(exercise, SEED, VARIANTS) if is_drawn(exercise) else None
    whole = build_sheet(exercise, SEED, drawn)
    sheet = student_sheet(whole, SEED, with_solutions=True)
    if "function" in whole and os.environ.get("TREE_COURSE_STRICT"):  # model answers face the hidden inputs too
        sheet["function"]["examples"] = whole["function"]["examples"] + whole["function"]["hidden"]
    return sheet
