"""The notebook that Formgrader shows. Whatever a student wrote or printed stays text in it."""

import re
from collections.abc import Iterable
from typing import Any

from autograder.basics.files import as_json
from autograder.rebuild.assembling import Cell, Rebuilt
from autograder.rebuild.filling import KERNEL
from autograder.rebuild.pictures import BASE64, ENDINGS
from autograder.run.protocol import Reply
from autograder.score.results import CellResult


def defused(text: str, pictures: Iterable[str] = ()) -> str:
    """Formgrader passes HTML and links through. A zero-width space stops each, and changes nothing to the eye."""
    pasted = "".join(rf"(?!\(attachment:{re.escape(name)}\))" for name in pictures)
    return re.sub(rf"<(?=[A-Za-z/!?])|\](?=[(:]){pasted}|\\(?=href|require|unicode)", "\\g<0>\u200b", text)


def autograded_notebook(rebuilt: Rebuilt, replies: dict[Cell, Reply], results: dict[str, CellResult]) -> bytes:
    cells = []
    for cell in rebuilt.cells:
        result = results.get(cell.slot.grade_id, {}) if cell.slot else {}
        cells.append(_cell(cell, replies.get(cell, {}), result))
        if cell.slot and cell.slot.by_hand and cell.slot.role == "answer" and cell.kind != "code":
            guide = f"**For the marker**\n\n{cell.slot.model}".replace("\n", "\n> ")
            cells.append({"cell_type": "markdown", "metadata": {}, "source": f"> {guide}"})
    for number, each in enumerate(cells):
        each["id"] = f"cell-{number}"
    return as_json({"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5})


def _cell(cell: Cell, reply: Reply, result: CellResult) -> dict[str, Any]:
    metadata = cell.slot.metadata if cell.slot else {}
    if cell.kind != "code":
        as_released = cell.slot is not None and cell.source == cell.slot.graded
        source = cell.source if as_released else defused(cell.source, _pictures(cell))
        return {"cell_type": "markdown", "metadata": metadata, "source": source, "attachments": _pictures(cell)}

    lines = [f"{p['name']}: {p['outcome']}. {p['message']}\n".replace("**", "") for p in result.get("parts", [])]
    lines += [f"For a person to mark: {result['doubt']}\n"] if "doubt" in result else []
    lines += [f"Shown right, but graded lower: {result['lower']}\n"] if "lower" in result else []
    outputs: list[dict[str, Any]] = []
    if text := "".join(lines) or str(reply.get("text", "")):
        outputs.append({"output_type": "stream", "name": "stdout", "text": text})
    pictures = reply.get("pictures")
    for picture in pictures if isinstance(pictures, list) else []:
        if isinstance(picture, str) and BASE64.fullmatch(picture):
            outputs.append({"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}})
    if "raised" in reply:
        name, message = str(reply["raised"]), str(reply.get("message", ""))
        outputs.append({"output_type": "error", "ename": name, "evalue": message, "traceback": [f"{name}: {message}"]})
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": cell.source,
        "outputs": outputs,
        "execution_count": None,
    }


def _pictures(cell: Cell) -> dict[str, Any]:
    return {
        name: {kind: bundle[kind]}
        for name, bundle in cell.attachments.items()
        for kind in ENDINGS
        if isinstance(bundle, dict) and isinstance(bundle.get(kind), str) and BASE64.fullmatch(bundle[kind])
    }
