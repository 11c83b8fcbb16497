"""Measuring a tree: its depth, and its numbers of leaves and tests."""

import math
from random import Random

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed
from course_lib.exercises.tree_structure.trees import (
    INSIDE_A_TREE,
    LEANS_FALSE,
    PLANE_CUTS,
    SPECIES,
    SPECIES_CUTS,
    STUMP,
    leaf_depths,
    mirrored,
    paths,
    random_tree,
    written_out,
)
from course_lib.reference.growing import count_leaves, depth
from course_lib.tree import Leaf, Split, Tree


def depth_mistakes(tree: Tree) -> Mistakes:
    edges, leaves = depth(tree), count_leaves(tree)
    tests = leaves - 1
    one_short = "You left out one edge. Count the edge from the root, and also the edge into the leaf."
    return [
        ("counts_nodes", edges + 1, "You counted the nodes on the longest path. Count its edges."),
        ("shortest_path", min(leaf_depths(tree)), "You measured the shortest path. Measure the longest."),
        ("counts_leaves", leaves, "You counted the leaves. Count the edges on the longest path."),
        ("counts_splits", tests, "You counted every test in the tree. Count only those on the longest path."),
        ("subtracts_one", edges - 1, one_short),
        ("counts_edges", 2 * tests, "You counted every edge in the tree. Count only those on the longest path."),
        (
            "counts_all_nodes",
            tests + leaves,
            "You counted every node in the tree. Count the edges on the longest path.",
        ),
    ]


def leaf_count_mistakes(tree: Tree) -> Mistakes:
    leaves = count_leaves(tree)
    tests = leaves - 1
    only_if_full = "You took 2 to the power of the depth. That needs all paths to be equally long, so count the leaves."
    return [
        ("counts_splits", tests, "You counted the cuts. Count the pieces that they leave."),
        ("two_to_the_depth", 2 ** depth(tree), only_if_full),
        ("counts_all_nodes", tests + leaves, "You counted every node. Leave out those that ask a question."),
    ]


@exercise("Question 8: how deep?", minutes=1, data={"edges": [2, 4, 3]})
def q08(ask: Ask, edges: list[int]) -> None:
    longest, average = max(edges), sum(edges) / len(edges)
    ask.question("""
A tree has six leaves. The paths from the root to three of them, P, Q and R, have 2, 4 and 3 edges. Each of the other
three paths has the same length as one of these. What is the depth of the tree (`q08_depth`)?
""")
    answer = ask.count("q08_depth", longest, "What is the largest number of questions that a row could be asked?")
    answer.mistake("counts_nodes", longest + 1, "You counted the nodes on a path. Count its edges.")
    answer.mistake("average_path", average, "You averaged the lengths. Look for the path that asks the most questions.")
    answer.mistake(
        "subtracts_one",
        longest - 1,
        "You took one off a length. The lengths are already in edges, so use them as they are.",
    )
    answer.mistake("shortest_path", min(edges), "You measured the shortest path. Measure the longest.")
    answer.mistake("adds_paths", sum(edges), "You added the paths together. A row takes only one path, so choose one.")
    ask.hints("One path decides the depth.", "Can any of the other three leaves be further from the root?")
    ask.solution("""
Such a tree has its six leaves 2, 2, 2, 3, 4 and 4 edges below the root. Depth is the largest of these, **4**:
no row is asked more than four questions, and a row that ends at Q is asked exactly four.

P, Q and R could not have been the only leaves. Every test has two children, so a path of 4 edges passes 4 tests,
and a tree with 4 tests already has 5 leaves.
""")


