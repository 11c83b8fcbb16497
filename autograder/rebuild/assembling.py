"""Putting the student's answers and own cells into the released notebook."""

import json
from dataclasses import dataclass, field
from typing import Any

from autograder.basics.files import Files
from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE, Slot
from autograder.rebuild.matching import Matching, as_code
from autograder.rebuild.names import names_in
from autograder.rebuild.outputs import Shown
from autograder.rebuild.pictures import with_pictures_attached
from autograder.rebuild.reading import Piece
from autograder.rebuild.unmerging import squeezed, typed_into, unmerge


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    slot: Slot | None = None  # None for a cell of the student's own
    blank: bool = False  # an answer that was left as released
    runs: bool = True
    attachments: dict[str, Any] = field(default_factory=dict)
    shown: Shown = field(default_factory=Shown)

    @property
    def is_students(self) -> bool:
        return self.slot is None or self.slot.role in ("answer", "free")


@dataclass
class Rebuilt:
    cells: list[Cell]
    repairs: list[str]
    as_submitted: list[Cell]  # the code cells in the student's own order and words
    shown: Shown

    @property
    def answered(self) -> int:
        return sum(bool(cell.slot and cell.slot.role == "answer" and not cell.blank) for cell in self.cells)


def rebuild(submitted: list[Piece], slots: list[Slot], student: str, files: Files) -> Rebuilt:
    """`files` are those beside the notebook."""
    pieces = unmerge(submitted, slots)
    assembler = _Assembler(Matching(pieces, slots))
    if len(pieces) != len(submitted):
        assembler.repairs.append("merged cells, or lines typed into a locked cell, were separated")
    shown = Shown.by_all(piece.shown for piece in submitted)
    cells = assembler.cells()
    for cell in cells:
        if cell.kind != "code" and (cell.slot is None or cell.source != cell.slot.graded):
            cell.source, cell.attachments = with_pictures_attached(cell.source, cell.attachments, files)
    name_cell = next((cell for cell in cells if cell.slot and cell.slot.grade_id == NAME_CELL), None)
    naming = [c.source for c in cells if c.runs and c.kind == "code" and NAME_VARIABLE in names_in(c.source).binds]
    if name_cell and all("input(" in source for source in naming):
        was_deleted = not name_cell.runs
        name = next(filter(None, reversed(shown.names.values())), student if was_deleted else "")
        name_cell.source, name_cell.runs = f"{NAME_VARIABLE} = {json.dumps(name, ensure_ascii=False)}", True
        assembler.repairs.append(f"no cell gives {NAME_VARIABLE}, so {name!r} was used")
    return Rebuilt(cells, assembler.repairs, [_own_cell(piece) for piece in submitted if piece.kind == "code"], shown)


