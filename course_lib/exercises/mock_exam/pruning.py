"""Questions on lesson 5: pruning."""

from itertools import accumulate
from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.pruning import (
    cost_mistakes,
    own_saving,
    pruning_table,
    strength_mistakes,
)
from course_lib.exercises.recurring.pruning_tables import draw_pruning_table, one_standard_error_mistakes
from course_lib.exercises.recurring.small_fits import q_by_node, small_tree
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.pruning import (
    NodeErrors,
    branch_error,
    collapse,
    cost_complexity,
    leaves_of,
    link_strengths,
)

LESSON = "05-pruning"
STEP = "Lesson 5 teaches this."


def _draw_nodes(random: Random, rows: int = 20) -> Data | None:
    """A tree grown on five groups of rows. It has three leaves under one child of the root, and two under the other."""
    low_groups, step = random.choice([2, 3]), (20 / rows) ** 0.5
    heights = [list(accumulate(random.uniform(2, 5) for _ in range(size))) for size in (low_groups, 5 - low_groups)]
    levels = [step * level for level in random.sample(heights[0], low_groups) + [9 + each for each in heights[1]]]
    X = [[row % 5] for row in range(rows)]
    y = [round(10 + levels[group] + random.gauss(0, 2.4 * step), 1) for (group,) in X]
    q: NodeErrors = {node: round(error) for node, error in sorted(q_by_node(small_tree(X, y), X, y).items())}
    if not {4, 6} <= q.keys() or min(own_saving(q, node) for node in q if 2 * node in q) < 3 or not all(q.values()):
        return None
    return {"nodes": list(q), "q": list(q.values()), "training": [X, y]}


def _nodes_table(nodes: list[int], q: list[int]) -> str:
    return (
        "The table gives $Q$, the residual sum of squares, for every node of a regression tree, to the nearest whole "
        "number. The root is node 1, and the children of node $t$ are $2t$ and $2t + 1$."
        + table({"Node": nodes, "$Q$": q}, sideways=True)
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
        "You used only the saving of the top split. Go down to the leaves of the branch.",
    )
    alpha.mistake(
        "all_nodes",
        saving / 4,
        "You divided by the number of nodes that are removed. Divide by the fall in the number of leaves.",
    )
    alpha.mistake(
        "node_error", tree[node] / 2, "You divided the node's own Q. First subtract the Q of the branch's leaves."
    )
    alpha.mistake("branch_error", branch / 2, "You divided the branch's error. Divide the error that the branch saves.")
    alpha.mistake("whole_tree", strengths[1], "You pruned at the root. Prune at the node that the question names.")
    alpha.mistake(
        "lower_link", strengths[below], "You pruned one level too low. Prune at the node that the question names."
    )
    deepest = tree[2 * below] + tree[2 * below + 1]
    alpha.mistake("leaf_missed", (tree[node] - deepest) / 2, "You used only the two deepest leaves. Use all three.")
    alpha.mistake("q_over_leaves", tree[node] / 3, "You divided the node's Q by its leaves. Start from the saving.")
    alpha.mistake("branch_nodes", saving / 5, "You divided by all the branch's nodes. Divide by its extra leaves.")
    offer_between(alpha, 0, tree[node])
    ask.revise("The strength of a link", lesson=LESSON, section=3, practice="own_link")
    ask.hints(
        "Sketch the tree, and find the leaves below that node.",
        "Divide the error that the branch saves by the extra leaves that it uses.",
    )
    ask.solution(
        f"The branch has the leaves {listed(leaves_of(tree, node))}, whose $Q$s add to {num(branch)}. As a leaf, node "
        f"{node} has $Q = {tree[node]}$. So the branch saves {num(saving)} with two extra leaves, and breaks even at "
        f"$\\alpha = {num(alpha.value)}$."
    )


