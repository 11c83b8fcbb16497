"""Grading can be stopped at any moment, run twice at once, or spread over a cluster."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.courses import LESSON, run

CLASS = 24


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def slow_class(room):
    for number in range(CLASS):
        room.hand_in(f"s{number:02}", room.work(f"s{number}").add("import time; time.sleep(0.1)"))
    return room


def assert_whole(room):
    assert room.query("PRAGMA integrity_check") == [("ok",)]
    assert set(room.scores().values()) <= {room.full()}
    assert len(room.scores()) == len(room.query("SELECT id FROM submitted_assignment"))


def assert_next_run_finishes(room):
    done = len(room.scores())
    assert done < CLASS
    assert f"{CLASS - done} graded, {done} unchanged" in room("grade", "--jobs", 4)
    assert list(room.scores().values()) == [room.full()] * CLASS


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_stopped_midway(slow_class, tmp_path, how):
    room, scratch = slow_class, tmp_path / "scratch"
    scratch.mkdir()
    room.hand_in("s01", room.work("s1").add("import os, time\nif os.fork(): time.sleep(4)\nelse: time.sleep(1000)"))
    command = ["treecourse", "grade", "--jobs", "2"]
    with subprocess.Popen(command, cwd=room.root, env=os.environ | {"TMPDIR": str(scratch)}) as grader:
        wait_until(lambda: len(room.scores()) >= 3)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(how)
    assert grader.returncode and len(family) >= 3
    wait_until(lambda: all(map(is_gone, family)), seconds=10)
    assert not list(scratch.iterdir())
    assert_whole(room)
    assert_next_run_finishes(room)


def test_a_process_killed_from_outside_costs_its_student_nothing(room):
    work = room.work("ada")
    work["check1-answer"] = "import time; open('here', 'w'); time.sleep(1)\n" + work["check1-answer"]["source"]
    room.hand_in("ada", work)
    with subprocess.Popen(
        ["treecourse", "grade"], cwd=room.root, env=os.environ | {"TMPDIR": str(room.root.parent)}
    ) as grader:
        wait_until(lambda: list(room.root.parent.glob("treecourse-*/scratch/here")))
        (warm,) = psutil.Process(grader.pid).children()
        warm.children()[0].kill()
    assert room.scores() == {"ada": room.full()}


def test_out_of_space(slow_class):
    """The gradebook may grow only a little: to SQLite that is a full disk."""
    room = slow_class
    limit = (room.root / "gradebook.db").stat().st_size + 100_000
    output = run(
        room.root, "treecourse", "grade", fails=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )  # fmt: skip
    assert "The gradebook could not be used" in output and "Traceback" not in output
    assert_whole(room)
    assert_next_run_finishes(room)


def test_two_graders_at_once_grade_each_student_once(slow_class):
    options = {"cwd": slow_class.root, "stdout": subprocess.PIPE, "text": True}
    graders = [subprocess.Popen(["treecourse", "grade", "--jobs", "4"], **options) for _ in range(2)]
    counts = sorted(int(grader.communicate()[0].split()[1]) for grader in graders)
    assert counts == [0, CLASS]
    assert_whole(slow_class)


def test_a_second_run_executes_nothing(room, monkeypatch):
    room.hand_in("ada", room.work("ada"))
    room("grade")
    monkeypatch.setattr("autograder.grade.workers.Sandbox", None)
    assert "0 graded, 1 unchanged" in room("grade")
    room.hand_in("ada", room.work("ada", blank=True))
    assert room.table()["ada"]["status"] == "not graded"
    assert "the grader failed on it" in room("grade", fails=True)
    assert room.scores() == {"ada": room.full()}, "a fault of the grader is not a zero"


def test_on_a_cluster_that_loses_a_worker(slow_class, tmp_path):
    distributed = pytest.importorskip("distributed")
    room = slow_class
    peeking = room.work("peeks", blank=True)
    peeking["check3-answer"] = (
        f"open({str(room.root / 'gradebook.db')!r})\n" + room.work("x")["check3-answer"]["source"]
    )
    room.hand_in("peeks", peeking)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "workers")}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        command = ["treecourse", "grade", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, cwd=room.root, stdout=subprocess.PIPE, text=True) as grader:
            wait_until(lambda: len(room.scores()) >= 4)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert f"{LESSON}: {CLASS + 1} graded" in grader.communicate()[0]
    assert room.scores() == {f"s{n:02}": room.full() for n in range(CLASS)} | {"peeks": 0}


def test_a_run_with_nothing_wrong_prints_one_line(room):
    room.hand_in("ada", room.work("ada"))
    assert run(room.root, "treecourse", "grade").splitlines() == [f"{LESSON}: 1 graded, 0 unchanged, 0 unusable."]


# Ends the process, or finds the disk full, just as it is about to make its nth change lasting.
STOPPED_AT = """
import errno, os, sys, sqlalchemy.orm
from autograder.cli import start
how, left = sys.argv.pop(1), int(sys.argv.pop(1))
def stopping(change):
    def stopped(*args, **kwargs):
        global left
        if (left := left - 1) == 0:
            os._exit(9) if how == "kill" else exec("raise OSError(errno.ENOSPC, 'No space left on device')")
        return change(*args, **kwargs)
    return stopped
os.replace, os.rename = stopping(os.replace), stopping(os.rename)
sqlalchemy.orm.Session.commit = stopping(sqlalchemy.orm.Session.commit)
start()"""


@pytest.mark.parametrize(
    ("command", "how", "change", "made"),
    [
        (f"compose hw {LESSON}/own_node", "kill", 1, "source/hw/hw.ipynb"),
        (f"compose hw {LESSON}/own_node", "full", 1, "source/hw/hw.ipynb"),
        (f"print {LESSON} --versions 2", "kill", 5, f"printed/{LESSON}/keys/key-02.pdf"),
        (f"print {LESSON} --versions 2", "full", 4, f"printed/{LESSON}/answers.csv"),
        (f"adjust {LESSON} why_squares --waive --reason x", "kill", 2, "gradebook.db"),
        (f"adjust {LESSON} why_squares --waive --reason x", "full", 2, "gradebook.db"),
        ("export --term -o term.csv", "kill", 2, "term.csv"),
        ("report --term", "full", 3, "reports/term.html"),
    ],
)
def test_a_command_that_is_stopped_loses_nothing_and_can_be_run_again(room, command, how, change, made):
    room.hand_in("ada", room.work("ada"))
    room("grade")
    room.mark_written(1)
    before = room.table()
    output = run(room.root, sys.executable, "-c", STOPPED_AT, how, change, *command.split(), fails=True)
    assert "Traceback" not in output and ("No space left" in output) == (how == "full")
    assert room.table() == before and room.query("PRAGMA integrity_check") == [("ok",)]
    room(*command.split())
    assert (room.root / made).stat().st_size
