"""What grading found out about one submission. It is kept, as JSON, beside the marks in the gradebook."""

from typing import TypedDict


class PartResult(TypedDict):
    name: str
    outcome: str
    message: str  # Markdown, safe to show the student
    mistakes: list[str]


class CellResult(TypedDict, total=False):
    score: float | None  # None: a person has to mark it
    outcome: str
    parts: list[PartResult]  # of a declared exercise
    variant: int
    error: str  # what stopped the cell; never the words of a hidden test
    answer: str  # what the student wrote, in an answer cell
    blank: bool


class Result(TypedDict):
    cells: dict[str, dict[str, CellResult]]  # by notebook, then by grade id
    names: list[str]  # whose numbers were used
    repairs: list[str]
    notices: list[str]
