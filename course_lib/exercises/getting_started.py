"""Three exercises without marks, on which to learn how questions, checks and hints work."""

import statistics
from random import Random

import numpy as np

from course_lib.answers import Count, Number
from course_lib.exercises.authoring import Case, Exercise, FunctionExercise, Mistake, Part, final, listed
from course_lib.exercises.common_mistakes import mistakes_on
from course_lib.reference.impurity import mean

# The lessons' messages about means speak of responses and squared error, which the tour has not taught.
MEAN_MISTAKES = mistakes_on(lambda given: given.y, [
    ("total_not_mean", "That is the total weight, not yet shared among the parcels.", sum),
    ("median", "That is the median, the middle weight. The mean uses all of them.", statistics.median),
    ("mean_over_n_minus_1", "That is the total divided by one less than the number of parcels.",
     lambda y: sum(y) / (len(y) - 1)),
    ("midrange", "That is halfway between the lightest and the heaviest. Every parcel should count.",
     lambda y: (min(y) + max(y)) / 2),
    ("floor_division", "That is what `//` gives: it throws the remainder away. Use `/`.", lambda y: sum(y) // len(y)),
    ("missing_brackets", "That divides only the last weight. Put brackets round the sum.",
     lambda y: sum(y[:-1]) + y[-1] / len(y)),
])  # fmt: skip

WARM_UP = Exercise(
    id="warm_up",
    title="A mean",
    data={"y": [3, 7, 10]},
    question=lambda given: f"Three parcels weigh {listed(given.y)} kilograms. Find their mean weight (`warm_up_mean`).",
    parts=[
        Part(
            "warm_up_mean",
            Number(),
            lambda given: mean(given.y),
            "Add the weights, and divide by how many there are.",
            MEAN_MISTAKES,
        )
    ],
    hints=[
        "The mean is what each parcel would weigh if the total weight were shared equally.",
        "Add the three weights and divide by 3. You can leave the division to Python.",
    ],
    solution=lambda given: (
        f"The weights add up to {sum(given.y)} and there are {len(given.y)} of them, "
        f"so the mean is {final(mean(given.y))} kilograms."
    ),
)


def _draw_ages(random: Random) -> dict[str, object]:
    ages = random.sample(range(18, 80), 7)
    return {"ages": ages, "limit": sorted(ages)[random.randint(1, 5)]}


def _passing(ages: list[int], limit: int) -> list[int]:
    return [age for age in ages if age <= limit]


OWN_COUNT = Exercise(
    id="own_count",
    title="Counting the rows that pass a test",
    draw=_draw_ages,
    question=lambda given: (
        f"Seven drivers are aged {listed(given.ages)}. How many of them pass the test `age <= {given.limit}` "
        "(`own_count`)?"
    ),
    parts=[
        Part(
            "own_count",
            Count(),
            lambda given: len(_passing(given.ages, given.limit)),
            "Go through the ages one by one, and ask of each whether it is at most the limit.",
            [
                Mistake("strict_inequality", "That is what `<` gives. With `<=`, an age equal to the limit passes.",
                        lambda given: sum(age < given.limit for age in given.ages)),
                Mistake("counts_failures", "That counts the drivers who fail the test.",
                        lambda given: sum(age > given.limit for age in given.ages)),
                Mistake("adds_values", "That adds up the ages that pass. The question asks how many there are.",
                        lambda given: sum(_passing(given.ages, given.limit))),
            ],
        )
    ],
    hints=[
        "Read `<=` as 'is at most'.",
        "Tick each age that is below the limit or equal to it, and count the ticks.",
    ],
    solution=lambda given: (
        f"The ages that are at most {given.limit} are {listed(_passing(given.ages, given.limit))}. "
        f"That makes {final(len(_passing(given.ages, given.limit)))}, counting the driver who is exactly {given.limit}."
    ),
)  # fmt: skip


def value_range(values: np.ndarray) -> float:
    return float(np.max(values) - np.min(values))


def _hidden_values(random: Random) -> list[Case]:
    cases = []
    for _ in range(3):
        low, middle, high = sorted(random.sample(range(20, 99), 3))
        cases += [
            Case("values in increasing order", values=np.array([low, middle, high])),
            Case("values in no order", values=np.array([middle, high, low, middle])),
            Case("a single value", values=np.array([middle])),
            Case("negative values", values=-np.array([low, middle, high])),
        ]
    return cases


def last_minus_first(values: np.ndarray) -> float:
    return values[-1] - values[0]


def smallest_minus_largest(values: np.ndarray) -> float:
    return np.min(values) - np.max(values)


def largest_only(values: np.ndarray) -> float:
    return np.max(values)


WRITE_VALUE_RANGE = FunctionExercise(
    id="write_value_range",
    title="The range of some values",
    name="value_range",
    question=(
        "Write `value_range(values)`. Its argument is a NumPy array of one or more numbers, in any order and perhaps "
        "negative. Return the largest minus the smallest."
    ),
    reference=value_range,
    examples=[
        Case("values in increasing order", values=np.array([3, 7, 10])),
        Case("values in no order", values=np.array([5, 9, 1, 4])),
        Case("a single value", values=np.array([6])),
    ],
    hidden=_hidden_values,
    mistakes=[
        Mistake(
            "assumes_sorted", "That is the last value minus the first. They may be in any order.", last_minus_first
        ),
        Mistake("reversed", "That subtracts the wrong way round. A range is never negative.", smallest_minus_largest),
        Mistake("largest_only", "That is the largest value, with nothing subtracted.", largest_only),
    ],
    step="Find the largest value and the smallest, wherever they are in the array.",
    hints=[
        "NumPy has one function for the largest item of an array, and another for the smallest.",
        "They are `np.max` and `np.min`. Remember to `return` the result: printing it is not enough.",
    ],
    solution="`np.max` and `np.min` search the whole array, so its order does not matter. Return their difference.",
)

EXERCISES = [WARM_UP, OWN_COUNT, WRITE_VALUE_RANGE]