@exercise("A tree that you cannot see", minutes=4, data={"leaves": 11})
def review_size(ask: Ask, leaves: int) -> None:
    tests, least_depth = leaves - 1, math.ceil(math.log2(leaves))
    ask.question("""
You are told only that a tree has 11 leaves, and that each test has two branches. How many tests does it contain
(`size_tests`)? What is the greatest depth, in edges, that it could have (`size_deepest`), and the least
(`size_shallowest`)?
""")
    step = "Start from a lone leaf. What does each new test do to the number of leaves?"
    count = ask.count("size_tests", tests, step)
    count.mistake(
        "test_per_leaf", leaves, "You counted a test for each leaf. Start again from a lone leaf, which needs none."
    )
    count.mistake(
        "counts_edges", 2 * tests, "You counted the branches. Each test has two, so count the tests themselves."
    )
    count.mistake(
        "counts_all_nodes", tests + leaves, "You counted the leaves as well. Count only the nodes that ask a question."
    )

    deepest = ask.count("size_deepest", tests, "Put as many of the tests as you can on a single path.")
    deepest.follows("tests", tests=count)
    deepest.mistake("counts_nodes", tests + 1, "You counted the nodes on the path. Count its edges.")
    deepest.mistake(
        "balanced_tree",
        least_depth,
        "You spread the tree as evenly as possible. Try a tree that grows on one side only.",
    )

    step = "Work out the most leaves that depth 1, 2, 3 and so on can hold."
    shallowest = ask.count("size_shallowest", least_depth, step)
    shallowest.mistake(
        "rounds_down", least_depth - 1, "You chose a depth that has room for only 8 leaves. Make room for all of them."
    )
    shallowest.mistake(
        "counts_nodes", least_depth + 1, "You counted the levels of nodes. Count the edges between the levels."
    )
    shallowest.mistake("shortest_path", 1, "You measured to the nearest leaf. Measure to the farthest.")
    ask.hints(
        "Sketch the trees with 2, 3 and 4 leaves, and look for the pattern.",
        "The deepest tree is a chain. The shallowest doubles its number of nodes at each level.",
    )
    ask.solution("""
Each test turns one leaf into two, so going from 1 leaf to 11 takes **10** tests. If they all lie on one path, that
path has **10** edges, and no path could have more. At the other extreme, depth 3 holds at most $2^3 = 8$ leaves, which
is too few, and the next level holds 16. So the least depth is **4**.
""")


def _draw_shape(random: Random) -> Data:
    wanted = random.randint(3, 6)  # left to chance, half of the trees would have depth 4
    labels = random.sample("ABC", 3) * 3  # neighbours differ, so no test is pointless
    while True:
        tree = random_tree(random, PLANE_CUTS, labels[: random.randint(6, 9)])
        if depth(tree) == wanted:
            return {"tree": tree}


@exercise("Depth and leaves", minutes=4, draw=_draw_shape)
def own_shape(ask: Ask, tree: Tree) -> None:
    depths = leaf_depths(tree)
    deepest, leaves = max(depths), len(depths)
    classes = {prediction for _, prediction in paths(tree)}
    ask.question(
        f"Sketch this tree.{written_out(tree)}What is its depth, counted in edges (`own_shape_depth`)? "
        "Into how many boxes does it cut the plane (`own_shape_boxes`)?"
    )
    ask.count("own_shape_depth", deepest, "For each leaf, count the tests above it.").mistakes(depth_mistakes(tree))
    boxes = ask.count("own_shape_boxes", leaves, "Which nodes own a box that is not cut again?")
    boxes.mistakes(leaf_count_mistakes(tree))
    boxes.mistake("box_per_class", len(classes), "You counted the classes. Two boxes may share one, so count boxes.")
    ask.hints("Each level of indentation is one edge further from the root.", "Every leaf owns one box.")
    ask.solution(
        f"In the order written, the leaves lie {listed(depths)} edges below the root. The depth is the largest of "
        f"these, {final(deepest)}. Each leaf owns a box, so there are {final(leaves)} boxes. As a check, that is one "
        f"more than the {leaves - 1} tests."
    )


def _full_tree(random: Random, levels: int) -> Tree:
    if levels == 0:
        return Leaf(random.choice(SPECIES))
    return Split((f"x{levels}", random.randint(1, 9)), _full_tree(random, levels - 1), _full_tree(random, levels - 1))


