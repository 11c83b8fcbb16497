"""The functions that students write, with the bugs that they typically write into them."""

from collections.abc import Sequence
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.exercises.node_impurity.nodes import totals_of
from course_lib.reference.impurity import sum_of_squares, sum_of_squares_from_totals

CASES_OF_A_KIND = 3


def _responses(random: Random, size: int) -> np.ndarray:
    return np.array([random.randint(100, 4000) / 100 for _ in range(size)])


def _hidden_nodes(random: Random) -> list[Case]:
    cases = []
    for _ in range(CASES_OF_A_KIND):
        cases += [
            Case("an ordinary node", y=_responses(random, random.randint(5, 30))),
            Case("a node with one row", y=_responses(random, 1) + 10),
            Case("a node with repeated responses", y=np.repeat(_responses(random, 3), [1, 2, random.randint(3, 6)])),
            Case("a node with negative responses", y=_responses(random, random.randint(5, 12)) - 30),
            Case("huge responses that lie close together", y=2e9 + _responses(random, random.randint(4, 9))),
        ]
    return cases


def mean_squared_error(y: np.ndarray) -> float:
    return float(np.mean((y - np.mean(y)) ** 2))


def by_the_shortcut(y: np.ndarray) -> float:
    return float(np.sum(y**2) - np.sum(y) ** 2 / len(y))


def squares_after_adding(y: np.ndarray) -> float:
    return float(np.sum(y - np.mean(y)) ** 2)


def adds_distances(y: np.ndarray) -> float:
    return float(np.sum(np.abs(y - np.mean(y))))


def never_centres(y: np.ndarray) -> float:
    return float(np.sum(y**2))


WRITE_NODE_IMPURITY = FunctionExercise(
    id="write_node_impurity",
    title="The impurity of a node",
    name="node_impurity",
    question=(
        "Write `node_impurity(y)`. Its argument is a NumPy array of one or more responses, which may be negative or "
        "repeated. Return the node's $Q$. It must stay accurate when the responses are huge and close together, "
        "so choose your method with care."
    ),
    reference=sum_of_squares,
    returns=Value(tolerance=1e-5),
    examples=[
        Case("two rows", y=np.array([1.0, 7.0])),
        Case("the four repairs", y=np.array([2.0, 3.0, 4.0, 11.0])),
        Case("a node with one row", y=np.array([9.0])),
        Case("huge responses that lie close together", y=1e9 + np.array([7.0, 8.0, 9.0])),
    ],
    hidden=_hidden_nodes,
    mistakes=[
        Mistake("divide_by_n", "That is the mean of the squared deviations. Q is their sum.", mean_squared_error),
        Mistake(
            "shortcut_in_floating_point",
            "That is what the shortcut gives in floating point. Subtract the mean before you square.",
            by_the_shortcut,
        ),
        Mistake("squares_the_sum", "That adds the deviations and then squares. Square first.", squares_after_adding),
        Mistake("absolute_deviations", "That adds the distances from the mean without squaring them.", adds_distances),
        Mistake("uncentred_squares", "That squares the responses without subtracting their mean.", never_centres),
    ],
    step="Follow the direct method in its order: mean, deviations, squares, sum.",
    hints=[
        "Of the two methods, only one survived the responses near a billion.",
        "Subtracting one number from an array subtracts it from every item, and `** 2` squares every item.",
    ],
    solution=(
        "Use the direct method: subtract the mean, square, and add. Centring first turns huge responses into small "
        "deviations before anything is squared, so the digits that matter survive. A node of one row needs no "
        "special care, since its only deviation is zero."
    ),
)


