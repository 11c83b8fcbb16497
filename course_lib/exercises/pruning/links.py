"""Questions on weakest links, asked both on fixed and on drawn trees. The data is `q`: each node's error."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from course_lib.answers import Count, Given, ListOf, Number
from course_lib.exercises.authoring import AnyOf, Exercise, Mistake, Part, final, listed, num
from course_lib.reference.pruning import (
    NodeErrors,
    best_subtree,
    branch_error,
    collapse,
    leaves_of,
    link_strengths,
    pruning_path,
    weakest_links,
)


def outline(q: NodeErrors, measure: str) -> str:
    """The tree in a code fence, each node under its parent."""

    def lines(node: int, lead: str, indent: str) -> list[str]:
        line = f"{lead}node {node}: {measure} = {num(q[node])}"
        if 2 * node not in q:
            return [f"{line} (leaf)"]
        return [
            line,
            *lines(2 * node, indent + "├─ ", indent + "│  "),
            *lines(2 * node + 1, indent + "└─ ", indent + "   "),
        ]

    return "\n\n```text\n" + "\n".join(lines(1, "", "")) + "\n```\n\n"


def size(q: NodeErrors, node: int = 1) -> int:
    return len(leaves_of(q, node))


def saving(q: NodeErrors, node: int) -> float:
    return q[node] - branch_error(q, node)


def own_saving(q: NodeErrors, node: int) -> float:
    """What the node's own split saves, ignoring the splits below it."""
    return q[node] - q[2 * node] - q[2 * node + 1]


def weakest(q: NodeErrors) -> int:
    return min(weakest_links(q))


def _strength_steps(q: NodeErrors) -> str:
    return "\n".join(
        f"- g({node}) = ({num(q[node])} − {num(branch_error(q, node))}) / ({size(q, node)} − 1) = {num(strength)}"
        for node, strength in link_strengths(q).items()
    )


def _at_each_link(method: Callable[[NodeErrors, int], float]) -> Callable[[Given], list[float]]:
    return lambda given: [method(given.q, node) for node in link_strengths(given.q)]


