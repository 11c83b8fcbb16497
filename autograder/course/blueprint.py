"""Everything needed to grade an assignment, fixed at release and holding only plain data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from autograder.basics.errors import CourseError
from autograder.course.store import Store
from course_lib.checking.sheet import Sheet, variant_number
from course_lib.exercises import WRITTEN_QUESTION_STARTS
from course_lib.plain import as_code, decode

NAME_CELL = "student-id"
NAME_VARIABLE = "student_id"


@dataclass
class Slot:
    """One cell of the released notebook."""

    role: Literal["answer", "test", "locked", "free"]
    kind: str  # code, markdown or raw
    cell_id: str
    grade_id: str
    released: str  # the source that students received
    graded: str  # with hidden tests put back
    model: str  # with the model answer put back
    metadata: dict[str, Any]
    attachments: dict[str, Any] = field(default_factory=dict)
    exercise: str = ""  # the declared exercise that this cell answers or checks
    names: list[str] = field(default_factory=list)  # that exercise's variables

    @property
    def points(self) -> float | None:
        marks = self.metadata.get("nbgrader", {})
        return float(marks["points"]) if marks.get("grade") or marks.get("task") else None

    @property
    def by_hand(self) -> bool:
        return self.points is not None and (self.role != "test" or self.kind != "code")


@dataclass
class Blueprint:
    assignment: str
    notebooks: dict[str, list[Slot]]  # by name, without .ipynb
    sheets: dict[str, Sheet]  # empty for an ordinary nbgrader assignment
    stamp: str
    exam: bool
    digest: str = ""
    additions: dict[str, str] = field(default_factory=dict)  # the source of the course's own modules for students
    check_until_right: bool = False  # whether the handout has a key for own numbers

    def slots(self) -> Iterator[tuple[str, Slot]]:
        return ((notebook, slot) for notebook, slots in self.notebooks.items() for slot in slots)

    def marked(self) -> list[tuple[str, Slot]]:
        return [(notebook, slot) for notebook, slot in self.slots() if slot.points is not None]

    @property
    def max_score(self) -> float:
        return sum(slot.points or 0 for _, slot in self.slots())

    def title(self, notebook: str, slot: Slot) -> str:
        """A written question's title is the bold text with which it starts."""
        if slot.exercise:
            return self.sheets[slot.exercise]["title"]
        bold = re.match(r"\*\*(.+?)\*\*", self.question_of(notebook, slot)) if slot.by_hand else None
        return bold[1] if bold else slot.grade_id

    def preamble(self) -> tuple[str, str]:
        """The title of the first notebook, and the rest of its first cell."""
        first = next((slot for _, slot in self.slots()), None)
        text = first.released if first and first.kind == "markdown" else ""
        heading = re.match(r"# +(.+)", text)
        return (heading[1], text[heading.end() :]) if heading else (self.assignment, text)

    def model_for(self, slot: Slot, name: str) -> str:
        """The model answer. Only a master has the key that `lesson.model` needs, so here its values are written out."""
        return self.typed_answer(slot, name) if slot.exercise and "lesson.model(" in slot.model else slot.model

    def typed_answer(self, slot: Slot, name: str) -> str:
        """The right values on this name's numbers."""
        sheet = self.sheets[slot.exercise]
        rights = decode(sheet["variants"][variant_number(sheet, self.stamp, name)]["rights"])
        return "\n".join(f"{variable} = {as_code(value)}" for variable, value in zip(slot.names, rights, strict=True))

    def label(self, notebook: str, slot: Slot) -> str:
        """A name for the cell that is unique in the assignment."""
        return slot.grade_id if len(self.notebooks) == 1 else f"{notebook}.{slot.grade_id}"

    def question_of(self, notebook: str, slot: Slot) -> str:
        """A written answer's question is the text just above it. A task is its own question."""
        slots = self.notebooks[notebook]
        if slot.role != "answer":
            return slot.released
        place = next(place for place, each in enumerate(slots) if each is slot)
        above = slots[place - 1]
        text = above.released if place and above.kind == "markdown" and above.role != "answer" else ""
        introduction = rf"(?s)\A.*\n(?={re.escape(WRITTEN_QUESTION_STARTS)})|\A#[^\n]*\n+"
        return re.sub(introduction, "", text)

    def to_data(self) -> dict[str, Any]:
        notebooks = {name: [vars(slot) for slot in slots] for name, slots in self.notebooks.items()}
        return vars(self) | {"notebooks": notebooks}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Blueprint":
        notebooks = {name: [Slot(**slot) for slot in slots] for name, slots in data["notebooks"].items()}
        return replace(cls(**data), notebooks=notebooks)

    @classmethod
    def load(cls, store: Store, assignment: str) -> "Blueprint":
        if (data := store.read("blueprints", assignment)) is None:
            store.check_seed()
            raise CourseError(f"{assignment} has not been released here. Run: treecourse release {assignment}")
        return cls.from_data(data)
