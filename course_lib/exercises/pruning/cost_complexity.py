"""The price of a leaf, in the textbook's units and in scikit-learn's."""

from random import Random

from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, listed, num, table
from course_lib.exercises.pruning.fitted_trees import draw_subtrees
from course_lib.exercises.recurring.pruning import cost_mistakes
from course_lib.reference.pruning import cost_complexity, link_strengths


@exercise(
    "Paying for leaves", minutes=4, data={"leaves": [1, 2, 4, 5, 8], "errors": [200, 120, 64, 52, 40], "alpha": 15}
)
@exercise("The cheapest subtree", id="own_price", minutes=4, draw=draw_subtrees)
def price(ask: Ask, leaves: list[int], errors: list[int], alpha: int) -> None:
    """The subtrees go from small to large, and neither the first nor the last may be the cheapest."""
    costs = [cost_complexity(error, size, alpha) for error, size in zip(errors, leaves, strict=True)]
    best = costs.index(min(costs))
    rise, lost = errors[best - 1] - errors[best], leaves[best] - leaves[best - 1]
    with_larger = (errors[best] - errors[best + 1]) / (leaves[best + 1] - leaves[best])
    ask.question(
        "Pruning a regression tree gave these subtrees."
        + table({"Leaves": leaves, "Training error $R$ (the RSS)": errors}, sideways=True)
        + f"The price of a leaf is $\\alpha = {alpha}$. Set `{ask.id}_leaves` to the number of leaves of the subtree "
        f"with the least cost-complexity, and `{ask.id}_cost` to that cost. Then let $\\alpha$ rise. Set "
        f"`{ask.id}_handover` to the value at which the next smaller subtree costs the same as that one."
    )
    size = ask.count(f"{ask.id}_leaves", leaves[best], "Work out R + alpha x leaves for every subtree.")
    size.mistake(
        "no_penalty",
        leaves[-1],
        "You chose the least training error. Add the price of the leaves before you compare.",
    )
    size.mistake(
        "penalty_only", leaves[0], "You chose the fewest leaves. Add each tree's training error before you compare."
    )

    cost = ask.number(f"{ask.id}_cost", costs[best], "The cost is the training error plus alpha for each leaf.")
    cost.follows("errors[leaves == size][0] + alpha * size", size=size, leaves=leaves, errors=errors, alpha=alpha)
    cost.mistakes(cost_mistakes(errors[best], leaves[best], alpha))

    handover = ask.number(f"{ask.id}_handover", rise / lost, "Write both costs with alpha unknown, and set them equal.")
    formula = "(errors[leaves < size][-1] - errors[leaves == size][0]) / (size - leaves[leaves < size][-1])"
    handover.follows(formula, size=size, leaves=leaves, errors=errors)
    handover.mistake("no_division", rise, "You gave the whole rise in error. Divide it by the number of leaves lost.")
    handover.mistake(
        "larger_neighbour",
        with_larger,
        "You compared it with the next larger tree. Compare it with the next smaller one.",
    )
    handover.mistake(
        "divides_by_size",
        rise / leaves[best],
        "You divided by the tree's size. Divide by the difference between the two sizes.",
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
        ("not_converted", alpha, "You gave the textbook alpha. Convert it, because scikit-learn's error is a mean."),
        ("multiplied", alpha * rows, "You multiplied by the number of rows. Divide by it instead."),
    ]


@exercise("Alpha in other units", minutes=3, data={"rows": 400, "alpha": 60, "leaves": 8, "scale": 10})
def units(ask: Ask, rows: int, alpha: int, leaves: int, scale: int) -> None:
    ccp_alpha, rescaled = alpha / rows, alpha * scale**2
    ask.question(
        f"A regression tree is grown on {rows} claims, recorded in thousands of dollars. The textbook $\\alpha$ is the "
        f"price of a leaf when the error is a sum of squares (the RSS). Pruning at $\\alpha = {alpha}$ gives a tree "
        f"with {leaves} leaves. Set `units_ccp` to the `ccp_alpha` that gives the same tree in scikit-learn.",
        f"A colleague records the same claims in hundreds of dollars, so every response is {scale} times as large. "
        "Set `units_alpha` to the **textbook** $\\alpha$ that prunes their tree exactly as yours does.",
    )
    ccp = ask.number("units_ccp", ccp_alpha, "scikit-learn's error is a mean over all the rows.")
    ccp.mistakes(_conversion_mistakes(alpha, rows))
    ccp.mistake(
        "divides_by_leaves",
        alpha / leaves,
        "You divided by the number of leaves. Divide by the number of training rows.",
    )

    theirs = ask.number("units_alpha", rescaled, "Alpha has the same units as Q.")
    theirs.mistake(
        "not_squared",
        alpha * scale,
        "You scaled alpha as the responses are scaled. Scale it as their squares are scaled.",
    )
    theirs.mistake(
        "unchanged", alpha, "You kept the same alpha. Every Q has grown, so make alpha grow by the same factor."
    )
    theirs.mistake(
        "still_ccp",
        rescaled / rows,
        "You gave the colleague's `ccp_alpha`. For the textbook alpha, do not divide by the rows.",
    )
    ask.hints(
        "To keep the same winner, whatever is done to the error must also be done to the price.",
        "scikit-learn divides the error by N. Multiplying every response by k multiplies every Q by k squared.",
    )
    ask.solution(
        f"scikit-learn divides the whole cost by N, so `ccp_alpha` = {alpha} / {rows} = {final(ccp_alpha)}.",
        f"Responses {scale} times as large make every Q, and so every link's strength, {scale**2} times as "
        f"large. The price must grow by the same factor: {alpha} × {scale**2} = {final(rescaled)}.",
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
        + "The textbook $\\alpha$ is the price of a leaf when the error is a sum of squares (the RSS). Set "
        "`own_ccp_textbook` to the textbook $\\alpha$ at which this node is pruned to a leaf, and `own_ccp_sklearn` "
        "to the `ccp_alpha` at which that happens."
    )
    textbook = ask.number("own_ccp_textbook", alpha, "Turn each mean squared error into a Q first.")
    textbook.mistake(
        "means_not_sums", from_means, "You subtracted the mean squared errors. First multiply each by its node's rows."
    )
    textbook.mistake(
        "divides_by_leaves", alpha / 2, "You divided by two leaves. The cut loses only one, so leave out that division."
    )
    textbook.mistake(
        "fall_in_mean",
        per_row,
        "You gave the fall in the node's mean squared error. Find the fall in its sum of squares.",
    )

    ccp = ask.number("own_ccp_sklearn", alpha / rows, "Which number of rows is N?")
    ccp.follows("alpha / rows", alpha=textbook, rows=rows)
    ccp.mistake("divides_by_node_size", per_row, "You divided by the node's rows. Divide by all the training rows.")
    ccp.mistakes(_conversion_mistakes(alpha, rows))
    ask.hints(
        "A node's Q is its `samples` times its `squared_error`.",
        "With two leaves, g is the node's Q minus both leaves' Qs. scikit-learn divides that by all the rows.",
    )
    ask.solution(
        f"Multiplying `samples` by `squared_error` gives Q = {parent}, {left}, {right}. The cut loses one leaf, so "
        f"α = {parent} − {left} − {right} = {final(alpha)}. Dividing by all N = {rows} training "
        f"rows gives `ccp_alpha` = {final(ccp.value)}."
    )
