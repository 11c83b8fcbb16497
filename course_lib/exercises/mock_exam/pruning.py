"""Questions on lesson 5: pruning."""

from random import Random

from course_lib.answers import Given
from course_lib.exercises.authoring import listed, num, table
from course_lib.exercises.mock_exam.kinds import Drawn, Point, exam_question, slip, statements_question
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice
from course_lib.reference.pruning import branch_error, collapse, cost_complexity, leaves_of, link_strengths


def _draw_nodes(random: Random) -> Drawn:
    deep = random.choice([4, 5, 6, 7])
    internal = [deep, 3, 2, 1]
    q: dict[int, int] = {}
    for node in internal:
        for child in (2 * node, 2 * node + 1):
            q.setdefault(child, random.randint(4, 30))
        q[node] = q[2 * node] + q[2 * node + 1] + random.randint(*((90, 200) if node == 1 else (6, 70)))
    return {"nodes": sorted(q), "q": [q[node] for node in sorted(q)]}


def _errors(g: Given) -> dict[int, float]:
    return dict(zip(g.nodes, g.q, strict=True))


def _nodes_table(g: Given) -> str:
    return (
        "The table gives $Q$ for every node of a regression tree. The root is node 1, and the children of node $t$ "
        f"are $2t$ and $2t + 1$.{table({'Node': g.nodes, '$Q$': g.q}, True)}"
    )


def _upper(g: Given) -> int:
    """The child of the root that has three leaves below it."""
    return max(g.nodes) // 4


def _saving(g: Given) -> float:
    return _errors(g)[_upper(g)] - branch_error(_errors(g), _upper(g))


def _own_saving(g: Given, node: int) -> float:
    q = _errors(g)
    return q[node] - q[2 * node] - q[2 * node + 1]


