"""Questions that match a tree to the boxes into which it cuts the plane."""

from itertools import combinations
from random import Random
from typing import Any

from course_lib.answers import Label
from course_lib.exercises.authoring import Ask, Data, exercise
from course_lib.exercises.recurring.small_fits import small_tree
from course_lib.figures import exam_questions as figures
from course_lib.tree import Leaf, Split, Tree, boxes

LESSON, STEP = "01-tree-structure", "Lesson 1 teaches this."
FEATURES = ["x1", "x2"]
MISREADINGS = {
    "axes": "exchanged x1 and x2",
    "root": "exchanged the two branches of the root",
    "leaves": "exchanged the two leaves of each lower test",
}
MIXTURES = [list(some) for size in range(4) for some in combinations(MISREADINGS, size)]


def _draw_tree(random: Random) -> Data | None:
    """The tree that grows on four training rows. Its root tests one feature, and both children test the other."""
    root, cut, cuts = random.randrange(2), random.randint(3, 7), random.sample(range(2, 9), 2)
    sides = random.sample([random.sample(range(10, 35), 2), random.sample(range(55, 80), 2)], 2)
    rows = [[cut + side, lower + step] for side, lower in zip((-1, 1), cuts, strict=True) for step in (-1, 1)]
    X, y = [row[::-1] if root else row for row in rows], sides[0] + sides[1]
    if cut in cuts or small_tree(X, y) != _tree(root, cut, cuts, y):
        return None
    return {"root": root, "cut": cut, "cuts": cuts, "leaves": y, "training": [X, y]}


def _tree(root: int, cut: int, cuts: list[int], leaves: list[int], misread: list[str] | None = None) -> Tree:
    misread = misread or []
    root = 1 - root if "axes" in misread else root
    pairs = [pair[::-1] if "leaves" in misread else pair for pair in (leaves[:2], leaves[2:])]
    left, right = (Split((1 - root, at), Leaf(a), Leaf(b)) for at, (a, b) in zip(cuts, pairs, strict=True))
    return Split((root, cut), right, left) if "root" in misread else Split((root, cut), left, right)


def _boxes(tree: Tree) -> list[list[float]]:
    return [
        [*(min(10, max(0, edge)) for feature in (0, 1) for edge in box[feature]), leaf.prediction]
        for box, leaf in boxes(tree)
    ]


def _draw_partitions(random: Random) -> Data | None:
    """Any four of the seven misreadings may be shown, or the right panel would be the most like the others."""
    if (data := _draw_tree(random)) is None:
        return None
    shown = random.sample([[], *random.sample(MIXTURES[1:], 4)], 5)
    trees = [_tree(data["root"], data["cut"], data["cuts"], data["leaves"], misread) for misread in shown]
    return data | {"partitions": [sorted(_boxes(tree)) for tree in trees]}


@exercise("Match a tree to its boxes", minutes=3, draw=_draw_partitions, options=True, decimals=0)
def tree_to_boxes(
    ask: Ask, root: int, cut: int, cuts: list[int], leaves: list[int], partitions: list[list[list[float]]]
) -> None:
    def panel(misread: list[str]) -> int | None:
        drawn = sorted(_boxes(_tree(root, cut, cuts, leaves, misread)))
        return partitions.index(drawn) + 1 if drawn in partitions else None

    top, lower = FEATURES[root], FEATURES[1 - root]
    ask.question(f"""
A regression tree has two features, x1 and x2.

```text
{top} <= {cut}
    True: {lower} <= {cuts[0]}
        True: {leaves[0]}
        False: {leaves[1]}
    False: {lower} <= {cuts[1]}
        True: {leaves[2]}
        False: {leaves[3]}
```

Determine the number of the panel that shows this tree's boxes and predictions.
""")
    ask.figure(figures.five_partitions, partitions=partitions)
    answer = ask.number(ask.id, panel([]), STEP)
    for misread in MIXTURES[1:]:
        did = ", and ".join(MISREADINGS[name] for name in misread)
        answer.mistake("_and_".join(misread), panel(misread), f"You {did}. Follow one point down the tree to check.")
    ask.revise("A tree and its boxes", lesson=LESSON, section=3, practice="own_box")
    ask.hints("The root's test cuts right across the plane.", "The True side of a test holds the lower values.")
    ask.solution(
        f"The root cuts the whole plane at {top} = {cut}. The side with the lower values of {top} is then cut at "
        f"{lower} = {cuts[0]}. The corner where both features are low predicts {leaves[0]}. "
        f"Only panel {answer.value} shows all this."
    )


def _draw_rows(random: Random) -> Data | None:
    """Students can read a question's data, so it must not name the root."""
    return {"training": data["training"]} if (data := _draw_tree(random)) else None


@exercise("Find the root from the boxes", minutes=2, draw=_draw_rows, options=True)
def root_from_boxes(ask: Ask, training: list[Any]) -> None:
    tree: Any = small_tree(*training)
    root, cut, cuts = tree.feature, round(tree.threshold), [round(side.threshold) for side in (tree.true, tree.false)]
    top, lower = FEATURES[root], FEATURES[1 - root]
    ask.question(
        "The figure shows the regions that recursive binary splitting has made, with the prediction in each. "
        "Every test has the form `x < s`.",
        "Determine the test at the root of the tree.",
    )
    ask.figure(figures.one_partition, boxes=_boxes(tree))
    answer = ask.answer(ask.id, Label(), f"{top} < {cut}", STEP)
    crossing = "Find the line that crosses the whole plane"
    answer.mistake(
        "other_feature", f"{lower} < {cut}", "You named the other feature. Read the axis that the line meets."
    )
    for side, at in zip(("left", "right"), cuts, strict=True):
        answer.mistake(f"{side}_child", f"{lower} < {at}", f"You chose a line that stops at another line. {crossing}.")
        answer.mistake(
            f"{side}_child_other_feature",
            f"{top} < {at}",
            f"You chose a short line, and named the other feature. {crossing}, and read the axis that it meets.",
        )
    ask.revise("A tree and its boxes", lesson=LESSON, section=3, practice="own_box")
    ask.hints("The root's test applies to every row.", "A later test cuts only the region that it is given.")
    ask.solution(
        f"Only the line at {top} = {cut} crosses the whole plane. The other two lines stop at it, so they were made "
        f"later. The root's test is `{answer.value}`."
    )
