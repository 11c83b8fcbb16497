"""Drawing data on which every named mistake gives a wrong answer."""

import json
from collections import Counter
from collections.abc import Container
from random import Random
from typing import Any

from course_lib.answers.form import Form, Given
from course_lib.answers.numbers import Count, Number
from course_lib.checking.sheet import given_from
from course_lib.exercises.authoring.declaration import AnyOf, DeclarationError, Exercise, Part, blamed_on
from course_lib.plain import decode, encode

GRADED_VARIANTS = 60
PRACTICE_VARIANTS = 40
REHEARSAL_VARIANTS = 20
STUDY_VARIANTS = 10  # for someone on their own, who has the practice bank for more
TRIES_FOR_EACH = 300


def as_plain(value: Any) -> Any:
    return decode(encode(value))


def all_right(answer: Any) -> list[Any]:
    return [as_plain(value) for value in (answer.answers if isinstance(answer, AnyOf) else [answer])]


def mistaken_values(part: Part, given: Given) -> dict[str, Any]:
    values = {mistake.name: mistake.gives(given) for mistake in part.mistakes}
    return {name: as_plain(value) for name, value in values.items() if value is not None}


def _too_close(form: Form, wrong: Any, right: Any) -> bool:
    if isinstance(form, Number) and not isinstance(form, Count):
        apart = max(0.005, 2 * (form.tolerance or 0))  # three digits must tell them apart
        return abs(wrong[0] - right[0]) <= apart * abs(right[0]) + 1e-9
    return form.credit(wrong, right, []) == 1


def collisions(exercise: Exercise, given: Given) -> list[str]:
    """The mistakes that reach the right answer on this data."""
    found = []
    for part in exercise.parts:
        rights = [part.form.expect(value, given) for value in all_right(part.answer(given))]
        for name, value in mistaken_values(part, given).items():
            wrong = part.form.expect(value, given)
            if any(_too_close(part.form, wrong, right) for right in rights):
                found.append(f"{part.name}: {name}")
    return found


def numbers_in(data: Any) -> str:
    """A set of encoded data as text. Two questions are on the same numbers even if one of them adds five options."""
    fields = [pair for pair in data["dict"] if pair[0] != "options"]
    return json.dumps(fields) if fields else json.dumps(data)


def draw_variants(exercise: Exercise, seed: str, count: int, avoid: Container[str] = ()) -> list[Any]:
    """`count` different sets of data, encoded, none of whose `numbers_in` is in `avoid`."""
    assert exercise.draw
    random = Random(f"{seed}/{exercise.id}")
    seen: set[str] = set()
    variants: list[Any] = []
    obstacles: Counter[str] = Counter()
    for _ in range(TRIES_FOR_EACH * max(count, 20)):
        with blamed_on(exercise):
            drawn = exercise.draw(random)
        if drawn is None:
            obstacles["draw returned None"] += 1
            continue
        data = encode(drawn)
        is_taken = json.dumps(data) in seen or numbers_in(data) in avoid
        with blamed_on(exercise, given := given_from(data)):
            faults = ["drawn before"] if is_taken else collisions(exercise, given)
        seen.add(json.dumps(data))
        obstacles.update(faults)
        if not faults:
            variants.append(data)
        if len(variants) == count:
            return variants
    raise DeclarationError(
        f"{exercise.id}: found only {len(variants)} of {count} sets of data that keep the mistakes apart "
        f"from the right answer. Most often in the way: {dict(obstacles.most_common(3))}"
    )
