"""The ways in which a check can end."""

from dataclasses import dataclass
from enum import Enum

MAX_DIAGNOSES = 2


class Outcome(Enum):
    # In the order in which they deserve attention.
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    NEEDS_DIGITS = "needs more digits"
    NOT_ATTEMPTED = "not attempted"
    FOLLOWS = "follows through"  # right, given an earlier part that is wrong
    RECORDED = "recorded"  # readable, where there is no key
    RIGHT = "right"


HEADINGS = {
    Outcome.RIGHT: "✓ Right",
    Outcome.RECORDED: "• Readable and recorded",
    Outcome.FOLLOWS: "↳ Follows from your earlier answer",
    Outcome.WRONG: "✗ Wrong",
    Outcome.NEEDS_DIGITS: "≈ Needs more digits",
    Outcome.UNREADABLE: "? Unreadable",
    Outcome.NOT_ATTEMPTED: "○ Not attempted",
}
PASSING = (Outcome.RIGHT, Outcome.RECORDED)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str = ""  # Markdown
    mistakes: tuple[str, ...] = ()
    credit: float = 0.0  # the share of the points, from 0 to 1


RIGHT = Verdict(Outcome.RIGHT, credit=1.0)


def overall(verdicts: list[Verdict]) -> Outcome:
    return min((verdict.outcome for verdict in verdicts), key=list(Outcome).index)


def diagnosis(messages: list[str], step: str) -> str:
    """The likely mistakes in a sentence or two, then a step to check."""
    likely = [*messages[:1], *(f"Or else: {message}" for message in messages[1:])]
    return " ".join([*likely, f"**Check:** {step}"])