def _chain(random: Random, sides: list[bool]) -> Tree:
    """One long path, which takes these branches."""
    if not sides:
        return Leaf(random.choice(SPECIES))
    test, rest = (f"x{len(sides)}", random.randint(1, 9)), _chain(random, sides[1:])
    leaf = Leaf(random.choice(SPECIES))
    return Split(test, rest, leaf) if sides[0] else Split(test, leaf, rest)


@exercise("Measuring depth", minutes=8)
def write_depth(ask: Ask) -> None:
    ask.question("""
Write `tree_depth(tree)`. `tree` is a `Split` or a lone `Leaf`. Return its depth: the most edges between the root and
any leaf. A lone leaf has depth 0.
""")
    ask.question(INSIDE_A_TREE)
    step = "Get a lone leaf right first, then a tree with one test."
    function = ask.function("tree_depth", depth, step, Value("a whole number"))
    function.example("a lone leaf", tree=Leaf("P"))
    function.example("a tree with one test", tree=STUMP)
    function.example("a tree that is deeper on its False side", tree=LEANS_FALSE)
    function.example("a tree with tests on both sides", tree=Split("w <= 4", true=mirrored(LEANS_FALSE), false=STUMP))
    random = ask.random
    function.hidden("a lone leaf", tree=Leaf(random.choice(SPECIES)))
    function.hidden("a lone leaf", tree=Leaf(-random.randint(1, 9) / 4))
    for levels in (1, random.randint(3, 5)):
        function.hidden("a tree with all its leaves on one level", tree=_full_tree(random, levels))
    for side in (True, False):
        function.hidden("a tree that leans to one side", tree=_chain(random, [side] * random.randint(3, 7)))
        zigzag = [side, not side, not side, side] * 3 + [side] * random.randint(0, 4)
        function.hidden("a longest path that zigzags", tree=_chain(random, zigzag))
        bushy, deep = _full_tree(random, 3), _chain(random, [side] * 4)
        uneven = Split("x0 <= -2", *((bushy, deep) if side else (deep, bushy)))
        function.hidden("a deeper side that has fewer leaves", tree=uneven)
    amounts = [value / 4 for value in random.sample(range(-99, 99), 20)]
    function.hidden("a large regression tree", tree=random_tree(random, SPECIES_CUTS, amounts))

    @function.mistake("counts_levels", "Your function counts the nodes on the path. Count edges: a leaf adds none.")
    def counts_levels(tree: Tree) -> int:
        return 1 if isinstance(tree, Leaf) else 1 + max(counts_levels(tree.true), counts_levels(tree.false))

    @function.mistake(
        "adds_both_sides", "Your function adds the two sides, which counts every test. Keep only the deeper side."
    )
    def adds_both_sides(tree: Tree) -> int:
        return 0 if isinstance(tree, Leaf) else 1 + adds_both_sides(tree.true) + adds_both_sides(tree.false)

    @function.mistake("shortest_path", "Your function finds the nearest leaf. Make it find the farthest.")
    def shortest_path(tree: Tree) -> int:
        return 0 if isinstance(tree, Leaf) else 1 + min(shortest_path(tree.true), shortest_path(tree.false))

    @function.mistake("true_side_only", "Your function looks only down the True side. Measure both sides.")
    def true_side_only(tree: Tree) -> int:
        return 0 if isinstance(tree, Leaf) else 1 + true_side_only(tree.true)

    ask.hints(
        "Suppose that you knew the depths of `tree.true` and `tree.false`. What would the depth of `tree` be?",
        "The longest path takes one edge down to a child, and then that child's own longest path.",
    )
    ask.solution("""
A leaf has depth 0. From a `Split`, the longest path takes one edge to a child and carries on down, so the depth is one
more than that of the deeper child. Each call is on a smaller tree, so the recursion always ends.
""")
