"""The three models that the grader scores on held-out people."""

from typing import Any

import numpy as np

from course_lib.answers.predictions import LEAK, Predictions
from course_lib.data import rand
from course_lib.exercises.authoring import Ask, exercise
from course_lib.exercises.insurance_capstone.scoring import REPEATED, ask_for_model, with_spending
from course_lib.exercises.insurance_capstone.wording import AUC, DATA, LIFT, ROWS

STEP = "Fit on the rating factors alone, and score the model with folds by person before you rely on it."
MEMORISED = (
    "Your predictions vary far more than the rating factors can justify, so the model is overfitted. A model "
    "that memorises your own people does far worse on held-out people. Limit its depth or enlarge its leaves."
)
NO_SUCH_COLUMN = (
    "You asked for a column that is not there. `rows` has no `spending`, so fit on `data`, and then predict for `rows`."
)


def reads_the_response(rows: rand.Rows) -> np.ndarray:
    return rows["spending"]


def is_high_cost(spending: np.ndarray) -> np.ndarray:
    return spending > rand.HIGH_COST


# The bugs' models. Each imports scikit-learn itself, so that loading the lesson does not wait for it.


def by_linear_model(data: rand.Rows, y: np.ndarray, rows: rand.Rows, names: list[str] = rand.FACTORS) -> np.ndarray:
    from sklearn.linear_model import LinearRegression

    return LinearRegression().fit(rand.matrix(data, names), y).predict(rand.matrix(rows, names))


def by_full_tree(data: rand.Rows, y: np.ndarray, rows: rand.Rows) -> np.ndarray:
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(random_state=0).fit(rand.matrix(data, rand.FACTORS), y)
    return tree.predict(rand.matrix(rows, rand.FACTORS))


def high_cost_tree(max_depth: int | None, names: list[str] = rand.FACTORS) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    data, tree = rand.load(), DecisionTreeClassifier(max_depth=max_depth, random_state=0)
    return tree.fit(rand.matrix(data, names), is_high_cost(data["spending"]))


@exercise("How large a bill?", minutes=15)
def severity_model(ask: Ask) -> None:
    ask.question("""
Write `predict_log_spending(rows)`. It returns an array with, for each row, the predicted **natural logarithm of
spending**, given that there is some. It is scored only on years with spending, so fit it on those.

- On the held-out people, $R^2$ must be at least **0.09**.
- On a sample of your own rows, $R^2$ must be between 0.08 and 0.65. A higher score means that the model has
  memorised them.
""")
    ask.question(f"{DATA} {ROWS}")
    returns = Predictions(
        "its log spending",
        held_out={"R²": (0.09, None)},
        seen={"R²": (0.08, 0.65)},
        repeated=REPEATED,
        usual_mean=(3.7, 7),
        widest_spread=0.85,
    )
    function = ask_for_model(ask, "predict_log_spending", np.log, STEP, returns, only_with_spending=True)

    @function.mistake("leaking_columns", LEAK)
    def with_year_end_columns(rows: rand.Rows) -> np.ndarray:
        data = with_spending(rand.load())
        return by_linear_model(data, np.log(data["spending"]), rows, rand.FACTORS + rand.YEAR_END)

    @function.mistake("overfitted", MEMORISED)
    def overfitted(rows: rand.Rows) -> np.ndarray:
        data = with_spending(rand.load())
        return by_full_tree(data, np.log(data["spending"]), rows)

    @function.mistake(
        "dollars_for_logs", "You returned numbers far too large for logarithms. Fit the model to `np.log` of spending."
    )
    def dollars_for_logs(rows: rand.Rows) -> np.ndarray:
        data = rand.load()
        return by_linear_model(data, data["spending"], rows)

    @function.mistake(
        "zeros_kept",
        "Your predictions are too low on average. Leave out the years with no spending when you fit, and use "
        "natural logarithms.",
    )
    def zeros_kept(rows: rand.Rows) -> np.ndarray:
        data = rand.load()
        return by_linear_model(data, np.log(data["spending"] + 1), rows)

    function.mistake("reads_the_response", NO_SUCH_COLUMN)(reads_the_response)
    ask.hints(
        "There are two sets of rows here: `data`, to learn from, and `rows`, to predict for.",
        "Keep the rows of `data` whose spending is above zero, and take `np.log` of that spending as the response.",
        "Fit a regressor with limited depth or large leaves, and call its `predict` on "
        "`rand.matrix(rows, rand.FACTORS)`.",
    )
    ask.solution(
        "Fit to the logarithm of the positive bills, on the rating factors alone. On the held-out people a tree of "
        "depth 4 scores about 0.11, a linear model 0.14, and a forest with large leaves or boosting with small trees "
        "0.14 to 0.15. A fully grown tree scores far below zero."
    )


