"""Write the function: the weakest link, a cut, cross-validation and the one-standard-error rule."""

from collections.abc import Callable
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import AnyOf, Case, FunctionExercise, Mistake
from course_lib.exercises.pruning import bugs
from course_lib.reference.cross_validation import one_standard_error_choice, pruned_fold_errors, standard_error
from course_lib.reference.growing import grow
from course_lib.reference.pruning import NodeErrors, collapse, leaves_of, node_errors, pruning_path, weakest_links
from course_lib.toolkit import ALL_TOOLS

STUMP = {1: 20, 2: 5, 3: 8}
THREE_LEAVES = {1: 50, 2: 14, 3: 10, 4: 3, 5: 5}
WEAK_MIDDLE = {1: 90, 2: 9, 3: 31, 6: 4, 7: 25, 14: 6, 15: 5}


def _bushy(random: Random, splits: int) -> list[int]:
    """The internal nodes of a tree, parents first."""
    internal, leaves = [1], [2, 3]
    while len(internal) < splits:
        internal.append(leaves.pop(random.randrange(len(leaves))))
        leaves += [2 * internal[-1], 2 * internal[-1] + 1]
    return internal


def _chain(random: Random, splits: int) -> list[int]:
    internal = [1]
    while len(internal) < splits:
        internal.append(2 * internal[-1] + random.randint(0, 1))
    return internal


def _tree(random: Random, internal: list[int], savings: dict[int, int] | None = None) -> NodeErrors:
    """Each split saves from 30 to 60, unless `savings` says otherwise."""
    q: NodeErrors = {}
    for node in sorted(internal, reverse=True):
        for child in (2 * node, 2 * node + 1):
            q.setdefault(child, random.randint(10, 99))
        q[node] = q[2 * node] + q[2 * node + 1] + (savings or {}).get(node, random.randint(30, 60))
    return dict(sorted(q.items()))


def _hidden_links(random: Random) -> list[Case]:
    cases = []
    for _ in range(3):
        bushy, chain, tie = _bushy(random, 7), _chain(random, 5), random.randint(1, 20)
        cases += [
            Case("a tree with one split", q=_tree(random, [1])),
            Case("a weak split just above two leaves", q=_tree(random, bushy, {bushy[-1]: random.randint(0, 9)})),
            Case("a weak branch with several splits", q=_tree(random, chain, {chain[2]: 1, chain[3]: 2, chain[4]: 25})),
            Case("a root that is the weakest link", q=_tree(random, [1, 2, 3], {1: 0, 2: 40 + tie, 3: 40})),
            Case("tied links", q=_tree(random, [1, 2, 3], {2: tie, 3: tie})),
            Case(
                "a large tree with decimal errors", q={t: e / 8 for t, e in _tree(random, _bushy(random, 15)).items()}
            ),
        ]
    return cases


write_weakest_link = FunctionExercise(
    id="write_weakest_link",
    title="Find the weakest link in code",
    name="weakest_link",
    question=(
        "Write `weakest_link(q)`. The dictionary `q` maps the number of each node of a tree to its error as a leaf. "
        "The root is 1, the children of `t` are `2 * t` and `2 * t + 1`, and the tree has at least one split. Return "
        "the pair `(node, g)`: the internal node with the least strength, and that strength. If several tie, any one "
        f"of them will do.\n\nFor example, `weakest_link({THREE_LEAVES})` is `(2, 6.0)`."
    ),
    reference=lambda q: AnyOf(*weakest_links(q).items()),
    returns=Value("a pair (node, g)"),
    examples=[
        Case("a tree with one split", q=STUMP),
        Case("a tree with three leaves", q=THREE_LEAVES),
        Case("a weak split above a strong one", q=WEAK_MIDDLE),
    ],
    hidden=_hidden_links,
    mistakes=[
        Mistake("divides_by_leaves", "That divides by all the leaves of the branch. Pruning keeps one of them.",
                bugs.link_over_all_leaves),
        Mistake("own_split_only", "That compares each node with its two children. Go down to its branch's leaves.",
                bugs.link_against_children),
        Mistake("no_division", "That compares whole savings. Divide each by the number of extra leaves.",
                bugs.link_without_division),
        Mistake("strongest", "That is the link with the largest g. The weakest has the least.", bugs.strongest_link),
    ],
    step="Print each internal node with its branch's leaves, and compare with a drawing.",
    hints=[
        "Start with a helper that lists the leaves under a node. Node `t` is a leaf when `2 * t not in q`.",
        "The helper is recursive: a leaf gives `[t]`, and any other node joins the lists of its two children.",
        "Build a dictionary of g for the internal nodes. `min(d, key=d.get)` is the key with the least value.",
    ],
    solution=(
        "A recursive helper lists the leaves of a branch. Their errors add up to the branch's R, and their number is "
        "its size, which is all that g needs. Work out g for each internal node and take the least."
    ),
)  # fmt: skip


