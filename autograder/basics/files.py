"""Where bytes become text, and writing files so that an interruption never leaves half of one."""

import errno
import hashlib
import io
import json
import logging
import os
import re
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

Files = dict[str, bytes]  # by relative path, with forward slashes

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of every empty file, and names none


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and the encoding in which it was saved."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return text.unicode_markup or "", text.original_encoding or "utf-8"


def from_json(text: str) -> Any:
    """JSON can spell half of a character, which no file can hold. Each such half becomes a question mark."""
    value = json.loads(text, strict=False)
    has_halves = re.search(r"\\u[dD]", text)
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")) if has_halves else value


def name_on_disk(name: str) -> str:
    """Names are kept in UTF-8 whatever the locale, so that a course reads the same on any machine."""
    return os.fsdecode(name.encode())


def name_from_disk(name: str) -> str:
    return name if name.isascii() else decoded(os.fsencode(name))[0]


def files_under(folder: Path, pattern: str = "*", left_out: Iterable[str] = ()) -> Files:
    """By paths that start with the folder's own name."""
    clutter = {"__pycache__", ".ipynb_checkpoints", *left_out}
    paths = (p for p in sorted(folder.rglob(pattern)) if clutter.isdisjoint(p.relative_to(folder).parts))
    return read_files((path for path in paths if path.is_file()), folder.parent)


def read_files(paths: Iterable[Path], top: Path) -> Files:
    return {name_from_disk(path.relative_to(top).as_posix()): path.read_bytes() for path in paths}


def write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(data)
    draft.replace(path)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        path = folder / name_on_disk(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    draft, old = (folder.with_name(f".{folder.name}.{stage}") for stage in ("new", "old"))
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    write_files(draft, files)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def zipped(files: Files, folder: str = "") -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(f"{folder}/{name}" if folder else name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def is_out_of_space(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def digest(files: Mapping[str, bytes], *more: Any) -> str:
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    return hashlib.sha256(as_json([hashes, *more])).hexdigest()
