"""What a price still knows about a protected group after the column is removed."""

from random import Random

import numpy as np

from course_lib.answers import ListOf, Number
from course_lib.exercises.authoring import Ask, Data, exercise, final, num, table


def _draw_cells(random: Random) -> Data | None:
    country, city = random.choice([(100, 100), (150, 50), (50, 150), (120, 80), (80, 120)])
    in_b = [country * random.randint(1, 4) // 10, city * random.randint(6, 9) // 10]
    base, for_city, for_b = 10 * random.randint(20, 50), 10 * random.randint(4, 15), 50 * random.randint(2, 6)
    return {
        "drivers": [[country - in_b[0], in_b[0]], [city - in_b[1], in_b[1]]],
        "cost": [[base, base + for_b], [base + for_city, base + for_city + for_b]],
    }


@exercise("A proxy at work", minutes=5, data={"drivers": [[90, 10], [30, 70]], "cost": [[300, 450], [380, 530]]})
@exercise("Your proxy", id="own_proxy", minutes=5, draw=_draw_cells)
def proxy(ask: Ask, drivers: list[list[int]], cost: list[list[int]]) -> None:
    counts, costs = np.array(drivers), np.array(cost)
    mix = counts.sum(axis=0) / counts.sum()
    unaware, averaged = np.average(costs, axis=1, weights=counts), costs @ mix
    gap, own_gap = unaware[1] - unaware[0], averaged[1] - averaged[0]
    cells: Data = {"address": np.repeat(["country", "city"], 2), "group": "ABAB", "drivers": counts.ravel()}
    ask.question(
        "An insurer may use a driver's address in its prices, but not the driver's group."
        + table(cells | {"expected cost of one driver": costs.ravel()}),
        "An *unaware* price is the mean cost of the drivers at an address. An *averaged-out* price weights the two "
        "groups' costs at an address by the groups' shares of all drivers.",
        f"List the unaware prices for the country and the city (`{ask.id}_unaware`), and then the averaged-out prices "
        f"(`{ask.id}_averaged`). How many dollars of the gap between the two unaware prices come from the address "
        f"acting as a proxy for the group (`{ask.id}_part`)?",
    )

    note, equally = "a list of two numbers: country, then city", "You gave the two groups equal weight. "
    step = "At each address, weight the two costs by the numbers of drivers who live there."
    first = ask.answer(f"{ask.id}_unaware", ListOf(Number()), unaware, step, note)
    first.mistake("groups_equally", costs.mean(axis=1), equally + "Weight them by their drivers at that address.")
    first.mistake("overall_mix", averaged, "You used the shares of all drivers. Use the shares at each address.")
    first.mistake("group_a_only", costs[:, 0], "You used only group A. Average over everybody at the address.")
    step = "Find each group's share of all the drivers. Use those same two weights at both addresses."
    second = ask.answer(f"{ask.id}_averaged", ListOf(Number()), averaged, step, note)
    second.mistake("groups_equally", costs.mean(axis=1), equally + "Weight them by their shares of all drivers.")
    second.mistake("local_mix", unaware, "You used the shares at each address. Use the shares of all drivers.")
    part = ask.number(
        f"{ask.id}_part", gap - own_gap, "Compare the gap in one pair of prices with the gap in the other."
    )
    part.mistake("whole_gap", gap, "You gave the whole gap. Subtract the part that the address itself causes.")
    part.mistake("address_itself", own_gap, "You gave the effect of the address itself. Find the rest of the gap.")
    part.mistake("group_effect", costs[0, 1] - costs[0, 0], "You compared the two groups. Compare the two addresses.")
    part.follows("first[1] - first[0] - (second[1] - second[0])", first=first, second=second)

    ask.hints(
        "Both kinds of price are weighted means of the same two costs. Only the weights differ.",
        "The averaged-out prices have the same mix of groups at both addresses, so their gap is due to the address.",
    )
    sums = [f"({a} × {x} + {b} × {y}) / {a + b}" for (a, b), (x, y) in zip(drivers, cost, strict=True)]
    ask.solution(
        f"The unaware prices are {sums[0]} and {sums[1]}, which give {final(unaware)}.",
        f"Of all drivers, the share {num(mix[0])} is in group A and {num(mix[1])} is in group B. With those weights at "
        f"both addresses, the prices are {final(averaged)}.",
        f"The unaware gap is {num(gap)}, and the averaged-out gap is {num(own_gap)}. The difference, "
        f"{final(gap - own_gap)}, comes from the proxy.",
    )
