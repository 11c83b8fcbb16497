"""The split that lowers the Poisson deviance most."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from course_lib.answers import BestSplit, ListOf, Number, Threshold
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, num, table
from course_lib.exercises.claim_frequency.portfolios import node, nodes
from course_lib.reference.claim_frequency import best_splits, deviance, rate, split_gains
from course_lib.reference.splits import split_scores


def _sides(x: Sequence[int], values: Sequence[int], threshold: float) -> np.ndarray:
    passes = np.array(x) <= threshold
    return np.array([np.sum(values, where=passes), np.sum(values, where=~passes)])


def _draw_bands(random: Random) -> Data | None:
    exposure = random.sample([50, 100, 150, 200, 250, 300], 4)
    claims = random.sample(range(4, 41), 4)
    x = sorted(random.sample(range(20, 75, 5), 4))
    *_, second, best = sorted(split_gains(x, claims, exposure)[1])
    is_easy = sum(claims) * 1000 % sum(exposure) == 0  # so that the rate has at most three decimals
    return {"x": x, "exposure": exposure, "claims": claims} if is_easy and best > max(10, 1.2 * second) else None


@exercise(
    "The best Poisson cut",
    minutes=8,
    data={"x": [1, 2, 3, 4], "exposure": [200, 100, 60, 40], "claims": [8, 10, 18, 12], "feature": "power group"},
)
@exercise("Your Poisson cut", id="own_cut", minutes=8, draw=_draw_bands)
def best_cut(ask: Ask, x: list[int], exposure: list[int], claims: list[int], feature: str = "age") -> None:
    thresholds, gains = split_gains(x, claims, exposure)
    threshold, gain, parent = thresholds[gains.argmax()], gains.max(), rate(claims, exposure)
    actual, years = _sides(x, claims, threshold), _sides(x, exposure, threshold)
    rates = actual / years
    ask.question(
        "Each column gives the totals of a group of policies. Together they make one node of a Poisson tree."
        + table({f"x ({feature})": x, "exposure (years)": exposure, "claims": claims}, sideways=True)
        + f"Find the t of the test `x <= t` that lowers the Poisson deviance most (`{ask.id}_threshold`). Give the "
        f"rates of its two leaves, True side first (`{ask.id}_rates`), and the fall in deviance (`{ask.id}_gain`)."
    )

    cut = ask.answer(f"{ask.id}_threshold", Threshold(), threshold, "Find the gain of every cut, from its totals.")
    cut.mistake("smallest_gain", thresholds[gains.argmin()], "You chose the cut that gains least. Take the largest.")
    cut.mistake(
        "second_best",
        thresholds[gains.argsort()[-2]] if len(gains) > 2 else None,
        "You chose the second best cut. Compare the gains of all the cuts.",
    )

    step = "On each side of the cut, divide the total claims by the total exposure."
    leaves = ask.answer(f"{ask.id}_rates", ListOf(Number()), rates, step, "a list: [True side, False side]")
    passes, own_rates = np.array(x) <= threshold, np.array(claims) / exposure
    leaves.follows(
        "[c[x <= t].sum() / e[x <= t].sum(), c[x > t].sum() / e[x > t].sum()]", t=cut, x=x, c=claims, e=exposure
    )
    leaves.mistake(
        "mean_of_rates",
        [own_rates[passes].mean(), own_rates[~passes].mean()],
        "You averaged the groups' own rates. Add the claims, add the exposures, and divide once.",
    )
    leaves.mistake("mean_count", actual / [sum(passes), sum(~passes)], "You averaged the counts. Use the exposure.")
    leaves.mistake("swapped", rates[::-1], "You gave the False side first. Put the True side first.")

    # The two terms have opposite signs, so ratios that are rounded to four digits can move the gain's third digit.
    step = "On each side, take claims × ln(leaf rate / parent rate). Add, and double."
    fall = ask.number(f"{ask.id}_gain", gain, step, tolerance=0.01)
    fall.follows(
        "2 * (c[x <= t].sum() * np.log(r[0] / parent) + c[x > t].sum() * np.log(r[1] / parent))",
        t=cut,
        r=leaves,
        x=x,
        c=claims,
        parent=parent,
    )
    fall.mistake("halved", gain / 2, "You left out the factor 2. Double the sum.")
    fall.mistake("base_10", gain / np.log(10), "You used logarithms to base 10. Use the natural logarithm, ln.")
    fall.mistake(
        "exposure_as_weight",
        2 * years @ np.log(rates / parent),
        "You multiplied each logarithm by the exposure. Multiply it by the claims.",
    )
    fall.mistake(
        "exposure_ignored",
        deviance(actual, np.mean(claims) * np.array([sum(passes), sum(~passes)])),
        "You treated the groups as equally large. Work out every rate from the exposure.",
    )

    ask.hints(
        "Find the parent's rate first. For each cut, add up the claims and the exposure on each side.",
        "A side contributes its claims times ln(its rate / the parent's rate). One side's term is negative.",
    )
    side_claims, side_years = ([_sides(x, values, each) for each in thresholds] for values in (claims, exposure))
    true, false = ([f"{c[side]} / {e[side]}" for c, e in zip(side_claims, side_years, strict=True)] for side in (0, 1))
    ask.solution(
        f"The parent's rate is {sum(claims)} / {sum(exposure)} = {num(parent)}. For each cut, multiply each side's "
        "claims by ln(its rate / the parent's rate). Add the two terms, and double the sum."
        + table({"threshold": thresholds, "rate, True side": true, "rate, False side": false, "gain": gains})
        + f"The best threshold is {final(threshold)}. Its leaves have the rates {final(rates)}, and the deviance falls "
        f"by {final(gain)}."
    )


def _any_best_split(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
    splits = [(split.feature, split.threshold) for split in best_splits(X, claims, exposure, min_claims=1)]
    return AnyOf(*splits) if splits else None


def _first_best_split(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray, min_claims: int = 1) -> Any:
    return next(((split.feature, split.threshold) for split in best_splits(X, claims, exposure, min_claims)), None)


@exercise("Write the search for the best Poisson split", minutes=14)
def write_split(ask: Ask) -> None:
    ask.question(
        "Write `best_poisson_split(X, claims, exposure)`. `X` is a two-dimensional array with a column for each "
        "feature. Its values may repeat. `claims` holds each row's number of claims, and `exposure` holds its positive "
        "exposure. Return the pair `(feature, threshold)` that lowers the Poisson deviance most, where `feature` is a "
        "column number counted from 0.",
        "A cut is allowed only if it leaves **at least one claim on each side**. Return the best allowed cut, even if "
        "it gains nothing. Return `None` if no cut is allowed. Any threshold in the right gap is accepted, and so is "
        "any split that ties for best.",
    )
    step = (
        "Print each cut that you try, with its claims, its exposures and its gain. Compare with a table made by hand."
    )
    function = ask.function("best_poisson_split", _any_best_split, step, BestSplit())
    function.example("one feature", **node([[20, 30, 45, 60]], [20, 15, 12, 3], [50, 100, 150, 200]))
    function.example("two features", **node([[1, 2, 3, 4], [7, 5, 7, 5]], [9, 4, 2, 2], [10, 40, 2, 30]))
    function.example("a side with no claims", **node([[1, 2, 3, 4]], [0, 2, 3, 1], [30, 10, 5, 2]))
    function.example("a cut that gains nothing", **node([[1, 2]], [1, 2], [2, 4]))
    function.example("no allowed cut", **node([[1, 2, 3]], [0, 2, 0], [1, 1, 0.5]))
    for kind, cases in nodes(ask.random).items():
        for case in cases:
            function.hidden(kind, **case)

    @function.mistake("no_exposure", "You divided the claims by the number of rows. Divide them by the exposure.")
    def no_exposure(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
        return _first_best_split(X, claims, np.ones(len(claims)))

    @function.mistake("empty_leaf", "You allowed a side with no claims. Skip such a cut.")
    def empty_leaf(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
        return _first_best_split(X, claims, exposure, min_claims=0)

    @function.mistake("first_feature_only", "You searched only the first column. Return after both loops have ended.")
    def first_feature_only(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
        return _first_best_split(X[:, :1], claims, exposure)

    @function.mistake("squared_error", "You scored the cuts by the squared error of the rates. Use the Poisson gain.")
    def squared_error(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
        cuts = [
            (score, feature, threshold)
            for feature, x in enumerate(X.T)
            for threshold, score in zip(*split_scores(x, claims / exposure), strict=True)
            if 0 < claims[x <= threshold].sum() < claims.sum()
        ]
        return min(cuts)[1:] if cuts else None

    @function.mistake("must_improve", "You returned `None` when the best cut gains nothing. Start at `-np.inf`.")
    def must_improve(X: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Any:
        gains = np.concatenate([split_gains(x, claims, exposure, 1)[1] for x in X.T])
        return _first_best_split(X, claims, exposure) if np.any(gains > 0) else None

    ask.hints(
        "Use two loops, one over the columns and one over that column's thresholds. Remember the largest gain so far.",
        "`np.unique(X[:, j])` gives a column's sorted values. With `left = X[:, j] <= t`, the True side has "
        "`claims[left].sum()` claims, and the False side has `claims[~left].sum()`.",
        "Check that both sides have a claim before you take any logarithm. Then you never meet ln 0.",
    )
    ask.solution(
        "The loops are those of any search for a split. Only the score is new, and it needs four totals: the claims "
        "and the exposure on each side. If no cut is allowed, `best` is still `None` at the end."
    )
