"""One look for every picture: colours safe for colour-blind readers, on white so that dark themes work too."""

import base64
import functools
import inspect
import io
import os
from collections.abc import Callable
from typing import Any, ParamSpec

import matplotlib
import matplotlib.rcsetup
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from course_lib.display import being_graded

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY = "#222222", "#777777"
COLOURS = [BLUE, ORANGE, GREEN, PURPLE, RED, SKY]
MARKERS = ["o", "s", "^", "D", "v", "P"]  # so that colour is never the only cue

STYLE: Any = {
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.facecolor": "white",
    "font.size": 10,
    "legend.frameon": False,
    "svg.hashsalt": "",  # so that a picture is the same file each time
}
DOTS_PER_INCH, DOTS_FOR_SLIDES = 96, 200

P = ParamSpec("P")


def tint(colour: str, strength: float = 0.22) -> tuple[float, float, float]:
    """A pale version of a colour, to write on."""
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return red, green, blue


def panels(columns: int = 1, width: float = 8.0, height: float = 3.6, **options: Any) -> tuple[Figure, Any]:
    """A figure and its axes, side by side. Fixed margins draw twice as fast as an automatic layout."""
    picture = Figure(figsize=(width, height))
    margins = {
        "left": 0.75 / width,
        "right": 1 - 0.2 / width,
        "bottom": 0.6 / height,
        "top": 1 - 0.4 / height,
    }
    picture.subplots_adjust(**margins, wspace=0.8 * columns / (width - 0.8 * columns))
    return picture, picture.subplots(1, columns, **options)


def saved(draw: Callable[[], Figure], kind: str = "png", dots_per_inch: int = DOTS_PER_INCH) -> bytes:
    """The picture that `draw` makes, as "png" or "svg"."""
    options: Any = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {"metadata": {"Date": None}}
    with matplotlib.rc_context(STYLE):
        draw().savefig(file := io.BytesIO(), format=kind, dpi=dots_per_inch, **options)
    return file.getvalue()


def render(draw: Callable[[], Figure], description: str) -> dict[str, Any]:
    """The arguments with which IPython displays the picture that `draw` makes."""
    data, dots_per_inch = {"text/plain": description}, DOTS_PER_INCH
    if "TREE_COURSE_PRINTING" in os.environ:
        draw, dots_per_inch = functools.cache(draw), DOTS_FOR_SLIDES
        data["image/svg+xml"] = saved(draw, "svg", dots_per_inch).decode()
    data["image/png"] = base64.b64encode(saved(draw, "png", dots_per_inch)).decode()
    return {"data": data, "metadata": {"image/png": {"alt": description}}}


def summary(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


def figure(draw: Callable[P, Figure]) -> Callable[P, None]:
    """Makes a function that builds a figure show it. Its docstring is the text for screen readers."""

    @functools.wraps(draw)
    def show(*args: P.args, **kwargs: P.kwargs) -> None:
        if not being_graded():
            from IPython.display import publish_display_data

            publish_display_data(**render(lambda: draw(*args, **kwargs), summary(draw)))

    return show
