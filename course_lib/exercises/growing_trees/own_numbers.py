"""Your own numbers: growing a tree, on data drawn for each student."""

from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Given, ListOf, Number, Threshold
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.growing_trees.working import best_cut, best_cuts, fitted, score_table, tree_on
from course_lib.reference.growing import predict_row
from course_lib.reference.impurity import class_counts, gini, mean, sum_of_squares

Data = dict[str, Any] | None


def _rows(given: Given) -> str:
    return table({"x": given.x, "y": given.y}, sideways=True)


def _sides(given: Given, threshold: float) -> list[tuple[list[int], list[Any]]]:
    """The x and y of the True side, then of the False side. The rows are sorted by x."""
    size = sum(value <= threshold for value in given.x)
    return [(given.x[:size], given.y[:size]), (given.x[size:], given.y[size:])]


def _children(given: Given) -> list[tuple[list[int], list[Any]]]:
    return _sides(given, best_cut(given.x, given.y).threshold)


def _draw_grow(random: Random) -> Data:
    x, y = sorted(random.sample(range(1, 13), 5)), random.sample(range(0, 21, 2), 5)
    children = _children(Given(x=x, y=y))
    if min(len(values) for values, _ in children) < 2:
        return None
    return {"x": x, "y": y} if all(len(best_cuts(*node)) == 1 for node in [(x, y), *children]) else None


def _one_child_split(given: Given, split_side: int) -> list[float]:
    return [value for side, rows in enumerate(_children(given)) for value in fitted(*rows, int(side == split_side))]


def _grow_solution(g: Given) -> str:
    text = f"Score each cut at the root by the total Q of its two sides.{score_table(g.x, g.y)}"
    text += f"The lowest is at {final(best_cut(g.x, g.y).threshold)}. "
    for side, (x, y) in zip(["True", "False"], _children(g), strict=True):
        search = f"{score_table(x, y)}It cuts" if len(y) > 2 else " Its only cut is"
        text += f"The {side} child holds {listed(y)}.{search} at {num(best_cut(x, y).threshold)}. "
    return text + f"That is depth 2, so each leaf now predicts its mean: {final(fitted(g.x, g.y, 2))}."


GROW = Exercise(
    id="own_grow",
    title="Grow your own tree",
    draw=_draw_grow,
    question=lambda g: f"Grow a regression tree greedily, to a depth of 2. The root is at depth 0.{_rows(g)}"
    "Give the root's threshold (`own_root`), and list the finished tree's predictions for the five rows, in the "
    "table's order (`own_fitted`).",
    parts=[
        Part("own_root", Threshold(), lambda g: best_cut(g.x, g.y).threshold,
             "Score all four cuts by the total Q of the two sides, and take the lowest.", [
            Mistake("biggest_jump", "That is the biggest jump between neighbours. A score counts every row.",
                    lambda g: _if_wrong_root(g, int(np.argmax(np.abs(np.diff(g.y)))))),
            Mistake("other_middle_cut", "That cut gives sides of similar size, but another leaves less Q.",
                    lambda g: g.x[4 - len(_children(g)[0][0])]),
        ]),
        Part("own_fitted", ListOf(Number()), lambda g: fitted(g.x, g.y, 2),
             "Cut each child once more, using only its own rows. Each row gets the mean of its leaf.", [
            Mistake("one_level", "Those come from depth 1. The root is at depth 0, so its children are split too.",
                    lambda g: fitted(g.x, g.y, 1)),
            Mistake("fully_grown", "Those are the responses themselves. Depth 2 allows at most four leaves.",
                    lambda g: g.y),
            Mistake("true_side_only", "That splits only the True child.", lambda g: _one_child_split(g, 0)),
            Mistake("false_side_only", "That splits only the False child.", lambda g: _one_child_split(g, 1)),
        ], note="a list of five numbers"),
    ],
    hints=[
        "Q is the sum of squared deviations from a side's own mean. For two rows it is half the squared gap.",
        "Once the root is chosen, cover up one side and treat the other as a new problem. Then swap.",
    ],
    solution=_grow_solution,
)  # fmt: skip


def _if_wrong_root(given: Given, place: int) -> float | None:
    return None if place + 1 == len(_children(given)[0][0]) else given.x[place]


def _draw_min_leaf(random: Random) -> Data:
    x, y = sorted(random.sample(range(1, 16), 8)), random.choices("AB", k=8)
    unique = len(set(y)) == 2 and len(best_cuts(x, y, 3)) == 1
    return {"x": x, "y": y} if unique and best_cut(x, y).score < best_cut(x, y, 3).score - 1e-9 else None


