"""The Lorenz curve and the Gini coefficient, as functions."""

from random import Random

import numpy as np

from course_lib.answers import Value
from course_lib.exercises.authoring import Ask, Data, exercise
from course_lib.exercises.recurring.inputs import HUGE, NEAR, TINY, shuffled, uniform
from course_lib.reference.explaining_models import gini_coefficient, lorenz_curve

Curve = tuple[np.ndarray, np.ndarray]


def _portfolios(random: Random) -> dict[str, Data]:
    def portfolio(price: np.ndarray, scale: float = 1) -> Data:
        size = len(price)
        loss = scale * uniform(random, size, 0, 900)
        return {
            "price": scale * shuffled(random, price),
            "exposure": scale * uniform(random, size, 0.1, 3),
            "loss": loss,
        }

    falling = np.sort(uniform(random, 6))[::-1]
    return {
        "different prices": portfolio(uniform(random, 7)),
        "many policies": portfolio(uniform(random, 50)),
        "one policy": portfolio(uniform(random, 1)),
        "equal prices": portfolio(np.repeat(uniform(random, 4), [3, 1, 2, 4])),
        "one price for everybody": portfolio(np.repeat(uniform(random, 1), 4)),
        "nearly equal prices": portfolio(uniform(random, 1) * (1 + NEAR / 4 * np.arange(5))),
        "tiny values": portfolio(uniform(random, 5), TINY),
        "huge values": portfolio(uniform(random, 5), HUGE),
        "policies with no loss": portfolio(falling) | {"price": falling, "loss": falling * [0, 1, 0, 1, 0, 0]},
        "prices in the wrong order": {"price": falling, "exposure": np.ones(6), "loss": falling[::-1] ** 2},
    }


@exercise("The Lorenz curve", minutes=10)
def write_lorenz(ask: Ask) -> None:
    ask.question(
        "Write `lorenz_curve(price, exposure, loss)`. The three arrays have one item for each policy: its price for a "
        "year, its years of exposure, and its actual loss. Prices and exposures are positive. A loss may be 0, but the "
        "total loss is positive.",
        "Take the policies from the lowest price to the highest. Policies with exactly equal prices make one step. "
        "Return two lists or arrays: the running shares of exposure, and the running shares of loss. Each starts with "
        "0, and then has one item for each different price, so it ends with 1.",
    )
    step = "For each different price, in rising order, add up the policies at that price or below it."
    function = ask.function("lorenz_curve", lorenz_curve, step, Value("two lists of shares, each from 0 to 1"))
    classes = {"price": [200.0, 400, 100], "exposure": [30.0, 20, 50], "loss": [6000.0, 10000, 4000]}
    policies = {"price": [300.0, 100, 300, 200], "exposure": [1, 2, 0.5, 0.5], "loss": [0.0, 150, 250, 100]}
    function.example("three classes", **{name: np.array(values) for name, values in classes.items()})
    function.example("two equal prices", **{name: np.array(values) for name, values in policies.items()})
    for kind, portfolio in _portfolios(ask.random).items():
        function.hidden(kind, **portfolio)

    @function.mistake("ties_apart", "You gave every policy its own step. Join the policies that have equal prices.")
    def ties_apart(price: np.ndarray, exposure: np.ndarray, loss: np.ndarray) -> Curve:
        return lorenz_curve(np.argsort(np.argsort(price, kind="stable")), exposure, loss)

    @function.mistake("sorted_by_loss", "You sorted by the actual losses. Sort by price.")
    def sorted_by_loss(price: np.ndarray, exposure: np.ndarray, loss: np.ndarray) -> Curve:
        return lorenz_curve(loss, exposure, loss)

    @function.mistake("dearest_first", "You began with the highest price. Begin with the lowest.")
    def dearest_first(price: np.ndarray, exposure: np.ndarray, loss: np.ndarray) -> Curve:
        return lorenz_curve(-price, exposure, loss)

    @function.mistake("exposure_ignored", "You counted policies. Add up their exposures.")
    def counted(price: np.ndarray, exposure: np.ndarray, loss: np.ndarray) -> Curve:
        return lorenz_curve(price, np.ones(len(price)), loss)

    @function.mistake("no_origin", "You left out the starting point. Begin both lists with 0.")
    def no_origin(price: np.ndarray, exposure: np.ndarray, loss: np.ndarray) -> Curve:
        across, up = lorenz_curve(price, exposure, loss)
        return across[1:], up[1:]

    ask.hints(
        "`np.unique(price)` gives each different price once, in rising order.",
        "`exposure[price <= p].sum()` is the exposure of all policies with a price of at most `p`.",
    )
    ask.solution("Each different price gives one point. Its two shares count every policy at that price or below it.")


@exercise("The Gini coefficient", minutes=5)
def write_gini(ask: Ask) -> None:
    ask.question(
        "Write `gini_coefficient(across, up)`. The two arrays give the points of a Lorenz curve in order, from (0, 0) "
        "to (1, 1). Straight lines join the points. Return 1 − 2 × the area under the curve. The result is negative if "
        "the area is more than one half. Calculate the area yourself, without scikit-learn's `auc`."
    )
    step = "Each strip's area is its width times the mean of its two heights."
    function = ask.function("gini_coefficient", gini_coefficient, step)
    function.example("three classes", across=np.array([0, 0.5, 0.8, 1]), up=np.array([0, 0.2, 0.5, 1]))
    function.example("above the diagonal", across=np.array([0, 0.25, 1]), up=np.array([0, 0.5, 1]))
    portfolios = _portfolios(ask.random)
    for kind in [
        "different prices",
        "many policies",
        "one policy",
        "policies with no loss",
        "prices in the wrong order",
    ]:
        across, up = lorenz_curve(**portfolios[kind])
        function.hidden(kind, across=across, up=up)
    function.hidden("close to the diagonal", across=across, up=across ** (1 + TINY))

    @function.mistake("not_doubled", "You found the area between the diagonal and the curve. Now double it.")
    def not_doubled(across: np.ndarray, up: np.ndarray) -> float:
        return gini_coefficient(across, up) / 2

    @function.mistake("equal_widths", "You gave the strips equal widths. Take each width from `across`.")
    def equal_widths(across: np.ndarray, up: np.ndarray) -> float:
        return gini_coefficient(np.linspace(0, 1, len(up)), up)

    @function.mistake("rectangles", "You used rectangles. Use the mean of each strip's two heights.")
    def rectangles(across: np.ndarray, up: np.ndarray) -> float:
        return 1 - 2 * np.diff(across) @ up[1:]

    @function.mistake("sign_dropped", "You made the result positive. Keep its sign.")
    def sign_dropped(across: np.ndarray, up: np.ndarray) -> float:
        return abs(gini_coefficient(across, up))

    ask.hints(
        "`np.diff(across)` gives the widths of the strips.",
        "`up[:-1]` holds the strips' left heights, and `up[1:]` holds their right heights.",
    )
    ask.solution("Add the areas of the trapezoids, double the total, and subtract it from 1.")
