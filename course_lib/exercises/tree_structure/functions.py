"""The functions to write: a leaf's vote, a row's way down, and a tree's depth."""

from collections import Counter
from random import Random
from typing import Any

from course_lib.answers import Value
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.exercises.tree_structure.trees import mirrored, paths, random_tree
from course_lib.reference.growing import depth, predict_row
from course_lib.reference.impurity import class_counts, errors, majority
from course_lib.tree import Leaf, Split, Tree

Row = dict[Any, float]
SPECIES = ["ash", "beech", "elm", "fir", "larch", "oak", "pine", "yew"]
CUTS = {name: range(10, 200, 2) for name in ("Height", "Girth", "Age")}


def vote(labels: list[str]) -> tuple[str, int]:
    counts = class_counts(labels)
    return majority(counts), errors(counts)


def first_seen_wins(labels: list[str]) -> tuple[str, int]:
    winner, count = Counter(labels).most_common(1)[0]
    return winner, len(labels) - count


def last_sorted_wins(labels: list[str]) -> tuple[str, int]:
    count, winner = max((labels.count(label), label) for label in labels)
    return winner, len(labels) - count


def counts_right_rows(labels: list[str]) -> tuple[str, int]:
    winner = max(sorted(labels), key=labels.count)
    return winner, labels.count(winner)


def largest_label(labels: list[str]) -> tuple[str, int]:
    return max(labels), len(labels) - labels.count(max(labels))


def vote_cases(random: Random) -> list[Case]:
    def leaf(*sizes: int) -> list[str]:
        classes = random.sample(SPECIES, len(sizes))
        labels = [label for label, size in zip(classes, sizes, strict=True) for _ in range(size)]
        return random.sample(labels, len(labels))

    cases = []
    for size in range(3, 7):
        tied = leaf(size, size, *[size] * (size % 2), 1)
        cases += [
            Case("two classes", labels=leaf(size + random.randint(1, 4), size)),
            Case("a winner with under half of the rows", labels=leaf(size + 1, size, size - 1, 2)),
            Case("a pure leaf", labels=leaf(size)),
            Case("a leaf with one row", labels=leaf(1)),
            Case("a tie", labels=tied),
            Case("a tie", labels=sorted(tied, reverse=True)),
        ]
    return cases


write_vote = FunctionExercise(
    id="write_vote",
    title="A leaf's vote",
    name="leaf_vote",
    question="""
Write `leaf_vote(labels)`. `labels` is a list of one or more strings: the classes of the training rows in a leaf.
Return a pair: the class that the leaf predicts, and the number of its rows that it gets wrong. A tie goes to the
first of the tied classes in sorted order.

For example, `leaf_vote(["oak", "elm", "oak"])` is `("oak", 1)`.
""",
    reference=vote,
    returns=Value("a pair: the predicted class and the number of errors"),
    examples=[
        Case("two classes", labels=["oak", "elm", "oak"]),
        Case("a pure leaf", labels=["fir", "fir"]),
        Case("a tie", labels=["yew", "elm", "ash", "elm", "yew"]),
        Case("another tie", labels=["ash", "pine"]),
        Case("four classes", labels=["ash", "fir", "oak", "fir", "yew"]),
    ],
    hidden=vote_cases,
    mistakes=[
        Mistake("first_seen_wins", "In a tie, your function takes the class that it meets first.", first_seen_wins),
        Mistake("last_sorted_wins", "In a tie, your function takes the last class in sorted order.", last_sorted_wins),
        Mistake("counts_right_rows", "Your second value counts the rows that are right.", counts_right_rows),
        Mistake("largest_label", "`max(labels)` compares the spellings, not the counts.", largest_label),
    ],
    step="Tally a failing example by hand, and compare both of your values.",
    hints=[
        "`sorted(set(labels))` lists the classes in order, and `labels.count(c)` counts the rows of class `c`.",
        "Go through the classes in sorted order, and change your winner only for a strictly larger count.",
    ],
    solution="""
Visit the classes in sorted order and keep the one with the largest count. `max` returns the first of several equal
best items, so sorting first is all that the tie rule needs. Every row outside the winning class is an error.
""",
)


def strictly_less(tree: Tree, row: Row) -> Any:
    while isinstance(tree, Split):
        tree = tree.true if row[tree.feature] < tree.threshold else tree.false
    return tree.prediction


def sides_swapped(tree: Tree, row: Row) -> Any:
    while isinstance(tree, Split):
        tree = tree.false if row[tree.feature] <= tree.threshold else tree.true
    return tree.prediction


def one_step_only(tree: Any, row: Row) -> Any:
    if isinstance(tree, Split):
        tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
    return tree.prediction


def returns_the_leaf(tree: Tree, row: Row) -> Any:
    while isinstance(tree, Split):
        tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
    return tree


def row_cases(random: Random) -> list[Case]:
    def case(kind: str, predictions: list[Any], on_threshold: bool = False) -> Case:
        tree = random_tree(random, CUTS, predictions)
        row: Row = {name: random.choice(cuts) + 0.5 for name, cuts in CUTS.items()}
        steps = max((steps for steps, _ in paths(tree)), key=len)
        for step in steps:  # each threshold lies within the earlier ones, so the row keeps to this longest path
            row[step.feature] = step.threshold + (-0.5 if step.outcome else 0.5)
        if on_threshold:
            row[steps[-1].feature] = steps[-1].threshold
        return Case(kind, tree=tree, row=row)

    cases = []
    for _ in range(4):
        cases += [
            case("a lone leaf", random.sample(SPECIES, 1)),
            case("a tree with one test", random.sample(SPECIES, 2)),
            case("a deep tree", random.sample(SPECIES, 8)),
            case("a regression tree", [value / 4 for value in random.sample(range(1, 400), 5)]),
            case("a row exactly on a threshold", random.sample(SPECIES, 4), on_threshold=True),
        ]
    return cases


