"""The warm process: it loads the libraries once, then forks a fresh student's process on request.

Code and answers pass straight between the grader and each fork, so this process never sees either.
Where forking is not safe (macOS, Windows), it serves one submission itself and ends.
"""

import contextlib
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from autograder.run.checks import Checks
from autograder.run.protocol import Limits
from autograder.run.session import Session
from autograder.run.shell import make_shell
from course_lib.checking.self_check import released_key

if TYPE_CHECKING:
    from autograder.run.confinement import Confinement


def warm_up(home: Path, setup: dict[str, Any]) -> Session:
    shell, key = make_shell(str(home / "ipython")), released_key(setup["assignment"])
    assert key
    session = Session(shell, Checks(key["sheets"], key["stamp"], setup["name_variable"], shell.user_ns))
    session.answer({"do": "run", "source": "import matplotlib.pyplot\n%matplotlib inline\n0", "seconds": 600})
    session.shell.user_ns.pop("matplotlib", None)
    for statement in ["import numpy.ma, numpy.random", *setup["imports"]]:  # NumPy loads those two on first use
        with contextlib.suppress(Exception):  # the cell will report it
            exec(statement, {})
    for name in [name for name in sys.modules if name.partition(".")[0] in setup["own_modules"]]:
        del sys.modules[name]
    gc.freeze()  # or each fork's collector would copy every page
    return session


def serve(session: Session, scratch: Path, requests: BinaryIO, replies: BinaryIO, cage: "Confinement | None") -> None:
    try:
        os.chdir(scratch)
        os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "TEMP", "TMP"], str(scratch)))
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
        np.random.seed()
        if cage:
            cage.enter()
        sys.path.insert(0, str(scratch))  # only now: nothing in it may be imported before the process is confined
        importlib.invalidate_caches()
        greeting = {}
    except Exception as error:
        greeting = {"fault": str(error)}
    replies.write(json.dumps(greeting).encode() + b"\n")
    replies.flush()
    if not greeting:
        session.serve(requests, replies)


def fork_on_request(session: Session, home: Path, control: socket.socket, cage: "Confinement | None") -> None:
    from autograder.run.confinement.kernel import adopt_orphans

    adopt_orphans()
    while pipes := socket.recv_fds(control, 16, 2)[1]:
        if (pid := os.fork()) == 0:
            try:
                control.close()
                os.setpgid(0, 0)
                serve(session, home / "scratch", os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), cage)
            finally:
                os._exit(0)
        os.setpgid(pid, pid)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(str(pid).encode())
            control.recv(16)  # the word to stop, or the end of the grader
        finally:
            os.killpg(pid, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                while True:
                    os.waitpid(-pid, 0)
        control.send(b"stopped")


def main(home: Path, control_fd: int | None) -> None:
    setup = json.loads((home / "setup.json").read_bytes())
    if control_fd is None:
        requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1):
            os.dup2(nowhere, standard)
        serve(warm_up(home, setup), home / "scratch", requests, replies, None)
        return
    try:
        session, cage = warm_up(home, setup), None
        if setup["confined"]:
            from autograder.run.confinement import Confinement

            private = [Path(os.fsdecode(bytes.fromhex(path))) for path in setup["private"]]  # our locale is our own
            cage = Confinement(home, private, Limits(**setup["limits"]))
        os.dup2(1, 2)  # from here on, nothing may write to the start-up log
        with contextlib.suppress(ConnectionError):
            fork_on_request(session, home, socket.socket(fileno=control_fd), cage)
    finally:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(home, ignore_errors=True)  # even when the grader was killed


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
