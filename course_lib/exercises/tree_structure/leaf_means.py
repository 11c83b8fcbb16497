"""What a regression leaf predicts, and its squared error."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num
from course_lib.exercises.recurring.error_counts import error_count_mistakes
from course_lib.exercises.recurring.means import mean_mistakes
from course_lib.exercises.recurring.sums_of_squares import sum_of_squares_mistakes
from course_lib.exercises.tree_structure.leaf_votes import VOTE_STEP, ask_for_errors, named_classes, vote_mistakes
from course_lib.reference.impurity import majority, mean, sum_of_squares

MEAN_STEP = "The deviations from your prediction should add to zero."
SQUARED_ERROR_STEP = "Subtract the prediction from each response, square each result, then add."
AROUND_CENTRE = "np.sum((y - centre) ** 2)"


def _squared_error_mistakes(y: list[int]) -> Mistakes:
    """The course's mistakes for Q, worded for a student who has yet to meet that name."""
    return [(name, value, text.replace("Q ", "The squared error ")) for name, value, text in sum_of_squares_mistakes(y)]


@exercise("Question 5: a leaf of numbers", minutes=3, data={"y": [4, 8, 8, 20]})
def q05(ask: Ask, y: list[int]) -> None:
    ask.question("""
A leaf of a regression tree holds the responses 4, 8, 8 and 20. Which prediction makes its squared error smallest
(`q05_prediction`)?
""")
    prediction = ask.number("q05_prediction", mean(y), MEAN_STEP)
    prediction.mistakes(mean_mistakes(y), without=["floor_division"])
    ask.hints(
        "Write the squared error of a prediction c as a sum of four terms. The two 8s each have their own.",
        "Set the slope to zero: the four deviations from c must add to zero.",
    )
    ask.solution(r"""
Predicting $c$ costs $S(c) = (4-c)^2 + (8-c)^2 + (8-c)^2 + (20-c)^2$. Its derivative is

$$S'(c) = -2\,[(4-c) + (8-c) + (8-c) + (20-c)] = -2\,(40 - 4c).$$

That is zero at $c = 40/4 =$ **10**, the mean. The slope is negative below 10 and positive above it, so this is the
minimum. As a check, $S(10) = 36 + 4 + 4 + 100 = 144$, while the median gives $S(8) = 160$.
""")


@exercise("Question 14: two leaves", minutes=4, data={"counts": {"A": 3, "B": 2, "C": 1}, "y": [2, 2, 5, 6, 9, 12]})
def q14(ask: Ask, counts: dict[str, int], y: list[int]) -> None:
    ask.question("""
**(a)** A classification leaf holds 3 rows of class A, 2 of B and 1 of C. Give its prediction (`q14_label`) and the
number of its rows that it gets wrong (`q14_errors`).

**(b)** A regression leaf holds the responses 2, 2, 5, 6, 9 and 12. Give its prediction (`q14_prediction`) and its
squared error, summed over the rows (`q14_squared_error`).
""")
    label = ask.answer("q14_label", named_classes(counts), majority(counts), VOTE_STEP)
    label.mistakes(vote_mistakes(counts))
    ask_for_errors(ask, "q14_errors", counts, label).mistakes(error_count_mistakes(counts))

    prediction = ask.number("q14_prediction", mean(y), MEAN_STEP)
    prediction.mistakes(mean_mistakes(y))
    error = ask.number("q14_squared_error", sum_of_squares(y), SQUARED_ERROR_STEP)
    error.follows(AROUND_CENTRE, y=y, centre=prediction)
    error.mistakes(_squared_error_mistakes(y))
    ask.hints(
        "Each leaf picks the one prediction that costs it least: in errors for (a), in squared error for (b).",
        "For (b), list the six deviations from your prediction. They should add to zero before you square them.",
    )
    ask.solution("""
**(a)** The largest count belongs to **A**. The other $2 + 1 =$ **3** rows are wrong.

**(b)** The mean is $36/6 =$ **6**. The deviations are $-4, -4, -1, 0, 3, 6$, which add to zero as they should. Their
squares add to $16 + 16 + 1 + 0 + 9 + 36 =$ **78**.

Both leaves did the same thing: they chose the single prediction that makes their own kind of error smallest.
""")


def _draw_responses(random: Random) -> Data | None:
    """One response is repeated, and the mean is whole."""
    y = random.sample(range(1, 19), 4)
    y.append(random.choice(y))
    return None if sum(y) % len(y) else {"y": sorted(y)}


@exercise("A regression leaf", minutes=3, draw=_draw_responses)
def own_mean(ask: Ask, y: list[int]) -> None:
    centre, squared_error = mean(y), sum_of_squares(y)
    deviations = [value - centre for value in y]
    ask.question(
        f"A regression tree predicts the days needed to settle a claim. One leaf holds the responses {listed(y)}. "
        "Give the prediction that makes its squared error smallest (`own_mean_prediction`), and that squared error, "
        "summed over the rows (`own_mean_squared_error`)."
    )
    prediction = ask.number("own_mean_prediction", centre, MEAN_STEP)
    prediction.mistakes(mean_mistakes(y))
    error = ask.number("own_mean_squared_error", squared_error, SQUARED_ERROR_STEP)
    error.follows(AROUND_CENTRE, y=y, centre=prediction)
    error.mistakes([(name, value, text) for name, value, text in _squared_error_mistakes(y) if "shortcut" not in name])
    ask.hints("A repeated response counts each time that it appears.", "Square each deviation, add, and do not divide.")
    ask.solution(
        f"The leaf predicts the mean, ${sum(y)}/{len(y)} =$ {final(centre)}. The deviations from it are "
        f"${listed(deviations)}$, which add to zero. The squared error is "
        f"${' + '.join(num(each**2) for each in deviations)} =$ {final(squared_error)}."
    )
