"""What the grader asks of a student's process. Steps and replies travel as lines of JSON."""

from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

MAX_REPLY_BYTES = 16 * 2**20


class Step(TypedDict):
    do: Literal["run", "read", "keep", "call"]  # a cell; some variables; a function; a kept function
    seconds: float
    source: NotRequired[str]
    lenient: NotRequired[bool]  # a missing package does not stop the cell, and names that it deletes come back
    names: NotRequired[list[str]]
    arguments: NotRequired[Any]
    tools: NotRequired[list[str] | None]
    secret: NotRequired[bool]  # not sent until every earlier step has been answered


Reply = dict[str, Any]  # from the student's process, so any part of it may be false or malformed


def stopped(name: str, message: str) -> Reply:
    return {"raised": name, "message": message}


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    memory_mb: int = 1024
    disk_mb: int = 256
    tasks: int = 64  # processes and threads
    submission_seconds: float = 900
