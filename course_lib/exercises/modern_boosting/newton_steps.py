"""Boosting for log loss: one leaf's Newton step by hand, and the whole loop."""

from collections.abc import Callable
from random import Random

import numpy as np

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.exercises.modern_boosting.notation import added
from course_lib.exercises.recurring.inputs import rescaled, shuffled, uniform
from course_lib.reference.modern_boosting import boost_log_loss, derivatives, leaf_value, log_odds, probability
from course_lib.reference.splits import best_split, split_scores
from course_lib.toolkit import ALL_TOOLS

MEAN_RESIDUAL = (
    "You used the mean residual as the leaf value. Divide by the total curvature, not by the number of rows."
)
WRONG_WAY = "You stepped in the direction of the gradient, which raises the loss. The leaf value is minus G over H."
FIVE_ROWS = {"X": np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]), "y": np.array([0, 0, 1, 0, 0])}
TWO_FEATURES = {
    "X": np.array([[1.0, 5.0], [2.0, 1.0], [2.0, 6.0], [3.0, 2.0], [4.0, 5.0], [5.0, 3.0], [1.0, 4.0]]),
    "y": np.array([1, 0, 1, 0, 0, 1, 1]),
}
SEVEN_ROWS = {"X": np.arange(1.0, 8).reshape(-1, 1), "y": np.array([0, 0, 0, 1, 1, 0, 1])}


def _draw_leaf(random: Random) -> Data | None:
    p, y = [tenths / 10 for tenths in random.choices(range(1, 9), k=4)], random.choices([0, 1], k=4)
    if not 0.25 < abs(sum(p) - sum(y)) < 1.55:
        return None
    return {"p": p, "y": y, "rate": random.choice([0.1, 0.2, 0.5])}


@exercise("A Newton step", minutes=5, data={"p": [0.2, 0.1, 0.5, 0.4], "y": [1, 0, 1, 0], "rate": 0.3})
@exercise("Your Newton step", id="own_newton", minutes=5, draw=_draw_leaf)
def newton_leaf(ask: Ask, p: list[float], y: list[int], rate: float) -> None:
    g, h = derivatives(y, p)
    G, H, before = g.sum(), h.sum(), float(log_odds(p[0]))
    value = leaf_value(G, H)
    after = float(probability(before + rate * value))
    ask.question(
        f"A classifier is being boosted for log loss, with learning rate {rate} and no penalties. A leaf of the next "
        "tree holds these four rows. Here p is the current probability that y = 1."
        + table({"row": [1, 2, 3, 4], "p": p, "y": y}, sideways=True)
        + "The gradient and the curvature are the first and second derivatives of a row's loss with respect to its "
        f"log-odds. Give the leaf's total gradient G and total curvature H (`{ask.id}_totals`). Give its value by one "
        f"Newton step, before shrinking (`{ask.id}_value`). Give row 1's probability after the round (`{ask.id}_p`)."
    )
    step = "Work out g = p - y and h = p(1 - p) for each row, and add each line."
    totals = ask.answer(f"{ask.id}_totals", ListOf(Number()), [G, H], step, "a list of two numbers: [G, H]")
    totals.mistake("residuals", [-G, H], "You added the residuals, y - p. The gradient has the opposite sign.")
    totals.mistake("means", [G / 4, H / 4], "You took the means over the rows. G and H are sums.")
    totals.mistake("counts_rows", [G, 4], "You counted the rows for H. Add p(1 - p) over the rows.")

    leaf = ask.number(f"{ask.id}_value", value, "Divide G by H, and change the sign.")
    leaf.follows("-totals[0] / totals[1]", totals=totals)
    leaf.mistake("mean_residual", -G / 4, MEAN_RESIDUAL)
    leaf.mistake("wrong_way", -value, WRONG_WAY)
    leaf.mistake("row_by_row", np.mean(-g / h), "You averaged a step for each row. Add first, and divide once.")
    leaf.mistake("already_shrunk", rate * value, "You multiplied by the learning rate. Give the value before that.")

    step = "Turn row 1's p into a score, add the shrunken leaf value, and turn the score back."
    new = ask.number(f"{ask.id}_p", after, step)
    # It rests on the totals too: invented totals can have nearly the right ratio, and must still earn nothing.
    new.follows("1 / (1 + (1 - p) / p * np.exp(-rate * value))", totals=totals, value=leaf, p=p[0], rate=rate)
    message = "You added the step to the probability. Add it to the log-odds, and convert back."
    new.mistake("adds_to_probability", p[0] + rate * value, message)
    message = "You added the whole leaf value. Multiply it by the learning rate."
    new.mistake("no_shrinkage", float(probability(before + value)), message)
    new.mistake("score", before + rate * value, "You stopped at the new score. Turn it into a probability.")
    message = "You used row 1's probability as its old score. Turn it into log-odds first."
    new.mistake("probability_as_score", float(probability(p[0] + rate * value)), message)

    ask.hints(
        "Add two lines to the table: g = p - y, and h = p(1 - p).",
        "The leaf value is -G / H. It is a change in the score, not in the probability.",
        "Row 1's old score is ln(p / (1 - p)). Add rate × value, and use 1 / (1 + exp(-score)).",
    )
    ask.solution(
        f"The gradients are p - y, so G = {added(g)}. The curvatures are p(1 - p), so H = {added(h)}. The totals "
        f"are {final([G, H])}.",
        f"The leaf value is -G / H = {num(-G)} / {num(H)} = {final(value)}.",
        f"Row 1's score was ln({p[0]} / {num(1 - p[0])}) = {num(before)}. Adding {rate} times the leaf value gives "
        f"{num(before + rate * value)}. The new probability is 1 / (1 + exp(-score)) = {final(after)}.",
    )


