"""An exercise as plain data: the format between a declaration and everything that uses it.

The grader holds whole sheets. A student's key holds sheets with the answers sealed or left out.
"""

import hashlib
import unicodedata
from typing import Any, NotRequired, TypedDict

from course_lib.answers.form import Given
from course_lib.plain import decode

Known = list[tuple[Any, str | None]]  # readings, each with the name of its mistake, or None if it is right


class PartSheet(TypedDict):
    name: str  # the variable that holds the answer
    form: dict[str, Any]
    note: str  # the comment beside the blank
    step: str  # what to check after a wrong answer
    mistakes: dict[str, str]  # name -> what to tell the student


class VariantSheet(TypedDict):
    given: Any
    question: str
    solution: NotRequired[str]
    known: NotRequired[dict[str, Known]]  # by part
    mistaken_code: NotRequired[dict[str, dict[str, str]]]  # by part and mistake, for simulated students


class CaseSheet(TypedDict):
    kind: str
    arguments: Any
    expected: str  # for showing; public examples only
    known: Known


class FunctionSheet(TypedDict):
    tools: list[str] | None  # the ready-made tools that a from-scratch answer may call; None allows anything
    seconds: float
    examples: list[CaseSheet]
    hidden: list[CaseSheet]


class Sheet(TypedDict):
    id: str
    title: str
    hints: list[str]
    drawn: bool
    parts: list[PartSheet]
    variants: list[VariantSheet]
    function: NotRequired[FunctionSheet]
    sealed: NotRequired[dict[str, list[str]]]


class Key(TypedDict):
    """What self-check knows of one assignment."""

    stamp: str  # comes from the course's seed; with a name, it chooses the variants
    exam: bool
    for_class: bool  # false in a master, and in a copy for studying alone
    sheets: dict[str, Sheet]
    points: dict[str, float]  # by exercise
    other_test_points: float
    written_points: float


def tidy_name(name: object) -> str:
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def variant_number(sheet: Sheet, stamp: str, name: str) -> int:
    digest = hashlib.sha256(f"{stamp}/{sheet['id']}/{tidy_name(name)}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], "big") % len(sheet["variants"])


def given_from(data: Any) -> Given:
    return Given(**decode(data))
