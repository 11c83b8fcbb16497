"""Judging a classifier by its confusion matrix: accuracy, recall and precision."""

from collections import Counter
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, table
from course_lib.exercises.recurring.confusion_matrices import class_rate_mistakes, class_totals


@exercise("Is that accuracy any good?", minutes=3, data={"caught": 12, "missed": 28, "accused": 18, "cleared": 442})
def rare_class(ask: Ask, caught: int, missed: int, accused: int, cleared: int) -> None:
    right, frauds, honest = caught + cleared, caught + missed, accused + cleared
    claims = frauds + honest
    by_tree, by_leaf, cleared_only = right / claims, honest / claims, cleared / claims
    said_honest = (missed + cleared) / claims
    as_a_share = "That is a percentage. Give a share between 0 and 1."
    ask.question(
        f"A tree screens {claims} test claims for fraud. In training, as here, most claims were honest.",
        "| | Predicted Fraud | Predicted Honest |\n"
        "|:--|:-:|:-:|\n"
        f"| **Actually Fraud** | {caught} | {missed} |\n"
        f"| **Actually Honest** | {accused} | {cleared} |",
        "Find the tree's accuracy (`screen_accuracy`), and the accuracy on the same claims of a tree that is a lone "
        "leaf\n(`lone_leaf_accuracy`). Give each as a share between 0 and 1, to three decimals.",
    )
    tree = ask.number("screen_accuracy", by_tree, "Add up the diagonal, and divide by the number of claims.")
    tree.mistake("error_rate", (missed + accused) / claims, "That is the share that the tree gets wrong.")
    tree.mistake("recall", caught / frauds, "That is the recall for Fraud. Accuracy covers both classes.")
    tree.mistake("one_cell", cleared_only, "That counts only the honest claims that it gets right.")
    tree.mistake("percentage", 100 * right / claims, as_a_share)
    step = "Decide what a lone leaf predicts, then count the claims that really are of that class."
    leaf = ask.number("lone_leaf_accuracy", by_leaf, step)
    leaf.mistake("column_total", said_honest, "That is the share predicted Honest. Actual classes are in the rows.")
    leaf.mistake("coin_toss", 0.5, "A lone leaf does not guess: it always predicts the majority class.")
    leaf.mistake(
        "one_cell", cleared_only, "A lone leaf is right about every honest claim, even those the tree accused."
    )
    leaf.mistake("percentage", 100 * honest / claims, as_a_share)
    ask.hints(
        "The right predictions are on the diagonal.",
        "A lone leaf gives every claim the same label, so it is right about one whole row of the table.",
    )
    ask.solution(
        f"The tree is right on {caught} + {cleared} = {right} of {claims}, or {final(by_tree)}. A lone leaf always "
        f"says Honest, and is right on {accused} + {cleared} = {honest}, or {final(by_leaf)}. It is the more accurate, "
        f"and catches no fraud at all. The tree catches {caught} of the {frauds}, which accuracy does not show."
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
        + f"Find its recall (`own_recall`) and its precision (`own_precision`) for {species}. Give fractions, or "
        "shares between 0 and 1 to three decimals."
    )
    recall = ask.number("own_recall", found, "Of the birds that really are this species, what share were found?")
    recall.mistake("column_total", deserved, "That divides by the birds predicted to be this species.")
    recall.mistakes(wrong_rates, only=["share_missed", "accuracy", "over_all_rows"])
    precision = ask.number("own_precision", deserved, "Of the birds given this label, what share deserved it?")
    precision.mistakes(wrong_rates, only=["row_total"])
    precision.mistake("share_wrong", 1 - deserved, "That is the share wrongly given this label.")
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

    def some(classes: list[str]) -> list[str]:
        return ask.random.choices(classes, k=15)

    for _ in range(3):
        names = sorted(ask.random.sample(["Ash", "Birch", "Elm", "Hawthorn", "Oak", "Yew"], 4))
        perfect = some(names)
        function.hidden("two classes", **_inputs(some(names[:2]), some(names[:2]), names[:2]))
        function.hidden("four classes", **_inputs(some(names), some(names), names))
        function.hidden("classes not in sorted order", **_inputs(some(names), some(names), names[1:] + names[:1]))
        function.hidden("a class that never occurs", **_inputs(some(names[1:]), some(names[1:]), names))
        function.hidden("perfect predictions", **_inputs(perfect, perfect, names))

    @function.mistake("transposed", "The table is flipped: actual classes belong in the rows.")
    def transposed(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        return count_confusions(predicted, actual, classes)

    @function.mistake("sorted_classes", "That sorts the classes. Keep the order given.")
    def in_sorted_order(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        return count_confusions(actual, predicted, sorted(classes))

    @function.mistake("shared_rows", "All rows are alike: `[[0] * k] * k` repeats one list. Start from `np.zeros`.")
    def with_shared_rows(actual: np.ndarray, predicted: np.ndarray, classes: list[str]) -> list[list[int]]:
        matrix = [[0] * len(classes)] * len(classes)
        for truth, guess in zip(actual, predicted, strict=True):
            matrix[classes.index(truth)][classes.index(guess)] += 1
        return matrix

    @function.mistake("counts_once", "No cell gets past 1. Add to a cell once for each case, one case at a time.")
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
