import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.course.students_half import students_code
from course_lib.checking.sheet import has_answers
from tests.courses import LESSON, Work, nbgrader_cell, new_cell, run, run_in_kernel, treecourse
from tests.lessons import ASSIGNMENTS, ROOT
from tests.small_course import DECLARATIONS

HIDDEN = "assert check3_q == 14\n{}\nassert check3_mean == 5\n{}".format


def replace(cell, old, new):
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new)


def function_cell(master):
    return next(cell for cell in master.cells if "def total_impurity" in cell["source"])


FAULTS = {
    "cell check3 fails with the model answers": lambda m: replace(
        m["check3-answer"], "### END", "check3_q = 15\n### END"
    ),
    "cell broken fails": lambda m: m.cells.append(nbgrader_cell("broken", "1 / 0")),
    "cell free gives 1 points to a blank": lambda m: m.cells.append(nbgrader_cell("free", "assert True", 1)),
    "cell check3-answer has '### BEGIN SOLUTOIN'": lambda m: replace(m["check3-answer"], "N SOLUTION", "N SOLUTOIN"),
    "cell extra has '# begin hidden tests'": lambda m: m.cells.append(
        nbgrader_cell("extra", HIDDEN("# begin hidden tests", "# end hidden tests"), 1)
    ),
    "cell extra has a hidden test whose": lambda m: m.cells.append(
        nbgrader_cell("extra", HIDDEN("", "### END HIDDEN TESTS"), 1)
    ),
    "keeps from students also stands in cell": lambda m: m.cells.append(
        new_cell(re.sub(r".*(SOLUTION|lesson.ask).*\n?", "", function_cell(m)["source"]), "markdown")
    ),
    "cell check3 must hold only": lambda m: replace(m["check3"], "check3_q", "14"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_master_is_refused_and_the_last_release_stays(room, message):
    kept = [room.root / "release" / LESSON / f"{LESSON}.ipynb", room.root / f".treecourse/blueprints/{LESSON}.json"]
    before = [path.read_bytes() for path in kept], room.query("SELECT * FROM base_cell")
    with room.master() as master:
        FAULTS[message](master)
    assert message in room("release", LESSON, fails=True)
    assert before == ([path.read_bytes() for path in kept], room.query("SELECT * FROM base_cell"))


def test_nbgrader_refuses_the_same_and_also_keeps_the_last_release(room):
    (room.root / "source" / LESSON / "answers.py").write_text("### BEGIN SOLUTION\nq = 14\n### END SOLUTION")
    assert "file answers.py holds" in run(room.root, "nbgrader", "generate_assignment", LESSON, "--force", fails=True)
    assert (room.root / "release" / LESSON / f"{LESSON}.ipynb").exists()


def test_numbers_once_released_never_change(room):
    def numbers():
        sheet = Blueprint.load(Course.at(room.root).store, LESSON).sheets["own_node"]
        return [variant["given"] for variant in sheet["variants"]]

    before = numbers()
    assert len(set(map(json.dumps, before))) >= 50
    room.edit(DECLARATIONS, "range(1, 99)", "range(100, 999)")
    room("release", LESSON)
    assert numbers() == before
    (room.root / ".treecourse/seed").unlink()
    assert "Restore it" in room("release", LESSON, fails=True)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_handout_holds_no_answers(released, assignment):
    blueprint = Blueprint.load(Course.at(released).store, assignment)
    with zipfile.ZipFile(released / "handouts" / f"{assignment}.zip") as archive:
        assert not [name for name in archive.namelist() if re.search("/(reference|exercises)/|held", name)]
        text = archive.read(f"{assignment}/course_lib/keys/{assignment}.json").decode()
    assert (released / ".treecourse/seed").read_text() not in text
    key = json.loads(text)
    for name, sheet in key["sheets"].items():
        is_secret = "exam" in assignment or bool(sheet["drawn"] and key["points"].get(name))
        allowed = {"given", "question", "figures"} | (set() if is_secret else {"known", "follows"})
        assert all(variant.keys() <= allowed for variant in sheet["variants"]) and has_answers(sheet) != is_secret
        assert not (is_secret and any(part["mistakes"] for part in sheet["parts"]))
        if "function" in sheet:
            assert not sheet["function"]["hidden"] and blueprint.sheets[name]["function"]["hidden"]


def test_a_new_file_in_the_library_goes_to_nobody_until_it_is_listed(tmp_path, monkeypatch):
    listed = students_code()
    library = shutil.copytree(ROOT / "course_lib", tmp_path / "course_lib")
    for name in ("solutions/lesson1.py", "answers.txt", "data/held_out.csv"):
        (library / name).parent.mkdir(exist_ok=True)
        (library / name).write_text("secret")
    monkeypatch.setattr("autograder.course.students_half.PACKAGE", library)
    assert students_code() == listed


def test_the_students_half_stands_alone(released, tmp_path):
    """Every module imports with neither this project nor nbgrader to be had."""
    shutil.unpack_archive(released / "handouts" / f"{LESSON}.zip", tmp_path)
    script = """if True:
        import importlib, pkgutil, sys
        sys.modules.update(autograder=None, nbgrader=None, pandas=None)
        import course_lib
        for module in pkgutil.walk_packages(course_lib.__path__, "course_lib."):
            importlib.import_module(module.name)
        print(course_lib.__file__, course_lib.Lesson("02-node-impurity"))"""
    assert str(tmp_path) in run(tmp_path / LESSON, sys.executable, "-c", script)


def test_the_one_file_edition_runs_alone_and_is_graded_like_any_other(room, tmp_path):
    work = Work(room.root, LESSON, "ada", edition=room.root / "handouts/one-file" / LESSON / f"{LESSON}.ipynb")
    work.add("import course_lib; assert 'tree-course-' in course_lib.__file__", after="student-id")
    (tmp_path / "empty").mkdir()
    work.notebook = run_in_kernel(work.notebook, tmp_path / "empty")
    shown = [
        o.metadata["outcomes"]
        for c in work.notebook.cells
        for o in c.get("outputs", [])
        if "outcomes" in o.get("metadata", {})
    ]
    assert len(shown) == len(room.points())
    assert {outcome for check in shown for parts in check.values() for outcome in parts} == {"right", "recorded"}
    assert (
        f"**{room.full() - sum(p for n, p in room.points().items() if n.startswith(('write', 'own'))):g} of the"
        in work.bytes().decode()
    )

    room.hand_in("ada", work)
    assert "Notice" not in room("grade")
    assert room.scores() == {"ada": room.full()}


def test_one_setting_makes_an_exam(room):
    room.configure(exams=["node-impurity"])
    assert "is not an assignment" in room("release", LESSON, fails=True)
    room.configure(exams=[LESSON])
    room("release", LESSON)
    work = room.work("ada", blank=True)
    work["check1-answer"] = "check1_mean, check1_q = 16 / 3, 99"
    work["check3-answer"] = "check3_mean, check3_q = 5, (12, 67)"
    script = "\n".join(work[name]["source"] for name in ("setup", "check1-answer", "check1", "check3-answer", "check3"))
    shown = subprocess.check_output(
        [sys.executable, "-Xutf8", "-c", script], cwd=room.root / "release" / LESSON, text=True
    )
    assert "Readable:** `check1_q`" in shown and "Unreadable:** `check3_q`" in shown
    assert "Right" not in shown and "Wrong" not in shown
    room.hand_in("ada", work)
    room("grade")
    assert room.scores() == {"ada": (room.points()["check1"] + room.points()["check3"]) / 2}


def test_init_never_overwrites(room):
    assert "already holds" in treecourse(room.root, "init", ".", fails=True)
