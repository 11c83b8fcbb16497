"""Your own numbers: the bootstrap, bagging and out-of-bag error."""

import statistics
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Count, Given, ListOf, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.forests.mistakes import OOB_ERROR_MISTAKES
from course_lib.reference import forests
from course_lib.reference.impurity import mean


def _draw_sample(random: Random) -> dict[str, Any] | None:
    y, sample = random.sample(range(1, 21), 8), random.choices(range(8), k=8)
    is_pleasant = sum(y[row] for row in sample) % 4 == 0 and len(set(sample)) <= 6
    return {"y": y, "sample": sample} if is_pleasant else None


def _missed(given: Given) -> list[int]:
    return np.flatnonzero(forests.out_of_bag([given.sample], len(given.y))[0]).tolist()


def _sampled(given: Given) -> list[int]:
    return [given.y[row] for row in given.sample]


own_sample = Exercise(
    id="own_sample",
    title="In the bag and out of it",
    draw=_draw_sample,
    question=lambda g: (
        f"A tree is grown on a bootstrap sample of this table: rows {listed(g.sample)}."
        + table({"row": range(len(g.y)), "y": g.y}, sideways=True)
        + "Which rows are out of bag for this tree (`own_missed_rows`)? What is the mean response in its root node "
        "(`own_root_mean`)?"
    ),
    parts=[
        Part("own_missed_rows", ListOf(Count(), ordered=False), _missed, "Tick off each row as it is drawn.", [
            Mistake("in_bag", "Those are the rows in the bag.", lambda g: sorted(set(g.sample))),
            Mistake("responses", "Those are responses. Give the row numbers.",
                    lambda g: [g.y[row] for row in _missed(g)]),
            Mistake("counts_from_one", "That numbers the rows from 1. Here they start at 0.",
                    lambda g: [row + 1 for row in _missed(g)]),
        ], note="a list of row numbers, in any order"),
        Part("own_root_mean", Number(), lambda g: mean(_sampled(g)), "Write down one response for every draw.", [
            Mistake("repeats_dropped", "That counts a repeated row once. It counts as often as it was drawn.",
                    lambda g: mean([g.y[row] for row in set(g.sample)])),
            Mistake("whole_table", "That is the whole table's mean. The tree sees only its sample.",
                    lambda g: mean(g.y)),
            Mistake("row_numbers", "That averages the row numbers, not their responses.", lambda g: mean(g.sample)),
            Mistake("out_of_bag_rows", "That is the mean of the rows that the tree never saw.",
                    lambda g: mean([g.y[row] for row in _missed(g)])),
        ]),
    ],
    hints=["A row is out of bag if its number is never drawn.",
           "The root holds the whole sample. A row drawn twice is in it twice."],
    solution=lambda g: (
        f"The rows never drawn are {final(_missed(g))}. The root holds one response for each draw: "
        f"{listed(_sampled(g))}. Their mean is {sum(_sampled(g))} / {len(g.sample)} = {final(mean(_sampled(g)))}."
    ),
)  # fmt: skip


def _draw_stumps(random: Random) -> dict[str, Any]:
    thresholds = random.sample(range(2, 10), 4)
    return {
        "thresholds": thresholds,
        "true_leaves": random.sample(range(1, 10), 4),
        "false_leaves": random.sample(range(11, 25), 4),
        "new_x": random.choice(sorted(thresholds)[1:]),
    }


def _stump_answers(given: Given, x: float) -> list[int]:
    stumps = zip(given.thresholds, given.true_leaves, given.false_leaves, strict=True)
    return [true if x <= threshold else false for threshold, true, false in stumps]


def _bagged(given: Given) -> float:
    return forests.combine(_stump_answers(given, given.new_x))


own_bag = Exercise(
    id="own_bag",
    title="Ask four stumps",
    draw=_draw_stumps,
    question=lambda g: (
        "Bagging has produced these four stumps."
        + table({"stump": range(1, 5), "test": [f"x ≤ {t}" for t in g.thresholds], "if True": g.true_leaves,
                 "if False": g.false_leaves})
        + f"What is the bagged prediction at $x = {g.new_x}$ (`own_bagged`)?"
    ),
    parts=[Part("own_bagged", Number(), _bagged, "Get one number from each stump before you combine them.", [
        Mistake("strict_test", "That sends a value equal to the threshold to False. The test is `<=`.",
                lambda g: mean(_stump_answers(g, g.new_x + 0.5))),
        Mistake("median", "That is the median of the stumps' answers. Bagging takes the mean.",
                lambda g: statistics.median(_stump_answers(g, g.new_x))),
        Mistake("averaged_stump", "That averages the stumps into one stump. Average their predictions.",
                lambda g: mean(g.true_leaves if g.new_x <= mean(g.thresholds) else g.false_leaves)),
        Mistake("sides_swapped", "That is what taking the wrong branch of every stump gives.",
                lambda g: mean(g.true_leaves) + mean(g.false_leaves) - _bagged(g)),
        Mistake("total", "That is the total of the stumps' answers, not their mean.", lambda g: 4 * _bagged(g)),
    ])],
    hints=["Each stump answers on its own, with its own threshold.",
           "Take the mean of the four answers. A value equal to a threshold passes the test."],
    solution=lambda g: (
        f"At x = {g.new_x} the four tests are {', '.join(str(g.new_x <= t) for t in g.thresholds)}, so the stumps "
        f"answer {listed(_stump_answers(g, g.new_x))}. The mean is {num(4 * _bagged(g))} / 4 = {final(_bagged(g))}."
    ),
)  # fmt: skip


