"""An exercise as plain data: the format between a declaration and everything that uses it.

The grader holds whole sheets. A student's key holds sheets with what is secret left out.
"""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import TYPE_CHECKING, Any, TypedDict

from course_lib.answers.form import Given
from course_lib.plain import decode

if TYPE_CHECKING:
    from typing import NotRequired  # which Python 3.10 lacks

PAPER = "paper version "  # and then a number: the name that chooses a printed version's numbers
Known = list[tuple[Any, str | None]]  # readings, each with the name of its mistake, or None if it is right


class PartSheet(TypedDict):
    name: str  # the variable that holds the answer
    form: dict[str, Any]
    note: str  # the comment beside the blank
    step: str  # what to check after a wrong answer
    mistakes: dict[str, str]  # name -> what to tell the student
    keeps_arguments: NotRequired[bool]  # a function must not change what it is given


class FormulaSheet(TypedDict):
    """How a part follows from earlier ones."""

    formula: str
    parts: dict[str, str]  # by the name in the formula
    data: Any


class FigureSheet(TypedDict):
    module: str  # in course_lib.figures
    name: str
    arguments: Any


class VariantSheet(TypedDict):
    given: Any
    question: str
    figures: NotRequired[list[FigureSheet]]
    solution: NotRequired[str]
    known: NotRequired[dict[str, Known]]  # by part; without it, there is no key
    rights: NotRequired[Any]  # a right value for each part, as one would write it
    follows: NotRequired[dict[str, FormulaSheet]]  # by part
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


class Revision(TypedDict):
    """Where to go back to after a wrong answer."""

    topic: str
    lesson: str
    section: int
    practice: str  # an exercise of that lesson


class Sheet(TypedDict):
    id: str
    title: str
    hints: list[str]
    drawn: bool
    parts: list[PartSheet]
    variants: list[VariantSheet]
    function: NotRequired[FunctionSheet]
    revise: NotRequired[Revision]
    topic: NotRequired[str]
    minutes: NotRequired[int]


class Key(TypedDict):
    """What self-check knows of one assignment."""

    stamp: str  # comes from the course's seed; with a name, it chooses the variants
    exam: bool
    for_class: bool  # false in a master, and in a copy for studying alone
    sheets: dict[str, Sheet]
    rehearsals: dict[str, Sheet]  # the same exercises on numbers that nobody is graded on
    points: dict[str, float]  # by exercise
    other_test_points: float
    written_points: float


def has_answers(sheet: Sheet) -> bool:
    if "function" in sheet:
        return all(case["known"] for case in sheet["function"]["examples"])
    return "known" in sheet["variants"][0]


def tidy_name(name: object) -> str:
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def variant_number(sheet: Sheet, stamp: str, name: str) -> int:
    """Versions on paper take the variants in turn, so that no two share one."""
    name, turn = tidy_name(name), 0
    if is_paper(name):
        name, turn = PAPER, int(name.removeprefix(PAPER))
    digest = hashlib.sha256(f"{stamp}/{sheet['id']}/{name}".encode(errors="replace")).digest()
    return (int.from_bytes(digest[:8], "big") + turn) % len(sheet["variants"])


def is_paper(name: str) -> bool:
    return bool(re.fullmatch(rf"{PAPER}\d{{1,3}}", name))


def given_from(data: Any) -> Given:
    return Given(**decode(data))
