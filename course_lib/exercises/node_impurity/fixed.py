"""Something to try at the end of each section, on numbers that are the same for everybody."""

import statistics
from collections.abc import Sequence

from course_lib.answers import Choice, Given, ListOf, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.common_mistakes import mistakes_on
from course_lib.exercises.node_impurity import parts, working
from course_lib.exercises.node_impurity.nodes import (
    Node,
    Totals,
    between,
    both_children,
    parent_rows,
    responses,
    stated_totals,
    summarised_nodes,
    totals_of,
    within,
)
from course_lib.reference.impurity import mean, sum_of_squares


def _choice(name: str, options: Sequence[str], right: str, step: str, wrong: dict[str, tuple[str, str]]) -> Part:
    """`wrong` gives each mistake's option and message."""

    def picks(label: str, option: str, message: str) -> Mistake:
        return Mistake(label, message, lambda given: option)

    return Part(
        name, Choice(options), lambda given: right, step, [picks(label, *each) for label, each in wrong.items()]
    )


def _deviations(y: Sequence[float]) -> list[float]:
    return [value - mean(y) for value in y]


FIRST_Q = Exercise(
    id="first_q",
    title="From deviations to Q",
    data={"y": [1, 6, 7, 10]},
    question=lambda given: (
        f"A third leaf holds repairs that took {listed(given.y)} days. List their deviations from the leaf's mean, "
        "in that order and with their signs (`first_deviations`). Then find the leaf's impurity (`first_q`)."
    ),
    parts=[
        Part(
            "first_deviations",
            ListOf(Number()),
            lambda given: _deviations(given.y),
            "Each deviation is the response minus the mean, and together they add to zero.",
            mistakes_on(responses, [
                ("signs_reversed", "That is the mean minus each response. A deviation is the other way round.",
                 lambda y: [-each for each in _deviations(y)]),
                ("signs_dropped", "Those are distances. A response below the mean has a negative deviation.",
                 lambda y: [abs(each) for each in _deviations(y)]),
                ("already_squared", "Those are the squares. This part asks for the step before.",
                 lambda y: [each**2 for each in _deviations(y)]),
                ("median_centre", "Those are measured from the median. Measure from the mean.",
                 lambda y: [value - statistics.median(y) for value in y]),
            ]),
            "a list of four numbers, in square brackets",
        ),
        parts.q_part("first_q", responses),
    ],
    hints=working.NODE_HINTS,
    solution=lambda given: (
        f"{working.direct_method(given.y)}\n\nThe deviations are {final(_deviations(given.y))} days, "
        "and Q is in squared days."
    ),
)  # fmt: skip

ALL_ZERO = "Every response in the leaf is zero"
BALANCED = "The responses lie symmetrically on both sides of the mean, so their deviations cancel"
ALL_EQUAL = "All the responses in the leaf are equal"
NO_NEW_ERROR = "The leaf will predict new rows without error"

ZERO_Q = Exercise(
    id="zero_q",
    title="What a Q of zero tells you",
    question="A leaf of 40 training rows has $Q = 0$. Which of these **must** be true? Set `zero_q` to its letter.",
    parts=[
        _choice("zero_q", [ALL_ZERO, BALANCED, ALL_EQUAL, NO_NEW_ERROR], ALL_EQUAL,
                "What must each of 40 squares be, if they add to zero?", {
            "deviations_cancel": (BALANCED, "Deviations cancel in every leaf. Their squares cannot cancel."),
            "zero_responses": (ALL_ZERO, "Q squares the deviations from the mean, not the responses themselves."),
            "training_equals_test": (NO_NEW_ERROR, "Q is worked out from the training rows, and describes only them."),
        })
    ],
    hints=[
        "Q is a sum of squares. Can one square make up for another?",
        "Work out what a single deviation must be, and then what that says about its response.",
    ],
    solution=(
        "No square is negative, so 40 squares add to zero only if each is zero. Every response then equals the mean. "
        f"{final(ALL_EQUAL)}. Their shared value need not be zero, and a new row is free to differ from it."
    ),
)  # fmt: skip

OTHER_CONSTANT = Exercise(
    id="other_constant",
    title="The price of missing the mean",
    data={"n": 8, "mean": 12, "q": 30, "c": 15},
    question=lambda given: f"{working.constant_question(given)} Find its total squared error (`other_constant_error`).",
    parts=[parts.constant_part("other_constant_error", lambda given: Node(given.n, given.mean, given.q))],
    hints=working.CONSTANT_HINTS,
    solution=working.constant_cost,
)

