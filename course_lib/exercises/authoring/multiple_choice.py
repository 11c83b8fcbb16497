"""Five-option questions whose wrong options come from named mistakes, and whose right one cannot be guessed."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, pairwise, repeat
from numbers import Real
from operator import sub
from random import Random
from typing import Any, NamedTuple

from course_lib.answers import Choice, Given
from course_lib.answers.options import option_for
from course_lib.exercises.authoring.ask import Answer
from course_lib.exercises.authoring.declaration import Exercise, Mistake, Part, Text, written

LETTERS = "ABCDE"
WRONG_OPTIONS = len(LETTERS) - 1
MOST_DRAWS = 100  # of data, in the search for one set of options
MOST_OFFERS = 6  # that are compared on one draw
ENOUGH_DRAWS = 7  # that give some offer, after which the nearest match will do
NEAR_ENOUGH = 0.15  # between two chances of being guessed
SHORTFALL = 4
NUMBERS = (float, int, Real)  # the first two are much quicker to test for


class NotOffered(float):
    """A mistake's value that must not be drawn as an option. It can still explain a stored option."""


class OfferedAlone(float):
    """A mistake's value that may be drawn as an option only if no other mistake gives that option."""


def offer_between(answer: Answer, low: float, high: float = math.inf) -> None:
    """Call it after the last mistake. No option is then at or beyond a limit, or is the value of two mistakes."""
    for name, (value, message) in answer.wrong.items():
        if value is not None:
            answer.mistake(name, OfferedAlone(value) if low < value < high else NotOffered(value), message)


