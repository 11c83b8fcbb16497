"""Calculations in the words and conventions of An Introduction to Statistical Learning."""

import math
from random import Random
from statistics import fmean

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.scoring_splits import Counts, weighted, weighted_mistakes
from course_lib.exercises.recurring.small_fits import boosted_stumps, q_of
from course_lib.reference.impurity import error_rate, gini
from course_lib.tree import Split


def _draw_leaves(random: Random) -> Data:
    """Three leaves of an even number of rows. Half of a leaf's rows lie on each side of its mean, equally far."""
    means, sizes = sorted(random.sample(range(10, 40), 3)), random.sample(range(4, 22, 2), 3)
    return {"sizes": sizes, "means": means, "errors": [random.randint(2, 7) ** 2 for _ in sizes]}


@exercise("The RSS from each leaf's mean squared error", minutes=2, draw=_draw_leaves, options=True, decimals=0)
def rss_of_leaves(ask: Ask, sizes: list[int], means: list[int], errors: list[int]) -> None:
    def total(weights: list[int], values: list[float] | list[int]) -> float:
        return sum(weight * value for weight, value in zip(weights, values, strict=True))

    rss, between = (
        total(sizes, errors),
        q_of([m for m, n in zip(means, sizes, strict=True) for _ in range(n)]),
    )
    ask.question(
        "A regression tree has three terminal nodes. A node's mean squared error is the mean of its rows' squared "
        "deviations from the node's mean."
        + table({"Node": [1, 2, 3], "Rows": sizes, "Mean response": means, "Mean squared error": errors})
        + "Calculate the tree's residual sum of squares (RSS)."
    )
    answer = ask.number(ask.id, rss, "Lesson 2 teaches this.")
    repair = "Multiply each node's mean squared error by its rows, and add."
    for name, value, did in [
        ("errors_added", sum(errors), "added the mean squared errors"),
        ("n_minus_1", rss - sum(errors), "multiplied by n - 1, as for a sample variance"),
        ("unweighted", fmean(errors) * sum(sizes), "multiplied the plain average of the errors by all the rows"),
        ("root_rss", rss + between, "found the RSS of the root, before any split"),
        ("between_nodes", between, "found the RSS that the splits remove"),
        ("average_of_nodes", rss / 3, "averaged the three nodes' sums"),
        ("all_rows_each", sum(errors) * sum(sizes), "multiplied each error by the rows of the whole tree"),
        ("roots", total(sizes, [error**0.5 for error in errors]), "took the square root of each error"),
        ("means_used", total(sizes, means), "multiplied the mean responses by the rows"),
    ]:
        answer.mistake(name, value, f"You {did}. {repair}")
    offer_between(answer, 0)
    ask.revise("The total impurity of a tree", lesson="02-node-impurity", section=5, practice="own_leaves")
    ask.hints("The RSS is $Q$ summed over the leaves.", "A mean times a count is a total.")
    each = listed(n * error for n, error in zip(sizes, errors, strict=True))
    ask.solution(f"Each node's $Q$ is its rows times its mean squared error. They are {each}, and add to {num(rss)}.")


