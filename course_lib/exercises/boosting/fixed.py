"""Check your understanding: the same numbers for everybody."""

import math

import numpy as np

from course_lib.answers import Choice, Count, Given, ListOf, Number, Threshold
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, num, table
from course_lib.exercises.boosting.asked_twice import one_round, one_row, stopping
from course_lib.reference.boosting import Boosted, boost, stage_errors, stages
from course_lib.reference.splits import best_splits
from course_lib.tree import Leaf, Split

FIRST_ROUND = one_round(
    "first_round",
    "One round",
    data={"x": [1, 2, 3, 4, 5], "y": [3, 7, 8, 19, 23], "threshold": 3.5, "rate": 0.2},
)


def _column(x: list[float]) -> np.ndarray:
    return np.reshape(x, (-1, 1))


def _after(g: Given, rounds: int, rate: float) -> np.ndarray:
    return stages(boost(_column(g.x), g.y, rounds, rate), _column(g.x))[-1]


def _cut(g: Given, rounds_done: int, rate: float) -> float:
    return best_splits(_column(g.x), g.y - _after(g, rounds_done, rate))[0].threshold


def _same_stump_twice(g: Given) -> np.ndarray:
    first = boost(_column(g.x), g.y, 1, g.rate)
    return stages(Boosted(first.start, [*first.trees] * 2, g.rate), _column(g.x))[-1]


def _error(g: Given, rounds: int, rate: float) -> float:
    return len(g.y) * stage_errors(boost(_column(g.x), g.y, rounds, rate), _column(g.x), g.y)[-1]


def _two_rounds_solution(g: Given) -> str:
    lines = [f"The start is the mean, {num(np.mean(g.y))}."]
    for number, stump in enumerate(boost(_column(g.x), g.y, 2, g.rate).trees, 1):
        assert isinstance(stump, Split) and isinstance(stump.true, Leaf) and isinstance(stump.false, Leaf)
        residuals = g.y - _after(g, number - 1, g.rate)
        gains = [total**2 / k + total**2 / (len(g.y) - k) for k, total in enumerate(np.cumsum(residuals)[:-1], 1)]
        lines.append(
            f"Round {number}. The residuals are {listed(residuals)}. The cuts at 1.5, 2.5 and 3.5 have gains "
            f"{listed(gains)}, so the threshold is {final(stump.threshold)}, with leaves {num(stump.true.prediction)} "
            f"and {num(stump.false.prediction)}. Adding half of each gives {final(_after(g, number, g.rate).tolist())}."
        )
    left = g.y - _after(g, 2, g.rate)
    lines.append(f"That leaves the residuals {listed(left)}, whose squares add to {final(_error(g, 2, g.rate))}.")
    return "\n\n".join(lines)


TWO_ROUNDS = Exercise(
    id="two_rounds",
    title="Two rounds, with no help",
    data={"x": [1, 2, 3, 4], "y": [2, 6, 15, 25], "rate": 0.5},
    question=lambda g: (
        f"Boost stumps on these rows for two rounds, starting at the mean, with learning rate {g.rate}. This time "
        "you find the splits."
        + table({"x": g.x, "y": g.y}, sideways=True)
        + "Give the threshold of the **second** stump (`two_rounds_threshold`), the four predictions after round 2 "
        "(`two_rounds_after`), and their sum of squared errors (`two_rounds_error`)."
    ),
    parts=[
        Part("two_rounds_threshold", Threshold(), lambda g: _cut(g, 1, g.rate),
             "Work out the residuals after round 1, and score all three cuts on them.", [
            Mistake("fits_responses", "That is the best cut for y itself. Round 2 sees the residuals left by round 1.",
                    lambda g: _cut(g, 0, g.rate)),
        ]),
        Part("two_rounds_after", ListOf(Number()), lambda g: _after(g, 2, g.rate).tolist(),
             "Each prediction is the mean plus half of a leaf from each stump.", [
            Mistake("stale_residuals", "That is what adding the first stump twice gives. Refresh the residuals.",
                    lambda g: _same_stump_twice(g).tolist()),
            Mistake("no_shrinkage", "That is what adding each stump in full gives. Use the learning rate.",
                    lambda g: _after(g, 2, 1).tolist()),
            Mistake("one_round", "Those are the predictions after round 1.", lambda g: _after(g, 1, g.rate).tolist()),
        ], note="a list of four numbers, in the order of the rows"),
        Part("two_rounds_error", Number(), lambda g: _error(g, 2, g.rate),
             "Square each y minus its prediction after round 2, and add.", [
            Mistake("mean_not_sum", "That is the mean squared error. The question asks for the sum.",
                    lambda g: _error(g, 2, g.rate) / len(g.y)),
            Mistake("one_round", "That is the error after round 1.", lambda g: _error(g, 1, g.rate)),
            Mistake("no_shrinkage", "That is the error with each stump added in full.", lambda g: _error(g, 2, 1)),
            Mistake("stale_residuals", "That is the error from adding the first stump twice.",
                    lambda g: np.sum((g.y - _same_stump_twice(g)) ** 2)),
        ]),
    ],
    hints=[
        "Make a table with a line for the predictions and a line for the residuals, and add two lines each round.",
        "Score a cut by its gain: on each side, the number of rows times the squared mean residual. Take the largest.",
        "After round 1, add half of each leaf to the mean, and subtract those predictions from y. Then search again.",
    ],
    solution=_two_rounds_solution,
)  # fmt: skip


