"""The mean and Q of one node, from its rows."""

import statistics
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from course_lib.answers import Choice, ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num, table
from course_lib.exercises.node_impurity.summaries import SHORTCUT_STEP, shortcut_working, totals_of
from course_lib.exercises.recurring.inputs import responses, uniform
from course_lib.exercises.recurring.means import mean_mistakes
from course_lib.exercises.recurring.sums_of_squares import shortcut_mistakes, sum_of_squares_mistakes
from course_lib.reference.impurity import mean, sum_of_squares, sum_of_squares_from_totals

REACH = 6  # the largest deviation, so that the squares stay easy
Q_STEP = "The deviations from this node's mean should add to zero. Square each of them, add, and stop there."
RAW_SQUARES_STEP = "Square each listed response as it stands, with no centring, and add."
NODE_HINTS = [
    "Find the mean first, and keep it exact. Everything else is measured from it.",
    "Subtract the mean from each response. If these deviations do not add to zero, look at the mean again.",
    "Square each deviation and add the squares. There is no division at the end.",
]


def added(values: Iterable[float]) -> str:
    return " + ".join(map(num, values))


def direct_working(y: Sequence[float], label: str = "The mean") -> str:
    centre = mean(y)
    deviations = [value - centre for value in y]
    squares = [deviation**2 for deviation in deviations]
    return (
        f"{label} is ({added(y)}) / {len(y)} = {final(centre)}."
        + table({"Response": y, "Deviation": deviations, "Square": squares}, sideways=True)
        + f"The deviations add to zero, as they must. Q = {added(squares)} = {final(sum(squares))}."
    )


def raw_squares_working(y: Sequence[int]) -> str:
    squares = [value**2 for value in y]
    return f"{added(squares)} = {final(sum(squares))}"


def raw_squares_mistakes(y: Sequence[int]) -> Mistakes:
    total, q = sum(y), sum_of_squares(y)
    return [
        ("square_of_total", total**2, "You added first and then squared. Square each response, then add."),
        ("centred_instead", q, "You squared the deviations. Here, square the responses themselves."),
        ("correction_term", total**2 / len(y), "You gave the squared total over n. Square each response, then add."),
        ("doubles_not_squares", 2 * total, "You doubled each response. Square it instead, with `y**2` in Python."),
    ]


def lopsided(random: Random, size: int, centre: int) -> list[int]:
    """Positive whole numbers whose mean is `centre`, and whose median and midrange are not."""
    lowest, highest = max(1, centre - REACH), centre + REACH
    while True:
        y = [random.randint(lowest, highest) for _ in range(size - 1)]
        y = sorted([*y, size * centre - sum(y)])
        if lowest <= y[0] and y[-1] <= highest and statistics.median(y) != centre and y[0] + y[-1] != 2 * centre:
            return y


@exercise("From deviations to Q", minutes=3, data={"y": [1, 6, 7, 10]})
def first_q(ask: Ask, y: list[int]) -> None:
    centre, median = mean(y), statistics.median(y)
    deviations, from_median = [value - centre for value in y], [value - median for value in y]
    flipped, distances, squares = np.negative(deviations), np.abs(deviations), np.square(deviations)
    ask.question(
        f"A leaf holds repairs that took {listed(y)} days. List their deviations from the leaf's mean, "
        "in that order and with their signs (`first_deviations`). Then find the leaf's impurity $Q$, the "
        "within-node sum of squares (`first_q`)."
    )
    step = "Each deviation is the response minus the mean, and together they add to zero."
    note = "a list of four numbers, in square brackets"
    answer = ask.answer("first_deviations", ListOf(Number()), deviations, step, note)
    answer.mistake("signs_reversed", flipped, "You took each response from the mean. Take the mean from each response.")
    answer.mistake(
        "signs_dropped", distances, "You dropped the signs. Give a response below the mean a negative deviation."
    )
    answer.mistake("already_squared", squares, "You squared the deviations. Give them as they are before squaring.")
    answer.mistake("median_centre", from_median, "You measured from the median. Measure from the mean.")
    q = ask.number("first_q", sum(squares), Q_STEP, "the impurity Q")
    q.follows("np.sum(deviations**2)", deviations=answer)
    q.mistakes(sum_of_squares_mistakes(y))
    ask.hints(*NODE_HINTS)
    ask.solution(direct_working(y), f"The deviations are {final(deviations)} days, and Q is in squared days.")


