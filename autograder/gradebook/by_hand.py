"""A mark or a comment by hand belongs to the answer that it was given for."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.gradebook.decisions import Decisions, Kind
from autograder.gradebook.tables import COMMENTS, GRADES, SET_ASIDE
from autograder.score.results import CellResult

Cells = dict[str, CellResult]  # one notebook's, by grade id and in its order
GIVEN_BY_HAND = ((GRADES, ("manual_score", "extra_credit")), (COMMENTS, ("manual_comment",)))


def answer_behind(cells: Cells, grade_id: str) -> dict[str, Any]:
    """An answer cell's own text, or for a test that of the answer cells just above it."""
    texts: list[str] = []
    for name in reversed(list(cells)[: list(cells).index(grade_id) + 1] if grade_id in cells else []):
        if "answer" in cells[name]:
            texts.insert(0, cells[name]["answer"].strip())
        if texts and (name == grade_id or "answer" not in cells[name] or "score" in cells[name]):
            break
    return {"text": "\n\n".join(texts), "work": cells.get(grade_id, {}).get("work")}


def is_same(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return old["text"] == new["text"] and old["work"] in (None, new["work"])


def follow_answers(
    db: Session,
    whose: dict[str, str],
    rows: list[dict[str, Any]],
    old: Cells,
    new: Cells,
    points: dict[str, float],
    decisions: Decisions,
) -> Iterator[str]:
    """Sets aside what was given for a replaced answer, brings back what was given for this one, and says so.

    `whose` names the assignment, student and notebook. `rows` holds its grades, then its comments, by grade id.
    """
    kept = db.execute(select(SET_ASIDE).filter_by(**whose).order_by(SET_ASIDE.c.id)).all()
    for cell in new:
        before, now = answer_behind(old, cell), answer_behind(new, cell)
        if is_same(before, now):
            continue
        grade, student = rows[0].get(cell), whose["student"]
        decision = decisions.on_mark(student, whose["notebook"], cell, grade.manual_score) if grade else None
        if grade and decision and decision.kind == Kind.MARK:
            is_for_another = not is_same(decision.before[student]["answer"], now)
            db.execute(update(GRADES).filter_by(id=grade.id).values(needs_manual_grade=is_for_another))
            yield f"{cell} has a new answer, so its adjusted mark " + (
                "is up for review" if is_for_another else "holds again"
            )
            continue
        held = [(table, columns, by_cell[cell]) for (table, columns), by_cell in zip(GIVEN_BY_HAND, rows, strict=True)
                if cell in by_cell]  # fmt: skip
        given = {column: getattr(row, column) for _, columns, row in held for column in columns}
        if was_given := any(value not in (None, "") for value in given.values()):
            db.execute(insert(SET_ASIDE).values(**whose, cell=cell, answer=before, points=points.get(cell), **given))
            yield f"{cell} has a new answer, so {describe(given)} for the old one is set aside"
        earlier = next((row for row in reversed(kept) if row.cell == cell and is_same(row.answer, now)), None)
        if earlier is not None and earlier.points != points.get(cell):
            earlier = None
        if earlier is not None:
            db.execute(delete(SET_ASIDE).filter_by(id=earlier.id))
            yield f"{cell} is back to an earlier answer, so {describe(earlier._asdict())} for it holds again"
        for table, columns, row in held if was_given or earlier is not None else []:
            values = {column: getattr(earlier, column, None) for column in columns}
            db.execute(
                update(table).filter_by(id=row.id), values | ({"needs_manual_grade": False} if table is GRADES else {})
            )


def describe(given: dict[str, Any]) -> str:
    words = {
        "manual_score": "the mark {:g}",
        "extra_credit": "the extra credit {:g}",
        "manual_comment": "the comment {!r}",
    }
    return " with ".join(text.format(given[name]) for name, text in words.items() if given.get(name) not in (None, ""))
