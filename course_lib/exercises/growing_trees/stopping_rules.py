"""When a node stops: `max_depth`, `min_leaf`, and why a small gain is not a reason."""

from random import Random

import numpy as np

from course_lib.answers import Choice, Threshold
from course_lib.exercises.authoring import Ask, Data, Mistakes, exercise, final, num, table
from course_lib.exercises.growing_trees.cuts import best_cut, best_cuts, rows_sent_true, score_table
from course_lib.exercises.growing_trees.definitions import WHAT_THE_LIMITS_ARE
from course_lib.exercises.recurring.scoring_splits import WHAT_Q_IS
from course_lib.reference.impurity import class_counts, gini, sum_of_squares
from course_lib.reference.splits import best_splits, split_scores


@exercise("Split or stop?", minutes=4)
def split_or_stop(ask: Ask) -> None:
    split = "it is split"
    pure = "it is a leaf, because it is pure"
    too_deep = "it is a leaf, because it is at the greatest depth allowed"
    no_cut = "it is a leaf, because no cut is allowed"
    no_gain = "it is a leaf, because its best cut gains nothing"
    synonyms = {
        **dict.fromkeys(["split", "it splits", "it gets split"], split),
        **dict.fromkeys(["no cut", "no cut is allowed", "no cut allowed", "leaf, no cut is allowed"], no_cut),
        **dict.fromkeys(["pure", "it is pure"], pure),
    }
    fates = Choice([split, pure, too_deep, no_cut, no_gain], synonyms)
    in_either_node: Mistakes = [
        (
            "depth_off_by_one",
            too_deep,
            "You stopped because of depth. Compare the node's depth with `max_depth` again: the root is at 0.",
        ),
        (
            "calls_it_pure",
            pure,
            "You called the node pure. A pure node holds only one class, so look at its classes again.",
        ),
    ]
    ask.question(
        "A tree with one feature is being grown with `max_depth = 3` and `min_leaf = 2`. "
        + WHAT_THE_LIMITS_ARE
        + " A node is split unless it is pure or these limits allow no cut.",
        "What happens to each of these nodes (`fate_of_p`, `fate_of_r`)?",
        "| Node | Depth | x | Classes, in the same order |\n"
        "|:-:|:-:|:-:|:-:|\n"
        "| P | 2 | 1, 2, 3, 4 | A, B, B, A |\n"
        "| R | 1 | 5, 7, 7, 7, 9 | A, A, B, B, B |",
    )
    p = ask.answer("fate_of_p", fates, split, "Go through the three stopping rules.")
    p.mistake(
        "stops_without_gain",
        no_gain,
        "You stopped because the cut gains nothing. That is not a stopping rule, so check only the rules given.",
    )
    p.mistake(
        "needs_more_than_min_leaf",
        no_cut,
        "You found no allowed cut. Count again, and allow a side with exactly `min_leaf` rows.",
    )
    p.mistakes(in_either_node)
    r = ask.answer("fate_of_r", fates, no_cut, "List the cuts and their sides' sizes.")
    r.mistake(
        "cuts_between_equal_values",
        split,
        "You split this node. Keep equal values of x on the same side, and count each side's rows again.",
    )
    r.mistake(
        "blames_gain",
        no_gain,
        "You judged a cut by its gain. First count the rows on each side, to see whether it is allowed.",
    )
    r.mistakes(in_either_node)
    ask.hints(
        "For each node ask: is it pure, is it at `max_depth`, and is there any allowed cut?",
        "A cut falls between two different values of x, and must leave at least two rows on each side.",
    )
    ask.solution(
        "Neither node is pure, and neither is at depth 3. In P the cut at 2.5 leaves two rows on each side. "
        f"It gains nothing, but that is not a stopping rule, so {final(split)}. In R the only cuts are at 6 and at 8, "
        f"and each leaves one row alone, so {final(no_cut)}."
    )


@exercise("Which limit matters?", minutes=3, data={"rows": 100, "max_depth": 4})
def most_leaves(ask: Ask, rows: int, max_depth: int) -> None:
    by_depth, threes, eights = 2**max_depth, rows // 3, rows // 8
    with_3, with_8 = min(by_depth, threes), min(by_depth, eights)
    ask.question(
        f"A tree is grown on {rows} rows with `max_depth = {max_depth}`. What is the greatest number of leaves that "
        "it can have with `min_leaf = 3` (`most_leaves_3`), and with `min_leaf = 8` (`most_leaves_8`)?",
        WHAT_THE_LIMITS_ARE,
    )
    small = ask.count("most_leaves_3", with_3, "Work out both limits.")
    small.mistake(
        "ignores_depth", threes, "You used only the limit from the number of rows. Find the limit from the depth too."
    )
    small.mistake(
        "level_short",
        by_depth // 2,
        "You doubled too few times, or doubled the depth. Start from one leaf, and double it at each level.",
    )
    small.mistake("all_nodes", 2 * by_depth - 1, "You counted every node of a full tree. Count only the leaves.")
    large = ask.count("most_leaves_8", with_8, "Work out both limits.")
    large.mistake(
        "ignores_rows", by_depth, "You used only the limit from the depth. Check how many leaves the rows can fill."
    )
    large.mistake("rounds_up", eights + 1, "You rounded up, so one leaf would have too few rows. Round down.")
    large.mistake(
        "not_rounded", rows / 8, "You gave a part of a leaf. Count only the leaves that can be filled completely."
    )
    large.mistake(
        "power_of_two",
        by_depth // 2,
        "You rounded down to a power of two. Some paths can stop early, so count the leaves that can be filled.",
    )
    ask.hints(
        "Each setting sets its own limit on the number of leaves, and the tree must obey both.",
        "Each level can at most double the leaves. And no row is in two leaves.",
    )
    ask.solution(
        f"Four doublings allow {by_depth} leaves. With 3 rows each, {rows} rows could fill {threes}, so depth is the "
        f"limit: {final(with_3)}. With 8 rows each they fill {eights} and a half, and half a leaf is not allowed: "
        f"{final(with_8)}."
    )


