"""Choosing the smallest tree that is nearly as good as the best."""

from functools import cache
from itertools import combinations_with_replacement
from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice, standard_error
from course_lib.reference.impurity import sum_of_squares


@cache
def _pleasant_deviations() -> list[tuple[tuple[int, ...], int]]:
    """Sets of four deviations from a mean whose standard error is a whole number, each with that number."""
    triples = combinations_with_replacement(range(-21, 22), 3)
    sets = [(*triple, -sum(triple)) for triple in triples if triple[-1] <= -sum(triple) <= 21]
    with_errors = zip(sets, standard_error(sets).tolist(), strict=True)
    return [(each, round(error)) for each, error in with_errors if error >= 2 and abs(error - round(error)) < 1e-9]


def _draw_one_se(random: Random) -> Data:
    deviations, spread = random.choice(_pleasant_deviations())
    lowest = random.randint(40, 80)
    within = sorted((random.randint(1, spread - 1) for _ in range(random.randint(1, 2))), reverse=True)
    gaps = [random.randint(25, 45), random.randint(spread + 1, 2 * spread - 1), *within, 0]
    gaps += sorted(random.randint(1, spread + 2) for _ in range(6 - len(gaps)))
    return {
        "leaves": [1, *sorted(random.sample(range(2, 14), 5))],
        "cv_errors": [lowest + gap for gap in gaps],
        "fold_errors": [lowest + deviation for deviation in random.sample(deviations, 4)],
    }


@exercise("The one-standard-error rule", minutes=5, draw=_draw_one_se)
def own_one_se(ask: Ask, leaves: list[int], cv_errors: list[int], fold_errors: list[int]) -> None:
    lowest, best = min(cv_errors), leaves[lowest_error_choice(leaves, cv_errors)]
    squares, se = sum_of_squares(fold_errors), float(standard_error(fold_errors))
    s, population_se = 2 * se, np.std(fold_errors) / 2  # 2 is the root of the four folds
    chosen = leaves[one_standard_error_choice(leaves, cv_errors, [se] * len(leaves))]
    within_s = leaves[one_standard_error_choice(leaves, cv_errors, [s] * len(leaves))]
    ask.question(
        "Four-fold cross-validation gave these errors."
        + table({"Leaves": leaves, "CV error": cv_errors}, sideways=True)
        + f"For the tree with {best} leaves, the four folds' errors were {listed(fold_errors)}. Set "
        "`own_one_se_error` to the standard error of their mean (from the sample standard deviation), and "
        "`own_one_se_leaves` to the number of leaves of the tree that the one-standard-error rule chooses."
    )
    error = ask.number("own_one_se_error", se, "Find s with K - 1 under the root, then divide by root K.")
    error.mistake("standard_deviation", s, "That is s, the spread of single folds. Their mean is steadier than that.")
    error.mistake(
        "population_deviation", population_se, "That divides the squares by K. A sample standard deviation uses K - 1."
    )
    error.mistake("divides_by_k", s / 4, "That divides s by K, not by its square root.")
    error.mistake("no_root", se**2, "That is the variance of the mean. Take its square root.")

    size = ask.count("own_one_se_leaves", chosen, "Draw the bar, then go through the trees from the smallest.")
    size.mistake(
        "lowest_error", best, "That tree has the lowest error. The rule accepts a little more for fewer leaves."
    )
    size.mistake(
        "bar_too_high", within_s, "That tree passes if the bar is s above the lowest error. Use the standard error."
    )
    ask.hints(
        "Square the four deviations from the mean, add, divide by 3 and take the root. That is s.",
        "The standard error is s / √K. Add it to the lowest CV error, and take the smallest tree not over that bar.",
    )
    ask.solution(
        f"The folds' errors differ from their mean of {lowest} by {listed(each - lowest for each in fold_errors)}. "
        f"The squares add to {num(squares)}, so s = √({num(squares)} / 3) = {num(s)}, and the standard error "
        f"is {num(s)} / √4 = {final(se)}.",
        f"The bar is {lowest} + {num(se)} = {num(lowest + se)}. "
        f"The smallest tree at or under it has {final(chosen)} leaves.",
    )


def one_se_leaves(leaves: np.ndarray, errors: np.ndarray) -> int:
    return leaves[one_standard_error_choice(leaves, errors.mean(axis=1), standard_error(errors))]


