"""Your own numbers: the questions whose responses are numbers."""

from itertools import accumulate
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Given, Label, ListOf, Number, Threshold
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.choosing_splits import class_labels as labels
from course_lib.exercises.choosing_splits import numeric_responses as numeric
from course_lib.reference.impurity import mean, sum_of_squares
from course_lib.reference.splits import Candidate, best_splits, split_scores

Data = dict[str, Any]


def _draw_values(random: Random) -> Data:
    values = random.sample(range(1, 30), random.randint(4, 6))
    values += random.sample(values, 2)
    random.shuffle(values)
    return {"x": values}


own_thresholds = Exercise(
    id="own_thresholds",
    title="Your candidate thresholds",
    draw=_draw_values,
    question=lambda g: (
        f"In one node, the feature `x` takes the values {listed(g.x)}. Set `own_thresholds_list` to the candidate "
        "thresholds for `x <= t`: one for each different way to split the rows."
    ),
    parts=[numeric.thresholds_part("own_thresholds_list")],
    hints=numeric.THRESHOLD_HINTS,
    solution=numeric.thresholds_solution,
)


def _best_cuts(given: Given) -> list[Candidate]:
    return best_splits(np.transpose([given.x]), given.y)


def _best_children(given: Given) -> numeric.Children:
    return numeric.children_at(given.x, given.y, _best_cuts(given)[0].threshold)


def _best_fall(given: Given) -> float:
    return sum_of_squares(given.y) - _best_cuts(given)[0].score


def _widest_gap(y: list[int]) -> int:
    """The size of the left child whose mean is furthest from the right child's."""
    return max(range(1, len(y)), key=lambda size: abs(sum(y[:size]) / size - sum(y[size:]) / (len(y) - size)))


def _draw_cut(random: Random) -> Data | None:
    y = random.choices(range(1, 16), k=4)
    y.append(random.choice(range(5 - sum(y) % 5, 16, 5)))  # a whole-number mean
    if _widest_gap(y) not in (1, 4):  # in the middle, the widest gap would always be the best cut too
        return None
    data = {"x": sorted(random.sample(range(1, 20), 5)), "y": y}
    return data if len(_best_cuts(Given(**data))) == 1 else None


def _cut_solution(given: Given) -> str:
    cuts, scores = split_scores(given.x, given.y)
    summaries = [numeric.summarise(numeric.children_at(given.x, given.y, cut)) for cut in cuts]
    steps: Data = {"t": cuts, "From sizes and means": map(numeric.fall_steps, summaries)}
    return (
        f"The parent holds {numeric.q_steps(given.y)}. Try each gap."
        + table(
            {**steps, "Fall": numeric.decimals(sum_of_squares(given.y) - scores), "Score": numeric.decimals(scores)}
        )
        + f"The largest fall is {final(_best_fall(given))}, at t = {final(_best_cuts(given)[0].threshold)}."
    )


own_cut = Exercise(
    id="own_cut",
    title="Your best cut",
    draw=_draw_cut,
    question=lambda g: (
        "A node has a feature `x` and a numeric response `y`."
        + table({"x": g.x, "y": g.y}, sideways=True)
        + "Find a threshold `own_cut_t` for which `x <= t` lowers Q the most, and that fall in Q, `own_cut_fall`. "
        + labels.DIGITS
    ),
    parts=[
        Part("own_cut_t", Threshold(), lambda g: _best_cuts(g)[0].threshold,
             "Find the fall for each of the four gaps. The threshold is a value of x, in the winning gap.",
             [
                 Mistake("widest_gap", "That cut puts the children's means furthest apart, but their sizes count too.",
                         lambda g: g.x[_widest_gap(g.y) - 1]),
                 Mistake("highest_score", "That cut leaves the most Q. The best one leaves the least.",
                         lambda g: g.x[np.argmax(split_scores(g.x, g.y)[1])]),
             ], "the best threshold"),
        Part("own_cut_fall", Number(), _best_fall, "At your best cut, take the children's total Q from the parent's.",
             [
                 Mistake("what_is_left", "That is what the best cut leaves. The fall is what it removes.",
                         lambda g: _best_cuts(g)[0].score),
                 *numeric.fall_mistakes(lambda g: numeric.summarise(_best_children(g))),
             ], "the fall in Q at that threshold"),
    ],
    hints=[
        "There are four gaps. Make a table with a line for each.",
        "Find both children's sizes and means. The fall is n_L × n_R / n times the squared difference in means.",
    ],
    solution=_cut_solution,
)  # fmt: skip


