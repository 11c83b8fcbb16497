"""The price of a leaf, in the textbook's units and in scikit-learn's."""

from itertools import pairwise
from random import Random

from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num, table
from course_lib.exercises.recurring.pruning import cost_mistakes
from course_lib.reference.pruning import cost_complexity, link_strengths


def _draw_prices(random: Random) -> Data:
    leaves = [1]
    for _ in range(4):
        leaves.append(leaves[-1] + random.randint(1, 3))
    strengths = sorted(random.sample(range(2, 42, 2), 4), reverse=True)
    errors = [random.randrange(20, 90, 5)]
    for strength, (fewer, more) in reversed(list(zip(strengths, pairwise(leaves), strict=True))):
        errors.insert(0, errors[0] + strength * (more - fewer))
    winner = random.randint(1, 3)
    return {"leaves": leaves, "errors": errors, "alpha": random.randrange(strengths[winner] + 1, strengths[winner - 1])}


@exercise(
    "Paying for leaves", minutes=4, data={"leaves": [1, 2, 4, 5, 8], "errors": [200, 120, 64, 52, 40], "alpha": 15}
)
@exercise("The cheapest subtree", id="own_price", minutes=4, draw=_draw_prices)
def price(ask: Ask, leaves: list[int], errors: list[int], alpha: int) -> None:
    """The subtrees go from small to large, and neither the first nor the last may be the cheapest."""
    costs = [cost_complexity(error, size, alpha) for error, size in zip(errors, leaves, strict=True)]
    best = costs.index(min(costs))
    rise, lost = errors[best - 1] - errors[best], leaves[best] - leaves[best - 1]
    with_larger = (errors[best] - errors[best + 1]) / (leaves[best + 1] - leaves[best])
    ask.question(
        "Pruning a regression tree gave these subtrees."
        + table({"Leaves": leaves, "Training error $R$": errors}, sideways=True)
        + f"At $\\alpha = {alpha}$, set `{ask.id}_leaves` to the number of leaves of the subtree with the least "
        f"cost-complexity, and `{ask.id}_cost` to that cost. Then let $\\alpha$ rise: set `{ask.id}_handover` to the "
        "value at which the next smaller subtree costs the same as that one."
    )
    size = ask.count(f"{ask.id}_leaves", leaves[best], "Work out R + alpha x leaves for every subtree.")
    size.mistake(
        "no_penalty",
        leaves[-1],
        "That tree has the least training error. Add the price of its leaves before comparing.",
    )
    size.mistake("penalty_only", leaves[0], "That tree has the cheapest leaves, but its training error counts too.")

    cost = ask.number(f"{ask.id}_cost", costs[best], "The cost is the training error plus alpha for each leaf.")
    cost.mistakes(cost_mistakes(errors[best], leaves[best], alpha))

    handover = ask.number(f"{ask.id}_handover", rise / lost, "Write both costs with alpha unknown, and set them equal.")
    handover.mistake("no_division", rise, "That is the whole rise in error. Share it among the leaves that are lost.")
    handover.mistake(
        "larger_neighbour", with_larger, "That is where it ties with the next larger tree, as alpha falls."
    )
    handover.mistake(
        "divides_by_size", rise / leaves[best], "That divides by the tree's size. Divide by the difference in sizes."
    )
    ask.hints(
        "Add a row to the table: each subtree's training error plus the price of its leaves.",
        "For the handover, solve R + α × leaves = R' + α × leaves', for the winner and its smaller neighbour.",
    )
    ask.solution(
        f"Add {alpha} for each leaf to each training error. The costs are {listed(costs)}. The least is "
        f"{errors[best]} + {alpha} × {leaves[best]} = {final(cost.value)}, with {final(size.value)} leaves.",
        f"In the next smaller subtree the error is {num(rise)} higher and the number of leaves is {lost} lower, so the "
        f"two cost the same when α = {num(rise)} / {lost} = {final(handover.value)}.",
    )


def _conversion_mistakes(alpha: float, rows: int) -> Mistakes:
    return [
        ("not_converted", alpha, "That is the textbook alpha, a price set against a sum."),
        ("multiplied", alpha * rows, "That multiplies by N, which converts the other way."),
    ]