SHORTCUT = Exercise(
    id="shortcut",
    title="The shortcut",
    data={"y": [1, 2, 6, 9]},
    question=lambda given: (
        rf"A node holds {listed(given.y)}. Find $\sum y^2$ (`shortcut_squares`), and use the shortcut to find $Q$ "
        "(`shortcut_q`). Check it by the direct method, and see which of the two you prefer here."
    ),
    parts=[
        parts.raw_squares_part("shortcut_squares", responses),
        parts.q_from_totals_part("shortcut_q", lambda given: totals_of(given.y)),
    ],
    hints=[
        "You need three totals: how many responses, their sum, and the sum of their squares.",
        r"$\sum y^2$ squares first and then adds. $(\sum y)^2$ adds first and then squares. Only that one is divided.",
    ],
    solution=lambda given: (
        f"The raw squares add to {working.raw_squares(given.y)}, and the responses to {sum(given.y)}. "
        f"So Q = {working.shortcut(totals_of(given.y))}.\n\nNow the check. {working.direct_method(given.y)}"
    ),
)


def _other_split_solution(given: Given) -> str:
    nodes = both_children(given)
    return (
        f"{working.two_children(given)}\n\nThe split removes {num(sum_of_squares(parent_rows(given)))} − "
        f"{num(within(nodes))} = {final(between(nodes))}. The between-node sum agrees: "
        f"{working.between_terms(nodes)} = {num(between(nodes))}. This split removes less than the one in the middle."
    )


OTHER_SPLIT = Exercise(
    id="other_split",
    title="The same claims, cut elsewhere",
    data={"a": [2, 4], "b": [6, 8, 10, 12]},
    question=lambda given: (
        f"Another test would split the six claims of worked example 1 into A = {{{listed(given.a)}}} and "
        f"B = {{{listed(given.b)}}}. Find the total impurity that it leaves (`other_split_total`) and the impurity "
        "that it removes (`other_split_removed`)."
    ),
    parts=[
        parts.total_part("other_split_total", both_children),
        parts.removed_part("other_split_removed", both_children),
    ],
    hints=[
        "The children have changed, so their means have too. The parent has not.",
        "Find each child's Q about its own mean, and add the two.",
        "What is removed is the parent's Q less that total. The between-node sum should give the same number.",
    ],
    solution=_other_split_solution,
)

THREE_LEAVES = Exercise(
    id="three_leaves",
    title="Three numbers for one tree",
    data={"sizes": [2, 3, 10], "means": [4, 9, 14], "qs": [8, 6, 25]},
    question=lambda given: working.leaves_question("three_leaves", given),
    parts=[
        parts.total_part("three_leaves_total", summarised_nodes),
        parts.average_part("three_leaves_average", summarised_nodes),
        parts.per_row_part("three_leaves_per_row", summarised_nodes),
    ],
    hints=working.LEAVES_HINTS,
    solution=working.three_aggregates,
)


def _second_record(given: Given) -> Totals:
    return given.n, given.total, given.second_total_of_squares


AUDIT = Exercise(
    id="audit",
    title="Audit a record",
    data={"n": 4, "total": 24, "total_of_squares": 170, "y": [2, 5, 8, 9], "second_total_of_squares": 140},
    question=lambda given: (
        f"{working.audit_question(given)}\n\n"
        "1. What $Q$ do the recorded summaries give (`audit_q`)?\n"
        "2. What do the list's raw squares add up to (`audit_squares`)?\n"
        "3. Do the summaries belong to this list (`audit_matches`)?\n"
        f"4. A second record says {working.described(_second_record(given))}. Could any data at all have those "
        "summaries (`audit_second_possible`)?"
    ),
    parts=[
        parts.q_from_totals_part("audit_q", stated_totals, [parts.uses_listed_data(responses)], "Q from the record"),
        parts.raw_squares_part("audit_squares", responses, stated_totals),
        parts.matches_part("audit_matches", stated_totals, responses),
        parts.possible_part("audit_second_possible", _second_record, responses),
    ],
    hints=working.AUDIT_HINTS,
    solution=lambda given: (
        f"1. The record gives Q = {working.shortcut(stated_totals(given))}.\n"
        f"2. The list's raw squares add to {working.raw_squares(given.y)}.\n"
        f"3. The count and sum agree, but the record says {given.total_of_squares}. So **no**: it is other data.\n"
        f"4. The second record gives {working.shortcut(_second_record(given))}. A sum of squares cannot be "
        "negative, so **no**."
    ),
)


