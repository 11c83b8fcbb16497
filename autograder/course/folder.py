"""A course folder: where things are in it, and how it is configured."""

import contextlib
import difflib
import fnmatch
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from zoneinfo import ZoneInfo

from filelock import FileLock
from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config import Config

from autograder.basics.errors import CourseError, Unusable
from autograder.basics.files import Files, name_from_disk, name_on_disk, read_files
from autograder.course.config_files import CONFIG_FILE, own_config, site_config
from autograder.course.fail_closed import fail_closed
from autograder.course.privacy import kept_private
from autograder.course.settings import read_settings
from autograder.course.store import CHECKOUT, Store

MAX_SUBMISSION_BYTES = 200 * 2**20
MAX_SUBMISSION_FILES = 2000
MAX_FOLDER_DEPTH = 20
STAGES = ("source", "release", "submitted", "autograded", "feedback")
ALSO_KEPT = (
    ".treecourse",
    ".git",
    "course_lib",
    "attempts",
    "gradescope",
    "handouts",
    "marking",
    "offered",
    "printed",
    "reports",
    "returns",
)
ANY = "\0"  # stands for a name in a path
SAYS_EXAM = re.compile(rb'"treecourse":\s*\{[^}]*"exam":\s*true')  # in a cell's text, its quotes would be escaped
NOT_WORK = ["course_lib", "__MACOSX", ".*", "venv", "node_modules"]


