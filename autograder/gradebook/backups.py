"""Copies of the gradebook, in .treecourse/backups/."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.course.folder import Course

DAILY_COPIES_KEPT = 14


def back_up(course: Course) -> Path:
    """Before a change to its cells or points. Such a copy is never removed."""
    if course.gradebook_file is None:
        raise CourseError("This change alters a gradebook that holds marks, and only an SQLite one can be backed up.")
    return _copy(course, course.gradebook_file, f"gradebook-{datetime.now():%Y%m%d-%H%M%S-%f}.db")


def back_up_today(course: Course) -> None:
    """After marks have changed."""
    if course.gradebook_file:
        folder = _copy(course, course.gradebook_file, f"daily-{datetime.now():%Y%m%d}.db").parent
        for old in sorted(folder.glob("daily-*.db"))[:-DAILY_COPIES_KEPT]:
            old.unlink()


def newest_backup(course: Course) -> str:
    copies = (course.store.folder / "backups").glob("[!.]*.db")
    if (newest := max(copies, key=lambda path: path.stat().st_mtime, default=None)) is None:
        return "This course has no backup of it yet."
    when = datetime.fromtimestamp(newest.stat().st_mtime)
    return f"Its newest backup, of {when:%Y-%m-%d %H:%M}, is {newest}. To go back to that, copy it over the gradebook."


def _copy(course: Course, gradebook: Path, name: str) -> Path:
    copy = course.store.folder / "backups" / name
    copy.parent.mkdir(exist_ok=True)
    draft = copy.with_name(".draft.db")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(gradebook)) as source, closing(sqlite3.connect(draft)) as target:
        source.execute("BEGIN").execute("SELECT count(*) FROM grade")  # or copying would wait for ever on a lock
        source.backup(target)
    return draft.replace(copy)
