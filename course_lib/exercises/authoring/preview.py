"""The key on which a master runs, made on the spot from the declarations and a public seed."""

import os
from pathlib import Path

from course_lib.additions import course_around
from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises import CORE_LESSONS, PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, is_drawn
from course_lib.exercises.authoring.keys import student_sheet
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import draw_variants

SEED = "preview"
VARIANTS = 5


def preview_key(assignment: str) -> Key | None:
    """Only inside a course folder. Anywhere else the notebook is a handout, which must not reach the answers."""
    if (root := course_around()) is None:
        return None
    shown = CORE_LESSONS[-1] if assignment == PRACTICE else assignment  # the whole practice bank is made at release
    masters = [*root.glob(f"source/{shown}/[!.]*.ipynb")] or Path.cwd().glob("[!.]*.ipynb")
    exercises = Bank(root).for_master(shown, "".join(path.read_text("utf-8-sig") for path in masters))
    if assignment == PRACTICE:
        sheets = {f"{shown}/{exercise.id}": _sheet(exercise) for exercise in filter(is_drawn, exercises)}
    else:
        sheets = {exercise.id: _sheet(exercise) for exercise in exercises}
    return Key(stamp=SEED, exam=False, for_class=False, sheets=sheets, points={}, other_test_points=0, written_points=0)


def _sheet(exercise: Declaration) -> Sheet:
    drawn = draw_variants(exercise, SEED, VARIANTS) if is_drawn(exercise) else None
    whole = build_sheet(exercise, SEED, drawn)
    sheet = student_sheet(whole, SEED, with_solutions=True)
    if "function" in whole and os.environ.get("TREE_COURSE_STRICT"):  # model answers face the hidden inputs too
        sheet["function"]["examples"] = whole["function"]["examples"] + whole["function"]["hidden"]
    return sheet