def total_impurity(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(sum_of_squares(y[leaf == number]) for number in np.unique(leaf))


def _hidden_partitions(random: Random) -> list[Case]:
    def case(kind: str, leaf: Sequence[int]) -> Case:
        return Case(kind, y=_responses(random, len(leaf)), leaf=np.array(leaf))

    cases = []
    for _ in range(CASES_OF_A_KIND):
        size = random.randint(3, 6)
        gapped = random.sample(range(3, 40), 3) * size
        cases += [
            case("two leaves of unequal size", [0] * size + [1] * (size + random.randint(1, 5))),
            case("a tree with one leaf", [0] * (size + 2)),
            case("leaves that hold one row", [0, *[1] * size, 2]),
            case("many leaves, with their rows mixed up", random.sample([*range(6)] * size, 5 * size + 1)),
            case("leaf numbers with gaps", sorted(gapped)),
        ]
    return cases


def centres_on_the_parent(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(np.sum((y[leaf == number] - np.mean(y)) ** 2) for number in np.unique(leaf))


def averages_the_leaves(y: np.ndarray, leaf: np.ndarray) -> float:
    return float(np.mean([sum_of_squares(y[leaf == number]) for number in np.unique(leaf)]))


def weights_by_size(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(np.mean(leaf == number) * sum_of_squares(y[leaf == number]) for number in np.unique(leaf))


def visits_a_leaf_for_each_row(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(sum_of_squares(y[leaf == number]) for number in leaf)


def counts_leaves_from_zero(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(sum_of_squares(y[leaf == number]) for number in range(len(np.unique(leaf))))


WRITE_TOTAL_IMPURITY = FunctionExercise(
    id="write_total_impurity",
    title="The total impurity of a tree",
    name="total_impurity",
    question=(
        "Write `total_impurity(y, leaf)`. Both arguments are NumPy arrays with one item for each row: `y[i]` is the "
        "response of row `i`, and `leaf[i]` is the number of the leaf that it lands in. Return the sum of the leaves' "
        "Qs.\n\nThere may be one leaf or many, and a leaf may hold a single row. The rows come in any order, and "
        "the leaf numbers may have gaps, such as 2, 5 and 9."
    ),
    reference=total_impurity,
    examples=[
        Case("worked example 2", y=np.array([1.0, 3, 4, 4, 7, 9]), leaf=np.array([0, 0, 1, 1, 1, 1])),
        Case("a tree with one leaf", y=np.array([2.0, 3, 4, 11]), leaf=np.array([0, 0, 0, 0])),
        Case("mixed rows and a leaf of one row", y=np.array([1.0, 20, 7]), leaf=np.array([0, 1, 0])),
        Case("leaf numbers with gaps", y=np.array([1.0, 7, 10, 20]), leaf=np.array([2, 2, 5, 5])),
    ],
    hidden=_hidden_partitions,
    mistakes=[
        Mistake("parent_mean_centre", "That centres every leaf on the mean of all the rows.", centres_on_the_parent),
        Mistake("unweighted_average", "That is the average of the leaves' Qs, not their total.", averages_the_leaves),
        Mistake("size_weighted_average", "That weights each Q by size. Q already counts every row.", weights_by_size),
        Mistake(
            "size_times_Q",
            "That counts a leaf's Q once for each of its rows. Visit each leaf once.",
            visits_a_leaf_for_each_row,
        ),
        Mistake(
            "leaves_from_zero", "That expects the leaves to be numbered 0, 1, 2 and so on.", counts_leaves_from_zero
        ),
    ],
    step="Take each distinct leaf number once, pick out its responses, and centre them on their own mean.",
    hints=[
        "`np.unique(leaf)` lists each leaf number once, whatever the numbers are.",
        "`y[leaf == 5]` picks out the responses in leaf 5. Find the Q of each such group, and keep a running total.",
    ],
    solution=(
        "Loop over the distinct leaf numbers. For each, a mask picks out the leaf's responses wherever they are in "
        "the array. Centre those on their own mean, and add their squared deviations to the total."
    ),
)


def q_from_totals(n: int, total: int, total_of_squares: int) -> float | None:
    q = sum_of_squares_from_totals(n, total, total_of_squares)
    return q if q >= 0 else None


def _hidden_totals(random: Random) -> list[Case]:
    def case(kind: str, y: Sequence[int], change: int = 0) -> Case:
        n, total, squares = totals_of(y)
        return Case(kind, n=n, total=total, total_of_squares=squares + change)

    cases = []
    for _ in range(CASES_OF_A_KIND):
        size, centre, gap = random.randint(6, 15), random.randint(10, 30), random.randint(1, 9)
        cases += [
            case("a whole-number mean", [centre - gap, centre + gap, *[centre] * size]),
            case("a mean that is not a whole number", [centre - gap, centre + gap + 1, *[centre] * size]),
            case("responses that are all equal", [centre] * size),
            case("a negative sum", random.sample(range(-40, 3), size)),
            case("impossible summaries", [centre] * size, change=-gap),
        ]
    return cases


def never_refuses(n: int, total: int, total_of_squares: int) -> float | None:
    return total_of_squares - total**2 / n


def refuses_zero(n: int, total: int, total_of_squares: int) -> float | None:
    q = total_of_squares - total**2 / n
    return q if q > 0 else None


def squared_mean_once(n: int, total: int, total_of_squares: int) -> float | None:
    q = total_of_squares - (total / n) ** 2
    return q if q >= 0 else None


def drops_the_remainder(n: int, total: int, total_of_squares: int) -> float | None:
    q = total_of_squares - total**2 // n
    return q if q >= 0 else None


WRITE_Q_FROM_TOTALS = FunctionExercise(
    id="write_q_from_totals",
    title="The shortcut, with an audit",
    name="q_from_totals",
    question=(
        r"Write `q_from_totals(n, total, total_of_squares)`. The arguments are a node's $n$, $\sum y$ and $\sum y^2$. "
        "All three are whole numbers of modest size, `n` is at least 2, and the responses behind them may be any "
        "real numbers. Return $Q$, or `None` if no data could have these summaries."
    ),
    reference=q_from_totals,
    returns=Value("a number, or `None`"),
    examples=[
        Case("worked example 3", n=5, total=35, total_of_squares=265),
        Case("impossible summaries", n=5, total=35, total_of_squares=240),
        Case("responses that are all equal", n=5, total=35, total_of_squares=245),
        Case("a mean that is not a whole number", n=2, total=3, total_of_squares=5),
    ],
    hidden=_hidden_totals,
    mistakes=[
        Mistake("never_refuses", "That returns a negative Q, which no data can have.", never_refuses),
        Mistake("refuses_zero", "That refuses a Q of zero, which a node of equal responses has.", refuses_zero),
        Mistake(
            "shortcut_mean_squared_once",
            "That subtracts the squared mean once. It is owed once for every row.",
            squared_mean_once,
        ),
        Mistake("shortcut_floor_division", "That is what `//` gives: it drops the remainder.", drops_the_remainder),
    ],
    step="Work out the shortcut first, and then ask whether Q can take that value.",
    hints=[
        "Start with the shortcut, and keep its result in a variable.",
        "Which results are impossible for a sum of squares? Think carefully about the borderline.",
    ],
    solution=(
        "Apply the shortcut, and refuse the summaries only if the result is negative. Zero is possible: it is what "
        "a node of equal responses has."
    ),
)
