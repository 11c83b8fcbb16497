"""Commands for looking into one case, and deciding it."""

import click

from autograder.cli.common import course_and_assignment, finish, this_course


@click.command(short_help="Show one student's answers, marks and the reasons.")
@click.argument("student")
@click.argument("assignment", required=False)
def show(student: str, assignment: str | None) -> None:
    """Show the numbers, answers, marks, repairs, attempts and lateness of STUDENT: an id, a login or a full name.

    Without ASSIGNMENT it shows every assignment, and of each the exercises that lost marks.
    """
    from autograder.insight.one_student import show

    course, name = course_and_assignment(assignment) if assignment else (this_course(), None)
    finish(show(course, student, name))


@click.command(short_help="Set a mark, waive an exercise or a penalty, or excuse.")
@click.argument("assignment")
@click.argument("exercise", default="")
@click.option("--student", default="", help="An id, a login or a full name.")
@click.option("--points", type=float, help="That student's mark on EXERCISE.")
@click.option("--waive", is_flag=True, help="Give everybody the points of EXERCISE.")
@click.option("--excuse", is_flag=True, help="The assignment does not count for that student.")
@click.option("--on-time", is_flag=True, help="Waive that student's late penalty.")
@click.option("--reason", default="", help="Students see it in their feedback.")
@click.option("--undo", is_flag=True, help="Take that decision back.")
def adjust(
    assignment: str, exercise: str, student: str, points: float | None, waive: bool, excuse: bool, on_time: bool,
    reason: str, undo: bool,
) -> None:  # fmt: skip
    """Make a decision that outlives regrading. With only ASSIGNMENT, list those made, by whom and when.

    \b
    adjust ASSIGNMENT EXERCISE --student S --points P --reason TEXT
    adjust ASSIGNMENT EXERCISE --waive --reason TEXT
    adjust ASSIGNMENT --student S --excuse --reason TEXT
    adjust ASSIGNMENT --student S --on-time --reason TEXT
    """
    from autograder.grade.adjusting import adjust, list_decisions
    from autograder.gradebook.decisions import Kind

    sets_a_mark = points is not None or (undo and bool(exercise and student))
    asked = {Kind.MARK: sets_a_mark, Kind.WAIVER: waive or (undo and bool(exercise) and not student)}
    kinds = [kind for kind, wanted in (asked | {Kind.EXCUSAL: excuse, Kind.ON_TIME: on_time}).items() if wanted]
    if not (kinds or exercise or student or reason or undo):
        return finish(list_decisions(*course_and_assignment(assignment)))
    if len(kinds) != 1 or bool(exercise) != (kinds[0] in asked) or bool(student) == (kinds[0] is Kind.WAIVER):
        raise click.UsageError("That is not one decision. --help shows the four ways to give one.")
    if not (undo or reason.strip()):
        raise click.UsageError("Give a --reason. Students see it in their feedback.")
    course, name = course_and_assignment(assignment)
    return finish(adjust(course, name, kinds[0], exercise, student, points, None if undo else reason))
