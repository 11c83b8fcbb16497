"""The lesson's functions, as students with typical bugs write them."""

import numpy as np

from course_lib.reference.pruning import NodeErrors, branch_error, is_below, leaves_of
from course_lib.toolkit import fit_tree, tree_predictions

Link = tuple[int, float]


def least(strengths: dict[int, float]) -> Link:
    return min(strengths.items(), key=lambda link: link[1])


def link_over_all_leaves(q: NodeErrors) -> Link:
    return least({t: (q[t] - branch_error(q, t)) / len(leaves_of(q, t)) for t in q if 2 * t in q})


def link_against_children(q: NodeErrors) -> Link:
    return least({t: q[t] - q[2 * t] - q[2 * t + 1] for t in q if 2 * t in q})


def link_without_division(q: NodeErrors) -> Link:
    return least({t: q[t] - branch_error(q, t) for t in q if 2 * t in q})


def strongest_link(q: NodeErrors) -> Link:
    strengths = {t: (q[t] - branch_error(q, t)) / (len(leaves_of(q, t)) - 1) for t in q if 2 * t in q}
    return max(strengths.items(), key=lambda link: link[1])


def cut_children_only(q: NodeErrors, node: int) -> NodeErrors:
    return {t: error for t, error in q.items() if t // 2 != node}


def cut_node_too(q: NodeErrors, node: int) -> NodeErrors:
    return {t: error for t, error in q.items() if t != node and not is_below(t, node)}


def cut_higher_numbers(q: NodeErrors, node: int) -> NodeErrors:
    return {t: error for t, error in q.items() if t < 2 * node}


def squared_misses(X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, ccp_alpha: float) -> np.ndarray:
    tree = fit_tree(X[train], y[train], ccp_alpha=ccp_alpha)
    return (y[test] - tree_predictions(tree, X[test])) ** 2


def folds_with_textbook_alpha(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
    return [squared_misses(X, y, folds != k, folds == k, alpha).mean() for k in np.unique(folds)]


def folds_with_alpha_over_all_rows(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
    return [squared_misses(X, y, folds != k, folds == k, alpha / len(y)).mean() for k in np.unique(folds)]


def folds_with_one_tree(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
    squares = (y - tree_predictions(fit_tree(X, y, ccp_alpha=alpha / len(y)), X)) ** 2
    return [squares[folds == k].mean() for k in np.unique(folds)]


def folds_with_totals(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
    return [squared_misses(X, y, folds != k, folds == k, alpha / np.sum(folds != k)).sum() for k in np.unique(folds)]


def fewest_within(leaves: np.ndarray, errors: np.ndarray, margin: float) -> int:
    means = errors.mean(axis=1)
    return leaves[means <= means.min() + margin].min()


def lowest_row(errors: np.ndarray) -> np.ndarray:
    return errors[errors.mean(axis=1).argmin()]


def choose_lowest_error(leaves: np.ndarray, errors: np.ndarray) -> int:
    return fewest_within(leaves, errors, 0)


def choose_by_standard_deviation(leaves: np.ndarray, errors: np.ndarray) -> int:
    return fewest_within(leaves, errors, lowest_row(errors).std(ddof=1))


def choose_by_default_std(leaves: np.ndarray, errors: np.ndarray) -> int:
    return fewest_within(leaves, errors, lowest_row(errors).std() / np.sqrt(errors.shape[1]))


def choose_by_own_standard_errors(leaves: np.ndarray, errors: np.ndarray) -> int:
    means = errors.mean(axis=1)
    return leaves[means <= means.min() + errors.std(axis=1, ddof=1) / np.sqrt(errors.shape[1])].min()
