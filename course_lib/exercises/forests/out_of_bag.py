"""Scoring each row with the trees that never saw it."""

from random import Random
from typing import Any

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.forests.random_tables import random_features, random_responses, random_samples
from course_lib.exercises.recurring.forests import OOB_ERROR_BUGS, oob_error_mistakes
from course_lib.exercises.recurring.inputs import rescaled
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
    rows.mistake("every_row", len(y), "You counted every row. Count a row only if some sample misses it.")
    rows.mistake(
        "pairs", int(unseen.sum()), "You counted a row again for each tree that missed it. Count each row once."
    )

    rate = ask.number("oob_rate", wrong / scored, "Hold one vote for each row, among the trees that never saw it.")
    rate.follows("wrong / scored", scored=rows, wrong=wrong)
    rate.mistake(
        "all_trees", training_error, "You let every tree vote on every row. Use only the trees that missed the row."
    )
    rate.mistake("divides_by_n", wrong / len(y), "You divided by all the rows. Count only rows that some tree missed.")
    rate.mistake("single_votes", single_votes, "You scored each vote separately. Find each row's winner first.")
    rate.mistake("count", wrong, "You gave the number of wrong rows. Divide by the number of rows that you scored.")
    rate.mistake("accuracy", 1 - rate.value, "You gave the share that is right. Give the share that is wrong.")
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
    # Full trees on a feature that is not shown. Even responses make every mean of two predictions whole.
    X, y = random_features(random, 5, 1), random.sample(range(6, 24, 2), 5)
    predictions = forests.predictions_by_tree(forests.bag(X, y, samples), X).astype(int).tolist()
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
        "Here are the responses, and what every tree predicts for every row."
        + _table_of_predictions("y", y, predictions)
        + f"Find row {row}'s out-of-bag prediction (`own_oob_prediction`), and the out-of-bag mean squared error "
        "(`own_oob_error`). Skip any row that has no out-of-bag prediction.",
    )
    one = ask.number("own_oob_prediction", by_row[row], "Find the samples in which this row's number does not appear.")
    one.mistake("all_trees", mean(all_trees), "You averaged every tree. Leave out a tree whose sample holds this row.")
    one.mistake("in_bag_trees", mean(in_bag), "You used the tree whose sample holds the row. Use the other trees.")
    one.mistake(
        "divides_by_all_trees", sum(judges) / 3, "You divided by all three trees. Divide by the number that you used."
    )
    one.mistake("first_tree_only", judges[0], "You used only one tree. Use every tree that missed this row.")

    step = "Get one prediction for each row, then one squared error for each row."
    error = ask.number("own_oob_error", mean(squares), step)
    others = sum(squares) - (y[row] - by_row[row]) ** 2
    error.follows("(others + (y - guess) ** 2) / rows", guess=one, y=y[row], others=others, rows=len(squares))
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


def _hidden_inputs(random: Random) -> dict[str, Data]:
    plain = _hidden(random, rows=6, n_trees=4, always_in=True)
    y, predictions = plain["y"], plain["predictions"]
    whole = {"y": np.rint(y).astype(int), "predictions": np.rint(predictions).astype(int)}
    two_rows = {"y": y[:2], "samples": np.array([[1, 1], [0, 1], [1, 1]]), "predictions": predictions[:3, :2]}
    return {
        "every row out of bag for some tree": _hidden(random, rows=7, n_trees=12),
        "a row that is in every sample": _hidden(random, rows=25, n_trees=4, always_in=True),
        "a single tree": _hidden(random, rows=8, n_trees=1, always_in=True),
        "as many trees as rows": _hidden(random, rows=6, n_trees=6),
        "predictions of exactly 0": _hidden(random, rows=6, n_trees=8, zeros=True),
        "only one row that is ever out of bag": two_rows,
        "arrays of integers": plain | whole,
        "trees that make no error": plain | {"predictions": np.tile(y, (4, 1))},
        **{
            kind: plain | {"y": values[0], "predictions": values[1:]}
            for kind, values in rescaled(np.vstack([y, predictions]) + 30).items()
        },
    }


@exercise("Out-of-bag error", minutes=12)
def write_oob(ask: Ask) -> None:
    ask.question("""
Write `oob_error(y, samples, predictions)`, which returns a regression forest's out-of-bag mean squared error.

All three are arrays. `y` holds the `n` training responses. `samples[b]` holds the row numbers on which tree `b` was
grown, in any order, and `predictions[b, i]` is what tree `b` predicts for training row `i`. Responses and predictions
may be any integers or floats, including 0.

A row's out-of-bag prediction is the mean prediction of the trees whose samples do not hold it. Skip any row that is in
every sample. At least one row has an out-of-bag prediction.
""")
    step = "For one row, print the trees that you use. None of their samples should hold that row."
    function = ask.function("oob_error", forests.oob_error, step, tools=ALL_TOOLS)
    function.example("two trees that each miss a row", **_example([4, 9], [[0, 0], [1, 1]], [[4, 6], [8, 9]]))
    function.example("a row that two trees miss", **_example([2, 6, 9], [[0, 0, 0], [1, 1, 1]], [[2, 3, 4], [5, 6, 8]]))
    function.example(
        "a row that is in both samples", **_example([3, 5, 10], [[0, 1, 1], [2, 0, 2]], [[3, 5, 6], [4, 7, 10]])
    )
    for kind, arguments in _hidden_inputs(ask.random).items():
        function.hidden(kind, **arguments)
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
