"""The orders in which a notebook can be run: from the top, as the student left it, and with its order repaired."""

import builtins
import re
from dataclasses import dataclass, replace

from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE
from autograder.rebuild.assembling import Cell, Rebuilt
from autograder.rebuild.names import Names, names_in
from autograder.rebuild.unmerging import squeezed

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


def from_the_top(cells: list[Cell]) -> list[Turn]:
    return [Turn(cell, cell.source) for cell in cells if cell.kind == "code" and cell.runs and not _is_skipped(cell)]


def was_rearranged(rebuilt: Rebuilt) -> bool:
    """Whether rebuilding changed the code that runs, or its order."""
    ours = [c.slot.released if c.slot and not c.is_students else c.source for c in _running(rebuilt)]
    theirs = [cell.source for cell in rebuilt.as_submitted]
    return ours != theirs and list(filter(None, map(squeezed, ours))) != list(filter(None, map(squeezed, theirs)))


def repaired_order(rebuilt: Rebuilt, is_lesson: bool) -> tuple[list[Turn], list[str]]:
    """Students run cells in any order. A cell that needs a later one gets that one run first, too."""
    cells = _running(rebuilt)
    given = {name for cell in cells if cell.is_students for name in _names(cell, is_lesson).binds}
    if is_lesson:  # a blank must not overwrite an answer given in another cell
        cells = [cell for cell in cells if not (cell.blank and cell.slot and given.intersection(cell.slot.names))]
    names = {cell: _names(cell, is_lesson) for cell in cells}
    # In an ordinary assignment, answers often reuse names, so only the student's own cells may run early.
    later = [cell for cell in cells if cell.slot is None or (is_lesson and cell.slot.role != "test")]
    bound = set(ALWAYS_THERE)
    turns: list[Turn] = []
    repairs: list[str] = []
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
                repairs.append(f"the cell that defines {name} came too late, and was also run earlier")
        bound.update(names[cell].binds)
        turns.append(Turn(cell, _forgiving(cell, given) if is_lesson else cell.source))

    # Whatever was moved above them, the set-up and the name come first: every question's numbers depend on both.
    if is_lesson and (set_up := next((cell for cell in cells if not cell.is_students), None)):
        cells.insert(0, cells.pop(cells.index(set_up)))
        naming = [Turn(cell, line) for cell in cells if cell.is_students for line in NAME_LINE.findall(cell.source)]
        turns += [turn for turn in naming[:1] if not (turn.cell is cells[1] and _is_name_cell(turn.cell))]

    for cell in cells:
        if cell in later:
            later.remove(cell)
        take_turn(cell, 0)
        sure_of_names = sure_of_names and not BINDS_UNSEEN.search(cell.source)
    return turns, repairs


def _running(rebuilt: Rebuilt) -> list[Cell]:
    return [turn.cell for turn in from_the_top(rebuilt.cells)]


def _is_skipped(cell: Cell) -> bool:
    return bool(cell.slot and cell.slot.role != "test" and "skip-execution" in cell.slot.metadata.get("tags", []))


def _is_name_cell(cell: Cell) -> bool:
    return cell.slot is not None and cell.slot.grade_id == NAME_CELL


def _names(cell: Cell, is_lesson: bool) -> Names:
    if not (is_lesson and cell.is_students):
        return names_in(cell.source)
    names = names_in(BLANK_LINE.sub("", CHECK_LINE.sub("", cell.source)))
    return replace(names, binds=names.binds - set(cell.slot.names)) if cell.blank and cell.slot else names


def _forgiving(cell: Cell, given: set[str]) -> str:
    """A blank that was left in place keeps its name's value, and a check above its answer does not stop the cell."""
    if not cell.is_students:
        return cell.source
    source = CHECK_LINE.sub("try: \\g<0>\nexcept NameError: pass", cell.source)
    return BLANK_LINE.sub(lambda m: f'{m[1]} = globals().get("{m[1]}", ...)' if m[1] in given else m[0], source)