def _allowed_ginis(given: Given) -> list[float]:
    return [gini(list(class_counts(y).values())) for _, y in _sides(given, best_cut(given.x, given.y, 3).threshold)]


def _min_leaf_solution(g: Given) -> str:
    cut = best_cut(g.x, g.y, 3)
    sizes = [len(x) for x, _ in _sides(g, cut.threshold)]
    terms = " + ".join(f"{size} × {num(value)}" for size, value in zip(sizes, _allowed_ginis(g), strict=True))
    return (
        f"The allowed cuts send 3, 4 or 5 rows to the True side.{score_table(g.x, g.y, 3)}The best is at "
        f"{final(cut.threshold)}, which scores {terms} = {final(cut.score)}. The cut at "
        f"{num(best_cut(g.x, g.y).threshold)} would score less, but it leaves one side too small."
    )


MIN_LEAF = Exercise(
    id="own_min_leaf",
    title="The best cut that is allowed",
    draw=_draw_min_leaf,
    question=lambda g: f"This node is to be split with `min_leaf = 3`: at least three rows on each side.{_rows(g)}"
    "A cut's score is size × Gini, added over its two sides. Give the threshold that is chosen (`own_allowed_cut`) "
    "and its score (`own_allowed_score`), as a fraction or to three decimals.",
    parts=[
        Part("own_allowed_cut", Threshold(), lambda g: best_cut(g.x, g.y, 3).threshold,
             "Cross out the cuts that leave a side too small, then score the rest.", [
            Mistake("ignores_min_leaf", "That cut scores well, but count the rows on its smaller side.",
                    lambda g: best_cut(g.x, g.y).threshold),
            Mistake("needs_more_than_min_leaf", "That is the even cut. A side of exactly three is allowed too.",
                    lambda g: None if g.x[3] < best_cut(g.x, g.y, 3).threshold < g.x[4] else g.x[3]),
        ]),
        Part("own_allowed_score", Number(), lambda g: best_cut(g.x, g.y, 3).score,
             "Multiply each side's Gini by its number of rows, and add.", [
            Mistake("ignores_min_leaf", "That is the score of a cut that leaves one side too small.",
                    lambda g: best_cut(g.x, g.y).score),
            Mistake("per_row", "That is the weighted average of the Ginis. This score is not divided by the size.",
                    lambda g: best_cut(g.x, g.y, 3).score / len(g.x)),
            Mistake("unweighted", "That adds the Ginis without their sizes.", lambda g: sum(_allowed_ginis(g))),
        ]),
    ],
    hints=[
        "Only three of the seven cuts are allowed.",
        "A side with a rows of A and b rows of B has size × Gini = 2ab / (a + b).",
    ],
    solution=_min_leaf_solution,
)  # fmt: skip


def _draw_beyond(random: Random) -> Data:
    start, slope, first = random.randint(5, 30), random.choice([2, 4, 6, 8]), random.randint(5, 9)
    x = list(range(first, first + 6))
    new = random.choice([random.randint(0, first - 2), x[-1] + random.randint(3, 12)])
    return {"x": x, "y": [start + slope * value for value in x], "new": new}


def _on_the_line(given: Given) -> int:
    return given.y[0] + (given.y[1] - given.y[0]) * (given.new - given.x[0])


def _beyond(given: Given, max_depth: int | None) -> float:
    return predict_row(tree_on(given.x, given.y, max_depth), [given.new])


FOLLOWS_TREND = Mistake("follows_trend", "That continues the line. A leaf holds one number, no slope.", _on_the_line)

BEYOND = Exercise(
    id="own_beyond",
    title="Outside the data",
    draw=_draw_beyond,
    question=lambda g: f"These rows lie exactly on a straight line.{_rows(g)}What is predicted at x = {g.new} by the "
    "best tree of depth 1 (`own_stump_says`), and by a tree grown until every leaf is pure (`own_full_says`)?",
    parts=[
        Part("own_stump_says", Number(), lambda g: _beyond(g, 1), "Find the best cut, then follow the new row.", [
            FOLLOWS_TREND,
            Mistake("nearest_row", "That is one row's response. This leaf holds several.", lambda g: _beyond(g, None)),
            Mistake("overall_mean", "That is the mean of all the rows, which is depth 0.", lambda g: mean(g.y)),
        ]),
        Part("own_full_says", Number(), lambda g: _beyond(g, None), "Which training row shares its leaf?", [
            FOLLOWS_TREND,
            Mistake("overall_mean", "A tree does not fall back on the overall mean.", lambda g: mean(g.y)),
            Mistake("no_leaf", "Every value of x reaches a leaf, however far out it is.", lambda g: 0),
        ]),
    ],
    hints=[
        "The outermost leaves have no outer edge: they run on for ever.",
        "The new row answers every test as the nearest training row does. What does that row's leaf predict?",
    ],
    solution=lambda g: f"The stump takes the lowest of these scores.{score_table(g.x, g.y)}The new row joins the three "
    f"rows at its end, whose mean is {final(_beyond(g, 1))}. In the full tree it shares a leaf with the nearest row "
    f"alone, and gets {final(_beyond(g, None))}. The line would have said {_on_the_line(g)}.",
)  # fmt: skip


