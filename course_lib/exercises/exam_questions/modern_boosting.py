"""Questions on lesson 11: boosting for classes."""

from random import Random

import numpy as np

from course_lib.answers import Label
from course_lib.exercises.authoring import Ask, Data, exercise, num, table
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.figures.modern_boosting import calibration_plot
from course_lib.reference.modern_boosting import gain, log_odds, probability

LESSON = "11-modern-boosting"
POINTS = [
    Point(
        "scale",
        "what the trees of a classifier add up to",
        true="With log loss, the trees' leaf values are added on the scale of the log-odds.",
        false="With log loss, the trees' leaf values are added on the scale of the probability.",
        why="A sum of leaves can be any number. So it is treated as log-odds, and is converted at the end.",
    ),
    Point(
        "lambda",
        "the penalty on leaf values",
        true="XGBoost's penalty λ shrinks a leaf by a larger share when its total curvature (hessian) is small.",
        false="XGBoost's penalty λ shrinks every leaf by the same share, whatever its total curvature (hessian).",
        why="The penalty multiplies a leaf value by H / (H + λ), which is close to 1 when H is large.",
    ),
    Point(
        "weights",
        "class weights",
        true="A large weight on a rare class makes the predicted probabilities of that class too high.",
        false="A large weight on a rare class makes the predicted probabilities of that class well calibrated.",
        why="The weight multiplies the fitted odds, so the model predicts the rare class more often than it occurs.",
    ),
    Point(
        "stopping",
        "which rows may choose a setting",
        true="If the test rows choose the number of trees, the test loss tends to be too low.",
        false="If the test rows choose only the number of trees, the test loss is still an unbiased estimate.",
        why="The number of trees is a setting. Rows that choose a setting favour the one that was lucky on them.",
    ),
    Point(
        "adaboost",
        "AdaBoost's weights",
        true="After a round of AdaBoost, the rows that it misclassified hold half of the total weight.",
        false="After a round of AdaBoost, the rows that it misclassified hold less weight than before.",
        why="Their weight is multiplied by (1 - error) / error, which makes it equal to that of the other rows.",
    ),
    Point(
        "bins",
        "histograms",
        true="A histogram booster scores only the cuts that lie between its bins.",
        false="A histogram booster always finds the same cut as a search of every threshold.",
        why="It keeps only each bin's totals, so it cannot cut inside a bin, even if the best threshold is there.",
    ),
]
# For each verdict: the shift and slope that turn predicted log-odds into real ones, and how its plot looks.
FAULTS = {
    "The predictions are well calibrated.": ("calibrated", 0.0, 1.0, "every point is close to the diagonal"),
    "The predictions are all too high.": ("too_high", -1.0, 1.0, "every point is well below the diagonal"),
    "The predictions are all too low.": ("too_low", 1.0, 1.0, "every point is well above the diagonal"),
    "The predictions are too far from 0.5.": (
        "too_extreme",
        0.0,
        0.4,
        "the points are above the diagonal on the left and below it on the right",
    ),
    "The predictions are too close to 0.5.": (
        "too_cautious",
        0.0,
        2.4,
        "the points are below the diagonal on the left and above it on the right",
    ),
}
GROUP_SIZE = 4000


@exercise("Which is true of boosted classifiers?", minutes=2, draw=three_of(POINTS), options=True)
def exam_classifier_statements(ask: Ask, statements: list[str]) -> None:
    step = "For each statement, recall the formula or the step of the method that it describes."
    hint = "A leaf value is -G / (H + λ), and it is added to a score."
    which_statements(ask, statements, POINTS, "boosting for two classes", step, hint)
    ask.revise("Boosting for classes", lesson=LESSON, section=3, practice="own_newton")


def _draw_split(random: Random) -> Data | None:
    G = random.sample([random.randint(-20, -4), random.randint(4, 20)], 2)
    H, lam, gamma = random.sample(range(4, 15), 2), random.randint(2, 5), random.randint(1, 4)
    return {"G": G, "H": H, "lam": lam, "gamma": gamma} if abs(sum(G)) > 3 and gain(G, H, lam) > 2.2 * gamma else None


