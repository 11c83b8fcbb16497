"""The lesson's skills on data drawn for each student."""

import itertools
import statistics
from random import Random
from typing import Any

from course_lib.answers import Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num
from course_lib.exercises.common_mistakes import mistakes_on
from course_lib.exercises.node_impurity import parts, working
from course_lib.exercises.node_impurity.nodes import (
    Node,
    between,
    pooled_mean,
    responses,
    row_count,
    stated_totals,
    summarised_nodes,
    totals_of,
    within,
)
from course_lib.reference.impurity import mean, sum_of_squares

Data = dict[str, Any]
REACH = 6  # the largest deviation, so that the squares stay easy


def _lopsided(random: Random, size: int, centre: int) -> list[int]:
    """Positive whole numbers whose mean is `centre`, and whose median and midrange are not."""
    while True:
        y = [random.randint(max(1, centre - REACH), centre + REACH) for _ in range(size - 1)]
        y = sorted([*y, size * centre - sum(y)])
        in_reach = y[0] >= max(1, centre - REACH) and y[-1] <= centre + REACH
        if in_reach and statistics.median(y) != centre and y[0] + y[-1] != 2 * centre:
            return y


def _two_means(random: Random, sizes: list[int]) -> list[int]:
    """Different whole means for children of these sizes, such that the parent's mean is whole too."""
    pairs = itertools.permutations(range(4, 17), 2)
    return random.choice([[a, b] for a, b in pairs if (sizes[0] * a + sizes[1] * b) % sum(sizes) == 0])


OWN_NODE = Exercise(
    id="own_node",
    title="The mean and impurity of a node",
    draw=lambda random: {"y": _lopsided(random, 5, random.randint(5, 14))},
    question=lambda given: (
        f"A terminal node holds the responses {listed(given.y)}. Find its mean (`own_node_mean`) and its impurity "
        "$Q$, the within-node sum of squares (`own_node_q`)."
    ),
    parts=[parts.mean_part("own_node_mean", responses), parts.q_part("own_node_q", responses)],
    hints=working.NODE_HINTS,
    solution=working.one_node,
)


def _draw_constant(random: Random) -> Data:
    centre, gap = random.randint(8, 20), random.choice([-5, -4, -3, -2, 2, 3, 4, 5])
    return {"n": random.randint(4, 12), "mean": centre, "q": 2 * random.randint(6, 40), "c": centre + gap}


OWN_CONSTANT = Exercise(
    id="own_constant",
    title="Predicting something other than the mean",
    draw=_draw_constant,
    question=lambda given: f"{working.constant_question(given)} Find its total squared error (`own_constant_error`).",
    parts=[parts.constant_part("own_constant_error", lambda given: Node(given.n, given.mean, given.q))],
    hints=working.CONSTANT_HINTS,
    solution=working.constant_cost,
)


def _draw_split(random: Random) -> Data:
    sizes = random.choice([[3, 4], [4, 3], [3, 5], [5, 3]])
    a, b = (_lopsided(random, *child) for child in zip(sizes, _two_means(random, sizes), strict=True))
    return {"a": a, "b": b}


OWN_SPLIT = Exercise(
    id="own_split",
    title="The impurity left by a split",
    draw=_draw_split,
    question=lambda given: (
        f"A node of {len(given.a + given.b)} rows, whose mean is {num(mean(given.a + given.b))}, is split into "
        f"A = {{{listed(given.a)}}} and B = {{{listed(given.b)}}}. Find the impurity $Q$ of each child "
        "(`own_split_q_a`, `own_split_q_b`) and the total impurity after the split (`own_split_total`)."
    ),
    parts=parts.split_parts("own_split"),
    hints=working.SPLIT_HINTS,
    solution=working.two_children,
)


def _draw_leaves(random: Random) -> Data | None:
    sizes = random.sample(range(3, 10), 2)
    sizes.append(random.choice([20, 25]) - sum(sizes))
    qs = [2 * half for half in random.sample(range(3, 30), 3)]
    if len(set(sizes)) < 3 or sum(qs) % 3:
        return None
    return {"sizes": sizes, "means": random.sample(range(5, 25), 3), "qs": qs}


OWN_LEAVES = Exercise(
    id="own_leaves",
    title="Total impurity, average and error per row",
    draw=_draw_leaves,
    question=lambda given: working.leaves_question("own_leaves", given),
    parts=[
        parts.total_part("own_leaves_total", summarised_nodes),
        parts.average_part("own_leaves_average", summarised_nodes),
        parts.per_row_part("own_leaves_per_row", summarised_nodes),
    ],
    hints=working.LEAVES_HINTS,
    solution=working.three_aggregates,
)