def _hidden_cuts(random: Random) -> list[Case]:
    cases = []
    for _ in range(3):
        bushy, chain = _bushy(random, 8), _chain(random, 6)
        q = _tree(random, bushy)
        cases += [
            Case("a node just above two leaves", q=q, node=bushy[-1]),
            Case("a node with a deep branch", q=_tree(random, chain), node=chain[2]),
            Case("the root", q=q, node=1),
            Case("a node that is already a leaf", q=q, node=random.choice(leaves_of(q))),
            Case("a node with deep neighbours", q=_tree(random, list(range(1, 12))), node=random.randint(2, 5)),
        ]
    return cases


write_cut = FunctionExercise(
    id="write_cut",
    title="Make the cut",
    name="cut",
    question=(
        "Write `cut(q, node)`, where `q` is a tree as a dictionary from node numbers to errors. Return a new "
        "dictionary for the subtree in which `node` is a leaf: everything below it is gone, and all else is as it "
        f"was. If `node` is already a leaf, nothing goes.\n\nFor example, `cut({THREE_LEAVES}, 2)` is "
        f"`{collapse(dict(THREE_LEAVES), 2)}`."
    ),
    reference=collapse,
    returns=Value("a dictionary from node numbers to errors"),
    examples=[
        Case("a node just above two leaves", q=THREE_LEAVES, node=2),
        Case("a node with grandchildren", q=WEAK_MIDDLE, node=3),
        Case("a node that is already a leaf", q=WEAK_MIDDLE, node=2),
    ],
    hidden=_hidden_cuts,
    mistakes=[
        Mistake("children_only", "That removes the two children, but leaves the nodes below them behind.",
                bugs.cut_children_only),
        Mistake("node_removed_too", "That removes the node itself. It stays, as the new leaf.", bugs.cut_node_too),
        Mistake("by_number", "That removes every node with a high number, even those in other branches.",
                bugs.cut_higher_numbers),
    ],
    step="Draw the example, and mark the nodes whose way up to the root passes through `node`.",
    hints=[
        "The parent of `t` is `t // 2`. A node must go if climbing from it, parent by parent, reaches `node`.",
        "Or work downwards: start with a list of the two children, and each time you remove a node add its children.",
    ],
    solution=(
        "A node is below `node` exactly when `node` is its parent, or its parent is below `node`. Halving a number "
        "climbs one level, so that test is a short recursion. Keep every node that fails it."
    ),
)  # fmt: skip


def _folds_case(random: Random, kind: str, folds: list[int], alpha: Callable[[list[float]], float]) -> Case:
    """One feature and finely drawn responses, so that no two splits tie and any right grower gives the same trees.

    `alpha` chooses a price from the alpha sequence of the tree grown without fold 0.
    """
    X = np.c_[random.sample(range(40), len(folds))]
    y = np.array([round(x / 3 + random.gauss(0, 3), 5) for x in X[:, 0].tolist()])
    train = np.array(folds) != 0
    path = pruning_path(node_errors(grow(X[train], y[train]), X[train], y[train]))
    return Case(kind, X=X, y=y, folds=np.array(folds), alpha=alpha([step.alpha for step in path]))


