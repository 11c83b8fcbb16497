"""Making a new folder: a course to teach, or one's own copy of the lessons."""

import re
import secrets
import tempfile
from pathlib import Path

from autograder.course import CONFIG_FILE, Course
from autograder.errors import CourseError
from autograder.files import Files, files_under, replace_folder, write_files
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


def _content(source: Files, exercises: Path) -> Files:
    declared = files_under(exercises, left_out={"authoring"})
    return source | {f"course_lib/{name}": data for name, data in declared.items() if name != "exercises/__init__.py"}


def _content_of(course: Course) -> Files:
    folders = (course.folder("source", name) for name in course.assignments())
    paths = (path for folder in folders for path in course.paths_in(folder, [], links=True))
    source = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
    return _content(source, course.root / "course_lib" / "exercises")


def _with_own_id(settings: bytes, folder: Path) -> bytes:
    """Courses that share a hub's exchange are told apart by their ids."""
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower()))[:40] or "trees"
    line = f'c.CourseDirectory.course_id = "{name}-{secrets.token_hex(3)}"'.encode()
    settings, count = re.subn(rb"(?m)^c\.CourseDirectory\.course_id *=[^\r\n]*", line, settings)
    return settings if count else settings + b"\n# This course's name in nbgrader's exchange.\n" + line + b"\n"


def init(folder: Path, like: Path | None = None) -> Course:
    """The course gets its own copy of the declarations, so that it can edit them and an upgrade cannot."""
    if like:
        earlier = Course.at(like)
        if {"db_url", "root"} & set(
            re.findall(r"(?m)^c\.CourseDirectory\.(\w+)", (earlier.root / CONFIG_FILE).read_text("utf-8"))
        ):
            raise CourseError(
                f"{earlier.root / CONFIG_FILE} sets its own root or db_url, which a new course must not share."
            )
        files, settings = _content_of(earlier), earlier.root / CONFIG_FILE
    else:
        files, settings = _content(files_under(_shipped() / "source"), PACKAGE / "exercises"), _shipped() / CONFIG_FILE
    files[CONFIG_FILE] = _with_own_id(settings.read_bytes(), folder)
    if taken := next((name for name in [CONFIG_FILE, ".treecourse", *files] if (folder / name).exists()), None):
        raise CourseError(f"{folder} already holds {taken}. Choose a new folder; nothing was changed.")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(folder.stat().st_mode & ~0o077)
    write_files(folder, files)
    course = Course.at(folder)
    course.store.make_seed()
    with (folder / ".gitignore").open("ab") as ignored:
        ignored.write(IGNORED)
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
