"""A course, and a student's work, that the first release made."""

import io
import os
import subprocess
import sys
import tarfile

import pytest

from tests.courses import LESSON, Classroom, new_cell, read_csv, run, write_csv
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

    room("release", LESSON)
    assert room.query("SELECT id FROM course") == [("tree-course",)]
    nameless["student-id"] = 'student_id = "ben"'
    room.hand_in("ben", nameless)
    room("grade")
    assert room.table() == before and float(before["ben"]["own_node"]) == room.points()["own_node"]
    room("export", LESSON, "--sheet", "class.csv", "-o", "filled.csv")
    assert [row[LESSON] for row in read_csv(room.root / "filled.csv")] == [
        before[s]["total"] for s in ("O_Neil", "ben")
    ]
