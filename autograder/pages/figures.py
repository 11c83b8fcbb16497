"""The figures of a question, for pages and for paper."""

import base64
import functools
import json
from pathlib import Path

from course_lib.checking.sheet import VariantSheet
from course_lib.exercises.authoring.loading import CourseModules
from course_lib.plain import decode


def figure_files(root: Path, variant: VariantSheet, kind: str) -> list[tuple[bytes, str]]:
    """Each as "png" or "svg", with its description."""
    return [_drawn(root, json.dumps(figure), kind) for figure in variant.get("figures", [])]


def figure_addresses(root: Path, variant: VariantSheet) -> list[tuple[str, str]]:
    files = figure_files(root, variant, "png")
    return [(f"data:image/png;base64,{base64.b64encode(data).decode()}", description) for data, description in files]


@functools.lru_cache(maxsize=512)
def _drawn(root: Path, described: str, kind: str) -> tuple[bytes, str]:
    from course_lib.figures.canvas import saved, summary  # Matplotlib is slow to import

    figure = json.loads(described)
    draw = getattr(
        CourseModules.at(root).imported(f"course_lib.figures.{figure['module']}"), figure["name"]
    ).__wrapped__
    return saved(functools.partial(draw, **decode(figure["arguments"])), kind), summary(draw)
