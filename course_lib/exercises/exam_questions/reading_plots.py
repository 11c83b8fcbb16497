"""Questions that read a plot: of a pruning sequence, of errors, of importances, or a ROC curve."""

from functools import cache
from itertools import pairwise
from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between
from course_lib.exercises.recurring.pruning_tables import draw_pruning_table, one_standard_error_mistakes
from course_lib.exercises.recurring.small_fits import small_tree
from course_lib.figures import exam_questions as figures
from course_lib.reference.boosting import boost, stage_errors
from course_lib.reference.cross_validation import lowest_error_choice, mean_squared_error, one_standard_error_choice
from course_lib.reference.forests import impurity_falls
from course_lib.reference.growing import grow, predict

# Fits are slow, so each plot has a few, and a draw varies their units and their labels.
DATA_SETS = 24
DEPTHS, ROUNDS = range(1, 7), 10
RATES = [0.02, 0.05, 0.1, 0.25, 0.6]
FACTORS = ["Age", "Car value", "Mileage", "Engine size", "Years insured"]


def simulated(number: int, rows: int, features: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """A wave in each feature, each smaller than the one before, and noise."""
    random = Random(number)
    X = np.array([[random.random() for _ in range(features)] for _ in range(rows)])
    return X, np.sin(8 * X) @ 0.85 ** np.arange(features) + [random.gauss(0, 0.5) for _ in range(rows)]


def _draw_readable_table(random: Random) -> Data | None:
    table = draw_pruning_table(random)
    lowest = lowest_error_choice(table["nsplit"], table["xerror"])
    bar = table["xerror"][lowest] + table["xstd"][lowest]
    return table if all(abs(error - bar) >= 0.015 for error in table["xerror"]) else None


@exercise("Read a pruning plot", minutes=3, draw=_draw_readable_table, options=True, decimals=0)
def pruning_plot(ask: Ask, nsplit: list[int], rel_error: list[float], xerror: list[float], xstd: list[float]) -> None:
    lowest, chosen = lowest_error_choice(nsplit, xerror), one_standard_error_choice(nsplit, xerror, xstd)
    ask.question(
        "The figure shows the errors of the subtrees that cost-complexity pruning gives for a regression tree.",
        "Determine the number of leaves (terminal nodes) of the subtree that the one-standard-error rule chooses.",
    )
    ask.figure(figures.pruning_plot, nsplit=nsplit, rel_error=rel_error, xerror=xerror, xstd=xstd)
    leaves = ask.number(ask.id, nsplit[chosen] + 1, "Lesson 5 teaches this.")
    leaves.mistakes(one_standard_error_mistakes(nsplit, rel_error, xerror, xstd))
    offer_between(leaves, 0, nsplit[-1] + 2)
    ask.revise("The one-standard-error rule", lesson="05-pruning", section=6, practice="own_one_se")
    ask.hints("Draw a level line through the top of the ringed point's error bar.", "The axis counts splits.")
    ask.solution(
        f"The lowest cross-validated error is at {nsplit[lowest]} splits. The top of its error bar is at about "
        f"{xerror[lowest] + xstd[lowest]:.2f}. The first cross-validated point below that level has {nsplit[chosen]} "
        f"splits. A tree has one more leaf than it has splits, which makes {leaves.value}."
    )


@cache
def _errors_by_depth(number: int) -> np.ndarray:
    """On the first 40 rows, which grow the tree, and on the other 80."""
    X, y = simulated(number, 120)
    guesses = [predict(small_tree(X[:40].tolist(), y[:40].tolist(), depth), X) for depth in DEPTHS]
    return np.array([[mean_squared_error(y[rows], each[rows]) for each in guesses] for rows in np.s_[:40, 40:]])


def _draw_curves(random: Random) -> Data | None:
    number, unit = random.randrange(DATA_SETS), random.randrange(100, 300) / 10
    training, validation = (_errors_by_depth(number) * unit**2).round().astype(int).tolist()
    best = validation.index(min(validation))
    if not 0 < best < len(DEPTHS) - 1 or validation.count(min(validation)) > 1 or validation[0] <= training[0]:
        return None
    return {"data_set": number, "unit": unit, "training": training, "validation": validation}


@exercise("Read a validation curve", minutes=2, draw=_draw_curves, options=True, decimals=0)
def validation_curve(ask: Ask, training: list[int], validation: list[int]) -> None:
    best = validation.index(min(validation))
    gaps = [new - seen for seen, new in zip(training, validation, strict=True)]
    ask.question(
        "Regression trees of six depths are fitted to the same training rows. An analyst chooses the depth that is "
        "expected to predict new rows best.",
        "At that depth, calculate by how much the training error understates the validation error.",
    )
    ask.figure(figures.validation_curve, training=training, validation=validation)
    gap = ask.number(ask.id, gaps[best], "Lesson 5 teaches this.")
    choose, subtract = (
        "Take the depth with the lowest validation error.",
        "Subtract the two errors at the chosen depth.",
    )
    gap.mistake("deepest", gaps[-1], f"You took the depth with the lowest training error. {choose}")
    gap.mistake("shallowest", gaps[0], f"You took the smallest depth. {choose}")
    gap.mistake("one_too_shallow", gaps[best - 1] if best > 1 else None, f"You stopped one depth early. {choose}")
    gap.mistake("one_too_deep", gaps[best + 1] if best + 2 < len(gaps) else None, f"You went one too deep. {choose}")
    gap.mistake("validation_error", validation[best], f"You gave the validation error itself. {subtract}")
    gap.mistake("training_error", training[best], f"You gave the training error itself. {subtract}")
    gap.mistake("both_lowest", validation[best] - training[-1], f"You used each curve's lowest point. {subtract}")
    gap.mistake("rise", validation[-1] - validation[best], f"You found the rise in validation error. {subtract}")
    gap.mistake("lowest_training", training[-1], f"You gave the lowest training error. {subtract}")
    offer_between(gap, 0, max(validation))
    ask.revise("Training error against test error", lesson="05-pruning", section=1, practice="own_folds")
    ask.hints("Only rows that the tree has not seen can choose its depth.", "Read both curves at the same depth.")
    ask.solution(
        f"The validation error is lowest at depth {best + 1}, where it is {validation[best]}. The training error "
        f"there is {training[best]}. The difference is {gap.value}."
    )


@cache
def _errors_by_rate(number: int) -> np.ndarray:
    X, y = simulated(number, 30)
    return np.array([stage_errors(boost(X, y, ROUNDS, rate), X, y) for rate in RATES])


def _draw_rates(random: Random) -> Data:
    number, unit = random.randrange(DATA_SETS // 4), random.randint(10, 30)
    curves = random.sample((_errors_by_rate(number) * unit**2).round(1).tolist(), len(RATES))
    return {"data_set": number, "unit": unit, "curves": curves, "rate": random.choice(RATES)}


@exercise("Match a curve to its shrinkage", minutes=2, draw=_draw_rates, options=True, decimals=0)
def shrinkage_curves(ask: Ask, curves: list[list[float]], rate: float) -> None:
    slowest_first = sorted(range(1, len(curves) + 1), key=lambda number: -curves[number - 1][1])
    place = RATES.index(rate)
    ask.question(
        "Five boosted models are fitted to the same rows, with trees of $d = 1$ split. Each starts at the mean. They "
        f"differ only in their shrinkage $\\lambda$ (the learning rate), which takes the values {listed(RATES)}.",
        f"Determine the number of the curve for $\\lambda = {rate}$.",
    )
    ask.figure(figures.numbered_curves, curves=curves)
    curve = ask.number(ask.id, slowest_first[place], "Lesson 7 teaches this.")
    for distance in range(1, len(RATES)):
        for name, size, other in (("faster", "larger", place + distance), ("slower", "smaller", place - distance)):
            curve.mistake(
                f"{name}_by_{distance}",
                slowest_first[other] if 0 <= other < len(RATES) else None,
                f"You chose the curve of a {size} rate. Put the curves in order of how fast they fall at first.",
            )
    ask.revise("The learning rate", lesson="07-boosting", section=2, practice="own_fall")
    ask.hints("All five models have the same first tree.", "A larger rate adds more of that tree.")
    ask.solution(
        "A larger rate takes a longer step, so its training error falls faster at first. From the slowest to the "
        f"fastest, the curves are {listed(slowest_first)}. So $\\lambda = {rate}$ belongs to curve {curve.value}."
    )


@cache
def _importances(number: int) -> list[int]:
    X, y = simulated(number, 80, len(FACTORS))
    falls = impurity_falls(grow(X, y, min_leaf=4), X, y)
    return sorted((100 * falls / falls.max()).round().astype(int).tolist(), reverse=True)


def _draw_importances(random: Random) -> Data | None:
    number = random.randrange(DATA_SETS)
    if not all(importances := _importances(number)):
        return None
    features = random.sample(FACTORS, len(FACTORS))
    return {"data_set": number, "features": features, "importances": importances, "asked": random.randint(1, 3)}


@exercise("Read an importance plot", minutes=2, draw=_draw_importances, options=True, decimals=3)
def importance_plot(ask: Ask, features: list[str], importances: list[int], asked: int) -> None:
    own, total = importances[asked], sum(importances)
    ask.question(
        "A feature's importance in a regression tree is the total fall in the residual sum of squares (RSS) over the "
        "splits on that feature. The figure shows all five features.",
        f"Calculate the share of the tree's whole fall in RSS that is due to the feature {features[asked]}.",
    )
    ask.figure(figures.importance_bars, features=features, importances=importances)
    share = ask.number(ask.id, own / total, "Lesson 6 teaches this.")
    divide = "Divide this feature's bar by the total of all five bars."
    for name, value, did in [
        ("reads_bar", own / 100, "read the bar as a percentage of the whole"),
        ("over_the_others", own / (total - own), "left this feature out of the total"),
        ("largest_left_out", own / (total - 100), "left the largest bar out of the total"),
        ("over_500", own / (100 * len(features)), "divided by 100 for each feature"),
        ("equal_shares", 1 / len(features), "gave every feature an equal share"),
        ("bar_above", importances[asked - 1] / total, "read the bar above this feature's"),
        ("bar_below", importances[asked + 1] / total, "read the bar below this feature's"),
        ("hundred_added", own / (total + 100), "counted the largest bar twice"),
        ("squared", own**2 / sum(each**2 for each in importances), "squared the bars, which are falls in RSS already"),
    ]:
        share.mistake(name, value, f"You {did}. {divide}")
    offer_between(share, 0.0005, 0.5)  # another feature's bar is longer
    ask.revise("Impurity importance", lesson="06-forests", section=6, practice="own_importance")
    ask.hints("The bars do not add to 100.", "Scaling every bar by one number leaves their shares as they were.")
    ask.solution(f"The five bars add to {total}. So the share is ${own}/{total} = {share.value:.4f}$.")


def _draw_roc(random: Random) -> Data | None:
    """Four leaves, in order of their share of frauds, as on a tree's training rows. The rates are in tenths."""
    fraud, honest = (np.diff([0, *sorted(random.sample(range(1, 10), 3)), 10]).tolist() for _ in range(2))
    leaves = sorted(zip(fraud, honest, strict=True), key=lambda leaf: leaf[1] / leaf[0])
    if any(a * d == b * c for (a, b), (c, d) in pairwise(leaves)):
        return None
    true_rates, false_rates = (np.cumsum([(0, 0), *leaves], axis=0).T / 10).tolist()
    sizes = {"frauds": random.randrange(40, 200, 10), "honest": random.randrange(220, 700, 20)}
    return {"false_rates": false_rates, "true_rates": true_rates, "marked": random.randint(1, 3), **sizes}


@exercise("Read a ROC curve", minutes=3, draw=_draw_roc, options=True, decimals=3)
def roc_plot(
    ask: Ask, false_rates: list[float], true_rates: list[float], marked: int, frauds: int, honest: int
) -> None:
    tpr, fpr, claims = true_rates[marked], false_rates[marked], frauds + honest
    caught, accused = tpr * frauds, fpr * honest
    ask.question(
        f"A tree scores {claims} claims, of which {frauds} are fraudulent. Fraud is the positive class. The figure "
        "shows the tree's ROC curve on these claims. The insurer flags claims with the cut-off that gives the point P.",
        "Calculate the share of the flagged claims that are fraudulent (the precision).",
    )
    ask.figure(figures.roc_points, false_rates=false_rates, true_rates=true_rates, marked=marked)
    precision = ask.number(ask.id, caught / (caught + accused), "Lesson 8 teaches this.")
    count = "Count the flagged claims of each class, and divide the fraudulent ones by their total."
    for name, value, did in [
        ("true_rate", tpr, "gave the true positive rate"),
        ("rates_as_counts", tpr / (tpr + fpr), "used the two rates as if the classes were of equal size"),
        ("axes_swapped", fpr * frauds / (fpr * frauds + tpr * honest), "exchanged the two axes"),
        ("accuracy", (caught + honest - accused) / claims, "found the accuracy"),
        ("honest_share", accused / (caught + accused), "found the share of flagged claims that are honest"),
        ("specificity", 1 - fpr, "gave the share of honest claims that are not flagged"),
        ("over_all_claims", caught / claims, "divided by all the claims"),
        ("all_as_honest", caught / (caught + fpr * claims), "applied the false positive rate to all the claims"),
        ("base_rate", frauds / claims, "gave the share of all claims that are fraudulent"),
    ]:
        precision.mistake(name, value, f"You {did}. {count}")
    offer_between(precision, 0, 1)
    ask.revise("A point on the ROC curve", lesson="08-insurance-capstone", section=6, practice="own_roc")
    ask.hints("Each rate is a share of one class.", "Turn both rates into numbers of claims.")
    ask.solution(
        f"At P the true positive rate is {tpr}, so {num(caught)} of the {frauds} frauds are flagged. The false "
        f"positive rate is {fpr}, so {num(accused)} of the {honest} honest claims are flagged. The precision is "
        f"${num(caught)}/{num(caught + accused)} = {precision.value:.4f}$."
    )
