"""What every form of answer has in common."""

from dataclasses import dataclass
from enum import Enum, auto
from types import SimpleNamespace
from typing import Any

from course_lib.display import code_span
from course_lib.plain import as_code


class Given(SimpleNamespace):
    """A question's data, or a function's arguments, by name: `given.y`."""


class Unreadable(Exception):
    """The answer is not of this form. The message, if any, says what is amiss."""


class Match(Enum):
    SAME = auto()
    ROUNDED = auto()  # a correct rounding, with enough digits
    ROUGH = auto()  # rounded too far, or cut short
    DIFFERENT = auto()


@dataclass(frozen=True)
class Form:
    """Subclass this for a new kind of answer. Fields and readings must be JSON data."""

    def how(self) -> str:
        """How to write such an answer, in a few words."""
        raise NotImplementedError

    def read(self, answer: Any, given: Given) -> Any:
        """Reduce an answer to what matters about it, or raise `Unreadable`."""
        raise NotImplementedError

    def expect(self, value: Any, given: Given) -> Any:
        """The reading of a reference answer, or of a mistake's value."""
        return self.read(value, given)

    def match(self, reading: Any, expected: Any) -> Match:
        return Match.SAME if reading == expected else Match.DIFFERENT

    def credit(self, reading: Any, right: Any, mistaken: list[Any]) -> float:
        """The share of the points, from 0 to 1. `mistaken` holds the readings of the named mistakes."""
        match = self.match(reading, right)
        is_shared = any(self.match(reading, each) is not Match.DIFFERENT for each in mistaken)
        return float(match is Match.SAME or (match is Match.ROUNDED and not is_shared))

    def remark(self, reading: Any, expected: Any) -> str:
        """What can be said of a wrong answer that no named mistake explains, without giving `expected` away."""
        return ""

    def score(self, reading: Any, expected: Any) -> str:
        """How well a right answer did, where some do better than others."""
        return ""

    def is_near(self, reading: Any, right: Any) -> bool:
        """Whether a slip in honest working could have given this wrong answer."""
        return False

    def value(self, answer: Any, given: Given) -> Any:
        """A readable answer, as the formula of a later part receives it."""
        return self.read(answer, given)

    def menu(self) -> str:
        """Markdown to show below the question."""
        return ""


def quoted(answer: Any) -> str:
    return code_span(as_code(answer, limit=80))
