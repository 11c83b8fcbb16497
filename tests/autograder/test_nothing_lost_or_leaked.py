"""Ordinary slips with a course folder destroy nothing, and show students nothing."""

import contextlib
import json
import os
import shutil
import sqlite3
import sys

import pytest

from course_lib.exercises.authoring.variants import numbers_in
from tests.courses import LESSON, Classroom, run, treecourse


@pytest.fixture
def graded(room):
    room.hand_in("ada", room.work("ada"))
    room("grade")
    return room


def test_an_export_replaces_only_an_earlier_export(graded):
    room = graded
    (room.root / "class.csv").write_text("Username\nada\n")
    (room.root / "link.csv").symlink_to("gradebook.db")
    for name in (
        "gradebook.db",
        "link.csv",
        "nbgrader_config.py",
        f"source/{LESSON}/{LESSON}.ipynb",
        ".treecourse/seed",
        "class.csv",
        ".gitignore",
    ):
        before = (room.root / name).read_bytes()
        room("export", LESSON, "-o", name, fails=True)
        assert (room.root / name).read_bytes() == before
    room("export", LESSON, "-o", f"source/{LESSON}/marks.csv", fails=True)  # it would be handed out
    run(room.root, "nbgrader", "export", "--to", "gradebook.db", fails=True)
    assert room.table() == room.table()


def test_work_in_release_or_feedback_is_not_destroyed(graded):
    room = graded
    room("release", LESSON)
    room("feedback")
    (note := room.root / "feedback/ada" / LESSON / "note.pdf").write_text("mine")
    (room.root / "release" / LESSON / f"{LESSON}.ipynb").write_text("my own work")
    assert "is kept in" in room("release", LESSON)
    room("feedback")
    assert note.exists() and [p.read_text() for p in room.root.glob(".treecourse/backups/release-*/*")] == [
        "my own work"
    ]


def test_a_clone_stops_until_the_seed_is_brought_over_as_the_manual_says(graded, tmp_path):
    room, before = graded, graded.table()
    for command in (
        "init -q",
        "add -A",
        "-c user.name=a -c user.email=a@example.org commit -qm course",
        f"clone -q . {tmp_path / 'clone'}",
    ):
        run(room.root, "git", *command.split())
    clone = Classroom(tmp_path / "clone")
    for command in (["release", LESSON], ["export", LESSON, "-o", "x.csv"]):
        assert "Restore it: copy .treecourse/" in clone(*command, fails=True)
    (clone.root / "course-stamp.txt").unlink()  # as in a course that was made before there was one
    assert "Restore it" in clone("release", LESSON, fails=True) and not (clone.root / ".treecourse").exists()

    run(tmp_path, "tar", "czf", "backup.tar.gz", room.root.name)
    shutil.rmtree(room.root)
    (tmp_path / "elsewhere").mkdir()
    run(tmp_path / "elsewhere", "tar", "xzf", "../backup.tar.gz")
    moved = Classroom(tmp_path / "elsewhere" / room.root.name)
    moved("release", LESSON)
    assert "1 unchanged" in moved("grade") and moved.table() == before
    (moved.root / ".treecourse/seed").write_text("0" * 64)
    assert "not the one that this course was released with" in moved("release", LESSON, fails=True)


def test_a_new_course_is_private_and_has_its_own_id_and_seed(room, tmp_path):
    room.configure(late_percent_per_day=5)
    (room.root / "source").chmod(0o755)  # as the first release left it
    room("due", LESSON)
    treecourse(tmp_path, "init", "next", "--from", room.root)
    new = tmp_path / "next"
    assert [path.stat().st_mode & 0o077 for path in (new, new / "gradebook.db", room.root / "source")] == [0, 0, 0]
    ours, theirs = ((root / "nbgrader_config.py").read_text().splitlines() for root in (new, room.root))
    (different,) = set(ours) - set(theirs)
    assert different.startswith('c.CourseDirectory.course_id = "next-') and len(ours) == len(theirs)
    assert (new / ".treecourse/seed").read_text() != (room.root / ".treecourse/seed").read_text()
    treecourse(new, "release", LESSON)


def test_a_faulty_gradebook_is_named_with_its_cause_and_its_backup(graded):
    room, gradebook, before = graded, graded.root / "gradebook.db", graded.table()
    (backup,) = room.root.glob(".treecourse/backups/*.db")
    with contextlib.closing(sqlite3.connect(gradebook)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "another program has it locked" in room("grade", fails=True)
    for cause, contents in {
        "it is damaged": gradebook.read_bytes()[:20_000],
        "overwritten": b"a,b\n" * 500,
        "lost or replaced": b"",
    }.items():
        gradebook.write_bytes(contents)
        message = room("grade", fails=True)
        assert cause in message and backup.name in message and "is safe" not in message
    shutil.copy(backup, gradebook)
    assert room.table() == before


def test_practice_holds_only_the_lessons_and_nobodys_graded_numbers(room):
    def bank():
        room("release", "practice")
        sheets = json.loads((room.root / "release/practice/course_lib/keys/practice.json").read_bytes())["sheets"]
        return {kind.partition("/")[0] for kind in sheets}, {
            numbers_in(v["given"]) for s in sheets.values() for v in s["variants"]
        }

    def graded_numbers(assignment):
        return set(
            map(
                numbers_in,
                json.loads((room.root / f".treecourse/numbers/{assignment}.json").read_bytes())["contents"]["own_node"],
            )
        )

    room.configure(exams=["midterm"])
    assert "names 'midterm', which is not an assignment" in room("release", "practice", fails=True)
    room.configure(exams=[])
    _, practised = bank()
    again = "20-node-impurity"  # the same declarations, written after the bank was handed out
    (room.root / "source" / again).mkdir()
    master = (room.root / "source" / LESSON / f"{LESSON}.ipynb").read_text("utf-8")
    (room.root / "source" / again / f"{again}.ipynb").write_text(master.replace(LESSON, again), "utf-8")
    room.configure(exams=[again])
    room("release", again)
    lessons, practised_now = bank()
    assert lessons == {LESSON} and graded_numbers(again).isdisjoint(practised | practised_now | graded_numbers(LESSON))


@pytest.mark.parametrize("lost", ["node_impurity", "recurring", "recurring/means.py", "."])
def test_the_public_declarations_never_stand_in_for_a_courses_own(full_room, lost):
    (full_room.root / "course_lib/exercises" / lost).resolve().rename(full_room.root / "lost")
    assert "this course has no course_lib/exercises" in full_room("release", LESSON, fails=True)


def test_a_notebook_outside_a_course_never_reaches_the_installed_answers(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("")
    script = f"from course_lib import Lesson; Lesson({LESSON!r}).solution('check1')"
    output = run(tmp_path, sys.executable, "-c", script, fails=True)
    assert "Unpack the handout again" in output and "38/3" not in output


@pytest.mark.parametrize("fault", ["the package is missing", "the settings have a slip"])
def test_nbgrader_never_carries_on_as_stock(room, tmp_path, fault):
    room.hand_in("ada", room.work("ada", blank=True).add(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    if fault == "the package is missing":
        (tmp_path / "autograder.py").write_text("raise ModuleNotFoundError('autograder')")
    else:
        with (room.root / "nbgrader_config.py").open("a") as config:
            config.write("c.TreeCourse.exams = [\n")
    run(room.root, "nbgrader", "autograde", LESSON, env=os.environ | {"PYTHONPATH": str(tmp_path)}, fails=True)
    assert not room.scores() and not (tmp_path / "ran").exists()
