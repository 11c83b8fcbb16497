"""Questions on lesson 2: a node's sum of squares."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.exercises.recurring.sums_of_squares import shortcut_mistakes
from course_lib.exercises.recurring.total_impurity import node_of, total_mistakes
from course_lib.reference.impurity import squared_error, sum_of_squares_from_totals

LESSON = "02-node-impurity"
STEP = "Lesson 2 teaches this."


def _draw_two_leaves(random: Random) -> Data | None:
    left, right = random.choices(range(1, 13), k=3), random.choices(range(6, 21), k=4)
    return None if sum(left) % 3 or sum(right) % 4 else {"left": sorted(left), "right": sorted(right)}


@exercise("Question 2", id="e02", minutes=4, draw=_draw_two_leaves, options=True, decimals=0)
def total_of_two_leaves(ask: Ask, left: list[int], right: list[int]) -> None:
    first, second = leaves = [node_of(left), node_of(right)]
    total, on_first_mean = first.q + second.q, squared_error(left + right, first.mean)
    ask.question(
        f"A regression tree has two leaves. One holds claims of {listed(left)}, and the other holds "
        f"claims of {listed(right)}.",
        "Calculate the tree's residual sum of squares (RSS), which is its total within-node sum of squares.",
    )
    answer, usual = ask.number(ask.id, total, STEP), total_mistakes(leaves)
    answer.mistakes(usual, only=["parent_mean_centre", "unweighted_average", "size_times_Q", "reduction_not_remainder"])
    answer.mistake("one_leaf", second.q, "You counted only the leaf with more claims. Add the other leaf's Q.")
    answer.mistake(
        "first_mean_twice",
        on_first_mean,
        "You used the first leaf's mean for both leaves. Centre each leaf on its own mean.",
    )
    answer.mistakes(
        usual, only=["divide_by_n", "divide_by_n_minus_1", "absolute_deviations", "median_centre", "uncentred_squares"]
    )
    rows = left + right
    offer_between(answer, 0, len(rows) * (max(rows) - min(rows)) ** 2 / 4)
    ask.revise("The total impurity of a tree", lesson=LESSON, section=3, practice="own_split")
    ask.hints(
        "Each leaf has its own mean.", "Square each claim's deviation from its own leaf's mean, and add all seven."
    )
    each_leaf = " ".join(
        f"The leaf {listed(leaf.rows)} has mean {num(leaf.mean)} and deviations "
        f"{listed(claim - leaf.mean for claim in leaf.rows)}, so $Q = {num(leaf.q)}$."
        for leaf in leaves
    )
    ask.solution(f"{each_leaf} The total is {num(total)}.")


def _draw_late_claim(random: Random) -> Data:
    claims = random.choices(range(1, 16), k=random.randint(5, 9))
    return {"n": len(claims), "total": sum(claims), "squares": sum(y**2 for y in claims), "late": random.randint(2, 20)}


@exercise("Question 15", id="e15", minutes=4, draw=_draw_late_claim, options=True, decimals=1)
def late_claim(ask: Ask, n: int, total: int, squares: int, late: int) -> None:
    new_n, new_total, new_squares = n + 1, total + late, squares + late**2
    old_q = sum_of_squares_from_totals(n, total, squares)
    new_q = sum_of_squares_from_totals(new_n, new_total, new_squares)
    on_old_mean = old_q + (late - total / n) ** 2
    on_old_total = sum_of_squares_from_totals(new_n, total, new_squares)
    ask.question(
        rf"A node holds {n} claims, with $\sum y = {total}$ and $\sum y^2 = {squares}$. A late claim of {late} is "
        "then added to it.",
        "Calculate the node's new sum of squared deviations, $Q$.",
    )
    q = ask.number(ask.id, new_q, STEP)
    q.mistake(
        "old_mean", on_old_mean, "You kept the old mean. The late claim moves it, so update the sum and the count."
    )
    q.mistake("late_claim_ignored", old_q, "You left the late claim out. Add it to all three summaries first.")
    q.mistake("old_total", on_old_total, "You updated the count and the squares, but not the sum. Update all three.")
    q.mistake(
        "raw_square_added",
        old_q + late**2,
        "You added the late claim's square to the old Q. Update the three summaries, then find Q.",
    )
    q.mistakes(
        shortcut_mistakes(new_n, new_total, new_squares),
        only=["divide_by_n", "divide_by_n_minus_1", "square_root", "shortcut_mean_squared_once", "uncentred_squares"],
    )
    offer_between(q, 0, new_squares)
    ask.revise("Impurity from three totals", lesson=LESSON, section=4, practice="own_totals")
    ask.hints("The late claim changes all three summaries.", r"Update them, then use $Q = \sum y^2 - (\sum y)^2/n$.")
    ask.solution(
        f"The node now has {new_n} claims, with sum {new_total} and sum of squares {new_squares}. So "
        f"$Q = {new_squares} - {new_total}^2/{new_n} = {new_q:.2f}$."
    )


POINTS = [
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
    Point(
        "split_rss",
        "what a split does to the RSS",
        true="Splitting a node never raises the residual sum of squares (RSS) on the training rows.",
        false="Splitting a node can raise the residual sum of squares (RSS) on the training rows.",
        why="The RSS is $Q$ summed over the leaves. Each child's own mean fits it no worse than its parent's did.",
    ),
]


@exercise("Question 26", id="e26", minutes=3, draw=three_of(POINTS), options=True)
def statements_about_q(ask: Ask, statements: list[str]) -> None:
    about = "$Q$, a node's sum of squared deviations from its mean"
    ask.revise("What changes a node's impurity", lesson=LESSON, section=5, practice="own_units")
    which_statements(ask, statements, POINTS, about, STEP, hint="Try each statement on a node that holds 1 and 3.")
