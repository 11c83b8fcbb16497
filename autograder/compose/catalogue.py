"""Every exercise that a course can ask, its own included."""

import difflib
from dataclasses import dataclass, field

from nbformat import NotebookNode

from autograder.basics.errors import CourseError
from autograder.course.folder import Course
from autograder.release.lesson_layout import ASK, CHECK, exercise_cells
from autograder.release.student_copy import read_master
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.declaration import Declaration, DeclarationError, FunctionExercise, is_drawn

OWN_NUMBERS, FUNCTION, FIXED = "own numbers", "function", "fixed numbers"
FUNCTION_POINTS = 3


@dataclass(eq=False)
class Entry:
    assignment: str
    exercise: Declaration
    points: float
    answer_cell: str = ""  # its source in the assignment's master, if it has one
    cells_above: list[NotebookNode] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.assignment}/{self.exercise.id}"

    @property
    def kind(self) -> str:
        if isinstance(self.exercise, FunctionExercise):
            return FUNCTION
        return OWN_NUMBERS if is_drawn(self.exercise) else FIXED

    @property
    def title(self) -> str:
        """An exam's own title for a question is only its number."""
        revise = getattr(self.exercise, "revise", None)
        return revise["topic"] if revise and self.exercise.title.startswith("Question") else self.exercise.title

    @property
    def topic(self) -> str:
        return self.exercise.topic.replace("_", " ")

    @property
    def text(self) -> str:
        """What a search looks in."""
        return f"{self.id} {self.title} {self.topic} {self.kind}".casefold()


def entries_of(course: Course, assignment: str) -> list[Entry]:
    """In the master's order, and then those that have no cells."""
    bank = Bank(course.root)
    try:
        waiting = {exercise.id: exercise for exercise in bank.of(assignment)} if bank.has(assignment) else {}
    except DeclarationError as error:
        raise CourseError(str(error)) from error
    entries = []
    for cells in [read_master(path).cells for path in course.masters(assignment)] if waiting else []:
        for answer, check in exercise_cells(cells):
            names = CHECK.findall(check.source) if check else [name for _, name in ASK.findall(answer.source)]
            if names and (exercise := waiting.pop(names[0], None)):
                points = (check.metadata.nbgrader.get("points") if check else 0) or _usual_points(exercise)
                entries.append(Entry(assignment, exercise, points, answer.source, cells[: cells.index(answer)]))
    return entries + [Entry(assignment, exercise, _usual_points(exercise)) for exercise in waiting.values()]


def _usual_points(exercise: Declaration) -> float:
    return FUNCTION_POINTS if isinstance(exercise, FunctionExercise) else len(exercise.parts)


def find_entries(course: Course, full_ids: list[str]) -> list[Entry]:
    known: dict[str, Entry] = {}
    for full_id in full_ids:
        assignment = full_id.rpartition("/")[0]
        if full_id not in known and assignment:
            known |= {entry.id: entry for name in course.assignments(assignment) for entry in entries_of(course, name)}
        if full_id not in known:
            guess = "".join(f" Is it {near}?" for near in difflib.get_close_matches(full_id, known, 1))
            raise CourseError(f"There is no exercise {full_id!r}.{guess} See: treecourse catalogue")
    return [known[full_id] for full_id in full_ids]
