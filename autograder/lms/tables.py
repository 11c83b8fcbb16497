"""CSV files as LMSs and spreadsheets save them: reading one, and writing it back with only our cells changed."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import CourseError
from autograder.files import decoded

MAX_TABLE_BYTES = 200 * 2**20
HEADER_WITHIN = 30  # rows
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

csv.field_size_limit(MAX_TABLE_BYTES)


@dataclass
class Row:
    line: int
    cells: list[str]
    text: str  # exactly as it was in the file

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass
class Table:
    name: str
    delimiter: str
    encoding: str
    mark: bytes  # the byte order mark, if the file had one
    above: list[Row]
    header: Row
    below: list[Row]
    headings: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.headings = tidy_headings(self.header.cells)

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.below if any(map(str.strip, row.cells)) and row.cells != self.header.cells]

    def column(self, *names: str) -> int | None:
        return next((self.headings.index(name) for name in names if name in self.headings), None)

    def set(self, row: Row, column: int, value: str) -> None:
        """Rewrites that one field, so quoting and line ends elsewhere stay as they were."""
        body = row.text.rstrip("\r\n")
        fields = re.findall(rf'((?:"(?:[^"]|"")*")?[^{self.delimiter}]*){self.delimiter}', body + self.delimiter)
        fields += [""] * (column + 1 - len(fields))
        fields[column] = f'"{value}"' if self.delimiter in value or fields[column].startswith('"') else value
        row.text = self.delimiter.join(fields) + row.text[len(body) :]

    def to_bytes(self) -> bytes:
        return self.mark + "".join(row.text for row in [*self.above, self.header, *self.below]).encode(self.encoding)


def tidy_headings(cells: list[str]) -> list[str]:
    return [" ".join(unicodedata.normalize("NFKC", cell).replace("_", " ").casefold().split()) for cell in cells]


def read_table(path: Path, header_score: Callable[[list[str]], int], wanted: str) -> Table:
    """The header is the row, under whichever separator, that `header_score` rates highest."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise CourseError(f"{path.name} is larger than {MAX_TABLE_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path.name} is a workbook. Save it as CSV.")
    text, encoding = decoded(data) if data else ("", "utf-8")
    lines = list(io.StringIO(text, newline=""))
    candidates = [
        (header_score(tidy_headings(row.cells)), len(row.cells), -place, delimiter)
        for delimiter in ",;\t"
        for place, row in enumerate(_rows(lines[:HEADER_WITHIN], delimiter))
    ]
    score, _, place, delimiter = max(candidates, default=(0, 0, 0, ""))
    if not score:
        raise CourseError(f"{path.name} has no header row with {wanted}.")
    rows = _rows(lines, delimiter)
    mark = next((m for m in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) if data.startswith(m)), b"")
    table = Table(path.name, delimiter, encoding, mark, rows[:-place], rows[-place], rows[1 - place :])
    for row in table.below:
        if any(map(str.strip, row.cells[len(table.headings) :])):
            raise CourseError(f"{path.name}, line {row.line}, has more fields than the header. Is a quote missing?")
    if rows[-1].text.count('"') % 2 and "\n" in rows[-1].text.strip():
        raise CourseError(f"{path.name}, line {rows[-1].line}, opens a quote that is never closed.")
    return table


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(Row(start + 1, cells, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return rows


def read_mark(text: str) -> float | None:
    """A number with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text).replace(",", ".")
    return float(text) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text) else None


def mark_text(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def new_table(rows: Iterable[Iterable[str | float | None]], encoding: str = "utf-8-sig") -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe. The byte order mark is for Excel."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) else value
        return "" if value is None else mark_text(value)

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode(encoding, errors="replace")
