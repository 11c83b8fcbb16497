"""Commands for releasing, grading and marking."""

from pathlib import Path

import click

from autograder.cli.common import (
    CORES,
    EXISTING_FILE,
    PAPER_SIZE,
    course_and_assignment,
    finish,
    for_each,
    handed_in,
    tell,
    this_course,
)

any_assignment = click.argument("assignment", required=False)


@click.command(short_help="Check the masters, and make what students receive.")
@any_assignment
@click.option("--force", is_flag=True, help="Check and write what has not changed, too.")
def release(assignment: str | None, force: bool) -> None:
    """Check the masters, then write release/, and a zip and a one-file edition in handouts/.

    A master is refused if a model answer fails, a blank would earn a point, or a solution would reach students.
    The last release then stays in place. Releasing again keeps everybody's numbers, marks and comments.
    """
    from autograder.basics.summary import Summary
    from autograder.course.privacy import open_installation
    from autograder.release.releasing import release_each

    course = this_course()
    finish(Summary(notices=open_installation()))
    went_well = list(map(tell, release_each(course, course.assignments(assignment), force=force)))
    if not all(went_well):
        raise SystemExit(1)


@click.command(short_help="Make up a class, to try things out.")
@click.argument("assignment")
@click.option("--students", default=30, show_default=True, type=click.IntRange(0, 100_000), help="0 removes them.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same class.")
def simulate(assignment: str, students: int, seed: int) -> None:
    """Hand in right, mistaken, unfinished and damaged work. It is never mixed with real submissions."""
    from autograder.simulate.students import simulate

    finish(simulate(*course_and_assignment(assignment), students, seed))


@click.command(short_help="Grade what is new or changed.")
@any_assignment
@click.option("--jobs", "-j", default=CORES, show_default=True, type=click.IntRange(1), help="How many at once.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option("--force", is_flag=True, help="Grade unchanged submissions too.")
@click.option("--unconfined", is_flag=True, help="Where code cannot be confined, run it with your permissions.")
def grade(assignment: str | None, jobs: int, scheduler: str | None, force: bool, unconfined: bool) -> None:
    """Grade what is new or changed under submitted/, into autograded/ and the gradebook.

    Stop it at any time: the next run goes on from there. It exits non-zero if a submission could not be used.
    """
    from autograder.grade.coordinator import grade

    course = this_course()
    course.settings.unconfined |= unconfined
    for_each(handed_in(course, assignment), lambda name: grade(course, name, jobs, scheduler, force))


@click.command(short_help="Send written answers to markers, or take their marks back.")
@click.argument("assignment")
@click.argument("sheets", nargs=-1, type=EXISTING_FILE)
@click.option("--overwrite", is_flag=True, help="Replace marks and comments that were already given.")
@click.option("--marker", "markers", metavar="NAME[=SECTION]", multiple=True, help="Share the answers among these.")
@click.option("--anonymous", is_flag=True, help="Leave students' ids out of the sheets.")
def marking(
    assignment: str, sheets: tuple[Path, ...], overwrite: bool, markers: tuple[str, ...], anonymous: bool
) -> None:
    """Write a sheet for each written question into marking/. Given SHEETS, take their marks and comments back.

    A mark that differs from one already given is shown, and not taken. With --marker, each marker gets sheets of
    their own, identical answers are marked once, and you are shown what is left and each marker's mean.
    """
    if sheets and (markers or anonymous):
        raise click.UsageError("--marker and --anonymous are for sending sheets out, not for taking them back.")
    from autograder.pages.marking import send_out
    from autograder.pages.marks_back import take_back

    course, name = course_and_assignment(assignment)
    finish(take_back(course, name, list(sheets), overwrite) if sheets else send_out(course, name, markers, anonymous))


@click.command(short_help="Write a page for each student.")
@any_assignment
@click.option("--solutions", is_flag=True, help="Include worked solutions.")
@click.option("--pdf", is_flag=True, help="Write a PDF beside each page.")
@PAPER_SIZE
def feedback(assignment: str | None, solutions: bool, pdf: bool, paper: str) -> None:
    """Write each student's marks, diagnosed mistakes and comments into feedback/, and a zip for the LMS."""
    from autograder.pages.feedback import write_feedback

    course = this_course()
    for_each(
        handed_in(course, assignment), lambda name: write_feedback(course, name, solutions, pdf=paper if pdf else "")
    )


@click.command(short_help="Write a page on how the class did.")
@any_assignment
@click.option("--term", is_flag=True, help="Each topic's mastery over all assignments, and who is falling behind.")
def report(assignment: str | None, term: bool) -> None:
    """Write into reports/ what to teach again, who is struggling, signs of copying, and what needs a person."""
    if term and assignment:
        raise click.UsageError("--term covers every assignment, so name none.")
    from autograder.insight.report import write_report
    from autograder.insight.term_report import write_term_report

    course = this_course()
    if term:
        finish(write_term_report(course))
    else:
        for_each(handed_in(course, assignment), lambda name: write_report(course, name))
