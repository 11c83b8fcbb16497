"""Reading a tree as textbooks and exams write it."""

from course_lib.exercises.authoring import Ask, exercise, final, table
from course_lib.reference.impurity import class_counts, errors


def _sides(y: list[str], goes_left: list[bool]) -> list[list[str]]:
    return [[label for label, left in zip(y, goes_left, strict=True) if left == side] for side in (True, False)]


def _wrong(labels: list[str]) -> int:
    return errors(class_counts(labels))


@exercise("In an exam's words", minutes=3, data={"x": [1, 2, 2, 3, 4, 5, 6, 7, 9, 10], "y": list("AAABBBBABB"), "s": 4})
def review_words(ask: Ask, x: list[int], y: list[str], s: int) -> None:
    left, right = _sides(y, [value < s for value in x])
    if_equal_went_left = _sides(y, [value <= s for value in x])
    n, wrong = len(y), _wrong(left) + _wrong(right)
    ask.question(
        f"A classification tree has one split, with cutpoint {s}. Observations with `x < {s}` go to the left terminal "
        "node, and the others go to the right. Each terminal node predicts its most frequent class. These are the "
        f"training observations.{table({'x': x, 'class': y}, sideways=True)}"
        "How many go to the left (`words_left`)? What is the tree's classification error rate on them all, as a "
        "number between 0 and 1 (`words_rate`)?"
    )
    on_cutpoint = "You sent the observation on the cutpoint to the left. This test is `<`, so send it to the right."
    count = ask.count("words_left", len(left), "Is a value that equals the cutpoint less than it?")
    count.mistake("cutpoint_goes_left", len(if_equal_went_left[0]), on_cutpoint)
    count.mistake("branches_swapped", len(right), "You counted the right side. Count where the test holds.")

    by_node = (_wrong(left) / len(left) + _wrong(right) / len(right)) / 2
    rate = ask.number("words_rate", wrong / n, "Add the errors of the two nodes, and divide by all the observations.")
    by_count = {size: (_wrong(y[:size]) + _wrong(y[size:])) / n for size in range(1, n)}
    rate.follows("rates[left]", rates=by_count, left=count)
    rate.mistake("cutpoint_goes_left", sum(map(_wrong, if_equal_went_left)) / n, on_cutpoint)
    rate.mistake("count_not_rate", wrong, "You gave the number of errors. Divide it by the number of observations.")
    rate.mistake("percentage", 100 * wrong / n, "You gave a percentage. Give a number between 0 and 1.")
    rate.mistake("accuracy", 1 - wrong / n, "You gave the share that is right. Give the share that is wrong.")
    rate.mistake("averages_rates", by_node, "You averaged the two nodes' rates. Their sizes differ, so count errors.")
    rate.mistake("pooled_too_soon", _wrong(y) / n, "You put all the rows into one vote. Let each node vote alone.")
    ask.hints(
        "An observation is a row, a cutpoint is a threshold, and a terminal node is a leaf.",
        "The classification error rate is the share of the rows that the tree gets wrong.",
    )
    ask.solution(
        f"The test is strict, so the observation at {s} goes to the right, and {final(len(left))} go to the left.",
        f"The left node holds {', '.join(left)}, and gets {_wrong(left)} wrong. The right node holds "
        f"{', '.join(right)}, and gets {_wrong(right)} wrong. The classification error rate is "
        f"{wrong} / {n} = {final(wrong / n)}.",
    )
