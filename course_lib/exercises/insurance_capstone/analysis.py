"""The three models that the grader scores on held-out people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from course_lib.answers.predictions import LEAK, Predictions
from course_lib.data import rand
from course_lib.exercises.authoring import Case, FunctionExercise, Mistake
from course_lib.exercises.insurance_capstone.extract import HELD_OUT_FILE

REPEATED = 100
SAMPLE_EVERY = 7
BUSY_YEAR = {"visits": 25, "admissions": 2, "drug_spending": 300.0}
STRANGER = 9000  # added to a person's number, it gives one that nobody has
SECONDS = 30


@dataclass(frozen=True)
class Task:
    """What a model is to predict, and for which rows."""

    response: Callable[[np.ndarray], np.ndarray]  # from spending
    only_with_spending: bool = False

    def _rows(self, rows: rand.Rows) -> rand.Rows:
        return rand.select(rows, rows["spending"] > 0) if self.only_with_spending else rows

    def examples(self) -> list[Case]:
        rows = self._rows(rand.load())
        # Evenly spaced in order of spending, so that the sample has its share of large bills.
        sample = np.sort(np.argsort(rows["spending"], kind="stable")[SAMPLE_EVERY // 2 :: SAMPLE_EVERY])
        return [Case("a sample of your own rows", rows=on_new_years_day(rand.select(rows, sample)))]

    def hidden(self, random: Random) -> Sequence[Case]:
        rows = self._rows(rand.load(HELD_OUT_FILE))
        count = len(rows["person"])
        shuffled = rand.select(rows, np.array(random.sample(range(count), count)))
        return [Case("the held-out people", rows=on_new_years_day(shuffled))]

    def truth(self, rows: rand.Rows) -> dict[str, Any]:
        students = rand.load()
        seen = bool(np.isin(rows["person"][0], students["person"]))
        source = students if seen else rand.load(HELD_OUT_FILE)
        spending = dict(zip(zip(source["person"], source["year"], strict=True), source["spending"], strict=True))
        asked = zip(rows["person"][:-REPEATED], rows["year"][:-REPEATED], strict=True)
        return {"actual": self.response(np.array([spending[row] for row in asked])), "seen": seen}


def on_new_years_day(rows: rand.Rows) -> rand.Rows:
    """The rows before anything is spent, then the first few again with the forbidden columns changed."""
    known = {name: column for name, column in rows.items() if name != "spending"}
    known |= {name: np.zeros_like(rows[name]) for name in rand.YEAR_END}
    again = rand.select(known, np.arange(REPEATED))
    again |= {name: np.full(REPEATED, value) for name, value in BUSY_YEAR.items()}
    again["person"] = again["person"] + STRANGER
    return {name: np.concatenate([known[name], again[name]]) for name in known}


def log_with_year_end_columns(rows: rand.Rows) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    data, names = rand.load(), rand.FACTORS + rand.YEAR_END
    data = rand.select(data, data["spending"] > 0)
    return LinearRegression().fit(rand.matrix(data, names), np.log(data["spending"])).predict(rand.matrix(rows, names))


def log_by_full_tree(rows: rand.Rows) -> np.ndarray:
    from sklearn.tree import DecisionTreeRegressor

    data = rand.load()
    data = rand.select(data, data["spending"] > 0)
    tree = DecisionTreeRegressor(random_state=0).fit(rand.matrix(data, rand.FACTORS), np.log(data["spending"]))
    return tree.predict(rand.matrix(rows, rand.FACTORS))


def log_with_the_zeros(rows: rand.Rows) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    data = rand.load()
    model = LinearRegression().fit(rand.matrix(data, rand.FACTORS), np.log(data["spending"] + 1))
    return model.predict(rand.matrix(rows, rand.FACTORS))


def dollars_for_logs(rows: rand.Rows) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    data = rand.load()
    model = LinearRegression().fit(rand.matrix(data, rand.FACTORS), data["spending"])
    return model.predict(rand.matrix(rows, rand.FACTORS))


def reads_the_response(rows: rand.Rows) -> np.ndarray:
    return rows["spending"]


def chance_with_year_end_columns(rows: rand.Rows) -> np.ndarray:
    from sklearn.tree import DecisionTreeClassifier

    data, names = rand.load(), rand.FACTORS + rand.YEAR_END
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(rand.matrix(data, names), data["spending"] > 500)
    return tree.predict_proba(rand.matrix(rows, names))[:, 1]


def chance_by_full_tree(rows: rand.Rows) -> np.ndarray:
    from sklearn.tree import DecisionTreeClassifier

    data = rand.load()
    tree = DecisionTreeClassifier(random_state=0).fit(rand.matrix(data, rand.FACTORS), data["spending"] > 500)
    return tree.predict_proba(rand.matrix(rows, rand.FACTORS))[:, 1]


def small_classifier() -> Any:
    from sklearn.tree import DecisionTreeClassifier

    data = rand.load()
    tree = DecisionTreeClassifier(max_depth=3, random_state=0)
    return tree.fit(rand.matrix(data, rand.FACTORS), data["spending"] > 500)


def classes_for_chances(rows: rand.Rows) -> np.ndarray:
    return small_classifier().predict(rand.matrix(rows, rand.FACTORS))


def chance_of_the_other_class(rows: rand.Rows) -> np.ndarray:
    return small_classifier().predict_proba(rand.matrix(rows, rand.FACTORS))[:, 0]


def dollars_with_year_end_columns(rows: rand.Rows) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    data, names = rand.load(), rand.FACTORS + rand.YEAR_END
    return LinearRegression().fit(rand.matrix(data, names), data["spending"]).predict(rand.matrix(rows, names))


def dollars_by_full_tree(rows: rand.Rows) -> np.ndarray:
    from sklearn.tree import DecisionTreeRegressor

    data = rand.load()
    tree = DecisionTreeRegressor(random_state=0).fit(rand.matrix(data, rand.FACTORS), data["spending"])
    return tree.predict(rand.matrix(rows, rand.FACTORS))


def exp_without_smearing(rows: rand.Rows) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    data = rand.load()
    data = rand.select(data, data["spending"] > 0)
    model = LinearRegression().fit(rand.matrix(data, rand.FACTORS), np.log(data["spending"]))
    return np.exp(model.predict(rand.matrix(rows, rand.FACTORS)))


MEMORISED = (
    "Your predictions vary far more than the rating factors can justify: that is overfitting. A model that memorises "
    "your own people scores very well on them and far worse on held-out people. Limit its depth or enlarge its leaves."
)
NO_SUCH_COLUMN = Mistake(
    "reads_the_response",
    "That is what asking `rows` for a column that it lacks gives. It has no `spending`: fit on `data`, then predict "
    "for `rows`.",
    reads_the_response,
)
STEP = "Fit on the rating factors alone, and score the model with folds by person before you rely on it."

LOGS = Task(np.log, only_with_spending=True)
CHANCES = Task(lambda spending: spending > rand.HIGH_COST)
DOLLARS = Task(lambda spending: spending)

severity_model = FunctionExercise(
    id="severity_model",
    title="How large a bill?",
    name="predict_log_spending",
    question="""
