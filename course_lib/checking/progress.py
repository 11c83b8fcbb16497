"""Where am I: a whole lesson's verdicts in one table."""

import math

from course_lib.checking.sheet import Key
from course_lib.checking.verdict import HEADINGS, Outcome, Verdict, overall
from course_lib.display import code_span

CLOSING_WORDS = (
    "The last check of each exercise counts. Grading runs your saved cells from the top. "
    "To see what it will see, restart the kernel and run all cells."
)


def points_for(verdicts: list[Verdict], points: float) -> float:
    """Parts share an exercise's points equally."""
    share = sum(verdict.credit for verdict in verdicts) / len(verdicts)
    return points if share == 1 else math.floor(points * share * 100 + 1e-9) / 100


def progress_report(key: Key, verdicts: dict[str, list[Verdict]], nameless: list[str]) -> str:
    """`nameless` lists the exercises that cannot be shown until the student gives their name."""
    headings = HEADINGS | ({Outcome.RIGHT: "• Readable"} if key["exam"] else {})
    lines = ["| Where you are | How many | Exercises |", "|:--|--:|:--|"]
    rows = {
        heading: [name for name, parts in verdicts.items() if overall(parts) is outcome and name not in nameless]
        for outcome, heading in headings.items()
    }
    for heading, names in (rows | {"⚠ Your name is missing": nameless}).items():
        if names:
            lines.append(f"| {heading} | {len(names)} | {', '.join(map(code_span, names))} |")
    if nameless:
        lines.append("\nType your login into the `student_id` cell at the top, then run all cells.")

    points = key["points"]
    hidden = {exercise for exercise in points if key["exam"] or "function" in key["sheets"][exercise]}
    checked = points.keys() - hidden
    if checked_points := sum(points[exercise] for exercise in checked):
        earned = sum(points_for(verdicts[exercise], points[exercise]) for exercise in checked)
        lines.append(f"\n**{earned:g} of the {checked_points:g} points** that self-check can confirm are right.")
    if hidden_points := sum(points[exercise] for exercise in hidden) + key["other_test_points"]:
        how = "after you hand in" if key["exam"] else "by grading, on inputs that you have not seen"
        lines.append(f"\n**{hidden_points:g} points** are decided {how}.")
    if key["written_points"]:
        lines.append(f"\n**{key['written_points']:g} points** are for your instructor to give.")
    lines.append(f"\n{CLOSING_WORDS}")
    return "\n".join(lines)
