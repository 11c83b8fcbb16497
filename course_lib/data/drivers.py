"""A small table of drivers. It is SIMULATED: no row is a real person, and the true expected cost of each is known."""

import numpy as np

COUNT = 2000
FIRST_LICENCE = 18  # nobody holds a licence before this age
CITY_EFFECT, GROUP_EFFECT = 100, 200  # in dollars a year


def true_cost(licence: np.ndarray, city: np.ndarray, group_b: np.ndarray) -> np.ndarray:
    """Expected dollars a year. Experience matters, and age itself does not."""
    return 300 + 600 * np.exp(-licence / 8) + CITY_EFFECT * city + GROUP_EFFECT * group_b


def simulate(link: float = 0.8, seed: int = 0) -> dict[str, np.ndarray]:
    """A column for each name. `licence` is the years for which a licence has been held.

    `group_b` is 1 or 0, and stands for any protected characteristic. The share `link` of group B lives in the city,
    and the same share of group A lives outside it. So at 0.5 the address says nothing about the group.
    """
    random = np.random.RandomState(seed)  # its stream is the same in every version of NumPy
    first_licence = FIRST_LICENCE + random.randint(0, 4, COUNT)
    licence = random.randint(0, 45, COUNT)
    group_b = np.arange(COUNT) % 2
    city = np.where(random.uniform(size=COUNT) < link, group_b, 1 - group_b)
    expected = true_cost(licence, city, group_b)
    return {
        "age": first_licence + licence,
        "licence": licence,
        "city": city,
        "group_b": group_b,
        "true_cost": expected,
        "cost": expected * random.gamma(25, 1 / 25, COUNT),  # far less noisy than real claims, so 2,000 rows are enough
    }