STUMP = Split("x <= 6", true=Leaf("P"), false=Leaf("Q"))
LEANS_FALSE = Split("x <= 6", true=Leaf("P"), false=Split("z <= 1", true=Leaf("Q"), false=Leaf("R")))

write_follow = FunctionExercise(
    id="write_follow",
    title="Following a row",
    name="follow",
    question="""
Write `follow(tree, row)`. `tree` is a `Split` or a lone `Leaf`. `row` is a dictionary from feature names to numbers,
such as `{"Age": 30, "Miles": 12}`. Return the prediction of the leaf that the row reaches, which may be a label or a
number. A row exactly on a threshold goes True.
""",
    reference=predict_row,
    returns=Value("the leaf's prediction: a label or a number"),
    examples=[
        Case("a tree with one test", tree=STUMP, row={"x": 9}),
        Case("a row exactly on a threshold", tree=STUMP, row={"x": 6}),
        Case("a tree with two tests", tree=LEANS_FALSE, row={"x": 8, "z": 3}),
        Case("a lone leaf", tree=Leaf(2.5), row={"x": 1}),
    ],
    hidden=row_cases,
    mistakes=[
        Mistake("strictly_less", "Your function sends a row on the threshold False. The test is `<=`.", strictly_less),
        Mistake("sides_swapped", "Your function takes the False branch when the test holds.", sides_swapped),
        Mistake("one_step_only", "Your function takes one step, but the child may be another `Split`.", one_step_only),
        Mistake("returns_the_leaf", "Your function returns the leaf itself, not its `.prediction`.", returns_the_leaf),
    ],
    step="Trace the failing example by hand, saying at each line which node you are at.",
    hints=[
        "The row's value for a node's test is `row[node.feature]`.",
        "Keep a variable for the node that you are at. While it is a `Split`, replace it by one of its children.",
    ],
    solution="""
Stand at the root. For as long as the node is a `Split`, compare the row's value with its threshold and step to the
matching child. The loop can end only at a leaf, and for a lone leaf it never starts.
""",
)


def counts_levels(tree: Tree) -> int:
    return 1 if isinstance(tree, Leaf) else 1 + max(counts_levels(tree.true), counts_levels(tree.false))


def adds_both_sides(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + adds_both_sides(tree.true) + adds_both_sides(tree.false)


def shortest_path(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + min(shortest_path(tree.true), shortest_path(tree.false))


def true_side_only(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + true_side_only(tree.true)


def depth_cases(random: Random) -> list[Case]:
    def leaf() -> Tree:
        return Leaf(random.choice(SPECIES))

    def full(levels: int) -> Tree:
        return Split((f"x{levels}", random.randint(1, 9)), full(levels - 1), full(levels - 1)) if levels else leaf()

    def chain(sides: list[bool]) -> Tree:
        if not sides:
            return leaf()
        test, rest = (f"x{len(sides)}", random.randint(1, 9)), chain(sides[1:])
        return Split(test, rest, leaf()) if sides[0] else Split(test, leaf(), rest)

    cases = []
    for levels in (2, 3, 4):
        length = levels + random.randint(1, 4)
        cases += [
            Case("a lone leaf", tree=leaf()),
            Case("a tree with all its leaves on one level", tree=full(levels)),
            Case("a tree that leans to one side", tree=chain([True] * length)),
            Case("a tree that leans to one side", tree=chain([False] * length)),
            Case("a longest path that zigzags", tree=chain([True, False, False, True] * 2 + [False] * levels)),
            Case("a large, uneven tree", tree=random_tree(random, CUTS, random.choices(SPECIES, k=5 * levels))),
        ]
    return cases


write_depth = FunctionExercise(
    id="write_depth",
    title="Measuring depth",
    name="tree_depth",
    question="""
Write `tree_depth(tree)`. `tree` is a `Split` or a lone `Leaf`. Return its depth: the most edges between the root and
any leaf. A lone leaf has depth 0.
""",
    reference=depth,
    returns=Value("a whole number"),
    examples=[
        Case("a lone leaf", tree=Leaf("P")),
        Case("a tree with one test", tree=STUMP),
        Case("a tree that is deeper on its False side", tree=LEANS_FALSE),
        Case("a tree with tests on both sides", tree=Split("w <= 4", true=mirrored(LEANS_FALSE), false=STUMP)),
    ],
    hidden=depth_cases,
    mistakes=[
        Mistake("counts_levels", "Your function counts nodes on the path. A leaf adds no edge.", counts_levels),
        Mistake("adds_both_sides", "Your function adds the two sides, which counts every test.", adds_both_sides),
        Mistake("shortest_path", "Your function finds the nearest leaf, not the farthest.", shortest_path),
        Mistake("true_side_only", "Your function looks only down the True side.", true_side_only),
    ],
    step="Get a lone leaf right first, then a tree with one test.",
    hints=[
        "Suppose that you knew the depths of `tree.true` and `tree.false`. What would the depth of `tree` be?",
        "The longest path takes one edge down to a child, and then that child's own longest path.",
    ],
    solution="""
A leaf has depth 0. From a `Split`, the longest path takes one edge to a child and carries on down, so the depth is one
more than that of the deeper child. Each call is on a smaller tree, so the recursion always ends.
""",
)

EXERCISES = [write_vote, write_follow, write_depth]
