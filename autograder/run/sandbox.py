"""Carrying out a notebook's steps in student processes, and recovering when one hangs or crashes."""

import os
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import autograder
from autograder.errors import CourseError
from autograder.files import Files, as_json, write_files
from autograder.run.launching import Forker, Spawner
from autograder.run.replay import Replay
from autograder.run.steps import Limits, Reply, Step
from autograder.run.watchdog import Watchdog
from autograder.students_half import PACKAGE

NO_CONFINEMENT = (
    "Student code cannot be confined here, because {reason}. Grade on Linux: in WSL on Windows, or in a container "
    "(see the instructors' page). To run it with your own permissions instead, pass --unconfined or set "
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
    private: list[str]  # folders that student code must not read
    limits: Limits
    must_confine: bool


class Sandbox:
    def __init__(self, setup: Setup) -> None:
        obstacle = confinement_obstacle()
        if obstacle and setup.must_confine:
            raise CourseError(NO_CONFINEMENT.format(reason=obstacle))
        self.limits = setup.limits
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
            "imports": setup.imports,
            "private": [*setup.private, *map(str, _own_folders())],
            "limits": asdict(setup.limits),
            "confined": not obstacle,
        }
        (self.home / "setup.json").write_bytes(as_json(orders))
        self.launcher = Forker(self.home) if sys.platform == "linux" else Spawner(self.home)

    def run(self, files: Files, steps: list[Step]) -> list[Reply]:
        """A reply for each step. After a step kills its process, the others are replayed without it."""
        run = Replay(steps, self.limits)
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
        return [run.replies[number] for number in range(len(steps))]

    def _lay_out(self, files: Files) -> None:
        for entry in self.scratch.iterdir():  # the folder itself stays: the confinement rules hold on to it
            if entry.is_dir() and not entry.is_symlink():
                _remove_tree(entry)
            else:
                entry.unlink()
        write_files(self.scratch, files)

    def close(self) -> None:
        self.launcher.close()
        if self.home.exists():
            _remove_tree(self.home)


def _remove_tree(folder: Path) -> None:
    """Student code may have made it unreadable, or too deep for `shutil.rmtree`: so lift subfolders to the top."""
    folder.chmod(0o700)
    waiting = [folder]
    for current in waiting:
        for entry in list(current.iterdir()):
            if entry.is_dir() and not entry.is_symlink():
                entry.chmod(0o700)
                waiting.append(entry.rename(folder / os.urandom(8).hex()))
    shutil.rmtree(folder)


def _own_folders() -> list[Path]:
    package = Path(autograder.__file__).parent
    checkout = [package.parent] if (package.parent / "nbgrader_config.py").exists() else []
    return [package, PACKAGE, *checkout]
