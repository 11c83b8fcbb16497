"""Reading text, and writing files so that an interruption never leaves half of one."""

import errno
import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

Files = dict[str, bytes]  # by relative path, with forward slashes


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the encoding in which it was saved."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return text.unicode_markup or "", text.original_encoding or "utf-8"


def files_under(folder: Path, pattern: str = "*", left_out: Iterable[str] = ()) -> Files:
    """By paths that start with the folder's own name."""
    clutter = {"__pycache__", ".ipynb_checkpoints", *left_out}
    paths = (path.relative_to(folder) for path in sorted(folder.rglob(pattern)) if path.is_file())
    return {f"{folder.name}/{p.as_posix()}": (folder / p).read_bytes() for p in paths if clutter.isdisjoint(p.parts)}


def write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(data)
    draft.replace(path)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    draft, old = (folder.with_name(f".{folder.name}.{stage}") for stage in ("new", "old"))
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    write_files(draft, files)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def is_out_of_space(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def digest(files: Mapping[str, bytes], *more: Any) -> str:
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    return hashlib.sha256(as_json([hashes, *more])).hexdigest()
