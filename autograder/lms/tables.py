"""Sheets as LMSs and spreadsheets save them: reading one, and writing it back with only our cells changed."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import decoded
from autograder.lms import workbooks

MAX_TABLE_BYTES = 200 * 2**20
HEADER_WITHIN = 30  # rows
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

HeaderScore = Callable[[list[str]], int]

csv.field_size_limit(MAX_TABLE_BYTES)


@dataclass
class Row:
    line: int
    cells: list[str]
    text: str = ""  # exactly as it was in a CSV file

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass
class Table:
    name: str
    above: list[Row]
    header: Row
    below: list[Row]
    headings: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.headings = tidy_headings(self.header.cells)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.below if any(map(str.strip, row.cells)) and row.cells != self.header.cells]

    def column(self, *names: str) -> int | None:
        return next((self.headings.index(name) for name in names if name in self.headings), None)

    @property
    def uses_decimal_comma(self) -> bool:
        return False

    def set_mark(self, row: Row, column: int, mark: float) -> None:
        self.set_cell(row, column, mark_text(mark).replace(".", "," if self.uses_decimal_comma else "."))

    def set_cell(self, row: Row, column: int, text: str) -> None:
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = text

    def saved_as(self, path: Path) -> bytes:
        """In the format that the name asks for. In its own format, nothing but the marks has changed."""
        cells = [row.cells for row in [*self.above, self.header, *self.below]]
        return workbooks.new_workbook(cells) if workbooks.is_named_as_one(path) else _as_csv(cells, "utf-8-sig")


@dataclass
class Worksheet(Table):
    data: bytes
    title: str
    marks: dict[tuple[int, int], float | str] = field(default_factory=dict)

    def set_cell(self, row: Row, column: int, text: str) -> None:
        super().set_cell(row, column, text)
        self.marks[row.line, column + 1] = text if text.isalpha() else float(text)

    def saved_as(self, path: Path) -> bytes:
        if workbooks.is_named_as_one(path):
            return workbooks.with_numbers(self.data, self.title, self.marks)
        return super().saved_as(path)


@dataclass
class CsvTable(Table):
    delimiter: str
    encoding: str
    byte_order_mark: bytes

    @cached_property
    def uses_decimal_comma(self) -> bool:
        """As the sheet's own numbers do; if it has none, as its separator suggests."""
        numbers = (re.fullmatch(r"\s*\d+([.,])\d{1,2}\s*", cell) for row in self.rows for cell in row.cells)
        signs = [number[1] for number in numbers if number]
        return signs.count(",") > signs.count(".") if signs else self.delimiter == ";"

    def set_cell(self, row: Row, column: int, text: str) -> None:
        """Rewrites that one field, so quoting and line ends elsewhere stay as they were."""
        super().set_cell(row, column, text)
        body = row.text.rstrip("\r\n")
        fields = re.findall(rf'((?:"(?:[^"]|"")*")?[^{self.delimiter}]*){self.delimiter}', body + self.delimiter)
        fields += [""] * (column + 1 - len(fields))
        fields[column] = f'"{text}"' if self.delimiter in text or fields[column].startswith('"') else text
        row.text = self.delimiter.join(fields) + row.text[len(body) :]

    def saved_as(self, path: Path) -> bytes:
        if workbooks.is_named_as_one(path):
            return super().saved_as(path)
        text = "".join(row.text for row in [*self.above, self.header, *self.below])
        return self.byte_order_mark + text.encode(self.encoding)


def tidy_headings(cells: list[str]) -> list[str]:
    return [" ".join(unicodedata.normalize("NFKC", cell).replace("_", " ").casefold().split()) for cell in cells]


def read_table(path: Path, header_score: HeaderScore, wanted: str) -> Table:
    """The header is the row that `header_score` rates highest."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise CourseError(f"{path.name} is larger than {MAX_TABLE_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CourseError(f"{path.name} is an old or a protected workbook. Save it as .xlsx or as CSV.")
    if table := (_read_workbook if data.startswith(b"PK\x03\x04") else _read_csv)(path, data, header_score):
        return table
    raise CourseError(f"{path.name} has no header row with {wanted}.")


def _read_workbook(path: Path, data: bytes, header_score: HeaderScore) -> Table | None:
    tables = []
    for title, lines in workbooks.worksheets(path.name, data).items():
        rows = [Row(number, cells) for number, cells in enumerate(lines, start=1)]
        scores = [header_score(tidy_headings(row.cells)) for row in rows[:HEADER_WITHIN]]
        if any(scores):
            place = scores.index(max(scores))
            tables.append(Worksheet(path.name, rows[:place], rows[place], rows[place + 1 :], data, title))
    if len(tables) > 1:
        raise CourseError(
            f"{path.name} has several worksheets that fit: {', '.join(t.title for t in tables)}. Keep one."
        )
    return tables[0] if tables else None


def _read_csv(path: Path, data: bytes, header_score: HeaderScore) -> Table | None:
    text, encoding = decoded(data)
    lines = list(io.StringIO(text, newline=""))
    candidates = [
        (header_score(tidy_headings(row.cells)), len(row.cells), -place, delimiter)
        for delimiter in ",;\t"
        for place, row in enumerate(_rows(lines[:HEADER_WITHIN], delimiter))
    ]
    score, _, place, delimiter = max(candidates, default=(0, 0, 0, ""))
    if not score:
        return None
    rows = _rows(lines, delimiter)
    mark = next((m for m in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) if data.startswith(m)), b"")
    table = CsvTable(path.name, rows[:-place], rows[-place], rows[1 - place :], delimiter, encoding, mark)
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


def new_table(rows: Iterable[Iterable[str | float | None]], path: Path, encoding: str = "utf-8-sig") -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe. The byte order mark is for Excel."""
    if workbooks.is_named_as_one(path):
        return workbooks.new_workbook(rows)

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) else value
        return "" if value is None else mark_text(value)

    return _as_csv((list(map(cell, row)) for row in rows), encoding)


def _as_csv(rows: Iterable[Sequence[str]], encoding: str) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding)
