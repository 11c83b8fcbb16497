"""Ready-made pieces, so that no lesson depends on your code from an earlier one. scikit-learn does the work."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.calls import provided
from course_lib.tree import Leaf, Split, Tree

TIE = 1e-10  # scores this close, as a share of the node's own impurity, differ only by rounding
ALL_TOOLS = ("fit_tree", "tree_predictions", "find_split")


def from_sklearn(model: Any, names: Sequence[str] = ()) -> Tree:
    """A fitted scikit-learn tree in this course's notation."""
    fitted = model.tree_
    left, right, values = fitted.children_left, fitted.children_right, fitted.value
    missing_goes_left = fitted.missing_go_to_left

    def convert(node: int) -> Tree:
        if left[node] < 0:
            value = values[node, 0]
            return Leaf(model.classes_.tolist()[value.argmax()] if hasattr(model, "classes_") else float(value[0]))
        feature = names[fitted.feature[node]] if names else fitted.feature[node]
        split = Split((feature, fitted.threshold[node]), convert(left[node]), convert(right[node]))
        split.missing_goes_true = bool(missing_goes_left[node])
        return split

    return convert(0)


@provided
def fit_tree(X: ArrayLike, y: ArrayLike, max_depth: int | None = None, **settings: Any) -> Tree:
    """Grow a tree: Gini if `y` holds text labels, squared error if it holds numbers."""
    model = (DecisionTreeClassifier if _are_labels(y) else DecisionTreeRegressor)(max_depth=max_depth, random_state=0)
    with sklearn.config_context(skip_parameter_validation=True):
        return from_sklearn(model.set_params(**settings).fit(X, y))


@provided
def tree_predictions(tree: Tree, X: ArrayLike) -> np.ndarray:
    """What a tree with numbered features predicts for each row of `X`."""
    rows = np.asarray(X, dtype=float)
    owner = np.zeros(len(rows), dtype=int)
    predictions: list[Any] = []
    waiting = [(tree, np.arange(len(rows)))]
    while waiting:
        node, inside = waiting.pop()
        if isinstance(node, Leaf):
            owner[inside] = len(predictions)
            predictions.append(node.prediction)
            continue
        values = rows[inside, int(node.feature)]
        goes_true = ~(values > node.threshold) if node.missing_goes_true else values <= node.threshold
        waiting += [(node.false, inside[~goes_true]), (node.true, inside[goes_true])]
    return np.array(predictions)[owner]


@provided
def find_split(X: ArrayLike, y: ArrayLike, min_leaf: int = 1) -> tuple[int, float] | None:
    """The best cut as (column number, threshold): by Gini if `y` holds text labels, by Q if it holds numbers.

    Only cuts that leave at least `min_leaf` rows on each side count; if there is none, the answer is None.
    The best cut is returned even when it gains nothing. A tie goes to the first feature, then the lowest threshold.
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or y.shape != (len(X),):
        raise ValueError(f"X needs one row for each item of y. Here X has shape {X.shape} and y has shape {y.shape}.")
    if not np.isfinite(X).all() or not (_are_labels(y) or np.isfinite(y).all()):
        raise ValueError("find_split cannot use missing or infinite values.")
    if min_leaf < 1:
        raise ValueError(f"min_leaf is a number of rows, at least 1. This one is {min_leaf}.")
    if len(y) < 2 * min_leaf:
        return None

    # scikit-learn rounds features to 32 bits, which can merge neighbouring values. Their ranks survive.
    values = [np.unique(column) for column in X.T]
    ranks = np.array(list(map(np.searchsorted, values, X.T)), dtype=np.float32).T
    if (cut := _first_best_cut(ranks, y, int(min_leaf))) is None:
        return None
    feature, rank = cut
    below, above = values[feature][rank : rank + 2].tolist()
    midpoint = below / 2 + above / 2
    return feature, midpoint if midpoint < above else below


def _are_labels(y: ArrayLike) -> bool:
    return np.asarray(y).dtype.kind in "USO"


def _first_best_cut(ranks: np.ndarray, y: np.ndarray, min_leaf: int) -> tuple[int, int] | None:
    """scikit-learn breaks ties at random, so ask it again about the earlier cuts until none is as good."""
    pure = bool(np.all(y == y[0]))
    # scikit-learn will not cut a pure node. There every cut ties, so any stand-in responses will do.
    responses = _as_responses(np.arange(len(y)) if pure else y)
    stump = DecisionTreeRegressor(max_depth=1, min_samples_leaf=min_leaf, random_state=_shuffler())
    cut, good_enough = None, np.inf
    with sklearn.config_context(skip_parameter_validation=True):
        while ranks.any():
            fitted = stump.fit(ranks, responses, check_input=False).tree_
            node, *children = fitted.impurity * fitted.n_node_samples
            if not children or sum(children) > good_enough:
                break
            if not pure:
                good_enough = min(good_enough, sum(children) + TIE * node)
            cut = feature, rank = int(fitted.feature[0]), int(fitted.threshold[0])
            ranks = ranks[:, : feature + 1].copy()
            ranks[:, feature] = np.minimum(ranks[:, feature], rank)
    return cut


def _as_responses(y: np.ndarray) -> np.ndarray:
    """Numbers on which squared error ranks cuts rightly. For a 0/1 column per class, it ranks them as Gini does."""
    numbers = (y[:, None] == np.unique(y) if _are_labels(y) else y).astype(float)
    centred = numbers - numbers.mean(axis=0)
    # Kept small, so that rounding cannot make a cut with no gain look like a loss, which scikit-learn refuses.
    return centred / (256 * np.abs(centred).max())


@cache
def _shuffler() -> np.random.RandomState:
    """One for all calls, because seeding takes as long as fitting a stump. No answer depends on its state."""
    return np.random.RandomState(0)
