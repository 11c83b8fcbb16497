"""Questions on lesson 1: reading a tree."""

from collections.abc import Callable
from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import Mistake, listed, table
from course_lib.exercises.common_mistakes import error_count_mistakes
from course_lib.exercises.mock_exam.kinds import (
    Drawn,
    Point,
    exam_question,
    in_every_node,
    only,
    slip,
    statements_question,
)
from course_lib.reference.impurity import (
    errors,
    mean,
)


def _draw_routes(random: Random) -> Drawn:
    age_cut, value_cuts = random.randrange(25, 55, 5), random.sample(range(10, 32, 2), 2)
    ages = [age_cut, age_cut + random.randint(1, 15), age_cut + random.choice([-6, -3, 4, 9])]
    values = [random.randint(6, 35), value_cuts[1], random.randint(6, 35)]
    policies = random.sample([list(pair) for pair in zip(ages, values, strict=True)], 3)
    leaves = random.sample(range(200, 950, 10), 4)
    return {"age_cut": age_cut, "value_cuts": value_cuts, "leaves": leaves, "policies": policies}


def _at_most(x: float, threshold: float) -> bool:
    return x <= threshold


def _premiums(g: Given, root: Callable[..., bool] = _at_most, child: Callable[..., bool] = _at_most) -> list[int]:
    sides = [(0 if root(age, g.age_cut) else 1, value) for age, value in g.policies]
    return [g.leaves[2 * side + (0 if child(value, g.value_cuts[side]) else 1)] for side, value in sides]


def _misrouted(name: str, doing: str, **tests: Callable[..., bool]) -> Mistake:
    return slip(name, doing, lambda g: sum(_premiums(g, **tests)))


ROUTES = exam_question(
    1,
    lesson=1,
    draw=_draw_routes,
    decimals=0,
    question=lambda g: (
        "A regression tree sets a motor premium, in dollars, from the driver's age and the car's value."
        f"\n\n```text\nage <= {g.age_cut}\n"
        + "".join(
            f"    {side}: value <= {cut}\n        True: {g.leaves[2 * k]}\n        False: {g.leaves[2 * k + 1]}\n"
            for k, (side, cut) in enumerate(zip(["True", "False"], g.value_cuts, strict=True))
        )
        + "```"
        + table({"Policy": [1, 2, 3], "Age": [p[0] for p in g.policies], "Value": [p[1] for p in g.policies]}, True)
        + "Calculate the total premium for the three policies."
    ),
    answer=lambda g: sum(_premiums(g)),
    mistakes=[
        _misrouted("strict_root", "sending an age equal to the threshold to False", root=lambda x, t: x < t),
        _misrouted("strict_child", "sending a value equal to the threshold to False", child=lambda x, t: x < t),
        _misrouted("strict_tests", "reading every <= as <", root=lambda x, t: x < t, child=lambda x, t: x < t),
        _misrouted("root_swapped", "swapping True and False at the root", root=lambda x, t: x > t),
        _misrouted("children_swapped", "swapping True and False below the root", child=lambda x, t: x > t),
        _misrouted(
            "all_swapped", "swapping True and False throughout", root=lambda x, t: x > t, child=lambda x, t: x > t
        ),
        _misrouted("root_skipped", "using the first test on value for every age", root=lambda x, t: True),
    ],
    hints=["Take one policy at a time, starting at the root.", "A number equal to the threshold makes the test True."],
    solution=lambda g: (
        "A number equal to its threshold goes to True. The three policies reach the leaves "
        f"{listed(_premiums(g))}, which add to {sum(_premiums(g))}."
    ),
)

PERILS = ["Fire", "Theft", "Water"]


def _leaf_counts(g: Given) -> list[dict[str, int]]:
    return [dict(zip(PERILS, leaf, strict=True)) for leaf in g.counts]


def _peril_totals(g: Given) -> dict[str, int]:
    return {peril: sum(leaf[peril] for leaf in _leaf_counts(g)) for peril in PERILS}


def _misclassified(g: Given) -> list[int]:
    return [errors(leaf) for leaf in _leaf_counts(g)]


LEAF_ERRORS = exam_question(
    21,
    lesson=1,
    decimals=0,
    draw=lambda random: {"counts": [random.sample(range(1, 25), 3) for _ in range(3)]},
    question=lambda g: (
        "A classification tree for the cause of a claim has three leaves, with these training claims."
        + table({"Leaf": [1, 2, 3]} | {peril: [leaf[peril] for leaf in _leaf_counts(g)] for peril in PERILS})
        + "Calculate the number of training claims that the tree misclassifies."
    ),
    answer=lambda g: sum(_misclassified(g)),
    mistakes=[
        *in_every_node(
            only(
                error_count_mistakes(lambda g: g.node), "counts_correct", "runner_up_only", "rarest_only", "leaf_size"
            ),
            _leaf_counts,
        ),
        slip(
            "root_majority", "predicting the commonest cause overall in every leaf", lambda g: errors(_peril_totals(g))
        ),
        slip("worst_leaf", "counting the errors of the worst leaf alone", lambda g: max(_misclassified(g))),
        slip("mean_of_leaves", "averaging the leaves' errors", lambda g: mean(_misclassified(g))),
        slip(
            "predicts_rarest", "predicting each leaf's rarest cause", lambda g: sum(sum(c) - min(c) for c in g.counts)
        ),
        slip(
            "down_columns",
            "taking the largest count of each cause, not of each leaf",
            lambda g: sum(sum(c) - max(c) for c in zip(*g.counts, strict=True)),
        ),
    ],
    hints=["Decide first what each leaf predicts.", "Every claim outside its leaf's largest class is an error."],
    solution=lambda g: (
        "Each leaf predicts its largest class and gets its other claims wrong. The leaves make "
        f"{listed(_misclassified(g))} errors, which is {sum(_misclassified(g))} in all."
    ),
)


STATEMENTS = statements_question(
    12,
    lesson=1,
    about="a single decision tree",
    hint="Sketch a tree with three leaves, and the boxes that it makes.",
    points=[
        Point(
            "depth",
            "how depth is counted",
            true="A tree whose longest path from root to leaf holds four nodes has depth 3.",
            false="A tree whose longest path from root to leaf holds four nodes has depth 4.",
            why="Depth counts edges, and a path through four nodes has three of them.",
        ),
        Point(
            "leaf_value",
            "what a regression leaf predicts",
            true="A leaf's squared error is least when it predicts the mean of its responses.",
            false="A leaf's squared error is least when it predicts the median of its responses.",
            why="Moving a prediction a distance $d$ from the mean adds $n d^2$ to the squared error, so the mean"
            " is best.",
        ),
        Point(
            "borders",
            "the borders that a tree can draw",
            true="A deep tree on two features draws a diagonal class border as a fine staircase.",
            false="A deep tree on two features draws a diagonal class border as a slanted line.",
            why="Each test cuts across one axis. More depth makes the steps smaller, but they remain steps.",
        ),
        Point(
            "tied_classes",
            "tied classes",
            true="In a leaf with two tied classes, either label makes equally many training errors.",
            false="In a leaf with two tied classes, the first in sorted order makes fewer training errors.",
            why="Either label is right for the same number of rows. The tie rule only makes the choice repeatable.",
        ),
        Point(
            "perfect_fit",
            "zero training error",
            true="A tree with no training errors can do worse on new rows than a pruned version of it.",
            false="A tree with no training errors does at least as well on new rows as a pruned version of it.",
            why="The last splits may have fitted noise, which new rows do not share. Pruning them can then help.",
        ),
    ],
)

QUESTIONS = [ROUTES, LEAF_ERRORS, STATEMENTS]
