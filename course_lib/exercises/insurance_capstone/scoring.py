"""The rows on which a student's model is tried, and their true responses."""

from collections.abc import Callable

import numpy as np

from course_lib.answers.predictions import Predictions
from course_lib.data import rand
from course_lib.exercises.authoring import Ask, Data, Function
from course_lib.exercises.insurance_capstone.extract import HELD_OUT_FILE

REPEATED = 100
SAMPLE_EVERY = 7
BUSY_YEAR = {"visits": 25, "admissions": 2, "drug_spending": 300.0}
STRANGER = 9000  # added to a person's number, it gives one that nobody has
SECONDS = 30


def with_spending(rows: rand.Rows) -> rand.Rows:
    return rand.select(rows, rows["spending"] > 0)


def on_new_years_day(rows: rand.Rows) -> rand.Rows:
    """The rows before anything is spent, then the first few again with the forbidden columns changed."""
    known = {name: column for name, column in rows.items() if name != "spending"}
    known |= {name: np.zeros_like(rows[name]) for name in rand.YEAR_END}
    again = rand.select(known, np.arange(REPEATED))
    again |= {name: np.full(REPEATED, value) for name, value in BUSY_YEAR.items()}
    again["person"] = again["person"] + STRANGER
    return {name: np.concatenate([known[name], again[name]]) for name in known}


def ask_for_model(
    ask: Ask,
    name: str,
    response: Callable[[np.ndarray], np.ndarray],
    step: str,
    returns: Predictions,
    only_with_spending: bool = False,
) -> Function:
    """`response` turns spending into what the model is to predict."""
    own, held_out = rand.load(), rand.load(HELD_OUT_FILE)
    if only_with_spending:
        own, held_out = with_spending(own), with_spending(held_out)

    def truth(rows: rand.Rows) -> Data:
        seen = bool(np.isin(rows["person"][0], own["person"]))
        source = own if seen else held_out
        spending = dict(zip(zip(source["person"], source["year"], strict=True), source["spending"], strict=True))
        asked = zip(rows["person"][:-REPEATED], rows["year"][:-REPEATED], strict=True)
        return {"actual": response(np.array([spending[row] for row in asked])), "seen": seen}

    function = ask.function(name, truth, step, returns, from_scratch=False, show_expected=False, seconds=SECONDS)
    # Evenly spaced in order of spending, so that the sample has its share of large bills.
    sample = np.sort(np.argsort(own["spending"], kind="stable")[SAMPLE_EVERY // 2 :: SAMPLE_EVERY])
    function.example("a sample of your own rows", rows=on_new_years_day(rand.select(own, sample)))
    count = len(held_out["person"])
    shuffled = np.array(ask.random.sample(range(count), count))
    function.hidden("the held-out people", rows=on_new_years_day(rand.select(held_out, shuffled)))
    return function
