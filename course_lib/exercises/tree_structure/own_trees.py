"""Your own numbers: reading, measuring and building whole trees."""

import math
from collections.abc import Sequence
from itertools import groupby
from random import Random
from typing import Any

from course_lib.answers import Count, Given, ListOf, Rule, TreeOn
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.tree_structure.building import TREE_NOTE, TREE_STEP, perfect_tree
from course_lib.exercises.tree_structure.functions import strictly_less
from course_lib.exercises.tree_structure.mistakes import (
    depth_mistakes,
    leaf_count_mistakes,
    only,
    rule_mistakes,
    rule_text,
    size_mistakes,
)
from course_lib.exercises.tree_structure.trees import (
    Cuts,
    Step,
    label_changes,
    leaf_depths,
    mirrored,
    path_to,
    paths,
    random_tree,
    tree_cutting_at,
    written_out,
)
from course_lib.reference.growing import count_leaves, depth, predict_row
from course_lib.tree import Tree

DRIVER_CUTS = {"Age": range(25, 70, 5), "Miles": range(4, 22, 2)}
PLANE_CUTS = {"x1": range(1, 10), "x2": range(1, 10)}
PLANE_SIDE = 10


def draw_drivers(random: Random) -> dict[str, Any] | None:
    tree = random_tree(random, DRIVER_CUTS, random.sample(range(300, 1000, 50), 5))
    rows = [
        {name: random.choice(cuts) + random.choice([-1, 0, 1]) for name, cuts in DRIVER_CUTS.items()} for _ in range(3)
    ]
    tested = {step.feature for steps, _ in paths(tree) for step in steps}
    varied = len(tested) == 2 and len({predict_row(tree, row) for row in rows}) == len(rows)
    return {"tree": tree, "rows": rows} if varied else None


def premiums(given: Given) -> list[int]:
    return [predict_row(given.tree, row) for row in given.rows]


def follow_solution(given: Given) -> str:
    lines = []
    for number, (row, premium) in enumerate(zip(given.rows, premiums(given), strict=True), start=1):
        answers = (
            f"{step.feature} {row[step.feature]} ≤ {num(step.threshold)} is {step.outcome}"
            for step in path_to(given.tree, premium)
        )
        lines.append(f"- Driver {number}: {'; '.join(answers)}. The leaf says {premium}.")
    return "\n".join(lines) + f"\n\nThe premiums are {final(premiums(given))}."


own_follow = Exercise(
    id="own_follow",
    title="Following rows down a tree",
    draw=draw_drivers,
    question=lambda g: (
        f"This tree sets a yearly premium.{written_out(g.tree)}Three drivers ask for a price."
        f"{table({'Driver': [1, 2, 3], **{name: [row[name] for row in g.rows] for name in DRIVER_CUTS}})}"
        "List their three premiums, in order (`own_follow_premiums`)."
    ),
    parts=[
        Part(
            "own_follow_premiums",
            ListOf(Count()),
            premiums,
            "At each test, write the driver's value beside the threshold before you choose a branch.",
            [
                Mistake(
                    "boundary_goes_false",
                    "That is what sending a driver exactly on a threshold down the False branch gives.",
                    lambda g: [strictly_less(g.tree, row) for row in g.rows],
                ),
                Mistake(
                    "branches_swapped",
                    "That is what taking the False branch whenever a test holds gives.",
                    lambda g: [predict_row(mirrored(g.tree), row) for row in g.rows],
                ),
            ],
            note="a list of three numbers, in square brackets",
        )
    ],
    hints=[
        "Each driver starts again at the outermost `Split`.",
        "The `true=` and `false=` of one test are indented by the same amount. Equality counts as True.",
    ],
    solution=follow_solution,
)


def leaves_worth_asking(tree: Tree) -> list[Any]:
    """Those three branches down, by way of both features and both outcomes."""
    return [
        prediction
        for steps, prediction in paths(tree)
        if len(steps) == 3 and len({step.feature for step in steps}) == len({step.outcome for step in steps}) == 2
    ]


def draw_tree_and_leaf(random: Random, cuts: Cuts, labels: Sequence[str]) -> dict[str, Any] | None:
    tree = random_tree(random, cuts, random.sample(labels, len(labels)))
    leaves = leaves_worth_asking(tree)
    return {"tree": tree, "leaf": random.choice(leaves)} if leaves else None


