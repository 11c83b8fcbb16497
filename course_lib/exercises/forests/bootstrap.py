"""Bootstrap samples, and the rows that they leave out."""

import math
from random import Random

import numpy as np

from course_lib.answers import Choice, Count, ListOf
from course_lib.answers.bootstrap_samples import BootstrapSamples
from course_lib.exercises.authoring import AnyOf, Ask, Data, exercise, final, listed, table
from course_lib.reference import forests
from course_lib.reference.impurity import mean


@exercise("Spot the bootstrap sample", minutes=1)
def spot_sample(ask: Ask) -> None:
    ask.question("A table has six rows, numbered 0 to 5. Which of these lists could be a bootstrap sample of it?")
    short, from_one, right, long = "0, 2, 3, 5", "1, 3, 3, 4, 6, 6", "4, 1, 4, 0, 4, 2", "0, 1, 1, 2, 3, 4, 4, 5"
    step = "Count the draws, and look at the largest row number."
    choice = ask.answer("sample_choice", Choice([short, from_one, right, long]), right, step)
    choice.mistake(
        "distinct_rows_only", short, "You chose a list with too few draws. Compare its length with the number of rows."
    )
    choice.mistake(
        "counts_from_one", from_one, "You chose a list with a number that is not a row. Check the largest row number."
    )
    choice.mistake(
        "repeats_added", long, "You chose a list with too many draws. Count each repeat as one of the draws."
    )
    ask.hints("How many draws does a bootstrap sample have?", "Repeats are allowed, and every draw must be a real row.")
    ask.solution(
        "A bootstrap sample of six rows has exactly six draws, each a number from 0 to 5, and repeats are allowed. "
        f"Only {final(right)} fits. The others have four draws, a row 6, and eight draws."
    )


@exercise("The chance of being left out", minutes=4, data={"n": 4})
def left_out(ask: Ask, n: int) -> None:
    missed = forests.chance_left_out(n)
    present, different = 1 - missed, n * (1 - missed)
    ask.question(
        f"A bootstrap sample is drawn from a table of {n} rows. What is the chance that it misses row 0 "
        "(`missed_chance`)? On average, how many different rows does such a sample hold (`different_rows`)? "
        "Give fractions, or three decimals."
    )
    chance = ask.number("missed_chance", missed, "Every draw has to miss the row.")
    chance.mistake(
        "one_draw",
        1 - 1 / n,
        "You gave the chance that one draw misses the row. Find the chance that all the draws do.",
    )
    chance.mistake(
        "large_table", 1 / math.e, "You used the limit for a large table. Work out the chance for this number of rows."
    )
    chance.mistake(
        "chance_included",
        present,
        "You gave the chance that the row is in the sample. Find the chance that it is missed.",
    )
    chance.mistake(
        "always_drawn", n**-n, "You gave the chance that every draw picks the row. Find the chance that none does."
    )

    # The question allows the chance to three decimals, so carrying that forward is right too.
    carried_forward = round(n * (1 - round(missed, 3)), 3)
    step = "Each row has the same chance of being in the sample. Round only at the end."
    rows = ask.number("different_rows", AnyOf(different, carried_forward), step)
    rows.follows("n * (1 - missed)", missed=chance, n=n)
    rows.mistake(
        "rows_missed", n * missed, "You counted the rows that are left out. Count those that are in the sample."
    )
    rows.mistake("share", present, "You gave a share of the rows. Multiply it by the number of rows.")
    rows.mistake(
        "large_table", n * (1 - 1 / math.e), "You used the share for a large table. Use the chance for this table."
    )
    rows.mistake("draws", n, "You gave the number of draws. Count a repeated row only once.")
    ask.hints(
        "What is the chance that a single draw misses row 0?",
        "The draws are independent, so their chances multiply.",
        "The average number of rows present is the number of rows times the chance that a given one is present.",
    )
    ask.solution(
        f"One draw misses row 0 with chance 3/4, so all four do with chance $(3/4)^4$ = 81/256, which is "
        f"{final(missed)}. Each row is therefore present with chance 175/256, and on average "
        f"4 × 175/256 = {final(different)} different rows are."
    )


def _draw_sample(random: Random) -> Data | None:
    y, sample = random.sample(range(1, 21), 8), random.choices(range(8), k=8)
    is_pleasant = sum(y[row] for row in sample) % 4 == 0 and len(set(sample)) <= 6
    return {"y": y, "sample": sample} if is_pleasant else None


