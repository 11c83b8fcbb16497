"""Turning a function that draws a figure into a picture with sliders."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from course_lib.display import being_graded
from course_lib.figures.canvas import render, summary

# Sliders live in the kernel, and do not outlast it. The style hides JupyterLab's "model not found" in their place.
HOW_TO_WAKE = "If the sliders are missing or do nothing, run the set-up cell at the top, and then this cell again."
NOTE = f"""<small class="tree-course-explorer">{HOW_TO_WAKE}</small>
<style>.jp-OutputArea:has(.tree-course-explorer) .jp-OutputArea-output.jupyter-widgets {{display: none}}</style>"""


@dataclass(frozen=True)
class Slider:
    """Steps through `values`, by mouse or by the arrow keys."""

    label: str
    values: Sequence[Any]
    start: Any


@dataclass(frozen=True)
class Explorer:
    draw: Callable[..., Figure]
    sliders: dict[str, Slider]

    def picture(self, **values: Any) -> dict[str, Any]:
        starts = {name: slider.start for name, slider in self.sliders.items()}
        return render(functools.partial(self.draw, **starts | values), summary(self.draw))

    def __call__(self) -> None:
        if being_graded():
            return
        from IPython.display import DisplayHandle, display

        # The picture is an ordinary output, not a widget, so it still shows where widgets cannot run.
        handle = DisplayHandle()

        def redraw(controls: dict[str, Any]) -> None:
            picture = self.picture(**{name: control.value for name, control in controls.items()})
            handle.update(picture["data"], metadata=picture["metadata"], raw=True)

        try:
            display(self._controls(redraw))
        except ModuleNotFoundError:
            print("Install ipywidgets to move this picture.")
        picture = self.picture()
        handle.display(picture["data"], metadata=picture["metadata"], raw=True)
        display({"text/html": NOTE, "text/plain": HOW_TO_WAKE}, raw=True)

    def _controls(self, redraw: Callable[[dict[str, Any]], None]) -> Any:
        import ipywidgets

        class Panel(ipywidgets.VBox):
            def __repr__(self) -> str:
                return "Run this cell in Jupyter to get sliders for the picture below."

        controls = {
            name: ipywidgets.SelectionSlider(
                options=[(f"{value:g}" if isinstance(value, float) else str(value), value) for value in slider.values],
                value=slider.start,
                description=slider.label,
                continuous_update=False,
                style={"description_width": "17em"},
                layout={"width": "45em", "max_width": "95%"},
            )
            for name, slider in self.sliders.items()
        }
        for control in controls.values():
            control.observe(lambda change: redraw(controls), names="value")
        return Panel(list(controls.values()))


def explorer(**sliders: Slider) -> Callable[[Callable[..., Figure]], Explorer]:
    """Decorates a drawing function, giving a slider to each of its arguments."""
    return lambda draw: Explorer(draw, sliders)
