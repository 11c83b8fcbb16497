"""Questions on lesson 1: reading a tree."""

from collections.abc import Callable
from operator import gt, le, lt
from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, listed, table
from course_lib.exercises.recurring.error_counts import error_count_mistakes, in_every_node
from course_lib.exercises.recurring.reading_trees import routing_mistakes, tree_error_mistakes
from course_lib.exercises.recurring.statements import Point, three_of, which_statements
from course_lib.reference.impurity import errors, mean

STEP = "Lesson 1 teaches this."
PERILS = ["Fire", "Theft", "Water"]
Comparison = Callable[[int, int], bool]


def _draw_routes(random: Random) -> Data:
    age_cut, value_cuts = random.randrange(25, 55, 5), random.sample(range(10, 32, 2), 2)
    ages = [age_cut, age_cut + random.randint(1, 15), age_cut + random.choice([-6, -3, 4, 9])]
    values = [random.randint(6, 35), value_cuts[1], random.randint(6, 35)]
    policies = random.sample([list(pair) for pair in zip(ages, values, strict=True)], 3)
    leaves = random.sample(range(200, 950, 10), 4)
    return {"age_cut": age_cut, "value_cuts": value_cuts, "leaves": leaves, "policies": policies}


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
    total = ask.number(ask.id, sum(reached), STEP)
    total.mistake("strict_root", strict_root, "That option comes from sending an age equal to the threshold to False.")
    total.mistake(
        "strict_child", strict_child, "That option comes from sending a value equal to the threshold to False."
    )
    total.mistakes(throughout, only=["boundary_goes_false"])
    total.mistake("root_swapped", root_swapped, "That option comes from swapping True and False at the root.")
    total.mistake("children_swapped", child_swapped, "That option comes from swapping True and False below the root.")
    total.mistakes(throughout, only=["branches_swapped"])
    total.mistake("root_skipped", all_young, "That option comes from using the first test on value for every age.")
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
    in_the_tree, in_each_leaf = tree_error_mistakes(leaves), in_every_node(*map(error_count_mistakes, leaves))
    if_rarest = sum(sum(leaf) - min(leaf) for leaf in counts)
    by_cause = sum(sum(column) - max(column) for column in columns.values())
    wrong = ask.number(ask.id, sum(leaf_errors), STEP)
    wrong.mistakes(in_the_tree, only=["counts_correct"])
    wrong.mistakes(in_each_leaf, only=["runner_up_only", "rarest_only", "leaf_size"])
    wrong.mistakes(in_the_tree, only=["pooled_too_soon"])
    wrong.mistake("worst_leaf", max(leaf_errors), "That option comes from counting the errors of the worst leaf alone.")
    wrong.mistake("mean_of_leaves", mean(leaf_errors), "That option comes from averaging the leaves' errors.")
    wrong.mistake("predicts_rarest", if_rarest, "That option comes from predicting each leaf's rarest cause.")
    wrong.mistake(
        "down_columns", by_cause, "That option comes from taking the largest count of each cause, not of each leaf."
    )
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
]


@exercise("Question 12", id="e12", minutes=2, draw=three_of(POINTS), options=True)
def statements_on_one_tree(ask: Ask, statements: list[str]) -> None:
    hint = "Sketch a tree with three leaves, and the boxes that it makes."
    which_statements(ask, statements, POINTS, "a single decision tree", STEP, hint)
