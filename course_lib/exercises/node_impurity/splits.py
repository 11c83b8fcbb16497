"""The impurity that a split leaves in its two children, and the impurity that it removes."""

import itertools
from random import Random

from course_lib.answers import Choice
from course_lib.exercises.authoring import Answer, Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.node_impurity.one_node import Q_STEP, added, direct_working, lopsided
from course_lib.exercises.node_impurity.summaries import WHAT_Q_IS
from course_lib.exercises.node_impurity.whole_tree import ask_for_average, ask_for_total
from course_lib.exercises.recurring.sums_of_squares import sum_of_squares_mistakes
from course_lib.exercises.recurring.total_impurity import PARENT_CENTRE, Node, between, node_of, pooled_mean
from course_lib.reference.impurity import mean, squared_error

CHILD_HINTS = [
    "Treat each node as a small data set of its own, as though the other were not there.",
    "In each node, find that node's mean, and add the squared deviations from it.",
]
TOTAL_HINT = "The total is the plain sum of the two Qs, with no weights and no division."


def _both(a: list[int], b: list[int]) -> str:
    return f"A = {{{listed(a)}}} and B = {{{listed(b)}}}"


def _each_q_working(a: list[int], b: list[int]) -> str:
    return f"{direct_working(a, 'The mean of A')}\n\n{direct_working(b, 'The mean of B')}"


def _total_working(children: list[Node]) -> str:
    qs, rows = [child.q for child in children], sum(child.n for child in children)
    return f"The total is {added(qs)} = {final(sum(qs))}: one squared deviation for each of the {rows} rows."


def _between_terms(children: list[Node]) -> str:
    centre = pooled_mean(children)
    return " + ".join(f"{child.n} × ({num(child.mean)} − {num(centre)})²" for child in children)


def _ask_for_each_q(ask: Ask, children: list[Node]) -> dict[str, Answer]:
    centre, answers = pooled_mean(children), {}
    for letter, child in zip("AB", children, strict=True):
        q = ask.number(f"{ask.id}_q_{letter.lower()}", child.q, Q_STEP, f"Q of node {letter}")
        q.mistake("parent_mean_centre", squared_error(child.rows, centre), PARENT_CENTRE)
        q.mistakes(sum_of_squares_mistakes(child.rows))
        answers[letter] = q
    return answers


def _ask_for_qs_and_total(ask: Ask, children: list[Node]) -> Answer:
    qs = _ask_for_each_q(ask, children)
    total = ask_for_total(ask, children)
    total.follows("A + B", **qs)
    return total


def _ask_for_removed(ask: Ask, children: list[Node]) -> Answer:
    means, centre = [child.mean for child in children], pooled_mean(children)
    left, removed, once_each = sum(child.q for child in children), between(children), squared_error(means, centre)
    unsquared = sum(child.n * abs(child.mean - centre) for child in children)
    from_halfway = sum(child.n * (child.mean - mean(means)) ** 2 for child in children)
    parent_q = left + removed
    step = "For each child, square the gap between its mean and the parent's, and multiply by its number of rows."
    answer = ask.number(f"{ask.id}_removed", removed, step, "the impurity removed")
    answer.mistake(
        "remainder_not_reduction", left, "You gave the impurity that the split leaves. Give what it removes."
    )
    answer.mistake(
        "between_without_sizes",
        once_each,
        "You counted each child's squared gap once. Count it once for each of the child's rows.",
    )
    answer.mistake("between_unsquared", unsquared, "You did not square the gaps between the means. Square each one.")
    answer.mistake(
        "mean_of_child_means",
        from_halfway,
        "You put the parent's mean halfway between the children's. Weight each mean by its rows.",
    )
    answer.mistake(
        "parent_not_reduction",
        parent_q,
        "You gave the whole of the parent's Q. Subtract what stays inside the children.",
    )
    answer.mistake(
        "subtracts_average",
        parent_q - left / 2,
        "You took the children's average Q from the parent's. Take their total from it.",
    )
    return answer