@exercise("The gain of a penalised split", minutes=4, draw=_draw_split, options=True)
def exam_penalised_gain(ask: Ask, G: list[int], H: list[int], lam: int, gamma: int) -> None:
    g, h = np.array(G), np.array(H)
    terms, node, net = g**2 / (h + lam), sum(G) ** 2 / (sum(H) + lam), gain(G, H, lam, gamma)
    ask.question(
        "A boosted tree minimises the second-order approximation of the loss, plus λ/2 times the sum of its squared "
        f"leaf values, plus γ times its number of leaves. Here λ = {lam} and γ = {gamma}. A split would make two "
        "leaves, with these totals of the gradients (G) and of the second derivatives (H)."
        + table({"leaf": ["left", "right"], "G": G, "H": H})
        + "Calculate the gain: the amount by which the split lowers that objective."
    )
    answer = ask.number(ask.id, net, "Work out G² / (H + λ) for each leaf and for the unsplit node.")
    wrong_gains = [
        ("no_half", 2 * (net + gamma) - gamma, "You left out the factor 1/2. Halve before you subtract γ."),
        ("no_gamma", net + gamma, "You did not subtract γ. Subtract it once, for the extra leaf."),
        ("node_left_out", net + node / 2, "You left out the unsplit node. Subtract its term."),
        ("no_lambda", gain(G, H, 0, gamma), "You left out λ. Add it to each H."),
        ("gamma_added", net + 2 * gamma, "You added γ. It is a price, so subtract it."),
        ("gamma_twice", net - gamma, "You subtracted γ for both leaves. The split adds only one leaf."),
        ("lambda_doubled", gain(G, H, 2 * lam, gamma), "You added 2λ to each H. Add λ."),
        ("lambda_as_price", net - lam, "You subtracted λ as well as γ. Use λ only beside each H."),
        ("leaves_averaged", (terms.mean() - node) / 2 - gamma, "You averaged the two leaves' terms. Add them."),
        ("node_not_halved", net - node / 2, "You did not halve the unsplit node's term. Halve all three terms."),
    ]
    for name, value, message in wrong_gains:
        answer.mistake(name, value if value > 0.1 else None, message)  # a lone negative option would stand out
    ask.hints("The unsplit node's G and H are the sums of the leaves'.", "The gain is (left + right - node) / 2 - γ.")
    ask.solution(
        f"G² / (H + λ) is {num(terms[0])} on the left and {num(terms[1])} on the right. The unsplit node has "
        f"G = {sum(G)} and H = {sum(H)}, so its term is {num(node)}. The gain is (left + right - node) / 2 - {gamma} = "
        f"{net:.2f}."
    )
    ask.revise("XGBoost's gain", lesson=LESSON, section=4, practice="own_gain")


def _draw_leaf(random: Random) -> Data | None:
    rows, p = random.randrange(20, 90, 10), random.choice([0.1, 0.15, 0.2, 0.25, 0.3, 0.6, 0.7, 0.75, 0.8])
    ones = random.randint(1, rows - 1)
    if not 0.5 < abs(ones - rows * p) / (rows * p * (1 - p)) < 2:
        return None
    return {"rows": rows, "ones": ones, "p": p, "rate": random.choice([0.2, 0.3, 0.4, 0.5])}


