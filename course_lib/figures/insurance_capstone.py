"""Pictures for lesson 8: real medical spending, and how to judge a model of it."""

import functools
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import r2_score, roc_curve
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from course_lib.data import rand
from course_lib.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, figure, panels, tint

FOLDS = 5
THOUSANDS = "{x:,.0f}"


@functools.cache
def _years_with_spending() -> tuple[rand.Rows, np.ndarray, np.ndarray]:
    data = rand.load()
    rows = rand.select(data, data["spending"] > 0)
    return rows, rand.matrix(rows, rand.FACTORS), np.log(rows["spending"])


def _out_of_fold(model: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray, method: str = "predict") -> np.ndarray:
    return cross_val_predict(model, X, y, cv=PredefinedSplit(groups % FOLDS), method=method)


def _forest(min_leaf: int) -> RandomForestRegressor:
    return RandomForestRegressor(40, min_samples_leaf=min_leaf, max_features=1 / 3, random_state=0)


@functools.cache
def log_predictions(name: str, by_person: bool) -> np.ndarray:
    """One model's out-of-fold predictions of log spending. Several pictures share them, so each is fitted once."""
    rows, X, y = _years_with_spending()
    models = {
        "Stump": DecisionTreeRegressor(max_depth=1),
        "Tree of depth 4": DecisionTreeRegressor(max_depth=4, random_state=0),
        "Linear model": LinearRegression(),
        "Forest": _forest(30),
        "Forest, leaves of 1 row": _forest(1),
        "Boosting": HistGradientBoostingRegressor(max_depth=3, learning_rate=0.05, early_stopping=False),
    }
    return _out_of_fold(models[name], X, y, rows["person"] if by_person else np.arange(len(y)))


@functools.cache
def fold_scores(name: str) -> np.ndarray:
    """One model's R squared on each fold by person."""
    rows, _, y = _years_with_spending()
    fold, predicted = rows["person"] % FOLDS, log_predictions(name, True)
    return np.array([r2_score(y[fold == k], predicted[fold == k]) for k in range(FOLDS)])


@functools.cache
def high_cost_chances() -> tuple[np.ndarray, np.ndarray]:
    """Whether each year was high-cost, and the chance given to it by a model that never saw that person."""
    data = rand.load()
    costly = data["spending"] > rand.HIGH_COST
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return costly, _out_of_fold(model, rand.matrix(data, rand.FACTORS), costly, data["person"], "predict_proba")[:, 1]


@figure
def spending_histograms() -> Figure:
    """Two histograms of yearly spending. In dollars, nearly all years crowd against zero, with a long thin tail.
    On a log scale, the years with spending form a bell."""
    spending = rand.load()["spending"]
    picture, (dollars, logs) = panels(2, width=9)
    dollars.hist(spending, bins=np.arange(0, 1001, 25), color=BLUE)
    for name, value, style, height in [
        ("median", np.median(spending), ":", 5200),
        ("mean", spending.mean(), "--", 4200),
    ]:
        dollars.axvline(value, color=RED, linestyle=style)
        dollars.annotate(f"{name} {value:.0f}", (value, height), (260, height), va="center",
                         arrowprops={"arrowstyle": "->"})  # fmt: skip
    beyond = f"{np.sum(spending > 1000)} more years lie\nout here, up to {spending.max():,.0f} →"
    dollars.text(1040, 500, beyond, ha="right")
    dollars.set(title="All years", xlabel="Spending (dollars)", ylabel="Years")
    logs.hist(np.log(spending[spending > 0]), bins=40, color=GREEN)
    logs.set(title="Years with spending, on a log scale", xlabel="Natural log of spending in dollars", ylabel="Years")
    return picture


@figure
def way_back() -> Figure:
    """Bars for the four leaves of a tree of log spending. In every leaf, exp of the prediction is about a third of
    the mean bill. Multiplied by the smearing factor, it is close."""
    rows, X, y = _years_with_spending()
    fitted = DecisionTreeRegressor(max_depth=2, random_state=0).fit(X, y).predict(X)
    levels = np.unique(fitted)
    actual = np.array([rows["spending"][fitted == level].mean() for level in levels])
    factor = np.exp(y - fitted).mean()
    picture, axes = panels()
    bars = [
        ("exp of the leaf's prediction", np.exp(levels), ORANGE, "//"),
        (f"The same, times the smearing factor ({factor:.1f})", np.exp(levels) * factor, GREEN, ".."),
        ("Actual mean bill", actual, BLUE, ""),
    ]
    for place, (label, heights, colour, hatch) in enumerate(bars):
        across = np.arange(len(levels)) + 0.27 * (place - 1)
        axes.bar_label(axes.bar(across, heights, 0.26, label=label, fc=colour, hatch=hatch, ec="white"), fmt="%.0f")
    axes.set_xticks(range(len(levels)), [f"{level:.2f}" for level in levels])
    axes.set(xlabel="The leaf's prediction (mean log spending)", ylabel="Dollars a year")
    axes.legend(loc="upper left")
    return picture


