"""The variance of the mean of correlated trees, and what more trees can do for it."""

import math
from random import Random

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, Data, exercise, final, num
from course_lib.exercises.recurring.forests import variance_mistakes
from course_lib.reference.forests import variance_of_average

ADD_THE_PARTS = "Work out the shared part and the shrinking part separately, then add them."


@exercise("Ten correlated trees", minutes=2, data={"B": 10, "rho": 0.3, "variance": 1})
def ten_trees(ask: Ask, B: int, rho: float, variance: int) -> None:
    floor, unshared, of_mean = rho * variance, (1 - rho) * variance, variance_of_average(variance, rho, B)
    ask.question(
        f"A forest has $B = {B}$ trees. Each tree's prediction has variance {variance}, and the correlation between "
        f"any two of them is {rho}. What is the variance of their mean (`ten_trees_variance`)?"
    )
    ask.number("ten_trees_variance", of_mean, ADD_THE_PARTS).mistakes(variance_mistakes(variance, rho, B))
    ask.hints(
        "One part of a tree's variance is shared with the other trees, and the rest is its own.",
        r"The shared part, $\rho s^2$, stays whole. The rest is divided by the number of trees.",
    )
    ask.solution(
        f"The shared part is {rho} × {variance} = {num(floor)}. The other {num(unshared)} is divided among {B} trees, "
        f"giving {num(unshared / B)}. Together they make {final(of_mean)}. "
        f"Independent trees would have reached {num(variance / B)}."
    )


def _draw_variance(random: Random) -> Data:
    variance, tenths = random.choice(range(20, 101, 10)), random.choice([1, 2, 3, 4, 6, 7])
    target = variance * tenths // 10 + random.choice([0.1, 0.2, 0.25, 0.5])
    return {"variance": variance, "rho": tenths / 10, "B": random.choice([4, 5, 8, 10]), "target": target}


def _trees_to_shrink(variance: float, target: float) -> int:
    """Rounded first, so that floating-point error cannot add a tree."""
    return math.ceil(round(variance / target, 6))


@exercise("How many trees are enough?", minutes=5, draw=_draw_variance)
def own_variance(ask: Ask, variance: int, rho: float, B: int, target: float) -> None:
    floor, of_mean = rho * variance, variance_of_average(variance, rho, B)
    unshared, room = variance - floor, target - floor
    needed, if_independent = _trees_to_shrink(unshared, room), _trees_to_shrink(variance, target)
    without_floor, all_shrinking = _trees_to_shrink(unshared, target), _trees_to_shrink(variance, room)
    ask.question(
        f"Each tree's prediction has variance {variance}, and the correlation between any two trees is "
        f"{num(rho)}. What is the variance of the mean of {B} trees (`own_mean_variance`)? What is the smallest "
        f"number of trees whose mean has a variance of at most {num(target)} (`own_trees_needed`)?"
    )
    ask.number("own_mean_variance", of_mean, ADD_THE_PARTS).mistakes(variance_mistakes(variance, rho, B))

    trees = ask.count("own_trees_needed", needed, "Put your number back into the formula, then try one fewer.")
    trees.mistake(
        "assumes_independence", if_independent, "You treated the trees as independent. Use their correlation."
    )
    trees.mistake("drops_floor", without_floor, "You left out the shared part. Subtract it from the target first.")
    trees.mistake(
        "whole_variance_shrinks", all_shrinking, "You divided the whole variance by B. Divide only the unshared part."
    )
    trees.mistake(
        "one_too_many", needed + 1, "You took one tree too many. The variance may equal the target, so try one fewer."
    )
    ask.hints(
        r"The variance of the mean is $\rho s^2 + (1 - \rho) s^2 / B$.",
        "Subtract the floor from the target. The shrinking part has to fit into what is left.",
    )
    ask.solution(
        f"The floor is {num(rho)} × {variance} = {num(floor)}, and the other {num(unshared)} shrinks. With {B} "
        f"trees the variance is {num(floor)} + {num(unshared)} / {B} = {final(of_mean)}.",
        f"The target is {num(room)} above the floor, so {num(unshared)} / B must be at most {num(room)}. That takes "
        f"{num(unshared)} / {num(room)} = {final(needed)} trees.",
    )


@exercise("Ten times the trees", minutes=2)
def more_trees(ask: Ask) -> None:
    ask.question(
        "A random forest has $B = 300$ fully grown trees. You raise $B$ to 3,000, with the same data and settings. "
        "What should you expect of its error on new data?"
    )
    rises = "It rises, because the larger model overfits"
    tenth = "It falls to about a tenth"
    falls = "It falls a long way, because the bias shrinks"
    levels_off = "It stays about the same or falls slightly"
    wordings = dict.fromkeys(["stays about the same", "about the same", "falls slightly"], levels_off)
    step = "Ask which of noise, bias and the two parts of the variance depend on the number of trees."
    choice = ask.answer("more_trees_choice", Choice([rises, tenth, falls, levels_off], wordings), levels_off, step)
    choice.mistake(
        "overfits", rises, "You treated more trees like more leaves. Ask what one more term does to an average."
    )
    choice.mistake(
        "one_tenth", tenth, "You divided the whole error by ten. Ask which part of it depends on the number of trees."
    )
    choice.mistake(
        "less_bias", falls, "You expected less bias. Compare the bias of an average with that of one of its trees."
    )
    ask.hints(
        "The error is noise, plus squared bias, plus variance. Where does $B$ appear?",
        r"How much of $(1 - \rho) s^2 / B$ is left at $B = 300$?",
    )
    ask.solution(
        r"Noise, bias and the floor $\rho s^2$ do not depend on $B$. The only term that does is already down to 1/300 "
        f"of its first size, and it can only shrink. {final(levels_off)}."
    )
