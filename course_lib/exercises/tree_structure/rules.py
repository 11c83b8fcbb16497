"""Writing the path to a leaf as a rule."""

from collections.abc import Sequence
from random import Random

from course_lib.answers import Rule
from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise
from course_lib.exercises.tree_structure.trees import (
    DRIVER_CUTS,
    Step,
    draw_tree_and_leaf,
    path_to,
    path_working,
    written_out,
)
from course_lib.tree import Tree


def _rule(path: Sequence[Step], leaf: str, joint: str = "AND", if_true: str = "<=", if_false: str = ">") -> str:
    return f" {joint} ".join(step.condition(if_true, if_false) for step in path) + f" -> {leaf}"


def _rule_mistakes(path: Sequence[Step], leaf: str) -> Mistakes:
    copied, false_or_equal = _rule(path, leaf, if_false="<="), _rule(path, leaf, if_false=">=")
    strict, negated = _rule(path, leaf, if_true="<"), _rule(path, leaf, if_true=">")
    with_or, last_only, to_parent = _rule(path, leaf, joint="OR"), _rule(path[-1:], leaf), _rule(path[:-1], leaf)
    not_negated = "You copied every test as it is written. On a False branch, reverse the test."
    lets_in = (
        "You let a row exactly on the threshold take a False branch. For that row the test is True, so shut it out."
    )
    shuts_out = "You shut out a row exactly on the threshold of a True branch. Keep the test as it is written."
    return [
        ("false_not_negated", copied, not_negated),
        ("boundary_kept", false_or_equal, lets_in),
        (
            "or_not_and",
            with_or,
            "You joined the conditions with OR, so one would be enough. Make a row meet all of them.",
        ),
        ("strict_true", strict, shuts_out),
        ("both_negated", negated, "You reversed the test on a True branch too. Reverse a test only on a False branch."),
        (
            "last_test_only",
            last_only,
            "You gave only the last branch. Add a condition for each earlier branch.",
        ),
        (
            "last_test_missing",
            to_parent,
            "You stopped at the leaf's parent. The last branch needs a condition too, so add it.",
        ),
    ]


@exercise("Question 6: from a path to a rule", minutes=3, data={"leaf": "Approve"})
def q06(ask: Ask, leaf: str) -> None:
    path = [Step("Age", 40, True), Step("Income", 30_000, False)]
    no_k = _rule([path[0], Step("Income", 30, False)], leaf)
    ask.question("""
In a lender's tree, one path takes the True branch at `Age <= 40`, then the False branch at `Income <= 30k`, and ends
in a leaf that says Approve. Write the path as a rule (`q06_rule`). `Age` is in whole years. You may write `30k` or
`30000`.
""")
    step = "Try people on the thresholds. Your rule should cover them only if they would take this path."
    rule = ask.answer("q06_rule", Rule(["Age", "Income"], whole=["Age"]), _rule(path, leaf), step)
    rule.mistakes(_rule_mistakes(path, leaf))
    rule.mistake("thousands_dropped", no_k, "You wrote an income of 30, not 30 thousand. Write `30k` or `30000`.")
    ask.hints(
        "Write one condition for each branch on the path.",
        "If it is false that a number is at most 30k, what do you know about it? Could it be exactly 30k?",
        "Must a row meet one of your conditions to reach the leaf, or all of them?",
    )
    ask.solution("""
The True branch keeps its test: `Age <= 40`. The False branch says that the income is not at most 30k, so
`Income > 30k`. The sign is strict, because an income of exactly 30k passes the test and goes the other way.

A row reaches the leaf only by taking both branches, so the conditions are joined by AND:
**`Age <= 40 AND Income > 30k -> Approve`**.
""")


def _draw_applications(random: Random) -> Data | None:
    return draw_tree_and_leaf(random, DRIVER_CUTS, ["Bronze", "Silver", "Gold", "Refer", "Decline"])


@exercise("The rule for a leaf", minutes=3, draw=_draw_applications)
def own_rule(ask: Ask, tree: Tree, leaf: str) -> None:
    path = path_to(tree, leaf)
    rule = _rule(path, leaf)
    ask.question(
        f"This tree sorts applications for motor insurance. `Age` and `Miles` are always whole numbers."
        f"{written_out(tree)}"
        f"Write the rule that covers exactly the drivers who reach the leaf {leaf} (`own_rule_text`)."
    )
    step = "Trace the path from the root, and write one condition for each branch."
    features = list(DRIVER_CUTS)
    ask.answer("own_rule_text", Rule(features, whole=features), rule, step).mistakes(_rule_mistakes(path, leaf))
    ask.hints(
        "Find the leaf, then work outwards to the root, noting `true=` or `false=` at each level.",
        "A True branch keeps its test and a False branch reverses it. A row must meet all the conditions.",
    )
    ask.solution(path_working(path), f"All three must hold: **`{rule}`**.")
