"""Making small trees, listing their paths, and writing them into questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from course_lib.exercises.authoring import num
from course_lib.tree import Leaf, Split, Tree

Cuts = Mapping[str, Sequence[int]]  # the thresholds that each feature may use, in increasing order


@dataclass(frozen=True)
class Step:
    """One branch of a path: a test, and how it came out."""

    feature: Any
    threshold: float
    outcome: bool

    def test(self) -> str:
        return f"{self.feature} <= {num(self.threshold)}"

    def condition(self, if_true: str = "<=", if_false: str = ">") -> str:
        return f"{self.feature} {if_true if self.outcome else if_false} {num(self.threshold)}"

    def flipped(self) -> "Step":
        return Step(self.feature, self.threshold, not self.outcome)


def paths(tree: Tree) -> Iterator[tuple[list[Step], Any]]:
    """The steps to each leaf, and its prediction, from left to right."""
    if isinstance(tree, Leaf):
        yield [], tree.prediction
        return
    for outcome, child in ((True, tree.true), (False, tree.false)):
        for steps, prediction in paths(child):
            yield [Step(tree.feature, tree.threshold, outcome), *steps], prediction


def path_to(tree: Tree, prediction: Any) -> list[Step]:
    return next(steps for steps, predicted in paths(tree) if predicted == prediction)


def leaf_depths(tree: Tree) -> list[int]:
    return [len(steps) for steps, _ in paths(tree)]


def mirrored(tree: Tree) -> Tree:
    """The tree with True and False exchanged at every test."""
    if isinstance(tree, Leaf):
        return tree
    return Split((tree.feature, tree.threshold), true=mirrored(tree.false), false=mirrored(tree.true))


def label_changes(x: Sequence[float], y: Sequence[str]) -> list[tuple[float, float]]:
    """The neighbouring values of x between which the label changes."""
    rows = sorted(zip(x, y, strict=True))
    return [(low, high) for (low, before), (high, after) in pairwise(rows) if before != after]


def tree_cutting_at(thresholds: Sequence[float], x: Sequence[float], y: Sequence[str]) -> Tree:
    """A chain of tests on x, whose leaves take the labels of the runs from left to right."""
    label_of = dict(zip(x, y, strict=True))
    tree: Tree = Leaf(label_of[max(x)])
    for threshold, (low, _) in reversed(list(zip(thresholds, label_changes(x, y), strict=True))):
        tree = Split(("x", threshold), true=Leaf(label_of[low]), false=tree)
    return tree


def smallest_perfect_tree(x: Sequence[float], y: Sequence[str]) -> Tree:
    return tree_cutting_at([(low + high) / 2 for low, high in label_changes(x, y)], x, y)


def random_tree(random: Random, cuts: Cuts, predictions: Sequence[Any]) -> Tree:
    """A tree with no empty box and a leaf for each prediction, or fewer if the thresholds run out."""
    features = [feature for feature in cuts if cuts[feature]]
    if len(predictions) == 1 or not features:
        return Leaf(predictions[0])
    feature = random.choice(features)
    choices = cuts[feature]
    margin = len(choices) // 4  # a central cut leaves thresholds for both sides
    place = random.randrange(margin, len(choices) - margin)
    share = random.randrange(1, len(predictions))
    return Split(
        (feature, choices[place]),
        true=random_tree(random, {**cuts, feature: choices[:place]}, predictions[:share]),
        false=random_tree(random, {**cuts, feature: choices[place + 1 :]}, predictions[share:]),
    )


def written_out(tree: Tree) -> str:
    """The tree as a Markdown code block, indented by level."""
    return f"\n\n```python\n{_code(tree, 1)}\n```\n\n"


def _code(tree: Tree, level: int) -> str:
    if isinstance(tree, Leaf):
        return repr(tree).replace("'", '"')
    indent = "\n" + "    " * level
    true, false = _code(tree.true, level + 1), _code(tree.false, level + 1)
    return f'Split("{tree.feature} <= {num(tree.threshold)}",{indent}true={true},{indent}false={false})'
