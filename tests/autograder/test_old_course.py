"""A course, and a student's work, that the first release made."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.courses import LESSON, Classroom, nbgrader_cell, new_cell, read_csv, run, treecourse, write_csv
from tests.lessons import ROOT

RELEASED = "a2366d9"
COMMANDS = """
import shlex, sys
from autograder.cli import main
for command in sys.argv[1:]:
    main(shlex.split(command), standalone_mode=False)
"""


@pytest.fixture
def old(tmp_path):
    """Runs that release's commands."""
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "old", filter="data")
    (tmp_path / "course").mkdir()
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "old")}
    return lambda *commands: run(tmp_path / "course", sys.executable, "-P", "-c", COMMANDS, *commands, env=environment)


def test_it_opens_whole_and_keeps_its_numbers_and_marks(old, tmp_path):
    old("init .", f"release {LESSON}")
    room = Classroom(tmp_path / "course")
    nameless = room.work("")
    nameless.cells.append(new_cell("print(f'own_node_mean, own_node_q = {own_node_mean}, {own_node_q}')"))
    nameless["own_node-answer"] = nameless.run(room.root / "release" / LESSON).cells.pop()["outputs"][0]["text"]
    assert "`student_id` is blank" in nameless.shown("own_node-question")
    (room.root / "in").mkdir()
    (room.root / "in/O'Neil.ipynb").write_bytes(room.work("oneil").bytes())
    (room.root / "in/ben.ipynb").write_bytes(nameless.bytes())
    (room.root / "class.csv").write_text(f"Username,{LESSON}\nO'Neil,\nben,\n")
    old(f"collect {LESSON} in --roster class.csv", "grade", f"marking {LESSON}")
    sheets = list(room.root.glob("marking/*/*.csv"))
    for sheet in sheets:
        write_csv(sheet, [row | {"mark": 2, "comment": "Good."} for row in read_csv(sheet)])
    old(f"marking {LESSON} '{sheets[0]}'", f"export {LESSON} -o table.csv")
    before = {row["student"]: row for row in read_csv(room.root / "table.csv")}
    assert room.table() == before

    room("marking", LESSON, *sheets)
    before = room.table()
    assert before["O_Neil"]["status"] == "marked"
    room("collect", LESSON, "in", "--roster", "class.csv")
    assert "2 were graded again" in room("grade")
    room("feedback")
    assert room.table() == before and "Good." in room.feedback("O_Neil")

    assert "checked until right" in room("release", LESSON)
    assert room.query("SELECT id FROM course") == [("tree-course",)]
    nameless["student-id"] = 'student_id = "ben"'
    nameless["write_node_impurity-answer"] = "def node_impurity(y):\n    y -= y.mean()\n    return y @ y"
    room.hand_in("ben", nameless)
    room("grade")
    assert room.table() == before and float(before["ben"]["own_node"]) == room.points()["own_node"]
    room("export", LESSON, "--sheet", "class.csv", "-o", "filled.csv")
    assert [row[LESSON] for row in read_csv(room.root / "filled.csv")] == [
        before[s]["total"] for s in ("O_Neil", "ben")
    ]


def test_upgrading_keeps_the_instructors_exercise_and_everybodys_numbers_and_marks(old, tmp_path):
    room, other = Classroom(tmp_path / "course"), "05-pruning"
    old("init .")
    declaration, answer, check = re.findall(
        r"(?s)```python\n(.*?)```", (tmp_path / "old/docs/authors.md").read_text("utf-8")
    )
    with (room.root / "course_lib/exercises/node_impurity/__init__.py").open("a") as module:
        module.write(declaration)
    with room.master() as master:
        master.cells += [nbgrader_cell("per_row-answer", answer, solution=True), nbgrader_cell("per_row", check, 2)]
    shutil.rmtree(room.root / "source/06-forests")
    (room.root / "source/07-boosting/notes.txt").write_text("mine")
    old(f"release {LESSON}", f"release {other}")
    handouts = {}
    for assignment, exercise in {LESSON: "per_row", other: "own_price"}.items():
        work = handouts[assignment] = room.work("ada", assignment)
        names = work[exercise]["source"].rstrip(")\n").split(", ")[1:]
        work.cells.append(new_cell(f"for n in {names}: print(n, '=', np.array(globals()[n]).tolist())"))
        work[f"{exercise}-answer"] = work.run(room.root / "release" / assignment).cells.pop()["outputs"][0]["text"]
        room.hand_in("ada", work, assignment)
    old("grade")
    room.mark_written(1, "Good.")
    tables, numbers = [room.table(name) for name in handouts], snapshot(room.root / ".treecourse/numbers")
    assert "from 0.1.0" in room("--version") and tables[0]["ada"]["per_row"] == "2"

    output = room("upgrade")
    assert (
        "node_impurity stays as it is, because you have edited it" in output
        and "Updated: course_lib/exercises/boosting" in output
    )
    assert f"pruning stays as it is, because {other} has been handed out" in output and "06-forests" not in output
    assert "Added: source/10-claim-frequency" in output
    assert (room.root / "offered/course_lib/exercises/node_impurity/one_node.py").exists()
    assert (room.root / "source/07-boosting/notes.txt").exists()
    assert not (room.root / "course_lib/exercises/boosting/fixed.py").exists()
    (backup,) = room.root.glob(".treecourse/backups/content-*.zip")
    assert "course_lib/exercises/boosting/fixed.py" in zipfile.ZipFile(backup).namelist()
    assert [room.table(name) for name in handouts] == tables and "Updated" not in room("upgrade")

    for assignment, work in handouts.items():
        room("release", assignment)
        room.hand_in("late", work, assignment)
    assert "changed for" not in room("grade")
    assert snapshot(room.root / ".treecourse/numbers") == numbers
    for assignment, table in zip(handouts, tables, strict=True):
        assert room.table(assignment)["ada"] == table["ada"] and room.scores(assignment)["late"] == room.full(
            assignment
        )


def test_a_learners_untouched_lesson_is_replaced_by_the_new_one(old, tmp_path, monkeypatch):
    folder = shutil.copytree(tmp_path / "old/release", tmp_path / "my-lessons")
    monkeypatch.setattr("autograder.start.learning._editions", lambda: {LESSON: "new"})
    treecourse(tmp_path, "learn", "--no-lab")
    assert (folder / LESSON / "course_lib/additions.py").exists() and not (folder / "offered").exists()


def snapshot(folder):
    return {path.name: json.loads(path.read_bytes())["contents"] for path in folder.iterdir()}
