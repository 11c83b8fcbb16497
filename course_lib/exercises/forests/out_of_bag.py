"""Scoring each row with the trees that never saw it."""

from random import Random
from typing import Any

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.forests.random_tables import random_responses, random_samples
from course_lib.exercises.recurring.forests import OOB_ERROR_BUGS, oob_error_mistakes
from course_lib.reference import forests
from course_lib.reference.impurity import mean
from course_lib.toolkit import ALL_TOOLS

CROSS_OUT = "In each tree's line of the table, cross out the rows that are in its sample."


def _list_of_samples(samples: list[list[int]]) -> str:
    return "\n".join(f"- Tree {number}: rows {listed(rows)}" for number, rows in enumerate(samples, start=1))


def _table_of_predictions(heading: str, y: list[Any], predictions: list[list[Any]]) -> str:
    by_tree = {f"tree {number}": line for number, line in enumerate(predictions, start=1)}
    return table({"row": range(len(y)), heading: y, **by_tree}, sideways=True)


@exercise(
    "Out-of-bag votes",
    minutes=6,
    data={
        "y": list("ABABBA"),
        "samples": [[0, 0, 1, 3, 3, 5], [0, 1, 1, 2, 5, 5], [0, 0, 2, 2, 3, 3], [0, 1, 1, 4, 4, 5]],
        "votes": [list("ABBBAA"), list("ABABBA"), list("AAABBA"), list("ABBBBA")],
    },
)
def oob_votes(ask: Ask, y: list[str], samples: list[list[int]], votes: list[list[str]]) -> None:
    unseen, ballots = forests.out_of_bag(samples, len(y)), np.array(votes)
    winners = forests.oob_predictions(samples, votes)
    scored, wrong = len(winners), sum(winner != y[row] for row, winner in winners.items())
    training_error = forests.prediction_error(y, [forests.combine(column) for column in ballots.T])
    single_votes = mean((ballots != y)[unseen])
    ask.question(
        "Four classification trees were grown on these bootstrap samples.",
        _list_of_samples(samples),
        "Here are the true classes, and what every tree predicts for every row."
        + _table_of_predictions("true class", y, votes)
        + "How many rows have an out-of-bag prediction (`rows_scored`), and what is the out-of-bag error rate "
        "(`oob_rate`)? Each tree has one vote.",
    )
    rows = ask.count("rows_scored", scored, "For each row, look for a sample that misses it.")
    rows.mistake("every_row", len(y), "That is every row. A row needs a tree that never saw it.")
    rows.mistake("pairs", int(unseen.sum()), "That counts a row again for each tree that missed it.")

    rate = ask.number("oob_rate", wrong / scored, "Hold one vote for each row, among the trees that never saw it.")
    rate.mistake("all_trees", training_error, "That lets every tree vote on every row, so it is the training error.")
    rate.mistake("divides_by_n", wrong / len(y), "That divides by all the rows, even one with no out-of-bag tree.")
    rate.mistake("single_votes", single_votes, "That scores each vote separately. Find each row's winner first.")
    rate.mistake("count", wrong, "That is the number of wrong rows. A rate is a share.")
    rate.mistake("accuracy", 1 - rate.value, "That is the share that is right.")
    ask.hints(CROSS_OUT, "What is left in a column is that row's vote. Skip a column with nothing left.")
    cast = [listed(ballots[unseen[:, row], row]) for row in winners]
    working = {"row": winners, "out-of-bag votes": cast, "winner": winners.values(), "true class": y[1:]}
    ask.solution(
        f"Row 0 is in every sample, which leaves {final(scored)} rows.{table(working, sideways=True)}"
        f"Rows 1 and 2 are wrong, so the rate is {wrong}/{scored} = {final(rate.value)}."
    )


def _draw_forest(random: Random) -> Data | None:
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


