"""Driving a course folder as an instructor and their students would."""

import contextlib
import copy
import csv
import io
import itertools
import json
import os
import sqlite3
import subprocess

import nbformat
from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from autograder.cli import main

LESSON = "02-node-impurity"
_NUMBERS = itertools.count()
CORE = ["01-tree-structure", LESSON]


def treecourse(folder, *arguments, fails=False):
    with contextlib.chdir(folder):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def run(folder, *command, fails=False, **options):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, check=False, **options)
    assert bool(done.returncode) == fails, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout + done.stderr


def run_in_kernel(notebook, folder, environment=None, **options):
    notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    return NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options).execute(
        env=os.environ | (environment or {})
    )


def marks_of(cell):
    return cell["metadata"].get("nbgrader", {})


def new_cell(source, kind="code"):
    cell = {"cell_type": kind, "id": f"own-{next(_NUMBERS)}", "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def read_cells(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


class Work:
    """A released notebook with the master's model answers pasted in."""

    def __init__(self, root, assignment, name, notebook=None, blank=False, edition=None):
        self.file_name = f"{notebook or assignment}.ipynb"
        self.notebook = read_cells(edition or root / "release" / assignment / self.file_name)
        self.cells = self.notebook["cells"]
        self.released = copy.deepcopy(self.notebook)
        master = read_cells(root / "source" / assignment / self.file_name)["cells"]
        models = {marks_of(cell).get("grade_id"): cell["source"] for cell in master}
        for cell in self.cells:
            if marks_of(cell).get("grade_id") == "student-id":
                cell["source"] = f"student_id = {name!r}"
            elif marks_of(cell).get("solution") and not blank:
                lines = models[marks_of(cell)["grade_id"]].partition("**Marking scheme")[0].splitlines()
                cell["source"] = "\n".join(line for line in lines if " SOLUTION" not in line and ".ask(" not in line)

    def place(self, grade_id):
        return next(place for place, cell in enumerate(self.cells) if marks_of(cell).get("grade_id") == grade_id)

    def __getitem__(self, grade_id):
        return self.cells[self.place(grade_id)]

    def __setitem__(self, grade_id, source):
        self[grade_id]["source"] = source

    def add(self, source, after="setup", kind="code"):
        self.cells.insert(self.place(after) + 1, new_cell(source, kind))
        return self

    def run(self, folder, **options):
        """Restart and Run All, on the student's own machine."""
        self.notebook = json.loads(json.dumps(run_in_kernel(self.notebook, folder, **options)))
        self.cells = self.notebook["cells"]
        return self

    def keep_only(self, *exercises):
        """A short notebook runs sooner. The grader puts the rest back."""
        wanted = (
            "setup",
            "student-id",
            *(f"{name}{end}" for name in exercises for end in ("", "-answer", "-question")),
        )
        self.cells[:] = [c for c in self.cells if c["id"] in wanted or c["source"].startswith("lesson.progress")]
        return self

    def shown(self, grade_id=None):
        """What a cell showed, or else the closing table."""
        cell = self[grade_id] if grade_id else next(c for c in self.cells if c["source"].startswith("lesson.progress"))
        return "\n".join(output.get("data", {}).get("text/markdown", "") for output in cell["outputs"])

    def written(self):
        return [cell for cell in self.cells if cell["cell_type"] == "markdown" and marks_of(cell).get("solution")]

    def bytes(self, encoding="utf-8"):
        return json.dumps(self.notebook, indent=1, ensure_ascii=False).encode(encoding, errors="replace")


class Classroom:
    def __init__(self, root):
        self.root = root

    def __call__(self, *arguments, fails=False):
        return treecourse(self.root, *arguments, fails=fails)

    def configure(self, **settings):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.writelines(f"c.TreeCourse.{name} = {value!r}\n" for name, value in settings.items())

    def edit(self, path, old, new):
        text = (self.root / path).read_text("utf-8")
        assert old in text
        (self.root / path).write_text(text.replace(old, new), "utf-8")

    def work(self, name, assignment=LESSON, **options):
        return Work(self.root, assignment, name, **options)

    def hand_in(self, student, work, assignment=LESSON):
        for name, data in (work if isinstance(work, dict) else {work.file_name: work.bytes()}).items():
            path = self.root / "submitted" / student / assignment / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def query(self, sql, *values):
        with contextlib.closing(sqlite3.connect(self.root / "gradebook.db", timeout=30)) as db, db:
            return db.execute(sql, values).fetchall()

    def cell_scores(self, assignment=LESSON):
        """Straight from nbgrader's tables: student -> grade id -> automatic score."""
        rows = self.query(
            """SELECT s.student_id, c.name, g.auto_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
               JOIN submitted_notebook n ON n.id = g.notebook_id JOIN submitted_assignment s ON s.id = n.assignment_id
               JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?""",
            assignment,
        )
        scores = {}
        for student, cell, score in rows:
            scores.setdefault(student, {})[cell] = score
        return scores

    def scores(self, assignment=LESSON):
        return {name: round(sum(filter(None, row.values())), 6) for name, row in self.cell_scores(assignment).items()}

    def points(self, assignment=LESSON):
        """Each automatically graded cell's points, from the master."""
        cells = [c for path in (self.root / "source" / assignment).glob("*.ipynb") for c in read_cells(path)["cells"]]
        return {m["grade_id"]: m["points"] for m in map(marks_of, cells) if m.get("grade") and not m["solution"]}

    def full(self, assignment=LESSON):
        return sum(self.points(assignment).values())

    @contextlib.contextmanager
    def master(self, assignment=LESSON, notebook=None):
        """Edit a master, with its cells reached as a student's are."""
        path = self.root / "source" / assignment / f"{notebook or assignment}.ipynb"
        work = Work.__new__(Work)
        work.notebook = read_cells(path)
        work.cells = work.notebook["cells"]
        yield work
        path.write_bytes(work.bytes())

    def feedback(self, student, assignment=LESSON, notebook=None):
        return (self.root / "feedback" / student / assignment / f"{notebook or assignment}.html").read_text("utf-8")

    def report(self, assignment=LESSON):
        self("report", assignment)
        return " ".join(
            BeautifulSoup((self.root / f"reports/{assignment}.html").read_bytes(), "html.parser").text.split()
        )

    def mark_by_hand(self, student, cell, **columns):
        """As Formgrader does."""
        with Gradebook(f"sqlite:///{self.root / 'gradebook.db'}") as gradebook:
            grade = gradebook.find_grade(cell, LESSON, LESSON, student)
            for name, value in (columns | {"needs_manual_grade": False}).items():
                setattr(grade, name, value)
            gradebook.db.commit()

    def table(self, assignment=LESSON):
        self("export", assignment, "--output", "table.csv")
        return {row["student"]: row for row in read_csv(self.root / "table.csv")}

    def mark_written(self, mark, comment="", assignment=LESSON):
        self("marking", assignment)
        sheets = sorted((self.root / "marking" / assignment).glob("*.csv"))
        for sheet in sheets:
            write_csv(sheet, [row | {"mark": mark, "comment": comment} for row in read_csv(sheet)])
        self("marking", assignment, *sheets)
        return sheets


def read_csv(path, **options):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), **options))


