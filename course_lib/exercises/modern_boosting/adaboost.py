"""AdaBoost: a stump's weighted error, its say, the next weights, and the final vote."""

from collections.abc import Callable
from random import Random

import numpy as np

from course_lib.answers import ListOf, Number, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.modern_boosting.notation import BASE_TEN, added, signed
from course_lib.reference.modern_boosting import Round, adaboost, least_error, reweighted, say

SAY = "A stump's say is its weight in the final vote. Use the form of AdaBoost that has no factor 1/2 in the say."
HALVED = "You halved the say, as some books do. Leave out the factor 1/2."
NO_LOG = "You used (1 - error) / error as the say. Take its natural logarithm."
SMALL = {
    "stumps": np.array([[1, 1, 1, -1, -1], [1, -1, -1, -1, -1], [-1, 1, 1, 1, 1], [-1, -1, -1, 1, 1]]),
    "y": np.array([1, 1, 1, -1, 1]),
}


def _draw_round(random: Random) -> Data | None:
    edges = [0, *sorted(random.sample(range(1, 20), 4)), 20]
    weights = [int(width) / 20 for width in np.diff(edges)]
    y, wrong = random.choices([-1, 1], k=5), random.sample(range(5), 2)
    if len(set(y)) == 1 or sum(weights[row] for row in wrong) > 0.42:
        return None
    return {"weights": weights, "y": y, "votes": [-label if row in wrong else label for row, label in enumerate(y)]}


@exercise(
    "A round of AdaBoost",
    minutes=5,
    data={"weights": [0.1, 0.3, 0.15, 0.25, 0.2], "y": [1, -1, -1, 1, 1], "votes": [-1, -1, 1, 1, 1]},
)
@exercise("Your round of AdaBoost", id="own_ada", minutes=4, draw=_draw_round)
def ada_round(ask: Ask, weights: list[float], y: list[int], votes: list[int]) -> None:
    old, wrong = np.array(weights), np.array(y) != votes
    error = old[wrong].sum()
    odds, new = (1 - error) / error, reweighted(old, wrong)
    ask.question(
        "AdaBoost is about to add a stump. The table gives each row's current weight, its class, and the stump's vote."
        + table({"row": range(1, 6), "weight": weights, "class": signed(y), "vote": signed(votes)}, sideways=True)
        + f"Give the stump's weighted error (`{ask.id}_error`), its say (`{ask.id}_say`), and the five weights for "
        f"the next round, rescaled to add to 1 (`{ask.id}_weights`).",
        SAY,
    )

    def rescaled(factors: np.ndarray) -> np.ndarray:
        return old * factors / np.sum(old * factors)

    its_error = ask.number(f"{ask.id}_error", error, "Find the rows whose vote differs from their class.")
    its_error.mistake("counts_rows", wrong.mean(), "You counted the wrong rows equally. Add their weights.")
    its_error.mistake("right_rows", 1 - error, "You added the weights of the right rows. Use the wrong rows.")

    its_say = ask.number(f"{ask.id}_say", say(error), "Divide the right rows' weight by the error, then take ln.")
    its_say.follows("np.log((1 - error) / error)", error=its_error)
    its_say.mistake("halved", say(error) / 2, HALVED)
    its_say.mistake("no_logarithm", odds, NO_LOG)
    its_say.mistake("base_ten", np.log10(odds), BASE_TEN)
    its_say.mistake("upside_down", -say(error), "You turned the fraction upside down. The error goes below the line.")

    step = "Multiply the wrong rows' weights by e to the power of the say. Then divide all five by their total."
    after = ask.answer(f"{ask.id}_weights", ListOf(Number()), new, step, "a list of five numbers, in the rows' order")
    formula = "old * np.exp(say * wrong) / np.sum(old * np.exp(say * wrong))"
    after.follows(formula, say=its_say, old=weights, wrong=wrong.astype(int))
    after.mistake("not_rescaled", old * odds**wrong, "You did not rescale. Divide every weight by their total.")
    message = "You raised the weights of the right rows. Raise those of the wrong rows."
    after.mistake("raises_right_rows", rescaled(odds**~wrong), message)
    message = "You multiplied the wrong rows by the say itself. Multiply them by e to the power of the say."
    after.mistake("times_the_say", rescaled(say(error) ** wrong), message)
    message = "You raised the wrong rows by e to the power of half the say. Use the whole say."
    after.mistake("halved", rescaled(odds ** (wrong / 2)), message)

    ask.hints(
        "Mark the rows that the stump gets wrong. Its error is their total weight.",
        "The say is ln((1 - error) / error). The wrong rows are multiplied by the fraction inside that logarithm.",
        "Check your new weights: the wrong rows together must hold exactly one half.",
    )
    first, second = np.flatnonzero(wrong) + 1
    ask.solution(
        f"The stump is wrong on rows {first} and {second}. Its error is {added(old[wrong])} = {final(error)}.",
        f"Its say is ln({num(1 - error)} / {num(error)}) = {final(say(error))}.",
        f"Multiply the two wrong rows by {num(odds)}. The weights become {listed(old * odds**wrong)}. Divide them by "
        f"their total, {num(2 * (1 - error))}, to get {final(new)}. As a check, the wrong rows now hold one half.",
    )


