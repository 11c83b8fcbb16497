"""Writing an assignment's PDFs into printed/."""

from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import digest, name_on_disk, write_file
from autograder.basics.summary import Summary, progress
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.paper.answers import write_answers_table
from autograder.paper.booklet import Booklet
from autograder.paper.versions import key, paper, version_of
from autograder.release.exchange import is_in_exchange
from autograder.release.releasing import is_fresh, release
from autograder.typeset.documents import Document
from autograder.typeset.pdf import require_typesetter, typeset
from course_lib.exercises.authoring.variants import GRADED_VARIANTS


def print_assignment(course: Course, assignment: str, versions: int | None, solutions: bool, size: str) -> Summary:
    """With `versions`, and for an exam, papers that can be graded. Otherwise the lesson, to read."""
    require_typesetter()
    if versions and versions > GRADED_VARIANTS:
        raise CourseError(f"Each question has {GRADED_VARIANTS} sets of numbers, so that is the most versions.")
    summary = _released(course, assignment)
    if summary.problems:
        return summary
    with course.locked():
        blueprint, folder = Blueprint.load(course.store, assignment), course.root / "printed" / name_on_disk(assignment)
        if versions or blueprint.exam:
            _print_versions(course, blueprint, versions or 1, folder, size, summary)
        else:
            _print_lesson(course, blueprint, solutions, folder, size, summary)
    return summary


def _released(course: Course, assignment: str) -> Summary:
    """Paper is graded against the release. Once students have that, only the instructor may change it."""
    with opened(course) as db:
        if is_fresh(course, db, assignment):
            return Summary()
    if course.store.has("blueprints", assignment) and (
        course.students(assignment) or is_in_exchange(course, assignment)
    ):
        return Summary(
            notices=[f"This is the last release. For later edits, first run: treecourse release {assignment}"]
        )
    return release(course, assignment)


def _print_versions(
    course: Course, blueprint: Blueprint, count: int, folder: Path, size: str, summary: Summary
) -> None:
    if any("rights" not in sheet["variants"][0] for sheet in blueprint.sheets.values() if "function" not in sheet):
        raise CourseError(f"An earlier version made this release. First run: treecourse release {blueprint.assignment}")
    versions = [version_of(course, blueprint, number) for number in range(1, count + 1)]
    edition = "e" + digest({}, version_of(course, blueprint, 0).layout())[:4]
    editions = course.store.read("printed", blueprint.assignment, {})
    if editions and edition not in editions:
        summary.notices.append("The questions have changed. For papers printed before, use the answers sheet of then.")
    editions.setdefault(edition, {}).update({str(version.number): version.layout() for version in versions})
    course.store.write("printed", blueprint.assignment, editions)

    documents = {f"version-{v.number:02}.pdf": paper(course, blueprint, v, edition) for v in versions}
    documents |= {f"keys/key-{v.number:02}.pdf": key(course, blueprint, v, edition) for v in versions}
    _write(documents, folder, size)
    for left_over in [*folder.glob("version-[0-9][0-9].pdf"), *folder.glob("keys/key-[0-9][0-9].pdf")]:
        if left_over.relative_to(folder).as_posix() not in documents:
            left_over.unlink()
    table = write_answers_table(course, blueprint.assignment, edition, len(versions[0].layout()), folder)
    summary.lines += [
        f"{blueprint.assignment}: {count} version{'s' * (count > 1)} in {folder}, with the keys in keys/.",
        f"Type each student's version and boxes into {table.name}.",
        f"Then: treecourse collect {blueprint.assignment} {table}",
    ]


def _print_lesson(
    course: Course, blueprint: Blueprint, solutions: bool, folder: Path, size: str, summary: Summary
) -> None:
    booklet, name = Booklet(course, blueprint), blueprint.assignment
    documents = {f"{name}.pdf": booklet.lesson()} | (
        {f"{name}-solutions.pdf": booklet.solutions()} if solutions else {}
    )
    _write(documents, folder, size)
    for file, data in booklet.figures.items():
        write_file(folder / "figures" / file, data)
    figures = ", with the figures in figures/" if booklet.figures else ""
    summary.lines.append(f"{name}: {' and '.join(documents)} in {folder}{figures}.")
    summary.lines.append("Its numbers are for practice. For papers that can be graded, add --versions.")


def _write(documents: dict[str, Document], folder: Path, size: str) -> None:
    pdfs = progress(typeset(list(documents.values()), size), "Typesetting", len(documents))
    for name, pdf in zip(documents, pdfs, strict=True):
        write_file(folder / name_on_disk(name), pdf)
