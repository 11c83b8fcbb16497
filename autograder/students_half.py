"""The part of course_lib that students may have."""

from pathlib import Path

import course_lib
from autograder.files import Files, as_json
from course_lib.checking.sheet import Key

PACKAGE = Path(course_lib.__file__).parent
LEFT_OUT = {"exercises", "reference", "keys", "__pycache__", ".ipynb_checkpoints"}


def students_code() -> Files:
    paths = (path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    return {f"course_lib/{p.as_posix()}": (PACKAGE / p).read_bytes() for p in paths if LEFT_OUT.isdisjoint(p.parts)}


def students_half(assignment: str, key: Key) -> Files:
    return students_code() | {f"course_lib/keys/{assignment}.json": as_json(key)}
