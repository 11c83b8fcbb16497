"""Whose numbers, and whose hub login, each submission shows. A person decides what it means: no mark changes."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.course.folder import Course
from autograder.gradebook.people import Known, people_of
from autograder.gradebook.tables import RESULTS
from course_lib.checking.sheet import is_paper, tidy_name


def names_to_look_at(course: Course, db: Session, assignment: str) -> list[str]:
    results = select(RESULTS.c.student, RESULTS.c.result["names"], RESULTS.c.result["logins"])
    rows = db.execute(results.filter_by(assignment=assignment, problem=None).order_by(RESULTS.c.student)).all()
    people = people_of(course, db, assignment)
    owners: dict[str, Known] = {alias: person for person in reversed(people.values()) for alias in person.aliases}
    users, was_printed = defaultdict(list), course.store.has("printed", assignment)
    remarks: list[str] = []
    for student, names, logins in rows:
        names = [name for name in names or [] if not (is_paper(name) and was_printed)]
        for name in names:
            users[name].append(student)
        me = people.get(student) or Known(student)
        by_exchange = (course.folder("submitted", assignment, student) / "submission_secret.txt").exists()
        remarks += _not_theirs(me, names, logins or [], owners, is_sure=by_exchange or bool(me.logins))
    shared = [
        f"{', '.join(students)} share the numbers of " + (repr(name) if name else "a blank student_id")
        for name, students in users.items()
        if len(students) > 1
    ]
    return shared + remarks


def _not_theirs(
    me: Known, names: list[str], logins: list[str], owners: dict[str, Known], is_sure: bool
) -> Iterator[str]:
    """`is_sure` says that we know this student's login, from the roster or from the hub's exchange."""
    for what, texts in (("used the name", names), ("has checks that were run under the hub login", logins)):
        for text in sorted(set(map(tidy_name, texts)) - me.aliases - {""}):
            if text in owners:
                yield f"{me} {what} {text!r}, which belongs to {owners[text]}"
            elif is_sure or (texts is logins and text not in names):
                yield f"{me} {what} {text!r}, which is not their login"
