"""What collecting found out about each student, kept for feedback, the report and export."""

from dataclasses import asdict, dataclass, field
from typing import NotRequired, TypedDict

from autograder.course.folder import Course


class Person(TypedDict):
    name: str  # of the student, or of the group
    logins: list[str]  # what else the roster calls them
    prefix: str  # how the download named the files of the attempt that was filed
    problem: str  # why nothing of theirs was filed
    attempts: list[str]  # digests of every attempt seen, so that an old download changes nothing
    file: NotRequired[str]  # their own name for what was filed
    saved: NotRequired[float]  # the time on that file in the download
    section: NotRequired[str]
    members: NotRequired[dict[str, str]]  # of a group: their names, by id


def new_person(name: str = "") -> Person:
    return Person(name=name, logins=[], prefix="", problem="", attempts=[])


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
        return self.students.setdefault(student, new_person())

    def called_late(self) -> list[str]:
        """Canvas writes it into the names of their files."""
        late = ((s, p) for s, p in self.students.items() if "_LATE_" in f"_{p['prefix']}" and self.system == "Canvas")
        return [f"{person['name']} ({student})" if person["name"] else student for student, person in late]
