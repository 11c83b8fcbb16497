"""A mark depends neither on the machine's load nor on another student's work."""

import os
import subprocess
import sys

import pytest

from tests.courses import LESSON, run
from tests.small_course import DECLARATIONS

BUSY = "import time\ndef busy(seconds):\n    end = time.process_time() + seconds\n    while time.process_time() < end: pass\n"


def delayed(room, name, delay):
    """Their function is right, but does this first for a node of one row."""
    wrapper = f"{BUSY}def node_impurity(y, right=node_impurity):\n    if len(y) == 1: {delay}\n    return right(y)"
    room.hand_in(name, room.work(name).add(wrapper, after="write_node_impurity-answer"))


def test_only_processor_time_counts_and_a_time_out_is_told_to_both(room):
    room.edit(DECLARATIONS, "seconds=5", "seconds=0.2")
    room("release", LESSON)
    delayed(room, "naps", "time.sleep(0.4)")
    delayed(room, "loops", "busy(1000)")
    delayed(room, "sleeps", "time.sleep(1000)")
    output = room("grade", "--jobs", 3)
    room("feedback")
    scores = room.scores()
    assert scores["naps"] == room.full() > scores["loops"] == scores["sleeps"] == room.full() - 1
    for name in ("loops", "sleeps"):
        assert f"{name}: the function of write_node_impurity was stopped: it ran past the time limit" in output
        assert "ran past the time limit" in room.feedback(name)


def test_a_starved_process_keeps_its_marks(room):
    """Its own rivals leave it a tenth of one core, so the cell takes longer than even a sleeper may."""
    room.configure(cell_seconds=0.3)
    work = room.work("ada")
    work["check1-answer"] = (
        f"{BUSY}import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}]); busy(0.25)\n"
        + work["check1-answer"]["source"]
    )
    room.hand_in("ada", work)
    hog = f"import os\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\nwhile True: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", hog]) for _ in range(3)]
    try:
        room("grade")
    finally:
        for process in hogs:
            process.kill()
            process.wait()
    assert room.scores() == {"ada": room.full()}


def test_nothing_that_one_student_leaves_behind_touches_the_next(room):
    litter = [
        "os.symlink('x' * 4000, 'long')",
        "os.symlink('loop', 'loop'); os.mkfifo('pipe'); os.mkdir('shut', 0)",
        "for _ in range(3000): os.mkdir('d'); os.chdir('d')",
        "os.remove('course_lib'); os.mkdir('course_lib'); open('fractions.py', 'w').write('1/0')",
        "open(b'\\xff\\xfe', 'w')",
    ]
    for number, source in enumerate(litter):
        room.hand_in(f"s{number}", room.work("x").add(f"import os\n{source}", after="write_total_impurity"))
    last = room.work("z")
    last["check1-answer"] = "open('course_lib/data/penguins.csv')\n" + last["check1-answer"]["source"]
    room.hand_in("z", last)
    (room.root / "submitted/z" / LESSON / "link").symlink_to("x" * 4000)
    room.hand_in("deep", {"d/" * 60 + "a.ipynb": b""})
    assert "nested more than" in room("grade", "--jobs", 1, fails=True)
    assert list(room.scores().values()) == [room.full()] * (len(litter) + 1)


EMPTYING = """
import ctypes, os, sys
from autograder.run.confinement import syscalls
rules = syscalls.make_filter()
if sys.argv[1] == "guarded": syscalls.stop_truncation(rules)
rules.load()
call, long = ctypes.CDLL(None).syscall, ctypes.c_long
for mode in (0, 3):
    call(long(syscalls.pyseccomp.resolve_syscall(syscalls.pyseccomp.Arch.NATIVE, "openat")), long(-100), b"openat%d" % mode, long(mode | os.O_TRUNC))
    call(long(syscalls.pyseccomp.resolve_syscall(syscalls.pyseccomp.Arch.NATIVE, "open")), b"open%d" % mode, long(mode | os.O_TRUNC))
call(long(437), long(-100), b"openat2", (ctypes.c_uint64 * 3)(os.O_TRUNC, 0, 0), long(24))
"""


@pytest.mark.parametrize("how", ["guarded", "unguarded"])
def test_early_landlock_is_helped_to_stop_a_file_being_emptied(tmp_path, how):
    names = ["openat0", "openat3", "openat2", *(["open0", "open3"] if os.uname().machine == "x86_64" else [])]
    for name in names:
        (tmp_path / name).write_text("kept")
    run(tmp_path, sys.executable, "-c", EMPTYING, how)
    assert {(tmp_path / name).read_text() for name in names} == {"kept" if how == "guarded" else ""}


def test_an_upgraded_grader_grades_again_and_lists_the_changes(room, monkeypatch):
    room.hand_in("ada", room.work("ada"))
    with monkeypatch.context() as older:
        older.setattr("autograder.grade.coordinator.grader_digest", lambda: "older")
        older.setattr("autograder.score.judging.points_for", lambda verdicts, points: points / 2)
        room("grade")
    assert float(room.table()["ada"]["total"]) == room.full() / 2, "its marks stand until then"
    output = room("grade")
    assert "grader has been upgraded" in output and f"ada: {room.full() / 2:g} -> {room.full():g}" in output
    assert "0 graded, 1 unchanged" in room("grade")
