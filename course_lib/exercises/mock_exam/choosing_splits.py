"""Questions on lesson 3: scoring and choosing a split."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import (
    Drawn,
    Point,
    exam_question,
    slip,
    statements_question,
)
from course_lib.reference.impurity import (
    entropy,
    error_rate,
    gini,
    mean,
    sum_of_squares,
)

Impurity = Callable[[Any], float]


def _draw_children(random: Random) -> Drawn:
    sizes = random.sample([10, 20, 30, 40, 50], 2)
    claims = [random.randint(1, size - 1) for size in sizes]
    if abs(claims[0] / sizes[0] - claims[1] / sizes[1]) < 0.25:
        return None
    return {"children": [[claim, size - claim] for claim, size in zip(claims, sizes, strict=True)]}


def _children_table(g: Given) -> str:
    claim, no_claim = zip(*g.children, strict=True)
    return table({"Child": ["True", "False"], "Claim": claim, "No claim": no_claim})


def _parent(g: Given) -> list[int]:
    return [a + b for a, b in zip(*g.children, strict=True)]


def _weighted(g: Given, impurity: Impurity) -> float:
    return sum(sum(child) * impurity(child) for child in g.children) / sum(_parent(g))


def _crosswise(g: Given, impurity: Impurity) -> float:
    return sum(map(impurity, g.children)) - _weighted(g, impurity)


def _fall(g: Given, impurity: Impurity) -> float:
    return impurity(_parent(g)) - _weighted(g, impurity)


def _weighting(g: Given, impurity: Impurity) -> str:
    terms = [f"\\frac{{{sum(c)}}}{{{sum(_parent(g))}}} \\times {impurity(c):.4f}" for c in g.children]
    return f"${' + '.join(terms)} = {_weighted(g, impurity):.4f}$"


WEIGHTED_GINI = exam_question(
    10,
    lesson=3,
    draw=_draw_children,
    decimals=3,
    question=lambda g: (
        f"A split divides a node's policies as follows.{_children_table(g)}"
        "Calculate the weighted Gini impurity of the two children."
    ),
    answer=lambda g: _weighted(g, gini),
    mistakes=[
        slip("unweighted", "giving both children the same weight", lambda g: sum(map(gini, g.children)) / 2),
        slip("weights_swapped", "weighting each child by the other's size", lambda g: _crosswise(g, gini)),
        slip("added", "adding the children's impurities with no weights", lambda g: sum(map(gini, g.children))),
        slip("fall_for_score", "finding the fall, not what is left", lambda g: _fall(g, gini)),
        slip("parent", "measuring the parent", lambda g: gini(_parent(g))),
        slip("error_rate", "using the error rate", lambda g: _weighted(g, error_rate)),
        slip("half_gini", "using p(1 - p) for one class alone", lambda g: _weighted(g, gini) / 2),
        slip("entropy", "using entropy", lambda g: _weighted(g, entropy)),
    ],
    hints=["With two classes, a child's Gini is $2p(1 - p)$.", "Weight each child by its share of all the policies."],
    solution=lambda g: (
        "Find each child's Gini as $2p(1 - p)$, where $p$ is its share of claims, and weight it by the "
        f"child's share of the policies: {_weighting(g, gini)}."
    ),
)

INFORMATION_GAIN = exam_question(
    25,
    lesson=3,
    draw=_draw_children,
    decimals=3,
    question=lambda g: (
        f"A test on the driver's record divides a node's policies as follows.{_children_table(g)}"
        "Calculate the information gain, in bits."
    ),
    answer=lambda g: _fall(g, entropy),
    mistakes=[
        slip("natural_log", "using natural logarithms", lambda g: _fall(g, entropy) * math.log(2)),
        slip("log_10", "using logarithms to base 10", lambda g: _fall(g, entropy) * math.log10(2)),
        slip(
            "unweighted",
            "giving both children the same weight",
            lambda g: abs(entropy(_parent(g)) - sum(map(entropy, g.children)) / 2),
        ),
        slip("score_for_fall", "finding what is left, not the fall", lambda g: _weighted(g, entropy)),
        slip("even_parent", "taking the parent's entropy to be 1 bit", lambda g: 1 - _weighted(g, entropy)),
        slip("gini", "using Gini impurity", lambda g: _fall(g, gini)),
        slip("parent", "stopping at the parent's entropy", lambda g: entropy(_parent(g))),
        slip(
            "purer_child",
            "comparing the parent with its purer child alone",
            lambda g: entropy(_parent(g)) - min(map(entropy, g.children)),
        ),
    ],
    hints=["Add the two children to get the parent's counts.", "Subtract the size-weighted entropy from the parent's."],
    solution=lambda g: (
        f"The parent has counts {listed(_parent(g))}, so $\\sum p \\log_2(1/p)$ is "
        f"{entropy(_parent(g)):.4f} bits. The children's weighted entropy is {_weighting(g, entropy)}. "
        f"The gain is the difference, {_fall(g, entropy):.4f}."
    ),
)

REGIONS = ["East", "North", "South", "West"]


def _by_mean(g: Given) -> list[int]:
    return sorted(range(len(REGIONS)), key=g.means.__getitem__)


def _cuts(g: Given, order: Sequence[int], pooled: bool = True) -> list[tuple[int, int, float, float]]:
    """For each cut of the regions in this order, the two sides' sizes and then their means."""

    def size(side: Sequence[int]) -> int:
        return sum(g.sizes[k] for k in side)

    def centre(side: Sequence[int]) -> float:
        return sum(g.sizes[k] * g.means[k] for k in side) / size(side) if pooled else mean([g.means[k] for k in side])

    return [(size(order[:k]), size(order[k:]), centre(order[:k]), centre(order[k:])) for k in range(1, len(order))]


