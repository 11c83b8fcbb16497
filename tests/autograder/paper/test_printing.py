"""From a master to paper, and from paper to marks. The answers are worked from the text of the PDFs."""

import re

import numpy as np
import pypdfium2
import pytest

from autograder.typeset.documents import Document, markdown
from autograder.typeset.pdf import typeset
from course_lib.answers import Given
from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.declaration import is_drawn, written
from course_lib.exercises.authoring.variants import draw_variants
from tests.courses import LESSON, nbgrader_cell, read_cells, write_csv
from tests.lessons import ASSIGNMENTS, ROOT, declarations

MARKUP = '#panic("x") #import "@preview/a:1.0.0" ] `` @ref <label> // \\'


def text_of(path):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).split())


@pytest.fixture
def quiz(room):
    room("compose", "quiz", *(f"{LESSON}/{name}" for name in ("own_node", "own_constant", "check3")), "--exam")
    room("print", "quiz", "--versions", 3)
    return room.root / "printed/quiz"


def worked(quiz, student, version):
    """A row of the answers sheet, from someone who gets everything right."""
    lists = re.findall(r"Find the mean and Q of ([\d, ]+)\.", text_of(quiz / f"version-{version:02}.pdf"))
    values = [value for text in lists for y in [eval(text)] for value in (np.mean(y), np.var(y) * len(y))]
    blank = dict.fromkeys((quiz / "answers.csv").read_text("utf-8-sig").splitlines()[0].split(","), "")
    return blank | {"student": student, "version": version} | {f"box {n + 1}": f"{v:.4g}" for n, v in enumerate(values)}


def test_versions_differ_and_the_same_command_gives_the_same_papers(room, quiz):
    files = {path: path.read_bytes() for path in quiz.rglob("*.*")}
    papers = [text_of(quiz / f"version-0{number}.pdf") for number in (1, 2, 3)]
    assert len({each for paper in papers for each in re.findall(r"Q of ([\d, ]+)\.", paper)}) == 3 * 2 + 1
    assert all(words in papers[1] for words in ("Name", "Version 2", "2 points", "Page 1 of", "Box 6"))
    assert not any(words in papers[1] for words in ("Solution", "dividing"))
    key = text_of(quiz / "keys/key-02.pdf")
    assert all(words in key for words in ("Solution", "What it means", "dividing by n - 1"))
    room("print", "quiz", "--versions", 3)
    assert {path: path.read_bytes() for path in quiz.rglob("*.*")} == files
    room("print", "quiz", "--versions", 1, "--paper", "letter")
    assert [pypdfium2.PdfDocument(path)[0].get_size() for path in quiz.glob("version-*")] == [(612, 792)]


def test_typed_answers_are_graded_diagnosed_and_exported_and_doubts_are_never_marked(room, quiz):
    rows = [worked(quiz, student, version) for student, version in zip("abcdef", [1, 2, 3, 1, 2, 3], strict=True)]
    rows[1]["box 2"] = float(rows[1]["box 2"]) / (4 if rows[1]["box 2"] == "14" else 5)
    rows[2]["box 3"] = "4-Mar"
    rows[3]["version"] = "7"
    rows[4] |= {"version": "Version 2", "box 1": rows[4]["box 1"].replace(".", ","), "box 6": ""}
    rows[5] = dict.fromkeys(rows[5], "") | {"student": "absent"}
    write_csv(quiz / "answers.csv", rows, delimiter=";")
    output = room("collect", "quiz", quiz / "answers.csv", fails=True)
    assert "row 4, column box 3: '4-Mar' cannot be read" in output and "row 5, column version" in output
    assert "share the numbers" not in room("grade", "quiz")
    table = room.table("quiz")
    assert {s: (row["status"], row["total"]) for s, row in table.items()} == {
        "a": ("marked", "6"), "b": ("marked", "5"), "c": ("not yet marked", "4"), "e": ("marked", "5"),
    }  # fmt: skip
    room("feedback", "quiz")
    assert "dividing by n gives" in room.feedback("b", "quiz") and "Divide by n: 1 of 4" in room.report("quiz")

    typed = (quiz / "answers.csv").read_bytes()
    room("print", "quiz", "--versions", 3)
    assert (quiz / "answers.csv").read_bytes() == typed
    write_csv(quiz / "again.csv", [rows[2] | {"box 3": 0}, rows[0], rows[0] | {"box 1": 1}])
    assert "a is also in row 4, so neither is filed" in room("collect", "quiz", quiz / "again.csv", fails=True)
    room("grade", "quiz")
    assert [room.table("quiz")[student]["status"] for student in "ac"] == ["marked"] * 2