@exercise("What a Q of zero tells you", minutes=1)
def zero_q(ask: Ask) -> None:
    zeros = "Every response in the leaf is zero"
    balanced = "The responses lie symmetrically on both sides of the mean, so their deviations cancel"
    equal = "All the responses in the leaf are equal"
    perfect = "The leaf will predict new rows without error"
    ask.question(
        "A leaf of 40 training rows has a within-node sum of squares of $Q = 0$. Which of these **must** be true? "
        "Set `zero_q` to its letter."
    )
    step = "What must each of 40 squares be, if they add to zero?"
    choice = ask.answer("zero_q", Choice([zeros, balanced, equal, perfect]), equal, step)
    choice.mistake(
        "deviations_cancel",
        balanced,
        "You let the deviations cancel, as they do in every leaf. Ask whether their squares can cancel.",
    )
    choice.mistake(
        "zero_responses", zeros, "You squared the responses themselves. Square their deviations from the mean."
    )
    choice.mistake(
        "training_equals_test",
        perfect,
        "You drew a conclusion about new rows. Q uses only training rows, so ask what it says of those.",
    )
    ask.hints(
        "Q is a sum of squares. Can one square make up for another?",
        "Work out what a single deviation must be, and then what that says about its response.",
    )
    ask.solution(
        "No square is negative, so 40 squares add to zero only if each is zero. Every response then equals the mean. "
        f"{final(equal)}. Their shared value need not be zero, and a new row is free to differ from it."
    )


@exercise("The shortcut", minutes=4, data={"y": [1, 2, 6, 9]})
def shortcut(ask: Ask, y: list[int]) -> None:
    n, total, squares = totals_of(y)
    ask.question(
        rf"A node holds {listed(y)}. Find $\sum y^2$ (`shortcut_squares`), and use the shortcut "
        r"$Q = \sum y^2 - (\sum y)^2 / n$ to find its within-node sum of squares (`shortcut_q`). Check it by adding "
        "the squared deviations from the mean, and see which of the two methods you prefer here."
    )
    raw = ask.number("shortcut_squares", squares, RAW_SQUARES_STEP, "the sum of the list's raw squares")
    raw.mistakes(raw_squares_mistakes(y))
    q = ask.number("shortcut_q", sum_of_squares_from_totals(n, total, squares), SHORTCUT_STEP, "the impurity Q")
    q.follows("squares - total**2 / n", squares=raw, total=total, n=n)
    q.mistakes(shortcut_mistakes(n, total, squares))
    ask.hints(
        "You need three totals: how many responses, their sum, and the sum of their squares.",
        r"$\sum y^2$ squares first and then adds. $(\sum y)^2$ adds first and then squares. Only that one is divided.",
    )
    ask.solution(
        f"The raw squares add to {raw_squares_working(y)}, and the responses to {total}. "
        f"So Q = {shortcut_working(n, total, squares)}.",
        f"Now the check. {direct_working(y)}",
    )


def _ask_for_mean_and_q(ask: Ask, y: list[int]) -> None:
    step = "Add the node's responses, and divide by how many there are."
    centre = ask.number(f"{ask.id}_mean", mean(y), step, "the mean")
    centre.mistakes(mean_mistakes(y))
    q = ask.number(f"{ask.id}_q", sum_of_squares(y), Q_STEP, "the impurity Q")
    q.follows("np.sum((y - centre) ** 2)", y=y, centre=centre)
    q.mistakes(sum_of_squares_mistakes(y))
    ask.solution(direct_working(y), f"The shortcut agrees: {shortcut_working(*totals_of(y))}.")


