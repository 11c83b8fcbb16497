"""`@exercise`: from a function that works a problem through, to the `Exercise` that everything else reads."""

import copy
import functools
import inspect
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from course_lib.answers import Given
from course_lib.checking.sheet import FormulaSheet, given_from
from course_lib.exercises.authoring.ask import Answer, Ask
from course_lib.exercises.authoring.declaration import (
    Case,
    Declaration,
    DeclarationError,
    Exercise,
    FunctionExercise,
    Mistake,
    Part,
    explained,
)
from course_lib.exercises.authoring.multiple_choice import multiple_choice
from course_lib.plain import encode

Data = dict[str, Any]
Draw = Callable[[Random], Data | None]  # None from it means "draw again"
Work = TypeVar("Work", bound=Callable[..., None])
SAMPLE_TRIES = 10_000
REMEMBERED = 200  # sets of data, from their drawing until their sheet is built


def exercise(
    title: str,
    *,
    minutes: int = 3,
    id: str = "",
    data: Data | None = None,
    draw: Draw | None = None,
    options: bool = False,
    decimals: int = 2,
) -> Callable[[Work], Work]:
    """Declares an exercise. Its id is the function's name, and its topic the file's.

    The function takes an `Ask`, and then, by name, the fixed `data` or what `draw` makes for each student.
    With `options`, its last answer and that answer's mistakes become five options, shown to `decimals` places.
    Stack several of these, each with an `id`, to get several exercises from one function.
    """

    def declare(work: Work) -> Work:
        worked = Worked(work, id or work.__name__, title, minutes, data or {}, draw, decimals if options else None)
        vars(work).setdefault("exercises", []).insert(0, worked)
        return work

    return declare


@dataclass
class Worked:
    work: Callable[..., None]
    id: str
    title: str
    minutes: int
    data: Data
    draw: Draw | None
    decimals: int | None  # of its options, if it has them

    def __post_init__(self) -> None:
        parameters = list(inspect.signature(self.work).parameters.values())[1:]
        takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters)
        self._wanted = None if takes_all else {each.name for each in parameters}
        self._sample: Ask | None = None
        self._last: tuple[Given, Ask] | None = None
        self._run_once = functools.lru_cache(REMEMBERED)(lambda data: self._run(Given(**pickle.loads(data))))

    @functools.cached_property
    def declaration(self) -> Declaration:
        """What does not depend on the data, such as the mistakes' names, is read from one sample."""
        sample = self._sample = self._run(self._sample_data())
        about = {"id": self.id, "title": self.title, "hints": sample.hint_texts}
        declared = self._function(sample, about) if sample.to_write else self._question(sample, about)
        if isinstance(declared, Exercise):
            figures = (lambda given: self._on(given).figures) if sample.figures else None
            declared = replace(declared, figures=figures, revise=sample.revision)
        return replace(declared, topic=Path(self.work.__code__.co_filename).stem, minutes=self.minutes)

    def _function(self, sample: Ask, about: dict[str, Any]) -> FunctionExercise:
        def hidden(random: Random) -> list[Case]:
            function = self._run(Given(**self.data), random).to_write
            return function.hidden_cases if function else []

        assert sample.to_write
        return FunctionExercise(
            **about,
            **sample.to_write.settings,
            question=sample.question_text,
            solution=sample.solution_text,
            examples=sample.to_write.examples,
            hidden=hidden,
            mistakes=sample.to_write.bugs,
        )

    def _question(self, sample: Ask, about: dict[str, Any]) -> Exercise:
        if not (sample.answers and sample.question_text):
            raise DeclarationError(f"{self._where()}: it needs ask.question, and an answer such as ask.number")
        about["question"] = lambda given: self._on(given).question_text
        about["solution"] = lambda given: self._on(given).solution_text
        parts = list(map(self._part, sample.answers.values()))
        if self.decimals is None:
            return Exercise(**about, parts=parts, data=self.data, draw=self.draw)
        last, draw = parts[-1], self.draw or (lambda random: self.data)
        return multiple_choice(
            **about, answer=last.answer, mistakes=last.mistakes, step=last.step, draw=draw, decimals=self.decimals
        )

    def _part(self, sample: Answer) -> Part:
        def mistake(name: str, message: str) -> Mistake:
            return Mistake(name, message, lambda given: self._on(given).answers[sample.name].wrong[name][0])

        def answer(given: Given) -> Any:
            return self._on(given).answers[sample.name].value

        def formula(given: Given) -> FormulaSheet | None:
            return self._on(given).answers[sample.name].formula

        mistakes = [mistake(name, message) for name, (_, message) in sample.wrong.items()]
        return Part(sample.name, sample.form, answer, sample.step, mistakes, sample.note, formula)

    def _on(self, given: Given) -> Ask:
        """The function runs once for a set of data, however many of its values are wanted, and whenever."""
        if self._last is None or self._last[0] is not given:
            self._last = given, self._run_once(pickle.dumps(self._arguments(given)))
        return self._last[1]

    def _arguments(self, given: Given) -> Data:
        return {name: value for name, value in vars(given).items() if self._wanted is None or name in self._wanted}

    def _run(self, given: Given, random: Random | None = None) -> Ask:
        ask, data = Ask(self.id, random or Random(0)), self._arguments(given)
        try:
            self.work(ask, **copy.deepcopy(data))
        except Exception as error:
            raise DeclarationError(explained(error, self.id, given, self._where())) from error
        if self._sample and _outline(ask) != _outline(self._sample):
            raise DeclarationError(
                f"{self._where()}, on the data {vars(given)}: its hints, answers' names, forms and steps, and its "
                "mistakes' names and messages must be the same on all data. Give None where a mistake cannot arise"
            )
        return ask

    def _sample_data(self) -> Given:
        if self.draw is None:
            return given_from(encode(self.data))
        random = Random(0)
        try:
            drawn = next(data for _ in range(SAMPLE_TRIES) if (data := self.draw(random)) is not None)
        except StopIteration:
            raise DeclarationError(f"{self._where()}: its draw never gives any data") from None
        except Exception as error:
            raise DeclarationError(explained(error, self.id, None, self._where())) from error
        return given_from(encode(drawn))

    def _where(self) -> str:
        return f"{self.work.__code__.co_filename}, line {self.work.__code__.co_firstlineno}, exercise {self.id}"


def _outline(ask: Ask) -> list[Any]:
    answers = ask.answers.values()
    return [
        ask.hint_texts,
        *((a.name, a.form, a.step, a.note, [(n, w[1]) for n, w in a.wrong.items()]) for a in answers),
    ]
