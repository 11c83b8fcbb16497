"""Choosing the smallest tree that is nearly as good as the best."""

from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.pruning.fitted_curves import draw_curve
from course_lib.exercises.recurring.inputs import HUGE, NEAR, TINY
from course_lib.reference.cross_validation import lowest_error_choice, one_standard_error_choice, standard_error
from course_lib.reference.impurity import sum_of_squares


@exercise("The one-standard-error rule", minutes=5, draw=draw_curve)
def own_one_se(ask: Ask, leaves: list[int], cv_errors: list[int], fold_errors: list[int]) -> None:
    lowest, best = min(cv_errors), leaves[lowest_error_choice(leaves, cv_errors)]
    squares, se = sum_of_squares(fold_errors), float(standard_error(fold_errors))
    s, population_se = 2 * se, np.std(fold_errors) / 2  # 2 is the root of the four folds
    chosen = leaves[one_standard_error_choice(leaves, cv_errors, [se] * len(leaves))]
    within_s = leaves[one_standard_error_choice(leaves, cv_errors, [s] * len(leaves))]
    ask.question(
        "Four-fold cross-validation (CV) gave these errors for six subtrees of one tree."
        + table({"Leaves": leaves, "CV error": cv_errors}, sideways=True)
        + f"For the tree with {best} leaves, the four folds' errors were {listed(fold_errors)}. Set "
        "`own_one_se_error` to the standard error of their mean (from the sample standard deviation), and "
        "`own_one_se_leaves` to the number of leaves of the tree that the one-standard-error rule chooses."
    )
    error = ask.number("own_one_se_error", se, "Find s with K - 1 under the root, then divide by root K.")
    error.mistake(
        "standard_deviation",
        s,
        "You gave the standard deviation s. Divide it by the square root of the number of folds.",
    )
    error.mistake(
        "population_deviation",
        population_se,
        "You divided the squares by the number of folds. Divide them by one fewer.",
    )
    error.mistake("divides_by_k", s / 4, "You divided s by the number of folds. Divide by its square root.")
    error.mistake("no_root", se**2, "You gave the variance of the mean. Take its square root.")

    size = ask.count("own_one_se_leaves", chosen, "Draw the bar, then go through the trees from the smallest.")
    size.follows("np.min(leaves[errors <= np.min(errors) + se])", se=error, leaves=leaves, errors=cv_errors)
    size.mistake(
        "lowest_error",
        best,
        "You took the lowest error. Add its standard error, and look for a smaller tree within that.",
    )
    size.mistake(
        "bar_too_high",
        within_s,
        "You took a tree whose error is too high. Add the standard error to the lowest error, not s.",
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


def _draw_at_the_bar(random: Random, above: float = 0, scale: float = 1) -> Data:
    """The second tree's CV error is `above` the bar. Every step is exact in floating point, so 0 is a true tie."""
    lowest, unit = random.randint(40, 70), random.randint(1, 3)
    bar = lowest + 2 * unit
    errors = [
        bar + np.array([9, 12, 10, 17]),
        bar + above + np.array([1, -3, 1, 1]),
        lowest + unit * np.array(random.sample([-2, -2, -2, 6], 4)),  # s is 4 units, so the standard error is 2
        bar + np.array([2, 1, 4, 1]),
    ]
    return {"leaves": np.array(sorted(random.sample(range(1, 30), 4))), "errors": scale * np.array(errors)}


def fewest_within(leaves: np.ndarray, errors: np.ndarray, margin: float | np.ndarray) -> int:
    means = errors.mean(axis=1)
    return leaves[means <= means.min() + margin].min()


def lowest_row(errors: np.ndarray) -> np.ndarray:
    return errors[errors.mean(axis=1).argmin()]


@exercise("Apply the one-standard-error rule", minutes=10)
def write_one_se(ask: Ask) -> None:
    ask.question(
        "Write `one_se_leaves(leaves, errors)`. Both are NumPy arrays. Candidate tree `i` has `leaves[i]` leaves. The "
        "row `errors[i]` holds its errors on $K \\ge 2$ folds, and their mean is its cross-validation (CV) error. "
        "There are one or more candidates, in any order, and just one has the lowest CV error.",
        "The standard error of that candidate is the sample standard deviation of its $K$ errors, divided by "
        "$\\sqrt{K}$. The bar is the lowest CV error plus this standard error. Return the number of leaves of the "
        "smallest tree whose CV error is at or under the bar.",
    )
    step = "Print the CV errors and the bar, and choose by eye."
    function = ask.function("one_se_leaves", one_se_leaves, step, Value("a number of leaves"))
    errors = np.array([[30, 34], [21.8, 21.8], [18, 22]])
    function.example("a smaller tree under the bar", leaves=np.array([1, 3, 6]), errors=errors)
    errors = np.array([[9, 13, 17, 11], [9, 13, 9, 13], [12, 15, 14, 15]])
    function.example("no smaller tree under the bar", leaves=np.array([2, 4, 9]), errors=errors)
    errors = np.array([[7, 9, 11], [5, 8, 11], [8, 9, 10], [19, 20, 24]])
    function.example("the largest tree first", leaves=np.array([8, 5, 2, 1]), errors=errors)
    errors = np.array([[30, 31, 28, 35], [21, 23, 22, 22], [18, 18, 18, 26]])
    function.example("a tree exactly on the bar", leaves=np.array([1, 4, 7]), errors=errors)
    random = ask.random
    function.hidden("several trees under the bar", **_draw_trees(random, [6, 1.3, 0.7, 0.3, 0, 0.5]))
    function.hidden("only the best tree under the bar", **_draw_trees(random, [5, 1.2, 0, 1.5]))
    function.hidden("two folds", **_draw_trees(random, [1.1, 0.95, 0, 2], folds=2))
    function.hidden("an error curve with a bump", **_draw_trees(random, [7, 0.6, 1.8, 0, 0.4], folds=10))
    function.hidden("trees in no particular order", **_draw_trees(random, [8, 3, 0.8, 0.5, 0.2, 0, 0.6], shuffle=True))
    largest_first = {name: values[::-1] for name, values in _draw_trees(random, [3, 0.8, 0.4, 0]).items()}
    function.hidden("trees in no particular order", **largest_first)
    function.hidden("one candidate", **_draw_trees(random, [0]))
    function.hidden("a tree exactly on the bar", **_draw_at_the_bar(random))
    function.hidden("a tree just under the bar", **_draw_at_the_bar(random, -NEAR))
    function.hidden("a tree just over the bar", **_draw_at_the_bar(random, NEAR))
    function.hidden("tiny errors", **_draw_at_the_bar(random, 0.25, TINY))
    function.hidden("huge errors", **_draw_at_the_bar(random, -0.25, HUGE))
    perfect = _draw_trees(random, [4, 0, 2])
    perfect["errors"][1] = 0
    function.hidden("a tree with no error in any fold", **perfect)

    @function.mistake(
        "lowest_error", "You returned the tree with the lowest CV error. Look for a smaller one under the bar."
    )
    def by_lowest_error(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, 0)

    @function.mistake(
        "standard_deviation", "You set the bar with s. Divide s by the square root of the number of folds."
    )
    def by_standard_deviation(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, lowest_row(errors).std(ddof=1))

    @function.mistake(
        "population_deviation", "You divided the squares by K, as `np.std` does by default. Pass `ddof=1`."
    )
    def by_default_std(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, lowest_row(errors).std() / np.sqrt(errors.shape[1]))

    @function.mistake(
        "own_standard_errors", "You gave each tree its own bar. Use only the standard error of the lowest CV error."
    )
    def by_own_standard_errors(leaves: np.ndarray, errors: np.ndarray) -> int:
        return fewest_within(leaves, errors, standard_error(errors))

    @function.mistake("strictly_under", "You refused a tree that is exactly on the bar. Compare with `<=`.")
    def by_strict_comparison(leaves: np.ndarray, errors: np.ndarray) -> int:
        means = errors.mean(axis=1)
        return leaves[means < means.min() + standard_error(lowest_row(errors))].min()

    ask.hints(
        "`errors.mean(axis=1)` gives each candidate's CV error, and `np.argmin` finds the best one's row.",
        "The bar is that row's mean plus its `std(ddof=1)` over the square root of its length.",
        "A mask picks out the `leaves` of the candidates at or under the bar. You want the least of them.",
    )
    ask.solution(
        "Average along each row for the CV errors. The best row alone sets the bar. Among the candidates at or under "
        "it, take the least number of leaves, which works in whatever order they come."
    )
