"""Scoring a price on rows that the tree has not seen."""

from random import Random

import numpy as np

from course_lib.answers import Choice, ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.recurring.inputs import HUGE, TINY, rescaled
from course_lib.reference.cross_validation import mean_squared_error, pruned_fold_errors
from course_lib.reference.growing import grow, predict
from course_lib.reference.pruning import node_errors, pruning_path
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions


@exercise("A fair way to choose alpha", minutes=2)
def fair_choice(ask: Ask) -> None:
    one_tree = "Grow one tree on all 500 rows, and score each of its subtrees on each fold in turn"
    by_test = "Score each subtree on the 200 test rows, keep the best, and report its score"
    regrow = "For each fold, grow and prune a new tree on the other folds, and score it on that fold"
    by_cost = "Keep the alpha whose best subtree has the lowest cost-complexity on the 500 rows"
    ask.question(
        "You have 500 training rows in five folds, and 200 test rows. You want to choose $\\alpha$, the price of a "
        "leaf in cost-complexity pruning. Then you want to report a fair test error for the final tree. Set "
        "`fair_choice_plan` to the correct way to choose."
    )
    step = "In each plan, has a row that gives a score already helped to make a choice?"
    plan = ask.answer("fair_choice_plan", Choice([one_tree, by_test, regrow, by_cost]), regrow, step)
    plan.mistake(
        "tree_saw_the_fold",
        one_tree,
        "You chose to score a tree on rows that it was grown on. Score only rows that it never saw.",
    )
    plan.mistake(
        "test_rows_choose",
        by_test,
        "You used the test rows to choose, so their error will be too low. Keep them for the end.",
    )
    plan.mistake(
        "cost_across_alphas",
        by_cost,
        "You compared costs at different prices, where 0 always wins. Compare errors on unseen rows.",
    )
    ask.hints(
        "A score is honest only on rows that took no part in making the thing scored.",
        "Choosing splits, setting leaf means and picking a winner all count as taking part.",
    )
    ask.solution(
        f"{final(regrow)}. Only then is each row scored by a tree that never saw it, with the test rows kept for the "
        "end. One tree grown on all the rows has seen every fold. Test rows that pick the winner can no longer judge "
        "it. And cost-complexity is always lowest at α = 0, where leaves are free."
    )


def _draw_folds(random: Random) -> Data:
    return {
        "x": [0, 0, 0, 1, 1, 1],
        "y": random.sample(range(2, 14, 2), 3) + random.sample(range(11, 25, 2), 3),
        "fold": [1, 2, 3, *random.sample([1, 2, 3], 3)],
    }


@exercise("Cross-validation by hand", minutes=7, draw=_draw_folds)
def own_folds(ask: Ask, x: list[int], y: list[int], fold: list[int]) -> None:
    X, responses = np.c_[x], np.array(y)
    seen_all = grow(X, y, max_depth=1)
    errors, totals, leaky, training, lines = [], [], [], [], []
    for k in (1, 2, 3):
        held = np.array(fold) == k
        stump = grow(X[~held], responses[~held], max_depth=1)
        predictions = predict(stump, X[held])
        squares = (responses[held] - predictions) ** 2
        errors.append(squares.mean())
        totals.append(squares.sum())
        leaky.append(mean_squared_error(responses[held], predict(seen_all, X[held])))
        training.append(mean_squared_error(responses[~held], predict(stump, X[~held])))
        lines.append(
            f"- Without fold {k}, the leaves predict {listed(predictions)}. The held-out responses are "
            f"{listed(responses[held])}, the squared misses are {listed(squares)}, and their mean is {num(errors[-1])}."
        )
    ask.question(
        "Use three-fold cross-validation on a regression tree whose only split is $x \\le 0.5$."
        + table({"$x$": x, "$y$": y, "Fold": fold}, sideways=True)
        + "Set `own_folds_errors` to the list of the held-out mean squared errors of folds 1, 2 and 3, and "
        "`own_folds_cv` to the cross-validation error (as a fraction, or to two decimals)."
    )
    leak = "You took the leaf means from all six rows. Leave the held-out rows out of the means."
    step = "Cover up one fold, and find both leaf means from the four rows that remain."
    note = "a list of three numbers, in square brackets"
    by_fold = ask.answer("own_folds_errors", ListOf(Number()), errors, step, note)
    by_fold.mistake("leak", leaky, leak)
    by_fold.mistake("totals", totals, "You gave totals. Divide each by the number of rows in the fold.")
    by_fold.mistake("training_errors", training, "You scored the four training rows. Score the two held-out rows.")

    cv = ask.number("own_folds_cv", np.mean(errors), "Give every fold the same weight.")
    cv.follows("np.mean(errors)", errors=by_fold)
    cv.mistake("total", sum(errors), "You added the folds' errors. Take their mean.")
    cv.mistake("leak", np.mean(leaky), leak)
    cv.mistake(
        "fold_totals", np.mean(totals), "You averaged the folds' total squared errors. Take each fold's mean first."
    )
    cv.mistake("best_fold", min(errors), "You gave the lowest fold's error. Take the mean of all three.")
    ask.hints(
        "Each fold holds one row with x = 0 and one with x = 1. The other four rows fit the tree.",
        "Predict each held-out row by the mean of the other two rows with its x. Square the two misses and average.",
    )
    ask.solution("\n".join(lines), f"The folds' errors are {final(errors)}, and their mean is {final(cv.value)}.")


