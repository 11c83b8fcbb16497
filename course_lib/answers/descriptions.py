"""A form as plain data, and back."""

import functools
import inspect
from dataclasses import fields
from pathlib import Path
from typing import Any

from course_lib import answers
from course_lib.answers import Form
from course_lib.answers.bootstrap_samples import BootstrapSamples
from course_lib.answers.predictions import Predictions

# These names are stored in courses and handouts. A class may be renamed or moved, but its name here must stay.
FORMS: dict[str, type[Form]] = {
    "best split": answers.BestSplit,
    "bootstrap samples": BootstrapSamples,
    "choice": answers.Choice,
    "count": answers.Count,
    "label": answers.Label,
    "list": answers.ListOf,
    "number": answers.Number,
    "predictions": Predictions,
    "rule": answers.Rule,
    "threshold": answers.Threshold,
    "tree": answers.TreeOn,
    "value": answers.Value,
    "yes or no": answers.YesNo,
}


def describe_form(form: Form) -> dict[str, Any]:
    settings = {field.name: getattr(form, field.name) for field in fields(form)}
    described = {name: describe_form(value) if isinstance(value, Form) else value for name, value in settings.items()}
    return {"form": name_of(type(form)), **described}


def name_of(kind: type[Form]) -> str | list[str]:
    """A course's own form goes with the source of its file, so that grading needs nothing else."""
    if name := next((name for name, shipped in FORMS.items() if shipped is kind), None):
        return name
    file = Path(inspect.getfile(kind))
    if file.parent.name != "answers":
        raise ValueError(f"students get the file of the form {kind.__name__}, so put it in course_lib/answers/")
    return [kind.__name__, file.read_text("utf-8-sig")]


def build_form(description: dict[str, Any]) -> Form:
    settings = {
        key: build_form(value) if isinstance(value, dict) and "form" in value else value
        for key, value in description.items()
        if key != "form"
    }
    name = description["form"]
    return (FORMS[name] if isinstance(name, str) else _own_form(*name))(**settings)


@functools.cache
def _own_form(name: str, source: str) -> type[Form]:
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(source, namespace)
    return namespace[name]
