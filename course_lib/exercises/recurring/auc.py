"""Ways to get an AUC wrong when counting pairs."""

import math

from course_lib.exercises.authoring import Mistakes

TIES_LOSE = "That counts a tied pair as lost. It earns a half."
TIES_WIN = "That counts a tied pair as won, as `>=` does. It earns a half."
REVERSED = "That counts the pairs in which the negative row scores higher."


def auc_mistakes(wins: int, ties: int, positives: int, negatives: int) -> Mistakes:
    points, pairs = wins + ties / 2, positives * negatives
    over_all_pairs = points / math.comb(positives + negatives, 2)
    return [
        ("ties_lose", wins / pairs, TIES_LOSE),
        ("ties_win", (wins + ties) / pairs, TIES_WIN),
        ("reversed", 1 - points / pairs, REVERSED),
        ("all_pairs", over_all_pairs, "That divides by all pairs of rows. Only pairs with one of each class count."),
    ]