def write_csv(path, rows, **options):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **options)
        writer.writeheader()
        writer.writerows(rows)


def nbgrader_cell(grade_id, source, points=None, solution=False, kind="code"):
    marks = {"grade_id": grade_id, "grade": points is not None, "solution": solution, "locked": not solution}
    marks |= {"schema_version": 3, "task": False} | ({} if points is None else {"points": points})
    return new_cell(source, kind) | {"id": grade_id, "metadata": {"nbgrader": marks}}


def write_ordinary_assignment(root):
    """Two notebooks, with hidden tests, partial credit, a data file and a written answer."""
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    solution = "    ### BEGIN SOLUTION\n    {}\n    ### END SOLUTION".format
    notebooks = {
        "first": [
            new_cell("# Words", "markdown"),
            nbgrader_cell("setup", "words = open('words.txt').read().split()"),
            nbgrader_cell("longest", "def longest(items):\n" + solution("return max(items, key=len)"), solution=True),
            nbgrader_cell("public", "assert longest(words) == 'cherry'", 2),
            nbgrader_cell(
                "secret", "assert longest(['a']) == 'a'\n" + hidden("assert longest(['zz', 'okapi']) == 'okapi'"), 3
            ),
            nbgrader_cell("why", "Because.", 2, solution=True, kind="markdown"),
        ],
        "second": [
            new_cell("import numpy as np"),
            nbgrader_cell("double", "def double(x):\n" + solution("return 2 * x"), solution=True),
            nbgrader_cell("partial", "sum(double(x) == 2 * x for x in range(4)) / 2", 2),
        ],
    }
    for name, cells in notebooks.items():
        write_master(root, "ps1", name, cells)
    (root / "source/ps1/words.txt").write_text("fig cherry plum")


def write_master(root, assignment, name, cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (root / "source" / assignment).mkdir(exist_ok=True)
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (root / "source" / assignment / f"{name}.ipynb").write_text(json.dumps(notebook))
