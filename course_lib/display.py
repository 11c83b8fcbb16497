"""Showing things in a notebook, and knowing when nobody is there to look."""

import os
from typing import Any


def being_graded() -> bool:
    """The grader reads answers itself and needs no questions, checks or pictures."""
    return "TREE_COURSE_GRADING" in os.environ


def show(markdown: str, **metadata: Any) -> None:
    if not being_graded():
        from IPython.display import display

        display({"text/markdown": markdown, "text/plain": markdown}, raw=True, metadata=metadata)


def code_span(text: str) -> str:
    """`text` as Markdown that shows it literally."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
