"""Excel's .xlsx workbooks. openpyxl is imported only when there is one."""

import io
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autograder.basics.errors import CourseError

MAX_UNPACKED_BYTES = 200 * 2**20
MAX_CELLS = 5_000_000


def is_named_as_one(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def worksheets(name: str, data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible worksheet, as text, with formulas as their saved results."""
    found: dict[str, list[list[str]]] = {}
    room = MAX_CELLS
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise CourseError(f"{name} would unpack to more than {MAX_UNPACKED_BYTES >> 20} MB.")
        for worksheet in _load(data, read_only=True, data_only=True).worksheets:
            worksheet.reset_dimensions()  # some programs state them wrongly
            for row in worksheet.values if worksheet.sheet_state == "visible" else []:
                if (room := room - len(row) - 1) < 0:
                    raise CourseError(f"{name} has more than {MAX_CELLS:,} cells.")
                found.setdefault(worksheet.title, []).append(list(map(_text, row)))
    except CourseError:
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, the XML or openpyxl
        raise CourseError(f"{name} cannot be read as a workbook ({error}). Save it as .xlsx or as CSV.") from error
    return found


def with_numbers(data: bytes, title: str, numbers: dict[tuple[int, int], float | str]) -> bytes:
    """`numbers` is by row and column, from 1."""
    book = _load(data)
    for (row, column), number in numbers.items():
        book[title].cell(row, column, number)
    return _saved(book)


def new_workbook(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    for row, values in enumerate(rows, start=1):
        for column, value in enumerate(values, start=1):
            if isinstance(value, str) and value:
                book.active.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", value)).data_type = "s"  # never a formula
            elif value != "":
                book.active.cell(row, column, value)
    return _saved(book)


def _load(data: bytes, **options: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
        return load_workbook(io.BytesIO(data), **options)


def _saved(book: Any) -> bytes:
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _text(value: Any) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
