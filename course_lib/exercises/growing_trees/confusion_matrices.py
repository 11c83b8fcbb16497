"""Judging a classifier by its confusion matrix: accuracy, recall and precision."""

from collections import Counter
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, table
from course_lib.exercises.recurring.confusion_matrices import class_rate_mistakes, class_totals
from course_lib.exercises.recurring.inputs import shuffled


@exercise("Is that accuracy any good?", minutes=3, data={"caught": 12, "missed": 28, "accused": 18, "cleared": 442})
def rare_class(ask: Ask, caught: int, missed: int, accused: int, cleared: int) -> None:
    right, frauds, honest = caught + cleared, caught + missed, accused + cleared
    claims = frauds + honest
    by_tree, by_leaf, cleared_only = right / claims, honest / claims, cleared / claims
    said_honest = (missed + cleared) / claims
    as_a_share = "You gave a percentage. Divide it by 100, to get a share between 0 and 1."
    ask.question(
        f"A tree screens {claims} test claims for fraud. In training, as here, most claims were honest.",
        "| | Predicted Fraud | Predicted Honest |\n"
        "|:--|:-:|:-:|\n"
        f"| **Actually Fraud** | {caught} | {missed} |\n"
        f"| **Actually Honest** | {accused} | {cleared} |",
        "Find the tree's accuracy (`screen_accuracy`), and the accuracy on the same claims of a lone leaf, "
        "which is a tree with no split (`lone_leaf_accuracy`). Give each as a share between 0 and 1.",
    )
    tree = ask.number("screen_accuracy", by_tree, "Add up the diagonal, and divide by the number of claims.")
    tree.mistake(
        "error_rate",
        (missed + accused) / claims,
        "You found the share that the tree gets wrong. Find the share that it gets right.",
    )
    tree.mistake(
        "recall",
        caught / frauds,
        "You found the recall for Fraud. Count the right predictions of both classes, out of all the claims.",
    )
    tree.mistake(
        "one_cell",
        cleared_only,
        "You counted only the honest claims that the tree gets right. Add the frauds that it gets right.",
    )
    tree.mistake("percentage", 100 * right / claims, as_a_share)
    step = "Decide what a lone leaf predicts, then count the claims that really are of that class."
    leaf = ask.number("lone_leaf_accuracy", by_leaf, step)
    leaf.mistake(
        "column_total",
        said_honest,
        "You counted the claims predicted Honest. Count those that are actually Honest, in their row.",
    )
    leaf.mistake(
        "coin_toss", 0.5, "You assumed that a lone leaf guesses at random. Let it always predict the majority class."
    )
    leaf.mistake(
        "one_cell",
        cleared_only,
        "You counted only one cell. Count every honest claim, including those that the tree called Fraud.",
    )
    leaf.mistake("percentage", 100 * honest / claims, as_a_share)
    ask.hints(
        "The right predictions are on the diagonal.",
        "A lone leaf gives every claim the same label, so it is right about one whole row of the table.",
    )
    ask.solution(
        f"The tree is right on {caught} + {cleared} = {right} of {claims}, or {final(by_tree)}. A lone leaf always "
        f"says Honest, and is right on {accused} + {cleared} = {honest}, or {final(by_leaf)}. It is more accurate, "
        f"but it catches no fraud. The tree catches {caught} of the {frauds}, which accuracy does not show."
    )


SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def _draw_colony(random: Random) -> Data:
    matrix = [[random.randint(12, 40) if i == j else random.randint(0, 7) for j in range(3)] for i in range(3)]
    return {"matrix": matrix, "species": random.choice(SPECIES)}


@exercise("Reading a confusion matrix", minutes=3, draw=_draw_colony)
def own_confusion(ask: Ask, matrix: list[list[int]], species: str) -> None:
    place = SPECIES.index(species)
    hits, actual, predicted = class_totals(matrix, place)
    found, deserved, wrong_rates = hits / actual, hits / predicted, class_rate_mistakes(matrix, place)
    columns = {f"Predicted {name}": [row[k] for row in matrix] for k, name in enumerate(SPECIES)}
    ask.question(
        "A tree is tested on an imaginary colony of penguins."
        + table({"Actual species": SPECIES} | columns)
        + f"Find its recall (`own_recall`) and its precision (`own_precision`) for {species}. Give each as a share "
        "between 0 and 1."
    )
    recall = ask.number("own_recall", found, "Of the birds that really are this species, what share were found?")
    recall.mistake(
        "column_total",
        deserved,
        "You divided by the birds predicted to be this species. Divide by those that really are.",
    )
    recall.mistakes(wrong_rates, only=["share_missed", "accuracy", "over_all_rows"])
    precision = ask.number("own_precision", deserved, "Of the birds given this label, what share really have it?")
    precision.mistakes(wrong_rates, only=["row_total"])
    precision.mistake(
        "share_wrong", 1 - deserved, "You found the share wrongly given this label. Find the share rightly given it."
    )
    precision.mistakes(wrong_rates, only=["accuracy", "over_all_rows"])
    ask.hints(
        "Both start from the same cell, on the diagonal. They differ in what they divide by.",
        "Recall starts from the truth, which is in the rows. Precision starts from the predictions, in the columns.",
    )
    ask.solution(
        f"{hits} birds are rightly called {species}. The row shows that {actual} really are, so recall is "
        f"{hits} out of {actual}, or {final(found)}. The column shows that {predicted} were called so, and "
        f"precision is {hits} out of {predicted}, or {final(deserved)}."
    )


