"""A course's own exercises, figures and answer forms, and exercises that one assignment borrows from another."""

import pytest

from tests.courses import LESSON, nbgrader_cell, read_cells, run_in_kernel, write_master
from tests.small_course import DECLARATIONS

FORM = """
from dataclasses import dataclass
from course_lib.answers import Form

@dataclass(frozen=True)
class Unordered(Form):
    def how(self): return "a list, in any order"
    def read(self, answer, given): return sorted(answer)
"""
FIGURE = """
from course_lib.figures.canvas import figure, panels

@figure
def dots(y):
    '''The responses as dots.'''
    picture, axes = panels()
    axes.plot(y, "o")
    return picture
"""
EXERCISE = """
from course_lib.answers.unordered import Unordered
from course_lib.exercises.authoring import exercise

@exercise("The ends", data={"y": [4, 1, 9]})
def ends(ask, y):
    ask.question("Give both ends.")
    ask.answer("both_ends", Unordered(), [min(y), max(y)], "Sort them.").mistake("first_and_last", [y[0], y[-1]], "Sort first.")
"""


def test_a_quiz_with_its_own_form_and_figure_and_a_borrowed_exercise(room):
    for path, source in {"answers/unordered": FORM, "figures/mine": FIGURE, "exercises/quiz/ranges": EXERCISE}.items():
        (room.root / f"course_lib/{path}.py").parent.mkdir(exist_ok=True)
        (room.root / f"course_lib/{path}.py").write_text(source)
    borrowed, solution = f"{LESSON}/own_node", "### BEGIN SOLUTION\n{}\n### END SOLUTION".format
    setup = 'import numpy as np\nfrom course_lib import Lesson\nfrom course_lib.figures.mine import dots\nlesson = Lesson("quiz", whose=lambda: student_id)\ndots([1, 2])'
    cells = [
        nbgrader_cell("setup", setup),
        nbgrader_cell("student-id", 'student_id = ""', solution=True),
        nbgrader_cell("ends-answer", 'lesson.ask("ends")\n' + solution("both_ends = [9, 1]"), solution=True),
        nbgrader_cell("ends", 'lesson.check("ends", both_ends)', 1),
        nbgrader_cell("node-answer", f'node = lesson.ask("{borrowed}")\n' + solution("own_node_mean, own_node_q = np.mean(node.y), 5 * np.var(node.y)"), solution=True),
        nbgrader_cell("node", f'lesson.check("{borrowed}", own_node_mean, own_node_q)', 2),
        nbgrader_cell("closing", "lesson.progress(globals())"),
    ]  # fmt: skip
    write_master(room.root, "quiz", "quiz", cells)
    master = run_in_kernel(read_cells(room.root / "source/quiz/quiz.ipynb"), room.root / "source/quiz")
    assert "✓ Right | 2 |" in master.cells[-1].outputs[0].data["text/markdown"]

    room("release", "quiz")
    work = room.work("ada", "quiz")
    work["ends-answer"] = "dots([3]); both_ends = [9, 4]"
    work.run(room.root / "release/quiz")
    assert "Sort first." in work.shown("ends") and "image/png" in work["setup"]["outputs"][-1]["data"]
    work["student-id"] = 'student_id = ""'
    room.hand_in("ada", work, "quiz")
    room.hand_in("ben", room.work("ben", "quiz"), "quiz")
    (room.root / "course_lib").rename(room.root / "gone")  # grading needs only what release stored
    room("grade", "quiz")
    assert room.scores("quiz") == {"ada": 2, "ben": 3}


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("n, q = len(y), q_of(y)", "n, q = len(y), 1 // (y[0] - 3)", "sums.py, line 24, exercise check1, on the data {'y': [3, 5, 8]}: ZeroDivisionError"),
        ("range(1, 99), 5", "range(1, 3), 5", "sums.py, line 16, exercise own_node: ValueError"),
        ("HINTS = (", "HINTS = ((", "sums.py, line 8: SyntaxError"),
        ('"That is the total.")\n    answer', 'f"Not {sum(y)}.")\n    answer', "must be the same on all data"),
        ('id="check3"', 'id="check1"', "two exercises of 02-node-impurity have the id check1"),
    ],
)  # fmt: skip
def test_a_fault_in_a_declaration_is_located(room, old, new, wanted):
    room.edit(DECLARATIONS, old, new)
    assert wanted in room("release", LESSON, fails=True)


def test_an_exercise_with_no_cells_is_reported(room):
    room.edit(
        DECLARATIONS,
        '@exercise("Deviations"',
        '@exercise("Spare", id="spare", data={"y": [1, 2, 4]})\n@exercise("Deviations"',
    )
    assert "spare is declared, but has no cells" in room("release", LESSON)
