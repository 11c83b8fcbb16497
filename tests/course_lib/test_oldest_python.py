"""The students' half on Python 3.10, which `TREE_COURSE_PYTHON_3_10` names, with the lessons' libraries in it."""

import os
import sys

import pytest

from tests.courses import LESSON, Work, run
from tests.lessons import ASSIGNMENTS

PYTHON = os.environ.get("TREE_COURSE_PYTHON_3_10")
IMPORT_EVERYTHING = """
import importlib, pkgutil, sys, course_lib
assert sys.version_info[:2] == (3, 10)
for module in pkgutil.walk_packages(course_lib.__path__, "course_lib."):
    importlib.import_module(module.name)
"""


@pytest.mark.skipif(not PYTHON, reason="TREE_COURSE_PYTHON_3_10 is not set")
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_worked_handout_runs_and_passes_its_checks(released, assignment, tmp_path):
    code = [cell["source"] for cell in Work(released, assignment, "ada").cells if cell["cell_type"] == "code"]
    no_figures = "import course_lib.figures.canvas as canvas; canvas.being_graded = lambda: True"
    script = tmp_path / "worked.py"
    script.write_text("\n".join([IMPORT_EVERYTHING, no_figures * (assignment != LESSON), *code]), "utf-8")
    folder = released / "release" / assignment
    environment = os.environ | {"TREE_COURSE_STRICT": "1", "PYTHONPATH": str(folder)}
    assert "Where you are" in run(tmp_path, PYTHON, "-B", "-Xutf8", script, env=environment, encoding="utf-8")


def test_an_older_python_is_told_what_the_lessons_need(home):
    pretend = "import sys; sys.version_info = (3, 9, 0); import course_lib"
    assert "These lessons need Python 3.10 or newer" in run(home, sys.executable, "-c", pretend, fails=True)