@exercise("Out-of-bag error by hand", minutes=6, draw=_draw_forest)
def own_oob(ask: Ask, y: list[int], samples: list[list[int]], predictions: list[list[int]], row: int) -> None:
    unseen, answers = forests.out_of_bag(samples, len(y)), np.array(predictions)
    by_row = forests.oob_predictions(samples, predictions)
    squares = [(y[each] - guess) ** 2 for each, guess in by_row.items()]
    all_trees = answers[:, row]
    judges, in_bag = all_trees[unseen[:, row]], all_trees[~unseen[:, row]]
    ask.question(
        "Three regression trees were grown on these bootstrap samples.",
        _list_of_samples(samples),
        "Here are the responses, and a made-up prediction from every tree for every row."
        + _table_of_predictions("y", y, predictions)
        + f"Find row {row}'s out-of-bag prediction (`own_oob_prediction`), and the out-of-bag mean squared error "
        "(`own_oob_error`). Skip any row that has no out-of-bag prediction.",
    )
    one = ask.number("own_oob_prediction", by_row[row], "Find the samples in which this row's number does not appear.")
    one.mistake("all_trees", mean(all_trees), "That averages every tree, even one that was grown on this row.")
    one.mistake("in_bag_trees", mean(in_bag), "That uses the tree whose sample holds the row. Use the others.")
    one.mistake(
        "divides_by_all_trees", sum(judges) / 3, "That divides by all three trees. Divide by the number that you used."
    )
    one.mistake("first_tree_only", judges[0], "That is one tree's answer. Another tree missed this row too.")

    step = "Get one prediction for each row, then one squared error for each row."
    error = ask.number("own_oob_error", mean(squares), step)
    error.mistakes(oob_error_mistakes(y, samples, predictions))
    ask.hints(
        CROSS_OUT,
        "The mean of what is left in a column is that row's out-of-bag prediction.",
        "Square each row's error, and divide the total by the number of rows that had a prediction.",
    )
    working: Data = {
        "row": by_row,
        "answers of the trees that missed it": [listed(answers[unseen[:, each], each]) for each in by_row],
        "mean": by_row.values(),
        "y": [y[each] for each in by_row],
        "squared error": squares,
    }
    ask.solution(
        f"Row {listed(set(range(5)) - set(by_row))} is in every sample, so it is skipped.{table(working)}"
        f"Row {row}'s out-of-bag prediction is {final(by_row[row])}. The out-of-bag error is "
        f"{num(sum(squares))} / {len(squares)} = {final(error.value)}."
    )


def _example(y: list[int], samples: list[list[int]], predictions: list[list[int]]) -> Data:
    return {"y": np.array(y, float), "samples": np.array(samples), "predictions": np.array(predictions, float)}


def _hidden(random: Random, rows: int, n_trees: int, always_in: bool = False, zeros: bool = False) -> Data:
    """With `always_in`, some row is in every sample. Without it, none is."""
    while True:
        samples = random_samples(random, rows, n_trees)
        if always_in:
            samples[:, random.randrange(rows)] = random.randrange(rows)
        scored = forests.out_of_bag(samples, rows).any(axis=0)
        if scored.sum() >= 2 and scored.all() != always_in:
            break
    predictions = np.array([random_responses(random, rows) for _ in range(n_trees)])
    if zeros:
        predictions[::2] = 0
        predictions[:, 0] = 0
    return {"y": random_responses(random, rows), "samples": samples, "predictions": predictions}


@exercise("Out-of-bag error", minutes=12)
def write_oob(ask: Ask) -> None:
    ask.question("""
Write `oob_error(y, samples, predictions)`, which returns a regression forest's out-of-bag mean squared error.

All three are arrays. `y` holds the `n` training responses. `samples[b]` holds the row numbers on which tree `b` was
grown, in any order, and `predictions[b, i]` is what tree `b` predicts for training row `i`. Skip any row that is in
every sample. At least one row is out of bag for some tree. A prediction may be any number, including 0.
""")
    step = "For one row, print the trees that you use. None of their samples should hold that row."
    function = ask.function("oob_error", forests.oob_error, step, tools=ALL_TOOLS)
    function.example("two trees that each miss a row", **_example([4, 9], [[0, 0], [1, 1]], [[4, 6], [8, 9]]))
    function.example("a row that two trees miss", **_example([2, 6, 9], [[0, 0, 0], [1, 1, 1]], [[2, 3, 4], [5, 6, 8]]))
    function.example(
        "a row that is in both samples", **_example([3, 5, 10], [[0, 1, 1], [2, 0, 2]], [[3, 5, 6], [4, 7, 10]])
    )
    for _ in range(3):
        function.hidden("every row out of bag for some tree", **_hidden(ask.random, rows=7, n_trees=12))
        function.hidden("a row that is in every sample", **_hidden(ask.random, rows=9, n_trees=4, always_in=True))
        function.hidden("a single tree", **_hidden(ask.random, rows=8, n_trees=1, always_in=True))
        function.hidden("as many trees as rows", **_hidden(ask.random, rows=6, n_trees=6))
        function.hidden("predictions of exactly 0", **_hidden(ask.random, rows=6, n_trees=8, zeros=True))
    for name, bug, message in OOB_ERROR_BUGS:
        function.mistake(name, message)(bug)
    ask.hints(
        "Work one row at a time. `i not in samples[b]` says whether tree `b` may judge row `i`.",
        "If a row has any such trees, average their predictions first, and then square the error.",
        "Keep the squared errors in a list, so that its mean divides by the rows that were scored.",
    )
    ask.solution(
        "Each row is predicted by the mean of the trees that never saw it. A row with no such tree adds nothing "
        "to the total of squared errors, and nothing to the count."
    )
