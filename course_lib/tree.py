"""Decision trees, written the way they are drawn.

Split("Age <= 40",
      true=Leaf("Approve"),
      false=Leaf("Refer"))
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

Feature = str | int  # a name, or a column number
Box = dict[Feature, tuple[float, float]]  # for each tested feature: low < value <= high

TEST = re.compile(r"\s*([^<>=≤]*[^<>=≤\s])\s*(?:<=|≤)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(k?)\s*", re.I)


@dataclass
class Leaf:
    """A node that predicts. The note is extra text for drawings, such as class counts."""

    prediction: Any
    note: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"Leaf({getattr(self.prediction, 'tolist', lambda: self.prediction)()!r})"


@dataclass(init=False)
class Split:
    """A node that asks `feature <= threshold` and sends each row to `true` or to `false`.

    The test is text, as in "x <= 2.5", or a pair (feature, threshold), as in (0, 2.5).
    A missing value (NaN) goes to `false`, unless the tree was fitted to send it to `true`.
    """

    feature: Feature
    threshold: float
    true: Tree
    false: Tree
    note: str = field(compare=False)
    missing_goes_true: bool = field(default=False, compare=False)

    def __init__(self, test: str | tuple[Feature, float], true: Tree, false: Tree, note: str = "") -> None:
        feature, threshold = read_test(test) if isinstance(test, str) else test
        for side in (true, false):
            if not isinstance(side, Leaf | Split):
                raise TypeError(f"Each side of a Split is a Leaf or another Split. Try Leaf({side!r}).")
        self.feature = str(feature) if isinstance(feature, str) else int(feature)
        self.threshold = float(threshold)
        self.true, self.false, self.note = true, false, note

    def __repr__(self) -> str:
        named = isinstance(self.feature, str)
        test = f"{self.feature} <= {self.threshold:.15g}" if named else (self.feature, self.threshold)
        return f"Split({test!r}, true={self.true!r}, false={self.false!r})"


Tree = Leaf | Split


def read_test(test: str) -> tuple[str, float]:
    """Turn "Income <= 30k" into ("Income", 30000.0)."""
    match = TEST.fullmatch(test)
    if not match:
        raise ValueError(f'Write a test as a name, <= and a number, like "x <= 2.5". This one is {test!r}.')
    name, number, thousands = match.groups()
    return name, float(number) * (1000 if thousands else 1)


def boxes(tree: Tree, features: Iterable[Feature] = ()) -> Iterator[tuple[Box, Leaf]]:
    """Each leaf with the region that it owns, from left to right. "X2" is the "x2" of `features`."""
    spellings = {str(feature).casefold(): feature for feature in features}
    waiting: list[tuple[Box, Tree]] = [({}, tree)]
    while waiting:
        box, node = waiting.pop()
        if isinstance(node, Leaf):
            yield box, node
            continue
        feature = spellings.setdefault(str(node.feature).casefold(), node.feature)
        low, high = box.get(feature, (-math.inf, math.inf))
        waiting.append((box | {feature: (max(low, node.threshold), high)}, node.false))
        waiting.append((box | {feature: (low, min(high, node.threshold))}, node.true))