def _rounds_until(share: float, kept_each_round: float) -> int:
    return math.floor(math.log(share) / math.log(kept_each_round)) + 1


ROUNDS_NEEDED = Exercise(
    id="rounds_needed",
    title="The price of small steps",
    data={"rate": 0.2, "share": 0.1},
    question=lambda g: (
        f"Every tree of a boosted model gives the same group of rows a leaf to itself. The learning rate is {g.rate}. "
        "What share of the group's first mean residual is left after 3 rounds (`rounds_needed_left`, between 0 and "
        f"1)? After how many rounds is less than {g.share:.0%} of it left for the first time (`rounds_needed_count`)?"
    ),
    parts=[
        Part("rounds_needed_left", Number(), lambda g: (1 - g.rate) ** 3, "Find the share left after one round.", [
            Mistake("equal_steps", "That takes equal steps. Each round removes a share of what is still left.",
                    lambda g: 1 - 3 * g.rate),
            Mistake("share_removed", "That is the share removed, not the share left.", lambda g: 1 - (1 - g.rate) ** 3),
            Mistake("rate_kept", "That treats the rate as the share that stays. It is the share that goes.",
                    lambda g: g.rate**3),
        ]),
        Part("rounds_needed_count", Count(), lambda g: _rounds_until(g.share, 1 - g.rate),
             "Keep multiplying by the share that one round leaves.", [
            Mistake("equal_steps", "That takes equal steps. The steps get smaller as the residual does.",
                    lambda g: math.ceil((1 - g.share) / g.rate)),
            Mistake("rounded_down", "After that many rounds, slightly too much is still left.",
                    lambda g: _rounds_until(g.share, 1 - g.rate) - 1),
            Mistake("rate_kept", "That treats the rate as the share that stays. It is the share that goes.",
                    lambda g: _rounds_until(g.share, g.rate)),
        ]),
    ],
    hints=[
        "Suppose that the mean residual is 100. What does the first tree's leaf hold, and how much of it is added?",
        "Each round multiplies what is left by 1 - rate. Keep multiplying, by calculator or in a loop.",
    ],
    solution=lambda g: (
        f"Each round removes {g.rate} of what is left, and so multiplies it by {num(1 - g.rate)}. Three rounds leave "
        f"{num(1 - g.rate)}³ = {final((1 - g.rate) ** 3)}. Carrying on, "
        f"{(count := _rounds_until(g.share, 1 - g.rate)) - 1} rounds leave {(1 - g.rate) ** (count - 1):.3f}, still "
        f"too much, and {final(count)} rounds leave {(1 - g.rate) ** count:.3f}."
    ),
)  # fmt: skip

FOLLOW_ROW = one_row(
    "follow_row",
    "One row through three trees",
    data={
        "start": 40,
        "rate": 0.1,
        "trees": [
            Split("age <= 5", Leaf(-12), Split("hours <= 30", Leaf(6), Leaf(20))),
            Split("hours <= 40", Split("age <= 2", Leaf(-15), Leaf(-4)), Leaf(13)),
            Split("age <= 8", Split("hours <= 20", Leaf(-9), Leaf(7)), Leaf(16)),
        ],
        "row": {"age": 7, "hours": 40},
    },
)

