"""What a classification leaf predicts, and how many of its rows it gets wrong."""

from collections import Counter
from random import Random

from course_lib.answers import Label, Value
from course_lib.exercises.authoring import Answer, Ask, Data, Mistakes, exercise, final, listed, table
from course_lib.exercises.recurring import inputs
from course_lib.exercises.recurring.error_counts import error_count_mistakes
from course_lib.exercises.tree_structure.trees import SPECIES
from course_lib.reference.impurity import class_counts, errors, majority

VOTE_STEP = "For each class, count the errors that predicting it would make."
ERROR_STEP = "Count the rows whose label is not the leaf's prediction."
CAUSES = ["Damp", "Fire", "Flood", "Frost", "Hail", "Impact", "Leak", "Pests", "Smoke", "Storm", "Theft", "Wind"]
TOWNS = ["Bath", "Cork", "Derby", "Ely", "Hull", "Leeds", "Luton", "Oxford", "Perth", "Rugby", "Truro", "York"]


def vote_mistakes(counts: dict[str, int]) -> Mistakes:
    first, last = min(counts), max(counts)
    rarest, top_count = min(counts, key=counts.__getitem__), max(counts.values())
    only_for_ties = "You took the first class in the alphabet. Compare the counts first, and sort only to settle a tie."
    return [
        ("alphabetical_first", first, only_for_ties),
        ("rarest_class", rarest, "You took the class with the fewest rows. Take the one that makes the fewest errors."),
        (
            "max_of_labels",
            last,
            "You took the last class in the alphabet, as `max` of the labels does. Compare the counts.",
        ),
        ("count_not_label", top_count, "You gave the largest count. Give the class that has it."),
        (
            "needs_over_half",
            "none",
            "You gave no class. Name the most frequent one, even if it has no more than half of the rows.",
        ),
    ]


def ask_for_errors(ask: Ask, name: str, counts: dict[str, int], label: Answer) -> Answer:
    wrong = ask.count(name, errors(counts), ERROR_STEP)
    by_word = {each.lower(): count for each, count in counts.items()}
    wrong.follows("sum(counts.values()) - counts[label]", counts=by_word, label=label)
    return wrong


def named_classes(counts: dict[str, int]) -> Label:
    """Also reads "class A" as A, and "dogs" as Dog."""
    plurals = {f"{each}s": each for each in counts if len(each) > 1}
    return Label({f"class {each}": each for each in counts} | plurals)


def error_working(counts: dict[str, int]) -> str:
    size, most = sum(counts.values()), max(counts.values())
    return f"It is right on {most} of the {size} rows, so it gets ${size} - {most} =$ {final(errors(counts))} wrong."


@exercise("Question 4: a vote", minutes=2, data={"counts": {"Dog": 3, "Cat": 2, "Bird": 1}})
def q04(ask: Ask, counts: dict[str, int]) -> None:
    ask.question("""
Six training rows reach a leaf: 3 Dog, 2 Cat and 1 Bird. Which class does the leaf predict (`q04_label`), and how
many of the six rows does it get wrong (`q04_errors`)?
""")
    label = ask.answer("q04_label", named_classes(counts), majority(counts), VOTE_STEP)
    label.mistakes(vote_mistakes(counts))
    ask_for_errors(ask, "q04_errors", counts, label).mistakes(error_count_mistakes(counts))
    ask.hints(
        "The leaf must give all six rows the same answer.",
        "Try each class in turn, and count the rows that it gets wrong.",
    )
    ask.solution(r"""
The rule is $\hat{y} = \arg\max_k n_k$: predict the class with the largest count. That is **Dog**, with 3. The two
cats and the bird are then wrong, which makes $6 - 3 =$ **3** errors.

Predicting class $k$ gets $n - n_k$ rows wrong, so the largest count leaves the fewest errors: Cat would make 4 and
Bird 5. Dog wins without having more than half of the rows.
""")


