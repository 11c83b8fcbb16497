"""How much one cut lowers Q."""

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise, final, listed, num, table
from course_lib.exercises.choosing_splits.working import fall_steps, q_steps
from course_lib.exercises.recurring.scoring_splits import (
    FALL_PER_ROW,
    WHAT_IS_LEFT,
    WHAT_Q_IS,
    Cut,
    children_at,
    cut_between,
    fall_mistakes,
)
from course_lib.reference.impurity import sum_of_squares


@exercise("Score one cut", minutes=5, data={"x": [6, 2, 9, 4, 7], "y": [7, 2, 16, 3, 12], "t": 6})
def one_cut(ask: Ask, x: list[int], y: list[int], t: int) -> None:
    left, right = children_at(x, y, t)
    parent_q, left_q, right_q = map(sum_of_squares, (y, left, right))
    total_q, cut = left_q + right_q, cut_between(left, right)
    strict_q = sum(map(sum_of_squares, children_at(x, y, t - 0.5)))
    weighted_q = (len(left) * left_q + len(right) * right_q) / len(y)
    q_of_x = sum(map(sum_of_squares, children_at(x, x, t)))
    ask.question(
        "Five deliveries travelled `x` kilometres and took `y` minutes."
        + table({"x": x, "y": y}, sideways=True)
        + f"For the test `x <= {t}`, find the score `one_cut_score` (the total Q of the two children) and the "
        "fall in Q from the parent to its children, `one_cut_fall`.",
        WHAT_Q_IS,
    )

    strict = "You used `x < t`. Send a row that equals the threshold to the True side."
    step = "List each child's responses, centre each child on its own mean, and add all the squares."
    score = ask.number("one_cut_score", total_q, step, "the children's total Q")
    score.mistake("strict_test", strict_q, strict)
    score.mistake(
        "parent_mean", parent_q, "You centred both children on the parent's mean. Centre each child on its own mean."
    )
    score.mistake(
        "q_weighted",
        weighted_q,
        "You weighted each Q by its child's share. Q already counts every row, so just add the two.",
    )
    score.mistake("q_averaged", total_q / 2, "You averaged the two Qs. The score is their total, so add them.")
    score.mistake(
        "q_of_feature", q_of_x, "You found Q from the values of x. Use x to divide the rows, then find Q from y."
    )

    step = "Find the Q of all five responses, and subtract the score."
    fall = ask.number("one_cut_fall", parent_q - total_q, step, "the parent's Q minus the score")
    fall.follows("parent - score", parent=parent_q, score=score)
    fall.mistake("what_is_left", total_q, WHAT_IS_LEFT)
    fall.mistake("strict_test", parent_q - strict_q, strict)
    fall.mistakes(fall_mistakes(cut))

    ask.hints(
        "Use `x` only to decide which side a row goes to. Everything after that is about `y`.",
        "You need three Qs, each around its own mean: the True side's, the False side's and the parent's.",
    )
    ask.solution(
        f"The True side holds {q_steps(left)}. The False side holds {q_steps(right)}. "
        f"So the score is {final(total_q)}.",
        f"The parent holds {q_steps(y)}, so the fall is {final(fall.value)}. "
        f"The children's means give the same: {fall_steps(cut)}.",
    )


@exercise("Means far apart, or plenty of rows?", minutes=3, data={"a": (2, 38, 18, 18), "b": (8, 11, 12, 26)})
def from_means(ask: Ask, a: tuple[int, int, int, int], b: tuple[int, int, int, int]) -> None:
    cut_a, cut_b = Cut(*a), Cut(*b)
    headings = ["Rows, True side", "Mean, True side", "Rows, False side", "Mean, False side"]
    ask.question(
        "Here are two ways to split the same 20 rows."
        + table({"Split": headings, "A": a, "B": b}, sideways=True)
        + "Find the fall in Q for each, `from_means_a` and `from_means_b`. Guess first which is larger.",
        WHAT_Q_IS,
    )
    step = "Square the difference in the two means, multiply by both sizes, and divide by the parent's size."
    ask.number("from_means_a", cut_a.fall, step, "the fall in Q for split A").mistakes(fall_mistakes(cut_a))
    ask.number("from_means_b", cut_b.fall, step, "the fall in Q for split B").mistakes(fall_mistakes(cut_b))
    ask.hints(
        "You cannot find any node's Q from this table, and you do not need to.",
        "Section 2 has a formula for the fall that uses only the children's sizes and means.",
    )
    ask.solution(
        f"Split A removes {fall_steps(cut_a)} = {final(cut_a.fall)}. Split B removes {fall_steps(cut_b)} = "
        f"{final(cut_b.fall)}. A's means differ more, but it sets only two rows apart, so B wins."
    )