class Course:
    def __init__(self, directory: CourseDirectory, config: Config) -> None:
        self.directory, self.config = directory, config
        self.root = Path(directory.root).resolve()
        self.settings = read_settings(config)
        self.store = Store(self.root)

    @classmethod
    def at(cls, folder: Path) -> "Course":
        """The course that `folder` is, or is inside."""
        if (root := course_root(folder)) is None:
            raise CourseError(
                f"There is no {CONFIG_FILE} here. Go to a course folder, or make one: treecourse init DIR"
            )
        own, config = own_config(root), site_config(root)
        own.CourseDirectory.setdefault("root", str(root))
        config.merge(own)
        try:
            return cls(CourseDirectory(config=config), config)
        except TraitError as error:
            raise CourseError(f"{root / CONFIG_FILE} has a fault: {error}") from error

    @property
    def timezone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.settings.timezone)
        except (KeyError, ValueError):
            raise CourseError(f'{self.settings.timezone!r} is not a time zone, such as "Europe/London".') from None

    def folder(self, stage: str, assignment: str, student: str = ".") -> Path:
        """`stage` is source, release, submitted, autograded or feedback."""
        top = getattr(self.directory, f"{stage}_directory")
        return Path(self.directory.format_path(top, name_on_disk(student), name_on_disk(assignment)))

    def assignments(self, wanted: str | None = None) -> list[str]:
        names = [name for name in _names_fitting(self.folder("source", ANY)) if self.masters(name)]
        if wanted is None:
            return names
        if matching := fnmatch.filter(names, Path(wanted).name):
            return matching
        guess = difflib.get_close_matches(wanted, names, n=1, cutoff=0.4)
        raise CourseError(f"There is no assignment {wanted!r} in source/." + (f" Is it {guess[0]}?" if guess else ""))

    def masters(self, assignment: str) -> list[Path]:
        return sorted(self.folder("source", assignment).glob("[!.]*.ipynb"))

    def is_exam(self, assignment: str) -> bool:
        """By the settings, or by its master's own metadata, which `compose --exam` writes."""
        texts = (path.read_bytes() for path in self.masters(assignment))
        return assignment in self.settings.exams or any(map(SAYS_EXAM.search, texts))

    def students(self, assignment: str, stage: str = "submitted") -> list[str]:
        """Everyone with a folder for the assignment."""
        return _names_fitting(self.folder(stage, assignment, ANY))

    def paths_in(self, folder: Path, ignore: list[str], links: bool) -> Iterator[Path]:
        def wanted(names: list[str]) -> list[str]:
            patterns = [*self.directory.ignore, *ignore]
            return sorted(name for name in names if not any(fnmatch.fnmatch(name, each) for each in patterns))

        for parent, folders, names in os.walk(folder, followlinks=links):
            folders[:] = wanted(folders)
            if not links and len(Path(parent).parts) - len(folder.parts) > 2 * MAX_FOLDER_DEPTH:
                raise Unusable(f"its folders are nested more than {2 * MAX_FOLDER_DEPTH} deep")
            paths = (Path(parent, name) for name in wanted(names))
            yield from (path for path in paths if (links or not path.is_symlink()) and path.is_file())

    def source_files(self, assignment: str) -> Files:
        """The data files that go with an assignment's notebooks."""
        folder = self.folder("source", assignment)
        paths = self.paths_in(folder, ["*.ipynb", ".*", "practice-progress.*"], links=True)
        return read_files(paths, folder)

    def submitted_files(self, assignment: str, student: str) -> Files:
        folder = self.folder("submitted", assignment, student)
        if not (student.isascii() or folder.exists()) and student in self.students(assignment):
            raise Unusable("its folder's name is not valid text, in UTF-8. Rename it")
        return self.work_in(folder)

    def work_in(self, folder: Path) -> Files:
        """Links are not followed: one could point at the answers."""
        if folder.is_symlink():
            raise Unusable("its folder is a link to somewhere else")
        files: Files = {}
        size = 0
        try:
            for path in self.paths_in(folder, NOT_WORK, links=False):
                size += path.stat().st_size
                check_size(size, len(files) + 1)
                files |= read_files([path], folder)
        except OSError as error:
            raise Unusable(f"{Path(error.filename or folder).name} cannot be opened: {error.strerror}") from error
        return files

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes a course. A second one waits its turn."""
        self.store.check_seed()
        self.store.folder.mkdir(mode=0o700, exist_ok=True)
        private = [] if self.root == CHECKOUT else self._own_paths()
        with (
            FileLock(self.store.folder / "lock", is_singleton=True),
            kept_private(self.root, private, self.directory.groupshared),
        ):
            if self.settings.is_configured:
                fail_closed(self.root)
            yield

    def keeps(self, path: Path) -> bool:
        """Whether the course's masters, settings, marks or students' work are, or would be, at this path."""
        elsewhere = {self.root / "reports", self.root / "returns"}
        settings = self.root.glob("nbgrader_config.*")
        return any(
            path.is_relative_to(own.resolve()) for own in [*self._own_paths(), *settings] if own not in elsewhere
        )

    def _own_paths(self) -> list[Path]:
        folders = [self.root / getattr(self.directory, f"{stage}_directory") for stage in STAGES]
        return [*folders, *(self.root / name for name in ALSO_KEPT), self.gradebook_file or self.root / "gradebook.db"]

    @property
    def gradebook_file(self) -> Path | None:
        """None if the gradebook is on a database server."""
        url = self.directory.db_url
        return Path(url.removeprefix("sqlite:///")) if url.startswith("sqlite:///") else None


def course_root(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((each for each in [folder, *folder.parents] if (each / CONFIG_FILE).exists()), None)


def check_size(size: int, file_count: int) -> None:
    if size > MAX_SUBMISSION_BYTES or file_count > MAX_SUBMISSION_FILES:
        raise Unusable(f"it is larger than {MAX_SUBMISSION_BYTES >> 20} MB or {MAX_SUBMISSION_FILES} files")


def _names_fitting(folder: Path) -> list[str]:
    """What can stand for ANY in the path of a folder, whatever nbgrader's `directory_structure` is."""
    before, *_, after = parts = str(folder).split(ANY)
    found = glob.glob("*".join(map(glob.escape, parts)))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return sorted(name_from_disk(path[len(before) : len(path) - len(after)]) for path in found if Path(path).is_dir())
