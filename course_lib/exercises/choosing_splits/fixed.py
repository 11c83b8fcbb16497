"""Check your understanding: the same numbers for everybody."""

from course_lib.answers import Choice, Count, Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.choosing_splits import class_labels as labels
from course_lib.exercises.choosing_splits import numeric_responses as numeric
from course_lib.reference.impurity import error_rate, gini, sum_of_squares

thresholds = Exercise(
    id="thresholds",
    title="Where can the cut go?",
    data={"x": [7, 3, 12, 3, 8, 20, 8]},
    question=lambda g: (
        f"In a node of seven rows, a feature takes the values {listed(g.x)}. Set `thresholds_list` to the candidate "
        "thresholds for `x <= t`: one for each different way to split the rows."
    ),
    parts=[numeric.thresholds_part("thresholds_list")],
    hints=numeric.THRESHOLD_HINTS,
    solution=numeric.thresholds_solution,
)


def _cut(given: Given) -> numeric.Children:
    return numeric.children_at(given.x, given.y, given.t)


def _cut_fall(given: Given) -> float:
    return sum_of_squares(given.y) - numeric.score(_cut(given))


one_cut = Exercise(
    id="one_cut",
    title="Score one cut",
    data={"x": [6, 2, 9, 4, 7], "y": [7, 2, 16, 3, 12], "t": 6},
    question=lambda g: (
        "Five deliveries travelled `x` kilometres and took `y` minutes."
        + table({"x": g.x, "y": g.y}, sideways=True)
        + f"For the test `x <= {g.t}`, find the score `one_cut_score` (the total Q of the two children) and the "
        "fall in Q, `one_cut_fall`."
    ),
    parts=[
        Part("one_cut_score", Number(), lambda g: numeric.score(_cut(g)),
             "List each child's responses, centre each child on its own mean, and add all the squares.",
             [
                 Mistake("strict_test", "That is what `x < t` gives. A row equal to the threshold goes left.",
                         lambda g: numeric.score(numeric.children_at(g.x, g.y, g.t - 0.5))),
                 Mistake("parent_mean", "That is what centring both children on the parent's mean gives.",
                         lambda g: sum_of_squares(g.y)),
                 Mistake("q_weighted", "That weights each Q by its child's share. Q already counts every row.",
                         lambda g: sum(len(c) * sum_of_squares(c) for c in _cut(g)) / len(g.y)),
                 Mistake("q_averaged", "That is the average of the two Qs. The score is their total.",
                         lambda g: numeric.score(_cut(g)) / 2),
                 Mistake("q_of_feature", "That is the spread of x. The feature sorts the rows; Q is measured on y.",
                         lambda g: numeric.score(numeric.children_at(g.x, g.x, g.t))),
             ], "the children's total Q"),
        Part("one_cut_fall", Number(), _cut_fall, "Find the Q of all five responses, and subtract the score.",
             [
                 Mistake("what_is_left", "That is what the cut leaves. The fall is what it removes.",
                         lambda g: numeric.score(_cut(g))),
                 Mistake("strict_test", "That is what `x < t` gives. A row equal to the threshold goes left.",
                         lambda g: numeric.fall(numeric.summarise(numeric.children_at(g.x, g.y, g.t - 0.5)))),
                 *numeric.fall_mistakes(lambda g: numeric.summarise(_cut(g))),
             ], "the parent's Q minus the score"),
    ],
    hints=[
        "Use `x` only to decide which side a row goes to. Everything after that is about `y`.",
        "You need three Qs, each around its own mean: the True side's, the False side's and the parent's.",
    ],
    solution=lambda g: (
        f"The True side holds {numeric.q_steps(_cut(g)[0])}. The False side holds {numeric.q_steps(_cut(g)[1])}. "
        f"So the score is {final(numeric.score(_cut(g)))}.\n\nThe parent holds {numeric.q_steps(g.y)}, so the fall "
        f"is {final(_cut_fall(g))}. The children's means give the same: "
        f"{numeric.fall_steps(numeric.summarise(_cut(g)))}."
    ),
)  # fmt: skip


