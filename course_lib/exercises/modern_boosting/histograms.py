"""Searching for a cut in a histogram, freely and under a monotone constraint."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.modern_boosting.notation import GAIN, TOTALS, TWO_SIDES, gain_written_out
from course_lib.reference.modern_boosting import best_cut, cut_gains, cut_leaves, gain, sides

CUTS = ["after bin 1", "after bin 2", "after bin 3"]
WRONG_WAY = "You left out the minus sign in the leaf values. A leaf steps against its gradient."


def _draw_bins(random: Random) -> Data | None:
    G, H, lam = random.choices(range(-7, 8), k=4), random.choices(range(2, 7), k=4), random.randint(1, 3)
    gains = np.sort(cut_gains(G, H, lam))
    if gains[0] < 0.1 or np.diff(gains).min() < 0.1 or not sides(G).all():
        return None
    return {"G": G, "H": H, "lam": lam}


def _histogram(G: list[int], H: list[int], lam: float) -> str:
    return (
        f"A booster has sorted a node's rows into four bins of one feature, from its lowest values to its highest. "
        f"{TOTALS} The penalty on squared leaf values is λ = {lam}, and there is no price for a leaf (γ = 0). "
        "The lower bins go to a cut's True side." + table({"bin": [1, 2, 3, 4], "G": G, "H": H}, sideways=True)
    )


def _cut_table(G: list[int], H: list[int], lam: float) -> dict[str, list[str]]:
    return {
        "cut": CUTS,
        "G: True, False": [listed(pair) for pair in sides(G)],
        "H: True, False": [listed(pair) for pair in sides(H)],
        "leaf values": [listed(pair) for pair in cut_leaves(G, H, lam)],
    }


@exercise("Your histogram", minutes=7, draw=_draw_bins)
def own_histogram(ask: Ask, G: list[int], H: list[int], lam: float) -> None:
    gains, values = cut_gains(G, H, lam), cut_leaves(G, H, lam)
    best = int(gains.argmax())
    ask.question(
        _histogram(G, H, lam) + "Give the gains of the cuts after bins 1, 2 and 3 (`own_histogram_gains`). Give the "
        f"two leaf values of the best cut, before shrinking (`own_histogram_leaves`). {GAIN}"
    )
    step = "For each cut, add G and H over all the bins on each side. Then use the formula for the gain."
    answer = ask.answer("own_histogram_gains", ListOf(Number()), gains, step, "a list of three numbers")
    message = "You used only the two bins beside each cut. Add up all the bins on each side."
    answer.mistake("neighbours_only", [gain(G[k : k + 2], H[k : k + 2], lam) for k in range(3)], message)
    answer.mistake("no_half", 2 * gains, "You left out the factor 1/2. Halve each gain.")
    answer.mistake("no_lambda", cut_gains(G, H, 0), "You left out λ. Add it to every H that you divide by.")
    message = "You added the two leaves' terms only. Subtract the term of the unsplit node."
    answer.mistake("node_left_out", gains + sum(G) ** 2 / (sum(H) + lam) / 2, message)

    step = "Take the cut with the largest gain, and divide -G by H + λ on each of its sides."
    leaves = ask.answer("own_histogram_leaves", ListOf(Number()), values[best], step, TWO_SIDES)
    leaves.follows("values[np.argmax(gains)]", gains=answer, values=values)
    leaves.mistake("wrong_way", -values[best], WRONG_WAY)
    leaves.mistake("no_lambda", cut_leaves(G, H, 0)[best], "You left out λ. Add it to H on each side.")
    leaves.mistake("least_gain", values[gains.argmin()], "You took the cut with the least gain. Take the largest.")
    ask.hints(
        "Write the running totals of G and H under the table. They are the True side of each cut.",
        "The False side is the node's total minus the True side. The unsplit node's term is the same for every cut.",
    )
    working = [gain_written_out(*totals, lam) for totals in zip(sides(G), sides(H), strict=True)]
    ask.solution(
        f"The node has G = {sum(G)} and H = {sum(H)}. Running totals give each True side, and subtraction gives each "
        "False side."
        + table(_cut_table(G, H, lam) | {"gain": working})
        + f"The gains are {final(gains)}. The best cut is {CUTS[best]}, and its leaf values are {final(values[best])}."
    )


@exercise(
    "What bins save",
    minutes=3,
    data={"values": [4000, 900, 12], "bins": 64, "node": [-5, 2, 6, 1], "child": [-3, 4, 1, -2]},
)
def bins_save(ask: Ask, values: list[int], bins: int, node: list[int], child: list[int]) -> None:
    kept = np.minimum(values, bins)
    cuts, other = int(np.sum(kept - 1)), np.subtract(node, child)
    ask.question(
        f"Three features have {values[0]}, {values[1]} and {values[2]} different values. A histogram booster gives "
        f"each feature {bins} bins, or one bin for each value if it has fewer values than that. How many cuts does it "
        "score at the root, over all three features (`bins_save_cuts`)?",
        "In another model, a node has been split. The table gives the total gradient G in each bin of one feature."
        + table({"bin": [1, 2, 3, 4], "G in the node": node, "G in its True child": child}, sideways=True)
        + "Give G in each bin of the False child (`bins_save_child`).",
    )
    count = ask.count("bins_save_cuts", cuts, "Count each feature's bins. A cut lies between two neighbouring bins.")
    count.mistake("counts_bins", int(kept.sum()), "You counted the bins. Count the gaps between them.")
    message = "You gave every feature the full number of bins. A feature cannot have more bins than values."
    count.mistake("all_full", len(values) * (bins - 1), message)
    count.mistake(
        "no_bins", sum(values) - len(values), "You counted the cuts between values. Count those between bins."
    )
    step = "Every row of the node is in exactly one of its children."
    answer = ask.answer("bins_save_child", ListOf(Number()), other, step, "a list of four numbers")
    answer.mistake("added", np.add(node, child), "You added the two lines. The node already includes its True child.")
    answer.mistake("backwards", -other, "You subtracted the node from the child. Subtract the other way round.")
    ask.hints("Four bins in a line have three gaps between them.", "In each bin, the two children add up to the node.")
    ask.solution(
        f"The features get {listed(kept)} bins. Each has one cut fewer than it has bins, so there are {final(cuts)}.",
        f"Subtract the True child from the node, bin by bin: {final(other)}. No row has to be read again.",
    )


def _draw_constraint(random: Random) -> Data | None:
    """The free search would choose a forbidden cut."""
    if (data := _draw_bins(random)) is None:
        return None
    direction = -1 if best_cut(**data) == best_cut(**data, direction=1) else 1
    return data | {"direction": direction} if best_cut(**data, direction=direction) else None


@exercise("Your monotone constraint", minutes=6, draw=_draw_constraint)
def own_monotone(ask: Ask, G: list[int], H: list[int], lam: float, direction: int) -> None:
    gains, values = cut_gains(G, H, lam), cut_leaves(G, H, lam)
    allowed = direction * (values[:, 1] - values[:, 0]) >= 0
    best, free = int(np.where(allowed, gains, 0).argmax()), int(gains.argmax())
    ask.question(
        _histogram(G, H, lam)
        + f"This node is the root. The prediction must never {'fall' if direction > 0 else 'rise'} "
        "as the feature increases. Find the best cut that obeys this constraint. Give its two leaf values before "
        f"shrinking (`own_monotone_leaves`), and its gain (`own_monotone_gain`). {GAIN}"
    )
    ignored = "You took the cut with the largest gain, but its leaves are in the forbidden order. Discard such cuts."
    step = "Find both leaf values of each cut. Discard the cuts whose values are in the forbidden order."
    leaves = ask.answer("own_monotone_leaves", ListOf(Number()), values[best], step, TWO_SIDES)
    leaves.mistake("constraint_ignored", values[free], ignored)
    leaves.mistake("wrong_way", -values[free], WRONG_WAY)
    message = "You swapped the leaves of a forbidden cut. Discard that cut, and choose among the others."
    leaves.mistake("leaves_swapped", values[free][::-1], message)
    leaves.mistake("no_lambda", cut_leaves(G, H, 0)[best], "You left out λ. Add it to H on each side.")
    answer = ask.number("own_monotone_gain", gains[best], "Among the cuts that are allowed, take the largest gain.")
    answer.mistake("constraint_ignored", gains[free], ignored)
    answer.mistake("no_half", 2 * gains[best], "You left out the factor 1/2. Halve the gain.")
    ask.hints(
        "Work out the leaf values, -G / (H + λ), before any gain. Then you need the gains of the allowed cuts only.",
        "The True side holds the lower values of the feature. Read each pair of leaves from True to False.",
    )
    ask.solution(
        f"The False leaf must be at {'least' if direction > 0 else 'most'} as large as the True leaf."
        + table(_cut_table(G, H, lam) | {"allowed": ["yes" if each else "no" for each in allowed]})
        + f"The best allowed cut is {CUTS[best]}, with leaf values {final(values[best])}. Its gain is "
        f"{gain_written_out(sides(G)[best], sides(H)[best], lam)} = {final(gains[best])}."
    )
