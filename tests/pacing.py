"""How long a lesson takes a newcomer, worked out from its words and exercises.

python -m tests.pacing 05-pruning
"""

import re
import sys
from dataclasses import dataclass

from tests.courses import marks_of, read_cells
from tests.lessons import ROOT, declarations

WORDS_A_MINUTE = 80  # of mathematical prose, perhaps in a second language
CODE_LINES_A_MINUTE = 5
WITH_CORRECTIONS = 1.5  # an exercise's own minutes are for a first try
MINUTES = {"displayed formula": 0.5, "code cell": 0.5, "explorer": 4, "written answer": 8}
END_OF_SITTING = re.compile(r"\*\*End of sitting (\d+) of (\d+)\.\*\*")
OFF_THE_CORE = "◇"  # at the end of a heading


@dataclass
class Stretch:
    """Text under one heading, or one cell of any other kind."""

    label: str
    minutes: float
    sitting: int
    is_core: bool


def stretches(lesson):
    exercises = {exercise.id: exercise.minutes for exercise in declarations(lesson)}
    sitting, skipping_below, found = 1, None, []
    for cell in read_cells(ROOT / "source" / lesson / f"{lesson}.ipynb")["cells"]:
        is_text = cell["cell_type"] == "markdown" and not marks_of(cell).get("solution")
        for piece in re.split(r"(?m)^(?=#+ )", cell["source"]) if is_text else [cell["source"]]:
            heading = re.match(r"(#+) .*", piece) if is_text else None
            if heading and len(heading[1]) <= (skipping_below or 9):
                skipping_below = len(heading[1]) if heading[0].endswith(OFF_THE_CORE) else None
            minutes = _reading(piece) if is_text else _working(cell, exercises)
            found.append(Stretch(heading[0] if heading else cell["id"], minutes, sitting, skipping_below is None))
            sitting += bool(END_OF_SITTING.search(piece))
    return found


def _reading(text):
    return len(text.replace("|", " ").split()) / WORDS_A_MINUTE + text.count("$$") / 2 * MINUTES["displayed formula"]


def _working(cell, exercises):
    source = cell["source"]
    if cell["cell_type"] == "markdown":
        return MINUTES["written answer"]
    if asked := re.search(r'lesson\.ask\("(\w+)"\)', source):
        return exercises[asked[1]] * WITH_CORRECTIONS
    if source.startswith("lesson.check"):
        return 0
    return MINUTES["explorer" if "explorers." in source else "code cell"] + source.count("\n") / CODE_LINES_A_MINUTE


def sittings(lesson):
    """The minutes of each."""
    found = stretches(lesson)
    return [sum(each.minutes for each in found if each.sitting == number + 1) for number in range(found[-1].sitting)]


def hours(lesson, core_only=False):
    """To the nearest half."""
    return round(sum(each.minutes for each in stretches(lesson) if each.is_core or not core_only) / 30) / 2


if __name__ == "__main__":
    lesson, so_far = sys.argv[1], 0
    for stretch in stretches(lesson):
        if stretch.label.startswith("#") or stretch.label.endswith("-answer"):
            print(f"{so_far:4.0f}  sitting {stretch.sitting}  {'core' if stretch.is_core else '    '}  {stretch.label}")
        so_far += stretch.minutes
    print("sittings:", *(f"{minutes:.0f}" for minutes in sittings(lesson)))
    print(f"hours: {hours(lesson):g}, core path: {hours(lesson, core_only=True):g}")
