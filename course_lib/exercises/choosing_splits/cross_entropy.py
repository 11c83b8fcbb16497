"""Entropy as exams ask for it: in natural logarithms."""

import math
from random import Random

from course_lib.exercises.authoring import Answer, Ask, Data, exercise, final, num, table
from course_lib.exercises.choosing_splits.working import entropy_steps
from course_lib.exercises.recurring.scoring_splits import Counts, weighted, weighted_mistakes
from course_lib.reference.impurity import entropy

CLASSES = ["Low risk", "Medium risk", "High risk"]
IN_BITS = "You used logarithms to base 2. Use the natural logarithm: `np.log`, or a calculator's ln key."
IN_BASE_10 = "You used base 10, which is a calculator's log key. Use its ln key, or `np.log`."


def _cross_entropy(counts: Counts) -> float:
    return float(entropy(counts)) * math.log(2)


def _draw_regions(random: Random) -> Data | None:
    left, right = random.sample(range(1, 10), 3), random.sample(range(1, 13), 3)
    differ = abs(sum(left) - sum(right)) >= 4 and abs(_cross_entropy(left) - _cross_entropy(right)) > 0.1
    return {"left": left, "right": right} if differ else None


def _ask_for_region(ask: Ask, number: int, counts: Counts) -> Answer:
    value, shares = _cross_entropy(counts), [count / sum(counts) for count in counts]
    step = "Divide each count by its own region's total. For each share p, find p × ln(1/p). Then add."
    region = ask.number(f"own_cross_entropy_{number}", value, step, f"the cross-entropy of R{number}")
    region.mistake("in_bits", value / math.log(2), IN_BITS)
    region.mistake("log_base_10", value / math.log(10), IN_BASE_10)
    region.mistake("sign_lost", -value, "You added p ln(p), which is negative. Change the sign, or use p ln(1/p).")
    region.mistake(
        "logs_unweighted",
        -sum(map(math.log, shares)),
        "You added the logarithms without weights. Multiply each by its class's share first.",
    )
    return region


@exercise("Your cross-entropy, in natural logarithms", minutes=5, draw=_draw_regions)
def own_cross_entropy(ask: Ask, left: Counts, right: Counts) -> None:
    sizes, score = [sum(left), sum(right)], weighted(_cross_entropy, left, right)
    columns = {name: [left[place], right[place]] for place, name in enumerate(CLASSES)}
    ask.question(
        "A split divides some policies into two regions. The table counts the policies of each class."
        + table({"Region": ["R1", "R2"], **columns})
        + "Use **natural logarithms**. Find the entropy (cross-entropy) of R1, `own_cross_entropy_1`, and of R2, "
        "`own_cross_entropy_2`. Then find `own_cross_entropy_split`, the average of the two with each region "
        "weighted by its share of the policies."
    )
    first, second = _ask_for_region(ask, 1, left), _ask_for_region(ask, 2, right)

    step = "Multiply each region's cross-entropy by its share of all the policies, and add."
    split = ask.number("own_cross_entropy_split", score, step, "the weighted cross-entropy")
    split.follows("np.average([first, second], weights=sizes)", first=first, second=second, sizes=sizes)
    split.mistake("in_bits", score / math.log(2), IN_BITS)
    split.mistake("log_base_10", score / math.log(10), IN_BASE_10)
    split.mistakes(weighted_mistakes(_cross_entropy, left, right))

    ask.hints(
        "Each row of the table is a node. Find its three shares from its own total.",
        "Each class adds `-p * np.log(p)`. With three classes, the result cannot be above ln 3, which is 1.099.",
    )
    ask.solution(
        f"R1 holds {sizes[0]} policies and R2 holds {sizes[1]}. Each class adds its share p times ln(1/p).",
        f"- R1: {entropy_steps(left, 'ln')} = {final(first.value)}.\n"
        f"- R2: {entropy_steps(right, 'ln')} = {final(second.value)}.",
        f"Weighted by size, that is ({sizes[0]}/{sum(sizes)}) × {num(first.value)} + ({sizes[1]}/{sum(sizes)}) × "
        f"{num(second.value)} = {final(score)}.",
    )
