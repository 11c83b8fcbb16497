"""Answers in words: a label, one of several options, yes or no."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable

QUOTES = "'\"‘’“”"
SMALL_WORDS = ("a", "an", "the", "it", "they", "is", "are", "option")


def read_label(answer: Any) -> str:
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.item()
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    if not isinstance(answer, str | int | float):
        raise Unreadable
    return " ".join(unicodedata.normalize("NFKC", str(answer)).casefold().split())


@dataclass(frozen=True)
class Label(Form):
    """A class or a name, whatever its case. `synonyms` maps other wordings to labels."""

    synonyms: dict[str, str] = field(default_factory=dict)

    def how(self) -> str:
        return "a name, in quotes"

    def read(self, answer: Any, given: Given) -> Any:
        meanings = {_gist(wording): label for wording, label in self.synonyms.items()}
        return read_label(meanings.get(_gist(answer), answer))

    def match(self, reading: Any, expected: Any) -> Match:
        return Match.SAME if _bare(reading).strip(QUOTES) == _bare(expected).strip(QUOTES) else Match.DIFFERENT


@dataclass(frozen=True)
class Choice(Form):
    """One of the listed options, by its words or its letter. `synonyms` maps other wordings to options."""

    options: Sequence[str]
    synonyms: dict[str, str] = field(default_factory=dict)

    def _lettered(self) -> bool:
        return all(len(option) > 1 for option in self.options)

    def how(self) -> str:
        if self._lettered():
            return "an option's letter or its words, in quotes"
        return "one of " + ", ".join(f'"{option}"' for option in self.options)

    def menu(self) -> str:
        pairs = zip(ascii_lowercase, self.options, strict=False)
        return "\n".join(f"- **({letter})** {option}" for letter, option in pairs) if self._lettered() else ""

    def read(self, answer: Any, given: Given) -> Any:
        wordings = {option: option for option in self.options} | self.synonyms
        if self._lettered():
            for letter, option in zip(ascii_lowercase, self.options, strict=False):
                wordings |= {letter: option, f"({letter}) {option}": option}
        for tidied in (_bare, _gist):
            meant = {_bare(option) for wording, option in wordings.items() if tidied(wording) == tidied(answer)}
            if len(meant) == 1:
                return meant.pop()
        raise Unreadable("That is not one of the options.")


def _bare(answer: Any) -> str:
    return re.sub(r"^(the|an?) |[()`]|\.$", "", read_label(answer))


def _gist(answer: Any) -> str:
    """Without punctuation, or the small words that carry no meaning."""
    words = re.sub(rf"[{QUOTES},;:!*$]|\.(?!\d)|(?<=[a-z])[-–_](?=[a-z])", " ", _bare(answer)).split()
    return " ".join([word for word in words if word not in SMALL_WORDS] or words[-1:])


@dataclass(frozen=True)
class YesNo(Form):
    def how(self) -> str:
        return '"yes" or "no"'

    def read(self, answer: Any, given: Given) -> Any:
        word = _gist(answer)
        if word not in ("yes", "y", "true", "no", "n", "false"):
            raise Unreadable
        return word in ("yes", "y", "true")
