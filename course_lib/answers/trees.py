"""Trees, judged by what they predict."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable
from course_lib.answers.splits import columns_of, find_feature
from course_lib.answers.words import read_label
from course_lib.tree import Leaf, Split, boxes


@dataclass(frozen=True)
class TreeOn(Form):
    """A tree is right if it predicts as the reference does on the rows of the table named `on`.

    With `count_leaves`, it must also have no more leaves than the reference.
    """

    on: str = "X"
    count_leaves: bool = True

    def how(self) -> str:
        return 'a tree, such as Split("x <= 7", true=Leaf("P"), false=Leaf("Q"))'

    def read(self, answer: Any, given: Given) -> Any:
        if not isinstance(answer, Leaf | Split):
            raise Unreadable
        columns = columns_of(getattr(given, self.on))
        row_count = len(next(iter(columns.values())))
        predictions = np.full(row_count, None)
        regions = list(boxes(answer))
        for box, leaf in regions:
            inside = np.ones(row_count, dtype=bool)
            for name, (low, high) in box.items():
                column = columns[find_feature(name, columns)]
                inside &= (low < column) & (column <= high)
            predictions[inside] = _prediction(leaf)
        return {"predictions": predictions.tolist(), "leaves": len(regions)}

    def match(self, reading: Any, expected: Any) -> Match:
        small_enough = not self.count_leaves or reading["leaves"] <= expected["leaves"]
        return Match.SAME if small_enough and _agree(reading, expected) else Match.DIFFERENT

    def remark(self, reading: Any, expected: Any) -> str:
        if _agree(reading, expected):
            return "Your tree predicts the right thing for every row, but fewer leaves can do that."
        return ""


def _prediction(leaf: Leaf) -> str | float:
    try:
        return float(leaf.prediction)
    except (TypeError, ValueError):
        return read_label(leaf.prediction)


def _agree(reading: Any, expected: Any) -> bool:
    return all(
        abs(a - b) <= 1e-9 * (1 + abs(b)) if isinstance(a, float) and isinstance(b, float) else a == b
        for a, b in zip(reading["predictions"], expected["predictions"], strict=True)
    )
