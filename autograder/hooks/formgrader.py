"""Formgrader's totals. It adds up marks itself, with no late penalty and no way to configure one, so it is wrapped."""

import functools
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI

Row = dict[str, Any]
# Each method that gives totals, and from its arguments and one of its rows, what that row adds up.
TOTALS: dict[str, Callable[..., tuple[str, ...]]] = {
    "get_student": lambda row, *_, **__: (row["id"],),
    "get_students": lambda row: (row["id"],),
    "get_submission": lambda row, *_, **__: (row["student"], row["name"]),
    "get_submissions": lambda row, assignment_id: (row["student"], assignment_id),
    "get_notebook_submissions": lambda row, assignment_id, notebook_id: (row["student"], assignment_id, notebook_id),
    "get_student_notebook_submissions": lambda row, student_id, assignment_id: (student_id, assignment_id, row["name"]),
}


@functools.cache
def show_totals_after_penalties() -> None:
    for name, scope in TOTALS.items():
        setattr(NbGraderAPI, name, _after_penalties(getattr(NbGraderAPI, name), scope))


def _after_penalties(method: Callable[..., Any], scope: Callable[..., tuple[str, ...]]) -> Callable[..., Any]:
    @functools.wraps(method)
    def wrapped(api: NbGraderAPI, *args: Any, **kwargs: Any) -> Any:
        found = method(api, *args, **kwargs)
        rows = [row for row in (found if isinstance(found, list) else [found]) if row and row["score"]]
        penalties = _penalties(api) if rows else {}
        for row in rows:
            row["score"] = round(row["score"] - penalties.get(scope(row, *args, **kwargs), 0), 6)
        return found

    return wrapped


def _penalties(api: NbGraderAPI) -> dict[tuple[str, ...], float]:
    from autograder.course.folder import Course
    from autograder.gradebook.connection import looked_at
    from autograder.gradebook.lateness import late_work

    totals: dict[tuple[str, ...], float] = defaultdict(float)
    if Path(api.coursedir.root, ".treecourse").exists():  # the same server may also show courses that are not ours
        course = Course(api.coursedir, api.config)
        with looked_at(course) as db:
            for (assignment, student), late in late_work(course, db).items():
                for notebook, penalty in late.penalties.items():
                    for scope in ((student,), (student, assignment), (student, assignment, notebook)):
                        totals[scope] += penalty
    return totals
