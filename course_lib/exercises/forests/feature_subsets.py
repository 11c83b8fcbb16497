"""Offering each split a random few of the features."""

import math
from itertools import combinations
from random import Random

from course_lib.answers import Choice, Label
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table


@exercise("What makes it a random forest?", minutes=2)
def feature_draws(ask: Ask) -> None:
    ask.question(
        "A random forest has 12 features and offers $m = 3$ at a time. When are the 3 drawn (`draw_when`)? "
        "Compared with bagging, what does this do to the trees (`draw_effect`)?"
    )
    once, each_tree, each_split = "Once for the whole forest", "Once for each tree", "Afresh at every split"
    step = "Ask how many different features one tree can use."
    when = ask.answer("draw_when", Choice([once, each_tree, each_split]), each_split, step)
    when.mistake("once", once, "That would just throw nine features away.")
    when.mistake("each_tree", each_tree, "Then no tree could ever combine more than three features.")

    better = "Each tree is usually more accurate, and the trees are less correlated"
    less_alike = "Each tree is usually less accurate, and the trees are less correlated"
    more_alike = "Each tree is usually less accurate, and the trees are more correlated"
    step = "Think of one node that is not offered the strongest feature."
    effect = ask.answer("draw_effect", Choice([better, less_alike, more_alike]), less_alike, step)
    effect.mistake("better_trees", better, "A node that is denied its best feature does not make a better split.")
    effect.mistake("more_alike", more_alike, "Trees that must use different features do not become more alike.")
    ask.hints(
        "Could one tree in this forest use all 12 features?",
        "Bagged trees all tend to start with the same strong feature. What happens when it is often missing?",
    )
    ask.solution(
        f"{final(each_split)}, so one tree can still use every feature. A node often has to settle for a weaker "
        f"split, and different trees settle for different ones. {final(less_alike)}. The lower correlation "
        "lowers the floor under the forest's variance."
    )


def _draw_offer(random: Random) -> Data | None:
    names = list("ABCDEFG")[: random.choice([5, 6, 7])]
    falls = dict(zip(names, random.sample(range(10, 100), len(names)), strict=True))
    offered = sorted(random.sample(names, random.choice([2, 3])))
    return None if max(falls, key=falls.__getitem__) in offered else {"falls": falls, "offered": offered}


@exercise("Which feature gets the split?", minutes=5, draw=_draw_offer)
def own_offer(ask: Ask, falls: dict[str, int], offered: list[str]) -> None:
    p, m, fall_of = len(falls), len(offered), falls.__getitem__
    winner, loser, best_of_all = max(offered, key=fall_of), min(offered, key=fall_of), max(falls, key=fall_of)
    weaker = [name for name in falls if falls[name] < falls[winner]]
    wins = ["".join(sorted([winner, *others])) for others in combinations(weaker, m - 1)]
    draws = math.comb(p, m)
    one_draw = 1 / draws if len(wins) > 1 else None
    ask.question(
        "At one node of a random forest, the best cut on each feature would lower $Q$ by these amounts."
        + table({"feature": falls, "fall in Q": falls.values()}, sideways=True)
        + f"The node is offered {m} features at random, and they are {listed(offered)}. Which does "
        f"it split on (`own_winner`)? There were {draws} equally likely draws. "
        "What share of them would have led to a split on that same feature (`own_win_chance`)? "
        "Give a fraction, or three decimals."
    )
    step = "Cover up the features that were not offered."
    feature = ask.answer("own_winner", Label(), winner, step, "a feature's letter, in quotes")
    feature.mistake("best_of_all", best_of_all, "That is what bagging would choose. This node was not offered it.")
    feature.mistake("smallest_fall", loser, "That lowers Q the least of those offered.")

    chance = ask.number("own_win_chance", len(wins) / draws, "List the draws in which it is the strongest.")
    chance.mistake(
        "chance_offered", m / p, "That is its chance of being offered. It must also beat the others offered."
    )
    chance.mistake("random_feature", 1 / p, "That picks the split's feature at random. Only the offer is random.")
    chance.mistake("this_draw_only", one_draw, "That is the chance of this one draw. Others lead to the same split.")
    ask.hints(
        "The node takes the largest fall among the features that it is offered.",
        "Your feature wins a draw only if it is in it and every other feature in it is weaker.",
        "List the weaker features, and count the ways to fill the rest of the draw from them.",
    )
    ask.solution(
        f"Of {listed(offered)}, the largest fall belongs to {final(winner)}. It wins only when everything "
        f"offered with it is weaker, and the weaker features are {listed(weaker)}. So it wins the draws "
        f"{listed(wins)}: {len(wins)} of {draws}, or {final(chance.value)}."
    )
