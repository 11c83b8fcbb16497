"""Judging a ranking of high-cost years: the two rates at a cut-off, and the area under the ROC curve."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.insurance_capstone.wording import AUC, DIGITS, RATES
from course_lib.exercises.recurring.auc import REVERSED, TIES_LOSE, TIES_WIN, auc_mistakes
from course_lib.exercises.recurring.inputs import NEAR, rescaled, shuffled, uniform


def pair_auc(actual: ArrayLike, score: ArrayLike, tie: float = 0.5) -> float:
    positive, scores = np.asarray(actual) == 1, np.asarray(score)
    gaps = scores[positive][:, None] - scores[~positive]
    return float(np.mean((gaps > 0) + tie * (gaps == 0)))


def scores_by_class(score: list[float], actual: list[int]) -> tuple[list[float], list[float]]:
    """Those of the high-cost rows, and those of the ordinary rows."""
    rows = list(zip(score, actual, strict=True))
    return [each for each, is_high in rows if is_high], [each for each, is_high in rows if not is_high]


def score_table(score: list[float], actual: list[int]) -> str:
    return table({"Score": score, "High-cost?": ["yes" if each else "no" for each in actual]}, sideways=True)


@exercise("A cut-off in numbers", minutes=4, data={"people": 2000, "costly": 160, "flagged": 400, "caught": 72})
def nurse(ask: Ask, people: int, costly: int, flagged: int, caught: int) -> None:
    ordinary, false_alarms = people - costly, flagged - caught
    precision, model_accuracy = caught / flagged, (caught + ordinary - false_alarms) / people
    ask.question(
        f"Of {people} people, {costly} go on to have a high-cost year. A model flags {flagged} people, and {caught} "
        f"of them are among the {costly}. Set `nurse_tpr` and `nurse_fpr` to the true and false positive rates. Set "
        "`nurse_lazy` to the accuracy of a rule that flags nobody. Give each as a number between 0 and 1.",
        RATES,
    )
    tpr = ask.number("nurse_tpr", caught / costly, "Divide by the number who really are high-cost.")
    tpr.mistake(
        "precision", precision, "You divided by the number flagged. Divide by the number who really are high-cost."
    )
    tpr.mistake("over_everybody", caught / people, "You divided by everybody. Divide by the size of one true class.")
    step = "Among the people with ordinary years, how many were flagged?"
    fpr = ask.number("nurse_fpr", false_alarms / ordinary, step)
    fpr.mistake(
        "over_flagged", 1 - precision, "You divided by the number flagged. Divide by the number with ordinary years."
    )
    fpr.mistake(
        "over_everybody", false_alarms / people, "You divided by everybody. Divide by the size of one true class."
    )
    fpr.mistake(
        "missed",
        1 - tpr.value,
        "You found the share of high-cost years that are missed. Look at the ordinary years instead.",
    )
    lazy = ask.number("nurse_lazy", ordinary / people, "For which people is it right not to flag?")
    lazy.mistake("error_rate", costly / people, "You found how often the rule is wrong. Find how often it is right.")
    lazy.mistake(
        "of_the_model", model_accuracy, "You found the model's accuracy. Find it for the rule that flags nobody."
    )
    lazy.mistake("percent", 100 * lazy.value, "You gave a percentage. Give a share, from 0 to 1.")
    ask.hints(
        "Draw up the two-by-two table: high-cost or ordinary, against flagged or not.",
        "Each rate is the share flagged within one true class.",
    )
    ask.solution(
        f"TPR = {caught}/{costly} = {final(tpr.value)}. Of the {ordinary} ordinary years, {false_alarms} are flagged, "
        f"so FPR = {final(fpr.value)}. Flagging nobody is right for every ordinary year, an accuracy of "
        f"{final(lazy.value)}. That is higher than the model's accuracy, but the rule finds nobody."
    )


def _draw_cut_off(random: Random) -> Data | None:
    score = sorted((value / 100 for value in random.sample(range(5, 80, 5), 10)), reverse=True)
    actual, cut_off = random.sample([1] * 4 + [0] * 6, 10), random.choice(score[2:7])
    return {"score": score, "actual": actual, "cut_off": cut_off} if pair_auc(actual, score) > 0.5 else None


@exercise("A point on the ROC curve", minutes=3, draw=_draw_cut_off)
def own_roc(ask: Ask, score: list[float], actual: list[int], cut_off: float) -> None:
    high, ordinary = scores_by_class(score, actual)
    caught, false_alarms = sum(each >= cut_off for each in high), sum(each >= cut_off for each in ordinary)
    tpr, fpr = caught / len(high), false_alarms / len(ordinary)
    ask.question(
        f"A model scores ten rows. A row is flagged if its score is at least {num(cut_off)}."
        + score_table(score, actual)
        + "Set `own_tpr` and `own_fpr` to the true and false positive rates.",
        f"{RATES} {DIGITS}",
    )

    def ask_for_rate(name: str, kind: str, scores: list[float], flagged: int, other_rate: float) -> None:
        strictly_above = (flagged - 1) / len(scores) if cut_off in scores else None
        rate = ask.number(name, flagged / len(scores), f"Among the {kind} rows alone, what share is flagged?")
        rate.mistake(
            "over_flagged",
            flagged / (caught + false_alarms),
            "You divided by the number of flagged rows. Divide by the size of one true class.",
        )
        rate.mistake(
            "over_everybody",
            flagged / len(actual),
            "You divided by all the rows. Divide by the size of one true class.",
        )
        rate.mistake(
            "strictly_above", strictly_above, "You left out the row whose score equals the cut-off. Flag it too."
        )
        rate.mistake(
            "other_rate",
            other_rate,
            "You gave the other rate. Use the high-cost rows for TPR, and the ordinary rows for FPR.",
        )

    ask_for_rate("own_tpr", "high-cost", high, caught, other_rate=fpr)
    ask_for_rate("own_fpr", "ordinary", ordinary, false_alarms, other_rate=tpr)
    ask.hints(
        "Draw a line after the last flagged row, and count yes and no on each side of it.",
        "The true positive rate is out of all the yes rows, and the false positive rate out of all the no rows.",
    )
    ask.solution(
        f"The cut-off flags {caught} of the {len(high)} high-cost rows, so TPR = {final(tpr)}. "
        f"It flags {false_alarms} of the {len(ordinary)} ordinary rows, so FPR = {final(fpr)}."
    )


@exercise("The AUC of a stump", minutes=4, data={"costly": [4, 6], "ordinary": [34, 6]})
def leaf_auc(ask: Ask, costly: list[int], ordinary: list[int]) -> None:
    (left_costly, right_costly), (left_ordinary, right_ordinary) = costly, ordinary
    positives, negatives = sum(costly), sum(ordinary)
    pairs = positives * negatives
    wins = right_costly * left_ordinary  # the right leaf must be the one with the higher score
    ties = left_costly * left_ordinary + right_costly * right_ordinary
    accuracy = sum(map(max, costly, ordinary)) / (positives + negatives)
    ask.question(
        "A tree with one split gives each row its leaf's share of high-cost years as a score."
        + table({"Leaf": ["Left", "Right"], "High-cost years": costly, "Ordinary years": ordinary})
        + f"High-cost is the positive class. Set `stump_auc` to its AUC on these rows. {AUC}"
    )
    auc = ask.number("stump_auc", (wins + ties / 2) / pairs, "Sort the pairs into won, tied (same leaf) and lost.")
    auc.mistakes(auc_mistakes(wins, ties, positives, negatives), without=["all_pairs"])
    auc.mistake("accuracy", accuracy, "You found the stump's accuracy. Count pairs of rows instead.")
    ask.hints(
        "Two rows in one leaf have the same score.",
        "Count pairs by multiplying: the high-cost rows of one leaf times the ordinary rows of one leaf.",
    )
    ask.solution(
        f"There are {positives} × {negatives} = {pairs} pairs. The right leaf scores higher, so its high-cost rows "
        f"beat the left leaf's ordinary rows: {right_costly} × {left_ordinary} = {wins} wins. "
        f"Pairs within a leaf tie: {left_costly} × {left_ordinary} + {right_costly} × {right_ordinary} = {ties}. "
        f"AUC = ({wins} + {ties}/2)/{pairs} = {final(auc.value)}."
    )


def _draw_scores(random: Random) -> Data | None:
    score = sorted((value / 10 for value in random.choices(range(1, 10), k=8)), reverse=True)
    actual = random.sample([1] * 3 + [0] * 5, 8)
    return {"score": score, "actual": actual} if pair_auc(actual, score) > 0.5 else None


@exercise("AUC by counting pairs", minutes=4, draw=_draw_scores)
def own_auc(ask: Ask, score: list[float], actual: list[int]) -> None:
    high, ordinary = scores_by_class(score, actual)
    wins = [sum(each > other for other in ordinary) for each in high]
    ties = [ordinary.count(each) for each in high]
    pairs = len(high) * len(ordinary)
    ask.question(
        "A model scores eight rows. High-cost is the positive class."
        + score_table(score, actual)
        + f"Set `own_auc_value` to the AUC, counting a tied pair as a half. {AUC} {DIGITS}"
    )
    step = "Pair each yes row with each no row, and compare their scores."
    auc = ask.number("own_auc_value", pair_auc(actual, score), step)
    auc.mistakes(auc_mistakes(sum(wins), sum(ties), len(high), len(ordinary)))
    ask.hints(
        "For each yes row, count the no rows with a lower score, and those with the same score.",
        "Divide by the number of yes rows times the number of no rows.",
    )
    ask.solution(
        f"Compare each high-cost row with the ordinary rows' scores, {listed(ordinary)}."
        + table({"Its score": high, "Wins": wins, "Ties": ties})
        + f"There are {pairs} pairs, so AUC = ({sum(wins)} + {sum(ties)}/2)/{pairs} = {final(auc.value)}."
    )


def _shuffled_rows(random: Random, scores: np.ndarray, positives: int) -> Data:
    """The first scores go to the positive rows."""
    order = shuffled(random, np.arange(len(scores)))
    return {"actual": (order < positives).astype(int), "score": scores[order]}


def _hidden_rankings(random: Random) -> dict[str, tuple[np.ndarray, int]]:
    """By kind: the scores, with the positive rows' first, and the number of positive rows."""
    rising = np.sort(uniform(random, 12, 0, 1))
    mixed = rising[[1, 6, 8, 11, 0, 2, 3, 4, 5, 7, 9, 10]][: random.randint(10, 12)]
    levels = np.sort(uniform(random, 3, 0, 1))
    tied = np.repeat([*levels, *levels], [1, random.randint(2, 3), 5, random.randint(7, 9), 4, 2])
    return {
        "scores that all differ": (mixed, 4),
        "many rows": (uniform(random, 80, 0, 1), 25),
        "tied scores, as from a tree": (tied, 8),
        "scores that nearly tie": (0.5 + NEAR * mixed, 4),
        "scores that are all equal": (np.full(7, levels[0]), 3),
        "a single positive row": (np.roll(rising, random.randint(2, 4)), 1),
        "a single negative row": (np.roll(rising, -random.randint(2, 4)), 11),
        "a perfect ranking": (rising[::-1], 5),
        "a model worse than chance": (1 - mixed, 4),
        **{kind: (scaled, 4) for kind, scaled in rescaled(mixed).items()},
    }


