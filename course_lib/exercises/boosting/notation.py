"""Writing sums and boosted models into this lesson's questions and solutions."""

from collections.abc import Sequence

from course_lib.exercises.authoring import num
from course_lib.tree import Leaf, Tree


def added(values: Sequence[float]) -> str:
    """A sum as one would write it: 3 - 2 + 5."""
    return " + ".join(map(num, values)).replace("+ -", "- ")


def bracketed(value: float) -> str:
    return f"({num(value)})" if value < 0 else num(value)


def _written_out(tree: Tree, indent: int = 0) -> str:
    """A tree in the course's notation, with a line for each branch unless it is a stump."""
    if isinstance(tree, Leaf) or (isinstance(tree.true, Leaf) and isinstance(tree.false, Leaf)):
        return repr(tree)
    margin = " " * (indent + 6)
    return (
        f"Split('{tree.feature} <= {num(tree.threshold)}',\n"
        f"{margin}true={_written_out(tree.true, indent + 11)},\n"
        f"{margin}false={_written_out(tree.false, indent + 12)})"
    )


def model_text(start: float, rate: float, trees: Sequence[Tree]) -> str:
    lines = "\n".join(f"tree {number}: {_written_out(tree, indent=8)}" for number, tree in enumerate(trees, 1))
    return (
        f"A boosted model starts at {start} and has learning rate {rate}. These are its trees, with their leaf "
        "values before shrinking. Rows that pass a test go to its first branch, and the others to its second."
        f"\n\n```text\n{lines}\n```"
    )
