"""What collecting found out about each student, kept for feedback, the report and export."""

from dataclasses import asdict, dataclass, field
from typing import TypedDict

from autograder.course import Course


class Person(TypedDict):
    name: str
    logins: list[str]  # what else the roster calls them
    prefix: str  # how the download named their files
    problem: str  # why nothing of theirs was filed
    attempts: list[str]  # digests of every attempt seen, so that an old download changes nothing


@dataclass
class Collected:
    system: str = ""
    download: str = ""
    students: dict[str, Person] = field(default_factory=dict)

    @classmethod
    def load(cls, course: Course, assignment: str) -> "Collected":
        return cls(**course.store.read("collected", assignment, {}))

    def save(self, course: Course, assignment: str) -> None:
        course.store.write("collected", assignment, asdict(self))

    def person(self, student: str) -> Person:
        return self.students.setdefault(student, Person(name="", logins=[], prefix="", problem="", attempts=[]))
