"""Transforming a feature, of which a tree sees only the order, and a response, of which it sees the gaps."""

import numpy as np

from course_lib.answers import Choice, Threshold
from course_lib.exercises.authoring import Ask, exercise, final, listed, table
from course_lib.exercises.growing_trees.cuts import best_cut, score_table
from course_lib.exercises.recurring.scoring_splits import WHAT_Q_IS


@exercise("Which change would a tree notice?", minutes=3)
def which_change(ask: Ask) -> None:
    fahrenheit, logged = "convert it to degrees Fahrenheit", "add 20 and take the logarithm"
    squared, cubed, negated = "square it", "cube it", "change its sign"
    ask.question(
        "A feature is the temperature in degrees Celsius, and takes every whole value from −10 to 30. One of "
        "these changes to it alters the ways in which a single cut can divide the rows. Which (`noticed_change`)?"
    )
    step = "Try each change on -10, 0 and 5, and see what happens to their order."
    synonyms = {
        **dict.fromkeys(["square", "squared", "squaring", "squaring it"], squared),
        **dict.fromkeys(["cube", "cubed", "cubing", "cubing it"], cubed),
        **{"Fahrenheit": fahrenheit, "logarithm": logged, "log": logged, "change the sign": negated},
    }
    change = ask.answer(
        "noticed_change", Choice([fahrenheit, logged, squared, cubed, negated], synonyms), squared, step
    )
    change.mistake(
        "reversal",
        negated,
        "You chose a change that reverses the order, which keeps the groups. Look for one that mixes the order.",
    )
    change.mistake(
        "bends",
        logged,
        "You chose a change that alters only the gaps between values. Look for one that mixes their order.",
    )
    change.mistake(
        "stretches",
        cubed,
        "You chose a change that stretches the gaps but keeps the order. Look for one that mixes the order.",
    )
    change.mistake(
        "units",
        fahrenheit,
        "You chose new units, which keep the same rows on each side. Look for a change that mixes the order.",
    )
    ask.hints(
        "A cut sees only the order of the values. Reading that order backwards offers the same cuts.",
        "Look for a change that moves a value from the middle of the order to one end.",
    )
    ask.solution(
        "Three of the changes keep the order, and changing the sign reverses it, which offers the same groups. "
        f"The answer is to {final(squared)}. Then −10, 0, 5 become 100, 0, 25. The coldest days now lie among the mild "
        "ones, so no single cut can separate the days below 0 from the days above 0."
    )


@exercise("Taking logs of the response", minutes=5, data={"x": [1, 2, 3, 4], "y": [1, 10, 100, 1000]})
def log_response(ask: Ask, x: list[int], y: list[int]) -> None:
    logs = np.log10(y).tolist()
    for_y, for_logs = best_cut(x, y).threshold, best_cut(x, logs).threshold
    ask.question(
        "A stump (a tree with one split) is fitted to these claims. It takes the cut with the lowest total Q."
        + table({"x": x, "y": y}, sideways=True)
        + "Give the threshold on x that it chooses for the response $y$ (`raw_threshold`), and the one that it "
        r"chooses for the response $\log_{10} y$ (`logged_threshold`).",
        WHAT_Q_IS,
    )
    raw = ask.answer("raw_threshold", Threshold(), for_y, "Which row would add most to Q if it had to share a leaf?")
    raw.mistake(
        "middle_cut", 2.5, "You chose the cut with equal sides. Score all three cuts, and take the lowest total Q."
    )
    raw.mistake("highest_score", 1.5, "You chose the cut that leaves the most Q. Choose the one that leaves the least.")
    step = "Write out the four logarithms and score the three cuts again."
    logged = ask.answer("logged_threshold", Threshold(), for_logs, step)
    logged.mistake(
        "response_is_invariant",
        for_y,
        "You kept the best cut for y itself. Logarithms change the distances in y, so score the cuts again.",
    )
    logged.mistake(
        "first_cut",
        1.5,
        "You chose a cut that leaves three different responses together. Score the other two cuts as well.",
    )
    ask.hints("The logarithm to base 10 of 1000 is 3.", "Score the cuts at 1.5, 2.5 and 3.5 once for each response.")
    ask.solution(
        f"For y itself:{score_table(x, y)}The cut at {final(for_y)} wins by setting the huge claim apart. "
        f"The logarithms are {listed(logs)}:{score_table(x, logs)}Now {final(for_logs)} wins."
    )
