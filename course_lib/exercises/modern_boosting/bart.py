"""BART in outline: the partial residual, and the mean after the burn-in."""

import numpy as np

from course_lib.exercises.authoring import Ask, exercise, final, listed
from course_lib.exercises.modern_boosting.notation import added


@exercise(
    "Two steps of BART",
    minutes=3,
    data={"y": 30, "trees": [9, 5, 7, 4], "sums": [12, 19, 27, 24, 29, 26, 22], "burn_in": 2},
)
def bart_steps(ask: Ask, y: int, trees: list[int], sums: list[int], burn_in: int) -> None:
    others, kept = [trees[0], *trees[2:]], sums[burn_in:]
    partial, prediction = y - sum(others), np.mean(kept)
    ask.question(
        f"A BART model (Bayesian additive regression trees) is the sum of {len(trees)} trees. A training row has "
        f"y = {y}. The trees now predict {listed(trees)} for it, in that order. Tree 2 is about to be changed. Give "
        "this row's partial residual for tree 2 (`bart_steps_residual`).",
        f"For a new row, the sums of the trees after iterations 1 to {len(sums)} are {listed(sums)}. The burn-in is "
        f"{burn_in} iterations. Give BART's prediction for that row (`bart_steps_prediction`).",
    )
    first = ask.number("bart_steps_residual", partial, "What do the other trees leave for tree 2 to explain?")
    first.mistake("all_trees", y - sum(trees), "You subtracted every tree. Leave out the tree that is being changed.")
    first.mistake("earlier_trees", y - trees[0], "You subtracted only the earlier tree. Subtract the later ones too.")
    first.mistake("own_tree", y - trees[1], "You subtracted tree 2. Subtract all the other trees.")
    second = ask.number(
        "bart_steps_prediction", prediction, "Drop the burn-in, and combine the iterations that remain."
    )
    second.mistake("keeps_burn_in", np.mean(sums), "You averaged every iteration. Drop the burn-in first.")
    second.mistake("last", sums[-1], "You took the last iteration, as boosting would. BART averages its iterations.")
    second.mistake("added", sum(kept), "You added the iterations. Each is a whole model, so average them.")
    ask.hints(
        "A partial residual leaves one tree out.", "Trees are added within an iteration. Iterations are averaged."
    )
    ask.solution(
        f"Subtract the other three trees: {y} - ({added(others)}) = {final(partial)}.",
        f"Drop the first {burn_in} sums, and average the rest: ({added(kept)}) / {len(kept)} = {final(prediction)}.",
    )
