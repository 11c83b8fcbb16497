"""Questions on lesson 4: growing a tree and judging it."""

from random import Random
from statistics import fmean

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.confusion_matrices import class_rate_mistakes, class_totals
from course_lib.exercises.recurring.means import mean_mistakes
from course_lib.exercises.recurring.missing_values import direction_scores, missing_prediction_mistakes
from course_lib.exercises.recurring.small_fits import q_of
from course_lib.exercises.recurring.statements import Point, three_of, which_statements

LESSON = "04-growing-trees"
STEP = "Lesson 4 teaches this."


def _cut_scores(costs: list[int]) -> list[float]:
    """From the cut after the first row to the cut before the last."""
    return [q_of(costs[:k]) + q_of(costs[k:]) for k in range(1, len(costs))]


def _draw_machines(random: Random) -> Data | None:
    costs = random.choices(range(2, 25), k=6)
    scores = _cut_scores(costs)
    best, runner_up, _ = sorted(scores[1:-1])
    if runner_up - best < 1 or min(scores) == best:  # the rule on leaves must matter
        return None
    return {"costs": costs, "age": random.randint(9, 12)}


@exercise("Question 4", id="e04", minutes=5, draw=_draw_machines, options=True, decimals=1)
def stump_with_min_leaf(ask: Ask, costs: list[int], age: int) -> None:
    scores = _cut_scores(costs)
    allowed = scores[1:-1]
    # Each cut is known by the number of rows that it sends to True.
    best, worst = 2 + allowed.index(min(allowed)), 2 + allowed.index(max(allowed))
    forbidden = 1 + scores.index(min(scores))
    leaf = costs[best:]
    predicted, by_worst, by_forbidden = fmean(leaf), fmean(costs[worst:]), fmean(costs[forbidden:])
    ask.question(
        "A regression tree is grown on six machines, with one split. Each leaf must hold at least two machines "
        "(`min_leaf = 2`, which R calls `minbucket`)."
        + table({"Age": range(1, 7), "Repair cost": costs}, sideways=True)
        + f"Calculate the predicted repair cost for a machine aged {age}."
    )
    cost = ask.number(ask.id, predicted, STEP)
    cost.mistake(
        "min_leaf_ignored",
        by_forbidden,
        "You allowed a leaf of one row. Try only the cuts that leave two rows on each side.",
    )
    cost.mistake(
        "gives_up", fmean(costs), "You made no split. When the best cut is not allowed, take the best one that is."
    )
    cost.mistake(
        "wrong_leaf",
        fmean(costs[:best]),
        "You read the other leaf. Compare the machine's age with the threshold again.",
    )
    cost.mistake(
        "highest_score",
        by_worst,
        "You took the cut that leaves the most squared error. Take the one that leaves the least.",
    )
    cost.mistake("last_row", costs[-1], "You copied the oldest machine's cost. Use the mean of its whole leaf.")
    cost.mistake(
        "extrapolated",
        predicted * age / 6,
        "You scaled the leaf's mean up with age. A leaf predicts one number, so use its mean.",
    )
    cost.mistakes(mean_mistakes(leaf), only=["total_not_mean", "mean_over_n_minus_1"])
    cost.mistake(
        "all_six_rows", sum(leaf) / 6, "You divided the leaf's total by all six rows. Divide by the rows in that leaf."
    )
    offer_between(cost, min(costs) - 0.01, max(costs) + 0.01)
    ask.revise("The smallest leaf allowed", lesson=LESSON, section=2, practice="own_min_leaf")
    ask.hints(
        "Only three cuts leave two rows on each side.",
        "Take the one with the least $Q_L + Q_R$, and find the new machine's leaf.",
    )
    ask.solution(
        "The allowed thresholds are 2.5, 3.5 and 4.5, with scores $Q_L + Q_R$ of "
        f"{listed(round(score, 2) for score in allowed)}. The lowest is at {best + 0.5}. However old it is, the "
        f"machine goes to False, where the costs {listed(leaf)} have mean {predicted:.2f}."
    )


