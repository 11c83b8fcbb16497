"""Sending a row down a tree to its leaf."""

from collections.abc import Iterable
from random import Random
from typing import Any

from course_lib.answers import Count, ListOf, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.exercises.recurring.inputs import NEAR, rescaled, uniform
from course_lib.exercises.recurring.reading_trees import routing_mistakes
from course_lib.exercises.tree_structure.trees import (
    DRIVER_CUTS,
    INSIDE_A_TREE,
    LEANS_FALSE,
    SPECIES,
    SPECIES_CUTS,
    STUMP,
    mirrored,
    path_to,
    paths,
    random_tree,
    written_out,
)
from course_lib.reference.growing import predict_row
from course_lib.tree import Leaf, Split, Tree

Row = dict[Any, float]


def strictly_less(tree: Tree, row: Row) -> Any:
    while isinstance(tree, Split):
        tree = tree.true if row[tree.feature] < tree.threshold else tree.false
    return tree.prediction


def _draw_drivers(random: Random) -> Data | None:
    tree = random_tree(random, DRIVER_CUTS, random.sample(range(300, 1000, 50), 5))
    rows = [
        {name: random.choice(cuts) + random.choice([-1, 0, 1]) for name, cuts in DRIVER_CUTS.items()} for _ in range(3)
    ]
    tested = {step.feature for steps, _ in paths(tree) for step in steps}
    varied = len(tested) == 2 and len({predict_row(tree, row) for row in rows}) == len(rows)
    return {"tree": tree, "rows": rows} if varied else None


def _route_working(tree: Tree, row: Row, premium: int) -> str:
    steps = path_to(tree, premium)
    tests = (f"{step.feature} {row[step.feature]} ≤ {num(step.threshold)} is {step.outcome}" for step in steps)
    return f"{'; '.join(tests)}. The leaf says {premium}."


@exercise("Following rows down a tree", minutes=3, draw=_draw_drivers)
def own_follow(ask: Ask, tree: Tree, rows: list[Row]) -> None:
    premiums = [predict_row(tree, row) for row in rows]
    if_strict = [strictly_less(tree, row) for row in rows]
    if_swapped = [predict_row(mirrored(tree), row) for row in rows]
    columns = {name: [row[name] for row in rows] for name in DRIVER_CUTS}
    ask.question(
        f"This tree sets a yearly premium.{written_out(tree)}Three drivers ask for a price."
        f"{table({'Driver': range(1, len(rows) + 1), **columns})}"
        "List their three premiums, in order (`own_follow_premiums`)."
    )
    step = "At each test, write the driver's value beside the threshold before you choose a branch."
    note = "a list of three numbers, in square brackets"
    prices = ask.answer("own_follow_premiums", ListOf(Count()), premiums, step, note)
    prices.mistakes(routing_mistakes(if_strict, if_swapped))
    ask.hints(
        "Each driver starts again at the outermost `Split`.",
        "The `true=` and `false=` of one test are indented by the same amount. Equality counts as True.",
    )
    routes = [f"- Driver {k + 1}: {_route_working(tree, row, premiums[k])}" for k, row in enumerate(rows)]
    ask.solution("\n".join(routes), f"The premiums are {final(premiums)}.")


def _tree_and_row(random: Random, predictions: list[Any], on_threshold: bool = False) -> Data:
    tree = random_tree(random, SPECIES_CUTS, predictions)
    row: Row = {name: random.choice(cuts) + 0.5 for name, cuts in SPECIES_CUTS.items()}
    steps = max((steps for steps, _ in paths(tree)), key=len)
    for step in steps:  # each threshold lies within the earlier ones, so the row keeps to this longest path
        row[step.feature] = step.threshold + (-0.5 if step.outcome else 0.5)
    if on_threshold:
        row[steps[-1].feature] = steps[-1].threshold
    return {"tree": tree, "row": row}