def _draw_children(random: Random) -> Data:
    sizes = random.sample(random.choice([(3, 4), (3, 5), (3, 6), (4, 6), (4, 8), (6, 9)]), 2)
    means = _two_means(random, sizes)
    return {"sizes": sizes, "means": means, "qs": [2 * half for half in random.sample(range(2, 16), 2)]}


def _parent_q(given: Given) -> float:
    nodes = summarised_nodes(given)
    return within(nodes) + between(nodes)


def _parent_solution(given: Given) -> str:
    nodes = summarised_nodes(given)
    sums = " + ".join(f"{node.n} × {num(node.mean)}" for node in nodes)
    return (
        "A child's responses add up to its size times its mean, so the parent's mean is "
        f"({sums}) / {row_count(nodes)} = {final(pooled_mean(nodes))}.\n\n"
        f"The split removed the between-node sum: {working.between_terms(nodes)} = {final(between(nodes))}.\n\n"
        "The parent's Q is what is left in the children plus what was removed: "
        f"{working.added([*given.qs, between(nodes)])} = {final(_parent_q(given))}."
    )


OWN_PARENT = Exercise(
    id="own_parent",
    title="From the children back to the parent's impurity",
    draw=_draw_children,
    question=lambda given: (
        f"A node was split in two, and only these summaries were kept.{working.summary_table(given, 'Child')}"
        "Find the parent's mean (`own_parent_mean`), the impurity that the split removed (`own_parent_removed`), "
        "and the parent's impurity $Q$ (`own_parent_q`)."
    ),
    parts=[
        Part(
            "own_parent_mean",
            Number(),
            lambda given: pooled_mean(summarised_nodes(given)),
            "Recover each child's sum of responses from its size and its mean.",
            mistakes_on(summarised_nodes, [
                ("mean_of_child_means", "That is halfway between the two means. The larger child counts for more.",
                 lambda nodes: mean([node.mean for node in nodes])),
                ("total_not_mean", "That is the total of the responses, not yet shared among the rows.",
                 lambda nodes: pooled_mean(nodes) * row_count(nodes)),
                ("sizes_swapped", "That pairs each mean with the other child's size.",
                 lambda nodes: sum(node.mean for node in nodes) - pooled_mean(nodes)),
            ]),
            "the parent's mean",
        ),
        parts.removed_part("own_parent_removed", summarised_nodes),
        Part(
            "own_parent_q",
            Number(),
            _parent_q,
            "The parent's Q is the impurity within the children plus the impurity between them.",
            [
                parts.adds_child_impurities(summarised_nodes),
                *mistakes_on(summarised_nodes, [
                    ("between_only", "That is only what the split removed. Some impurity stayed behind.", between),
                    ("unweighted_average", "That uses the average of the children's Qs. Use their total.",
                     lambda nodes: within(nodes) / 2 + between(nodes)),
                    ("between_without_sizes", "That counts each child's squared gap once. Every row pays it.",
                     lambda nodes: sum(node.q + (node.mean - pooled_mean(nodes)) ** 2 for node in nodes)),
                    ("mean_of_child_means", "That follows from taking the parent's mean as halfway. Mend that first.",
                     lambda nodes: sum(t.q + t.n * (t.mean - mean([s.mean for s in nodes])) ** 2 for t in nodes)),
                ]),
            ],
            "the parent's Q",
        ),
    ],
    hints=[
        "Size times mean gives a child's sum of responses. The parent holds the rows of both children.",
        r"A split removes the between-node sum: $n_t(\bar y_t - \bar y)^2$ for each child, added up.",
        "Before the split, the parent had all the impurity that is left and all that was removed.",
    ],
    solution=_parent_solution,
)  # fmt: skip


def _draw_totals(random: Random) -> Data:
    n, total, squares = totals_of([random.randint(1, 9) for _ in range(random.choice([4, 5, 10]))])
    return {"n": n, "total": total, "total_of_squares": squares}


OWN_TOTALS = Exercise(
    id="own_totals",
    title="Impurity from three totals",
    draw=_draw_totals,
    question=lambda given: (
        f"All that you know of a node is that {working.described(stated_totals(given))}. Find its mean "
        "(`own_totals_mean`) and its impurity $Q$ (`own_totals_q`)."
    ),
    parts=[
        parts.mean_from_totals_part("own_totals_mean", stated_totals),
        parts.q_from_totals_part("own_totals_q", stated_totals),
    ],
    hints=working.TOTALS_HINTS,
    solution=working.from_totals,
)


