"""The pictures of 10-claim-frequency."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance
from sklearn.tree import DecisionTreeRegressor

from course_lib.data import motor, rand
from course_lib.figures.canvas import BLUE, COLOURS, GREEN, GREY, INK, MARKERS, ORANGE, RED, figure, panels, tint

Model = Callable[[np.ndarray], np.ndarray]  # from the rating factors to yearly rates
AGES = np.arange(18, 86)
AGE_BANDS = [(18, 21), (22, 25), (26, 29), (30, 39), (40, 54), (55, 69), (70, 85)]
FOLDS = 5


@figure
def policies(exposure: np.ndarray, claims: np.ndarray) -> Figure:
    """A bar for each policy, as long as the time for which it was in force, with a cross for each claim."""
    picture, axes = panels(width=7, height=2.8)
    numbers = np.arange(1, len(exposure) + 1)
    axes.barh(numbers, exposure, height=0.55, color=tint(BLUE, 0.35), edgecolor=BLUE, label="in force")
    times = [years * (n + 1) / (count + 1) for years, count in zip(exposure, claims, strict=True) for n in range(count)]
    axes.plot(times, np.repeat(numbers, claims), "X", color=RED, markersize=11, label="claim")
    axes.set(xlabel="time in force (years)", ylabel="policy", yticks=numbers, xticks=np.linspace(0, 1, 5))
    axes.invert_yaxis()
    axes.legend(loc="lower right", frameon=True)
    return picture


def poisson_probabilities(counts: np.ndarray, mean: float) -> np.ndarray:
    return np.exp(counts * math.log(mean) - mean - np.array([math.lgamma(count + 1) for count in counts]))


@figure
def two_misses() -> Figure:
    """Poisson probabilities for a mean of 2 and a mean of 100. Six claims above the mean is far out in the tail of
    the first, and near the middle of the second."""
    picture, both = panels(2, width=9, height=3.2)
    for axes, mean, counts in zip(both, (2, 100), (np.arange(11), np.arange(68, 134)), strict=True):
        chances, seen = poisson_probabilities(counts, mean), mean + 6
        axes.bar(counts, chances, color=[RED if count >= seen else tint(BLUE, 0.5) for count in counts])
        tail = 1 - poisson_probabilities(np.arange(seen), mean).sum()
        axes.axvline(seen, color=INK, linestyle="--", linewidth=1)
        axes.annotate(f"{seen} or more:\n{tail:.1%}", (seen, chances.max()), (6, 0), textcoords="offset points")
        axes.set(title=f"{mean} claims expected", xlabel="number of claims", ylabel="probability")
        axes.set(ylim=(0, 1.25 * chances.max()))
    return picture


@figure
def two_losses() -> Figure:
    """Poisson deviance and squared error against the prediction, for 0 claims and for 2 claims. With 2 claims, the
    deviance rises without limit as the prediction nears 0."""
    picture, both = panels(2, width=9, height=3.2)
    mu = np.linspace(0.01, 5, 400)
    for axes, y in zip(both, (0, 2), strict=True):
        axes.plot(mu, 2 * ((y * np.log(y / mu) if y else 0) - (y - mu)), linewidth=2, label="Poisson deviance")
        axes.plot(mu, (y - mu) ** 2, "--", color=ORANGE, label="squared error")
        axes.set(title=f"{y} claims happened", xlabel="expected claims, μ", ylabel="cost", xlim=(0, 5), ylim=(0, 12))
    both[1].legend(loc="upper center")
    return picture


@figure
def two_stumps(ages: np.ndarray, claims: np.ndarray, exposure: np.ndarray) -> Figure:
    """The claim rate of each age, as a bar whose width is its exposure. Poisson deviance cuts after the second bar.
    Squared error cuts after the first."""
    picture, both = panels(2, width=9, height=3.4)
    edges, X, rates = np.append(0, np.cumsum(exposure)), ages.reshape(-1, 1), claims / exposure
    titles = {"poisson": "Poisson deviance", "squared_error": "Squared error, weighted by exposure"}
    for axes, (criterion, title) in zip(both, titles.items(), strict=True):
        stump = DecisionTreeRegressor(criterion=criterion, max_depth=1).fit(X, rates, sample_weight=exposure)
        axes.bar(edges[:-1], rates, exposure, align="edge", color=tint(BLUE), edgecolor=BLUE, label="each age's rate")
        axes.stairs(stump.predict(X), edges, baseline=None, color=RED, linewidth=2.5, label="the stump's rates")
        axes.set_xticks(edges[:-1] + exposure / 2, ages)
        axes.set(title=f"{title}: age ≤ {stump.tree_.threshold[0]:g}", ylabel="claims a year")
        axes.set(xlabel="age (a bar's width is its exposure)")
    both[0].legend()
    return picture


@figure
def shrinking(claims: np.ndarray, exposure: np.ndarray, k: float) -> Figure:
    """On the left, credibility rises with exposure. On the right, an arrow takes each leaf from its own rate towards
    the portfolio's rate. The leaves with little exposure move furthest."""
    picture, (left, right) = panels(2, width=9, height=3.4)
    years, prior = np.linspace(0, 1.1 * exposure.max(), 200), claims.sum() / exposure.sum()
    left.plot(years, years / (years + k))
    left.plot(exposure, exposure / (exposure + k), "s", color=BLUE)
    left.set(title=f"k = {k:g} years", xlabel="exposure of the leaf (years)", ylabel="credibility, Z", ylim=(0, 1))
    places, own, shrunk = np.arange(len(claims)), claims / exposure, (claims + k * prior) / (exposure + k)
    right.axhline(prior, color=GREY, linestyle="--", linewidth=1, label="portfolio's rate")
    right.plot(places, own, "o", color=ORANGE, fillstyle="none", markersize=9, label="own rate")
    right.plot(places, shrunk, "s", color=BLUE, markersize=5, label="shrunken rate")
    for place, start, end in zip(places, own, shrunk, strict=True):
        if abs(end - start) > 0.1 * prior:
            right.annotate(
                "", (place, end), (place, start), arrowprops={"arrowstyle": "->", "shrinkA": 5, "shrinkB": 4}
            )
    right.set_xticks(places, [f"{number} ({years:g} years)" for number, years in enumerate(exposure, 1)])
    right.set(xlabel="leaf (and its exposure)", ylabel="claims a year", xlim=(-0.5, len(claims) - 0.5))
    right.legend(loc="upper right", frameon=True, fontsize=9)
    return picture