@figure
def leak_exposed() -> Figure:
    """Predicted against actual log spending for a model that uses year-end columns. With those columns filled in, the
    points follow the diagonal. With them still at zero, every prediction is low and R squared is negative."""
    rows, _, y = _years_with_spending()
    names, test = rand.FACTORS + rand.YEAR_END, rows["person"] % FOLDS == 0
    finished = rand.matrix(rows, names)
    blank = rand.matrix(rows | {name: np.zeros(len(y)) for name in rand.YEAR_END}, names)
    tree = DecisionTreeRegressor(max_depth=6, random_state=0).fit(finished[~test], y[~test])
    picture, both = panels(2, width=9, height=3.8)
    for axes, X, when in zip(both, [finished, blank], ["31 December", "1 January"], strict=True):
        predicted = tree.predict(X[test])
        axes.plot([0, 10], [0, 10], color=GREY, linestyle="--", linewidth=1)
        axes.plot(y[test], predicted, ".", color=BLUE, alpha=0.25, markersize=4)
        title = f"With what is known on {when}: $R^2$ = {r2_score(y[test], predicted):.2f}"
        axes.set(title=title, xlabel="Actual log spending", ylabel="Predicted log spending")
    return picture


@figure
def folds_two_ways() -> Figure:
    """Six people with three years each, and one fold marked for testing. With folds by row, every tested person also
    has years in training. With folds by person, none has."""
    person, year = np.divmod(np.arange(18), 3)
    picture, both = panels(2, width=9, height=3.0)
    ways = {"Folds by row": (person + year) % 3 == 0, "Folds by person": person % 3 == 0}
    for axes, (title, tested) in zip(both, ways.items(), strict=True):
        for across, up, is_test in zip(person + 1, year + 1, tested, strict=True):
            box = {"boxstyle": "square,pad=0.55", "fc": tint(ORANGE, 0.7) if is_test else tint(BLUE), "ec": "none"}
            word = "TEST" if is_test else "train"
            axes.text(across, up, word, ha="center", va="center", color=INK, bbox=box)
        axes.set(title=title, xlabel="Person", ylabel="Year", xlim=(0.4, 6.6), ylim=(0.4, 3.6), yticks=[1, 2, 3])
    return picture


@figure
def flattered_models() -> Figure:
    """Cross-validated R squared with folds by row and by person. A small tree and a linear model score about the same
    either way. A forest with tiny leaves looks the best by row and the worst by person."""
    _, _, y = _years_with_spending()
    models = ["Tree of depth 4", "Linear model", "Forest, leaves of 1 row"]
    ways = [("Folds by row", False, ORANGE, "//"), ("Folds by person", True, BLUE, "")]
    picture, axes = panels(height=3.3)
    for place, (label, by_person, colour, hatch) in enumerate(ways):
        scores = [r2_score(y, log_predictions(model, by_person)) for model in models]
        bars = axes.bar(np.arange(3) + 0.36 * (place - 0.5), scores, 0.35, label=label, fc=colour, hatch=hatch, ec="w")
        axes.bar_label(bars, fmt="%.2f")
    axes.set_xticks(range(3), models)
    axes.set(ylabel="Cross-validated $R^2$, log spending", ylim=(0, 0.19), yticks=[0, 0.05, 0.1, 0.15])
    axes.legend(loc="upper left", ncols=2)
    return picture


@figure
def contest() -> Figure:
    """R squared of five models on each of five folds by person. The stump is last and the tree of depth 4 next, then
    the linear model, the forest and boosting. A fold that is easy for one model is easy for the others."""
    models = ["Stump", "Tree of depth 4", "Linear model", "Forest", "Boosting"]
    scores = np.array([fold_scores(model) for model in models])
    means = scores.mean(axis=1)
    picture, axes = panels(height=3.8)
    lines = axes.plot(scores, ".-", color=tint(GREY, 0.6), linewidth=0.8)
    (diamonds,) = axes.plot(means, "D", color=BLUE, markersize=8)
    axes.set_xticks(range(5), [f"{name}\n{mean:.3f}" for name, mean in zip(models, means, strict=True)])
    axes.set(ylabel="$R^2$ on unseen people, log spending", ylim=(0, None), xlim=(-0.4, 4.4))
    axes.legend([lines[0], diamonds], ["One fold", "Mean of the five folds"], loc="lower right")
    return picture


