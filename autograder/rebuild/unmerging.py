"""Cutting apart cells that were merged, and finding what was typed into a locked cell."""

import ast
from dataclasses import replace

from autograder.course.blueprint import Slot
from autograder.rebuild.names import names_in, statements
from autograder.rebuild.reading import Piece


def squeezed(source: str) -> str:
    """The source without the white space that editors add and remove."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines() if line.strip())


def unmerge(pieces: list[Piece], slots: list[Slot]) -> list[Piece]:
    """Where a released cell is missing but its whole text stands inside another, cut it out again."""
    present = {piece.source.strip() for piece in pieces}
    missing = [slot for slot in slots if slot.role != "answer" and slot.released.strip() not in present | {""}]
    missing.sort(key=lambda slot: -len(slot.released))
    released = {slot.released.strip() for slot in slots}
    result: list[Piece] = []
    waiting = pieces[::-1]
    while waiting:
        piece = waiting.pop()
        text = f"\n{piece.source}\n"
        whole = piece.as_released or piece.source.strip() in released
        slot = None if whole else next((s for s in missing if f"\n{s.released.strip()}\n" in text), None)
        if slot is None:
            result.append(piece)
            continue
        missing.remove(slot)
        before, _, after = text.partition(f"\n{slot.released.strip()}\n")
        if (slot.grade_id and piece.grade_id == slot.grade_id) or piece.cell_id == slot.cell_id:
            piece = replace(piece, grade_id="", cell_id="")
        parts = [
            replace(piece, source=before.strip("\n")),
            Piece(slot.kind, slot.released, slot.cell_id, slot.grade_id, shown=piece.shown),
            replace(piece, source=after.strip("\n")),
        ]
        waiting += [part for part in reversed(parts) if part.source.strip()]
    return result


def typed_into(slot: Slot, piece: Piece) -> tuple[str, str]:
    """The student's own code in a locked code cell: what comes before the cell's own lines, and the rest."""
    theirs, ours = statements(piece.source), statements(slot.released)
    if theirs is None or ours is None:
        return "", ""  # it cannot have run for the student either
    try:
        our_texts, their_texts = [ast.unparse(s) for s in ours], [ast.unparse(s) for s in theirs]
    except (RecursionError, ValueError):
        return "", ""
    # The lock holds: a line that replaces one of ours does not get to redefine what ours defined.
    protected = {name for text in set(our_texts) - set(their_texts) for name in names_in(text).binds}
    first = next((place for place, text in enumerate(their_texts) if text in our_texts), len(their_texts))

    def own(texts: list[str]) -> str:
        return "\n".join(t for t in texts if t not in our_texts and protected.isdisjoint(names_in(t).binds))

    if first == len(their_texts) and slot.role != "test":
        first = 0
    return own(their_texts[:first]), own(their_texts[first:])