def weakest_link_exercise(id: str, title: str, story: str, measure: str, **source: Any) -> Exercise:
    def question(given: Given) -> str:
        return (
            f"{story}{outline(given.q, measure)}"
            f"Set `{id}_g` to the list of link strengths $g(t)$ for nodes {listed(link_strengths(given.q))}, in that "
            f"order, `{id}_node` to the number of the weakest link, and `{id}_leaves` to the number of leaves that "
            "the whole tree has once that node has been pruned to a leaf."
        )

    def solution(given: Given) -> str:
        q, node = given.q, weakest(given.q)
        return (
            "For each internal node, take its own error less the total over the leaves of its branch, and divide by "
            f"one less than the number of those leaves.\n\n{_strength_steps(q)}\n\n"
            f"The strengths are {final(list(link_strengths(q).values()))}, and the least belongs to node "
            f"{final(node)}. Its {size(q, node)} leaves become one, so the tree is left with "
            f"{size(q)} − {size(q, node)} + 1 = {final(size(collapse(q, node)))} leaves."
        )

    strength_mistakes = [
        Mistake("divides_by_leaves", "That divides by all the leaves of the branch. Pruning keeps one of them.",
                _at_each_link(lambda q, node: saving(q, node) / size(q, node))),
        Mistake("own_split_only", "That compares each node with its two children. Go down to its branch's leaves.",
                _at_each_link(own_saving)),
        Mistake("no_division", "Those are the branches' whole savings. A strength is a saving for each extra leaf.",
                _at_each_link(saving)),
        Mistake("reversed", "That subtracts the wrong way round. A node alone has more error than its branch.",
                _at_each_link(lambda q, node: -saving(q, node) / (size(q, node) - 1))),
    ]  # fmt: skip
    node_mistakes = [
        Mistake("strongest_link", "That node has the largest g: its leaves are the best value in the tree.",
                lambda g: max(link_strengths(g.q), key=link_strengths(g.q).__getitem__)),
        Mistake("names_a_leaf", "That is a leaf, so nothing below it can be cut. A link is an internal node.",
                lambda g: leaves_of(g.q, weakest(g.q))[0]),
    ]  # fmt: skip
    leaves_mistakes = [
        Mistake("node_removed_too", "That removes the whole branch. Its top node stays, as a new leaf.",
                lambda g: size(g.q) - size(g.q, weakest(g.q))),
        Mistake("one_leaf_lost", "That loses just one leaf. All the leaves of the branch merge into one.",
                lambda g: size(g.q) - 1 if size(g.q, weakest(g.q)) > 2 else None),
        Mistake("counts_nodes", "That counts all the nodes that remain. Count only the leaves.",
                lambda g: len(collapse(g.q, weakest(g.q)))),
    ]  # fmt: skip
    return Exercise(
        id=id,
        title=title,
        question=question,
        parts=[
            Part(f"{id}_g", ListOf(Number()), lambda g: list(link_strengths(g.q).values()),
                 "For each node, list the leaves of its branch and add up their errors.", strength_mistakes,
                 note="a list of numbers, in square brackets"),
            Part(f"{id}_node", Count(), lambda g: weakest(g.q),
                 "Which internal node saves the least for each extra leaf?", node_mistakes, note="a node's number"),
            Part(f"{id}_leaves", Count(), lambda g: size(collapse(g.q, weakest(g.q))),
                 "Cross out everything below the weakest link, then count the ends.", leaves_mistakes),
        ],
        hints=[
            "A node's branch is the node and everything indented beneath it. Find the leaves of each branch first.",
            "g = (the node's own error − the total error of its branch's leaves) / (the number of those leaves − 1).",
            "The weakest link has the least g. It becomes a leaf itself, and all below it goes.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip


def _alphas(q: NodeErrors) -> list[float]:
    return [step.alpha for step in pruning_path(q)[1:]]


def _at_each_cut(method: Callable[[NodeErrors, int], float]) -> Callable[[Given], list[float]]:
    """`method` is applied to each subtree of the sequence and its weakest link."""
    return lambda given: [method(step.subtree, weakest(step.subtree)) for step in pruning_path(given.q)[:-1]]


def _never_recomputed(given: Given) -> list[float]:
    first_round = link_strengths(given.q)
    return [first_round[weakest(step.subtree)] for step in pruning_path(given.q)[:-1]]


def _size_of_neighbour(given: Given, offset: int) -> int | None:
    subtrees = [step.subtree for step in pruning_path(given.q)]
    place = subtrees.index(best_subtree(given.q, given.alpha)) + offset
    return size(subtrees[place]) if 0 <= place < len(subtrees) else None


def alpha_sequence_exercise(id: str, title: str, **source: Any) -> Exercise:
    """The data also holds `alpha`, a price at which to read the sequence."""

    def question(given: Given) -> str:
        return (
            f"Each node of this regression tree shows the $Q$ that it would have as a leaf.{outline(given.q, 'Q')}"
            f"Cut weakest links until only the root is left. Set `{id}_alphas` to the list of the values of $\\alpha$ "
            f"at which the tree shrinks, smallest first. Set `{id}_leaves` to the number of leaves of the best "
            f"subtree when $\\alpha = {given.alpha}$."
        )

    def solution(given: Given) -> str:
        rounds = [
            f"**Round {number}.** The tree has {size(before.subtree)} leaves.\n\n{_strength_steps(before.subtree)}\n\n"
            f"Node {weakest(before.subtree)} becomes a leaf at α = {num(after.alpha)}.\n\n"
            for number, (before, after) in enumerate(pairwise(pruning_path(given.q)), start=1)
        ]
        return (
            f"{''.join(rounds)}The tree shrinks at {final(_alphas(given.q))}. At α = {given.alpha}, every cut at or "
            f"below that price has been made and no other, so the number of leaves is "
            f"{final(size(best_subtree(given.q, given.alpha)))}."
        )

    alpha_mistakes = [
        Mistake("not_recomputed", "Those are all first-round strengths. A cut changes g for every node above it.",
                _never_recomputed),
        Mistake("own_split_only", "That takes each split alone, against its two children. Whole branches can fall.",
                lambda g: sorted(_at_each_link(own_saving)(g))),
        Mistake("first_round_sorted", "Those are the full tree's strengths, sorted. Cut one link, then work g again.",
                lambda g: sorted(link_strengths(g.q).values())),
        Mistake("no_division", "Those are the rises in training error. Divide each by the number of leaves lost.",
                _at_each_cut(saving)),
        Mistake("divides_by_leaves", "That divides by all the leaves of each branch. Pruning keeps one of them.",
                _at_each_cut(lambda q, node: saving(q, node) / size(q, node))),
    ]  # fmt: skip
    leaves_mistakes = [
        Mistake("one_cut_too_many", "That tree takes over only at a higher alpha. Has the price reached its cut?",
                lambda g: _size_of_neighbour(g, 1)),
        Mistake("one_cut_too_few", "That tree still has a link that is weaker than this alpha.",
                lambda g: _size_of_neighbour(g, -1)),
    ]  # fmt: skip
    return Exercise(
        id=id,
        title=title,
        question=question,
        parts=[
            Part(f"{id}_alphas", ListOf(Number()), lambda g: AnyOf(_alphas(g.q), [0, *_alphas(g.q)]),
                 "After each cut, redraw the tree and work out g afresh for the nodes above the cut.", alpha_mistakes,
                 note="a list of numbers, in square brackets"),
            Part(f"{id}_leaves", Count(), lambda g: size(best_subtree(g.q, g.alpha)),
                 "Make only the cuts whose alpha is at most the given one.", leaves_mistakes),
        ],
        hints=[
            "Work out g for every internal node. The least is the first alpha, and that node becomes a leaf.",
            "The new leaf brings its own Q into every branch above it. Work out g again on the smaller tree.",
            "Each tree in the sequence is best from its own alpha up to the next one.",
        ],
        solution=solution,
        **source,
    )  # fmt: skip
