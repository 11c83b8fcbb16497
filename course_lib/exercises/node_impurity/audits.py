"""Whether recorded summaries are possible, and whether they belong to the list that was filed with them."""

from random import Random

from course_lib.answers import YesNo
from course_lib.exercises.authoring import Ask, Data, exercise, listed, num
from course_lib.exercises.node_impurity.one_node import (
    Q_STEP,
    RAW_SQUARES_STEP,
    added,
    lopsided,
    raw_squares_mistakes,
    raw_squares_working,
)
from course_lib.exercises.node_impurity.summaries import (
    SHORTCUT_STEP,
    WHAT_Q_IS,
    Totals,
    described,
    shortcut_working,
    totals_of,
)
from course_lib.exercises.recurring.sums_of_squares import shortcut_mistakes, sum_of_squares_mistakes
from course_lib.reference.impurity import mean, sum_of_squares, sum_of_squares_from_totals

AUDIT_HINTS = [
    "Keep the record and the list apart. Work out what each says by itself, and only then compare them.",
    r"The summaries belong to the list only if $n$, $\sum y$ and $\sum y^2$ all agree with it.",
    r"Summaries are possible when $\sum y^2 - (\sum y)^2 / n$ is not negative, whichever list they came from.",
]


def _filed(record: Totals, y: list[int]) -> str:
    return (
        f"A record says that a node has {described(*record)}. The list of responses filed with it reads {listed(y)}. "
        + WHAT_Q_IS
    )


def _ask_if_it_matches(ask: Ask, name: str, record: Totals, y: list[int]) -> None:
    matches, possible = record == totals_of(y), sum_of_squares_from_totals(*record) >= 0
    step = "Work out all three summaries from the list, and compare each with the record."
    note = 'do the summaries belong to the list? "yes" or "no"'
    verdict = ask.answer(name, YesNo(), "yes" if matches else "no", step, note)
    wrong_yes, wrong_no = (None, "no") if matches else ("yes", None)
    verdict.mistake(
        "checks_only_count_and_total",
        wrong_yes,
        "You compared only the count and the sum. Compare the sum of the squares too.",
    )
    verdict.mistake(
        "checks_only_Q_nonnegative",
        wrong_yes if possible else None,
        "You checked only that Q is not negative, so that some data fit. Compare the record with this list.",
    )
    verdict.mistake(
        "compares_Q_with_squares",
        wrong_no,
        "You may have compared the list's Q with the recorded raw squares. Compare raw squares with raw squares.",
    )


def _ask_if_possible(ask: Ask, name: str, record: Totals, y: list[int]) -> None:
    n, total, squares = record
    matches, possible = record == totals_of(y), sum_of_squares_from_totals(n, total, squares) >= 0
    step = "Put the three summaries into the shortcut. Is the result a value that Q can take?"
    note = 'could any data have these summaries? "yes" or "no"'
    verdict = ask.answer(name, YesNo(), "yes" if possible else "no", step, note)
    wrong_yes, wrong_no = (None, "no") if possible else ("yes", None)
    mismatch = None if matches else wrong_no
    undivided = wrong_no if squares < total**2 else None
    verdict.mistake(
        "mismatch_means_impossible",
        mismatch,
        "You judged the summaries by one list, but they may fit another. Test them with the shortcut.",
    )
    verdict.mistake(
        "compares_with_total_squared",
        undivided,
        "You may have left the division by n out of the shortcut. Divide the squared total by n.",
    )
    verdict.mistake(
        "positive_totals_suffice",
        wrong_yes,
        "You accepted the totals, but positive totals can contradict one another. Work out their Q.",
    )


