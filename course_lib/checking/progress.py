"""Where am I: a whole lesson's verdicts in one table."""

import math

from course_lib.checking.sheet import Key, Revision, has_answers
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
    lines = ["| Where you are | How many | Exercises |", "|:--|--:|:--|"]
    rows = {
        heading: [name for name, parts in verdicts.items() if overall(parts) is outcome and name not in nameless]
        for outcome, heading in HEADINGS.items()
    }
    for heading, names in (rows | {"⚠ Your name is missing": nameless}).items():
        if names:
            lines.append(f"| {heading} | {len(names)} | {', '.join(map(code_span, names))} |")
    if nameless:
        lines.append("\nType your login into the `student_id` cell at the top, then run all cells.")

    lines += _what_to_revise(key, verdicts)

    points, sheets = key["points"], key["sheets"]
    keyless = {name for name in points if not has_answers(sheets[name])}
    unseen = {
        name for name in points if "function" in sheets[name] and not sheets[name]["function"]["hidden"]
    } - keyless
    checked = points.keys() - keyless - unseen
    if checked_points := sum(points[name] for name in checked):
        earned = sum(points_for(verdicts[name], points[name]) for name in checked)
        lines.append(f"\n**{earned:g} of the {checked_points:g} points** that self-check can confirm are right.")
    if keyless_points := sum(points[name] for name in keyless):
        which = "" if key["exam"] else ", on your own numbers,"
        lines.append(f"\n**{keyless_points:g} points**{which} are decided after you hand in.")
    if unseen_points := sum(points[name] for name in unseen) + key["other_test_points"]:
        lines.append(f"\n**{unseen_points:g} points** are decided by grading, on inputs that you have not seen.")
    if key["written_points"]:
        whose = "your instructor to give" if key["for_class"] else "you to give, from the marking schemes"
        lines.append(f"\n**{key['written_points']:g} points** are for {whose}.")
    if key["for_class"]:
        lines.append(f"\n{CLOSING_WORDS}")
    return "\n".join(lines)


def _what_to_revise(key: Key, verdicts: dict[str, list[Verdict]]) -> list[str]:
    rows = []
    for name, parts in verdicts.items():
        sheet = key["sheets"][name]
        if "revise" in sheet and overall(parts) is Outcome.WRONG:
            pairs = zip(sheet["parts"], parts, strict=True)
            likely = " ".join(part["mistakes"][mistake] for part, verdict in pairs for mistake in verdict.mistakes[:1])
            cells = [code_span(name), sheet["revise"]["topic"], likely, way_back(sheet["revise"])]
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return ["", "| Question | Topic | The likely mistake | Go back to |", "|:--|:--|:--|:--|", *rows] if rows else []


def way_back(revise: Revision) -> str:
    kind = f"{revise['lesson']}/{revise['practice']}"
    return f'Section {revise["section"]} of {revise["lesson"]}, then `practice.new("{kind}")`'
