"""Gradescope: building an assignment's autograder zip, and what that zip runs."""

import json
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.basics.errors import CourseError, GraderFault, Unusable
from autograder.basics.files import as_json, files_under, write_file, zipped
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.course.migrations import FORMAT
from autograder.course.students_half import PACKAGE, students_code
from autograder.grade.workers import local_workers
from autograder.score.job import engine_code, job_for
from autograder.score.results import CellResult
from autograder.score.submission import Graded

GRADER_MB = 320  # of the container's memory, for the grader and the libraries
SECONDS = 480  # of Gradescope's ten minutes
CLOSING_WORDS = (
    "Marks that rest on hidden inputs show when grades are published. Your instructor marks written answers."
)
SETUP = b"""#!/usr/bin/env bash
# Everything goes under /opt, where the unprivileged user who runs student code can read it.
set -euo pipefail
apt-get update
apt-get install -y libseccomp2 python3-venv
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python '>=3.11' /opt/tree-course
/opt/uv/bin/uv pip install --compile-bytecode --python /opt/tree-course -r "$(dirname "$0")/requirements.txt"
"""
RUN = b"""#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/submission" ] || root="$(dirname "$root")"
export PATH="/opt/tree-course/bin:$PATH"
cd "$root/source"
exec python3 -m autograder.lms.gradescope "$root"
"""


def build_zip(course: Course, assignment: str) -> Summary:
    """A small course folder that holds this one assignment's blueprint, and the grader's own code."""
    job = job_for(course, Blueprint.load(course.store, assignment))
    memory_mb = min(job.limits.memory_mb, course.settings.gradescope_memory_mb - GRADER_MB)
    settings = {"cell_seconds": job.limits.cell_seconds, "memory_mb": memory_mb}
    requirements = [line for line in metadata.requires("tree-course") or [] if "extra ==" not in line]
    files = {
        "setup.sh": SETUP,
        "run_autograder": RUN,
        "requirements.txt": "\n".join([*requirements, *course.settings.gradescope_requirements, ""]).encode(),
        "assignment.json": as_json({"assignment": assignment, "settings": settings}),
        f".treecourse/blueprints/{assignment}.json": as_json({"format": FORMAT, "contents": job.blueprint.to_data()}),
        **{f"source/{assignment}/{name}": data for name, data in job.given_files.items()},
        **students_code(),
        "course_lib/exercises/__init__.py": (PACKAGE / "exercises/__init__.py").read_bytes(),
        **{f"course_lib/exercises/{name}": data for name, data in files_under(PACKAGE / "exercises/authoring").items()},
        **engine_code(),
    }
    path = course.root / "gradescope" / f"{assignment}.zip"
    write_file(path, zipped(files))
    points = sum(slot.points or 0 for _, slot in job.blueprint.marked() if not slot.by_hand)
    return Summary([f"Upload {path} as the autograder, worth {points:g} points. It holds the answers."])


def run_autograder(root: Path) -> None:
    orders = json.loads((root / "source" / "assignment.json").read_bytes())
    course = Course(CourseDirectory(root=str(root / "source")), Config({"TreeCourse": orders["settings"]}))
    blueprint = Blueprint.load(course.store, orders["assignment"])
    job = job_for(course, blueprint)
    job = replace(job, private=[str(root)], limits=replace(job.limits, submission_seconds=SECONDS))
    try:
        with local_workers(job, 1) as workers:
            graded = workers.submit("", course.work_in(root / "submission")).result()
    except Unusable as problem:
        graded = problem
    if isinstance(graded, GraderFault):  # with no results, Gradescope reports a failure and gives no score
        raise CourseError(str(graded))
    write_file(root / "results" / "results.json", as_json(_results(blueprint, graded)))


def _results(blueprint: Blueprint, graded: Graded | Unusable) -> dict[str, Any]:
    if isinstance(graded, Unusable):  # Gradescope takes no results without a score, and the student can hand in again
        message = (
            f"This could not be graded: {graded}. The 0 is not a mark for your work. Hand in your .ipynb file again."
        )
        failed = {"name": "Not graded", "score": 0, "status": "failed", "output": message, "output_format": "text"}
        return {"score": 0, "tests": [failed], "output": message, "output_format": "text"}
    tests = [
        _test(blueprint, notebook, slot, graded.result["cells"][notebook][slot.grade_id])
        for notebook, slot in blueprint.marked()
        if not slot.by_hand
    ]
    return {"tests": tests, "output": CLOSING_WORDS, "output_format": "text"}


def _test(blueprint: Blueprint, notebook: str, slot: Slot, result: CellResult) -> dict[str, Any]:
    lines = [f"{part['name']}: {part['outcome']}. {part['message']}" for part in result.get("parts", [])]
    if "doubt" in result:
        lines = [f"For the instructor to mark by hand: {result['doubt']}"]
    # Whatever shows at once can be probed by handing in again and again.
    sheet = blueprint.sheets.get(slot.exercise)
    is_unchecked = sheet and ("function" in sheet or (sheet["drawn"] and not blueprint.check_until_right))
    secret = blueprint.exam or slot.graded != slot.released or is_unchecked
    return {
        "name": f"{blueprint.label(notebook, slot)}: {blueprint.title(notebook, slot)}",
        "score": result["score"] or 0,
        "max_score": slot.points,
        "status": "passed" if result["outcome"] == "right" else "failed",
        "output": "\n".join(lines).replace("**", "") or result.get("error", ""),
        "output_format": "text",
        "visibility": "after_published" if secret else "visible",
    }


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]).resolve())
