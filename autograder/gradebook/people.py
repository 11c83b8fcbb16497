"""Everyone whom the course knows of, from rosters, submissions and the gradebook."""

from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.course import Course
from autograder.gradebook.tables import STUDENTS
from autograder.lms.record import Collected
from autograder.simulate import SIMULATED
from course_lib.checking.sheet import tidy_name


@dataclass
class Known:
    id: str
    name: str = ""
    logins: list[str] = field(default_factory=list)

    @property
    def aliases(self) -> set[str]:
        """What they might type as their `student_id`."""
        texts = [self.id, self.name, *self.logins, *(login.partition("@")[0] for login in self.logins)]
        return set(map(tidy_name, texts)) - {""}

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def people_of(course: Course, db: Session, assignment: str) -> dict[str, Known]:
    """By id. What this assignment's own download and roster said of an id comes first."""
    people: dict[str, Known] = {}
    for each in dict.fromkeys([assignment, *course.assignments()]):
        for student, person in Collected.load(course, each).students.items():
            people.setdefault(student, Known(student, person["name"], person["logins"]))
    for row in db.execute(select(STUDENTS)):
        name = " ".join(filter(None, [row.first_name, row.last_name]))
        people.setdefault(row.id, Known(row.id, name, list(filter(None, [row.email, row.lms_user_id]))))
    for student in course.students(assignment):
        people.setdefault(student, Known(student))
    return {student: person for student, person in people.items() if not student.startswith(SIMULATED)}
