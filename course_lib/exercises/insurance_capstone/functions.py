"""Three small tools to write from scratch: folds by person, AUC and lift."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from course_lib.answers import Value
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake


def deal_folds(person: np.ndarray, k: int) -> np.ndarray:
    return np.unique(person, return_inverse=True)[1] % k


def folds_by_row(person: np.ndarray, k: int) -> np.ndarray:
    return np.arange(len(person)) % k


def folds_by_remainder(person: np.ndarray, k: int) -> np.ndarray:
    return person % k


def folds_in_order_of_appearance(person: np.ndarray, k: int) -> list[int]:
    people = list(dict.fromkeys(person))
    return [people.index(each) % k for each in person]


def folds_from_one(person: np.ndarray, k: int) -> np.ndarray:
    return np.unique(person, return_inverse=True)[1] % k + 1


def _fold_cases(random: Random) -> list[Case]:
    def people(count: int, most_years: int = 4) -> list[int]:
        numbers = sorted(random.sample(range(100, 999), count))
        return [number for number in numbers for _ in range(random.randint(1, most_years))]

    def mixed(rows: list[int]) -> np.ndarray:
        return np.array(random.sample(rows, len(rows)))

    cases = []
    for k in (2, 3, 5):
        cases += [
            Case("rows sorted by person", person=np.array(people(12)), k=k),
            Case("a person's rows scattered", person=mixed(people(12)), k=k),
            Case("one row for each person", person=mixed(people(9, most_years=1)), k=k),
            Case("more folds than people", person=mixed(people(k)), k=k + 2),
        ]
    return cases


write_folds = FunctionExercise(
    id="write_folds",
    title="Deal people into folds",
    name="deal_folds",
    question="""
Write `deal_folds(person, k)`. The array `person` holds a whole number for each row, which says whose row it is. The
numbers can be any size and in any order. Deal the *people* out like cards, from the smallest number to the largest:
the first to fold 0, the next to fold 1, and so on, starting again at 0 after fold `k - 1`. Return a list or array
with the fold of each *row*, in the rows' own order. With few people, some folds may stay empty.
""",
    reference=deal_folds,
    returns=Value("a list or array with a fold number for each row"),
    examples=[
        Case("three people", person=np.array([10, 10, 20, 30, 30]), k=2),
        Case("rows out of order", person=np.array([8, 3, 8, 5, 3, 12]), k=3),
        Case("one person", person=np.array([7, 7, 7]), k=2),
    ],
    hidden=_fold_cases,
    mistakes=[
        Mistake("by_row", "That deals out the rows, so one person's years land in different folds.", folds_by_row),
        Mistake(
            "by_remainder",
            "That is `person % k`, which can crowd everybody into one fold. Use each person's place in sorted order.",
            folds_by_remainder,
        ),
        Mistake(
            "order_of_appearance",
            "That deals people in the order in which they first appear. Sort them first.",
            folds_in_order_of_appearance,
        ),
        Mistake("from_one", "That numbers the folds from 1. They start at 0.", folds_from_one),
    ],
    step="Give each distinct person a fold first, then look up each row's person.",
    hints=[
        "`sorted(set(person))` lists each person once, in the order of dealing.",
        "The person at place `i` in that list goes to fold `i % k`. Keep those in a dictionary, and look each row up.",
    ],
    solution="List the distinct people in increasing order. A person's fold is their place in that list, modulo `k`. "
    "Each row then takes its person's fold, so nobody can be on both sides of a test.",
)


def auc_of(actual: ArrayLike, score: ArrayLike, tie: float = 0.5) -> float:
    positive, scores = np.asarray(actual) == 1, np.asarray(score)
    gaps = scores[positive][:, None] - scores[~positive]
    return float(np.mean((gaps > 0) + tie * (gaps == 0)))


def auc_ties_lose(actual: np.ndarray, score: np.ndarray) -> float:
    return auc_of(actual, score, tie=0)


def auc_ties_win(actual: np.ndarray, score: np.ndarray) -> float:
    return auc_of(actual, score, tie=1)


def auc_reversed(actual: np.ndarray, score: np.ndarray) -> float:
    return auc_of(actual, -score)


def auc_undivided(actual: np.ndarray, score: np.ndarray) -> float:
    return auc_of(actual, score) * np.sum(actual == 1) * np.sum(actual == 0)


def _auc_cases(random: Random) -> list[Case]:
    def case(kind: str, positives: int, scores: list[float]) -> Case:
        labels = [1] * positives + [0] * (len(scores) - positives)
        rows = random.sample(list(zip(labels, scores, strict=True)), len(scores))
        return Case(kind, actual=np.array([row[0] for row in rows]), score=np.array([row[1] for row in rows]))

    def distinct(count: int) -> list[float]:
        return [value / 1000 for value in random.sample(range(1, 1000), count)]

    cases = []
    for _ in range(3):
        cases += [
            case("scores that all differ", 8, distinct(25)),
            case("tied scores, as from a tree", 10, random.choices(distinct(3), k=30)),
            case("a single positive row", 1, distinct(12)),
            case("a model worse than chance", 6, sorted(distinct(12)) + distinct(4)),
        ]
    return cases


write_auc = FunctionExercise(
    id="write_auc",
    title="AUC from pairs",
    name="pair_auc",
    question="""
