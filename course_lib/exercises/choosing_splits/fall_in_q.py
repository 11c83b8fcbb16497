"""How much one cut lowers Q."""

from collections.abc import Sequence

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise, final, listed, num, table
from course_lib.exercises.choosing_splits._shared import children_at
from course_lib.exercises.recurring.scoring_splits import FALL_PER_ROW, Cut, cut_between, fall_mistakes
from course_lib.reference.impurity import mean, sum_of_squares

WHAT_IS_LEFT = "That is what the cut leaves. The fall is what it removes."


def q_steps(y: Sequence[float]) -> str:
    centre = mean(y)
    squares = " + ".join(num((value - centre) ** 2) for value in y)
    return f"{listed(y)}, with mean {num(centre)} and Q = {squares} = {num(sum_of_squares(y))}"


def fall_steps(cut: Cut) -> str:
    weight = rf"\frac{{{cut.left_size} \times {cut.right_size}}}{{{cut.size}}}"
    return rf"${weight} \times ({num(cut.left_mean)} - {num(cut.right_mean)})^2$"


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
        "fall in Q, `one_cut_fall`."
    )

    strict = "That is what `x < t` gives. A row equal to the threshold goes left."
    step = "List each child's responses, centre each child on its own mean, and add all the squares."
    score = ask.number("one_cut_score", total_q, step, "the children's total Q")
    score.mistake("strict_test", strict_q, strict)
    score.mistake("parent_mean", parent_q, "That is what centring both children on the parent's mean gives.")
    score.mistake("q_weighted", weighted_q, "That weights each Q by its child's share. Q already counts every row.")
    score.mistake("q_averaged", total_q / 2, "That is the average of the two Qs. The score is their total.")
    score.mistake("q_of_feature", q_of_x, "That is the spread of x. The feature sorts the rows; Q is measured on y.")

    step = "Find the Q of all five responses, and subtract the score."
    fall = ask.number("one_cut_fall", parent_q - total_q, step, "the parent's Q minus the score")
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
        + "Find the fall in Q for each, `from_means_a` and `from_means_b`. Guess first which is larger."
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
        + "Set `read_library_fall` to the fall in Q."
    )
    step = "Turn each node's `impurity` into a Q before you subtract."
    fall = ask.number("read_library_fall", qs[0] - score, step, "the fall in Q")
    fall.mistake("taken_as_q", root - left - right, "That treats `impurity` as Q. It is a mean squared error.")
    fall.mistake("fall_per_row", fall.value / sizes[0], FALL_PER_ROW)
    average = (left + right) / 2
    fall.mistake("plain_average", root - average, "That subtracts the plain average of two mean squared errors.")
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
        "features are left alone. By how much does that same cut lower Q now (`new_units_fall`)? And, in exact "
        "arithmetic, what happens to the best cut (`new_units_cut`)?"
    )

    step = "Follow the difference in the children's means through the change, then square it."
    new_fall = ask.number("new_units_fall", twice, step, "the new fall in Q")
    new_fall.mistake("factor_unsquared", once, "That scales the fall like a response. It has squared units.")
    new_fall.mistake("treated_as_response", once + shift, "That converts the fall as if it were a response.")
    new_fall.mistake("shift_added", twice + shift, "That adds the shift, which moves both children's means alike.")
    new_fall.mistake("unchanged", fall, "That would be so for a shift alone. Multiplying stretches the differences.")

    moves, stays, depends = "it moves to a higher threshold", "it stays where it is", "it depends on the data"
    step = "Ask what the change does to the fall of each of the other cuts."
    cut = ask.answer("new_units_cut", Choice([moves, stays, depends]), stays, step)
    cut.mistake("threshold_moves", moves, "A threshold is a value of a feature, not of the response.")
    cut.mistake("depends", depends, "The formula for the fall settles this for all data.")

    ask.hints(
        "The fall depends on the responses only through the difference in the children's means.",
        "What does adding a constant do to that difference? What does multiplying do? Is that so for every cut?",
    )
    ask.solution(
        f"Adding {shift} moves both means alike and keeps their difference. Multiplying by {factor} stretches the "
        f"difference {factor} times, so the fall becomes {fall} × {factor}² = {final(twice)}. "
        f"Every cut's fall is multiplied by the same number, so the best is still the best: {final(stays)}."
    )
