"""Rules such as "Age <= 40 AND Income > 30k -> Approve", judged by the rows that they cover."""

import ast
import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable
from course_lib.answers.spelling import SIGNS
from course_lib.answers.words import read_label

MAX_LENGTH = 300
MAX_GRID = 100_000
COMPARISONS = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
SPELLINGS = [
    (r"^if\b", ""), ("≤|=<", "<="), ("≥|=>", ">="), ("&&?|∧", " and "), (r"\|\|?|∨", " or "), (r"\$", ""),
    (r"(?<=\d)[, ](?=\d{3}\b)", ""), (r"(?<=\d),(?=\d)", "."), (r"(?<=\d)k\b", "e3"),
]  # fmt: skip


@dataclass(frozen=True)
class Rule(Form):
    """Conditions on one-word `features`. A conclusion after "->" or "then" is optional, but must be right.

    For a feature in `whole`, only whole numbers are possible, so `cars < 2` is the same as `cars <= 1`.
    """

    features: Sequence[str]
    whole: Sequence[str] = ()

    def how(self) -> str:
        return 'a rule in quotes, such as "Height > 2 AND Width <= 5 -> Keep"'

    def read(self, answer: Any, given: Given) -> Any:
        if not isinstance(answer, str) or len(answer) > MAX_LENGTH:
            raise Unreadable
        text = read_label(answer.translate(SIGNS))
        condition, *conclusion = re.split(r"[,:]? ?(?:--?>|→|=>(?= ?[a-z])|\bthen\b)", text, maxsplit=1)
        for spelling, python in SPELLINGS:
            condition = re.sub(spelling, python, condition)
        try:
            region = self._region(ast.parse(condition.strip(), mode="eval").body)
        except (SyntaxError, ValueError, TypeError, LookupError, MemoryError, OverflowError):
            raise Unreadable from None
        label = conclusion[0].strip(" .'\"").removeprefix("predict ").strip("'\"") if conclusion else None
        return {"region": region, "conclusion": label}

    def match(self, reading: Any, expected: Any) -> Match:
        concludes = None in (reading["conclusion"], expected["conclusion"])
        concludes |= reading["conclusion"] == expected["conclusion"]
        return Match.SAME if concludes and reading["region"] == expected["region"] else Match.DIFFERENT

    def remark(self, reading: Any, expected: Any) -> str:
        return "The conditions are right. Look again at the leaf." if reading["region"] == expected["region"] else ""

    def _region(self, rule: ast.expr) -> list[Any]:
        """The same description for all rules that cover the same rows: the cuts that matter, and a truth table."""
        names = [read_label(feature) for feature in self.features]
        whole = set(map(read_label, self.whole))
        cuts: dict[str, set[float]] = {name: set() for name in names}
        for comparison in (node for node in ast.walk(rule) if isinstance(node, ast.Compare)):
            for pair in pairwise([comparison.left, *comparison.comparators]):
                feature, number = pair if isinstance(pair[0], ast.Name) else pair[::-1]
                if (name := ast.unparse(feature)) not in cuts:
                    raise Unreadable(f"Compare one of {', '.join(self.features)} with a number.")
                cut = float(ast.literal_eval(number))
                cuts[name] |= {math.ceil(cut) - 0.5, math.floor(cut) + 0.5} if name in whole else {cut}
        if np.prod([2.0 * len(values) + 1 for values in cuts.values()]) > MAX_GRID:
            raise Unreadable("That rule has too many conditions.")

        def table() -> np.ndarray:
            grid = np.meshgrid(*(_probes(sorted(cuts[name]), name in whole) for name in names), indexing="ij")
            return _holds(rule, dict(zip(names, grid, strict=True)))

        full, kept = table(), {}
        for axis, name in enumerate(names):
            sides = np.moveaxis(full, axis, 0)
            kept[name] = [
                cut for i, cut in enumerate(sorted(cuts[name])) if (sides[2 * i : 2 * i + 3] != sides[2 * i]).any()
            ]
        cuts = {name: set(values) for name, values in kept.items()}
        return [kept, table().astype(int).tolist()]


def _probes(cuts: list[float], whole: bool) -> list[float]:
    """A value below the cuts, then the nearest possible values on the two sides of each."""
    sides = [(cut - 0.5, cut + 0.5) if whole else (cut, np.nextafter(cut, np.inf)) for cut in cuts]
    return [-np.inf, *(value for pair in sides for value in pair)]


def _holds(node: ast.expr, grid: dict[str, np.ndarray]) -> np.ndarray:
    match node:
        case ast.BoolOp(op, values):
            return reduce(operator.and_ if isinstance(op, ast.And) else operator.or_, [_holds(v, grid) for v in values])
        case ast.UnaryOp(ast.Not(), operand):
            return ~_holds(operand, grid)
        case ast.Compare(left, ops, rest):
            terms = [grid[t.id] if isinstance(t, ast.Name) else float(ast.literal_eval(t)) for t in [left, *rest]]
            tests = zip(ops, pairwise(terms), strict=True)
            return reduce(operator.and_, [COMPARISONS[type(op)](*pair) for op, pair in tests])
    raise Unreadable