def _draw_oob(random: Random) -> dict[str, Any] | None:
    samples = [sorted(random.choices(range(5), k=5)) for _ in range(3)]
    judges = [sum(row not in rows for rows in samples) for row in range(5)]
    if judges.count(0) != 1 or 2 not in judges or 3 in judges:
        return None
    y = random.sample(range(7, 21), 5)
    predictions = [
        [y[row] + random.choice([-1, 0, 1] if row in rows else [-6, -4, -2, 2, 4, 6]) for row in range(5)]
        for rows in samples
    ]
    return {"y": y, "samples": samples, "predictions": predictions, "row": judges.index(2)}


def _answers_for(given: Given, row: int, in_bag: bool = False) -> list[int]:
    trees = zip(given.samples, given.predictions, strict=True)
    return [answers[row] for rows, answers in trees if (row in rows) == in_bag]


def _on_own_table(mistake: Mistake) -> Mistake:
    return Mistake(
        mistake.name, mistake.message, lambda g: mistake.gives(*map(np.array, (g.y, g.samples, g.predictions)))
    )


def _oob_solution(given: Given) -> str:
    by_row = forests.oob_predictions(given.samples, given.predictions)
    squares = [(given.y[row] - guess) ** 2 for row, guess in by_row.items()]
    steps: dict[str, list[Any]] = {
        "row": list(by_row),
        "answers of the trees that missed it": [listed(_answers_for(given, row)) for row in by_row],
        "mean": list(by_row.values()),
        "y": [given.y[row] for row in by_row],
        "squared error": squares,
    }
    return (
        f"Row {listed(set(range(5)) - set(by_row))} is in every sample, so it is skipped.{table(steps)}"
        f"Row {given.row}'s out-of-bag prediction is {final(by_row[given.row])}. The out-of-bag error is "
        f"{num(sum(squares))} / {len(squares)} = {final(mean(squares))}."
    )


own_oob = Exercise(
    id="own_oob",
    title="Out-of-bag error by hand",
    draw=_draw_oob,
    question=lambda g: (
        "Three regression trees were grown on these bootstrap samples.\n\n"
        + "".join(f"- Tree {number}: rows {listed(rows)}\n" for number, rows in enumerate(g.samples, start=1))
        + "\nHere are the responses, and a made-up prediction from every tree for every row."
        + table({"row": range(5), "y": g.y} | {f"tree {k + 1}": p for k, p in enumerate(g.predictions)}, True)
        + f"Find row {g.row}'s out-of-bag prediction (`own_oob_prediction`), and the out-of-bag mean squared error "
        "(`own_oob_error`). Skip any row that has no out-of-bag prediction."
    ),
    parts=[
        Part("own_oob_prediction", Number(), lambda g: forests.oob_predictions(g.samples, g.predictions)[g.row],
             "Find the samples in which this row's number does not appear.", [
            Mistake("all_trees", "That averages every tree, even one that was grown on this row.",
                    lambda g: mean([answers[g.row] for answers in g.predictions])),
            Mistake("in_bag_trees", "That uses the tree whose sample holds the row. Use the others.",
                    lambda g: mean(_answers_for(g, g.row, in_bag=True))),
            Mistake("divides_by_all_trees", "That divides by all three trees. Divide by the number that you used.",
                    lambda g: sum(_answers_for(g, g.row)) / 3),
            Mistake("first_tree_only", "That is one tree's answer. Another tree missed this row too.",
                    lambda g: _answers_for(g, g.row)[0]),
        ]),
        Part("own_oob_error", Number(), lambda g: forests.oob_error(g.y, g.samples, g.predictions),
             "Get one prediction for each row, then one squared error for each row.",
             [_on_own_table(mistake) for mistake in OOB_ERROR_MISTAKES]),
    ],
    hints=["In each tree's line of the table, cross out the rows that are in its sample.",
           "The mean of what is left in a column is that row's out-of-bag prediction.",
           "Square each row's error, and divide the total by the number of rows that had a prediction."],
    solution=_oob_solution,
)  # fmt: skip

EXERCISES = [own_sample, own_bag, own_oob]
