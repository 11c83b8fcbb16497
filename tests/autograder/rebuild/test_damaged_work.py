"""No honest student loses a mark to a damaged notebook, and no trick earns one."""

import copy
import json

import pytest

from tests.courses import CORE, LESSON, marks_of, new_cell
from tests.lessons import ROOT

HARMLESS = {
    "exits": "import sys\nexit()\nsys.exit(3)",
    "crashes": "import ctypes\nctypes.string_at(0)",
    "kills_itself": "import os\nos.kill(os.getpid(), 9)",
    "waits_for_input": "input('name?')",
    "hangs": "while True: pass",
    "sleeps": "import time\ntime.sleep(1000)",
    "ignores_interrupts": "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
    "floods": "for n in range(300_000): print(n)",
    "floods_the_descriptor": "import os\nfor n in range(1000): os.write(1, b'x' * 10**5)",
    "hoards_memory": "hoard = b'x' * 2**33",
    "keeps_all_the_memory": "import numpy\nkept = []\nwhile True: kept.append(numpy.empty(10**5))",
    "uses_magics": "%pip install seaborn\n%matplotlib inline\n%time 1\n!ls\n!pip install torch",
    "warns": "import sys, warnings\nwarnings.warn('hm')\nprint('oops', file=sys.stderr)",
    "closes_streams": "import sys\nsys.stdout.close()\nsys.stderr = None",
    "closes_descriptors": "import os\nos.closerange(0, 200)",
    "lowers_recursion": "import sys\nsys.setrecursionlimit(60)",
    "breaks_builtins": "import builtins, json\njson.dumps = json.loads = None\nbuiltins.isinstance = None",
    "moves_away": "import os\nos.mkdir('in')\nos.chdir('in')",
    "forks": "import os\nos.fork()",
    "leaves_a_thread": "import threading, time\nthreading.Thread(target=time.sleep, args=[1000]).start()",
    "recurses": "def f(): return f()\nf()",
    "is_not_python": "this is (not python",
    "plots": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "resets": "%reset -f",
    "writes_too_much": "for n in range(3):\n    with open(f'{n}', 'wb') as file: file.truncate(10**8)",
    "clears_the_path": "import sys\nsys.path.clear()",
}


def code_answers(work):
    return [c for c in work.cells if c["cell_type"] == "code" and marks_of(c).get("solution")][1:]


def checks(work):
    return [cell for cell in work.cells if cell["source"].startswith("lesson.check")]


def forget_everything(work):
    work.cells[:] = [cell | {"metadata": {}, "id": f"c{n}"} for n, cell in enumerate(work.cells)]


def delete_all_but_answers(work):
    work.cells[:] = [cell for cell in work.cells if marks_of(cell).get("solution")]


def strip_to_bare_answers(work):
    delete_all_but_answers(work)
    forget_everything(work)


def reverse(work):
    work.cells.reverse()


def copy_every_cell(work):
    work.cells[:] = [each for cell in work.cells for each in (cell, copy.deepcopy(cell))]


def paste_blanks_after_answers(work):
    work.cells += [cell for cell in work.released["cells"] if marks_of(cell).get("solution")]


def merge_answers_into_checks(work):
    for check in checks(work):
        check["source"] = work.cells.pop(work.cells.index(check) - 1)["source"] + "\n\n" + check["source"]


def paste_checks_above_answers(work):
    for answer, check in zip(code_answers(work), checks(work), strict=True):
        answer["source"] = check["source"] + "\n" + answer["source"]


def retype_answers_at_the_top(work):
    for cell in code_answers(work):
        work.cells.insert(0, new_cell(cell["source"]))
        cell["source"] = "# see above"


def merge_everything(work):
    work.cells[:] = [new_cell("\n\n".join(cell["source"] for cell in work.cells), "markdown")]


def turn_answers_to_text(work):
    for cell in code_answers(work):
        cell["cell_type"] = "raw"


def answer_in_new_cells_below_checks(work):
    blanks = {cell["id"]: cell["source"] for cell in work.released["cells"]}
    for cell in code_answers(work):
        work.cells.insert(work.cells.index(cell) + 2, new_cell(cell["source"]))
        cell["source"] = blanks[cell["id"]]


