"""Opening and backing up the gradebook, and the two tables that we add to nbgrader's."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from nbgrader import api, dbutil
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Interval,
    MetaData,
    String,
    Table,
    Text,
    create_engine,
    inspect,
    make_url,
)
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
    engine = create_engine(course.directory.db_url)
    try:
        with course.locked(), Session(engine) as db:
            _create_tables(db.connection())
            db.merge(api.Course(id=course_id(course)))
            db.commit()
            yield db
            db.commit()
    except DBAPIError as error:
        raise CourseError(f"The gradebook could not be used: {error.orig}. What it already held is safe.") from error
    finally:
        engine.dispose()


def _create_tables(connection: Connection) -> None:
    """As nbgrader does, but without running `alembic`, which needs an activated environment and a UTF-8 locale."""
    if not inspect(connection).has_table("assignment"):
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory

        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    api.Base.metadata.create_all(connection)
    _OURS.create_all(connection)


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
