"""Questions on lesson 4: growing a tree and judging it."""

import statistics
from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import Drawn, Point, exam_question, slip, statements_question
from course_lib.reference.impurity import mean, sum_of_squares

ALLOWED = (2, 3, 4)  # how many of six rows may go to True when a leaf needs two


def _score(g: Given, k: int) -> float:
    return sum_of_squares(g.costs[:k]) + sum_of_squares(g.costs[k:])


def _cut(g: Given) -> int:
    return min(ALLOWED, key=lambda k: _score(g, k))


def _draw_stump(random: Random) -> Drawn:
    costs = random.choices(range(2, 25), k=6)
    scores = [_score(Given(costs=costs), k) for k in range(1, 6)]
    best, runner_up, _ = sorted(scores[1:4])
    if runner_up - best < 1 or min(scores) == best:  # the rule on leaves must matter
        return None
    return {"costs": costs, "age": random.randint(9, 12)}


STUMP = exam_question(
    4,
    lesson=4,
    draw=_draw_stump,
    decimals=1,
    question=lambda g: (
        "A regression tree is grown on six machines, with `max_depth = 1` and `min_leaf = 2`."
        + table({"Age": range(1, 7), "Repair cost": g.costs}, True)
        + f"Calculate the predicted repair cost for a machine aged {g.age}."
    ),
    answer=lambda g: mean(g.costs[_cut(g) :]),
    mistakes=[
        slip(
            "min_leaf_ignored",
            "allowing a leaf of one row",
            lambda g: mean(g.costs[min(range(1, 6), key=lambda k: _score(g, k)) :]),
        ),
        slip("gives_up", "making no split because the best cut is not allowed", lambda g: mean(g.costs)),
        slip("wrong_leaf", "reading the other leaf", lambda g: mean(g.costs[: _cut(g)])),
        slip(
            "highest_score",
            "taking the cut with the highest score",
            lambda g: mean(g.costs[max(ALLOWED, key=lambda k: _score(g, k)) :]),
        ),
        slip("last_row", "copying the oldest machine's cost", lambda g: g.costs[-1]),
        slip("extrapolated", "scaling the leaf's mean up with age", lambda g: mean(g.costs[_cut(g) :]) * g.age / 6),
        slip("leaf_total", "adding the leaf's costs without dividing", lambda g: sum(g.costs[_cut(g) :])),
        slip("all_six_rows", "dividing the leaf's total by all six rows", lambda g: sum(g.costs[_cut(g) :]) / 6),
    ],
    hints=[
        "Only three cuts leave two rows on each side.",
        "Take the one with the least $Q_L + Q_R$, and find the new machine's leaf.",
    ],
    solution=lambda g: (
        "The allowed thresholds are 2.5, 3.5 and 4.5, with scores $Q_L + Q_R$ of "
        f"{listed(round(_score(g, k), 2) for k in ALLOWED)}. The lowest is at {_cut(g) + 0.5}. However "
        "old it is, the machine "
        f"goes to False, where the costs {listed(g.costs[_cut(g) :])} have mean {mean(g.costs[_cut(g) :]):.2f}."
    ),
)

GRADES = ["Low", "Medium", "High"]


def _hits(g: Given) -> int:
    return g.matrix[g.grade][g.grade]


def _actual(g: Given) -> int:
    return sum(g.matrix[g.grade])


def _predicted(g: Given) -> int:
    return sum(row[g.grade] for row in g.matrix)


def _everyone(g: Given) -> int:
    return sum(map(sum, g.matrix))


def _diagonal(g: Given) -> int:
    return sum(row[k] for k, row in enumerate(g.matrix))


def _draw_matrix(random: Random) -> Drawn:
    matrix = [[random.randint(15, 60) if i == j else random.randint(1, 16) for j in range(3)] for i in range(3)]
    return {"matrix": matrix, "grade": random.randrange(3)}


PRECISION = exam_question(
    13,
    lesson=4,
    draw=_draw_matrix,
    decimals=3,
    question=lambda g: (
        "A tree sorts policies into three grades of risk. This is its confusion matrix on test rows."
        + table(
            {"": [f"Actual {each}" for each in GRADES]}
            | {f"Predicted {each}": [row[k] for row in g.matrix] for k, each in enumerate(GRADES)}
        )
        + f"Calculate the precision for the grade {GRADES[g.grade]}."
    ),
    answer=lambda g: _hits(g) / _predicted(g),
    mistakes=[
        slip("recall", "dividing by the actual class, which gives recall", lambda g: _hits(g) / _actual(g)),
        slip("accuracy", "finding the accuracy over all three grades", lambda g: _diagonal(g) / _everyone(g)),
        slip("all_rows", "dividing by all the test rows", lambda g: _hits(g) / _everyone(g)),
        slip("missed", "finding the share of the actual class that is missed", lambda g: 1 - _hits(g) / _actual(g)),
        slip("share_of_diagonal", "dividing by all the right answers", lambda g: _hits(g) / _diagonal(g)),
        slip(
            "one_against_rest",
            "finding the accuracy of this grade against the rest",
            lambda g: 1 - (_actual(g) + _predicted(g) - 2 * _hits(g)) / _everyone(g),
        ),
        slip(
            "other_grades_spared",
            "finding how often the other grades avoid this label",
            lambda g: 1 - (_predicted(g) - _hits(g)) / (_everyone(g) - _actual(g)),
        ),
    ],
    hints=[
        "Precision asks whether to believe the tree when it gives this label.",
        "Divide by the number of policies given that label.",
    ],
    solution=lambda g: (
        f"The tree says {GRADES[g.grade]} for {_predicted(g)} policies, the total of that column, and is "
        f"right for {_hits(g)} of them: ${_hits(g)}/{_predicted(g)} = {_hits(g) / _predicted(g):.4f}$."
    ),
)


