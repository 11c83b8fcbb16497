"""The same skills, on numbers drawn for each student."""

from functools import cache
from itertools import combinations_with_replacement, pairwise
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Count, Given, ListOf, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.pruning.links import alpha_sequence_exercise, weakest_link_exercise
from course_lib.exercises.pruning.tables import price_exercise, pruning_table_exercise
from course_lib.reference.cross_validation import (
    fold_errors,
    lowest_error_choice,
    mean_squared_error,
    one_standard_error_choice,
    standard_error,
)
from course_lib.reference.growing import grow, predict
from course_lib.reference.impurity import sum_of_squares
from course_lib.reference.pruning import NodeErrors, link_strengths, pruning_path, weakest_links
from course_lib.tree import Tree

Data = dict[str, Any] | None


def _draw_prices(random: Random) -> Data:
    leaves = [1]
    for _ in range(4):
        leaves.append(leaves[-1] + random.randint(1, 3))
    strengths = sorted(random.sample(range(2, 42, 2), 4), reverse=True)
    errors = [random.randrange(20, 90, 5)]
    for strength, (fewer, more) in reversed(list(zip(strengths, pairwise(leaves), strict=True))):
        errors.insert(0, errors[0] + strength * (more - fewer))
    winner = random.randint(1, 3)
    return {"leaves": leaves, "errors": errors, "alpha": random.randrange(strengths[winner] + 1, strengths[winner - 1])}


def _draw_tree(random: Random) -> NodeErrors:
    """Five leaves. The savings are chosen so that every g is a whole number."""
    lowest = random.randint(4, 7)
    above, beside = lowest // 2, 5 - lowest // 2
    savings = {lowest: random.randint(4, 30), beside: random.randint(4, 30)}
    savings[above] = 2 * random.randint(1, 12) + savings[lowest] % 2
    savings[1] = 4 * random.randint(12, 25) - sum(savings.values()) % 4
    q: NodeErrors = {}
    for node in sorted(savings, reverse=True):
        for child in (2 * node, 2 * node + 1):
            q.setdefault(child, random.randint(2, 15))
        q[node] = savings[node] + q[2 * node] + q[2 * node + 1]
    return dict(sorted(q.items()))


def _draw_link(random: Random) -> Data:
    q = _draw_tree(random)
    return {"q": q} if len(set(link_strengths(q).values())) == 4 else None


def _draw_sequence(random: Random) -> Data:
    q = _draw_tree(random)
    path = pruning_path(q)
    if len(path) != 4 or any(len(weakest_links(step.subtree)) > 1 for step in path):
        return None  # three rounds with no ties, so that two leaves go at once in one of them
    start, end = random.choice(list(pairwise(int(step.alpha) for step in path[1:])))
    return {"q": q, "alpha": random.randrange(start + 1, end)} if end - start > 1 else None


def _draw_boxes(random: Random) -> Data:
    left, right = random.sample(range(4, 17), 2)
    left_mse, right_mse = random.sample(range(2, 13), 2)
    parent_mse = (left * left_mse + right * right_mse) // (left + right) + random.randint(2, 6)
    return {
        "rows": random.choice([50, 100, 200, 250, 500]),
        "samples": [left + right, left, right],
        "squared_error": [parent_mse, left_mse, right_mse],
    }


def _box_qs(given: Given) -> list[int]:
    return [n * mse for n, mse in zip(given.samples, given.squared_error, strict=True)]


def _box_alpha(given: Given) -> float:
    return link_strengths(dict(enumerate(_box_qs(given), start=1)))[1]


