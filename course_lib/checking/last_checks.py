"""The rule for which answer counts: the last check of an exercise, on the numbers that were shown for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course_lib.checking.verdict import Outcome, Verdict


@dataclass
class LastChecks:
    """By exercise."""

    names: dict[str, str] = field(default_factory=dict)  # whose numbers the question last showed
    checked: dict[str, list[Verdict]] = field(default_factory=dict)
    at_closing: dict[str, list[Verdict]] = field(default_factory=dict)  # what the closing table found itself

    def is_settled(self, exercise: str) -> bool:
        return exercise in self.checked and all(map(_was_attempted, self.checked[exercise]))

    def counting(self, exercise: str) -> list[Verdict]:
        """A part that no check has seen an answer to is taken from the closing table."""
        sources = [source[exercise] for source in (self.checked, self.at_closing) if exercise in source]
        return list(map(_first_attempted, zip(*sources, strict=True)))


def _was_attempted(verdict: Verdict) -> bool:
    return verdict.outcome is not Outcome.NOT_ATTEMPTED


def _first_attempted(verdicts: Sequence[Verdict]) -> Verdict:
    return next(filter(_was_attempted, verdicts), verdicts[0])
