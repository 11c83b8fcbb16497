"""The exam's two kinds of question: a calculation, and "which of I, II and III are true?"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import Any

from course_lib.answers import Given
from course_lib.answers.options import NUMERALS, which_are_true
from course_lib.exercises.authoring import Exercise, Mistake, multiple_choice

Drawn = dict[str, Any] | None


def slip(name: str, doing: str, gives: Callable[[Given], Any]) -> Mistake:
    return Mistake(name, f"That option comes from {doing}.", gives)


def only(mistakes: Sequence[Mistake], *names: str) -> list[Mistake]:
    by_name = {mistake.name: mistake for mistake in mistakes}
    return [by_name[name] for name in names]


def in_every_node(mistakes: Sequence[Mistake], nodes: Callable[[Given], Sequence[Any]]) -> list[Mistake]:
    """Each mistake, which reads one node as `g.node`, made in all the nodes and added up."""

    def added(mistake: Mistake) -> Callable[[Given], float]:
        return lambda g: sum(mistake.gives(Given(node=node)) for node in nodes(g))

    return [Mistake(mistake.name, mistake.message, added(mistake)) for mistake in mistakes]


def exam_question(number: int, *, lesson: int, **details: Any) -> Exercise:
    """`details` are those of `multiple_choice`. The title names no topic: recognising it is part of the test."""
    step = f"Lesson {lesson} teaches this."
    return multiple_choice(id=f"e{number:02}", title=f"Question {number}", step=step, **details)


@dataclass(frozen=True)
class Point:
    """One idea, stated truly and as its misconception has it. `topic` completes "a misconception about ..."."""

    name: str
    topic: str
    true: str
    false: str
    why: str


def statements_question(number: int, *, lesson: int, about: str, hint: str, points: Sequence[Point]) -> Exercise:
    """Each statement is true on the toss of a coin, and any four of the seven wrong verdicts may be offered.

    Offering only verdicts with one misjudgement would make the right option the one most like the others.
    """
    point_of = {text: point for point in points for text in (point.true, point.false)}

    def draw(random: Random) -> Drawn:
        return {"statements": [random.choice([each.true, each.false]) for each in random.sample(points, len(NUMERALS))]}

    def verdict(g: Given, misjudged: Sequence[Point] = ()) -> str:
        return which_are_true([(text == point_of[text].true) != (point_of[text] in misjudged) for text in g.statements])

    def misconception(misjudged: Sequence[Point]) -> Mistake:
        return slip(
            "_and_".join(point.name for point in misjudged),
            "a misconception about " + ", and another about ".join(point.topic for point in misjudged),
            lambda g: verdict(g, misjudged) if all({p.true, p.false} & {*g.statements} for p in misjudged) else None,
        )

    def question(g: Given) -> str:
        lines = [f"**{numeral}.** {text}" for numeral, text in zip(NUMERALS, g.statements, strict=True)]
        return "\n\n".join([f"These statements are about {about}. Determine which are true.", *lines])

    def solution(g: Given) -> str:
        return "\n\n".join(
            f"**{numeral} is {'true' if text == point_of[text].true else 'false'}.** {point_of[text].why}"
            for numeral, text in zip(NUMERALS, g.statements, strict=True)
        )

    return exam_question(
        number,
        lesson=lesson,
        draw=draw,
        question=question,
        answer=verdict,
        mistakes=[misconception(some) for size in (1, 2, 3) for some in combinations(points, size)],
        hints=[
            "Judge each statement alone, before you look at the options. Try to break it with a tiny example.",
            hint,
        ],
        solution=solution,
    )
