"""Growing a tree on each bootstrap sample, and combining the trees' answers."""

from random import Random
from statistics import median

import numpy as np
from numpy import ndarray

from course_lib.answers import Label, ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.forests.fitted_trees import fit_stumps
from course_lib.exercises.forests.random_tables import random_features, random_responses, random_samples
from course_lib.exercises.recurring.hidden_fits import shown
from course_lib.exercises.recurring.inputs import rescaled
from course_lib.reference import forests
from course_lib.reference.impurity import mean
from course_lib.reference.splits import best_splits
from course_lib.toolkit import ALL_TOOLS, fit_tree, tree_predictions


@exercise("Two ways to vote", minutes=2, data={"shares": [0.6, 0.1, 0.7, 0.2, 0.6]})
def two_votes(ask: Ask, shares: list[float]) -> None:
    votes = ["Renew" if share > 0.5 else "Leave" for share in shares]
    winner, share_of_votes, average = forests.combine(votes), votes.count("Renew") / len(votes), mean(shares)
    ask.question(
        "Five trees predict whether a customer will `Renew` or `Leave`. In the leaf that this customer reaches, "
        f"the share of training rows that renewed is {listed(shares)} in the five trees.",
        "Which class wins if each tree casts one vote (`vote_winner`)? What probability of `Renew` does the forest "
        "give if it averages the shares (`vote_probability`)?",
    )
    classes = Label({"renews": "Renew", "renewed": "Renew", "renewal": "Renew", "leaves": "Leave"})
    vote = ask.answer("vote_winner", classes, winner, "Write down each tree's own class first.", '"Renew" or "Leave"')
    vote.mistake("averaged", "Leave", "You chose the class with the larger average share. Give each tree one vote.")

    chance = ask.number("vote_probability", average, "Use the five shares themselves.")
    chance.mistake(
        "share_of_votes", share_of_votes, "You gave the share of the votes. Average the five leaves' shares."
    )
    chance.mistake("other_class", 1 - average, "You gave the probability of `Leave`. Give that of `Renew`.")
    chance.mistake("total", sum(shares), "You added the shares. Now divide by the number of trees.")
    ask.hints(
        "A tree votes for the class that has more than half of its leaf.",
        "For the second part forget the votes: add the shares and divide by the number of trees.",
    )
    ask.solution(
        f"The votes are {listed(votes)}, so {final(winner)} wins by 3 to 2. The shares "
        f"average {num(sum(shares))} / 5 = {final(average)}, which favours Leave. The two rules can disagree: "
        "three trees favour Renew slightly, and two favour Leave strongly."
    )


@exercise(
    "Bag three stumps",
    minutes=10,
    data={"x": [2, 4, 6, 8], "y": [3, 6, 16, 22], "samples": [[0, 0, 1, 3], [0, 2, 2, 3], [1, 1, 2, 3]], "new_x": 5.5},
)
def bag_by_hand(ask: Ask, x: list[int], y: list[int], samples: list[list[int]], new_x: float) -> None:
    def stump_answer(rows: list[int]) -> float:
        stump = forests.bag(np.array(x)[:, None], y, [rows], max_depth=1)
        return forests.forest_predict(stump, [[new_x]]).item()

    answers = [stump_answer(rows) for rows in samples]
    bagged, whole_table = mean(answers), stump_answer([0, 1, 2, 3])
    no_repeats = [stump_answer(sorted(set(rows))) for rows in samples]
    one_cut = [mean([y[row] for row in rows if row >= 2]) for rows in samples]
    ask.question(
        "Fit the best stump to each of three bootstrap samples of this table. A stump is a tree with one split. The "
        "best one has the least total $Q$, the sum of squared errors in its leaves (the RSS). Put each threshold "
        "midway between two neighbouring values of $x$ in the sample."
        + table({"row": range(4), "x": x, "y": y}, sideways=True)
        + "\n".join(f"- Sample {number}: rows {listed(rows)}" for number, rows in enumerate(samples, start=1)),
        f"At $x = {new_x}$, what do the three stumps predict, in order (`stump_answers`), and what is the "
        "bagged prediction (`bagged_answer`)?",
    )
    step = "Write out each sample's four (x, y) pairs, repeats included, and use only those."
    each = ask.answer("stump_answers", ListOf(Number()), answers, step, "a list of three numbers")
    each.mistake("repeats_dropped", no_repeats, "You counted a repeated row once. Count it as often as it was drawn.")
    each.mistake(
        "whole_table",
        [whole_table] * 3,
        "You fitted every stump to the whole table. Fit each to its own sample.",
    )
    each.mistake("one_threshold", one_cut, "You kept the whole table's threshold. Find the midpoints of each sample.")

    together = ask.number("bagged_answer", bagged, "Check the three predictions, then give each the same weight.")
    together.follows("np.mean(answers)", answers=each)
    together.mistake(
        "repeats_dropped", mean(no_repeats), "You counted a repeated row once. Count it as often as it was drawn."
    )
    together.mistake("median", median(answers), "You took the middle prediction. Take the mean.")
    together.mistake(
        "whole_table", whole_table, "You fitted one stump to the whole table. Fit one to each sample, and average."
    )
    ask.hints(
        "Sample 1 is the pairs (2, 3), (2, 3), (4, 6), (8, 22). Treat it as a table of four rows.",
        "A threshold lies midway between neighbouring values of x in that sample, so it can differ between stumps.",
        "Send the new x down each stump, and take the mean of the responses in the leaf that it reaches.",
    )
    ask.solution(
        "- Sample 1 has responses 3, 3, 6, 22. The best cut is x ≤ 6 (total Q 6), and 5.5 lands with 3, 3, 6.\n"
        "- Sample 2 has 3, 16, 16, 22. The best cut is x ≤ 4 (total Q 24), and 5.5 lands with 16, 16, 22.\n"
        "- Sample 3 has 6, 6, 16, 22. The best cut is x ≤ 5 (total Q 18), and 5.5 lands with 16, 22.",
        f"Those leaves' means are {final(answers)}, and the bagged prediction is their mean, {final(bagged)}.",
    )