def _printed_qs(given: Given) -> list[float]:
    return [n * error for n, error in zip(given.samples, given.squared_error, strict=True)]


PRINTED_TREE = Exercise(
    id="printed_tree",
    title="From scikit-learn's numbers to ours",
    data={"samples": [10, 4, 6], "squared_error": [2.5, 6, 1.5]},
    question=lambda given: (
        "scikit-learn shows these figures for the three leaves of a regression tree."
        + table({"Leaf": "ABC", "`samples`": given.samples, "`squared_error`": given.squared_error})
        + "Find the tree's total squared error on its training rows (`printed_tree_total`)."
    ),
    parts=[
        Part(
            "printed_tree_total",
            Number(),
            lambda given: sum(_printed_qs(given)),
            "Turn each leaf's `squared_error` into a Q before you add.",
            [
                Mistake("adds_mean_errors", "That adds the figures as shown. Each is a mean over its leaf's rows.",
                        lambda given: sum(given.squared_error)),
                Mistake("total_over_N", "That is the error per row. The question asks for the total.",
                        lambda given: sum(_printed_qs(given)) / sum(given.samples)),
                Mistake("times_n_minus_1", "That multiplies by n - 1. scikit-learn divided by n.",
                        lambda given: sum(_printed_qs(given)) - sum(given.squared_error)),
                Mistake("unweighted_average", "That is the plain average of the leaves' Qs.",
                        lambda given: mean(_printed_qs(given))),
            ],
            "the total squared error",
        )
    ],
    hints=[
        "Is `squared_error` a sum over the leaf's rows, or a mean?",
        "A leaf's Q is its number of rows times its mean squared error. The leaves' Qs can then be added.",
    ],
    solution=lambda given: (
        "`squared_error` is Q divided by `samples`, so multiply to get each Q back: "
        + ", ".join(f"{n} × {num(error)}" for n, error in zip(given.samples, given.squared_error, strict=True))
        + f". The total is {working.added(_printed_qs(given))} = {final(sum(_printed_qs(given)))}."
    ),
)  # fmt: skip

IN_DOLLARS = Exercise(
    id="in_dollars",
    title="A change of units",
    data={"q": 20, "unit": 100},
    question=lambda given: (
        f"In worked example 2 the severities were in hundreds of dollars, and the total impurity was {given.q}. "
        "What would it be if the same severities were written in dollars (`in_dollars_total`)?"
    ),
    parts=[parts.dollars_part("in_dollars_total")],
    hints=[
        "Follow one row. A deviation of 1, in hundreds of dollars, is how many dollars? What is its square?",
        "Every squared deviation grows by that same factor, and so their total does too.",
    ],
    solution=working.in_dollars,
)

SAME_ROWS = "Two splits of the same 200 claims, both in dollars: the one with the lower total fits those claims better"
OTHER_ROWS = "A tree on 200 claims and a tree on 5,000 claims: the one with the lower total fits its claims better"
OTHER_UNITS = (
    "A tree on claims in dollars and a tree on the same claims in thousands: the lower total is the better fit"
)
NEW_ROWS = "A tree of 4 leaves and a tree of 150 on the same 200 claims: the lower total will predict new claims better"

FAIR_COMPARISON = Exercise(
    id="fair_comparison",
    title="A fair comparison",
    question=(
        "Four analysts each compare two total impurities and draw a conclusion. Only one conclusion is sound. "
        "Set `fair_comparison` to its letter."
    ),
    parts=[
        _choice("fair_comparison", [OTHER_ROWS, SAME_ROWS, NEW_ROWS, OTHER_UNITS], SAME_ROWS,
                "Apart from a better fit, what else could make one of the two totals lower?", {
            "training_equals_test": (NEW_ROWS, "More leaves can lower the training total just by following noise."),
            "ignores_size": (OTHER_ROWS, "Q is a sum, so more rows raise it even when each is fitted just as well."),
            "ignores_units": (OTHER_UNITS, "A change of units changes Q without changing the fit at all."),
        })
    ],
    hints=[
        "Q depends on the number of rows and on the units, as well as on the fit.",
        "Look at each conclusion too. Which rows was Q worked out from, and which rows is the conclusion about?",
    ],
    solution=(
        f"{final(SAME_ROWS)}. The rows and the units are the same, so only the grouping differs, and the conclusion "
        "is about those very rows. A total over 5,000 claims has 25 times as many terms as one over 200. A total in "
        "dollars is a million times the same total in thousands. And 150 leaves can all but memorise 200 claims, "
        "which says nothing about new ones."
    ),
)  # fmt: skip
