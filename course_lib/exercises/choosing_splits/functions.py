"""Write the function: impurities, the score of one cut, the best split, and the running-sum search."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import BestSplit, Value
from course_lib.exercises.authoring import AnyOf, Case, FunctionExercise, Mistake
from course_lib.exercises.choosing_splits import bugs
from course_lib.reference.impurity import class_counts, entropy, error_rate, gini
from course_lib.reference.splits import best_splits, split_scores

CASES_OF_EACH_KIND = 3
PETS = ["cat", "dog", "fish", "hen", "rat"]


def _case(kind: str, **arguments: Any) -> Case:
    return Case(kind, **{name: np.array(v) if isinstance(v, list) else v for name, v in arguments.items()})


def _several(cases: Callable[[Random], list[Case]]) -> Callable[[Random], list[Case]]:
    return lambda random: [case for _ in range(CASES_OF_EACH_KIND) for case in cases(random)]


def _mixture(random: Random, classes: Sequence[Any], size: int) -> list[Any]:
    """`size` values in random order, with every one of `classes` among them."""
    return random.sample([*classes, *random.choices(classes, k=size - len(classes))], size)


def _decimals(random: Random, size: int, low: float = 0, high: float = 20) -> list[float]:
    return [round(random.uniform(low, high), 2) for _ in range(size)]


def _impurities(labels: np.ndarray) -> tuple[float, ...]:
    counts = list(class_counts(labels).values())
    return tuple(float(measure(counts)) for measure in (gini, entropy, error_rate))


def _nodes(random: Random) -> list[Case]:
    return [
        _case("two classes", labels=_mixture(random, random.sample(PETS, 2), random.randint(7, 15))),
        _case("three or more classes", labels=_mixture(random, PETS[: random.randint(3, 5)], 17)),
        _case("classes that tie", labels=random.sample(PETS, random.randint(2, 4)) * random.randint(1, 3)),
        _case("a pure node", labels=[random.choice(PETS)] * random.randint(1, 6)),
        _case("labels that are numbers", labels=_mixture(random, random.sample(range(-1, 9), 3), 11)),
    ]


write_impurities = FunctionExercise(
    id="write_impurities",
    title="Write the three impurities",
    name="impurities",
    question=(
        "Write `impurities(labels)`. `labels` is a NumPy array with the class of each row in a node: at least one "
        "row, any number of classes, as text or as whole numbers. Return three numbers in this order: the Gini "
        "impurity, the entropy in bits and the error rate. Do not round them."
    ),
    reference=_impurities,
    returns=Value("three numbers: (Gini, entropy, error rate)"),
    examples=[
        _case("an even mix", labels=["A", "B", "B", "A"]),
        _case("a pure node", labels=["A", "A", "A", "A", "A"]),
        _case("three classes", labels=["C", "A", "B", "A"]),
        _case("labels that are numbers", labels=[0, 7, 7, 7, 7]),
    ],
    hidden=_several(_nodes),
    mistakes=[
        Mistake("natural_log", "The entropy uses the natural logarithm. Use `np.log2`.", bugs.natural_log),
        Mistake("entropy_sign_lost", "The entropy has lost its sign: log2(1/p) is -log2(p).", bugs.entropy_sign_lost),
        Mistake("two_classes_assumed", "2p(1 - p) is the Gini of two classes only.", bugs.two_classes_assumed),
        Mistake("smallest_share_as_error", "The error rate is the share of all the classes but the largest, not the "
                "share of the smallest.", bugs.smallest_share_as_error),
    ],
    step="Print the shares. They should add to 1, and all three measures come from them.",
    hints=[
        "Get the class shares into one array first. Each measure is then one line.",
        "`classes, counts = np.unique(labels, return_counts=True)` counts only the classes that are present, so no "
        "share is 0 and the logarithm is safe.",
    ],
    solution="Count each class and divide by the number of rows. The three formulas then apply to the whole array of "
    "shares at once. An absent class never appears in the counts, so there is no logarithm of zero.",
)  # fmt: skip


def _weighted_gini(x: np.ndarray, labels: np.ndarray, t: float) -> float:
    return sum(float(side.mean()) * _impurities(labels[side])[0] for side in (x <= t, x > t) if side.any())


def _class_cuts(random: Random) -> list[Case]:
    def case(kind: str, x: list[int], t: float, classes: int = 2) -> Case:
        return _case(kind, x=x, labels=_mixture(random, PETS[:classes], len(x)), t=t)

    return [
        case("children of different sizes", random.sample(range(15), 15), random.choice([3.5, 4.5, 10.5])),
        case("three or more classes", random.sample(range(18), 18), random.choice([5.5, 11.5]), 4),
        case("rows equal to the threshold", _mixture(random, range(5), 16), random.randint(1, 3)),
        case("a child with one row", random.sample(range(9), 9), random.choice([0.5, 7.5])),
        case("an empty child", random.sample(range(7), 7), random.choice([-1.5, 8.5])),
    ]


write_weighted = FunctionExercise(
    id="write_weighted",
    title="Write the score of a classification cut",
    name="weighted_gini",
    question=(
        "Write `weighted_gini(x, labels, t)`. The NumPy arrays `x` and `labels` hold each row's feature value and "
        "class, in no special order. Return the weighted Gini impurity of the two children of `x <= t`. If the test "
        "leaves a child empty, that child has weight 0 and adds nothing."
    ),
    reference=_weighted_gini,
    examples=[
        _case("a perfect cut", x=[1, 2, 3, 4], labels=["A", "A", "B", "B"], t=2.5),
        _case("children of different sizes", x=[5, 1, 4, 2, 3], labels=["B", "A", "B", "B", "A"], t=1.5),
        _case("a row equal to the threshold", x=[1, 2, 3, 4, 5, 6], labels=["A", "A", "B", "C", "B", "B"], t=2),
        _case("an empty child", x=[1, 2, 3, 4, 5], labels=["A", "B", "B", "B", "B"], t=9),
    ],
    hidden=_several(_class_cuts),
    mistakes=[
        Mistake("plain_average", "It averages the children as equals. Weight each by its rows.", bugs.plain_average),
        Mistake("strict_test", "It uses `x < t`. A row equal to the threshold goes left.", bugs.strict_test),
        Mistake("sizes_as_weights", "It weights by numbers of rows, and never divides by the parent's size.",
                bugs.sizes_as_weights),
    ],
    step="Print each child's labels, its Gini and its weight. The two weights should add to 1.",
    hints=[
        "`labels[x <= t]` is one child and `labels[x > t]` is the other.",
        "Loop over the two children, skip an empty one, and add its share of the rows times its Gini.",
    ],
    solution="A mask picks out each child's labels. Each child that has rows adds its Gini impurity times its share "
    "of the parent's rows.",
)  # fmt: skip


def _any_best_split(X: np.ndarray, y: np.ndarray) -> AnyOf | None:
    winners = [(each.feature, each.threshold) for each in best_splits(X, y)]
    return AnyOf(*winners) if winners else None


def _tables(random: Random) -> list[Case]:
    def case(kind: str, columns: list[list[Any]], y: list[Any]) -> Case:
        return Case(kind, X=np.column_stack(columns), y=np.array(y, dtype=float))

    signal = _decimals(random, 10, -3, 3)
    columns = [_decimals(random, 10), _decimals(random, 10)]
    columns.insert(random.randint(1, 2), signal)
    stepped = [
        noise + 12 * (value > sorted(signal)[3])
        for value, noise in zip(signal, _decimals(random, 10, 0, 4), strict=True)
    ]
    ranks = random.sample(range(8), 8)
    end = random.choice([0, 7])
    low, high = random.sample(range(10, 30), 2)
    rows = random.randint(1, 4)
    return [
        case("one feature", [random.sample(range(40), 12)], _decimals(random, 12)),
        case("several features", columns, stepped),
        case("repeated values", [_mixture(random, range(3), 12) for _ in range(2)], _decimals(random, 12)),
        case("a best cut at one end", [ranks], [random.randint(0, 5) + 40 * (rank == end) for rank in ranks]),
        case("a constant feature", [[low] * 9, random.sample(range(20), 9)], _decimals(random, 9)),
        case("cuts that lower Q by nothing", [[low, low, high, high], [1, 2, 1, 2]], [low, high, high, low]),
        case("no possible cut", [[low] * rows, [high] * rows], _decimals(random, rows)),
    ]


write_best_split = FunctionExercise(
    id="write_best_split",
    title="Write the search for the best split",
    name="best_split",
    question=(
        "Write `best_split(X, y)`. `X` is a two-dimensional NumPy array with a column for each feature, and the array "
        "`y` holds each row's numeric response. Return the pair `(feature, threshold)` whose children have the "
        "lowest total Q, where `feature` is a column number counted from 0.\n\n"
        "Any threshold in the right gap is accepted, and so is any split that ties for best. Return a best split "
        "even if it lowers Q by nothing. Return `None` only if no column has two different values. Plain loops "
        "are fine here."
    ),
    reference=_any_best_split,
    returns=BestSplit(),
    examples=[
        _case("one feature", X=[[4], [1], [3], [2], [5], [6]], y=[6.0, 0.0, 6.0, 3.0, 4.0, 9.0]),
        _case("two features", X=[[1, 30], [2, 10], [3, 40], [4, 10]], y=[9.0, 1.0, 8.0, 2.0]),
        _case("a cut that lowers Q by nothing", X=[[1], [1], [2], [2]], y=[0.0, 4.0, 4.0, 0.0]),
        _case("no possible cut", X=[[3, 5], [3, 5]], y=[1.0, 2.0]),
    ],
    hidden=_several(_tables),
    mistakes=[
        Mistake("variances_added", "It adds the children's variances, which ignores their sizes. Add their Qs.",
                bugs.variances_added),
        Mistake("first_feature_only", "It searches only the first column. Is the `return` inside the loop?",
                bugs.first_feature_only),
        Mistake("highest_score", "It keeps the highest score. The best split has the lowest.", bugs.highest_score),
        Mistake("must_improve", "It returns `None` when no cut lowers Q. Start the best score at `np.inf`.",
                bugs.must_improve),
        Mistake("empty_child_allowed", "It tries a column's largest value, which leaves the False side empty.",
                bugs.empty_child_allowed),
    ],
    step="Print every (feature, threshold, score) that your loops try, and compare with a table made by hand. "
    "No threshold should leave a side empty.",
    hints=[
        "Use two loops, over columns and over that column's candidates, and remember the lowest score so far.",
        "`X[:, j]` is column j, and there are `X.shape[1]` columns. `np.unique` gives a column's sorted values.",
        "Begin with `best = None` and a best score of `np.inf`. If the loops find no candidate, `None` is left.",
    ],
    solution="For each column, take the midpoints of its distinct values. Score each with the total Q of the two "
    "children, and keep it if it is strictly lower than the best so far, so that the first of a tie stays. A constant "
    "column has no midpoints, so it needs no special care.",
)  # fmt: skip


def _columns(random: Random) -> list[Case]:
    def near_a_billion(size: int) -> list[float]:
        return [1e9 + value for value in random.sample(range(40), size)]

    rows = random.randint(1, 4)
    return [
        _case("sorted rows", x=sorted(random.sample(range(50), 9)), y=_decimals(random, 9)),
        _case("unsorted rows", x=random.sample(range(-50, 50), 40), y=_decimals(random, 40, -20)),
        _case("repeated values", x=_mixture(random, range(5), 14), y=_decimals(random, 14)),
        _case("no possible cut", x=[random.randint(10, 99)] * rows, y=_decimals(random, rows)),
        _case("responses near 1e9", x=random.sample(range(50), 11), y=near_a_billion(11)),
        _case("responses near 1e9, with repeated values", x=_mixture(random, range(6), 15), y=near_a_billion(15)),
    ]


write_running = FunctionExercise(
    id="write_running",
    title="Write the running-sum search",
    name="running_scores",
    question=(
        "Write `running_scores(x, y)`. The NumPy arrays `x` and `y` hold one feature and the numeric response, for "
        "one row or more, in no special order. Return a list or array with the score (the children's total Q) of "
        "every candidate threshold, from the lowest threshold to the highest. Equal values of `x` have no candidate "
        "between them, so the result is empty if all are equal.\n\n"
        "Sort once and use running sums. The scores must be right to five significant digits even when the responses "
        "are near 1e9."
    ),
    reference=lambda x, y: split_scores(x, y)[1],
    returns=Value("a list or array of scores, one for each candidate threshold", tolerance=1e-4),
    examples=[
        _case("sorted rows", x=[1, 2, 3], y=[1.0, 3.0, 11.0]),
        _case("unsorted rows", x=[30, 10, 40, 20], y=[8.0, 0.0, 13.0, 3.0]),
        _case("repeated values", x=[1, 2, 2, 5], y=[2.0, 8.0, 5.0, 17.0]),
        _case("no possible cut", x=[4, 4, 4, 4, 4], y=[1.0, 2.0, 3.0, 4.0, 5.0]),
        _case("responses near 1e9", x=[1, 2, 3], y=[1e9 + 1, 1e9 + 3, 1e9 + 11]),
    ],
    hidden=_several(_columns),
    mistakes=[
        Mistake("not_centred", "It squares huge numbers and loses the digits that matter. Subtract the mean first.",
                bugs.not_centred),
        Mistake("cuts_between_equal_values", "It scores a cut between equal values of x. Keep a cut only where the "
                "next sorted value is larger.", bugs.cuts_between_equal_values),
        Mistake("responses_not_sorted", "The responses stay in their old order. Reorder them with `np.argsort(x)`.",
                bugs.responses_not_sorted),
        Mistake("falls_not_scores", "Those are the falls. Take each from the parent's Q.", bugs.falls_not_scores),
    ],
    step="Print the sorted x, the centred y and the running sums. Is anything squared before it is centred?",
    hints=[
        "Follow the table in section 8: sort, centre, running sums, falls, scores.",
        "`order = np.argsort(x)` sorts both arrays. Drop the last running sum, and pair the rest with "
        "`k = np.arange(1, len(x))`.",
        "With `x` sorted, `x[:-1] < x[1:]` is True exactly where a cut is possible. Use it as a mask at the very end.",
    ],
    solution="Sort both arrays by the feature and centre the responses. The running sum L after k rows gives the fall "
    "L²/k + L²/(n − k), and the parent's Q minus that is the score. Every row must enter the running sums, so the "
    "places between equal values are dropped only at the end.",
)  # fmt: skip

EXERCISES = [write_impurities, write_weighted, write_best_split, write_running]
