"""A lesson to read or work on, its solution booklet, and its figures. All are on numbers that nobody is graded on."""

import base64
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, as_json, write_files
from autograder.course.blueprint import NAME_CELL, Blueprint, Slot
from autograder.course.folder import Course
from autograder.paper.questions import Question, question_of
from autograder.rebuild.filling import filled_notebook
from autograder.rebuild.names import names_in
from autograder.release.exercises import rehearsals_of
from autograder.release.lesson_layout import is_question_cell
from autograder.typeset.documents import Block, Document, code, markdown, plain, room

FOR_PRINT = """%config InlineBackend.figure_formats = ["png", "svg"]
import os; os.environ["TREE_COURSE_PRINTING"] = "1" """
PICTURE = re.compile(r"!\[[^\]]*\]\(([^)\s]+)[^)]*\)")
ONLY_A_PICTURE = re.compile(r"((figures|explorers)\.\w+\([^\n]*\)\s*)+")
ON_SCREEN_ONLY = ("lesson.", "practice.")


class Booklet:
    def __init__(self, course: Course, blueprint: Blueprint) -> None:
        self.course, self.blueprint = course, blueprint
        self.title = blueprint.preamble()[0]
        self.sheets = blueprint.sheets | rehearsals_of(course, blueprint, {})
        self.figures: Files = {}

    def lesson(self) -> Document:
        document = Document(self.title, self.title)
        for notebook, slots in self.blueprint.notebooks.items():
            for slot, outputs in zip(slots, self._outputs(slots), strict=True):
                if question := self._question(notebook, slot):
                    blocks = [*question.posed(document, self.course.root), *question.space_to_answer()]
                    document.blocks.append(question.block(question.title, blocks))
                elif slot.role == "answer" and slot.grade_id != NAME_CELL:
                    document.blocks += [code(slot.released), room(4)] if slot.kind == "code" else [room(8)]
                elif slot.kind == "markdown" and not is_question_cell(slot.grade_id, self.sheets):
                    document.blocks += self._text(document, slot)
                elif self._is_example(slot) and slot.grade_id != "setup":
                    document.blocks += [] if ONLY_A_PICTURE.fullmatch(slot.released) else [code(slot.released)]
                    document.blocks += [b for output in outputs for b in self._output(document, slot, output)]
        return document

    def solutions(self) -> Document:
        document = Document(f"Solutions: {self.title}", f"Solutions: {self.title}")
        for notebook, slot in self.blueprint.slots():
            question = self._question(notebook, slot)
            if not question and slot.role == "answer" and slot.grade_id != NAME_CELL:
                question = question_of(self.blueprint, notebook, slot, None, 0)
            if question:
                blocks = [*question.posed(document, self.course.root), plain("Solution", bold=True)]
                document.blocks.append(question.block(question.title, [*blocks, markdown(question.solution)], False))
        return document

    def _question(self, notebook: str, slot: Slot) -> Question | None:
        if slot.role != "answer" or not slot.exercise:
            return None
        check = (each for each in self.blueprint.notebooks[notebook][::-1] if each.exercise == slot.exercise)
        return question_of(self.blueprint, notebook, next(check), self.sheets[slot.exercise], 0)

    def _is_example(self, slot: Slot) -> bool:
        """A cell that needs the reader's answers, or the self-check, has nothing to show on paper."""
        answers = {name for _, each in self.blueprint.slots() for name in each.names if each.exercise}
        is_code = slot.kind == "code" and slot.role in ("locked", "free")
        on_screen = any(words in slot.released for words in ON_SCREEN_ONLY)
        return is_code and not on_screen and answers.isdisjoint(names_in(slot.released).needs)

    def _outputs(self, slots: list[Slot]) -> list[list[Any]]:
        notebook = nbformat.reads(as_json(filled_notebook(slots, "", lambda slot: "")), as_version=4)
        for slot, cell in zip(slots, notebook.cells, strict=True):
            cell.source = slot.released if self._is_example(slot) else ""
        notebook.cells.insert(0, nbformat.v4.new_code_cell(FOR_PRINT))
        released = self.course.folder("release", self.blueprint.assignment)
        if not released.exists():
            raise CourseError(f"{released} is missing. Run: treecourse release {self.blueprint.assignment}")
        with tempfile.TemporaryDirectory() as scratch:
            paths = self.course.paths_in(released, [], links=True)
            write_files(Path(scratch), {path.relative_to(released).as_posix(): path.read_bytes() for path in paths})
            resources = {"metadata": {"path": scratch}}
            NotebookClient(
                notebook, timeout=600, allow_errors=True, coalesce_streams=True, resources=resources
            ).execute(stderr=subprocess.DEVNULL)
        return [cell.get("outputs", []) for cell in notebook.cells[1:]]

    def _text(self, document: Document, slot: Slot) -> list[Block]:
        given = self.course.source_files(self.blueprint.assignment) if "![" in slot.released else {}
        given |= {
            f"attachment:{n}": base64.b64decode(d) for n, kinds in slot.attachments.items() for d in kinds.values()
        }
        text = slot.released.removeprefix(f"# {self.title}")
        is_for_the_screen = text.startswith("Type your login") or text.strip() == "## Where am I?"
        blocks = []
        for place, piece in enumerate([] if is_for_the_screen else PICTURE.split(text.removesuffix("## Where am I?"))):
            if place % 2 and piece in given:
                blocks.append(document.picture(given[piece], Path(piece).suffix[1:].lower()))
            else:
                blocks.append(plain(f"(A picture: {piece})") if place % 2 else markdown(piece))
        return blocks

    def _output(self, document: Document, slot: Slot, output: Any) -> list[Block]:
        data = output.get("data", {})
        if "image/png" in data:
            files = {"png": base64.b64decode(data["image/png"])}
            files |= {"svg": data["image/svg+xml"].encode()} if "image/svg+xml" in data else {}
            called = re.search(r"(?:figures|explorers)\.(\w+)", slot.released)
            number = len({name.partition("-")[0] for name in self.figures}) + 1
            name = f"{number:02}-{called[1] if called else slot.cell_id}"
            self.figures |= {f"{name}.{kind}": picture for kind, picture in files.items()}
            kind = "svg" if "svg" in files else "png"
            return [document.picture(files[kind], kind)]
        if output["output_type"] == "error":
            return [code(f"{output['ename']}: {output['evalue']}", is_output=True)]
        text = output.get("text") or (data.get("text/plain") if output["output_type"] == "execute_result" else "")
        return [code(text, is_output=True)] if text else []
