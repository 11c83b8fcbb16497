"""Opening and backing up the gradebook, and the two tables that we add to nbgrader's."""

import os
import sqlite3
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, Interval, MetaData, String, Table, Text, make_url
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.errors import CourseError

_OURS = MetaData()
RESULTS = Table(
    "treecourse_result", _OURS,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("files", String(64)),  # a digest of what was handed in
    Column("rules", String(64)),  # a digest of what it was graded against
    Column("problem", Text),  # why the latest files could not be graded
    Column("result", JSON),
)  # fmt: skip
# nbgrader can hold an extension only once there is a submission. Until then it waits here.
WAITING_EXTENSIONS = Table(
    "treecourse_extension", _OURS,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("extension", Interval),
)  # fmt: skip


@contextmanager
def opened(course: Course) -> Iterator[Session]:
    """Commits when the block ends well. Holds the course's lock throughout."""
    # nbgrader runs `alembic` to make a new gradebook, and our environment may not be activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if not path.startswith(scripts):
        os.environ["PATH"] = scripts + os.pathsep + path
    try:
        with course.locked(), Gradebook(course.directory.db_url, course_id(course)) as book:
            _OURS.create_all(book.engine)
            yield book.db()
            book.db.commit()
    except DBAPIError as error:
        raise CourseError(f"The gradebook could not be used: {error.orig}. What it already held is safe.") from error


def course_id(course: Course) -> str:
    return course.directory.course_id or "default_course"


def back_up(course: Course) -> Path:
    address = make_url(course.directory.db_url)
    if address.get_backend_name() != "sqlite":
        raise CourseError("This change alters a gradebook that holds marks, and only an SQLite one can be backed up.")
    copy = course.store.folder / "backups" / f"gradebook-{datetime.now():%Y%m%d-%H%M%S-%f}.db"
    copy.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(str(address.database))) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy
