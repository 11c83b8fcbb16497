"""A model's predictions, judged by how they score against the true responses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.answers.form import Form, Given, Match, Unreadable

LEAK = (
    "Your predictions change when only `visits`, `admissions`, `drug_spending` and `person` change: that is leakage. "
    "The three counts are still zero on the day of a forecast, and a new customer's number means nothing, "
    "so none of them can help on held-out rows."
)
Limits = dict[str, tuple[float | None, float | None]]  # for each measure, the least and the most that pass


def _r_squared(actual: np.ndarray, predicted: np.ndarray) -> float:
    from sklearn.metrics import r2_score

    return r2_score(actual, predicted)


def _auc(actual: np.ndarray, predicted: np.ndarray) -> float:
    from sklearn.metrics import roc_auc_score

    return roc_auc_score(actual, predicted)


def _lift(actual: np.ndarray, predicted: np.ndarray) -> float:
    """Of the top fifth. Read off a curve of spending against rows, so that tied rows count alike."""
    from sklearn.metrics import roc_curve

    weights = np.concatenate([np.ones(len(actual)), actual])
    rows, spending, _ = roc_curve(np.repeat([0, 1], len(actual)), np.tile(predicted, 2), sample_weight=weights)
    return float(np.interp(0.2, rows, spending) / 0.2)


MEASURES: dict[str, Callable[[np.ndarray, np.ndarray], float]] = {
    "R²": _r_squared,
    "AUC": _auc,
    "lift": _lift,
    "balance": lambda actual, predicted: predicted.mean() / actual.mean(),
}


@dataclass(frozen=True)
class Predictions(Form):
    """One number for each row of the argument `rows`.

    The reference returns {"actual": the true responses, "seen": whether students hold these rows}. The last
    `repeated` rows are the first ones again, changed only in columns that a model must not use.
    """

    what: str
    held_out: Limits
    seen: Limits
    repeated: int
    # These two decide nothing. They tell which named mistake a failing model resembles.
    usual_mean: tuple[float, float]
    widest_spread: float

    def how(self) -> str:
        return f"a one-dimensional array with a finite number for each row: {self.what}"

    def read(self, answer: Any, given: Given) -> Any:
        predicted = np.squeeze(np.asarray(answer, dtype=float))
        row_count = len(next(iter(given.rows.values())))
        if predicted.shape != (row_count,) or not np.all(np.abs(predicted) < 1e100):
            raise Unreadable
        predicted, again = np.split(predicted, [row_count - self.repeated])
        leaks = not np.allclose(again, predicted[: self.repeated])
        return {
            "predicted": [float(f"{value:.6g}") for value in predicted],
            "symptom": "leaks" if leaks else self._symptom(predicted),
        }

    def expect(self, value: Any, given: Given) -> Any:
        return {"actual": np.asarray(value["actual"], dtype=float).tolist(), "seen": value["seen"]}

    def match(self, reading: Any, expected: Any) -> Match:
        if "actual" in expected:
            return Match.DIFFERENT if self.remark(reading, expected) else Match.SAME
        alike = reading["symptom"] and reading["symptom"] == expected["symptom"]
        return Match.SAME if alike else Match.DIFFERENT

    def remark(self, reading: Any, expected: Any) -> str:
        if reading["symptom"] == "leaks":
            return LEAK
        actual, predicted = np.array(expected["actual"]), np.array(reading["predicted"])
        for measure, (least, most) in (self.seen if expected["seen"] else self.held_out).items():
            score = MEASURES[measure](actual, predicted)
            if least is not None and score < least:
                return _missed(measure, score, f"at least {least:g}", expected["seen"], too_high=False)
            if most is not None and score > most:
                return _missed(measure, score, f"at most {most:g}", expected["seen"], too_high=True)
        return ""

    def score(self, reading: Any, expected: Any) -> str:
        if expected["seen"]:
            return ""
        actual, predicted = np.array(expected["actual"]), np.array(reading["predicted"])
        scores = (f"{measure} is {MEASURES[measure](actual, predicted):.3f}" for measure in self.held_out)
        return f"On held-out rows its {', and its '.join(scores)}."

    def _symptom(self, predicted: np.ndarray) -> str:
        low, high = self.usual_mean
        if not low <= predicted.mean() <= high:
            return "too low" if predicted.mean() < low else "too high"
        if np.ptp(predicted) == 0:
            return "flat"
        return "too spread" if predicted.std() > self.widest_spread else ""


def _missed(measure: str, score: float, needed: str, seen: bool, too_high: bool) -> str:
    if measure == "balance":
        reason = f"Taken together, your predictions are too {'high' if too_high else 'low'}."
    elif too_high:
        reason = "Nobody can foresee illness so well: the model has memorised these rows. Give it larger leaves."
    elif measure == "R²" and score < 0 and not seen:
        reason = "That is worse than predicting the mean for everybody, which usually means overfitting."
    elif seen:
        reason = "The model misses even on rows like those that it learnt from. Is it too simple, or short of factors?"
    else:
        reason = "The model is overfitted or too simple. Cross-validation with folds by person shows which."
    rows = "a sample of your own rows" if seen else "the held-out rows"
    return f"On {rows} its {measure} is {score:.3f}, and should be {needed}. {reason}"
