"""Bringing a stored record up from the format in which it was written. Nothing else knows of older formats."""

import importlib
from typing import Any

from course_lib.answers.descriptions import name_of

FORMAT = 3
# Format 1 named a form by its class's import path.
FORM_NAMES = {
    "BestSplit": "best split",
    "BootstrapSamples": "bootstrap samples",
    "Choice": "choice",
    "Count": "count",
    "Label": "label",
    "ListOf": "list",
    "Number": "number",
    "Predictions": "predictions",
    "Rule": "rule",
    "Threshold": "threshold",
    "TreeOn": "tree",
    "Value": "value",
    "YesNo": "yes or no",
}


def migrated(kind: str, contents: Any, written_in: int) -> Any:
    if kind == "blueprints" and written_in < 2:
        for sheet in contents["sheets"].values():
            for part in sheet["parts"]:
                _name_form(part["form"])
    if kind == "blueprints" and written_in < 3:
        contents["check_until_right"] = True  # every handout had a key for own numbers
    return contents


def _name_form(description: dict[str, Any]) -> None:
    module, name = description["form"].split(":")
    description["form"] = FORM_NAMES.get(name) or name_of(getattr(importlib.import_module(module), name))
    for value in description.values():
        if isinstance(value, dict) and "form" in value:
            _name_form(value)
