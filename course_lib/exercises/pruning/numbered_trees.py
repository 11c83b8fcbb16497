"""Measuring, showing and drawing a tree held as `q`, a dictionary from each node's number to its error as a leaf."""

from random import Random

from course_lib.exercises.authoring import num
from course_lib.reference.pruning import NodeErrors, branch_error, leaves_of, link_strengths

THREE_LEAVES: NodeErrors = {1: 50, 2: 14, 3: 10, 4: 3, 5: 5}
WEAK_MIDDLE: NodeErrors = {1: 90, 2: 9, 3: 31, 6: 4, 7: 25, 14: 6, 15: 5}

Q_OF_EACH_NODE = (
    "Each node of this regression tree shows its $Q$: the sum of squared errors that it would make as a leaf."
)
STRENGTH = (
    "The strength $g(t)$ of an internal node $t$ is the error that the branch from $t$ downwards saves for each extra "
    "leaf, compared with a single leaf at $t$. The weakest link is the node with the least strength."
)
NUMBERING = (
    "The dictionary `q` maps the number of each node of a tree to its error as a leaf, which is a number of at least "
    "0. The root is 1, and the children of `t` are `2 * t` and `2 * t + 1`. The keys come in any order."
)


def size(q: NodeErrors, node: int = 1) -> int:
    return len(leaves_of(q, node))


def saving(q: NodeErrors, node: int) -> float:
    return q[node] - branch_error(q, node)


def outline(q: NodeErrors, measure: str) -> str:
    """The tree in a code fence, each node under its parent."""

    def lines(node: int, lead: str, indent: str) -> list[str]:
        line = f"{lead}node {node}: {measure} = {num(q[node])}"
        if 2 * node not in q:
            return [f"{line} (leaf)"]
        left = lines(2 * node, indent + "├─ ", indent + "│  ")
        right = lines(2 * node + 1, indent + "└─ ", indent + "   ")
        return [line, *left, *right]

    return "\n".join(["```text", *lines(1, "", ""), "```"])


def strength_steps(q: NodeErrors) -> str:
    return "\n".join(
        f"- g({node}) = ({num(q[node])} − {num(branch_error(q, node))}) / ({size(q, node)} − 1) = {num(strength)}"
        for node, strength in link_strengths(q).items()
    )


def draw_bushy(random: Random, splits: int) -> list[int]:
    """The internal nodes of a tree, parents first."""
    internal, leaves = [1], [2, 3]
    while len(internal) < splits:
        internal.append(leaves.pop(random.randrange(len(leaves))))
        leaves += [2 * internal[-1], 2 * internal[-1] + 1]
    return internal


def draw_chain(random: Random, splits: int) -> list[int]:
    internal = [1]
    while len(internal) < splits:
        internal.append(2 * internal[-1] + random.randint(0, 1))
    return internal


def draw_errors(
    random: Random, internal: list[int], savings: NodeErrors | None = None, pure: bool = False
) -> NodeErrors:
    """Each split saves from 30 to 60, unless `savings` says otherwise. With `pure`, the leaves have no error."""
    q: NodeErrors = {}
    for node in sorted(internal, reverse=True):
        for child in (2 * node, 2 * node + 1):
            q.setdefault(child, 0 if pure else random.randint(10, 99))
        q[node] = q[2 * node] + q[2 * node + 1] + (savings or {}).get(node, random.randint(30, 60))
    return dict(sorted(q.items()))


def scaled(q: NodeErrors, factor: float) -> NodeErrors:
    return {node: error * factor for node, error in q.items()}


def children_first(q: NodeErrors) -> NodeErrors:
    return dict(reversed(q.items()))
