"""Lesson 3: any right function passes, and the hand answers are the ones worked on paper."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from course_lib.checking.sheet import given_from
from course_lib.checking.verdict import Outcome
from tests.lessons import check_part, declaration, grade_function, sheet_of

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
