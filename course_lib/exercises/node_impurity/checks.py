"""Check your understanding: five questions on numbers that are the same for everybody."""

from course_lib.answers import Choice, Given
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num
from course_lib.exercises.node_impurity import parts, working
from course_lib.exercises.node_impurity.nodes import both_children, responses, stated_totals, within
from course_lib.reference.impurity import sum_of_squares


def _two_nodes(given: Given) -> str:
    return f"A split makes the nodes A = {{{listed(given.a)}}} and B = {{{listed(given.b)}}}."


def _more_varied(given: Given) -> str:
    return "A" if sum_of_squares(given.a) > sum_of_squares(given.b) else "B"


CHECK1 = Exercise(
    id="check1",
    title="Question 1: one node",
    data={"y": [3, 5, 8]},
    question=lambda given: (
        f"A terminal node holds the responses {listed(given.y)}. Find its mean (`check1_mean`) and its impurity $Q$ "
        "(`check1_q`). Give fractions, or four significant digits."
    ),
    parts=[parts.mean_part("check1_mean", responses), parts.q_part("check1_q", responses)],
    hints=[
        "The mean is not a whole number. Keep it as a fraction, because a rounded mean spoils what follows.",
        "Write each deviation in thirds, square, and add. Or use the shortcut, which needs a fraction only once.",
    ],
    solution=working.one_node,
)

CHECK2 = Exercise(
    id="check2",
    title="Question 2: two nodes and their total",
    data={"a": [2, 6, 10], "b": [5, 9]},
    question=lambda given: (
        f"{_two_nodes(given)} Find the impurity of each (`check2_q_a`, `check2_q_b`) and the total (`check2_total`)."
    ),
    parts=parts.split_parts("check2"),
    hints=working.SPLIT_HINTS,
    solution=working.two_children,
)

CHECK3 = Exercise(
    id="check3",
    title="Question 3: from summaries",
    data={"n": 4, "total": 20, "total_of_squares": 114},
    question=lambda given: (
        f"All that you know of a node is that {working.described(stated_totals(given))}. "
        "Find its mean (`check3_mean`) and its impurity $Q$ (`check3_q`)."
    ),
    parts=[
        parts.mean_from_totals_part("check3_mean", stated_totals),
        parts.q_from_totals_part("check3_q", stated_totals),
    ],
    hints=working.TOTALS_HINTS,
    solution=working.from_totals,
)

CHECK4 = Exercise(
    id="check4",
    title="Question 4: the same mean",
    data={"a": [4, 4, 4], "b": [2, 4, 6]},
    question=lambda given: (
        f"{_two_nodes(given)} Both have mean 4. Find the impurity of each (`check4_q_a`, `check4_q_b`), and say "
        "which node's responses vary more (`check4_varies_more`). The first written question, near the end of the "
        "lesson, asks you to explain."
    ),
    parts=[
        *parts.split_parts("check4")[:2],
        Part(
            "check4_varies_more",
            Choice(["A", "B", "same"], {"node A": "A", "node B": "B", "neither": "same", "equal": "same"}),
            _more_varied,
            "The nodes are of one size, so their Qs can be compared directly. What does a larger Q mean?",
            [
                Mistake("equal_means_equal_spread", "A mean says where the responses centre, not how far they spread.",
                        lambda given: "same"),
                Mistake("signed_deviations", "Unsquared deviations add to zero in every node, however it varies.",
                        lambda given: "same"),
                Mistake("low_Q_means_impure", "That reads Q backwards. It measures impurity, not purity.",
                        lambda given: "A"),
            ],
        ),
    ],
    hints=[
        "Equal means do not settle it. Write down each node's three deviations from 4.",
        "Square and add in each node. With equal sizes, the larger Q belongs to the more varied node.",
    ],
    solution=lambda given: (
        f"{working.each_child(given)}\n\nNode {final(_more_varied(given))} varies more. Both nodes predict 4, but that "
        "is exactly right for every row of A, and misses two rows of B by 2 each. The mean gives a node's centre; "
        "Q gives the spread around it."
    ),
)  # fmt: skip


def _check5_solution(given: Given) -> str:
    total = within(both_children(given))
    return (
        f"{working.two_children(given)}\n\nThe unweighted average counts each node once: {num(total)} / 2 = "
        f"{final(total / 2)}. It is the total, not this average, that is the squared error of the split."
    )


CHECK5 = Exercise(
    id="check5",
    title="Question 5: total and average",
    data={"a": [1, 3, 5], "b": [6, 8]},
    question=lambda given: (
        f"{_two_nodes(given)} Find the impurity of each (`check5_q_a`, `check5_q_b`), the total (`check5_total`), "
        "and the unweighted average of the two impurities (`check5_average`)."
    ),
    parts=[*parts.split_parts("check5"), parts.average_part("check5_average", both_children)],
    hints=[
        *working.SPLIT_HINTS[:2],
        "The total adds the two Qs. The unweighted average shares that total between the nodes, not the rows.",
    ],
    solution=_check5_solution,
)
