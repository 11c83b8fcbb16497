"""Answers that need a person go out to markers as a sheet for each question."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from more_itertools import chunked
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.files import digest, name_on_disk, write_file
from autograder.basics.spelling import folder_name
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.collected import Collected, new_person
from autograder.course.folder import Course
from autograder.course.on_paper import ON_PAPER
from autograder.gradebook.by_hand import answer_behind
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, standings
from autograder.lms.outputs import write_beside
from autograder.lms.tables import new_table
from autograder.pages.markers import Allotter, progress_of_markers
from autograder.pages.pictures import pictures_in
from autograder.pages.rendering import page

HEADINGS = ["student", "answer", "mark", "out of", "comment", "marking scheme", "reference", "pictures", "note"]
MAX_CELL = 32_000  # what a spreadsheet's cell can hold
ELSEWHERE = "(See the notebook in Formgrader.)"
MAX_TOGETHER = 1000  # whose references fit into one cell


@dataclass
class _ToMark:
    student: str
    answer: str
    reference: str
    note: str
    pictures: dict[str, str]  # the path of each attachment, from the sheet's folder
    grades: list[str]  # its rows in the gradebook
    section: str


def send_out(course: Course, assignment: str, markers: Sequence[str] = (), anonymous: bool = False) -> Summary:
    """With `markers`, each gets sheets of their own, in which identical answers share a row."""
    blueprint, folder = Blueprint.load(course.store, assignment), course.root / "marking" / assignment
    summary = Summary()
    with opened(course) as db:
        allotter = Allotter(db, assignment, markers) if markers else None
        waiting = _waiting(course, db, blueprint, folder)
        if allotter:
            allotter.check_sections({row.section for _, _, rows in waiting for row in rows})
        for notebook, slot, rows in waiting:
            label = blueprint.label(notebook, slot)
            if not rows and slot.by_hand:
                summary.lines.append(f"{label} has nothing left to mark.")
            for marker, theirs in (_shared_out(rows, allotter) if allotter else {"": rows} if rows else {}).items():
                if anonymous:
                    theirs = sorted((replace(row, student="") for row in theirs), key=lambda row: row.reference)
                path = folder / name_on_disk(f"{label}{'-for-' * bool(marker)}{marker and folder_name(marker)}.csv")
                path = _write_table(blueprint, notebook, slot, theirs, path)
                summary.lines.append(f"{len(theirs)} answers to mark: {path} (to read them: {path.stem}.html)")
        if not summary.lines:
            raise CourseError(f"{assignment} has nothing to mark by hand.")
        summary.lines += progress_of_markers(db, assignment)
    return summary


def _waiting(course: Course, db: Session, blueprint: Blueprint, folder: Path) -> list[tuple[str, Slot, list[_ToMark]]]:
    waiting: list[tuple[str, Slot, list[_ToMark]]] = [(notebook, slot, []) for notebook, slot in blueprint.marked()]
    people = Collected.load(course, blueprint.assignment).students
    for standing in standings(course, db, blueprint):
        student, section = standing.student, people.get(standing.student, new_person()).get("section", "")
        for notebook, slot, rows in waiting if standing.has_total else []:
            if (mark := standing.marks[notebook, slot.grade_id]).score is None:
                answer, reference = _answer(standing, notebook, slot), reference_of(standing, notebook, slot)
                pictures = dict(_save_pictures(course, blueprint.assignment, student, notebook, answer, folder))
                note = _note(standing, notebook, slot)
                rows.append(_ToMark(student, answer, reference, note, pictures, [mark.row], section))
    return waiting


def _shared_out(rows: list[_ToMark], allotter: Allotter) -> dict[str, list[_ToMark]]:
    """An answer with a note, or that is elsewhere, may differ from one that reads the same."""
    same = defaultdict(list)
    for row in rows:
        is_its_own = row.note or row.answer in (ELSEWHERE, ON_PAPER)
        same[row.reference if is_its_own else " ".join(row.answer.split()), allotter.choices(row.section)].append(row)
    shares = defaultdict(list)
    for (_, choices), alike in same.items():
        for group in chunked(alike, MAX_TOGETHER):
            grades = [grade for row in group for grade in row.grades]
            students, references = ", ".join(row.student for row in group), " ".join(row.reference for row in group)
            note = f"{len(group)} students gave this answer." if len(group) > 1 else group[0].note
            together = replace(group[0], student=students[:MAX_CELL], reference=references, note=note, grades=grades)
            shares[allotter.allot(grades, choices)].append(together)
    return shares


def _save_pictures(
    course: Course, assignment: str, student: str, notebook: str, answer: str, folder: Path
) -> Iterator[tuple[str, str]]:
    for name, bundle in pictures_in(answer, course, assignment, student, notebook).items():
        for data in bundle.values():
            path = f"pictures/{Path(name).name}"
            write_file(folder / path, base64.b64decode(data))
            yield name, path


def _note(standing: Standing, notebook: str, slot: Slot) -> str:
    if (earlier := standing.marks[notebook, slot.grade_id].by_hand) is not None:
        return f"For review: it was given {earlier:g} before the question's points or the answer changed."
    doubt = standing.result["cells"][notebook][slot.grade_id].get("doubt") if standing.result else None
    return f"Not marked automatically: {doubt}." if doubt else ""


def _write_table(blueprint: Blueprint, notebook: str, slot: Slot, rows: list[_ToMark], path: Path) -> Path:
    """A spreadsheet shows neither pictures nor formulas, so a page goes beside it."""
    question, model = blueprint.question_of(notebook, slot), slot.model
    if slot.exercise:
        question, model = (blueprint.sheets[slot.exercise]["variants"][0][key] for key in ("question", "solution"))
    schemes = [f"{question}\n\n{model}", *[""] * (len(rows) - 1)]
    cells = [
        [
            r.student,
            r.answer[:MAX_CELL],
            None,
            slot.points,
            None,
            scheme,
            r.reference,
            " ".join(r.pictures.values()),
            r.note,
        ]
        for r, scheme in zip(rows, schemes, strict=True)
    ]
    path = write_beside(path, new_table([HEADINGS, *cells], path))
    about = {"title": blueprint.title(notebook, slot), "points": slot.points, "question": question, "model": model}
    write_file(
        path.with_suffix(".html"),
        page("marking.html", **about, table=path.name, rows=rows, is_code=slot.kind == "code"),
    )
    return path


def _answer(standing: Standing, notebook: str, slot: Slot) -> str:
    cells = standing.result["cells"][notebook] if standing.result else {}
    cell = cells.get(slot.grade_id, {})
    text = answer_behind(cells, slot.grade_id)["text"] if slot.role == "test" else cell.get("answer")
    return text if text and not cell.get("blank") else ELSEWHERE


def reference_of(standing: Standing, notebook: str, slot: Slot) -> str:
    """Ties a row to one student's very words, whatever a spreadsheet does to the other columns."""
    row = standing.marks[notebook, slot.grade_id].row
    return "ref-" + digest({}, row, _answer(standing, notebook, slot))[:12]