@exercise("Question 7: a tie", minutes=1, data={"counts": {"A": 2, "B": 2}})
def q07(ask: Ask, counts: dict[str, int]) -> None:
    ask.question("""
A leaf holds 2 rows of class A and 2 of class B. A tie goes to the first of the tied classes in sorted order. What
does the leaf predict (`q07_label`), and how many of its rows does it get wrong (`q07_errors`)?
""")
    label = ask.answer("q07_label", named_classes(counts), majority(counts), "Put the tied classes in sorted order.")
    label.mistake(
        "max_of_labels",
        max(counts),
        "You took the last of the tied classes. It is just as accurate, but follow the rule for ties.",
    )
    label.mistakes(vote_mistakes(counts), only=["count_not_label"])
    label.mistake(
        "tie_has_no_prediction", "none", "You gave no class. A leaf always predicts one, so use the rule for ties."
    )
    label.mistake(
        "tie_predicts_both", "A and B", "You gave both classes. A leaf predicts only one, so use the rule for ties."
    )

    wrong = ask.count("q07_errors", errors(counts), ERROR_STEP)
    wrong.mistake(
        "tie_costs_nothing",
        0,
        "You counted both tied classes as right. Count the rows of the class that is not predicted.",
    )
    wrong.mistakes(error_count_mistakes(counts), only=["leaf_size", "error_rate", "classes_minus_1", "counts_correct"])
    ask.hints("The counts cannot decide, so a fixed order does.", "Once the leaf has chosen, count errors as usual.")
    ask.solution("""
The counts are equal, so the leaf takes the first class in sorted order, **A**. Both B rows are then wrong: **2**
errors. Choosing B would have got both A rows wrong instead. The tie rule buys repeatability, since the same data
always gives the same tree. It buys no accuracy.
""")


def _draw_counts(random: Random) -> Data:
    return {"counts": dict(zip(random.sample(CAUSES, 7), random.sample(range(1, 16), 7), strict=True))}


@exercise("A classification leaf", minutes=2, draw=_draw_counts)
def own_vote(ask: Ask, counts: dict[str, int]) -> None:
    winner = majority(counts)
    ask.question(
        "A tree predicts the cause of a home insurance claim. These training rows reach one of its leaves."
        f"{table({'Cause': counts, 'Rows': counts.values()}, sideways=True)}"
        "What does the leaf predict (`own_vote_label`), and how many of its rows does it get wrong (`own_vote_errors`)?"
    )
    label = ask.answer("own_vote_label", Label(), winner, VOTE_STEP)
    label.mistake("first_listed", next(iter(counts)), "You took the class that is listed first. Compare the counts.")
    label.mistakes(vote_mistakes(counts))
    ask_for_errors(ask, "own_vote_errors", counts, label).mistakes(error_count_mistakes(counts))
    ask.hints("The leaf gives one answer to all its rows.", "Every row outside the winning class is an error.")
    ask.solution(
        f"The largest count is {counts[winner]}, so the leaf predicts {final(winner)}. {error_working(counts)}"
    )


def _draw_tie(random: Random) -> Data:
    top = random.randint(3, 5)
    sizes = [top, top, random.randint(1, top - 1), random.randint(1, 2), 1]
    labels = [town for town, size in zip(random.sample(TOWNS, 5), sizes, strict=True) for _ in range(size)]
    random.shuffle(labels)
    return {"labels": labels}


@exercise("A close vote", minutes=3, draw=_draw_tie)
def own_tie(ask: Ask, labels: list[str]) -> None:
    counts = class_counts(labels)
    winner = majority(counts)
    leaders = [town for town in counts if counts[town] == counts[winner]]
    ask.question(
        "A tree predicts which depot a parcel will go to. The rows in one leaf have these labels:",
        listed(labels),
        "A tie goes to the first of the tied classes in sorted order. What does the leaf predict (`own_tie_label`), "
        "and how many of its rows does it get wrong (`own_tie_errors`)?",
    )
    step = "Tally the labels, then sort only the classes that share the top count."
    label = ask.answer("own_tie_label", Label(), winner, step)
    order_matters = "You took the tied class that appears first in the list. Put the tied classes in sorted order."
    label.mistake("first_seen", min(leaders, key=labels.index), order_matters)
    label.mistake("last_sorted", max(leaders), "You took the last of the tied classes in sorted order. Take the first.")
    label.mistakes(vote_mistakes(counts), only=["alphabetical_first", "rarest_class", "count_not_label"])

    others = sum(town not in leaders for town in labels)
    wrong = ask_for_errors(ask, "own_tie_errors", counts, label)
    wrong.mistake(
        "both_leaders_right",
        others,
        "You counted both tied classes as right. Count the one that loses the tie as wrong.",
    )
    wrong.mistakes(error_count_mistakes(counts), only=["counts_correct", "runner_up_only", "leaf_size", "error_rate"])
    ask.hints("Make a tally first.", "The class that loses the tie is as wrong as any other losing class.")
    ask.solution(
        f"The tally is:{table({'Depot': counts, 'Rows': counts.values()}, sideways=True)}"
        f"{' and '.join(leaders)} tie at the top, and {final(winner)} comes first in sorted order. "
        + error_working(counts)
    )