def _draw_vehicles(random: Random) -> Data | None:
    sizes = random.sample(random.choice([[1, 2, 3, 4], [2, 2, 2, 4], [2, 4, 6, 8], [2, 3, 5, 10], [4, 4, 4, 8]]), 4)
    data = {"kinds": ["Bike", "Car", "Truck", "Van"], "sizes": sizes, "means": random.sample(range(1, 16), 4)}
    second, best = sorted(numeric.fall(summary) for _, summary in _cuts_along(Given(**data), data["means"]))[-2:]
    return data if best > second + 0.01 else None


def _cuts_along(given: Given, order: Any) -> list[tuple[list[str], numeric.Summary]]:
    """Each cut of the categories sorted by `order`: the group with the lower mean, and both children's summaries."""
    places = sorted(range(len(given.kinds)), key=lambda place: order[place])
    cuts = []
    for size in range(1, len(places)):
        groups = places[:size], places[size:]
        left, right = ([given.means[p] for p in group for _ in range(given.sizes[p])] for group in groups)
        summary = numeric.summarise((left, right))
        cuts.append(([given.kinds[p] for p in groups[summary[1] > summary[3]]], summary))
    return cuts


def _best_along(given: Given, order: Any) -> tuple[list[str], numeric.Summary]:
    return max(_cuts_along(given, order), key=lambda cut: numeric.fall(cut[1]))


def _best_grouping(given: Given) -> tuple[list[str], numeric.Summary]:
    return _best_along(given, given.means)


def _fall_with_unweighted_means(given: Given) -> float:
    group, (left_size, _, right_size, _) = _best_grouping(given)
    low, high = numeric.children_at([kind not in group for kind in given.kinds], given.means, 0)
    return numeric.fall((left_size, mean(low), right_size, mean(high)))


def _categories_solution(given: Given) -> str:
    groups, summaries = zip(*_cuts_along(given, given.means), strict=True)
    steps = {"Low group": map(listed, groups), "From sizes and means": map(numeric.fall_steps, summaries)}
    group, summary = _best_grouping(given)
    return (
        "Sort the categories by mean and try the three cuts along that order. A child's mean is its total (rows × "
        "mean, added over its categories) divided by its rows."
        + table({**steps, "Fall": numeric.decimals(map(numeric.fall, summaries))})
        + f"The best low group is {final(group)}, with a fall of {final(numeric.fall(summary))}."
    )


own_categories = Exercise(
    id="own_categories",
    title="Your categories",
    draw=_draw_vehicles,
    question=lambda g: (
        "A node's rows fall into four categories of vehicle."
        + table({"Vehicle": g.kinds, "Rows": g.sizes, "Mean response": g.means}, sideways=True)
        + "Find the division into two groups that lowers Q the most. Set `own_categories_low` to a list of the "
        f"vehicles in the group with the lower mean, and `own_categories_fall` to the fall in Q. {labels.DIGITS}"
    ),
    parts=[
        Part("own_categories_low", ListOf(Label(), ordered=False), lambda g: _best_grouping(g)[0],
             "Sort the vehicles by mean response, and find the fall for each of the three cuts in that order.",
             [
                 Mistake("table_order", "That is the best cut in the table's order, which is only alphabetical.",
                         lambda g: _best_along(g, g.kinds)[0]),
                 Mistake("other_side", "That is the group with the higher mean.",
                         lambda g: [kind for kind in g.kinds if kind not in _best_grouping(g)[0]]),
             ], "a list of names, each in quotes"),
        Part("own_categories_fall", Number(), lambda g: numeric.fall(_best_grouping(g)[1]),
             "Find each group's size and its mean over rows. Then use the formula for the fall.",
             [
                 Mistake("means_of_means", "That averages the categories' means as equals. Weight each by its rows.",
                         _fall_with_unweighted_means),
                 *numeric.fall_mistakes(lambda g: _best_grouping(g)[1]),
             ], "the fall in Q"),
    ],
    hints=[
        "There are seven groupings, but in the right order only three need trying.",
        "Sort by mean. For each cut, a group's mean is the sum of rows × mean over its vehicles, divided by its rows.",
        "The fall is n_L × n_R / n times the squared difference in the two groups' means.",
    ],
    solution=_categories_solution,
)  # fmt: skip