@exercise("AdaBoost's vote", minutes=3, data={"errors": [0.1, 0.3, 0.35], "votes": [-1, 1, 1]})
def ada_vote(ask: Ask, errors: list[float], votes: list[int]) -> None:
    says = np.array([say(error) for error in errors])
    score = says @ votes
    ask.question(
        "AdaBoost has fitted three stumps. The table gives the weighted error of each, and its vote on a new row."
        + table({"stump": [1, 2, 3], "error": errors, "vote": signed(votes)}, sideways=True)
        + "Give the row's score, which is the weighted sum of the votes (`ada_vote_score`), and its predicted class, "
        "-1 or 1 (`ada_vote_class`).",
        SAY,
    )
    total = ask.number("ada_vote_score", score, "Turn each error into a say. Multiply it by the vote, and add.")
    total.mistake("equal_votes", sum(votes), "You counted every vote equally. Multiply each vote by its stump's say.")
    total.mistake("by_errors", np.dot(errors, votes), "You multiplied the votes by the errors. Use the says.")
    total.mistake("halved", score / 2, HALVED)
    total.mistake("no_logarithm", np.exp(says) @ votes, NO_LOG)
    total.mistake("base_ten", score / np.log(10), BASE_TEN)
    predicted = ask.count("ada_vote_class", int(np.sign(score)), "Look at the sign of the score.", "-1 or 1")
    predicted.mistake("majority", int(np.sign(sum(votes))), "You followed the majority. Use the sign of the score.")
    ask.hints("A stump with a smaller error has a larger say.", "Each say is ln((1 - error) / error).")
    ask.solution(
        f"Each say is ln((1 - error) / error), which gives {listed(says)}.",
        f"The score is {added(says * votes)} = {final(score)}. Its sign gives the class, {final(int(np.sign(score)))}. "
        "One accurate stump has more say than two poor stumps together.",
    )


def adaboost_scores(stumps: np.ndarray, y: np.ndarray, rounds: int) -> np.ndarray:
    return sum((each.say * each.votes for each in adaboost(least_error(stumps, y), y, rounds)), np.zeros(len(y)))


def _closest_race(stumps: np.ndarray, y: np.ndarray, done: list[Round]) -> float:
    """The least amount by which a round's best error is below both the next best and one half."""
    races = (np.sort([*(stumps != y) @ each.weights, 0.5]) for each in done)
    return min((errors[1] - errors[0] for errors in races), default=1.0)


def _random_votes(random: Random, count: int, rows: int, rounds: int, within: float = 1) -> Data:
    """Arguments on which no stumps tie, though in some round the best two errors are `within` this of each other."""
    while True:
        y = np.array(random.choices([-1, 1], k=rows))
        stumps = y * np.reshape(random.choices([-1, 1], [2, 3], k=count * rows), (count, rows))
        done = adaboost(least_error(stumps, y), y, rounds)
        if len(done) == rounds and 1e-6 < _closest_race(stumps, y, done) <= within:
            return {"stumps": stumps, "y": y, "rounds": rounds}


