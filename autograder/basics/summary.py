"""What a command has to tell its user, on the command line or in Formgrader's log."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


@dataclass
class Summary:
    lines: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any of these makes the exit status non-zero


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """A bar, when there is a terminal to show it on."""
    return tqdm(items, desc=label, total=total, leave=False, disable=None)