@exercise("AUC from pairs", minutes=8)
def write_auc(ask: Ask) -> None:
    ask.question("""
Write `pair_auc(actual, score)`. The array `actual` holds 1 for each positive row and 0 for each negative row, with at
least one of each. The array `score` holds the model's score for each row, which can be any number. Return the AUC:
the share of positive–negative pairs in which the positive row has the higher score, counting a tie as a half. Use
NumPy or plain loops, not scikit-learn.
""")
    step = "Each positive row meets each negative row once, and earns 1, a half or 0."
    function = ask.function("pair_auc", pair_auc, step)
    function.example("a perfect ranking", actual=np.array([0, 1, 0]), score=np.array([0.2, 0.9, 0.4]))
    function.example("one pair out of order", actual=np.array([1, 0, 1, 0]), score=np.array([0.8, 0.5, 0.4, 0.1]))
    function.example("a tie", actual=np.array([1, 0, 0]), score=np.array([0.3, 0.3, 0.1]))
    function.example("a ranking that is backwards", actual=np.array([1, 0]), score=np.array([0.1, 0.7]))
    for kind, (scores, positives) in _hidden_rankings(ask.random).items():
        function.hidden(kind, **_shuffled_rows(ask.random, scores, positives))

    @function.mistake("ties_lose", TIES_LOSE)
    def ties_lose(actual: np.ndarray, score: np.ndarray) -> float:
        return pair_auc(actual, score, tie=0)

    @function.mistake("ties_win", TIES_WIN)
    def ties_win(actual: np.ndarray, score: np.ndarray) -> float:
        return pair_auc(actual, score, tie=1)

    @function.mistake("reversed", REVERSED)
    def lower_score_wins(actual: np.ndarray, score: np.ndarray) -> float:
        return pair_auc(actual, -score)

    @function.mistake("undivided", "You returned the number of pairs won. Divide it by the number of pairs.")
    def undivided(actual: np.ndarray, score: np.ndarray) -> float:
        return pair_auc(actual, score) * np.sum(actual == 1) * np.sum(actual == 0)

    ask.hints(
        "`score[actual == 1]` holds the positive rows' scores.",
        "Loop over the positives' scores, and inside that over the negatives'. Add up the wins and half the ties.",
    )
    ask.solution(
        "Separate the scores by class and compare every positive with every negative. The wins plus half the ties, "
        "over the number of pairs, is the AUC."
    )
