"""The part of course_lib that students may have."""

from pathlib import Path

import course_lib
from autograder.basics.errors import CourseError
from autograder.basics.files import Files, as_json, read_files
from course_lib.additions import OPEN_FOLDERS
from course_lib.checking.sheet import Key
from course_lib.exercises import FOR_STUDENTS

PACKAGE = Path(course_lib.__file__).parent


def students_code() -> Files:
    return read_files(sorted(path for pattern in FOR_STUDENTS for path in PACKAGE.glob(pattern)), PACKAGE.parent)


def course_additions(root: Path) -> dict[str, str]:
    """The source of the course's own figures, explorers and answer forms."""
    own = root / "course_lib"
    paths = (
        [] if own == PACKAGE.resolve() else [path for name in OPEN_FOLDERS for path in own.glob(f"{name}/[!_.]*.py")]
    )
    if taken := next((path for path in paths if (PACKAGE / path.relative_to(own)).exists()), None):
        raise CourseError(f"{taken} has the name of an installed module. Rename it")
    return {path.relative_to(root).as_posix(): path.read_text("utf-8-sig") for path in sorted(paths)}


def students_half(assignment: str, key: Key, additions: dict[str, str]) -> Files:
    added = {name: source.encode() for name, source in additions.items()}
    return students_code() | added | {f"course_lib/keys/{assignment}.json": as_json(key)}
