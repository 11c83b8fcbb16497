"""Making a new folder: a course to teach, or one's own copy of the lessons."""

import tempfile
from pathlib import Path

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.files import Files, replace_folder, write_files
from autograder.gradebook.connection import opened
from autograder.outcome import progress
from autograder.release.releasing import build_edition
from autograder.students_half import PACKAGE

FIRST_LESSON = "00-getting-started"
IGNORED = b"""\
# The store holds the secret seed and the answers; the rest is students' work or is generated.
/.treecourse/
/attempts/
/autograded/
/exchange/
/feedback/
/gradebook.db*
/grades.csv
/gradescope/
/handouts/
/marking/
/release/*/course_lib/
/reports/
/returns/
/submitted/
.ipynb_checkpoints/
__pycache__/
"""


def _shipped() -> Path:
    """A wheel carries the masters inside this package. In a checkout they are beside it."""
    inside = Path(__file__).parent / "shipped"
    return inside if inside.exists() else inside.parent.parent


def _files_under(folder: Path, top: Path) -> Files:
    clutter = {"authoring", "__pycache__", ".ipynb_checkpoints"}
    paths = (path.relative_to(top) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix(): (top / path).read_bytes() for path in paths if clutter.isdisjoint(path.parts)}


def init(folder: Path) -> Course:
    """The course gets its own copy of the declarations, so that it can edit them and an upgrade cannot."""
    files = _files_under(_shipped() / "source", _shipped()) | _files_under(PACKAGE / "exercises", PACKAGE.parent)
    del files["course_lib/exercises/__init__.py"]
    files |= {CONFIG_FILE: (_shipped() / CONFIG_FILE).read_bytes()}
    if taken := next((name for name in [CONFIG_FILE, ".treecourse", *files] if (folder / name).exists()), None):
        raise CourseError(f"{folder} already holds {taken}. Choose a new folder; nothing was changed.")
    write_files(folder, files)
    with (folder / ".gitignore").open("ab") as ignored:
        ignored.write(IGNORED)
    course = Course.at(folder)
    course.store.seed()
    with opened(course):  # so that Formgrader finds a gradebook, and need not make one
        pass
    return course


def copy_lessons(folder: Path) -> list[str]:
    """Adds whichever lessons `folder` lacks, with worked solutions, and returns their names."""
    missing = [path.name for path in sorted((_shipped() / "source").glob("[!.]*")) if not (folder / path.name).exists()]
    if missing:
        with tempfile.TemporaryDirectory() as scratch:
            course = init(Path(scratch))
            course.settings.exams = []  # someone on their own has nobody else to mark the mock exam
            for name in progress(missing, "Preparing your lessons"):
                edition = build_edition(course, name, with_solutions=True)
                course.store.write("numbers", name, edition.numbers)  # which the practice bank must avoid
                replace_folder(folder / name, edition.notebooks | edition.beside)
    return missing
