"""Making the student's notebook from a master, with nbgrader's own preprocessors."""

import contextlib
import copy
import logging
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.nbgraderformat.common import BaseMetadataValidator
from traitlets.utils.importstring import import_item

from autograder.basics.errors import CourseError
from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE, Slot
from autograder.course.folder import Course
from autograder.release.leaks import marker_alarms, markers_of, refuse_leaks
from autograder.release.lesson_layout import Layout, grade_id, lay_out
from course_lib.checking.sheet import Sheet

_QUIET = logging.Logger("release", logging.CRITICAL)  # every fault is raised, and reported once


@dataclass
class StudentCopy:
    notebook: NotebookNode
    slots: list[Slot]


class _OncePerShape(BaseMetadataValidator):
    """nbgrader checks its own schema afresh for every cell, and cells differ in little but their names."""

    passed: set[str] = set()

    def validate_cell(self, cell: NotebookNode) -> None:
        marks = cell.metadata.get("nbgrader", {}).items()
        shape = repr([(name, type(value) if name in ("grade_id", "checksum") else value) for name, value in marks])
        if shape not in self.passed or not marks:
            super().validate_cell(cell)
            self.passed.add(shape)


class _Validator(MetadataValidator, _OncePerShape):
    log = _QUIET


def read_master(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        _Validator().validate_nb(notebook)
    except Exception as error:
        raise CourseError(f"{path.name} is not a valid nbgrader notebook: {str(error).splitlines()[0]}") from error
    if notebook.metadata.get("kernelspec", {}).get("language", "python") != "python":
        raise CourseError(f"{path.name} is not a Python notebook")
    return notebook


def student_copy(
    course: Course, assignment: str, path: Path, notebook: NotebookNode, sheets: dict[str, Sheet]
) -> StudentCopy:
    markers = markers_of(course)
    refuse_leaks(course, assignment, marker_alarms(notebook, markers))
    layout = lay_out(notebook, sheets) if sheets else Layout()
    notebook.metadata.pop("widgets", None)  # saved widget state can hold the model answers' output
    resources = {
        "metadata": {"path": str(path.parent)},
        "nbgrader": {"assignment": assignment, "notebook": path.stem, "db_url": course.directory.db_url},
    }
    models: dict[str, str] = {}
    graded: list[NotebookNode] = []
    for preprocessor in GenerateAssignment(coursedir=course.directory, config=course.config).preprocessors:
        preprocessor = import_item(preprocessor) if isinstance(preprocessor, str) else preprocessor
        if issubclass(
            preprocessor, preprocessors.SaveCells
        ):  # the gradebook is written later, once all is known to be well
            graded = copy.deepcopy(notebook.cells)
            continue
        if issubclass(preprocessor, preprocessors.ClearSolutions):
            models = {grade_id(cell): cell.source for cell in notebook.cells if utils.is_solution(cell)}
        try:
            with contextlib.chdir(course.root):
                if preprocessor is preprocessors.CheckCellMetadata:
                    _Validator().validate_nb(notebook)
                else:
                    notebook, resources = preprocessor(config=course.config, log=_QUIET)(notebook, resources)
        except Exception as error:
            raise CourseError(f"nbgrader's {preprocessor.__name__} refused {path.name}: {error}") from error
        if issubclass(preprocessor, preprocessors.ClearSolutions):
            _put_in_blanks(notebook, layout)
    if len(graded) != len(notebook.cells):
        raise CourseError("GenerateAssignment.preprocessors must hold SaveCells, and add or remove no cell after it")

    slots = []
    for released, whole in zip(notebook.cells, graded, strict=True):
        lines = models.get(grade_id(whole), whole.source).split("\n")
        model = "\n".join(line for line in lines if not any(marker in line for marker in markers["solution"]))
        slots.append(_slot(released, whole, model.strip("\n"), layout, sheets))
    return StudentCopy(notebook, slots)


def add_model_answers(copy: StudentCopy) -> None:
    """For someone on their own: each written question's answer and marking scheme, folded away below it."""
    for place, slot in reversed(list(enumerate(copy.slots))):
        if slot.role == "answer" and slot.kind == "markdown":
            label = "When you have written yours: a model answer, and how to mark it"
            cell = nbformat.v4.new_markdown_cell(f"<details><summary>{label}</summary>\n\n{slot.model}\n\n</details>")
            cell.id = f"{slot.grade_id}-model"
            copy.notebook.cells.insert(place + 1, cell)


def _put_in_blanks(notebook: NotebookNode, layout: Layout) -> None:
    for cell in notebook.cells:
        cell.source = layout.blanks.get(grade_id(cell), cell.source)
        if "attachments" in cell:  # a picture may have been part of the model answer
            cell.attachments = {name: data for name, data in cell.attachments.items() if name in cell.source}


def _slot(released: NotebookNode, whole: NotebookNode, model: str, layout: Layout, sheets: dict[str, Sheet]) -> Slot:
    name = grade_id(whole)
    exercise = layout.exercises.get(name, "")
    names = [part["name"] for part in sheets[exercise]["parts"]] if exercise else []
    slot = Slot(
        role="free", kind=whole.cell_type, cell_id=whole.get("id", ""), grade_id=name, released=released.source,
        graded=whole.source, model=model, metadata=whole.metadata, attachments=released.get("attachments", {}),
        exercise=exercise, names=[NAME_VARIABLE] if name == NAME_CELL else names,
    )  # fmt: skip
    if utils.is_solution(whole):
        slot.role = "answer"
    elif utils.is_grade(whole) or exercise:
        slot.role = "test"
    elif utils.is_locked(whole) or utils.is_task(whole):
        slot.role = "locked"
    return slot