@figure
def offset_lines(country: float, city: float) -> Figure:
    """Expected claims against exposure for two rates. They are lines through zero. With logarithms on both axes,
    they are parallel lines of slope 1."""
    picture, (left, right) = panels(2, width=9, height=3.2)
    years = np.linspace(0.05, 1, 50)
    for name, rate, style in (("city", city, "-"), ("country", country, "--")):
        left.plot(np.append(0, years), np.append(0, years * rate), style, label=f"{name}: {rate:g} claims a year")
        right.plot(np.log(years), np.log(years * rate), style)
    left.set(title="Exposure multiplies", xlabel="exposure (years)", ylabel="expected claims")
    right.set(title="Its logarithm adds, with slope 1", xlabel="ln(exposure)", ylabel="ln(expected claims)")
    left.legend()
    return picture


def drivers(power: int) -> np.ndarray:
    """A row for each age, in a city, with a car that is five years old."""
    return np.array([[age, power, 1, 5] for age in AGES], dtype=float)


def plot_against_truth(axes: Axes, model: Model) -> None:
    for power, colour, marker in ((130, RED, "^"), (80, BLUE, "o")):
        axes.plot(AGES, model(drivers(power)), color=colour, marker=marker, ms=4, markevery=6, label=f"{power} kW")
        axes.plot(AGES, motor.true_rate(AGES, power, 1), "--", color=INK, lw=1, label="truth" if power == 80 else None)
    axes.set(yscale="log", ylim=(0.04, 1.1), xlabel="age (years)")
    axes.set_yticks([0.05, 0.1, 0.2, 0.4, 0.8], ["0.05", "0.1", "0.2", "0.4", "0.8"])
    axes.minorticks_off()


@figure
def against_truth(models: Mapping[str, Model]) -> Figure:
    """Each model's rate by age for two engine powers, beside the true rates, on a logarithmic scale."""
    picture, every = panels(len(models), width=10.5, height=3.5, sharey=True)
    picture.subplots_adjust(wspace=0.1)
    for axes, (name, model) in zip(every, models.items(), strict=True):
        plot_against_truth(axes, model)
        axes.set(title=name)
    every[0].set(ylabel="claims a year (log scale)")
    every[0].legend(loc="upper right")
    return picture


def by_age_band(rows: motor.Rows, values: np.ndarray) -> np.ndarray:
    return np.array([values[(rows["age"] >= low) & (rows["age"] <= high)].sum() for low, high in AGE_BANDS])


