"""Saying why a regrade changed a student's automatic marks."""

from autograder.score.results import CellResult, Result


def describe_change(student: str, old: Result, new: Result, resubmitted: bool) -> str:
    """Empty if nothing changed."""
    before, after = _scored(old), _scored(new)
    reasons = [f"{key[1]} {reason}" for key in after | before if (reason := _reason(before.get(key), after.get(key)))]
    if not reasons:
        return ""
    totals = [sum(cell["score"] or 0 for cell in cells.values()) for cells in (before, after)]
    why = "handed in new work" if resubmitted else "; ".join(reasons)
    return f"{student}: {totals[0]:g} -> {totals[1]:g} ({why})"


def _scored(result: Result) -> dict[tuple[str, str], CellResult]:
    return {
        (notebook, grade_id): cell
        for notebook, cells in result["cells"].items()
        for grade_id, cell in cells.items()
        if "outcome" in cell
    }


def _reason(old: CellResult | None, new: CellResult | None) -> str:
    was, now = (old or {}).get("score") or 0, (new or {}).get("score") or 0
    if old and new and (old["score"] is None) != (new["score"] is None):
        return "now needs a person" if new["score"] is None else f"no longer needs a person, {now:+g}"
    if was == now:
        return ""
    if old is None or new is None:
        return f"was {'added' if new else 'removed'}, {now - was:+g}"
    outcomes = [[part["outcome"] for part in cell.get("parts", [])] or [cell["outcome"]] for cell in (old, new)]
    if outcomes[0] == outcomes[1]:
        return f"has new points or tests, {now - was:+g}"
    return f"was {'/'.join(outcomes[0])} and is now {'/'.join(outcomes[1])}, {now - was:+g}"
