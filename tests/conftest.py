import compileall
import os
import shutil
import sys
import sysconfig

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.courses import LESSON, Classroom, treecourse
from tests.lessons import ROOT
from tests.small_course import make_small_course

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[threads] = "1"

# The many processes that the tests start may not write bytecode, and would each compile the packages afresh.
for package in ("autograder", "course_lib"):
    compileall.compile_dir(ROOT / package, quiet=1)

collect_ignore = [] if sys.platform == "linux" else ["autograder"]


def made_once(tmp_path_factory, name, make):
    """For all the test processes. Read it, but do not change it."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            make(folder)
    return folder


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The shipped course, with every assignment released."""

    def make(folder):
        treecourse(folder.parent, "init", folder)
        treecourse(folder, "release")

    return made_once(tmp_path_factory, "cours à moi", make)


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    return made_once(tmp_path_factory, "petit cours à moi", make_small_course)


@pytest.fixture
def room(small_course, tmp_path):
    """A small course of one's own, released, with nothing handed in."""
    return Classroom(shutil.copytree(small_course, tmp_path / "cours à moi"))


@pytest.fixture
def full_room(released, tmp_path):
    """The same with the shipped lessons, for what must hold of those."""
    return Classroom(
        shutil.copytree(released, tmp_path / "tout le cours", ignore=shutil.ignore_patterns("handouts", "keys"))
    )


@pytest.fixture
def home(small_course, tmp_path):
    """A student's own machine, with the handout unpacked, and a library and a file that the grader lacks."""
    shutil.unpack_archive(small_course / "handouts" / f"{LESSON}.zip", tmp_path / "home")
    folder = tmp_path / "home" / LESSON
    (folder / "only_mine.py").write_text("def q(y): return sum((v - sum(y) / len(y)) ** 2 for v in y)")
    (folder / "mine.txt").write_text("3 5 8")
    return folder