@figure
def balance_by_age(models: Mapping[str, Model], rows: motor.Rows) -> Figure:
    """Actual over expected claims in seven age bands, for each model, with bars for the range of chance."""
    picture, axes = panels(width=8, height=3.5)
    actual, X = by_age_band(rows, rows["claims"]), motor.matrix(rows, motor.FACTORS)
    for place, (name, model) in enumerate(models.items()):
        expected, across = by_age_band(rows, rows["exposure"] * model(X)), np.arange(len(actual)) + 0.16 * place - 0.08
        pen = {"fmt": MARKERS[place], "color": COLOURS[place], "capsize": 3}
        axes.errorbar(across, actual / expected, 2 / np.sqrt(expected), label=name, **pen)
    axes.axhline(1, color=GREY, linestyle="--", linewidth=1)
    axes.set_xticks(range(len(actual)), [f"{low}–{high}" for low, high in AGE_BANDS])
    axes.set(xlabel="age (years)", ylabel="actual / expected claims")
    axes.legend(loc="upper center", frameon=True)
    return picture


def visit_scores() -> dict[str, np.ndarray]:
    """For each model and each fold of people: the share of the constant model's held-out deviance that it removes."""
    rows = rand.load()
    X, visits = rand.matrix(rows, rand.FACTORS), rows["visits"]
    models = {
        "tree": DecisionTreeRegressor(criterion="poisson", max_depth=4, min_samples_leaf=200, random_state=0),
        "GLM": PoissonRegressor(alpha=0, solver="newton-cholesky"),
        "booster": HistGradientBoostingRegressor(
            loss="poisson", max_depth=2, min_samples_leaf=200, early_stopping=False
        ),
    }
    scores = {name: np.zeros(FOLDS) for name in models}
    for fold in range(FOLDS):
        out = rows["person"] % FOLDS == fold
        constant = mean_poisson_deviance(visits[out], np.full(out.sum(), visits[~out].mean()))
        for name, model in models.items():
            predicted = model.fit(X[~out], visits[~out]).predict(X[out])
            scores[name][fold] = 1 - mean_poisson_deviance(visits[out], predicted) / constant
    return scores


@figure
def doctor_visits() -> Figure:
    """On the left, real doctor visits have more zeros and a longer tail than a Poisson count with the same mean.
    On the right, the share of the deviance that a tree, a GLM and a booster remove in each of five folds."""
    picture, (left, right) = panels(2, width=9.5, height=3.5)
    visits, counts = rand.load()["visits"], np.arange(16)
    left.bar(counts, np.bincount(visits)[:16] / len(visits), color=tint(BLUE, 0.5), label="the data")
    left.plot(counts, poisson_probabilities(counts, visits.mean()), "o-", color=INK, ms=4, label="Poisson, same mean")
    left.set(xlabel="visits in a year (shown up to 15)", ylabel="share of the rows", xticks=counts[::3])
    left.legend()
    for (name, scores), colour, marker in zip(visit_scores().items(), (GREEN, BLUE, ORANGE), "^os", strict=True):
        right.plot(np.arange(1, FOLDS + 1), 100 * scores, marker, color=colour, label=name)
    right.set(xlabel="fold", ylabel="held-out deviance removed (%)", xticks=range(1, FOLDS + 1), ylim=(0, 22))
    right.legend(ncols=3, loc="upper right", frameon=True)
    return picture


@figure
def frequency_and_severity(rows: motor.Rows) -> Figure:
    """Frequency, severity and pure premium in the country and in a city. Cities have more claims, but smaller ones."""
    picture, every = panels(3, width=9.5, height=3)
    claims, amount, exposure = (np.bincount(rows["city"], rows[name]) for name in ("claims", "amount", "exposure"))
    measures = [
        ("Frequency", "claims a year", claims / exposure, "%.3f"),
        ("× severity", "dollars a claim", amount / claims, "%.0f"),
        ("= pure premium", "dollars a year", amount / exposure, "%.0f"),
    ]
    for axes, (title, unit, values, style) in zip(every, measures, strict=True):
        axes.bar_label(axes.bar(["country", "city"], values, 0.6, color=tint(BLUE, 0.5), edgecolor=BLUE), fmt=style)
        axes.set(title=title, xlabel="where the driver lives", ylabel=unit, ylim=(0, 1.15 * values.max()))
    return picture


@figure
def actual_and_expected(regions: Sequence[str], actual: Sequence[int], expected: Sequence[int]) -> Figure:
    """For each region, a bar for its actual claims beside a bar for its expected claims."""
    picture, axes = panels(width=7, height=3.3)
    places = np.arange(len(regions))
    axes.bar_label(axes.bar(places - 0.2, actual, 0.4, color=BLUE, label="actual"))
    axes.bar_label(axes.bar(places + 0.2, expected, 0.4, fc=tint(ORANGE), ec=ORANGE, hatch="//", label="expected"))
    axes.set_xticks(places, regions)
    axes.set(xlabel="region", ylabel="number of claims", ylim=(0, 1.3 * max(*actual, *expected)))
    axes.legend(ncols=2, loc="upper right")
    return picture