@exercise("Ask four stumps", minutes=2, draw=shown(fit_stumps))
def own_bag(ask: Ask, thresholds: list[int], true_leaves: list[int], false_leaves: list[int], new_x: int) -> None:
    stumps = list(zip(thresholds, true_leaves, false_leaves, strict=True))
    answers = [true if new_x <= threshold else false for threshold, true, false in stumps]
    strict = [true if new_x < threshold else false for threshold, true, false in stumps]
    swapped = [false if new_x <= threshold else true for threshold, true, false in stumps]
    one_stump = mean(true_leaves if new_x <= mean(thresholds) else false_leaves)
    tests, outcomes = [f"x ≤ {cut}" for cut in thresholds], [str(new_x <= cut) for cut in thresholds]
    ask.question(
        "Bagging has produced these four stumps, which are regression trees with one split."
        + table({"stump": range(1, 5), "test": tests, "if True": true_leaves, "if False": false_leaves})
        + f"What is the bagged prediction at $x = {new_x}$ (`own_bagged`)?"
    )
    bagged = ask.number("own_bagged", mean(answers), "Get one number from each stump before you combine them.")
    bagged.mistake("strict_test", mean(strict), "You sent a value equal to the threshold to False. Send it to True.")
    bagged.mistake("median", median(answers), "You took the median of the stumps' answers. Take the mean.")
    bagged.mistake("averaged_stump", one_stump, "You averaged the stumps into one stump. Average their predictions.")
    bagged.mistake("sides_swapped", mean(swapped), "You took the wrong branch of every stump. Check each test again.")
    bagged.mistake("total", 4 * bagged.value, "You added the stumps' answers. Now divide by the number of stumps.")
    ask.hints(
        "Each stump answers on its own, with its own threshold.",
        "Take the mean of the four answers. A value equal to a threshold passes the test.",
    )
    ask.solution(
        f"At x = {new_x} the four tests are {listed(outcomes)}, so the stumps "
        f"answer {listed(answers)}. The mean is {sum(answers)} / 4 = {final(bagged.value)}."
    )


