"""Making the gradebook's cells match a release, even when it already holds marks. nbgrader refuses to."""

import json
from collections.abc import Iterator
from typing import Any

from nbgrader import api
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.gradebook.backups import back_up, newest_backup
from autograder.gradebook.connection import course_id
from autograder.gradebook.tables import GRADES
from autograder.rebuild.filling import KERNEL

Cells = dict[tuple[type, str], dict[str, Any]]  # (table, grade id) -> columns


def find_assignment(db: Session, name: str) -> Any:
    assignment = db.scalar(select(api.Assignment).filter_by(name=name))
    if assignment is None and db.info["course"].store.has("blueprints", name):
        raise CourseError(f"{_lost(db.info['course'], name)} Or start its marks afresh: treecourse release {name}")
    if assignment is None:
        raise CourseError(f"{name} is not in the gradebook. Run: treecourse release {name}")
    return assignment


def _lost(course: Course, name: str) -> str:
    return f"{name} was released, but is not in the gradebook, which has been lost or replaced. {newest_backup(course)}"


def update_structure(course: Course, db: Session, blueprint: Blueprint) -> list[str]:
    """Returns notices for the instructor. The marks and comments of cells that remain are kept."""
    assignment = db.scalar(select(api.Assignment).filter_by(name=blueprint.assignment))
    was_lost = assignment is None and course.store.has("blueprints", blueprint.assignment)
    notices = [_lost(course, blueprint.assignment)] if was_lost else []
    assignment = assignment or api.Assignment(blueprint.assignment, course_id=course_id(course))
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    wanted = {name: _wanted_cells(slots) for name, slots in blueprint.notebooks.items()}
    if assignment.submissions:
        if notebooks.keys() != wanted.keys():
            raise CourseError(
                f"{blueprint.assignment} has marks, so its notebooks cannot be added, renamed or removed."
            )
        if any(_outline(wanted[name]) != _outline(_held_columns(notebook)) for name, notebook in notebooks.items()):
            notices.append(f"Cells or points changed. The gradebook was first backed up to {back_up(course)}")

    db.add(assignment)
    for name in notebooks.keys() - wanted.keys():
        _update_cells(db, notebooks[name], {})
        db.delete(notebooks[name])
    for name, cells in wanted.items():
        kernel = json.dumps(KERNEL["kernelspec"])
        notebook = notebooks.get(name) or api.Notebook(name=name, assignment=assignment, kernelspec=kernel)
        db.add(notebook)
        notices += _send_back_for_review(db, notebook, cells)
        _update_cells(db, notebook, cells)
    return notices


def _wanted_cells(slots: list[Slot]) -> Cells:
    cells: Cells = {}
    for slot in slots:
        if slot.role == "free":
            continue
        marks = slot.metadata["nbgrader"]
        if slot.points is not None:
            table = api.TaskCell if marks.get("task") else api.GradeCell
            cells[table, slot.grade_id] = {"max_score": slot.points, "cell_type": slot.kind}
        if slot.role == "answer":
            cells[api.SolutionCell, slot.grade_id] = {}
        cells[api.SourceCell, slot.grade_id] = {
            "cell_type": slot.kind, "locked": slot.role != "answer", "source": slot.graded,
            "checksum": marks.get("checksum"),
        }  # fmt: skip
    return cells


def _held(notebook: Any) -> dict[tuple[type, str], Any]:
    cells = [*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells, *notebook.source_cells]
    return {(type(cell), cell.name): cell for cell in cells}


def _held_columns(notebook: Any) -> Cells:
    return {key: {"max_score": getattr(cell, "max_score", None)} for key, cell in _held(notebook).items()}


def _outline(cells: Cells) -> dict[tuple[type, str], Any]:
    return {key: columns.get("max_score") for key, columns in cells.items()}


def _send_back_for_review(db: Session, notebook: Any, wanted: Cells) -> Iterator[str]:
    """A mark by hand was given out of the old points."""
    for key, cell in _held(notebook).items():
        old, new = getattr(cell, "max_score", None), wanted.get(key, {}).get("max_score")
        if new is not None and old != new:
            by_hand = update(GRADES).where(GRADES.c.cell_id == cell.id, GRADES.c.manual_score.is_not(None))
            if count := db.connection().execute(by_hand.values(needs_manual_grade=True)).rowcount:
                yield f"{cell.name} went from {old:g} to {new:g} points, so {count} marks by hand are back for review."


def _update_cells(db: Session, notebook: Any, wanted: Cells) -> None:
    held = _held(notebook)
    for key in held.keys() - wanted.keys():
        for table in (api.Grade, api.Comment):
            db.execute(delete(table).filter_by(cell_id=held[key].id))
        db.delete(held[key])
    for (table, name), columns in wanted.items():
        if cell := held.get((table, name)):
            for column, value in columns.items():
                setattr(cell, column, value)
            continue
        cell = table(id=api.new_uuid(), name=name, notebook=notebook, **columns)
        db.add(cell)
        for submitted in notebook.submissions:
            if table in (api.GradeCell, api.TaskCell):
                db.add(api.Grade(cell_id=cell.id, notebook_id=submitted.id))
            if table in (api.SolutionCell, api.TaskCell):
                db.add(api.Comment(cell_id=cell.id, notebook_id=submitted.id))
