"""Reading the cells out of a submitted file."""

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from nbgrader.utils import compute_checksum
from traitlets.utils.bunch import Bunch

from autograder.basics.errors import Unusable
from autograder.basics.files import decoded, from_json
from autograder.rebuild.outputs import Shown, dict_at, joined, shown_by
from autograder.rebuild.pictures import with_pictures_attached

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
    shown: Shown = field(default_factory=Shown)


def read_notebook(data: bytes) -> list[Piece]:
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise Unusable(f"is larger than {MAX_NOTEBOOK_BYTES >> 20} MB")
    for signature, what in SIGNATURES.items():
        if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(signature):
            raise Unusable(f"is {what}, not a notebook")
    text = decoded(data)[0].strip()
    if not text:
        raise Unusable("is empty")
    try:
        notebook = from_json(text)
    except (ValueError, RecursionError):
        raise Unusable("is cut off or damaged" if text.startswith("{") else "is not a notebook") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unusable("is not a notebook in format 4")
    if len(cells) > MAX_CELLS:
        raise Unusable(f"has more than {MAX_CELLS} cells")
    return [_piece(cell) for cell in cells if isinstance(cell, dict)]


def _piece(cell: dict[str, Any]) -> Piece:
    source = joined(cell.get("source")).replace("\r\n", "\n")
    before, _, rest = source.partition(UNPACKING_STARTS)
    source = before + rest.partition(UNPACKING_ENDS)[2].lstrip("\n") if UNPACKING_ENDS in rest else source
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    attachments = dict_at(cell, "attachments")
    if len(source) > MAX_CELL_CHARACTERS:
        if kind == "code":
            raise Unusable(f"has a code cell of more than {MAX_CELL_CHARACTERS:,} characters")
        source, attachments = with_pictures_attached(source, attachments, {})  # they may be most of its text
    metadata = dict_at(cell, "metadata")
    marks = dict_at(metadata, "nbgrader")
    return Piece(
        kind=kind,
        source=source[:MAX_CELL_CHARACTERS],
        cell_id=str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps the id in the metadata
        grade_id=str(marks.get("grade_id") or ""),
        as_released=_is_unedited_locked_cell(kind, source, marks),
        attachments=attachments,
        shown=shown_by(cell, source),
    )


def _is_unedited_locked_cell(kind: str, source: str, marks: dict[str, Any]) -> bool:
    if marks.get("solution") or "checksum" not in marks:
        return False
    try:
        cell = SimpleNamespace(cell_type=kind, source=source, metadata=Bunch(nbgrader=marks))
        return bool(compute_checksum(cell) == marks["checksum"])
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return False
