"""Opening and backing up the gradebook."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from nbgrader import api, dbutil
from sqlalchemy import Connection, create_engine, inspect, make_url
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradebook.tables import OURS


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


@contextmanager
def looked_at(course: Course) -> Iterator[Session]:
    """For a glance that must not wait for a long command to finish."""
    engine = create_engine(course.directory.db_url)
    try:
        with Session(engine) as db:
            yield db
    finally:
        engine.dispose()


def _create_tables(connection: Connection) -> None:
    """As nbgrader does, but without running `alembic`, which needs an activated environment and a UTF-8 locale."""
    if not inspect(connection).has_table("assignment"):
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory

        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    api.Base.metadata.create_all(connection)
    OURS.create_all(connection)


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
