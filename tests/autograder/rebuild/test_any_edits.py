"""No sequence of edits that keeps a student's work changes their marks."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.basics.errors import Unusable
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.grade.workers import local_workers
from autograder.rebuild.finding import find_notebooks
from autograder.rebuild.names import statements
from autograder.score.job import job_for
from tests.courses import LESSON, Work, new_cell

SCRIBBLE = "print(not_defined_anywhere)"  # it fails, so merging it into an answer would not keep the work


def delete(cells, here, there):
    if not cells[here]["work"]:
        del cells[here]


def duplicate(cells, here, there):
    cells.insert(there, copy.deepcopy(cells[here]) | {"id": "copy"})


def move(cells, here, there):
    cells.insert(there, cells.pop(here))


def forget(cells, here, there):
    cells[here] |= {"metadata": {}, "id": f"new-{here}"}


def retype(cells, here, there):
    if cells[here]["work"] == "answer":
        cells[here]["cell_type"] = "markdown"


def split(cells, here, there):
    cell = cells[here]
    if cell["work"] == "answer" and cell["cell_type"] == "code" and len(parts := statements(cell["source"]) or []) > 1:
        lines, cut = cell["source"].split("\n"), parts[1].lineno - 1
        cells.insert(here + 1, new_cell("\n".join(lines[cut:])) | {"work": "half"})
        cell |= {"source": "\n".join(lines[:cut]), "work": "half"}


def merge(cells, here, there):
    pair = cells[here : here + 2]
    if len(pair) == 2 and all(cell["cell_type"] == "code" and cell["source"] != SCRIBBLE for cell in pair):
        merged = {"source": "\n\n".join(cell["source"] for cell in pair), "work": any(cell["work"] for cell in pair)}
        cells[here : here + 2] = [pair[there % 2] | merged]


def scribble(cells, here, there):
    cells.insert(here, new_cell(SCRIBBLE) | {"work": False})


EDITS = st.tuples(
    st.sampled_from([delete, duplicate, move, forget, retype, split, merge, scribble]),
    st.integers(0, 500),
    st.integers(0, 500),
)


@pytest.fixture(scope="module")
def blueprint(small_course):
    return Blueprint.load(Course.at(small_course).store, LESSON)


@pytest.fixture(scope="module")
def marks(small_course, blueprint):
    with local_workers(job_for(Course.at(small_course), blueprint), 1) as workers:

        def marks(work):
            cells = workers.submit("ada", {work.file_name: work.bytes()}).result().result["cells"][LESSON]
            return {name: cell["score"] for name, cell in cells.items() if "outcome" in cell}

        yield marks


def partly_right(root):
    work = Work(root, LESSON, "ada")
    work["check1-answer"]["source"] += " + 1"
    work["check3-answer"] = next(cell for cell in work.released["cells"] if cell["id"] == "check3-answer")["source"]
    for cell in work.cells:
        answers = cell["metadata"].get("nbgrader", {}).get("solution")
        cell["work"] = answers and ("answer" if cell["cell_type"] == "code" else "text")
    return work


@pytest.fixture(scope="module")
def undamaged_marks(small_course, marks):
    found = marks(partly_right(small_course))
    assert found["check3"] == 0 < found["check1"]
    return found


@settings(max_examples=100)
@given(st.lists(EDITS, min_size=10, max_size=40))
def test_marks_survive(small_course, marks, undamaged_marks, edits):
    work = partly_right(small_course)
    for edit, here, there in edits:
        code = [place for place, cell in enumerate(work.cells) if cell["cell_type"] == "code" or cell["work"]]
        edit(work.cells, code[here % len(code)], there % len(work.cells))
    assert marks(work) == undamaged_marks


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "checksum", "points", "grade", "id"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.integers(0, 30), st.sampled_from(["source", "metadata", "id", "cell_type", "attachments"]), JSON, JSON)
def test_any_json_in_a_notebook_is_read_or_refused(small_course, blueprint, place, key, value, whole):
    work = Work(small_course, LESSON, "ada")
    work.cells[place][key] = value
    assert find_notebooks({"a.ipynb": work.bytes()}, blueprint, "ada").notebooks
    with pytest.raises(Unusable):
        find_notebooks({"a.ipynb": json.dumps({"cells": whole}).encode()}, blueprint, "ada")