GRADES = ["Low", "Medium", "High"]


def _draw_matrix(random: Random) -> Data:
    matrix = [[random.randint(15, 60) if i == j else random.randint(1, 16) for j in range(3)] for i in range(3)]
    return {"matrix": matrix, "grade": random.randrange(3)}


@exercise("Question 13", id="e13", minutes=2, draw=_draw_matrix, options=True, decimals=3)
def precision_of_a_grade(ask: Ask, matrix: list[list[int]], grade: int) -> None:
    hits, actual, predicted = class_totals(matrix, grade)
    right, policies = sum(row[k] for k, row in enumerate(matrix)), sum(map(sum, matrix))
    precision, missed, mislabelled = hits / predicted, actual - hits, predicted - hits
    against_rest, spared = 1 - (missed + mislabelled) / policies, 1 - mislabelled / (policies - actual)
    columns = {f"Predicted {name}": [row[k] for row in matrix] for k, name in enumerate(GRADES)}
    ask.question(
        "A tree sorts policies into three grades of risk. This is its confusion matrix on test rows."
        + table({"": [f"Actual {name}" for name in GRADES]} | columns)
        + f"Calculate the precision for the grade {GRADES[grade]}."
    )
    rate = ask.number(ask.id, precision, STEP)
    rate.mistakes(class_rate_mistakes(matrix, grade), only=["row_total", "accuracy", "over_all_rows", "share_missed"])
    rate.mistake(
        "share_of_diagonal",
        hits / right,
        "You divided by all the right answers. Divide by the policies given this grade.",
    )
    rate.mistake(
        "one_against_rest",
        against_rest,
        "You found the accuracy of this grade against the rest. Use only the policies given this grade.",
    )
    rate.mistake(
        "other_grades_spared",
        spared,
        "You found how often the other grades avoid this label. Use only the policies given this grade.",
    )
    rate.mistake(
        "wrongly_given",
        1 - precision,
        "You found the share of these predictions that are wrong. Find the share that are right.",
    )
    offer_between(rate, 0, 1)
    ask.revise("The confusion matrix", lesson=LESSON, section=8, practice="own_confusion")
    ask.hints(
        "Precision asks whether to believe the tree when it gives this label.",
        "Divide by the number of policies given that label.",
    )
    ask.solution(
        f"The tree says {GRADES[grade]} for {predicted} policies, the total of that column, and is right for {hits} "
        f"of them: ${hits}/{predicted} = {precision:.4f}$."
    )


def _draw_missing(random: Random) -> Data | None:
    sides = random.sample([random.sample(range(1, 11), 3), random.sample(range(12, 25), 3)], 2)
    true, false, missing = sorted(sides[0]), sorted(sides[1]), sorted(random.sample(range(1, 25), 2))
    to_true, to_false = direction_scores(true, false, missing)
    return {"true": true, "false": false, "missing": missing} if abs(to_true - to_false) > 5 else None


