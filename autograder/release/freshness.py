"""Knowing that a release would come out as it did last time."""

import functools

from autograder.basics.files import Files, digest, files_under
from autograder.course.folder import Course
from autograder.course.students_half import PACKAGE
from autograder.score.job import grader_digest
from course_lib.exercises import PRACTICE

RECORDS = ("numbers", "blueprints")


@functools.cache
def _installed() -> str:
    return digest(files_under(PACKAGE, "*.py"), grader_digest())


def state_of(course: Course, assignment: str) -> str:
    """A digest of all that a release is made from, and of all that it leaves."""
    sources = course.assignments() if assignment == PRACTICE else [assignment]
    folders = [*(course.folder("source", name) for name in sources), course.folder("release", assignment)]
    folders += [course.root / "course_lib", course.root / "handouts" / "one-file" / assignment]
    paths = [path for folder in folders for path in course.paths_in(folder, [], links=True)]
    paths += [*course.root.glob("*.py"), *course.root.glob("*.ipynb"), *folders[0].parent.glob("*.*")]  # headers, say
    paths += [course.root / "handouts" / f"{assignment}.zip", *(course.store.path(k, assignment) for k in RECORDS)]
    files: Files = {ascii(path): path.read_bytes() for path in paths if path.is_file()}
    config = {section: values for section, values in course.config.items() if values}  # looking makes an empty one
    settings = course.settings.trait_values(config=True)
    return digest(files, _installed(), repr(config), settings)
