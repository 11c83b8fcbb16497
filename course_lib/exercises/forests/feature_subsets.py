"""Offering each split a random few of the features."""

import math
from itertools import combinations
from random import Random

from course_lib.answers import Choice, Label
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table


@exercise("What makes it a random forest?", minutes=2)
def feature_draws(ask: Ask) -> None:
    ask.question(
        "A random forest has $p = 12$ features. A split may use only $m = 3$ of them (`mtry = 3`), drawn at random. "
        "When are the 3 drawn (`draw_when`)? Compared with bagging, what does this do to the trees (`draw_effect`)?"
    )
    once, each_tree, each_split = "Once for the whole forest", "Once for each tree", "Afresh at every split"
    step = "Ask how many different features one tree can use."
    wordings = {
        f"{again}at {every} {split}": each_split
        for again in ("", "again ")
        for every in ("each", "every")
        for split in ("split", "node")
    }
    when = ask.answer("draw_when", Choice([once, each_tree, each_split], wordings), each_split, step)
    when.mistake(
        "once", once, "You chose one draw in all, so nine features are never used. Ask how a tree could use all."
    )
    when.mistake(
        "each_tree",
        each_tree,
        "You chose one draw for each tree, so it has only three features. Ask how it could use all.",
    )

    better = "Each tree is usually more accurate, and the trees are less correlated"
    less_alike = "Each tree is usually less accurate, and the trees are less correlated"
    more_alike = "Each tree is usually less accurate, and the trees are more correlated"
    step = "Think of one node that is not offered the strongest feature."
    effect = ask.answer("draw_effect", Choice([better, less_alike, more_alike]), less_alike, step)
    effect.mistake(
        "better_trees",
        better,
        "You said that each tree improves. Think of a node that is not offered its best feature.",
    )
    effect.mistake(
        "more_alike", more_alike, "You said that the trees become more alike. Think of two roots with different offers."
    )
    ask.hints(
        "Could one tree in this forest use all 12 features?",
        "Bagged trees all tend to start with the same strong feature. What happens when it is often missing?",
    )
    ask.solution(
        f"{final(each_split)}, so one tree can still use every feature. A node often has to use a weaker split, and "
        f"different trees use different ones. {final(less_alike)}. The lower correlation lowers the floor under the "
        "forest's variance."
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
        "At one node of a random forest, the best cut on each feature would lower $Q$, the sum of squared errors, by "
        "these amounts."
        + table({"feature": falls, "fall in Q": falls.values()}, sideways=True)
        + f"The node is offered {m} features at random, and they are {listed(offered)}. Which does "
        f"it split on (`own_winner`)? There were {draws} equally likely draws. "
        "What share of them would have led to a split on that same feature (`own_win_chance`)? "
        "Give a fraction, or three decimals."
    )
    step = "Cover up the features that were not offered."
    feature = ask.answer(
        "own_winner",
        Label({f"feature {name}": name for name in "ABCDEFG"}),
        winner,
        step,
        "a feature's letter, in quotes",
    )
    feature.mistake(
        "best_of_all", best_of_all, "You chose the best of all the features. Choose only among those that were offered."
    )
    feature.mistake("smallest_fall", loser, "You chose the smallest fall in Q among those offered. Choose the largest.")

    chance = ask.number("own_win_chance", len(wins) / draws, "List the draws in which it is the strongest.")
    wins_of = {name.lower(): math.comb(sum(fall < falls[name] for fall in falls.values()), m - 1) for name in falls}
    chance.follows("wins[winner] / draws", winner=feature, wins=wins_of, draws=draws)
    chance.mistake(
        "chance_offered",
        m / p,
        "You gave its chance of being offered. Count only the draws in which it is also the best.",
    )
    chance.mistake(
        "random_feature",
        1 / p,
        "You gave every feature the same chance. Count the draws in which this one is the best.",
    )
    chance.mistake(
        "this_draw_only", one_draw, "You counted only this draw. Count the other draws that lead to the same split too."
    )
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
