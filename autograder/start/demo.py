"""A short term, run on a simulated class in a new folder."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.grade.adjusting import adjust
from autograder.grade.coordinator import grade
from autograder.gradebook.decisions import Kind
from autograder.insight.report import write_report
from autograder.insight.term_marks import export_term
from autograder.insight.term_report import write_term_report
from autograder.pages.feedback import write_feedback
from autograder.release.releasing import release
from autograder.simulate.students import simulate
from autograder.start.courses import init
from course_lib.exercises import CORE_LESSONS

FIRST_STUDENT = "simulated-001"


def run_demo(assignments: Sequence[str], students: int, jobs: int) -> Iterator[Summary]:
    folders = (Path("tree-course-demo" + (f"-{number}" if number > 1 else "")) for number in itertools.count(1))
    course = init(next(folder for folder in folders if not folder.exists()))
    names = [name for wanted in assignments or CORE_LESSONS for name in course.assignments(wanted)]
    for name in names:
        yield release(course, name)
        yield simulate(course, name, students, copiers=1)
        yield Summary((graded := grade(course, name, jobs)).lines, problems=graded.problems)
    if marked := Blueprint.load(course.store, names[-1]).marked():
        slot = marked[0][1]
        reason = "Your working by e-mail was right."
        yield Summary(adjust(course, names[-1], Kind.MARK, slot.grade_id, FIRST_STUDENT, slot.points, reason).lines[:1])
    for name in names:
        yield Summary(write_feedback(course, name, solutions=True).lines)
    feedback = next(course.folder("feedback", names[-1], FIRST_STUDENT).glob("*.html"))
    yield Summary(["", f"A student's notebook: {course.folder('release', names[-1])}", f"Their feedback: {feedback}"])
    yield Summary([f"All that is known of them: cd {course.root.name} && treecourse show {FIRST_STUDENT}"])
    if marked:
        yield Summary(
            [*export_term(course, course.root / "reports/term.csv").lines[:1], *write_term_report(course).lines]
        )
    for name in names:
        yield write_report(course, name)