@exercise("An impatient rule", minutes=5, data={"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1], "y": [9, 1, 3, 11]})
def impatient(ask: Ask, x1: list[int], x2: list[int], y: list[int]) -> None:
    root_q, score = sum_of_squares(y), best_splits(np.c_[x1, x2], y)[0].score
    fall = root_q - score
    ask.question(
        "A regression tree is grown on these four rows, with no limit on depth or leaf size."
        + table({"x1": x1, "x2": x2, "y": y}, sideways=True)
        + "By how much does the root's best cut lower Q (`impatient_gain`)? Now add a stopping rule: *split a node "
        "only if its best cut lowers Q by at least 5*. What is the total Q of the finished tree's leaves "
        "(`impatient_q`)?",
        WHAT_Q_IS,
    )
    gain = ask.number("impatient_gain", fall, "Subtract the better cut's score from the root's Q.")
    gain.mistake("score_not_gain", score, "You gave the Q that is left after the cut. Subtract it from the root's Q.")
    gain.mistake("worse_feature", 0, "You used the cut with the smaller gain. Try the other feature.")
    gain.mistake(
        "per_row", 1, "You found the fall in the mean squared error. Q is a sum, so do not divide by the rows."
    )
    q = ask.number("impatient_q", root_q, "Apply the rule at the root first.")
    q.mistake(
        "looks_ahead", 0, "You grew two levels. Apply the rule to the root's cut before you look at its children."
    )
    q.mistake("makes_first_cut", score, "You made the first cut. Compare its gain with the rule before you make it.")
    q.mistake("per_row", 17, "You gave a mean squared error. Q is a sum, so do not divide by the rows.")
    ask.hints(
        "Find the root's Q, then the total Q of the two sides for a cut on each feature.",
        "If the root is not split, it has no children, so their cuts are never tried.",
    )
    ask.solution(
        "The mean is 6, so the root has Q = 9 + 25 + 9 + 25 = 68. Cutting on x1 leaves {9, 1} and {3, 11}: "
        "32 + 32 = 64. Cutting on x2 leaves {9, 3} and {1, 11}: 18 + 50 = 68. "
        f"The best gain is {final(fall)}. That is below 5, so the root stays a leaf and Q stays at {final(root_q)}. "
        "Without the rule, each child would have gained 32 and the fit would have been perfect."
    )


def _draw_forbidden_best_cut(random: Random) -> Data | None:
    x, y = sorted(random.sample(range(1, 16), 8)), random.choices("AB", k=8)
    allowed = best_cuts(x, y, min_leaf=3)
    return {"x": x, "y": y} if len(allowed) == 1 and best_cut(x, y).score < allowed[0].score - 1e-9 else None


@exercise("The best cut that is allowed", minutes=6, draw=_draw_forbidden_best_cut)
def own_min_leaf(ask: Ask, x: list[int], y: list[str]) -> None:
    allowed, forbidden = best_cut(x, y, min_leaf=3), best_cut(x, y)
    size = rows_sent_true(x, allowed)
    true_gini, false_gini = (gini(list(class_counts(side).values())) for side in (y[:size], y[size:]))
    even_cut, per_row = None if size == 4 else x[3], allowed.score / len(y)
    ask.question(
        "This node is to be split with `min_leaf = 3` (`minbucket = 3` in R): at least three rows on each side."
        + table({"x": x, "y": y}, sideways=True)
        + "A cut's score is size × Gini, added over its two sides, and a lower score is better. Give the threshold "
        "that is chosen (`own_allowed_cut`) and its score (`own_allowed_score`)."
    )
    step = "Cross out the cuts that leave a side too small, then score the rest."
    cut = ask.answer("own_allowed_cut", Threshold(), allowed.threshold, step)
    cut.mistake(
        "ignores_min_leaf",
        forbidden.threshold,
        "You chose a cut that leaves one side too small. Compare only the cuts that are allowed.",
    )
    cut.mistake(
        "needs_more_than_min_leaf",
        even_cut,
        "You chose the cut with equal sides. A side of exactly three is allowed, so score those cuts too.",
    )
    score = ask.number("own_allowed_score", allowed.score, "Multiply each side's Gini by its number of rows, and add.")
    unsplit = len(y) * float(gini(list(class_counts(y).values())))
    by_size = [unsplit, *split_scores(x, y, "gini")[1].tolist(), unsplit]
    score.follows("by_size[np.sum(x <= cut)]", cut=cut, x=x, by_size=by_size)
    score.mistake(
        "ignores_min_leaf",
        forbidden.score,
        "You scored a cut that leaves one side too small. Score the best cut that is allowed.",
    )
    score.mistake(
        "per_row", per_row, "You divided by the node's size. This score is a total, so leave out the division."
    )
    score.mistake(
        "unweighted",
        true_gini + false_gini,
        "You added the two Ginis. Multiply each by its side's number of rows first.",
    )
    ask.hints(
        "Only three of the seven cuts are allowed.",
        "A side with a rows of A and b rows of B has size × Gini = 2ab / (a + b).",
    )
    ask.solution(
        f"The allowed cuts send 3, 4 or 5 rows to the True side.{score_table(x, y, min_leaf=3)}"
        f"The best is at {final(allowed.threshold)}, which scores {size} × {num(true_gini)} + {len(y) - size} × "
        f"{num(false_gini)} = {final(allowed.score)}. The cut at {num(forbidden.threshold)} would score less, but it "
        "leaves one side too small."
    )
