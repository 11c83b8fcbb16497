"""Your own numbers: the variance of an average, feature subsets and importance."""

import math
from itertools import combinations
from random import Random
from typing import Any

from course_lib.answers import Count, Given, Label, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.forests.mistakes import variance_mistakes
from course_lib.reference import forests
from course_lib.reference.growing import predict
from course_lib.reference.impurity import mean
from course_lib.tree import Leaf, Split


def _draw_variance(random: Random) -> dict[str, Any]:
    variance, tenths = random.choice(range(20, 101, 10)), random.choice([1, 2, 3, 4, 6, 7])
    target = variance * tenths // 10 + random.choice([0.1, 0.2, 0.25, 0.5])
    return {"variance": variance, "rho": tenths / 10, "B": random.choice([4, 5, 8, 10]), "target": target}


def _floor(given: Given) -> float:
    return forests.variance_of_average(given.variance, given.rho, math.inf)


def _rounded_up(trees: float) -> int:
    return math.ceil(round(trees, 6))


def _trees_needed(given: Given) -> int:
    return _rounded_up((given.variance - _floor(given)) / (given.target - _floor(given)))


def _variance_solution(given: Given) -> str:
    floor, own = num(_floor(given)), num(given.variance - _floor(given))
    room = num(given.target - _floor(given))
    return (
        f"The floor is {num(given.rho)} × {given.variance} = {floor}, and the other {own} shrinks. With {given.B} "
        f"trees the variance is {floor} + {own} / {given.B} = "
        f"{final(forests.variance_of_average(given.variance, given.rho, given.B))}.\n\n"
        f"The target is {room} above the floor, so {own} / B must be at most {room}. That takes "
        f"{own} / {room} = {final(_trees_needed(given))} trees."
    )


own_variance = Exercise(
    id="own_variance",
    title="How many trees are enough?",
    draw=_draw_variance,
    question=lambda g: (
        f"Each tree's prediction has variance {g.variance}, and the correlation between any two trees is "
        f"{num(g.rho)}. What is the variance of the mean of {g.B} trees (`own_mean_variance`)? What is the smallest "
        f"number of trees whose mean has a variance of at most {num(g.target)} (`own_trees_needed`)?"
    ),
    parts=[
        Part("own_mean_variance", Number(), lambda g: forests.variance_of_average(g.variance, g.rho, g.B),
             "Work out the shared part and the shrinking part separately, then add them.",
             variance_mistakes(lambda g: g.B)),
        Part("own_trees_needed", Count(), _trees_needed, "Put your number back into the formula, then try one fewer.", [
            Mistake("assumes_independence", "That many would do if the trees were independent.",
                    lambda g: _rounded_up(g.variance / g.target)),
            Mistake("drops_floor", "That forgets the floor, which uses up most of the target.",
                    lambda g: _rounded_up((g.variance - _floor(g)) / g.target)),
            Mistake("whole_variance_shrinks", "That divides the whole variance by B. Only the unshared part shrinks.",
                    lambda g: _rounded_up(g.variance / (g.target - _floor(g)))),
            Mistake("one_too_many", "Reaching the target exactly is enough. In code, check for rounding error.",
                    lambda g: _trees_needed(g) + 1),
        ]),
    ],
    hints=[r"The variance of the mean is $\rho s^2 + (1 - \rho) s^2 / B$.",
           "Subtract the floor from the target. The shrinking part has to fit into what is left."],
    solution=_variance_solution,
)  # fmt: skip


def _draw_offer(random: Random) -> dict[str, Any] | None:
    names = list("ABCDEFG")[: random.choice([5, 6, 7])]
    falls = dict(zip(names, random.sample(range(10, 100), len(names)), strict=True))
    offered = sorted(random.sample(names, random.choice([2, 3])))
    return None if max(falls, key=falls.__getitem__) in offered else {"falls": falls, "offered": offered}


def _winner(given: Given, offered: Any) -> str:
    return max(offered, key=given.falls.get)


def _weaker(given: Given) -> list[str]:
    return [name for name, fall in given.falls.items() if fall < given.falls[_winner(given, given.offered)]]


def _chance_of_winning(given: Given) -> float:
    winner = _winner(given, given.offered)
    return mean([_winner(given, offer) == winner for offer in combinations(given.falls, len(given.offered))])


