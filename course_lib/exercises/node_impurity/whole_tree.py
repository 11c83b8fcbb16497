"""Combining the leaves' Qs: their total, their average, and the error per row."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Answer, Ask, Data, exercise, final, num, table
from course_lib.exercises.node_impurity.one_node import added
from course_lib.exercises.node_impurity.summaries import WHAT_Q_IS
from course_lib.exercises.recurring.inputs import rescaled, shuffled, uniform
from course_lib.exercises.recurring.total_impurity import Node, total_mistakes, wrong_q_mistakes
from course_lib.reference.impurity import mean, sum_of_squares


def ask_for_total(ask: Ask, nodes: list[Node]) -> Answer:
    step = "Each row should put exactly one squared deviation, from its own node's mean, into the total."
    total = ask.number(f"{ask.id}_total", sum(node.q for node in nodes), step, "the total impurity")
    total.mistakes(total_mistakes(nodes))
    return total


def ask_for_average(ask: Ask, nodes: list[Node], their_total: Answer) -> None:
    total, of_means = sum(node.q for node in nodes), mean([node.mean for node in nodes])
    step = "An unweighted average counts each node once, whatever its size."
    average = ask.number(f"{ask.id}_average", total / len(nodes), step, "the unweighted average of the nodes' Qs")
    average.follows("total / count", total=their_total, count=len(nodes))
    average.mistake("total_not_average", total, "You gave the total of the Qs. Divide it by the number of nodes.")
    average.mistakes(total_mistakes(nodes), only=["size_weighted_average", "total_over_N"])
    average.mistake("averages_the_means", of_means, "You averaged the nodes' means. Average their Qs.")
    for name, wrong_total, message in wrong_q_mistakes(nodes):
        average.mistake(name, None if wrong_total is None else wrong_total / len(nodes), message)


def _draw_leaves(random: Random) -> Data | None:
    sizes = random.sample(range(3, 10), 2)
    sizes.append(random.choice([20, 25]) - sum(sizes))
    qs = [2 * half for half in random.sample(range(3, 30), 3)]
    if len(set(sizes)) < 3 or sum(qs) % 3:
        return None
    return {"sizes": sizes, "means": random.sample(range(5, 25), 3), "qs": qs}


@exercise(
    "Three numbers for one tree",
    id="three_leaves",
    minutes=3,
    data={"sizes": [2, 3, 10], "means": [4, 9, 14], "qs": [8, 6, 25]},
)
@exercise("Total impurity, average and error per row", id="own_leaves", minutes=3, draw=_draw_leaves)
def three_aggregates(ask: Ask, sizes: list[int], means: list[int], qs: list[int]) -> None:
    leaves = [Node(*summary) for summary in zip(sizes, means, qs, strict=True)]
    total, rows, mean_of_errors = sum(qs), sum(sizes), mean([leaf.q / leaf.n for leaf in leaves])
    ask.question(
        f"A regression tree has three leaves, and each predicts its own mean. {WHAT_Q_IS}"
        + table({"Leaf": "ABC", "Rows": sizes, "Mean": means, "Q": qs})
        + f"Find the total impurity, or RSS (`{ask.id}_total`), the unweighted average of the three Qs "
        f"(`{ask.id}_average`), and the tree's squared error per row (`{ask.id}_per_row`)."
    )
    their_total = ask_for_total(ask, leaves)
    ask_for_average(ask, leaves, their_total)

    step, usual = "Share the total among all the rows of all the nodes.", total_mistakes(leaves)
    per_row = ask.number(f"{ask.id}_per_row", total / rows, step, "the squared error per row")
    per_row.follows("total / rows", total=their_total, rows=rows)
    per_row.mistakes(usual, only=["unweighted_average"])
    per_row.mistake(
        "averages_node_errors",
        mean_of_errors,
        "You averaged the nodes' own errors per row, but their sizes differ. Start from the total.",
    )
    per_row.mistakes(usual, only=["size_weighted_average"])
    per_row.mistake("total_not_per_row", total, "You gave the total. Divide it by the number of rows.")
    per_row.mistake(
        "divide_by_n_minus_1", total / (rows - 1), "You divided by one less than the number of rows. Count them all."
    )
    ask.hints(
        "Each Q is already a sum over its leaf's rows, so none of the answers needs weights.",
        "Add the Qs once. The other two answers share that total out: one among the leaves, the other among the rows.",
    )
    ask.solution(
        f"Each Q already counts every row of its leaf, so the total is {added(qs)} = {final(total)}.",
        f"The unweighted average shares it among the leaves: {total} / 3 = {final(total / 3)}.",
        f"The error per row shares it among the {added(sizes)} = {rows} rows: "
        f"{total} / {rows} = {final(total / rows)}. The means are not needed.",
    )


@exercise(
    "From scikit-learn's numbers to ours", minutes=2, data={"samples": [10, 4, 6], "squared_error": [2.5, 6, 1.5]}
)
def printed_tree(ask: Ask, samples: list[int], squared_error: list[float]) -> None:
    leaves = list(zip(samples, squared_error, strict=True))
    qs = [n * error for n, error in leaves]
    total, as_shown = sum(qs), sum(squared_error)
    ask.question(
        "scikit-learn shows these figures for the three leaves of a regression tree."
        + table({"Leaf": "ABC", "`samples`": samples, "`squared_error`": squared_error})
        + "Find the tree's total squared error, or RSS, on its training rows (`printed_tree_total`)."
    )
    step = "Turn each leaf's `squared_error` into a Q before you add."
    answer = ask.number("printed_tree_total", total, step, "the total squared error")
    answer.mistake(
        "adds_mean_errors", as_shown, "You added the figures as shown. Each is a mean, so turn it into a sum first."
    )
    answer.mistake("total_over_N", total / sum(samples), "You gave the error per row. Give the total.")
    answer.mistake(
        "times_n_minus_1", total - as_shown, "You multiplied by n - 1. scikit-learn divided by n, so multiply by n."
    )
    answer.mistake("unweighted_average", mean(qs), "You averaged the leaves' Qs. Add them.")
    ask.hints(
        "Is `squared_error` a sum over the leaf's rows, or a mean?",
        "A leaf's Q is its number of rows times its mean squared error. The leaves' Qs can then be added.",
    )
    products = ", ".join(f"{n} × {num(error)}" for n, error in leaves)
    ask.solution(
        f"`squared_error` is Q divided by `samples`, so multiply to get each Q back: {products}. "
        f"The total is {added(qs)} = {final(total)}."
    )


def total_impurity(y: np.ndarray, leaf: np.ndarray) -> float:
    return sum(sum_of_squares(y[leaf == number]) for number in np.unique(leaf))


@exercise("The total impurity of a tree", minutes=10)
def write_total_impurity(ask: Ask) -> None:
    ask.question(
        "Write `total_impurity(y, leaf)`. Both arguments are NumPy arrays with one item for each row: `y[i]` is the "
        "response of row `i`, and `leaf[i]` is the number of the leaf that it lands in. Return the tree's RSS: the "
        "sum of the leaves' Qs, where $Q$ is the within-node sum of squares.",
        "There may be one leaf or many, and a leaf may hold a single row. The rows come in any order, and "
        "the leaf numbers may have gaps, such as 2, 5 and 9.",
    )
    step = "Take each distinct leaf number once, pick out its responses, and centre them on their own mean."
    function = ask.function("total_impurity", total_impurity, step)
    function.example("two leaves", y=np.array([1.0, 3, 4, 4, 7, 9]), leaf=np.array([0, 0, 1, 1, 1, 1]))
    function.example("a tree with one leaf", y=np.array([2.0, 3, 4, 11]), leaf=np.array([0, 0, 0, 0]))
    function.example("mixed rows and a leaf of one row", y=np.array([1.0, 20, 7]), leaf=np.array([0, 1, 0]))
    function.example("leaf numbers with gaps", y=np.array([1.0, 7, 10, 20]), leaf=np.array([2, 2, 5, 5]))

    random, size = ask.random, ask.random.randint(3, 6)

    def hidden(kind: str, leaf: list[int] | np.ndarray) -> None:
        function.hidden(kind, y=uniform(random, len(leaf)), leaf=np.array(leaf))

    hidden("two leaves of unequal size", [0] * size + [1] * (size + random.randint(1, 5)))
    hidden("a tree with one leaf", [0] * (size + 2))
    hidden("leaves that hold one row", [0, *[1] * size, 2])
    hidden("leaves that hold one row", [0])
    hidden("many leaves, with their rows mixed up", [*range(12), *shuffled(random, np.arange(30) % 12)])
    hidden("leaf numbers with gaps", sorted(random.sample(range(20, 90, 2), 3) * size))
    by_turns = np.arange(7) % 2
    for y in rescaled(uniform(random, 7)).values():
        function.hidden("negative, tiny or huge responses", y=y, leaf=by_turns)
    function.hidden("repeated responses", y=np.repeat(uniform(random, 2), [5, 2]), leaf=by_turns)
    function.hidden("repeated responses", y=np.array([0, 3, 0, 3, 0, 3, 1]) + size, leaf=by_turns)
    function.hidden("a perfect fit", y=uniform(random, 2)[by_turns], leaf=by_turns)

    @function.mistake(
        "parent_mean_centre", "Your function centres every leaf on the mean of all the rows. Use the leaf's own mean."
    )
    def centres_on_the_parent(y: np.ndarray, leaf: np.ndarray) -> float:
        return sum(np.sum((y[leaf == number] - np.mean(y)) ** 2) for number in np.unique(leaf))

    @function.mistake("unweighted_average", "Your function averages the leaves' Qs. Add them.")
    def averages_the_leaves(y: np.ndarray, leaf: np.ndarray) -> float:
        return float(np.mean([sum_of_squares(y[leaf == number]) for number in np.unique(leaf)]))

    @function.mistake(
        "size_weighted_average", "Your function weights each Q by size. Q already counts every row, so use no weights."
    )
    def weights_by_size(y: np.ndarray, leaf: np.ndarray) -> float:
        return sum(np.mean(leaf == number) * sum_of_squares(y[leaf == number]) for number in np.unique(leaf))

    @function.mistake(
        "size_times_Q", "Your function counts a leaf's Q once for each of its rows. Visit each leaf once."
    )
    def visits_a_leaf_for_each_row(y: np.ndarray, leaf: np.ndarray) -> float:
        return sum(sum_of_squares(y[leaf == number]) for number in leaf)

    @function.mistake(
        "leaves_from_zero",
        "Your function expects the leaves to be numbered 0, 1, 2 and so on. Use the numbers in `leaf`.",
    )
    def counts_leaves_from_zero(y: np.ndarray, leaf: np.ndarray) -> float:
        return sum(sum_of_squares(y[leaf == number]) for number in range(len(np.unique(leaf))))

    ask.hints(
        "`np.unique(leaf)` lists each leaf number once, whatever the numbers are.",
        "`y[leaf == 5]` picks out the responses in leaf 5. Find the Q of each such group, and keep a running total.",
    )
    ask.solution(
        "Loop over the distinct leaf numbers. For each, a mask picks out the leaf's responses wherever they are in "
        "the array. Centre those on their own mean, and add their squared deviations to the total."
    )
