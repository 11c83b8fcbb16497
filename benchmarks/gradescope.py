"""Time and memory of each assignment's Gradescope bundle on the model answers, as a Markdown table."""

import json
import shutil

from autograder.basics.files import as_json, write_file
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.rebuild.filling import filled_notebook
from benchmarks.grading import LESSONS
from benchmarks.setting import released_course, timed


def row(course: Course, lesson: str) -> str:
    timed(course.root, f"treecourse gradescope {lesson}")
    root = course.root.with_name(lesson)
    shutil.unpack_archive(course.root / "gradescope" / f"{lesson}.zip", root / "source")
    (slots,) = Blueprint.load(course.store, lesson).notebooks.values()
    notebook = filled_notebook(slots, "timer", lambda slot: slot.model)
    write_file(root / "submission" / f"{lesson}.ipynb", as_json(notebook))

    timing = timed(root / "source", "python -m autograder.lms.gradescope ..", watch_memory=True)
    tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
    earned, possible = (sum(test[key] for test in tests) for key in ("score", "max_score"))
    return f"| {lesson} | {earned:g} of {possible:g} | {timing.seconds:.1f} s | {timing.megabytes:.0f} MB |"


def main() -> None:
    print("| Lesson | Mark | Time | Peak memory |\n|:--|--:|--:|--:|")
    with released_course(*LESSONS) as course:
        for lesson in LESSONS:
            print(row(course, lesson), flush=True)


if __name__ == "__main__":
    main()