def path_of(given: Given) -> list[Step]:
    return path_to(given.tree, given.leaf)


def path_working(given: Given) -> str:
    return "\n".join(f"- {step.outcome} at `{step.test()}` gives `{step.condition()}`." for step in path_of(given))


own_rule = Exercise(
    id="own_rule",
    title="The rule for a leaf",
    draw=lambda random: draw_tree_and_leaf(random, DRIVER_CUTS, ["Bronze", "Silver", "Gold", "Refer", "Decline"]),
    question=lambda g: (
        f"This tree sorts applications for motor insurance.{written_out(g.tree)}"
        f"Write the rule that covers exactly the drivers who reach the leaf {g.leaf} (`own_rule_text`)."
    ),
    parts=[
        Part(
            "own_rule_text",
            Rule(list(DRIVER_CUTS)),
            lambda g: rule_text(path_of(g), g.leaf),
            "Trace the path from the root, and write one condition for each branch.",
            rule_mistakes(path_of),
        )
    ],
    hints=[
        "Find the leaf, then work outwards to the root, noting `true=` or `false=` at each level.",
        "A True branch keeps its test and a False branch reverses it. A row must meet all the conditions.",
    ],
    solution=lambda g: (
        f"From the root:\n\n{path_working(g)}\n\nAll three must hold: **`{rule_text(path_of(g), g.leaf)}`**."
    ),
)


def draw_shape(random: Random) -> dict[str, Any]:
    labels = random.sample("ABC", 3) * 3  # neighbours differ, so no test is pointless
    return {"tree": random_tree(random, PLANE_CUTS, labels[: random.randint(6, 9)])}


own_shape = Exercise(
    id="own_shape",
    title="Depth and leaves",
    draw=draw_shape,
    question=lambda g: (
        f"Sketch this tree.{written_out(g.tree)}What is its depth, counted in edges (`own_shape_depth`)? "
        "Into how many boxes does it cut the plane (`own_shape_boxes`)?"
    ),
    parts=[
        Part(
            "own_shape_depth",
            Count(),
            lambda g: depth(g.tree),
            "For each leaf, count the tests above it.",
            depth_mistakes(lambda g: g.tree),
        ),
        Part(
            "own_shape_boxes",
            Count(),
            lambda g: count_leaves(g.tree),
            "Which nodes own a box that is not cut again?",
            [
                *leaf_count_mistakes(lambda g: g.tree),
                Mistake(
                    "box_per_class",
                    "That counts the classes. Two boxes may predict the same class.",
                    lambda g: len({prediction for _, prediction in paths(g.tree)}),
                ),
            ],
        ),
    ],
    hints=["Each level of indentation is one edge further from the root.", "Every leaf owns one box."],
    solution=lambda g: (
        f"In the order written, the leaves lie {listed(leaf_depths(g.tree))} edges below the root. The depth is the "
        f"largest of these, {final(depth(g.tree))}. Each leaf owns a box, so there are {final(count_leaves(g.tree))} "
        f"boxes. As a check, that is one more than the {count_leaves(g.tree) - 1} tests."
    ),
)


def sides(steps: Sequence[Step], features: Sequence[str] = ("x1", "x2")) -> list[int]:
    """The low and high end of each feature, in the box to which these steps lead."""
    ends = []
    for feature in features:
        own = [step for step in steps if step.feature == feature]
        ends.append(max((step.threshold for step in own if not step.outcome), default=0))
        ends.append(min((step.threshold for step in own if step.outcome), default=PLANE_SIDE))
    return [math.floor(end) for end in ends]


