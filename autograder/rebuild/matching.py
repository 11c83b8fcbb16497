"""Deciding which submitted cell is which released cell, on the best evidence that is left."""

import bisect
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher

from autograder.course.blueprint import Slot
from autograder.rebuild.names import names_in
from autograder.rebuild.reading import Piece
from autograder.rebuild.unmerging import squeezed

ALIKE = 0.6


def as_code(piece: Piece) -> str:
    """The source of a code cell, even one that was turned into Markdown and fenced."""
    return piece.source if piece.kind == "code" else re.sub(r"(?m)^```\w*[ \t]*$", "", piece.source)


def claims(pieces: list[Piece], slots: list[Slot]) -> dict[Piece, int]:
    """The slot that each piece says it is: by grade id, by cell id, or by having the very same text."""
    by_grade_id = {slot.grade_id: place for place, slot in enumerate(slots) if slot.grade_id}
    by_cell_id = {slot.cell_id: place for place, slot in enumerate(slots) if slot.cell_id}
    texts = [squeezed(slot.released) for slot in slots]
    counts = Counter(texts)
    by_text = {text: place for place, text in enumerate(texts) if text and counts[text] == 1}
    found = {}
    for piece in pieces:
        place = by_grade_id.get(piece.grade_id, by_cell_id.get(piece.cell_id))
        if place is None:
            place = by_text.get(squeezed(piece.source))
        if place is not None:
            found[piece] = place
    return found


class Matching:
    """`filled` maps slots to pieces. Every other piece is the student's own, and lies in one of the `gaps`."""

    def __init__(self, pieces: list[Piece], slots: list[Slot]) -> None:
        self.pieces, self.slots = pieces, slots
        self.claims = claims(pieces, slots)
        self.filled: dict[int, Piece] = {}
        self._fill_by_claim()
        self._fill_by_names()
        self._find_gaps()
        self._fill_by_position()
        self._find_gaps()

    def is_untouched(self, place: int, piece: Piece) -> bool:
        return piece.as_released or squeezed(piece.source) in ("", squeezed(self.slots[place].released))

    def _fill_by_claim(self) -> None:
        rivals: dict[int, list[Piece]] = defaultdict(list)
        for piece, place in self.claims.items():
            rivals[place].append(piece)
        neighbour = {
            piece: self.claims.get(before) for before, piece in zip(self.pieces, self.pieces[1:], strict=False)
        }
        for place, copies in rivals.items():
            slot = self.slots[place]
            if len(copies) == 1:
                self.filled[place] = copies[0]
                continue
            # Of several copies, an answer is the one with work in it, and a locked cell the one without.
            self.filled[place] = max(
                copies,
                key=lambda piece: (
                    self.is_untouched(place, piece) != (slot.role == "answer"),
                    bool(slot.names) and not names_in(as_code(piece)).binds.isdisjoint(slot.names),
                    neighbour.get(piece) == place - 1,
                ),
            )

    def _fill_by_names(self) -> None:
        taken = set(self.filled.values())
        for place, slot in enumerate(self.slots):
            if slot.role == "answer" and slot.names and place not in self.filled:
                for piece in self.pieces:
                    if piece not in taken and not names_in(as_code(piece)).binds.isdisjoint(slot.names):
                        self.filled[place] = piece
                        taken.add(piece)
                        break

    def _find_gaps(self) -> None:
        """Cells that are still in the released order are landmarks. Own cells follow the last landmark."""
        place_of = {piece: place for place, piece in self.filled.items()}
        self.landmarks = _longest_rising([place_of[piece] for piece in self.pieces if piece in place_of])
        landmarks = set(self.landmarks)
        self.gaps: dict[int, list[Piece]] = defaultdict(list)
        last = -1
        for piece in self.pieces:
            if piece not in place_of:
                self.gaps[last].append(piece)
            elif place_of[piece] in landmarks:
                last = place_of[piece]

    def _fill_by_position(self) -> None:
        empty: dict[int, list[int]] = defaultdict(list)
        for place, slot in enumerate(self.slots):
            if place not in self.filled and not (slot.role == "answer" and slot.names):
                earlier = bisect.bisect(self.landmarks, place)
                empty[self.landmarks[earlier - 1] if earlier else -1].append(place)
        for gap, places in empty.items():
            free = [piece for piece in self.gaps[gap] if piece.source.strip() and not piece.as_released]
            # Cells with known text go first, so that answers choose among what is left.
            for place in sorted(places, key=lambda place: self.slots[place].role == "answer"):
                slot = self.slots[place]
                rivals = [p for p in places if p not in self.filled and self.slots[p].role == "answer"]
                piece = _best_fit(slot, free, sum(self.slots[p].kind == slot.kind for p in rivals))
                if piece:
                    self.filled[place] = piece
                    free.remove(piece)


def _best_fit(slot: Slot, free: list[Piece], answers_to_place: int) -> Piece | None:
    def likeness(piece: Piece) -> float:
        return SequenceMatcher(None, slot.released.split()[:300], piece.source.split()[:300]).ratio()

    same_kind = [piece for piece in free if piece.kind == slot.kind]
    if slot.role != "answer":
        return max((piece for piece in same_kind if likeness(piece) >= ALIKE), key=likeness, default=None)
    if len(same_kind) == answers_to_place or (same_kind and slot.kind != "code"):
        return same_kind[0]
    retyped = [piece for piece in free if bool(names_in(as_code(piece)).binds) == (slot.kind == "code")]
    return max(same_kind or retyped, key=likeness, default=None)


def _longest_rising(numbers: list[int]) -> list[int]:
    chains: list[list[int]] = []  # for each length, the chain with the lowest end
    for number in numbers:
        length = bisect.bisect(chains, number, key=lambda chain: chain[-1])
        chains[length : length + 1] = [[*(chains[length - 1] if length else []), number]]
    return chains[-1] if chains else []
