"""A question on each student's own numbers, and a first function."""

from random import Random

import numpy as np

from course_lib.exercises.authoring import Ask, Data, exercise, final, listed


def _draw_ages(random: Random) -> Data:
    ages = random.sample(range(18, 80), 7)
    return {"ages": ages, "limit": sorted(ages)[random.randint(1, 5)]}


@exercise("Counting the rows that pass a test", minutes=2, draw=_draw_ages)
def own_count(ask: Ask, ages: list[int], limit: int) -> None:
    passing = [age for age in ages if age <= limit]
    below = sum(age < limit for age in ages)
    ask.question(
        f"Seven drivers are aged {listed(ages)}. How many of them pass the test `age <= {limit}` (`own_count`)?"
    )
    step = "Go through the ages one by one, and ask of each whether it is at most the limit."
    count = ask.count("own_count", len(passing), step)
    count.mistake(
        "strict_inequality", below, "You left out the age that equals the limit. The test is `<=`, so count it too."
    )
    count.mistake(
        "counts_failures",
        len(ages) - len(passing),
        "You counted the drivers who fail the test. Count those who pass it.",
    )
    count.mistake("adds_values", sum(passing), "You added up the ages that pass. Count how many there are instead.")
    ask.hints(
        "Read `<=` as 'is at most'.", "Tick each age that is below the limit or equal to it, and count the ticks."
    )
    ask.solution(
        f"The ages that are at most {limit} are {listed(passing)}. "
        f"That makes {final(len(passing))}, counting the driver who is exactly {limit}."
    )


def value_range(values: np.ndarray) -> float:
    return float(np.max(values) - np.min(values))


@exercise("The range of some values", minutes=3)
def write_value_range(ask: Ask) -> None:
    ask.question(
        "Write `value_range(values)`. Its argument is a NumPy array of one or more numbers, in any order and perhaps "
        "negative. Return the largest minus the smallest."
    )
    step = "Find the largest value and the smallest, wherever they are in the array."
    function = ask.function("value_range", value_range, step)
    function.example("values in increasing order", values=np.array([3, 7, 10]))
    function.example("values in no order", values=np.array([5, 9, 1, 4]))
    function.example("a single value", values=np.array([6]))
    for _ in range(3):
        low, middle, high = sorted(ask.random.sample(range(20, 99), 3))
        function.hidden("values in increasing order", values=np.array([low, middle, high]))
        function.hidden("values in no order", values=np.array([middle, high, low, middle]))
        function.hidden("a single value", values=np.array([middle]))
        function.hidden("negative values", values=-np.array([low, middle, high]))

    @function.mistake(
        "assumes_sorted", "You took the last value minus the first. Search for the largest and the smallest."
    )
    def last_minus_first(values: np.ndarray) -> float:
        return values[-1] - values[0]

    @function.mistake("reversed", "You subtracted the wrong way round. Start from the largest value.")
    def smallest_minus_largest(values: np.ndarray) -> float:
        return np.min(values) - np.max(values)

    @function.mistake("largest_only", "You returned the largest value. Subtract the smallest from it.")
    def largest_only(values: np.ndarray) -> float:
        return np.max(values)

    ask.hints(
        "NumPy has one function for the largest item of an array, and another for the smallest.",
        "They are `np.max` and `np.min`. Remember to `return` the result: printing it is not enough.",
    )
    ask.solution("`np.max` and `np.min` search the whole array, so its order does not matter. Return their difference.")
