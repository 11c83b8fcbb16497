"""Commands that make new assignments from the bank, for the screen or for paper."""

import click

from autograder.cli.common import PAPER_SIZE, course_and_assignment, finish, this_course


@click.command(short_help="List the exercises in the bank.")
@click.argument("words", metavar="[WORD]...", nargs=-1)
def catalogue(words: tuple[str, ...]) -> None:
    """List the exercises whose id, title, topic or kind hold every WORD, and write a page with a sample of each."""
    from autograder.compose.listing import write_catalogue

    finish(write_catalogue(this_course(), list(words)))


@click.command(short_help="Write a homework or an exam from the bank.")
@click.argument("name")
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
@click.option("--from", "lessons", metavar="LESSON", multiple=True, help="Choose from this lesson. Repeat it for more.")
@click.option("--count", type=click.IntRange(1), help="How many to choose from those lessons.  [default: 10]")
@click.option("--exam", is_flag=True, help="Prefer own numbers, and hand out no key, hints or rehearsal.")
def compose(name: str, exercises: tuple[str, ...], lessons: tuple[str, ...], count: int | None, exam: bool) -> None:
    """Write the master source/NAME/NAME.ipynb, from each EXERCISE, such as 02-node-impurity/own_node.

    Edit, release, print and grade it like a lesson. An existing master is never overwritten.
    """
    if not (exercises or lessons) or (count and not lessons):
        raise click.UsageError("Give --from a lesson, or name exercises without --count. See: treecourse catalogue")
    from autograder.compose.composing import compose

    finish(compose(this_course(), name, list(exercises), list(lessons), count, exam))


@click.command("print", short_help="Write PDFs: versions of a paper, or a lesson to read.")
@click.argument("assignment")
@click.option("--versions", type=click.IntRange(1), help="So many papers, with their keys and an answers sheet.")
@click.option("--solutions", is_flag=True, help="For a lesson: its solution booklet too.")
@PAPER_SIZE
def print_(assignment: str, versions: int | None, solutions: bool, paper: str) -> None:
    """Write PDFs into printed/ASSIGNMENT/, after releasing the assignment, if students do not have it yet.

    With --versions, and for an exam, these are papers to be graded. Otherwise it is the lesson, with its figures.
    """
    from autograder.paper.printing import print_assignment

    finish(print_assignment(*course_and_assignment(assignment), versions, solutions, paper))