own_ccp = Exercise(
    id="own_ccp",
    title="From scikit-learn's numbers to alpha, and back",
    draw=_draw_boxes,
    question=lambda g: (
        f"scikit-learn grew a regression tree on {g.rows} rows. Its weakest link is a node whose children are both "
        "leaves. For these three nodes it shows the number of rows and their mean squared error:"
        + table(
            {"Node": ["Weakest link", "Left leaf", "Right leaf"], "`samples`": g.samples,
             "`squared_error`": g.squared_error}
        )
        + "Set `own_ccp_textbook` to the textbook $\\alpha$ (with the error as a sum of squares) at which this link "
        "is cut, and `own_ccp_sklearn` to the `ccp_alpha` at which it is cut."
    ),
    parts=[
        Part("own_ccp_textbook", Number(), _box_alpha, "Turn each mean squared error into a Q first.", [
            Mistake("means_not_sums", "That subtracts the mean squared errors as they stand. Only sums add up.",
                    lambda g: g.squared_error[0] - sum(g.squared_error[1:])),
            Mistake("divides_by_leaves", "That divides by two leaves. The cut loses only one.",
                    lambda g: _box_alpha(g) / 2),
            Mistake("fall_in_mean", "That is the fall in the node's mean squared error. Alpha is set against sums.",
                    lambda g: _box_alpha(g) / g.samples[0]),
        ]),
        Part("own_ccp_sklearn", Number(), lambda g: _box_alpha(g) / g.rows, "Which number of rows is N?", [
            Mistake("divides_by_node_size", "That divides by the node's rows. N counts all the training rows.",
                    lambda g: _box_alpha(g) / g.samples[0]),
            Mistake("not_converted", "That is still the textbook alpha.", _box_alpha),
            Mistake("multiplied", "That multiplies by N, which converts the other way.",
                    lambda g: _box_alpha(g) * g.rows),
        ]),
    ],
    hints=[
        "A node's Q is its `samples` times its `squared_error`.",
        "With two leaves, g is the node's Q less both leaves' Qs. scikit-learn then shares that over the whole data.",
    ],
    solution=lambda g: (
        f"Multiplying `samples` by `squared_error` gives Q = {listed(_box_qs(g))}. The cut loses one leaf, so "
        f"α = {' − '.join(map(str, _box_qs(g)))} = {final(_box_alpha(g))}. Dividing by all N = {g.rows} training "
        f"rows gives `ccp_alpha` = {final(_box_alpha(g) / g.rows)}."
    ),
)  # fmt: skip


def _draw_folds(random: Random) -> Data:
    return {
        "x": [0, 0, 0, 1, 1, 1],
        "y": random.sample(range(2, 14, 2), 3) + random.sample(range(11, 25, 2), 3),
        "fold": [1, 2, 3, *random.sample([1, 2, 3], 3)],
    }


def _stump(X: np.ndarray, y: np.ndarray) -> Tree:
    return grow(X, y, max_depth=1)


def _held_out_errors(given: Given) -> list[float]:
    return fold_errors(_stump, np.c_[given.x], given.y, given.fold).tolist()


def _leaky_errors(given: Given) -> list[float]:
    whole = _stump(np.c_[given.x], given.y)
    return fold_errors(lambda X, y: whole, np.c_[given.x], given.y, given.fold).tolist()


def _training_errors(given: Given) -> list[float]:
    x, y, fold = np.array([given.x, given.y, given.fold])
    return [sum(sum_of_squares(y[(fold != k) & (x == side)]) for side in (0, 1)) / 4 for k in (1, 2, 3)]


def _folds_solution(given: Given) -> str:
    X, y, fold = np.c_[given.x], np.array(given.y), np.array(given.fold)
    lines = []
    for k in (1, 2, 3):
        predictions = predict(_stump(X[fold != k], y[fold != k]), X[fold == k])
        lines.append(
            f"- Without fold {k}, the leaves predict {listed(predictions)}. The held-out responses are "
            f"{listed(y[fold == k])}, the squared misses are {listed((y[fold == k] - predictions) ** 2)}, and their "
            f"mean is {num(mean_squared_error(y[fold == k], predictions))}."
        )
    errors = _held_out_errors(given)
    return "\n".join(lines) + f"\n\nThe folds' errors are {final(errors)}, and their mean is {final(np.mean(errors))}."


LEAK = "That uses leaf means from all six rows, so each held-out row helped to predict itself."