def _fall_in_q(cut: tuple[int, int, float, float]) -> float:
    left, right, left_mean, right_mean = cut
    return left * right / (left + right) * (left_mean - right_mean) ** 2


def _best_cut(g: Given) -> tuple[int, int, float, float]:
    return max(_cuts(g, _by_mean(g)), key=_fall_in_q)


def _squared_gap(g: Given) -> float:
    return (_best_cut(g)[2] - _best_cut(g)[3]) ** 2


BEST_GROUPING = exam_question(
    18,
    lesson=3,
    decimals=1,
    draw=lambda random: {"sizes": random.choices(range(1, 7), k=4), "means": random.sample(range(2, 18), 4)},
    question=lambda g: (
        "The claims in a node come from four regions."
        + table({"Region": REGIONS, "Number of claims": g.sizes, "Mean claim": g.means}, True)
        + "Calculate the largest fall in $Q$ that one split of the regions into two groups can give."
    ),
    answer=lambda g: _fall_in_q(_best_cut(g)),
    mistakes=[
        slip(
            "listed_order",
            "cutting the regions in the order listed",
            lambda g: max(map(_fall_in_q, _cuts(g, range(4)))),
        ),
        slip(
            "mean_of_means",
            "averaging the regions' means without their sizes",
            lambda g: max(map(_fall_in_q, _cuts(g, _by_mean(g), pooled=False))),
        ),
        slip(
            "lowest_fall",
            "choosing the cut with the lowest fall",
            lambda g: min(map(_fall_in_q, _cuts(g, _by_mean(g)))),
        ),
        slip("no_sizes", "squaring the distance between the means and stopping there", _squared_gap),
        slip(
            "gap_unsquared",
            "not squaring the distance between the means",
            lambda g: _fall_in_q(_best_cut(g)) / math.sqrt(_squared_gap(g)),
        ),
        slip("no_division", "not dividing by the node's size", lambda g: _fall_in_q(_best_cut(g)) * sum(g.sizes)),
        slip(
            "all_rows", "multiplying the squared distance by the node's size", lambda g: _squared_gap(g) * sum(g.sizes)
        ),
        slip(
            "four_groups",
            "giving every region its own leaf",
            lambda g: sum_of_squares([m for m, n in zip(g.means, g.sizes, strict=True) for _ in range(n)]),
        ),
        slip(
            "falls_added", "adding the falls of all three cuts", lambda g: sum(map(_fall_in_q, _cuts(g, _by_mean(g))))
        ),
    ],
    hints=[
        "Sort the regions by mean. Only three cuts need trying.",
        "A cut's fall is $n_L n_R (\\bar y_L - \\bar y_R)^2/n$.",
    ],
    solution=lambda g: (
        f"Sorted by mean, the regions run {listed(REGIONS[k] for k in _by_mean(g))}. Cut that order in "
        "each gap, taking each side's mean over its claims.\n\n"
        + "".join(
            f"- $\\frac{{{c[0]} \\times {c[1]}}}{{{c[0] + c[1]}}}({num(c[2])} - {num(c[3])})^2 = {_fall_in_q(c):.2f}$\n"
            for c in _cuts(g, _by_mean(g))
        )
        + f"\nThe largest fall is {_fall_in_q(_best_cut(g)):.2f}."
    ),
)


STATEMENTS = statements_question(
    3,
    lesson=3,
    about="choosing a split",
    hint="Think of a node in which claims are rare, and of what one cut can and cannot change there.",
    points=[
        Point(
            "error_rate",
            "what the error rate can see",
            true="If both children keep the parent's majority class, the Gini impurity can still fall.",
            false="If both children keep the parent's majority class, the error rate can still fall.",
            why="No prediction changes, so the same rows are wrong. Gini falls whenever the children's class "
            "shares differ.",
        ),
        Point(
            "candidates",
            "candidate thresholds",
            true="A feature with 6 different values among 10 rows offers 5 cuts.",
            false="A feature with 6 different values among 10 rows offers 9 cuts.",
            why="There is one cut for each gap between different values. Equal values cannot be parted.",
        ),
        Point(
            "groupings",
            "splits on categories",
            true="Four unordered categories can be divided into two non-empty groups in 7 ways.",
            false="Four unordered categories can be divided into two non-empty groups in 14 ways.",
            why="Swapping the sides gives the same split, so there are $2^{4-1} - 1 = 7$.",
        ),
        Point(
            "distant_means",
            "what makes a cut good",
            true="The fall in $Q$ depends on the children's sizes as well as the distance between their means.",
            false="The fall in $Q$ is largest for the cut with the greatest distance between the children's means.",
            why="The fall is $n_L n_R / n$ times the squared distance, so a cut that sets one odd row aside can lose.",
        ),
        Point(
            "log_base",
            "the base of the logarithm",
            true="Entropy in natural logarithms ranks a node's cuts just as entropy in bits does.",
            false="Entropy in natural logarithms can prefer a different cut from entropy in bits.",
            why="Changing the base multiplies every entropy by one positive number, which keeps their order.",
        ),
    ],
)

QUESTIONS = [WEIGHTED_GINI, INFORMATION_GAIN, BEST_GROUPING, STATEMENTS]
