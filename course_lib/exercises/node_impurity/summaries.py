"""A node's mean and Q from three totals, without its rows."""

from collections.abc import Sequence
from random import Random

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, num
from course_lib.exercises.recurring.sums_of_squares import shortcut_mistakes
from course_lib.reference.impurity import sum_of_squares_from_totals

SHORTCUT_STEP = "Square the sum, divide that by n, and take the result from the sum of the raw squares."
WHAT_Q_IS = "Here $Q$ is a node's impurity: its within-node sum of squares."

Totals = tuple[int, int, int]  # n, the sum, the sum of raw squares


def totals_of(y: Sequence[int]) -> Totals:
    return len(y), sum(y), sum(value**2 for value in y)


def summaries_of(y: Sequence[int]) -> Data:
    n, total, squares = totals_of(y)
    return {"n": n, "total": total, "total_of_squares": squares}


def described(n: int, total: int, squares: int) -> str:
    return rf"$n = {n}$, $\sum y = {total}$ and $\sum y^2 = {squares}$"


def shortcut_working(n: int, total: int, squares: int) -> str:
    q = sum_of_squares_from_totals(n, total, squares)
    return f"{squares} − {total}² / {n} = {squares} − {num(total**2 / n)} = {final(q)}"


def _draw_totals(random: Random) -> Data:
    return summaries_of([random.randint(1, 9) for _ in range(random.choice([4, 5, 10]))])


@exercise("Question 3: from summaries", id="check3", minutes=2, data={"n": 4, "total": 20, "total_of_squares": 114})
@exercise("Impurity from three totals", id="own_totals", minutes=3, draw=_draw_totals)
def from_three_totals(ask: Ask, n: int, total: int, total_of_squares: int) -> None:
    totals, centre = (n, total, total_of_squares), total / n
    ask.question(
        f"All that you know of a node's responses $y$ is that {described(*totals)}. "
        f"Find its mean (`{ask.id}_mean`) and its impurity $Q$, the within-node sum of squares (`{ask.id}_q`)."
    )
    mean = ask.number(f"{ask.id}_mean", centre, "The mean needs only two of the three summaries.", "the mean")
    mean.mistake("total_not_mean", total, "You gave the total of the responses. Divide it by the number of rows.")
    mean.mistake("mean_over_n_minus_1", total / (n - 1), "You divided the total by n - 1. For a mean, divide by n.")
    mean.mistake(
        "mean_of_squares", total_of_squares / n, "You took the mean of the squares. Use the sum of the responses."
    )
    mean.mistake(
        "squares_over_total",
        total_of_squares / total,
        "You divided one sum by the other. Divide the sum of the responses by n.",
    )
    q = ask.number(f"{ask.id}_q", sum_of_squares_from_totals(*totals), SHORTCUT_STEP, "the impurity Q")
    q.follows("squares - n * centre**2", squares=total_of_squares, n=n, centre=mean)
    q.mistakes(shortcut_mistakes(*totals))
    ask.hints(
        "You cannot find the deviations without the rows, so use the shortcut.",
        r"The mean is $\sum y / n$, and $Q = \sum y^2 - (\sum y)^2 / n$. Only the second term is divided by $n$.",
    )
    ask.solution(
        f"The mean is {total} / {n} = {final(centre)}.",
        f"By the shortcut, Q = {shortcut_working(*totals)}. "
        "It is not negative, so the summaries are possible. It is already a sum, so nothing more is divided.",
    )


def q_from_totals(n: int, total: int, total_of_squares: int) -> float | None:
    q = sum_of_squares_from_totals(n, total, total_of_squares)
    return q if q >= 0 else None


@exercise("The shortcut, with an audit", minutes=6)
def write_q_from_totals(ask: Ask) -> None:
    ask.question(
        r"Write `q_from_totals(n, total, total_of_squares)`. The arguments are a node's $n$, $\sum y$ and $\sum y^2$. "
        "All three are whole numbers below a billion in size, `n` is at least 2, and the responses behind them may "
        "be any real numbers. Return the within-node sum of squares $Q$, or `None` if no data could have these "
        "summaries."
    )
    step = "Work out the shortcut first, and then ask whether Q can take that value."
    function = ask.function("q_from_totals", q_from_totals, step, returns=Value("a number, or `None`"))
    function.example("possible summaries", n=5, total=35, total_of_squares=265)
    function.example("impossible summaries", n=5, total=35, total_of_squares=240)
    function.example("responses that are all equal", n=5, total=35, total_of_squares=245)
    function.example("a mean that is not a whole number", n=2, total=3, total_of_squares=5)
    random = ask.random
    size, centre, gap = random.randint(6, 15), random.randint(10, 30), random.randint(2, 9)
    equal = [centre] * size
    function.hidden("a whole-number mean", **summaries_of([centre - gap, centre + gap, *equal]))
    function.hidden("a whole-number mean", **summaries_of([-gap, gap]))
    function.hidden("a mean that is not a whole number", **summaries_of([centre - gap, centre + gap + 1, *equal]))
    function.hidden("a negative sum", **summaries_of(random.sample(range(-40, 3), 2 * size)))
    function.hidden("large responses", **summaries_of([1, 9000, *random.sample(range(1000, 5000), size)]))
    for value in (centre, -gap, 0):
        function.hidden("responses that are all equal", **summaries_of([value] * size))
    for total in (size * centre, -size * centre):
        function.hidden("impossible summaries", n=size, total=total, total_of_squares=size * centre**2 - gap)
    root = random.randint(32, 40)
    n = root**2 + 1  # so that these two have a Q of 1 / n and -1 / n
    function.hidden("a Q very near zero", n=n, total=n + root, total_of_squares=n + 2 * root + 1)
    function.hidden("a Q very near zero", n=n, total=n + 1, total_of_squares=n + 2)

    @function.mistake(
        "never_refuses", "Your function returns a negative Q, which no data can have. Return `None` then."
    )
    def never_refuses(n: int, total: int, total_of_squares: int) -> float | None:
        return total_of_squares - total**2 / n

    @function.mistake("refuses_zero", "Your function refuses a Q of zero. Equal responses have that Q, so allow it.")
    def refuses_zero(n: int, total: int, total_of_squares: int) -> float | None:
        q = total_of_squares - total**2 / n
        return q if q > 0 else None

    @function.mistake(
        "shortcut_mean_squared_once", "You subtracted the squared mean once. Subtract it once for every row."
    )
    def squared_mean_once(n: int, total: int, total_of_squares: int) -> float | None:
        q = total_of_squares - (total / n) ** 2
        return q if q >= 0 else None

    @function.mistake("shortcut_floor_division", "Your function drops the remainder, as `//` does. Divide with `/`.")
    def drops_the_remainder(n: int, total: int, total_of_squares: int) -> float | None:
        q = total_of_squares - total**2 // n
        return q if q >= 0 else None

    ask.hints(
        "Start with the shortcut, and keep its result in a variable.",
        "Which results are impossible for a sum of squares? Think carefully about the borderline.",
    )
    ask.solution(
        "Apply the shortcut, and refuse the summaries only if the result is negative. Zero is possible: it is what "
        "a node of equal responses has."
    )