def _fall_from_means(name: str, split: str) -> Part:
    return Part(
        name, Number(), lambda g: numeric.fall(getattr(g, split)),
        "Square the difference in the two means, multiply by both sizes, and divide by the parent's size.",
        numeric.fall_mistakes(lambda g: getattr(g, split)), f"the fall in Q for split {split.upper()}",
    )  # fmt: skip


from_means = Exercise(
    id="from_means",
    title="Means far apart, or plenty of rows?",
    data={"a": (2, 38, 18, 18), "b": (8, 11, 12, 26)},
    question=lambda g: (
        "Here are two ways to split the same 20 rows."
        + table({"Split": ["Rows, True side", "Mean, True side", "Rows, False side", "Mean, False side"],
                 "A": g.a, "B": g.b}, sideways=True)
        + "Find the fall in Q for each, `from_means_a` and `from_means_b`. Guess first which is larger."
    ),
    parts=[_fall_from_means("from_means_a", "a"), _fall_from_means("from_means_b", "b")],
    hints=[
        "You cannot find any node's Q from this table, and you do not need to.",
        "Section 2 has a formula for the fall that uses only the children's sizes and means.",
    ],
    solution=lambda g: (
        f"Split A removes {numeric.fall_steps(g.a)} = {final(numeric.fall(g.a))}. Split B removes "
        f"{numeric.fall_steps(g.b)} = {final(numeric.fall(g.b))}. A's means differ more, but it sets only two rows "
        "apart, so B wins."
    ),
)  # fmt: skip


def _qs(given: Given) -> list[float]:
    return [size * impurity for size, impurity in zip(given.sizes, given.impurities, strict=True)]


def _library_fall(given: Given) -> float:
    return _qs(given)[0] - sum(_qs(given)[1:])


read_library = Exercise(
    id="read_library",
    title="Read scikit-learn's numbers",
    data={"sizes": [50, 20, 30], "impurities": [14, 5, 8]},
    question=lambda g: (
        "scikit-learn reports this for a regression tree with one split."
        + table({"Node": ["Root", "True side", "False side"], "`n_node_samples`": g.sizes, "`impurity`": g.impurities})
        + "Set `read_library_fall` to the fall in Q."
    ),
    parts=[
        Part("read_library_fall", Number(), _library_fall, "Turn each node's `impurity` into a Q before you subtract.",
             [
                 Mistake("taken_as_q", "That treats `impurity` as Q. It is a mean squared error.",
                         lambda g: g.impurities[0] - sum(g.impurities[1:])),
                 Mistake("fall_per_row", "That is the fall per row. Q is a sum, and so is its fall.",
                         lambda g: _library_fall(g) / g.sizes[0]),
                 Mistake("plain_average", "That subtracts the plain average of two mean squared errors.",
                         lambda g: g.impurities[0] - sum(g.impurities[1:]) / 2),
                 Mistake("what_is_left", "That is what the split leaves. The fall is what it removes.",
                         lambda g: sum(_qs(g)[1:])),
             ], "the fall in Q"),
    ],
    hints=["Is scikit-learn's `impurity` a sum or an average?", "A node's Q is its size times its mean squared error."],
    solution=lambda g: (
        f"Multiply each mean squared error by its node's size. The Qs are {listed(_qs(g))}, so the fall is "
        f"{' − '.join(map(num, _qs(g)))} = {final(_library_fall(g))}."
    ),
)  # fmt: skip

three_ways = Exercise(
    id="three_ways",
    title="One node, three impurities",
    data={"classes": ["Bus", "Car", "Walk"], "counts": [3, 6, 1]},
    question=labels.impurity_question("three_ways"),
    parts=labels.impurity_parts("three_ways"),
    hints=labels.IMPURITY_HINTS,
    solution=labels.impurity_solution,
)

