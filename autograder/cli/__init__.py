"""The `treecourse` command. Each command imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import io
import sys
from typing import Any

import click

from autograder.basics.errors import CourseError
from autograder.cli import getting_started, making, one_student, teaching, with_lms

TASKS = {
    "Start": [getting_started.demo, getting_started.learn, getting_started.init, getting_started.upgrade],
    "Make": [making.catalogue, making.compose],
    "Hand out": [
        teaching.release,
        making.print_,
        teaching.simulate,
        with_lms.due,
        with_lms.extend,
        with_lms.gradescope,
    ],
    "Mark": [with_lms.collect, teaching.grade, teaching.marking, one_student.show, one_student.adjust],
    "Give back": [teaching.feedback, teaching.report, with_lms.export],
}


class Program(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, commands in TASKS.items():
            with formatter.section(task):
                formatter.write_dl([(f"{each.name:10}", each.get_short_help_str(80)) for each in commands])

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except (CourseError, OSError) as error:
            click.ClickException(str(error)).show()
            raise SystemExit(1) from error


VERSION = click.Option(
    ["--version"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=getting_started.show_version,
    help="Show the installed version and, in a course, that of its lessons.",
)
main = Program(
    "treecourse",
    help="An auto-graded course on decision trees. Run these inside a course folder; `demo`, `learn` and `init` "
    "work anywhere. Without an ASSIGNMENT, a command acts on all of them.",
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[command for commands in TASKS.values() for command in commands],
    params=[VERSION],
)


def start() -> None:
    # jsonschema would spend a second on compiling this one's grammar, for a format that no notebook uses.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    atexit.register(gc.freeze)  # nor need they be searched for it on the way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal may lack a letter of someone's name
    main()
