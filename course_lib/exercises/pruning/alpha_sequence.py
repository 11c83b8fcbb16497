"""Cutting one weakest link after another, down to the root."""

from itertools import pairwise
from random import Random

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, num
from course_lib.exercises.pruning.numbered_trees import (
    THREE_LEAVES,
    WEAK_MIDDLE,
    draw_bushy,
    draw_chain,
    draw_errors,
    draw_five_leaves,
    outline,
    saving,
    size,
    strength_steps,
)
from course_lib.exercises.recurring.pruning import own_saving
from course_lib.reference.pruning import (
    NodeErrors,
    collapse,
    is_below,
    leaves_of,
    link_strengths,
    pruning_path,
    weakest_links,
)


def _draw_sequence(random: Random) -> Data | None:
    q = draw_five_leaves(random)
    path = pruning_path(q)
    if len(path) != 4 or any(len(weakest_links(step.subtree)) > 1 for step in path):
        return None  # three rounds with no ties, so that two leaves go at once in one of them
    start, end = random.choice(list(pairwise(int(step.alpha) for step in path[1:])))
    return {"q": q, "alpha": random.randrange(start + 1, end)} if end - start > 1 else None


@exercise(
    "A whole alpha sequence",
    minutes=8,
    data={"q": {1: 150, 2: 30, 3: 60, 4: 8, 5: 12, 6: 44, 7: 6, 12: 5, 13: 7}, "alpha": 18},
)
@exercise("Prune down to the root", id="own_sequence", minutes=8, draw=_draw_sequence)
def sequence(ask: Ask, q: NodeErrors, alpha: int) -> None:
    path, first_round = pruning_path(q), link_strengths(q)
    prices = [step.alpha for step in path[1:]]
    cuts = [(step.subtree, min(weakest_links(step.subtree))) for step in path[:-1]]
    ask.question(
        "Each node of this regression tree shows the $Q$ that it would have as a leaf.",
        outline(q, "Q"),
        f"Cut weakest links until only the root is left. Set `{ask.id}_alphas` to the list of the values of $\\alpha$ "
        f"at which the tree shrinks, smallest first. Set `{ask.id}_leaves` to the number of leaves of the best "
        f"subtree when $\\alpha = {alpha}$.",
    )
    stale, all_at_once = [first_round[node] for _, node in cuts], sorted(first_round.values())
    split_by_split = sorted(own_saving(q, node) for node in first_round)
    rises = [saving(tree, node) for tree, node in cuts]
    per_leaf = [saving(tree, node) / size(tree, node) for tree, node in cuts]
    step = "After each cut, redraw the tree and work out g afresh for the nodes above the cut."
    note = "a list of numbers, in square brackets"
    alphas = ask.answer(f"{ask.id}_alphas", ListOf(Number()), AnyOf(prices, [0, *prices]), step, note)
    alphas.mistake(
        "not_recomputed", stale, "Those are all first-round strengths. A cut changes g for every node above it."
    )
    alphas.mistake(
        "own_split_only",
        split_by_split,
        "That takes each split alone, against its two children. Whole branches can fall.",
    )
    alphas.mistake(
        "first_round_sorted",
        all_at_once,
        "Those are the full tree's strengths, sorted. Cut one link, then work g again.",
    )
    alphas.mistake(
        "no_division", rises, "Those are the rises in training error. Divide each by the number of leaves lost."
    )
    alphas.mistake(
        "divides_by_leaves", per_leaf, "That divides by all the leaves of each branch. Pruning keeps one of them."
    )

    size_after = {cuts_made: size(step.subtree) for cuts_made, step in enumerate(path)}
    made = sum(price <= alpha for price in prices)
    smaller, larger = size_after.get(made + 1), size_after.get(made - 1)
    step = "Make only the cuts whose alpha is at most the given one."
    leaves = ask.count(f"{ask.id}_leaves", size_after[made], step)
    leaves.mistake(
        "one_cut_too_many", smaller, "That tree takes over only at a higher alpha. Has the price reached its cut?"
    )
    leaves.mistake("one_cut_too_few", larger, "That tree still has a link that is weaker than this alpha.")
    ask.hints(
        "Work out g for every internal node. The least is the first alpha, and that node becomes a leaf.",
        "The new leaf brings its own Q into every branch above it. Work out g again on the smaller tree.",
        "Each tree in the sequence is best from its own alpha up to the next one.",
    )
    for number, ((tree, node), price) in enumerate(zip(cuts, prices, strict=True), start=1):
        ask.solution(f"**Round {number}.** The tree has {size(tree)} leaves.", strength_steps(tree))
        ask.solution(f"Node {node} becomes a leaf at α = {num(price)}.")
    ask.solution(
        f"The tree shrinks at {final(prices)}. At α = {alpha}, every cut at or below that price has been made and no "
        f"other, so the number of leaves is {final(leaves.value)}."
    )


@exercise("Make the cut", minutes=10)
def write_cut(ask: Ask) -> None:
    ask.question(
        "Write `cut(q, node)`, where `q` is a tree as a dictionary from node numbers to errors. Return a new "
        "dictionary for the subtree in which `node` is a leaf: everything below it is gone, and all else is as it "
        "was. If `node` is already a leaf, nothing goes.",
        f"For example, `cut({THREE_LEAVES}, 2)` is `{collapse(THREE_LEAVES, 2)}`.",
    )
    step = "Draw the example, and mark the nodes whose way up to the root passes through `node`."
    function = ask.function("cut", collapse, step, Value("a dictionary from node numbers to errors"))
    function.example("a node just above two leaves", q=THREE_LEAVES, node=2)
    function.example("a node with grandchildren", q=WEAK_MIDDLE, node=3)
    function.example("a node that is already a leaf", q=WEAK_MIDDLE, node=2)
    random = ask.random
    for _ in range(3):
        bushy, chain = draw_bushy(random, 8), draw_chain(random, 6)
        q = draw_errors(random, bushy)
        function.hidden("a node just above two leaves", q=q, node=bushy[-1])
        function.hidden("a node with a deep branch", q=draw_errors(random, chain), node=chain[2])
        function.hidden("the root", q=q, node=1)
        function.hidden("a node that is already a leaf", q=q, node=random.choice(leaves_of(q)))
        crowded = draw_errors(random, list(range(1, 12)))
        function.hidden("a node with deep neighbours", q=crowded, node=random.randint(2, 5))

    @function.mistake("children_only", "That removes the two children, but leaves the nodes below them behind.")
    def cut_children_only(q: NodeErrors, node: int) -> NodeErrors:
        return {t: error for t, error in q.items() if t // 2 != node}

    @function.mistake("node_removed_too", "That removes the node itself. It stays, as the new leaf.")
    def cut_node_too(q: NodeErrors, node: int) -> NodeErrors:
        return {t: error for t, error in q.items() if t != node and not is_below(t, node)}

    @function.mistake("by_number", "That removes every node with a high number, even those in other branches.")
    def cut_higher_numbers(q: NodeErrors, node: int) -> NodeErrors:
        return {t: error for t, error in q.items() if t < 2 * node}

    ask.hints(
        "The parent of `t` is `t // 2`. A node must go if climbing from it, parent by parent, reaches `node`.",
        "Or work downwards: start with a list of the two children, and each time you remove a node add its children.",
    )
    ask.solution(
        "A node is below `node` exactly when `node` is its parent, or its parent is below `node`. Halving a number "
        "climbs one level, so that test is a short recursion. Keep every node that fails it."
    )