def _draw_rows(
    random: Random, fold_sizes: list[int], in_blocks: bool = False, times: float = 1.02, cut: int = -2
) -> Data:
    """Finely drawn responses, so that no two splits tie and any right grower gives the same trees.

    Alpha is `times` the price of one `cut` of the first fold's tree, so that a badly converted one gives another tree.
    """
    shuffled = random.sample(range(len(fold_sizes)), sum(fold_sizes), counts=fold_sizes)
    folds = np.array(sorted(shuffled) if in_blocks else shuffled)
    x = random.sample(range(40), len(folds))
    X, y = np.c_[x], np.array([round(value / 3 + random.gauss(0, 3), 5) for value in x])
    train = folds != 0
    path = pruning_path(node_errors(grow(X[train], y[train]), X[train], y[train]))
    return {"X": X, "y": y, "folds": folds, "alpha": times * path[cut].alpha}


def _with_two_features(random: Random) -> Data:
    """Both features cut a small node equally well, so keep only data on which that choice changes no error."""
    while True:
        data = _draw_rows(random, [5, 5, 5], times=0.9, cut=-1)
        X = np.c_[random.sample(range(40), 15), data["X"]]
        both, swapped, first_only = (pruned_fold_errors(**data | {"X": each}) for each in (X, X[:, ::-1], X[:, :1]))
        if np.allclose(both, swapped, rtol=1e-9) and not np.allclose(both, first_only):
            return data | {"X": X}


def _hidden_inputs(random: Random) -> dict[str, Data]:
    plain = _draw_rows(random, [5, 5], times=0.98, cut=-1)
    X, y, alpha = plain["X"], plain["y"], plain["alpha"]
    return {
        "folds in blocks": _draw_rows(random, [4, 4, 4], in_blocks=True),
        "folds of unequal size": _draw_rows(random, [7, 2, 4]),
        "no pruning": _draw_rows(random, [4, 4, 4], times=0),
        "one row in each fold": _draw_rows(random, [1, 1, 1, 1, 1]),
        "an alpha that just removes a split": _draw_rows(random, [6, 9], times=1.001, cut=-1),
        "an alpha that just keeps a split": _draw_rows(random, [3, 4, 5], times=0.999, cut=-1),
        "several features": _with_two_features(random),
        "negative values": plain | {"X": rescaled(X)["negative values"], "y": y - 50},
        "tiny values": plain | {"X": X * TINY, "y": y * TINY, "alpha": alpha * TINY**2},
        "huge values": plain | {"X": X * HUGE, "y": y * HUGE, "alpha": alpha * HUGE**2},
        "whole-number responses that one split fits perfectly": plain
        | {"y": 3 + 8 * (X[:, 0] > np.median(X)), "alpha": 1},
    }