def _hidden_folds(random: Random) -> list[Case]:
    def just_over_a_cut(alphas: list[float]) -> float:
        return 1.05 * random.choice(alphas[1:][-3:])

    def shuffled(*sizes: int) -> list[int]:
        return random.sample(range(len(sizes)), sum(sizes), counts=sizes)

    return [
        _folds_case(random, "folds in blocks", sorted(shuffled(4, 4, 4)), just_over_a_cut),
        _folds_case(random, "shuffled folds", shuffled(3, 3, 3, 3), just_over_a_cut),
        _folds_case(random, "shuffled folds", shuffled(7, 7), just_over_a_cut),
        _folds_case(random, "folds of unequal size", shuffled(7, 2, 4), just_over_a_cut),
        _folds_case(random, "folds of unequal size", shuffled(6, 9), just_over_a_cut),
        _folds_case(random, "no pruning", shuffled(4, 4, 4), lambda alphas: 0),
        _folds_case(random, "one row in each fold", shuffled(1, 1, 1, 1, 1), just_over_a_cut),
    ]


SIX_ROWS = {"X": np.c_[[1, 2, 4, 7, 8, 10]], "y": np.array([1.0, 4.0, 2.0, 11.0, 15.0, 12.0])}

write_fold_errors = FunctionExercise(
    id="write_fold_errors",
    title="Cross-validate a price",
    name="fold_errors",
    tools=ALL_TOOLS,
    question=(
        "Write `fold_errors(X, y, folds, alpha)`. The first three are NumPy arrays: `X` has a row for each response "
        "in `y`, and `folds` gives each row's fold, numbered from 0. Folds may differ in size. For fold 0, then fold "
        "1 and so on, fit a tree to all the **other** rows, pruned at the **textbook** `alpha`, and find its mean "
        "squared error on the fold's own rows. Return those errors as a list or an array.\n\n"
        "Use two ready-made pieces, and do not call scikit-learn yourself:\n\n"
        "- `fit_tree(rows, responses, ccp_alpha=...)` grows and prunes a tree. Its `ccp_alpha` is scikit-learn's, so "
        "convert `alpha` with the number of rows that **this** tree is fitted to.\n"
        "- `tree_predictions(tree, rows)` gives an array of the tree's predictions."
    ),
    reference=pruned_fold_errors,
    returns=Value("a list or array with one error for each fold"),
    examples=[
        Case("no pruning", **SIX_ROWS, folds=np.array([0, 1, 0, 1, 0, 1]), alpha=0),
        Case("a moderate alpha", **SIX_ROWS, folds=np.array([0, 1, 2, 0, 1, 2]), alpha=5),
        Case("an alpha that leaves only the root", **SIX_ROWS, folds=np.array([0, 1, 2, 0, 1, 2]), alpha=150),
        Case("folds of unequal size", **SIX_ROWS, folds=np.array([1, 0, 1, 1, 0, 1]), alpha=70),
    ],
    hidden=_hidden_folds,
    mistakes=[
        Mistake("alpha_not_converted", "That passes the textbook alpha as `ccp_alpha`, which prunes far too hard.",
                bugs.folds_with_textbook_alpha),
        Mistake("divides_by_all_rows", "That divides alpha by all the rows. Each tree is fitted to fewer than that.",
                bugs.folds_with_alpha_over_all_rows),
        Mistake("leak", "That fits one tree to all the rows, so it has seen the rows that score it.",
                bugs.folds_with_one_tree),
        Mistake("totals", "Those are total squared errors. Take the mean over each fold's rows.",
                bugs.folds_with_totals),
    ],
    step="For one fold, print which rows fit the tree, which rows score it, and the `ccp_alpha`.",
    hints=[
        "Loop over `np.unique(folds)`. `folds == k` marks the held-out rows, and `folds != k` the training rows.",
        "Inside the loop: fit on the training rows, predict the held-out rows, and append the mean squared miss.",
        "The N in alpha / N is the length of the training part, and it can change from fold to fold.",
    ],
    solution=(
        "A mask parts the rows into held-out and training. Everything that is learned, the splits and the pruning "
        "alike, happens inside the loop on the training part, whose length also converts alpha."
    ),
)  # fmt: skip


def _one_se_leaves(leaves: np.ndarray, errors: np.ndarray) -> int:
    return leaves[one_standard_error_choice(leaves, errors.mean(axis=1), standard_error(errors))]


