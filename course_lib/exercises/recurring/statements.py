"""The question "which of I, II and III are true?", whose wrong options come from misconceptions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from course_lib.answers import Label
from course_lib.answers.options import NUMERALS, which_are_true
from course_lib.exercises.authoring import Ask, Data


@dataclass(frozen=True)
class Point:
    """One idea, stated truly and as its misconception has it. `topic` completes "the statement about ..."."""

    name: str
    topic: str
    true: str
    false: str
    why: str


def three_of(points: Sequence[Point]) -> Callable[[Random], Data]:
    """Each statement is true on the toss of a coin."""

    def draw(random: Random) -> Data:
        return {"statements": [random.choice([each.true, each.false]) for each in random.sample(points, len(NUMERALS))]}

    return draw


def which_statements(
    ask: Ask, statements: list[str], points: Sequence[Point], about: str, step: str, hint: str
) -> None:
    """Any four of the seven wrong verdicts may be offered, or the right one would be the most like the others."""
    stated = [next(point for point in points if text in (point.true, point.false)) for text in statements]
    truths = [text == point.true for text, point in zip(statements, stated, strict=True)]
    ask.question(f"These statements are about {about}. Determine which are true.")
    for numeral, text, point, is_true in zip(NUMERALS, statements, stated, truths, strict=True):
        ask.question(f"**{numeral}.** {text}")
        ask.solution(f"**{numeral} is {'true' if is_true else 'false'}.** {point.why}")

    verdict = ask.answer(ask.id, Label(), which_are_true(truths), step)
    for misjudged in (some for size in (1, 2, 3) for some in combinations(points, size)):
        believed = [is_true != (point in misjudged) for is_true, point in zip(truths, stated, strict=True)]
        value = which_are_true(believed) if set(misjudged) <= set(stated) else None
        topics = ", and the one about ".join(point.topic for point in misjudged)
        name = "_and_".join(point.name for point in misjudged)
        again = f"Read {'it' if len(misjudged) == 1 else 'each'} again, and test it on a small example."
        verdict.mistake(name, value, f"You misjudged the statement about {topics}. {again}")
    ask.hints("Judge each statement alone, before you look at the options. Try to break it with a tiny example.", hint)
