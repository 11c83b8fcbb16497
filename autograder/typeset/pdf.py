"""Typesetting documents. Only pandoc's output is ever read as markup: all else reaches Typst as JSON data."""

import functools
import json
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import write_files
from autograder.typeset.documents import Block, Document

PAPER_SIZES = {"a4": "a4", "letter": "us-letter"}
MARKDOWN = "gfm+smart-tex_math_gfm-yaml_metadata_block-autolink_bare_uris-emoji-gfm_auto_identifiers-footnotes"
BETWEEN = "TREECOURSEBETWEENTEXTS"
AT_ONCE = 400  # files on one command line


def require_typesetter() -> None:
    try:
        import pypandoc  # noqa: F401
        import typst  # noqa: F401
    except ImportError:
        raise CourseError('PDFs need two more packages. In the checkout, run: pip install ".[print]"') from None


def typeset(documents: list[Document], paper: str = "a4") -> Iterator[bytes]:
    """The same documents always give the same bytes."""
    require_typesetter()
    import matplotlib
    import typst

    texts = [block for document in documents for block in _all(document.blocks) if block["kind"] == "markdown"]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        markup = _as_typst(list(dict.fromkeys(block["text"] for block in texts)), root)
        for block in texts:
            block["markup"] = markup[block["text"]]
        (root / "page.typ").write_bytes(Path(__file__).with_name("page.typ").read_bytes())
        fonts = [str(Path(matplotlib.get_data_path(), "fonts", "ttf"))]  # for the symbols that Typst's own lack
        write_files(root, {name: data for document in documents for name, data in document.files.items()})
        compiler_of = functools.cache(lambda thread: typst.Compiler(str(root / "page.typ"), scratch, fonts))

        def compiled(document: Document) -> bytes:
            data = {"title": document.title, "footer": document.footer, "blocks": document.blocks}
            inputs = {"document": json.dumps(data), "paper": PAPER_SIZES[paper]}
            try:
                pdf = compiler_of(threading.get_ident()).compile(sys_inputs=inputs)
            except typst.TypstError as error:
                raise CourseError(f"{document.footer} could not be typeset: {error}") from error
            assert isinstance(pdf, bytes)
            return pdf

        with ThreadPoolExecutor(os.cpu_count()) as threads:  # Typst lets other threads run
            yield from threads.map(compiled, documents)


def _all(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _all(block.get("blocks", []))


def _as_typst(texts: list[str], scratch: Path) -> dict[str, str]:
    """pandoc is slow to start, so it takes many at once. Each is a file, so that none can run on into the next."""
    import pypandoc
    from more_itertools import chunked

    (between := scratch / "between.md").write_text(BETWEEN, "utf-8")
    markup: dict[str, str] = {}
    for batch in chunked(texts, AT_ONCE):
        paths = []
        for number, text in enumerate(batch):
            (path := scratch / f"{number}.md").write_text(_for_paper(text), "utf-8", errors="replace")
            paths += [path.name, between.name]
        options = ["--file-scope", "--wrap=none", "--quiet"]
        output = pypandoc.convert_file(
            [scratch / name for name in paths], "typst", MARKDOWN, options, verify_format=False, sort_files=False
        )
        markup |= zip(batch, output.split(BETWEEN), strict=False)
    return markup


def _for_paper(text: str) -> str:
    """What was folded away is shown. A picture that is left in the text is not at hand, so only its words are."""
    text = re.sub(r"\$\$[^$`]+\$\$", lambda formula: formula[0].replace("\n", " "), text)  # or a minus starts a list
    text = re.sub(r"(?s)<summary>\s*(?:<b>)?(.*?)(?:</b>)?\s*</summary>", r"\n\n**\1**\n\n", text)
    return re.sub(r"</?details[^>]*>|!(?=\[[^\]]*\][(\[])", "", text).replace("<br>", " ").replace(BETWEEN, "")
