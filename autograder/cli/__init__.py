"""The `treecourse` command. Each command imports what it needs when it runs, so that --help is instant."""

import io
import os
import sys
from typing import Any

import click

from autograder.cli import getting_started, teaching, with_lms
from autograder.errors import CourseError


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from error


main = Program(
    "treecourse",
    help="An auto-graded course on decision trees. Run these inside a course folder; `demo`, `learn` and `init` "
    "work anywhere. Without an ASSIGNMENT, a command acts on all of them.",
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        getting_started.demo, getting_started.learn, getting_started.init, teaching.release, teaching.simulate,
        with_lms.due, with_lms.extend, with_lms.collect, teaching.grade, teaching.marking, teaching.feedback,
        teaching.report, with_lms.export, with_lms.gradescope,
    ],
)  # fmt: skip


def start() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # so that an accent in a name means the same in every locale
        os.execve(sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    main()
