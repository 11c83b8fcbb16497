"""The simulated portfolio never changes, and is what motor.md says."""

import zlib

import numpy as np
import pytest

from course_lib.data import motor

ROWS = motor.load()


def test_the_rows_are_those_on_which_the_lessons_were_written():
    columns = [ROWS[name] for name in (*motor.FACTORS, "claims", "amount")] + [np.round(12 * ROWS["exposure"])]
    assert zlib.crc32(np.array(columns).astype("<i8").tobytes()) == 1617107963


def test_a_copy_is_fresh_and_the_halves_make_the_whole():
    motor.load()["claims"][:] = 9
    train, test = motor.training_and_test()
    assert len(train["age"]) == len(test["age"]) == 40_000
    assert all(np.array_equal(np.append(train[name], test[name]), ROWS[name]) for name in ROWS)


def test_ranges():
    ranges = {name: (ROWS[name].min(), ROWS[name].max()) for name in (*motor.FACTORS, "exposure")}
    assert ranges == {"age": (18, 85), "power": (40, 180), "city": (0, 1), "car_age": (0, 15), "exposure": (1 / 12, 1)}
    assert np.array_equal(ROWS["amount"] > 0, ROWS["claims"] > 0)


@pytest.mark.parametrize("name", motor.FACTORS)
def test_claims_and_amounts_follow_the_truth_in_every_group(name):
    for low in (True, False):
        rows = motor.select(ROWS, (ROWS[name] <= np.quantile(ROWS[name], 0.2)) == low)
        expected, claims = rows["exposure"] @ rows["true_rate"], rows["claims"].sum()
        assert abs(claims - expected) < 3 * np.sqrt(expected)
        severity = np.sum(rows["amount"] / rows["true_severity"]) / claims
        assert abs(severity - 1) < 3 / np.sqrt(motor.GAMMA_SHAPE * claims)


def test_the_counts_have_poisson_variance():
    expected = ROWS["exposure"] * ROWS["true_rate"]
    assert np.sum((ROWS["claims"] - expected) ** 2) / expected.sum() == pytest.approx(1, abs=0.04)
