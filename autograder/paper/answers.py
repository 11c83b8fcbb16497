"""The sheet into which answers are typed from paper, and filing each of its rows as a notebook."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, as_json, write_files
from autograder.basics.spelling import folder_name
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.course.on_paper import ON_PAPER, can_be_typed
from autograder.gradebook.connection import opened
from autograder.gradebook.people import Known, called
from autograder.gradebook.simulated import SIMULATED
from autograder.gradebook.term import everyone
from autograder.lms.collecting import collect
from autograder.lms.outputs import write_beside
from autograder.lms.tables import Row, Table, new_table, read_table
from autograder.rebuild.filling import filled_notebook
from course_lib.checking.sheet import PAPER, variant_number
from course_lib.checking.values import judge_values
from course_lib.checking.verdict import Outcome

Layout = list[list[str]]  # the exercise and the variable of each box


def write_answers_table(course: Course, assignment: str, edition: str, box_count: int, folder: Path) -> Path:
    with opened(course) as db:
        people = [each for each in everyone(course, db)[0] if not each.id.startswith(SIMULATED)]
    headings = ["student", "name", "version", *(f"box {n + 1}" for n in range(box_count)), f"edition {edition}"]
    rows = [[person.id, person.name, *[""] * (len(headings) - 2)] for person in people]
    path = folder / "answers.csv"
    return write_beside(path, new_table([headings, *rows], path))


def is_answers_table(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xls")


def collect_answers(course: Course, assignment: str, path: Path, roster: Path | None) -> Summary:
    """From here on, paper takes the same way as any notebook."""
    table = read_table(path, lambda row: {"student", "version"} <= set(row), "the columns student and version")
    reader = _Reader(Blueprint.load(course.store, assignment), table, _layouts(course, assignment, table))
    with opened(course) as db:
        people = list[Known](everyone(course, db)[0])
    notebooks = reader.notebooks(people)
    if not notebooks:
        return Summary(problems=reader.problems or [f"{path.name} has no row with a version."])
    with tempfile.TemporaryDirectory() as scratch:
        write_files(folder := Path(scratch, "paper"), notebooks)
        summary = collect(course, assignment, folder, roster, None, latest=True)
    summary.lines[0] = summary.lines[0].replace("a plain folder", path.name)
    summary.problems += reader.problems
    return summary


def _layouts(course: Course, assignment: str, table: Table) -> dict[str, Layout]:
    """By version."""
    editions = course.store.read("printed", assignment, {})
    named = [found[1] for heading in table.headings if (found := re.fullmatch(r"edition ?-?(\w+)", heading))]
    if not editions:
        raise CourseError(f"{assignment} has not been printed. Run: treecourse print {assignment} --versions N")
    if len(choices := named or list(editions)) != 1 or choices[0] not in editions:
        raise CourseError(
            f"{table.name} does not name one of {assignment}'s editions. Give it a column that is headed with the "
            f"one at the foot of the papers: {' or '.join(f'edition {each}' for each in editions)}"
        )
    return editions[choices[0]]


class _Reader:
    def __init__(self, blueprint: Blueprint, table: Table, layouts: dict[str, Layout]) -> None:
        self.blueprint, self.table, self.layouts = blueprint, table, layouts
        self.problems: list[str] = []
        numbers = [found[1] if (found := re.fullmatch(r"(?:box)?[ -]?(\d+)", each)) else "" for each in table.headings]
        layout = next(iter(layouts.values()))
        wanted = [str(number + 1) for number in range(len(layout))]
        if fault := next((number for number in wanted if numbers.count(number) != 1), None):
            raise CourseError(f"{table.name} must have exactly one column for box {fault}.")
        self.columns = list(map(numbers.index, wanted))
        asked = {(s["id"], p["name"]) for s in blueprint.sheets.values() if can_be_typed(s) for p in s["parts"]}
        if new := {name for name, _ in asked - set(map(tuple, layout))} & {s.exercise for _, s in blueprint.marked()}:
            raise CourseError(f"{min(new)} was not on these papers. Take it out of the master, and release again.")

    def notebooks(self, people: list[Known]) -> Files:
        rows: dict[str, list[Row]] = defaultdict(list)
        for row in self.table.rows:
            text = row[self.table.column("student")].lstrip("'")
            if not (row[self.table.column("version")] or any(row[column] for column in self.columns)):
                continue  # absent, or not typed yet
            matches = [person.id for person in called(text, people)] if text else []
            if len(matches) > 1 or not text:
                self._problem(row, "student", f"{text!r} could be {' or '.join(matches)}" if text else "it is empty")
            else:
                rows[matches[0] if matches else folder_name(text)].append(row)
        files: Files = {}
        for student, (row, *more) in rows.items():
            version = re.fullmatch(r"(?i)(?:v|version)? ?0*(\d+)(?:[.,]0+)?", row[self.table.column("version")])
            if any(other.cells != row.cells for other in more):
                self._problem(row, "student", f"{student} is also in row {more[0].line}, so neither is filed")
            elif not version or version[1] not in self.layouts:
                self._problem(
                    row, "version", f"{student} needs a version from 1 to {len(self.layouts)}, and is not filed"
                )
            else:
                files |= {f"{student}/{name}": data for name, data in self._notebooks_of(row, version[1]).items()}
        return files

    def _notebooks_of(self, row: Row, version: str) -> Files:
        name = f"{PAPER}{version}"
        columns = {variable: column for (_, variable), column in zip(self.layouts[version], self.columns, strict=True)}

        def answer(slot: Slot) -> str:
            sheet = self.blueprint.sheets.get(slot.exercise)
            if sheet is None or not columns.keys() >= set(slot.names):
                return f"# {ON_PAPER}\n{slot.released}" if slot.kind == "code" else ON_PAPER
            texts = [row[columns[variable]].removeprefix("'")[:1000] for variable in slot.names]
            verdicts = judge_values(sheet, variant_number(sheet, self.blueprint.stamp, name), texts)
            for variable, text, verdict in zip(slot.names, texts, verdicts, strict=True):
                if verdict.outcome is Outcome.UNREADABLE:
                    fault = f"{text[:60]!r} cannot be read. Retype it and collect again, or mark {sheet['id']} by hand"
                    self._problem(row, self.table.header[columns[variable]], fault)
            return "\n".join(f"{variable} = {text!r}" for variable, text in zip(slot.names, texts, strict=True))

        notebooks = self.blueprint.notebooks.items()
        return {f"{notebook}.ipynb": as_json(filled_notebook(slots, name, answer)) for notebook, slots in notebooks}

    def _problem(self, row: Row, column: str, fault: str) -> None:
        self.problems.append(f"{self.table.name}, row {row.line}, column {column}: {fault}.")