FOURTH_CORNER = Exercise(
    id="fourth_corner",
    title="What stumps can say",
    data={"neither": 20, "old": 32, "outdoors": 25},
    question=lambda g: (
        "A model of 500 boosted stumps uses two yes-or-no features: whether a machine is old, and whether it stands "
        f"outdoors. It predicts {g.neither} for a new machine indoors, {g.old} for an old one indoors, and "
        f"{g.outdoors} for a new one outdoors. What does it predict for an old machine outdoors (`fourth_corner`)?"
        "\n\nIn another factory, bills jump only when a machine is old **and** outdoors **and** run at night. What is "
        "the least depth of tree with which boosting can fit that exactly (`fourth_corner_depth`)?"
    ),
    parts=[
        Part("fourth_corner", Number(), lambda g: g.old + g.outdoors - g.neither,
             "Find what being old adds, and ask whether any stump can make that depend on the place.", [
            Mistake("base_twice", "That adds two whole predictions, and so counts the base amount twice.",
                    lambda g: g.old + g.outdoors),
            Mistake("multiplied", "That multiplies the two effects. Boosted trees are added.",
                    lambda g: g.old * g.outdoors / g.neither),
            Mistake("larger_only", "That uses the stumps on age alone. Every stump contributes.", lambda g: g.old),
            Mistake("averaged", "That averages two predictions. Both effects apply in full.",
                    lambda g: (g.old + g.outdoors) / 2),
        ]),
        Part("fourth_corner_depth", Count(), lambda g: 3, "Count the features that one route must ask about.", [
            Mistake("more_stumps", "However many stumps are added, each feature still acts by itself.", lambda g: 1),
            Mistake("pairs", "That depth lets features act in pairs, and no more.", lambda g: 2),
            Mistake("counts_leaves", "That counts leaves or levels. Depth counts questions on a route.", lambda g: 4),
        ]),
    ],
    hints=[
        "Sort the 500 stumps into two piles, by the feature that each one tests.",
        "Going from new to old changes only the first pile's total, and by the same amount indoors as outdoors.",
        "To treat one combination of features specially, a single route from root to leaf must test them all.",
    ],
    solution=lambda g: (
        f"A stump tests one feature, so the effects add. Being old adds {g.old} - {g.neither} = {g.old - g.neither} "
        f"wherever the machine stands, which gives {g.outdoors} + {g.old - g.neither} = "
        f"{final(g.old + g.outdoors - g.neither)}.\n\nAn effect that needs three conditions at once needs a leaf "
        f"that is reached by three tests, so the depth must be at least {final(3)}."
    ),
)  # fmt: skip

WHEN_TO_STOP = stopping(
    "when_to_stop",
    "When to stop",
    data={
        "training": [80, 61, 48, 39, 33, 28, 24, 21, 19, 17, 16, 15],
        "validation": [84, 68, 57, 58, 51, 47, 50, 49, 48, 49, 46, 50],
        "patience": 3,
    },
)


def _library_prediction(g: Given, rounds: int = 20, rate: float = 0.3, depth: int = 1) -> float:
    return float(stages(boost(_column(g.x), g.y, rounds, rate, depth), [[6.2]])[-1, 0])