def _rule_case(random: Random, kind: str, gaps: list[float], folds: int = 5, shuffle: bool = False) -> Case:
    """`gaps` is each tree's CV error above the lowest, in standard errors of the lowest, smallest tree first."""
    leaves = np.array(sorted(random.sample(range(1, 30), len(gaps))))
    noise = np.array([[random.gauss(0, 1) for _ in range(folds)] for _ in gaps])
    noise = (noise - noise.mean(axis=1, keepdims=True)) / standard_error(noise)[:, None]
    spreads = np.where(np.array(gaps) == 0, 1, 2.5)
    errors = (random.randint(40, 70) + random.uniform(1, 3) * (np.c_[gaps] + np.c_[spreads] * noise)).round(3)
    order = random.sample(range(len(gaps)), len(gaps)) if shuffle else list(range(len(gaps)))
    return Case(kind, leaves=leaves[order], errors=errors[order])


def _hidden_rules(random: Random) -> list[Case]:
    return [
        case
        for _ in range(3)
        for case in (
            _rule_case(random, "several trees under the bar", [6, 1.3, 0.7, 0.3, 0, 0.5]),
            _rule_case(random, "only the best tree under the bar", [5, 1.2, 0, 1.5]),
            _rule_case(random, "a tree just under the bar", [4, 0.95, 0, 2], folds=3),
            _rule_case(random, "an error curve with a bump", [7, 0.6, 1.8, 0, 0.4], folds=10),
            _rule_case(random, "trees in no particular order", [8, 3, 0.8, 0.5, 0.2, 0, 0.6], shuffle=True),
        )
    ]


write_one_se = FunctionExercise(
    id="write_one_se",
    title="Apply the one-standard-error rule",
    name="one_se_leaves",
    question=(
        "Write `one_se_leaves(leaves, errors)`. Both are NumPy arrays. Candidate tree `i` has `leaves[i]` leaves, and "
        "the row `errors[i]` holds its errors on the $K$ folds. The candidates come in any order, and just one has "
        "the lowest CV error. Return the number of leaves of the tree that the one-standard-error rule chooses. The "
        "standard error is the sample standard deviation of the $K$ errors, divided by $\\sqrt{K}$."
    ),
    reference=_one_se_leaves,
    returns=Value("a number of leaves"),
    examples=[
        Case("a smaller tree under the bar", leaves=np.array([1, 3, 6]),
             errors=np.array([[30, 34], [21.8, 21.8], [18, 22]])),
        Case("no smaller tree under the bar", leaves=np.array([2, 4, 9]),
             errors=np.array([[9, 13, 17, 11], [9, 13, 9, 13], [12, 15, 14, 15]])),
        Case("the largest tree first", leaves=np.array([8, 5, 2, 1]),
             errors=np.array([[7, 9, 11], [5, 8, 11], [8, 9, 10], [19, 20, 24]])),
    ],
    hidden=_hidden_rules,
    mistakes=[
        Mistake("lowest_error", "That is the tree with the lowest CV error. Look for a smaller one under the bar.",
                bugs.choose_lowest_error),
        Mistake("standard_deviation", "That sets the bar with s. Divide it by the square root of the number of folds.",
                bugs.choose_by_standard_deviation),
        Mistake("population_deviation", "`np.std` divides by K unless you pass `ddof=1`, so your bar is too low.",
                bugs.choose_by_default_std),
        Mistake("own_standard_errors", "That gives each tree its own bar. There is one, set by the best tree.",
                bugs.choose_by_own_standard_errors),
    ],
    step="Print the CV errors and the bar, and choose by eye.",
    hints=[
        "`errors.mean(axis=1)` gives each candidate's CV error, and `np.argmin` finds the best one's row.",
        "The bar is that row's mean plus its `std(ddof=1)` over the square root of its length.",
        "A mask picks out the `leaves` of the candidates at or under the bar. You want the least of them.",
    ],
    solution=(
        "Average along each row for the CV errors. The best row alone sets the bar. Among the candidates at or under "
        "it, take the least number of leaves, which works in whatever order they come."
    ),
)  # fmt: skip

EXERCISES = [write_weakest_link, write_cut, write_fold_errors, write_one_se]
