"""Five-option questions whose wrong options come from named mistakes."""

from collections.abc import Callable, Sequence
from numbers import Real
from random import Random
from typing import Any

from course_lib.answers import Choice, Given
from course_lib.answers.numbers import same_number
from course_lib.answers.options import option_for
from course_lib.exercises.authoring.declaration import Exercise, Mistake, Part, Text

LETTERS = "ABCDE"


def multiple_choice(
    *,
    id: str,
    title: str,
    question: Text,
    answer: Callable[[Given], Any],
    mistakes: Sequence[Mistake],
    step: str,
    hints: Sequence[str],
    solution: Text,
    draw: Callable[[Random], dict[str, Any] | None] = lambda random: {},
    decimals: int = 2,
) -> Exercise:
    """The student sets the variable `id` to a letter. The options are drawn with the data, as `options`."""

    def shown(value: Any) -> str:
        if not isinstance(value, Real):
            return str(value)
        number = float(value)
        return str(round(number)) if same_number(number, round(number)) else f"{number:.{decimals}f}"

    def draw_with_options(random: Random) -> dict[str, Any] | None:
        if (data := draw(random)) is None:
            return None
        right = answer(Given(**data))
        values = [value for mistake in mistakes if (value := mistake.gives(Given(**data))) is not None]
        wrong = list(dict.fromkeys(map(shown, values)))
        if shown(right) in wrong or len(wrong) < len(LETTERS) - 1:
            return None
        texts = [shown(right), *random.sample(wrong, len(LETTERS) - 1)]
        random.shuffle(texts)
        options = dict(zip(LETTERS, texts, strict=True))
        fitting = [text for letter, text in options.items() if option_for({letter: text}, right)]
        return data | {"options": options} if fitting == [shown(right)] else None

    def letter_of(value_of: Callable[[Given], Any]) -> Callable[[Given], str | None]:
        return lambda given: next((k for k, text in given.options.items() if text == shown(value_of(given))), None)

    def written(text: Text, given: Given) -> str:
        return text if isinstance(text, str) else text(given)

    def with_options(given: Given) -> str:
        options = "\n".join(f"- **({letter})** {text}" for letter, text in given.options.items())
        return f"{written(question, given)}\n\n{options}"

    by_letter = [Mistake(mistake.name, mistake.message, letter_of(mistake.gives)) for mistake in mistakes]
    return Exercise(
        id=id,
        title=title,
        draw=draw_with_options,
        question=with_options,
        parts=[Part(id, Choice(list(LETTERS)), letter_of(answer), step, by_letter)],
        hints=hints,
        solution=lambda given: f"{written(solution, given)}\n\nThat is option **{letter_of(answer)(given)}**.",
    )