@exercise("In the bag and out of it", minutes=3, draw=_draw_sample)
def own_sample(ask: Ask, y: list[int], sample: list[int]) -> None:
    in_bag, missed = sorted(set(sample)), [row for row in range(len(y)) if row not in sample]
    drawn_y, in_bag_y, missed_y = ([y[row] for row in rows] for rows in (sample, in_bag, missed))
    root_mean = mean(drawn_y)
    ask.question(
        f"A tree is grown on a bootstrap sample of this table: rows {listed(sample)}."
        + table({"row": range(len(y)), "y": y}, sideways=True)
        + "Which rows are out of bag for this tree (`own_missed_rows`)? What is the mean response in its root node "
        "(`own_root_mean`)?"
    )
    step, note = "Tick off each row as it is drawn.", "a list of row numbers, in any order"
    rows = ask.answer("own_missed_rows", ListOf(Count(), ordered=False), missed, step, note)
    rows.mistake("in_bag", in_bag, "You listed the rows in the sample. List those that were never drawn.")
    rows.mistake("responses", missed_y, "You listed responses. List the row numbers.")
    rows.mistake("counts_from_one", [row + 1 for row in missed], "You numbered the rows from 1. Number them from 0.")

    root = ask.number("own_root_mean", root_mean, "Write down one response for every draw.")
    root.mistake(
        "repeats_dropped", mean(in_bag_y), "You counted a repeated row once. Count it as often as it was drawn."
    )
    root.mistake("whole_table", mean(y), "You averaged the whole table. Average only the sample.")
    root.mistake("row_numbers", mean(sample), "You averaged the row numbers. Average those rows' responses.")
    root.mistake(
        "out_of_bag_rows", mean(missed_y), "You averaged the out-of-bag rows. Average the rows that were drawn."
    )
    ask.hints(
        "A row is out of bag if its number is never drawn.",
        "The root holds the whole sample. A row drawn twice is in it twice.",
    )
    ask.solution(
        f"The rows never drawn are {final(missed)}. The root holds one response for each draw: "
        f"{listed(drawn_y)}. Their mean is {sum(drawn_y)} / {len(sample)} = {final(root_mean)}."
    )


def bootstrap_samples(n: int, n_trees: int, seed: int) -> np.ndarray:
    return forests.bootstrap_samples(n, n_trees, np.random.default_rng(seed))


@exercise("Draw the samples", minutes=5)
def write_bootstrap(ask: Ask) -> None:
    ask.question("""
Write `bootstrap_samples(n, n_trees, seed)`. It returns `n_trees` bootstrap samples for a table of `n` rows, as a list
of lists or as an array of shape `(n_trees, n)`. Each sample holds `n` integers from 0 to `n - 1`, drawn independently
and with equal chances. Both `n` and `n_trees` are at least 1. Start your generator from the integer `seed`.

There is no one right output. Your samples are judged on their shape and on whether they behave like fair draws.
""")
    step = "Print `bootstrap_samples(5, 3, 0)`. You should see three different samples of five, most with repeats."
    function = ask.function("bootstrap_samples", bootstrap_samples, step, BootstrapSamples(), show_expected=False)
    function.example("three samples of five rows", n=5, n_trees=3, seed=1)
    function.example("sixty samples of six rows", n=6, n_trees=60, seed=2)
    function.example("four samples of fifty rows", n=50, n_trees=4, seed=3)
    between, seeds = ask.random.randint, (100, 999_999)
    sizes = {
        "a table with one row": (1, between(2, 9)),
        "a table with two rows": (2, between(150, 200)),
        "a single tree": (between(150, 250), 1),
        "few rows and many trees": (between(3, 5), between(100, 150)),
        "many rows and few trees": (between(100, 150), between(3, 5)),
        "as many trees as rows": (between(30, 35),) * 2,
    }
    for kind, (n, n_trees) in sizes.items():
        function.hidden(kind, n=n, n_trees=n_trees, seed=between(*seeds))

    @function.mistake(
        "without_replacement", "You drew samples in which rows almost never repeat. Draw with replacement."
    )
    def without_replacement(n: int, n_trees: int, seed: int) -> list[np.ndarray]:
        rng = np.random.default_rng(seed)
        return [rng.permutation(n) for _ in range(n_trees)]

    @function.mistake("reseeded", "You gave every tree the same sample. Make the generator once, before the loop.")
    def reseeded(n: int, n_trees: int, seed: int) -> list[np.ndarray]:
        return [np.random.default_rng(seed).integers(0, n, size=n) for _ in range(n_trees)]

    @function.mistake(
        "last_row_missing", "You never draw the last row. `rng.integers` leaves out its upper end, so pass `n`."
    )
    def last_row_missing(n: int, n_trees: int, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).integers(0, n - 1, size=(n_trees, n))

    @function.mistake("transposed", "You returned the wrong shape. Return `n_trees` samples, each of length `n`.")
    def transposed(n: int, n_trees: int, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).integers(0, n, size=(n, n_trees))

    ask.hints(
        "`np.random.default_rng(seed)` makes a generator. Make it once, before any loop.",
        "`rng.integers(low, high, size=...)` includes `low` and excludes `high`. The size can be a shape.",
    )
    ask.solution(
        "Independent draws from 0 to `n - 1` are draws with replacement. One generator supplies all of them, "
        "so each tree gets a different sample."
    )
