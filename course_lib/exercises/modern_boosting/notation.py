"""Wording that several of this lesson's questions and solutions share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from course_lib.exercises.authoring import num

TWO_SIDES = "a list of two numbers: [True side, False side]"
TOTALS = "G is the total of the rows' gradients, and H is the total of their curvatures (second derivatives)."
GAIN = "Use the gain of the XGBoost paper, which includes the factor 1/2."
BASE_TEN = "You used logarithms to base 10. Use the natural logarithm: ln on a calculator, or `np.log`."


def added(values: Iterable[float]) -> str:
    """A sum as one would write it: 3 - 2 + 5."""
    return " + ".join(map(num, values)).replace("+ -", "- ")


def signed(votes: Iterable[int]) -> list[str]:
    return [f"{vote:+d}" for vote in votes]


def gain_written_out(G: ArrayLike, H: ArrayLike, lam: float) -> str:
    """Before gamma is subtracted."""
    G, H = np.asarray(G), np.asarray(H)
    true, false, node = (f"{num(g**2)} / {num(h + lam)}" for g, h in zip([*G, G.sum()], [*H, H.sum()], strict=True))
    return f"({true} + {false} - {node}) / 2"