@figure
def fold_differences() -> Figure:
    """Each model's R squared minus the linear model's, fold by fold. The tree of depth 4 is below zero in all five
    folds. The forest and boosting are above zero in all five, and their mean gains are several standard errors."""
    models = ["Tree of depth 4", "Forest", "Boosting"]
    gains = np.array([fold_scores(model) - fold_scores("Linear model") for model in models])
    means, errors = gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(FOLDS)
    places = np.arange(len(models))
    picture, axes = panels(height=3.8)
    picture.subplots_adjust(left=0.12)
    axes.axhline(0, color=INK, linewidth=1)
    axes.text(2.48, -0.001, "As good as the linear model", ha="right", va="top")
    across = places[:, None] + np.linspace(-0.26, 0.06, FOLDS)
    axes.plot(across.ravel(), gains.ravel(), "o", color=GREY, label="One fold (0 to 4, from the left)")
    label = "Mean, with 2 standard errors each way"
    axes.errorbar(places + 0.22, means, 2 * errors, fmt="D", color=BLUE, markersize=7, capsize=4, label=label)
    names = [f"{name}\nbetter in {np.sum(each > 0)} of {FOLDS} folds" for name, each in zip(models, gains, strict=True)]
    axes.set_xticks(places, names)
    axes.set(ylabel="$R^2$ minus the linear model's $R^2$", xlim=(-0.5, 2.5), ylim=(-0.04, 0.04))
    axes.legend(loc="lower right")
    return picture


@figure
def roc_by_hand() -> Figure:
    """The ROC curve of five scored rows: a staircase that goes up for each high-cost row and right for each ordinary
    one. Five of the six cells of the grid lie below it."""
    scores = [0.6, 0.4, 0.3, 0.2, 0.1]
    across, up, _ = roc_curve([1, 0, 1, 0, 0], scores, drop_intermediate=False)
    picture, axes = panels(width=5.2, height=4.0)
    axes.fill_between(across, up, color=tint(BLUE))
    axes.plot(across, up, "o-", color=BLUE, clip_on=False, zorder=3)
    for x, y, score in zip(across[1:], up[1:], scores, strict=True):
        axes.annotate(f"cut-off {score}", (x, y), (5, 7), textcoords="offset points", ha="right" if y == 1 else "left")
    axes.set_xticks([0, 1 / 3, 2 / 3, 1], ["0", "1/3", "2/3", "1"])
    axes.set_yticks([0, 0.5, 1], ["0", "1/2", "1"])
    axes.grid(color=GREY, linewidth=0.6)
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1))
    return picture


@figure
def lift_charts() -> Figure:
    """Lift charts for unseen people. For a GLM, actual spending climbs from the lowest fifth to the highest, and the
    predictions are near it. For a fully grown tree it climbs much less, and the predictions are far too extreme."""
    data = rand.load()
    X, spending = rand.matrix(data, rand.FACTORS), data["spending"]
    models = {
        "GLM with a log link": make_pipeline(StandardScaler(), PoissonRegressor(alpha=0)),
        "Fully grown tree": DecisionTreeRegressor(random_state=0),
    }
    picture, both = panels(2, width=9, height=3.8, sharey=True)
    for axes, (title, model) in zip(both, models.items(), strict=True):
        predicted = _out_of_fold(model, X, spending, data["person"])
        fifth = np.argsort(np.argsort(predicted, kind="stable")) * 5 // len(predicted)
        actual_means, predicted_means = (
            np.bincount(fifth, each) / np.bincount(fifth) for each in (spending, predicted)
        )
        axes.bar(range(1, 6), actual_means, color=tint(BLUE, 0.45), label="Actual mean")
        axes.plot(range(1, 6), predicted_means, "o-", color=RED, label="Predicted mean")
        axes.axhline(spending.mean(), color=GREY, linestyle="--", linewidth=1, label="Mean of all years")
        span = f"{actual_means[0]:.0f} to {actual_means[-1]:.0f}"
        axes.set(title=f"{title}: bars from {span}", xlabel="Fifth, from lowest prediction to highest")
        axes.yaxis.set_major_formatter(StrMethodFormatter(THOUSANDS))
    both[0].set(ylabel="Spending (dollars a year)")
    both[0].legend(loc="upper left")
    return picture