class Offer(NamedTuple):
    """Five options in their order."""

    texts: list[str]
    are_numbers: bool

    def look(self, place: int) -> Iterator[float]:
        """For each rule of guessing, the chance that it picks this option: negative if it picks what blends in."""
        rules = _scores_of_numbers(self.texts) if self.are_numbers else _scores_of_words(self.texts)
        lengths: list[float] = list(map(len, self.texts))
        for scores in chain(rules, [lengths]):
            own = scores[place]
            yield 1 / scores.count(own) if own == max(scores) else 0
            yield -1 / scores.count(own) if own == min(scores) else 0

    def distance(self, place: int, wanted: list[float], limit: float) -> float:
        """How far this option's look is from the wanted one. The adding stops at `limit`.

        Mistakes gather around the right answer, so it tends to blend in. Erring on that side counts for more.
        """
        total = 0.0
        for chance, aim in zip(self.look(place), wanted, strict=True):
            if chance != aim:
                total += max(0, chance - aim - NEAR_ENOUGH, SHORTFALL * (aim - chance - NEAR_ENOUGH))
                if total >= limit:
                    break
        return total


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

    Numbers are shown to `decimals` places, in increasing order. The right one is as likely to be the smallest as the
    middle or the largest, provided that the mistakes can give four values below it and four above.
    """

    scale, layout = 10**decimals, f".{decimals}f"

    def shown(value: Any) -> str:
        if not isinstance(value, NUMBERS):
            return str(value)
        number = float(value)
        size = math.floor(abs(number) * scale + 0.5 + 1e-9) / scale  # halves round up, as by hand
        return format(math.copysign(size, number) + 0.0, layout)

    def offers(random: Random, given: Given, place: int | None) -> Iterator[Offer]:
        """Ways to choose four wrong options that leave the right one at `place`, or anywhere if that is None."""
        right = answer(given)
        text, are_numbers = shown(right), isinstance(right, NUMBERS)
        values = [(shown(value), value) for mistake in mistakes if (value := mistake.gives(given)) is not None]
        times = Counter(each for each, _ in values)
        if text in times:
            return
        barred = {each for each, value in values if _is_barred(value, times[each])}
        wrong = [each for each in times if each not in barred]
        choices: Iterator[list[str]]
        if are_numbers:
            choices = (texts for texts in _numbers_around(random, text, wrong, place) if _are_apart(texts, decimals))
        else:
            choices = _words_around(random, text, wrong, random.randrange(len(LETTERS)) if place is None else place)
        yield from (Offer(texts, are_numbers) for texts in choices)

    def draws(random: Random) -> Iterator[tuple[dict[str, Any], Given]]:
        return ((data, Given(**data)) for _ in range(MOST_DRAWS) if (data := draw(random)) is not None)

    def draw_with_options(random: Random) -> dict[str, Any] | None:
        """Takes any one option of a trial question, and searches for a question whose right option looks like it.

        A rule of guessing picks that option one time in five, and so it picks the right option one time in five.
        """
        stream = draws(random)
        first = next(((drawn, offer) for drawn in stream for offer in offers(random, drawn[1], None)), None)
        if first is None:
            return None
        place = random.randrange(len(LETTERS))
        wanted, nearest, found, usable = list(first[1].look(place)), math.inf, None, 0
        for data, given in chain([first[0]], stream):
            offer = None
            for offer in offers(random, given, place):
                distance = offer.distance(place, wanted, nearest)
                if distance < nearest:
                    nearest, found = distance, (data, answer(given), offer.texts)
                if nearest == 0:
                    break
            usable += offer is not None
            if nearest == 0 or usable == ENOUGH_DRAWS:
                break
        return _with_options(*found, decimals) if found else None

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


def _is_barred(value: Any, mistakes_that_give_it: int) -> bool:
    return isinstance(value, NotOffered) or (isinstance(value, OfferedAlone) and mistakes_that_give_it > 1)


def _numbers_around(random: Random, right: str, wrong: list[str], place: int | None) -> Iterator[list[str]]:
    below = [text for text in wrong if float(text) < float(right)]
    above = [text for text in wrong if float(text) > float(right)]
    pools = [(wrong, WRONG_OPTIONS)] if place is None else [(below, place), (above, WRONG_OPTIONS - place)]
    for _ in range(min(MOST_OFFERS, math.prod(math.comb(len(pool), size) for pool, size in pools))):
        yield sorted([right, *(text for pool, size in pools for text in random.sample(pool, size))], key=float)


def _words_around(random: Random, right: str, wrong: list[str], place: int) -> Iterator[list[str]]:
    for _ in range(min(MOST_OFFERS, math.comb(len(wrong), WRONG_OPTIONS))):
        texts = random.sample(wrong, WRONG_OPTIONS)
        yield [*texts[:place], right, *texts[place:]]


def _are_apart(texts: list[str], decimals: int) -> bool:
    """Too far apart for rounding to blur. They are in increasing order."""
    least_gap = 1.5 * 10.0**-decimals if decimals else 0
    return not any(math.isclose(a, b, rel_tol=0.005, abs_tol=least_gap) for a, b in pairwise(map(float, texts)))


def _with_options(data: dict[str, Any], right: Any, texts: list[str], decimals: int) -> dict[str, Any] | None:
    near = [text for text in texts if not isinstance(right, NUMBERS) or abs(float(text) - float(right)) < 10**-decimals]
    is_plain = sum(option_for({"A": text}, right) is not None for text in near) == 1
    return data | {"options": dict(zip(LETTERS, texts, strict=True))} if is_plain else None


def _scores_of_numbers(texts: list[str]) -> Iterator[list[float]]:
    """Ways in which a sorted option can stand out. A guesser takes the highest score, or the lowest."""
    values = [int(text.replace(".", "")) for text in texts]  # all have the same decimals
    total, steps = sum(values), [math.inf, *map(sub, values[1:], values), math.inf]
    yield list(map(min, steps, steps[1:]))  # the odd one out, or one of the closest pair
    yield [abs(value * len(values) - total) for value in values]  # the distance from the mean
    yield [(value % 10 == 0) + (value % 100 == 0) + (value % 1000 == 0) for value in values]  # the roundest
    doubled = {each for a, b in combinations(values, 2) if abs(b - 2 * a) <= abs(b) / 100 for each in (a, b)}
    yield [value not in doubled for value in values]


def _scores_of_words(texts: list[str]) -> Iterator[list[float]]:
    yield [-sum(map(_likeness, repeat(text), texts)) for text in texts]


@lru_cache(maxsize=4096)
def _likeness(a: str, b: str) -> int:
    """The share of their words that both have, in thousandths."""
    first, second = (set(re.findall(r"\w+|\S", text.lower())) for text in (a, b))
    return 1000 * len(first & second) // max(1, len(first | second))
