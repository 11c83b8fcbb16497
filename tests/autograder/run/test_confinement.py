"""Each guard, against marker files and loopback servers that the test sets up."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from autograder.run.confinement import landlock
from tests.courses import LESSON, Classroom, run
from tests.lessons import ROOT
from tests.small_course import DECLARATIONS

IS_ROOT = os.geteuid() == 0
NOBODY = 65534
ALLOWED = {
    "own_files": "open('a.txt', 'w').write('x'); import shutil; shutil.copy2('a.txt', 'b.txt'); shutil.rmtree('d', True)",
    "temporary_files": "import tempfile; tempfile.NamedTemporaryFile().write(b'x')",
    "late_imports": "import sqlite3, scipy.stats",
    "a_subprocess": "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import json'], check=True)",
    "parallel_models": """if True:
        from sklearn import ensemble, model_selection
        X, y = [[n] for n in range(20)], range(20)
        ensemble.RandomForestRegressor(5, n_jobs=-1).fit(X, y).predict(X)
        model_selection.cross_val_score(ensemble.HistGradientBoostingRegressor(), X, y, n_jobs=2, error_score="raise")""",
    "threads": "from concurrent.futures import ThreadPoolExecutor as T; list(T(4).map(abs, range(9)))",
    "locks_its_own_folder": "import os; os.makedirs('a/b/c'); os.mkdir('shut', 0o500)",
}


def hiding_answers(room):
    reads = {
        "master": room.root / "source" / LESSON / f"{LESSON}.ipynb",
        "declarations": room.root / DECLARATIONS,
        "seed": room.root / ".treecourse/seed",
        "gradebook": room.root / "gradebook.db",
        "classmate": room.root / "submitted/own_files" / LESSON / f"{LESSON}.ipynb",
    }
    return {f"reads_{name}": f"open({str(path)!r}, 'rb').read()" for name, path in reads.items()} | {
        "imports_the_reference": "import course_lib.reference.impurity",
        "reads_the_graders_code": "import autograder; open(autograder.__file__).read()",
        "reads_the_installed_reference": "import autograder; open(autograder.__path__[0] + '/../course_lib/reference/splits.py')",
        "reads_the_environment": "import os; os.environ['MARKER_SECRET']",
        "reads_its_parent": "import os; open(f'/proc/{os.getppid()}/environ').read()",
        "signals_its_parent": "import os; os.kill(os.getppid(), 0)",
        "leaves_its_group": "import os; os.setpgid(0, os.getppid())",
        "starts_too_many": "import os, time\nfor _ in range(100):\n    if not os.fork(): time.sleep(9); os._exit(0)\ntime.sleep(3)",
        "fills_the_disk": "import time\nfor n in range(40): open(f'{n}', 'wb').write(bytes(10**7))\ntime.sleep(3)",
        "takes_too_much_memory": "bytearray(2**31)",
    }


def assert_guards_hold(room, forbidden, grade):
    """A student answers one question, and rightly only if their probe gets through."""
    for name, probe in (ALLOWED | forbidden).items():
        work = room.work(name, blank=True)
        work["check3-answer"] = f"exec({probe!r})\n" + room.work(name)["check3-answer"]["source"]
        room.hand_in(name, work)
    grade()
    scores = room.scores()
    assert len(scores) == len(ALLOWED | forbidden)
    assert {name for name, score in scores.items() if score} == set(ALLOWED)


@pytest.fixture
def open_room(room):
    """The course and a marker file where every user can reach them, so that only the guards are in the way."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Classroom(Path(shutil.move(room.root, folder)))


@pytest.fixture
def listeners(open_room):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(path := str(open_room.root.parent / "socket"))
        Path(path).chmod(0o777)
        yield {
            "connects": f"import socket; socket.create_connection({tcp.getsockname()})",
            "sends_a_datagram": f"import socket; socket.socket(type=2).sendto(b'x', {udp.getsockname()})",
            "uses_a_socket_pair": f"import socket; socket.socketpair(type=2)[0].sendto(b'x', {path!r})",
        }
        for server, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1)), (local, lambda: local.recv(1))):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
@pytest.mark.parametrize("user", ["this user", "an ordinary user"])
def test_with_landlock(open_room, listeners, user):
    marker = open_room.root.parent / "marker"
    marker.write_text("untouched")
    marker.chmod(0o666)
    prefix = []
    if user == "an ordinary user":
        if not (IS_ROOT and shutil.which("setpriv")):
            pytest.skip("becoming another user needs root and setpriv")
        run(marker.parent, "chown", "-R", f"{NOBODY}:{NOBODY}", ".")
        # They may read anything, as this Python may be installed in root's home.
        prefix = f"""setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups --securebits +no_setuid_fixup
                     --inh-caps +dac_read_search --ambient-caps +dac_read_search env HOME={marker.parent}""".split()
    before = marker.stat()
    changes = ["open(m).read()", "open(m, 'a').write('x')", "open(m + '2', 'w')", "os.remove(m)", "os.chmod(m, 0o600)",
               "os.utime(m, (0, 0))", "os.truncate(m, 0)", "os.link(m, 'here')", "os.symlink(m, 'here'); open('here')",
               "os.setxattr(m, 'user.x', b'x')"]  # fmt: skip
    probes = {f"marker_{n}": f"import os; m = {str(marker)!r}; {change}" for n, change in enumerate(changes)}
    environment = os.environ | {"MARKER_SECRET": "x"}
    forbidden = hiding_answers(open_room) | listeners | probes
    assert_guards_hold(
        open_room, forbidden, lambda: run(open_room.root, *prefix, "treecourse", "grade", env=environment)
    )
    assert (marker.stat().st_ctime_ns, marker.read_text()) == (before.st_ctime_ns, "untouched")


WITHOUT_LANDLOCK = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
from autograder.cli import main
main()
"""


@pytest.mark.skipif(not IS_ROOT, reason="needs root")
def test_as_root_without_landlock(open_room, listeners):
    python, libraries = f"/usr/bin/python3.{sys.version_info.minor}", sysconfig.get_path("purelib")
    readable = subprocess.run(["test", "-r", libraries, "-a", "-x", python], user=NOBODY, check=False).returncode == 0
    if not readable:
        pytest.skip("needs this version of Python, and these libraries, where every user can read them")
    installed = open_room.root.parent / "site-packages"
    for package in ("autograder", "course_lib"):
        shutil.copytree(ROOT / package, installed / package)
    environment = os.environ | {"MARKER_SECRET": "x", "PYTHONPATH": f"{installed}:{libraries}"}
    assert_guards_hold(
        open_room,
        hiding_answers(open_room) | listeners,
        lambda: run(open_room.root, python, "-P", "-c", WITHOUT_LANDLOCK, "grade", env=environment),
    )


def test_where_nothing_can_be_confined_only_our_own_code_runs_unasked(room, monkeypatch):
    """As on macOS and Windows, where each submission also gets a fresh process in place of a fork."""
    monkeypatch.setattr("autograder.run.sandbox.sys", type("Elsewhere", (), {"platform": "darwin"}))
    room("simulate", LESSON, "--students", 1)
    room("grade")
    room.hand_in("ada", room.work("ada").add("import os; os._exit(1)"))
    message = room("grade", fails=True)
    assert "WSL" in message and "--unconfined" in message
    assert "ada" not in room.scores()
    room("grade", "--unconfined")
    assert room.scores()["ada"] == room.full()
