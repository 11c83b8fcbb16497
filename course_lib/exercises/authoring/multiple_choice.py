"""Five-option questions whose wrong options come from named mistakes."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from numbers import Real
from random import Random
from typing import Any

from course_lib.answers import Choice, Given
from course_lib.answers.options import option_for
from course_lib.exercises.authoring.declaration import Exercise, Mistake, Part, Text, written

LETTERS = "ABCDE"
WRONG_OPTIONS = len(LETTERS) - 1
TRIES_FOR_A_RANK = 25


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
    """The student sets the variable `id` to a letter. The options are drawn with the data, as `options`.

    Every number is shown to `decimals` places. The right one is as likely to be the smallest as the middle or the
    largest, provided that the mistakes can give four values below it and four above.
    """

    def shown(value: Any) -> str:
        if not isinstance(value, Real):
            return str(value)
        number = float(value)
        size = math.floor(abs(number) * 10**decimals + 0.5 + 1e-9) / 10**decimals  # halves round up, as by hand
        return f"{math.copysign(size, number) + 0.0:.{decimals}f}"

    def draw_options(random: Random, given: Given, rank: int) -> dict[str, str] | None:
        right = answer(given)
        values = [value for mistake in mistakes if (value := mistake.gives(given)) is not None]
        wrong = list(dict.fromkeys(map(shown, values)))
        if shown(right) in wrong or len(wrong) < WRONG_OPTIONS:
            return None
        if isinstance(right, Real):
            texts = _numbers_around(random, shown(right), wrong, rank, decimals)
        else:
            texts = [shown(right), *random.sample(wrong, WRONG_OPTIONS)]
        if texts is None or sum(option_for({"A": text}, right) is not None for text in texts) != 1:
            return None
        random.shuffle(texts)
        return dict(zip(LETTERS, texts, strict=True))

    def draw_with_options(random: Random) -> dict[str, Any] | None:
        rank = random.randrange(len(LETTERS))  # chosen before the data, or the easiest rank to fill would be common
        for _ in range(TRIES_FOR_A_RANK):
            if (data := draw(random)) is not None and (options := draw_options(random, Given(**data), rank)):
                return data | {"options": options}
        return None

    def letter_of(value_of: Callable[[Given], Any]) -> Callable[[Given], str | None]:
        def letter(given: Given) -> str | None:
            value = value_of(given)
            return None if value is None else {text: k for k, text in given.options.items()}.get(shown(value))

        return letter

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


def _numbers_around(random: Random, right: str, wrong: list[str], rank: int, decimals: int) -> list[str] | None:
    """The right number with `rank` wrong ones below it and the rest above, all too far apart for rounding to blur."""
    below = [text for text in wrong if float(text) < float(right)]
    above = [text for text in wrong if float(text) > float(right)]
    if len(below) < rank or len(above) < WRONG_OPTIONS - rank:
        return None
    texts = [right, *random.sample(below, rank), *random.sample(above, WRONG_OPTIONS - rank)]
    least_gap = 1.5 * 10.0**-decimals if decimals else 0
    pairs = combinations(map(float, texts), 2)
    return None if any(math.isclose(a, b, rel_tol=0.005, abs_tol=least_gap) for a, b in pairs) else texts
