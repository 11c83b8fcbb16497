"""Feedback, the report, and what a simulated class gives them."""

import json
import os

from bs4 import BeautifulSoup

from tests.courses import LESSON, read_csv, run, treecourse
from tests.lessons import ROOT

ATTACK = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def test_feedback_names_the_mistake_and_holds_solutions_only_on_request(room):
    work = room.work("ada")
    work["check1-answer"] = "check1_mean = '16/3'\ncheck1_q = 6.33"
    room.hand_in("ada", work)
    room("grade")
    room.mark_written(1, "Say why.")
    room("feedback")
    page = room.feedback("ada")
    assert "dividing by n - 1" in page and "Say why." in page
    assert "Worked solution" not in page and "38/3" not in page
    room("feedback", "--solutions")
    assert "38/3" in room.feedback("ada") and "Marking scheme" not in room.feedback("ada")


def test_a_hidden_input_cannot_be_carried_into_feedback(room):
    work = room.work("spy")
    cell = next(cell for cell in work.cells if "def node_impurity" in cell["source"])
    cell["source"] = "seen = []\ndef node_impurity(y):\n    seen.append(y)\n    raise ValueError(f'call {len(seen)}.')"
    work.cells.append(work.cells.pop(work.place("check1-answer")) | {"source": "check1_mean = check1_q = seen"})
    room.hand_in("spy", work)
    room("grade")
    room("feedback")
    sheets = json.loads((room.root / f".treecourse/blueprints/{LESSON}.json").read_bytes())["contents"]["sheets"]
    (function,) = [sheet["function"] for sheet in sheets.values() if sheet["parts"][0]["name"] == "node_impurity"]
    page = room.feedback("spy")
    assert all(case["kind"] in page for case in function["hidden"])
    shown = [number for number in range(1, 99) if f"call {number}." in page]
    assert len(shown) == 1 and shown[0] <= len(function["examples"])


def test_what_students_write_stays_text(room):
    for student in ("=cmd", "twin"):
        work = room.work(ATTACK).add(f"from IPython.display import HTML\nHTML({ATTACK!r})")
        work["check1-answer"] = f"check1_mean = {'`' + ATTACK!r}\nraise ValueError({ATTACK!r})"
        work.written()[0]["source"] = "=HYPERLINK(1) " + ATTACK
        room.hand_in(student, work)
    for command in ("grade", "feedback", "report"):
        room(command)
    for page in (room.feedback("=cmd"), (room.root / f"reports/{LESSON}.html").read_text("utf-8")):
        soup = BeautifulSoup(page, "html.parser")
        assert "alert(1)" in soup.text and not soup.select("script, img, link")
    notebook = json.loads((room.root / "autograded/=cmd" / LESSON / f"{LESSON}.ipynb").read_bytes())
    assert not any("<script" in cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    assert "text/html" not in json.dumps(notebook)
    assert "'=cmd" in room.table()
    room("marking", LESSON)
    answers = [row["answer"] for sheet in room.root.glob("marking/*/*.csv") for row in read_csv(sheet)]
    assert "'=HYPERLINK(1) " + ATTACK in answers


def test_the_report_counts_mistakes_and_lists_what_needs_a_person(room):
    for student, q in {"a": "38/9", "b": "4.22", "c": "38/3", "d": "19/3"}.items():
        work = room.work("same" if student in "ab" else student)
        work["check1-answer"] = f"check1_mean, check1_q = 16 / 3, {q}"
        room.hand_in(student, work)
    room.hand_in("e", {"work.ipynb": b""})
    room("grade", fails=True)
    room("report")
    soup = BeautifulSoup((room.root / f"reports/{LESSON}.html").read_bytes(), "html.parser")
    rows = [[cell.text.strip() for cell in row.select("td")] for row in soup.select("tr")]
    assert "Divide by n: 2 of 4 students" in soup.text and "dividing by n gives" in soup.text
    assert next(row[1:] for row in rows if row and row[0].endswith("check1")) == ["62%", "", "3", "0", "0"]
    assert "a, b share the numbers of 'same'" in soup.text and "e: work.ipynb is empty" in soup.text


def test_a_simulated_class_is_seeded_and_never_mixed_with_a_real_one(room):
    def submitted():
        return {path: path.read_bytes() for path in room.root.glob("submitted/*/*/*")}

    room("simulate", LESSON, "--students", 4)
    first = submitted()
    room("simulate", LESSON, "--students", 4)
    assert submitted() == first and len(set(first.values())) == 4
    room.hand_in("ada", room.work("ada"))
    room("grade")
    assert list(room.table()) == ["ada"]
    assert "has real submissions" in room("simulate", LESSON, fails=True)
    room("simulate", LESSON, "--students", 0)
    assert list(room.scores()) == ["ada"]


def test_names_with_accents_survive_an_ascii_locale(room):
    for student in ("josé", os.fsdecode(b"ren\xe9")):
        room.hand_in(student, room.work("José"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONPATH": str(ROOT)}
    half = room.work("zoë").bytes().replace(b"Because", rb"\ud83d").replace(b"16 / 3", rb"'\\udc00'")
    room.hand_in("zoë", {"è.ipynb": half})
    assert "not valid text" in run(room.root, "treecourse", "grade", env=ascii_only, fails=True)
    run(room.root, "treecourse", "feedback", env=ascii_only)
    assert room.scores() == {"josé": room.full(), "zoë": room.full() - 2} and "josé" in room.feedback("josé")


def test_the_demo_ends_with_the_report(tmp_path):
    output = treecourse(tmp_path, "demo")
    assert output.count("30 graded") == 2 and "report is" in output.splitlines()[-1]
    assert (
        output.count("signs of copying, for you to judge") == 2
        and (tmp_path / "tree-course-demo/reports/term.html").exists()
    )
    assert len(list(tmp_path.glob("tree-course-demo/feedback/*/*/*.html"))) == 60