def count_confusions(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
    pairs = Counter(zip(actual, predicted, strict=True))
    return [[pairs[truth, guess] for guess in classes] for truth in classes]


def _inputs(actual: Any, predicted: Any, classes: Any) -> Data:
    return {"actual": np.array(list(actual)), "predicted": np.array(list(predicted)), "classes": list(classes)}


def _hidden_cases(random: Random) -> dict[str, Data]:
    names = sorted(random.sample(["Ash", "Birch", "Elm", "Hawthorn", "Oak", "Yew"], 4))

    def counts(size: int) -> np.ndarray:
        """All different, so that a count in the wrong cell always shows."""
        return shuffled(random, np.arange(size**2) + random.randint(0, 2)).reshape(size, size)

    def giving(matrix: np.ndarray, classes: list[str]) -> Data:
        cells = shuffled(random, np.repeat(np.arange(matrix.size), matrix.ravel()))
        actual, predicted = np.take(classes, divmod(cells, len(classes)))
        return _inputs(actual, predicted, classes)

    return {
        "two classes": giving(counts(2), names[:2]),
        "four classes": giving(counts(4), names),
        "classes not in sorted order": giving(counts(3), names[1:3] + names[:1]),
        "a class that never occurs": giving(np.pad(counts(2), (1, 0)), names[:3]),
        "a class that is never predicted": giving(counts(3) * [1, 0, 1], names[:3]),
        "a class that is only predicted": giving((counts(3) * [0, 1, 1]).T, names[:3]),
        "perfect predictions": giving(np.diag(random.sample(range(1, 7), 3)), names[:3]),
        "one class": giving(counts(1) + 2, names[:1]),
        "one case": giving(np.array([[0, 0], [1, 0]]), names[:2]),
    }


@exercise("Count the confusions", minutes=8)
def write_confusion(ask: Ask) -> None:
    ask.question(
        "Write `confusion(actual, predicted, classes)`. `actual` and `predicted` are NumPy arrays of text labels,\n"
        "of the same length, and `classes` is a list of all the possible labels. Return a square table of counts, as "
        "an array or\na list of lists. Row `i`, column `j` counts the cases that are actually `classes[i]` and were "
        "predicted `classes[j]`.",
        "Keep the order of `classes`, which need not be sorted. A class that never occurs still gets its row and "
        "column.",
    )
    step = "The cells should add up to the number of cases, and each row to the size of its actual class."
    returns = Value("a square table of counts, as an array or a list of lists")
    function = ask.function("confusion", count_confusions, step, returns)
    function.example("two classes", **_inputs("AAAB", "ABBB", "AB"))
    function.example("classes not in sorted order", **_inputs("AABBB", "ABBBB", "BA"))
    function.example("a class that never occurs", **_inputs("AACC", "AAAC", "ABC"))
    for kind, arguments in _hidden_cases(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake("transposed", "You put the predicted classes in the rows. Put the actual classes in the rows.")
    def transposed(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        return count_confusions(predicted, actual, classes)

    @function.mistake("sorted_classes", "You sorted the classes. Keep the order that `classes` gives.")
    def in_sorted_order(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        return count_confusions(actual, predicted, sorted(classes))

    @function.mistake("shared_rows", "You used one list for every row, as `[[0] * k] * k` does. Start from `np.zeros`.")
    def with_shared_rows(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        matrix = [[0] * len(classes)] * len(classes)
        for truth, guess in zip(actual, predicted, strict=True):
            matrix[classes.index(truth)][classes.index(guess)] += 1
        return matrix

    @function.mistake("counts_once", "You let no cell count past 1. Loop over the cases, and add 1 to a cell for each.")
    def without_counting(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> np.ndarray:
        matrix = np.zeros((len(classes), len(classes)), dtype=int)
        matrix[[classes.index(label) for label in actual], [classes.index(label) for label in predicted]] += 1
        return matrix

    ask.hints(
        "`np.zeros((k, k), dtype=int)` makes an empty table, and `classes.index(label)` gives a label's place.",
        "Go through `zip(actual, predicted)`, adding 1 to one cell for each pair.",
    )
    ask.solution(
        "Start from a table of zeros. Each case adds 1 to a single cell: its actual class picks the row and its "
        "prediction picks the column."
    )
