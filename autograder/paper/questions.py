"""An assignment's questions as paper has them: with boxes in the place of variables."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.blueprint import Blueprint, Slot
from autograder.course.on_paper import can_be_typed
from autograder.pages.figures import figure_files
from autograder.typeset.documents import Block, Document, boxes, code, markdown, plain, question, room
from course_lib.checking.sheet import PartSheet, Sheet, VariantSheet

LINES_A_MINUTE = 1
USUAL_MINUTES = 5  # where a sheet has none


@dataclass
class Question:
    """One marked cell, on one set of numbers."""

    title: str
    slot: Slot
    text: str
    solution: str
    sheet: Sheet | None = None
    variant: VariantSheet | None = None
    given_code: str = ""  # the start of a function to write
    boxes: dict[str, int] = field(default_factory=dict)  # the number of each variable's box

    @property
    def typed_parts(self) -> list[PartSheet]:
        return self.sheet["parts"] if self.sheet and can_be_typed(self.sheet) else []

    def worded(self, text: str) -> str:
        for name, number in self.boxes.items():
            text = text.replace(f"`{name}`", f"box {number}")
        return text

    def block(self, heading: str, blocks: list[Block], together: bool = True) -> Block:
        points = self.slot.points or 0
        return question(heading, f"{points:g} point{'s' * (points != 1)}" if points else "", blocks, together)

    def posed(self, document: Document, root: Path) -> list[Block]:
        figures = figure_files(root, self.variant, "svg") if self.variant else []
        text = re.sub(r"(?m)^- (?=\*\*\(\w\)\*\*)(.*)$", r"\1\n", self.worded(self.text))  # options need no bullets
        return [markdown(text), *(document.picture(data, "svg") for data, _ in figures)]

    def space_to_answer(self) -> list[Block]:
        minutes = self.sheet.get("minutes", USUAL_MINUTES) if self.sheet else 10
        lines = room(min(14, max(2, minutes * LINES_A_MINUTE)))
        if self.sheet and "function" in self.sheet:
            return [code(self.given_code), room(min(18, max(8, minutes)))]
        if not self.typed_parts:
            names = ", ".join(part["name"] for part in self.sheet["parts"]) if self.sheet else ""
            return [plain(f"Write or draw your answers below, and label them: {names}."), lines] if names else [lines]
        labels = [
            (f"Box {self.boxes[part['name']]}" if self.boxes else part["name"], _on_paper(part["note"]))
            for part in self.typed_parts
        ]
        return [lines, boxes(labels)]


def question_of(blueprint: Blueprint, notebook: str, slot: Slot, sheet: Sheet | None, number: int) -> Question:
    """`number` chooses among the sheet's variants."""
    title = blueprint.title(notebook, slot)
    if sheet is None:
        model = f"```python\n{slot.model}\n```" if slot.kind == "code" else slot.model
        text = re.sub(r"\A\*\*.+?\*\*\s*(\([\d.]+ points?\))?\s*", "", blueprint.question_of(notebook, slot))
        return Question(title, slot, text, model)
    variant = sheet["variants"][number]
    stub = next(s.released for s in blueprint.notebooks[notebook] if s.role == "answer" and s.exercise == slot.exercise)
    start = re.sub(r"(?m)^\s*return \.\.\..*\n?", "", stub)
    return Question(title, slot, variant["question"], variant["solution"], sheet, variant, start)


def _on_paper(note: str) -> str:
    note = re.sub(r'^one of "A".*', "a letter", note)
    return re.sub(r',? in (quotes|square brackets)|["`]', "", note)
