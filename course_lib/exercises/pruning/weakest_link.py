"""The strength of each link, and which is the weakest."""

from random import Random

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import AnyOf, Ask, Data, Mistakes, exercise, final, listed
from course_lib.exercises.pruning.fitted_trees import fit_five_leaves
from course_lib.exercises.pruning.numbered_trees import (
    NUMBERING,
    Q_OF_EACH_NODE,
    STRENGTH,
    THREE_LEAVES,
    WEAK_MIDDLE,
    children_first,
    draw_bushy,
    draw_chain,
    draw_errors,
    outline,
    saving,
    scaled,
    size,
    strength_steps,
)
from course_lib.exercises.recurring.inputs import HUGE, NEAR, TINY
from course_lib.exercises.recurring.pruning import own_saving, strength_mistakes
from course_lib.reference.pruning import NodeErrors, collapse, leaves_of, link_strengths, weakest_links

Link = tuple[int, float]  # a node and its strength


def _at_every_link(q: NodeErrors) -> Mistakes:
    """The same mistake made at each internal node, with the results in a list."""
    by_link = [strength_mistakes(q, node) for node in link_strengths(q)]
    return [(same[0][0], [value for _, value, _ in same], same[0][2]) for same in zip(*by_link, strict=True)]


def _ask_for_weakest_link(ask: Ask, q: NodeErrors, measure: str) -> None:
    strengths = link_strengths(q)
    weakest, strongest = min(weakest_links(q)), max(strengths, key=strengths.__getitem__)
    branch, pruned = leaves_of(q, weakest), collapse(q, weakest)
    before, merged = size(q), len(branch)
    one_fewer = before - 1 if merged > 2 else None
    ask.question(
        outline(q, measure),
        STRENGTH,
        f"Set `{ask.id}_g` to the list of link strengths $g(t)$ for nodes {listed(strengths)}, in that order, "
        f"`{ask.id}_node` to the number of the weakest link, and `{ask.id}_leaves` to the number of leaves that "
        "the whole tree has once that node has been pruned to a leaf.",
    )
    step = "For each node, list the leaves of its branch and add up their errors."
    note = "a list of numbers, in square brackets"
    g = ask.answer(f"{ask.id}_g", ListOf(Number()), list(strengths.values()), step, note)
    g.mistakes(_at_every_link(q))

    step = "Which internal node saves the least for each extra leaf?"
    node = ask.count(f"{ask.id}_node", weakest, step, note="a node's number")
    node.follows("nodes[np.argmin(g)]", g=g, nodes=list(strengths))
    node.mistake("strongest_link", strongest, "You chose the node with the largest g. Choose the one with the least.")
    node.mistake(
        "names_a_leaf", branch[0], "You chose a leaf, which has nothing below it to cut. Choose an internal node."
    )

    step = "Cross out everything below the weakest link, then count the ends."
    leaves = ask.count(f"{ask.id}_leaves", size(pruned), step)
    leaves.follows("before - merged[node] + 1", node=node, before=before, merged={t: size(q, t) for t in strengths})
    leaves.mistake(
        "node_removed_too", before - merged, "You removed the whole branch. Count its top node as a new leaf."
    )
    leaves.mistake(
        "one_leaf_lost", one_fewer, "You removed only one leaf. Replace all the leaves of the branch with one."
    )
    leaves.mistake("counts_nodes", len(pruned), "You counted all the nodes that remain. Count only the leaves.")
    ask.hints(
        "A node's branch is the node and everything indented beneath it. Find the leaves of each branch first.",
        "g = (the node's own error − the total error of its branch's leaves) / (the number of those leaves − 1).",
        "The weakest link has the least g. It becomes a leaf itself, and all below it goes.",
    )
    ask.solution(
        "For each internal node, take its own error less the total over the leaves of its branch, and divide by "
        "one less than the number of those leaves.",
        strength_steps(q),
        f"The strengths are {final(g.value)}, and the least belongs to node {final(weakest)}. Its {merged} leaves "
        f"become one, so the tree is left with {before} − {merged} + 1 = {final(leaves.value)} leaves.",
    )


@exercise(
    "The weakest link of a classification tree",
    minutes=5,
    data={"q": {1: 40, 2: 12, 3: 14, 4: 3, 5: 4, 6: 3, 7: 10, 14: 2, 15: 2}},
)
def link(ask: Ask, q: NodeErrors) -> None:
    ask.question(
        "This tree predicts whether a policy will lapse. Each node shows how many training rows it would misclassify "
        "as a leaf. Use that count as the error."
    )
    _ask_for_weakest_link(ask, q, "errors")


