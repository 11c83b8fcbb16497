"""nbgrader's own commands, and an instructor's own ordinary assignment."""

import os
import shutil

import pytest

from tests.courses import LESSON, Classroom, nbgrader_cell, read_csv, run, write_ordinary_assignment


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
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(room.root / 'exchange')!r}\nc.CourseDirectory.course_id = 'tree-course'"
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
    assert "FAILED ON 1 CELL" in validation and "dividing by n" in validation
    nbgrader(home, "submit", LESSON)
    nbgrader(room.root, "collect", LESSON)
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