@exercise("The same claims, cut elsewhere", minutes=5, data={"a": [2, 4], "b": [6, 8, 10, 12]})
def other_split(ask: Ask, a: list[int], b: list[int]) -> None:
    children = [node_of(a), node_of(b)]
    left, removed = sum(child.q for child in children), between(children)
    ask.question(
        f"A node holds six claims, and its impurity (within-node sum of squares) is {num(left + removed)}. A test "
        f"splits it into {_both(a, b)}. Find the total impurity that the split leaves (`other_split_total`) and the "
        "impurity that it removes (`other_split_removed`)."
    )
    total = ask_for_total(ask, children)
    _ask_for_removed(ask, children).follows("parent - total", parent=left + removed, total=total)
    ask.hints(
        "The children have changed, so their means have too. The parent has not.",
        "Find each child's Q about its own mean, and add the two.",
        "What is removed is the parent's Q less that total. The between-node sum should give the same number.",
    )
    ask.solution(
        _each_q_working(a, b),
        _total_working(children),
        f"The split removes {num(left + removed)} − {num(left)} = {final(removed)}. The between-node sum agrees: "
        f"{_between_terms(children)} = {num(removed)}. This split removes less than one into two halves would.",
    )


@exercise("Question 2: two nodes and their total", minutes=3, data={"a": [2, 6, 10], "b": [5, 9]})
def check2(ask: Ask, a: list[int], b: list[int]) -> None:
    children = [node_of(a), node_of(b)]
    ask.question(
        f"A split makes the nodes {_both(a, b)}. Find the impurity $Q$ of each (`check2_q_a`, `check2_q_b`) and "
        f"the total (`check2_total`). {WHAT_Q_IS}"
    )
    _ask_for_qs_and_total(ask, children)
    ask.hints(*CHILD_HINTS, TOTAL_HINT)
    ask.solution(_each_q_working(a, b), _total_working(children))


@exercise("Question 4: the same mean", minutes=2, data={"a": [4, 4, 4], "b": [2, 4, 6]})
def check4(ask: Ask, a: list[int], b: list[int]) -> None:
    node_a, node_b = node_of(a), node_of(b)
    more, less = ("A", "B") if node_a.q > node_b.q else ("B", "A")
    ask.question(
        f"A split makes the nodes {_both(a, b)}. Both have mean 4. Find the impurity $Q$ of each (`check4_q_a`, "
        f"`check4_q_b`), and say which node's responses vary more (`check4_varies_more`). {WHAT_Q_IS}"
    )
    _ask_for_each_q(ask, [node_a, node_b])
    also = {wording: name for name in "AB" for wording in (f"node {name}", f"{name} varies more")}
    form = Choice(["A", "B", "same"], also | dict.fromkeys(["neither", "equal", "both"], "same"))
    step = "The nodes are of one size, so their Qs can be compared directly. What does a larger Q mean?"
    which = ask.answer("check4_varies_more", form, more, step)
    which.mistake(
        "equal_means_equal_spread", "same", "You compared the means, which say nothing of spread. Compare the Qs."
    )
    which.mistake(
        "signed_deviations", "same", "You may have added unsquared deviations, which always give zero. Square them."
    )
    which.mistake("low_Q_means_impure", less, "You read Q backwards. Take a larger Q to mean more variation.")
    ask.hints(
        "Equal means do not settle it. Write down each node's three deviations from 4.",
        "Square and add in each node. With equal sizes, the larger Q belongs to the more varied node.",
    )
    ask.solution(
        _each_q_working(a, b),
        f"Node {final(more)} varies more. Both nodes predict 4, but that is exactly right for every row of A, and "
        "misses two rows of B by 2 each. The mean gives a node's centre; Q gives the spread around it.",
    )


@exercise("Question 5: total and average", minutes=3, data={"a": [1, 3, 5], "b": [6, 8]})
def check5(ask: Ask, a: list[int], b: list[int]) -> None:
    children = [node_of(a), node_of(b)]
    total = sum(child.q for child in children)
    ask.question(
        f"A split makes the nodes {_both(a, b)}. Find the impurity $Q$ of each (`check5_q_a`, `check5_q_b`), the "
        f"total (`check5_total`), and the unweighted average of the two impurities (`check5_average`). {WHAT_Q_IS}"
    )
    ask_for_average(ask, children, _ask_for_qs_and_total(ask, children))
    ask.hints(
        *CHILD_HINTS,
        "The total adds the two Qs. The unweighted average shares that total between the nodes, not the rows.",
    )
    ask.solution(
        _each_q_working(a, b),
        _total_working(children),
        f"The unweighted average counts each node once: {num(total)} / 2 = {final(total / 2)}. "
        "It is the total, not this average, that is the squared error of the split.",
    )


def _two_means(random: Random, sizes: list[int]) -> list[int]:
    """Different whole means for children of these sizes, such that the parent's mean is whole too."""
    pairs = itertools.permutations(range(4, 17), 2)
    return random.choice([[a, b] for a, b in pairs if (sizes[0] * a + sizes[1] * b) % sum(sizes) == 0])


