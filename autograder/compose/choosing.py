"""Choosing a spread of exercises from some lessons."""

from collections import Counter
from random import Random

from autograder.basics.errors import CourseError
from autograder.compose.catalogue import FIXED, FUNCTION, OWN_NUMBERS, Entry, entries_of
from autograder.course.folder import Course

MOST_SECRET_FIRST = [OWN_NUMBERS, FUNCTION, FIXED]


def spread(course: Course, lessons: list[str], count: int, already: list[Entry], exam: bool) -> list[Entry]:
    """Each pick is from the lesson, and then the topic, that has had the fewest. An exam's order of luck is secret."""
    names = list(dict.fromkeys(name for lesson in lessons for name in course.assignments(lesson)))
    taken = {entry.id for entry in already}
    offered = [entry for name in names for entry in entries_of(course, name) if entry.id not in taken]
    if count > len(offered):
        raise CourseError(f"{' and '.join(names)} can give only {len(offered)} exercises, not {count}.")
    waiting = Random(course.store.seed() if exam else "").sample(offered, len(offered))
    used = Counter(key for entry in already for key in _groups(entry))

    def rank(entry: Entry) -> tuple[int, ...]:
        secrecy, crowding = MOST_SECRET_FIRST.index(entry.kind), [used[key] for key in _groups(entry)]
        return (secrecy, *crowding) if exam else (*crowding, secrecy)

    chosen = set()
    for _ in range(count):
        entry = min((each for each in waiting if each.id not in chosen), key=rank)
        chosen.add(entry.id)
        used.update(_groups(entry))
    return [entry for entry in offered if entry.id in chosen]


def _groups(entry: Entry) -> list[str]:
    return [entry.assignment, f"{entry.assignment}/{entry.topic}"]