def _chance_of_one_draw(given: Given) -> float | None:
    wins_other_draws = len(_weaker(given)) >= len(given.offered)
    return 1 / math.comb(len(given.falls), len(given.offered)) if wins_other_draws else None


def _offer_solution(given: Given) -> str:
    winner, m = _winner(given, given.offered), len(given.offered)
    wins = ["".join(sorted([winner, *others])) for others in combinations(_weaker(given), m - 1)]
    return (
        f"Of {', '.join(given.offered)}, the largest fall belongs to {final(winner)}. It wins only when everything "
        f"offered with it is weaker, and the weaker features are {', '.join(_weaker(given))}. So it wins the draws "
        f"{', '.join(wins)}: {len(wins)} of {math.comb(len(given.falls), m)}, or {final(_chance_of_winning(given))}."
    )


own_offer = Exercise(
    id="own_offer",
    title="Which feature gets the split?",
    draw=_draw_offer,
    question=lambda g: (
        "At one node of a random forest, the best cut on each feature would lower $Q$ by these amounts."
        + table({"feature": list(g.falls), "fall in Q": g.falls.values()}, sideways=True)
        + f"The node is offered {len(g.offered)} features at random, and they are {', '.join(g.offered)}. Which does "
        f"it split on (`own_winner`)? There were {math.comb(len(g.falls), len(g.offered))} equally likely draws. "
        "What share of them would have led to a split on that same feature (`own_win_chance`)? "
        "Give a fraction, or three decimals."
    ),
    parts=[
        Part("own_winner", Label(), lambda g: _winner(g, g.offered), "Cover up the features that were not offered.", [
            Mistake("best_of_all", "That is what bagging would choose. This node was not offered it.",
                    lambda g: _winner(g, g.falls)),
            Mistake("smallest_fall", "That lowers Q the least of those offered.",
                    lambda g: min(g.offered, key=g.falls.get)),
        ], note="a feature's letter, in quotes"),
        Part("own_win_chance", Number(), _chance_of_winning, "List the draws in which it is the strongest.", [
            Mistake("chance_offered", "That is its chance of being offered. It must also beat the others offered.",
                    lambda g: len(g.offered) / len(g.falls)),
            Mistake("random_feature", "That picks the split's feature at random. Only the offer is random.",
                    lambda g: 1 / len(g.falls)),
            Mistake("this_draw_only", "That is the chance of this one draw. Others lead to the same split.",
                    _chance_of_one_draw),
        ]),
    ],
    hints=["The node takes the largest fall among the features that it is offered.",
           "Your feature wins a draw only if it is in it and every other feature in it is weaker.",
           "List the weaker features, and count the ways to fill the rest of the draw from them."],
    solution=_offer_solution,
)  # fmt: skip

NODES = ["root", "root's True child", "root's False child"]


