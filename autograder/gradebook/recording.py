"""Writing one student's automatic marks. nbgrader's own calls commit cell by cell, which can leave half."""

from collections.abc import Callable
from datetime import datetime
from itertools import takewhile
from typing import Any

from nbgrader import api
from sqlalchemy import Table, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from autograder.gradebook.by_hand import Cells, follow_answers
from autograder.gradebook.decisions import Decisions, Kind, in_words
from autograder.gradebook.structure import find_assignment
from autograder.gradebook.tables import (
    COMMENTS,
    DECISIONS,
    GRADES,
    NOTEBOOKS,
    RESULTS,
    SET_ASIDE,
    STUDENTS,
    SUBMISSIONS,
)
from autograder.score.results import Result


class Recorder:
    """The caller commits. Marks and comments given by hand are never lost."""

    def __init__(self, db: Session, assignment: str) -> None:
        self.db, self.assignment = db, assignment
        row = find_assignment(db, assignment)
        self.assignment_id, self.decisions = row.id, Decisions(db, assignment)
        self.notebook_ids = {notebook.name: notebook.id for notebook in row.notebooks}
        self.graded = {n.name: {c.name: c.id for c in n.grade_cells + n.task_cells} for n in row.notebooks}
        self.commented = {n.name: {c.name: c.id for c in n.solution_cells + n.task_cells} for n in row.notebooks}
        self.points = {n.name: {c.name: c.max_score for c in n.grade_cells + n.task_cells} for n in row.notebooks}

    def previous(self, student: str) -> Any:
        return self.db.execute(select(RESULTS).filter_by(assignment=self.assignment, student=student)).first()

    def submission(self, student: str) -> Any:
        mine = {"assignment_id": self.assignment_id, "student_id": student}
        return self.db.execute(select(SUBMISSIONS).filter_by(**mine)).first()

    def notebooks(self, submission: Any) -> dict[str, str]:
        """The ids of a submission's notebooks, by name."""
        ours = NOTEBOOKS.c.notebook_id.in_(list(self.notebook_ids.values())), NOTEBOOKS.c.assignment_id == submission.id
        held = {row.notebook_id: row.id for row in self.db.execute(select(NOTEBOOKS).where(*ours))}
        return {name: held[notebook] for name, notebook in self.notebook_ids.items() if notebook in held}

    def grades(self, submission: Any) -> dict[tuple[str, str], Any]:
        """By notebook and grade id."""
        return {
            (name, grade_id): row
            for name, notebook in self.notebooks(submission).items()
            for grade_id, row in self.rows(GRADES, notebook, self.graded[name]).items()
        }

    def save_problem(self, student: str, problem: str) -> None:
        """No submission is made, since nbgrader would count it as a zero."""
        self._save_record(student, problem=problem)

    def save(self, student: str, result: Result, files: str, rules: str, timestamp: datetime | None) -> list[str]:
        """Returns what became of marks and comments that were given by hand for other answers."""
        previous = self.previous(student)
        remarks: list[str] = []
        replaced = previous.result["cells"] if previous and previous.result and previous.files != files else {}
        self._find_or_add(STUDENTS, id=student)
        submission = self._find_or_add(SUBMISSIONS, assignment_id=self.assignment_id, student_id=student)
        self.db.execute(update(SUBMISSIONS).filter_by(id=submission), {"timestamp": timestamp})
        for name, cells in result["cells"].items():
            notebook = self._find_or_add(NOTEBOOKS, notebook_id=self.notebook_ids[name], assignment_id=submission)
            if name in replaced:
                whose = {"assignment": self.assignment, "student": student, "notebook": name}
                rows = [
                    self.rows(GRADES, notebook, self.graded[name]),
                    self.rows(COMMENTS, notebook, self.commented[name]),
                ]
                remarks += follow_answers(
                    self.db, whose, rows, replaced[name], cells, self.points[name], self.decisions
                )
            self._save_cells(student, name, notebook, cells)
        self._save_record(student, files=files, rules=rules, problem=None, result=result)
        return remarks

    def refresh(self, student: str) -> None:
        """After a decision, writes what the last grading found once more."""
        for name, notebook in self.notebooks(self.submission(student)).items():
            self._save_cells(student, name, notebook, self.previous(student).result["cells"][name])

    def are_ours(self, grades: dict[tuple[str, str], Any], result: Result | None) -> bool:
        """Whether the automatic marks in nbgrader's tables are the ones that this grader gave."""
        return result is not None and all(
            row.auto_score == self._automatic(name, grade_id, result["cells"].get(name, {}))
            for (name, grade_id), row in grades.items()
        )

    def remove(self, student: str) -> None:
        submission = select(SUBMISSIONS.c.id).filter_by(assignment_id=self.assignment_id, student_id=student)
        notebooks = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id.in_(submission))
        for table in (GRADES, COMMENTS):
            self.db.execute(delete(table).where(table.c.notebook_id.in_(notebooks)))
        self.db.execute(delete(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id.in_(submission)))
        self.db.execute(delete(SUBMISSIONS).filter_by(assignment_id=self.assignment_id, student_id=student))
        for table in (RESULTS, SET_ASIDE, DECISIONS):
            self.db.execute(delete(table).filter_by(assignment=self.assignment, student=student))
        if self.db.scalar(select(SUBMISSIONS.c.id).filter_by(student_id=student)) is None:
            self.db.execute(delete(STUDENTS).filter_by(id=student))

    def rows(self, table: Table, notebook: str, ids: dict[str, str]) -> dict[str, Any]:
        """A submitted notebook's grades or comments, by grade id."""
        # Naming the cells lets the database use its index, which starts with the cell.
        query = select(table).where(table.c.cell_id.in_(list(ids.values())), table.c.notebook_id == notebook)
        by_cell = {row.cell_id: row for row in self.db.execute(query)}
        return {grade_id: by_cell[cell_id] for grade_id, cell_id in ids.items() if cell_id in by_cell}

    def _automatic(self, name: str, grade_id: str, cells: Cells) -> float | None:
        is_waived = self.decisions.find(Kind.WAIVER, "", name, grade_id)
        return self.points[name][grade_id] if is_waived else cells.get(grade_id, {}).get("score")

    def _save_cells(self, student: str, name: str, notebook: str, cells: Cells) -> None:
        """A decision goes into the nearest comment box above its mark, which is where Formgrader can show it."""
        remarks = {grade_id: "No response." for grade_id, cell in cells.items() if cell.get("blank")}

        def grade(grade_id: str, old: Any) -> dict[str, Any]:
            score, by_hand = self._automatic(name, grade_id, cells), old.manual_score if old else None
            if decision := self.decisions.on_mark(student, name, grade_id, by_hand):
                above = list(takewhile(grade_id.__ne__, cells))
                box = next((each for each in [grade_id, *reversed(above)] if each in self.commented[name]), grade_id)
                remarks[box] = in_words(decision)
            needs_a_person = score is None if by_hand is None else old.needs_manual_grade
            return {"auto_score": score, "needs_manual_grade": needs_a_person}

        self._write(GRADES, notebook, self.graded[name], grade)
        if whole := " ".join(map(in_words, self.decisions.on_whole(student))):
            remarks[next((each for each in cells if each in self.commented[name]), "")] = whole
        self._write(COMMENTS, notebook, self.commented[name], lambda cell, old: {"auto_comment": remarks.get(cell)})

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