weighting = Exercise(
    id="weighting",
    title="Children of different sizes",
    data={"left": [3, 2], "right": [1, 9]},
    question=lambda g: (
        "A test splits 15 card payments like this."
        + labels.counts_table(["Fraud", "Genuine"], labels.both(g))
        + f"Find the weighted Gini impurity `weighting_gini` and the fall in Gini, `weighting_fall`. {labels.DIGITS}"
    ),
    parts=[
        labels.weighted_part("weighting_gini", gini, labels.both, "the weighted Gini impurity"),
        labels.gain_part("weighting_fall", gini, "the parent's Gini minus the weighted Gini"),
    ],
    hints=[
        "Each row of the table is a node. Find its Gini from its own total, not from 15.",
        "A child's weight is its share of the 15 payments. The parent's counts are the column totals.",
    ],
    solution=lambda g: (
        f"{labels.weighted_gini_steps(labels.both(g))}\n\nThe parent has Gini "
        f"{labels.gini_steps(labels.parent(labels.both(g)))} = {num(gini(labels.parent(labels.both(g))))}, so the "
        f"fall is {final(labels.gain(gini, labels.both(g)))}."
    ),
)

tie_break = Exercise(
    id="tie_break",
    title="What the error rate cannot see",
    data={"a": ([12, 3], [3, 7]), "b": ([15, 6], [0, 4])},
    question=lambda g: (
        "A node holds 15 customers who renewed and 10 who cancelled. Split A gives"
        + labels.counts_table(["Renewed", "Cancelled"], g.a)
        + "and split B gives"
        + labels.counts_table(["Renewed", "Cancelled"], g.b)
        + "Both have the same weighted error rate: set `tie_break_error` to it. Then find each split's weighted Gini "
        f"impurity, `tie_break_a` and `tie_break_b`, and see which one Gini prefers. {labels.DIGITS}"
    ),
    parts=[
        labels.weighted_part("tie_break_error", error_rate, lambda g: g.a, "the weighted error rate of either split"),
        labels.weighted_part("tie_break_a", gini, lambda g: g.a, "the weighted Gini of split A"),
        labels.weighted_part("tie_break_b", gini, lambda g: g.b, "the weighted Gini of split B"),
    ],
    hints=[
        "The weighted error rate is the number of rows that the two leaves get wrong, as a share of all the rows.",
        "For Gini, find each child's impurity and weight it by the child's share of the 25 rows. A pure child adds 0.",
    ],
    solution=lambda g: (
        f"Split A gets {min(g.a[0])} + {min(g.a[1])} rows wrong and split B gets {min(g.b[0])} + {min(g.b[1])}, so "
        f"both have error rate {final(labels.weighted(error_rate, g.a))}.\n\n"
        f"Split A. {labels.weighted_gini_steps(g.a)}\n\nSplit B. {labels.weighted_gini_steps(g.b)}\n\n"
        "Gini prefers B, which makes one child pure."
    ),
)

