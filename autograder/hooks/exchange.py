"""nbgrader's exchange, in a course that also holds simulated students or work from an LMS."""

from nbgrader.exchange import default
from nbgrader.utils import temp_attrs

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.marks import standings
from autograder.gradebook.simulated import remove_simulated, simulated_students
from autograder.rebuild.finding import EXCHANGE_FILES


class Collect(default.ExchangeCollect):
    def copy_files(self) -> None:
        assignment = self.coursedir.assignment_id
        try:
            course = Course(self.coursedir, self.config)
            with opened(course) as db:
                super().copy_files()
                if self.src_records and simulated_students(course, assignment):
                    count = remove_simulated(course, db, assignment)
                    self.log.warning("%d simulated students were removed, to make way for real ones.", count)
        except CourseError as error:
            self.fail(str(error))


class ReleaseFeedback(default.ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        try:
            held_back = self._held_back(Course(self.coursedir, self.config), self.coursedir.assignment_id)
        except CourseError as error:
            self.fail(str(error))
        for reason, students in held_back.items():
            if students:
                self.log.warning("No feedback is released for %s: %s", ", ".join(students), reason)
        excluded = [self.coursedir.student_id_exclude, *(name for names in held_back.values() for name in names)]
        with temp_attrs(self.coursedir, student_id_exclude=",".join(excluded)):
            super().copy_files()

    def _held_back(self, course: Course, assignment: str) -> dict[str, list[str]]:
        folders = {s: course.folder("feedback", assignment, s) for s in course.students(assignment, stage="feedback")}
        elsewhere = [s for s, folder in folders.items() if not all((folder / name).exists() for name in EXCHANGE_FILES)]
        stale = []
        if course.store.has("blueprints", assignment):
            with opened(course) as db:
                everyone = standings(course, db, Blueprint.load(course.store, assignment))
                stale = [each.student for each in everyone if each.student in folders and not each.result]
        return {"they did not hand in through the exchange": elsewhere, "their page is out of date": stale}
