"""Making a new course folder."""

import re
import secrets
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import write_files
from autograder.course.config_files import CONFIG_FILE
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.start.content import SHIPPED, Origin, content_of, shipped_content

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
/printed/
/release/*/course_lib/
/reports/
/returns/
/submitted/
.ipynb_checkpoints/
__pycache__/
"""


def _with_own_id(settings: bytes, folder: Path) -> bytes:
    """Courses that share a hub's exchange are told apart by their ids."""
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower()))[:40] or "trees"
    line = f'c.CourseDirectory.course_id = "{name}-{secrets.token_hex(3)}"'.encode()
    settings, count = re.subn(rb"(?m)^c\.CourseDirectory\.course_id *=[^\r\n]*", line, settings)
    return settings if count else settings + b"\n# This course's name in nbgrader's exchange.\n" + line + b"\n"


def init(folder: Path, like: Path | None = None) -> Course:
    """The course gets its own copy of the declarations, so that it can edit them."""
    if like:
        earlier = Course.at(like)
        files, settings, origin = content_of(earlier), earlier.root / CONFIG_FILE, Origin.of(earlier.store)
        if re.search(rb"(?m)^c\.CourseDirectory\.(db_url|root)\b", settings.read_bytes()):
            raise CourseError(f"{settings} sets its own root or db_url, which a new course must not share.")
    else:
        files, settings = shipped_content(), SHIPPED / CONFIG_FILE
        origin = Origin.now(files)
    files[CONFIG_FILE] = _with_own_id(settings.read_bytes(), folder)
    if taken := next((name for name in [CONFIG_FILE, ".treecourse", *files] if (folder / name).exists()), None):
        raise CourseError(f"{folder} already holds {taken}. Choose a new folder; nothing was changed.")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(folder.stat().st_mode & ~0o077)
    write_files(folder, files)
    course = Course.at(folder)
    course.store.make_seed()
    origin.save(course.store)
    with (folder / ".gitignore").open("ab") as ignored:
        ignored.write(IGNORED)
    with opened(course):  # so that Formgrader finds a gradebook, and need not make one
        pass
    return course