own_folds = Exercise(
    id="own_folds",
    title="Cross-validation by hand",
    draw=_draw_folds,
    question=lambda g: (
        "Use three-fold cross-validation on a regression tree whose only split is $x \\le 0.5$."
        + table({"$x$": g.x, "$y$": g.y, "Fold": g.fold}, sideways=True)
        + "Set `own_folds_errors` to the list of the held-out mean squared errors of folds 1, 2 and 3, and "
        "`own_folds_cv` to the cross-validation error (as a fraction, or to two decimals)."
    ),
    parts=[
        Part("own_folds_errors", ListOf(Number()), _held_out_errors,
             "Cover up one fold, and find both leaf means from the four rows that remain.", [
            Mistake("leak", LEAK, _leaky_errors),
            Mistake("totals", "Those are totals. Divide each by the number of rows in the fold.",
                    lambda g: [2 * error for error in _held_out_errors(g)]),
            Mistake("training_errors", "Those are the errors on the four training rows. Score the two held out.",
                    _training_errors),
        ], note="a list of three numbers, in square brackets"),
        Part("own_folds_cv", Number(), lambda g: np.mean(_held_out_errors(g)), "Every fold has an equal say.", [
            Mistake("total", "That adds the folds' errors. Average them.", lambda g: sum(_held_out_errors(g))),
            Mistake("leak", LEAK, lambda g: np.mean(_leaky_errors(g))),
            Mistake("fold_totals", "That averages the folds' total squared errors. Take each fold's mean first.",
                    lambda g: 2 * np.mean(_held_out_errors(g))),
            Mistake("best_fold", "That is the luckiest fold alone.", lambda g: min(_held_out_errors(g))),
        ]),
    ],
    hints=[
        "Each fold holds one row with x = 0 and one with x = 1. The other four rows fit the tree.",
        "Predict each held-out row by the mean of the other two rows with its x. Square the two misses and average.",
    ],
    solution=_folds_solution,
)  # fmt: skip


@cache
def _pleasant_deviations() -> list[tuple[tuple[int, ...], int]]:
    """Sets of four deviations from a mean whose standard error is a whole number, each with that number."""
    triples = combinations_with_replacement(range(-21, 22), 3)
    sets = [(*triple, -sum(triple)) for triple in triples if triple[-1] <= -sum(triple) <= 21]
    with_errors = zip(sets, standard_error(sets).tolist(), strict=True)
    return [(each, round(error)) for each, error in with_errors if error >= 2 and abs(error - round(error)) < 1e-9]


def _draw_one_se(random: Random) -> Data:
    deviations, spread = random.choice(_pleasant_deviations())
    lowest = random.randint(40, 80)
    within = sorted((random.randint(1, spread - 1) for _ in range(random.randint(1, 2))), reverse=True)
    gaps = [random.randint(25, 45), random.randint(spread + 1, 2 * spread - 1), *within, 0]
    gaps += sorted(random.randint(1, spread + 2) for _ in range(6 - len(gaps)))
    return {
        "leaves": [1, *sorted(random.sample(range(2, 14), 5))],
        "cv_errors": [lowest + gap for gap in gaps],
        "fold_errors": [lowest + deviation for deviation in random.sample(deviations, 4)],
    }


def _spread(given: Given) -> float:
    return float(standard_error(given.fold_errors))


def _leaves_within(given: Given, margin: float) -> int:
    return given.leaves[one_standard_error_choice(given.leaves, given.cv_errors, [margin] * len(given.leaves))]


def _best_size(given: Given) -> int:
    return given.leaves[lowest_error_choice(given.leaves, given.cv_errors)]


def _one_se_solution(given: Given) -> str:
    lowest, squares, spread = min(given.cv_errors), sum_of_squares(given.fold_errors), _spread(given)
    return (
        f"The folds' errors differ from their mean of {lowest} by {listed(e - lowest for e in given.fold_errors)}. "
        f"The squares add to {num(squares)}, so s = √({num(squares)} / 3) = {num(2 * spread)}, and the standard error "
        f"is {num(2 * spread)} / √4 = {final(spread)}.\n\nThe bar is {lowest} + {num(spread)} = "
        f"{num(lowest + spread)}. The smallest tree at or under it has {final(_leaves_within(given, spread))} leaves."
    )


