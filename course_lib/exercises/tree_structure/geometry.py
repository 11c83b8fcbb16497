"""Questions 8 to 10: depth and geometry."""

from course_lib.answers import Choice, Count, YesNo
from course_lib.exercises.authoring import Exercise, Mistake, Part
from course_lib.exercises.tree_structure.mistakes import always, leaf_count_mistakes, only
from course_lib.reference.growing import count_leaves
from course_lib.tree import Leaf, Split

q08 = Exercise(
    id="q08",
    title="Question 8: how deep?",
    data={"edges": [2, 4, 3]},
    question="""
In the tree just drawn, the paths from the root to the leaves P, Q and R have 2, 4 and 3 edges. What is the depth
of the tree (`q08_depth`)?
""",
    parts=[
        Part(
            "q08_depth",
            Count(),
            lambda g: max(g.edges),
            "What is the largest number of questions that a row could be asked?",
            [
                Mistake("counts_nodes", "That counts the nodes on a path. Count edges.", lambda g: max(g.edges) + 1),
                Mistake(
                    "average_path",
                    "That is the average of the three lengths. Depth is about the worst case.",
                    lambda g: sum(g.edges) / len(g.edges),
                ),
                Mistake(
                    "subtracts_one",
                    "That takes one off a length that was already counted in edges.",
                    lambda g: max(g.edges) - 1,
                ),
                Mistake("shortest_path", "That is the length of the shortest path.", lambda g: min(g.edges)),
                Mistake("adds_paths", "That adds the paths together. A row takes only one.", lambda g: sum(g.edges)),
            ],
        )
    ],
    hints=["One path decides the depth.", "Look at the other three leaves too. Is any of them further from the root?"],
    solution="""
From left to right the six leaves lie 2, 2, 2, 3, 4 and 4 edges below the root. Depth is the largest of these, **4**:
no row is asked more than four questions, and a row that ends at Q is asked exactly four.

P, Q and R could not have been the only leaves. Every test has two children, so a path of 4 edges passes 4 tests,
and a tree with 4 tests already has 5 leaves.
""",
)

TWO_CUTS = Split("x1 <= 5", true=Leaf("left"), false=Split("x2 <= 3", true=Leaf("lower"), false=Leaf("upper")))

q09 = Exercise(
    id="q09",
    title="Question 9: counting boxes",
    question="""
A tree's root tests `x1 <= 5`. Its True child is a leaf. Its False child tests `x2 <= 3`, and has two leaves for
children. Sketch the plane, with `x1` across and `x2` up. Into how many boxes does the tree cut it (`q09_boxes`)?
Does the cut at `x2 = 3` run horizontally or vertically (`q09_direction`)?
""",
    parts=[
        Part(
            "q09_boxes",
            Count(),
            lambda g: count_leaves(TWO_CUTS),
            "Draw the first cut, then draw the second only where rows are asked that question.",
            [
                always(
                    "cut_crosses_plane",
                    "That is what running the second cut across the whole plane gives. It divides only its own node.",
                    4,
                ),
                *only(leaf_count_mistakes(lambda g: TWO_CUTS), "counts_splits", "counts_all_nodes"),
            ],
        ),
        Part(
            "q09_direction",
            Choice(["vertically", "horizontally"], {"vertical": "vertically", "horizontal": "horizontally"}),
            lambda g: "horizontally",
            "Mark two points that both have `x2` equal to 3, and join them.",
            [always("along_its_axis", "That runs along the `x2` axis. A cut goes across its axis.", "vertically")],
        ),
    ],
    hints=["The root's cut goes right across the plane.", "Is a row with `x1 = 2` ever asked about `x2`?"],
    solution="""
The root draws a vertical line at `x1 = 5`. The left side is a leaf and stays whole. The second test cuts across the
`x2` axis, so its line runs **horizontally**, and only on the right side. That makes **3** boxes, one for each leaf:

- `x1 <= 5`
- `x1 > 5 AND x2 <= 3`
- `x1 > 5 AND x2 > 3`

Their sides are parallel to the axes, and each has one prediction, so the prediction surface is flat within a box and
steps at its border. With more features the same reasoning gives hyper-rectangles.
""",
)

q10 = Exercise(
    id="q10",
    title="Question 10: a slanted border",
    question="""
The true border between two classes is the diagonal `x2 = x1`: class A lies above it and class B below. You fit a
tree of depth 5 to plenty of rows, with tests on `x1` and on `x2`. What shape is the border that the tree draws
(`q10_shape`)? Is there some greater depth at which it becomes exactly the diagonal (`q10_ever_exact`)?
""",
    parts=[
        Part(
            "q10_shape",
            Choice(
                ["diagonal line", "staircase", "smooth curve", "single axis-parallel line"], {"curve": "smooth curve"}
            ),
            lambda g: "staircase",
            "Which directions can the side of a box take?",
            [
                always(
                    "oblique_split",
                    "A slanted cut would need a test on both features at once. Each test looks at one.",
                    "diagonal line",
                ),
                always("smooths", "Nothing in a tree rounds off the corners of its boxes.", "smooth curve"),
                always(
                    "one_cut_only", "That is all that depth 1 can draw. This tree goes on.", "single axis-parallel line"
                ),
            ],
        ),
        Part(
            "q10_ever_exact",
            YesNo(),
            lambda g: "no",
            "Imagine a very deep tree's border under a magnifying glass.",
            [always("depth_makes_it_exact", "More depth gives more cuts, but no new kind of cut.", "yes")],
        ),
    ],
    hints=[
        "The tree's border is made from the sides of its boxes.",
        "Try to follow a diagonal on squared paper without leaving the printed lines.",
    ],
    solution="""
Each test cuts across one axis, so the border consists of horizontal and vertical pieces. Following a diagonal with
those makes a **staircase**. A deeper tree has more and smaller steps, and gets less of the plane wrong. But **no**
depth makes it exact: there are always finitely many pieces, and none of them is slanted.
""",
)

EXERCISES = [q08, q09, q10]
