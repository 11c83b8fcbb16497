"""Two ways for a model to see too much: columns from the future, and one person in two folds."""

from random import Random

import numpy as np

from course_lib.answers import Label, ListOf, Value
from course_lib.exercises.authoring import Ask, Data, exercise, final, listed, table
from course_lib.exercises.recurring.inputs import shuffled


@exercise("Find the leaks", minutes=2)
def leaks(ask: Ask) -> None:
    meanings = {
        "age": "The driver's age when the policy starts",
        "garage": "Whether the insurer's repair garage saw the car during the policy year",
        "claims": "The number of claims in the year before the policy starts",
        "engine": "The size of the car's engine",
        "renewal": "The price that the driver was offered for the following year",
    }
    leaking = ["garage", "renewal"]
    ask.question(
        "A motor insurer wants to predict a policy's claim cost on the day that the policy starts. Its table of "
        "past policies has these columns."
        + table({"Column": meanings, "Meaning": meanings.values()})
        + "A column leaks if it gives the model information that will not be available when the model is used. Set "
        "`leaks_columns` to a list of the names of all the columns that leak."
    )
    step = "Ask of each column: on what date is its value first known?"
    names = ask.answer("leaks_columns", ListOf(Label(), ordered=False), leaking, step, note="a list of names in quotes")
    names.mistake(
        "only_the_obvious",
        ["garage"],
        "You found one leak and missed another. Ask of each other column whether it is known on the first day.",
    )
    names.mistake(
        "only_the_price",
        ["renewal"],
        "You found one leak and missed another. Ask whether the policy year can change each other column.",
    )
    names.mistake(
        "history_too",
        [*leaking, "claims"],
        "You included a column that is known before the policy starts. Go by its date, not by its subject.",
    )
    names.mistake(
        "by_topic",
        ["claims", "garage"],
        "You chose the columns that are about claims. Choose by the date on which each is known.",
    )
    names.mistake(
        "the_safe_ones",
        ["age", "claims", "engine"],
        "You listed the safe columns. List those that are not known on the first day.",
    )
    ask.hints(
        "Imagine filling in the table for a customer who is buying a policy today.",
        "A column leaks if anything that happens during the policy year can change it.",
    )
    ask.solution(
        f"The leaks are {final(leaking)}. A visit to the garage is a result of a claim, and next year's price is set "
        "with this year's claims in view. Last year's claims are known on the first day, so they are fair to use."
    )


def _draw_folds(random: Random) -> Data:
    years = random.choice([[1, 2, 2, 3, 4], [1, 1, 3, 3, 4], [1, 2, 3, 3, 3], [2, 2, 2, 3, 3]])
    person = [name for name, count in zip("ABCDE", random.sample(years, 5), strict=True) for _ in range(count)]
    return {"person": person, "fold": random.sample([1, 2] * 6, 12)}


@exercise("Who is on both sides?", minutes=3, draw=_draw_folds)
def own_folds(ask: Ask, person: list[str], fold: list[int]) -> None:
    test = [name for name, number in zip(person, fold, strict=True) if number == 1]
    training = [name for name, number in zip(person, fold, strict=True) if number == 2]
    leaked = [name for name in test if name in training]
    kept = [name for name in training if name not in test]
    in_both_folds = sum(name in leaked for name in person)
    ask.question(
        "Twelve rows, from five people, were put into two folds by row. Fold 1 is the test set, and fold 2 is for "
        "training."
        + table({"Person": person, "Fold": fold}, sideways=True)
        + "Set `own_folds_known` to the number of test rows whose person also appears in training. Then repair the "
        "split by moving to the test set every row of anybody who has a row there. Set `own_folds_train` to the "
        "number of rows left for training."
    )
    known = ask.count("own_folds_known", len(leaked), "For each row of fold 1, look for its person in fold 2.")
    known.mistake("people", len(set(leaked)), "You counted people. Count their test rows.")
    known.mistake(
        "strangers",
        len(test) - len(leaked),
        "You counted the test rows whose person is not in training. Count the other test rows.",
    )
    known.mistake(
        "both_folds", in_both_folds, "You counted those people's training rows as well. Count only their test rows."
    )
    train = ask.count("own_folds_train", len(kept), "Who has no row at all in fold 1?")
    train.mistake(
        "unrepaired",
        len(training),
        "You gave the size of fold 2 before the repair. Move the rows first, and then count.",
    )
    train.mistake(
        "test_rows",
        len(person) - len(kept),
        "You gave the size of the test set after the repair. Count the rows left for training.",
    )
    train.mistake("people", len(set(kept)), "You counted people. Count their rows.")
    ask.hints(
        "Go person by person, and note who has rows in both folds.",
        "After the repair, training holds only the people whose rows were all in fold 2.",
    )
    ask.solution(
        f"The test rows belong to {listed(test)}. Of these, {listed(leaked)} have their person in training too: "
        f"{final(len(leaked))} rows. After the repair, training keeps only the people with no test row, whose rows "
        f"are {listed(kept)}: {final(len(kept))} rows."
    )