@exercise("Question 28", id="e28", minutes=5, draw=_draw_missing, options=True, decimals=1)
def direction_for_missing_values(ask: Ask, true: list[int], false: list[int], missing: list[int]) -> None:
    to_true, to_false = direction_scores(true, false, missing)
    joined, other = (true, false) if to_true < to_false else (false, true)
    leaf, wrong_rows = joined + missing, missing_prediction_mistakes(joined, other, missing)
    predicted, by_old_size = fmean(leaf), sum(leaf) / len(joined)
    ask.question(
        f"A stump tests income. The training rows with a known income have responses {listed(true)} on the True side, "
        f"and {listed(false)} on the False side. Two more, with responses {listed(missing)}, have no income recorded. "
        "The stump learns a direction for missing values, by squared error.",
        "Calculate its prediction for a new row with no income recorded.",
    )
    value = ask.number(ask.id, predicted, STEP)
    value.mistakes(wrong_rows, only=["worse_side", "known_rows_only"])
    value.mistake(
        "other_leaf",
        fmean(other),
        "You read the leaf that the missing rows did not join. Send the new row the way that they went.",
    )
    value.mistakes(wrong_rows, only=["missing_rows_only"])
    value.mistake(
        "root_mean",
        fmean(true + false + missing),
        "You averaged all the rows. Send the new row on to a leaf, and average the rows there.",
    )
    value.mistakes(mean_mistakes(leaf), only=["median"])
    value.mistake(
        "old_size", by_old_size, "You divided the leaf's new total by its old size. Count the missing rows too."
    )
    value.mistake(
        "means_averaged",
        (fmean(joined) + fmean(missing)) / 2,
        "You averaged the known rows' mean and the missing rows' mean. Average all the rows of the leaf.",
    )
    offer_between(value, min(leaf + other), max(leaf + other))
    ask.revise("Missing values", lesson=LESSON, section=7, practice="own_missing")
    ask.hints(
        "Score the cut twice, with the missing rows on each side in turn.",
        "The missing rows count towards the mean of the leaf that they join.",
    )
    ask.solution(
        f"With the missing rows on the True side, $Q_L + Q_R = {to_true:.2f}$. On the False side it is "
        f"{to_false:.2f}. The lower score wins, so the new row reaches the leaf that holds {listed(leaf)}, whose mean "
        f"is {num(predicted)}."
    )


POINTS = [
    Point(
        "greed",
        "what greed guarantees",
        true="Taking the best cut at each node can miss the best-fitting tree of that depth.",
        false="Taking the best cut at each node yields the best-fitting tree of that depth.",
        why="Greed does not look ahead. With XOR and a decoy feature, it walks past a perfect tree of depth 2.",
    ),
    Point(
        "extrapolation",
        "extrapolation",
        true="Beyond a feature's largest training value, raising it further leaves the prediction fixed.",
        false="Beyond a feature's largest training value, the prediction follows the trend of the last leaves.",
        why="Every threshold lies between training values, so all such values reach the same leaf.",
    ),
    Point(
        "transforms",
        "taking logarithms",
        true="Taking logarithms of a positive response can change which training rows share a leaf.",
        false="Taking logarithms of a positive feature can change which training rows share a leaf.",
        why="A feature matters only through its order, which logarithms keep. The response matters through "
        "its distances, which they change.",
    ),
    Point(
        "min_leaf",
        "the smallest leaf allowed",
        true="A node whose best cut breaks `min_leaf` is split at the best allowed cut, if there is one.",
        false="A node whose best cut breaks `min_leaf` becomes a leaf, even if another cut is allowed.",
        why="The rule crosses out cuts. It stops a node only when it crosses out all of them.",
    ),
    Point(
        "no_gain",
        "cuts that gain nothing",
        true="A cut that gains nothing can be followed by cuts that gain a great deal.",
        false="A cut that gains nothing shows that the cuts below it will gain nothing.",
        why="In XOR the first cut gains nothing, and the next level makes every leaf pure.",
    ),
    Point(
        "minbucket",
        "minbucket",
        true="With `minbucket = 5` in R's `rpart`, a node of 9 rows is never split.",
        false="With `minbucket = 5` in R's `rpart`, a node of 9 rows can still be split.",
        why="`minbucket` is `min_leaf`, the fewest rows in a leaf. Two children of at least 5 rows need 10 rows.",
    ),
]


@exercise("Question 19", id="e19", minutes=2, draw=three_of(POINTS), options=True)
def statements_about_growing(ask: Ask, statements: list[str]) -> None:
    about = "growing a regression tree by recursive binary splitting"
    hint = "Recall what a cut is scored on, and what a leaf's prediction is made from."
    ask.revise("Greedy growth and its limits", lesson=LESSON, section=4, practice="own_grow")
    which_statements(ask, statements, POINTS, about, STEP, hint)
