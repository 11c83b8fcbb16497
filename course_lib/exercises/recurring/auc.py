"""Ways to get an AUC wrong when counting pairs."""

import math

from course_lib.exercises.authoring import Mistakes

TIES_LOSE = "You counted a tied pair as lost. Count it as a half."
TIES_WIN = "You counted a tied pair as won, as `>=` does. Count it as a half."
REVERSED = "You counted the pairs in which the negative row scores higher. Count those that the positive row wins."


def auc_mistakes(wins: int, ties: int, positives: int, negatives: int) -> Mistakes:
    points, pairs = wins + ties / 2, positives * negatives
    over_all_pairs = points / math.comb(positives + negatives, 2)
    return [
        ("ties_lose", wins / pairs, TIES_LOSE),
        ("ties_win", (wins + ties) / pairs, TIES_WIN),
        ("reversed", 1 - points / pairs, REVERSED),
        (
            "all_pairs",
            over_all_pairs,
            "You divided by all pairs of rows. Divide by the pairs with one row of each class.",
        ),
    ]