size_of_search = Exercise(
    id="size_of_search",
    title="How big is the search?",
    data={"rows": 200, "ages": 41, "trades": 6},
    question=lambda g: (
        f"A node holds {g.rows} workers and a numeric response. There are three features: age, with {g.ages} different "
        f"values; smoker, which is 0 for some and 1 for the rest; and trade, with {g.trades} categories in no natural "
        "order.\n\n"
        "- `size_of_search_groupings`: in how many ways can the trades be divided into two groups, neither empty?\n"
        "- `size_of_search_total`: once the trades are sorted by their mean responses, which all differ, how many "
        "candidate splits must be scored over all three features?"
    ),
    parts=[
        Part("size_of_search_groupings", Count(), lambda g: 2 ** (g.trades - 1) - 1,
             "Hold one trade on the left, give each of the others two choices, and drop the case with an empty side.",
             [
                 Mistake("mirror_images", "That counts each division twice: swapping the sides changes nothing.",
                         lambda g: 2**g.trades - 2),
                 Mistake("empty_side", "That includes the division with every trade on one side.",
                         lambda g: 2 ** (g.trades - 1)),
                 Mistake("all_subsets", "That counts all subsets, with mirror images and empty sides.",
                         lambda g: 2**g.trades),
                 Mistake("ordered_only", "That counts only the cuts along one order.", lambda g: g.trades - 1),
             ]),
        Part("size_of_search_total", Count(), lambda g: (g.ages - 1) + 1 + (g.trades - 1),
             "Count the gaps between different values for each feature, and add.",
             [
                 Mistake("values_not_gaps", "That counts values. Cuts go in the gaps between them.",
                         lambda g: g.ages + 2 + g.trades),
                 Mistake("every_grouping", "That tries every grouping of the trades. Sorting them saves that.",
                         lambda g: g.ages + 2 ** (g.trades - 1) - 1),
                 Mistake("multiplied", "That multiplies the counts. A split uses one feature at a time.",
                         lambda g: (g.ages - 1) * (g.trades - 1)),
                 Mistake("every_row", "That cuts after every row. Equal values cannot be separated.",
                         lambda g: 3 * (g.rows - 1)),
             ]),
    ],
    hints=[
        "Section 7 counts the groupings of four regions. The same argument works for any number.",
        "Sorted by mean, the trades behave like a number. Each feature then offers one cut fewer than it has values.",
    ],
    solution=lambda g: (
        f"Keep one trade on the left. The other {g.trades - 1} can be placed in {2 ** (g.trades - 1)} ways, one of "
        f"which leaves the right empty, so there are {final(2 ** (g.trades - 1) - 1)} groupings.\n\nAge has "
        f"{g.ages - 1} gaps, smoker has 1 and the sorted trades have {g.trades - 1}: {final(g.ages + g.trades - 1)} "
        "candidates. The number of rows does not come into it."
    ),
)  # fmt: skip

SAME_CUT, MOVED_CUT, UNKNOWN_CUT = "it stays where it is", "it moves to a higher threshold", "it depends on the data"

new_units = Exercise(
    id="new_units",
    title="Change the units",
    data={"fall": 45, "factor": 10, "shift": 1000},
    question=lambda g: (
        f"A node's best cut lowers Q by {g.fall}. Every response y is now replaced by {g.factor}y + {g.shift}, and the "
        "features are left alone. By how much does that same cut lower Q now (`new_units_fall`)? And, in exact "
        "arithmetic, what happens to the best cut (`new_units_cut`)?"
    ),
    parts=[
        Part("new_units_fall", Number(), lambda g: g.fall * g.factor**2,
             "Follow the difference in the children's means through the change, then square it.",
             [
                 Mistake("factor_unsquared", "That scales the fall like a response. It has squared units.",
                         lambda g: g.fall * g.factor),
                 Mistake("treated_as_response", "That converts the fall as if it were a response.",
                         lambda g: g.fall * g.factor + g.shift),
                 Mistake("shift_added", "That adds the shift, which moves both children's means alike.",
                         lambda g: g.fall * g.factor**2 + g.shift),
                 Mistake("unchanged", "That would be so for a shift alone. Multiplying stretches the differences.",
                         lambda g: g.fall),
             ], "the new fall in Q"),
        Part("new_units_cut", Choice([MOVED_CUT, SAME_CUT, UNKNOWN_CUT]), lambda g: SAME_CUT,
             "Ask what the change does to the fall of each of the other cuts.",
             [
                 Mistake("threshold_moves", "A threshold is a value of a feature, not of the response.",
                         lambda g: MOVED_CUT),
                 Mistake("depends", "The formula for the fall settles this for all data.", lambda g: UNKNOWN_CUT),
             ]),
    ],
    hints=[
        "The fall depends on the responses only through the difference in the children's means.",
        "What does adding a constant do to that difference? What does multiplying do? Is that so for every cut?",
    ],
    solution=lambda g: (
        f"Adding {g.shift} moves both means alike and keeps their difference. Multiplying by {g.factor} stretches the "
        f"difference {g.factor} times, so the fall becomes {g.fall} × {g.factor}² = {final(g.fall * g.factor**2)}. "
        f"Every cut's fall is multiplied by the same number, so the best is still the best: {final(SAME_CUT)}."
    ),
)  # fmt: skip

EXERCISES = [thresholds, one_cut, from_means, read_library, three_ways, weighting, tie_break, size_of_search, new_units]