def _draw_untied_links(random: Random) -> Data | None:
    if not (fitted := fit_five_leaves(random)):
        return None
    q = fitted["q"]
    return {"q": q} if len(set(link_strengths(q).values())) == 4 else None


@exercise("Find the weakest link", minutes=5, draw=_draw_untied_links)
def own_link(ask: Ask, q: NodeErrors) -> None:
    ask.question(Q_OF_EACH_NODE)
    _ask_for_weakest_link(ask, q, "Q")


def any_weakest_link(q: NodeErrors) -> AnyOf:
    return AnyOf(*weakest_links(q).items())


def least(strengths: dict[int, float]) -> Link:
    node = min(strengths, key=strengths.__getitem__)
    return node, strengths[node]


@exercise("Find the weakest link in code", minutes=15)
def write_weakest_link(ask: Ask) -> None:
    ask.question(
        f"Write `weakest_link(q)`. {NUMBERING} The tree has at least one split.",
        STRENGTH,
        "Return the pair `(node, g)`: the weakest link and its strength. If several nodes tie, return any one of them.",
        f"For example, `weakest_link({THREE_LEAVES})` is `(2, 6.0)`.",
    )
    step = "Print each internal node with its branch's leaves, and compare with a drawing."
    function = ask.function("weakest_link", any_weakest_link, step, Value("a pair (node, g)"))
    function.example("a tree with one split", q={1: 20, 2: 5, 3: 8})
    function.example("a tree with three leaves", q=THREE_LEAVES)
    function.example("a weak split above a strong one", q=WEAK_MIDDLE)
    random = ask.random
    bushy, chain, tie = draw_bushy(random, 7), draw_chain(random, 5), random.randint(1, 20)
    weak_split: NodeErrors = {bushy[-1]: random.randint(1, 9)}
    weak_branch: NodeErrors = {chain[2]: 1, chain[3]: 2, chain[4]: 26}
    function.hidden("a tree with one split", q=draw_errors(random, [1]))
    function.hidden("a weak split just above two leaves", q=draw_errors(random, bushy, weak_split))
    function.hidden("a weak branch with several splits", q=draw_errors(random, chain, weak_branch))
    function.hidden("a root that is the weakest link", q=draw_errors(random, [1, 2, 3], {1: 0, 2: 40 + tie, 3: 40}))
    function.hidden("tied links", q=draw_errors(random, [1, 2, 3], {2: tie, 3: tie}))
    for stronger, weaker in (2, 3), (3, 2):
        function.hidden("links that nearly tie", q=draw_errors(random, [1, 2, 3], {stronger: tie + NEAR, weaker: tie}))
    function.hidden("a split that saves nothing", q=draw_errors(random, bushy, {bushy[-1]: 0}))
    function.hidden("leaves with no error", q=draw_errors(random, chain, weak_branch, pure=True))
    function.hidden("children before their parents", q=children_first(draw_errors(random, chain, weak_branch)))
    function.hidden("a large tree with decimal errors", q=scaled(draw_errors(random, draw_bushy(random, 15)), 1 / 8))
    function.hidden("tiny errors", q=scaled(draw_errors(random, bushy, weak_split), TINY))
    function.hidden("huge errors", q=scaled(draw_errors(random, bushy, weak_split), HUGE))

    @function.mistake(
        "divides_by_leaves", "You divided by all the leaves of the branch. One leaf stays, so divide by one fewer."
    )
    def over_all_leaves(q: NodeErrors) -> Link:
        return least({t: saving(q, t) / size(q, t) for t in q if 2 * t in q})

    @function.mistake(
        "own_split_only", "You compared each node with its two children. Compare it with the leaves of its branch."
    )
    def against_children(q: NodeErrors) -> Link:
        return least({t: own_saving(q, t) for t in q if 2 * t in q})

    @function.mistake("no_division", "You compared whole savings. Divide each by the number of extra leaves.")
    def without_division(q: NodeErrors) -> Link:
        return least({t: saving(q, t) for t in q if 2 * t in q})

    @function.mistake("strongest_link", "You returned the link with the largest g. Return the one with the least.")
    def strongest_link(q: NodeErrors) -> Link:
        strengths = link_strengths(q)
        node = max(strengths, key=strengths.__getitem__)
        return node, strengths[node]

    ask.hints(
        "Start with a helper that lists the leaves under a node. Node `t` is a leaf when `2 * t not in q`.",
        "The helper is recursive: a leaf gives `[t]`, and any other node joins the lists of its two children.",
        "Build a dictionary of g for the internal nodes. `min(d, key=d.get)` is the key with the least value.",
    )
    ask.solution(
        "A recursive helper lists the leaves of a branch. Their errors add up to the branch's R, and their number is "
        "its size, which is all that g needs. Work out g for each internal node and take the least."
    )
