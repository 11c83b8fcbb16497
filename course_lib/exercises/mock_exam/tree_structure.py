"""Questions on lesson 1: reading a tree."""

from collections.abc import Callable
from operator import gt, le, lt
from random import Random
from statistics import fmean

from course_lib.exercises.authoring import Ask, Data, exercise, listed, offer_between, table
from course_lib.exercises.recurring.reading_trees import routing_mistakes, tree_error_mistakes
from course_lib.exercises.recurring.small_fits import small_tree
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.impurity import errors
from course_lib.tree import Split

LESSON = "01-tree-structure"
STEP = "Lesson 1 teaches this."
PERILS = ["Fire", "Theft", "Water"]
Comparison = Callable[[int, int], bool]


def _draw_routes(random: Random) -> Data | None:
    """The tree is the one that grows on four training rows, one for each leaf."""
    age_cut, value_cuts = random.randrange(25, 55, 5), random.sample(range(10, 32, 2), 2)
    ages = [age_cut, age_cut + random.randint(1, 15), age_cut + random.choice([-6, -3, 4, 9])]
    values = [random.randint(6, 35), value_cuts[1], random.randint(6, 35)]
    policies = random.sample([list(pair) for pair in zip(ages, values, strict=True)], 3)
    leaves = random.sample(range(600, 950, 10), 2) + random.sample(range(200, 550, 10), 2)
    X = [[age_cut + years, cut + step] for years, cut in zip((-5, 5), value_cuts, strict=True) for step in (-1, 1)]
    tree = small_tree(X, leaves, max_depth=1)
    if not isinstance(tree, Split) or tree.feature != 0:
        return None
    shown = {"age_cut": age_cut, "value_cuts": value_cuts, "leaves": leaves, "policies": policies}
    return shown | {"training": [X, leaves]}


@exercise("Question 1", id="e01", minutes=3, draw=_draw_routes, options=True, decimals=0)
def total_premium(ask: Ask, age_cut: int, value_cuts: list[int], leaves: list[int], policies: list[list[int]]) -> None:
    def premiums(root: Comparison = le, child: Comparison = le) -> list[int]:
        sides = [(0 if root(age, age_cut) else 1, value) for age, value in policies]
        return [leaves[2 * side + (0 if child(value, value_cuts[side]) else 1)] for side, value in sides]

    reached = premiums()
    ages, values = zip(*policies, strict=True)
    ask.question(f"""
A regression tree sets a motor premium, in dollars, from the driver's age and the car's value.

```text
age <= {age_cut}
    True: value <= {value_cuts[0]}
        True: {leaves[0]}
        False: {leaves[1]}
    False: value <= {value_cuts[1]}
        True: {leaves[2]}
        False: {leaves[3]}
```{table({"Policy": [1, 2, 3], "Age": ages, "Value": values}, sideways=True)}\
Calculate the total premium for the three policies.
""")
    strict_root, strict_child = sum(premiums(root=lt)), sum(premiums(child=lt))
    root_swapped, child_swapped = sum(premiums(root=gt)), sum(premiums(child=gt))
    throughout = routing_mistakes(if_strict=sum(premiums(lt, lt)), if_swapped=sum(premiums(gt, gt)))
    all_young = sum(leaves[0] if value <= value_cuts[0] else leaves[1] for value in values)
    all_old = sum(leaves[2] if value <= value_cuts[1] else leaves[3] for value in values)
    total = ask.number(ask.id, sum(reached), STEP)
    total.mistake(
        "strict_root",
        strict_root,
        "You sent an age equal to the threshold to False. The test is `<=`, so send it to True.",
    )
    total.mistake(
        "strict_child",
        strict_child,
        "You sent a value equal to the threshold to False. The test is `<=`, so send it to True.",
    )
    total.mistakes(throughout, only=["boundary_goes_false"])
    total.mistake(
        "root_swapped",
        root_swapped,
        "You swapped True and False at the root. Take the True branch when the test holds.",
    )
    total.mistake(
        "children_swapped",
        child_swapped,
        "You swapped True and False below the root. Take the True branch when the test holds.",
    )
    total.mistakes(throughout, only=["branches_swapped"])
    total.mistake("root_skipped", all_young, "You used the first test on value for every policy. Test the age first.")
    total.mistake("false_test_only", all_old, "You used the second test on value for every policy. Test the age first.")
    offer_between(total, 3 * min(leaves), 3 * max(leaves))
    ask.revise("Following a row down a tree", lesson=LESSON, section=2, practice="own_follow")
    ask.hints(
        "Take one policy at a time, starting at the root.", "A number equal to the threshold makes the test True."
    )
    ask.solution(
        "A number equal to its threshold goes to True. The three policies reach the leaves "
        f"{listed(reached)}, which add to {sum(reached)}."
    )


def _draw_counts(random: Random) -> Data:
    return {"counts": [random.sample(range(1, 25), 3) for _ in range(3)]}