def squared_misses(X: np.ndarray, y: np.ndarray, held_out: np.ndarray, ccp_alpha: float) -> np.ndarray:
    tree = fit_tree(X[~held_out], y[~held_out], ccp_alpha=ccp_alpha)
    return (y[held_out] - tree_predictions(tree, X[held_out])) ** 2


@exercise("Cross-validate a price", minutes=15)
def write_fold_errors(ask: Ask) -> None:
    ask.question(
        "Write `fold_errors(X, y, folds, alpha)`. The first three are NumPy arrays. `X` has a column for each feature, "
        "and a row for each number in `y`. `folds` gives each row's fold, numbered from 0. There are at least two "
        "folds, and they may differ in size. `alpha` is the **textbook** price of a leaf, for an error that is a sum "
        "of squares. It is 0 or more.",
        "For each fold in order, fit a regression tree to all the **other** rows, pruned at `alpha`. Then find its "
        "mean squared error on the fold's own rows. Return those errors as a list or an array.",
        "Use two ready-made pieces, and do not call scikit-learn yourself:",
        "- `fit_tree(rows, responses, ccp_alpha=...)` grows and prunes a tree. Its `ccp_alpha` is scikit-learn's, so "
        "convert `alpha` with the number of rows that **this** tree is fitted to.\n"
        "- `tree_predictions(tree, rows)` gives an array of the tree's predictions.",
    )
    step = "For one fold, print which rows fit the tree, which rows score it, and the `ccp_alpha`."
    returns = Value("a list or array with one error for each fold")
    function = ask.function("fold_errors", pruned_fold_errors, step, returns, tools=ALL_TOOLS)
    X, y = np.c_[[1, 2, 4, 7, 8, 10]], np.array([1.0, 4.0, 2.0, 11.0, 15.0, 12.0])
    function.example("no pruning", X=X, y=y, folds=np.array([0, 1, 0, 1, 0, 1]), alpha=0)
    function.example("a moderate alpha", X=X, y=y, folds=np.array([0, 1, 2, 0, 1, 2]), alpha=5)
    function.example("an alpha that leaves only the root", X=X, y=y, folds=np.array([0, 1, 2, 0, 1, 2]), alpha=150)
    function.example("folds of unequal size", X=X, y=y, folds=np.array([1, 0, 1, 1, 0, 1]), alpha=70)
    for kind, arguments in _hidden_inputs(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake(
        "alpha_not_converted", "You passed the textbook alpha as `ccp_alpha`. Divide it by the tree's number of rows."
    )
    def with_textbook_alpha(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
        return [squared_misses(X, y, folds == k, alpha).mean() for k in np.unique(folds)]

    @function.mistake(
        "divides_by_all_rows", "You divided alpha by all the rows. Count only the rows that this tree is fitted to."
    )
    def with_alpha_over_all_rows(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
        return [squared_misses(X, y, folds == k, alpha / len(y)).mean() for k in np.unique(folds)]

    @function.mistake("leak", "You fitted one tree to all the rows. For each fold, fit a new tree without that fold.")
    def with_one_tree(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
        squares = (y - tree_predictions(fit_tree(X, y, ccp_alpha=alpha / len(y)), X)) ** 2
        return [squares[folds == k].mean() for k in np.unique(folds)]

    @function.mistake("totals", "You returned total squared errors. Take the mean over each fold's rows.")
    def with_totals(X: np.ndarray, y: np.ndarray, folds: np.ndarray, alpha: float) -> list[float]:
        return [squared_misses(X, y, folds == k, alpha / np.sum(folds != k)).sum() for k in np.unique(folds)]

    ask.hints(
        "Loop over `np.unique(folds)`. `folds == k` marks the held-out rows, and `folds != k` the training rows.",
        "Inside the loop: fit on the training rows, predict the held-out rows, and append the mean squared miss.",
        "The N in alpha / N is the length of the training part, and it can change from fold to fold.",
    )
    ask.solution(
        "A mask separates the held-out rows from the training rows. The splits and the pruning are both learned inside "
        "the loop, from the training rows only. The number of those rows converts alpha."
    )
