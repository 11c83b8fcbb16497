"""Grading one submission from start to finish. Every way of grading comes through `grade_files`."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autograder.basics.errors import Unusable
from autograder.basics.files import Files
from autograder.course.blueprint import Blueprint
from autograder.course.students_half import students_half
from autograder.rebuild.finding import Found, find_notebooks, seen_from
from autograder.rebuild.names import statements
from autograder.run.protocol import Limits, Reply, Request
from autograder.run.sandbox import Setup
from autograder.score.autograded import autograded_notebook
from autograder.score.judging import Judge
from autograder.score.planning import Runner
from autograder.score.reading import Reading, read_by_running
from autograder.score.results import CellResult, Result
from course_lib.checking.functions import OUT_OF_TIME
from course_lib.checking.sheet import Key
from course_lib.exercises.authoring.keys import exam_sheet


@dataclass(frozen=True)
class Job:
    """All that is needed to grade an assignment's submissions, on any machine."""

    blueprint: Blueprint
    given_files: Files  # these replace a student's files of the same name
    private: list[str]
    limits: Limits
    must_confine: bool
    runs_examples: bool = False  # even those that no answer rests on

    def setup(self) -> Setup:
        blueprint = self.blueprint
        sheets = {exercise: exam_sheet(sheet) for exercise, sheet in blueprint.sheets.items()}
        key = Key(
            stamp=blueprint.stamp,
            exam=True,
            for_class=False,
            sheets=sheets,
            rehearsals={},
            points={},
            other_test_points=0,
            written_points=0,
        )
        imports = [
            ast.unparse(statement)
            for _, slot in blueprint.slots()
            if slot.kind == "code" and slot.role != "test" and "import" in slot.model
            for statement in statements(slot.model) or []
            if isinstance(statement, ast.Import | ast.ImportFrom)
        ]
        library = students_half(blueprint.assignment, key, blueprint.additions)
        modules = [path.partition("/")[0].removesuffix(".py") for path in self.given_files if path.endswith(".py")]
        own_modules = sorted(set(modules) - {"course_lib"})
        return Setup(blueprint.assignment, library, imports, own_modules, self.private, self.limits, self.must_confine)


@dataclass
class Graded:
    result: Result
    notebooks: Files  # for autograded/


def grade_files(job: Job, student: str, files: Files, run: Callable[[Files, list[Request]], list[Reply]]) -> Graded:
    """Raises `Unusable` if the files cannot be given a mark."""
    blueprint = job.blueprint
    findings = find_notebooks(files, blueprint, student)
    result = Result(cells={}, names=[], repairs=findings.notes, notices=[], stopped=[], logins=[])
    graded = Graded(result, {})
    for name, slots in blueprint.notebooks.items():
        if (found := findings.notebooks.get(name)) is None:
            marked = [slot for slot in slots if slot.points is not None]
            result["cells"][name] = {slot.grade_id: CellResult(score=0.0, outcome="not attempted") for slot in marked}
            continue
        exercises = {slot.exercise: blueprint.sheets[slot.exercise] for slot in slots if slot.exercise}
        beside = _with_given(seen_from(found.path, files), job.given_files)
        runner = Runner(
            exercises, found.rebuilt.shown.names, job.limits.cell_seconds, partial(run, beside), job.runs_examples
        )
        reading = read_by_running(found.rebuilt, runner)
        judge = Judge(blueprint, found.rebuilt, reading)
        result["cells"][name] = judge.results()
        result["names"] = sorted({*result["names"], *judge.names, *filter(None, [reading.name[:100]])})
        _add_remarks(result, blueprint, found, reading)
        graded.notebooks[f"{name}.ipynb"] = autograded_notebook(found.rebuilt, reading.cells, result["cells"][name])
    return graded


def _with_given(theirs: Files, given: Files) -> Files:
    everything = theirs | given
    folders = {path[:end] for path in everything for end, letter in enumerate(path) if letter == "/"}
    in_the_way = {path for path in theirs if path in folders or any(path.startswith(f"{name}/") for name in given)}
    return {path: data for path, data in everything.items() if path not in in_the_way}


def _add_remarks(result: Result, blueprint: Blueprint, found: Found, reading: Reading) -> None:
    shown = found.rebuilt.shown
    result["logins"] = sorted({*result["logins"], *(check.login for check in shown.checks.values() if check.login)})
    result["repairs"] += found.rebuilt.repairs
    stopped, notices = set(), set()
    for exercise, answer in reading.answers.items():
        if answer.obstacle and exercise in shown.checks and answer.parts_given():
            remedy = "the values of its saved check were judged" if answer.is_saved else "the rest of it was run"
            result["repairs"].append(f"{exercise} has code that cannot run here ({answer.obstacle[:100]}): {remedy}")
        if any(call.get("raised") == OUT_OF_TIME for _, call in answer.public + answer.hidden):
            stopped.add(f"the function of {exercise} was stopped: it ran past the time limit")
    for reply in reading.cells.values():
        if reply.get("raised") == "OSError" and "No space left on device" in str(reply.get("message")):
            raise Unusable("its code found the grader's disk full")
        if reply.get("raised") == OUT_OF_TIME:
            stopped.add("a cell was stopped: it ran past the time limit")
        elif reply.get("raised") in ("Stopped", "MemoryError"):
            notices.add(f"a cell was stopped: {str(reply.get('message') or 'it used too much memory')[:80]}")
        if isinstance(modules := reply.get("missing_modules"), list):
            notices.update(f"it imports {str(module)[:40]}, which is not installed here" for module in modules[:5])
    if not blueprint.stamp.startswith(shown.stamp):
        notices.add(f"the notebook was last run with another course's release (stamp {shown.stamp})")
    result["stopped"] += sorted(stopped)
    result["notices"] += [*sorted(stopped), *sorted(notices)[:10]]
