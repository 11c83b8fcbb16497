"""Questions on lesson 3: scoring and choosing a split."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, num, offer_between, table
from course_lib.exercises.recurring.scoring_splits import (
    MEANS_OF_MEANS,
    TABLE_ORDER,
    Counts,
    Impurity,
    cuts_along,
    cuts_with_means_of_means,
    fall_mistakes,
    gain_mistakes,
    logarithm_mistakes,
    parent_of,
    weighted,
    weighted_mistakes,
)
from course_lib.exercises.recurring.small_fits import q_of
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.impurity import entropy, error_rate, gini

LESSON = "03-choosing-splits"
STEP = "Lesson 3 teaches this."
REGIONS = ["East", "North", "South", "West"]


def _draw_children(random: Random) -> Data | None:
    sizes = random.sample([10, 20, 30, 40, 50], 2)
    claims = [random.randint(1, size - 1) for size in sizes]
    if abs(claims[0] / sizes[0] - claims[1] / sizes[1]) < 0.25:
        return None
    return {"children": [[claim, size - claim] for claim, size in zip(claims, sizes, strict=True)]}


def _children_table(left: Counts, right: Counts) -> str:
    claim, no_claim = zip(left, right, strict=True)
    return table({"Child": ["True", "False"], "Claim": claim, "No claim": no_claim})


def _weighting_steps(impurity: Impurity, left: Counts, right: Counts) -> str:
    n = sum(left) + sum(right)
    terms = [rf"\frac{{{sum(child)}}}{{{n}}} \times {impurity(child):.4f}" for child in (left, right)]
    return f"${' + '.join(terms)} = {weighted(impurity, left, right):.4f}$"


@exercise("Question 10", id="e10", minutes=3, draw=_draw_children, options=True, decimals=3)
def weighted_gini(ask: Ask, children: list[Counts]) -> None:
    left, right = children
    ask.question(
        f"A split divides a node's policies as follows.{_children_table(left, right)}"
        "Calculate the Gini index (the Gini impurity) of the two children, weighted by their sizes."
    )
    score = ask.number(ask.id, weighted(gini, left, right), STEP)
    score.mistakes(
        weighted_mistakes(gini, left, right),
        only=["plain_average", "weights_swapped", "children_added", "fall_instead", "parent_impurity"],
    )
    score.mistake(
        "error_rate",
        weighted(error_rate, left, right),
        "You used the classification error rate. Use the Gini index, 2p(1 - p).",
    )
    score.mistake(
        "half_gini", score.value / 2, "You used p(1 - p) for one class. Add the same term for the other class."
    )
    score.mistake("entropy", weighted(entropy, left, right), "You used entropy. Use the Gini index, 2p(1 - p).")
    purer, other = sorted(map(gini, children))
    score.mistake("purer_child", purer, "You used only the purer child. Use both children, weighted by size.")
    score.mistake("other_child", other, "You used only the less pure child. Use both children, weighted by size.")
    offer_between(score, 0, 0.4995)  # with two classes, no Gini index is above 0.5
    ask.revise("Weighted impurity", lesson=LESSON, section=4, practice="own_gain")
    ask.hints("With two classes, a child's Gini is $2p(1 - p)$.", "Weight each child by its share of all the policies.")
    ask.solution(
        "Find each child's Gini as $2p(1 - p)$, where $p$ is its share of claims, and weight it by the child's share "
        f"of the policies: {_weighting_steps(gini, left, right)}."
    )


@exercise("Question 25", id="e25", minutes=5, draw=_draw_children, options=True, decimals=3)
def information_gain(ask: Ask, children: list[Counts]) -> None:
    left, right = children
    parent = parent_of(left, right)
    before, after = entropy(parent), weighted(entropy, left, right)
    purer, other = sorted(map(entropy, children))
    ask.question(
        f"A test on the driver's record divides a node's policies as follows.{_children_table(left, right)}"
        "Calculate the information gain, in bits."
    )
    gain = ask.number(ask.id, before - after, STEP)
    gain.mistakes(logarithm_mistakes(gain.value))
    gain.mistakes(gain_mistakes(entropy, left, right), only=["plain_average", "what_is_left", "weights_swapped"])
    gain.mistake(
        "even_parent", 1 - after, "You took the parent's entropy to be 1 bit. Work it out from the parent's counts."
    )
    gain.mistake(
        "gini",
        gini(parent) - weighted(gini, left, right),
        "You used the Gini impurity. Use entropy for an information gain.",
    )
    gain.mistakes(weighted_mistakes(entropy, left, right), only=["parent_impurity"])
    gain.mistake(
        "purer_child",
        before - purer,
        "You compared the parent with its purer child alone. Use both children, weighted by size.",
    )
    gain.mistake(
        "other_child",
        before - other,
        "You compared the parent with its less pure child alone. Use both children, weighted by size.",
    )
    offer_between(gain, 0.0005, 0.9995)
    ask.revise("Information gain", lesson=LESSON, section=4, practice="own_gain")
    ask.hints(
        "Add the two children to get the parent's counts.", "Subtract the size-weighted entropy from the parent's."
    )
    ask.solution(
        rf"The parent has counts {listed(parent)}, so $\sum p \log_2(1/p)$ is {before:.4f} bits. The children's "
        f"weighted entropy is {_weighting_steps(entropy, left, right)}. The gain is the difference, {gain.value:.4f}."
    )


def _draw_regions(random: Random) -> Data | None:
    sizes, means = random.choices(range(1, 7), k=4), random.sample(range(2, 18), 4)
    best, unsorted = (max(cut.fall for cut in cuts_along(sizes, means, by_mean)) for by_mean in (True, False))
    return {"sizes": sizes, "means": means} if best - unsorted > 1e-9 else None  # sorting must matter


@exercise("Question 18", id="e18", minutes=6, draw=_draw_regions, options=True, decimals=1)
def best_grouping(ask: Ask, sizes: list[int], means: list[int]) -> None:
    ranked = [region for _, region in sorted(zip(means, REGIONS, strict=True))]
    cuts = cuts_along(sizes, means)
    falls = [cut.fall for cut in cuts]
    best = cuts[falls.index(max(falls))]
    by_all_rows = best.gap**2 * best.size
    between_regions = q_of([mean for mean, size in zip(means, sizes, strict=True) for _ in range(size)])
    ask.question(
        "The claims in a node come from four regions."
        + table({"Region": REGIONS, "Number of claims": sizes, "Mean claim": means}, sideways=True)
        + "Calculate the largest fall in the residual sum of squares (RSS) that one split of the regions into two "
        "groups can give."
    )
    fall = ask.number(ask.id, best.fall, STEP)
    fall.mistake("table_order", max(cut.fall for cut in cuts_along(sizes, means, by_mean=False)), TABLE_ORDER)
    fall.mistake("means_of_means", max(cut.fall for cut in cuts_with_means_of_means(sizes, means)), MEANS_OF_MEANS)
    fall.mistake("lowest_fall", min(falls), "You chose the cut with the smallest fall. Choose the largest fall.")
    fall.mistakes(fall_mistakes(best), only=["sizes_ignored", "gap_unsquared", "sizes_not_divided"])
    fall.mistake(
        "all_rows", by_all_rows, "You multiplied the squared distance by the node's size. Multiply it by n_L n_R / n."
    )
    fall.mistake("four_groups", between_regions, "You gave every region its own leaf. One split makes only two groups.")
    fall.mistake("falls_added", sum(falls), "You added the falls of all three cuts. Take the largest one alone.")
    offer_between(fall, 0.05, sum(sizes) * (max(means) - min(means)) ** 2 / 4)
    ask.revise("Splitting on a category", lesson=LESSON, section=7, practice="own_categories")
    ask.hints(
        "Sort the regions by mean. Only three cuts need trying.",
        r"A cut's fall is $n_L n_R (\bar y_L - \bar y_R)^2/n$.",
    )
    ask.solution(
        f"Sorted by mean, the regions run {listed(ranked)}. Cut that order in each gap, taking each side's mean over "
        "its claims.",
        "\n".join(
            rf"- $\frac{{{cut.left_size} \times {cut.right_size}}}{{{cut.size}}}"
            f"({num(cut.left_mean)} - {num(cut.right_mean)})^2 = {cut.fall:.2f}$"
            for cut in cuts
        ),
        f"The largest fall is {best.fall:.2f}.",
    )


POINTS = [
    Point(
        "error_rate",
        "what the error rate can see",
        true="If both children keep the parent's majority class, the Gini impurity can still fall.",
        false="If both children keep the parent's majority class, the error rate can still fall.",
        why="No prediction changes, so the same rows are wrong. Gini falls whenever the children's class "
        "shares differ.",
    ),
    Point(
        "candidates",
        "candidate thresholds",
        true="A feature with 6 different values among 10 rows offers 5 cuts.",
        false="A feature with 6 different values among 10 rows offers 9 cuts.",
        why="There is one cut for each gap between different values. Equal values cannot be parted.",
    ),
    Point(
        "groupings",
        "splits on categories",
        true="Four unordered categories can be divided into two non-empty groups in 7 ways.",
        false="Four unordered categories can be divided into two non-empty groups in 14 ways.",
        why="Swapping the sides gives the same split, so there are $2^{4-1} - 1 = 7$.",
    ),
    Point(
        "distant_means",
        "what makes a cut good",
        true="The fall in $Q$ depends on the children's sizes as well as the distance between their means.",
        false="The fall in $Q$ is largest for the cut with the greatest distance between the children's means.",
        why="The fall is $n_L n_R / n$ times the squared distance, so a cut that sets one odd row aside can lose.",
    ),
    Point(
        "log_base",
        "the base of the logarithm",
        true="Entropy in natural logarithms ranks a node's cuts just as entropy in bits does.",
        false="Entropy in natural logarithms can prefer a different cut from entropy in bits.",
        why="Changing the base multiplies every entropy by one positive number, which keeps their order.",
    ),
    Point(
        "gini_range",
        "the largest Gini index",
        true="The Gini index of a node with two classes is never above 0.5.",
        false="The Gini index of a node with two classes can be above 0.5.",
        why="It is $2p(1 - p)$, which is largest at $p = 0.5$. There it equals 0.5.",
    ),
]


@exercise("Question 3", id="e03", minutes=3, draw=three_of(POINTS), options=True)
def statements_on_splits(ask: Ask, statements: list[str]) -> None:
    hint = "Think of a node in which claims are rare, and of what one cut can and cannot change there."
    ask.revise("Choosing a split", lesson=LESSON, section=2, practice="own_cut")
    which_statements(ask, statements, POINTS, "choosing a split", STEP, hint)