def deal_folds(person: np.ndarray, k: int) -> np.ndarray:
    return np.unique(person, return_inverse=True)[1] % k


def _person_column(random: Random, people: int, most_years: int = 4, lowest: int = 1, spread: int = 999) -> np.ndarray:
    numbers = random.sample(range(lowest, lowest + spread), people)
    return shuffled(random, np.repeat(numbers, [random.randint(1, most_years) for _ in numbers]))


@exercise("Deal people into folds", minutes=8)
def write_folds(ask: Ask) -> None:
    ask.question("""
Write `deal_folds(person, k)`. The array `person` holds a whole number for each row, which says whose row it is. The
numbers can have any size, sign and order. Give folds to the *people*, from the smallest number to the largest:
the first to fold 0, the next to fold 1, and so on, starting again at 0 after fold `k - 1`. Return a list or array
with the fold of each *row*, in the rows' own order. With few people, some folds may stay empty.
""")
    step = "Give each distinct person a fold first, then look up each row's person."
    function = ask.function("deal_folds", deal_folds, step, Value("a list or array with a fold number for each row"))
    function.example("three people", person=np.array([10, 10, 20, 30, 30]), k=2)
    function.example("rows out of order", person=np.array([8, 3, 8, 5, 3, 12]), k=3)
    function.example("one person", person=np.array([7, 7, 7]), k=2)
    random = ask.random
    function.hidden("rows sorted by person", person=np.sort(_person_column(random, 12)), k=5)
    function.hidden("a person's rows scattered", person=_person_column(random, 12), k=3)
    function.hidden("one row for each person", person=_person_column(random, 9, most_years=1), k=2)
    function.hidden("more folds than people", person=_person_column(random, 4), k=6)
    function.hidden("many people and many folds", person=_person_column(random, 60), k=13)
    function.hidden("numbers of both signs", person=_person_column(random, 10, lowest=-5, spread=10), k=4)
    function.hidden("huge numbers close together", person=_person_column(random, 8, lowest=10**12 - 4, spread=8), k=3)
    function.hidden("numbers that are all multiples of k", person=5 * _person_column(random, 8), k=5)
    function.hidden("one row", person=_person_column(random, 1, most_years=1), k=3)

    @function.mistake(
        "by_row", "You gave folds to the rows, so one person can be in several. Give folds to the people."
    )
    def by_row(person: np.ndarray, k: int) -> np.ndarray:
        return np.arange(len(person)) % k

    @function.mistake(
        "by_remainder",
        "You used `person % k`, which can put everybody in one fold. Use each person's place in sorted order.",
    )
    def by_remainder(person: np.ndarray, k: int) -> np.ndarray:
        return person % k

    @function.mistake(
        "order_of_appearance", "You took the people in the order in which they first appear. Sort them first."
    )
    def in_order_of_appearance(person: np.ndarray, k: int) -> list[int]:
        people = list(dict.fromkeys(person))
        return [people.index(each) % k for each in person]

    @function.mistake("from_one", "You numbered the folds from 1. Number them from 0.")
    def from_one(person: np.ndarray, k: int) -> np.ndarray:
        return deal_folds(person, k) + 1

    ask.hints(
        "`sorted(set(person))` lists each person once, in the order of dealing.",
        "The person at place `i` in that list goes to fold `i % k`. Keep those in a dictionary, and look each row up.",
    )
    ask.solution(
        "List the distinct people in increasing order. A person's fold is their place in that list, modulo `k`. "
        "Each row then takes its person's fold, so nobody can be on both sides of a test."
    )