WITH_SKLEARN = Exercise(
    id="with_sklearn",
    title="Let scikit-learn do the rounds",
    data={"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [5, 11, 8, 23, 19, 42, 27, 36]},
    question=lambda g: (
        f"With `x = {g.x}` and `y = {g.y}`, use scikit-learn to boost 20 stumps for squared error at learning rate "
        "0.3. What does the model predict at x = 6.2 (`with_sklearn`)? Give at least two decimals."
    ),
    parts=[
        Part("with_sklearn", Number(), _library_prediction, "Set all three: rounds, learning rate and depth.", [
            Mistake("default_depth", "That is what the default depth of 3 gives. A stump is shallower.",
                    lambda g: _library_prediction(g, depth=3)),
            Mistake("default_rate", "That is what the default learning rate of 0.1 gives.",
                    lambda g: _library_prediction(g, rate=0.1)),
            Mistake("default_rounds", "That is what the default of 100 rounds gives.",
                    lambda g: _library_prediction(g, rounds=100)),
        ]),
    ],
    hints=[
        "`GradientBoostingRegressor` calls the three settings `n_estimators`, `learning_rate` and `max_depth`.",
        "`fit` and `predict` both want a table with a row for each case: `np.reshape(x, (-1, 1))` and `[[6.2]]`.",
    ],
    solution=lambda g: (
        "Fit `GradientBoostingRegressor(n_estimators=20, learning_rate=0.3, max_depth=1)` to `np.reshape(x, (-1, 1))` "
        f"and `y`. Then `predict([[6.2]])` gives {final(_library_prediction(g))}. No threshold separates 6.2 from 6, "
        "so it shares that row's prediction, which twenty small steps have brought only part of the way to 42."
    ),
)  # fmt: skip

MORE, FEWER, NEITHER = "run more rounds", "keep fewer rounds", "leave the rounds as they are"
REMEDY = Choice([FEWER, NEITHER, MORE])

READ_THE_CURVES = Exercise(
    id="read_the_curves",
    title="Read the curves",
    question=(
        "Three models were each boosted for 200 rounds. What should be done with each?\n\n"
        "- `read_the_curves_1`: the training error is nearly zero. The validation error was 31 at round 40 and is 44 "
        "now.\n"
        "- `read_the_curves_2`: the training error is 22 and the validation error is 35. Both are falling steadily.\n"
        "- `read_the_curves_3`: 200 rounds was just right at learning rate 0.1, but you have now changed the rate to "
        "0.02."
    ),
    parts=[
        Part("read_the_curves_1", REMEDY, lambda g: FEWER, "Where was the validation error lowest?", [
            Mistake("trusts_training", "A tiny training error says nothing about new rows.", lambda g: NEITHER),
            Mistake("more_is_safe", "More trees do a forest no harm. Boosting is different.", lambda g: MORE),
        ]),
        Part("read_the_curves_2", REMEDY, lambda g: MORE, "Which way is the validation error heading?", [
            Mistake("fears_the_gap", "A gap between the two errors is normal, and is no reason to go back.",
                    lambda g: FEWER),
            Mistake("stops_too_soon", "Round 200 is only where the run happened to end.", lambda g: NEITHER),
        ]),
        Part("read_the_curves_3", REMEDY, lambda g: MORE, "How far does each round now move the predictions?", [
            Mistake("settings_apart", "The rate and the number of rounds cannot be chosen apart.", lambda g: NEITHER),
            Mistake("wrong_way", "That is what a larger rate would call for.", lambda g: FEWER),
        ]),
    ],
    hints=[
        "Sketch the validation curve, and mark where round 200 lies: before its lowest point, or after it?",
        "The distance that boosting travels is roughly the rate times the number of rounds.",
    ],
    solution=(
        f"Model 1 is past the bottom of its validation curve and is fitting noise: {final(FEWER)}, about 40. Model 2 "
        f"has not reached the bottom, whatever the gap between its curves: {final(MORE)}. Model 3 takes steps a "
        f"fifth as long, so it needs about five times as many: {final(MORE)}, about 1,000."
    ),
)  # fmt: skip

FOREST, BOOSTING, BOTH = "forest only", "boosting only", "both"
METHOD = Choice([FOREST, BOOSTING, BOTH], synonyms={"forest": FOREST, "boosting": BOOSTING})

WHICH_METHOD = Exercise(
    id="which_method",
    title="Forest or boosting?",
    question=(
        "Is each statement true of a random forest, of boosting, or of both? Both are fitted for regression.\n\n"
        "- `which_method_1`: if its 3rd tree had come out differently, its 50th would have been given different "
        "numbers to fit.\n"
        "- `which_method_2`: any one of its trees, taken alone, is a rough prediction of y.\n"
        "- `which_method_3`: trained on ages 1 to 10, it predicts the same for ages 15 and 40, all else being equal."
    ),
    parts=[
        Part("which_method_1", METHOD, lambda g: BOOSTING, "What is each method's 50th tree fitted to?", [
            Mistake(name, "A forest's trees never see each other: each gets its own sample of y.", gives)
            for name, gives in [("forest_in_sequence", lambda g: FOREST), ("both_in_sequence", lambda g: BOTH)]
        ]),
        Part("which_method_2", METHOD, lambda g: FOREST, "What do the leaves of each method's 50th tree hold?", [
            Mistake(name, "A boosted tree predicts a correction, which may be tiny however large y is.", gives)
            for name, gives in [("both_predict_y", lambda g: BOTH), ("boosted_tree_predicts_y", lambda g: BOOSTING)]
        ]),
        Part("which_method_3", METHOD, lambda g: BOTH, "Could any threshold lie between 15 and 40?", [
            Mistake("boosting_extrapolates", "Adding trees makes no slope: each is flat beyond its last threshold.",
                    lambda g: FOREST),
            Mistake("forest_extrapolates", "Averaging trees makes no slope: each is flat beyond its last threshold.",
                    lambda g: BOOSTING),
        ]),
    ],
    hints=[
        "For each method, say what one tree is fitted to, and how the trees are then combined.",
        "Thresholds lie between values that were seen in training. Which leaves do ages 15 and 40 reach?",
    ],
    solution=(
        f"Statement 1: {final(BOOSTING)}. A boosted tree is fitted to residuals, which depend on every earlier tree. "
        f"Statement 2: {final(FOREST)}. Each of its trees is fitted to y, where a boosted tree holds only corrections. "
        f"Statement 3: {final(BOTH)}. No threshold lies above 10, so the two ages reach the same leaf of every tree."
    ),
)  # fmt: skip

FIXED = [
    FIRST_ROUND, TWO_ROUNDS, ROUNDS_NEEDED, FOLLOW_ROW, FOURTH_CORNER, WHEN_TO_STOP, READ_THE_CURVES, WITH_SKLEARN,
    WHICH_METHOD,
]  # fmt: skip
