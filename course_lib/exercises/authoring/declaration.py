"""The one declaration of an exercise, which self-check, grading, feedback and practice all read."""

import contextlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, TypeGuard

from course_lib.answers import Form, Given, Value
from course_lib.checking.sheet import FigureSheet, FormulaSheet, Revision

Text = str | Callable[[Given], str]  # Markdown, or a function that writes it from the data


class AnyOf:
    """Several answers that are all right, such as tied splits."""

    def __init__(self, *answers: Any) -> None:
        self.answers = answers


@dataclass(frozen=True)
class Mistake:
    """A wrong method, with what to tell a student who used it. The message must not give the answer.

    In a `Part`, `gives` takes the data and returns the wrong value, or None where the mistake cannot arise.
    In a `FunctionExercise`, `gives` is the function as a student with this bug would write it.
    """

    name: str
    message: str
    gives: Callable[..., Any]


@dataclass(frozen=True)
class Part:
    """One variable for the student to set. `step` is what to check after a wrong answer."""

    name: str
    form: Form
    answer: Callable[[Given], Any]
    step: str
    mistakes: Sequence[Mistake] = ()
    note: str = ""  # the comment beside the blank; by default, how to write the form
    follows: Callable[[Given], FormulaSheet | None] | None = None


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """A question on fixed `data`, or on data that `draw` makes for each student."""

    id: str
    title: str
    question: Text
    parts: Sequence[Part]
    hints: Sequence[str]
    solution: Text
    data: dict[str, Any] = field(default_factory=dict)
    draw: Callable[[Random], dict[str, Any] | None] | None = None  # None from it means "draw again"
    topic: str = ""
    minutes: int = 3
    figures: Callable[[Given], list[FigureSheet]] | None = None
    revise: Revision | None = None


class Case:
    """One input for a function: its kind, such as "a node with one row", and the arguments in order."""

    def __init__(self, kind: str, /, **arguments: Any) -> None:
        self.kind, self.arguments = kind, arguments


@dataclass(frozen=True, kw_only=True)
class FunctionExercise:
    """A function to write. Self-check runs the `examples`; the marks come from the `hidden` cases."""

    id: str
    title: str
    name: str
    question: str
    reference: Callable[..., Any]
    examples: Sequence[Case]
    hidden: Callable[[Random], Sequence[Case]]
    mistakes: Sequence[Mistake]
    step: str
    hints: Sequence[str]
    solution: str  # the explanation; the master's model answer is shown after it
    returns: Form = Value()
    from_scratch: bool = True
    tools: Sequence[str] = ()  # what a from-scratch answer may still call from course_lib.toolkit
    seconds: float = 5  # for each call, when grading
    show_expected: bool = True  # whether a failed example shows what the reference returned
    topic: str = ""
    minutes: int = 10


Declaration = Exercise | FunctionExercise


def is_drawn(exercise: Declaration) -> TypeGuard[Exercise]:
    return isinstance(exercise, Exercise) and exercise.draw is not None


def written(text: Text, given: Given) -> str:
    return (text if isinstance(text, str) else text(given)).strip()


class DeclarationError(Exception):
    """A fault in an exercise's declaration. The message names the exercise."""


def explained(error: Exception, exercise: str = "", given: Given | None = None, otherwise: str = "") -> str:
    """The author's own file and line, the exercise, the data and the fault."""
    if isinstance(error, DeclarationError):
        return str(error)
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    lines += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
    theirs = [
        f"{file}, line {line}" + (f", exercise {exercise}" if exercise else "")
        for file, line in lines
        if "course_lib" in Path(file).parts
        and "exercises" in Path(file).parts
        and Path(file).parent.name != "authoring"
    ]
    where = theirs[-1] if theirs else otherwise or f"exercise {exercise}"
    data = f", on the data {str(vars(given))[:300]}" if given and vars(given) else ""
    return f"{where}{data}: {type(error).__name__}: {error}"


@contextlib.contextmanager
def blamed_on(exercise: Declaration, given: Given | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise DeclarationError(explained(error, exercise.id, given)) from error
