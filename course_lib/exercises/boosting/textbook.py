"""Boosting in the words of the exams' textbook: a start of 0, shrinkage λ, and B trees of d splits each."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.boosting.notation import added
from course_lib.reference.impurity import mean, sum_of_squares

SPLITS = 2
CLEAR_MARGIN = 1  # of RSS, so that a student who rounds still picks the same split


def _pieces(values: np.ndarray, cuts: list[int]) -> list[np.ndarray]:
    """The rows are in order of x, and a cut is the number of rows to its left."""
    return np.split(values, sorted(cuts))


def _next_cuts(values: np.ndarray, cuts: list[int]) -> list[tuple[float, int]]:
    """Each cut that could be added, after the RSS that it would leave. The best comes first."""
    free = [cut for cut in range(1, len(values)) if cut not in cuts]
    return sorted((sum(map(sum_of_squares, _pieces(values, [*cuts, cut]))), cut) for cut in free)


def _best_cuts(values: np.ndarray, splits: int) -> list[int]:
    cuts: list[int] = []
    for _ in range(splits):
        cuts.append(_next_cuts(values, cuts)[0][1])
    return cuts


def _leaves(values: np.ndarray, cuts: list[int]) -> np.ndarray:
    return np.array([mean(piece) for piece in _pieces(values, cuts)])


def _fitted(values: np.ndarray, cuts: list[int]) -> np.ndarray:
    return np.concatenate([np.full(len(piece), mean(piece)) for piece in _pieces(values, cuts)])


def _cuts_to_depth_2(values: np.ndarray) -> list[int]:
    (root,) = _best_cuts(values, 1)
    sides = [(0, values[:root]), (root, values[root:])]
    return [root, *(offset + _best_cuts(side, 1)[0] for offset, side in sides if len(side) > 1)]


def _is_clear(values: np.ndarray) -> bool:
    cuts = _best_cuts(values, SPLITS)
    searches = [_next_cuts(values, cuts[:made]) for made in range(SPLITS)]
    return all(second[0] - best[0] >= CLEAR_MARGIN for best, second, *_ in searches)


def _draw_rows(random: Random) -> Data | None:
    """Tree 1 has whole-number leaves, and the row asked about shares its leaf of tree 2 with other neighbours."""
    y, shrinkage = np.array(sorted(random.sample(range(2, 41), 6))), random.choice([0.2, 0.4, 0.5])
    cuts = _best_cuts(y, SPLITS)
    if any(_leaves(y, cuts) % 1) or not _is_clear(y):
        return None
    residuals = y - shrinkage * _fitted(y, cuts)
    pairs = [rows for rows in _pieces(np.arange(6), _best_cuts(residuals, SPLITS)) if len(rows) == 2]
    new_pairs = [rows for rows in pairs if all(list(rows) != list(old) for old in _pieces(np.arange(6), cuts))]
    if not new_pairs or not _is_clear(residuals):
        return None
    return {"y": y.tolist(), "shrinkage": shrinkage, "at": int(random.choice(random.choice(new_pairs))) + 1}


@exercise("Boost as the textbook does", minutes=9, draw=_draw_rows)
def own_textbook(ask: Ask, y: list[int], shrinkage: float, at: int) -> None:
    x, responses, row = np.arange(1, len(y) + 1), np.array(y, dtype=float), at - 1
    cuts = _best_cuts(responses, SPLITS)
    leaves, first = _leaves(responses, cuts), _fitted(responses, cuts)
    residuals = responses - shrinkage * first
    together = next(rows for rows in _pieces(x - 1, _best_cuts(residuals, SPLITS)) if row in rows)
    second = mean(residuals[together])
    prediction = shrinkage * (first[row] + second)
    ask.question(
        f"A boosted model for squared error starts from 0. It has B = 2 trees, each with d = {SPLITS} splits, and "
        f"shrinkage λ = {shrinkage}. A tree's splits are made one at a time, each where it lowers the residual sum of "
        "squares (RSS) most."
        + table({"x": x, "y": y}, sideways=True)
        + "Find the first tree. List its leaf values before shrinking, from the smallest x to the largest "
        "(`own_textbook_leaves`).",
        f"One leaf of the second tree holds just the rows x = {' and x = '.join(map(str, x[together]))}. What does "
        f"the finished model predict at x = {at} (`own_textbook_prediction`)?",
    )

    step, note = "From a start of 0, what are the first residuals?", "a list with one number for each leaf"
    tree = ask.answer("own_textbook_leaves", ListOf(Number()), leaves, step, note)
    from_mean = "You started at the mean. Start at 0, as this question asks."
    by_depth = _cuts_to_depth_2(responses)
    deeper = _leaves(responses, by_depth) if len(by_depth) > SPLITS else None
    stump = _leaves(responses, cuts[:1])
    tree.mistake("starts_at_mean", leaves - mean(y), from_mean)
    tree.mistake("splits_as_depth", deeper, "You took d as the depth. Make only d splits in the whole tree.")
    tree.mistake("splits_as_leaves", stump, "You took d as the number of leaves. Make d splits.")
    tree.mistake("already_shrunk", shrinkage * leaves, "You multiplied by λ. Give the leaf values before shrinking.")

    step = "Subtract λ times tree 1 from y, and average those residuals in the given leaf."
    model = ask.number("own_textbook_prediction", prediction, step)
    leaf_of = np.searchsorted(sorted(cuts), x - 1, side="right")
    formula = "rate * (leaves[own] + np.mean(y - rate * leaves[theirs]))"
    places = {"own": int(leaf_of[row]), "theirs": leaf_of[together].tolist()}
    model.follows(formula, leaves=tree, rate=shrinkage, y=responses[together].tolist(), **places)
    stale = shrinkage * (first[row] + mean(responses[together]))
    after_full_step = shrinkage * (first[row] + mean((responses - first)[together]))
    model.mistake("starts_at_mean", prediction + (1 - shrinkage) ** 2 * mean(y), from_mean)
    model.mistake("mean_added", prediction + mean(y), "You added the mean of y at the end. Add only the two trees.")
    model.mistake("fits_responses", stale, "You fitted the second tree to y. Fit it to the new residuals.")
    model.mistake("residuals_unshrunk", after_full_step, "You subtracted all of tree 1 from y. Subtract λ times it.")
    model.mistake("one_round", shrinkage * first[row], "You used only the first tree. Add the second too.")

    ask.hints(
        "The model starts at 0, so the first residuals are the responses themselves.",
        "Find the best split of all six rows. Then find the best split on each side, and make only the better one.",
        "The new residual is y - λ × (its leaf in tree 1). The prediction is λ × (leaf in tree 1 + leaf in tree 2).",
    )
    left = [_next_cuts(responses, cuts[:made])[0][0] for made in range(SPLITS)]
    ask.solution(
        f"From 0, the first residuals are the responses. The best split is at x = {cuts[0] + 0.5}, which leaves an RSS "
        f"of {num(left[0])}. The best second split is at x = {cuts[1] + 0.5}, which leaves {num(left[1])}. That makes "
        f"{SPLITS} splits, so the tree is complete. Its leaves hold the means {final(list(leaves))}.",
        f"Subtract {shrinkage} times each row's leaf from y. The new residuals are {listed(residuals)}. The given leaf "
        f"of the second tree holds ({added(list(residuals[together]))}) / {len(together)} = {num(second)}.",
        f"At x = {at} the model predicts 0 + {shrinkage} × ({added([first[row], second])}) = {final(prediction)}.",
    )


@exercise("The textbook's letters", minutes=3, data={"trees": 50, "splits": 4, "shrinkage": 0.02, "mean_y": 200})
def textbook_letters(ask: Ask, trees: int, splits: int, shrinkage: float, mean_y: int) -> None:
    missing = mean_y * (1 - shrinkage) ** trees
    ask.question(
        f"A boosted model for squared error starts from 0. It has B = {trees} trees, each with d = {splits} splits, "
        f"and shrinkage λ = {shrinkage}. The mean of the training responses is {mean_y}. How many leaves has each tree "
        "(`textbook_leaves`)? What is the mean of the model's predictions for the training rows (`textbook_mean`)?"
    )

    leaves = ask.count("textbook_leaves", splits + 1, "A tree begins as one leaf. What does each split do to that?")
    leaves.mistake("splits_as_depth", 2**splits, "You took d as the depth. Count the leaves that d splits make.")
    leaves.mistake("splits_as_leaves", splits, "You took d as the number of leaves. Count those that d splits make.")
    leaves.mistake("two_for_each", 2 * splits, "You counted two leaves for each split. Take away the leaf it replaces.")

    average = ask.number("textbook_mean", mean_y - missing, "What does one round do to the mean residual?")
    average.mistake(
        "starts_at_mean",
        mean_y,
        "You let the model reach the mean of y. Start at 0, and close a share λ of the gap in each round.",
    )
    average.mistake("share_left", missing, "You gave the mean residual. Subtract it from the mean of y.")
    average.mistake("one_round", shrinkage * mean_y, "You used only the first tree. Do all B rounds.")

    ask.hints(
        "Draw a tree with one split, then two, then three, and count the leaves each time.",
        "At the start, the mean residual is the mean of y. Each round multiplies it by 1 - λ.",
    )
    ask.solution(
        f"Each split turns one leaf into two, so {splits} splits make {final(splits + 1)} leaves.",
        f"The mean residual starts at {mean_y}, and each round multiplies it by {num(1 - shrinkage)}. After {trees} "
        f"rounds it is {num(missing)}. The mean prediction is {mean_y} - {num(missing)} = {final(mean_y - missing)}.",
    )