def _directions(g: Given) -> list[tuple[list[int], list[int]]]:
    return [(g.true + g.missing, g.false), (g.true, g.false + g.missing)]


def _direction_scores(g: Given) -> list[float]:
    return [sum_of_squares(true) + sum_of_squares(false) for true, false in _directions(g)]


def _joined_and_other(g: Given) -> tuple[list[int], list[int]]:
    to_true, to_false = _direction_scores(g)
    return (g.true, g.false) if to_true < to_false else (g.false, g.true)


def _learnt_leaf(g: Given) -> list[int]:
    return _joined_and_other(g)[0] + g.missing


def _draw_missing(random: Random) -> Drawn:
    true, false = random.sample([random.sample(range(1, 11), 3), random.sample(range(12, 25), 3)], 2)
    data = {"true": sorted(true), "false": sorted(false), "missing": sorted(random.sample(range(1, 25), 2))}
    to_true, to_false = _direction_scores(Given(**data))
    return data if abs(to_true - to_false) > 5 else None


MISSING = exam_question(
    28,
    lesson=4,
    draw=_draw_missing,
    decimals=1,
    question=lambda g: (
        f"A stump tests income. The training rows with a known income have responses {listed(g.true)} on "
        f"the True side, and {listed(g.false)} on the False side. Two more, with responses "
        f"{listed(g.missing)}, have no "
        "income recorded. The stump learns a direction for missing values, by squared error.\n\n"
        "Calculate its prediction for a new row with no income recorded."
    ),
    answer=lambda g: mean(_learnt_leaf(g)),
    mistakes=[
        slip(
            "wrong_direction",
            "sending the missing rows the worse way",
            lambda g: mean(_joined_and_other(g)[1] + g.missing),
        ),
        slip(
            "mean_not_updated",
            "leaving the missing rows out of their leaf's mean",
            lambda g: mean(_joined_and_other(g)[0]),
        ),
        slip(
            "other_leaf", "reading the leaf that the missing rows did not join", lambda g: mean(_joined_and_other(g)[1])
        ),
        slip("third_leaf", "giving the missing rows a leaf of their own", lambda g: mean(g.missing)),
        slip("root_mean", "stopping at the root", lambda g: mean(g.true + g.false + g.missing)),
        slip("median", "taking the leaf's median", lambda g: statistics.median(_learnt_leaf(g))),
        slip("old_size", "dividing the leaf's new total by its old size", lambda g: sum(_learnt_leaf(g)) / 3),
    ],
    hints=[
        "Score the cut twice, with the missing rows on each side in turn.",
        "The missing rows count towards the mean of the leaf that they join.",
    ],
    solution=lambda g: (
        f"With the missing rows on the True side, $Q_L + Q_R = {_direction_scores(g)[0]:.2f}$. On the "
        f"False side it is {_direction_scores(g)[1]:.2f}. The lower score wins, so the new row reaches "
        "the leaf that holds "
        f"{listed(_learnt_leaf(g))}, whose mean is {num(mean(_learnt_leaf(g)))}."
    ),
)


STATEMENTS = statements_question(
    19,
    lesson=4,
    about="growing a regression tree by recursive binary splitting",
    hint="Recall what a cut is scored on, and what a leaf's prediction is made from.",
    points=[
        Point(
            "greed",
            "what greed guarantees",
            true="Taking the best cut at each node can miss the best-fitting tree of that depth.",
            false="Taking the best cut at each node yields the best-fitting tree of that depth.",
            why="Greed does not look ahead. With XOR and a decoy feature, it walks past a perfect tree of depth 2.",
        ),
        Point(
            "extrapolation",
            "extrapolation",
            true="Beyond a feature's largest training value, raising it further leaves the prediction fixed.",
            false="Beyond a feature's largest training value, the prediction follows the trend of the last leaves.",
            why="Every threshold lies between training values, so all such values reach the same leaf.",
        ),
        Point(
            "transforms",
            "taking logarithms",
            true="Taking logarithms of a positive response can change which training rows share a leaf.",
            false="Taking logarithms of a positive feature can change which training rows share a leaf.",
            why="A feature matters only through its order, which logarithms keep. The response matters through "
            "its distances, which they change.",
        ),
        Point(
            "min_leaf",
            "the smallest leaf allowed",
            true="A node whose best cut breaks `min_leaf` is split at the best allowed cut, if there is one.",
            false="A node whose best cut breaks `min_leaf` becomes a leaf, even if another cut is allowed.",
            why="The rule crosses out cuts. It stops a node only when it crosses out all of them.",
        ),
        Point(
            "no_gain",
            "cuts that gain nothing",
            true="A cut that gains nothing can be followed by cuts that gain a great deal.",
            false="A cut that gains nothing shows that the cuts below it will gain nothing.",
            why="In XOR the first cut gains nothing, and the next level makes every leaf pure.",
        ),
    ],
)

QUESTIONS = [STUMP, PRECISION, MISSING, STATEMENTS]
