"""The Palmer penguins: 344 birds of three species. penguins.md gives the credit."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

MEASUREMENTS = {
    "bill_length_mm": "bill length (mm)",
    "bill_depth_mm": "bill depth (mm)",
    "flipper_length_mm": "flipper length (mm)",
    "body_mass_g": "body mass (g)",
}
MISSING = "NA"


@dataclass(frozen=True)
class Penguins:
    """One row for each bird. A missing measurement is NaN, and a missing sex is ""."""

    X: np.ndarray  # the four measurements, in the order of `names`
    species: np.ndarray
    island: np.ndarray
    sex: np.ndarray
    names: tuple[str, ...] = tuple(MEASUREMENTS.values())


def load_penguins(complete: bool = True) -> Penguins:
    """The 333 birds with nothing missing, or with `complete=False` all 344."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        birds = [bird for bird in csv.DictReader(file) if not complete or MISSING not in bird.values()]
    return Penguins(
        X=np.array([[float(bird[name].replace(MISSING, "nan")) for name in MEASUREMENTS] for bird in birds]),
        species=np.array([bird["species"] for bird in birds]),
        island=np.array([bird["island"] for bird in birds]),
        sex=np.array([bird["sex"].replace(MISSING, "") for bird in birds]),
    )
