"""Cutting one weakest link after another, down to the root."""

from itertools import pairwise
from random import Random

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, num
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
from course_lib.exercises.recurring.inputs import HUGE, TINY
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
    if not (fitted := fit_five_leaves(random)):
        return None
    q = fitted["q"]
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
        Q_OF_EACH_NODE,
        outline(q, "Q"),
        STRENGTH,
        f"Cut weakest links until only the root is left. Set `{ask.id}_alphas` to the list of the values of $\\alpha$, "
        f"the price of a leaf, at which the tree shrinks. Put the smallest first. Set `{ask.id}_leaves` to the number "
        f"of leaves of the subtree with the least cost-complexity when $\\alpha = {alpha}$.",
    )
    stale, all_at_once = [first_round[node] for _, node in cuts], sorted(first_round.values())
    split_by_split = sorted(own_saving(q, node) for node in first_round)
    rises = [saving(tree, node) for tree, node in cuts]
    per_leaf = [saving(tree, node) / size(tree, node) for tree, node in cuts]
    step = "After each cut, redraw the tree and work out g afresh for the nodes above the cut."
    note = "a list of numbers, in square brackets"
    alphas = ask.answer(f"{ask.id}_alphas", ListOf(Number()), AnyOf(prices, [0, *prices]), step, note)
    alphas.mistake("not_recomputed", stale, "You used the first round's strengths. After each cut, work out g again.")
    alphas.mistake(
        "own_split_only",
        split_by_split,
        "You compared each node with its two children. Compare it with the leaves of its branch.",
    )
    alphas.mistake(
        "first_round_sorted",
        all_at_once,
        "You sorted the full tree's strengths. Cut one link, then work out g again.",
    )
    alphas.mistake(
        "no_division", rises, "You gave the rises in training error. Divide each by the number of leaves lost."
    )
    alphas.mistake(
        "divides_by_leaves",
        per_leaf,
        "You divided by all the leaves of each branch. One leaf stays, so divide by one fewer.",
    )

    size_after = {cuts_made: size(step.subtree) for cuts_made, step in enumerate(path)}
    made = sum(price <= alpha for price in prices)
    smaller, larger = size_after.get(made + 1), size_after.get(made - 1)
    step = "Make only the cuts whose alpha is at most the given one."
    leaves = ask.count(f"{ask.id}_leaves", size_after[made], step)
    leaves.follows("sizes[np.sum((cuts > 0) & (cuts <= alpha))]", cuts=alphas, alpha=alpha, sizes=size_after)
    leaves.mistake(
        "one_cut_too_many", smaller, "You made one cut too many. Make a cut only if its g is at most the given alpha."
    )
    leaves.mistake(
        "one_cut_too_few", larger, "You stopped one cut too early. Make every cut whose g is at most the given alpha."
    )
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
        f"Write `cut(q, node)`. {NUMBERING}",
        "Return a new dictionary for the subtree in which `node` is a leaf. It leaves out every node below `node`, "
        "and keeps all the others with their errors. If `node` is already a leaf, it keeps every node.",
        f"For example, `cut({THREE_LEAVES}, 2)` is `{collapse(THREE_LEAVES, 2)}`.",
    )
    step = "Draw the example, and mark the nodes whose way up to the root passes through `node`."
    function = ask.function("cut", collapse, step, Value("a dictionary from node numbers to errors"))
    function.example("a node just above two leaves", q=THREE_LEAVES, node=2)
    function.example("a node with grandchildren", q=WEAK_MIDDLE, node=3)
    function.example("a node that is already a leaf", q=WEAK_MIDDLE, node=2)
    random = ask.random
    bushy, chain = draw_bushy(random, 8), draw_chain(random, 7)
    q, crowded = draw_errors(random, bushy), draw_errors(random, list(range(1, 12)))
    function.hidden("a node just above two leaves", q=q, node=bushy[-1])
    function.hidden("a node with a deep branch", q=draw_errors(random, chain), node=chain[2])
    function.hidden("the root", q=q, node=1)
    function.hidden("a node that is already a leaf", q=q, node=random.choice(leaves_of(q)))
    function.hidden("a tree that is only a root", q={1: random.randint(1, 99)}, node=1)
    function.hidden("a node with deep neighbours", q=crowded, node=random.choice([2, 4]))
    function.hidden("a node with deep neighbours", q=crowded, node=random.choice([3, 5]))
    function.hidden("leaves with no error", q=draw_errors(random, chain, pure=True), node=chain[3])
    function.hidden("children before their parents", q=children_first(crowded), node=2)
    function.hidden("tiny errors", q=scaled(q, TINY), node=bushy[1])
    function.hidden("huge errors", q=scaled(q, HUGE), node=bushy[2])

    @function.mistake("children_only", "You removed only the two children. Remove the nodes below them too.")
    def cut_children_only(q: NodeErrors, node: int) -> NodeErrors:
        return {t: error for t, error in q.items() if t // 2 != node}

    @function.mistake("node_removed_too", "You removed the node itself. Keep it, as the new leaf.")
    def cut_node_too(q: NodeErrors, node: int) -> NodeErrors:
        return {t: error for t, error in q.items() if t != node and not is_below(t, node)}

    @function.mistake("by_number", "You removed every node with a high number. Keep those that are in other branches.")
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