@exercise("Who should the nurse call?", minutes=12)
def high_cost_model(ask: Ask) -> None:
    ask.question("""
Write `predict_high_cost(rows)`. It returns an array with, for each row, the **probability that the year's spending
is above 500 dollars**. It is scored on all years, with spending or without.

- On the held-out people, the AUC must be at least **0.68**.
- On a sample of your own rows, the AUC must be between 0.66 and 0.99.
- On both, the balance (the mean of your probabilities, over the share of years that really are high-cost) must be
  between 0.7 and 1.3.
""")
    ask.question(f"{AUC} {DATA} {ROWS}")
    returns = Predictions(
        "the probability of a high-cost year",
        held_out={"AUC": (0.68, None), "balance": (0.7, 1.3)},
        seen={"AUC": (0.66, 0.99), "balance": (0.7, 1.3)},
        repeated=REPEATED,
        usual_mean=(0.02, 0.8),
        widest_spread=0.13,
    )
    function = ask_for_model(ask, "predict_high_cost", is_high_cost, STEP, returns)

    @function.mistake("leaking_columns", LEAK)
    def with_year_end_columns(rows: rand.Rows) -> np.ndarray:
        names = rand.FACTORS + rand.YEAR_END
        return high_cost_tree(max_depth=4, names=names).predict_proba(rand.matrix(rows, names))[:, 1]

    @function.mistake("overfitted", MEMORISED)
    def overfitted(rows: rand.Rows) -> np.ndarray:
        return high_cost_tree(max_depth=None).predict_proba(rand.matrix(rows, rand.FACTORS))[:, 1]

    @function.mistake(
        "classes_for_chances",
        "You returned almost only zeros, as `predict` does when it gives each row its likelier class. Use "
        "`predict_proba` to get probabilities.",
    )
    def classes_for_chances(rows: rand.Rows) -> np.ndarray:
        return high_cost_tree(max_depth=3).predict(rand.matrix(rows, rand.FACTORS))

    @function.mistake(
        "other_class",
        "You returned chances that are much too high, like those of an ordinary year in column 0 of "
        "`predict_proba`. Return the chance of a high-cost year.",
    )
    def other_class(rows: rand.Rows) -> np.ndarray:
        return high_cost_tree(max_depth=3).predict_proba(rand.matrix(rows, rand.FACTORS))[:, 0]

    function.mistake("reads_the_response", NO_SUCH_COLUMN)(reads_the_response)
    ask.hints(
        'This is classification. The response is `data["spending"] > 500`, for all the rows.',
        "Only about one year in fourteen is high-cost, so a leaf needs many rows for its share to mean anything.",
        "`predict_proba` returns a column for each class, False and then True. Return the second.",
    )
    ask.solution(
        "Fit a classifier to whether spending is above 500, and return the second column of `predict_proba`. On the "
        "held-out people a tree of depth 4 and logistic regression both have an AUC of about 0.72, and a forest with "
        "large leaves or boosting with small trees 0.73 to 0.74. A fully grown tree has about 0.55."
    )


@exercise("What will each person cost?", minutes=20)
def premium_model(ask: Ask) -> None:
    ask.question("""
Write `predict_spending(rows)`. It returns an array with, for each row, the **expected spending in dollars**. It is
scored on all years, with spending or without. You may model logarithms and convert back, or model dollars directly.

- On the held-out people, the lift of the top fifth must be at least **1.8**, and $R^2$ in dollars at least -0.03
  (which rules out extreme prices).
- On a sample of your own rows, that lift must be at least 1.75, and $R^2$ at most 0.6.
- On both, the balance must be between **0.85 and 1.15**.
""")
    ask.question(LIFT, f"{DATA} {ROWS}")
    returns = Predictions(
        "its expected spending in dollars",
        held_out={"R²": (-0.03, None), "balance": (0.85, 1.15), "lift": (1.8, None)},
        seen={"balance": (0.85, 1.15), "R²": (None, 0.6), "lift": (1.75, None)},
        repeated=REPEATED,
        usual_mean=(100, 400),
        widest_spread=300,
    )
    step = "Fit on the rating factors alone, and find the balance and lift with folds by person."
    function = ask_for_model(ask, "predict_spending", lambda spending: spending, step, returns)

    @function.mistake(
        "no_way_back",
        "Your predictions add up to far less than was spent. If you modelled logarithms, take `np.exp`, and then "
        "correct that typical bill to a mean bill.",
    )
    def exp_without_smearing(rows: rand.Rows) -> np.ndarray:
        data = with_spending(rand.load())
        return np.exp(by_linear_model(data, np.log(data["spending"]), rows))

    @function.mistake("leaking_columns", LEAK)
    def with_year_end_columns(rows: rand.Rows) -> np.ndarray:
        data = rand.load()
        return by_linear_model(data, data["spending"], rows, rand.FACTORS + rand.YEAR_END)

    @function.mistake("overfitted", MEMORISED)
    def overfitted(rows: rand.Rows) -> np.ndarray:
        data = rand.load()
        return by_full_tree(data, data["spending"], rows)

    function.mistake("reads_the_response", NO_SUCH_COLUMN)(reads_the_response)
    ask.hints(
        "Whatever the model, its predictions for `data` should average about the same as `data['spending']`.",
        "By way of logarithms there are three factors: the chance of any spending, `np.exp` of the predicted log, "
        "and the smearing factor. A GLM with a log link needs none of this, and can be fitted to all the rows.",
        "If only the balance is off, multiply every prediction by the actual total over the predicted total, "
        "both taken on `data`.",
    )
    ask.solution(
        "One way has two parts: the chance of any spending, times the smeared prediction of a model of log spending. "
        "Another fits dollars directly, by a GLM with a log link or by trees with large leaves. Each gives a lift of "
        "2.0 to 2.2 on the held-out people. `np.exp` alone collects less than half of what is spent."
    )
