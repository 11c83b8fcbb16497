"""The squared error of a leaf that predicts something other than its mean."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, final


def _draw_constant(random: Random) -> Data:
    centre, gap = random.randint(8, 20), random.choice([-5, -4, -3, -2, 2, 3, 4, 5])
    return {"n": random.randint(4, 12), "mean": centre, "q": 2 * random.randint(6, 40), "c": centre + gap}


@exercise("The price of missing the mean", id="other_constant", minutes=2, data={"n": 8, "mean": 12, "q": 30, "c": 15})
@exercise("Predicting something other than the mean", id="own_constant", minutes=2, draw=_draw_constant)
def error_of_a_constant(ask: Ask, n: int, mean: int, q: int, c: int) -> None:
    gap = abs(mean - c)
    extra = n * gap**2
    ask.question(
        f"A leaf holds {n} rows. Their mean is {mean}, and their impurity (within-node sum of squares) is "
        f"$Q = {q}$. "
        f"Someone sets the leaf to predict {c} for every row. Find its total squared error (`{ask.id}_error`)."
    )
    step = "The error has two pieces: the node's own Q, and a cost, for every row, of missing the mean."
    error = ask.number(f"{ask.id}_error", q + extra, step, "the total squared error")
    error.mistake("penalty_without_n", q + gap**2, "You added the squared gap once. Add it once for every row.")
    error.mistake(
        "penalty_only",
        extra,
        "You gave only the extra cost of missing the mean. Add the spread around the mean.",
    )
    error.mistake(
        "penalty_unsquared", q + n * gap, "You did not square the gap between the mean and the prediction. Square it."
    )
    error.mistake("ignores_constant", q, "You gave the error of predicting the mean. Add the cost of missing the mean.")
    error.mistake(
        "penalty_subtracted",
        q - extra,
        "You subtracted the cost of missing the mean. No constant does better than the mean, so add it.",
    )
    ask.hints(
        "You do not need the rows. The error of any constant is the error of the mean, plus something for missing it.",
        r"Use $\sum (y_i - c)^2 = Q + n(\bar y - c)^2$.",
    )
    ask.solution(
        rf"For any constant $c$, the squared error is $Q + n(\bar y - c)^2$. The prediction misses the mean by {gap}, "
        f"and each of the {n} rows pays the square of that: {n} × {gap}² = {extra}.",
        f"The squared error is {q} + {extra} = {final(q + extra)}.",
    )