class _Assembler:
    def __init__(self, matching: Matching) -> None:
        self.matching, self.slots = matching, matching.slots
        self.repairs: list[str] = []
        self.own = {gap: [p for p in pieces if not self._is_redundant(p)] for gap, pieces in matching.gaps.items()}

    def cells(self) -> list[Cell]:
        written = {
            place: self._written_answer(place)
            for place, slot in enumerate(self.slots)
            if slot.role == "answer" and slot.kind != "code"
        }
        cells: list[Cell] = []
        waiting = self.own.get(-1, [])
        for place, slot in enumerate(self.slots):
            # A restored cell goes ahead of the student's own, which may depend on it.
            if place in self.matching.filled or slot.role in ("answer", "test"):
                cells += map(_own_cell, waiting)
                waiting = []
            self._note_damage(place)
            for cell in [written[place]] if place in written else self._cells_for(place):
                cell.shown = self.matching.filled[place].shown if place in self.matching.filled else Shown()
                cells.append(cell)
            waiting = waiting + self.own.get(place, [])
        return cells + list(map(_own_cell, waiting))

    def _is_redundant(self, piece: Piece) -> bool:
        place = self.matching.claims.get(piece)
        if place is None:
            return piece.as_released or not piece.source.strip()  # the former: a cell that was since withdrawn
        slot, original = self.slots[place], self.matching.filled[place]
        self.repairs.append(f"{_label(slot)} was there twice")
        if squeezed(piece.source) == squeezed(original.source):
            beside = abs(self.matching.pieces.index(piece) - self.matching.pieces.index(original)) == 1
            return beside or (slot.role == "test" and not slot.exercise) or slot.kind != "code"
        return slot.role == "answer" and self.matching.is_untouched(place, piece)

    def _note_damage(self, place: int) -> None:
        slot, piece = self.slots[place], self.matching.filled.get(place)
        if slot.role == "free" or (slot.role == "locked" and slot.kind != "code"):
            return
        if piece is None:
            self.repairs.append(f"{_label(slot)} was missing")
        elif place not in self.matching.landmarks:
            self.repairs.append(f"{_label(slot)} was moved back")
        elif piece.kind != slot.kind:
            self.repairs.append(f"{_label(slot)} was changed back to {slot.kind}")
        elif piece.grade_id != slot.grade_id and (note := "cells had lost their metadata") not in self.repairs:
            self.repairs.append(note)

    def _cells_for(self, place: int) -> list[Cell]:
        slot, piece = self.slots[place], self.matching.filled.get(place)
        untouched = piece is None or self.matching.is_untouched(place, piece)
        released = Cell(slot.kind, slot.graded, slot, attachments=slot.attachments)
        if slot.role == "answer" and untouched:
            runs = piece is not None and bool(piece.source.strip())
            return [Cell("code", slot.released, slot, blank=True, runs=runs)]
        if piece is None or untouched:
            return [released]
        if slot.role in ("answer", "free"):
            source = as_code(piece) if slot.kind == "code" else piece.source
            kind = slot.kind if slot.role == "answer" else piece.kind
            return [Cell(kind, source, slot, attachments=piece.attachments)]
        self.repairs.append(f"{_label(slot)} was edited despite its lock")
        if slot.kind != "code":
            return [released, _own_cell(piece)]
        before, after = typed_into(slot, Piece("code", as_code(piece)))
        return [cell for cell in (Cell("code", before), released, Cell("code", after)) if cell.source]

    def _written_answer(self, place: int) -> Cell:
        """The answer cell's text, with the student's own text cells on either side of it and any copies."""
        slot, piece = self.slots[place], self.matching.filled.get(place)
        before = self._take_text(place - 1, place) if place and self.slots[place - 1].role != "answer" else []
        parts = [*before, *([piece] if piece else []), *self._take_text(place, place)]
        for gap, pieces in self.own.items():
            parts += [copy for copy in pieces if self.matching.claims.get(copy) == place]
            self.own[gap] = [other for other in pieces if self.matching.claims.get(other) != place]
        parts = [part for part in parts if not self.matching.is_untouched(place, part)]
        attachments = {name: data for part in parts for name, data in part.attachments.items()}
        source = "\n\n".join(part.source for part in parts) or slot.released
        return Cell(slot.kind, source, slot, blank=not parts, attachments=attachments)

    def _take_text(self, gap: int, place: int) -> list[Piece]:
        def is_text(piece: Piece) -> bool:
            only_comments = all(line.startswith("#") for line in squeezed(piece.source).splitlines())
            return (piece.kind != "code" or only_comments) and self.matching.claims.get(piece, place) == place

        pieces = self.own.get(gap, [])
        self.own[gap] = [piece for piece in pieces if not is_text(piece)]
        return [piece for piece in pieces if is_text(piece)]


def _own_cell(piece: Piece) -> Cell:
    return Cell(piece.kind, piece.source, attachments=piece.attachments, shown=piece.shown)


def _label(slot: Slot) -> str:
    return f"cell {slot.grade_id or slot.cell_id}"
