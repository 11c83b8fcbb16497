"""Your own numbers: what a leaf predicts, and what it costs."""

from random import Random
from typing import Any

from course_lib.answers import Count, Given, Label, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.common_mistakes import error_count_mistakes, mean_mistakes
from course_lib.exercises.tree_structure.mistakes import only, squared_error_mistakes, vote_mistakes
from course_lib.exercises.tree_structure.reading import ERROR_STEP, MEAN_STEP, MISCOUNTS, VOTE_STEP, VOTES
from course_lib.exercises.tree_structure.together import SQUARED_ERROR_STEP
from course_lib.reference.impurity import class_counts, errors, majority, mean, sum_of_squares

CAUSES = ["Fire", "Flood", "Hail", "Leak", "Storm", "Theft"]
TOWNS = ["Bath", "Derby", "Hull", "Leeds", "Perth", "York"]


def error_working(counts: dict[str, int]) -> str:
    size, most = sum(counts.values()), max(counts.values())
    return f"It is right on {most} of the {size} rows, so it gets ${size} - {most} =$ {final(errors(counts))} wrong."


own_vote = Exercise(
    id="own_vote",
    title="A classification leaf",
    draw=lambda random: {"counts": dict(zip(random.sample(CAUSES, 4), random.sample(range(1, 13), 4), strict=True))},
    question=lambda g: (
        "A tree predicts the cause of a home insurance claim. These training rows reach one of its leaves."
        f"{table({'Cause': g.counts, 'Rows': g.counts.values()}, sideways=True)}"
        "What does the leaf predict (`own_vote_label`), and how many of its rows does it get wrong (`own_vote_errors`)?"
    ),
    parts=[
        Part(
            "own_vote_label",
            Label(),
            lambda g: majority(g.counts),
            VOTE_STEP,
            [Mistake("first_listed", "That class is merely listed first.", lambda g: next(iter(g.counts))), *VOTES],
        ),
        Part("own_vote_errors", Count(), lambda g: errors(g.counts), ERROR_STEP, MISCOUNTS),
    ],
    hints=["The leaf gives one answer to all its rows.", "Every row outside the winning class is an error."],
    solution=lambda g: (
        f"The largest count is {max(g.counts.values())}, so the leaf predicts {final(majority(g.counts))}. "
        + error_working(g.counts)
    ),
)


def draw_tie(random: Random) -> dict[str, Any]:
    top = random.randint(3, 4)
    sizes = [top, top, random.randint(1, top - 1), random.randint(1, 2)]
    labels = [town for town, size in zip(random.sample(TOWNS, 4), sizes, strict=True) for _ in range(size)]
    random.shuffle(labels)
    return {"labels": labels}


def tally(given: Given) -> dict[str, int]:
    return class_counts(given.labels)


def leaders(given: Given) -> list[str]:
    counts = tally(given)
    return [label for label, count in counts.items() if count == max(counts.values())]


own_tie = Exercise(
    id="own_tie",
    title="A close vote",
    draw=draw_tie,
    question=lambda g: (
        f"A tree predicts which depot a parcel will go to. The rows in one leaf have these labels:\n\n"
        f"{listed(g.labels)}\n\nA tie goes to the first of the tied classes in sorted order. What does the leaf "
        "predict (`own_tie_label`), and how many of its rows does it get wrong (`own_tie_errors`)?"
    ),
    parts=[
        Part(
            "own_tie_label",
            Label(),
            lambda g: majority(tally(g)),
            "Tally the labels, then sort only the classes that share the top count.",
            [
                Mistake(
                    "first_seen",
                    "Of the tied classes, that one appears first in the list. Shuffling the rows must not matter.",
                    lambda g: min(leaders(g), key=g.labels.index),
                ),
                Mistake(
                    "last_sorted", "That is the last of the tied classes in sorted order.", lambda g: max(leaders(g))
                ),
                *only(vote_mistakes(tally), "alphabetical_first", "rarest_class", "count_not_label"),
            ],
        ),
        Part(
            "own_tie_errors",
            Count(),
            lambda g: errors(tally(g)),
            ERROR_STEP,
            [
                Mistake(
                    "both_leaders_right",
                    "That treats both tied classes as right. The leaf predicts only one.",
                    lambda g: sum(label not in leaders(g) for label in g.labels),
                ),
                *only(error_count_mistakes(tally), "counts_correct", "runner_up_only", "leaf_size", "error_rate"),
            ],
        ),
    ],
    hints=["Make a tally first.", "The class that loses the tie is as wrong as any other losing class."],
    solution=lambda g: (
        f"The tally is:{table({'Depot': tally(g), 'Rows': tally(g).values()}, sideways=True)}"
        f"{' and '.join(leaders(g))} tie at the top, and {final(majority(tally(g)))} comes first in sorted order. "
        + error_working(tally(g))
    ),
)


def draw_responses(random: Random) -> dict[str, Any] | None:
    y = random.sample(range(1, 19), 4)
    y.append(random.choice(y))
    return None if sum(y) % len(y) else {"y": sorted(y)}


