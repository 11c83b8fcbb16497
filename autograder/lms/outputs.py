"""Writing a table where the user asks, but never over something that is not an earlier export."""

from collections.abc import Callable
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import digest, write_file
from autograder.course.folder import Course
from autograder.lms.tables import Table, read_table

REMEMBERED = 1000


def write_export(course: Course, path: Path, data: bytes, is_same_kind: Callable[[Table], bool]) -> None:
    """`is_same_kind` recognises a table that holds nothing that this export does not."""
    path, written = path.resolve(), course.store.read("exports", "written", [])
    if course.keeps(path):
        raise CourseError(f"{path} is among the course's own files. Write the export somewhere else.")
    is_taken = path.exists() and (not path.is_file() or path.stat().st_size > 0)
    if is_taken and not (path.is_file() and (_fingerprint(path.read_bytes()) in written or _fits(path, is_same_kind))):
        raise CourseError(
            f"{path} exists, and is not an export, or was edited since. Choose another name, or delete it."
        )
    write_file(path, data)
    course.store.write("exports", "written", [*written, _fingerprint(data)][-REMEMBERED:])


def _fingerprint(data: bytes) -> str:
    return digest({"": data})[:16]


def _fits(path: Path, is_same_kind: Callable[[Table], bool]) -> bool:
    try:
        return is_same_kind(read_table(path, lambda headings: sum(map(bool, headings)), "anything"))
    except CourseError:
        return False


def write_beside(path: Path, data: bytes) -> Path:
    """For a table that people fill in. One that is there may hold their work, so a different one gets a new name."""
    free, copy = path, 1
    while free.exists() and free.read_bytes() != data:
        free = path.with_stem(f"{path.stem}-{(copy := copy + 1)}")
    write_file(free, data)
    return free
