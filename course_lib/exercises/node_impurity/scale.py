"""What changes Q apart from the fit: the units, and the number of rows."""

from random import Random

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final

UNIT_NAMES = {10: "tens", 100: "hundreds", 1000: "thousands"}


def _ask_for_dollars(ask: Ask, name: str, q: int, unit: int) -> None:
    """`q` was measured in units of `unit` dollars."""
    step = "What happens to one deviation when you write it in dollars? What then happens to its square?"
    dollars = ask.number(name, q * unit**2, step, "squared dollars, with no commas")
    dollars.mistake(
        "linear_scaling",
        q * unit,
        "You applied the factor once, as for a mean. Q has squared units, so square the factor.",
    )
    dollars.mistake("unit_free", q, "You left Q unchanged. Q has units, so convert it when they change.")
    dollars.mistake("inverse_square", q / unit**2, "You divided. A smaller unit makes the numbers larger, so multiply.")
    dollars.mistake(
        "inverse_linear", q / unit, "You divided by the factor. Multiply, and remember that Q has squared units."
    )
    dollars.mistake("doubles_factor", q * unit * 2, "You doubled the factor. Square it: multiply it by itself.")


def _dollars_working(q: int, unit: int) -> str:
    return (
        f"In dollars every deviation is {unit} times as large, so every square is {unit}² = {unit**2} times as "
        f"large: {q} × {unit**2} = {final(q * unit**2)} squared dollars."
    )


@exercise("A change of units", minutes=2, data={"q": 20, "unit": 100})
def in_dollars(ask: Ask, q: int, unit: int) -> None:
    ask.question(
        f"With claims written in {UNIT_NAMES[unit]} of dollars, a tree's total impurity (its RSS) is {q}. "
        "What would it be if the same claims were written in dollars (`in_dollars_total`)?"
    )
    _ask_for_dollars(ask, "in_dollars_total", q, unit)
    ask.hints(
        "Follow one row. A deviation of 1, in hundreds of dollars, is how many dollars? What is its square?",
        "Every squared deviation grows by that same factor, and so their total does too.",
    )
    ask.solution(_dollars_working(q, unit))


def _draw_units(random: Random) -> Data:
    unit = random.choice(list(UNIT_NAMES))
    return {"n": random.randint(4, 9), "q": random.randint(11, 60), "unit": unit, "rise": random.randint(2, 5)}


@exercise("What changes a node's impurity", minutes=4, draw=_draw_units)
def own_units(ask: Ask, n: int, q: int, unit: int, rise: int) -> None:
    ask.question(
        f"A node holds {n} claims, written in {UNIT_NAMES[unit]} of dollars, and its impurity (within-node sum of "
        f"squares) is $Q = {q}$. Find $Q$ after each of these changes. Start from the original node each time.",
        "1. The claims are rewritten in dollars (`own_units_dollars`).\n"
        "2. Every row is entered twice by accident (`own_units_twice`).\n"
        f"3. A handling fee adds {rise} to every claim, in the original units (`own_units_fee`).",
    )
    _ask_for_dollars(ask, "own_units_dollars", q, unit)

    step = "Does the mean move? How many times does each squared deviation now appear?"
    twice = ask.number("own_units_twice", 2 * q, step, "Q with every row entered twice")
    twice.mistake(
        "unchanged", q, "You left Q unchanged, like the mean. Q is a sum over rows, so count the new rows too."
    )
    twice.mistake(
        "doubles_values", 4 * q, "You doubled each response. Keep the responses as they are, and repeat the rows."
    )
    twice.mistake(
        "halved", q / 2, "You shared the old Q among more rows. Q is a sum, so give each row its full square."
    )

    step = "What does the fee do to the mean? What then happens to each deviation?"
    fee = ask.number("own_units_fee", q, step, "Q after the fee")
    fee.mistake("keeps_old_mean", q + n * rise**2, "You centred on the old mean. Move the mean with the claims.")
    fee.mistake(
        "adds_shift",
        q + rise,
        "You added the fee to Q. Add it to the claims, and see what happens to their deviations.",
    )
    fee.mistake(
        "adds_shift_per_row",
        q + n * rise,
        "You added every row's fee to Q. Add it to the claims, and look at their deviations.",
    )
    fee.mistake("shift_as_scale", q * rise**2, "You multiplied the claims by the fee. Add it to them.")
    ask.hints(
        "For each change, ask what happens to the mean, and then to one row's deviation from it.",
        "Q is a sum of squared deviations. Has the size of each square changed, or their number, or neither?",
    )
    ask.solution(
        f"1. {_dollars_working(q, unit)}\n"
        f"2. The mean stays where it was, and each squared deviation appears twice: 2 × {q} = {final(2 * q)}.\n"
        f"3. Every claim rises by {rise} and so does the mean. No deviation changes, so Q is still {final(q)}."
    )


@exercise("A fair comparison", minutes=2)
def fair_comparison(ask: Ask) -> None:
    sizes = "A tree on 200 claims and a tree on 5,000 claims: the one with the lower total fits its claims better"
    fair = "Two splits of the same 200 claims, both in dollars: the one with the lower total fits those claims better"
    new = "A tree of 4 leaves and a tree of 150 on the same 200 claims: the lower total will predict new claims better"
    units = "A tree on claims in dollars and a tree on the same claims in thousands: the lower total is the better fit"
    ask.question(
        "Four analysts each compare the total impurity (the RSS) of two regression trees, and draw a conclusion. "
        "Only one conclusion is sound. Set `fair_comparison` to its letter."
    )
    step = "Apart from a better fit, what else could make one of the two totals lower?"
    choice = ask.answer("fair_comparison", Choice([sizes, fair, new, units]), fair, step)
    choice.mistake(
        "training_equals_test",
        new,
        "You trusted a training total on new claims. More leaves can lower it by fitting noise, so look for a "
        "conclusion about the training rows.",
    )
    choice.mistake(
        "ignores_size",
        sizes,
        "You compared totals over different numbers of rows. Q grows with the rows, so keep them the same.",
    )
    choice.mistake(
        "ignores_units",
        units,
        "You compared totals in different units. Q changes with the units, so keep them the same.",
    )
    ask.hints(
        "Q depends on the number of rows and on the units, as well as on the fit.",
        "Look at each conclusion too. Which rows was Q worked out from, and which rows is the conclusion about?",
    )
    ask.solution(
        f"{final(fair)}. The rows and the units are the same, so only the grouping differs, and the conclusion "
        "is about those very rows. A total over 5,000 claims has 25 times as many terms as one over 200. A total in "
        "dollars is a million times the same total in thousands. And 150 leaves can almost memorise 200 claims, "
        "which says nothing about new ones."
    )
