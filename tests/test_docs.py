"""The pages, followed to the letter."""

import json
import re
import shlex
import sys

import pytest

from tests.autograder.lms.downloads import SYSTEMS, write_zip
from tests.courses import LESSON, nbgrader_cell, read_cells, read_csv, treecourse, write_csv
from tests.lessons import ASSIGNMENTS, ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"))


def test_an_author_adds_an_exercise(full_room):
    room = full_room
    declaration, answer, check = blocks("docs/authors.md", "python")
    (room.root / "course_lib/exercises/node_impurity/per_row.py").write_text(declaration)
    with room.master() as master:
        master.cells += [nbgrader_cell("new-answer", answer, solution=True), nbgrader_cell("new", check, 2)]
    room("release", LESSON)
    slipped = room.work("ben")
    slipped["new-answer"] = "per_row_error = np.var(my_leaf.y, ddof=1)"
    room.hand_in("ada", room.work("ada"))
    room.hand_in("ben", slipped)
    room("grade")
    room("feedback")
    assert room.scores() == {"ada": room.full(), "ben": room.full() - 2}
    assert "You divided by n - 1." in room.feedback("ben")


def test_an_instructors_week(room):
    canvas = SYSTEMS["Canvas"]
    write_zip(room.root / "submissions.zip", dict.fromkeys(canvas.paths, room.work("ada").bytes()))
    (room.root / "grades-from-lms.csv").write_bytes(canvas.sheet.format("", "").encode())
    commands = blocks("docs/instructors.md", "sh")[1].splitlines()
    assert len(commands) < 10
    for command in commands:
        _, *arguments = shlex.split(command)
        if "*" in arguments[-1]:
            arguments[-1:] = sheets = list(room.root.glob(arguments[-1]))
            for sheet in sheets:
                write_csv(sheet, [row | {"mark": row["out of"]} for row in read_csv(sheet)])
        room(*arguments)
    assert (room.root / "grades-for-lms.csv").read_bytes() == canvas.sheet.format(100, 100).encode()


def test_ci_runs_the_readmes_test_command():
    command = blocks("README.md", "sh")[1].strip()
    assert "pytest" in command and command in (ROOT / ".ci/run").read_text().replace(" -q ", " ")


def test_the_readmes_counts(full_room, released):
    room = full_room
    readme = (ROOT / "README.md").read_text("utf-8")
    counts = {name: int(count) for name, count in re.findall(r"\(release/([\w-]+)/.*\| (\d+) \|", readme)}
    assert counts == {name: len(room.points(name)) for name in ASSIGNMENTS[1:] if "exam" not in name}
    assert f"{sum(counts.values())} auto-graded" in readme and len(room.points("09-mock-exam")) == 30
    bank = json.loads((released / "release/practice/course_lib/keys/practice.json").read_bytes())["sheets"]
    assert (
        f"{sum(len(sheet['variants']) for sheet in bank.values()):,} practice problems of {len(bank)} kinds" in readme
    )
    for name in counts:
        cells = read_cells(ROOT / "source" / name / f"{name}.ipynb")["cells"]
        explorers = [cell for cell in cells if cell["source"].startswith("explorers.")]
        assert explorers and all("image/png" in cell["outputs"][-2]["data"] for cell in explorers), "a still picture"


def test_the_changelog_starts_with_this_version(tmp_path):
    version = re.search(r"## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1]
    assert treecourse(tmp_path, "--version").startswith(f"treecourse {version} (")
