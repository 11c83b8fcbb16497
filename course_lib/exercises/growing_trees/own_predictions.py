"""Your own numbers: reading and judging a tree's predictions."""

from random import Random
from typing import Any

import numpy as np

from course_lib.answers import Count, Given, Number
from course_lib.exercises.authoring import Exercise, Mistake, Part, final, listed, table
from course_lib.reference.growing import predict_row
from course_lib.tree import Leaf, Split

Data = dict[str, Any] | None


PLANS = ["Basic", "Plus", "Top"]


def _draw_probability(random: Random) -> Data:
    age, young, old = random.randrange(30, 60, 5), *random.sample(range(2, 9), 2)
    row = random.choice([[age, random.randint(1, 9)], [age - 4, young], [age + 7, old]])
    counts = [random.sample(range(1, 13), 3) for _ in range(4)]
    return {"age": age, "years": [young, old], "row": row, "counts": counts, "plan": random.choice(PLANS)}


def _leaf_number(given: Given, nudge: float = 0) -> int:
    """Nudging the row upwards has the effect of reading <= as <."""
    young, old = (Split((1, given.years[side]), Leaf(2 * side), Leaf(2 * side + 1)) for side in (0, 1))
    return predict_row(Split((0, given.age), young, old), [value + nudge for value in given.row])


def _leaf_counts(given: Given) -> list[int]:
    return given.counts[_leaf_number(given)]


def _plan_count(given: Given) -> int:
    return _leaf_counts(given)[PLANS.index(given.plan)]


def _share(given: Given, counts: Any) -> float:
    return counts[PLANS.index(given.plan)] / sum(counts)


def _probability_question(g: Given) -> str:
    leaves = [", ".join(f"{n} {plan}" for n, plan in zip(counts, PLANS, strict=True)) for counts in g.counts]
    return f"""A tree predicts which plan a customer buys. Each leaf shows the training rows that reached it.

```text
Age <= {g.age}
├─ True:  Years <= {g.years[0]}
│         ├─ True:  {leaves[0]}
│         └─ False: {leaves[1]}
└─ False: Years <= {g.years[1]}
          ├─ True:  {leaves[2]}
          └─ False: {leaves[3]}
```

A new customer has Age = {g.row[0]} and Years = {g.row[1]}. What probability does the tree give to the plan
{g.plan} (`own_chance`)? Give a fraction, or three decimals."""


PROBABILITY = Exercise(
    id="own_probability",
    title="From a leaf to a probability",
    draw=_draw_probability,
    question=_probability_question,
    parts=[
        Part("own_chance", Number(), lambda g: _share(g, _leaf_counts(g)),
             "Find the customer's leaf, then that plan's share of the rows in it.", [
            Mistake("strict_test", "That comes from another leaf. A value equal to the threshold goes to True.",
                    lambda g: _share(g, g.counts[_leaf_number(g, nudge=0.5)])),
            Mistake("odds", "That divides by the other plans' rows. Divide by all the rows in the leaf.",
                    lambda g: _plan_count(g) / (sum(_leaf_counts(g)) - _plan_count(g))),
            Mistake("over_all_rows", "That divides by the rows of the whole tree. Only this leaf matters.",
                    lambda g: _plan_count(g) / np.sum(g.counts)),
            Mistake("root_share", "That is the plan's share before any question is asked.",
                    lambda g: _share(g, np.sum(g.counts, axis=0))),
            Mistake("all_or_nothing", "That treats the leaf's label as certain. Use its counts.",
                    lambda g: int(_plan_count(g) == max(_leaf_counts(g)))),
        ]),
    ],
    hints=["Answer the two tests, remembering that <= includes equality.", "Use only the three counts in that leaf."],
    solution=lambda g: f"Age <= {g.age} is {_leaf_number(g) < 2}, and then Years <= {g.years[_leaf_number(g) // 2]} "
    f"is {_leaf_number(g) % 2 == 0}. That leaf holds {sum(_leaf_counts(g))} rows, and {_plan_count(g)} of them bought "
    f"{g.plan}, so the probability is {final(_share(g, _leaf_counts(g)))}.",
)  # fmt: skip


