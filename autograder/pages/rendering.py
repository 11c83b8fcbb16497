"""Templates and Markdown. Pages hold no script and load nothing, so they work offline."""

import functools
import html

import jinja2
import mistune
from latex2mathml.converter import convert
from markupsafe import Markup

from autograder.lms.tables import mark_text


def _formula(renderer: object, latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # it has an error class for each thing that it cannot parse
        return f"<code>{html.escape(latex)}</code>"


_lesson_markdown = mistune.create_markdown(escape=False, plugins=["table", "math"])
assert isinstance(_lesson_markdown.renderer, mistune.HTMLRenderer)
_lesson_markdown.renderer.register("inline_math", functools.partial(_formula, display="inline"))
_lesson_markdown.renderer.register("block_math", functools.partial(_formula, display="block"))
_message_markdown = mistune.create_markdown(escape=True)


@functools.lru_cache(maxsize=4096)
def lesson_text(markdown: str) -> Markup:
    """For the instructor's own words only."""
    return Markup(_lesson_markdown(markdown))


@functools.lru_cache(maxsize=4096)
def message_text(markdown: str) -> Markup:
    """For a verdict, which may quote a student."""
    return Markup(str(_message_markdown(markdown)).strip().removeprefix("<p>").removesuffix("</p>"))


_pages = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.pages"), autoescape=True, undefined=jinja2.StrictUndefined,
    trim_blocks=True, lstrip_blocks=True, auto_reload=False,
)  # fmt: skip
_pages.filters |= {"lesson_text": lesson_text, "message_text": message_text, "mark": mark_text}


def page(template: str, **values: object) -> bytes:
    return _pages.get_template(template).render(values).encode(errors="replace")