own_box = Exercise(
    id="own_box",
    title="Finding a leaf's box",
    draw=lambda random: draw_tree_and_leaf(random, PLANE_CUTS, list("ABCDE")),
    question=lambda g: (
        f"Both `x1` and `x2` run from 0 to {PLANE_SIDE}.{written_out(g.tree)}Where is the box of the leaf {g.leaf}? "
        "List four numbers: where it starts and ends in `x1`, then where it starts and ends in `x2` (`own_box_sides`)."
    ),
    parts=[
        Part(
            "own_box_sides",
            ListOf(Count()),
            lambda g: sides(path_of(g)),
            "Start with the whole square, and move one side inwards for each branch on the path.",
            [
                Mistake(
                    "last_test_only",
                    "That is the last cut run across the whole square. The cuts above it still hold.",
                    lambda g: sides(path_of(g)[-1:]),
                ),
                Mistake(
                    "sibling_box",
                    "That is the box on the other side of the last cut.",
                    lambda g: sides([*path_of(g)[:-1], path_of(g)[-1].flipped()]),
                ),
                Mistake("parent_box", "That is the box before the last cut.", lambda g: sides(path_of(g)[:-1])),
                Mistake("axes_swapped", "That gives `x2` before `x1`.", lambda g: sides(path_of(g), ("x2", "x1"))),
                Mistake(
                    "false_branches_ignored",
                    "That uses only the True branches. A False branch moves a side too.",
                    lambda g: sides([step for step in path_of(g) if step.outcome]),
                ),
            ],
            note="[x1 from, x1 to, x2 from, x2 to]",
        )
    ],
    hints=[
        "Write the leaf's rule first.",
        "A True branch lowers the top end of its feature's range. A False branch raises the bottom end.",
    ],
    solution=lambda g: (
        f"From the root:\n\n{path_working(g)}\n\nKeep the tightest limit on each side, and the edge of the square "
        f"where there is none. The sides are {final(sides(path_of(g)))}."
    ),
)


def draw_runs(random: Random) -> dict[str, Any]:
    x = sorted(random.sample(range(1, 21), 8))
    starts = random.sample(range(1, len(x)), random.randint(2, 3))
    classes = random.sample("AB", 2)
    y = [classes[sum(start <= place for start in starts) % 2] for place in range(len(x))]
    order = random.sample(range(len(x)), len(x))
    return {"X": {"x": [x[place] for place in order]}, "y": [y[place] for place in order]}


def build_solution(given: Given) -> str:
    x, y = zip(*sorted(zip(given.X["x"], given.y, strict=True)), strict=True)
    gaps = ", then ".join(f"between {low} and {high}" for low, high in label_changes(x, y))
    tree = perfect_tree(given)
    return (
        f"Sort the rows.{table({'x': x, 'label': y}, sideways=True)}The label changes {gaps}. Each change needs a cut, "
        f"which makes {final(count_leaves(tree))} leaves. Here is one such tree.{written_out(tree)}"
        "The cuts may come in another order, or lie elsewhere in their gaps."
    )


own_build = Exercise(
    id="own_build",
    title="Building a perfect tree",
    draw=draw_runs,
    question=lambda g: (
        f"Eight rows have one feature, `x`.{table({'x': g.X['x'], 'label': g.y}, sideways=True)}"
        "What is the fewest leaves with which a tree can get them all right (`own_build_leaves`)? "
        "Build such a tree with `Split` and `Leaf` (`own_build_tree`)."
    ),
    parts=[
        Part(
            "own_build_leaves",
            Count(),
            lambda g: count_leaves(perfect_tree(g)),
            "Sort the rows by `x`, then count the runs of equal labels.",
            [
                Mistake("unsorted_runs", "That counts runs in the unsorted table.", lambda g: len(list(groupby(g.y)))),
                *only(leaf_count_mistakes(perfect_tree), "counts_splits", "counts_all_nodes"),
                *size_mistakes(lambda g: g.y),
            ],
        ),
        Part(
            "own_build_tree",
            TreeOn(),
            perfect_tree,
            TREE_STEP,
            [
                Mistake(
                    "cuts_at_next_value",
                    "Each threshold is the first value of the next run, so that row goes True with the run before.",
                    lambda g: tree_cutting_at([high for _, high in label_changes(g.X["x"], g.y)], g.X["x"], g.y),
                ),
                Mistake(
                    "branches_swapped",
                    "That is what exchanging `true` and `false` gives. Small values go True.",
                    lambda g: mirrored(perfect_tree(g)),
                ),
            ],
            note=TREE_NOTE,
        ),
    ],
    hints=[
        "Sort the rows by `x`, and mark each place where the label changes.",
        "Cut off the first run with a `Split`, and put the tree for the remaining rows on its `false` side.",
    ],
    solution=build_solution,
)

EXERCISES = [own_follow, own_rule, own_shape, own_box, own_build]