def _draw_cut_off(random: Random) -> Data:
    sizes = random.choices([10, 20, 25, 40, 50], k=5)
    fraud = [random.randint(1, size * 7 // 10) for size in sizes]
    honest = [size - count for size, count in zip(sizes, fraud, strict=True)]
    given = Given(fraud=fraud, honest=honest, cut_off=random.choice([0.2, 0.25, 0.3]))
    clear = all(abs(share - given.cut_off) > 0.01 for share in _fraud_shares(given))
    return vars(given) if clear and 2 <= _flagged(given).sum() <= 3 else None


def _fraud_shares(given: Given) -> np.ndarray:
    return np.divide(given.fraud, np.add(given.fraud, given.honest))


def _flagged(given: Given) -> np.ndarray:
    return _fraud_shares(given) > given.cut_off


def _total(counts: list[int], leaves: np.ndarray) -> int:
    return int(np.dot(counts, leaves))


MAJORITY_RULE = "That flags only the leaves where fraud is the majority. The cut-off here is lower."

CUT_OFF = Exercise(
    id="own_cut_off",
    title="Moving the cut-off",
    draw=_draw_cut_off,
    question=lambda g: "These are the training claims in the five leaves of a tree."
    + table({"Leaf": range(1, 6), "Fraud": g.fraud, "Honest": g.honest}, sideways=True)
    + f"A claim is flagged if the tree's probability of fraud is above {g.cut_off}. How many of these fraudulent "
    "claims are flagged (`own_caught`), and how many honest ones (`own_false_alarms`)?",
    parts=[
        Part("own_caught", Count(), lambda g: _total(g.fraud, _flagged(g)),
             "Find each leaf's share of fraud, and add the frauds in the leaves above the cut-off.", [
            Mistake("majority_rule", MAJORITY_RULE, lambda g: _total(g.fraud, _fraud_shares(g) > 0.5)),
            Mistake("all_flagged", "That is every flagged claim, honest ones included.",
                    lambda g: _total(g.fraud, _flagged(g)) + _total(g.honest, _flagged(g))),
            Mistake("missed", "Those are the frauds that get through.", lambda g: _total(g.fraud, ~_flagged(g))),
        ]),
        Part("own_false_alarms", Count(), lambda g: _total(g.honest, _flagged(g)),
             "A leaf is flagged whole. Add the honest claims in the flagged leaves.", [
            Mistake("majority_rule", MAJORITY_RULE, lambda g: _total(g.honest, _fraud_shares(g) > 0.5)),
            Mistake("all_errors", "That adds the missed frauds, which are the other kind of error.",
                    lambda g: _total(g.honest, _flagged(g)) + _total(g.fraud, ~_flagged(g))),
            Mistake("cleared", "Those honest claims are left alone.", lambda g: _total(g.honest, ~_flagged(g))),
        ]),
    ],
    hints=[
        "A leaf's probability of fraud is its frauds divided by all of its claims.",
        "Claims in one leaf share one probability, so either all of them are flagged or none is.",
    ],
    solution=lambda g: f"The leaves' shares of fraud are {listed(_fraud_shares(g))}. Leaves "
    f"{listed(np.flatnonzero(_flagged(g)) + 1)} are above {g.cut_off}. Between them they hold "
    f"{final(_total(g.fraud, _flagged(g)))} frauds and {final(_total(g.honest, _flagged(g)))} honest claims.",
)  # fmt: skip


SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def _draw_confusion(random: Random) -> Data:
    matrix = [[random.randint(12, 40) if i == j else random.randint(0, 7) for j in range(3)] for i in range(3)]
    return {"matrix": matrix, "species": random.choice(SPECIES)}


def _tallies(given: Given) -> tuple[int, int, int]:
    """For the species asked about: its diagonal cell, its row's total and its column's total."""
    matrix, place = np.array(given.matrix), SPECIES.index(given.species)
    return matrix[place, place], matrix[place].sum(), matrix[:, place].sum()


def _recall(given: Given) -> float:
    hits, actual, _ = _tallies(given)
    return hits / actual


def _precision(given: Given) -> float:
    hits, _, predicted = _tallies(given)
    return hits / predicted


def _confusion_question(g: Given) -> str:
    columns = {f"Predicted {name}": column for name, column in zip(SPECIES, np.transpose(g.matrix), strict=True)}
    return (
        "A tree is tested on an imaginary colony of penguins."
        + table({"Actual species": SPECIES} | columns)
        + f"Find its recall (`own_recall`) and its precision (`own_precision`) for {g.species}. Give fractions, or "
        "shares between 0 and 1 to three decimals."
    )


def _confusion_solution(g: Given) -> str:
    hits, actual, predicted = _tallies(g)
    return (
        f"{hits} birds are rightly called {g.species}. The row shows that {actual} really are, so recall is "
        f"{hits} out of {actual}, or {final(_recall(g))}. The column shows that {predicted} were called so, and "
        f"precision is {hits} out of {predicted}, or {final(_precision(g))}."
    )


WHOLE_TABLE = [
    Mistake("accuracy", "That is the accuracy over all species.", lambda g: np.trace(g.matrix) / np.sum(g.matrix)),
    Mistake("over_all_rows", "That divides by every bird in the table.", lambda g: _tallies(g)[0] / np.sum(g.matrix)),
]

CONFUSION = Exercise(
    id="own_confusion",
    title="Reading a confusion matrix",
    draw=_draw_confusion,
    question=_confusion_question,
    parts=[
        Part("own_recall", Number(), _recall, "Of the birds that really are this species, what share were found?", [
            Mistake("column_total", "That divides by the birds predicted to be this species.", _precision),
            Mistake("share_missed", "That is the share that were missed.", lambda g: 1 - _recall(g)),
            *WHOLE_TABLE,
        ]),
        Part("own_precision", Number(), _precision, "Of the birds given this label, what share deserved it?", [
            Mistake("row_total", "That divides by the birds that really are this species.", _recall),
            Mistake("share_wrong", "That is the share wrongly given this label.", lambda g: 1 - _precision(g)),
            *WHOLE_TABLE,
        ]),
    ],
    hints=[
        "Both start from the same cell, on the diagonal. They differ in what they divide by.",
        "Recall starts from the truth, which is in the rows. Precision starts from the predictions, in the columns.",
    ],
    solution=_confusion_solution,
)  # fmt: skip