@exercise(
    "Audit a record",
    minutes=6,
    data={"n": 4, "total": 24, "total_of_squares": 170, "y": [2, 5, 8, 9], "second_total_of_squares": 140},
)
def audit(ask: Ask, n: int, total: int, total_of_squares: int, y: list[int], second_total_of_squares: int) -> None:
    record, second_record = (n, total, total_of_squares), (n, total, second_total_of_squares)
    list_q, list_squares = sum_of_squares(y), sum(value**2 for value in y)
    ask.question(
        _filed(record, y),
        "1. What $Q$ do the recorded summaries give (`audit_q`)?\n"
        "2. What do the squares of the listed responses add up to (`audit_squares`)?\n"
        "3. Do the summaries belong to this list (`audit_matches`)?\n"
        f"4. A second record says {described(*second_record)}. Could any data at all have those "
        "summaries (`audit_second_possible`)?",
    )
    q = ask.number("audit_q", sum_of_squares_from_totals(*record), SHORTCUT_STEP, "Q from the record")
    q.mistake("uses_listed_data", list_q, "You found the Q of the list. Work from the recorded summaries in this part.")
    q.mistakes(shortcut_mistakes(*record))

    raw = ask.number("audit_squares", list_squares, RAW_SQUARES_STEP, "the sum of the list's raw squares")
    raw.mistake("trusts_summary", total_of_squares, "You copied the recorded figure. Work it out from the list itself.")
    raw.mistakes(raw_squares_mistakes(y))

    _ask_if_it_matches(ask, "audit_matches", record, y)
    _ask_if_possible(ask, "audit_second_possible", second_record, y)
    ask.hints(*AUDIT_HINTS)
    ask.solution(
        f"1. The record gives Q = {shortcut_working(*record)}.\n"
        f"2. The list's raw squares add to {raw_squares_working(y)}.\n"
        f"3. The count and sum agree, but the record says {total_of_squares}. So **no**: it is other data.\n"
        f"4. The second record gives {shortcut_working(*second_record)}. A sum of squares cannot be "
        "negative, so **no**."
    )


def _draw_audit(random: Random) -> Data:
    size, centre = random.choice([4, 5]), random.randint(5, 9)
    y = lopsided(random, size, centre)
    n, total, squares = totals_of(y)
    of_another_list = sum(value**2 for value in lopsided(random, size, centre))
    impossible = size * centre**2 - 2 * random.randint(1, 8)
    return {"n": n, "total": total, "total_of_squares": random.choice([squares, of_another_list, impossible]), "y": y}


@exercise("Auditing a node's summaries", minutes=5, draw=_draw_audit)
def own_audit(ask: Ask, n: int, total: int, total_of_squares: int, y: list[int]) -> None:
    record, list_totals, centre = (n, total, total_of_squares), totals_of(y), mean(y)
    record_q, list_q, matches = sum_of_squares_from_totals(*record), sum_of_squares(y), record == list_totals
    ask.question(
        _filed(record, y),
        "1. Could any data at all have the recorded summaries (`own_audit_possible`)?\n"
        "2. Do they belong to this list (`own_audit_matches`)?\n"
        "3. What is the impurity $Q$ of the list (`own_audit_q`)?",
    )
    _ask_if_possible(ask, "own_audit_possible", record, y)
    _ask_if_it_matches(ask, "own_audit_matches", record, y)
    trusting = None if matches else record_q
    q = ask.number("own_audit_q", list_q, Q_STEP, "the list's Q")
    q.mistake("trusts_summary", trusting, "You used the recorded summaries. Work from the list itself.")
    q.mistakes(sum_of_squares_mistakes(y))
    ask.hints(*AUDIT_HINTS)
    sign = "not negative, so **yes**, some" if record_q >= 0 else "negative, so **no**: no"
    agreement = "as recorded, so **yes**" if matches else f"not {total_of_squares}, so **no**"
    ask.solution(
        f"1. The shortcut on the record gives {shortcut_working(*record)}. That is {sign} data could have "
        "these summaries.\n"
        f"2. The list has the recorded count and sum. Its squares add to {raw_squares_working(y)}, {agreement}.\n"
        f"3. From the list's own totals, Q = {shortcut_working(*list_totals)}. Centring on {num(centre)} agrees: "
        f"{added((value - centre) ** 2 for value in y)} = {num(list_q)}."
    )
