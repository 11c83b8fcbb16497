"""Feedback as a notebook. Canvas returns a file under the name that was handed in, so a web page would not open."""

import re
from collections.abc import Iterator
from typing import Any

from autograder.basics.files import as_json
from autograder.lms.tables import mark_text
from autograder.pages.items import Feedback, Item
from autograder.rebuild.filling import KERNEL, notebook_cell
from autograder.score.autograded import defused
from course_lib.display import code_span


def feedback_notebook(pages: list[Feedback]) -> bytes:
    cells: list[dict[str, Any]] = []
    for page in pages:
        cells.append(notebook_cell("markdown", "\n\n".join(_heading(page)), f"cell-{len(cells)}"))
        for item in page.items:
            cell = notebook_cell("markdown", "\n\n".join(_paragraphs(item)), f"cell-{len(cells)}")
            cells.append(cell | {"attachments": {name: p for a in item.answers for name, p in a.pictures.items()}})
    return as_json({"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5})


def _heading(page: Feedback) -> Iterator[str]:
    yield f"# Feedback on {page.notebook}"
    yield f"{code_span(page.who)}: **{mark_text(page.total)}** {page.out_of_text}."
    yield from map(defused, page.remarks())


def _paragraphs(item: Item) -> Iterator[str]:
    score = "not yet marked" if item.score is None else mark_text(item.score)
    yield f"### {item.title}: {score} / {mark_text(item.points)}"
    yield item.question
    yield from (f"![The figure]({address})" for address, _ in item.figures)
    for answer in item.answers:
        if answer.cell.get("blank"):
            yield "*This cell was left as it came.*"
        elif answer.is_code:
            yield _fenced(answer.cell["answer"])
            yield f"In grading, your cell raised {code_span(answer.cell['error'])}" if "error" in answer.cell else ""
        else:
            yield "> " + defused(answer.cell["answer"], answer.pictures).replace("\n", "\n> ")
    yield _fenced(item.test) if item.test else ""
    yield from (f"**{defused(note)}**" for note in item.notes)
    yield from item.verdicts()
    yield from (f"**Your instructor's comment.** {defused(comment)}" for comment in item.comments)
    yield f"**Worked solution**\n\n{item.solution}" if item.solution else ""


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"