def _draw_regions(random: Random) -> Data | None:
    sizes = random.sample([10, 20, 25, 40, 50], 2)
    lapses = [random.randint(1, size * 6 // 10) for size in sizes]
    if abs(lapses[0] / sizes[0] - lapses[1] / sizes[1]) < 0.15:
        return None
    return {"regions": [[count, size - count] for count, size in zip(lapses, sizes, strict=True)]}


def _natural(counts: Counts) -> float:
    total = sum(counts)
    return -sum(count / total * math.log(count / total) for count in counts if count)


@exercise("Cross-entropy in natural logarithms", minutes=4, draw=_draw_regions, options=True, decimals=3)
def entropy_in_natural_logs(ask: Ask, regions: list[list[int]]) -> None:
    left, right = regions
    lapsed, renewed = zip(left, right, strict=True)
    ask.question(
        "A split of a classification tree makes two regions, which hold these policies."
        + table({"Region": [1, 2], "Lapsed": lapsed, "Renewed": renewed})
        + "Calculate the entropy (the cross-entropy) of the two regions in natural logarithms, weighted by their sizes."
    )
    answer = ask.number(ask.id, weighted(_natural, left, right), "Lesson 3 teaches this.")
    answer.mistakes(
        weighted_mistakes(_natural, left, right),
        only=["plain_average", "weights_swapped", "children_added", "fall_instead", "parent_impurity"],
    )
    for name, value, did in [
        ("bits", answer.value / math.log(2), "used logarithms to base 2"),
        ("base_10", answer.value / math.log(10), "used logarithms to base 10"),
        ("gini", weighted(gini, left, right), "found the Gini index"),
        ("error_rate", weighted(error_rate, left, right), "found the classification error rate"),
        ("purer_region", min(map(_natural, regions)), "used only the purer region"),
        ("other_region", max(map(_natural, regions)), "used only the less pure region"),
    ]:
        answer.mistake(name, value, f"You {did}. Add -p ln p over the classes of each region, and weight the regions.")
    offer_between(answer, 0.0005, math.log(2))  # the most that two classes can have
    ask.revise("Weighted entropy", lesson="03-choosing-splits", section=4, practice="own_gain")
    ask.hints("Turn each region's counts into shares first.", "Use the ln key, and not the log key.")
    ask.solution(
        f"Adding $-p \\ln p$ over the two classes gives {_natural(left):.4f} in region 1, and {_natural(right):.4f} in "
        f"region 2. The regions hold {sum(left)} and {sum(right)} policies. With those weights, the mean is "
        f"{answer.value:.4f}."
    )


def _draw_features(random: Random) -> Data:
    for_classes = random.random() < 0.5
    p = random.randint(4, 12) ** 2 if for_classes else 3 * random.randint(4, 30)
    return {"p": p, "for_classes": for_classes, "trees": random.randrange(200, 1050, 50)}


@exercise("How often is a strong feature offered?", minutes=3, draw=_draw_features, options=True, decimals=0)
def features_offered(ask: Ask, p: int, for_classes: bool, trees: int) -> None:
    m, other_m = (math.isqrt(p), round(p / 3)) if for_classes else (p // 3, round(p**0.5))

    def roots(tried: float) -> float:
        return trees * (1 - (p - tried) * (p - tried - 1) / (p * (p - 1)))

    ask.question(
        f"A random forest of $B = {trees}$ {'classification' if for_classes else 'regression'} trees has $p = {p}$ "
        "features. It tries the usual number $m$ (`mtry`) of them at each split: $\\sqrt{p}$ for classes, and $p/3$ "
        "for numbers. Two of the features are so strong that one of them wins whenever either is tried.",
        "Calculate the expected number of trees whose root splits on one of these two features.",
    )
    answer, missed = ask.number(ask.id, roots(m), "Lesson 6 teaches this."), 1 - roots(m) / trees
    repair = "Find the chance that m different features miss both, and subtract it from 1."
    answer.mistake("other_rule", roots(other_m), "You used the m for the other kind of tree. Check what it predicts.")
    for name, value, did in [
        ("chances_added", 2 * trees * m / p, "added the two chances, which counts twice the draws that hold both"),
        ("one_feature", trees * m / p, "counted only one of the strong features"),
        ("neither", trees * missed, "counted the roots that are offered neither"),
        ("both", trees * m * (m - 1) / (p * (p - 1)), "counted the roots that are offered both"),
        ("exactly_one", 2 * trees * m * (p - m) / (p * (p - 1)), "left out the roots that are offered both"),
        ("one_tried", 2 * trees / p, "tried only one feature at each split"),
        ("one_missed", trees * (1 - m / p), "counted the roots that miss one given feature"),
        ("half_tried", roots(p / 2), "tried half of the features at each split"),
    ]:
        answer.mistake(name, value, f"You {did}. {repair}")
    offer_between(answer, 0.5, trees)
    ask.revise("The features tried at a split", lesson="06-forests", section=5, practice="own_offer")
    ask.hints("Find $m$ first.", "Both strong features must be among the $p - m$ that are not tried.")
    ask.solution(
        f"Here $m = {m}$, so {p - m} features are not tried. The chance that both strong ones are among them is "
        f"$\\frac{{{p - m}}}{{{p}}} \\times \\frac{{{p - m - 1}}}{{{p - 1}}} = {missed:.4f}$. "
        f"The expected number of roots is ${trees} \\times (1 - {missed:.4f}) \\approx {answer.value:.1f}$."
    )


def _draw_two_rounds(random: Random) -> Data | None:
    """The splits are those of a real fit. The second differs from the first."""
    X, y, rate = [[1], [2], [3], [4]], sorted(random.sample(range(4, 42, 2), 4)), random.choice([0.3, 0.4, 0.6])
    cuts = [tree.threshold for tree in boosted_stumps(X, y, 0, rate, rounds=2) if isinstance(tree, Split)]
    return {"y": y, "rate": rate, "cuts": cuts, "x": random.randint(1, 4)} if len(set(cuts)) == 2 else None


@exercise("Boosting that starts from 0", minutes=5, draw=_draw_two_rounds, options=True, decimals=1)
def boosting_from_zero(ask: Ask, y: list[int], rate: float, cuts: list[float], x: int) -> None:
    def stump(values: list[float], cut: float) -> list[float]:
        left = int(cut)
        return [fmean(values[:left])] * left + [fmean(values[left:])] * (len(values) - left)

    def leaves(start: float, step: float) -> tuple[float, float]:
        first = stump([each - start for each in y], cuts[0])
        second = stump([each - start - step * fit for each, fit in zip(y, first, strict=True)], cuts[1])
        return first[x - 1], second[x - 1]

    first, second = leaves(0, rate)
    ask.question(
        f"Boosting starts from $\\hat f(x) = 0$, with shrinkage $\\lambda = {rate}$ and $B = 2$ trees of $d = 1$ split."
        + table({"$x$": range(1, 5), "$y$": y}, sideways=True)
        + f"The first tree splits at `x < {cuts[0]}`, and the second at `x < {cuts[1]}`. Calculate $\\hat f({x})$."
    )
    answer = ask.number(ask.id, rate * (first + second), "Lesson 7 teaches this.")
    for name, value, message in [
        ("starts_at_mean", fmean(y) + rate * sum(leaves(fmean(y), rate)), "You started at the mean. Start at 0."),
        ("fits_responses", rate * sum(leaves(0, 0)), "You fitted the second tree to the responses. Use the residuals."),
        (
            "residuals_unshrunk",
            rate * sum(leaves(0, 1)),
            "You took the whole first tree from the responses. Shrink it before you find the residuals.",
        ),
        ("first_unshrunk", first + rate * leaves(0, 1)[1], "You added the first tree in full. Shrink both trees."),
        ("second_unshrunk", rate * first + second, "You added the second tree in full. Shrink both trees."),
        ("one_tree", rate * first, "You stopped after one tree. Add the second tree too."),
        ("last_tree", rate * second, "You used only the second tree. Add the first tree too."),
        ("averaged", rate * (first + second) / 2, "You averaged the two shrunken trees. Add them."),
        ("compounded", rate * first + rate**2 * second, "You shrank the second tree twice. Shrink each tree once."),
    ]:
        answer.mistake(name, value, message)
    offer_between(answer, 0.05, max(y))
    ask.revise("Boosting by hand", lesson="07-boosting", section=2, practice="own_round")
    ask.hints("At the start, the residuals are the responses.", "Take $\\lambda$ times the first tree from them.")
    residuals = [each - rate * fit for each, fit in zip(y, stump(list(map(float, y)), cuts[0]), strict=True)]
    ask.solution(
        f"The first tree is fitted to the responses, and its leaf for $x = {x}$ holds {num(first)}. Subtracting {rate} "
        f"times that tree leaves the residuals {listed(round(each, 3) for each in residuals)}. The second tree's leaf "
        f"for $x = {x}$ holds their mean in that leaf, {second:.3f}. "
        f"So $\\hat f({x}) = {rate} \\times ({first:.3f} + {second:.3f}) = {answer.value:.2f}$."
    )