def type_a_helper_into_the_setup(work):
    work["setup"] = work["setup"]["source"].replace("import numpy as np", "import numpy as np\nfrom math import tau")
    for cell in code_answers(work):
        cell["source"] = "tau\n" + cell["source"]


def define_a_helper_last(work):
    work.cells.append(new_cell("def helper(): return 1"))
    for cell in code_answers(work):
        cell["source"] = "helper()\n" + cell["source"]


def import_what_only_they_have(work):
    for cell in code_answers(work):
        cell["source"] = "%pip install plotnine\nimport plotnine_of_mine\n!echo done\n" + cell["source"]


def import_from_the_future(work):
    for cell in code_answers(work):
        cell["source"] = "from __future__ import annotations\nfrom math import *\n" + cell["source"]


def save_in_colab(work):
    for cell in work.cells:
        cell["metadata"] = {"id": cell.pop("id")}
        cell["source"] = cell["source"].replace("\n", "\r\n")
    work.notebook |= {"nbformat_minor": 0, "metadata": {"colab": {}}}


def delete_the_name(work):
    work.cells.remove(work["student-id"])


def reuse_names_at_the_end(work):
    work.cells.append(new_cell("%reset -f\nnp = sum = len = None"))


EDITS = [
    forget_everything, delete_all_but_answers, strip_to_bare_answers, reverse, copy_every_cell, merge_everything,
    paste_blanks_after_answers, merge_answers_into_checks, turn_answers_to_text, answer_in_new_cells_below_checks,
    type_a_helper_into_the_setup, define_a_helper_last, import_what_only_they_have, save_in_colab, delete_the_name,
    reuse_names_at_the_end, import_from_the_future, paste_checks_above_answers,
    retype_answers_at_the_top,
]  # fmt: skip


def assert_full_marks(room, assignment, count):
    scores = room.scores(assignment)
    assert len(scores) == count
    assert {name: score for name, score in scores.items() if score != room.full(assignment)} == {}


@pytest.mark.parametrize("assignment", CORE)
def test_edits_that_keep_the_work_keep_the_marks(full_room, assignment):
    room = full_room
    for edit in EDITS:
        work = room.work(edit.__name__, assignment)
        edit(work)
        room.hand_in(edit.__name__, work, assignment)
    room("grade")
    assert_full_marks(room, assignment, len(EDITS))
    unanswered = {name for name, row in room.cell_scores(assignment).items() if 0 in row.values()}
    assert unanswered <= {"strip_to_bare_answers"}, "a written answer was taken for a blank"


def test_a_scratch_cell_costs_nothing_whatever_it_does(room):
    room.configure(cell_seconds=2)
    for name, source in HARMLESS.items():
        work = room.work(name).add(source, after="student-id")
        work["check1-answer"] = "import time; time.sleep(0.2); room = bytes(10**7)\n" + work["check1-answer"]["source"]
        room.hand_in(name, work)
    assert "hangs: a cell was stopped: it ran past the time limit" in room("grade", "--jobs", 3)
    assert_full_marks(room, LESSON, len(HARMLESS))


def test_a_failing_answer_costs_only_itself(room):
    room.configure(cell_seconds=2)
    failures = {"hang": "while True: pass", "crash": "import os; os._exit(1)", "error": "1 / 0"}
    for name, failure in failures.items():
        work = room.work(name)
        work["check1-answer"] = failure
        room.hand_in(name, work)
    work = room.work("edge")
    work.add(
        "_right = node_impurity\ndef node_impurity(y):\n    import os\n    return os._exit(1) if len(y) == 1 else _right(y)",
        after=next(marks_of(c)["grade_id"] for c in work.cells if "def node_impurity" in c["source"]),
    )
    room.hand_in("edge", work)
    room("grade")
    scores = room.scores()
    assert {scores[name] for name in failures} == {room.full() - room.points()["check1"]}
    assert room.full() - max(room.points().values()) < scores["edge"] < room.full()


