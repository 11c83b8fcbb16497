"""What a command has to tell its user, on the command line or in Formgrader's log."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
FEW = 3
# What is in brackets or quotes, a file's or a cell's name, the subject of the sentence, and a cause after a colon.
PARTICULARS = re.compile(
    r"\(.*\)(?!\.)|'.*'|\S+(?: \(\d+\))?\.ipynb|\S*[\d_]\S*|(?<=defines )\w+|(?<=lower: ).*"
    r"|^(?!a |it |the |no |merged ).*?(?= (?:was|has|is) )"
)


@dataclass
class Summary:
    lines: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any of these makes the exit status non-zero


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """A bar, when there is a terminal to show it on."""
    return tqdm(items, desc=label, total=total, leave=False, disable=None)


def by_kind(remarks: Iterable[tuple[str, str]]) -> dict[str, dict[str, list[str]]]:
    """From (student, remark) to each kind's remarks by student, commonest first. A kind leaves out the particulars."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, remark in remarks:
        kinds[re.sub("(…[, ]*)+…", "…", PARTICULARS.sub("…", remark))][student].append(remark)
    return dict(sorted(kinds.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def grouped(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """A line for each kind, or for each student where only a few have it."""
    lines = []
    for kind, theirs in by_kind(remarks).items():
        students = sorted(theirs)
        if len(students) > FEW:
            lines.append(f"{len(students)} students: {kind} ({', '.join(students[:FEW])} and more; see the report)")
        else:
            lines += [
                f"{s}: {theirs[s][0]}{f' (and {len(theirs[s]) - 1} such)' * (len(theirs[s]) > 1)}" for s in students
            ]
    return lines
