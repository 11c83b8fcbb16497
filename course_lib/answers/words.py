"""Answers in words: a label, one of several options, yes or no."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Unreadable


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
    """A class or a name. Case and outer spaces do not matter."""

    def how(self) -> str:
        return "a name, in quotes"

    def read(self, answer: Any, given: Given) -> Any:
        return read_label(answer)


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
        meanings = {_bare(wording): _bare(option) for wording, option in wordings.items()}
        if _bare(answer) not in meanings:
            raise Unreadable("That is not one of the options.")
        return meanings[_bare(answer)]


def _bare(answer: Any) -> str:
    return re.sub(r"^(the|an?) |[()`]|\.$", "", read_label(answer))


@dataclass(frozen=True)
class YesNo(Form):
    def how(self) -> str:
        return '"yes" or "no"'

    def read(self, answer: Any, given: Given) -> Any:
        word = _bare(answer)
        if word not in ("yes", "y", "true", "no", "n", "false"):
            raise Unreadable
        return word in ("yes", "y", "true")
