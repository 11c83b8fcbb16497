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


def preview_key(assignment: str) -> Key:
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "nbgrader_config.py").exists():
            prefer_course(folder)
            break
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
