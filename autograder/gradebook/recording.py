"""Writing one student's automatic marks. nbgrader's own calls commit cell by cell, which can leave half."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Table, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.gradebook.connection import RESULTS
from autograder.gradebook.structure import find_assignment
from autograder.score.results import CellResult, Result

STUDENTS, SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOKS, GRADES, COMMENTS = api.SubmittedNotebook.__table__, api.Grade.__table__, api.Comment.__table__
Cells = dict[str, CellResult]


class Recorder:
    """The caller commits. Marks and comments given by hand are never changed."""

    def __init__(self, db: Session, assignment: str) -> None:
        self.db, self.assignment = db, assignment
        row = find_assignment(db, assignment)
        self.assignment_id = row.id
        self.notebook_ids = {notebook.name: notebook.id for notebook in row.notebooks}
        self.graded = {n.name: {c.name: c.id for c in n.grade_cells + n.task_cells} for n in row.notebooks}
        self.commented = {n.name: {c.name: c.id for c in n.solution_cells + n.task_cells} for n in row.notebooks}

    def previous(self, student: str) -> Any:
        return self.db.execute(select(RESULTS).filter_by(assignment=self.assignment, student=student)).first()

    def is_current(self, student: str, files: str, rules: str) -> bool:
        record = select(RESULTS.c.files, RESULTS.c.rules, RESULTS.c.problem)
        row = self.db.execute(record.filter_by(assignment=self.assignment, student=student)).first()
        submission = select(SUBMISSIONS.c.id).filter_by(assignment_id=self.assignment_id, student_id=student)
        return row == (files, rules, None) and self.db.scalar(submission) is not None

    def save_problem(self, student: str, problem: str) -> None:
        """No submission is made, since nbgrader would count it as a zero."""
        self._save_record(student, problem=problem)

    def save(self, student: str, result: Result, files: str, rules: str, timestamp: datetime | None) -> Any:
        """Returns the record that this one replaces, if there was one."""
        previous = self.previous(student)
        earlier = previous.result["cells"] if previous and previous.result else {}
        self._find_or_add(STUDENTS, id=student)
        submission = self._find_or_add(SUBMISSIONS, assignment_id=self.assignment_id, student_id=student)
        self.db.execute(update(SUBMISSIONS).filter_by(id=submission), {"timestamp": timestamp})
        for name, cells in result["cells"].items():
            notebook = self._find_or_add(NOTEBOOKS, notebook_id=self.notebook_ids[name], assignment_id=submission)
            self._save_grades(notebook, self.graded[name], cells, earlier.get(name, {}))
            self._save_comments(notebook, self.commented[name], cells)
        self._save_record(student, files=files, rules=rules, problem=None, result=result)
        return previous

    def remove(self, student: str) -> None:
        submission = select(SUBMISSIONS.c.id).filter_by(assignment_id=self.assignment_id, student_id=student)
        notebooks = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id.in_(submission))
        for table in (GRADES, COMMENTS):
            self.db.execute(delete(table).where(table.c.notebook_id.in_(notebooks)))
        self.db.execute(delete(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id.in_(submission)))
        self.db.execute(delete(SUBMISSIONS).filter_by(assignment_id=self.assignment_id, student_id=student))
        self.db.execute(delete(RESULTS).filter_by(assignment=self.assignment, student=student))
        if self.db.scalar(select(SUBMISSIONS.c.id).filter_by(student_id=student)) is None:
            self.db.execute(delete(STUDENTS).filter_by(id=student))

    def rows(self, table: Table, notebook: str, ids: dict[str, str]) -> dict[str, Any]:
        """A submitted notebook's grades or comments, by grade id."""
        # Naming the cells lets the database use its index, which starts with the cell.
        query = select(table).where(table.c.cell_id.in_(list(ids.values())), table.c.notebook_id == notebook)
        by_cell = {row.cell_id: row for row in self.db.execute(query)}
        return {grade_id: by_cell[cell_id] for grade_id, cell_id in ids.items() if cell_id in by_cell}

    def _save_grades(self, notebook: str, ids: dict[str, str], cells: Cells, earlier: Cells) -> None:
        def columns(grade_id: str, old: Any) -> dict[str, Any]:
            cell = cells[grade_id]
            needs_person = cell["score"] is None
            if old and old.manual_score is not None:  # a mark by hand stands, but is queried if the answer is new
                needs_person = old.needs_manual_grade or cell.get("answer") != earlier.get(grade_id, {}).get("answer")
            return {"auto_score": cell["score"], "needs_manual_grade": needs_person}

        self._write(GRADES, notebook, ids, columns)

    def _save_comments(self, notebook: str, ids: dict[str, str], cells: Cells) -> None:
        def columns(grade_id: str, old: Any) -> dict[str, Any]:
            return {"auto_comment": "No response." if cells.get(grade_id, {}).get("blank") else None}

        self._write(COMMENTS, notebook, ids, columns)

    def _write(self, table: Table, notebook: str, ids: dict[str, str], columns: Callable[..., dict[str, Any]]) -> None:
        held = self.rows(table, notebook, ids)
        if new := [columns(n, None) | {"cell_id": ids[n], "notebook_id": notebook} for n in ids if n not in held]:
            self.db.execute(insert(table), new)
        if changed := [columns(name, old) | {"row": old.id} for name, old in held.items()]:
            self.db.execute(update(table).where(table.c.id == bindparam("row")), changed)

    def _find_or_add(self, table: Table, **columns: str) -> str:
        if (found := self.db.scalar(select(table.c.id).filter_by(**columns))) is None:
            found = columns.setdefault("id", api.new_uuid())
            self.db.execute(insert(table), columns)
        return found

    def _save_record(self, student: str, **columns: Any) -> None:
        key = {"assignment": self.assignment, "student": student}
        if not self.db.connection().execute(update(RESULTS).filter_by(**key), columns).rowcount:
            self.db.execute(insert(RESULTS), key | columns)
