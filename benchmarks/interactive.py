"""What a student or instructor waits for, one action at a time, as a Markdown table."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.rebuild.filling import filled_notebook, notebook_cell
from benchmarks.setting import SCRIPTS, released_course, timed

LESSON = "02-node-impurity"
# Run in the lesson's own kernel, after its last cell.
MEASURE = """
import json, time
from IPython.utils.capture import capture_output
from course_lib.explorers.controls import Explorer

def seconds(action, *arguments, **options):
    start = time.perf_counter()
    with capture_output():
        action(*arguments, **options)
    return time.perf_counter() - start

moves = [
    seconds(explorer.picture, **{name: value})
    for explorer in (vars(explorers).values() if "explorers" in globals() else [])
    if isinstance(explorer, Explorer)
    for name, slider in explorer.sliders.items()
    for value in list(slider.values)[:: max(1, len(slider.values) // 5)]
]
print(json.dumps({
    "A check": [seconds(exec, check, globals()) for check in CHECKS],
    "A hint": [seconds(lesson.hint, check.split('"')[1]) for check in CHECKS],
    "Where am I": [seconds(lesson.progress, globals())],
    "An explorer's move": moves,
}))
"""


def lesson_timings(course: Course, assignment: str) -> dict[str, list[float]]:
    (slots,) = Blueprint.load(course.store, assignment).notebooks.values()
    notebook = filled_notebook(slots, "timer", lambda slot: slot.model)
    folder: Path = course.folder("release", assignment)
    checks = [slot.released for slot in slots if slot.role == "test" and slot.exercise]
    notebook["cells"].append(notebook_cell("code", f"CHECKS = {checks!r}{MEASURE}", "measure"))
    times: list[float] = [time.perf_counter()]
    client = NotebookClient(
        nbformat.from_dict(notebook), resources={"metadata": {"path": folder}},
        on_cell_start=lambda **_: times.append(time.perf_counter()),
    )  # fmt: skip
    printed = client.execute().cells[-1].outputs[0].text
    return json.loads(printed) | {"Run All, with the kernel's start": [times[-1] - times[0]]}


def until_lab_listens(folder: Path) -> float:
    command = [str(SCRIPTS / "treecourse"), "learn", "--folder", "new", "--no-browser", "--ip=127.0.0.1", "--port=0"]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as learn:
        next(line for line in learn.stderr or [] if b"is running at" in line)
        seconds = time.perf_counter() - start
        for process in [*psutil.Process(learn.pid).children(recursive=True), learn]:
            process.kill()
    return seconds


def main() -> None:
    rows: dict[str, list[float]] = {}
    with released_course() as course:
        commands = {
            "`treecourse --help`": ["treecourse --help"] * 5,
            "`import course_lib`, with Python's start": ["python -c __import__('course_lib')"] * 5,
            "`treecourse release`, one assignment": [f"treecourse release {name}" for name in course.assignments()],
            "`treecourse release`, everything, unchanged": ["treecourse release"],
            "A command that only opens the course": [f"treecourse due {LESSON}"] * 5,
            "`treecourse catalogue`": ["treecourse catalogue"],
            "`treecourse compose`, 20 from 8 lessons": ["treecourse compose final --from 0[1-8]* --count 20 --exam"],
            "`treecourse print`, a lesson": [f"treecourse print {LESSON} --solutions"],
            "`treecourse upgrade`, with nothing to do": ["treecourse upgrade"],
            "`treecourse learn`, first time, all lessons": ["treecourse learn --no-lab"],
            "`treecourse demo`": ["treecourse demo"],
        }
        for label, runs in commands.items():
            rows[label] = [timed(course.root, command).seconds for command in runs]
        rows["`treecourse learn`, first time, until JupyterLab listens"] = [until_lab_listens(course.root)]
        for assignment in filter(re.compile(r"\d").match, course.assignments()):
            for label, seconds in lesson_timings(course, assignment).items():
                rows.setdefault(label, []).extend(seconds)
    print("| Action | Timed | Median | Slowest |\n|:--|--:|--:|--:|")
    for label, seconds in rows.items():
        texts = [f"{s:.1f} s" if s >= 1 else f"{1000 * s:.3g} ms" for s in (statistics.median(seconds), max(seconds))]
        print(f"| {label} | {len(seconds)} | {' | '.join(texts)} |")


if __name__ == "__main__":
    main()
