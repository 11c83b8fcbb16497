"""Commands for deadlines, and for moving work and marks to and from an LMS."""

from pathlib import Path

import click

from autograder.cli.common import EXISTING_FILE, course_and_assignment, finish, this_course


@click.command(short_help="Set or show the due date.")
@click.argument("assignment")
@click.argument("when", required=False)
def due(assignment: str, when: str | None) -> None:
    """Set the due date to WHEN, such as "2027-03-04 17:00", in the course's time zone. "none" removes it."""
    from autograder.lms.due_dates import set_due_date

    finish(set_due_date(*course_and_assignment(assignment), when))


@click.command(short_help="Give a student an extension.")
@click.argument("assignment")
@click.argument("student")
@click.option("--days", type=click.FloatRange(0, 3650), help="How many days more. 0 withdraws an extension.")
@click.option("--until", metavar="WHEN", help="Their own due date.")
@click.option("--unlisted", is_flag=True, help="They are on no roster yet: let it wait for work under this name.")
def extend(assignment: str, student: str, days: float | None, until: str | None, unlisted: bool) -> None:
    """Give STUDENT (an id, a login or a full name) more time, before or after they hand in."""
    if (days is None) == (until is None):
        raise click.UsageError("Give either --days or --until.")
    from autograder.lms.due_dates import give_extension

    finish(give_extension(*course_and_assignment(assignment), student, days, until, unlisted))


@click.command(short_help="File an LMS download, or answers from paper.")
@click.argument("assignment")
@click.argument("download", metavar="ZIP_OR_DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--roster", metavar="SHEET", type=EXISTING_FILE, help="The LMS's grade sheet, to see who is missing.")
@click.option("--groups", metavar="SHEET", type=EXISTING_FILE, help="For group work on Canvas: its list of groups.")
@click.option("--latest", is_flag=True, help="Where the download has no times: it is later than what was filed.")
def collect(assignment: str, download: Path, roster: Path | None, groups: Path | None, latest: bool) -> None:
    """File a Canvas, Moodle, Blackboard or Brightspace download, a plain folder, or a paper's answers sheet.

    Each student's latest attempt with a readable notebook is taken whole; all others are kept in attempts/.
    It exits non-zero if something handed in could not be used.
    """
    from autograder.lms.collecting import collect
    from autograder.paper.answers import collect_answers, is_answers_table

    course, name = course_and_assignment(assignment)
    if is_answers_table(download):
        finish(collect_answers(course, name, download, roster))
    else:
        finish(collect(course, name, download, roster, groups, latest))


@click.command(short_help="Write the marks, for the LMS or as a plain table.")
@click.argument("assignment", required=False)
@click.option("--term", is_flag=True, help="A column for each assignment, and the term's total.")
@click.option("--output", "-o", metavar="SHEET", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--sheet", metavar="SHEET", type=EXISTING_FILE, help="The LMS's own grade sheet, to fill in.")
@click.option("--column", metavar="TITLE", help="Which of the sheet's columns, if that is not clear.")
@click.option("--unmarked-as-zero", is_flag=True, help="Fill in students whose written answers are not yet marked.")
def export(
    assignment: str | None, term: bool, output: Path, sheet: Path | None, column: str | None, unmarked_as_zero: bool
) -> None:
    """Fill the marks into a copy of the LMS's sheet, or write a table with a column for each exercise.

    Work that is not submitted or not yet marked is never written as a zero. A SHEET is a .csv or an .xlsx file.
    """
    if term == bool(assignment) or (term and (sheet or column or unmarked_as_zero)):
        raise click.UsageError("Name an ASSIGNMENT, or give --term with only --output.")
    from autograder.insight.term_marks import export_term
    from autograder.lms.exporting import export_table, fill_table

    if assignment is None:
        finish(export_term(this_course(), output))
        return
    course, name = course_and_assignment(assignment)
    finish(
        fill_table(course, name, sheet, output, column, unmarked_as_zero)
        if sheet
        else export_table(course, name, output)
    )


@click.command(short_help="Build the autograder zip for Gradescope.")
@click.argument("assignment")
def gradescope(assignment: str) -> None:
    """Build gradescope/ASSIGNMENT.zip, which grades the current release with this same grader."""
    from autograder.lms.gradescope import build_zip

    finish(build_zip(*course_and_assignment(assignment)))
