"""Splitting on a feature whose values have no natural order."""

from random import Random

import numpy as np

from course_lib.answers import Label, ListOf
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.choosing_splits.working import fall_steps, to_3_places
from course_lib.exercises.recurring.scoring_splits import (
    MEANS_OF_MEANS,
    TABLE_ORDER,
    WHAT_Q_IS,
    Cut,
    cuts_along,
    cuts_with_means_of_means,
    fall_mistakes,
)
from course_lib.reference.impurity import sum_of_squares

VEHICLES = ["Bike", "Car", "Truck", "Van"]


@exercise("How big is the search?", minutes=4, data={"rows": 200, "ages": 41, "trades": 6})
def size_of_search(ask: Ask, rows: int, ages: int, trades: int) -> None:
    placings = 2 ** (trades - 1)  # with one trade held on the left
    divisions, age_gaps, trade_gaps = placings - 1, ages - 1, trades - 1
    ask.question(
        f"A node holds {rows} workers and a numeric response. There are three features: age, with {ages} different "
        f"values; smoker, which is 0 for some and 1 for the rest; and trade, with {trades} categories in no natural "
        "order.",
        "- `size_of_search_groupings`: in how many ways can the trades be divided into two groups, neither empty?\n"
        "- `size_of_search_total`: once the trades are sorted by their mean responses, which all differ, how many "
        "candidate splits must be scored over all three features?",
    )

    step = "Hold one trade on the left, give each of the others two choices, and drop the case with an empty side."
    ways = ask.count("size_of_search_groupings", divisions, step)
    ways.mistake(
        "mirror_images",
        2 * divisions,
        "You counted each division twice. Swapping the sides changes nothing, so count each pair once.",
    )
    ways.mistake("empty_side", placings, "You included the division with every trade on one side. Leave it out.")
    ways.mistake(
        "all_subsets",
        2**trades,
        "You counted all subsets. Count a group and its opposite once, and leave out an empty side.",
    )
    ways.mistake(
        "ordered_only", trade_gaps, "You counted only the cuts along one order. Let each trade go to either side."
    )

    step = "Count the gaps between different values for each feature, and add."
    total = ask.count("size_of_search_total", age_gaps + 1 + trade_gaps, step)
    unsorted = age_gaps + 1 + divisions
    total.mistake("values_not_gaps", ages + 2 + trades, "You counted the values. Count the gaps between them.")
    total.mistake(
        "every_grouping",
        unsorted,
        "You counted every grouping of the trades. Count only the cuts along their sorted order.",
    )
    total.mistake(
        "multiplied",
        age_gaps * trade_gaps,
        "You multiplied the features' counts. A split uses one feature, so add them.",
    )
    total.mistake(
        "every_row", 3 * (rows - 1), "You counted a cut after every row. Count only the gaps between different values."
    )

    ask.hints(
        "Section 7 counts the groupings of four regions. The same argument works for any number.",
        "Sorted by mean, the trades behave like a number. Each feature then offers one cut fewer than it has values.",
    )
    ask.solution(
        f"Keep one trade on the left. The other {trades - 1} can be placed in {placings} ways, one of which leaves "
        f"the right empty, so there are {final(divisions)} groupings.",
        f"Age has {age_gaps} gaps, smoker has 1 and the sorted trades have {trade_gaps}: {final(total.value)} "
        "candidates. The number of rows does not matter.",
    )


def _fall(cut: Cut) -> float:
    """The Q of a parent in which every row stands at its child's mean, which is all that a split removes."""
    return sum_of_squares([cut.left_mean] * cut.left_size + [cut.right_mean] * cut.right_size)


def _draw_vehicles(random: Random) -> Data | None:
    sizes = random.sample(random.choice([[1, 2, 3, 4], [2, 2, 2, 4], [2, 4, 6, 8], [2, 3, 5, 10], [4, 4, 4, 8]]), 4)
    means = random.sample(range(1, 16), 4)
    *_, second, best = sorted(map(_fall, cuts_along(sizes, means)))
    return {"kinds": VEHICLES, "sizes": sizes, "means": means} if best > second + 0.01 else None


@exercise("Your categories", minutes=8, draw=_draw_vehicles)
def own_categories(ask: Ask, kinds: list[str], sizes: list[int], means: list[int]) -> None:
    ranked = [kind for _, kind in sorted(zip(means, kinds, strict=True))]
    cuts = cuts_along(sizes, means)
    low_groups = [ranked[:count] for count in range(1, len(kinds))]
    falls = [_fall(cut) for cut in cuts]
    best = np.argmax(falls)
    low, high = low_groups[best], [kind for kind in kinds if kind not in low_groups[best]]

    table_cuts = cuts_along(sizes, means, by_mean=False)
    gap = np.argmax([_fall(cut) for cut in table_cuts])
    low_in_table = kinds[gap + 1 :] if table_cuts[gap].left_mean > table_cuts[gap].right_mean else kinds[: gap + 1]
    ask.question(
        "A node's rows fall into four categories of vehicle."
        + table({"Vehicle": kinds, "Rows": sizes, "Mean response": means}, sideways=True)
        + "Find the division into two groups that lowers Q the most. Set `own_categories_low` to a list of the "
        "vehicles in the group with the lower mean, and `own_categories_fall` to the fall in Q.",
        WHAT_Q_IS,
    )

    step = "Sort the vehicles by mean response, and find the fall for each of the three cuts in that order."
    note = "a list of names, each in quotes"
    vehicle = Label(synonyms={f"{kind}s": kind for kind in VEHICLES})
    group = ask.answer("own_categories_low", ListOf(vehicle, ordered=False), low, step, note)
    group.mistake("table_order", low_in_table, TABLE_ORDER)
    group.mistake("other_side", high, "You gave the group with the higher mean. List the vehicles in the other group.")

    step = "Find each group's size and its mean over rows. Then use the formula for the fall."
    fall = ask.number("own_categories_fall", falls[best], step, "the fall in Q")
    fall.follows(
        "np.isin(rows, low).sum() / np.isin(rows, low, invert=True).mean() "
        "* (y[np.isin(rows, low)].mean() - y.mean()) ** 2",
        low=group,
        rows=np.repeat([kind.lower() for kind in kinds], sizes).tolist(),
        y=np.repeat(means, sizes).tolist(),
    )
    fall.mistake("means_of_means", _fall(cuts_with_means_of_means(sizes, means)[best]), MEANS_OF_MEANS)
    fall.mistakes(fall_mistakes(cuts[best]))

    ask.hints(
        "There are seven groupings, but in the right order only three need trying.",
        "Sort by mean. For each cut, a group's mean is the sum of rows × mean over its vehicles, divided by its rows.",
        "The fall is n_L × n_R / n times the squared difference in the two groups' means.",
    )
    working: Data = {"Low group": map(listed, low_groups), "From sizes and means": map(fall_steps, cuts)}
    ask.solution(
        "Sort the categories by mean and try the three cuts along that order. A child's mean is its total (rows × "
        "mean, added over its categories) divided by its rows."
        + table(working | {"Fall": to_3_places(falls)})
        + f"The best low group is {final(low)}, with a fall of {final(fall.value)}."
    )
