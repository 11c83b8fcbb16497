"""Grading one submission from start to finish. Every way of grading comes through `grade_files`."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autograder.blueprint import Blueprint
from autograder.errors import Unusable
from autograder.files import Files
from autograder.rebuild.finding import EXCHANGE_FILES, find_notebooks
from autograder.rebuild.names import statements
from autograder.rebuild.ordering import running_order
from autograder.run.sandbox import Setup
from autograder.run.steps import Limits, Reply, Step
from autograder.score.autograded import autograded_notebook
from autograder.score.judging import Judge
from autograder.score.planning import Evidence, gather_evidence
from autograder.score.results import CellResult, Result
from autograder.students_half import students_half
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

    def setup(self) -> Setup:
        blueprint = self.blueprint
        sheets = {exercise: exam_sheet(sheet) for exercise, sheet in blueprint.sheets.items()}
        key = Key(stamp=blueprint.stamp, exam=True, sheets=sheets, points={}, other_test_points=0, written_points=0)
        imports = [
            ast.unparse(statement)
            for _, slot in blueprint.slots()
            if slot.kind == "code" and slot.role != "test" and "import" in slot.model
            for statement in statements(slot.model) or []
            if isinstance(statement, ast.Import | ast.ImportFrom)
        ]
        library = students_half(blueprint.assignment, key)
        return Setup(blueprint.assignment, library, imports, self.private, self.limits, self.must_confine)


@dataclass
class Graded:
    result: Result
    notebooks: Files  # for autograded/


def grade_files(job: Job, student: str, files: Files, run: Callable[[Files, list[Step]], list[Reply]]) -> Graded:
    """Raises `Unusable` if the files cannot be given a mark."""
    blueprint = job.blueprint
    findings = find_notebooks(files, blueprint, student)
    result = Result(cells={}, names=[], repairs=findings.notes, notices=[])
    graded = Graded(result, {})
    for name, slots in blueprint.notebooks.items():
        if (found := findings.notebooks.get(name)) is None:
            marked = [slot for slot in slots if slot.points is not None]
            result["cells"][name] = {slot.grade_id: CellResult(score=0.0, outcome="not attempted") for slot in marked}
            continue
        turns = running_order(found.rebuilt, is_lesson=bool(blueprint.sheets))
        beside = _files_beside(found.path, files, job.given_files)
        evidence = gather_evidence(turns, blueprint, job.limits.cell_seconds, partial(run, beside))
        judge = Judge(blueprint, found.rebuilt, evidence)
        result["cells"][name] = judge.results()
        result["names"] = sorted({*result["names"], *judge.names})
        result["repairs"] += found.rebuilt.repairs
        result["notices"] += _notices(evidence)
        if found.stamp and not blueprint.stamp.startswith(found.stamp):
            result["notices"].append(f"the notebook was last run with another course's release (stamp {found.stamp})")
        graded.notebooks[f"{name}.ipynb"] = autograded_notebook(found.rebuilt, evidence, result["cells"][name])
    return graded


def _files_beside(notebook: str, files: Files, given: Files) -> Files:
    """The student's other files as their notebook saw them, even if it was handed in inside a folder."""
    folder = notebook.rpartition("/")[0] + "/" if "/" in notebook else ""
    theirs = {
        path.removeprefix(folder): data
        for path, data in sorted(files.items(), key=lambda item: item[0].startswith(folder))
        if not path.endswith(".ipynb") and path not in EXCHANGE_FILES
    }
    everything = theirs | given
    folders = {path[:end] for path in everything for end, letter in enumerate(path) if letter == "/"}
    in_the_way = {path for path in theirs if path in folders or any(path.startswith(f"{name}/") for name in given)}
    return {path: data for path, data in everything.items() if path not in in_the_way}


def _notices(evidence: Evidence) -> list[str]:
    notices = set()
    for reply in evidence.cells.values():
        if reply.get("raised") == "OSError" and "No space left on device" in str(reply.get("message")):
            raise Unusable("its code found the grader's disk full")
        if reply.get("raised") in ("Stopped", "TookTooLong", "MemoryError"):
            notices.add(f"a cell was stopped: {str(reply.get('message') or 'it used too much memory')[:80]}")
        if isinstance(modules := reply.get("missing_modules"), list):
            notices.update(f"it imports {str(module)[:40]}, which is not installed here" for module in modules[:5])
    return sorted(notices)[:10]
