"""Templates and Markdown. Pages hold no script and load nothing, so they work offline."""

import functools
import html
from collections.abc import Mapping

import jinja2
import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup

from autograder.lms.tables import mark_text

MAX_FORMULA = 2000
TEXT_TAGS = "p br hr em strong code pre blockquote ul ol li table thead tbody tr th td img h1 h2 h3 h4 h5 h6"
FORMULA_TAGS = """math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr
    mtd mstyle mpadded mphantom menclose"""
FORMULA_ATTRIBUTES = "display displaystyle mathvariant stretchy fence accent linethickness columnalign"


def _formula(renderer: object, latex: str, display: str) -> str:
    try:
        return convert(latex, display=display) if len(latex) <= MAX_FORMULA else html.escape(latex)
    except Exception:  # it has an error class for each thing that it cannot parse
        return f"<code>{html.escape(latex)}</code>"


def _with_formulas(renderer: mistune.HTMLRenderer) -> mistune.Markdown:
    markdown = mistune.create_markdown(renderer=renderer, plugins=["table", "math"])
    renderer.register("inline_math", functools.partial(_formula, display="inline"))
    renderer.register("block_math", functools.partial(_formula, display="block"))
    return markdown


class _StudentsRenderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f"{text} ({html.escape(url)})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if url.startswith("attachment:"):
            return f'<img src="{html.escape(url)}" alt="A picture in the answer">'
        return f"(a picture that was not handed in: {html.escape(url[:200])})"

    def softbreak(self) -> str:
        return "<br>"


_lesson_markdown = _with_formulas(mistune.HTMLRenderer(escape=False))
_students_markdown = _with_formulas(_StudentsRenderer(escape=True))
_message_markdown = mistune.create_markdown(escape=True)


@functools.lru_cache(maxsize=4096)
def lesson_text(markdown: str) -> Markup:
    """For the instructor's own words only."""
    return Markup(_lesson_markdown(markdown))


@functools.lru_cache(maxsize=4096)
def message_text(markdown: str) -> Markup:
    """For a verdict, which may quote a student."""
    return Markup(str(_message_markdown(markdown)).strip().removeprefix("<p>").removesuffix("</p>"))


def written_text(markdown: str, pictures: Mapping[str, str]) -> Markup:
    """For a student's own words, with their formulas. `pictures` gives the address of each attachment."""
    try:
        rendered = str(_students_markdown(markdown))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(markdown)

    def attribute(tag: str, name: str, value: str) -> str | None:
        return pictures.get(value.removeprefix("attachment:")) if name == "src" else value

    allowed = {"*": set(FORMULA_ATTRIBUTES.split()), "img": {"src", "alt"}, "ol": {"start"}}
    tags = {*TEXT_TAGS.split(), *FORMULA_TAGS.split()}
    return Markup(nh3.clean(rendered, tags, attributes=allowed, attribute_filter=attribute, url_schemes={"attachment"}))


_pages = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.pages"), autoescape=True, undefined=jinja2.StrictUndefined,
    trim_blocks=True, lstrip_blocks=True, auto_reload=False,
)  # fmt: skip
_pages.filters |= {
    "lesson_text": lesson_text,
    "message_text": message_text,
    "written_text": written_text,
    "mark": mark_text,
    "percent": "{:.0%}".format,
}


def page(template: str, /, **values: object) -> bytes:
    return _pages.get_template(template).render(values).encode()