LINK_STRENGTH = exam_question(
    5,
    lesson=5,
    draw=_draw_nodes,
    decimals=1,
    question=lambda g: (
        f"{_nodes_table(g)}Calculate the price $\\alpha$ at which pruning this tree at node {_upper(g)} "
        "leaves its cost-complexity unchanged."
    ),
    answer=lambda g: link_strengths(_errors(g))[_upper(g)],
    mistakes=[
        slip("all_leaves", "dividing by all the branch's leaves, though one leaf remains", lambda g: _saving(g) / 3),
        slip("undivided", "not dividing the saving by the extra leaves", _saving),
        slip(
            "children_only", "comparing the node with its children, not its leaves", lambda g: _own_saving(g, _upper(g))
        ),
        slip(
            "children_over_two",
            "sharing only the top split's saving among the extra leaves",
            lambda g: _own_saving(g, _upper(g)) / 2,
        ),
        slip("all_nodes", "dividing by all the nodes that are removed", lambda g: _saving(g) / 4),
        slip("node_error", "dividing the node's own Q, not the saving", lambda g: _errors(g)[_upper(g)] / 2),
        slip(
            "branch_error",
            "dividing the branch's error, not the saving",
            lambda g: branch_error(_errors(g), _upper(g)) / 2,
        ),
        slip("whole_tree", "finding the strength of the root's link", lambda g: link_strengths(_errors(g))[1]),
        slip("lower_link", "finding the strength of the link below", lambda g: _own_saving(g, max(g.nodes) // 2)),
    ],
    hints=[
        "Sketch the tree, and find the leaves below that node.",
        "Divide the error that the branch saves by the extra leaves that it uses.",
    ],
    solution=lambda g: (
        f"The branch has the leaves {listed(leaves_of(_errors(g), _upper(g)))}, whose $Q$s add to "
        f"{num(branch_error(_errors(g), _upper(g)))}. As a leaf, node {_upper(g)} has $Q = "
        f"{_errors(g)[_upper(g)]}$. So the "
        f"branch saves {num(_saving(g))} with two extra leaves, and breaks even at $\\alpha = {num(_saving(g) / 2)}$."
    ),
)


def _draw_price(random: Random) -> Drawn:
    rows = random.choice([20, 40, 50])
    return (_draw_nodes(random) or {}) | {"rows": rows, "ccp_alpha": random.randint(2, 12) / 10}


def _pruned(g: Given) -> dict[int, float]:
    return collapse(_errors(g), _upper(g))


def _cost(g: Given, leaves: int = 3, error: float | None = None) -> float:
    return cost_complexity(branch_error(_pruned(g)) if error is None else error, leaves, g.rows * g.ccp_alpha)


COST = exam_question(
    17,
    lesson=5,
    draw=_draw_price,
    decimals=0,
    question=lambda g: (
        f"{_nodes_table(g)}The tree was fitted to {g.rows} rows. Let $T$ be the subtree left by pruning it "
        f"at node {_upper(g)}, and let $\\alpha$ be the textbook price that matches scikit-learn's "
        f"`ccp_alpha = {g.ccp_alpha}`."
        "\n\nCalculate the cost-complexity $C_\\alpha(T)$."
    ),
    answer=_cost,
    mistakes=[
        slip(
            "unconverted", "using ccp_alpha as the textbook price", lambda g: branch_error(_pruned(g)) + 3 * g.ccp_alpha
        ),
        slip("splits_charged", "charging for the splits, not the leaves", lambda g: _cost(g, leaves=2)),
        slip("nodes_charged", "charging for every node", lambda g: _cost(g, leaves=5)),
        slip("charged_once", "charging the price only once", lambda g: _cost(g, leaves=1)),
        slip("unpruned", "pricing the tree before it is pruned", lambda g: _cost(g, 5, branch_error(_errors(g)))),
        slip("old_error", "keeping the unpruned tree's error", lambda g: _cost(g, error=branch_error(_errors(g)))),
        slip("every_q", "adding the Q of internal nodes too", lambda g: _cost(g, error=sum(_pruned(g).values()))),
        slip("root_q", "taking the root's Q as the tree's error", lambda g: _cost(g, error=g.q[0])),
        slip("children_q", "stopping at the root's children for the error", lambda g: _cost(g, error=g.q[1] + g.q[2])),
    ],
    hints=[
        "scikit-learn's price is the textbook one divided by the number of rows.",
        "Add the $Q$s of the subtree's leaves, and $\\alpha$ for each leaf.",
    ],
    solution=lambda g: (
        f"The price is $\\alpha = {g.rows} \\times {g.ccp_alpha} = {num(g.rows * g.ccp_alpha)}$. The "
        f"subtree's leaves are nodes {listed(leaves_of(_pruned(g)))}, so $R(T) = "
        f"{num(branch_error(_pruned(g)))}$. Adding "
        f"the price of three leaves gives {num(_cost(g))}."
    ),
)


def _draw_pruning_table(random: Random) -> Drawn:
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


def _lowest(g: Given) -> int:
    return lowest_error_choice(g.nsplit, g.xerror)


def _chosen_splits(g: Given) -> int:
    return g.nsplit[one_standard_error_choice(g.nsplit, g.xerror, g.xstd)]


def _bar(g: Given) -> float:
    return g.xerror[_lowest(g)] + g.xstd[_lowest(g)]


def _pruning_table(g: Given) -> str:
    rows = zip(g.cp, g.nsplit, g.rel_error, g.xerror, g.xstd, strict=True)
    lines = [f"{k}  {cp:.3f} {n:6} {r:9.3f} {x:7.3f} {s:6.3f}" for k, (cp, n, r, x, s) in enumerate(rows, start=1)]
    return "\n".join(["```text", "      CP nsplit rel error  xerror   xstd", *lines, "```"])


def _row_number(g: Given) -> int:
    return g.nsplit.index(_chosen_splits(g)) + 1


ONE_STANDARD_ERROR = exam_question(
    27,
    lesson=5,
    draw=_draw_pruning_table,
    decimals=0,
    question=lambda g: (
        f"A regression tree has this pruning table.\n\n{_pruning_table(g)}\n\n"
        "Determine the number of leaves of the tree that the one-standard-error rule chooses."
    ),
    answer=lambda g: _chosen_splits(g) + 1,
    mistakes=[
        slip("lowest_error", "taking the lowest cross-validation error", lambda g: g.nsplit[_lowest(g)] + 1),
        slip("splits_for_leaves", "counting splits, not leaves", _chosen_splits),
        slip("training_error", "taking the lowest training error", lambda g: g.nsplit[-1] + 1),
        slip(
            "largest_under_bar",
            "taking the largest tree under the bar",
            lambda g: max(n for n, x in zip(g.nsplit, g.xerror, strict=True) if x <= _bar(g)) + 1,
        ),
        slip("all_nodes", "counting all the nodes", lambda g: 2 * _chosen_splits(g) + 1),
        slip("row_number", "giving the number of the table's row", _row_number),
        slip("over_the_bar", "taking the last tree that is over the bar", lambda g: g.nsplit[_row_number(g) - 2] + 1),
        slip(
            "splits_over_the_bar",
            "counting the splits of the last tree over the bar",
            lambda g: g.nsplit[_row_number(g) - 2] or None,
        ),
        slip(
            "splits_of_lowest", "counting the splits of the tree with the lowest error", lambda g: g.nsplit[_lowest(g)]
        ),
        slip(
            "bar_on_training_error",
            "holding rel error against the bar",
            lambda g: min(n for n, r in zip(g.nsplit, g.rel_error, strict=True) if r <= _bar(g)) + 1,
        ),
    ],
    hints=[
        "Set a bar at the lowest `xerror` plus that row's `xstd`.",
        "Take the smallest tree under the bar. `nsplit` does not count leaves.",
    ],
    solution=lambda g: (
        f"The lowest `xerror` is in row {_lowest(g) + 1}, so the bar is {g.xerror[_lowest(g)]:.3f} + "
        f"{g.xstd[_lowest(g)]:.3f} = {_bar(g):.3f}. The first row under it is row {_row_number(g)}, where `nsplit` is "
        f"{_chosen_splits(g)}. A tree has one more leaf than it has splits, which makes {_chosen_splits(g) + 1}."
    ),
)


STATEMENTS = statements_question(
    9,
    lesson=5,
    about="cost-complexity pruning",
    hint="The cost is the training error plus a price for each leaf. Imagine raising that price slowly from 0.",
    points=[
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
    ],
)

QUESTIONS = [LINK_STRENGTH, COST, ONE_STANDARD_ERROR, STATEMENTS]
