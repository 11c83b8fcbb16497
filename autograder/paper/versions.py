"""Numbered versions of a paper, each with its own numbers and order, and a key."""

import re
from dataclasses import dataclass
from random import Random

import numpy as np

from autograder.basics.errors import CourseError
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.paper.questions import Question, question_of
from autograder.typeset.documents import Block, Document, boxes, markdown, plain
from course_lib.checking.sheet import PAPER, PartSheet, variant_number
from course_lib.display import code_span
from course_lib.plain import as_code, decode

LIKELY = 6  # wrong answers in a key, for each box
HOW_TO_ANSWER = (
    "Write each answer in its box, and use the space above the boxes for your working. Give a number as a fraction, "
    "or to four significant digits. Put semicolons between the items of a list."
)


@dataclass
class Version:
    number: int
    questions: list[Question]

    def layout(self) -> list[list[str]]:
        """The exercise and the variable of each box, in order."""
        return [[each.slot.exercise, name] for each in self.questions for name in each.boxes]


def version_of(course: Course, blueprint: Blueprint, number: int) -> Version:
    """Written questions stay last, in their order, since they may speak of the others."""
    declared, written = [], []
    for notebook, slot in blueprint.marked():
        if sheet := blueprint.sheets.get(slot.exercise):
            variant = variant_number(sheet, blueprint.stamp, f"{PAPER}{number}")
            declared.append(question_of(blueprint, notebook, slot, sheet, variant))
        elif slot.by_hand:
            written.append(question_of(blueprint, notebook, slot, None, 0))
        else:
            raise CourseError(f"{blueprint.assignment} has the test cell {slot.grade_id}, which paper cannot run.")
    if not (declared or written):
        raise CourseError(f"{blueprint.assignment} has no question that carries points.")
    Random(f"{course.store.seed()}/{blueprint.assignment}/{number}").shuffle(declared)
    box = 0
    for each in declared:
        each.boxes = {part["name"]: (box := box + 1) for part in each.typed_parts}
    return Version(number, declared + written)


def paper(course: Course, blueprint: Blueprint, version: Version, edition: str) -> Document:
    document = _document(blueprint, version, edition, "")
    document.blocks += [boxes([("Name", ""), ("Login or student id", "")])]
    document.blocks += [markdown(blueprint.preamble()[1]), plain(HOW_TO_ANSWER)]
    for place, each in enumerate(version.questions, start=1):
        blocks = [*each.posed(document, course.root), *each.space_to_answer()]
        document.blocks.append(each.block(f"Question {place}" + ("" if each.sheet else f". {each.title}"), blocks))
    return document


def key(course: Course, blueprint: Blueprint, version: Version, edition: str) -> Document:
    document = _document(blueprint, version, edition, "Key to ")
    rows = [
        f"| {place} | {each.boxes[part['name']]} | {_right(each, index)} | {_share(each):.3g} |"
        for place, each in enumerate(version.questions, start=1)
        for index, part in enumerate(each.typed_parts)
    ]
    if rows:
        document.blocks.append(markdown("\n".join(["| Question | Box | Answer | Points |", "|-:|-:|:-|-:|", *rows])))
    for place, each in enumerate(version.questions, start=1):
        blocks = [
            *each.posed(document, course.root),
            plain("Solution", bold=True),
            markdown(each.worded(each.solution)),
        ]
        blocks += [block for part in each.typed_parts for block in _likely_wrong(each, part)]
        how = "" if each.typed_parts else ", marked by hand"
        document.blocks.append(each.block(f"Question {place}. {each.title} ({each.slot.grade_id}{how})", blocks, False))
    return document


def _document(blueprint: Blueprint, version: Version, edition: str, prefix: str) -> Document:
    title = prefix + blueprint.preamble()[0]
    document = Document(title, f"{title}, version {version.number} (edition {edition})")
    document.blocks.append(plain(f"Version {version.number}", bold=True))
    return document


def _share(question: Question) -> float:
    return (question.slot.points or 0) / len(question.boxes)


def _right(question: Question, index: int) -> str:
    assert question.variant
    return _typed(as_code(decode(question.variant["rights"])[index], limit=200))


def _likely_wrong(question: Question, part: PartSheet) -> list[Block]:
    assert question.variant
    name, meanings = part["name"], dict[str, str]()
    known = question.variant["known"][name]
    rights = [reading for reading, mistake in known if mistake is None]
    for reading, mistake in known:
        if mistake and reading not in rights:
            value = _typed(question.variant["mistaken_code"][name][mistake].partition(" = ")[2])
            meanings.setdefault(value, part["mistakes"][mistake])
    rows = [f"| {value} | {message.replace('|', '/')} |" for value, message in list(meanings.items())[:LIKELY]]
    heading = f"| In box {question.boxes[name]} | What it means |"
    return [markdown("\n".join([heading, "|:-|:-|", *rows]))] if rows else []


def _typed(code: str) -> str:
    """A value as the key shows it: with six significant digits, and no Python around it."""
    code = re.sub(r"Fraction\((-?\d+), (\d+)\)", r"\1/\2", code.removeprefix("np.array"))
    code = re.sub(
        r"\d+\.\d+(e-?\d+)?",
        lambda number: np.format_float_positional(float(number[0]), 6, fractional=False, trim="-"),
        code,
    )
    return code_span(code.strip("()[]").replace("'", "").replace("|", "/"))