@exercise("Alpha in other units", minutes=3, data={"rows": 400, "alpha": 60, "leaves": 8, "scale": 10})
def units(ask: Ask, rows: int, alpha: int, leaves: int, scale: int) -> None:
    ccp_alpha, rescaled = alpha / rows, alpha * scale**2
    ask.question(
        f"A regression tree is grown on {rows} claims, recorded in thousands of dollars. Pruning at the textbook "
        f"$\\alpha = {alpha}$ leaves it with {leaves} leaves. Set `units_ccp` to the `ccp_alpha` that gives the "
        "same tree in scikit-learn.",
        "A colleague records the same claims in hundreds of dollars, so every response "
        f"is {scale} times as large. Set `units_alpha` to the **textbook** $\\alpha$ that matches yours.",
    )
    ccp = ask.number("units_ccp", ccp_alpha, "scikit-learn's error is a mean over all the rows.")
    ccp.mistakes(_conversion_mistakes(alpha, rows))
    ccp.mistake(
        "divides_by_leaves", alpha / leaves, "That divides by the leaves. Alpha is already a price for one leaf."
    )

    theirs = ask.number("units_alpha", rescaled, "Alpha has the same units as Q.")
    theirs.mistake("not_squared", alpha * scale, "That scales alpha as the responses scale. Errors are squared.")
    theirs.mistake("unchanged", alpha, "Every saving has grown, so the old price would prune less.")
    theirs.mistake(
        "still_ccp", rescaled / rows, "That is the colleague's `ccp_alpha`. The question asks for the textbook alpha."
    )
    ask.hints(
        "To keep the same winner, whatever is done to the error must also be done to the price.",
        "scikit-learn divides the error by N. Multiplying every response by k multiplies every Q by k squared.",
    )
    ask.solution(
        f"scikit-learn divides the whole cost by N, so `ccp_alpha` = {alpha} / {rows} = {final(ccp_alpha)}.",
        f"Responses {scale} times as large make every Q, and so every link's strength, {scale**2} times as "
        f"large. The price must keep up: {alpha} × {scale**2} = {final(rescaled)}.",
    )


def _draw_boxes(random: Random) -> Data:
    left, right = random.sample(range(4, 17), 2)
    left_mse, right_mse = random.sample(range(2, 13), 2)
    parent_mse = (left * left_mse + right * right_mse) // (left + right) + random.randint(2, 6)
    return {
        "rows": random.choice([50, 100, 200, 250, 500]),
        "samples": [left + right, left, right],
        "squared_error": [parent_mse, left_mse, right_mse],
    }


@exercise("From scikit-learn's numbers to alpha, and back", minutes=4, draw=_draw_boxes)
def own_ccp(ask: Ask, rows: int, samples: list[int], squared_error: list[int]) -> None:
    parent, left, right = (n * mse for n, mse in zip(samples, squared_error, strict=True))
    alpha = link_strengths({1: parent, 2: left, 3: right})[1]
    from_means, per_row = squared_error[0] - sum(squared_error[1:]), alpha / samples[0]
    nodes = ["Weakest link", "Left leaf", "Right leaf"]
    ask.question(
        f"scikit-learn grew a regression tree on {rows} rows. Its weakest link is a node whose children are both "
        "leaves. For these three nodes it shows the number of rows and their mean squared error:"
        + table({"Node": nodes, "`samples`": samples, "`squared_error`": squared_error})
        + "Set `own_ccp_textbook` to the textbook $\\alpha$ (with the error as a sum of squares) at which this link "
        "is cut, and `own_ccp_sklearn` to the `ccp_alpha` at which it is cut."
    )
    textbook = ask.number("own_ccp_textbook", alpha, "Turn each mean squared error into a Q first.")
    textbook.mistake(
        "means_not_sums", from_means, "That subtracts the mean squared errors as they stand. Only sums add up."
    )
    textbook.mistake("divides_by_leaves", alpha / 2, "That divides by two leaves. The cut loses only one.")
    textbook.mistake(
        "fall_in_mean", per_row, "That is the fall in the node's mean squared error. Alpha is set against sums."
    )

    ccp = ask.number("own_ccp_sklearn", alpha / rows, "Which number of rows is N?")
    ccp.mistake("divides_by_node_size", per_row, "That divides by the node's rows. N counts all the training rows.")
    ccp.mistakes(_conversion_mistakes(alpha, rows))
    ask.hints(
        "A node's Q is its `samples` times its `squared_error`.",
        "With two leaves, g is the node's Q less both leaves' Qs. scikit-learn then shares that over the whole data.",
    )
    ask.solution(
        f"Multiplying `samples` by `squared_error` gives Q = {parent}, {left}, {right}. The cut loses one leaf, so "
        f"α = {parent} − {left} − {right} = {final(alpha)}. Dividing by all N = {rows} training "
        f"rows gives `ccp_alpha` = {final(ccp.value)}."
    )
