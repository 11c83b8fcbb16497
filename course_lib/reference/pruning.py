"""Cost-complexity pruning, by cutting the weakest link.

Nodes are numbered: the root is 1, and node k has the children 2k (True) and 2k + 1 (False). Pruning needs only each
node's error as a leaf. Errors are sums over rows, so scikit-learn's `ccp_alpha` is the alpha here divided by N.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.reference.growing import leaf_for
from course_lib.reference.impurity import class_counts, sum_of_squares
from course_lib.reference.splits import CLASS_CRITERIA
from course_lib.tree import Leaf, Split, Tree

NodeErrors = dict[int, float]  # for each node of a tree, the error that it would make as a leaf
TIE = 1e-12  # strengths this close, relative to the root's error, differ only by rounding


@dataclass(frozen=True)
class Step:
    """From `alpha` until the next step's, `subtree` is the smallest of the subtrees with the least cost."""

    alpha: float
    subtree: NodeErrors


def node_errors(tree: Tree, X: ArrayLike, y: ArrayLike, criterion: str = "squared_error", node: int = 1) -> NodeErrors:
    """Q, or size x class impurity. With "error_rate", that is the number of rows misclassified."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if criterion == "squared_error":
        errors = {node: sum_of_squares(y)}
    else:
        errors = {node: len(y) * float(CLASS_CRITERIA[criterion](list(class_counts(y).values())))}
    if isinstance(tree, Split):
        goes_left = X[:, int(tree.feature)] <= tree.threshold
        errors |= node_errors(tree.true, X[goes_left], y[goes_left], criterion, 2 * node)
        errors |= node_errors(tree.false, X[~goes_left], y[~goes_left], criterion, 2 * node + 1)
    return errors


def leaves_of(errors: NodeErrors, node: int = 1) -> list[int]:
    """The leaves of the branch that starts at `node`, from left to right."""
    if 2 * node not in errors:
        return [node]
    return leaves_of(errors, 2 * node) + leaves_of(errors, 2 * node + 1)


def branch_error(errors: NodeErrors, node: int = 1) -> float:
    """R: the training error of the branch that starts at `node`."""
    return sum(errors[leaf] for leaf in leaves_of(errors, node))


def cost_complexity(error: float, leaves: int, alpha: float) -> float:
    return error + alpha * leaves


def link_strengths(errors: NodeErrors) -> dict[int, float]:
    """g for each internal node, in order: the error that its branch saves for each extra leaf."""
    return {
        node: (errors[node] - branch_error(errors, node)) / (len(leaves_of(errors, node)) - 1)
        for node in sorted(errors)
        if 2 * node in errors
    }


def weakest_links(errors: NodeErrors) -> dict[int, float]:
    """All the nodes that tie for the least g, each with its g. Empty for a lone leaf."""
    strengths = link_strengths(errors)
    weak_enough = min(strengths.values(), default=0) + TIE * errors[1]
    return {node: strength for node, strength in strengths.items() if strength <= weak_enough}


def is_below(node: int, ancestor: int) -> bool:
    return node > ancestor and (node // 2 == ancestor or is_below(node // 2, ancestor))


def collapse(errors: NodeErrors, node: int) -> NodeErrors:
    """The subtree in which `node` is a leaf."""
    return {other: error for other, error in errors.items() if not is_below(other, node)}


def pruning_path(errors: NodeErrors) -> list[Step]:
    """The alpha sequence, from 0 to the root alone. Tied links fall together, and those that save nothing fall at 0."""
    path = [Step(0.0, errors)]
    while weakest := weakest_links(errors):
        alpha = min(weakest.values())
        for node in weakest:
            errors = collapse(errors, node)
        if alpha <= path[-1].alpha + TIE * errors[1]:
            alpha = path.pop().alpha
        path.append(Step(alpha, errors))
    return path


def best_subtree(errors: NodeErrors, alpha: float) -> NodeErrors:
    """The subtree with the least cost-complexity. A tie goes to the smaller tree."""
    return [step.subtree for step in pruning_path(errors) if step.alpha <= alpha + TIE * errors[1]][-1]


def prune(tree: Tree, X: ArrayLike, y: ArrayLike, alpha: float, criterion: str = "squared_error") -> Tree:
    """The best subtree at `alpha`, as a tree that predicts. `X` and `y` are the rows that `tree` was grown on."""
    kept = best_subtree(node_errors(tree, X, y, criterion), alpha)

    def rebuild(branch: Tree, node: int, X: np.ndarray, y: np.ndarray) -> Tree:
        if isinstance(branch, Leaf) or 2 * node not in kept:
            return leaf_for(y, criterion)
        goes_left = X[:, int(branch.feature)] <= branch.threshold
        return Split(
            (branch.feature, branch.threshold),
            true=rebuild(branch.true, 2 * node, X[goes_left], y[goes_left]),
            false=rebuild(branch.false, 2 * node + 1, X[~goes_left], y[~goes_left]),
        )

    return rebuild(tree, 1, np.asarray(X, dtype=float), np.asarray(y))
