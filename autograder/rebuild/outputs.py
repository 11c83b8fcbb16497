"""What a submitted notebook showed its student. It says which numbers they saw, and never earns a mark itself."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from autograder.basics.files import from_json
from course_lib.checking.verdict import PASSING, Outcome
from course_lib.plain import decode, encode

ASKED = re.compile(r"""lesson\.ask\(\s*["']([\w./-]+)["']""")
WHOSE = re.compile(r"\*\*Your question\*\* \((?:numbers for `([^`]{1,200})`\)|\S+ `student_id` is blank)")
STAMP = re.compile(r"Course stamp: `(\w{1,16})`")
RIGHT_ROW = re.compile(r"\| \S+ Right \| \d+ \|(.*)")
PASSED = [outcome.value for outcome in (*PASSING, Outcome.FOLLOWS)]


@dataclass(frozen=True)
class SavedCheck:
    passed: list[bool]  # for each part: it was shown as earning its credit, or as recorded
    values: list[Any] | None = None  # encoded
    name: str | None = None  # whose numbers it was on
    stamp: str = ""
    login: str = ""
    had_key: bool = True


@dataclass
class Shown:
    """By one cell, or by a whole notebook. The dictionaries are by exercise."""

    checks: dict[str, SavedCheck] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # whose numbers each question was on
    right_in_table: list[str] = field(default_factory=list)
    stamp: str = ""
    ran_through: bool = False  # the cell was run, and raised nothing

    @classmethod
    def by_all(cls, cells: Iterable["Shown"]) -> "Shown":
        whole = cls()
        for cell in cells:
            whole.checks |= cell.checks
            whole.names |= cell.names
            whole.right_in_table = cell.right_in_table or whole.right_in_table
            whole.stamp = cell.stamp or whole.stamp
        return whole


def dict_at(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return holder[key] if isinstance(holder.get(key), dict) else {}


def joined(text: Any) -> str:
    """A notebook holds text whole, or as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")


def shown_by(cell: dict[str, Any], source: str) -> Shown:
    outputs = cell.get("outputs")
    outputs = [output for output in outputs if isinstance(output, dict)] if isinstance(outputs, list) else []
    failed = any(output.get("output_type") == "error" for output in outputs)
    shown = Shown(ran_through=bool(cell.get("execution_count")) and not failed)
    names = []
    for output in outputs:
        data = dict_at(output, "data")
        text = joined(data.get("text/markdown") or data.get("text/plain") or output.get("text"))
        if whose := WHOSE.match(text):
            names.append(whose[1] or "")
        if stamp := STAMP.search(text):
            shown.stamp = stamp[1]
        if row := RIGHT_ROW.search(text):
            shown.right_in_table = re.findall(r"`([^`]+)`", row[1])
        metadata = dict_at(output, "metadata")
        for exercise, outcomes in dict_at(metadata, "outcomes").items():
            if isinstance(outcomes, list):
                shown.checks[exercise] = _saved_check(outcomes, dict_at(metadata, "checked"))
    if names and len(exercises := ASKED.findall(source)) == len(names):
        shown.names = dict(zip(exercises, names, strict=True))
    return shown


def _saved_check(outcomes: list[Any], record: dict[str, Any]) -> SavedCheck:
    try:
        values = from_json(joined(record.get("values")) or "null")
    except (ValueError, RecursionError):
        values = None
    name = record.get("name")
    return SavedCheck(
        passed=[outcome in PASSED for outcome in outcomes],
        values=[encode(decode(value)) for value in values[: len(outcomes)]] if isinstance(values, list) else None,
        name=name if isinstance(name, str) else None,
        stamp=joined(record.get("stamp"))[:16],
        login=joined(record.get("login"))[:100],
        had_key=Outcome.RECORDED.value not in outcomes,
    )
