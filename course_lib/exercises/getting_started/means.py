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
    mean.mistake("total_not_mean", total, "That is the total weight, not yet shared among the parcels.")
    mean.mistake("median", median, "That is the median, the middle weight. The mean uses all of them.")
    mean.mistake(
        "mean_over_n_minus_1", total / (n - 1), "That is the total divided by one less than the number of parcels."
    )
    mean.mistake(
        "midrange", midrange, "That is halfway between the lightest and the heaviest. Every parcel should count."
    )
    mean.mistake("floor_division", total // n, "That is what `//` gives: it throws the remainder away. Use `/`.")
    mean.mistake("missing_brackets", last_only, "That divides only the last weight. Put brackets round the sum.")
    ask.hints(
        "The mean is what each parcel would weigh if the total weight were shared equally.",
        "Add the three weights and divide by 3. You can leave the division to Python.",
    )
    ask.solution(
        f"The weights add up to {total} and there are {n} of them, so the mean is {final(total / n)} kilograms."
    )
