"""The course's private records in .treecourse/: the seed, the drawn numbers, the blueprints, who handed in."""

import hashlib
import json
import secrets
from pathlib import Path
from typing import Any

from autograder.basics.errors import CourseError
from autograder.basics.files import as_json, name_from_disk, name_on_disk, write_file
from autograder.course.migrations import FORMAT, migrated

STAMP_FILE = "course-stamp.txt"
STAMP_FILE_STARTS = "# This course's secret seed is in .treecourse/. Keep this file with the course, in git too.\n"
CHECKOUT = Path(__file__).resolve().parents[2]  # of this project, when it runs from one


class Store:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / ".treecourse"

    def seed(self) -> str:
        self.check_seed()
        if not (self.folder / "seed").exists():
            self.make_seed()
        return (self.folder / "seed").read_text(encoding="ascii").strip()

    def make_seed(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_file(self.folder / "seed", secrets.token_hex(32).encode())
        write_file(self.root / STAMP_FILE, STAMP_FILE_STARTS.encode())

    def stamp(self) -> str:
        """Public. It tells one seed from another, and reveals neither."""
        return _stamp_of(self.seed().encode())

    def remember_stamp(self) -> None:
        """Once numbers are handed out, no other seed will do."""
        if self.stamp() not in self._recorded_stamps():
            write_file(self.root / STAMP_FILE, f"{STAMP_FILE_STARTS}{self.stamp()}\n".encode())

    def check_seed(self) -> None:
        path = self.folder / "seed"
        if path.exists():
            seed = path.read_bytes().strip()
            if seed and seed.isascii() and self._recorded_stamps() in ([], [_stamp_of(seed)]):
                return
        elif not self._had_a_seed():
            return
        fault = "damaged, or is not the one that this course was released with" if path.exists() else "missing"
        raise CourseError(
            f"The secret seed, {path}, is {fault}. "
            "Another would change every student's numbers. Restore it: copy .treecourse/ and gradebook.db "
            "from the machine that has them, or from a backup. Git carries neither. "
            "To start again with new numbers and no students: treecourse init NEW --from THIS"
        )

    def has(self, kind: str, assignment: str) -> bool:
        return self.path(kind, assignment).exists()

    def names(self, kind: str) -> list[str]:
        return sorted(name_from_disk(path.stem) for path in (self.folder / kind).glob("[!.]*.json"))

    def read(self, kind: str, assignment: str, default: Any = None) -> Any:
        path = self.path(kind, assignment)
        if not path.exists():
            return default
        try:
            record = json.loads(path.read_bytes())
        except ValueError:
            raise CourseError(f"{path} is damaged. Restore it from a backup.") from None
        if record["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer Tree Course. Upgrade to open it.")
        try:
            return migrated(kind, record["contents"], record["format"])
        except (ImportError, AttributeError) as error:
            raise CourseError(
                f"{path} needs an answer form that is not installed ({error}). Release it again."
            ) from error

    def write(self, kind: str, assignment: str, contents: Any) -> None:
        write_file(self.path(kind, assignment), as_json({"format": FORMAT, "contents": contents}))

    def path(self, kind: str, assignment: str) -> Path:
        return self.folder / kind / name_on_disk(f"{assignment}.json")

    def _recorded_stamps(self) -> list[str]:
        path = self.root / STAMP_FILE
        lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
        return [line.strip() for line in lines if line.strip() and not line.startswith("#")]

    def _had_a_seed(self) -> bool:
        """`init` has always told git to ignore the store, so that line is a trace that a clone keeps."""
        ignored = self.root / ".gitignore"
        was_made_by_init = self.root != CHECKOUT and ignored.exists() and b"/.treecourse/" in ignored.read_bytes()
        traces = (self.root / STAMP_FILE, self.folder / "numbers", self.root / "handouts" / "one-file")
        return was_made_by_init or any(path.exists() for path in traces)


def _stamp_of(seed: bytes) -> str:
    return hashlib.sha256(b"stamp/" + seed).hexdigest()[:16]
