"""Feedback for printing. What a student wrote is set as plain text."""

import base64
from collections.abc import Iterator

from autograder.lms.tables import mark_text
from autograder.pages.items import Feedback, Item
from autograder.typeset.documents import Block, Document, code, markdown, plain, question


def feedback_document(page: Feedback) -> Document:
    document = Document(f"Feedback on {page.notebook}", f"{page.notebook}: {page.who}")
    document.blocks += [plain(f"{page.who}: {mark_text(page.total)} {page.out_of_text}.", bold=True)]
    document.blocks += map(plain, page.remarks())
    for item in page.items:
        score = "not yet marked" if item.score is None else mark_text(item.score)
        blocks = list(_blocks(document, item))
        document.blocks.append(question(item.title, f"{score} / {mark_text(item.points)}", blocks, together=False))
    return document


def _blocks(document: Document, item: Item) -> Iterator[Block]:
    yield markdown(item.question)
    for address, _ in item.figures:
        yield document.picture(base64.b64decode(address.partition(",")[2]), "png")
    for answer in item.answers:
        if answer.cell.get("blank"):
            yield plain("This cell was left as it came.")
        else:
            yield code(answer.cell["answer"], is_output=not answer.is_code)
    yield from (plain(note, bold=True) for note in item.notes)
    yield from map(markdown, item.verdicts())
    yield from (plain(f"Your instructor's comment: {comment}") for comment in item.comments)
    if item.solution:
        yield from (plain("Worked solution", bold=True), markdown(item.solution))