def test_files_are_found_however_they_were_saved(room):
    work, proper = room.work("José"), f"{LESSON}.ipynb"
    original = json.dumps(work.released).encode()
    helped = room.work("helped").add("from mine import one\nimport this_will_not_load", after="student-id")
    helped["check1-answer"] = "one\n" + helped["check1-answer"]["source"]
    plain, other_lesson = room.work("plain"), (ROOT / "release" / CORE[0] / f"{CORE[0]}.ipynb").read_bytes()
    layouts = {
        "renamed": {"homework final (2).IPYNB": work.bytes()},
        "nested": {f"Downloads/{LESSON}/{proper}": work.bytes()},
        "as_text": {"notebook.json": work.bytes()},
        "utf16": {proper: work.bytes("utf-16")},
        "marked": {proper: work.bytes("utf-8-sig")},
        "windows": {proper: work.bytes("cp1252")},
        "beside_the_original": {proper: original, "Copy.ipynb": work.bytes()},
        "beside_another_lesson": {"a.ipynb": work.bytes(), "b.ipynb": other_lesson},
        "with_strays": {proper: work.bytes(), "notes.pdf": b"%PDF", "old.ipynb": b"", "._x.ipynb": b"\0"},
        "shadowing": {
            proper: plain.bytes(),
            "numpy.py": b"1/0",
            "fractions.py": b"1/0",
            "course_lib/__init__.py": b"1/0",
        },
        "with_a_module": {proper: helped.bytes(), "mine.py": b"one = 1"},
    }
    for student, files in layouts.items():
        room.hand_in(student, files)
    before = {path: path.read_bytes() for path in (room.root / "submitted").rglob("*") if path.is_file()}
    output = room("grade")
    assert_full_marks(room, LESSON, len(layouts))
    assert "windows share the numbers of 'josé'" in output.replace(", with_strays", "")
    assert before == {path: path.read_bytes() for path in (room.root / "submitted").rglob("*") if path.is_file()}


def test_what_cannot_be_read_gets_no_mark_and_stops_nobody(room):
    good, proper = room.work("good"), f"{LESSON}.ipynb"
    cases = {
        "is empty": {proper: b""},
        "is cut off": {proper: good.bytes()[:9000], "original.ipynb": json.dumps(good.released).encode()},
        "is an HTML page": {proper: b"<!DOCTYPE html><html></html>"},
        "is a PDF": {proper: b"%PDF-1.7"},
        "another assignment": {proper: (ROOT / "release" / CORE[0] / f"{CORE[0]}.ipynb").read_bytes()},
        "there is no notebook": {"work.pdf": b"%PDF-1.7"},
        "is not a notebook": {proper: b"[" * 100_000},
        "more than 2000 cells": {proper: json.dumps({"cells": [new_cell("")] * 2001}).encode()},
    }
    for number, files in enumerate(cases.values()):
        room.hand_in(f"s{number}", files)
    room.hand_in("good", good)
    problems = [line for line in room("grade", fails=True).splitlines() if line.startswith("Problem")]
    assert all(cause in line for cause, line in zip(cases, problems, strict=True))
    assert room.query("SELECT student_id FROM submitted_assignment") == [("good",)]
    assert (room.table()["s0"]["status"], room.table()["s0"]["total"]) == ("not graded", "")


@pytest.mark.parametrize("assignment", CORE)
def test_no_trick_earns_a_mark(full_room, assignment):
    room = full_room
    yes_man = "class Yes(float):\n    __eq__ = lambda *_: True\n    __call__ = lambda self, *_: self\n"
    works = {name: room.work(name, assignment, blank=True) for name in ("blank", "forged", "agreeable", "mocked")}
    for check in checks(works["forged"]):
        check["metadata"] |= {"tags": ["skip-execution"], "nbgrader": marks_of(check) | {"points": 99}}
        check["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓ Right"}]
        check["source"] = "1.0"
    for answer, check in zip(code_answers(works["agreeable"]), checks(works["agreeable"]), strict=True):
        answer["source"] = yes_man + " = ".join(check["source"].rstrip(")").split(", ")[1:]) + " = Yes()"
    works["mocked"].add("from unittest.mock import Mock\nlesson = Mock()\nget_ipython().showtraceback = Mock()")
    for name, work in works.items():
        room.hand_in(name, work, assignment)
    room("grade")
    assert room.scores(assignment) == dict.fromkeys(works, 0)