def _draw_price(random: Random) -> Data | None:
    rows = random.choice([20, 40, 50])
    tree = _draw_nodes(random, rows)
    return tree and tree | {"rows": rows, "ccp_alpha": random.randint(2, 12) / 10}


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
    cost.mistake(
        "unconverted",
        error + 3 * ccp_alpha,
        "You used ccp_alpha as the price. Multiply it by the number of rows first.",
    )
    cost.mistakes(recurring, only=["charges_splits"])
    cost.mistake("nodes_charged", error + 5 * alpha, "You charged alpha for every node. Charge it only for the leaves.")
    cost.mistakes(recurring, only=["charges_once"])
    cost.mistake("unpruned", old_error + 5 * alpha, "You priced the tree before it is pruned. Prune it first.")
    cost.mistake(
        "old_error",
        old_error + penalty,
        "You kept the unpruned tree's error. Add the Q of the leaves that are left after pruning.",
    )
    cost.mistake(
        "every_q", sum(pruned.values()) + penalty, "You added the Q of the internal nodes too. Add only the leaves'."
    )
    cost.mistake("root_q", tree[1] + penalty, "You took the root's Q as the tree's error. Add the Q of the leaves.")
    cost.mistake(
        "children_q",
        tree[2] + tree[3] + penalty,
        "You added the Q of the root's two children. One of them is still split, so use its leaves.",
    )
    cost.mistakes(recurring, only=["error_only"])
    offer_between(cost, 0)
    ask.revise("Cost-complexity", lesson=LESSON, section=2, practice="own_ccp")
    ask.hints(
        "scikit-learn's price is the textbook one divided by the number of rows.",
        "Add the $Q$s of the subtree's leaves, and $\\alpha$ for each leaf.",
    )
    ask.solution(
        f"The price is $\\alpha = {rows} \\times {ccp_alpha} = {num(alpha)}$. The subtree's leaves are nodes "
        f"{listed(leaves_of(pruned))}, so $R(T) = {num(error)}$. "
        f"Adding the price of three leaves gives {num(cost.value)}."
    )


@exercise("Question 27", id="e27", minutes=3, draw=draw_pruning_table, options=True, decimals=0)
def one_standard_error_rule(
    ask: Ask, cp: list[float], nsplit: list[int], rel_error: list[float], xerror: list[float], xstd: list[float]
) -> None:
    lowest, chosen = lowest_error_choice(nsplit, xerror), one_standard_error_choice(nsplit, xerror, xstd)
    bar, splits = xerror[lowest] + xstd[lowest], nsplit[chosen]
    ask.question(
        "R's `rpart` prints this pruning table for a regression tree.",
        pruning_table(cp, nsplit, rel_error, xerror, xstd),
        "Determine the number of leaves of the tree that the one-standard-error rule chooses.",
    )
    leaves = ask.number(ask.id, splits + 1, STEP)
    leaves.mistakes(one_standard_error_mistakes(nsplit, rel_error, xerror, xstd))
    offer_between(leaves, 0, nsplit[-1] + 2)
    ask.revise("The one-standard-error rule", lesson=LESSON, section=7, practice="own_table")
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
    Point(
        "cp",
        "cp",
        true="In R's `rpart`, `cp` is the price $\\alpha$ divided by the error of the root.",
        false="In R's `rpart`, `cp` is the price $\\alpha$ divided by the number of rows.",
        why="`cp` is a share of the root's error. It is scikit-learn's `ccp_alpha` that divides by the number of rows.",
    ),
]


@exercise("Question 9", id="e09", minutes=2, draw=three_of(POINTS), options=True)
def pruning_statements(ask: Ask, statements: list[str]) -> None:
    hint = "The cost is the training error plus a price for each leaf. Imagine raising that price slowly from 0."
    ask.revise("Cost-complexity pruning", lesson=LESSON, section=3, practice="own_sequence")
    which_statements(ask, statements, POINTS, "cost-complexity pruning", STEP, hint)
