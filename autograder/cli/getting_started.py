"""Commands that make a course or a learner's copy, and keep it up to date."""

import contextlib
import functools
import os
import subprocess
import sys
from pathlib import Path

import click

from autograder.cli.common import CORES, finish, this_course

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(short_help="See the whole course run, on a simulated class.")
@click.argument("assignments", nargs=-1)
@click.option("--students", default=30, show_default=True, type=click.IntRange(1, 100_000))
def demo(assignments: tuple[str, ...], students: int) -> None:
    """In a new folder below this one: release, simulate a class, grade it, and write feedback and the reports.

    It uses the two core lessons, unless you name ASSIGNMENTS.
    """
    from autograder.start.demo import run_demo

    for summary in run_demo(assignments, students, CORES):
        finish(summary)


@click.command(short_help="Study on your own, in JupyterLab.", context_settings={"ignore_unknown_options": True})
@click.option("--folder", default="my-lessons", show_default=True, type=FOLDER, help="Where your copy is kept.")
@click.option("--no-lab", is_flag=True, help="Only prepare the copy.")
@click.argument("lab_options", nargs=-1, type=click.UNPROCESSED)
def learn(folder: Path, no_lab: bool, lab_options: tuple[str, ...]) -> None:
    """Open JupyterLab on your own copy of the lessons, with worked solutions on request.

    It opens on the first lesson while the others are still being made.
    A lesson with your work in it is never touched: a newer one is put in offered/.
    Other options, such as --port, go to JupyterLab.
    """
    from autograder.start.learning import RECORD, copy_lessons
    from course_lib.exercises import FIRST_LESSON

    here = [Path.cwd(), *Path.cwd().parents]
    copies = (
        each
        for each in here
        if (each / RECORD).exists() or (each.name == folder.name and (each / FIRST_LESSON).is_dir())
    )
    if folder == Path("my-lessons"):  # we may be inside it already
        folder = next(copies, folder)
    if no_lab:
        finish(copy_lessons(folder.resolve()))
        return
    start = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}/{FIRST_LESSON}.ipynb"
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [sys.executable, "-m", "jupyterlab", start, *as_root, *lab_options]
    lab = functools.cache(lambda: subprocess.Popen(command, cwd=folder))  # it starts when first asked for
    finish(copy_lessons(folder.resolve(), can_begin=lab))
    while lab().returncode is None:
        with contextlib.suppress(KeyboardInterrupt):  # JupyterLab answers Ctrl-C itself
            lab().wait()
    raise SystemExit(lab().returncode)


@click.command(short_help="Lay out a course folder, with a fresh secret seed.")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--from", "like", metavar="COURSE", type=EXISTING_FOLDER, help="Take its content and settings.")
def init(folder: Path, like: Path | None) -> None:
    """Lay out a course in DIR: the masters, their exercises, the settings and a fresh secret seed."""
    from autograder.start.courses import init

    course = init(folder, like)
    click.echo(f"{course.root} is ready, with the course id {course.directory.course_id}.")
    click.echo("Back up the whole folder: git leaves out its secret seed and its marks.")
    click.echo("Next, in that folder: treecourse release")


@click.command(short_help="Bring the course's lessons up to date.")
def upgrade() -> None:
    """Take the installed version's masters and exercises, after a backup.

    What you have edited or added stays, and so does whatever would change the marks of an assignment that has been
    handed out. The new versions of those go into offered/.
    """
    from autograder.start.upgrading import upgrade

    finish(upgrade(this_course()))


def show_version(context: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if not is_wanted:
        return
    import autograder
    from autograder.basics.files import digest
    from autograder.course.folder import course_root
    from autograder.course.store import CHECKOUT, Store
    from autograder.score.job import grader_digest
    from autograder.start.content import Origin, shipped_content

    shipped = Origin.now(shipped_content())
    click.echo(f"treecourse {autograder.__version__} ({digest({}, grader_digest(), str(shipped))[:8]})")
    if (root := course_root(Path.cwd())) and root != CHECKOUT:
        origin = Origin.of(Store(root))
        advice = "" if origin.files == shipped.files else f". Those installed are {shipped}: see treecourse upgrade"
        click.echo(f"This course's lessons are from {origin}{advice}")
    context.exit()
