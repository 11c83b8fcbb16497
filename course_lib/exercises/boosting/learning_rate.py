"""What a shrunken step does to a group's residual, and to the error."""

import math
from random import Random

from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table
from course_lib.exercises.boosting.notation import bracketed
from course_lib.exercises.boosting.residuals import cancelling_leaves
from course_lib.exercises.recurring.boosted_models import (
    FALL_NOT_REST,
    error_after_round_mistakes,
    group_prediction_mistakes,
)


def _rounds_until(share: float, kept_each_round: float) -> int:
    return math.floor(math.log(share) / math.log(kept_each_round)) + 1


@exercise("How many small steps?", minutes=4, data={"rate": 0.2, "share": 0.1})
def rounds_needed(ask: Ask, rate: float, share: float) -> None:
    kept = 1 - rate
    after_3, rounds = kept**3, _rounds_until(share, kept)
    rate_kept = "You used the rate as the share that stays. Use it as the share that each round removes."
    ask.question(
        f"Every tree of a boosted model gives the same group of rows a leaf to itself. The learning rate is {rate}. "
        "What share of the group's first mean residual is left after 3 rounds (`rounds_needed_left`, between 0 and "
        f"1)? After how many rounds is less than {share:.0%} of it left for the first time (`rounds_needed_count`)?"
    )

    left = ask.number("rounds_needed_left", after_3, "Find the share left after one round.")
    left.mistake(
        "equal_steps", 1 - 3 * rate, "You removed the same amount in every round. Remove a share of what is still left."
    )
    left.mistake("share_removed", 1 - after_3, "You gave the share that has been removed. Give the share that is left.")
    left.mistake("rate_kept", rate**3, rate_kept)

    count = ask.count("rounds_needed_count", rounds, "Keep multiplying by the share that one round leaves.")
    equal_steps = math.ceil((1 - share) / rate)
    count.mistake(
        "equal_steps", equal_steps, "You removed the same amount in every round. Remove a share of what is still left."
    )
    count.mistake(
        "rounded_down",
        rounds - 1,
        "You stopped while slightly too much was left. Go on until the share is below the limit.",
    )
    count.mistake("rate_kept", _rounds_until(share, rate), rate_kept)

    ask.hints(
        "Suppose that the mean residual is 100. What does the first tree's leaf hold, and how much of it is added?",
        "Each round multiplies what is left by 1 - rate. Keep multiplying, by calculator or in a loop.",
    )
    ask.solution(
        f"Each round removes {rate} of what is left, and so multiplies it by {num(kept)}. Three rounds leave "
        f"{num(kept)}³ = {final(after_3)}. Carrying on, {rounds - 1} rounds leave {kept ** (rounds - 1):.3f}, still "
        f"too much, and {final(rounds)} rounds leave {kept**rounds:.3f}."
    )