Write `predict_log_spending(rows)`. It returns an array with, for each row, the predicted **natural logarithm of
spending**, given that there is some. It is scored only on years with spending, so fit it on those.

- On the held-out people, $R^2$ must be at least **0.09**.
- On a sample of your own rows, $R^2$ must be between 0.08 and 0.65. Any higher is memory, not skill.
""",
    reference=LOGS.truth,
    examples=LOGS.examples(),
    hidden=LOGS.hidden,
    returns=Predictions(
        "its log spending",
        held_out={"R²": (0.09, None)},
        seen={"R²": (0.08, 0.65)},
        repeated=REPEATED,
        usual_mean=(3.7, 7),
        widest_spread=0.85,
    ),
    mistakes=[
        Mistake("leaking_columns", LEAK, log_with_year_end_columns),
        Mistake("overfitted", MEMORISED, log_by_full_tree),
        Mistake("dollars_for_logs", "Those are far too large for logarithms. Are they dollars?", dollars_for_logs),
        Mistake(
            "zeros_kept",
            "Your predictions are too low on average. Did the years with no spending stay in the training rows, "
            "or are the logarithms to base 10?",
            log_with_the_zeros,
        ),
        NO_SUCH_COLUMN,
    ],
    step=STEP,
    hints=[
        "There are two sets of rows here: `data`, to learn from, and `rows`, to predict for.",
        "Keep the rows of `data` whose spending is above zero, and take `np.log` of that spending as the response.",
        "Fit a regressor with limited depth or large leaves, and call its `predict` on "
        "`rand.matrix(rows, rand.FACTORS)`.",
    ],
    solution="Fit to the logarithm of the positive bills, on the rating factors alone. On the held-out people a tree "
    "of depth 4 scores about 0.11, a linear model 0.14, and a forest with large leaves or gentle boosting 0.15. "
    "A fully grown tree scores far below zero.",
    from_scratch=False,
    show_expected=False,
    seconds=SECONDS,
)

high_cost_model = FunctionExercise(
    id="high_cost_model",
    title="Who should the nurse call?",
    name="predict_high_cost",
    question="""
