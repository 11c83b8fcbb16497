"""Making small trees, listing their paths, and writing them into questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from course_lib.exercises.authoring import Data, num
from course_lib.reference.growing import predict_row
from course_lib.tree import Leaf, Split, Tree

Cuts = Mapping[str, Sequence[int]]  # the thresholds that each feature may use, in increasing order

DRIVER_CUTS = {"Age": range(25, 70, 5), "Miles": range(4, 22, 2)}
PLANE_CUTS = {"x1": range(1, 10), "x2": range(1, 10)}
SPECIES_CUTS = {name: range(10, 200, 2) for name in ("Height", "Girth", "Age")}
SPECIES = ["ash", "beech", "elm", "fir", "larch", "oak", "pine", "yew"]

NOTATION = 'A tree with one test is written like `Split("z <= 7", true=Leaf("P"), false=Leaf("Q"))`.'
INSIDE_A_TREE = (
    "A `Split` stands for the test `feature <= threshold`. It has a `.feature`, a `.threshold`, and the children "
    "`.true` and `.false`, each of which is a `Split` or a `Leaf`. A `Leaf` has a `.prediction`."
)

STUMP = Split("x <= 6", true=Leaf("P"), false=Leaf("Q"))
LEANS_FALSE = Split("x <= 6", true=Leaf("P"), false=Split("z <= 1", true=Leaf("Q"), false=Leaf("R")))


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


def wrong_rows(tree: Tree, x: Sequence[float], y: Sequence[str]) -> int:
    return sum(predict_row(tree, {"x": value}) != label for value, label in zip(x, y, strict=True))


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


def draw_tree_and_leaf(random: Random, cuts: Cuts, labels: Sequence[str]) -> Data | None:
    """The leaf lies three branches down, by way of both features and both outcomes."""
    tree = random_tree(random, cuts, random.sample(labels, len(labels)))
    leaves = [
        prediction
        for steps, prediction in paths(tree)
        if len(steps) == 3 and len({step.feature for step in steps}) == len({step.outcome for step in steps}) == 2
    ]
    return {"tree": tree, "leaf": random.choice(leaves)} if leaves else None


def path_working(path: Sequence[Step]) -> str:
    lines = [f"- {step.outcome} at `{step.test()}` gives `{step.condition()}`." for step in path]
    return "From the root:\n\n" + "\n".join(lines)


def written_out(tree: Tree) -> str:
    """The tree as a Markdown code block, indented by level."""
    return f"\n\n```python\n{_code(tree, 1)}\n```\n\n"


def _code(tree: Tree, level: int) -> str:
    if isinstance(tree, Leaf):
        return repr(tree).replace("'", '"')
    indent = "\n" + "    " * level
    true, false = _code(tree.true, level + 1), _code(tree.false, level + 1)
    return f'Split("{tree.feature} <= {num(tree.threshold)}",{indent}true={true},{indent}false={false})'