@exercise("A probability after one Newton step", minutes=4, draw=_draw_leaf, options=True, decimals=3)
def exam_newton_probability(ask: Ask, rows: int, ones: int, p: float, rate: float) -> None:
    G, H, score = rows * p - ones, rows * p * (1 - p), float(log_odds(p))
    step = -rate * G / H
    ask.question(
        f"A classifier is boosted for log loss, with learning rate (shrinkage) {rate} and no penalties. A leaf of the "
        f"next tree holds {rows} rows, and {ones} of them have y = 1. Every row in it now has predicted probability "
        f"{p}. The leaf's value is one Newton step. Calculate these rows' predicted probability after the round."
    )
    after = float(probability(score + step))
    answer = ask.number(ask.id, after, "Add rate × (-G / H) to the log-odds, and convert back to a probability.")
    wrong_scores = [
        ("mean_residual", score - rate * G / rows, "You used the mean residual as the leaf value. Divide by H."),
        ("no_shrinkage", score - G / H, "You added the whole leaf value. Multiply it by the learning rate."),
        ("wrong_way", score - step, "You stepped in the direction of the gradient. The leaf value is -G / H."),
        ("shrunk_twice", score + rate * step, "You multiplied by the learning rate twice. Use it once."),
        ("score_left_out", step, "You converted the step alone. Add it to the old log-odds first."),
        ("score_shrunk", rate * score + step, "You shrank the old log-odds too. Shrink only the leaf value."),
        ("probability_as_score", p + step, "You used the old probability as a score. Turn it into log-odds first."),
        ("log_of_p", np.log(p) + step, "You used ln(p) as the old score. Use ln(p / (1 - p))."),
        ("curvature_is_p", score - rate * G / (rows * p), "You used p as each curvature. Use p(1 - p)."),
    ]
    for name, value, message in wrong_scores:
        answer.mistake(name, float(probability(value)), message)
    answer.mistake("other_class", 1 - after, "You found the probability of y = 0. Check the sign in the exponent.")
    message = "You added the step to the probability. Add it to the log-odds."
    answer.mistake("adds_to_probability", p + step if 0 < p + step < 1 else None, message)
    ask.hints("G is the sum of p - y, and H is the sum of p(1 - p).", "The step is added to ln(p / (1 - p)).")
    ask.solution(
        f"G = {rows} × {p} - {ones} = {num(G)}, and H = {rows} × {p} × {num(1 - p)} = {num(H)}. The leaf value is "
        f"-G / H = {num(-G / H)}. The log-odds move from {num(score)} to {num(score + step)}. The new probability is "
        f"1 / (1 + exp(-log-odds)) = {after:.3f}."
    )
    ask.revise("The Newton step", lesson=LESSON, section=3, practice="own_newton")


def _draw_calibration(random: Random) -> Data:
    """Outcomes are simulated for a model with one of the faults."""
    _, shift, slope, _ = random.choice(list(FAULTS.values()))
    predicted = [(centre + random.randint(-3, 3)) / 100 for centre in (18, 32, 50, 68, 82)]
    real = probability(shift + slope * log_odds(predicted))
    ones = np.random.RandomState(random.getrandbits(32)).binomial(GROUP_SIZE, real)
    return {"predicted": predicted, "observed": (ones / GROUP_SIZE).tolist()}


@exercise("Read a calibration plot", minutes=2, draw=_draw_calibration, options=True)
def exam_calibration_plot(ask: Ask, predicted: list[float], observed: list[float]) -> None:
    def misfit(verdict: str) -> float:
        _, shift, slope, _ = FAULTS[verdict]
        return float(np.sum((probability(shift + slope * log_odds(predicted)) - observed) ** 2))

    right = min(FAULTS, key=misfit)
    ask.question(
        f"A classifier's simulated test rows are sorted by predicted probability into five groups of {GROUP_SIZE:,}. "
        "The plot shows each group's observed share of ones against its mean predicted probability. Determine which "
        "statement describes the model best."
    )
    ask.figure(calibration_plot, predicted=predicted, observed=observed)
    answer = ask.answer(ask.id, Label(), right, "At each point, compare the observed share with the prediction.")
    for verdict, (name, _, _, looks) in FAULTS.items():
        message = f"You chose the case in which {looks}. Compare the points at both ends with the diagonal again."
        answer.mistake(name, None if verdict == right else verdict, message)
    ask.hints("Below the diagonal, the observed share is less than the prediction.", "Look at both ends of the curve.")
    ask.solution(
        f"The lowest group is predicted {predicted[0]} and observes {observed[0]:.2f}. The highest is predicted "
        f"{predicted[-1]} and observes {observed[-1]:.2f}. In the plot, {FAULTS[right][3]}. {right}"
    )
    ask.revise("Calibration", lesson=LESSON, section=6, practice="own_weight")