@exercise("Read scikit-learn's numbers", minutes=3, data={"sizes": [50, 20, 30], "impurities": [14, 5, 8]})
def read_library(ask: Ask, sizes: list[int], impurities: list[int]) -> None:
    root, left, right = impurities
    qs = [size * impurity for size, impurity in zip(sizes, impurities, strict=True)]
    score = qs[1] + qs[2]
    ask.question(
        "scikit-learn reports this for a regression tree with one split."
        + table({"Node": ["Root", "True side", "False side"], "`n_node_samples`": sizes, "`impurity`": impurities})
        + "Set `read_library_fall` to the fall in Q from the root to its two children.",
        WHAT_Q_IS,
    )
    step = "Turn each node's `impurity` into a Q before you subtract."
    fall = ask.number("read_library_fall", qs[0] - score, step, "the fall in Q")
    fall.mistake(
        "taken_as_q",
        root - left - right,
        "You used `impurity` as Q. It is a mean squared error, so multiply it by the node's size.",
    )
    fall.mistake("fall_per_row", fall.value / sizes[0], FALL_PER_ROW)
    average = (left + right) / 2
    fall.mistake(
        "plain_average",
        root - average,
        "You averaged the children's mean squared errors. Turn each node's error into a Q first.",
    )
    fall.mistake("what_is_left", score, WHAT_IS_LEFT)
    ask.hints(
        "Is scikit-learn's `impurity` a sum or an average?", "A node's Q is its size times its mean squared error."
    )
    ask.solution(
        f"Multiply each mean squared error by its node's size. The Qs are {listed(qs)}, so the fall is "
        f"{' − '.join(map(num, qs))} = {final(fall.value)}."
    )


@exercise("Change the units", minutes=3, data={"fall": 45, "factor": 10, "shift": 1000})
def new_units(ask: Ask, fall: int, factor: int, shift: int) -> None:
    once, twice = fall * factor, fall * factor**2
    ask.question(
        f"A node's best cut lowers Q by {fall}. Every response y is now replaced by {factor}y + {shift}, and the "
        "features do not change. By how much does that same cut lower Q now (`new_units_fall`)? And, in exact "
        "arithmetic, what happens to the best cut (`new_units_cut`)?",
        WHAT_Q_IS,
    )

    step = "Follow the difference in the children's means through the change, then square it."
    new_fall = ask.number("new_units_fall", twice, step, "the new fall in Q")
    new_fall.mistake(
        "factor_unsquared",
        once,
        "You multiplied the fall by the factor once. Q has squared units, so square the factor.",
    )
    new_fall.mistake(
        "treated_as_response",
        once + shift,
        "You converted the fall as if it were a response. Find how the difference in means changes, then square.",
    )
    new_fall.mistake(
        "shift_added", twice + shift, "You added the shift. It moves both children's means equally, so leave it out."
    )
    new_fall.mistake(
        "unchanged", fall, "You left the fall as it was. Find what the multiplication does to the difference in means."
    )

    moves, stays, depends = "it moves to a higher threshold", "it stays where it is", "it depends on the data"
    step = "Ask what the change does to the fall of each of the other cuts."
    unmoved = ["it stays", "it stays the same", "the same", "it does not move", "it does not change", "nothing"]
    outcomes = Choice([moves, stays, depends], dict.fromkeys([*unmoved, "unchanged"], stays) | {"it depends": depends})
    cut = ask.answer("new_units_cut", outcomes, stays, step)
    cut.mistake(
        "threshold_moves",
        moves,
        "You moved the threshold with the response. It is a value of a feature, so compare the cuts' new falls.",
    )
    cut.mistake(
        "depends",
        depends,
        "You said that it depends on the data. Use the formula for the fall to see how every cut's fall changes.",
    )

    ask.hints(
        "The fall depends on the responses only through the difference in the children's means.",
        "What does adding a constant do to that difference? What does multiplying do? Is that so for every cut?",
    )
    ask.solution(
        f"Adding {shift} moves both means alike and keeps their difference. Multiplying by {factor} stretches the "
        f"difference {factor} times, so the fall becomes {fall} × {factor}² = {final(twice)}. "
        f"Every cut's fall is multiplied by the same number, so the best is still the best: {final(stays)}."
    )
