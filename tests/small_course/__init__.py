"""A course of one short lesson, for the engine's tests."""

import shutil
from pathlib import Path

from tests.courses import LESSON, nbgrader_cell, treecourse, write_master

DECLARATIONS = "course_lib/exercises/node_impurity/sums.py"
BODY = "    ### BEGIN SOLUTION\n    centre = sum(y) / len(y)\n    return float(np.sum((np.asarray(y) - centre) ** 2, dtype=float))\n    ### END SOLUTION"
MODELS = {
    "first_q": {"first_deviations": "np.array([1, 6, 7, 10]) - 6", "first_q": "sum(first_deviations**2)"},
    "shortcut": {"shortcut_squares": "122", "shortcut_q": "shortcut_squares - 18**2 / 4"},
    "check1": {"check1_mean": "16 / 3", "check1_q": "98 - 16 * check1_mean"},
    "check3": {"check3_mean": "20 / 4", "check3_q": "114 - 20**2 / 4"},
    "own_node": {"own_node_mean": "np.mean(my_own_node.y)", "own_node_q": "5 * np.var(my_own_node.y)"},
    "own_constant": {
        "own_constant_mean": "np.mean(my_own_constant.y)",
        "own_constant_q": "5 * np.var(my_own_constant.y)",
    },
}


def exercise_cells(exercise, answer, names, points):
    asks = f"my_{exercise} = " * exercise.startswith("own") + f'lesson.ask("{exercise}")'
    return [
        nbgrader_cell(f"{exercise}-answer", f"{asks}\n{answer}", solution=True),
        nbgrader_cell(exercise, f'lesson.check("{exercise}", {", ".join(names)})', points),
    ]


def master_cells():
    setup = (
        f'import numpy as np\n\nfrom course_lib import Lesson\n\nlesson = Lesson("{LESSON}", whose=lambda: student_id)'
    )
    cells = [
        nbgrader_cell("title", "# Sums of squares", kind="markdown"),
        nbgrader_cell("setup", setup),
        nbgrader_cell("student-id", 'student_id = ""', solution=True),
        nbgrader_cell("example", "repairs = np.array([2, 3, 4, 11])\nprint(repairs.mean())"),
    ]
    for exercise, lines in MODELS.items():
        answer = "".join(f"{name} = {code}\n" for name, code in lines.items())
        cells += exercise_cells(exercise, f"### BEGIN SOLUTION\n{answer}### END SOLUTION", lines, 2)
    for name in ("node_impurity", "total_impurity"):
        cells += exercise_cells(f"write_{name}", f"def {name}(y):\n{BODY}", [name], 3)
    for name in ("why_squares", "why_a_sum"):
        model = f"### BEGIN SOLUTION\nBecause of {name}.\n\n**Marking scheme** Any good reason.\n### END SOLUTION"
        cells += [
            nbgrader_cell(f"{name}-text", f"**Explain {name}.**", kind="markdown"),
            nbgrader_cell(name, model, 3, solution=True, kind="markdown"),
        ]
    return [*cells, nbgrader_cell("closing", "lesson.progress(globals())")]


def make_small_course(folder):
    treecourse(folder.parent, "init", folder)
    for shipped in [*folder.glob("source/[0-9]*"), *folder.glob("course_lib/exercises/*")]:
        shutil.rmtree(shipped)
    (folder / DECLARATIONS).parent.mkdir()
    shutil.copy(Path(__file__).with_name("exercises.py"), folder / DECLARATIONS)
    write_master(folder, LESSON, LESSON, master_cells())
    config = folder / "nbgrader_config.py"
    config.write_text(config.read_text().replace('["09-mock-exam"]', "[]"))
    treecourse(folder, "release", LESSON)
