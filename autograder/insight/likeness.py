"""Written answers and functions that are nearly the same, in ways that the rest of the class's are not."""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from more_itertools import sliding_window

WORDS, TOKENS = 3, 6  # in a phrase of prose, and of code
ALIKE = 0.6  # of the longer text's phrases
ENOUGH = 15  # rare phrases in common. Short answers never have so many
MAX_CHARACTERS = 20_000

Phrases = set[int]


def phrases(text: str, is_code: bool) -> Phrases:
    """In code, comments, layout and the names of variables are left out, being the easiest to change."""
    if not is_code:
        return set(map(hash, sliding_window(re.findall(r"\w+", text[:MAX_CHARACTERS].casefold()), WORDS)))
    code = re.sub(r'(?s)""".*?"""|#[^\n]*', "", text[:MAX_CHARACTERS])
    tokens = [
        "name" if token.isidentifier() and not keyword.iskeyword(token) else token
        for token in re.findall(r"\.\w+|\w+\(|\w+|\S", code)
    ]
    return set(map(hash, sliding_window(tokens, TOKENS)))


def alike_texts(texts: dict[str, Phrases], expected: Phrases, few: int) -> Iterator[tuple[tuple[str, str], float]]:
    """A phrase is evidence only if it is not `expected`, and at most a `few` students have it."""
    users = defaultdict(list)
    for student, theirs in texts.items():
        for phrase in theirs - expected:
            users[phrase].append(student)
    shared = Counter(pair for students in users.values() if len(students) <= few for pair in combinations(students, 2))
    for (first, second), count in shared.items():
        likeness = len(texts[first] & texts[second]) / max(len(texts[first]), len(texts[second]))
        if count >= ENOUGH and likeness >= ALIKE:
            yield (first, second), likeness
