"""The explorers of 12-explaining-models."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.ensemble import GradientBoostingRegressor

from course_lib.data import drivers, rand
from course_lib.explorers.controls import Slider, explorer
from course_lib.figures.canvas import BLUE, GREY, INK, ORANGE, panels, tint
from course_lib.figures.explaining_models import (
    FEATURES,
    GRIDS,
    LABELS,
    VISITS,
    gini_of,
    lorenz_axes,
    lorenz_points,
    what_if,
)

MOST_ROWS = 60


@cache
def booster_and_rows() -> tuple[GradientBoostingRegressor, np.ndarray]:
    """The lesson's booster, and the rows that it was fitted to."""
    data = rand.load()
    train = rand.select(data, data["person"] % 3 != 0)
    X = rand.matrix(train, FEATURES)
    model = GradientBoostingRegressor(n_estimators=50, max_depth=3, min_samples_leaf=100, random_state=0)
    return model.fit(X, train["visits"]), X


@explorer(
    feature=Slider("Feature", list(GRIDS), "age"),
    count=Slider("Rows", [1, 2, 5, 10, 30, MOST_ROWS], 30),
    centred=Slider("Centred", ["no", "yes"], "no"),
)
def ice_curves(feature: str, count: int, centred: str) -> Figure:
    """A thin ICE curve for each of some rows, solid for females and dashed for males, with their mean as a thick
    line."""
    model, X = booster_and_rows()
    rows, grid = X[np.random.RandomState(1).permutation(len(X))[:count]], GRIDS[feature]
    curves = what_if(model, rows, FEATURES.index(feature), grid)
    if centred == "yes":
        curves = curves - curves[:, :1]
    picture, axes = panels(width=8, height=4)
    for female, name, line, colour in [(1, "female", "-", ORANGE), (0, "male", "--", BLUE)]:
        axes.plot([], [], line, color=colour, label=name)
        axes.plot(grid, curves[rows[:, FEATURES.index("female")] == female].T, line, color=colour, linewidth=0.8)
    axes.plot(grid, curves.mean(axis=0), color=INK, linewidth=3, label="mean of these curves")
    axes.set(xlabel=LABELS[feature], ylabel=f"change in {VISITS}" if centred == "yes" else VISITS)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
    return picture


@explorer(
    noise=Slider("Random error in the prices", [0.0, 0.1, 0.2, 0.4, 0.8, 3.0], 0.0),
    factor=Slider("Multiply every price by", [0.5, 0.8, 1.0, 1.25, 2.0], 1.0),
)
def order_and_level(noise: float, factor: float) -> Figure:
    """Prices for simulated drivers. On the left, their Lorenz curve. On the right, total premiums and total losses."""
    table = drivers.simulate()
    price = table["true_cost"] * np.exp(noise * np.random.RandomState(2).normal(size=drivers.COUNT))
    price *= factor * table["cost"].sum() / price.sum()
    picture, (left, right) = panels(2, width=8.5, height=4)
    lorenz_axes(left)
    left.plot(*lorenz_points(price, table["cost"]), color=BLUE, linewidth=2)
    left.set(title=f"Simulated drivers: Gini {gini_of(price, table['cost']):.3f}")
    right.bar(["premiums", "losses"], [price.sum() / 1e6, table["cost"].sum() / 1e6], 0.5, color=[BLUE, GREY])
    right.set(title=f"Balance {price.sum() / table['cost'].sum():.2f}", ylabel="millions of dollars", ylim=(0, 2.5))
    return picture


def three_prices(link: float) -> dict[str, np.ndarray]:
    """Each simulated driver's price from the means of the cells, which are what a fully grown tree would predict."""
    table = drivers.simulate(link)
    city, group, cost = table["city"], table["group_b"], table["cost"]
    cells = np.array([[cost[(city == c) & (group == g)].mean() for g in (0, 1)] for c in (0, 1)])
    return {
        "full": cells[city, group],
        "unaware": np.array([cost[city == c].mean() for c in (0, 1)])[city],
        "averaged-out": (cells @ [1 - group.mean(), group.mean()])[city],
    }


@explorer(link=Slider("Share of group B in the city", [0.5, 0.6, 0.7, 0.8, 0.9, 0.95], 0.8))
def proxy_strength(link: float) -> Figure:
    """The mean price of groups A and B under the full, the unaware and the averaged-out price."""
    group, prices = drivers.simulate(link)["group_b"], three_prices(link)
    picture, axes = panels(width=7.5, height=3.8)
    for member, name, colour, hatch in [(0, "group A", BLUE, ""), (1, "group B", ORANGE, "//")]:
        means = [price[group == member].mean() for price in prices.values()]
        places = np.arange(3) + 0.36 * member - 0.18
        bars = axes.bar(places, means, 0.34, color=tint(colour, 0.5), edgecolor=colour, hatch=hatch, label=name)
        axes.bar_label(bars, fmt="%.0f")
    axes.set_xticks(range(3), list(prices))
    axes.set(title=f"Simulated drivers: {link:.0%} of group B and {1 - link:.0%} of group A live in the city")
    axes.set(xlabel="kind of price", ylabel="mean price (dollars a year)", ylim=(0, 900))
    axes.legend(loc="upper right", ncols=2)
    return picture