def mean_solution(given: Given) -> str:
    centre = mean(given.y)
    deviations = [value - centre for value in given.y]
    return (
        f"The leaf predicts the mean, ${sum(given.y)}/{len(given.y)} =$ {final(centre)}. The deviations from it are "
        f"${listed(deviations)}$, which add to zero. The squared error is "
        f"${' + '.join(num(each**2) for each in deviations)} =$ {final(sum_of_squares(given.y))}."
    )


own_mean = Exercise(
    id="own_mean",
    title="A regression leaf",
    draw=draw_responses,
    question=lambda g: (
        f"A regression tree predicts the days needed to settle a claim. One leaf holds the responses {listed(g.y)}. "
        "Give the prediction that makes its squared error smallest (`own_mean_prediction`), and that squared error, "
        "summed over the rows (`own_mean_squared_error`)."
    ),
    parts=[
        Part("own_mean_prediction", Number(), lambda g: mean(g.y), MEAN_STEP, mean_mistakes(lambda g: g.y)),
        Part(
            "own_mean_squared_error",
            Number(),
            lambda g: sum_of_squares(g.y),
            SQUARED_ERROR_STEP,
            [mistake for mistake in squared_error_mistakes(lambda g: g.y) if "shortcut" not in mistake.name],
        ),
    ],
    hints=["A repeated response counts each time that it appears.", "Square each deviation, add, and do not divide."],
    solution=mean_solution,
)


def leaf_counts(given: Given) -> list[dict[str, int]]:
    return [{"Lapse": lapse, "Renew": renew} for lapse, renew in zip(given.lapse, given.renew, strict=True)]


def pooled(given: Given) -> dict[str, int]:
    return {"Lapse": sum(given.lapse), "Renew": sum(given.renew)}


def errors_before(given: Given) -> int:
    return sum(map(errors, leaf_counts(given)))


def draw_subtree(random: Random) -> dict[str, Any] | None:
    lapse, renew = zip(*(random.sample(range(10), 2) for _ in range(3)), strict=True)
    return None if sum(lapse) == sum(renew) else {"lapse": list(lapse), "renew": list(renew)}


def pruning_solution(given: Given) -> str:
    leaves, counts = leaf_counts(given), pooled(given)
    return (
        f"Before pruning, the leaves predict {listed(map(majority, leaves))}. Each gets its smaller count wrong: "
        f"${' + '.join(str(errors(leaf)) for leaf in leaves)} =$ {final(errors_before(given))} errors.\n\n"
        f"Pooled, there are {counts['Lapse']} Lapse and {counts['Renew']} Renew, so the new leaf predicts "
        f"{final(majority(counts))}. {error_working(counts)}"
    )


own_prune = Exercise(
    id="own_prune",
    title="The price of pruning",
    draw=draw_subtree,
    question=lambda g: (
        "A tree predicts whether a policy will lapse or be renewed. One subtree has three leaves, which hold these "
        f"numbers of training rows.{table({'Leaf': [1, 2, 3], 'Lapse': g.lapse, 'Renew': g.renew})}"
        "How many training errors do the three leaves make in all (`own_prune_before`)? Now prune the subtree to one "
        "leaf. What does it predict (`own_prune_label`), and how many errors does it make (`own_prune_after`)?"
    ),
    parts=[
        Part(
            "own_prune_before",
            Count(),
            errors_before,
            "Give each leaf its own prediction, count its errors, and add.",
            [
                Mistake(
                    "pooled_too_soon", "That pools the rows. Each leaf still votes alone.", lambda g: errors(pooled(g))
                ),
                Mistake(
                    "counts_correct",
                    "That counts the rows that the leaves get right.",
                    lambda g: sum(max(leaf.values()) for leaf in leaf_counts(g)),
                ),
            ],
        ),
        Part(
            "own_prune_label",
            Label(),
            lambda g: majority(pooled(g)),
            "Add up each class over the three leaves.",
            [
                Mistake(
                    "leaves_vote",
                    "That is what most of the leaves predicted. Rows vote, not leaves.",
                    lambda g: majority(class_counts([majority(leaf) for leaf in leaf_counts(g)])),
                ),
                *only(vote_mistakes(pooled), "count_not_label"),
            ],
        ),
        Part(
            "own_prune_after",
            Count(),
            lambda g: errors(pooled(g)),
            ERROR_STEP,
            [
                Mistake("pruning_is_free", "That was the count before. Some rows now get a new answer.", errors_before),
                *only(error_count_mistakes(pooled), "counts_correct", "leaf_size", "error_rate"),
                Mistake(
                    "extra_only",
                    "That is the rise in errors. The question asks for all that the new leaf makes.",
                    lambda g: errors(pooled(g)) - errors_before(g),
                ),
            ],
        ),
    ],
    hints=["Before pruning there are three votes; afterwards there is one.", "For the one vote, total each column."],
    solution=pruning_solution,
)

EXERCISES = [own_vote, own_tie, own_mean, own_prune]
