"""The course's private records in .treecourse/: the seed, the drawn numbers, the blueprints, who handed in."""

import json
import secrets
from pathlib import Path
from typing import Any

from autograder.errors import CourseError
from autograder.files import as_json, write_file

FORMAT = 1


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def seed(self) -> str:
        path = self.folder / "seed"
        if not path.exists():
            if (self.folder / "numbers").exists():
                raise CourseError(f"{path} is missing. Restore it: a new seed would change every student's numbers.")
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_file(path, secrets.token_hex(32).encode())
        return path.read_text(encoding="ascii").strip()

    def has(self, kind: str, assignment: str) -> bool:
        return self._path(kind, assignment).exists()

    def read(self, kind: str, assignment: str, default: Any = None) -> Any:
        path = self._path(kind, assignment)
        if not path.exists():
            return default
        try:
            record = json.loads(path.read_bytes())
        except ValueError:
            raise CourseError(f"{path} is damaged. Restore it from a backup.") from None
        if record["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer Tree Course. Upgrade to open it.")
        return record["contents"]

    def write(self, kind: str, assignment: str, contents: Any) -> None:
        write_file(self._path(kind, assignment), as_json({"format": FORMAT, "contents": contents}))

    def _path(self, kind: str, assignment: str) -> Path:
        return self.folder / kind / f"{assignment}.json"