@exercise("Question 21", id="e21", minutes=2, draw=_draw_counts, options=True, decimals=0)
def misclassified_claims(ask: Ask, counts: list[list[int]]) -> None:
    leaves = [dict(zip(PERILS, leaf, strict=True)) for leaf in counts]
    columns = {peril: [leaf[peril] for leaf in leaves] for peril in PERILS}
    leaf_errors = [errors(leaf) for leaf in leaves]
    ask.question(
        "A classification tree for the cause of a claim has three leaves, with these training claims."
        f"{table({'Leaf': [1, 2, 3], **columns})}"
        "Calculate the number of training claims that the tree misclassifies."
    )
    in_the_tree, claims = tree_error_mistakes(leaves), sum(map(sum, counts))
    rarest, second, _ = map(sum, zip(*map(sorted, counts), strict=True))
    by_cause = sum(sum(column) - max(column) for column in columns.values())
    wrong = ask.number(ask.id, sum(leaf_errors), STEP)
    wrong.mistakes(in_the_tree, only=["counts_correct"])
    count_both = "In each leaf, count both of the causes that it does not predict."
    wrong.mistake("runner_up_only", second, f"You counted only each leaf's second largest cause. {count_both}")
    wrong.mistake("rarest_only", rarest, f"You counted only each leaf's rarest cause. {count_both}")
    wrong.mistake("leaf_size", claims, f"You counted every claim in the three leaves. {count_both}")
    wrong.mistakes(in_the_tree, only=["pooled_too_soon"])
    wrong.mistake(
        "worst_leaf", max(leaf_errors), "You counted the errors of the worst leaf alone. Add those of all three leaves."
    )
    wrong.mistake("mean_of_leaves", fmean(leaf_errors), "You averaged the leaves' errors. Add them.")
    wrong.mistake(
        "predicts_rarest",
        claims - rarest,
        "You let each leaf predict its rarest cause. Let it predict its most frequent one.",
    )
    wrong.mistake(
        "down_columns", by_cause, "You took the largest count in each column. Take the largest in each leaf's row."
    )
    wrong.mistake(
        "predicts_second",
        claims - second,
        "You let each leaf predict its second largest cause. Let it predict its most frequent one.",
    )
    wrong.mistake(
        "best_leaf", min(leaf_errors), "You counted the errors of the best leaf alone. Add those of all three leaves."
    )
    offer_between(wrong, 0, claims)
    ask.revise("The errors of classification leaves", lesson=LESSON, section=2, practice="own_vote")
    ask.hints("Decide first what each leaf predicts.", "Every claim outside its leaf's largest class is an error.")
    ask.solution(
        "Each leaf predicts its largest class and gets its other claims wrong. The leaves make "
        f"{listed(leaf_errors)} errors, which is {sum(leaf_errors)} in all."
    )


POINTS = [
    Point(
        "depth",
        "how depth is counted",
        true="A tree whose longest path from root to leaf holds four nodes has depth 3.",
        false="A tree whose longest path from root to leaf holds four nodes has depth 4.",
        why="Depth counts edges, and a path through four nodes has three of them.",
    ),
    Point(
        "leaf_value",
        "what a regression leaf predicts",
        true="A leaf's squared error is least when it predicts the mean of its responses.",
        false="A leaf's squared error is least when it predicts the median of its responses.",
        why="Moving a prediction a distance $d$ from the mean adds $n d^2$ to the squared error, so the mean is best.",
    ),
    Point(
        "borders",
        "the borders that a tree can draw",
        true="A deep tree on two features draws a diagonal class border as a fine staircase.",
        false="A deep tree on two features draws a diagonal class border as a slanted line.",
        why="Each test cuts across one axis. More depth makes the steps smaller, but they remain steps.",
    ),
    Point(
        "tied_classes",
        "tied classes",
        true="In a leaf with two tied classes, either label makes equally many training errors.",
        false="In a leaf with two tied classes, the first in sorted order makes fewer training errors.",
        why="Either label is right for the same number of rows. The tie rule only makes the choice repeatable.",
    ),
    Point(
        "perfect_fit",
        "zero training error",
        true="A tree with no training errors can do worse on new rows than a pruned version of it.",
        false="A tree with no training errors does at least as well on new rows as a pruned version of it.",
        why="The last splits may have fitted noise, which new rows do not share. Pruning them can then help.",
    ),
    Point(
        "strict_test",
        "the test x < s",
        true="In a tree that sends `x < s` to the left, a row with `x` equal to `s` goes to the right.",
        false="In a tree that sends `x < s` to the left, a row with `x` equal to `s` can go either way.",
        why="The test `x < s` is False for that row, so it always goes to the right.",
    ),
]


@exercise("Question 12", id="e12", minutes=2, draw=three_of(POINTS), options=True)
def statements_on_one_tree(ask: Ask, statements: list[str]) -> None:
    hint = "Sketch a tree with three leaves, and the boxes that it makes."
    ask.revise("Depth, leaves and boxes", lesson=LESSON, section=3, practice="own_shape")
    which_statements(ask, statements, POINTS, "a single decision tree", STEP, hint)
