"""Predicting for a row whose feature lies outside the training data, or is missing."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num, table
from course_lib.exercises.growing_trees.cuts import score_table
from course_lib.exercises.recurring.missing_values import direction_scores, missing_prediction_mistakes
from course_lib.exercises.recurring.scoring_splits import WHAT_Q_IS
from course_lib.reference.growing import grow, predict_row
from course_lib.reference.impurity import mean, sum_of_squares
from course_lib.reference.splits import best_splits


def _draw_line(random: Random) -> Data:
    start, slope, first = random.randint(5, 30), random.choice([2, 4, 6, 8]), random.randint(5, 9)
    x = list(range(first, first + 6))
    new = random.choice([random.randint(0, first - 2), x[-1] + random.randint(3, 12)])
    return {"x": x, "y": [start + slope * value for value in x], "new": new}


@exercise("Outside the data", minutes=4, draw=_draw_line)
def own_beyond(ask: Ask, x: list[int], y: list[int], new: int) -> None:
    by_stump, nearest = (predict_row(grow(np.c_[x], y, max_depth=limit), [new]) for limit in (1, None))
    on_the_line, overall = y[0] + (y[1] - y[0]) * (new - x[0]), mean(y)
    trend: Mistakes = [
        (
            "follows_trend",
            on_the_line,
            "You continued the line. A leaf predicts one number, so find the new row's leaf and take its mean.",
        )
    ]
    ask.question(
        "These rows lie exactly on a straight line."
        + table({"x": x, "y": y}, sideways=True)
        + f"What is predicted at x = {new} by the best regression tree with one split (`own_stump_says`), and by a "
        "tree grown until every leaf is pure (`own_full_says`)?"
    )
    stump = ask.number("own_stump_says", by_stump, "Find the best cut, then follow the new row.")
    stump.mistakes(trend)
    stump.mistake(
        "nearest_row", nearest, "You used the nearest row's response. This leaf holds several rows, so take their mean."
    )
    stump.mistake(
        "overall_mean",
        overall,
        "You used the mean of all the rows. Make the split, then use the mean of the new row's side.",
    )
    full = ask.number("own_full_says", nearest, "Which training row shares its leaf?")
    full.mistakes(trend)
    full.mistake(
        "overall_mean",
        overall,
        "You used the mean of all the rows. Follow the new row down to its leaf, and use that leaf.",
    )
    full.mistake(
        "no_leaf", 0, "You predicted 0, as if the row reached no leaf. Every x reaches a leaf, so follow the tests."
    )
    ask.hints(
        "The outermost leaves have no outer edge: they cover every x beyond the data.",
        "The new row answers every test as the nearest training row does. What does that row's leaf predict?",
    )
    ask.solution(
        f"The stump takes the lowest of these scores.{score_table(x, y)}The new row joins the three rows at its end, "
        f"whose mean is {final(by_stump)}. In the full tree it shares a leaf with the nearest row alone, and gets "
        f"{final(nearest)}. The line would have said {on_the_line}."
    )


def _draw_gaps(random: Random) -> Data | None:
    low, high = random.sample(range(1, 9), 2), random.sample(range(9, 19), 2)
    x, y = sorted(random.sample(range(1, 10), 4)), random.choice([low + high, high + low])
    y_missing = random.sample(range(1, 19), 2)
    to_true, to_false = direction_scores(y[:2], y[2:], y_missing)
    tidy = all(sum(side + y_missing) % 2 == 0 for side in (low, high))
    if not tidy or abs(to_true - to_false) <= 2:
        return None
    # The test shown must be the best, with the missing rows and without. One rival sets them apart from the rest.
    rivals = [min(direction_scores(y[:cut], y[cut:], y_missing)) for cut in (1, 3)]
    rivals.append(sum_of_squares(y) + sum_of_squares(y_missing))
    best_for_known = [split.threshold for split in best_splits(np.c_[x], y)]
    is_best = best_for_known == [mean(x[1:3])] and min(to_true, to_false) < min(rivals) - 0.01
    return {"x": x, "y": y, "y_missing": y_missing} if is_best else None


@exercise("Which side for the missing rows?", minutes=6, draw=_draw_gaps)
def own_missing(ask: Ask, x: list[int], y: list[int], y_missing: list[int]) -> None:
    true, false = y[:2], y[2:]
    to_true, to_false = direction_scores(true, false, y_missing)
    lower, higher = sorted([to_true, to_false])
    joined, other = (true, false) if to_true < to_false else (false, true)
    leaf, known_only = joined + y_missing, sum_of_squares(true) + sum_of_squares(false)
    ask.question(
        f"A regression tree has one test, x <= {num(mean(x[1:3]))}. The training rows with no x all go to one side, "
        "whichever leaves the lower total Q. New rows with no x go to that side too."
        + table({"x": [*x, "missing", "missing"], "y": y + y_missing}, sideways=True)
        + "What is that total (`own_gap_score`)? What is predicted for a new row with no x (`own_gap_prediction`)?",
        WHAT_Q_IS,
    )
    step = "Score the cut twice: with the missing rows on the True side, then on the False side."
    score = ask.number("own_gap_score", lower, step)
    score.mistake(
        "worse_side", higher, "You sent the missing rows to the side with the higher score. Score the other side too."
    )
    score.mistake(
        "rows_dropped",
        known_only,
        "You left out the rows with no x. Add their responses to one side before you find its Q.",
    )
    score.mistake(
        "one_leaf_only",
        sum_of_squares(leaf),
        "You found Q only for the leaf that takes the missing rows. Add the other leaf's Q.",
    )
    step = "Average every training row in the leaf that took the missing rows."
    prediction = ask.number("own_gap_prediction", mean(leaf), step)
    prediction.mistakes(missing_prediction_mistakes(joined, other, y_missing))
    ask.hints(
        "Either way, one leaf has four rows and the other has two.",
        "The four-row leaf has a new mean, so find its Q again. That mean is also what the leaf predicts.",
    )
    ask.solution(
        f"Try the two missing rows on each side. Sent to True, {_scored(true + y_missing, false)} "
        f"Sent to False, {_scored(true, false + y_missing)} The lower score is {final(lower)}. "
        f"A new row with no x follows them, and gets the mean of {listed(leaf)}, which is {final(mean(leaf))}."
    )


def _scored(true: list[int], false: list[int]) -> str:
    q_true, q_false = sum_of_squares(true), sum_of_squares(false)
    return (
        f"they make sides of {{{listed(true)}}} and {{{listed(false)}}}, which score "
        f"{num(q_true)} + {num(q_false)} = {num(q_true + q_false)}."
    )
