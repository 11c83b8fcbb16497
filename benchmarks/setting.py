"""A scratch course with a class in it, and a stopwatch for commands."""

import contextlib
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from autograder.basics.files import write_file
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.release.releasing import release
from autograder.simulate.work import simulated_work
from autograder.start.courses import init

SCRIPTS = Path(sysconfig.get_path("scripts"))


@dataclass
class Timing:
    seconds: float
    megabytes: float  # the peak for the command and all its processes, with shared pages counted once


def timed(folder: Path, command: str, watch_memory: bool = False, **environment: str) -> Timing:
    program, *arguments = command.split()
    environment |= {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    peak, done = [0.0], threading.Event()

    def watch(root: psutil.Process) -> None:
        while not done.wait(0.2):
            with contextlib.suppress(psutil.Error):
                peak.append(sum(each.memory_full_info().pss for each in [root, *root.children(recursive=True)]))

    start = time.perf_counter()
    with subprocess.Popen(
        [SCRIPTS / program, *arguments], cwd=folder, env=os.environ | environment,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    ) as process:  # fmt: skip
        if watch_memory:
            threading.Thread(target=watch, args=[psutil.Process(process.pid)]).start()
        output = process.communicate()[0]
    done.set()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output.decode()[-3000:]}")
    return Timing(time.perf_counter() - start, max(peak) / 2**20)


@contextlib.contextmanager
def released_course(*assignments: str) -> Iterator[Course]:
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch, "course"))
        for assignment in assignments:
            if problems := release(course, assignment).problems:
                raise SystemExit(problems[0])
        yield course


def class_work(course: Course, assignment: str, count: int) -> Iterator[tuple[str, bytes]]:
    """Different code for each student, undamaged so that stock nbgrader can grade it, and saved with its figures."""
    blueprint = Blueprint.load(course.store, assignment)
    master = json.loads((course.folder("source", assignment) / f"{assignment}.ipynb").read_bytes())
    pictures = {
        c["id"]: [o for o in c.get("outputs", []) if "text/markdown" not in o.get("data", {})] for c in master["cells"]
    }
    outputs = {cell_id: kept for cell_id, kept in pictures.items() if kept}  # the master's verdicts are not theirs
    for number in range(count):
        student = str(1000 + number)
        (data,) = simulated_work(blueprint, student, Random(f"benchmark/{student}"), damaged=0).values()
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            if cell["id"] in outputs:
                cell["outputs"] = outputs[cell["id"]]
        yield student, json.dumps(notebook, indent=1).encode()


def stock_seconds(assignment: str, count: int) -> float:
    """For stock nbgrader to grade so many submissions."""
    with released_course(assignment) as course:
        plain = shutil.copytree(course.root, course.root.with_name("stock"))
        (plain / "nbgrader_config.py").write_text("", encoding="utf-8")
        for student, data in class_work(course, assignment, count):
            write_file(plain / "submitted" / student / assignment / f"{assignment}.ipynb", data)
        library = str(plain / "release" / assignment)
        return timed(plain, f"nbgrader autograde {assignment}", PYTHONPATH=library).seconds


def write_canvas_download(course: Course, assignment: str, count: int) -> None:
    """download.zip and sheet.csv, in the course folder."""
    rows = [f"Student,ID,SIS User ID,SIS Login ID,Section,{assignment} (1)"]
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, data in class_work(course, assignment, count):
            archive.writestr(f"student_{student}_9{student}_{assignment}.ipynb", data)
            rows.append(f"Student {student},{student},,,A,")
    (course.root / "sheet.csv").write_text("\n".join(rows), encoding="utf-8")
