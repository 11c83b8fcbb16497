"""What the grader asks of a student's process. Requests and replies travel as lines of JSON."""

from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

MAX_REPLY_BYTES = 16 * 2**20


class Request(TypedDict):
    # Take the names that were shown; run or skip a cell; check an exercise; note what is unchecked; call a function.
    do: Literal["begin", "run", "skip", "check", "end", "call"]
    seconds: float  # of processor time
    names: NotRequired[dict[str, str]]
    source: NotRequired[str]
    students: NotRequired[bool]  # the cell is the student's own work
    lenient: NotRequired[bool]  # a missing package does not stop the cell, and names that it deletes come back
    carry_on: NotRequired[bool]  # nor does any other error
    exercise: NotRequired[str]
    arguments: NotRequired[Any]
    secret: NotRequired[bool]  # not sent until every earlier request has been answered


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
