"""What grading found out about one submission. It is kept, as JSON, beside the marks in the gradebook."""

from typing import Any, NotRequired, TypedDict


class PartResult(TypedDict):
    name: str
    outcome: str
    message: str  # Markdown, safe to show the student
    mistakes: list[str]
    value: NotRequired[Any]  # what they gave, encoded


class CellResult(TypedDict, total=False):
    score: float | None  # None: a person has to mark it
    outcome: str
    parts: list[PartResult]  # of a declared exercise
    variant: int
    error: str  # what stopped the cell; never the words of a hidden test
    answer: str  # what the student wrote, in an answer cell
    blank: bool
    work: str  # a digest of whatever else the mark rests on, such as a correction in another cell
    lower: str  # why it earns less than the student was shown
    fails_hidden: bool  # a function that was shown to pass the public examples
    doubt: str  # why a person has to mark what is usually marked automatically


class Result(TypedDict):
    cells: dict[str, dict[str, CellResult]]  # by notebook, then by grade id
    names: list[str]  # whose numbers were used
    repairs: list[str]
    notices: list[str]
    stopped: NotRequired[list[str]]  # which code passed a limit, for the student too
    logins: NotRequired[list[str]]  # under which checks were run on a hub
    grader: NotRequired[str]  # a digest of the code that gave these marks


def remarks_on_marks(result: Result) -> list[str]:
    """Where a mark is not what the student's own checks led them to expect."""
    cells = [(grade_id, cell) for notebook in result["cells"].values() for grade_id, cell in notebook.items()]
    return [
        *(
            f"{name} was shown right or recorded, but is graded lower: {cell['lower']}"
            for name, cell in cells
            if "lower" in cell
        ),
        *(f"{name} is left for a person to mark: {cell['doubt']}" for name, cell in cells if "doubt" in cell),
    ]