@exercise("Question 1: one node", minutes=4, data={"y": [3, 5, 8]})
def check1(ask: Ask, y: list[int]) -> None:
    ask.question(
        f"A terminal node holds the responses {listed(y)}. Find its mean (`check1_mean`) and its impurity $Q$, "
        "the within-node sum of squares (`check1_q`). Give fractions, or four significant digits."
    )
    _ask_for_mean_and_q(ask, y)
    ask.hints(
        "The mean is not a whole number. Keep it as a fraction, because a rounded mean spoils what follows.",
        "Write each deviation in thirds, square, and add. Or use the shortcut, which needs a fraction only once.",
    )


def _draw_node(random: Random) -> Data | None:
    """A response is repeated, so that counting it only once shows."""
    y = lopsided(random, random.choice([5, 6]), random.randint(5, 16))
    return {"y": y} if len(set(y)) < len(y) else None


@exercise("The mean and impurity of a node", minutes=3, draw=_draw_node)
def own_node(ask: Ask, y: list[int]) -> None:
    ask.question(
        f"A terminal node holds the responses {listed(y)}. Find its mean (`own_node_mean`) and its impurity "
        "$Q$, the within-node sum of squares (`own_node_q`)."
    )
    _ask_for_mean_and_q(ask, y)
    ask.hints(*NODE_HINTS)


@exercise("The impurity of a node", minutes=5)
def write_node_impurity(ask: Ask) -> None:
    ask.question(
        "Write `node_impurity(y)`. Its argument is a NumPy array of one or more responses, which may be negative or "
        "repeated. Return the node's impurity $Q$, the within-node sum of squares. It must stay accurate when the "
        "responses are huge and close together, so choose your method with care."
    )
    step = "Follow the direct method in its order: mean, deviations, squares, sum."
    function = ask.function("node_impurity", sum_of_squares, step, returns=Value(tolerance=1e-5))
    function.example("two rows", y=np.array([1.0, 7.0]))
    function.example("the four repairs", y=np.array([2.0, 3.0, 4.0, 11.0]))
    function.example("a node with one row", y=np.array([9.0]))
    function.example("huge responses that lie close together", y=1e9 + np.array([7.0, 8.0, 9.0]))
    random = ask.random
    for kind, y in responses(random).items():
        function.hidden(kind, y=y)
    function.hidden("ordinary values", y=np.array([1, *random.sample(range(3, 60, 3), 5)]))  # the mean is not whole
    for offset in (2e9, -3e9):
        function.hidden("huge responses that lie close together", y=offset + uniform(random, random.randint(4, 9)))

    @function.mistake("divide_by_n", "Your function takes the mean of the squared deviations. Take their sum.")
    def mean_squared_error(y: np.ndarray) -> float:
        return float(np.mean((y - np.mean(y)) ** 2))

    @function.mistake(
        "shortcut_in_floating_point",
        "Your function uses the shortcut, which fails in floating point. Subtract the mean before you square.",
    )
    def by_the_shortcut(y: np.ndarray) -> float:
        return float(np.sum(y**2) - np.sum(y) ** 2 / len(y))

    @function.mistake("squares_the_sum", "Your function adds the deviations and then squares. Square first.")
    def squares_after_adding(y: np.ndarray) -> float:
        return float(np.sum(y - np.mean(y)) ** 2)

    @function.mistake("absolute_deviations", "Your function adds the distances from the mean. Square each one first.")
    def adds_distances(y: np.ndarray) -> float:
        return float(np.sum(np.abs(y - np.mean(y))))

    @function.mistake(
        "uncentred_squares", "Your function squares the responses as they stand. Subtract their mean first."
    )
    def never_centres(y: np.ndarray) -> float:
        return float(np.sum(y**2))

    ask.hints(
        "Of the two methods, only one survived the responses near a billion.",
        "Subtracting one number from an array subtracts it from every item, and `** 2` squares every item.",
    )
    ask.solution(
        "Use the direct method: subtract the mean, square, and add. Centring first turns huge responses into small "
        "deviations before anything is squared, so the digits that matter survive. A node of one row needs no "
        "special care, since its only deviation is zero."
    )
