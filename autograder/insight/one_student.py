"""All that is known of one student's work, for answering an e-mail."""

from collections.abc import Iterator

from sqlalchemy.orm import Session

from autograder.basics.files import name_on_disk
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint, Slot
from autograder.course.folder import Course
from autograder.grade.adjusting import logged
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import local_text, waiting_extensions
from autograder.gradebook.decisions import Decisions
from autograder.gradebook.marks import Standing, standings
from autograder.gradebook.recording import Recorder
from autograder.gradebook.structure import find_assignment
from autograder.gradebook.term import Student, everyone, find_student
from autograder.lms.tables import mark_text
from autograder.pages.items import Item, feedback_for
from course_lib.plain import as_code, decode


def show(course: Course, text: str, assignment: str | None) -> Summary:
    """Without an `assignment`, it goes into only those exercises that are short of their points."""
    with opened(course) as db:
        students = everyone(course, db)[0]
        student = find_student(text, students, assignment)
        lines = [", ".join([str(student), *(login for login in student.logins if login != student.id)])]
        begun = {name for each in students for name in each.folders if course.store.has("blueprints", name)}
        for name in [assignment] if assignment else sorted(begun):
            lines += ["", *_assignment(course, db, Blueprint.load(course.store, name), student, bool(assignment))]
    return Summary([line for text in lines for line in text.split("\n")])


def _assignment(course: Course, db: Session, blueprint: Blueprint, student: Student, in_full: bool) -> Iterator[str]:
    name = blueprint.assignment
    if name not in student.folders:
        yield f"{name}: not submitted"
        yield from _deadline(course, db, name, student, None)
        return
    (standing,) = standings(course, db, blueprint, only=student.folders[name])
    total = f"{mark_text(standing.total)} out of {mark_text(blueprint.max_score)}, " if standing.has_total else ""
    yield f"{name}: {total}{standing.status.value}{f' ({standing.problem})' if standing.problem else ''}"
    yield from _deadline(course, db, name, student, standing)
    for kept in sorted((course.root / name_on_disk(f"attempts/{standing.student}/{name}")).glob("[!.]*")):
        yield f"  Another attempt, which does not count: {kept}"
    yield from (
        f"  Decision: {logged(course, r)}" for r in Decisions(db, name).log if r.student in ("", standing.student)
    )
    if standing.result is None:
        return
    yield f"  The attempt that counts: {course.folder('submitted', name, standing.student)}"
    yield from (f"  Numbers: those of {each!r}" for each in standing.result["names"])
    yield from (f"  Repair: {each}" for each in standing.result["repairs"])
    yield from (f"  Notice: {each}" for each in standing.result["notices"])
    items = [item for page in feedback_for(course, blueprint, standing, solutions=True) for item in page.items]
    for (notebook, slot), item in zip(blueprint.marked(), items, strict=True):
        if in_full or not item.is_full:
            score = "not yet marked" if item.score is None else mark_text(item.score)
            yield f"\n  {blueprint.label(notebook, slot)}: {score} / {mark_text(item.points)}  {item.title}"
            details = "\n".join(_exercise(blueprint, slot, item)).replace("**", "").split("\n")
            yield from (f"      {line}" for line in details if line.strip())


def _deadline(course: Course, db: Session, name: str, student: Student, standing: Standing | None) -> Iterator[str]:
    due = find_assignment(db, name).duedate
    submission = Recorder(db, name).submission(standing.student) if standing else None
    extension = submission.extension if submission else waiting_extensions(db, name, [student]).get(student.id)
    if due:
        yield f"  Due {local_text(course, due)}" + (
            f", extended to {local_text(course, due + extension)}" if extension else ""
        )
    if standing and standing.timestamp:
        late = f"{standing.late.seconds / 3600:.1f} hours late, penalty {standing.penalty:g}"
        yield f"  Handed in {local_text(course, standing.timestamp)}: {late if standing.late.seconds else 'not late'}"


def _exercise(blueprint: Blueprint, slot: Slot, item: Item) -> Iterator[str]:
    sheet, parts = blueprint.sheets.get(slot.exercise), item.result.get("parts", [])
    variant = sheet["variants"][item.result.get("variant", 0)] if sheet else None
    yield item.question
    if variant and "rights" in variant and all("value" in part for part in parts):
        for part, right in zip(parts, decode(variant["rights"]), strict=False):
            yield f"{part['name']}: answered {as_code(decode(part['value']), 200)}; right: {as_code(right, 200)}"
    else:
        yield from (f"Answered:\n{each.cell['answer']}" for each in item.answers if not each.cell.get("blank"))
        yield "" if item.is_full else f"Right:\n{item.solution}"
    yield from [] if item.result.get("outcome") == "right" else item.verdicts()
    yield from (*item.notes, *(f"Comment: {comment}" for comment in item.comments))