def _draw_fall(random: Random) -> Data:
    left_rows, left, right = cancelling_leaves(random, random.randint(1, 5))
    copies = random.choice([5, 10])
    sizes = [copies * left_rows, copies * (6 - left_rows)]
    gain = sizes[0] * left**2 + sizes[1] * right**2
    before = 100 * (gain // 100 + random.randint(2, 6))
    return {"before": before, "sizes": sizes, "leaves": [left, right], "rate": random.choice([0.1, 0.2, 0.4, 0.5])}


@exercise("How far does the error fall?", minutes=5, draw=_draw_fall)
def own_fall(ask: Ask, before: int, sizes: list[int], leaves: list[int], rate: float) -> None:
    leaf_gains = [size * leaf**2 for size, leaf in zip(sizes, leaves, strict=True)]
    gain, share_earned = sum(leaf_gains), rate * (2 - rate)
    fall = share_earned * gain
    ask.question(
        f"A boosted model's sum of squared errors (RSS) on its training rows is {before}. The next tree has one "
        "split, and is fitted to the residuals."
        + table({"leaf": ["True", "False"], "rows": sizes, "mean residual": leaves})
        + "What would the sum of squared errors be if the tree were added in full (`own_fall_full`)? What is it when "
        f"the tree is added with learning rate {rate} (`own_fall_shrunk`)?"
    )

    step = "Each leaf removes its number of rows times its squared mean residual."
    full = ask.number("own_fall_full", before - gain, step)
    unweighted = before - sum(leaf**2 for leaf in leaves)
    one_leaf = before - leaf_gains[leaves.index(max(leaves))]
    full.mistake("fall_not_rest", gain, FALL_NOT_REST)
    full.mistake(
        "sizes_ignored", unweighted, "You counted each leaf once. Multiply its squared mean by its number of rows."
    )
    full.mistake("one_leaf", one_leaf, "You counted only the leaf with the positive mean. Add the gain of both leaves.")

    shrunk = ask.number("own_fall_shrunk", before - fall, "What share of the full gain does a shrunken step earn?")
    shrunk.follows("before - share * (before - full)", full=full, before=before, share=share_earned)
    shrunk.mistakes(error_after_round_mistakes(before, gain, rate))

    ask.hints(
        "A full step removes the stump's gain, which is rows × (mean residual)², added over the two leaves.",
        "A shrunken step leaves 1 - rate of each mean residual, and so leaves (1 - rate)² of the gain unearned.",
    )
    ask.solution(
        f"The gain is {sizes[0]} × {bracketed(leaves[0])}² + {sizes[1]} × {bracketed(leaves[1])}² = {gain}, so a "
        f"full step leaves {before} - {gain} = {final(before - gain)}. At rate {rate} the round earns "
        f"1 - {num(1 - rate)}² = {num(share_earned)} of the gain, which leaves "
        f"{before} - {num(fall)} = {final(before - fall)}."
    )


def _draw_gap(random: Random) -> Data:
    rate, rounds = random.choice([(0.5, 3), (0.5, 4), (0.25, 2), (0.25, 3), (0.2, 2), (0.2, 3), (0.4, 2), (0.4, 3)])
    gap = random.choice([-1, 1]) * random.choice([16, 32, 48] if rate in (0.5, 0.25) else [25, 50])
    start = 5 * random.randint(12, 40)
    return {"start": start, "group_mean": start + gap, "rate": rate, "rounds": rounds}


@exercise("Closing the gap", minutes=5, draw=_draw_gap)
def own_gap(ask: Ask, start: int, group_mean: int, rate: float, rounds: int) -> None:
    gaps = [(group_mean - start) * (1 - rate) ** done for done in range(rounds + 1)]
    leaves, predictions = gaps[:-1], [group_mean - gap for gap in gaps[1:]]
    steps = [rate * leaf for leaf in leaves]
    ask.question(
        f"An insurer boosts stumps (trees with one split) for squared error. The learning rate is {rate}, and the "
        f"start is the mean claim, {start}. There is only one feature, town or country, so every stump makes the same "
        f"split. The mean claim in town is {group_mean}. What does the town leaf of stump number {rounds} hold, before "
        f"shrinking (`own_gap_leaf`)? What does the model predict in town after round {rounds} (`own_gap_prediction`)?"
    )

    step = "The leaf holds the town's mean residual as it stands when that round begins."
    leaf = ask.number("own_gap_leaf", leaves[-1], step)
    leaf.mistake(
        "stale_residuals", leaves[0], "You gave the first stump's leaf. Find the new residual before each round."
    )
    leaf.mistake("one_round_late", gaps[-1], "You gave the mean residual after that round. Give the one before it.")
    leaf.mistake(
        "already_shrunk", steps[-1], "You multiplied by the learning rate. Give the leaf value before shrinking."
    )
    leaf.mistake("sign_reversed", -leaves[-1], "You took prediction minus response. Subtract the other way round.")

    step = "Each round closes the same share of the gap that is still left."
    prediction = ask.number("own_gap_prediction", predictions[-1], step)
    prediction.follows("group_mean - (1 - rate) * leaf", leaf=leaf, group_mean=group_mean, rate=rate)
    prediction.mistakes(group_prediction_mistakes(start, group_mean, rate, rounds))

    ask.hints(
        "All the town rows share one prediction, so their mean residual is their mean claim minus that prediction.",
        "Go a round at a time: find the gap, add rate × gap to the prediction, and find the new gap.",
    )
    ask.solution(
        f"Each stump's town leaf holds the gap between {group_mean} and the prediction so far, and the round adds "
        f"{rate} of it."
        + table({"round": range(1, rounds + 1), "leaf": leaves, "added": steps, "new prediction": predictions})
        + f"So the last leaf holds {final(leaves[-1])}, and the prediction is {final(predictions[-1])}."
    )
