"""A page for each student, and the zip in which an LMS takes them back."""

import fnmatch
import zipfile
from pathlib import Path

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.files import Files, write_file
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Standing, Status, standings
from autograder.lms.record import Collected
from autograder.outcome import Summary, progress
from autograder.pages.items import feedback_items
from autograder.pages.rendering import page
from autograder.rebuild.finding import EXCHANGE_FILES
from course_lib.checking.verdict import HEADINGS


def write_feedback(course: Course, assignment: str, solutions: bool = False, only: str = "*") -> Summary:
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    solutions = solutions or course.settings.solutions_in_feedback
    written = waiting = 0
    graded = []
    with opened(course) as db:
        collected = Collected.load(course, assignment)
        everyone = standings(course, db, blueprint)
        for standing in progress(everyone, f"Feedback on {assignment}", len(course.students(assignment))):
            student = standing.student
            folder = course.folder("feedback", assignment, student)
            graded += [student] if standing.result else []
            if student != only and not fnmatch.fnmatch(student, only):
                continue
            if standing.status is Status.NOT_GRADED and folder.exists():
                summary.problems.append(f"{student}'s page is out of date, and will not be sent: {standing.problem}")
            elif standing.status is Status.NOT_GRADED:
                remarks = summary.notices if only == "*" else summary.problems
                remarks.append(f"{student} has no feedback: {standing.problem}")
            if standing.result:
                for name, data in _files(course, blueprint, standing, solutions).items():
                    write_file(folder / name, data)
                written += 1
                waiting += standing.status is Status.NOT_YET_MARKED
        summary.lines.append(f"{assignment}: feedback for {written} is in {course.directory.feedback_directory}/")
        if collected.download:
            summary.lines.append(f"To upload to the LMS: {_pack_for_lms(course, assignment, collected, graded)}")
    if waiting:
        summary.notices.append(f"Some answers are not yet marked for {waiting}, and their pages say so.")
    return summary


def _files(course: Course, blueprint: Blueprint, standing: Standing, solutions: bool) -> Files:
    files = {}
    for notebook in blueprint.notebooks:
        items = list(feedback_items(course, blueprint, standing, notebook, solutions))
        penalty = standing.late.penalties.get(notebook, 0.0)
        contents = {
            "notebook": notebook,
            "who": standing.name or standing.student,
            "total": standing.score(notebook) - penalty,
            "out_of": sum(item.points for item in items),
            "waiting": sum(item.points for item in items if item.score is None),
            "penalty": penalty,
            "stopped": standing.result.get("stopped", []) if standing.result else [],
            "headings": HEADINGS,
        }
        files[f"{notebook}.html"] = page("feedback.html", items=items, **contents)
    for name in EXCHANGE_FILES:  # nbgrader's release_feedback needs them
        if (path := course.folder("autograded", blueprint.assignment, standing.student) / name).exists():
            files[name] = path.read_bytes()
    return files


def _pack_for_lms(course: Course, assignment: str, collected: Collected, students: list[str]) -> Path:
    """The LMS knows whose file is whose by the names that it gave in the download."""
    path = course.root / "returns" / assignment / f"{collected.download.removesuffix('.zip')}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student in filter(collected.students.__contains__, students):
            prefix = collected.students[student]["prefix"] or f"{student}/"
            for html in sorted(course.folder("feedback", assignment, student).glob("*.html")):
                archive.write(html, f"{prefix}{html.stem}-feedback.html")
    return draft.replace(path)