def _draw_splits(random: Random) -> dict[str, Any]:
    leaves = [random.randrange(5, 45, 5) for _ in range(4)]
    total = random.choice([100, 200, 250, 400, 500])
    falls = random.sample(range(10, total // 4 + 1, 5), 2)
    children = [sum(leaves[:2]) + falls[0], sum(leaves[2:]) + falls[1]]
    first, second = random.sample(["age", "income"], 2)
    return {
        "features": [first, *random.sample([first, second], 2)],
        "node_q": [sum(leaves) + total, *children],
        "true_q": [children[0], leaves[0], leaves[2]],
        "false_q": [children[1], leaves[1], leaves[3]],
    }


def _falls(given: Given) -> list[int]:
    return [q - true - false for q, true, false in zip(given.node_q, given.true_q, given.false_q, strict=True)]


def _for_age(given: Given, amounts: list[int]) -> int:
    return sum(amount for feature, amount in zip(given.features, amounts, strict=True) if feature == "age")


def _age_share(given: Given, amounts: list[int]) -> float:
    return _for_age(given, amounts) / sum(amounts)


own_importance = Exercise(
    id="own_importance",
    title="Share out the credit",
    draw=_draw_splits,
    question=lambda g: (
        "A regression tree has three splits."
        + table({"node": NODES, "splits on": g.features, "its Q": g.node_q, "Q of its True child": g.true_q,
                 "Q of its False child": g.false_q})
        + "What is the impurity importance of age, scaled so that the two features' importances add to 1 "
        "(`own_age_importance`)?"
    ),
    parts=[Part("own_age_importance", Number(), lambda g: _age_share(g, _falls(g)),
                "Find each split's fall in Q. The three should add to the root's Q less that of the four leaves.", [
        Mistake("over_root_q", "That divides by the root's Q, some of which no split removed.",
                lambda g: _for_age(g, _falls(g)) / g.node_q[0]),
        Mistake("counts_splits", "That counts splits. A split earns as much as it lowers Q.",
                lambda g: _age_share(g, [1, 1, 1])),
        Mistake("node_q", "That credits a split with its node's whole Q, not with the fall.",
                lambda g: _age_share(g, g.node_q)),
        Mistake("unscaled", "That is the total fall for age, not yet a share.", lambda g: _for_age(g, _falls(g))),
        Mistake("other_feature", "That is income's share.", lambda g: 1 - _age_share(g, _falls(g))),
    ])],
    hints=["A split's fall is its node's Q less the Q of both children.",
           "Add the falls of the splits on age, and divide by the falls of all three splits."],
    solution=lambda g: (
        f"Each node's Q less its children's gives falls of {listed(_falls(g))}, which add to {sum(_falls(g))}. "
        f"Age earns {_for_age(g, _falls(g))} of that, so its importance is {_for_age(g, _falls(g))} / "
        f"{sum(_falls(g))} = {final(_age_share(g, _falls(g)))}."
    ),
)  # fmt: skip


def _draw_shuffle(random: Random) -> dict[str, Any] | None:
    low = random.randint(4, 9)
    high = low + random.randint(3, 7)
    x = random.sample(range(1, 10), 4)
    shuffled = random.sample(x, 4)
    if all((before <= 5) == (after <= 5) for before, after in zip(x, shuffled, strict=True)):
        return None
    y = [(low if value <= 5 else high) + random.randint(-2, 2) for value in x]
    return {"x": x, "shuffled_x": shuffled, "y": y, "true_leaf": low, "false_leaf": high}


def _answers(given: Given, x: list[int]) -> list[int]:
    stump = Split((0, 5), Leaf(given.true_leaf), Leaf(given.false_leaf))
    return predict(stump, [[value] for value in x]).tolist()


def _error(given: Given, x: list[int]) -> float:
    return forests.prediction_error(given.y, _answers(given, x))


def _rise(given: Given) -> float:
    return _error(given, given.shuffled_x) - _error(given, given.x)


own_shuffle = Exercise(
    id="own_shuffle",
    title="Shuffle a column",
    draw=_draw_shuffle,
    question=lambda g: (
        f"A stump predicts {g.true_leaf} if $x \\le 5$, and {g.false_leaf} otherwise. Here are four held-out rows, "
        "with one shuffle of their $x$ column."
        + table({"y": g.y, "x": g.x, "x after the shuffle": g.shuffled_x})
        + "What is the permutation importance of $x$ on this shuffle, as a rise in mean squared error (`own_rise`)?"
    ),
    parts=[Part("own_rise", Number(), _rise, "Find the mean squared error twice, against the same y.", [
        Mistake("no_baseline", "That is the error after the shuffle. Some of it was there before.",
                lambda g: _error(g, g.shuffled_x)),
        Mistake("total", "That is the rise in the total squared error, not in the mean.", lambda g: 4 * _rise(g)),
        Mistake("reversed", "That subtracts the wrong way round.", lambda g: -_rise(g)),
        Mistake("against_predictions", "That compares the new predictions with the old ones. Compare each with y.",
                lambda g: forests.prediction_error(_answers(g, g.x), _answers(g, g.shuffled_x))),
        Mistake("y_shuffled_too", "That is what moving y along with x gives. The responses stay put.", lambda g: 0),
    ])],
    hints=["Predict the four rows from the true x, and again from the shuffled x.",
           "Score both sets of predictions against y, and subtract the error before from the error after."],
    solution=lambda g: (
        f"The responses are {listed(g.y)}. Before the shuffle the stump predicts {listed(_answers(g, g.x))}, with mean "
        f"squared error {num(_error(g, g.x))}. After it the stump predicts {listed(_answers(g, g.shuffled_x))}, with "
        f"{num(_error(g, g.shuffled_x))}. The rise is {final(_rise(g))}."
    ),
)  # fmt: skip

EXERCISES = [own_variance, own_offer, own_importance, own_shuffle]
