"""The boxes into which a tree cuts the plane."""

from collections.abc import Sequence
from random import Random

from course_lib.answers import Choice, Count, ListOf, YesNo
from course_lib.exercises.authoring import Ask, Data, exercise, final
from course_lib.exercises.tree_structure.depth_and_size import leaf_count_mistakes
from course_lib.exercises.tree_structure.trees import (
    PLANE_CUTS,
    Step,
    draw_tree_and_leaf,
    path_to,
    path_working,
    written_out,
)
from course_lib.reference.growing import count_leaves
from course_lib.tree import Leaf, Split, Tree

PLANE_SIDE = 10


@exercise("Question 9: counting boxes", minutes=3)
def q09(ask: Ask) -> None:
    tree = Split("x1 <= 5", true=Leaf("left"), false=Split("x2 <= 3", true=Leaf("lower"), false=Leaf("upper")))
    ask.question("""
A tree's root tests `x1 <= 5`. Its True child is a leaf. Its False child tests `x2 <= 3`, and has two leaves for
children. Sketch the plane, with `x1` across and `x2` up. Into how many boxes does the tree cut it (`q09_boxes`)?
Does the cut at `x2 = 3` run horizontally or vertically (`q09_direction`)?
""")
    step = "Draw the first cut, then draw the second only where rows are asked that question."
    boxes = ask.count("q09_boxes", count_leaves(tree), step)
    too_long = "You ran the second cut across the whole plane. Draw it only inside its own node's box."
    boxes.mistake("cut_crosses_plane", 4, too_long)
    boxes.mistakes(leaf_count_mistakes(tree), only=["counts_splits", "counts_all_nodes"])

    directions = Choice(["vertically", "horizontally"], {"vertical": "vertically", "horizontal": "horizontally"})
    step = "Mark two points that both have `x2` equal to 3, and join them."
    direction = ask.answer("q09_direction", directions, "horizontally", step)
    direction.mistake("along_its_axis", "vertically", "You drew the cut along the `x2` axis. Draw it across that axis.")
    ask.hints("The root's cut goes right across the plane.", "Is a row with `x1 = 2` ever asked about `x2`?")
    ask.solution("""
The root draws a vertical line at `x1 = 5`. The left side is a leaf and stays whole. The second test cuts across the
`x2` axis, so its line runs **horizontally**, and only on the right side. That makes **3** boxes, one for each leaf:

- `x1 <= 5`
- `x1 > 5 AND x2 <= 3`
- `x1 > 5 AND x2 > 3`

Their sides are parallel to the axes, and each has one prediction, so the prediction surface is flat within a box and
steps at its border. With more features the same reasoning gives hyper-rectangles.
""")


@exercise("Question 10: a slanted border", minutes=2)
def q10(ask: Ask) -> None:
    ask.question("""
The true border between two classes is the diagonal `x2 = x1`: class A lies above it and class B below. You fit a
tree of depth 5 to plenty of rows, with tests on `x1` and on `x2`. What shape is the border that the tree draws
(`q10_shape`)? Is there some greater depth at which it becomes exactly the diagonal (`q10_ever_exact`)?
""")
    also = dict.fromkeys(["stairs", "steps", "stepped", "staircase shape"], "staircase")
    also |= {"curve": "smooth curve", "diagonal": "diagonal line"}
    shapes = Choice(["diagonal line", "staircase", "smooth curve", "single axis-parallel line"], also)
    shape = ask.answer("q10_shape", shapes, "staircase", "Which directions can the side of a box take?")
    needs_both = "You chose a slanted cut, which needs both features in one test. Use one feature in each test."
    shape.mistake("oblique_split", "diagonal line", needs_both)
    shape.mistake(
        "smooths", "smooth curve", "You rounded off the corners, which a tree never does. Use only the sides of boxes."
    )
    shape.mistake(
        "one_cut_only",
        "single axis-parallel line",
        "You stopped after one cut, at depth 1. Go on to cut each side again.",
    )

    exact = ask.answer("q10_ever_exact", YesNo(), "no", "Imagine a very deep tree's border under a magnifying glass.")
    exact.mistake(
        "depth_makes_it_exact",
        "yes",
        "You expected depth to make a new kind of cut. Ask which way each extra cut can run.",
    )
    ask.hints(
        "The tree's border is made from the sides of its boxes.",
        "Try to follow a diagonal on squared paper without leaving the printed lines.",
    )
    ask.solution("""
Each test cuts across one axis, so the border consists of horizontal and vertical pieces. Following a diagonal with
those makes a **staircase**. A deeper tree has more and smaller steps, and gets less of the plane wrong. But **no**
depth makes it exact: there are always finitely many pieces, and none of them is slanted.
""")


def _sides(path: Sequence[Step]) -> list[int]:
    """The low and high end of x1 and then of x2, in the box to which this path leads."""
    ends = []
    for feature in PLANE_CUTS:
        own = [step for step in path if step.feature == feature]
        ends.append(max((step.threshold for step in own if not step.outcome), default=0))
        ends.append(min((step.threshold for step in own if step.outcome), default=PLANE_SIDE))
    return [int(end) for end in ends]


def _draw_box(random: Random) -> Data | None:
    return draw_tree_and_leaf(random, PLANE_CUTS, list("ABCDE"))


@exercise("Finding a leaf's box", minutes=4, draw=_draw_box)
def own_box(ask: Ask, tree: Tree, leaf: str) -> None:
    path = path_to(tree, leaf)
    *above, last = path
    sides, last_only, sibling = _sides(path), _sides([last]), _sides([*above, last.flipped()])
    true_only = _sides([step for step in path if step.outcome])
    ask.question(
        f"Both `x1` and `x2` run from 0 to {PLANE_SIDE}.{written_out(tree)}Where is the box of the leaf {leaf}? "
        "List four numbers: where it starts and ends in `x1`, then where it starts and ends in `x2` (`own_box_sides`)."
    )
    step = "Start with the whole square, and move one side inwards for each branch on the path."
    box = ask.answer("own_box_sides", ListOf(Count()), sides, step, note="[x1 from, x1 to, x2 from, x2 to]")
    box.mistake("last_test_only", last_only, "You used only the last cut. Keep the limits from the cuts above it too.")
    box.mistake(
        "sibling_box",
        sibling,
        "You took the wrong side of the last cut. Check whether the leaf is its True or its False child.",
    )
    box.mistake("parent_box", _sides(above), "You stopped before the last cut. Apply that one too.")
    box.mistake("axes_swapped", sides[2:] + sides[:2], "You gave `x2` before `x1`. Put the two ends of `x1` first.")
    box.mistake(
        "false_branches_ignored", true_only, "You used only the True branches. Move a side for each False branch too."
    )
    ask.hints(
        "Write the leaf's rule first.",
        "A True branch lowers the top end of its feature's range. A False branch raises the bottom end.",
    )
    ask.solution(
        path_working(path),
        "Keep the tightest limit on each side, and the edge of the square where there is none. "
        f"The sides are {final(sides)}.",
    )