def _zigzag(random: Random, pairs: Iterable[Iterable[float]]) -> Data:
    """A test on a new feature for each pair of values. The row takes False and True by turns, and no leaf repeats."""
    names = random.sample(SPECIES, len(SPECIES))
    tree: Tree = Leaf(names.pop())
    row: Row = {}
    for number, pair in enumerate(pairs):
        feature, (low, high), other = f"x{number}", sorted(map(float, pair)), Leaf(names.pop())
        row[feature] = low if number % 2 else high
        tree = Split((feature, high), tree, other) if number % 2 else Split((feature, low), other, tree)
    return {"tree": tree, "row": row}


@exercise("Following a row", minutes=8)
def write_follow(ask: Ask) -> None:
    ask.question("""
Write `follow(tree, row)`. `tree` is a `Split` or a lone `Leaf`. `row` is a dictionary from feature names to numbers,
such as `{"Age": 30, "Miles": 12}`. Return the prediction of the leaf that the row reaches, which may be a label or a
number. A row exactly on a threshold goes True.
""")
    ask.question(INSIDE_A_TREE)
    step = "Trace the failing example by hand, saying at each line which node you are at."
    function = ask.function("follow", predict_row, step, Value("the leaf's prediction: a label or a number"))
    function.example("a tree with one test", tree=STUMP, row={"x": 9})
    function.example("a row exactly on a threshold", tree=STUMP, row={"x": 6})
    function.example("a tree with two tests", tree=LEANS_FALSE, row={"x": 8, "z": 3})
    function.example("a lone leaf", tree=Leaf(2.5), row={"x": 1})
    random = ask.random
    function.hidden("a lone leaf", **_tree_and_row(random, random.sample(SPECIES, 1)))
    function.hidden("a tree with one test", **_tree_and_row(random, random.sample(SPECIES, 2)))
    function.hidden("a deep tree", **_tree_and_row(random, random.sample(SPECIES, 8)))
    function.hidden("a deep tree", **_zigzag(random, uniform(random, 14).reshape(7, 2)))
    for sign in (1, -1):
        amounts = [sign * value / 4 for value in random.sample(range(1, 400, 2), 5)]
        function.hidden("a regression tree", **_tree_and_row(random, amounts))
    for leaves in (2, 5):
        borderline = _tree_and_row(random, random.sample(SPECIES, leaves), on_threshold=True)
        function.hidden("a row exactly on a threshold", **borderline)
    function.hidden("a row very near a threshold", **_zigzag(random, [(t, t + NEAR) for t in uniform(random, 2)]))
    for values in rescaled(uniform(random, 6)).values():
        function.hidden("negative, tiny or huge values", **_zigzag(random, values.reshape(3, 2)))

    function.mistake("strictly_less", "Your function sends a row on the threshold False. Compare with `<=`.")(
        strictly_less
    )

    @function.mistake("sides_swapped", "Your function takes the False branch when the test holds. Exchange the two.")
    def sides_swapped(tree: Tree, row: Row) -> Any:
        while isinstance(tree, Split):
            tree = tree.false if row[tree.feature] <= tree.threshold else tree.true
        return tree.prediction

    @function.mistake("one_step_only", "Your function takes only one step. Keep going while the node is a `Split`.")
    def one_step_only(tree: Any, row: Row) -> Any:
        if isinstance(tree, Split):
            tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
        return tree.prediction

    @function.mistake("returns_the_leaf", "Your function returns the leaf itself. Return its `.prediction`.")
    def returns_the_leaf(tree: Tree, row: Row) -> Any:
        while isinstance(tree, Split):
            tree = tree.true if row[tree.feature] <= tree.threshold else tree.false
        return tree

    ask.hints(
        "The row's value for a node's test is `row[node.feature]`.",
        "Keep a variable for the node that you are at. While it is a `Split`, replace it by one of its children.",
    )
    ask.solution("""
Stand at the root. For as long as the node is a `Split`, compare the row's value with its threshold and step to the
matching child. The loop can end only at a leaf, and for a lone leaf it never starts.
""")
