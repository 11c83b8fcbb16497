"""Lesson 3: any right function passes, and the hand answers are the ones worked on paper."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.self_check import self_check
from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from course_lib.explorers.choosing_splits import COSTS, ROOF_AGES
from course_lib.reference.splits import best_splits, split_scores
from tests.lessons import check_part, declaration, grade_function, key_sheet_of, sheet_of

LESSON = "03-choosing-splits"


def q(values):
    centre = sum(values) / len(values)
    return sum((value - centre) ** 2 for value in values)


def score(x, y, t):
    return q(y[x <= t].tolist()) + q(y[x > t].tolist())


def impurities_by_loops(labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    return [sum(p * (1 - p) for p in shares), -sum(p * math.log(p, 2) for p in shares), sum(sorted(shares)[:-1])]


def impurities_by_pairs(labels):
    share_of_own_class = (labels[:, None] == labels).mean(axis=1)
    return np.array([1 - share_of_own_class.mean(), -np.log2(share_of_own_class).mean(), 1 - share_of_own_class.max()])


def weighted_by_loops(x, labels, t):
    children = {}
    for value, label in zip(x, labels, strict=True):
        children.setdefault(value <= t, []).append(label)
    return sum(len(child) * impurities_by_loops(child)[0] for child in children.values()) / len(x)


def weighted_by_pairs(x, labels, t):
    together = (x <= t)[:, None] == (x <= t)
    return np.mean((together & (labels[:, None] != labels)).sum(axis=1) / together.sum(axis=1))


def first_best_at_midpoint(X, y):
    cuts = [(j, (a + b) / 2) for j, x in enumerate(X.T) for a, b in pairwise(sorted(set(x)))]
    return min(cuts, key=lambda cut: score(X[:, cut[0]], y, cut[1]), default=None)


def last_best_at_lower_value(X, y):
    best, largest = None, -1
    for j, x in enumerate(X.T):
        for t in np.unique(x)[:-1]:
            left = x <= t
            fall = left.sum() * (~left).sum() * (y[left].mean() - y[~left].mean()) ** 2
            if fall >= largest:
                best, largest = [j, t], fall
    return best


def running_by_vectors(x, y):
    order = np.argsort(x)
    running, k = np.cumsum(y[order] - y.mean())[:-1], np.arange(1, len(x))
    return (len(y) * y.var() - running**2 / k - running**2 / (len(x) - k))[np.diff(x[order]) > 0]


def running_by_loops_from_the_first_response(x, y):
    rows = sorted(zip(x, y - y[0], strict=True))
    total, squares = sum(b for _, b in rows), sum(b**2 for _, b in rows)
    left, scores = 0, []
    for k, ((value, response), (next_value, _)) in enumerate(pairwise(rows), start=1):
        left += response
        if value < next_value:
            scores.append(squares - left**2 / k - (total - left) ** 2 / (len(rows) - k))
    return scores


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn"])
@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_impurities", impurities_by_loops),
        ("write_impurities", impurities_by_pairs),
        ("write_weighted", weighted_by_loops),
        ("write_weighted", weighted_by_pairs),
        ("write_best_split", first_best_at_midpoint),
        ("write_best_split", last_best_at_lower_value),
        ("write_running", running_by_vectors),
        ("write_running", running_by_loops_from_the_first_response),
    ],
)
def test_right_functions_earn_full_credit(exercise, function, seed):
    verdict = grade_function(LESSON, exercise, function, seed)
    assert verdict.credit == 1, verdict.message


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("write_impurities", lambda labels: DecisionTreeClassifier().fit([[0]] * len(labels), labels).tree_.impurity),
        ("write_weighted", lambda x, labels, t: DecisionTreeClassifier().fit((x > t)[:, None], labels).tree_.impurity),
        ("write_best_split", lambda X, y: DecisionTreeRegressor(max_depth=1).fit(X, y).tree_.threshold),
        ("write_running", lambda x, y: DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_.impurity),
    ],
)
def test_scikit_learn_is_refused(exercise, function):
    verdict = grade_function(LESSON, exercise, function)
    assert (verdict.credit, verdict.mistakes) == (0, ("calls_scikit_learn",))


@pytest.mark.parametrize("seed", ["tests", "spring", "autumn"])
@pytest.mark.parametrize("start", [999999, 1e12, 2**63 - 1])
def test_a_large_number_is_no_stand_in_for_infinity(start, seed):
    def best_split(X, y):
        cut = first_best_at_midpoint(X, y)
        return cut if cut and score(X[:, cut[0]], y, cut[1]) < start else None

    assert grade_function(LESSON, "write_best_split", best_split, seed).credit < 1


@pytest.mark.parametrize(("error", "is_right"), [(5e-6, True), (2e-5, False), (9e-5, False)])
def test_running_scores_must_be_as_exact_as_the_question_says(error, is_right):
    verdict = grade_function(LESSON, "write_running", lambda x, y: running_by_vectors(x, y) * (1 + error))
    assert (verdict.credit == 1) is is_right


def test_raw_squares_lose_only_the_marks_for_large_responses():
    bugs = {mistake.name: mistake.gives for mistake in declaration(LESSON, "write_running").mistakes}
    verdict = grade_function(LESSON, "write_running", bugs["not_centred"])
    assert 0.5 < verdict.credit < 1
    assert "near 1e9" in verdict.message


@pytest.mark.parametrize(
    ("exercise", "name", "answer"),
    [
        ("thresholds", "thresholds_list", [5, 7.5, 10, 16]),
        ("thresholds", "thresholds_list", [19.9, 3, 7, 8]),
        ("one_cut", "one_cut_score", 22),
        ("one_cut", "one_cut_fall", 120),
        ("from_means", "from_means_b", 1080),
        ("read_library", "read_library_fall", 360),
        ("three_ways", "three_ways_entropy", 1.295),
        ("weighting", "weighting_fall", "1/9"),
        ("tie_break", "tie_break_b", "12/35"),
        ("size_of_search", "size_of_search_total", 46),
        ("new_units", "new_units_fall", 4500),
        ("new_units", "new_units_cut", "It does not move."),
    ],
)
def test_answers_worked_on_paper(exercise, name, answer):
    assert check_part(LESSON, exercise, name, answer).outcome is Outcome.RIGHT


def test_sorting_categories_by_mean_finds_the_only_best_grouping():
    for variant in sheet_of(LESSON, "own_categories")["variants"]:
        given = given_from(variant["given"])
        kinds = np.repeat(given.kinds, given.sizes)
        y = np.repeat([Fraction(mean) for mean in given.means], given.sizes)
        groups = [group for size in (1, 2, 3) for group in combinations(given.kinds, size)]
        falls = {group: q(y) - score(~np.isin(kinds, group), y, 0) for group in groups}
        winners = [[kind.lower() for kind in group] for group in groups if falls[group] == max(falls.values())]
        assert len(winners) == 2  # one grouping, named from either side
        assert variant["known"]["own_categories_low"][0][0] in winners
        assert variant["known"]["own_categories_fall"][0][0][0] == pytest.approx(float(max(falls.values())))


def test_cross_entropy_is_wanted_in_natural_logarithms():
    for number, variant in enumerate(sheet_of(LESSON, "own_cross_entropy")["variants"][:10]):
        counts = given_from(variant["given"]).left
        model = DecisionTreeClassifier(criterion="entropy").fit([[0]] * 3, [0, 1, 2], sample_weight=counts)
        bits = model.tree_.impurity[0]
        right, wrong = (
            check_part(LESSON, "own_cross_entropy", "own_cross_entropy_1", value, number)
            for value in (bits * math.log(2), bits)
        )
        assert right.outcome is Outcome.RIGHT and "in_bits" in wrong.mistakes


def first_given(exercise):
    return given_from(sheet_of(LESSON, exercise)["variants"][0]["given"])


def with_a_strict_test():
    return "one_cut", [q([2, 3]) + q([7, 12, 16]), 142 - q([2, 3]) - q([7, 12, 16])]


def with_the_worst_cut():
    x, y = np.array(first_given("own_cut").x), np.array(first_given("own_cut").y)
    t = max(x[:-1], key=lambda t: score(x, y, t))
    return "own_cut", [t, q(y) - score(x, y, t)]


def with_the_worst_test():
    given = first_given("own_features")
    scores = {f"{name} <= {t}": weighted_by_loops(x, given.claim, t) for name, x in given.X.items() for t in (1.5, 2.5)}
    return "own_features", max(scores.items(), key=lambda pair: pair[1])


@pytest.mark.parametrize("slip", [with_a_strict_test, with_the_worst_cut, with_the_worst_test])
def test_one_slip_costs_once(slip):
    exercise, answers = slip()
    first, second = self_check(key_sheet_of(LESSON, exercise), 0, list(answers))
    assert (first.outcome, second.outcome) == (Outcome.WRONG, Outcome.FOLLOWS)


def test_what_the_lesson_says_of_the_roofs():
    thresholds, scores = split_scores(ROOF_AGES, COSTS)
    age, cost = np.array(ROOF_AGES), np.array(COSTS)
    first_dip = np.argmax(np.diff(scores) > 0)
    assert (thresholds[first_dip], round(scores[first_dip], 1)) == (7.5, 220.3)
    assert (thresholds[scores.argmin()], round(scores.min(), 1)) == ((16 + 20) / 2, 164.1)
    assert max(thresholds, key=lambda t: cost[age > t].mean() - cost[age <= t].mean()) == thresholds[-1]


def test_what_the_lesson_says_of_the_cars():
    distance, age, bill = [30, 120, 20, 60, 50, 90], [4, 9, 1, 7, 2, 4], [3, 14, 2, 12, 4, 7]
    assert split_scores(age, bill)[1] == pytest.approx([94, 76, 16, 65.2])
    assert split_scores(distance, bill)[1] == pytest.approx([94, 63.25, 28, 87.25, 65.2])
    (winner,) = best_splits(np.c_[distance, age], [*bill[:-1], 13])
    assert (winner.feature, winner.threshold) == (0, 55)
    errors = [abs(np.sum(y**2) - y.sum() ** 2 / 6 - 124) for y in np.add.outer([1e6, 1e8, 1e9], bill)]
    assert errors[0] < 0.05 < errors[1] < 20 < errors[2]
