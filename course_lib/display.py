"""Showing things in a notebook, and knowing when nobody is there to look."""

import os
from typing import Any


def being_graded() -> bool:
    """The grader reads answers itself and needs no questions, checks or pictures."""
    return "TREE_COURSE_GRADING" in os.environ


def show(markdown: str, display_id: str | None = None, update: bool = False, **metadata: Any) -> None:
    """With `update`, it replaces what was shown under the same `display_id`."""
    if not being_graded():
        from IPython.display import display

        data = {"text/markdown": markdown, "text/plain": markdown}
        display(data, raw=True, metadata=metadata, display_id=display_id, update=update)


def notebook_variables() -> dict[str, Any]:
    """Nothing, outside a notebook or in grading."""
    from IPython import get_ipython

    shell = None if being_graded() else get_ipython()
    return shell.user_ns if shell else {}


def code_span(text: str) -> str:
    """`text` as Markdown that shows it literally."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