def test_what_cannot_be_typed_goes_to_a_marker(room):
    room("print", LESSON, "--versions", 1)
    sheet = room.root / "printed" / LESSON / "answers.csv"
    headings = sheet.read_text("utf-8-sig").splitlines()[0].split(",")
    write_csv(sheet, [dict.fromkeys(headings, "") | {"student": "ada", "version": 1}])
    room("collect", LESSON, sheet)
    room("grade")
    assert len(room.mark_written(3)) == 4 and room.table()["ada"]["total"] == "12"


def test_papers_of_an_earlier_edition_keep_their_own_boxes(room, quiz):
    row = worked(quiz, "ada", 2)
    with room.master("quiz") as master:
        master.cells[:] = [cell for cell in master.cells if not cell["id"].startswith("own_node")]
    assert "The questions have changed" in room("print", "quiz", "--versions", 3)
    write_csv(quiz / "typed.csv", [{name: value for name, value in row.items() if "edition" not in name}])
    assert "does not name one of quiz's editions" in room("collect", "quiz", quiz / "typed.csv", fails=True)
    write_csv(quiz / "typed.csv", [row])
    room("collect", "quiz", quiz / "typed.csv")
    room("grade", "quiz")
    assert room.scores("quiz") == {"ada": 4}


def test_a_lesson_prints_with_its_figures_and_solutions_on_nobodys_numbers(full_room, released):
    room, folder = full_room, full_room.root / "printed" / LESSON
    room("print", LESSON, "--solutions")
    lesson, solutions = (text_of(folder / f"{LESSON}{end}.pdf") for end in ("", "-solutions"))
    assert "Why measure variation within a node?" in lesson and "Marking scheme" not in lesson
    assert "Marking scheme" in solutions and "38/3" in solutions and "\\sum" not in lesson + solutions
    figures = [path.suffix for path in (folder / "figures").iterdir()]
    assert figures.count(".svg") == figures.count(".png") >= 8
    y = re.findall(r"terminal node holds the responses ([\d, ]+)\.", lesson)[-1]
    assert y in solutions and y.replace(" ", "") not in (released / f".treecourse/numbers/{LESSON}.json").read_text()


def test_peoples_text_stays_text_in_the_typesetter(room):
    with room.master() as master:
        master.cells.append(
            nbgrader_cell("aside", f"{MARKUP}\n\n```{{=typst}}\n#panic()\n```\n![a](http://x/y.png)", kind="markdown")
        )
    room("print", LESSON)
    assert "#panic(“x”) #import “@preview/a:1.0.0”" in text_of(room.root / "printed" / LESSON / f"{LESSON}.pdf")

    work = room.work("ada")
    work["why_squares"], work["check1-answer"] = MARKUP, f"check1_mean = {MARKUP!r}"
    room.hand_in("ada", work)
    room("grade")
    room.mark_written(1, MARKUP)
    room("feedback", "--pdf")
    pdf = room.root / "feedback/ada" / LESSON / f"{LESSON}-feedback.pdf"
    assert text_of(pdf).count('#panic("x")') == 5
    room("feedback")
    assert not pdf.exists()


def test_every_text_and_formula_of_the_course_can_be_typeset():
    documents = []
    for name in ASSIGNMENTS:
        cells = read_cells(ROOT / "source" / name / f"{name}.ipynb")["cells"]
        texts = [cell["source"] for cell in cells if cell["cell_type"] == "markdown"]
        for exercise in declarations(name):
            drawn = draw_variants(exercise, "paper", 1) if is_drawn(exercise) else None
            given = given_from(drawn[0]) if drawn else Given(**getattr(exercise, "data", {}))
            texts += [written(exercise.question, given), written(exercise.solution, given)]
            texts += [mistake.message for part in getattr(exercise, "parts", []) for mistake in part.mistakes]
        documents.append(Document(name, name, list(map(markdown, dict.fromkeys(texts)))))
    for name, pdf in zip(ASSIGNMENTS, typeset(documents), strict=True):
        assert not re.findall(r".{0,30}\\[a-zA-Z]{3}.{0,30}", text_of(pdf)), name  # what pandoc cannot read stays LaTeX