Write `pair_auc(actual, score)`. The array `actual` holds 1 for each positive row and 0 for each negative row, with at
least one of each. The array `score` holds the model's score for each row. Return the AUC: the share of
positive–negative pairs in which the positive row has the higher score, counting a tie as a half. Use NumPy or plain
loops, not scikit-learn.
""",
    reference=auc_of,
    examples=[
        Case("a perfect ranking", actual=np.array([0, 1, 0]), score=np.array([0.2, 0.9, 0.4])),
        Case("one pair out of order", actual=np.array([1, 0, 1, 0]), score=np.array([0.8, 0.5, 0.4, 0.1])),
        Case("a tie", actual=np.array([1, 0, 0]), score=np.array([0.3, 0.3, 0.1])),
        Case("a ranking that is backwards", actual=np.array([1, 0]), score=np.array([0.1, 0.7])),
    ],
    hidden=_auc_cases,
    mistakes=[
        Mistake("ties_lose", "That counts a tied pair as lost. It earns a half.", auc_ties_lose),
        Mistake("ties_win", "That counts a tied pair as won, as `>=` does. It earns a half.", auc_ties_win),
        Mistake("reversed", "That counts the pairs in which the negative row scores higher.", auc_reversed),
        Mistake("undivided", "That is the number of pairs won. Divide by the number of pairs.", auc_undivided),
    ],
    step="Each positive row meets each negative row once, and earns 1, a half or 0.",
    hints=[
        "`score[actual == 1]` holds the positive rows' scores.",
        "Loop over the positives' scores, and inside that over the negatives'. Add up the wins and half the ties.",
    ],
    solution="Separate the scores by class and compare every positive with every negative. The wins plus half the "
    "ties, over the number of pairs, is the AUC.",
)


def lift_of(predicted: ArrayLike, actual: ArrayLike, m: int) -> float:
    spending = np.asarray(actual)
    return float(spending[np.argsort(predicted)[-m:]].mean() / spending.mean())


def lift_of_the_bottom(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
    return lift_of(-predicted, actual, m)


def lift_sorted_by_actual(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
    return lift_of(actual, actual, m)


def lift_of_predictions(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
    return lift_of(predicted, predicted, m)


def share_for_lift(predicted: np.ndarray, actual: np.ndarray, m: int) -> float:
    return lift_of(predicted, actual, m) * m / len(actual)


def _lift_cases(random: Random) -> list[Case]:
    def case(kind: str, count: int, m: int, zeros: int = 0) -> Case:
        bills = [0] * zeros + [round(random.lognormvariate(4, 1.5)) + 1 for _ in range(count - zeros)]
        predicted = np.array(random.sample(range(20, 600), count))
        return Case(kind, predicted=predicted, actual=np.array(random.sample(bills, count)), m=m)

    cases = []
    for _ in range(3):
        cases += [
            case("the top fifth", 40, 8),
            case("many years with no spending", 30, 10, zeros=15),
            case("a top group of one row", 12, 1),
            case("a top group of all rows but one", 9, 8),
        ]
    return cases


write_lift = FunctionExercise(
    id="write_lift",
    title="The lift of the top rows",
    name="top_lift",
    question="""
Write `top_lift(predicted, actual, m)`. The two arrays hold each row's predicted and actual spending. Return the lift
of the `m` rows with the highest predictions: their mean actual spending, over the mean actual spending of all rows.
No two predictions are equal, some row has spending, and `m` is between 1 and the number of rows.
""",
    reference=lift_of,
    examples=[
        Case("the top row", predicted=np.array([50, 200, 90]), actual=np.array([0, 60, 120]), m=1),
        Case("the top half", predicted=np.array([80, 20, 60, 40]), actual=np.array([100, 0, 50, 90]), m=2),
        Case("all the rows", predicted=np.array([30, 10]), actual=np.array([5, 45]), m=2),
    ],
    hidden=_lift_cases,
    mistakes=[
        Mistake("bottom", "That takes the lowest predictions: `np.argsort` puts those first.", lift_of_the_bottom),
        Mistake(
            "sorted_by_actual",
            "That picks the rows by what they really spent, which is hindsight. The model does the picking.",
            lift_sorted_by_actual,
        ),
        Mistake(
            "predicted_means",
            "That averages the predictions. They only choose the rows; actual spending is what is averaged.",
            lift_of_predictions,
        ),
        Mistake("share", "That is the top rows' share of all spending. Lift compares means.", share_for_lift),
    ],
    step="Choose the rows by `predicted`, then use only `actual`.",
    hints=[
        "`np.argsort(predicted)` gives the rows' positions, from the lowest prediction to the highest.",
        "Take the last `m` of those positions, and use them to index `actual`.",
    ],
    solution="The predictions put the rows in order and do nothing else. Take the last `m` positions in that order, "
    "average the actual spending there, and divide by the overall mean.",
)
