"""Which of a lesson's worked examples nothing else rests on. They are most of its running time, and earn no mark."""

import functools
import re

from autograder.rebuild.assembling import Cell
from autograder.rebuild.names import as_python, names_in
from autograder.rebuild.ordering import Turn
from course_lib.exercises import EXAMPLE_CELLS

USES_UNSEEN = re.compile(r"\b(globals|locals|vars|dir|eval|exec|get_ipython|__main__|In|Out)\b|import \*")
MAY_CHANGE = re.compile(r"(?<![\w.])(\w+)(?=\.\w+\(|(?:\[.*\]|\.\w+) *[-+*/]?=[^=])|\b(\w*(?:rng|random)\w*)\b")


def idle_examples(turns: list[Turn]) -> set[Cell]:
    """Wherever a name is used, every example that sets or may change it runs, and so do those that that one needs."""
    examples = {turn.cell: turn.source for turn in turns if _is_example(turn)}
    others = [turn for turn in turns if turn.cell not in examples]
    if any(turn.cell.is_students and USES_UNSEEN.search(as_python(turn.source)) for turn in others):
        return set()
    needed = {name for turn in others for name in names_in(turn.source).uses}
    needed.update(name for turn in others if turn.cell.slot for name in turn.cell.slot.names)
    modules = {name for turn in turns for name in names_in(turn.source).imports} | {"lesson"}
    while found := [cell for cell, source in examples.items() if _touches(source, needed, modules)]:
        needed.update(name for cell in found for name in names_in(examples.pop(cell)).uses)
    return set(examples)


def _is_example(turn: Turn) -> bool:
    slot = turn.cell.slot
    return bool(
        slot and slot.cell_id.startswith(EXAMPLE_CELLS) and turn.source == slot.released and _is_plain(slot.released)
    )


@functools.cache
def _is_plain(source: str) -> bool:
    """It leaves nothing behind but its names: no check, no file and no seed."""
    return not re.search(r"lesson\.|open\(|save|to_csv|seed\(|import \*|get_ipython", as_python(source))


def _touches(source: str, needed: set[str], modules: set[str]) -> bool:
    return not (needed.isdisjoint(names_in(source).binds) and needed.isdisjoint(_changed_by(source) - modules))


@functools.cache
def _changed_by(source: str) -> frozenset[str]:
    return frozenset("".join(names) for names in MAY_CHANGE.findall(source))
