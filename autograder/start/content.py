"""A course's content, which is its masters and its exercises, and the record of where that came from."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import autograder
from autograder.basics.files import Files, decoded, digest, files_under, read_files
from autograder.course.folder import Course
from autograder.course.store import Store
from autograder.course.students_half import PACKAGE
from autograder.rebuild.outputs import joined
from course_lib.practice import PROGRESS_FILE

# A wheel carries the masters inside this package. In a checkout they are beside it.
_ENGINE = Path(autograder.__file__).parent
SHIPPED = _ENGINE / "shipped" if (_ENGINE / "shipped").exists() else _ENGINE.parent
EXERCISES = "course_lib/exercises"


@dataclass
class Origin:
    """What was shipped when a folder's files were last taken from the product."""

    version: str
    files: dict[str, str]  # the fingerprint of each

    @classmethod
    def now(cls, files: Files) -> "Origin":
        return cls(autograder.__version__, fingerprints(files))

    @classmethod
    def of(cls, store: Store) -> "Origin":
        return cls(**store.read("origin", "content", first_release("course")))

    def save(self, store: Store) -> None:
        store.write("origin", "content", asdict(self))

    def __str__(self) -> str:
        return f"{self.version} ({digest({}, sorted(self.files.items()))[:8]})"


def first_release(what: str) -> Any:
    """It kept no record in a folder, so the record that it would have kept ships with us."""
    return json.loads(Path(__file__).with_name("first_release.json").read_bytes())[what]


def shipped_content() -> Files:
    declared = files_under(PACKAGE / "exercises", left_out={"authoring"})
    del declared["exercises/__init__.py"]
    return files_under(SHIPPED / "source", left_out={PROGRESS_FILE}) | {
        f"course_lib/{name}": data for name, data in declared.items()
    }


def content_of(course: Course) -> Files:
    """Masters are named as under source/, wherever the course keeps them."""
    files = read_files(course.paths_in(course.root / "course_lib", [".*"], links=True), course.root)
    for name in course.assignments():
        folder = course.folder("source", name)
        theirs = read_files(course.paths_in(folder, [PROGRESS_FILE], links=True), folder)
        files |= {f"source/{name}/{path}": data for path, data in theirs.items()}
    return files


def fingerprints(files: Files) -> dict[str, str]:
    return {name: fingerprint(name, data) for name, data in files.items()}


def fingerprint(name: str, data: bytes) -> str:
    """Running and saving a notebook is not editing it, and neither is git's change of line ends."""
    try:
        cells = json.loads(decoded(data)[0])["cells"] if name.endswith(".ipynb") else None
        written = [
            [c["cell_type"], joined(c["source"]), sorted(c["metadata"].get("nbgrader", {}).items())]
            for c in cells or []
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        written = []
    return (digest({}, written) if written else digest({"": data.replace(b"\r\n", b"\n")}))[:16]
