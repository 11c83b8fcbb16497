"""Everyone whom the course knows of, from rosters, submissions and the gradebook."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.spelling import id_key, in_ascii, name_key, unpadded, words_of
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.simulated import SIMULATED
from autograder.gradebook.tables import STUDENTS
from course_lib.checking.sheet import tidy_name


@dataclass(eq=False)
class Known:
    id: str
    name: str = ""
    logins: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)  # the names in a group

    @property
    def aliases(self) -> set[str]:
        """What they might type as their `student_id`."""
        texts = [self.id, self.name, *self.members, *self.logins, *(login.partition("@")[0] for login in self.logins)]
        return set(map(tidy_name, texts)) - {""}

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def people_of(course: Course, db: Session, assignment: str) -> dict[str, Known]:
    """By id. What this assignment's own download and roster said of an id comes first."""
    people: dict[str, Known] = {}
    for each in dict.fromkeys([assignment, *course.assignments()]):
        for student, person in Collected.load(course, each).students.items():
            members = list(person.get("members", {}).values())
            people.setdefault(student, Known(student, person["name"], person["logins"], members))
    for row in db.execute(select(STUDENTS)):
        name = " ".join(filter(None, [row.first_name, row.last_name]))
        people.setdefault(row.id, Known(row.id, name, list(filter(None, [row.email, row.lms_user_id]))))
    for student in course.students(assignment):
        people.setdefault(student, Known(student))
    return {student: person for student, person in people.items() if not student.startswith(SIMULATED)}


def called(text: str, people: Iterable[Known]) -> list[Known]:
    """Those whom an instructor could mean, on the best evidence: an id, then a login, then a whole name."""
    everyone, key = list(people), unpadded(id_key(text))
    return (
        [each for each in everyone if id_key(each.id) == id_key(text)]
        or [each for each in everyone if key in (unpadded(id_key(login)) for login in [each.id, *each.logins])]
        or [each for each in everyone if name_key(text) in map(name_key, [each.id, each.name, *each.members])]
        or [each for each in everyone if text.isascii() and name_key(in_ascii(text)) == name_key(in_ascii(each.name))]
    )


def nearest(text: str, people: Iterable[Known], count: int = 5) -> list[Known]:
    def likeness(person: Known) -> tuple[float, float]:
        words = {word for alias in person.aliases for word in words_of(in_ascii(alias))}
        closest = max(difflib.SequenceMatcher(None, id_key(text), alias).ratio() for alias in person.aliases)
        return len(words.intersection(words_of(in_ascii(text)))), closest

    return sorted(people, key=likeness, reverse=True)[:count]
