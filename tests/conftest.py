import compileall
import os
import shutil
import sys
import sysconfig

import pytest
from course_lib.exercises.authoring.catalogue import prefer_course
from filelock import FileLock
from hypothesis import settings

import course_lib.exercises
from tests.courses import LESSON, Classroom, treecourse
from tests.lessons import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[threads] = "1"

# The many processes that the tests start may not write bytecode, and would each compile the packages afresh.
for package in ("autograder", "course_lib"):
    compileall.compile_dir(ROOT / package, quiet=1)

collect_ignore = [] if sys.platform == "linux" else ["autograder"]


@pytest.fixture(autouse=True)
def installed_declarations():
    """A command that ran in this process leaves it looking at its own course's declarations."""
    if course_lib.exercises.__path__ != [str(ROOT / "course_lib/exercises")]:
        prefer_course(ROOT)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Every assignment, released once for all the test processes. Read it, but do not change it."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "cours à moi"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            treecourse(folder.parent, "init", folder)
            treecourse(folder, "release")
    return folder


@pytest.fixture
def home(released, tmp_path):
    """A student's own machine, with the handout unpacked, and a library and a file that the grader lacks."""
    shutil.unpack_archive(released / "handouts" / f"{LESSON}.zip", tmp_path / "home")
    folder = tmp_path / "home" / LESSON
    (folder / "only_mine.py").write_text("def q(y): return sum((v - sum(y) / len(y)) ** 2 for v in y)")
    (folder / "mine.txt").write_text("3 5 8")
    return folder


@pytest.fixture
def room(released, tmp_path):
    """A course of one's own, with every assignment released and nothing handed in."""
    folder = tmp_path / "cours à moi"
    shutil.copytree(released, folder, ignore=shutil.ignore_patterns("handouts", "keys"))
    return Classroom(folder)