Write `predict_high_cost(rows)`. It returns an array with, for each row, the **probability that the year's spending
is above 500 dollars**. It is scored on all years, with spending or without.

- On the held-out people, the AUC must be at least **0.68**.
- On a sample of your own rows, the AUC must be between 0.66 and 0.99.
- On both, the balance (the mean of your probabilities, over the share of years that really are high-cost) must be
  between 0.7 and 1.3.
""",
    reference=CHANCES.truth,
    examples=CHANCES.examples(),
    hidden=CHANCES.hidden,
    returns=Predictions(
        "the probability of a high-cost year",
        held_out={"AUC": (0.68, None), "balance": (0.7, 1.3)},
        seen={"AUC": (0.66, 0.99), "balance": (0.7, 1.3)},
        repeated=REPEATED,
        usual_mean=(0.02, 0.8),
        widest_spread=0.13,
    ),
    mistakes=[
        Mistake("leaking_columns", LEAK, chance_with_year_end_columns),
        Mistake("overfitted", MEMORISED, chance_by_full_tree),
        Mistake(
            "classes_for_chances",
            "Nearly all your predictions are zero, as they are when `predict` gives each row its likelier class. "
            "Probabilities come from `predict_proba`.",
            classes_for_chances,
        ),
        Mistake(
            "other_class",
            "Those are much too high. Column 0 of `predict_proba` is the chance of an ordinary year.",
            chance_of_the_other_class,
        ),
        NO_SUCH_COLUMN,
    ],
    step=STEP,
    hints=[
        'This is classification. The response is `data["spending"] > 500`, for all the rows.',
        "Only about one year in fourteen is high-cost, so a leaf needs many rows for its share to mean anything.",
        "`predict_proba` returns a column for each class, False and then True. Return the second.",
    ],
    solution="Fit a classifier to whether spending is above 500, and return the second column of `predict_proba`. "
    "On the held-out people a tree of depth 4 and logistic regression both have an AUC of about 0.72, and a forest "
    "with large leaves or gentle boosting 0.73 to 0.74. A fully grown tree has about 0.55.",
    from_scratch=False,
    show_expected=False,
    seconds=SECONDS,
)

premium_model = FunctionExercise(
    id="premium_model",
    title="What will each person cost?",
    name="predict_spending",
    question="""
Write `predict_spending(rows)`. It returns an array with, for each row, the **expected spending in dollars**. It is
scored on all years, with spending or without. Go by way of logarithms or model dollars directly, as you prefer.

- On the held-out people, the lift of the top fifth must be at least **1.8**, and $R^2$ in dollars at least -0.03
  (a guard against wild prices).
- On a sample of your own rows, that lift must be at least 1.75, and $R^2$ at most 0.6.
- On both, the balance (predicted total over actual total) must be between **0.85 and 1.15**.
""",
    reference=DOLLARS.truth,
    examples=DOLLARS.examples(),
    hidden=DOLLARS.hidden,
    returns=Predictions(
        "its expected spending in dollars",
        held_out={"R²": (-0.03, None), "balance": (0.85, 1.15), "lift": (1.8, None)},
        seen={"balance": (0.85, 1.15), "R²": (None, 0.6), "lift": (1.75, None)},
        repeated=REPEATED,
        usual_mean=(100, 400),
        widest_spread=300,
    ),
    mistakes=[
        Mistake(
            "no_way_back",
            "Your predictions add up to far less than was spent. A model of logarithms needs `np.exp` and then "
            "a correction, or it gives a typical bill and not the mean bill.",
            exp_without_smearing,
        ),
        Mistake("leaking_columns", LEAK, dollars_with_year_end_columns),
        Mistake("overfitted", MEMORISED, dollars_by_full_tree),
        NO_SUCH_COLUMN,
    ],
    step="Fit on the rating factors alone, and find the balance and lift with folds by person.",
    hints=[
        "Whatever the model, its predictions for `data` should average about the same as `data['spending']`.",
        "By way of logarithms there are three factors: the chance of any spending, `np.exp` of the predicted log, "
        "and the smearing factor. A GLM with a log link needs none of this, and can be fitted to all the rows.",
        "If only the balance is off, multiply every prediction by the actual total over the predicted total, "
        "both taken on `data`.",
    ],
    solution="One way has two parts: the chance of any spending, times the smeared prediction of a model of log "
    "spending. Another fits dollars directly, by a GLM with a log link or by trees with large leaves. Each gives a "
    "lift of 2.0 to 2.2 on the held-out people. `np.exp` alone collects less than half of what is spent.",
    from_scratch=False,
    show_expected=False,
    seconds=SECONDS,
)
