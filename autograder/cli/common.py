"""What the commands share: finding the course, and printing what happened."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.basics.errors import CourseError

if TYPE_CHECKING:
    from autograder.basics.summary import Summary
    from autograder.course.folder import Course

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PAPER_SIZE = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True
)
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def this_course() -> "Course":
    from autograder.course.folder import Course

    return Course.at(Path.cwd())


def course_and_assignment(assignment: str) -> tuple["Course", str]:
    course = this_course()
    name, *others = course.assignments(assignment)
    if others:
        raise CourseError(f"{assignment!r} fits several assignments. Name one.")
    return course, name


def handed_in(course: "Course", assignment: str | None) -> list[str]:
    names = [name for name in course.assignments(assignment) if assignment or course.students(name)]
    if not names:
        click.echo("Nothing has been handed in. See: treecourse collect --help")
    return names


def for_each(assignments: Iterable[str], action: Callable[[str], "Summary"]) -> None:
    """A fault in one assignment does not stop the others."""
    failed = False
    for assignment in assignments:
        try:
            failed |= not tell(action(assignment))
        except CourseError as error:
            click.echo(f"Error: {error}", err=True)
            failed = True
    if failed:
        raise SystemExit(1)


def finish(summary: "Summary") -> None:
    if not tell(summary):
        raise SystemExit(1)


def tell(summary: "Summary") -> bool:
    """Returns whether all went well. A file's name may hold control characters, which must not reach a terminal."""
    for prefix, lines in (("", summary.lines), ("Notice: ", summary.notices), ("Problem: ", summary.problems)):
        for line in lines:
            text = "".join(letter if letter.isprintable() else " " for letter in line)
            click.echo(prefix + text, err=lines is summary.problems)
    return not summary.problems
