"""Questions on lesson 5: pruning."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, table
from course_lib.exercises.recurring.pruning import (
    cost_mistakes,
    own_saving,
    pruning_table,
    strength_mistakes,
    table_choice_mistakes,
)
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.pruning import NodeErrors, branch_error, collapse, cost_complexity, leaves_of, link_strengths

STEP = "Lesson 5 teaches this."


def _draw_nodes(random: Random) -> Data:
    """Five leaves: three under one child of the root, and two under the other."""
    deep = random.choice([4, 5, 6, 7])
    internal = [deep, 3, 2, 1]
    q: dict[int, int] = {}
    for node in internal:
        for child in (2 * node, 2 * node + 1):
            q.setdefault(child, random.randint(4, 30))
        q[node] = q[2 * node] + q[2 * node + 1] + random.randint(*((90, 200) if node == 1 else (6, 70)))
    return {"nodes": sorted(q), "q": [q[node] for node in sorted(q)]}


def _nodes_table(nodes: list[int], q: list[int]) -> str:
    return (
        "The table gives $Q$ for every node of a regression tree. The root is node 1, and the children of node $t$ "
        f"are $2t$ and $2t + 1$.{table({'Node': nodes, '$Q$': q}, sideways=True)}"
    )


@exercise("Question 5", id="e05", minutes=4, draw=_draw_nodes, options=True, decimals=1)
def break_even_price(ask: Ask, nodes: list[int], q: list[int]) -> None:
    tree: NodeErrors = dict(zip(nodes, q, strict=True))
    node, below = max(nodes) // 4, max(nodes) // 2  # the two splits above the deepest leaves
    strengths, branch = link_strengths(tree), branch_error(tree, node)
    saving, top_saving = tree[node] - branch, own_saving(tree, node)
    ask.question(
        f"{_nodes_table(nodes, q)}Calculate the price $\\alpha$ at which pruning this tree at node {node} "
        "leaves its cost-complexity unchanged."
    )
    alpha = ask.number(ask.id, strengths[node], STEP)
    alpha.mistakes(strength_mistakes(tree, node), only=["divides_by_leaves", "no_division", "own_split_only"])
    alpha.mistake(
        "children_over_two",
        top_saving / 2,
        "That option comes from sharing only the top split's saving among the extra leaves.",
    )
    alpha.mistake("all_nodes", saving / 4, "That option comes from dividing by all the nodes that are removed.")
    alpha.mistake("node_error", tree[node] / 2, "That option comes from dividing the node's own Q, not the saving.")
    alpha.mistake("branch_error", branch / 2, "That option comes from dividing the branch's error, not the saving.")
    alpha.mistake("whole_tree", strengths[1], "That option comes from finding the strength of the root's link.")
    alpha.mistake("lower_link", strengths[below], "That option comes from finding the strength of the link below.")
    ask.hints(
        "Sketch the tree, and find the leaves below that node.",
        "Divide the error that the branch saves by the extra leaves that it uses.",
    )
    ask.solution(
        f"The branch has the leaves {listed(leaves_of(tree, node))}, whose $Q$s add to {num(branch)}. As a leaf, node "
        f"{node} has $Q = {tree[node]}$. So the branch saves {num(saving)} with two extra leaves, and breaks even at "
        f"$\\alpha = {num(alpha.value)}$."
    )


def _draw_price(random: Random) -> Data:
    rows = random.choice([20, 40, 50])
    return _draw_nodes(random) | {"rows": rows, "ccp_alpha": random.randint(2, 12) / 10}


@exercise("Question 17", id="e17", minutes=4, draw=_draw_price, options=True, decimals=0)
def cost_of_subtree(ask: Ask, nodes: list[int], q: list[int], rows: int, ccp_alpha: float) -> None:
    tree: NodeErrors = dict(zip(nodes, q, strict=True))
    node = max(nodes) // 4  # the child of the root that has three leaves below it
    pruned, alpha = collapse(tree, node), rows * ccp_alpha
    error, old_error, penalty = branch_error(pruned), branch_error(tree), 3 * alpha
    ask.question(
        f"{_nodes_table(nodes, q)}The tree was fitted to {rows} rows. Let $T$ be the subtree left by pruning it at "
        f"node {node}, and let $\\alpha$ be the textbook price that matches scikit-learn's `ccp_alpha = {ccp_alpha}`.",
        "Calculate the cost-complexity $C_\\alpha(T)$.",
    )
    recurring = cost_mistakes(error, 3, alpha)
    cost = ask.number(ask.id, cost_complexity(error, 3, alpha), STEP)
    cost.mistake("unconverted", error + 3 * ccp_alpha, "That option comes from using ccp_alpha as the textbook price.")
    cost.mistakes(recurring, only=["charges_splits"])
    cost.mistake("nodes_charged", error + 5 * alpha, "That option comes from charging for every node.")
    cost.mistakes(recurring, only=["charges_once"])
    cost.mistake("unpruned", old_error + 5 * alpha, "That option comes from pricing the tree before it is pruned.")
    cost.mistake("old_error", old_error + penalty, "That option comes from keeping the unpruned tree's error.")
    cost.mistake(
        "every_q", sum(pruned.values()) + penalty, "That option comes from adding the Q of internal nodes too."
    )
    cost.mistake("root_q", tree[1] + penalty, "That option comes from taking the root's Q as the tree's error.")
    cost.mistake(
        "children_q",
        tree[2] + tree[3] + penalty,
        "That option comes from stopping at the root's children for the error.",
    )
    ask.hints(
        "scikit-learn's price is the textbook one divided by the number of rows.",
        "Add the $Q$s of the subtree's leaves, and $\\alpha$ for each leaf.",
    )
    ask.solution(
        f"The price is $\\alpha = {rows} \\times {ccp_alpha} = {num(alpha)}$. The subtree's leaves are nodes "
        f"{listed(leaves_of(pruned))}, so $R(T) = {num(error)}$. "
        f"Adding the price of three leaves gives {num(cost.value)}."
    )


def _draw_pruning_table(random: Random) -> Data | None:
    """Errors are drawn in thousandths. The savings per split shrink down the table, as in a real one."""
    nsplit, rel_error = [0], [1000]
    prices = sorted(random.sample(range(12, 75), 7), reverse=True)
    for price in prices:
        extra = random.choice([1, 1, 2, 3])
        nsplit.append(nsplit[-1] + extra)
        rel_error.append(rel_error[-1] - extra * price)
    lowest = random.randint(4, 6)
    xerror = [random.randint(1002, 1030)]
    for row in range(1, 8):
        saved = rel_error[row - 1] - rel_error[row]
        xerror.append(xerror[-1] + (-random.randint(saved // 4, saved) if row <= lowest else random.randint(5, 35)))
    xstd = [random.randint(35, 85) for _ in xerror]
    if rel_error[-1] < 100 or xerror[lowest] + xstd[lowest] in xerror:
        return None
    columns = {"cp": [*prices, 10], "rel_error": rel_error, "xerror": xerror, "xstd": xstd}
    return {"nsplit": nsplit} | {name: [value / 1000 for value in values] for name, values in columns.items()}


@exercise("Question 27", id="e27", minutes=3, draw=_draw_pruning_table, options=True, decimals=0)
def one_standard_error_rule(
    ask: Ask, cp: list[float], nsplit: list[int], rel_error: list[float], xerror: list[float], xstd: list[float]
) -> None:
    lowest, chosen = lowest_error_choice(nsplit, xerror), one_standard_error_choice(nsplit, xerror, xstd)
    bar, splits, splits_before = xerror[lowest] + xstd[lowest], nsplit[chosen], nsplit[chosen - 1] or None
    largest = max(n + 1 for n, error in zip(nsplit, xerror, strict=True) if error <= bar)
    by_training = min(n + 1 for n, error in zip(nsplit, rel_error, strict=True) if error <= bar)
    ask.question(
        "A regression tree has this pruning table.",
        pruning_table(cp, nsplit, rel_error, xerror, xstd),
        "Determine the number of leaves of the tree that the one-standard-error rule chooses.",
    )
    recurring = table_choice_mistakes(nsplit, lowest, chosen)
    leaves = ask.number(ask.id, splits + 1, STEP)
    leaves.mistakes(recurring, only=["lowest_error", "counts_splits", "training_column"])
    leaves.mistake("largest_under_bar", largest, "That option comes from taking the largest tree under the bar.")
    leaves.mistake("all_nodes", 2 * splits + 1, "That option comes from counting all the nodes.")
    leaves.mistakes(recurring, only=["row_number", "over_the_bar"])
    leaves.mistake(
        "splits_over_the_bar",
        splits_before,
        "That option comes from counting the splits of the last tree over the bar.",
    )
    leaves.mistake(
        "splits_of_lowest",
        nsplit[lowest],
        "That option comes from counting the splits of the tree with the lowest error.",
    )
    leaves.mistake("bar_on_training_error", by_training, "That option comes from holding rel error against the bar.")
    ask.hints(
        "Set a bar at the lowest `xerror` plus that row's `xstd`.",
        "Take the smallest tree under the bar. `nsplit` does not count leaves.",
    )
    ask.solution(
        f"The lowest `xerror` is in row {lowest + 1}, so the bar is {xerror[lowest]:.3f} + {xstd[lowest]:.3f} = "
        f"{bar:.3f}. The first row under it is row {chosen + 1}, where `nsplit` is {splits}. "
        f"A tree has one more leaf than it has splits, which makes {leaves.value}."
    )


POINTS = [
    Point(
        "nesting",
        "how the best subtrees are related",
        true="As $\\alpha$ rises, each best subtree lies inside the one before it.",
        false="As $\\alpha$ rises, a branch that was pruned can return to the best subtree.",
        why="A branch that is not worth its leaves at one price is not worth them at a higher one, so the "
        "subtrees are nested.",
    ),
    Point(
        "choosing_alpha",
        "how the price is chosen",
        true="The price $\\alpha$ should be chosen by comparing errors on held-out folds.",
        false="The price $\\alpha$ should be chosen by comparing the best subtrees' costs.",
        why="Across prices, the least cost is always at $\\alpha = 0$. Only held-out rows can show overfitting.",
    ),
    Point(
        "one_se",
        "the one-standard-error rule",
        true="The one-standard-error rule can choose a smaller tree than the one with the lowest CV error.",
        false="The one-standard-error rule can choose a larger tree than the one with the lowest CV error.",
        why="It takes the smallest tree under the bar, and the tree with the lowest error is itself under the bar.",
    ),
    Point(
        "weakest_link",
        "where the weakest link can be",
        true="Pruning at the weakest link can remove several splits in one step.",
        false="Pruning at the weakest link removes one bottom split in each step.",
        why="The weakest link may be any internal node, and its whole branch goes with it.",
    ),
    Point(
        "leaky_folds",
        "what cross-validation repeats",
        true="Each round of cross-validation should grow and prune a new tree without the held-out fold.",
        false="Each round of cross-validation should prune the one tree that was grown on all of the folds.",
        why="If the held-out rows helped to choose the splits, they are not new, and the error looks too good.",
    ),
]


@exercise("Question 9", id="e09", minutes=2, draw=three_of(POINTS), options=True)
def pruning_statements(ask: Ask, statements: list[str]) -> None:
    hint = "The cost is the training error plus a price for each leaf. Imagine raising that price slowly from 0."
    which_statements(ask, statements, POINTS, "cost-complexity pruning", STEP, hint)