def _with_slip(
    say_of: Callable[[float], float] = say,
    factors: Callable[[float, np.ndarray], np.ndarray] = lambda alpha, wrong: np.exp(alpha * wrong),
    rescales: bool = True,
) -> Callable[..., np.ndarray]:
    def scores(stumps: np.ndarray, y: np.ndarray, rounds: int) -> np.ndarray:
        weights, total = np.full(len(y), 1 / len(y)), np.zeros(len(y))
        for _ in range(rounds):
            votes = least_error(stumps, y)(weights)
            alpha = say_of(weights[votes != y].sum())
            total += alpha * votes
            weights = weights * factors(alpha, votes != y)
            weights /= weights.sum() if rescales else 1
        return total

    return scores


@exercise("AdaBoost", minutes=13)
def write_adaboost(ask: Ask) -> None:
    ask.question(
        "Write `adaboost_scores(stumps, y, rounds)`. The array `y` holds each training row's class, -1 or 1. The 2-D "
        "array `stumps` lists the stumps that you may choose from: `stumps[k]` holds stump k's vote, -1 or 1, for each "
        "training row.",
        "Start with equal weights, and run `rounds` rounds of AdaBoost (perhaps 0). Each round chooses the stump with "
        "the least weighted error. A stump may be chosen again in a later round. Return an array with each training "
        "row's score: the sum, over the rounds, of say times vote.",
        f"{SAY} In every round, exactly one stump has the least error, and that error is above 0 and below 0.5. "
        "Use NumPy, but not scikit-learn.",
    )
    step = "Each round: choose the stump, find its say, add to the scores, raise the wrong rows, and rescale."
    function = ask.function("adaboost_scores", adaboost_scores, step, Value("an array with one score for each row"))
    for kind, rounds in [("no rounds", 0), ("one round", 1), ("two rounds", 2), ("three rounds", 3)]:
        function.example(kind, **SMALL, rounds=rounds)
    function.hidden("no rounds", **_random_votes(ask.random, count=3, rows=6, rounds=0))
    function.hidden("one round", **_random_votes(ask.random, count=4, rows=9, rounds=1))
    function.hidden("a single stump", **_random_votes(ask.random, count=1, rows=7, rounds=1))
    function.hidden("more stumps than rows", **_random_votes(ask.random, count=11, rows=8, rounds=3))
    function.hidden("as many stumps as rows", **_random_votes(ask.random, count=9, rows=9, rounds=4))
    function.hidden("a stump that is chosen again", **_random_votes(ask.random, count=3, rows=12, rounds=5))
    function.hidden("many rows and rounds", **_random_votes(ask.random, count=8, rows=50, rounds=12))
    function.hidden("errors that nearly tie", **_random_votes(ask.random, count=8, rows=30, rounds=8, within=5e-4))

    function.mistake("not_rescaled", "You did not rescale the weights. Divide them by their total in every round.")(
        _with_slip(rescales=False)
    )
    function.mistake("halved", HALVED)(_with_slip(say_of=lambda error: say(error) / 2))
    function.mistake("halved_throughout", "You used the form of AdaBoost with half the say. Double your scores.")(
        lambda stumps, y, rounds: adaboost_scores(stumps, y, rounds) / 2
    )
    function.mistake("raises_right_rows", "You raised the weights of the right rows. Raise those of the wrong rows.")(
        _with_slip(factors=lambda alpha, wrong: np.exp(alpha * ~wrong))
    )
    function.mistake("weights_never_change", "Your weights stay equal. Update them inside the loop.")(
        _with_slip(factors=lambda alpha, wrong: np.ones(len(wrong)))
    )
    function.mistake("classes", "You returned the predicted classes. Return the scores, without taking their sign.")(
        lambda stumps, y, rounds: np.sign(adaboost_scores(stumps, y, rounds))
    )
    ask.hints(
        "Two arrays pass from round to round: the weights and the scores. Each has one item for each training row.",
        "For one stump, `weights[votes != y].sum()` is its error. Make a list of these, and use `np.argmin`.",
        "`np.where(votes != y, weights * np.exp(say), weights)` raises the wrong rows. Then rescale.",
    )
    ask.solution(
        "The errors are worked out inside the loop, because the weights change in every round. Rescaling keeps the "
        "weights' total at 1, so that 1 - error is the weight of the right rows."
    )