own_one_se = Exercise(
    id="own_one_se",
    title="The one-standard-error rule",
    draw=_draw_one_se,
    question=lambda g: (
        "Four-fold cross-validation gave these errors."
        + table({"Leaves": g.leaves, "CV error": g.cv_errors}, sideways=True)
        + f"For the tree with {_best_size(g)} leaves, the four folds' errors were {listed(g.fold_errors)}. Set "
        "`own_one_se_error` to the standard error of their mean (from the sample standard deviation), and "
        "`own_one_se_leaves` to the number of leaves of the tree that the one-standard-error rule chooses."
    ),
    parts=[
        Part("own_one_se_error", Number(), _spread, "Find s with K - 1 under the root, then divide by root K.", [
            Mistake("standard_deviation", "That is s, the spread of single folds. Their mean is steadier than that.",
                    lambda g: 2 * _spread(g)),
            Mistake("population_deviation", "That divides the squares by K. A sample standard deviation uses K - 1.",
                    lambda g: np.std(g.fold_errors) / 2),
            Mistake("divides_by_k", "That divides s by K, not by its square root.", lambda g: _spread(g) / 2),
            Mistake("no_root", "That is the variance of the mean. Take its square root.", lambda g: _spread(g) ** 2),
        ]),
        Part("own_one_se_leaves", Count(), lambda g: _leaves_within(g, _spread(g)),
             "Draw the bar, then go through the trees from the smallest.", [
            Mistake("lowest_error", "That tree has the lowest error. The rule accepts a little more for fewer leaves.",
                    _best_size),
            Mistake("bar_too_high", "That tree passes if the bar is s above the lowest error. Use the standard error.",
                    lambda g: _leaves_within(g, 2 * _spread(g))),
        ]),
    ],
    hints=[
        "Square the four deviations from the mean, add, divide by 3 and take the root. That is s.",
        "The standard error is s / √K. Add it to the lowest CV error, and take the smallest tree not over that bar.",
    ],
    solution=_one_se_solution,
)  # fmt: skip


def _draw_pruning_table(random: Random) -> Data:
    """Worked in thousandths, so that the printed columns agree with each other exactly."""
    cp = [random.randrange(200, 360, 10), *sorted(random.sample(range(12, 62, 2), 4), reverse=True), 10]
    added = [1, *(random.randint(1, 3) for _ in range(4))]
    relative = 1000 - np.cumsum([0, *np.multiply(cp[:-1], added)])
    lowest_row = random.randint(3, 4)
    chosen_row = random.randint(2, lowest_row - 1)
    spread = random.randrange(30, 65, 5)
    lowest = int(relative[chosen_row]) + random.randint(20, 60)
    xerror = [lowest + random.randint(3, spread - 3) for _ in cp]
    xerror[chosen_row:lowest_row] = sorted(xerror[chosen_row:lowest_row], reverse=True)
    xerror[lowest_row] = lowest
    for row in range(chosen_row - 1, 0, -1):
        xerror[row] = max(lowest + spread, xerror[row + 1], int(relative[row])) + random.randint(8, 30)
    xerror[0] = 1000 + random.randint(2, 20)
    xstd = [spread + 3 * abs(lowest_row - row) for row in range(len(cp))]
    thousandths = {"cp": cp, "rel_error": relative.tolist(), "xerror": xerror, "xstd": xstd}
    return {
        "root_q": random.randrange(2000, 10000, 1000),
        "nsplit": np.cumsum([0, *added]).tolist(),
        **{name: [value / 1000 for value in column] for name, column in thousandths.items()},
    }


EXERCISES = [
    price_exercise("own_price", "The cheapest subtree", draw=_draw_prices),
    weakest_link_exercise(
        "own_link",
        "Find the weakest link",
        "Each node of this regression tree shows the $Q$ that it would have as a leaf.",
        "Q",
        draw=_draw_link,
    ),
    alpha_sequence_exercise("own_sequence", "Prune down to the root", draw=_draw_sequence),
    own_ccp,
    own_folds,
    own_one_se,
    pruning_table_exercise("own_table", "Choose from a pruning table", draw=_draw_pruning_table),
]