def boost_classifier(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
    return probability(boost_log_loss(X, y, rounds, rate)[-1])


def has_clear_splits(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> bool:
    """Whether every round has one best split, by a margin that no rounding error could overturn."""
    for scores in boost_log_loss(X, y, rounds, rate)[:-1]:
        left = np.sort(np.concatenate([split_scores(column, y - probability(scores))[1] for column in X.T]))
        if len(left) == 0 or np.any(left[1:2] - left[0] <= 1e-4 * left[-1]) or np.abs(scores).max() > 8:
            return False
    return True


def _random_fit(random: Random, rounds: int, rows: int = 10, ones: int = 3, features: int = 2, kind: str = "") -> Data:
    """Arguments on which no splits tie. `kind` is "repeats", "perfect", or one of those of `rescaled`."""
    while True:
        X = np.column_stack([uniform(random, rows) for _ in range(features)])
        X = X // 10 if kind == "repeats" else rescaled(X).get(kind, X)
        y = (np.arange(rows) < ones).astype(int)
        y = y[X[:, -1].argsort().argsort()] if kind == "perfect" else shuffled(random, y)
        rate = random.choice([0.1, 0.3, 0.6])
        if has_clear_splits(X, y, rounds, rate):
            return {"X": X, "y": y, "rounds": rounds, "rate": rate}


def _with_slip(
    start: Callable[[float], float] = lambda share: float(log_odds(share)),
    value: Callable[[np.ndarray, np.ndarray], float] = lambda g, h: leaf_value(g.sum(), h.sum()),
    cuts_y: bool = False,
    refreshes: bool = True,
) -> Callable[..., np.ndarray]:
    def probabilities(X: np.ndarray, y: np.ndarray, rounds: int, rate: float) -> np.ndarray:
        scores = np.full(len(y), start(y.mean()))
        first = scores.copy()
        for _ in range(rounds):
            g, h = derivatives(y, probability(scores if refreshes else first))
            cut = best_split(X, y if cuts_y else -g)
            assert cut
            for side in (X[:, cut.feature] <= cut.threshold, X[:, cut.feature] > cut.threshold):
                scores[side] += rate * value(g[side], h[side])
        return probability(scores)

    return probabilities


@exercise("Boost for log loss", minutes=14)
def write_classifier(ask: Ask) -> None:
    ask.question(
        "Write `boost_classifier(X, y, rounds, rate)`. `X` is a 2-D array with a column for each feature. The array "
        "`y` holds 0 or 1 for each row, and both classes occur. Start every score at the log-odds of the share of "
        "ones. Then boost stumps for log loss, for `rounds` rounds (perhaps 0), with learning rate `rate`. Return an "
        "array with each training row's final **probability** that y = 1.",
        "In each round, choose the cut by squared error on the residuals, y - p. Give each of its two leaves one "
        "Newton step, with no penalties.",
        "You may call `find_split(X, values)`. It returns `(feature, threshold)` for the cut that leaves the least "
        "squared error in `values`, where `feature` is a column number. Do not call scikit-learn. Feature values may "
        "repeat, but there is always exactly one best cut.",
    )
    step = "Each round: find p, cut on y - p, and add rate × (-G / H) to the scores on each side."
    returns = Value("an array with one probability for each row")
    function = ask.function("boost_classifier", boost_classifier, step, returns, tools=ALL_TOOLS)
    function.example("no rounds", **FIVE_ROWS, rounds=0, rate=0.5)
    function.example("one round", **SEVEN_ROWS, rounds=1, rate=1.0)
    function.example("two rounds", **SEVEN_ROWS, rounds=2, rate=0.5)
    function.example("two features", **TWO_FEATURES, rounds=3, rate=0.8)
    random = ask.random
    function.hidden("no rounds", **_random_fit(random, rounds=0, ones=7))
    function.hidden("one round and one feature", **_random_fit(random, rounds=1, features=1))
    function.hidden("many rounds", **_random_fit(random, rounds=7, rows=14, ones=9))
    function.hidden("many features", **_random_fit(random, rounds=3, rows=16, ones=6, features=5))
    function.hidden("a rare class among many rows", **_random_fit(random, rounds=2, rows=50, ones=5))
    function.hidden("two rows", **_random_fit(random, rounds=2, rows=2, ones=1, features=1))
    function.hidden("repeated feature values", **_random_fit(random, rounds=3, kind="repeats"))
    function.hidden("a cut that fits perfectly", **_random_fit(random, rounds=3, kind="perfect"))
    for kind in ("values of both signs", "tiny values", "huge values"):
        function.hidden("features of any sign and size", **_random_fit(random, rounds=2, kind=kind))

    function.mistake("scores", "You returned the scores. Turn them into probabilities at the end.")(
        lambda X, y, rounds, rate: boost_log_loss(X, y, rounds, rate)[-1]
    )
    function.mistake("mean_residual", MEAN_RESIDUAL)(_with_slip(value=lambda g, h: -g.mean()))
    function.mistake("wrong_way", WRONG_WAY)(_with_slip(value=lambda g, h: g.sum() / max(h.sum(), 1e-12)))
    function.mistake("starts_at_share", "You started the scores at the share of ones. Start at its log-odds.")(
        _with_slip(start=lambda share: share)
    )
    function.mistake("starts_at_zero", "You started the scores at 0. Start at the log-odds of the share of ones.")(
        _with_slip(start=lambda share: 0.0)
    )
    function.mistake("no_shrinkage", "You added each leaf value in full. Multiply it by the learning rate.")(
        lambda X, y, rounds, rate: boost_classifier(X, y, rounds, 1)
    )
    function.mistake("stale_probabilities", "You used the first probabilities in every round. Refresh them.")(
        _with_slip(refreshes=False)
    )
    function.mistake("cuts_y", "You chose each cut on y. Choose it on the residuals.")(_with_slip(cuts_y=True))
    ask.hints(
        "Keep an array of scores. At the top of the loop, turn it into probabilities with `1 / (1 + np.exp(-scores))`.",
        "After `feature, threshold = find_split(X, y - p)`, the array `X[:, feature] <= threshold` marks the True "
        "side. Put `~` before it for the False side.",
        "For each `side`, add `rate * -g[side].sum() / h[side].sum()` to `scores[side]`.",
    )
    ask.solution(
        "The scores pass from round to round. The probabilities, gradients and curvatures are worked out from them "
        "at the top of each round. The scores are converted once more at the end, so that the last stump counts."
    )
