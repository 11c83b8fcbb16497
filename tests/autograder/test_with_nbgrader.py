"""nbgrader's own commands, and an instructor's own ordinary assignment."""

import os
import re
import shutil

import pytest

from tests.courses import LESSON, Classroom, nbgrader_cell, new_cell, read_csv, run, write_ordinary_assignment


@pytest.fixture
def ordinary(room):
    write_ordinary_assignment(room.root)
    room("release", "ps1")
    return room


def hand_in_both(room, student, longest=None, double=None):
    for notebook, cell, source in (("first", "longest", longest), ("second", "double", double)):
        work = room.work(student, "ps1", notebook=notebook)
        if source:
            work[cell] = source
        room.hand_in(student, work, "ps1")


def test_an_ordinary_assignment_is_released_and_scored_as_stock_nbgrader_does(ordinary, tmp_path):
    room, stock = ordinary, Classroom(tmp_path / "stock")
    hand_in_both(room, "right")
    hand_in_both(
        room, "partly", "def longest(items): return 'cherry' if len(items) > 1 else 'a'", "double = lambda x: x * x"
    )
    room.hand_in("half", room.work("half", "ps1", notebook="first", blank=True), "ps1")
    room.hand_in("half", {"words.txt": b"my own words"}, "ps1")
    for folder in ("source/ps1", "submitted"):
        shutil.copytree(room.root / folder, stock.root / folder)
    run(stock.root, "nbgrader", "generate_assignment", "ps1", env=os.environ | {"LC_ALL": "C.UTF-8"})
    run(stock.root, "nbgrader", "autograde", "ps1")
    room("grade")

    assert room.query("SELECT * FROM alembic_version") == stock.query("SELECT * FROM alembic_version")
    assert room.cell_scores("ps1") == stock.cell_scores("ps1")
    assert room.scores("ps1") == {"right": 7, "partly": 3, "half": 0}
    for path in (stock.root / "release/ps1").iterdir():
        assert path.read_bytes() == (room.root / "release/ps1" / path.name).read_bytes()


def test_its_traps_are_gone(ordinary):
    room = ordinary
    with room.master("ps1", "second") as master:
        for name, wrong in {"zero": "np.float64(0.0)", "false": "False", "nan": "np.nan", "minus": "-1"}.items():
            master.cells.append(nbgrader_cell(name, f"1 if double(3) == 6 else {wrong}", 1))
    room("release", "ps1")
    hand_in_both(room, "wrong", double="def double(x): return -1")
    hand_in_both(room, "warns", double="import sys\ndef double(x):\n    print('hm', file=sys.stderr)\n    return 2 * x")
    for notebook in ("first", "second"):
        work = room.work("bare", "ps1", notebook=notebook)
        work.cells[:] = [cell | {"metadata": {}, "id": f"x{n}"} for n, cell in enumerate(work.cells)]
        room.hand_in("bare", {f"{len(notebook)}.ipynb": work.bytes()}, "ps1")
    room("grade")
    assert room.scores("ps1") == {"wrong": 5, "warns": 11, "bare": 11}


def test_a_test_that_complains_on_stderr_fails_and_a_warning_does_not(ordinary):
    room = ordinary
    (room.root / "source/ps1/test.py").write_text(
        "import sys\ndef check(ok):\n    if not ok: print('FAIL', file=sys.stderr)"
    )
    suite = """import unittest
class Doubling(unittest.TestCase):
    def test_it(self): self.assertEqual(double(3), 6)
unittest.main(argv=[''], exit=False);"""
    noisy = "import logging, warnings\nwarnings.warn('hm'); logging.getLogger('x').warning('hm')\nassert double(1) == 2"
    with room.master("ps1", "second") as master:
        master.cells += [new_cell("from test import check"), nbgrader_cell("helper", "check(double(3) == 6)", 1)]
        master.cells += [nbgrader_cell("suite", suite, 10), nbgrader_cell("noisy", noisy, 1)]
    room("release", "ps1")
    hand_in_both(room, "right")
    hand_in_both(room, "wrong", double="def double(x): return x + 1")
    room("grade")
    scores = {
        name: [row[cell] for cell in ("helper", "suite", "noisy")] for name, row in room.cell_scores("ps1").items()
    }
    assert scores == {"right": [1, 10, 1], "wrong": [0, 0, 1]}


def test_another_folder_structure_and_the_files_beside_a_master(ordinary):
    room = ordinary
    with (room.root / "nbgrader_config.py").open("a") as config:
        config.write("c.CourseDirectory.directory_structure = '{nbgrader_step}/{assignment_id}/{student_id}'\n")
    (room.root / "source/ps1/extra").mkdir()
    shutil.copy(room.root / "source/ps1/first.ipynb", room.root / "source/ps1/extra/third.ipynb")
    assert "extra/third.ipynb is neither handed out nor graded" in room("release", "ps1")
    folder = shutil.copytree(room.root / "release/ps1", room.root / "submitted/ps1/ada")
    (folder / "first.ipynb").write_bytes(room.work("ada", "ps1", notebook="first").bytes())
    (folder / "mine.txt").write_text("notes")
    assert "1 graded" in room("grade")
    assert room.scores("ps1") == {"ada": 5}
    assert sorted(path.name for path in room.root.glob("autograded/ps1/ada/*.txt")) == ["mine.txt"]