def _draw_split(random: Random) -> Data:
    sizes = random.choice([[3, 4], [4, 3], [3, 5], [5, 3]])
    means = _two_means(random, sizes)
    return {"a": lopsided(random, sizes[0], means[0]), "b": lopsided(random, sizes[1], means[1])}


@exercise("The impurity left by a split", minutes=5, draw=_draw_split)
def own_split(ask: Ask, a: list[int], b: list[int]) -> None:
    children = [node_of(a), node_of(b)]
    ask.question(
        f"A node of {len(a + b)} rows, whose mean is {num(mean(a + b))}, is split into {_both(a, b)}. Find the "
        "impurity $Q$ of each child (`own_split_q_a`, `own_split_q_b`) and the total impurity, or RSS, after the "
        f"split (`own_split_total`). {WHAT_Q_IS}"
    )
    _ask_for_qs_and_total(ask, children)
    ask.hints(*CHILD_HINTS, TOTAL_HINT)
    ask.solution(_each_q_working(a, b), _total_working(children))


def _draw_children(random: Random) -> Data:
    sizes = random.sample(random.choice([(3, 4), (3, 5), (3, 6), (4, 6), (4, 8), (6, 9)]), 2)
    means = _two_means(random, sizes)
    return {"sizes": sizes, "means": means, "qs": [2 * half for half in random.sample(range(2, 16), 2)]}


@exercise("From the children back to the parent's impurity", minutes=6, draw=_draw_children)
def own_parent(ask: Ask, sizes: list[int], means: list[int], qs: list[int]) -> None:
    children = [Node(*summary) for summary in zip(sizes, means, qs, strict=True)]
    rows, centre, halfway = sum(sizes), pooled_mean(children), mean(means)
    left, removed = sum(qs), between(children)
    ask.question(
        f"A node was split in two, and only these summaries were kept. {WHAT_Q_IS}"
        + table({"Child": "AB", "Rows": sizes, "Mean": means, "Q": qs})
        + "Find the parent's mean (`own_parent_mean`), the impurity that the split removed (`own_parent_removed`), "
        "and the parent's impurity $Q$ (`own_parent_q`)."
    )
    step = "Recover each child's sum of responses from its size and its mean."
    pooled = ask.number("own_parent_mean", centre, step, "the parent's mean")
    pooled.mistake(
        "mean_of_child_means", halfway, "You went halfway between the two means. Weight each by its number of rows."
    )
    pooled.mistake(
        "total_not_mean", centre * rows, "You gave the total of the responses. Divide it by the number of rows."
    )
    pooled.mistake(
        "sizes_swapped", sum(means) - centre, "You paired each mean with the other child's size. Use its own."
    )

    their_removed = _ask_for_removed(ask, children)
    their_removed.follows("np.sum(sizes * (means - centre) ** 2)", sizes=sizes, means=means, centre=pooled)

    once_each = left + squared_error(means, centre)
    from_halfway = left + sum(child.n * (child.mean - halfway) ** 2 for child in children)
    step = "The parent's Q is the impurity within the children plus the impurity between them."
    q = ask.number("own_parent_q", left + removed, step, "the parent's Q")
    q.follows("left + removed", left=left, removed=their_removed)
    q.mistake(
        "adds_child_impurities",
        left,
        "You gave the children's total. Add the spread between their means.",
    )
    q.mistake("between_only", removed, "You gave only what the split removed. Add what stayed in the children.")
    q.mistake("unweighted_average", left / 2 + removed, "You used the average of the children's Qs. Use their total.")
    q.mistake(
        "between_without_sizes",
        once_each,
        "You counted each child's squared gap once. Count it once for each of the child's rows.",
    )
    q.mistake(
        "mean_of_child_means",
        from_halfway,
        "You put the parent's mean halfway between the children's. Correct that first.",
    )
    ask.hints(
        "Size times mean gives a child's sum of responses. The parent holds the rows of both children.",
        r"A split removes the between-node sum: $n_t(\bar y_t - \bar y)^2$ for each child, added up.",
        "Before the split, the parent had all the impurity that is left and all that was removed.",
    )
    sums = " + ".join(f"{child.n} × {child.mean}" for child in children)
    ask.solution(
        "A child's responses add up to its size times its mean, so the parent's mean is "
        f"({sums}) / {rows} = {final(centre)}.",
        f"The split removed the between-node sum: {_between_terms(children)} = {final(removed)}.",
        "The parent's Q is what is left in the children plus what was removed: "
        f"{added([*qs, removed])} = {final(left + removed)}.",
    )