def _draw_running(random: Random) -> Data | None:
    deviations = [random.randint(-6, 6) for _ in range(5)]
    if abs(sum(deviations)) > 8 or 0 in accumulate(deviations):
        return None
    centre = random.randint(11, 99) * 10
    return {"y": [centre + each for each in [*deviations, -sum(deviations)]], "size": random.choice([2, 4])}


def _running_sums(given: Given) -> list[float]:
    centre = mean(given.y)
    return list(accumulate(value - centre for value in given.y[:-1]))


def _asked_sum(given: Given) -> float:
    return _running_sums(given)[given.size - 1]


def _running_fall(given: Given) -> float:
    return sum_of_squares(given.y) - split_scores(range(len(given.y)), given.y)[1][given.size - 1]


own_running = Exercise(
    id="own_running",
    title="Your running sums",
    draw=_draw_running,
    question=lambda g: (
        f"Six rows are sorted by a feature with no repeated values. In that order their responses are {listed(g.y)}, "
        f"with mean {num(mean(g.y))}. Set `own_running_sums` to the running sums of the centred responses after 1, 2, "
        f"3, 4 and 5 rows. Use one of them to find `own_running_fall`, the fall in Q for the cut after {g.size} rows. "
        + labels.DIGITS
    ),
    parts=[
        Part("own_running_sums", ListOf(Number()), _running_sums,
             "Subtract the mean from each response, then keep a running total. Stop after five rows.",
             [
                 Mistake("not_centred", "Those are running sums of the raw responses. Subtract the mean first.",
                         lambda g: list(accumulate(g.y[:-1]))),
                 Mistake("not_accumulated", "Those are the centred responses. Now keep a running total of them.",
                         lambda g: [value - mean(g.y) for value in g.y[:-1]]),
                 Mistake("signs_reversed", "That is mean minus response. Centre with response minus mean.",
                         lambda g: [-total for total in _running_sums(g)]),
                 Mistake("sixth_included", "The sum after all six rows is a good check, but it is not a cut.",
                         lambda g: [*_running_sums(g), 0]),
             ], "a list of five numbers"),
        Part("own_running_fall", Number(), _running_fall,
             "Square the running sum at the cut. Divide it by each child's size in turn, and add the two.",
             [
                 Mistake("left_only", "That is the left child's part of the fall. The right child has one too.",
                         lambda g: _asked_sum(g) ** 2 / g.size),
                 Mistake("divided_by_n", "That divides by the parent's size. Each child divides by its own.",
                         lambda g: _asked_sum(g) ** 2 / len(g.y)),
                 Mistake("what_is_left", "That is what the cut leaves. The fall is what it removes.",
                         lambda g: sum_of_squares(g.y) - _running_fall(g)),
             ], "the fall in Q"),
    ],
    hints=[
        "Centre first, and the numbers become small. If you carried on to the sixth row, the sum would be 0.",
        "With k rows on the left and a running sum L, the fall is L²/k + L²/(n − k).",
    ],
    solution=lambda g: (
        f"The centred responses are {listed(value - mean(g.y) for value in g.y)}, and their running sums are "
        f"{final(_running_sums(g))}. After {g.size} rows the sum is {num(_asked_sum(g))}, so the fall is "
        f"{num(_asked_sum(g) ** 2)}/{g.size} + {num(_asked_sum(g) ** 2)}/{6 - g.size} = {final(_running_fall(g))}."
    ),
)  # fmt: skip
