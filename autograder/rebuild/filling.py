"""Filling in a released notebook, as a student would."""

from collections.abc import Callable
from typing import Any

from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE, Slot

KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def filled_notebook(slots: list[Slot], name: str, answer: Callable[[Slot], str]) -> dict[str, Any]:
    cells = []
    for number, slot in enumerate(slots):
        source = slot.released
        if slot.role == "answer":
            source = f"{NAME_VARIABLE} = {name!r}" if slot.grade_id == NAME_CELL else answer(slot)
        cells.append(notebook_cell(slot.kind, source, slot.cell_id or f"cell-{number}", slot.metadata))
    return {"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}


def notebook_cell(kind: str, source: str, cell_id: str, metadata: dict[str, Any] | None = None) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": cell_id, "metadata": metadata or {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell
