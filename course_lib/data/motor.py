"""A simulated motor portfolio, with the true rates that made it. motor.md gives the columns and the recipe."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.data.rand import Rows, matrix, select

__all__ = ["FACTORS", "Rows", "load", "matrix", "select", "training_and_test", "true_rate", "true_severity"]

FACTORS = ["age", "power", "city", "car_age"]
POLICIES = 80_000
SEED = 10
GAMMA_SHAPE = 1.5  # of one claim's amount


def true_rate(age: ArrayLike, power: ArrayLike, city: ArrayLike) -> np.ndarray:
    """Expected claims a year. The age of the car has no effect on it."""
    age, power = np.asarray(age), np.asarray(power)
    by_age = 1 + 2.5 * np.exp(-(age - 18) / 6) + 0.04 * np.maximum(age - 65, 0)
    young_and_powerful = np.where((age <= 29) & (power > 110), 2.0, 1.0)
    return 0.07 * by_age * np.exp(0.004 * (power - 90)) * 1.5 ** np.asarray(city) * young_and_powerful


def true_severity(power: ArrayLike, city: ArrayLike, car_age: ArrayLike) -> np.ndarray:
    """The expected amount of one claim, in dollars. The age of the driver has no effect on it."""
    return 3000 * np.exp(0.005 * (np.asarray(power) - 90) - 0.04 * np.asarray(car_age)) * 0.8 ** np.asarray(city)


def load() -> Rows:
    """A fresh copy of the portfolio, with a row for each policy. It is the same at every call."""
    random = np.random.RandomState(SEED)  # its stream is the same in every version of NumPy
    age = np.floor(random.triangular(10, 38, 90, 2 * POLICIES)).astype(int)
    age = age[(age >= 18) & (age <= 85)][:POLICIES]
    power = 5 * np.round(random.triangular(40, 75, 180, POLICIES) / 5).astype(int)
    city = (random.random_sample(POLICIES) < 0.4).astype(int)
    car_age = np.floor(16 * random.random_sample(POLICIES)).astype(int)
    is_short = random.random_sample(POLICIES) < np.where(age <= 29, 0.8, 0.3)
    months = np.where(is_short, 1 + np.floor(11 * random.random_sample(POLICIES)), 12)
    exposure = months / 12

    # Rounded, so that the last digit of one machine's exp cannot change a row.
    rate = true_rate(age, power, city).round(6)
    severity = true_severity(power, city, car_age).round(2)
    claims = random.poisson(exposure * rate)
    owner = np.repeat(np.arange(POLICIES), claims)
    each_claim = np.ceil(random.gamma(GAMMA_SHAPE, severity[owner] / GAMMA_SHAPE))
    return {
        "age": age,
        "power": power,
        "city": city,
        "car_age": car_age,
        "exposure": exposure,
        "claims": claims,
        "amount": np.bincount(owner, each_claim, POLICIES),
        "true_rate": rate,
        "true_severity": severity,
    }


def training_and_test() -> tuple[Rows, Rows]:
    """The two halves of the portfolio. Policies are independent, so this is a random split."""
    rows, first_half = load(), np.arange(POLICIES) < POLICIES // 2
    return select(rows, first_half), select(rows, ~first_half)
