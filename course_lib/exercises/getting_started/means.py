"""A first question, on fixed numbers."""

import statistics

from course_lib.exercises.authoring import Ask, exercise, final, listed


@exercise("A mean", minutes=2, data={"y": [3, 7, 10]})
def warm_up(ask: Ask, y: list[int]) -> None:
    n, total, median = len(y), sum(y), statistics.median(y)
    midrange, last_only = (min(y) + max(y)) / 2, sum(y[:-1]) + y[-1] / n
    ask.question(f"Three parcels weigh {listed(y)} kilograms. Find their mean weight (`warm_up_mean`).")
    mean = ask.number("warm_up_mean", total / n, "Add the weights, and divide by how many there are.")
    # The recurring messages about means speak of responses and squared error, which the tour has not taught.
    mean.mistake("total_not_mean", total, "You gave the total weight. Divide it by the number of parcels.")
    mean.mistake("median", median, "You gave the median, which is the middle weight. Use all the weights.")
    mean.mistake(
        "mean_over_n_minus_1",
        total / (n - 1),
        "You divided by one less than the number of parcels. Divide by all of them.",
    )
    mean.mistake("midrange", midrange, "You went halfway between the lightest and the heaviest. Use every parcel.")
    mean.mistake("floor_division", total // n, "You dropped the remainder, as `//` does. Divide with `/`.")
    mean.mistake("missing_brackets", last_only, "You divided only the last weight. Put brackets round the sum.")
    ask.hints(
        "The mean is what each parcel would weigh if the total weight were shared equally.",
        "Add the three weights and divide by 3. You can leave the division to Python.",
    )
    ask.solution(
        f"The weights add up to {total} and there are {n} of them, so the mean is {final(total / n)} kilograms."
    )
