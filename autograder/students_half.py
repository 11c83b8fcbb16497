"""The part of course_lib that students may have."""

from pathlib import Path

import course_lib
from autograder.files import Files, as_json, files_under
from course_lib.checking.sheet import Key

PACKAGE = Path(course_lib.__file__).parent
LEFT_OUT = {"exercises", "reference", "keys"}


def students_code() -> Files:
    return files_under(PACKAGE, left_out=LEFT_OUT)


def students_half(assignment: str, key: Key) -> Files:
    return students_code() | {f"course_lib/keys/{assignment}.json": as_json(key)}