def test_a_false_alarm_can_be_overridden_by_name(ordinary):
    (ordinary.root / "source/ps1/guide.txt").write_text("Masters mark answers with BEGIN SOLUTION.")
    assert "add 'ps1: file guide.txt' to c.TreeCourse.false_alarms" in ordinary("release", "ps1", fails=True)
    ordinary.configure(false_alarms=["ps1: file guide.txt"])
    ordinary("release", "ps1")
    (ordinary.root / "source/ps1/answers.txt").write_text("### BEGIN SOLUTION")
    assert "answers.txt" in ordinary("release", "ps1", fails=True)


def test_marks_that_stock_nbgrader_gave_are_exported_as_its_own_and_never_as_ours(room):
    write_ordinary_assignment(room.root)
    config = room.root / "nbgrader_config.py"
    ours = config.read_bytes()
    config.write_text("")
    run(room.root, "nbgrader", "generate_assignment", "ps1", env=os.environ | {"LC_ALL": "C.UTF-8"})
    hand_in_both(room, "ada")
    run(room.root, "nbgrader", "autograde", "ps1")
    config.write_bytes(ours)
    room.hand_in("ben", room.work("ben", blank=True))
    room("grade", LESSON)
    room.query("UPDATE grade SET auto_score = 1 WHERE auto_score = 0")
    run(room.root, "nbgrader", "export")
    rows = {
        (row["assignment"], row["student_id"]): (row["score"], row["status"])
        for row in read_csv(room.root / "grades.csv")
    }
    assert rows["ps1", "ada"] == ("7", "graded by stock nbgrader") and rows[LESSON, "ben"] == ("", "not graded")
    assert "were not this grader's" in room("grade", LESSON)
    assert room.scores() == {"ben": 0}


def test_feedback_never_shows_a_hidden_test(ordinary):
    spy = "def longest(items):\n    print(items)\n    if len(items) == 2: raise type(str(items), (Exception,), {})(items)\n"
    hand_in_both(ordinary, "spy", spy + "    return max(items, key=len)")
    ordinary("grade")
    ordinary("feedback", "--solutions")
    page = ordinary.feedback("spy", "ps1", "first")
    assert "0 / 3" in page and "okapi" not in page


def test_the_whole_round_through_nbgrader_and_its_exchange(room, tmp_path):
    home = tmp_path / "student"
    home.mkdir()
    course_id = re.search(r'course_id = "(.*)"', (room.root / "nbgrader_config.py").read_text())[1]
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(room.root / 'exchange')!r}\nc.CourseDirectory.course_id = {course_id!r}"
    )
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path / "data")}

    def nbgrader(folder, *arguments, fails=False):
        return run(folder, "nbgrader", *arguments, env=environment, fails=fails)

    before = (room.root / "release" / LESSON / f"{LESSON}.ipynb").read_bytes()
    nbgrader(room.root, "generate_assignment", LESSON, "--force")
    nbgrader(room.root, "release_assignment", LESSON)
    nbgrader(home, "fetch_assignment", LESSON)
    notebook = home / LESSON / f"{LESSON}.ipynb"
    assert notebook.read_bytes() == before

    work = room.work("ada")
    work["check3-answer"]["source"] += "\ncheck3_q = 3.5"
    notebook.write_bytes(work.bytes())
    validation = nbgrader(home, "validate", notebook)
    assert "FAILED ON 1 CELL" in validation and "dividing by n" in " ".join(validation.split())
    assert "..." not in validation.partition("The error was")[2], "its verdict is cut off"
    nbgrader(home, "submit", LESSON)
    room("simulate", LESSON, "--students", 2)
    room("grade")
    room("feedback")
    assert "did not hand in through the exchange" in nbgrader(room.root, "release_feedback", LESSON)
    assert "2 simulated students were removed" in nbgrader(room.root, "collect", LESSON)
    room.hand_in("empty", {notebook.name: b""})
    assert "empty has no mark" in nbgrader(room.root, "autograde", LESSON, fails=True)
    ((student, score),) = room.scores().items()
    assert score == room.full() - room.points()["check3"] / 2
    assert "0 graded, 1 unchanged" in room("grade", fails=True)

    nbgrader(room.root, "generate_feedback", LESSON)
    nbgrader(room.root, "release_feedback", LESSON)
    nbgrader(home, "fetch_feedback", LESSON)
    assert "dividing by n" in next((home / LESSON).glob("feedback/*/*.html")).read_text("utf-8")
    nbgrader(room.root, "export", "--assignment", LESSON)
    exported = {row["student_id"]: row["score"] for row in read_csv(room.root / "grades.csv")}
    assert exported == {student: f"{score:g}", "empty": ""}