def _draw_audit(random: Random) -> Data:
    size, centre = random.choice([4, 5]), random.randint(5, 9)
    y = _lopsided(random, size, centre)
    n, total, squares = totals_of(y)
    of_another_list = totals_of(_lopsided(random, size, centre))[2]
    impossible = size * centre**2 - 2 * random.randint(1, 8)
    return {"n": n, "total": total, "total_of_squares": random.choice([squares, of_another_list, impossible]), "y": y}


def _audit_solution(given: Given) -> str:
    record = stated_totals(given)
    possible = "not negative, so **yes**, some" if parts.is_possible(record) else "negative, so **no**: no"
    matches = "as recorded, so **yes**" if record == totals_of(given.y) else f"not {record[2]}, so **no**"
    return (
        f"1. The shortcut on the record gives {working.shortcut(record)}. That is {possible} data could have "
        "these summaries.\n"
        f"2. The list has the recorded count and sum. Its squares add to {working.raw_squares(given.y)}, {matches}.\n"
        f"3. From the list's own totals, Q = {working.shortcut(totals_of(given.y))}. Centring on "
        f"{num(mean(given.y))} agrees: {working.added((value - mean(given.y)) ** 2 for value in given.y)} = "
        f"{num(sum_of_squares(given.y))}."
    )


OWN_AUDIT = Exercise(
    id="own_audit",
    title="Auditing a node's summaries",
    draw=_draw_audit,
    question=lambda given: (
        f"{working.audit_question(given)}\n\n"
        "1. Could any data at all have the recorded summaries (`own_audit_possible`)?\n"
        "2. Do they belong to this list (`own_audit_matches`)?\n"
        "3. What is the impurity $Q$ of the list (`own_audit_q`)?"
    ),
    parts=[
        parts.possible_part("own_audit_possible", stated_totals, responses),
        parts.matches_part("own_audit_matches", stated_totals, responses),
        parts.q_part(
            "own_audit_q", responses, also=[parts.trusts_summary(stated_totals, responses)], note="the list's Q"
        ),
    ],
    hints=working.AUDIT_HINTS,
    solution=_audit_solution,
)

UNIT_NAMES = {10: "tens", 100: "hundreds", 1000: "thousands"}


def _draw_units(random: Random) -> Data:
    unit = random.choice(list(UNIT_NAMES))
    return {"n": random.randint(4, 9), "q": random.randint(11, 60), "unit": unit, "rise": random.randint(2, 5)}


OWN_UNITS = Exercise(
    id="own_units",
    title="What changes a node's impurity",
    draw=_draw_units,
    question=lambda given: (
        f"A node holds {given.n} claims, written in {UNIT_NAMES[given.unit]} of dollars, and its impurity is "
        f"$Q = {given.q}$. Find $Q$ after each of these changes. Start from the original node each time.\n\n"
        "1. The claims are rewritten in dollars (`own_units_dollars`).\n"
        "2. Every row is entered twice by accident (`own_units_twice`).\n"
        f"3. A handling fee adds {given.rise} to every claim, in the original units (`own_units_fee`)."
    ),
    parts=[
        parts.dollars_part("own_units_dollars"),
        parts.entered_twice_part("own_units_twice", lambda given: given.q),
        Part(
            "own_units_fee",
            Number(),
            lambda given: given.q,
            "What does the fee do to the mean? What then happens to each deviation?",
            [
                Mistake("keeps_old_mean", "That is what centring on the old mean gives. The mean moves too.",
                        lambda given: given.q + given.n * given.rise**2),
                Mistake("adds_shift", "That adds the fee to Q. Q is built from deviations, not from the claims.",
                        lambda given: given.q + given.rise),
                Mistake("adds_shift_per_row", "That adds every row's fee to Q, as though Q were the sum of the claims.",
                        lambda given: given.q + given.n * given.rise),
                Mistake("shift_as_scale", "That is what multiplying the claims gives. The fee is added.",
                        lambda given: given.q * given.rise**2),
            ],
            "Q after the fee",
        ),
    ],
    hints=[
        "For each change, ask what happens to the mean, and then to one row's deviation from it.",
        "Q is a sum of squared deviations. Has the size of each square changed, or their number, or neither?",
    ],
    solution=lambda given: (
        f"1. {working.in_dollars(given)}\n"
        f"2. The mean stays where it was, and each squared deviation appears twice: 2 × {given.q} = "
        f"{final(2 * given.q)}.\n"
        f"3. Every claim rises by {given.rise} and so does the mean. No deviation changes, so Q is still "
        f"{final(given.q)}."
    ),
)  # fmt: skip
