"""Keeping what nbgrader's exchange serves the same as the release."""

import logging
from pathlib import Path

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeError, default
from nbgrader.utils import temp_attrs

from autograder.basics.summary import Summary
from autograder.course.folder import Course


def is_in_exchange(course: Course, assignment: str) -> bool:
    root = default.Exchange(config=course.config).root
    return Path(root, course.directory.course_id, "outbound", assignment).is_dir()


def update_exchange(course: Course, assignment: str, summary: Summary) -> None:
    """What students can already fetch must be what is graded. Nothing new is put there."""
    with temp_attrs(course.directory, assignment_id=assignment):
        exchange = default.ExchangeReleaseAssignment(
            coursedir=course.directory, authenticator=Authenticator(config=course.config), config=course.config
        )
        exchange.force, exchange.log = True, logging.Logger("exchange", logging.CRITICAL + 1)
        try:
            if is_in_exchange(course, assignment):
                exchange.start()
                summary.lines.append("The exchange now serves this version. Students who fetched keep their copy.")
        except (ExchangeError, OSError) as error:
            summary.problems.append(f"The exchange still serves the old {assignment}: {error}")
