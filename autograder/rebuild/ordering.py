"""Students run cells in any order. A cell that needs a later one gets that one run first, too."""

import builtins
import re
from dataclasses import dataclass

from autograder.blueprint import NAME_VARIABLE
from autograder.rebuild.assembling import Cell, Rebuilt
from autograder.rebuild.names import Names, names_in

ALWAYS_THERE = {*dir(builtins), "display", "get_ipython", "exit", "quit"}
BINDS_UNSEEN = re.compile(r"import \*|%run|\bexec\(|%pylab")
BLANK_LINE = re.compile(r"(?m)^(\w+) = \.\.\.[ \t]*(#.*)?$")
CHECK_LINE = re.compile(r"(?m)^lesson\.check\([^()\n]*\)$")
NAME_LINE = re.compile(rf"(?m)^{NAME_VARIABLE} *=.*$")
MAX_CHAIN = 50


@dataclass
class Turn:
    cell: Cell
    source: str


def running_order(rebuilt: Rebuilt, is_lesson: bool) -> list[Turn]:
    cells = [cell for cell in rebuilt.cells if cell.kind == "code" and cell.runs and not _is_skipped(cell)]
    names = {cell: _names(cell, is_lesson) for cell in cells}
    # In an ordinary assignment, answers often reuse names, so only the student's own cells may run early.
    later = [cell for cell in cells if cell.slot is None or (is_lesson and cell.slot.role != "test")]
    bound = set(ALWAYS_THERE)
    turns: list[Turn] = []
    sure_of_names = True

    def take_turn(cell: Cell, chain: int) -> None:
        is_test = cell.slot is not None and cell.slot.role == "test"
        for name in sorted(names[cell].needs) if is_test or (cell.is_students and sure_of_names) else []:
            giver = None if name in bound else next((other for other in later if name in names[other].binds), None)
            if giver is None or chain == MAX_CHAIN:
                continue
            overwrites = (names[giver].binds - names[giver].imports - ALWAYS_THERE) & bound
            if is_test or not overwrites:
                later.remove(giver)
                take_turn(giver, chain + 1)
                rebuilt.repairs.append(f"the cell that defines {name} came too late, and was also run earlier")
        bound.update(names[cell].binds)
        turns.append(Turn(cell, _source(cell, is_lesson)))

    # Whatever was moved above them, the set-up and the name come first: every question's numbers depend on both.
    if is_lesson and (set_up := next((cell for cell in cells if not cell.is_students), None)):
        cells.insert(0, cells.pop(cells.index(set_up)))
        turns += [Turn(cell, line) for cell in cells if cell.is_students for line in NAME_LINE.findall(cell.source)][:1]

    for cell in cells:
        if cell in later:
            later.remove(cell)
        take_turn(cell, 0)
        sure_of_names = sure_of_names and not BINDS_UNSEEN.search(cell.source)
    return turns


def _is_skipped(cell: Cell) -> bool:
    return bool(cell.slot and cell.slot.role != "test" and "skip-execution" in cell.slot.metadata.get("tags", []))


def _names(cell: Cell, is_lesson: bool) -> Names:
    return names_in(BLANK_LINE.sub("", _without_checks(cell)) if is_lesson else cell.source)


def _source(cell: Cell, is_lesson: bool) -> str:
    """A blank that was left in place keeps whatever value its name already has."""
    return BLANK_LINE.sub(r'\1 = globals().get("\1", ...)', _without_checks(cell)) if is_lesson else cell.source


def _without_checks(cell: Cell) -> str:
    """A check that was merged or pasted above an answer would fail on its names, and stop the cell."""
    return CHECK_LINE.sub("", cell.source) if cell.is_students else cell.source
