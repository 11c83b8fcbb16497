"""Ready-made pieces, so that no lesson depends on your code from an earlier one. scikit-learn does the work."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.calls import provided
from course_lib.tree import Leaf, Split, Tree, boxes


def from_sklearn(model: Any, names: Sequence[str] = ()) -> Tree:
    """A fitted scikit-learn tree in this course's notation."""
    fitted = model.tree_
    left, right, values = fitted.children_left, fitted.children_right, fitted.value

    def convert(node: int) -> Tree:
        if left[node] < 0:
            value = values[node, 0]
            return Leaf(model.classes_.tolist()[value.argmax()] if hasattr(model, "classes_") else float(value[0]))
        feature = names[fitted.feature[node]] if names else fitted.feature[node]
        return Split((feature, fitted.threshold[node]), convert(left[node]), convert(right[node]))

    return convert(0)


@provided
def fit_tree(X: ArrayLike, y: ArrayLike, max_depth: int | None = None, **settings: Any) -> Tree:
    """Grow a tree: Gini if `y` holds text labels, squared error if it holds numbers."""
    labels = np.asarray(y).dtype.kind in "USO"
    model = (DecisionTreeClassifier if labels else DecisionTreeRegressor)(max_depth=max_depth, random_state=0)
    with sklearn.config_context(skip_parameter_validation=True):
        return from_sklearn(model.set_params(**settings).fit(X, y))


@provided
def tree_predictions(tree: Tree, X: ArrayLike) -> np.ndarray:
    """What a tree with numbered features predicts for each row of `X`."""
    rows = np.asarray(X, dtype=float)
    owner = np.zeros(len(rows), dtype=int)
    regions = list(boxes(tree))
    for number, (box, _) in enumerate(regions):
        inside = np.ones(len(rows), dtype=bool)
        for feature, (low, high) in box.items():
            inside &= (low < rows[:, int(feature)]) & (rows[:, int(feature)] <= high)
        owner[inside] = number
    return np.array([leaf.prediction for _, leaf in regions])[owner]
