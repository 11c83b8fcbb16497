"""Listing a download, a zip or a folder, within limits and without unpacking it to disk."""

import io
import os
import stat
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.basics.errors import CourseError, Unusable
from autograder.basics.files import Files, name_from_disk
from autograder.course.folder import MAX_FOLDER_DEPTH, check_size

MAX_DOWNLOAD_BYTES = 50 * 2**30
MAX_DOWNLOAD_FILES = 500_000
MAX_ZIP_DEPTH = 2  # a student's zip, and a zip in that
MAX_COMPRESSION = 200  # of a whole download above 1 GB; notebooks shrink about five times
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, ValueError)


@dataclass
class Entry:
    path: str
    size: int
    read: Callable[[], bytes]
    saved: float  # the file's own time, which hints at which of two downloads is the later


def is_clutter(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__", "course_lib", "Thumbs.db") for part in parts)


def list_download(source: Path) -> list[Entry]:
    try:
        entries = _list_folder(source) if source.is_dir() else _list_zip(zipfile.ZipFile(source))
        size = sum(entry.size for entry in entries)
        if size > MAX_DOWNLOAD_BYTES or len(entries) > MAX_DOWNLOAD_FILES:
            raise Unusable(f"it holds more than {MAX_DOWNLOAD_BYTES >> 30} GB or {MAX_DOWNLOAD_FILES:,} files")
        if source.is_file() and size > max(2**30, MAX_COMPRESSION * source.stat().st_size):
            raise Unusable(f"it would unpack to {size >> 20:,} MB, far too large for notebooks")
    except zipfile.BadZipFile:
        raise CourseError(f"{source.name} is not a zip file, or was cut off. Download it again.") from None
    except Unusable as fault:
        raise CourseError(f"{source.name} was refused, and nothing was filed: {fault}.") from None
    return entries


def _list_folder(folder: Path) -> list[Entry]:
    paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    files = [path for path in sorted(paths) if not path.is_symlink() and path.is_file()]
    facts = zip(files, map(os.stat, files), strict=True)
    return [
        Entry(_checked(name_from_disk(p.relative_to(folder).as_posix())), s.st_size, p.read_bytes, s.st_mtime)
        for p, s in facts
    ]


def _list_zip(archive: zipfile.ZipFile) -> list[Entry]:
    entries = []
    for member in archive.infolist():
        path = _checked(member.filename)
        if not member.filename.endswith(("/", "\\")) and not stat.S_ISLNK(member.external_attr >> 16):
            saved = time.mktime((*member.date_time, 0, 0, -1))
            entries.append(Entry(path, member.file_size, partial(_read_member, archive, member), saved))
    return entries


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # never more than it declared


def _checked(name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts:
        raise Unusable(f"the path {name!r} leads outside it")
    if len(path.parts) > MAX_FOLDER_DEPTH:
        raise Unusable(f"its folders are nested more than {MAX_FOLDER_DEPTH} deep")
    return path.as_posix()


def read_attempt(entries: dict[str, Entry]) -> Files:
    """One student's files, by the names that they gave them, with their zips unpacked."""
    files: Files = {}
    waiting = [(name, entry, 0) for name, entry in entries.items()]
    size = 0
    for name, entry, depth in waiting:
        size += entry.size
        check_size(size, len(waiting))
        try:
            data = entry.read()
            if not (name.lower().endswith(".zip") and zipfile.is_zipfile(io.BytesIO(data))):
                files[name] = data
            elif depth == MAX_ZIP_DEPTH:
                raise Unusable(f"its zips are nested more than {MAX_ZIP_DEPTH} deep")
            else:
                inside = [each for each in _list_zip(zipfile.ZipFile(io.BytesIO(data))) if not is_clutter(each.path)]
                waiting += [(f"{name[:-4]}/{each.path}", each, depth + 1) for each in inside]
        except BROKEN_ZIP as error:
            raise Unusable(f"{name} cannot be unpacked ({error})") from error
    return files
