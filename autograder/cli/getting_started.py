"""Commands that work outside a course folder."""

import contextlib
import itertools
import os
import subprocess
import sys
from pathlib import Path

import click

from autograder.cli.common import CORES, finish

CORE_LESSONS = ("01-tree-structure", "02-node-impurity")
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(short_help="See the whole course run, on a simulated class.")
@click.argument("assignments", nargs=-1)
@click.option("--students", default=30, show_default=True, type=click.IntRange(1, 100_000))
def demo(assignments: tuple[str, ...], students: int) -> None:
    """In a new folder below this one: release, simulate a class, grade it, and write feedback and the report.

    It uses the two core lessons, unless you name ASSIGNMENTS.
    """
    from autograder.grade.coordinator import grade
    from autograder.pages.feedback import write_feedback
    from autograder.pages.report import write_report
    from autograder.release.releasing import release
    from autograder.simulate import simulate
    from autograder.starting import init

    folders = (Path("tree-course-demo" + (f"-{number}" if number > 1 else "")) for number in itertools.count(1))
    course = init(next(folder for folder in folders if not folder.exists()))
    names = [name for wanted in assignments or CORE_LESSONS for name in course.assignments(wanted)]
    for name in names:
        finish(release(course, name))
        finish(simulate(course, name, students))
        finish(grade(course, name, jobs=CORES))
        finish(write_feedback(course, name, solutions=True))
    click.echo(f"\nA student's notebook: {course.folder('release', names[-1])}")
    click.echo(f"A student's feedback: {next(course.folder('feedback', names[-1], 'simulated-001').glob('*.html'))}")
    for name in names:
        finish(write_report(course, name))


@click.command(short_help="Study on your own, in JupyterLab.", context_settings={"ignore_unknown_options": True})
@click.option("--folder", default="my-lessons", show_default=True, type=FOLDER, help="Where your copy is kept.")
@click.option("--no-lab", is_flag=True, help="Only prepare the copy.")
@click.argument("lab_options", nargs=-1, type=click.UNPROCESSED)
def learn(folder: Path, no_lab: bool, lab_options: tuple[str, ...]) -> None:
    """Open JupyterLab on your own copy of the lessons, with worked solutions on request.

    A lesson that you already have is never touched. Other options, such as --port, go to JupyterLab.
    """
    from autograder.starting import FIRST_LESSON, copy_lessons

    if folder == Path("my-lessons") and Path(FIRST_LESSON).is_dir() and Path.cwd().name == folder.name:
        folder = Path()  # already inside the copy
    added = copy_lessons(folder.resolve())
    click.echo(f"Your lessons are in {folder.resolve()} ({len(added)} added).")
    if not no_lab:
        start = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}/{FIRST_LESSON}.ipynb"
        as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [sys.executable, "-m", "jupyterlab", start, *as_root, *lab_options]
        with subprocess.Popen(command, cwd=folder) as lab:
            while lab.returncode is None:
                with contextlib.suppress(KeyboardInterrupt):  # JupyterLab answers Ctrl-C itself
                    lab.wait()
        raise SystemExit(lab.returncode)


@click.command(short_help="Lay out a course folder, with a fresh secret seed.")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--from", "like", metavar="COURSE", type=EXISTING_FOLDER, help="Take its content and settings.")
def init(folder: Path, like: Path | None) -> None:
    """Lay out a course in DIR: the masters, their exercises, the settings and a fresh secret seed."""
    from autograder.starting import init

    course = init(folder, like)
    click.echo(f"{course.root} is ready, with the course id {course.directory.course_id}.")
    click.echo("Back up the whole folder: git leaves out its secret seed and its marks.")
    click.echo("Next, in that folder: treecourse release")