def _draw_trees(random: Random, gaps: list[float], folds: int = 5, shuffle: bool = False) -> Data:
    """`gaps` is each tree's CV error above the lowest, in standard errors of the lowest, smallest tree first."""
    leaves = np.array(sorted(random.sample(range(1, 30), len(gaps))))
    noise = np.array([[random.gauss(0, 1) for _ in range(folds)] for _ in gaps])
    noise = (noise - noise.mean(axis=1, keepdims=True)) / standard_error(noise)[:, None]
    spreads = np.where(np.array(gaps) == 0, 1, 2.5)
    errors = (random.randint(40, 70) + random.uniform(1, 3) * (np.c_[gaps] + np.c_[spreads] * noise)).round(3)
    order = random.sample(range(len(gaps)), len(gaps)) if shuffle else list(range(len(gaps)))
    return {"leaves": leaves[order], "errors": errors[order]}


def fewest_within(leaves: np.ndarray, errors: np.ndarray, margin: float | np.ndarray) -> int:
    means = errors.mean(axis=1)
    return leaves[means <= means.min() + margin].min()


def lowest_row(errors: np.ndarray) -> np.ndarray:
    return errors[errors.mean(axis=1).argmin()]


@exercise("Apply the one-standard-error rule", minutes=10)
def write_one_se(ask: Ask) -> None:
    ask.question(
        "Write `one_se_leaves(leaves, errors)`. Both are NumPy arrays. Candidate tree `i` has `leaves[i]` leaves, and "
        "the row `errors[i]` holds its errors on the $K$ folds. The candidates come in any order, and just one has "
        "the lowest CV error. Return the number of leaves of the tree that the one-standard-error rule chooses. The "
        "standard error is the sample standard deviation of the $K$ errors, divided by $\\sqrt{K}$."
    )
    step = "Print the CV errors and the bar, and choose by eye."
    function = ask.function("one_se_leaves", one_se_leaves, step, Value("a number of leaves"))
    errors = np.array([[30, 34], [21.8, 21.8], [18, 22]])
    function.example("a smaller tree under the bar", leaves=np.array([1, 3, 6]), errors=errors)
    errors = np.array([[9, 13, 17, 11], [9, 13, 9, 13], [12, 15, 14, 15]])
    function.example("no smaller tree under the bar", leaves=np.array([2, 4, 9]), errors=errors)
    errors = np.array([[7, 9, 11], [5, 8, 11], [8, 9, 10], [19, 20, 24]])
    function.example("the largest tree first", leaves=np.array([8, 5, 2, 1]), errors=errors)
    for _ in range(3):
        function.hidden("several trees under the bar", **_draw_trees(ask.random, [6, 1.3, 0.7, 0.3, 0, 0.5]))
        function.hidden("only the best tree under the bar", **_draw_trees(ask.random, [5, 1.2, 0, 1.5]))
        function.hidden("a tree just under the bar", **_draw_trees(ask.random, [4, 0.95, 0, 2], folds=3))
        function.hidden("an error curve with a bump", **_draw_trees(ask.random, [7, 0.6, 1.8, 0, 0.4], folds=10))
        shuffled = _draw_trees(ask.random, [8, 3, 0.8, 0.5, 0.2, 0, 0.6], shuffle=True)
        function.hidden("trees in no particular order", **shuffled)

    @function.mistake(
        "lowest_error", "That is the tree with the lowest CV error. Look for a smaller one under the bar."
    )
    def by_lowest_error(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, 0)

    @function.mistake(
        "standard_deviation", "That sets the bar with s. Divide it by the square root of the number of folds."
    )
    def by_standard_deviation(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, lowest_row(errors).std(ddof=1))

    @function.mistake("population_deviation", "`np.std` divides by K unless you pass `ddof=1`, so your bar is too low.")
    def by_default_std(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, lowest_row(errors).std() / np.sqrt(errors.shape[1]))

    @function.mistake("own_standard_errors", "That gives each tree its own bar. There is one, set by the best tree.")
    def by_own_standard_errors(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, standard_error(errors))

    ask.hints(
        "`errors.mean(axis=1)` gives each candidate's CV error, and `np.argmin` finds the best one's row.",
        "The bar is that row's mean plus its `std(ddof=1)` over the square root of its length.",
        "A mask picks out the `leaves` of the candidates at or under the bar. You want the least of them.",
    )
    ask.solution(
        "Average along each row for the CV errors. The best row alone sets the bar. Among the candidates at or under "
        "it, take the least number of leaves, which works in whatever order they come."
    )