def _draw_missing(random: Random) -> Data:
    low, high = random.sample(range(1, 9), 2), random.sample(range(9, 19), 2)
    given = Given(
        x=sorted(random.sample(range(1, 10), 4)),
        y=random.choice([low + high, high + low]),
        y_missing=random.sample(range(1, 19), 2),
    )
    scores = _missing_scores(given)
    tidy = all(sum(given.y[side : side + 2] + given.y_missing) % 2 == 0 for side in (0, 2))
    return vars(given) if tidy and abs(scores[0] - scores[1]) > 2 else None


def _known(given: Given) -> list[list[int]]:
    return [given.y[:2], given.y[2:]]


def _missing_scores(given: Given) -> list[float]:
    true, false = _known(given)
    return [sum_of_squares(a + given.y_missing) + sum_of_squares(b) for a, b in [(true, false), (false, true)]]


def _hosts(given: Given) -> list[list[int]]:
    """The known responses of the side that takes the missing rows, then of the other side."""
    return _known(given) if np.argmin(_missing_scores(given)) == 0 else _known(given)[::-1]


def _missing_solution(g: Given) -> str:
    (true, false), scores = _known(g), _missing_scores(g)
    ways = [("True", true + g.y_missing, false), ("False", true, false + g.y_missing)]
    steps = [
        f"Sent to {name}, they make sides of {{{listed(a)}}} and {{{listed(b)}}}, which score "
        f"{num(sum_of_squares(a))} + {num(sum_of_squares(b))} = {num(score)}."
        for (name, a, b), score in zip(ways, scores, strict=True)
    ]
    host = _hosts(g)[0] + g.y_missing
    return (
        f"Try the two missing rows on each side. {' '.join(steps)} The lower score is {final(min(scores))}. A new "
        f"row with no x follows them, and gets the mean of {listed(host)}, which is {final(mean(host))}."
    )


MISSING = Exercise(
    id="own_missing",
    title="Which way for the gaps?",
    draw=_draw_missing,
    question=lambda g: f"A stump tests x <= {num(mean(g.x[1:3]))}. The rows with no x all go to one side, whichever "
    "leaves the lower total Q."
    + table({"x": [*g.x, "missing", "missing"], "y": g.y + g.y_missing}, sideways=True)
    + "What is that total (`own_gap_score`)? What is predicted for a new row with no x (`own_gap_prediction`)?",
    parts=[
        Part("own_gap_score", Number(), lambda g: min(_missing_scores(g)),
             "Score the cut twice: with the missing rows on the True side, then on the False side.", [
            Mistake("worse_side", "That is the score one way. Try the other.", lambda g: max(_missing_scores(g))),
            Mistake("rows_dropped", "That leaves out the rows with no x. Their responses still count.",
                    lambda g: sum(map(sum_of_squares, _known(g)))),
            Mistake("one_leaf_only", "That is Q for the leaf that takes them. Add the other leaf's.",
                    lambda g: sum_of_squares(_hosts(g)[0] + g.y_missing)),
        ]),
        Part("own_gap_prediction", Number(), lambda g: mean(_hosts(g)[0] + g.y_missing),
             "Average every training row in the leaf that took the missing rows.", [
            Mistake("known_rows_only", "That leaves the rows with no x out of the leaf's mean.",
                    lambda g: mean(_hosts(g)[0])),
            Mistake("missing_rows_only", "That averages only the rows with no x. They share their leaf.",
                    lambda g: mean(g.y_missing)),
            Mistake("worse_side", "That sends the missing rows to the side with the higher score.",
                    lambda g: mean(_hosts(g)[1] + g.y_missing)),
        ]),
    ],
    hints=[
        "Either way, one leaf has four rows and the other has two.",
        "The four-row leaf has a new mean, so work its Q out afresh. That mean is also what the leaf predicts.",
    ],
    solution=_missing_solution,
)  # fmt: skip
