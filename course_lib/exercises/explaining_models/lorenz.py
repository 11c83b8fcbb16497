"""The Lorenz curve and the Gini coefficient of a set of prices."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from course_lib.answers import Choice, ListOf, Number
from course_lib.exercises.authoring import Answer, Ask, Data, exercise, final, listed, num, table
from course_lib.exercises.recurring.explanations import gini_mistakes
from course_lib.reference.explaining_models import gini_coefficient, lorenz_curve

CHANGES = Choice(
    ["rises", "becomes 0", "stays the same", "changes sign"],
    synonyms={
        **dict.fromkeys(["increases", "goes up"], "rises"),
        **dict.fromkeys(["0", "zero", "becomes zero", "falls to 0", "falls to zero"], "becomes 0"),
        **dict.fromkeys(["same", "unchanged", "no change", "does not change"], "stays the same"),
        **dict.fromkeys(["becomes negative", "flips sign"], "changes sign"),
    },
)


def _draw_classes(random: Random) -> Data | None:
    tenths = np.diff([0, *sorted(random.sample(range(1, 10), 2)), 10])
    twentieths = np.diff([0, *sorted(random.sample(range(1, 20), 2)), 20])
    exposure, loss = random.choice([20, 50]) * tenths, random.choice([2000, 4000, 5000]) * twentieths
    price = [10 * round(rate * random.uniform(0.08, 0.12)) for rate in loss / exposure]
    if len(set(price)) < 3 or not 50 <= min(price) < max(price) <= 1200:
        return None
    return {"price": price, "exposure": exposure.tolist(), "loss": loss.tolist()}


@exercise(
    "A Lorenz curve by hand",
    minutes=6,
    data={"price": [300, 600, 150], "exposure": [100, 20, 80], "loss": [30000, 12500, 7500]},
)
@exercise("Your Lorenz curve", id="own_lorenz", minutes=6, draw=_draw_classes)
def lorenz(ask: Ask, price: list[int], exposure: list[int], loss: list[int]) -> None:
    across, up = lorenz_curve(price, exposure, loss)
    gini, strips = gini_coefficient(across, up), np.diff(across) * (up[:-1] + up[1:]) / 2
    ask.question(
        "A model puts policies into three classes."
        + table({"class": "ABC", "price for a year": price, "exposure (years)": exposure, "actual losses": loss}),
        "Its Lorenz curve takes the cheapest class first, and runs from (0, 0) to (1, 1). It has two points between "
        f"those ends. For these two points only, list the running shares of exposure (`{ask.id}_across`), and the "
        f"running shares of losses (`{ask.id}_up`). Then find the Gini coefficient (`{ask.id}_gini`).",
    )

    def shares(name: str, axis: int, step: str) -> Answer:
        def sorted_by(key: ArrayLike) -> np.ndarray:
            return lorenz_curve(key, exposure, loss)[axis][1:-1]

        right = sorted_by(price)
        part = ask.answer(f"{ask.id}_{name}", ListOf(Number()), right, step, "a list of two numbers, without 0 and 1")
        part.mistake("not_sorted", sorted_by(range(3)), "You kept the table's order. Sort the classes by price.")
        part.mistake("dearest_first", sorted_by(np.negative(price)), "You began with the highest price. Reverse that.")
        part.mistake("sorted_by_loss", sorted_by(loss), "You sorted by the actual losses. Sort by price.")
        part.mistake("not_running", np.diff(right, prepend=0), "You gave each class's own share. Add them as you go.")
        part.mistake("with_one", [*right, 1], "You included the final 1. Leave it out of this list.")
        part.mistake("with_zero", [0, *right], "You included the starting 0. Leave it out of this list.")
        part.mistake("with_ends", [0, *right, 1], "You included the starting 0 and the final 1. Leave both out.")
        return part

    x = shares("across", 0, "Sort by price. Add up the exposure as you go, and divide by the total exposure.")
    y = shares("up", 1, "Sort by price. Add up the losses as you go, and divide by the total losses.")
    coefficient = ask.number(f"{ask.id}_gini", gini, "Add the areas of three trapezoids. Then find 1 − 2 × area.")
    coefficient.mistakes(gini_mistakes(across, up))
    coefficient.follows(
        "1 - np.sum((np.append(x, 1) - np.append(0, x)) * (np.append(y, 1) + np.append(0, y)))", x=x, y=y
    )

    ask.hints(
        "The prices only give the order. The shares come from the other two columns.",
        "A strip's area is its width times the mean of its two heights. The first strip starts at height 0, and "
        "the third ends at height 1.",
    )
    ask.solution(
        f"From the lowest price, the order is {listed('ABC'[k] for k in np.argsort(price))}. After one class and after "
        f"two, the running shares of the {sum(exposure)} years are {final(across[1:-1])}. The running shares of the "
        f"{sum(loss)} in losses are {final(up[1:-1])}. The third class brings both shares to 1.",
        f"The strips have the areas {listed(strips)}, which add to {num(strips.sum())}. The Gini coefficient is "
        f"1 − 2 × {num(strips.sum())} = {final(gini)}.",
    )


@exercise("What does the Gini coefficient see?", minutes=2)
def gini_changes(ask: Ask) -> None:
    ask.question(
        "A model's prices are all positive and all different. With the policies sorted by price, its Gini coefficient "
        "is 0.3. The exposures and the losses stay as they are. Say what happens to the Gini coefficient when",
        "1. every price is squared (`gini_changes_1`);\n"
        "2. every price is replaced by the mean price (`gini_changes_2`);\n"
        "3. every price is replaced by 1 / price (`gini_changes_3`).",
    )

    step = "Ask what happens to the order of the policies."
    squared = ask.answer("gini_changes_1", CHANGES, "stays the same", step)
    squared.mistake("spread_counts", "rises", "You judged by how far apart the prices are. Look at their order.")
    flat = ask.answer("gini_changes_2", CHANGES, "becomes 0", step)
    flat.mistake("total_counts", "stays the same", "You judged by the total premium. Draw the curve for one class.")
    inverted = ask.answer("gini_changes_3", CHANGES, "changes sign", step)
    inverted.mistake("order_kept", "stays the same", "You assumed that the order is kept. Try the prices 2 and 4.")
    inverted.mistake("order_lost", "becomes 0", "You assumed that the order is lost. Try the prices 2, 4 and 5.")

    ask.hints("The prices are used only to sort the policies.", "Policies with equal prices make one straight step.")
    ask.solution(
        "1. Squaring positive prices keeps their order, so the Gini coefficient **stays the same**.\n"
        "2. All the policies now make one step, which is the diagonal. It **becomes 0**.\n"
        "3. The order is reversed. The curve is now as far above the diagonal as it was below. It **changes sign**."
    )
