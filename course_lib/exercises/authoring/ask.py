"""The words in which an exercise is written. Its function is given an `Ask`, and tells it what it has worked out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from course_lib.answers import Count, Form, Number, Value
from course_lib.checking.sheet import FigureSheet, FormulaSheet, Revision
from course_lib.exercises.authoring.declaration import Case, Mistake
from course_lib.plain import encode

Mistakes = list[tuple[str, Any, str]]  # for each: its name, the value that it gives, and what to tell the student
Bug = TypeVar("Bug", bound=Callable[..., Any])


@dataclass
class Answer:
    """One variable for the student to set."""

    name: str
    form: Form
    value: Any
    step: str
    note: str
    wrong: dict[str, tuple[Any, str]] = field(default_factory=dict)
    formula: FormulaSheet | None = None

    def follows(self, formula: str, /, **names: Any) -> None:
        """How it is worked out from earlier answers. Each of `names` is an earlier `Answer`, or plain data."""
        parts = {name: value.name for name, value in names.items() if isinstance(value, Answer)}
        data = {name: value for name, value in names.items() if name not in parts}
        self.formula = FormulaSheet(formula=formula, parts=parts, data=encode(data))

    def mistake(self, name: str, value: Any, message: str) -> None:
        """Declare the likeliest first, and on all data: where it cannot arise, its value is None."""
        self.wrong[name] = value, message

    def mistakes(self, listed: Mistakes, only: Sequence[str] = (), without: Sequence[str] = ()) -> None:
        """Takes a ready-made list. `only` also gives their order."""
        by_name = {name: (value, message) for name, value, message in listed}
        if unknown := {*only, *without} - by_name.keys():
            raise ValueError(f"the list has no mistake called {min(unknown)}")
        self.wrong |= {name: by_name[name] for name in only or by_name if name not in without}


@dataclass
class Function:
    """A function for the student to write."""

    settings: dict[str, Any]
    examples: list[Case] = field(default_factory=list)
    hidden_cases: list[Case] = field(default_factory=list)
    bugs: list[Mistake] = field(default_factory=list)

    def example(self, kind: str, /, **arguments: Any) -> None:
        """An input that self-check tries."""
        self.examples.append(Case(kind, **arguments))

    def hidden(self, kind: str, /, **arguments: Any) -> None:
        """An input that only grading tries. Draw it with `ask.random`. The mark is the share of the kinds that pass."""
        self.hidden_cases.append(Case(kind, **arguments))

    def mistake(self, name: str, message: str) -> Callable[[Bug], Bug]:
        """Decorates the function as a student with this bug would write it."""

        def add(bug: Bug) -> Bug:
            self.bugs.append(Mistake(name, message, bug))
            return bug

        return add


class Ask:
    def __init__(self, exercise: str, random: Random) -> None:
        self.id, self.random = exercise, random
        self.question_text = self.solution_text = ""
        self.hint_texts: list[str] = []
        self.answers: dict[str, Answer] = {}
        self.to_write: Function | None = None
        self.figures: list[FigureSheet] = []
        self.revision: Revision | None = None

    def question(self, *paragraphs: str) -> None:
        self.question_text = _joined([self.question_text, *paragraphs])

    def figure(self, figure: Callable[..., Any], /, **arguments: Any) -> None:
        """Shown below the question. `figure` is a function under `@figure`, and its arguments are plain data."""
        package, _, module = figure.__module__.partition("@")[0].rpartition(".")
        if package != "course_lib.figures":
            raise ValueError(f"students need the file of {figure.__name__}, so put it in course_lib/figures/")
        self.figures.append(FigureSheet(module=module, name=figure.__name__, arguments=encode(arguments)))

    def revise(self, topic: str, lesson: str, section: int, practice: str) -> None:
        """Where a wrong answer sends the student: a lesson's numbered section, and one of its exercises."""
        self.revision = Revision(topic=topic, lesson=lesson, section=section, practice=practice)

    def solution(self, *paragraphs: str) -> None:
        """Each call adds paragraphs to the worked solution."""
        self.solution_text = _joined([self.solution_text, *paragraphs])

    def hints(self, *hints: str) -> None:
        self.hint_texts += hints

    def answer(self, name: str, form: Form, value: Any, step: str, note: str = "") -> Answer:
        """`step` is what to check after a wrong answer, and `note` the comment beside the blank."""
        self.answers[name] = Answer(name, form, value, step, note)
        return self.answers[name]

    def number(self, name: str, value: Any, step: str, note: str = "", tolerance: float | None = None) -> Answer:
        return self.answer(name, Number(tolerance), value, step, note)

    def count(self, name: str, value: Any, step: str, note: str = "") -> Answer:
        return self.answer(name, Count(), value, step, note)

    def function(
        self, name: str, reference: Callable[..., Any], step: str, returns: Form | None = None, **settings: Any
    ) -> Function:
        """`settings` are those of `FunctionExercise`: `from_scratch`, `tools`, `seconds` and `show_expected`."""
        self.to_write = Function({"name": name, "reference": reference, "step": step, "returns": returns or Value()})
        self.to_write.settings |= settings
        return self.to_write


def _joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))
