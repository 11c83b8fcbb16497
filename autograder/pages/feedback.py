"""A page for each student, and the zip in which an LMS takes them back."""

import fnmatch
import zipfile
from pathlib import Path

from autograder.basics.files import Files, name_on_disk, write_file, zipped
from autograder.basics.summary import Summary, progress
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected, Person
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import Status, standings
from autograder.lms.roster import CANVAS
from autograder.pages.feedback_notebook import feedback_notebook
from autograder.pages.feedback_pdf import feedback_document
from autograder.pages.items import Feedback, feedback_for
from autograder.pages.rendering import page
from autograder.rebuild.finding import EXCHANGE_FILES
from autograder.typeset.documents import Document
from autograder.typeset.pdf import require_typesetter, typeset

PDFS_AT_ONCE = 50  # students


def write_feedback(course: Course, assignment: str, solutions: bool = False, only: str = "*", pdf: str = "") -> Summary:
    """`pdf` is the size of the paper, if PDFs are wanted too."""
    if pdf:
        require_typesetter()
    to_typeset: dict[Path, Document] = {}
    blueprint, summary = Blueprint.load(course.store, assignment), Summary()
    solutions = solutions or course.settings.solutions_in_feedback
    written = waiting = 0
    with opened(course) as db:
        collected, graded = Collected.load(course, assignment), []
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
                pages = feedback_for(course, blueprint, standing, solutions)
                _write_pages(course, assignment, student, pages, collected.system == CANVAS)
                for each in pages:
                    path = folder / f"{each.notebook}-feedback.pdf"
                    path.unlink(missing_ok=True)  # it would be out of date
                    to_typeset |= {path: feedback_document(each)} if pdf else {}
                if len(to_typeset) >= PDFS_AT_ONCE:
                    _write_pdfs(to_typeset, pdf)
                written += 1
                waiting += standing.status is Status.NOT_YET_MARKED
        _write_pdfs(to_typeset, pdf)
        summary.lines.append(f"{assignment}: feedback for {written} is in {course.directory.feedback_directory}/")
        if collected.download:
            summary.lines.append(f"To upload to the LMS: {_pack_for_lms(course, assignment, collected, graded)}")
    if waiting:
        summary.notices.append(f"Some answers are not yet marked for {waiting}, and their pages say so.")
    return summary


def _write_pdfs(documents: dict[Path, Document], paper: str) -> None:
    for path, data in zip(documents, typeset(list(documents.values()), paper) if documents else [], strict=True):
        write_file(path, data)
    documents.clear()


def _write_pages(course: Course, assignment: str, student: str, pages: list[Feedback], as_notebook: bool) -> None:
    """Anything else in the folder is the instructor's, and stays."""
    files = {f"{each.notebook}.html": page("feedback.html", page=each) for each in pages}
    if as_notebook:
        files[f"{assignment}-feedback.ipynb"] = feedback_notebook(pages)
    for name in EXCHANGE_FILES:  # nbgrader's release_feedback needs them
        if (path := course.folder("autograded", assignment, student) / name).exists():
            files[name] = path.read_bytes()
    for name, data in files.items():
        write_file(course.folder("feedback", assignment, student) / name, data)


def _pack_for_lms(course: Course, assignment: str, collected: Collected, students: list[str]) -> Path:
    """The LMS knows whose file is whose by the names that it gave in the download."""
    path = course.root / "returns" / name_on_disk(f"{assignment}/{collected.download.removesuffix('.zip')}.zip")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student in filter(collected.students.__contains__, students):
            person, folder = collected.students[student], course.folder("feedback", assignment, student)
            for name, data in _to_return(folder, person, collected.system).items():
                archive.writestr(f"{person['prefix'] or student + '/'}{name}", data)
    return draft.replace(path)


def _to_return(folder: Path, person: Person, system: str) -> Files:
    """Canvas gives a file back under the name of the one that was handed in, so it must be of the same kind."""
    pages = {f"{path.stem}-feedback.html": path.read_bytes() for path in sorted(folder.glob("*.html"))}
    pages |= {path.name: path.read_bytes() for path in sorted(folder.glob("*-feedback.pdf"))}
    if system != CANVAS or not pages:
        return pages
    if person.get("file", "").lower().endswith(".zip"):
        return {"feedback.zip": zipped(pages)}
    return {path.name: path.read_bytes() for path in folder.glob("*-feedback.ipynb")}
