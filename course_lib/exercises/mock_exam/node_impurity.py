"""Questions on lesson 2: a node's sum of squares."""

from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num
from course_lib.exercises.common_mistakes import shortcut_mistakes, sum_of_squares_mistakes
from course_lib.exercises.mock_exam.kinds import (
    Drawn,
    Point,
    exam_question,
    in_every_node,
    only,
    slip,
    statements_question,
)
from course_lib.reference.impurity import (
    mean,
    squared_error,
    sum_of_squares,
    sum_of_squares_from_totals,
)


def _draw_two_nodes(random: Random) -> Drawn:
    left, right = random.choices(range(1, 13), k=3), random.choices(range(6, 21), k=4)
    return None if sum(left) % 3 or sum(right) % 4 else {"left": sorted(left), "right": sorted(right)}


def _total_q(g: Given) -> float:
    return sum_of_squares(g.left) + sum_of_squares(g.right)


TWO_NODES = exam_question(
    2,
    lesson=2,
    draw=_draw_two_nodes,
    decimals=0,
    question=lambda g: (
        f"A regression tree has two leaves. One holds claims of {listed(g.left)}, and the other holds "
        f"claims of {listed(g.right)}.\n\nCalculate the tree's total within-node sum of squares."
    ),
    answer=_total_q,
    mistakes=[
        slip(
            "parent_mean",
            "centring both leaves on the mean of all the claims",
            lambda g: sum_of_squares(g.left + g.right),
        ),
        slip("average_of_nodes", "averaging the leaves' sums of squares", lambda g: _total_q(g) / 2),
        slip(
            "size_weighted",
            "multiplying each leaf's Q by its size, which Q already counts",
            lambda g: sum(len(y) * sum_of_squares(y) for y in (g.left, g.right)),
        ),
        slip(
            "between_nodes",
            "finding what the split removed, not what it left",
            lambda g: sum_of_squares(g.left + g.right) - _total_q(g),
        ),
        slip("one_leaf", "counting the larger leaf alone", lambda g: sum_of_squares(g.right)),
        slip(
            "first_mean_twice",
            "using the first leaf's mean for both",
            lambda g: squared_error(g.left + g.right, mean(g.left)),
        ),
        *in_every_node(
            only(
                sum_of_squares_mistakes(lambda g: g.node),
                "divide_by_n",
                "divide_by_n_minus_1",
                "absolute_deviations",
                "median_centre",
                "uncentred_squares",
            ),
            lambda g: (g.left, g.right),
        ),
    ],
    hints=["Each leaf has its own mean.", "Square each claim's deviation from its own leaf's mean, and add all seven."],
    solution=lambda g: (
        "".join(
            f"The leaf {listed(y)} has mean {num(mean(y))} and deviations {listed(v - mean(y) for v in y)}, so "
            f"$Q = {num(sum_of_squares(y))}$. "
            for y in (g.left, g.right)
        )
        + f"The total is {num(_total_q(g))}."
    ),
)


def _draw_late_claim(random: Random) -> Drawn:
    claims = random.choices(range(1, 16), k=random.randint(5, 9))
    return {"n": len(claims), "total": sum(claims), "squares": sum(y**2 for y in claims), "late": random.randint(2, 20)}


def _with_late(g: Given) -> tuple[int, float, float]:
    return g.n + 1, g.total + g.late, g.squares + g.late**2


def _early_q(g: Given) -> float:
    return sum_of_squares_from_totals(g.n, g.total, g.squares)


def _late_solution(g: Given) -> str:
    n, total, squares = _with_late(g)
    return (
        f"The node now has {n} claims, with sum {total} and sum of squares {squares}. So "
        f"$Q = {squares} - {total}^2/{n} = {sum_of_squares_from_totals(n, total, squares):.2f}$."
    )


LATE_CLAIM = exam_question(
    15,
    lesson=2,
    draw=_draw_late_claim,
    decimals=1,
    question=lambda g: (
        f"A node holds {g.n} claims, with $\\sum y = {g.total}$ and $\\sum y^2 = {g.squares}$. A late "
        f"claim of {g.late} is then added to it.\n\nCalculate the node's new sum of squared deviations, $Q$."
    ),
    answer=lambda g: sum_of_squares_from_totals(*_with_late(g)),
    mistakes=[
        slip(
            "old_mean",
            "keeping the old mean after the claim is added",
            lambda g: _early_q(g) + (g.late - g.total / g.n) ** 2,
        ),
        slip("late_claim_ignored", "leaving the late claim out", _early_q),
        slip(
            "old_total",
            "updating the count and the squares, but not the sum",
            lambda g: sum_of_squares_from_totals(g.n + 1, g.total, g.squares + g.late**2),
        ),
        slip("raw_square_added", "adding the late claim's raw square to the old Q", lambda g: _early_q(g) + g.late**2),
        *only(
            shortcut_mistakes(_with_late),
            "divide_by_n",
            "divide_by_n_minus_1",
            "square_root",
            "shortcut_mean_squared_once",
            "uncentred_squares",
        ),
    ],
    hints=["The late claim changes all three summaries.", "Update them, then use $Q = \\sum y^2 - (\\sum y)^2/n$."],
    solution=_late_solution,
)


STATEMENTS = statements_question(
    26,
    lesson=2,
    about="$Q$, a node's sum of squared deviations from its mean",
    hint="Try each statement on a node that holds 1 and 3.",
    points=[
        Point(
            "units",
            "the units of Q",
            true="Multiplying every response by 10 multiplies $Q$ by 100.",
            false="Multiplying every response by 10 multiplies $Q$ by 10.",
            why="Each deviation becomes 10 times as large, so each square becomes 100 times as large.",
        ),
        Point(
            "shift",
            "adding a constant to the responses",
            true="Adding 5 to every response leaves $Q$ as it was.",
            false="Adding 5 to every response raises $Q$ by 25 a row.",
            why="The mean rises by 5 too, so no deviation changes.",
        ),
        Point(
            "size",
            "how Q depends on a node's size",
            true="Entering every row of an impure node twice doubles its $Q$.",
            false="Entering every row of an impure node twice does not alter its $Q$.",
            why="The mean stays, and every squared deviation is counted twice. $Q$ is a sum, not an average.",
        ),
        Point(
            "aggregate",
            "how leaves combine",
            true="A tree's total squared training error is the plain sum of its leaves' values of $Q$.",
            false="A tree's total squared training error is the size-weighted sum of its leaves' values of $Q$.",
            why="$Q$ already counts each row once, so the leaves' values are simply added.",
        ),
        Point(
            "summaries",
            "which summaries are possible",
            true="Four responses can have a sum of 20 and a sum of squares of 104.",
            false="Four responses can have a sum of 20 and a sum of squares of 96.",
            why="$Q$ is the sum of squares minus $20^2/4 = 100$, and cannot be negative. So 104 is possible (4, "
            "4, 6, 6) and 96 is not.",
        ),
    ],
)

QUESTIONS = [TWO_NODES, LATE_CLAIM, STATEMENTS]