def leaf_vote(labels: list[str]) -> tuple[str, int]:
    counts = class_counts(labels)
    return majority(counts), errors(counts)


@exercise("A leaf's vote", minutes=8)
def write_vote(ask: Ask) -> None:
    ask.question("""
Write `leaf_vote(labels)`. `labels` is a list of one or more strings: the classes of the training rows in a leaf.
Return a pair: the class that the leaf predicts, and the number of its rows that it gets wrong. A tie goes to the
first of the tied classes in sorted order.

For example, `leaf_vote(["oak", "elm", "oak"])` is `("oak", 1)`.
""")
    step = "Tally a failing example by hand, and compare both of your values."
    function = ask.function("leaf_vote", leaf_vote, step, Value("a pair: the predicted class and the number of errors"))
    function.example("two classes", labels=["oak", "elm", "oak"])
    function.example("a pure leaf", labels=["fir", "fir"])
    function.example("a tie", labels=["yew", "elm", "ash", "elm", "yew"])
    function.example("another tie", labels=["ash", "pine"])
    function.example("four classes", labels=["ash", "fir", "oak", "fir", "yew"])
    for kind, column in inputs.labels(ask.random).items():
        function.hidden(kind, labels=column.tolist())
    first, second, third, last = sorted(ask.random.sample(SPECIES, 4))
    size = ask.random.randint(2, 5)
    function.hidden("an exact tie", labels=[third, second, last] * size + [first])
    function.hidden("an exact tie", labels=[first, last] * size)
    function.hidden("an exact tie", labels=sorted(SPECIES, reverse=True))
    function.hidden("a winner with under half of the rows", labels=[first, last, second, third] * size + [third])

    @function.mistake(
        "first_seen_wins", "In a tie, your function takes the class that it meets first. Sort the classes."
    )
    def first_seen_wins(labels: list[str]) -> tuple[str, int]:
        winner, count = Counter(labels).most_common(1)[0]
        return winner, len(labels) - count

    @function.mistake(
        "last_sorted_wins", "In a tie, your function takes the last class in sorted order. Take the first."
    )
    def last_sorted_wins(labels: list[str]) -> tuple[str, int]:
        count, winner = max((labels.count(label), label) for label in labels)
        return winner, len(labels) - count

    @function.mistake(
        "counts_right_rows", "Your second value counts the rows that are right. Count those that are wrong."
    )
    def counts_right_rows(labels: list[str]) -> tuple[str, int]:
        winner = max(sorted(labels), key=labels.count)
        return winner, labels.count(winner)

    @function.mistake("largest_label", "Your function compares spellings, as `max(labels)` does. Compare the counts.")
    def largest_label(labels: list[str]) -> tuple[str, int]:
        return max(labels), len(labels) - labels.count(max(labels))

    ask.hints(
        "`sorted(set(labels))` lists the classes in order, and `labels.count(c)` counts the rows of class `c`.",
        "Go through the classes in sorted order, and change your winner only for a strictly larger count.",
    )
    ask.solution("""
Visit the classes in sorted order and keep the one with the largest count. `max` returns the first of several equal
best items, so sorting first is all that the tie rule needs. Every row outside the winning class is an error.
""")
