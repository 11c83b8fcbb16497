"""Carrying out a notebook's requests in student processes, and recovering when one hangs or crashes."""

import contextlib
import os
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import autograder
from autograder.basics.errors import CourseError
from autograder.basics.files import Files, as_json, write_files
from autograder.course.blueprint import NAME_VARIABLE
from autograder.course.students_half import PACKAGE
from autograder.run.launching import Forker, Spawner
from autograder.run.protocol import Limits, Reply, Request
from autograder.run.replay import Replay
from autograder.run.watchdog import Watchdog

NO_CONFINEMENT = (
    "Student code cannot be confined here, because {reason}. Grade on Linux: in WSL on Windows, or in a container "
    "(see docs/platforms.md). To run it with your own permissions instead, pass --unconfined or set "
    "c.TreeCourse.unconfined = True."
)


def confinement_obstacle() -> str:
    """Why student code cannot be confined on this system; empty if it can."""
    if sys.platform != "linux":
        return "this system is not Linux"
    try:
        from autograder.run.confinement import landlock
    except (ImportError, OSError, RuntimeError) as error:
        return f"libseccomp could not be loaded ({error})"
    return "" if landlock.version() or os.geteuid() == 0 else "this kernel has no Landlock and you are not root"


@dataclass(frozen=True)
class Setup:
    """What a sandbox is given. None of it is an answer."""

    assignment: str
    library: Files  # the students' half of course_lib
    imports: list[str]  # statements worth running in advance
    own_modules: list[str]  # the assignment's helper files, which come before any library of the same name
    private: list[str]  # folders that student code must not read
    limits: Limits
    must_confine: bool


class Sandbox:
    def __init__(self, setup: Setup) -> None:
        obstacle = confinement_obstacle()
        if obstacle and setup.must_confine:
            raise CourseError(NO_CONFINEMENT.format(reason=obstacle))
        self.setup, self.limits, self.confined = setup, setup.limits, not obstacle
        self._open()

    def _open(self) -> None:
        setup = self.setup
        self.home = Path(tempfile.mkdtemp(prefix="treecourse-")).resolve()
        self.scratch = self.home / "scratch"
        self.scratch.mkdir(mode=0o700)
        write_files(self.home / "library", setup.library)
        for path in self.home.glob("library/**/*"):
            path.chmod(0o755)
        for path in (self.home, self.home / "library"):
            path.chmod(0o755 if sys.platform == "linux" and os.geteuid() == 0 else 0o700)
        orders = {
            "assignment": setup.assignment,
            "name_variable": NAME_VARIABLE,
            "imports": setup.imports,
            "own_modules": setup.own_modules,
            "private": [os.fsencode(path).hex() for path in [*setup.private, *map(str, _own_folders())]],
            "limits": asdict(setup.limits),
            "confined": self.confined,
        }
        (self.home / "setup.json").write_bytes(as_json(orders))
        self.launcher = Forker(self.home) if sys.platform == "linux" else Spawner(self.home)

    def run(self, files: Files, requests: list[Request], give_up: float) -> list[Reply]:
        """A reply for each request. After a request kills its process, the others are replayed without it."""
        run = Replay(requests, self.limits, give_up)
        while not run.is_finished():
            self._lay_out(files)
            with self.launcher.process() as process:
                watchdog = Watchdog(process.pid, process.kill, self.scratch, sum(map(len, files.values())), self.limits)
                watchdog.start()
                try:
                    run.play(process, watchdog)
                finally:
                    watchdog.done.set()
                    watchdog.join()
        return [run.replies[number] for number in range(len(requests))]

    def _lay_out(self, files: Files) -> None:
        try:
            _empty(self.scratch)  # the folder itself stays: the confinement rules hold on to it
        except OSError:  # whatever the last student left there must not reach the next
            self.close()
            self._open()
        write_files(self.scratch, files)
        if not os.path.lexists(handed_out := self.scratch / "course_lib"):
            link = os.symlink if os.name == "posix" else shutil.copytree
            link(self.home / "library" / "course_lib", handed_out)

    def close(self) -> None:
        self.launcher.close()
        with contextlib.suppress(OSError):
            _empty(self.home)
            self.home.rmdir()


def _empty(folder: Path) -> None:
    """Student code may have left links, and folders that are unreadable or very deep: those are lifted to the top."""
    waiting = [folder]
    for current in waiting:
        for entry in list(os.scandir(current)):
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                path.chmod(0o700)
                waiting.append(path.rename(folder / os.urandom(8).hex()))
            else:
                path.unlink()
    for emptied in waiting[1:]:
        emptied.rmdir()


def _own_folders() -> list[Path]:
    package = Path(autograder.__file__).parent
    checkout = [package.parent] if (package.parent / "nbgrader_config.py").exists() else []
    return [package, PACKAGE, *checkout]
