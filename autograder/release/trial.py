"""Grading the model answers and a blank notebook with the real grader, before any student meets it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from autograder.basics.errors import CourseError, Unusable
from autograder.basics.files import as_json
from autograder.basics.summary import progress
from autograder.course.blueprint import Blueprint, Slot
from autograder.grade.workers import local_workers
from autograder.rebuild.filling import filled_notebook
from autograder.score.results import CellResult
from autograder.score.submission import Job

# Several names, so that a model answer that is right for only one set of numbers is found out.
NAMES = ("first", "second", "third")


def try_out(job: Job) -> None:
    blueprint = job.blueprint
    names = NAMES if any(sheet["drawn"] for sheet in blueprint.sheets.values()) else NAMES[:1]
    answers: list[tuple[str, Callable[[Slot], str]]] = [(n, partial(blueprint.model_for, name=n)) for n in names]
    answers.append(("", lambda slot: slot.released))
    with local_workers(replace(job, runs_examples=True), 1) as workers:
        for name, answer in progress(answers, f"Checking {blueprint.assignment}"):
            files = {f"{n}.ipynb": as_json(filled_notebook(s, name, answer)) for n, s in blueprint.notebooks.items()}
            graded = workers.submit(name, files).result()
            if isinstance(graded, Unusable):
                raise CourseError(f"the {'model answers' if name else 'blank notebook'} could not be graded: {graded}")
            for notebook, slot in blueprint.slots():
                result = graded.result["cells"][notebook].get(slot.grade_id, {})
                if name:
                    _check_model(blueprint, slot, result)
                elif result.get("score"):
                    raise CourseError(f"cell {slot.grade_id} gives {result['score']:g} points to a blank notebook")


def _check_model(blueprint: Blueprint, slot: Slot, result: CellResult) -> None:
    may_raise = "raises-exception" in slot.metadata.get("tags", []) or not (blueprint.sheets or slot.role != "locked")
    if "error" in result and not may_raise:
        raise CourseError(f"cell {slot.grade_id} fails with the model answers: {result['error']}")
    if result.get("outcome", "right") != "right":
        reasons = [f"{p['name']} is {p['outcome']}. {p['message']}" for p in result.get("parts", []) if p["message"]]
        why = " ".join(reasons).replace("**", "") or f"it earns {result['score']:g} of {slot.points or 0:g} points"
        raise CourseError(f"cell {slot.grade_id} fails with the model answers: {why}")
