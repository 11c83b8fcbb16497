"""Keeping stock nbgrader from grading a course whose settings did not load."""

import json
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.files import write_file

TAKEOVER = "autograder.hooks.converters.Takeover"
CONVERTERS = ("GenerateAssignment", "Autograde", "GenerateFeedback")


def fail_closed(root: Path) -> None:
    """nbgrader carries on as stock when nbgrader_config.py fails to load, but it still reads the JSON file beside it.

    That names our exporter. Without this package it cannot be imported, and with it, it refuses a broken course.
    """
    path = root / "nbgrader_config.json"
    try:
        held = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise CourseError(f"{path} is not valid JSON: {error}") from error
    wanted = held | {name: held.get(name, {}) | {"exporter_class": TAKEOVER} for name in CONVERTERS}
    if wanted != held:
        write_file(path, json.dumps(wanted, indent=2).encode() + b"\n")
