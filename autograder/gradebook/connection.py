"""Opening the gradebook, and saying why when that fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader import api, dbutil
from sqlalchemy import Connection, create_engine, inspect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.course.folder import Course
from autograder.gradebook.backups import newest_backup
from autograder.gradebook.tables import OURS

CAUSES = {
    "SQLITE_BUSY": "another program has it locked. Close that, such as a database browser, and run this again",
    "SQLITE_NOTADB": "it is damaged, or was overwritten with something else",
    "SQLITE_CORRUPT": "it is damaged",
    "SQLITE_READONLY": "you may not write to it, or to its folder",
    "SQLITE_CANTOPEN": "it cannot be opened. Check its permissions",
    "SQLITE_FULL": "the disk is full. What it already held is safe",
    "SQLITE_IOERR": "the disk is full or failing. What it already held is safe",
}


@contextmanager
def opened(course: Course) -> Iterator[Session]:
    """Commits when the block ends well. Holds the course's lock throughout."""
    try:
        with course.locked(), looked_at(course) as db:
            _create_tables(db.connection())
            db.merge(api.Course(id=course_id(course)))
            db.commit()
            yield db
            db.commit()
    except (DBAPIError, sqlite3.Error) as error:
        fault = getattr(error, "orig", error)
        kind = getattr(fault, "sqlite_errorname", "")
        cause = next((text for start, text in CAUSES.items() if kind.startswith(start)), str(fault))
        raise CourseError(f"The gradebook could not be used: {cause}. {newest_backup(course)}") from error


@contextmanager
def looked_at(course: Course) -> Iterator[Session]:
    """For a glance that must not wait for a long command to finish."""
    engine = create_engine(course.directory.db_url)
    try:
        with Session(engine, info={"course": course}) as db:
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
