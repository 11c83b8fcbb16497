"""Reading the cells out of a submitted file. Nothing else in it is trusted."""

import json
import re
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from nbgrader.utils import compute_checksum
from traitlets.utils.bunch import Bunch

from autograder.errors import Unusable
from autograder.files import decoded

MAX_NOTEBOOK_BYTES = 50 * 2**20
MAX_CELLS = 2000
MAX_CELL_CHARACTERS = 200_000
UNPACKING_STARTS, UNPACKING_ENDS = "# @title Unpack this notebook's library", "# The library is unpacked."
SIGNATURES = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip or Office file", b"<": "an HTML page", b"\x89PNG": "a picture"}


@dataclass(eq=False)
class Piece:
    """A submitted cell, or part of one."""

    kind: str
    source: str
    cell_id: str = ""
    grade_id: str = ""
    as_released: bool = False  # a locked cell that its checksum shows to be unedited, perhaps from an older release
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Submitted:
    pieces: list[Piece]
    stamp: str  # what the set-up cell printed
    name_shown: str  # whose numbers the questions last showed


def read_notebook(data: bytes) -> Submitted:
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise Unusable(f"is larger than {MAX_NOTEBOOK_BYTES >> 20} MB")
    for signature, what in SIGNATURES.items():
        if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(signature):
            raise Unusable(f"is {what}, not a notebook")
    text = decoded(data)[0].strip() if data else ""
    if not text:
        raise Unusable("is empty")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise Unusable("is cut off or damaged" if text.startswith("{") else "is not a notebook") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unusable("is not a notebook in format 4")
    if len(cells) > MAX_CELLS:
        raise Unusable(f"has more than {MAX_CELLS} cells")
    stamp = re.search(r"Course stamp: `(\w{1,16})`", text)
    names = re.findall(r'\(numbers for `((?:[^`"\\]|\\u[0-9a-fA-F]{4}){1,100})`\)', text)
    pieces = [_piece(cell) for cell in cells if isinstance(cell, dict)]
    name = json.loads(f'"{names[-1]}"', strict=False) if names else ""
    return Submitted(pieces, stamp[1] if stamp else "", name)


def _dict_at(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return holder[key] if isinstance(holder.get(key), dict) else {}


def _piece(cell: dict[str, Any]) -> Piece:
    source = cell.get("source") or ""
    source = "".join(map(str, source)) if isinstance(source, list) else str(source)
    source = source.replace("\r\n", "\n").encode(errors="replace").decode()
    before, _, rest = source.partition(UNPACKING_STARTS)
    source = before + rest.partition(UNPACKING_ENDS)[2].lstrip("\n") if UNPACKING_ENDS in rest else source
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    if len(source) > MAX_CELL_CHARACTERS:
        if kind == "code":
            raise Unusable(f"has a code cell of more than {MAX_CELL_CHARACTERS:,} characters")
        source = source[:MAX_CELL_CHARACTERS]  # such as a picture pasted in as text
    metadata = _dict_at(cell, "metadata")
    marks = _dict_at(metadata, "nbgrader")
    return Piece(
        kind=kind,
        source=source,
        cell_id=str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps the id in the metadata
        grade_id=str(marks.get("grade_id") or ""),
        as_released=_is_unedited_locked_cell(kind, source, marks),
        attachments=_dict_at(cell, "attachments"),
    )


def _is_unedited_locked_cell(kind: str, source: str, marks: dict[str, Any]) -> bool:
    if marks.get("solution") or "checksum" not in marks:
        return False
    try:
        cell = SimpleNamespace(cell_type=kind, source=source, metadata=Bunch(nbgrader=marks))
        return bool(compute_checksum(cell) == marks["checksum"])
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return False
