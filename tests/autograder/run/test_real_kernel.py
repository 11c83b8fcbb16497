"""The fast runner and a real kernel give the same scores."""

import json
from random import Random

import pytest

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.grade.job import job_for
from autograder.grade.workers import local_workers
from autograder.score.submission import grade_files
from autograder.simulate import simulated_work
from tests.courses import CORE, new_cell, run_in_kernel

REPORT = (
    "import json as _j; from course_lib.plain import encode as _e; from course_lib.checking.calls import call as _c\n"
)


def as_cell(step):
    """The step as code for an ordinary kernel, sharing nothing with the runner's shell."""
    if step["do"] == "run":
        return step["source"]
    if step["do"] == "read":
        reply = f"{{'values': [_e(globals().get(name, ...)) for name in {step['names']!r}]}}"
    elif step["do"] == "call":
        reply = (
            f"_c(globals().get({step['names'][0]!r}), _j.loads({json.dumps(step['arguments'])!r}), {step['tools']!r})"
        )
    else:
        reply = "{}"
    return f"{REPORT}print(_j.dumps({reply}))"


def scores(graded):
    return {name: cell.get("score") for cells in graded.result["cells"].values() for name, cell in cells.items()}


@pytest.mark.parametrize("assignment", CORE)
def test_a_simulated_class(released, assignment):
    def real_kernel(files, steps):
        notebook = {"cells": [new_cell(as_cell(step)) | {"id": f"c{n}"} for n, step in enumerate(steps)]}
        notebook |= {"metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        cells = run_in_kernel(notebook, released / "release" / assignment, allow_errors=True).cells
        texts = ["".join(output.get("text", "") for output in cell.outputs) for cell in cells]
        return [{} if step["do"] == "run" else json.loads(text) for step, text in zip(steps, texts, strict=True)]

    course = Course.at(released)
    job = job_for(course, Blueprint.load(course.store, assignment))
    totals = set()
    with local_workers(job, 1) as workers:
        for student in ("ada", "ben", "cy"):
            files = simulated_work(job.blueprint, student, Random(student), damaged=0.5)
            fast = scores(workers.submit(student, files).result())
            assert fast == scores(grade_files(job, student, files, real_kernel))
            totals.add(sum(filter(None, fast.values())))
    assert len(totals) > 1
