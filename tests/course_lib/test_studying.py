"""Hints, solutions, progress and practice, as a notebook calls for them."""

import json
import re
import sys

import numpy as np
import pytest

import course_lib.lesson
from course_lib import Lesson, Practice
from tests.courses import LESSON, Work, run, treecourse
from tests.lessons import ROOT


@pytest.fixture
def shown(monkeypatch):
    messages = []
    monkeypatch.setattr("IPython.display.display", lambda data, **options: messages.append(data["text/markdown"]))
    return messages


@pytest.fixture
def key_of(released, monkeypatch):
    """Puts a released key where `Lesson` and `Practice` look for it."""

    def load(assignment):
        return json.loads((released / "release" / assignment / f"course_lib/keys/{assignment}.json").read_bytes())

    monkeypatch.setattr("course_lib.lesson.released_key", load)
    course_lib.lesson._last_checks.clear()
    return load


def test_a_name_chooses_the_numbers(key_of, shown):
    def numbers(name):
        return vars(Lesson(LESSON, whose=lambda: name).ask("own_node"))

    assert numbers(" ADA ") == numbers("ada")
    assert len({str(numbers(f"student{n}")) for n in range(40)}) > 15
    numbers("")
    assert "Your name is missing" in shown[-1] and not re.search(r"\d", shown[-1])


def test_hints_come_one_at_a_time_and_a_class_gets_no_solutions(key_of, shown):
    lesson = Lesson(LESSON)
    lesson.hint("check1")
    lesson.hint("check1")
    lesson.solution("check1")
    assert shown[1].startswith("**Hint 1") and shown[2].startswith("**Hint 2") and "no worked solutions" in shown[3]


def test_progress_promises_nothing_for_a_function(key_of, shown):
    right = {"check1_mean": 16 / 3, "check1_q": 38 / 3, "check3_q": 1}
    Lesson(LESSON).progress(right | {"node_impurity": lambda y: sum((v - sum(y) / len(y)) ** 2 for v in y)})
    assert "✓ Right | 2 |" in shown[-1] and "✗ Wrong | 1 | `check3`" in shown[-1]
    assert f"**{key_of(LESSON)['points']['check1']:g} of the" in shown[-1]
    assert "inputs that you have not seen" in shown[-1] and "instructor" in shown[-1]


def test_the_practice_bank_is_large_and_on_nobodys_numbers(key_of, released):
    sheets = key_of("practice")["sheets"].values()
    problems = [json.dumps(variant["given"]) for sheet in sheets for variant in sheet["variants"]]
    stores = [json.loads(path.read_bytes())["contents"] for path in released.glob(".treecourse/numbers/*.json")]
    graded = {json.dumps(data) for store in stores for variants in store.values() for data in variants}
    assert len(sheets) >= 25 and len(set(problems)) >= 1000
    assert graded and graded.isdisjoint(problems)


def test_practice_remembers_what_went_wrong_until_it_is_mended(key_of, shown, tmp_path):
    def answer(practice, y, slip=0):
        mean = sum(y) / len(y)
        practice.answer(mean, sum((value - mean) ** 2 for value in y) + slip)

    progress = tmp_path / "progress.json"
    first = Practice(progress)
    y = first.new("02-node-impurity/own_node").y
    answer(first, y, slip=1000)
    answer(first, y)
    first.solution()
    assert "Wrong" in shown[-3] and "Wrong" not in shown[-2] and "Worked solution" in shown[-1]

    after_a_restart = Practice(progress)
    for _ in range(2):
        answer(after_a_restart, after_a_restart.weak_spot().y)
    assert after_a_restart.weak_spot() is None
    after_a_restart.topics()
    assert "2 of 3 | ✓ secure" in shown[-1] and "**02-node-impurity**: 1 of" in shown[-1]


def test_an_answer_to_the_problem_before_is_not_marked_against_the_open_one(key_of, shown, tmp_path):
    practice = Practice(tmp_path / "progress.json")
    first = practice.new("02-node-impurity/own_node").y
    practice.new("02-node-impurity/own_constant")
    Practice(tmp_path / "progress.json").answer(np.mean(first), np.var(first) * len(first))
    assert "right for the problem before" in shown[-1] and "own_constant" in shown[-1]
    assert practice.weak_spot() is None


def test_learn_gives_all_that_a_class_gets_and_never_overwrites(tmp_path):
    copy = tmp_path / "my-lessons"
    for name in ("practice", "08-insurance-capstone", "01-tree-structure"):
        (copy / name).mkdir(parents=True)
        (copy / name / f"{name}.ipynb").write_text("my work")
    treecourse(tmp_path, "learn", "--no-lab")
    assert (copy / "01-tree-structure/01-tree-structure.ipynb").read_text() == "my work"
    assert "lesson.check" in (copy / "offered/01-tree-structure/01-tree-structure.ipynb").read_text("utf-8")
    assert "(0 added" in treecourse(copy / LESSON, "learn", "--no-lab") and not list(copy.rglob("my-lessons"))
    script = f"from course_lib import Lesson; Lesson({LESSON!r}).solution('check1')"
    assert "38/3" in run(copy / LESSON, sys.executable, "-Xutf8", "-c", script, encoding="utf-8")

    script = """
import numpy as np
from course_lib import Lesson
Lesson("02-node-impurity").check("write_node_impurity", lambda y: np.sum((y - y.mean()) ** 2) * (len(y) < 5))"""
    assert "Among the hidden inputs, it fails" in run(
        copy / LESSON, sys.executable, "-Xutf8", "-c", script, encoding="utf-8"
    )
    assert "**Marking scheme**" in (copy / LESSON / f"{LESSON}.ipynb").read_text("utf-8")

    script = """
from course_lib import Lesson
exam = Lesson("09-mock-exam")
for letter in "ABCDE":
    exam.check("e02", letter)
    exam.progress({})"""
    table = run(copy / "09-mock-exam", sys.executable, "-Xutf8", "-c", script, encoding="utf-8")
    rows = set(re.findall(r"`e02` \| [^|]+ \| [^|]+ \| Section \d of 02-node-impurity, then `practice.new", table))
    assert len(rows) == 4

    capstone = copy / "offered/08-insurance-capstone"
    code = [
        c["source"]
        for c in Work(ROOT, capstone.name, "ada").cells
        if c["cell_type"] == "code" and "figures." not in c["source"].partition("\n")[0]
    ]
    output = run(capstone, sys.executable, "-Xutf8", "-c", "\n".join(code), encoding="utf-8")
    assert re.search(r"On held-out rows its R² is 0\.1\d\d", output) and "have not seen" not in output
