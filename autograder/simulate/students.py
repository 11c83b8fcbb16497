"""Handing in a simulated class's work."""

from random import Random

from autograder.basics.errors import CourseError
from autograder.basics.files import replace_folder
from autograder.basics.summary import Summary, progress
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.simulated import SIMULATED, remove_simulated, simulated_students
from autograder.simulate.work import simulated_work

DAMAGED_SHARE = 0.2


def simulate(
    course: Course, assignment: str, count: int, seed: int = 0, damaged: float = DAMAGED_SHARE, copiers: int = 0
) -> Summary:
    """The last `copiers` students type in what is right for the first ones."""
    with opened(course) as db:
        blueprint = Blueprint.load(course.store, assignment)
        if count and set(course.students(assignment)) - simulated_students(course, assignment):
            raise CourseError(f"{assignment} has real submissions. Simulate in another folder: treecourse demo")
        remove_simulated(course, db, assignment)
        students = [f"{SIMULATED}{number:03}" for number in range(1, count + 1)]
        course.store.write("simulated", assignment, students)
        sources = dict(zip(reversed(students), students[: min(copiers, count // 2)], strict=False))
        for student in progress(students, f"Simulating {assignment}"):
            random = Random(f"{seed}/{assignment}/{student}")
            files = simulated_work(blueprint, student, random, damaged, sources.get(student, ""))
            replace_folder(course.folder("submitted", assignment, student), files)
    return Summary([f"{assignment}: {count} simulated students have handed in."])
