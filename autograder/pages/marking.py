"""Answers that need a person go out to markers as a sheet for each question, and come back with marks and comments."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import update
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.files import digest, write_file
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.gradebook.backups import back_up_today
from autograder.gradebook.by_hand import answer_behind
from autograder.gradebook.connection import opened
from autograder.gradebook.lateness import record_penalties
from autograder.gradebook.marks import Standing, standings
from autograder.gradebook.tables import COMMENTS, GRADES
from autograder.lms.outputs import write_beside
from autograder.lms.tables import FORMULA_STARTS, Table, new_table, read_mark, read_table
from autograder.pages.pictures import pictures_in
from autograder.pages.rendering import page

HEADINGS = ["student", "answer", "mark", "out of", "comment", "marking scheme", "reference", "pictures", "note"]
MAX_CELL = 32_000  # what a spreadsheet's cell can hold


@dataclass
class _ToMark:
    student: str
    answer: str
    reference: str
    note: str
    pictures: dict[str, str]  # the path of each attachment, from the sheet's folder


def send_out(course: Course, assignment: str) -> Summary:
    blueprint, folder = Blueprint.load(course.store, assignment), course.root / "marking" / assignment
    waiting: list[tuple[str, Slot, list[_ToMark]]] = [(notebook, slot, []) for notebook, slot in blueprint.marked()]
    summary = Summary()
    with opened(course) as db:
        for standing in standings(course, db, blueprint):
            for notebook, slot, rows in waiting if standing.marks else []:
                if standing.marks[notebook, slot.grade_id].score is None:
                    answer, reference = _answer(standing, notebook, slot), _reference(standing, notebook, slot)
                    pictures = dict(_save_pictures(course, assignment, standing.student, notebook, answer, folder))
                    rows.append(_ToMark(standing.student, answer, reference, _note(standing, notebook, slot), pictures))
        for notebook, slot, rows in waiting:
            if rows:
                path = _write_table(blueprint, notebook, slot, rows, folder)
                summary.lines.append(f"{len(rows)} answers to mark: {path} (to read them: {path.stem}.html)")
            elif slot.by_hand:
                summary.lines.append(f"{blueprint.label(notebook, slot)} has nothing left to mark.")
    if not summary.lines:
        raise CourseError(f"{assignment} has nothing to mark by hand.")
    return summary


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


def _write_table(blueprint: Blueprint, notebook: str, slot: Slot, rows: list[_ToMark], folder: Path) -> Path:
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
    label = blueprint.label(notebook, slot)
    path = folder / f"{label}.csv"
    path = write_beside(path, new_table([HEADINGS, *cells], path))
    about = {"title": blueprint.title(notebook, slot), "points": slot.points, "question": question, "model": model}
    write_file(
        path.with_suffix(".html"),
        page("marking.html", **about, table=path.name, rows=rows, is_code=slot.kind == "code"),
    )
    return path


def take_back(course: Course, assignment: str, paths: list[Path], overwrite: bool) -> Summary:
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    questions = blueprint.marked()
    with opened(course) as db:
        answers = {
            _reference(standing, notebook, slot): _Answer(blueprint, standing, notebook, slot)
            for standing in standings(course, db, blueprint)
            for notebook, slot in (questions if standing.marks else [])
            if slot.by_hand or _is_or_was_for_a_person(standing, notebook, slot)
        }
        for path in paths:
            try:
                table = read_table(
                    path, lambda row: {"mark", "reference"} <= set(row), "the columns mark and reference"
                )
            except CourseError as error:
                summary.problems.append(str(error))
                continue
            taken = _take_table(db, table, answers, overwrite, summary.problems)
            summary.lines.append(f"{path.name}: {taken} answers marked.")
        record_penalties(course, db, assignment)
        db.commit()
        back_up_today(course)
    return summary


def _is_or_was_for_a_person(standing: Standing, notebook: str, slot: Slot) -> bool:
    mark = standing.marks[notebook, slot.grade_id]
    return mark.score is None or mark.by_hand is not None


class _Answer:
    def __init__(self, blueprint: Blueprint, standing: Standing, notebook: str, slot: Slot) -> None:
        slots = blueprint.notebooks[notebook]
        upwards = (standing.comments.get((notebook, above.grade_id)) for above in slots[slots.index(slot) :: -1])
        mark, comment = standing.marks[notebook, slot.grade_id], next(filter(None, upwards), None)  # a test has none
        self.student, self.points, self.grade_row = standing.student, slot.points or 0, mark.row
        self.mark = None if mark.score is None else mark.by_hand  # a mark that is queried is no clash
        self.comment_row = comment.id if comment else None
        self.comment: str = (comment.manual_comment or "") if comment else ""


def _take_table(db: Session, table: Table, answers: dict[str, _Answer], overwrite: bool, problems: list[str]) -> int:
    taken = 0
    for row in table.rows:
        text, comment = row[table.column("mark")], row[table.column("comment")]
        comment = comment[1:] if comment.startswith("'") and comment[1:].startswith(FORMULA_STARTS) else comment
        answer, mark = answers.get(row[table.column("reference")].lower()), read_mark(text)
        where = f"{table.name}, line {row.line}"
        if not (text or comment):
            continue
        if answer is None:
            problems.append(
                f"{where}: no graded answer has this reference. It has changed, or is another assignment's."
            )
        elif text and (mark is None or mark > answer.points):
            problems.append(f"{where}: {text!r} is not a mark from 0 to {answer.points:g}.")
        elif not overwrite and text and answer.mark not in (None, mark):
            problems.append(
                f"{where}: {answer.student} already has {answer.mark:g}, not {text}. To replace: --overwrite"
            )
        elif not overwrite and comment and answer.mark is not None and answer.comment not in ("", comment):
            problems.append(
                f"{where}: {answer.student} already has the comment {answer.comment!r}. To replace: --overwrite"
            )
        else:
            if text:
                answer.mark, taken = mark, taken + 1
                db.execute(
                    update(GRADES).filter_by(id=answer.grade_row).values(manual_score=mark, needs_manual_grade=False)
                )
            if comment:
                answer.comment = comment
                db.execute(update(COMMENTS).filter_by(id=answer.comment_row).values(manual_comment=comment))
    return taken


def _answer(standing: Standing, notebook: str, slot: Slot) -> str:
    cells = standing.result["cells"][notebook] if standing.result else {}
    cell = cells.get(slot.grade_id, {})
    text = answer_behind(cells, slot.grade_id)["text"] if slot.role == "test" else cell.get("answer")
    return text if text and not cell.get("blank") else "(See the notebook in Formgrader.)"


def _reference(standing: Standing, notebook: str, slot: Slot) -> str:
    """Ties a row to one student's very words, whatever a spreadsheet does to the other columns."""
    row = standing.marks[notebook, slot.grade_id].row
    return "ref-" + digest({}, row, _answer(standing, notebook, slot))[:12]
