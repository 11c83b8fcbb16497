"""The key on which a master runs, made on the spot from the declarations and a public seed."""

from pathlib import Path

from course_lib.additions import course_around
from course_lib.checking.sheet import Key, Sheet
from course_lib.exercises import CORE_LESSONS, PRACTICE
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, is_drawn
from course_lib.exercises.authoring.keys import study_sheet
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
    return Key(
        stamp=SEED, exam=False, for_class=False, sheets=sheets, rehearsals={}, points={}, other_test_points=0,
        written_points=0,
    )  # fmt: skip


def _sheet(exercise: Declaration) -> Sheet:
    drawn = draw_variants(exercise, SEED, VARIANTS) if is_drawn(exercise) else None
    return study_sheet(build_sheet(exercise, SEED, drawn))
