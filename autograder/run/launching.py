"""Starting a student's process: by a fork of the warm process on Linux, and afresh elsewhere."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import autograder
from autograder.basics.errors import CourseError
from autograder.basics.files import decoded

PASSED_ON = ("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE",
             "OPENBLAS_L2_SIZE", "PYTHONUSERBASE")  # fmt: skip
ENVIRONMENT = {
    "TREE_COURSE_GRADING": "1",
    "NBGRADER_EXECUTION": "autograde",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"),
}


@dataclass
class StudentProcess:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]


def _start_python(home: Path, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """With an environment built from nothing, so that no secret of the instructor's is in it."""
    ours = str(Path(autograder.__file__).parent.parent)
    path = [str(home / "library"), *([] if ours.endswith("-packages") else [ours])]
    path += [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry.endswith("-packages")]
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    environment |= ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(path)}
    command = [sys.executable, "-P", "-m", "autograder.run.warm", str(home), *arguments]
    return subprocess.Popen(command, env=environment, cwd=home, start_new_session=True, **options)


class Forker:
    def __init__(self, home: Path) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.warm = _start_python(
                home, str(theirs.fileno()), pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
            )  # fmt: skip

    @contextlib.contextmanager
    def process(self) -> Iterator[StudentProcess]:
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        with os.fdopen(requests, "wb", buffering=0) as to_them, os.fdopen(replies, "rb") as from_them:
            try:
                socket.send_fds(self.control, [b"start"], [their_input, their_output])
                pid = int(self.control.recv(16))
            except (ConnectionError, ValueError):
                raise self._fault() from None
            finally:
                os.close(their_input)
                os.close(their_output)
            try:
                yield StudentProcess(pid, to_them, from_them, lambda: os.killpg(pid, signal.SIGKILL))
            finally:
                try:
                    self.control.send(b"stop")
                    confirmed = self.control.recv(16)
                except OSError:
                    confirmed = b""
                if not confirmed:  # then what looked like the student's crash was ours
                    raise self._fault()

    def _fault(self) -> CourseError:
        assert self.warm.stderr
        last_words = decoded(self.warm.stderr.read())[0].strip().splitlines()[-1:]
        return CourseError(f"The process that runs student code has stopped. {' '.join(last_words)}")

    def interrupt(self) -> None:
        with contextlib.suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.interrupt()
        self.control.close()
        self.warm.communicate()


class Spawner:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.child: subprocess.Popen[bytes] | None = None
        self.interrupted = False

    @contextlib.contextmanager
    def process(self) -> Iterator[StudentProcess]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.child = child = _start_python(self.home, **pipes)
        assert child.stdin and child.stdout
        try:
            yield StudentProcess(child.pid, child.stdin, child.stdout, child.kill)
        finally:
            child.kill()
            with contextlib.suppress(OSError), child:
                pass  # closes the pipes and waits
        if self.interrupted:
            raise CourseError("Grading was interrupted.")

    def interrupt(self) -> None:
        self.interrupted = True
        if self.child:
            self.child.kill()

    def close(self) -> None:
        self.interrupt()