def bagged_predictions(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
    return forests.forest_predict(forests.bag(X, y, samples, max_depth=max_depth), X_new)


def _has_ties(X: ndarray, y: ndarray, depth: int) -> bool:
    if depth == 0 or np.all(y == y[0]):
        return False
    best, *others = best_splits(X, y)
    left = X[:, best.feature] <= best.threshold
    return bool(others) or _has_ties(X[left], y[left], depth - 1) or _has_ties(X[~left], y[~left], depth - 1)


def _example(samples: list[list[int]], new_x: list[int], depth: int | None) -> Data:
    X, y = np.array([[1.0], [3.0], [5.0], [7.0]]), np.array([2.0, 5.0, 14.0, 20.0])
    X_new = np.array(new_x, dtype=float)[:, None]
    return {"X": X, "y": y, "samples": np.array(samples), "X_new": X_new, "max_depth": depth}


def _hidden(
    random: Random, n_trees: int, depth: int | None, columns: int = 1, new_rows: int = 5, whole: bool = False
) -> Data:
    X, y = random_features(random, 14, columns), random_responses(random, 14)
    if whole:
        y = np.rint(y * 10).astype(int)
    samples: list[ndarray] = []
    while len(samples) < n_trees:
        (rows,) = random_samples(random, len(y), 1)
        # Full trees get one feature, where the order of tied cuts cannot change a prediction.
        if depth is None or not _has_ties(X[rows], y[rows], depth):
            samples.append(rows)
    X_new = random_features(random, new_rows, columns)
    return {"X": X, "y": y, "samples": np.array(samples), "X_new": X_new, "max_depth": depth}


def _hidden_inputs(random: Random) -> dict[str, Data]:
    plain = _hidden(random, n_trees=3, depth=2)
    X, rows = plain["X"], len(plain["y"])
    features, responses = rescaled(np.vstack([X, plain["X_new"]])), rescaled(plain["y"] + 30)
    return {
        "a single tree": _hidden(random, n_trees=1, depth=2),
        "fully grown trees": _hidden(random, n_trees=3, depth=None, new_rows=20),
        "several features": _hidden(random, n_trees=3, depth=2, columns=3),
        "one new row": _hidden(random, n_trees=3, depth=1, new_rows=1),
        "as many trees as new rows": _hidden(random, n_trees=4, depth=1, new_rows=4),
        "whole-number responses": _hidden(random, n_trees=3, depth=1, whole=True),
        "responses that one split fits perfectly": plain | {"y": np.where(X[:, 0] > np.median(X), 7.5, 0)},
        **{
            kind: plain | {"X": values[:rows], "y": responses[kind], "X_new": values[rows:]}
            for kind, values in features.items()
        },
    }


@exercise("Bagging", minutes=8)
def write_bagging(ask: Ask) -> None:
    ask.question("""
Write `bagged_predictions(X, y, samples, X_new, max_depth)`. Grow one regression tree on each sample, and return the
trees' mean prediction for each row of `X_new`, as a list or a one-dimensional array.

`X` and `X_new` are two-dimensional arrays with a column for each feature, and `y` is an array of numbers. `samples`
is an array with one line of row numbers for each tree; a row counts as often as it appears. `max_depth` limits every
tree, and `None` means no limit.

Use two ready-made pieces, and do not call scikit-learn yourself. `fit_tree(X, y, max_depth)` grows one tree, and
`tree_predictions(tree, X)` gives an array with its prediction for each row of `X`.
""")
    step = "Print each tree's predictions for `X_new`, and average one column of them by hand."
    returns = Value("a list or array with one number for each row of `X_new`")
    function = ask.function("bagged_predictions", bagged_predictions, step, returns, tools=ALL_TOOLS)
    function.example("one stump", **_example([[0, 0, 1, 3]], new_x=[1, 7], depth=1))
    function.example("two stumps", **_example([[0, 1, 1, 2], [0, 2, 3, 3]], new_x=[1, 4, 7], depth=1))
    three_samples = [[0, 1, 1, 2], [3, 0, 2, 3], [1, 3, 1, 3]]
    function.example("three full trees", **_example(three_samples, new_x=[1, 5], depth=None))
    for kind, arguments in _hidden_inputs(ask.random).items():
        function.hidden(kind, **arguments)

    @function.mistake("whole_table", "You fitted one tree to the whole table. Give each tree its sample's rows.")
    def whole_table(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
        return tree_predictions(fit_tree(X, y, max_depth), X_new)

    @function.mistake("wrong_axis", "You averaged over the rows. Average over the trees.")
    def wrong_axis(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
        return np.mean([tree_predictions(fit_tree(X[rows], y[rows], max_depth), X_new) for rows in samples], axis=1)

    @function.mistake("last_tree_only", "You kept only the last tree's predictions. Keep every tree's.")
    def last_tree_only(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
        return tree_predictions(fit_tree(X[samples[-1]], y[samples[-1]], max_depth), X_new)

    @function.mistake("repeats_dropped", "You counted a repeated row once. Keep the repeats in each sample.")
    def repeats_dropped(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
        trees = [fit_tree(X[np.unique(rows)], y[np.unique(rows)], max_depth) for rows in samples]
        return np.mean([tree_predictions(tree, X_new) for tree in trees], axis=0)

    @function.mistake("depth_ignored", "You grew the trees without a limit. Pass `max_depth` to `fit_tree`.")
    def depth_ignored(X: ndarray, y: ndarray, samples: ndarray, X_new: ndarray, max_depth: int | None) -> ndarray:
        return np.mean([tree_predictions(fit_tree(X[rows], y[rows]), X_new) for rows in samples], axis=0)

    ask.hints(
        "`for rows in samples:` gives one sample at a time. Pick the same rows from `X` and from `y`.",
        "Collect each tree's predictions in a list, which makes a table with a line for each tree.",
        "`np.mean(table, axis=0)` averages down each column.",
    )
    ask.solution(
        "Indexing with a sample copies a row as often as it was drawn. The trees' predictions form a table with "
        "a line for each tree, and the mean of each column is that row's bagged prediction."
    )
