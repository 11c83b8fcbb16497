"""Draws that show what a real fit printed, and keep its data out of the question.

A fit is a draw that also returns its rows, as `hidden`, so that a test can fit them again.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from random import Random

from course_lib.exercises.authoring import Data

Draw = Callable[[Random], Data | None]
STORED_SETS = 450


def shown(fit: Draw) -> Draw:
    def draw(random: Random) -> Data | None:
        data = fit(random)
        return data and {name: value for name, value in data.items() if name != "hidden"}

    return draw


@dataclass
class Stored:
    """The draw for a fit that is slow, or seldom makes a question. Each line of the file is a seed and its data."""

    fit: Draw
    file: Path

    @cached_property
    def lines(self) -> list[str]:
        return self.file.read_text(encoding="utf-8").splitlines()

    def __call__(self, random: Random) -> Data:
        _, data = json.loads(random.choice(self.lines))
        return dict(data)

    def write(self) -> None:
        lines: dict[str, str] = {}  # by their data, so that none is stored twice
        seeds = count()
        while len(lines) < STORED_SETS:
            seed = next(seeds)
            if data := shown(self.fit)(Random(seed)):
                lines.setdefault(repr(data), json.dumps([seed, data], separators=(",", ":")) + "\n")
        self.file.write_text("".join(lines.values()), encoding="utf-8")
