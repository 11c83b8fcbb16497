"""A document as plain data. `page.typ` gives each kind of block its look."""

from dataclasses import dataclass, field
from typing import Any

from autograder.basics.files import Files, digest

Block = dict[str, Any]


@dataclass
class Document:
    title: str
    footer: str
    blocks: list[Block] = field(default_factory=list)
    files: Files = field(default_factory=dict)  # the pictures that its blocks name

    def picture(self, data: bytes, kind: str) -> Block:
        name = f"{digest({'': data})[:20]}.{kind}"
        self.files[name] = data
        return {"kind": "picture", "file": name}


def markdown(text: str) -> Block:
    """For the course's and the instructor's words."""
    return {"kind": "markdown", "text": text}


def plain(text: str, bold: bool = False) -> Block:
    """It stays text, whatever it holds."""
    return {"kind": "plain", "text": text, "bold": bold}


def code(text: str, is_output: bool = False) -> Block:
    return {"kind": "output" if is_output else "code", "text": text.strip("\n")}


def question(heading: str, aside: str, blocks: list[Block], together: bool = True) -> Block:
    """With `together`, it is kept on one page if it fits on one."""
    return {"kind": "question", "heading": heading, "aside": aside, "blocks": blocks, "together": together}


def room(lines: int) -> Block:
    return {"kind": "room", "lines": lines}


def boxes(labels: list[tuple[str, str]]) -> Block:
    """A box to write in beside each label, and its note."""
    return {"kind": "boxes", "labels": labels}
