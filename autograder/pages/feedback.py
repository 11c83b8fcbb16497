"""A page for each student. It is built from marks and verdicts, never from outputs, so no hidden test is in it."""

import fnmatch
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.blueprint import NAME_CELL, Blueprint, Slot
from autograder.course import Course
from autograder.files import replace_folder
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, Status, standings
from autograder.lms.record import Collected
from autograder.outcome import Summary, progress
from autograder.pages.rendering import page
from autograder.rebuild.finding import EXCHANGE_FILES
from autograder.score.results import CellResult
from course_lib.checking.verdict import HEADINGS

SCHEME_STARTS = "**Marking scheme**"


@dataclass
class Item:
    """One marked cell, with the answer cells that led up to it."""

    title: str
    points: float
    score: float | None
    result: CellResult
    question: str = ""
    test: str = ""
    solution: str = ""
    answers: list[CellResult] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def write_feedback(course: Course, assignment: str, solutions: bool = False, only: str = "*") -> Summary:
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    solutions = solutions or course.settings.solutions_in_feedback
    written = waiting = 0
    with opened(course) as db:
        everyone = standings(course, db, blueprint)
        for standing in progress(everyone, f"Feedback on {assignment}", len(course.students(assignment))):
            student = standing.student
            folder = course.folder("feedback", assignment, student)
            if student != only and not fnmatch.fnmatch(student, only):
                continue
            if standing.status is Status.NOT_GRADED:
                shutil.rmtree(folder, ignore_errors=True)  # it would show marks that no longer hold
                summary.notices.append(f"{student} has no feedback: {standing.problem}")
            if standing.result is None:
                continue
            files = {f"{name}.html": _page(blueprint, standing, name, solutions) for name in blueprint.notebooks}
            for name in EXCHANGE_FILES:  # nbgrader's release_feedback needs them
                if (path := course.folder("autograded", assignment, student) / name).exists():
                    files[name] = path.read_bytes()
            replace_folder(folder, files)
            written += 1
            waiting += standing.status is Status.NOT_YET_MARKED
        summary.lines.append(f"{assignment}: feedback for {written} is in {course.directory.feedback_directory}/")
        if packed := _pack_for_lms(course, assignment):
            summary.lines.append(f"To upload to the LMS: {packed}")
    if waiting:
        summary.notices.append(f"Written answers are not yet marked for {waiting}, and their pages say so.")
    return summary


def _page(blueprint: Blueprint, standing: Standing, notebook: str, solutions: bool) -> bytes:
    items = list(_items(blueprint, standing, notebook, solutions))
    penalty = standing.penalties[notebook]
    return page(
        "feedback.html", notebook=notebook, standing=standing, items=items, penalty=penalty, headings=HEADINGS,
        total=standing.score(notebook) - penalty, out_of=sum(item.points for item in items),
        waiting=sum(item.points for item in items if item.score is None),
    )  # fmt: skip


def _items(blueprint: Blueprint, standing: Standing, notebook: str, solutions: bool) -> Iterator[Item]:
    cells = standing.result["cells"][notebook] if standing.result else {}
    answers: list[Slot] = []
    comments: list[str] = []
    item = None
    for slot in blueprint.notebooks[notebook]:
        if (comment := standing.comments.get((notebook, slot.grade_id))) and comment.manual_comment:
            comments.append(comment.manual_comment)
        if slot.role == "answer" and slot.grade_id != NAME_CELL:
            answers.append(slot)
        if slot.points is None:
            continue
        result, mark = cells[slot.grade_id], standing.marks[notebook, slot.grade_id]
        item = Item(blueprint.title(notebook, slot), slot.points, mark.score, result, comments=comments)
        item.answers = [cells[answer.grade_id] for answer in answers if answer.grade_id in cells]
        if slot.exercise and "variant" in result:
            variant = blueprint.sheets[slot.exercise]["variants"][result["variant"]]
            item.question, item.solution = variant["question"], variant["solution"]
        elif not slot.exercise:
            item.question = blueprint.question_of(notebook, slot) if slot.by_hand else ""
            item.test = "" if slot.by_hand else slot.released
            item.solution = "\n\n".join(map(_model_answer, answers))
        item.solution = item.solution if solutions else ""
        answers, comments = [], []
        yield item
    if item:
        item.comments += comments


def _model_answer(slot: Slot) -> str:
    return f"```python\n{slot.model}\n```" if slot.kind == "code" else slot.model.partition(SCHEME_STARTS)[0]


def _pack_for_lms(course: Course, assignment: str) -> Path | None:
    """The LMS knows whose file is whose by the names that it gave in the download."""
    collected = Collected.load(course, assignment)
    if not collected.download:
        return None
    path = course.root / "returns" / assignment / f"{collected.download.removesuffix('.zip')}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, person in collected.students.items():
            for html in sorted(course.folder("feedback", assignment, student).glob("*.html")):
                archive.write(html, f"{person['prefix'] or student + '/'}{html.stem}-feedback.html")
    return draft.replace(path)
